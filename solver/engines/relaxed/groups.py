"""Sums over groups in a linear program, which forgets where the members of a group lie.

A measure, such as size or crowns, is shared out among the groups, so each group's is one column. Merging all the
groups then bounds a product of two measures, and the best way to split the whole bounds any table of one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import gcd

from ....model.limits import Budget
from ...terms.factory import Terms
from ...terms.global_terms import Network
from ...terms.labels import Label
from ...terms.term import Op, Term
from .cuts import Demand, Forest, Lin
from .program import Linear, LinearProgram, total
from .shapes import DOWN

Graph = tuple[Network, tuple[Term, ...]]
_MOST_MEASURES = 12  # on one graph


@dataclass(eq=False)
class Measure:
    graph: Graph
    weights: Mapping[int, Term]  # what each node adds to its group
    whole: Term  # of all groups together
    columns: dict[int, Linear] = field(default_factory=dict)  # for each leader

    @property
    def leaders(self) -> set[int]:
        return {node for node, chosen in enumerate(self.graph[1][len(self.graph[0].arcs) :]) if chosen.high}

    @cached_property
    def is_positive(self) -> bool:
        return all(each.low >= 0 for each in self.weights.values())


@dataclass(frozen=True)
class Share:
    """Some parts of a sum, which are `factor` times the measure of the group that a node leads."""

    measure: Measure
    leader: int
    factor: int
    parts: frozenset[Term]


def membership(term: Term) -> tuple[Graph, int, int] | None:
    """The graph, the leader and the member, if the term asks whether the one is in the group of the other."""
    if term.op is Op.EQUALS and isinstance(label := term.parts[0].data, Label) and term.data >= 0:
        return (label.net, term.parts[0].parts), term.data, label.node
    return None


class Measures:
    """Finds them in the sums. `shares` has those of each sum."""

    def __init__(self, terms: Terms, every: Sequence[Term], budget: Budget) -> None:
        self.terms = terms
        self.shares: dict[Term, list[Share]] = {}
        self.graphs: dict[Term, Graph] = {}  # one object for each, by its labels, since it is slow to hash
        self.all: dict[tuple[int, tuple[tuple[int, Term], ...]], Measure] = {}
        known: dict[Graph, Graph] = {}
        for term in every:
            if isinstance(term.data, Label):
                self.graphs[term] = known.setdefault((term.data.net, term.parts), (term.data.net, term.parts))
        for term in (each for each in every if each.op is Op.SUM and self.graphs):
            budget.spend(3 * len(term.parts))
            for each in dict.fromkeys((term, terms.reduced(term)[0])):
                if each.op is Op.SUM and (shares := list(self._shares(each))):
                    self.shares[each] = shares

    def _guarded(self, part: Term) -> tuple[Term, Term] | None:
        """As a membership, times another term."""
        terms = self.terms
        if part.op is Op.IF and part.parts[2] is terms.false and (inner := self._guarded(part.parts[0])):
            return inner[0], terms.if_(inner[1], part.parts[1], terms.false)
        factors = part.parts if part.op is Op.AND else (part,)
        member = next((each for each in factors if membership(each)), None)
        return (member, terms.all(each for each in factors if each is not member)) if member else None

    def _shares(self, term: Term) -> Iterator[Share]:
        terms, found = self.terms, defaultdict[tuple[int, int], list[tuple[int, Term, int, Term, Term]]](list)
        for weight, part in zip(term.data[0], term.parts, strict=True):
            if guarded := self._guarded(part):
                label = guarded[0].parts[0]
                found[id(self.graphs[label]), guarded[0].data].append(
                    (label.data.node, label, weight, guarded[1], part)
                )
        for (key, leader), items in found.items():
            if any(node != leader for node, *_ in items):
                items.sort(key=lambda item: item[0])
                factor = gcd(*(item[2] for item in items)) * (1 if items[0][2] > 0 else -1)
                weights: dict[int, Term] = {}
                for node, _, weight, value, _ in items:
                    value = value if weight == factor else terms.scaled(value, weight // factor)
                    weights[node] = terms.sum((weights[node], value)) if node in weights else value
                if measure := self._measure(self.graphs[items[0][1]], key, weights):
                    yield Share(measure, leader, factor, frozenset(item[4] for item in items))

    def _measure(self, graph: Graph, key: int, weights: Mapping[int, Term]) -> Measure | None:
        if (name := (key, tuple(weights.items()))) not in self.all:
            if sum(other == key for other, _ in self.all) >= _MOST_MEASURES:
                return None
            terms, chosen = self.terms, graph[1][len(graph[0].arcs) :]
            whole = terms.sum(terms.if_(chosen[node], value, terms.false) for node, value in weights.items())
            self.all[name] = Measure(graph, weights, whole)
        return self.all[name]

    def alone(self, term: Term) -> Share | None:
        """If the term is just one group's measure, and that is never below 0."""
        share = self.shares[term][0] if term in self.shares else None
        is_all = share and len(share.parts) == len(term.parts) and share.factor > 0 and not term.data[1]
        return share if share and is_all and share.measure.is_positive else None

    def is_led_by(self, truth: Term, size: Term) -> bool:
        """Whether the one says that a node leads a group, and the other is the size of that group."""
        if not (share := self.alone(size)) or not (member := membership(truth)):
            return False
        weight = share.measure.weights.get(share.leader, self.terms.false)
        is_own = self.graphs[truth.parts[0]] is share.measure.graph and member[1:] == (share.leader, share.leader)
        return is_own and weight.low > 0


class Groups:
    def __init__(
        self, program: LinearProgram, lin: Lin, measures: Measures, extent: Callable[[Term], tuple[int, int]]
    ) -> None:
        self.program, self.lin, self.measures, self.extent = program, lin, measures, extent
        self.demands: list[Demand] = []
        self._leads: dict[int, dict[int, Linear]] = {}
        self._pressed: dict[int, int] = defaultdict(int)

    def leads(self, graph: Graph) -> dict[int, Linear]:
        if id(graph) not in self._leads:
            chosen, _ = Label(graph[0], 0).graph(graph[1])
            leads = self._leads[id(graph)] = {
                node: self.program.column(0, each.high, 0) for node, each in chosen.items()
            }
            for node, each in chosen.items():
                self.program.at_most(leads[node], self.lin(each))
        return self._leads[id(graph)]

    def member(self, term: Term) -> Linear:
        label, leader = term.parts[0], term.data
        leads = self.leads(self.measures.graphs[label])
        if leader >= label.data.node:
            return leads[leader] if leader == label.data.node else Linear()
        self.program.at_most(is_in := self.program.column(rank=0), leads[leader])
        return is_in

    def counted(self, label: Term, sides: int) -> None:
        """Where the number of groups matters: a leader has no earlier neighbour, and every member has a leader."""
        graph = self.measures.graphs[label]
        new, self._pressed[id(graph)] = sides & ~self._pressed[id(graph)], self._pressed[id(graph)] | sides
        if not new:
            return
        program, leads, (chosen, arcs) = self.program, self.leads(graph), label.data.graph(label.parts)
        for column in leads.values():
            program.named(column, 1)
        for (origin, target), way in arcs.items() if new & ~DOWN else ():
            if origin < target:
                program.at_most(leads[target] + self.lin(way), self.lin(chosen[target]))
        if new & DOWN:
            forest = Forest(program, self.lin, arcs, list(chosen))
            for node, each in chosen.items():
                program.equate(forest.roots[node] + self.lin(each), leads[node] + 1)
            self.demands += [forest.rooted(node) for node, each in chosen.items() if each.high]

    def share(self, share: Share) -> Linear:
        measure, program = share.measure, self.program
        if not measure.columns:
            weights = measure.weights.values()
            low, high = sum(min(0, each.low) for each in weights), sum(max(0, each.high) for each in weights)
            high = max(0, self.extent(measure.whole)[1]) if measure.is_positive else high
            for leader, leads in self.leads(measure.graph).items():
                own = measure.columns[leader] = program.column(low, high, 0)
                least = measure.weights[leader].low if measure.is_positive and leader in measure.weights else low
                program.at_most(own, leads * high)
                if least:
                    program.at_most(leads * least, own)
            program.equate(total(measure.columns.values()), self.lin(measure.whole))
        return measure.columns[share.leader] * share.factor


def best_splits(table: Sequence[int]) -> list[int]:
    """For each amount, the most that its parts can be worth together. The first entry is 0."""
    best = list(table)
    for amount in range(2, len(table)):
        best[amount] = max(best[amount], *(table[part] + best[amount - part] for part in range(1, amount)))
    return best
