"""Connectivity as cuts, found by maximum flow when a solution of the linear program breaks one."""

from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow

from ....model.limits import Budget
from ...terms.closure import Arcs, Nodes
from ...terms.global_terms import GOAL, SOURCE
from ...terms.term import Term, conjuncts
from .program import Linear, LinearProgram, total

Link = tuple[Hashable, Hashable, int | None]  # from, to, and the column that opens it unless it is always open
Lin = Callable[[Term], Linear]
FIRST = 2  # the rank of what is best branched on
_UNIT = 1_000_000
_CREEP = 20  # on every link, so that of equal cuts the one with fewest links is found
_CLEARLY = 0.01


class Demand:
    """Where a column is 1, some way from SOURCE to GOAL has all its columns at 1. So every cut has such a column."""

    def __init__(self, column: int, links: Sequence[Link]) -> None:
        self._column = column
        names = {name: at for at, name in enumerate(dict.fromkeys((SOURCE, GOAL, *(n for k in links for n in k[:2]))))}
        self._size = len(names)
        self._tails, self._heads = (np.array([names[link[end]] for link in links], np.int32) for end in (0, 1))
        self._opens = np.array([-1 if link[2] is None else link[2] for link in links], np.int64)
        self._flow = SimpleMaxFlow()
        self._arcs = self._flow.add_arcs_with_capacity(self._tails, self._heads, np.zeros(len(links), np.int64))

    def cuts(self, point: np.ndarray, budget: Budget) -> Iterator[tuple[int, tuple[int, ...]]]:
        """`point` ends with a large number, for the links that are always open."""
        if (wanted := point[self._column] - _CLEARLY) <= 0:
            return
        budget.spent += 30 + len(self._arcs) / 3
        self._flow.set_arcs_capacity(self._arcs, (point[self._opens].clip(0) * _UNIT).astype(np.int64) + _CREEP)
        if self._flow.solve(0, 1) != SimpleMaxFlow.OPTIMAL or self._flow.optimal_flow() >= wanted * _UNIT:
            return
        inside = np.zeros(self._size, bool)
        inside[self._flow.get_source_side_min_cut()] = True
        crossing = self._opens[inside[self._tails] & ~inside[self._heads]]
        if inside[0] and not inside[1] and (crossing >= 0).all():  # which makes it a cut, whoever found it
            yield self._column, tuple(sorted({*crossing.tolist()}))


def broken(demands: Sequence[Demand], point: Sequence[float], budget: Budget) -> list[Linear]:
    values = np.array([*point, 1000.0])
    found = dict.fromkeys(cut for demand in demands for cut in demand.cuts(values, budget))
    return [Linear({column: 1}) - Linear(dict.fromkeys(crossing, 1)) for column, crossing in found]


def gates(arcs: Arcs) -> dict[int, list[Term]]:
    """For each node, what every arc into it needs."""
    needs: dict[int, list[Term]] = {}
    for (_, target), way in arcs.items():
        needs[target] = [each for each in needs.get(target, conjuncts(way)) if each in conjuncts(way)]
    return needs


def one_way_links(program: LinearProgram, lin: Lin, arcs: Arcs, inner: Arcs) -> list[Link]:
    """What all the arcs into a space need is a link of its own, which a flow can pass only once."""
    links: list[Link] = []
    needs = gates(inner)
    for node, each in needs.items():
        stops = [*((node, at) for at in range(len(each))), node]
        links += [(stops[at], stops[at + 1], program.named(lin(need))) for at, need in enumerate(each)]
    for (origin, target), way in arcs.items():
        is_gated = (origin, target) in inner and needs[target]
        is_free = way.low or (is_gated and len(needs[target]) == len(conjuncts(way)))
        links.append((origin, (target, 0) if is_gated else target, None if is_free else program.named(lin(way))))
    return links


class Forest:
    """A spanning tree of each group, directed away from its first node in the order.

    Cuts on directed arcs are far stronger than on borders, which half a ring would satisfy.
    """

    def __init__(self, program: LinearProgram, lin: Lin, arcs: Arcs, order: Sequence[int]) -> None:
        self._program, self._lin = program, lin
        self._places = {node: at for at, node in enumerate(order)}
        used = {arc: program.column() for arc in arcs}
        self._used = {arc: program.named(column) for arc, column in used.items()}
        entering: dict[int, list[Linear]] = {node: [] for node in order}
        for (origin, target), way in arcs.items():
            entering[target].append(used[origin, target])
            if origin < target:
                program.at_most(used[origin, target] + used[target, origin], lin(way))
        self.roots = {node: program.column(rank=FIRST) for node in order}
        for node, needs in (dict.fromkeys(order, ()) | gates(arcs)).items():
            program.equate(total(entering[node]) + self.roots[node], 1)
            for need in needs:
                program.at_most(1 - self.roots[node], lin(need))

    def _from_roots(self, last: int, way_in: Callable[[int], Hashable]) -> list[Link]:
        roots = ((node, root) for node, root in self.roots.items() if self._places[node] <= last)
        links: list[Link] = [(way_in(node), node, self._program.named(root)) for node, root in roots]
        return links + [(origin, target, column) for (origin, target), column in self._used.items()]

    def rooted(self, node: int) -> Demand:
        """That it hangs from a root which is no later than itself."""
        links = self._from_roots(self._places[node], lambda _: SOURCE)
        return Demand(self._program.named(Linear(constant=1)), [*links, (node, GOAL, None)])

    def joining(self, column: int, starts: Nodes, goals: Nodes) -> Demand:
        """Up from a start to its root, and down from there to a goal."""
        last = min(max(self._places[node] for node in ends) for ends in (starts, goals))
        links = self._from_roots(last, lambda node: (node, "up"))
        links += [((target, "up"), (origin, "up"), used) for (origin, target), used in self._used.items()]
        links += [(SOURCE, (node, "up"), self._opens(start)) for node, start in starts.items()]
        return Demand(column, links + [(node, GOAL, self._opens(goal)) for node, goal in goals.items()])

    def _opens(self, truth: Term) -> int | None:
        return None if truth.low else self._program.named(self._lin(truth))
