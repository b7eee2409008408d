"""Estimates from the games that were played."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import inf, sqrt

from ...model.values import Value, show, show_cell
from ...solver.analysis.intervals import limits_of
from ...solver.engines.bots.encoding import SCALE, Stakes
from ...solver.engines.bots.tournament import Result, Stop
from ...solver.engines.bots.training import score_sign
from ..play.random_games import Rate, Z
from .results import Estimate, HalfTime, Worth

_MOST_VALUES = 24  # of one starting choice
_ENDINGS = {Stop.ENDED: "ended", Stop.UNPAID: "ended", Stop.STUCK: "stuck", Stop.HALTED: "halted"}


def side_name(side: Value | None) -> str:
    return "player" if side is None else show(side)


def _real(top: int, bottom: int) -> float:
    with suppress(OverflowError):
        return float(Fraction(top, bottom))
    return 1e300 if top > 0 else -1e300


def _interval(amounts: Sequence[int], scale: int, span: float) -> tuple[float, float]:
    """The mean, and how far the interval reaches: by Student's t, but allowing for a result that has not come up."""
    count, total = len(amounts), sum(amounts)
    spread = count * sum(each * each for each in amounts) - total**2
    error = sqrt(_real(spread, scale**2 * count**2 * max(1, count - 1)))
    t = Z + (Z**3 + Z) / (4 * max(1, count - 1)) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * max(1, count - 1) ** 2)
    return _real(total, scale * count), max(t * error, 3 * span / count)


def estimate(amounts: Sequence[int], scale: int = 1, span: float = 0) -> Estimate:
    mean, reach = _interval(amounts, scale, span)
    return Estimate(mean, mean - reach, mean + reach)


class Figures:
    """`seats` are the games of the strongest bots. Play that does not end counts 0.

    A side that never moves and never gains, such as the Nobody of a set, is left out. `movers` have moved before.
    """

    def __init__(self, stakes: Stakes, seats: Sequence[Result], others: Sequence[Result], movers: int) -> None:
        self._stakes, self._seats, every = stakes, seats, (*seats, *others)
        self.sides = [
            side
            for side in range(len(stakes.sides))
            if movers >> side & 1 or any(each.movers >> side & 1 or each.payoffs[side] for each in every)
        ] or list(range(len(stakes.sides)))
        self.names = {side: side_name(stakes.sides[side]) for side in self.sides}
        seen = {each.payoffs[side] or 0 for each in every for side in self.sides}
        self.is_chance = seen <= {0, SCALE}
        self._span = _real(max(seen) - min(seen), SCALE) or 1.0
        self._limits = [limits_of(stakes.rulebook, each) or (-inf, inf) for each in stakes.payoffs]

    def _mean(self, amounts: Sequence[int], sides: Sequence[int]) -> Estimate:
        if self.is_chance and len(sides) == 1 and set(amounts) <= {0, SCALE}:
            rate = Rate.of(sum(map(bool, amounts)), len(amounts))
            return Estimate(rate.share, rate.low, rate.high)
        found = estimate(amounts, SCALE, self._span / len(sides))
        low, high = min(0, *(self._limits[s][0] for s in sides)), max(0, *(self._limits[s][1] for s in sides))
        return Estimate(found.mean, float(max(found.low, low)), float(min(found.high, high)))

    def payoffs(self, results: Sequence[Result]) -> dict[str, Estimate]:
        return {name: self._mean([r.payoffs[side] or 0 for r in results], [side]) for side, name in self.names.items()}

    def pooled(self, by_side: dict[int, Sequence[Result]]) -> Estimate:
        """The mean of each side's payoff in its own games, which share their dice."""
        games = zip(*([r.payoffs[side] or 0 for r in results] for side, results in by_side.items()), strict=False)
        return self._mean([sum(each) // len(each) for each in games], list(by_side))

    def gain(self, pairs: dict[int, tuple[Sequence[Result], Sequence[Result]]]) -> Estimate:
        """The same, of its payoff in one series of games less that in another."""
        gains = (
            [(one.payoffs[side] or 0) - (other.payoffs[side] or 0) for one, other in zip(*pair, strict=False)]
            for side, pair in pairs.items()
        )
        return estimate([sum(each) for each in zip(*gains, strict=False)], SCALE * len(pairs), self._span / len(pairs))

    def differ(self, first: Sequence[Result], second: Sequence[Result]) -> bool:
        """With a wider interval for more sides, since each is another chance of a fluke."""
        gains = (self.gain({side: (first, second)}) for side in self.sides)
        widening = 1.15 if len(self.sides) <= 2 else 1.35
        return any(abs(each.mean) > widening * (each.high - each.mean) for each in gains)

    def _top(self, amounts: Sequence[int | None], sign: int = 1) -> int | None:
        """The one side that has the most."""
        ranked = sorted((sign * each, side) for side in self.sides if (each := amounts[side]) is not None)
        return ranked[-1][1] if len(ranked) > 1 and ranked[-1][0] > ranked[-2][0] else None

    def wins(self) -> dict[str, Rate]:
        tops = Counter(self._top(each.payoffs) for each in self._seats)
        return {name: Rate.of(tops[side], len(self._seats)) for side, name in self.names.items() if len(self.sides) > 1}

    def scores(self) -> dict[str, Estimate]:
        each = {n: [s for r in self._seats if (s := r.scores[side]) is not None] for side, n in self.names.items()}
        return {name: estimate(scores, SCALE) for name, scores in each.items() if scores}

    def endings(self) -> dict[str, Rate]:
        counts = Counter(_ENDINGS.get(each.stop, "unfinished") for each in self._seats)
        return {name: Rate.of(counts[name], len(self._seats)) for name in ("ended", "stuck", "halted", "unfinished")}

    def lengths(self) -> list[int]:
        return sorted(each.moves for each in self._seats if _ENDINGS.get(each.stop) == "ended")

    def half_time(self, score: str) -> HalfTime | None:
        sign = score_sign(self._seats) or 1
        leaders = [(top, each) for each in self._seats if (top := self._top(each.half_time, sign)) is not None]
        won = sum(top == self._top(each.payoffs) for top, each in leaders)
        return HalfTime(score, sign < 0, len(leaders), Rate.of(won, len(leaders))) if leaders else None

    def choices(self) -> Iterator[Worth]:
        """Set-ups are drawn at random, so the games with a choice can be set against those without it."""
        stakes, by_start = self._stakes, dict[int, list[Result]]()
        for each in self._seats:
            by_start.setdefault(each.start, []).append(each)
        for cell in (cell for each in stakes.rulebook.choices.values() for cell in each.cells()):
            domain, groups = stakes.rulebook.choices[cell[0]].domain, dict[Value, list[Result]]()
            for start, results in by_start.items():
                groups.setdefault(stakes.starts[start][cell], []).extend(results)
            owners = [side for side in self.sides if stakes.sides[side] in cell[1]] or self.sides
            values = (
                sorted(groups, key=lambda value: domain.position(value) or 0) if 1 < len(groups) <= _MOST_VALUES else []
            )
            for value in values[len(values) == 2 :]:
                rest = [each for other, results in groups.items() if other != value for each in results]
                sides = {self.names[side]: self._apart(groups[value], rest, side) for side in owners}
                worth = next(iter(sides.values())) if len(sides) == 1 else None
                name = f"{show_cell(cell)} = {show(value)}"
                yield Worth("choice", name, value=value, worth=worth, sides=sides, games=len(groups[value]))

    def _apart(self, first: Sequence[Result], second: Sequence[Result], side: int) -> Estimate:
        one, other = (_interval([r.payoffs[side] or 0 for r in each], SCALE, self._span) for each in (first, second))
        gain, reach = one[0] - other[0], sqrt(one[1] * one[1] + other[1] * other[1])
        return Estimate(gain, gain - reach, gain + reach)
