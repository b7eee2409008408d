"""Proved bounds on the worth of a game that is too large to solve, or to list, exactly."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from operator import mul

from gmpy2 import mpq

from ....model.limits import Budget
from .mdp import PLAYER, ROOT, Mdp

_UNIT = 10**15  # worths are whole multiples of one part in this, always rounded outwards


def bounds(
    graph: Mdp, payoffs: Mapping[int, mpq], unknown: Collection[int], span: tuple[mpq, mpq], budget: Budget
) -> tuple[Fraction, Fraction]:
    """`span` holds 0 and every payoff, those beyond the `unknown` leaves too.

    Taking the best move of every node turns bounds that hold into bounds that hold, so it can stop at any time.
    """
    size = len(graph.options)
    low, high = [_outwards(span[0])[0]] * size, [_outwards(span[1])[1]] * size
    for node in range(size):
        if not graph.options[node] and node not in unknown:
            low[node], high[node] = _outwards(payoffs[node]) if node in payoffs else (0, 0)
    while _tighten(graph, low, high, budget):
        pass
    return Fraction(low[ROOT], _UNIT), Fraction(high[ROOT], _UNIT)


def _outwards(worth: mpq) -> tuple[int, int]:
    return int(worth * _UNIT // 1), -int(-worth * _UNIT // 1)


def _tighten(graph: Mdp, low: list[int], high: list[int], budget: Budget) -> bool:
    changed = False
    for node in reversed(range(len(graph.options))):
        if not budget.left:
            return False
        if options := graph.options[node]:
            best = max if graph.sides[node] == PLAYER else min
            least = best(
                sum(map(mul, weights, map(low.__getitem__, ends))) // sum(weights) for ends, weights in options
            )
            most = best(-(-sum(map(mul, ws, map(high.__getitem__, ends))) // sum(ws)) for ends, ws in options)
            changed = changed or (least, most) != (low[node], high[node])
            low[node], high[node] = least, most
    return changed
