"""What is certain of a value before play: a domain that holds it in the domain's own spelling, or None."""

from collections.abc import Iterable, Sequence
from typing import Literal, assert_never

from ...model.expressions import ArithmeticOp
from ...model.values import BOOL, Domain, Kind, Value

Bounds = tuple[int, int]


def between(low: int, high: int) -> Domain:
    return Domain(range(low, high + 1))


def holding(values: Iterable[Value]) -> Domain | None:
    listed = list(values)
    kinds = set(map(type, listed))
    if kinds == {int}:
        return between(int(min(listed)), int(max(listed)))
    return BOOL if kinds == {bool} else Domain(tuple(dict.fromkeys(listed))) if kinds == {str} else None


def bounds(among: Domain | None) -> Bounds | None:
    """The least and the greatest value, if all are whole numbers or truths."""
    if among is None:
        return None
    if isinstance(among.values, range):
        return among.values.start, among.values.stop - 1
    whole = [int(value) for value in among if isinstance(value, int)]
    return (min(whole), max(whole)) if len(whole) == among.size else None


def fits(among: Domain | None, domain: Domain) -> bool:
    if among is None or among.kind is not domain.kind:
        return False
    if isinstance(among.values, range) and isinstance(domain.values, range):
        return among.values[0] in domain.values and among.values[-1] in domain.values
    return among.values is domain.values or (among.size <= domain.size and all(each in domain for each in among))


def either(amongs: Sequence[Domain | None]) -> Domain | None:
    known = [among for among in amongs if among is not None]
    if len(known) < len(amongs) or len({among.kind for among in known}) != 1:
        return None
    if known[0].kind is not Kind.NUMBER:
        return holding(value for among in known for value in among)
    spans = all_bounds(known)
    return holding(end for span in spans for end in span) if spans else None


def all_bounds(amongs: Iterable[Domain | None]) -> list[Bounds] | None:
    spans = [bounds(among) for among in amongs]
    return None if None in spans else [span for span in spans if span]


def of_sum(amongs: Sequence[Domain | None], signs: Sequence[int]) -> Domain | None:
    spans = all_bounds(amongs)
    if spans is None:
        return None
    signed = [(sign * low, sign * high) for sign, (low, high) in zip(signs, spans, strict=True)]
    return between(sum(map(min, signed)), sum(map(max, signed)))


def of_arithmetic(op: ArithmeticOp, left: Domain | None, right: Domain | None) -> Domain | None:
    first, second = bounds(left), bounds(right)
    if first is None or second is None or op == "/":
        return None
    if op == "*":
        return holding(a * b for a in first for b in second)
    if second[0] < 0 or second[1] == 0:
        return None
    if op == "//":
        return holding(a // max(b, 1) for a in first for b in second)
    return between(0, second[1] - 1) if op == "%" else assert_never(op)


def of_extreme(op: Literal["min", "max"], amongs: Sequence[Domain | None]) -> Domain | None:
    spans, loosely = all_bounds(amongs), either(amongs)
    if not spans or loosely is None or loosely.kind is not Kind.NUMBER:
        return loosely
    pick = min if op == "min" else max
    return between(pick(low for low, _ in spans), pick(high for _, high in spans))


def may_be_zero(among: Domain | None) -> bool:
    return among is None or 0 in among
