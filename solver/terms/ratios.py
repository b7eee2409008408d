"""Rational arithmetic: exact fractions as pairs of terms, compared by cross-multiplying."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from operator import mul
from typing import NamedTuple, assert_never

from ...model.expressions import ArithmeticOp, Comparison
from ...model.values import Number, tidy
from .factory import Terms
from .term import Assignment, Op, Term, evaluate_all

_LONGEST_CHAIN = 8  # of `if`s; comparing with one takes time by the square of its length


class Ratio(NamedTuple):
    """A value in the lowering. For a whole number, a truth or a member's code, `bottom` is the constant 1."""

    top: Term
    bottom: Term  # at least 1

    @property
    def is_whole(self) -> bool:
        return self.bottom.high == 1

    def at(self, assignment: Assignment) -> Number:
        return tidy(Fraction(*evaluate_all(self, assignment)))


class Ratios:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms

    def whole(self, term: Term) -> Ratio:
        return Ratio(term, self.terms.true)

    def const(self, value: Number) -> Ratio:
        return Ratio(self.terms.const(value.numerator), self.terms.const(value.denominator))

    def _reduced(self, top: Term, bottom: Term) -> Ratio:
        return self.const(Fraction(top.low, bottom.low)) if top.is_const and bottom.is_const else Ratio(top, bottom)

    def aligned(self, values: Sequence[Ratio]) -> tuple[list[Term], Term]:
        """The tops over one common bottom."""
        terms = self.terms
        if all(value.bottom is terms.true for value in values):
            return [value.top for value in values], terms.true
        scale = lcm(*(value.bottom.low for value in values if value.bottom.is_const))
        varying = list(dict.fromkeys(value.bottom for value in values if not value.bottom.is_const))

        def raised(value: Ratio) -> Term:
            top = terms.scaled(value.top, scale // value.bottom.low if value.bottom.is_const else scale)
            for bottom in varying:
                top = top if bottom is value.bottom else terms.times(top, bottom)
            return top

        return [raised(value) for value in values], raised(self.const(1))

    def weighted(self, weights: Iterable[int], values: Sequence[Ratio]) -> Ratio:
        if all(value.top.is_const and value.is_whole for value in values):  # as a list's keys are
            return self.whole(self.terms.const(sum(map(mul, weights, (value.top.low for value in values)))))
        tops, bottom = self.aligned(values)
        return self._reduced(self.terms.weighted(zip(weights, tops, strict=True)), bottom)

    def arithmetic(self, op: ArithmeticOp, left: Ratio, right: Ratio) -> Ratio:
        terms = self.terms
        if op == "*":
            return self._reduced(terms.times(left.top, right.top), terms.times(left.bottom, right.bottom))
        (top, divisor), bottom = self.aligned([left, right])
        if op == "/":
            return self._reduced(*terms.positive(top, divisor))
        if op == "//":
            return self.whole(terms.quotient(top, divisor))
        return self._reduced(terms.remainder(top, divisor), bottom) if op == "%" else assert_never(op)

    def compare(self, op: Comparison, left: Ratio, right: Ratio) -> Term:
        terms = self.terms
        if op == "==" and left.top.is_const and right.top.is_const and left.bottom is right.bottom:  # most filters
            return terms.true if left.top is right.top else terms.false
        is_open = not (left.top.is_const or right.top.is_const) and left.bottom is right.bottom
        if op in ("==", "!=") and is_open and (found := terms.indexes((left.top, right.top))):
            left, right = map(self.whole, found[1])
        difference = terms.minus(*self.aligned([left, right])[0])
        match op:
            case "==" | "!=":
                holds = terms.equals(difference, 0)
            case "<=" | ">":
                holds = terms.at_most(difference, 0)
            case "<" | ">=":
                holds = terms.at_most(difference, -1)
            case _:
                assert_never(op)
        return terms.not_(holds) if op in ("!=", ">", ">=") else holds

    def if_(self, test: Term, then: Ratio, otherwise: Ratio) -> Ratio:
        terms = self.terms
        if then.bottom.is_const and otherwise.bottom.is_const:
            tops, bottom = self.aligned([then, otherwise])
            return self._reduced(terms.if_(test, *tops), bottom)
        return Ratio(terms.if_(test, then.top, otherwise.top), terms.if_(test, then.bottom, otherwise.bottom))

    def extreme(self, highest: bool, items: Sequence[tuple[Term, Ratio]]) -> Ratio:
        """The highest or lowest of the values whose guard holds, and anything if none does."""
        terms = self.terms
        if all(value.bottom.is_const for _, value in items):
            tops, bottom = self.aligned([value for _, value in items])
            worst = terms.const(min(top.low for top in tops) if highest else max(top.high for top in tops))
            guarded = [terms.if_(guard, top, worst) for (guard, _), top in zip(items, tops, strict=True)]
            return self._reduced(terms.max(guarded) if highest else terms.min(guarded), bottom)
        found, best = items[0]
        for guard, value in items[1:]:
            better = terms.any((terms.not_(found), self.compare(">" if highest else "<", value, best)))
            found, best = terms.any((found, guard)), self.if_(terms.all((guard, better)), value, best)
        return best

    def agreed(self, items: Sequence[tuple[Term, Ratio]]) -> tuple[Ratio, Term]:
        """One of the values whose guard holds, and whether two such differ."""
        terms = self.terms
        if len(items) > _LONGEST_CHAIN:
            items = sorted(items, key=lambda item: item[1].top.low)  # bounds alone then tell the halves apart
            halves = items[: len(items) // 2], items[len(items) // 2 :]
            values, clashes = zip(*map(self.agreed, halves), strict=True)
            result, across = self.agreed(
                [(terms.any(guard for guard, _ in h), v) for h, v in zip(halves, values, strict=True)]
            )
            return result, terms.false if _exclusive(guard for guard, _ in items) else terms.any((*clashes, across))
        result = items[0][1]
        for guard, value in items[1:]:
            result = self.if_(guard, value, result)
        return result, terms.any(terms.all((guard, self.compare("!=", value, result))) for guard, value in items[:-1])

    def as_whole(self, value: Ratio) -> tuple[Term, Term]:
        """The value rounded down, and whether that changed nothing."""
        if value.is_whole:
            return value.top, self.terms.true
        return self.terms.quotient(*value), self.terms.equals(self.terms.remainder(*value), 0)


def _exclusive(guards: Iterable[Term]) -> bool:
    """Whether each guard asks one and the same number for values of its own. Z3 tries every pair to see that."""
    cases = [case for guard in guards for case in (guard.parts if guard.op is Op.OR else (guard,))]
    return len(set(cases)) == len(cases) and all(c.op is Op.EQUALS and c.parts == cases[0].parts for c in cases)
