"""A board from a GraphViz file: nodes are spaces, edges are borders, and attributes are tables."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

from ...model.findings import Finding
from ...model.source import Passage, Place
from ...model.values import Key
from ..common.spelling import near_miss
from ..sheets.cells import clean
from ..sheets.names import fold, near_misses
from .dot import Attributes, Edge, Graph, parse_dot
from .draft import MapDraft, Named
from .facts import add_facts

_DRAWING = re.compile(r"pos|width|height|dir|len|font.*|arrow.*|.*port|_.*|lp|margin|fixedsize|penwidth|constraint")


def read_graphviz(text: str, draft: MapDraft) -> None:
    graph = parse_dot(text, draft.file)
    uses = [_tidy(use) for use in graph.uses]
    draft.define(uses, once_each=False)
    if not draft.declared:
        draft.remark(*near_misses(uses), *_respelt(uses))
    _describe_spaces(graph, draft)
    edges = [edge for edge in graph.edges if not _is_unseen(edge.attributes)]
    pairs = {(edge.start[0], edge.end[0]) for edge in edges}
    mirrored = sum(start != end and (end, start) in pairs for start, end in pairs)
    from_both_sides = mirrored * 2 > len(pairs) and (mirrored > 2 or graph.is_directed) and not graph.is_strict
    facts: dict[str, list[tuple[Key, Named]]] = {}
    arrows, seen = 0, set[object]()
    for edge in edges:
        way = _value(edge.attributes, "dir") or ("forward" if graph.is_directed else "")
        start, end = map(_tidy, (edge.end, edge.start) if way == "back" else (edge.start, edge.end))
        both_ways = way in ("both", "none") or not (way or from_both_sides)
        said = {name: value for name, value in edge.attributes.items() if not _DRAWING.fullmatch(name)}
        route = "\n".join(f"{name}={value}" for name, (value, _) in sorted(edge.attributes.items()))
        joined = frozenset((start[0], end[0])) if both_ways else (start[0], end[0])
        if graph.is_strict and joined in seen:  # where GraphViz itself drops a repeat
            continue
        seen.add(joined)
        is_arrow = not both_ways and not from_both_sides
        arrows += is_arrow
        if ends := draft.join(start, end, both_ways=both_ways, route=route, is_arrow=is_arrow):
            for name, value in said.items():
                facts.setdefault(name, []).extend((key, value) for key in (ends, ends[::-1])[: 1 + both_ways])
    add_facts(facts, (draft.spaces, draft.spaces), draft, "border_")
    notes = ["It is a GraphViz graph.", *["An arrow can be crossed one way only."] * bool(arrows)]
    draft.says(*notes, checks=("stray spellings",))
    draft.passages.append(partial(_passages, graph))


def _tidy(named: Named) -> Named:
    return clean(named[0].replace("\\n", " ")), named[1]


def _value(attributes: Attributes, name: str) -> str:
    return attributes[name][0] if name in attributes else ""


def _is_unseen(attributes: Attributes) -> bool:
    """What is drawn invisibly is only there to move the rest into place."""
    return "invis" in _value(attributes, "style")


def _respelt(uses: list[Named]) -> Iterator[Finding]:
    """GraphViz makes a new node of any new spelling."""
    counts, places = Counter(name for name, _ in uses), dict(reversed(uses))
    usual: dict[str, str] = {}
    for name, _ in counts.most_common():
        if (first := usual.setdefault(fold(name), name)) != name and len(name) > 2 and "_" not in (name[0], first[0]):
            message = f"{name} and {first} are two spaces, since they differ in case, spacing or accents."
            yield near_miss(message, places[name], name, first)


def _describe_spaces(graph: Graph, draft: MapDraft) -> None:
    facts: dict[str, list[tuple[Key, Named]]] = {}
    for node, attributes in graph.nodes.items():
        if (space := draft.find(_tidy((node, Place("")))[0])) is None:
            continue
        if _is_unseen(attributes):
            draft.apart.add(space)
        if at := re.match(r"(-?\d{1,6}(?:\.\d*)?), ?(-?\d{1,6}(?:\.\d*)?)", _value(attributes, "pos")):
            draft.positions[space] = (round(float(at[1]) * 72), round(-float(at[2]) * 72))
        for name, (value, place) in attributes.items():
            if not _DRAWING.fullmatch(name):
                facts.setdefault(name, []).append(((space,), _tidy((value.replace("\\N", node), place))))
    add_facts(facts, (draft.spaces,), draft)


def _passages(graph: Graph) -> Iterator[Passage]:
    """Every attribute, since one may be left out of the tables, or give way to a table of the rulebook's."""
    for name, attributes in graph.settings:
        yield from _passage("graph", name, attributes)
    for name, attributes in graph.nodes.items():
        yield from _passage("node", name, attributes)
    for edge in graph.edges:
        yield from _passage("edge", _name(edge, graph), edge.attributes)


def _name(edge: Edge, graph: Graph) -> str:
    ends = (edge.start[0], edge.end[0])
    return " -> ".join(ends) if graph.is_directed or "dir" in edge.attributes else " -- ".join(sorted(ends))


def _passage(kind: str, name: str, attributes: Mapping[str, Named]) -> Iterator[Passage]:
    for _, place in list(attributes.values())[:1]:
        yield Passage(kind, name, {key: value for key, (value, _) in attributes.items()}, place)
