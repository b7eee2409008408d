"""Python's arithmetic in 64 bits, with fractions as pairs. Where an overflow may be, a test gives up before it."""

import operator
from collections.abc import Callable, Sequence
from typing import assert_never

from ...model.expressions import ArithmeticOp, Comparison, Hazard
from ...model.values import Domain
from .writer import NO, WIDE, YES, Unsupported, Val, Writer, bounded, const

_HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def truth(value: Val) -> Val:
    if value.low > 0 or value.high < 0:
        return YES
    return bounded(
        value.text if value.low >= 0 and value.high <= 1 else f"({value.text} != 0)", 0, int(value.low != value.high)
    )


def negated(test: Val) -> Val:
    return bounded(f"(not {test.text})", 1 - test.high, 1 - test.low)


def joined(op: str, tests: Sequence[Val]) -> Val:
    """`and` or `or`."""
    decisive = YES if op == "or" else NO
    open = [each.text for each in tests if each.known is None]
    if any(each.known == decisive.known for each in tests):
        return decisive
    return Val(f"({f' {op} '.join(open)})" if open[1:] else open[0], 0, 1) if open else negated(decisive)


def compared(op: Comparison, left: Val, right: Val) -> Val:
    """Of whole numbers."""
    text = f"({left.text} {op} {right.text})"
    if op in ("==", "!="):
        apart, same = left.high < right.low or right.high < left.low, left.known == right.known is not None
        return const(same == (op == "==")) if apart or same else Val(text, 0, 1)
    ends = [int(_HOLDS[op](a, b)) for a, b in ((left.low, right.high), (left.high, right.low))]
    return bounded(text, min(ends), max(ends))


def whole(value: Val) -> Val:
    if value.bottom:
        raise Unsupported("a fraction is kept")
    return value


def _top(value: Val) -> Val:
    return value._replace(bottom=None, among=None) if value.bottom else value


class Numbers(Writer):
    def total(self, signs: Sequence[int], parts: Sequence[Val]) -> Val:
        if any(each.bottom for each in parts):
            result = NO
            for sign, part in zip(signs, parts, strict=True):
                a, b, bottom = self._aligned(result, part)
                result = self.total((1, sign), (a, b))._replace(bottom=bottom)
            return result
        if sum(max(-each.low, each.high) for each in parts) >= WIDE:
            parts = list(map(self.narrow, parts))
        pairs = list(zip(signs, parts, strict=True))
        fixed = sum(sign * each.low for sign, each in pairs if each.known is not None)
        rest = "".join(f" {'+' if sign > 0 else '-'} {each.text}" for sign, each in pairs if each.known is None)
        low = sum(each.low if sign > 0 else -each.high for sign, each in pairs)
        high = sum(each.high if sign > 0 else -each.low for sign, each in pairs)
        return bounded(f"({rest[3:]})" if not fixed and rest[1:2] == "+" else f"({fixed}{rest})", low, high)

    def times(self, left: Val, right: Val) -> Val:
        if 1 in (left.known, right.known):
            return right if left.known == 1 else left
        if max(-left.low, left.high) * max(-right.low, right.high) >= WIDE:
            left, right = self.narrow(left), self.narrow(right)
        corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
        return bounded(f"({left.text} * {right.text})", min(corners), max(corners))

    def _aligned(self, left: Val, right: Val) -> tuple[Val, Val, Val | None]:
        """Both tops over one bottom."""
        if not left.bottom and not right.bottom:
            return left, right, None
        below, under = self.hold(left.bottom or YES), self.hold(right.bottom or YES)
        return self.times(_top(left), under), self.times(_top(right), below), self.times(below, under)

    def compare(self, op: Comparison, left: Val, right: Val) -> Val:
        return compared(op, *self._aligned(left, right)[:2])

    def arithmetic(self, op: ArithmeticOp, left: Val, right: Val, hazard: Callable[[], Hazard]) -> Val:
        if op == "*":
            bottom = self.times(left.bottom or YES, right.bottom or YES)
            return self.times(_top(left), _top(right))._replace(bottom=None if bottom.known == 1 else bottom)
        top, divisor, common = self._aligned(left, right)
        divisor = self.hold(divisor)
        self.fail_unless(truth(divisor), hazard())
        if divisor.known == 0:
            return NO
        match op:
            case "/":
                sign = self.hold(Val(f"(1 if {divisor.text} > 0 else -1)", -1, 1)) if divisor.low < 0 else YES
                size = self.times(divisor, sign)
                bottom = size if size.known else Val(size.text, max(1, size.low), max(2, size.high))
                return self.times(top, sign)._replace(bottom=bottom, among=None)
            case "//" | "%":
                return self._divided(op, top, divisor)._replace(bottom=common if op == "%" else None)
        assert_never(op)

    def _divided(self, op: str, top: Val, divisor: Val) -> Val:
        if top.known is not None and divisor.known:
            return const(top.low // divisor.low if op == "//" else top.low % divisor.low)
        if top.low >= 0 and divisor.low >= 0:
            text, least = f"({top.text} {op} {divisor.text})", max(1, divisor.low)
            ends = (top.low // divisor.high, top.high // least) if op == "//" else (0, min(top.high, divisor.high - 1))
            return bounded(text, *ends)
        most = max(-top.low, top.high)
        if op == "//":
            return bounded(f"floor_div({top.text}, {divisor.text})", -most, most)
        return bounded(f"floor_mod({top.text}, {divisor.text})", min(0, divisor.low + 1), max(0, divisor.high - 1))

    def as_whole(self, value: Val) -> tuple[Val, Val]:
        """The value rounded down, and whether that changed nothing."""
        if not value.bottom:
            return value, YES
        top, bottom = self.hold(_top(value)), self.hold(value.bottom)
        return self._divided("//", top, bottom), compared("==", self._divided("%", top, bottom), NO)

    def choose(self, test: Val, then: Callable[[], Val], otherwise: Callable[[], Val]) -> Val:
        if test.known is not None:
            return then() if test.known else otherwise()
        (first, a), (second, b) = self.capture(then), self.capture(otherwise)
        parts = [(_top(a), _top(b)), *([(a.bottom or YES, b.bottom or YES)] if a.bottom or b.bottom else [])]
        if first or second or parts[1:]:
            texts = [self.name() for _ in parts]
            for side, (head, lines) in enumerate(((f"if {test.text}", first), ("else", second))):
                with self.block(head):
                    self.line(*lines, *(f"{name} = {pair[side].text}" for name, pair in zip(texts, parts, strict=True)))
        elif min(a.low, b.low) >= 0 and max(a.high, b.high) <= 1 and (a.known == 1 or b.known == 0):
            return joined("or", [test, b]) if a.known == 1 else joined("and", [test, a])
        else:
            texts = [f"({a.text} if {test.text} else {b.text})"]
        top, *bottom = (
            bounded(t, min(x.low, y.low), max(x.high, y.high)) for t, (x, y) in zip(texts, parts, strict=True)
        )
        return top._replace(among=a.among if a.among == b.among else None, bottom=bottom[0] if bottom else None)

    def locate(self, value: Val, domain: Domain) -> tuple[Val, Val, Val]:
        """Whether a value is in a domain; and, supposing that it is, the value and its position."""
        layout, (value, is_whole) = self.layout, self.as_whole(value)
        codes = layout.codes(domain)
        if value.known is not None:
            inside = value.known in codes
            fitted = value if inside else const(codes[0])
            return joined("and", [is_whole, const(inside)]), fitted, const(codes.index(fitted.low))
        (low, high), is_sure = layout.ends(domain), value.among == domain
        is_sure |= isinstance(codes, range) and low <= value.low and value.high <= high
        value = value if is_sure else self.hold(value)
        tests = [is_whole, compared(">=", value, const(low)), compared("<=", value, const(high))]
        if value.high < low or high < value.low:
            return NO, const(codes[0]), NO
        fitted = bounded(value.text, max(low, value.low), min(high, value.high))._replace(among=domain)
        position = self.total((1, -1), (fitted, const(low)))
        if not isinstance(codes, range):
            position = Val(f"i32({layout.positions(domain)} + 4 * {position.text})", 0, len(codes) - 1)
            tests.append(Val(f"({position.text} >= 0)", 0, 1))
        return is_whole if is_sure else joined("and", tests), fitted, position
