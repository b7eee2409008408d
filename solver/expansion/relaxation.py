"""A campaign as a region problem that leaves no way of playing out, so that what the region solver proves is a bound.

A space counts as part of the region once it is taken or the score sees any other change to it, and it has a price for
each origin. An origin that is dearer than the cheapest leads through a gate: a space of its own that costs the rest.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from ...model.limits import Deadline, Unfinished
from ..region.problem import RegionProblem, Table, TooLarge
from ..region.search import best_regions
from .campaign import FRESH, TAKEN, Campaign, Front, Region, spaces_in, union
from .scoring import UNTOUCHED
from .sieges import Dice, Price, Prices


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
class Search:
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


def search(campaign: Campaign, tolls: Tolls, budget: int, deadline: Deadline, count: int = 1, scale: int = 1) -> Search:
    """The regions within the budget whose score times `scale`, less their fines, is highest."""
    spaces = campaign.start | union(1 << space for space in campaign.fronts)
    arcs, charges = _network(spaces.bit_length(), tolls)
    start = frozenset(spaces_in(campaign.start))
    fines = [Table((node,), (0, -toll.fine)) for node, toll in enumerate(charges) if toll.fine]
    closed = frozenset(space for space in range(spaces.bit_length()) if space not in start and not tolls.get(space))
    gates = range(spaces.bit_length(), len(arcs))
    never_alone = [Table((gate, *arcs[gate]), (0, None, 0, 0)) for gate in gates]  # which spares much searching
    scoring = [*campaign.scoring.hopeful(scale), *fines, *never_alone]
    problem = RegionProblem(arcs, [toll.cost for toll in charges], budget, scoring, start, start, closed)
    try:
        answer = best_regions(problem, count, lambda: not deadline.left)
    except TooLarge:
        raise Unfinished("the score ties too many spaces together to see the expansion as a set") from None
    assert answer.bound is not None  # to take nothing more is always allowed
    found = []
    for region in answer.regions:
        cost, fine = (sum(charges[node][part] for node in region.spaces) for part in range(2))
        score = campaign.scoring.constant + (region.score + fine) // scale
        origins = {space: _origins(space, tolls[space], region.spaces, arcs) for space in region.spaces & tolls.keys()}
        found.append(Found(Region(union(1 << node for node in region.spaces) & spaces, origins), score, cost, fine))
    return Search(found, answer.bound + campaign.scoring.constant * scale, answer.proved)


def _network(spaces: int, tolls: Tolls) -> tuple[list[set[int]], list[Toll]]:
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


def _origins(space: int, entries: Iterable[int], region: frozenset[int], arcs: Sequence[set[int]]) -> list[int]:
    """Those that lead into a space with no gate between, or by a gate that the region has paid for."""
    doors = {space, *(node for node in region if arcs[node] == {space} and node not in entries)}
    return [origin for origin in entries if arcs[origin] & doors]


def _least(entries: Mapping[int, Toll]) -> Toll:
    tolls = entries.values()
    return Toll(min((toll.cost for toll in tolls), default=0), min((toll.fine for toll in tolls), default=0))
