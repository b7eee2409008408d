"""Interval iteration: proved bounds on the worth of a game that is too large to solve, or to list, exactly."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from operator import mul

from gmpy2 import mpq

from ....model.limits import Unfinished
from ....model.values import Number, tidy
from .mdp import PLAYER, ROOT, Mdp

_UNIT = 10**15  # worths are whole multiples of one part in this, always rounded outwards


class Between(Unfinished):
    """A worth that was not found in time. If it has a value at all, that is proved to lie from `low` to `high`."""

    def __init__(self, reason: str, low: Number, high: Number) -> None:
        super().__init__(reason)
        self.low = low
        self.high = high


class IntervalIteration:
    """Taking the best move of a node turns bounds that hold into bounds that hold, so it can stop at any time."""

    def __init__(self) -> None:
        self._low: list[int] = []
        self._high: list[int] = []
        self._waiting = 0  # nodes of the sweep that is under way
        self._changed = False

    def stopped(self, reason: str) -> Unfinished:
        if not self._low:
            return Unfinished(reason)
        return Between(reason, tidy(Fraction(self._low[ROOT], _UNIT)), tidy(Fraction(self._high[ROOT], _UNIT)))

    def tighten(self, graph: Mdp, payoffs: Mapping[int, mpq], unknown: Collection[int], span: tuple[mpq, mpq]) -> None:
        """Until nothing changes. The graph may have grown since the last call.

        `span` holds 0 and every payoff, those beyond the `unknown` leaves too.
        """
        least, most = _outwards(span[0])[0], _outwards(span[1])[1]
        new = len(graph.options) - len(self._low)
        low = self._low = [each if each > least else least for each in self._low] + [least] * new
        high = self._high = [each if each < most else most for each in self._high] + [most] * new
        self._changed = True
        while self._waiting or self._changed:
            if not self._waiting:
                self._waiting, self._changed = len(low), False
            node = self._waiting - 1
            if options := graph.options[node]:
                graph.budget.spend(3 + len(options) * (2 + len(options[0].targets) / 4))
                best = max if graph.sides[node] == PLAYER else min
                least = best(sum(map(mul, ws, map(low.__getitem__, ends))) // sum(ws) for ends, ws in options)
                most = best(-(-sum(map(mul, ws, map(high.__getitem__, ends))) // sum(ws)) for ends, ws in options)
            elif node in unknown:
                least, most = low[node], high[node]
            else:
                graph.budget.spend(2)
                least, most = _outwards(payoffs[node]) if node in payoffs else (0, 0)
            if least > low[node] or most < high[node]:
                low[node], high[node], self._changed = max(least, low[node]), min(most, high[node]), True
            self._waiting = node


def _outwards(worth: mpq) -> tuple[int, int]:
    return int(worth * _UNIT // 1), -int(-worth * _UNIT // 1)
