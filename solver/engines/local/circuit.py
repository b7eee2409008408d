"""Lays terms out as the records that `routines/` works on: a node for each, and one graph for all that share it."""

from array import array
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from ....executor.compiler.values import Unsupported
from ....executor.native.wasm import values_in
from ....model.limits import Budget
from ...terms.closure import Arcs, Nodes
from ...terms.factory import Terms
from ...terms.global_terms import GOAL, SOURCE, Cheapest, Joined, Trail, is_two_way, taken_apart
from ...terms.labels import Label
from ...terms.term import Op, Term, below
from ..native.linking import routines

ROUTINES = routines("local/annealing")
LARGEST = 2**30
_MOST_TESTED = 4096  # values of a node that wakes only the tests for its old and its new one
_SUMMED = ("SUM", "NOT", "AND", "OR", "AT_MOST")


@cache
def _fields() -> dict[str, int]:
    return values_in(ROUTINES)


@dataclass(eq=False)
class Node:
    op: str
    address: int
    parts: Sequence["Node"]
    low: int
    high: int
    level: int
    data: int
    weights: tuple[Sequence[int], int] | None = None  # of its parts, and a constant
    places: dict[int, int] = field(default_factory=dict)  # of a graph: the address of each
    users: list[int] = field(default_factory=list)
    tests: dict[int, int] = field(default_factory=dict)


class Circuit:
    """`words` is the memory from address 0. Every node starts at its lowest value, waiting to be worked out."""

    def __init__(self, terms: Terms, roots: Sequence[Term], budget: Budget) -> None:
        self.terms = terms
        self.words = array("q", [0] * 8)
        self.nodes: list[Node] = []
        self.of: dict[Term, Node] = {}
        self.graphs: dict[Hashable, Node] = {}
        self._results: dict[tuple[Node, int], Node] = {}
        self._at = _fields()
        for term in below([terms.false, terms.true, *roots]):
            budget.spend(12 + len(term.parts) / (10 if term.op is Op.GLOBAL else 1))
            if max(-term.low, term.high) > LARGEST:
                raise Unsupported("a number is too large")
            self.of[term] = self._translated(term)

    def put(self, numbers: Iterable[int]) -> int:
        start = 8 * len(self.words)
        self.words.extend(numbers)
        return start

    def listed(self, nodes: Sequence[Node]) -> int:
        return self.put([len(nodes), *(each.address for each in nodes)])

    def set(self, record: int, **fields: int) -> None:
        for name, value in fields.items():
            self.words[(record + self._at[name]) // 8] = value

    def _blank(self, kind: str, count: int = 1) -> list[int]:
        return [self.put([0] * (self._at[kind] // 8)) for _ in range(count)]

    def _node(self, op: str, parts: Sequence[Node], low: int, high: int, data: int = 0, address: int = 0) -> Node:
        level = 1 + max((part.level for part in parts), default=-1)
        node = Node(op, address or self._blank("NODE")[0], parts, low, high, level, data)
        self.nodes.append(node)
        self.words[node.address // 8] = low
        self.set(node.address, OP=self._at[op], DATA=data, LOW=low, HIGH=high, COUNT=len(parts))
        return node

    def rules(self, penalties: Sequence[Term]) -> tuple[int, int]:
        """Where their nodes begin and end."""
        addresses = self._blank("NODE", len(penalties))
        for address, penalty in zip(addresses, penalties, strict=True):
            self._node("RULE", [self.of[penalty]], 0, penalty.high, self._at["UNIT"], address)
        return (addresses[0], addresses[-1] + self._at["NODE"]) if addresses else (0, 0)

    def _translated(self, term: Term) -> Node:
        if term.op is Op.GLOBAL:
            return self._global(term)
        data = term.parts[0].low if term.op is Op.CASE else term.data if term.op in (Op.AT_MOST, Op.EQUALS) else 0
        node = self._node(term.op.name, [self.of[part] for part in term.parts], term.low, term.high, data)
        node.weights = term.data if term.op is Op.SUM else ([-1], 1) if term.op is Op.NOT else None
        return node

    def _global(self, term: Term) -> Node:
        function, true = term.data, self.terms.true
        if isinstance(function, Label):
            if (key := (function.net, term.parts)) not in self.graphs:
                self._graph(key, "GROUPS", *function.graph(term.parts), {})
            return self._result(self.graphs[key], function.node, term.low, term.high)
        assert isinstance(function, Joined | Cheapest | Trail)
        arcs = function.net.open_arcs(term.parts)
        if isinstance(function, Trail):
            return self._graph(term, "TRAIL", {}, arcs, function.net.costs(term.parts), term.high)
        starts, inner, goals = taken_apart(arcs)
        if isinstance(function, Joined) and [*starts.values()] == [true] == [*goals.values()] and is_two_way(inner):
            places = dict.fromkeys(range(1 + max(max(arc) for arc in inner)), true)
            groups = self._graph(tuple(inner.items()), "GROUPS", places, inner, {})
            return self._node("SAME", [self._result(groups, end, -1, end) for end in (*starts, *goals)], 0, 1)
        costs = function.net.costs(term.parts) if isinstance(function, Cheapest) else {}
        goal = function.goal if isinstance(function, Cheapest) else GOAL
        if goal == GOAL and [*goals.values()] == [true] and not costs.get((min(goals), GOAL), self.terms.false).high:
            (goal,), arcs = goals, {arc: way for arc, way in arcs.items() if GOAL not in arc}  # so goals share a graph
        far = function.far if isinstance(function, Cheapest) else 1
        ways = self._graph((far, *arcs.items(), *map(costs.get, arcs)), "WAYS", {SOURCE: true}, arcs, costs)
        cost = self._result(ways, goal, 0, far)
        return cost if isinstance(function, Cheapest) else self._node("AT_MOST", [cost], 0, 1)

    def _graph(self, key: Hashable, op: str, chosen: Nodes, arcs: Arcs, costs: Arcs, high: int = 0) -> Node:
        if key in self.graphs:
            return self.graphs[key]
        of, free = self.of, self.terms.false
        names = list(dict.fromkeys((*chosen, *(end for arc in arcs for end in arc))))
        places = dict(zip(names, self._blank("PLACE", len(names)), strict=True))
        flags = {border: self.put([0]) for border in dict.fromkeys(map(frozenset, arcs))}
        exits: dict[int, list[int]] = {name: [] for name in names}
        for (origin, target), way in arcs.items():
            cost, flag = of[costs.get((origin, target), free)], flags[frozenset((origin, target))]
            exits[origin] += [places[target], of[way].address, cost.address, places[origin], flag]
        for name, place in places.items():
            start = self.put(exits[name])
            self.set(place, ARCS=start, ARCS_END=8 * len(self.words), CHOSEN=of[chosen.get(name, free)].address)
        first = places[names[0]]
        graph = self.put([first, first + self._at["PLACE"] * len(names), is_two_way(arcs) and is_two_way(costs)])
        read = dict.fromkeys((free, *chosen.values(), *arcs.values(), *(costs.get(arc, free) for arc in arcs)))
        node = self.graphs[key] = self._node(op, [of[each] for each in read], 0, high, graph)
        node.places = places
        return node

    def _result(self, graph: Node, name: int, low: int, high: int) -> Node:
        if (graph, name) not in self._results:
            self._results[graph, name] = self._node("RESULT", [graph], low, high, graph.places[name])
            self.set(graph.places[name], OUTPUT=self._results[graph, name].address)
        return self._results[graph, name]

    def wire(self, budget: Budget) -> tuple[int, int]:
        """Tells each node its parts and its users. Gives where the queues begin and end."""
        levels = 1 + max(node.level for node in self.nodes)
        queues = self.put([1] * levels)
        for node in self.nodes:
            budget.spend(8 + len(node.parts))
            weights, constant = node.weights or ([1] * len(node.parts), 0)
            pairs, queue = list(zip(node.parts, weights, strict=True)), queues + 8 * node.level
            self.set(node.address, PARTS=self.put([n for part, w in pairs for n in (part.address, w)]), LEVEL=queue)
            if node.op in _SUMMED:
                self.set(node.address, TOTAL=constant + sum(weight * part.low for part, weight in pairs))
            if node.parts and node.op != "RESULT":
                self.set(node.address, NEXT=self.words[queue // 8])
                self.words[queue // 8] = node.address
                self._listen(node, pairs)
        for node in self.nodes:
            self.set(node.address, USERS=self.put(node.users), USERS_END=8 * len(self.words))
            if node.tests:
                self.set(node.address, TESTS=self.put(node.tests.get(v, 0) for v in range(node.low, node.high + 1)))
        return queues, queues + 8 * levels

    def _listen(self, node: Node, pairs: Sequence[tuple[Node, int]]) -> None:
        first = node.parts[0]
        if node.op == "EQUALS" and first.high - first.low < _MOST_TESTED and node.data not in first.tests:
            first.tests[node.data] = node.address
            return
        for at, (part, weight) in enumerate(pairs):
            hidden = (first.address, at - 1) if node.op == "IF" and at else (0, 1)  # a branch that is not taken
            if part.op != "CONST":
                part.users += [node.address, weight * (node.op in _SUMMED), *hidden]
