"""Python's arithmetic, with fractions as pairs. Where a word may overflow, a test gives up before it."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar, assert_never

from ...model.expressions import ArithmeticOp, Comparison, Hazard
from ...model.limits import Budget
from ...model.values import Domain, Value
from .layout import Layout
from .values import (
    NO,
    ROOMY,
    WIDE,
    YES,
    Unsupported,
    Val,
    bounded,
    compared,
    const,
    hull,
    joined,
    negated,
    truth,
)
from .writer import Writer

T = TypeVar("T")
_WORTH_HOLDING = 24  # characters
_LONGEST_SUM = 100  # `a + b + ...` nests as deeply as it is long


def whole(value: Val) -> Val:
    if value.bottom:
        raise Unsupported("a fraction is kept")
    return value


def over(top: Val, bottom: Val | None) -> Val:
    return top if bottom is None or bottom.known == 1 else Val(top.text, top.low, top.high, None, bottom)


class Numbers(Writer):
    def __init__(self, layout: Layout, budget: Budget) -> None:
        super().__init__(layout, budget)
        self._fractions: set[Hashable] = set()  # the registers that have turned out to need a bottom

    def constant(self, value: Value) -> Val:
        if isinstance(value, str):
            return const(self.layout.code(value))
        return over(const(value.numerator), const(value.denominator))

    def total(self, signs: Sequence[int], parts: Sequence[Val]) -> Val:
        if any(each.bottom for each in parts):
            result = NO
            for at, (sign, part) in enumerate(zip(signs, parts, strict=True)):
                a, b, bottom = self._aligned(result, part)
                result = over(self.total((1, sign), (a, b)), bottom)
                result = self.reduced(result) if at and bottom and bottom.high > 2**16 else result
            return result
        if len(parts) > _LONGEST_SUM:
            half = len(parts) // 2
            return self.total((1, 1), (self.total(signs[:half], parts[:half]), self.total(signs[half:], parts[half:])))
        fixed = low = high = size = 0
        rest = ""
        for sign, part in zip(signs, parts, strict=True):
            low, high = (low + part.low, high + part.high) if sign > 0 else (low - part.high, high - part.low)
            size += max(-part.low, part.high)
            if part.low == part.high:
                fixed += sign * part.low
            else:
                rest += f" {'+' if sign > 0 else '-'} {part.text}"
        if size >= WIDE and self.layout.has_words:
            return self.total(signs, [self.narrow(each, WIDE // (len(parts) + 1)) for each in parts])
        if not fixed and len(open := [each for each in parts if each.low != each.high]) == 1 and rest[1] == "+":
            return open[0]
        rest += f" + {const(fixed).text}" if fixed else ""
        return bounded(f"({rest[3:]})" if rest[1:2] == "+" else f"(0{rest})", low, high)

    def times(self, left: Val, right: Val) -> Val:
        if left.known == 1 or right.known == 1:
            return right if left.known == 1 else left
        corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
        low, high = min(corners), max(corners)
        if max(-low, high) >= WIDE and self.layout.has_words:
            return Val(f"product({left.text}, {right.text})", 0 if low >= 0 else -ROOMY, ROOMY)
        return bounded(f"({left.text} * {right.text})", low, high)

    def _aligned(self, left: Val, right: Val) -> tuple[Val, Val, Val | None]:
        """Both tops over one bottom."""
        if not left.bottom and not right.bottom:
            return left, right, None
        below, under = self.hold(left.bottom or YES), self.hold(right.bottom or YES)
        if below.text == under.text:
            return left.top, right.top, below
        return self.times(left.top, under), self.times(right.top, below), _positive(self.times(below, under))

    def compare(self, op: Comparison, left: Val, right: Val) -> Val:
        left, right, _ = self._aligned(left, right)
        return self.facts.note_comparison(self.related(op, left, right), op, left, right)

    def related(self, op: Comparison, left: Val, right: Val) -> Val:
        return compared(op, left, right)

    def all_of(self, tests: Sequence[Val]) -> Val:
        return self.facts.note_parts(joined("and", tests), True, tests)

    def is_not(self, test: Val) -> Val:
        return self.facts.note_negation(negated(test), test)

    def is_true(self, value: Val) -> Val:
        return (
            truth(value)
            if value.is_truth or value.bottom
            else self.facts.note_comparison(truth(value), "!=", value, NO)
        )

    def arithmetic(self, op: ArithmeticOp, left: Val, right: Val, hazard: Callable[[], Hazard]) -> Val:
        if op == "*":
            bottom = _positive(self.times(left.bottom or YES, right.bottom or YES))
            return over(self.times(left.top, right.top), bottom)
        top, divisor, common = self._aligned(left, right)
        divisor = self.hold(divisor)
        self.fail_unless(self.is_true(divisor), hazard())
        if divisor.known == 0:
            return NO
        match op:
            case "/":
                sign = YES if divisor.low >= 0 else const(-1)
                if divisor.low < 0 < divisor.high:
                    sign = self.hold(Val(f"(1 if {divisor.text} > 0 else -1)", -1, 1))
                return over(self.times(top, sign), _positive(self.times(divisor, sign)))
            case "//" | "%":
                return over(self.divided(op, top, divisor), common if op == "%" else None)
        assert_never(op)

    def divided(self, op: str, top: Val, divisor: Val) -> Val:
        if top.known is not None and divisor.known:
            return const(top.low // divisor.low if op == "//" else top.low % divisor.low)
        text = f"({top.text} {op} {divisor.text})"
        if self.layout.has_words and min(top.low, divisor.low) < 0:
            text = f"floor_{'div' if op == '//' else 'mod'}({top.text}, {divisor.text})"
        if divisor.low < 0:
            most = max(-top.low, top.high)
            return bounded(text, *((-most, most) if op == "//" else (divisor.low + 1, max(0, divisor.high - 1))))
        if op == "%":
            return bounded(text, 0, min(top.high, divisor.high - 1) if top.low >= 0 else divisor.high - 1)
        corners = [a // b for a in (top.low, top.high) for b in (max(1, divisor.low), divisor.high)]
        return bounded(text, min(corners), max(corners))

    def reduced(self, value: Val) -> Val:
        """In its lowest terms, so that a fraction that is worked on again and again stays small."""
        if not value.bottom:
            return value
        top, bottom = self.hold(value.top), self.hold(value.bottom)
        common = self.hold(bounded(f"gcd({top.text}, {bottom.text})", 1, bottom.high))
        return over(
            self.hold(self.divided("//", top, common)), self.hold(_positive(self.divided("//", bottom, common)))
        )

    def as_whole(self, value: Val) -> tuple[Val, Val]:
        """The value rounded down, and whether that changed nothing."""
        if not value.bottom:
            return value, YES
        top, bottom = self.hold(value.top), self.hold(value.bottom)
        return self.divided("//", top, bottom), compared("==", self.divided("%", top, bottom), NO)

    def choose(self, test: Val, then: Callable[[], Val], otherwise: Callable[[], Val]) -> Val:
        if test.known is not None:
            return then() if test.known else otherwise()
        (first, a), (second, b) = self.capture(then, test), self.capture(otherwise, test, False)
        if first or second or a.bottom or b.bottom:
            either = self.merged(a, b, first, second)
            self.branch(test, first, second)
            return either
        if a.is_truth and b.is_truth and (a.known == 1 or b.known == 0):
            return joined("or", [test, b]) if a.known == 1 else joined("and", [test, a])
        return hull(f"({a.text} if {test.text} else {b.text})", (a, b))

    def merged(self, a: Val, b: Val, first: list[str], second: list[str]) -> Val:
        """One name for two values, which is set at the end of the lines of either."""
        first.append(f"{(name := self.name())} = {a.text}")
        second.append(f"{name} = {b.text}")
        bottom = self.merged(a.bottom or YES, b.bottom or YES, first, second) if a.bottom or b.bottom else None
        return over(hull(name, (a, b)), bottom)

    def register(self, key: Hashable) -> Val:
        """A local that can be assigned again. Only within `as_fractions_need`."""
        top = self.layout.any_number(self.name("m"))
        return over(top, Val(self.name("m"), 1, top.high)) if key in self._fractions else top

    def put(self, key: Hashable, register: Val, value: Val) -> None:
        if value.bottom:
            self._fractions.add(key)
        value = self.narrow(self.reduced(value), ROOMY)
        self.line(f"{register.text} = {value.text}")
        if register.bottom:
            self.line(f"{register.bottom.text} = {(value.bottom or YES).text}")

    def as_fractions_need(self, keys: Sequence[Hashable], work: Callable[[], T]) -> T:
        """Writes the code again for as long as more of its registers turn out to hold fractions."""
        while True:
            before = self._fractions.intersection(keys)
            lines, result = self.capture(work)
            if self._fractions.intersection(keys) == before:
                self.line(*lines)
                return result

    def locate(self, value: Val, domain: Domain) -> tuple[Val, Val, Val]:
        """Whether a value is in a domain; and, supposing that it is, the value and its position."""
        layout, (value, is_whole) = self.layout, self.as_whole(self.facts.refined(value))
        codes = layout.codes(domain)
        if value.known is not None:
            inside = value.known in codes
            fitted = value if inside else const(codes[0])
            return joined("and", [is_whole, const(inside)]), fitted, const(codes.index(fitted.low))
        low, high = layout.ends(domain)
        least, most = const(low), const(high)
        if value.high < least.low or most.high < value.low:
            return NO, const(codes[0]), NO
        is_sure = value.among == domain or (
            least.high <= value.low and value.high <= most.low and self._covers(domain, value)
        )
        value = value if is_sure or (len(value.text) < _WORTH_HOLDING and "f" not in value.text) else self.hold(value)
        fitted = Val(*bounded(value.text, max(least.low, value.low), min(most.high, value.high))[:3], domain)
        tests = [] if is_sure else [self.compare(">=", value, least), self.compare("<=", value, most)]
        if isinstance(codes, range):
            return self.all_of([is_whole, *tests]), fitted, self.total((1, -1), (fitted, least))
        places = layout.once(("places", domain), lambda: {code: at for at, code in enumerate(codes)})
        text, missing = layout.entry(("places", domain), range(low, high + 1), places.get, fitted)
        tests += [] if is_sure else [self.facts.refined(Val(f"({text} != {missing})", 0, 1))]
        return self.all_of([is_whole, *tests]), fitted, Val(text, 0, len(codes) - 1)

    def _covers(self, domain: Domain, value: Val) -> bool:
        """For a value that lies between the domain's ends."""
        among = value.among
        if isinstance(self.layout.codes(domain), range):
            return True
        return bool(among and among.size <= domain.size) and self.layout.once(
            ("covers", domain, among), lambda: all(each in domain for each in among or ())
        )


def _positive(value: Val) -> Val:
    """Of a number that is known to be so."""
    return value if value.low > 0 else Val(value.text, 1, max(2, value.high))
