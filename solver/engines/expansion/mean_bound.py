"""Lagrangian relaxation: a bound on the mean score of every policy.

Give each space the number of pieces that it is expected to need. However a player reacts to the dice, the prices of the
spaces won add up on average to no more than the pieces spent (Wald's identity). So for any rate of points a piece, the
mean is at most the best "score - rate * price" of any region, plus the rate times the pieces.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import floor, inf

from .campaign import FRESH, Front, Region
from .relaxation import Relaxations, Toll, entry_prices, prices_to_touch, tolls_of
from .sieges import Price, best_case, fair

_SCALE = 200
_MOST_ROUNDS = 5
_CLOSE_ENOUGH = Fraction(1, 500)  # of what the turn can add


def mean_bounds(relaxed: Relaxations, guess: Fraction) -> Iterator[tuple[Fraction, list[Region]]]:
    """Looks for the rate that gives the lowest bound. Each bound comes with regions that are worth aiming for."""
    campaign = relaxed.campaign
    idle = campaign.scoring.of(campaign.start)
    prices = {space: _safe_prices(front) for space, front in campaign.fronts.items()}
    known = [(Fraction(idle), Fraction(campaign.pieces))]  # each region's score, and the pieces that it leaves
    bounds, rate = [], max(1, round(guess * _SCALE))

    def toll(space: int, origin: int, cost: Price) -> Toll:
        return Toll(int(cost), floor(rate * prices[space][origin]))

    for _ in range(_MOST_ROUNDS):
        result = relaxed.best(tolls_of(campaign, best_case, toll), campaign.pieces, scale=_SCALE)
        bounds.append(Fraction(result.bound + rate * campaign.pieces, _SCALE))
        yield min(bounds), result.regions
        known += [(Fraction(found.score), campaign.pieces - Fraction(found.fine, rate)) for found in result.found]
        lowest, best_rate = _lowest(known)
        if min(bounds) - lowest <= (lowest - idle) * _CLOSE_ENOUGH:
            break
        rate = max(1, min(max(round(best_rate * _SCALE), rate * 2 // 3), rate * 3 // 2 + 1))


def _safe_prices(front: Front) -> dict[int, Price]:
    """Expected prices only hold where giving up never pays: where no stage is dearer than the first."""
    prices = prices_to_touch(front, fair)
    never_dearer = all(prices.at(stage) <= prices.at(FRESH) < inf for stage in range(len(front.ways)))
    return entry_prices(front, fair if never_dearer else best_case)


def _lowest(known: Sequence[tuple[Fraction, Fraction]]) -> tuple[Fraction, Fraction]:
    """The lowest bound that the known regions leave possible, and the rate at which it could be had."""
    crossings = ((a - b) / (b_left - a_left) for (a, a_left), (b, b_left) in combinations(known, 2) if a_left != b_left)
    rates = [Fraction(0), *(rate for rate in crossings if rate > 0)]
    return min((max(score + rate * left for score, left in known), rate) for rate in rates)
