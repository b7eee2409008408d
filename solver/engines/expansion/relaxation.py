"""Deterministic relaxation: a campaign as a region problem that leaves out no play, so that its optimum is a bound.

A space counts as part of the region once it is taken or the score sees any other change to it, and it has a price for
each origin. An origin that is dearer than the cheapest leads through a gate: a space of its own that costs the rest.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple, TypeVar

from ....model.limits import Budget
from ..region.order import spaces_in
from ..region.problem import RegionAnswer, RegionProblem, ScoredRegion, TableFactor, TooLarge
from ..region.search import RegionSearch, cheapest_regions
from .campaign import FRESH, TAKEN, Campaign, Front, Region, union
from .conditions import unsuited
from .scoring import UNTOUCHED
from .sieges import Dice, Price, Prices

T = TypeVar("T")


class Toll(NamedTuple):
    """What entering a space from one origin takes from the budget, and from the score."""

    cost: int
    fine: int = 0


Tolls = Mapping[int, Mapping[int, Toll]]  # by space, then by origin


class Found(NamedTuple):
    region: Region
    score: int  # at best, and before any fine
    cost: int
    fine: int


@dataclass(frozen=True)
class RelaxedOptima:
    found: Sequence[Found]  # best first
    bound: int  # on the scaled score less the fines
    proved: bool

    @property
    def regions(self) -> list[Region]:
        return [found.region for found in self.found]


Known = dict[Hashable, tuple["_Network", RegionSearch]]


def prices_to_touch(front: Front, dice: Dice) -> Prices:
    return Prices(front.ways, dice, [TAKEN, *(stage for stage, look in front.looks.items() if look != UNTOUCHED)])


def entry_prices(front: Front, dice: Dice) -> dict[int, Price]:
    """The least price of a space, by the origin of the first step that changes anything there."""
    prices = prices_to_touch(front, dice)
    cheapest: dict[int, Price] = {}
    for way in front.ways[FRESH]:
        if (price := prices.by(way, FRESH)) < cheapest.get(way.origin, inf):
            cheapest[way.origin] = price
    return cheapest


def tolls_of(campaign: Campaign, dice: Dice, toll: Callable[[int, int, Price], Toll] | None = None) -> Tolls:
    """By default a toll is the price itself, which must then be whole."""
    return {
        space: {
            origin: toll(space, origin, price) if toll else Toll(int(price))
            for origin, price in entry_prices(front, dice).items()
        }
        for space, front in campaign.fronts.items()
    }


class Relaxations:
    """Region searches that each get so much `work`. `cut` says whether any could have used more.

    `known` is shared with those that have other limits, so that a search goes on where it was stopped.
    """

    def __init__(self, campaign: Campaign, budget: Budget, work: float, known: Known) -> None:
        self.campaign = campaign
        self.budget = budget
        self.work = work
        self.cut = False
        self._known = known

    def limited(self, step: Callable[[Budget], T], times: float = 1) -> T:
        with self.budget.turn(self.work * times):
            try:
                return step(self.budget)
            except TooLarge:
                raise unsuited("the score ties too many spaces together") from None
            finally:
                self.cut |= not self.budget.left

    def best(
        self, tolls: Tolls, pieces: int, *, count: int = 1, scale: int = 1, at_least: int | None = None
    ) -> RelaxedOptima:
        """The regions within `pieces` whose score times `scale`, less their fines, is highest, and `at_least` that."""
        key = (*((space, *each.items()) for space, each in tolls.items()), pieces, count, scale, at_least)
        constant = self.campaign.scoring.constant * scale

        def step(budget: Budget) -> RegionAnswer:
            if key not in self._known:
                network = _Network(self.campaign, tolls, pieces, scale)
                least = None if at_least is None else at_least - constant
                self._known[key] = network, RegionSearch(network.problem, count, least)
            return self._known[key][1].run(budget)

        answer = self.limited(step)
        # To take nothing more is always allowed, so only `at_least` can rule out every region.
        bound = (at_least or 0) - 1 if answer.bound is None else answer.bound + constant
        return RelaxedOptima([self._known[key][0].found(region) for region in answer.regions], bound, answer.proved)

    def cheapest(self, tolls: Tolls, pieces: int, target: int) -> tuple[list[Found], int]:
        """Some regions that reach the target, and a cost below which none does. It is never far beyond `pieces`."""
        network, least = _Network(self.campaign, tolls, pieces, 1), target - self.campaign.scoring.constant
        regions, cost = self.limited(lambda budget: cheapest_regions(network.problem, least, budget))
        return [network.found(region) for region in regions], cost


class _Network:
    def __init__(self, campaign: Campaign, tolls: Tolls, pieces: int, scale: int) -> None:
        self._campaign, self._tolls, self._scale = campaign, tolls, scale
        self._spaces = campaign.start | union(1 << space for space in campaign.fronts)
        size = self._spaces.bit_length()
        arcs, self._charges = _arcs(size, tolls)
        start = frozenset(spaces_in(campaign.start))
        fines = [TableFactor((node,), (0, -toll.fine)) for node, toll in enumerate(self._charges) if toll.fine]
        closed = frozenset(space for space in range(size) if space not in start and not tolls.get(space))
        gates = {gate: min(arcs[gate]) for gate in range(size, len(arcs))}
        never_alone = [TableFactor(pair, (0, None, 0, 0)) for pair in gates.items()]  # which spares much searching
        scoring = [*campaign.scoring.hopeful(scale), *fines, *never_alone]
        costs = [toll.cost for toll in self._charges]
        self.problem = RegionProblem(arcs, costs, pieces, scoring, start, start, closed, gates=gates)

    def found(self, region: ScoredRegion) -> Found:
        nodes = region.spaces
        cost, fine = (sum(self._charges[node][part] for node in nodes) for part in range(2))
        score = self._campaign.scoring.constant + (region.score + fine) // self._scale
        entrances = {space: self._entrances(space, nodes) for space in nodes & self._tolls.keys()}
        return Found(Region(union(1 << node for node in nodes) & self._spaces, entrances), score, cost, fine)

    def _entrances(self, space: int, nodes: frozenset[int]) -> list[int]:
        """Those that lead into a space with no gate between, or by a gate that the region has paid for."""
        doors = {space, *(node for node in nodes if self.problem.gates.get(node) == space)}
        return [origin for origin in self._tolls[space] if not doors.isdisjoint(self.problem.arcs[origin])]


def _arcs(spaces: int, tolls: Tolls) -> tuple[list[set[int]], list[Toll]]:
    """The arcs from each space and gate, and what each charges."""
    arcs: list[set[int]] = [set() for _ in range(spaces)]
    charges = [Toll(0)] * spaces
    for space, entries in tolls.items():
        least = charges[space] = _least(entries)
        gates = {least: space}
        for origin, toll in entries.items():
            if toll not in gates:
                gates[toll] = len(arcs)
                arcs.append({space})
                charges.append(Toll(toll.cost - least.cost, toll.fine - least.fine))
            arcs[origin].add(gates[toll])
    return arcs, charges


def _least(entries: Mapping[int, Toll]) -> Toll:
    tolls = entries.values()
    return Toll(min((toll.cost for toll in tolls), default=0), min((toll.fine for toll in tolls), default=0))
