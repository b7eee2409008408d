"""Global terms: functions of a whole graph, each with its value and its decomposition for a solver."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from heapq import heappop, heappush
from itertools import compress
from typing import Any

from ...model.limits import Unfinished
from .closure import Arcs, Closure, Nodes, flooded
from .factory import Terms
from .term import Global, Op, Term, below

Links = tuple[tuple[int, ...], ...]  # for each part, the parts that it touches
Arc = tuple[int, int]
MOST_TRAILS = 1_000_000
MOST_TRAILS_WRITTEN = 50_000
_DEEPEST = 60  # levels of logic that are looked into


def spelt_out(terms: Terms, term: Term) -> tuple[Term, Term]:
    """An equal term with no global one at its top, and a constraint on its helper variables that can always be met."""
    function: Global = term.data
    return terms.once(("spelt out", term), lambda: function.spelt_out(terms, term))


@dataclass(frozen=True)
class OneGroup(Global):
    """Whether the true parts hang together."""

    links: Links

    def value(self, parts: Sequence[int]) -> int:
        chosen = [index for index, value in enumerate(parts) if value]
        arcs = ((index, other) for index in chosen for other in self.links[index] if parts[other])
        return int(len(flooded(chosen[:1], arcs)) == len(chosen))

    def column(self, parts: Sequence[Any], kind: Any) -> Any:
        """Flood fill from the first chosen part of each case."""
        import numpy as np

        left = np.stack(np.broadcast_arrays(*(np.asarray(part, bool) for part in parts)))
        reached = left & np.equal.outer(np.arange(len(left)), left.argmax(axis=0))
        while True:
            before = np.count_nonzero(reached)
            for at, others in enumerate(self.links):
                reached[at] |= left[at] & reached[list(others)].any(axis=0)
            if np.count_nonzero(reached) == before:
                return (reached == left).all(axis=0)

    def of(self, terms: Terms, parts: Sequence[Term]) -> Term:
        kept = {old: new for new, old in enumerate(at for at, term in enumerate(parts) if term.high)}
        chosen = tuple(terms.truth(parts[old]) for old in kept)
        rest = OneGroup(tuple(tuple(kept[other] for other in self.links[old] if other in kept) for old in kept))
        if len(chosen) <= 1 or all(part.is_const for part in chosen):
            return terms.const(rest.value([1] * len(chosen)))
        return terms.applied(rest, chosen, 0, 1)

    def spelt_out(self, terms: Terms, term: Term) -> tuple[Term, Term]:
        """A spanning tree or a cut."""
        chosen, holds = term.parts, terms.variable("connected")

        # If so: every chosen space but one root has a chosen neighbour that is nearer to that root.
        depth = [terms.variable("depth", 0, len(chosen) - 1) for _ in chosen]
        root = [terms.variable("root") for _ in chosen]
        tree = [terms.at_most(terms.sum(root), 1)]
        for space, others in enumerate(self.links):
            nearer = (terms.all((chosen[o], terms.at_least(terms.minus(depth[space], depth[o]), 1))) for o in others)
            tree.append(terms.any((terms.not_(chosen[space]), root[space], *nearer)))

        # If not: the chosen spaces fall on two sides, with no border between them.
        side = [terms.variable("side") for _ in chosen]
        cut = [
            terms.any(terms.all((each, on)) for each, on in zip(chosen, side, strict=True)),
            terms.any(terms.all((each, terms.not_(on))) for each, on in zip(chosen, side, strict=True)),
        ]
        for space, others in enumerate(self.links):
            cut += [terms.implies(terms.all((chosen[space], chosen[o], side[space])), side[o]) for o in others]
        both = [*(terms.implies(holds, part) for part in tree), *(terms.any((holds, part)) for part in cut)]
        return holds, terms.all(both)


def is_connection(term: Term) -> bool:
    """Two engines have methods of their own for this one."""
    return term.op is Op.GLOBAL and isinstance(term.data, OneGroup)


@dataclass(frozen=True, eq=False)
class Network:
    """The parts of a term on it say whether each arc is open, and then what each costs."""

    arcs: tuple[Arc, ...]

    @cached_property
    def exits(self) -> dict[int, list[tuple[int, int]]]:
        """The number of each arc that leaves a node, and where it leads."""
        exits: dict[int, list[tuple[int, int]]] = {node: [] for arc in self.arcs for node in arc}
        for at, (origin, target) in enumerate(self.arcs):
            exits[origin].append((at, target))
        return exits

    def open_arcs(self, parts: Sequence[Term]) -> dict[Arc, Term]:
        return {arc: way for arc, way in zip(self.arcs, parts, strict=False) if way.high}

    def costs(self, parts: Sequence[Term]) -> dict[Arc, Term]:
        return dict(zip(self.arcs, parts[len(self.arcs) :], strict=True))

    def tidied(self, terms: Terms, parts: Sequence[Term]) -> tuple[Term, ...]:
        opens, costs = parts[: len(self.arcs)], parts[len(self.arcs) :]
        return *map(terms.truth, opens), *(cost if cost.low >= 0 else terms.max((cost, terms.false)) for cost in costs)

    def at_best(self, parts: Sequence[Term]) -> tuple[int, ...]:
        return *(each.high for each in parts[: len(self.arcs)]), *(each.low for each in parts[len(self.arcs) :])

    def at_worst(self, parts: Sequence[Term]) -> tuple[int, ...]:
        return *(each.low for each in parts[: len(self.arcs)]), *(each.high for each in parts[len(self.arcs) :])


@lru_cache(maxsize=256)
def network(arcs: tuple[Arc, ...]) -> Network:
    """One object for equal arcs, which is quick to hash."""
    return Network(arcs)


SOURCE, GOAL = -1, -2  # no arc enters the one, or leaves the other


def taken_apart(arcs: Arcs) -> tuple[Nodes, Arcs, Nodes]:
    """The starts, the arcs between spaces, and the goals."""
    starts = {target: way for (origin, target), way in arcs.items() if origin == SOURCE}
    goals = {origin: way for (origin, target), way in arcs.items() if target == GOAL}
    return starts, {arc: way for arc, way in arcs.items() if min(arc) >= 0}, goals


def is_two_way(arcs: Arcs) -> bool:
    return all(arcs.get((target, origin)) is way for (origin, target), way in arcs.items())


@dataclass(frozen=True)
class Joined(Global):
    """Whether open arcs lead from SOURCE to GOAL. It has no parts for costs."""

    net: Network

    def value(self, parts: Sequence[int]) -> int:
        return int(GOAL in flooded([SOURCE], compress(self.net.arcs, parts)))

    def column(self, parts: Sequence[Any], kind: Any) -> Any:
        import numpy as np

        opens = np.broadcast_arrays(*(np.asarray(part, bool) for part in parts))
        reached, changed = {node: np.full(opens[0].shape, node == SOURCE) for node in self.net.exits}, {SOURCE: None}
        while changed:
            del changed[origin := next(iter(changed))]
            for at, target in self.net.exits[origin]:
                if (more := reached[origin] & opens[at] & ~reached[target]).any():
                    reached[target], changed[target] = reached[target] | more, None
        return reached[GOAL]

    def of(self, terms: Terms, parts: Sequence[Term]) -> Term:
        parts = list(map(terms.truth, parts))
        return terms.applied(self, parts, self.value([p.low for p in parts]), self.value([p.high for p in parts]))

    def spelt_out(self, terms: Terms, term: Term) -> tuple[Term, Term]:
        starts, inner, goals = taken_apart(self.net.open_arcs(term.parts))
        return terms.once(tuple(inner.items()), lambda: Closure(terms, inner)).joins(starts, goals), terms.true

    def cut(self, terms: Terms, term: Term) -> Term:
        """That no open arc leaves some set of nodes, which holds SOURCE and not GOAL."""
        inside = {node: terms.variable("side") for node in self.net.exits} | {SOURCE: terms.true, GOAL: terms.false}
        arcs = zip(self.net.arcs, term.parts, strict=True)
        return terms.all(terms.implies(terms.all((inside[a], way)), inside[b]) for (a, b), way in arcs)


def witnessed(terms: Terms, truth: Term) -> Term:
    """A truth that is only ever asserted, with a cut to be found wherever it needs there to be no way.

    It can be met in just the same cases. A solver is several times quicker on a cut than on a whole closure.
    """

    @cache
    def made(term: Term, wanted: bool, depth: int) -> Term:
        if term.op is Op.GLOBAL and isinstance(term.data, Joined) and not wanted:
            return terms.not_(terms.once(("cut", term), lambda: term.data.cut(terms, term)))
        if term not in above or term.op not in (Op.NOT, Op.AND, Op.OR) or depth > _DEEPEST:
            return term
        return terms.rebuilt(term, [made(part, wanted != (term.op is Op.NOT), depth + 1) for part in term.parts])

    above: set[Term] = set()
    for term in below([truth]) if Joined in terms.globals else ():
        if isinstance(term.data, Joined) or not above.isdisjoint(term.parts):
            above.add(term)
    return made(truth, True, 0) if above else truth


@lru_cache(maxsize=16)
def least_costs(net: Network, parts: tuple[int, ...]) -> dict[int, int]:
    """Dijkstra's method, from SOURCE."""
    costs: dict[int, int] = {}
    heap = [(0, SOURCE)]
    while heap:
        cost, node = heappop(heap)
        if node not in costs:
            costs[node] = cost
            for at, target in net.exits.get(node, ()):
                if parts[at] and target not in costs:
                    heappush(heap, (cost + parts[len(net.arcs) + at], target))
    return costs


@dataclass(frozen=True)
class Cheapest(Global):
    """The least cost of a way from SOURCE to the goal, but no more than `far`, which it also is if there is no way."""

    net: Network
    goal: int
    far: int

    def value(self, parts: Sequence[int]) -> int:
        return min(least_costs(self.net, tuple(parts)).get(self.goal, self.far), self.far)

    def of(self, terms: Terms, parts: Sequence[Term]) -> Term:
        parts = self.net.tidied(terms, parts)
        return terms.applied(self, parts, self.value(self.net.at_best(parts)), self.value(self.net.at_worst(parts)))

    def spelt_out(self, terms: Terms, term: Term) -> tuple[Term, Term]:
        cost, rules = terms.once((self.net, self.far, term.parts), lambda: self._potentials(terms, term.parts))
        return cost[self.goal], rules

    def _potentials(self, terms: Terms, parts: Sequence[Term]) -> tuple[dict[int, Term], Term]:
        """Bellman's equations. Where arcs can be free, ranks keep a circle of them from holding itself up."""
        net, far = self.net, self.far
        lows, highs = least_costs(net, net.at_best(parts)), least_costs(net, net.at_worst(parts))
        cost = {n: terms.variable("cost", min(lows.get(n, far), far), min(highs.get(n, far), far)) for n in net.exits}
        arcs = list(zip(net.arcs, parts, parts[len(net.arcs) :], strict=False))
        free = dict.fromkeys(
            n for arc, _, toll in arcs if not toll.low and SOURCE not in arc and net.exits[arc[1]] for n in arc
        )
        rank = {node: terms.variable("rank", 0, len(free) - 1) for node in free}
        rules, grounds = [], {node: [terms.at_least(cost[node], far)] for node in net.exits if node != SOURCE}
        for (origin, target), is_open, toll in arcs:
            saving = terms.weighted(((1, cost[target]), (-1, cost[origin]), (-1, toll)))
            rules.append(terms.implies(is_open, terms.at_most(saving, 0)))
            leads_on = terms.true
            if origin in rank and target in rank:
                leads_on = terms.any((terms.truth(toll), terms.at_least(terms.minus(rank[target], rank[origin]), 1)))
            grounds[target].append(terms.all((is_open, terms.at_least(saving, 0), leads_on)))
        return cost, terms.all((*rules, *map(terms.any, grounds.values())))


@dataclass(frozen=True)
class Trail(Global):
    """The greatest cost of a way that uses no arc twice, nor both an arc and its opposite."""

    net: Network

    @cached_property
    def _bits(self) -> list[int]:
        borders: dict[frozenset[int], int] = {}
        return [borders.setdefault(frozenset(arc), 1 << len(borders)) for arc in self.net.arcs]

    def _layers(self, opens: Sequence[int], most: int, failure: str) -> list[dict[Arc, list[tuple[int, Arc]]]]:
        """By length: each end of a trail with the borders that it has used, and the arcs that go on from there."""
        layers, ends = [], dict.fromkeys((node, 0) for node in self.net.exits)
        while ends:
            if (most := most - len(ends)) < 0:
                raise Unfinished(failure)
            layer = {
                (node, used): [
                    (at, (target, used | self._bits[at]))
                    for at, target in self.net.exits[node]
                    if opens[at] and not used & self._bits[at]
                ]
                for node, used in ends
            }
            layers.append(layer)
            ends = dict.fromkeys(longer for steps in layer.values() for _, longer in steps)
        return layers

    def value(self, parts: Sequence[int]) -> int:
        costs, rest = parts[len(self.net.arcs) :], dict[Arc, int]()
        failure = f"longest_trail would have to try more than the limit of {MOST_TRAILS:,} trails"
        for layer in reversed(self._layers(parts, MOST_TRAILS, failure)):
            rest = {end: max((costs[at] + rest[to] for at, to in on), default=0) for end, on in layer.items()}
        return max(rest.values(), default=0)

    def of(self, terms: Terms, parts: Sequence[Term]) -> Term:
        parts, count = self.net.tidied(terms, parts), len(self.net.arcs)
        if all(part.is_const for part in parts):
            return terms.const(self.value([part.low for part in parts]))
        dearest: dict[int, int] = {}
        for bit, is_open, cost in zip(self._bits, parts, parts[count:], strict=False):
            dearest[bit] = max(dearest.get(bit, 0), is_open.high * cost.high)
        return terms.applied(self, parts, 0, sum(dearest.values()))

    def spelt_out(self, terms: Terms, term: Term) -> tuple[Term, Term]:
        """No formula of a fair size says that no trail is longer, so all are written out."""
        opens, costs = term.parts[: len(self.net.arcs)], term.parts[len(self.net.arcs) :]
        failure = f"the solvers would have to write out more than the limit of {MOST_TRAILS_WRITTEN:,} trails"
        rest: dict[Arc, Term] = {}

        def longest(ways: Iterable[Term]) -> Term:
            return terms.max((terms.false, *ways))

        for layer in reversed(self._layers([each.high for each in opens], MOST_TRAILS_WRITTEN, failure)):
            rest = {
                end: longest(terms.if_(opens[at], terms.sum((costs[at], rest[to])), terms.false) for at, to in on)
                for end, on in layer.items()
            }
        return longest(rest.values()), terms.true
