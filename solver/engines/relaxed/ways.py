"""`reaches`, `distance` and `longest_trail` in a linear program, each only on the side that the score presses on."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

from ...terms.closure import Arcs
from ...terms.factory import Terms
from ...terms.global_terms import GOAL, SOURCE, Arc, Cheapest, Joined, Trail, is_two_way, taken_apart
from ...terms.term import Term
from .cuts import FIRST, Demand, Forest, Lin, Link, gates, one_way_links
from .program import Linear, LinearProgram, total
from .shapes import DOWN, UP

_MOST_ARCS = 6000  # of all flows and potentials together; further terms keep only their bounds


class Ways:
    def __init__(self, terms: Terms, program: LinearProgram, lin: Lin, weights: Mapping[Term, int]) -> None:
        """`weights` has every `reaches`, with how much it matters."""
        self.terms, self.program, self.lin = terms, program, lin
        self.demands: list[Demand] = []
        self._forests: dict[Hashable, Forest] = {}
        self._potentials: dict[Hashable, dict[int, Linear]] = {}
        self._room = _MOST_ARCS
        self._ends = Counter[int]()
        for term, weight in weights.items():
            starts, _, goals = taken_apart(term.data.net.open_arcs(term.parts))
            self._ends.update({node: weight for ends in (starts, goals) if len(ends) == 1 for node in ends})

    def value(self, term: Term, sides: int) -> Linear:
        function, program = term.data, self.program
        arcs, result = function.net.open_arcs(term.parts), program.column(term.low, term.high, FIRST * term.is_truth)
        if isinstance(function, Trail):
            if sides & UP:
                program.at_most(result, self._trail(arcs, function.net.costs(term.parts)))
        elif isinstance(function, Cheapest):
            costs = function.net.costs(term.parts)
            if sides & UP and (near := self._nearness(arcs, costs, function.far)):
                program.at_most(result, near[function.goal])
                self._cap(result, term, arcs, costs)
            if sides & DOWN and self._has_room(arcs):
                program.at_most(self._flow(arcs, costs, function.goal, function.far), result)
        else:
            assert isinstance(function, Joined)
            if sides & UP:
                self._join(program.named(result), arcs)
            if sides & DOWN and (near := self._nearness(arcs, {}, 1)):
                program.at_most(1 - near[GOAL], result)
        return result

    def _has_room(self, arcs: Arcs) -> bool:
        self._room -= len(arcs)
        return self._room >= 0

    def _join(self, column: int, arcs: Arcs) -> None:
        starts, inner, goals = taken_apart(arcs)
        nodes = dict.fromkeys(node for arc in inner for node in arc)
        if not is_two_way(inner) or not {*starts, *goals} <= nodes.keys():
            self.demands.append(Demand(column, one_way_links(self.program, self.lin, arcs, inner)))
            return
        if (key := tuple(inner.items())) not in self._forests:
            order = sorted(nodes, key=lambda node: -self._ends[node])
            self._forests[key] = Forest(self.program, self.lin, inner, order)
        self.demands.append(self._forests[key].joining(column, starts, goals))

    def _nearness(self, arcs: Arcs, costs: Arcs, far: int) -> dict[int, Linear] | None:
        """Potentials: no node is further than an open arc makes it."""
        if (key := (far, *arcs.items(), *costs.values())) not in self._potentials and self._has_room(arcs):
            nodes = dict.fromkeys(node for arc in arcs for node in arc)
            near = {node: self.program.column(0, far * (node != SOURCE), 0) for node in nodes}
            for arc, way in arcs.items():
                cost = self.lin(costs[arc]) if costs else 0
                self.program.at_most(near[arc[1]], near[arc[0]] + cost + (1 - self.lin(way)) * far)
            self._potentials[key] = near
        return self._potentials.get(key)

    def _cap(self, result: Linear, term: Term, arcs: Arcs, costs: Arcs) -> None:
        """A way enters no space twice, and none that is shut."""
        if term.data.goal == GOAL:
            dearest = Counter[int]()
            for arc in arcs:
                dearest[arc[1]] = max(dearest[arc[1]], costs[arc].high)
            needs, joined = gates(arcs), Joined(term.data.net).of(self.terms, term.parts[: len(costs)])
            most = total(
                self.lin(min(needs[n], key=lambda t: t.number, default=self.terms.true)) * cost
                for n, cost in dearest.items()
            )
            self.program.at_most(result, most + (1 - self.lin(joined)) * term.data.far)

    def _walk(self, arcs: Arcs, rank: int) -> tuple[dict[Arc, Linear], dict[int, Linear]]:
        """Whether each arc is used, no border twice, and how much more often each node is left than entered."""
        used = {arc: self.program.column(rank=rank) for arc in arcs}
        surplus = defaultdict[int, list[Linear]](list)
        for (origin, target), way in arcs.items():
            surplus[origin].append(here := used[origin, target])
            surplus[target].append(here * -1)
            if (back := arcs.get((target, origin))) is not way and not way.low:
                self.program.at_most(here, self.lin(way))
            if back is not None and origin < target:
                self.program.at_most(here + used[target, origin], self.lin(way) if back is way else 1)
        return used, {node: total(each) for node, each in surplus.items()}

    def _paid(self, used: Linear, cost: Term, side: int) -> Linear:
        """No less, or for UP no more, than their product."""
        if cost.is_const:
            return used * cost.low
        paid, lin = self.program.column(0, cost.high, 0), self.lin(cost)
        if side == UP:
            self.program.at_most(paid, used * cost.high)
            self.program.at_most(paid, lin - (1 - used) * cost.low)
        else:
            self.program.at_most(used * cost.low, paid)
            self.program.at_most(lin - (1 - used) * cost.high, paid)
        return paid

    def _flow(self, arcs: Arcs, costs: Arcs, goal: int, far: int) -> Linear:
        (used, surplus), arrives = self._walk(arcs, 0), self.program.column()
        for node, more in surplus.items():
            self.program.equate(more, arrives * ((node == SOURCE) - (node == goal)))
        return total(self._paid(used[arc], costs[arc], DOWN) for arc in arcs) + (1 - arrives) * far

    def _trail(self, arcs: Arcs, costs: Arcs) -> Linear:
        program, (used, surplus) = self.program, self._walk(arcs, 1)
        starts = {node: program.column() for node in surplus}
        program.at_most(total(starts.values()), 1)
        links: list[Link] = [(SOURCE, node, program.named(start)) for node, start in starts.items()]
        links += [(*arc, program.named(column)) for arc, column in used.items()]
        for node, more in surplus.items():
            program.at_most(more, starts[node])
            visited = program.column(rank=FIRST)
            for other in (target for origin, target in arcs if origin == node):
                program.at_most(used[node, other] + used.get((other, node), 0), visited)
            self.demands.append(Demand(program.named(visited), [*links, (node, GOAL, None)]))
        return total(self._paid(used[arc], costs[arc], UP) for arc in arcs)
