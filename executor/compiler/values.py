"""Operands of the small language, each with proved bounds."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...model.expressions import Comparison
from ...model.limits import Unfinished
from ...model.values import Domain

NARROW = 2**31 - 1  # fits in four bytes
ROOMY = 2**60  # no local that is assigned again goes beyond this, so that a few can be added
WIDE = 2**62  # no operand reaches this, where numbers are words
_VAST = 2**128  # a bound beyond this is none
ENDLESS = _VAST**3  # no arithmetic on other bounds brings it back under that
_HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Unsupported(Unfinished):
    """This printer cannot do it. Where that is WebAssembly, Python has to."""


class Val(NamedTuple):
    """Source with no effect and no hazard, that can stand as an operand. With a `bottom`, at least 1, a fraction."""

    text: str
    low: int
    high: int
    among: Domain | None = None  # it is surely one of these
    bottom: "Val | None" = None

    @property
    def known(self) -> int | None:
        return self.low if self.low == self.high and not self.bottom else None

    @property
    def top(self) -> "Val":
        return Val(self.text, self.low, self.high) if self.bottom else self

    @property
    def is_truth(self) -> bool:
        return self.low >= 0 and self.high <= 1 and not self.bottom


@lru_cache(maxsize=4096)
def const(number: int) -> Val:
    if abs(number := int(number)) >= _VAST:
        return bounded(f"({number:#x})", number, number)
    return Val(f"({number})" if number < 0 else str(number), number, number)


def bounded(text: str, low: int, high: int) -> Val:
    if low > -_VAST and high < _VAST:
        return const(low) if low == high else Val(text, low, high)
    return Val(
        text, -ENDLESS if low <= -_VAST else min(low, _VAST - 1), ENDLESS if high >= _VAST else max(high, 1 - _VAST)
    )


NO, YES = const(0), const(1)


def truth(value: Val) -> Val:
    if value.low > 0 or value.high < 0:
        return YES
    if value.low == value.high:
        return NO
    return value.top if value.low >= 0 and value.high <= 1 else Val(f"({value.text} != 0)", 0, 1)


def negated(test: Val) -> Val:
    return bounded(f"(not {test.text})", 1 - test.high, 1 - test.low)


def joined(op: str, tests: Sequence[Val]) -> Val:
    """`and` or `or`."""
    decisive = YES if op == "or" else NO
    open = [each for each in tests if each.low != each.high]
    if any(each.low == each.high == decisive.low for each in tests):
        return decisive
    if len(open) < 2:
        return open[0] if open else negated(decisive)
    return Val(f"({f' {op} '.join(each.text for each in open)})", 0, 1)


def compared(op: Comparison, left: Val, right: Val) -> Val:
    """Of whole numbers."""
    text = f"({left.text} {op} {right.text})"
    if op in ("==", "!="):
        apart, same = left.high < right.low or right.high < left.low, left.known == right.known is not None
        return const(same == (op == "==")) if apart or same else Val(text, 0, 1)
    ends = _HOLDS[op](left.low, right.high), _HOLDS[op](left.high, right.low)
    return const(ends[0]) if ends[0] == ends[1] else Val(text, 0, 1)


def hull(text: str, values: Sequence[Val]) -> Val:
    """Source whose value is the top of one of these."""
    if not values:
        return NO
    found = bounded(text, min(each.low for each in values), max(each.high for each in values))
    among = next((each.among for each in values if each.among), None)
    return found._replace(among=among) if among and all(each.among == among for each in values) else found
