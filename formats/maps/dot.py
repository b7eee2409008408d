"""A GraphViz file as its nodes and edges, each with its place. Lark parses it, since pydot and GraphViz keep none."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from lark import Lark, Token, Tree, UnexpectedInput

from ...model.source import Place, mistake
from .draft import Named

MOST_EDGES = 200_000
MOST_NESTING = 50
_GRAMMAR = r"""
    start: graph+
    graph: [STRICT] (GRAPH | DIGRAPH) [id] body
    body: "{" (_statement ";"?)* "}"
    _statement: defaults | setting | chain
    defaults: (GRAPH | NODE | EDGE) settings
    setting: id "=" id
    chain: _end (ARROW _end)* [settings]
    _end: nodes | subgraph
    nodes: node ("," node)*
    node: id (":" id)*
    subgraph: ["subgraph"i [id]] body
    settings: ("[" (setting (";" | ",")?)* "]")+
    id: NAME | NUMBER | HTML | QUOTED ("+" QUOTED)*
    STRICT: "strict"i
    GRAPH: "graph"i
    DIGRAPH: "digraph"i
    NODE: "node"i
    EDGE: "edge"i
    ARROW: "->" | "--"
    NAME: /[A-Za-z_\x80-\U0010ffff][\w\x80-\U0010ffff]*/
    NUMBER: /-?(\.[0-9]+|[0-9]+(\.[0-9]*)?)(?![\w.])/
    QUOTED: /"[^"\\]*(\\[\s\S][^"\\]*)*"/
    HTML: /<[^<>]*(<[^<>]*(<[^<>]*>[^<>]*)*>[^<>]*)*>/
    SKIPPED.2: /\s+|\/\/[^\n]*|\/\*[\s\S]*?\*\/|#[^\n]*/
    %ignore SKIPPED
"""
Attributes = Mapping[str, Named]


@dataclass(frozen=True)
class Edge:
    start: Named
    end: Named
    attributes: Attributes


@dataclass
class Graph:
    is_directed: bool
    is_strict: bool
    nodes: dict[str, dict[str, Named]] = field(default_factory=dict)
    uses: list[Named] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    settings: list[tuple[str, Attributes]] = field(default_factory=list)  # of the graph and of each subgraph


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def parse_dot(text: str, file: str) -> Graph:
    lines = text.split("\n")
    try:
        first, *others = _trees(_parser().parse(text))
    except UnexpectedInput as error:
        line, column = (error.line, error.column) if error.line > 0 else (len(lines), 1)
        place = Place(file, line, column, source=lines[line - 1])
        mend = "Put quotes around a name that has spaces or signs, and check that every bracket is closed."
        raise mistake("This is not valid GraphViz.", place, mend) from None
    if others:
        raise mistake("This file holds several graphs.", Place(file), "Give each board a file of its own.")
    strict, kind, _, body = first.children
    assert isinstance(body, Tree)
    reader = _Reader(Graph(str(kind).lower() == "digraph", strict is not None), file, lines)
    reader.read(body, "", {"node": {}, "edge": {}}, 0)
    return reader.graph


def _trees(tree: Tree[Token]) -> list[Tree[Token]]:
    return [child for child in tree.children if isinstance(child, Tree)]


class _Reader:
    def __init__(self, graph: Graph, file: str, lines: list[str]) -> None:
        self.graph, self._file, self._lines = graph, file, lines

    def read(self, body: Tree[Token], name: str, outer: Mapping[str, Attributes], depth: int) -> list[Named]:
        """Gives the nodes of a graph or subgraph. Defaults hold from where they stand to its end."""
        if depth > MOST_NESTING:
            raise mistake(f"Subgraphs are nested deeper than the limit of {MOST_NESTING}.", Place(self._file))
        defaults: dict[str, Attributes] = {**outer, "graph": {}}
        members: dict[str, Named] = {}
        for statement in _trees(body):
            if statement.data == "chain":
                members |= {each[0]: each for each in self._chain(statement, defaults, depth) if each[0] not in members}
            else:
                kind = str(statement.children[0]).lower() if statement.data == "defaults" else "graph"
                defaults[kind] = {**defaults[kind], **self._settings(statement)}
        self.graph.settings.append((name, defaults["graph"]))
        if depth and name.startswith("cluster"):
            for member, place in members.values():
                self.graph.nodes[member].setdefault("cluster", (re.sub(r"^cluster[_ ]?(?=.)", "", name), place))
        return list(members.values())

    def _chain(self, chain: Tree[Token], defaults: Mapping[str, Attributes], depth: int) -> list[Named]:
        for arrow in (child for child in chain.children if isinstance(child, Token)):
            if (arrow == "->") != self.graph.is_directed:
                mend = "A `graph` joins with --, and a `digraph` with ->."
                raise mistake(f"This kind of graph has no {arrow}.", self._place(arrow, arrow), mend)
        parts = _trees(chain)
        own = self._settings(parts.pop()) if parts[-1].data == "settings" else {}
        ends = [self._end(part, defaults, depth) for part in parts]
        for name, _ in ends[0] if len(ends) == 1 and parts[0].data == "nodes" else ():
            self.graph.nodes[name] |= own
        attributes = {**defaults["edge"], **own}
        for starts, stops in pairwise(ends):
            if len(self.graph.edges) + len(starts) * len(stops) > MOST_EDGES:
                raise mistake(f"This graph has more than the limit of {MOST_EDGES:,} edges.", Place(self._file))
            self.graph.edges += (Edge(start, stop, attributes) for start in starts for stop in stops)
        return [each for end in ends for each in end]

    def _end(self, part: Tree[Token], defaults: Mapping[str, Attributes], depth: int) -> list[Named]:
        if part.data == "subgraph":
            *title, body = _trees(part)
            return self.read(body, self._id(title[0])[0] if title else "", defaults, depth + 1)
        named = [self._id(_trees(node)[0]) for node in _trees(part)]
        self.graph.uses += named
        for name, _ in named:
            if name not in self.graph.nodes:
                self.graph.nodes[name] = dict(defaults["node"])
        return named

    def _settings(self, tree: Tree[Token]) -> dict[str, Named]:
        pairs = (_trees(setting) for setting in tree.find_data("setting"))
        return {self._id(name)[0]: self._id(value) for name, value in pairs}

    def _id(self, tree: Tree[Token]) -> Named:
        tokens = [child for child in tree.children if isinstance(child, Token)]
        text = "".join(each[1:-1] if each.type in ("QUOTED", "HTML") else each for each in tokens)
        text = text.replace('\\"', '"').replace("\\\n", "")
        return text, self._place(tokens[0], text, tokens[0].type == "QUOTED")

    def _place(self, token: Token, quote: str, skip: int = 0) -> Place:
        line = token.line or 1
        return Place(self._file, line, (token.column or 1) + skip, str(quote), source=self._lines[line - 1])
