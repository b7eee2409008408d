"""`values` of a tuple, by numbering the combinations of what its parts can be."""

from collections.abc import Sequence

from ...model import expressions as e
from ...model.expressions import NUMBER, Expr
from ...model.values import Kind, Value, tidy
from ...solver.answers import Proved
from .inquiry import Inquiry


def in_order(found: set[Value], part: Expr, order: Sequence[Value]) -> tuple[Value, ...]:
    if order:
        position = {member: at for at, member in enumerate(order)}
        return tuple(sorted(found, key=lambda each: (position.get(each, -1), each)))
    numbers = sorted(tidy(each) for each in found if not isinstance(each, str))
    return tuple(map(bool, numbers)) if part.type.kind is Kind.TRUTH else tuple(numbers)


def tuples(inquiry: Inquiry) -> Proved[tuple[tuple[Value, ...], ...]]:
    """Sorted by the first part, then by the second, and so on."""
    claim, kept = inquiry.claim, inquiry.safely_kept
    code: Expr = e.const(0)
    ranges: list[Sequence[Value]] = []
    for part, order in zip(claim.over or (), claim.orders, strict=True):
        own = inquiry.situations.values(part, kept, inquiry.budget)
        if not own.value:
            return Proved((), own.method, own.engines, own.audited)
        digit, values = _digit(part, in_order(own.value, part, order))
        code = e.Add((e.Arithmetic("*", code, e.const(len(values)), type=NUMBER), digit), (1, 1), type=NUMBER)
        ranges.append(values)
    found = inquiry.situations.values(code, kept, inquiry.budget)
    rows = tuple(_decoded(number, ranges) for number in sorted(map(int, found.value)))
    return Proved(rows, found.method, found.engines, found.audited)


def _digit(part: Expr, values: Sequence[Value]) -> tuple[Expr, Sequence[Value]]:
    """The part's place among some values that hold all of its own."""
    if part.type.kind is Kind.NUMBER and all(isinstance(each, int) for each in values):
        low, high = int(values[0]), int(values[-1])
        if high - low < 2**31:
            return e.Add((part, e.const(low)), (1, -1), type=NUMBER), range(low, high + 1)
    tests = tuple(e.Compare("==", part, e.const(each)) for each in values)
    places = tuple(e.Arithmetic("*", e.const(at), test, type=NUMBER) for at, test in enumerate(tests))
    return e.Add(places, (1,) * len(places), type=NUMBER), values


def _decoded(number: int, ranges: Sequence[Sequence[Value]]) -> tuple[Value, ...]:
    row = []
    for values in reversed(ranges):
        number, digit = divmod(number, len(values))
        row.append(values[digit])
    return tuple(reversed(row))
