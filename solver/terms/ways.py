"""The questions about one path as terms, on spaces that are numbered and costs that are whole."""

from collections.abc import Mapping
from functools import cached_property

from .closure import Arcs, Closure, Nodes, effort, fewest_links_first
from .factory import Terms
from .global_terms import GOAL, SOURCE, Arc, Cheapest, Joined, Network, Trail, least_costs, network
from .term import Term

MOST_LAYERED = 150_000  # terms for one `within`
MOST_ELIMINATED = 1500  # pairs of arcs; up to here `reaches` is plain logic, which the counter can take apart


class Ways:
    def __init__(self, terms: Terms, arcs: Arcs, costs: Mapping[Arc, Term]) -> None:
        self.terms = terms
        self.arcs = arcs
        self.costs = costs
        self.closure = Closure(terms, arcs)

    @cached_property
    def far(self) -> int:
        """More than any cheapest way can cost, since that enters no space twice."""
        dearest: dict[int, int] = {}
        for (_, target), cost in self.costs.items():
            dearest[target] = max(dearest.get(target, 0), cost.high)
        return sum(dearest.values()) + 1

    def _network(self, starts: Nodes, goals: Nodes) -> tuple[Network, tuple[Term, ...]]:
        ends = {(SOURCE, node): start for node, start in starts.items()}
        arcs = {**ends, **{(node, GOAL): goal for node, goal in goals.items()}, **self.arcs}
        return network(tuple(arcs)), (*arcs.values(), *(self.costs.get(arc, self.terms.false) for arc in arcs))

    @cached_property
    def _is_small(self) -> bool:
        return effort(self.arcs, fewest_links_first(self.arcs)) <= MOST_ELIMINATED

    def reaches(self, starts: Nodes, goals: Nodes) -> Term:
        if not self.terms.keeps_networks and self._is_small:
            return self.closure.joins(starts, goals)
        net, parts = self._network(starts, goals)
        return Joined(net).of(self.terms, parts[: len(net.arcs)])

    def distance(self, starts: Nodes, goals: Nodes) -> Term:
        """Anything, where there is no way."""
        net, parts = self._network(starts, goals)
        return Cheapest(net, GOAL, self.far).of(self.terms, parts)

    def longest_trail(self) -> Term:
        net, parts = self._network({}, {})
        return Trail(net).of(self.terms, parts)

    def within(self, starts: Nodes, most: Term) -> Nodes:
        terms, (net, parts) = self.terms, self._network(starts, {})
        top = min(most.high, self.far - 1)
        near = {n: cost for n, cost in least_costs(net, net.at_best(parts)).items() if cost <= top and n != SOURCE}
        sure = {n for n, cost in least_costs(net, net.at_worst(parts)).items() if cost <= most.low and n != SOURCE}
        if sure == near.keys():
            return dict.fromkeys(sure, terms.true)
        if most.low >= self.far - 1 and not terms.keeps_networks:
            return self.closure.spread(starts)
        arcs = {arc: is_open for arc, is_open in self.arcs.items() if arc[0] in near and arc[1] in near}
        free = {a: way for a in arcs if (way := terms.all((arcs[a], terms.at_most(self.costs[a], 0)))).high}
        steps = sum(self.costs[arc].high - self.costs[arc].low + 1 for arc in arcs) + effort(
            free, fewest_links_first(free)
        )
        if terms.keeps_networks or top * (steps + len(near)) > MOST_LAYERED:
            costs = {node: Cheapest(net, node, top + 1).of(terms, parts) for node in near}
            limit = terms.min((most, terms.const(top)))
            return {node: terms.at_most(terms.minus(cost, limit), 0) for node, cost in costs.items()}
        layers = self._layers(starts, top, arcs, Closure(terms, free))
        enough = [(terms.at_least(most, cost), layers[cost]) for cost in range(max(0, min(most.low, top)), top + 1)]
        return {n: terms.any(terms.all((holds, layer.get(n, terms.false))) for holds, layer in enough) for n in near}

    def _layers(self, starts: Nodes, top: int, arcs: Arcs, free: Closure) -> list[Nodes]:
        """The order encoding: for each cost up to the top, the nodes that are reached at that or less."""
        terms, layers = self.terms, list[Nodes]()
        for cost in range(top + 1):
            terms.budget.spend()
            ways = {node: [start] for node, start in starts.items()}
            for (origin, target), is_open in arcs.items():
                toll = self.costs[origin, target]
                for paid in range(max(1, toll.low), min(toll.high, cost) + 1):
                    if before := layers[cost - paid].get(origin):
                        ways.setdefault(target, []).append(terms.all((before, is_open, terms.at_most(toll, paid))))
            layer = {node: here for node, each in ways.items() if (here := terms.any(each)).high}
            layers.append(free.spread(layer) if free.arcs else layer)
        return layers
