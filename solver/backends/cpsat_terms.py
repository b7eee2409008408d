"""Terms as a CP-SAT model."""

from typing import Any, assert_never

from ortools.sat.python import cp_model

from ...model.limits import Budget
from ..terms.factory import Terms
from ..terms.global_terms import spelt_out, witnessed
from ..terms.term import Op, Term, atom_of, below, conjuncts
from .backend import TooWide

WIDEST = 2**40  # CP-SAT wraps around silently near 2**63, and its bounds are floats
Linear = Any


class CpSatTerms:
    def __init__(self, terms: Terms, budget: Budget) -> None:
        self.terms = terms
        self.budget = budget
        self.model: Any = cp_model.CpModel()
        self.variables: dict[Term, Linear] = {}
        self._defined: set[Term] = set()
        self._made: dict[Term, Linear] = {}  # a literal for a truth, and else a linear expression

    def require(self, constraint: Term) -> None:
        """Posts what it can directly, which the linear relaxation makes more of."""
        for part in conjuncts(witnessed(self.terms, constraint)):
            inner = atom_of(part)
            if part.op is Op.OR:
                self.model.add_bool_or([self.made(each) for each in part.parts])
            elif inner.op in (Op.AT_MOST, Op.EQUALS):
                self.model.add(self._comparison(inner, inner is part))
            else:
                self.model.add_bool_or([self.made(part)])

    def made(self, term: Term) -> Linear:
        if term not in self._made:
            for each in below([term], self._made):
                self.budget.spend(25)
                if max(-each.low, each.high) > WIDEST or (each.op is Op.SUM and _reach(each) > WIDEST):
                    raise TooWide("the numbers are too large for CP-SAT")
                self._made[each] = self._translate(each)
        return self._made[term]

    def _new(self, term: Term) -> Linear:
        return self.model.new_bool_var("") if term.is_truth else self.model.new_int_var(term.low, term.high, "")

    def _named(self, term: Term, value: Linear) -> Linear:
        result = self._new(term)
        self.model.add(result == value)
        return result

    def _comparison(self, term: Term, holds: bool) -> Linear:
        left = self.made(term.parts[0])
        if term.op is Op.AT_MOST:
            return left <= term.data if holds else left > term.data
        return left == term.data if holds else left != term.data

    def _translate(self, term: Term) -> Linear:
        model, parts = self.model, [self._made[part] for part in term.parts]
        match term.op:
            case Op.CONST:
                return model.new_constant(term.low) if term.is_truth else term.low
            case Op.VAR:
                self.variables[term] = self._new(term)
                return self.variables[term]
            case Op.NOT:
                return ~parts[0]
            case Op.SUM:
                total = cp_model.LinearExpr.weighted_sum(parts, term.data[0]) + term.data[1]
                return self._named(term, total) if term.is_truth else total
            case Op.GLOBAL:
                equal, definition = spelt_out(self.terms, term)
                if definition not in self._defined:
                    self.require(definition)
                    self._defined.add(definition)
                return self.made(equal) if equal.op is Op.VAR else self._named(term, self.made(equal))
        op, result = term.op, self._new(term)
        match op:
            case Op.AND:
                model.add_bool_and(parts).only_enforce_if(result)
                model.add_bool_or([result, *(~part for part in parts)])
            case Op.OR:
                model.add_bool_and([~part for part in parts]).only_enforce_if(~result)
                model.add_bool_or([~result, *parts])
            case Op.AT_MOST | Op.EQUALS:
                model.add(self._comparison(term, True)).only_enforce_if(result)
                model.add(self._comparison(term, False)).only_enforce_if(~result)
            case Op.IF:
                model.add(result == parts[1]).only_enforce_if(parts[0])
                model.add(result == parts[2]).only_enforce_if(~parts[0])
            case Op.MAX:
                model.add_max_equality(result, parts)
            case Op.CASE:  # the index cannot leave its bounds, so `add_element` drops nothing
                index, *options = map(self._single, term.parts)
                model.add_element(index - term.parts[0].low, options, result)
            case Op.TIMES:
                model.add_multiplication_equality(result, [self._single(part) for part in term.parts])
            case Op.QUOTIENT | Op.REMAINDER:
                self._divide(result, term)
            case _:
                assert_never(op)
        return result

    def _single(self, term: Term) -> Linear:
        """For the constraints that take no sums."""
        if term.is_const:
            return term.low
        return self._named(term, self._made[term]) if term.op in (Op.SUM, Op.NOT) else self._made[term]

    def _divide(self, result: Linear, term: Term) -> None:
        """top == bottom * quotient + remainder, since CP-SAT's own division rounds toward zero."""
        model, (top, bottom) = self.model, term.parts
        reach = max(-top.low, top.high) + bottom.high
        quotient = result if term.op is Op.QUOTIENT else model.new_int_var(min(top.low, 0), max(top.high, 0), "")
        remainder = result if term.op is Op.REMAINDER else model.new_int_var(0, bottom.high - 1, "")
        if reach * bottom.high > WIDEST:
            raise TooWide("the numbers are too large for CP-SAT")
        if bottom.is_const:
            product = quotient * bottom.low
        else:
            product = model.new_int_var(-reach, reach, "")
            model.add_multiplication_equality(product, [quotient, self._single(bottom)])
            model.add(remainder < self._made[bottom])
        model.add(product + remainder == self._made[top])


def _reach(total: Term) -> int:
    weights, constant = total.data
    return int(abs(constant) + sum(abs(w) * max(-p.low, p.high) for w, p in zip(weights, total.parts, strict=True)))
