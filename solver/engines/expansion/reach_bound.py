"""A stochastic-knapsack relaxation: a bound on every policy's chance to reach a target.

Each space has a size, the pieces that it needs at best, and a risk, the further pieces that it needs with lucky
dice. The region solver proves hurdles: sums of size and risk that every region that reaches the target must exceed.
The bound is the best chance to clear them all in an easier game with no board, where every kind of step is always on
offer.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from math import ceil, inf, lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....model.values import Number
from .campaign import FRESH, Campaign, Front, Region, Way
from .relaxation import Relaxations, Toll, Tolls, entry_prices, prices_to_touch, tolls_of
from .sieges import Price, best_case, lucky

_UNIT = 14  # risk is counted in these parts of a piece
_MOST_RISK = 20  # in pieces; any figure gives a true bound, and this keeps the easier game small
_WEIGHTS = ((1, 0), (14, 1), (9, 1), (5, 1), (2, 1))  # of size and of risk, in each hurdle
_SURE = 1 << 30
_NEAR_MISSES = 12
_SLACK = 3


class Hurdle(NamedTuple):
    size: int
    risk: int
    height: int  # the highest sum that is proved too small


class _Offer(NamedTuple):
    chance: Fraction
    spent: int
    size: int
    risk: int


Step = tuple[int, tuple[_Offer, ...]]  # the pieces needed in hand, and what can come of it


class Hurdles:
    """Finds the hurdles before a target. `regions` gathers those met on the way that reach it."""

    def __init__(self, relaxed: Relaxations, target: Number) -> None:
        self._relaxed = relaxed
        self._campaign = relaxed.campaign
        self._target = ceil(target)
        self._risks = {space: _entry_risks(front) for space, front in self._campaign.fronts.items()}
        self._hurdles: list[Hurdle] = []
        self.regions: list[Region] = []

    def bounds(self) -> Iterator[Fraction]:
        """One after each hurdle. The easier game is solved only for the first, and then for them all."""
        for size, risk in _WEIGHTS:
            tolls = self._tolls(size, risk)
            known = [_sum_over(region, tolls) for region in self.regions]
            most = min(known, default=self._campaign.pieces * (size + risk * _UNIT))
            found, least = self._relaxed.cheapest(tolls, most, self._target)
            self.regions += [each.region for each in found]
            self._hurdles.append(Hurdle(size, risk, least - 1))
            if len(self._hurdles) in (1, len(_WEIGHTS)):
                bound = _chance_to_clear(self._campaign, self._hurdles)
            yield bound

    def near_misses(self) -> list[Region]:
        """More regions that reach the target, at little more than the least price. A policy can fall back on them."""
        size, risk, height = self._hurdles[2]
        tolls = self._tolls(size, risk)
        return self._relaxed.best(tolls, height + _SLACK, count=_NEAR_MISSES, at_least=self._target).regions

    def _tolls(self, size: int, risk: int) -> Tolls:
        def toll(space: int, origin: int, cost: Price) -> Toll:
            return Toll(size * int(cost) + risk * self._risks[space][origin])

        return tolls_of(self._campaign, best_case, toll)


def _sum_over(region: Region, tolls: Tolls) -> int:
    """About what the region comes to. It only says how far to look."""
    return sum(
        max((tolls[space][origin].cost for origin in entrances if region.spaces >> origin & 1), default=0)
        for space, entrances in region.entrances.items()
    )


def _chance_to_clear(campaign: Campaign, hurdles: Sequence[Hurdle]) -> Fraction:
    """The value of the easier game, rounded up."""
    steps = {step for front in campaign.fronts.values() for step in _steps(front)}
    most_risk = max((hurdle.height + 1 for hurdle in hurdles if hurdle.risk), default=0)
    size, risk = np.ogrid[: campaign.pieces + 1, : most_risk + 1]
    cleared = np.logical_and.reduce([each.size * size + each.risk * risk > each.height for each in hurdles])
    chances: list[NDArray[np.int64]] = []  # for each number of pieces, by the size and the risk so far
    for pieces in range(campaign.pieces + 1):
        chances.append(cleared * np.int64(_SURE))
        affordable = [advances for cost, advances in steps if cost <= pieces]
        _take_best(chances, affordable)
        free = [advances for advances in affordable if any(not advance.spent for advance in advances)]
        while _take_best(chances, free):
            pass
    return Fraction(int(chances[-1][0, 0]), _SURE)


def _take_best(chances: Sequence[NDArray[np.int64]], steps: Collection[tuple[_Offer, ...]]) -> bool:
    """Raises the last of the chances by one more step, and says whether that changed anything."""
    best, before = chances[-1], chances[-1].copy()
    for advances in steps:
        rolls = lcm(*(advance.chance.denominator for advance in advances))
        exact = np.int64 if rolls < _SURE else object
        total = sum(int(a.chance * rolls) * _ahead(chances[-1 - a.spent], a).astype(exact) for a in advances)
        np.maximum(best, np.asarray(-(-total // rolls), np.int64), out=best)
    return not np.array_equal(best, before)


def _ahead(chances: NDArray[np.int64], advance: _Offer) -> NDArray[np.int64]:
    sizes, risks = (np.arange(length) for length in chances.shape)
    return chances.take(sizes + advance.size, 0, mode="clip").take(risks + advance.risk, 1, mode="clip")


def _risk(likely: Price, least: Price) -> int:
    return round(min(likely - least, _MOST_RISK) * _UNIT) if likely < inf else 0


def _entry_risks(front: Front) -> dict[int, int]:
    likely = entry_prices(front, lucky)
    return {origin: _risk(likely.get(origin, inf), least) for origin, least in entry_prices(front, best_case).items()}


def _steps(front: Front) -> Iterator[Step]:
    """Every step, with its share of the space's size and risk. On the way to winning it, they add up to no less."""
    least, likely = prices_to_touch(front, best_case), prices_to_touch(front, lucky)
    sizes, risks = entry_prices(front, best_case), _entry_risks(front)

    def remaining(stage: int, way: Way) -> tuple[Price, int]:
        if stage == FRESH:
            return sizes.get(way.origin, inf), risks.get(way.origin, 0)
        return least.at(stage), _risk(likely.at(stage), least.at(stage))

    for stage, ways in enumerate(front.ways):
        for way in ways:
            size, risk = remaining(stage, way)
            if size < inf:
                rests = [remaining(result.stage, way) for result in way.results]
                advances = (
                    _Offer(result.chance, result.spent, int(max(0, size - rest[0])), max(0, risk - rest[1]))
                    for result, rest in zip(way.results, rests, strict=True)
                )
                yield way.cost, tuple(sorted(advances))
