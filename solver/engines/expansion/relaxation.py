"""Deterministic relaxation: a campaign as a region problem that leaves out no play, so that its optimum is a bound.

A space counts as part of the region once it is taken or the score sees any other change to it, and it has a price for
each origin. An origin that is dearer than the cheapest leads through a gate: a space of its own that costs the rest.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from ....model.limits import Budget
from ..region.problem import RegionProblem, ScoredRegion, TableFactor, TooLarge
from ..region.search import best_regions, cheapest_regions
from .campaign import FRESH, TAKEN, Campaign, Front, Region, spaces_in, union
from .conditions import unsuited
from .scoring import UNTOUCHED
from .sieges import Dice, Price, Prices

_TANGLED = "the score ties too many spaces together"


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


def search(
    campaign: Campaign,
    tolls: Tolls,
    pieces: int,
    budget: Budget,
    *,
    count: int = 1,
    scale: int = 1,
    at_least: int | None = None,
) -> RelaxedOptima:
    """The regions within the budget whose score times `scale`, less their fines, is highest, and `at_least` that."""
    network, constant = _Network(campaign, tolls, pieces, scale), campaign.scoring.constant * scale
    least = None if at_least is None else at_least - constant
    try:
        answer = best_regions(network.problem, count, lambda: not budget.left, least)
    except TooLarge:
        raise unsuited(_TANGLED) from None
    found = [network.found(region) for region in answer.regions]
    if answer.bound is None:
        assert at_least is not None  # to take nothing more is always allowed
        return RelaxedOptima(found, at_least - 1, True)
    return RelaxedOptima(found, answer.bound + constant, answer.proved)


def cheapest(campaign: Campaign, tolls: Tolls, pieces: int, target: int, budget: Budget) -> tuple[list[Found], int]:
    """Some regions that reach the target, and a cost below which none does. It is never far beyond the budget."""
    network = _Network(campaign, tolls, pieces, 1)
    try:
        regions, least = cheapest_regions(network.problem, target - campaign.scoring.constant, lambda: not budget.left)
    except TooLarge:
        raise unsuited(_TANGLED) from None
    return [network.found(region) for region in regions], least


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
