"""The page of `balance`: where the marks of its charts lie, as percentages of an axis."""

from collections import Counter
from collections.abc import Iterable
from itertools import cycle
from math import ceil, floor, log10

from ...model.rulebook import Rulebook
from ...model.shortening import whole_lists
from ...queries.balance.results import BalanceResult, Estimate
from ..balance import CAVEAT, Words
from .files import files_of
from .rendering import render

_COLOURS = {"Blue": "#2f6f94", "Orange": "#d0701c", "Green": "#3d8b5a", "Purple": "#8b4fa3", "Yellow": "#b89a00"}
_COLOURS |= {"Red": "#b3382c", "Teal": "#2a9a9a", "Black": "#22272e"}
_MOST_BARS = 40


class Axis:
    """It holds all the intervals, between round numbers."""

    def __init__(self, estimates: Iterable[Estimate], *also: float) -> None:
        ends = [*also, *(end for each in estimates for end in (each.low, each.high))] or [0.0]
        span = max(ends) - min(ends) or 1.0
        unit = 10.0 ** floor(log10(span / 4))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each * 5 >= span)
        first = floor(min(ends) / step + 1e-9)
        self.ticks = [step * at for at in range(first, max(first + 1, ceil(max(ends) / step - 1e-9)) + 1)]

    def at(self, number: float) -> float:
        return round(100 * (number - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)


def _histogram(result: BalanceResult) -> list[tuple[str, int]]:
    low, high = min(result.lengths, default=0), max(result.lengths, default=0)
    width, bars = (high - low) // _MOST_BARS + 1, Counter[int]()
    for moves, count in result.lengths.items():
        bars[moves - (moves - low) % width] += count
    return [(f"{at:,}" + f" to {at + width - 1:,}" * (width > 1), bars[at]) for at in range(low, high + 1, width)]


@whole_lists()
def balance_page(result: BalanceResult, rulebook: Rulebook) -> str:
    spare = cycle([each for name, each in _COLOURS.items() if name not in result.sides] or _COLOURS.values())
    colours = {name: _COLOURS.get(name) or next(spare) for name in result.sides}
    return render(
        "balance.html",
        files_of(rulebook),
        rulebook=rulebook,
        result=result,
        said=Words(result),
        caveat=CAVEAT,
        axis=Axis,
        colours=colours,
        bars=_histogram(result),
        levelled=[each for level in result.levels for each in level.sides.values()],
    )
