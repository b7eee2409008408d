"""Deterministic relaxation: the process as a region problem that leaves out no play, so that its optimum is a bound.

A space counts as part of the region once it is taken or the score sees any other change to it, and it has a price for
each origin. An origin that is dearer than the cheapest leads through a gate: a space of its own that costs the rest.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from operator import sub
from typing import NamedTuple

from .....model.limits import Budget
from ...region.masks import mask_of, spaces_in
from ...region.problem import RegionProblem, ScoredRegion, TableFactor, TooLarge
from ...region.search import RegionSearch
from ..abstraction.conditions import unsuited
from ..abstraction.mdp import FRESH, TAKEN, Region, SetMdp, SpaceModel
from ..abstraction.scoring import UNTOUCHED
from .prices import Dice, Price, Prices

_NEEDS = (0, None, 0, 0)  # the first of two spaces is never taken without the second


class Entry(NamedTuple):
    origin: int
    also: int = 0  # other spaces that have to be in the region


class Toll(NamedTuple):
    """What entering a space takes from the budget, and from the score. The risk is only carried along."""

    cost: int
    penalty: int = 0
    risk: int = 0


Tolls = Mapping[int, Mapping[Entry, Toll]]  # by space


class Found(NamedTuple):
    region: Region
    score: int  # at best, and before any penalty


@dataclass(frozen=True)
class RelaxedOptima:
    found: Sequence[Found]  # best first
    bound: int  # on the scaled score less the penalties
    proved: bool

    @property
    def regions(self) -> list[Region]:
        return [found.region for found in self.found]


RegionSearches = dict[Hashable, tuple["RegionNetwork", RegionSearch]]


def touching(model: SpaceModel) -> list[int]:
    """The stages at which the score sees that something has happened."""
    return [TAKEN, *(stage for stage, look in model.looks.items() if look != UNTOUCHED)]


def entry_prices(model: SpaceModel, dice: Dice) -> dict[int, Price]:
    """The least price of a space, by the origin of the first step that changes anything there."""
    prices = Prices(model.ways, dice, touching(model))
    cheapest: dict[int, Price] = {}
    for way in model.ways[FRESH]:
        if (price := prices.by(way, FRESH)) < cheapest.get(way.origin, inf):
            cheapest[way.origin] = price
    return cheapest


def tolls_of(mdp: SetMdp, dice: Dice, toll: Callable[[int, int, Price], Toll] | None = None) -> Tolls:
    """By default a toll is the price itself, which must then be whole."""
    return {
        space: {
            Entry(origin): toll(space, origin, price) if toll else Toll(int(price))
            for origin, price in entry_prices(model, dice).items()
        }
        for space, model in mdp.models.items()
    }


class RegionBounds:
    """Region searches that each get so much `work`. `cut` says whether any could have used more.

    `known` is shared with those that have other limits, so that a search goes on where it was stopped.
    """

    def __init__(self, mdp: SetMdp, budget: Budget, work: float, known: RegionSearches) -> None:
        self.mdp = mdp
        self.budget = budget
        self.work = work
        self.cut = False
        self._known = known

    def best(
        self, tolls: Tolls, pieces: int, *, count: int = 1, scale: int = 1, at_least: int | None = None
    ) -> RelaxedOptima:
        """The best regions within `pieces`, by score times `scale` less penalties, which is `at_least` so much."""
        key = (*((space, *each.items()) for space, each in tolls.items()), pieces, count, scale, at_least)
        constant = self.mdp.scoring.constant * scale
        with self.budget.turn(self.work):
            try:
                if key not in self._known:
                    network = RegionNetwork(self.mdp, tolls, pieces, scale)
                    least = None if at_least is None else at_least - constant
                    self._known[key] = network, RegionSearch(network.problem, count, least)
                answer = self._known[key][1].run(self.budget)
            except TooLarge:
                raise unsuited("the score ties too many spaces together") from None
            self.cut |= not self.budget.left
        # To take nothing more is always allowed, so only `at_least` can rule out every region.
        bound = (at_least or 0) - 1 if answer.bound is None else answer.bound + constant
        return RelaxedOptima([self._known[key][0].found(region) for region in answer.regions], bound, answer.proved)


class RegionNetwork:
    def __init__(self, mdp: SetMdp, tolls: Tolls, pieces: int, scale: int) -> None:
        self._mdp, self._tolls, self._scale = mdp, tolls, scale
        self._spaces = mdp.start | mask_of(mdp.models)
        size = self._spaces.bit_length()
        arcs, self.charges, needs = _arcs(size, tolls)
        start = frozenset(spaces_in(mdp.start))
        penalties = [TableFactor((node,), (0, -toll.penalty)) for node, toll in enumerate(self.charges) if toll.penalty]
        closed = frozenset(space for space in range(size) if space not in start and not tolls.get(space))
        gates = {gate: min(arcs[gate]) for gate in range(size, len(arcs))}
        never_alone = [TableFactor(pair, _NEEDS) for pair in gates.items()]  # which spares much searching
        scoring = [
            *mdp.scoring.optimistic(scale),
            *penalties,
            *never_alone,
            *(TableFactor(pair, _NEEDS) for pair in needs),
        ]
        costs = [toll.cost for toll in self.charges]
        self.problem = RegionProblem(arcs, costs, pieces, scoring, start, start, closed, gates=gates)

    def found(self, region: ScoredRegion) -> Found:
        nodes = region.spaces
        penalty = sum(self.charges[node].penalty for node in nodes)
        score = self._mdp.scoring.constant + (region.score + penalty) // self._scale
        return Found(self.region(nodes), score)

    def region(self, nodes: frozenset[int]) -> Region:
        entrances = {space: self._entrances(space, nodes) for space in nodes & self._tolls.keys()}
        return Region(mask_of(nodes) & self._spaces, entrances)

    def _entrances(self, space: int, nodes: frozenset[int]) -> list[int]:
        """Those that lead into a space with no gate between, or by a gate that the region has paid for."""
        doors = {space, *(node for node in nodes if self.problem.gates.get(node) == space)}
        return [origin for origin, _ in self._tolls[space] if not doors.isdisjoint(self.problem.arcs[origin])]


def _arcs(spaces: int, tolls: Tolls) -> tuple[list[set[int]], list[Toll], list[tuple[int, int]]]:
    """The arcs from each space and gate, what each charges, and each gate with a space that it needs."""
    arcs: list[set[int]] = [set() for _ in range(spaces)]
    charges, needs = [Toll(0)] * spaces, []
    for space, entries in tolls.items():
        least = charges[space] = Toll(*map(min, zip(*entries.values(), strict=True))) if entries else Toll(0)
        gates = {(least, 0): space}
        for (origin, also), toll in entries.items():
            if also and (entries.get(Entry(origin)) == toll or also >> spaces):
                continue
            if (toll, also) not in gates:
                gates[toll, also] = len(arcs)
                needs += [(len(arcs), other) for other in spaces_in(also)]
                arcs.append({space})
                charges.append(Toll(*map(sub, toll, least)))
            arcs[origin].add(gates[toll, also])
    return arcs, charges, needs
