"""Terms as Z3 expressions. It uses Z3's C functions directly, since its Python classes are ten times slower."""

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from ctypes import c_int
from itertools import pairwise
from operator import itemgetter
from typing import Any, assert_never

import z3

from ...model.limits import Budget
from ..terms.factory import Terms
from ..terms.global_terms import spelt_out, witnessed
from ..terms.term import Op, Term, below, is_table

Ast = Any
FEW_VALUES = 64  # up to here a product or a division is split into linear cases


class Z3Terms:
    """`facts` gathers what has to be asserted besides: the variables' bounds, and what defines a global term.

    Z3 is fastest with its own constraints on counts of truths, but not every procedure takes them.
    """

    def __init__(self, terms: Terms, context: Any, *, native_counts: bool = True) -> None:
        self.terms = terms
        self.context = context
        self.variables: dict[Term, Ast] = {}
        self.facts: list[Ast] = []
        self._ref = context.ref()
        self._native_counts = native_counts
        self._integers = self._keep_sort(z3.Z3_mk_int_sort(self._ref))
        self._truths = self._keep_sort(z3.Z3_mk_bool_sort(self._ref))
        self._yes, self._no = self.call(z3.Z3_mk_true), self.call(z3.Z3_mk_false)
        self._made: dict[Term, Ast] = {}  # a truth as a Boolean, and all else as an integer
        self._numbers: dict[Term | int, Ast] = {}
        self._limits: dict[Term, list[tuple[int, Ast]]] = {}  # on each count, lowest first

    def _keep_sort(self, sort: Any) -> Any:
        z3.Z3_inc_ref(self._ref, z3.Z3_sort_to_ast(self._ref, sort))
        return sort

    def call(self, function: Callable[..., Ast], *arguments: Any) -> Ast:
        ast = function(self._ref, *arguments)
        z3.Z3_inc_ref(self._ref, ast)  # all are freed with the context
        return ast

    def many(self, function: Callable[..., Ast], asts: Sequence[Ast], *more: Any) -> Ast:
        return self.call(function, len(asts), (z3.Ast * len(asts))(*asts), *more)

    def asserted(self, term: Term, budget: Budget) -> Ast:
        """For a truth that is never negated."""
        return self.truth(witnessed(self.terms, term), budget)

    def truth(self, term: Term, budget: Budget) -> Ast:
        for each in below([term], self._made):
            budget.spend(30)
            self._made[each] = self._translate(each, budget)
        return self._made[term]

    def switched(self, term: Term, budget: Budget) -> tuple[Ast, Ast]:
        """A truth that turns a condition on, to be assumed and found in a core, and the fact that it does."""
        meaning = self.asserted(term, budget)
        switch = self.call(z3.Z3_mk_fresh_const, "on", self._truths)
        return switch, self.call(z3.Z3_mk_implies, switch, meaning)

    def value_in(self, model: Any, variable: Term) -> int | None:
        """None if the model leaves the variable free."""
        ref, ast = self._ref, self.variables.get(variable)
        if not (value := ast and z3.Z3_model_get_const_interp(ref, model.model, z3.Z3_get_app_decl(ref, ast))):
            return None
        if variable.is_truth:
            return int(z3.Z3_get_bool_value(ref, value) == z3.Z3_L_TRUE)
        return int(z3.Z3_get_numeral_string(ref, value))

    def blamed(self, solver: Any, conditions: Sequence[Term], switches: Mapping[Term, Ast]) -> list[Term]:
        """The conditions whose switches are in the solver's last core."""
        core = solver.unsat_core()
        blamed = {z3.Z3_ast_vector_get(self._ref, core.vector, at).value for at in range(len(core))}
        return [condition for condition in conditions if switches[condition].value in blamed]

    def _const(self, value: int) -> Ast:
        if value not in self._numbers:
            self._numbers[value] = self.call(z3.Z3_mk_numeral, str(value), self._integers)
        return self._numbers[value]

    def _number(self, term: Term) -> Ast:
        if term.is_const:
            return self._const(term.low)
        if term not in self._numbers:
            made = self._made[term]
            as_number = self.call(z3.Z3_mk_ite, made, self._const(1), self._const(0)) if term.is_truth else made
            self._numbers[term] = as_number
        return self._numbers[term]

    def _translate(self, term: Term, budget: Budget) -> Ast:
        made = [self._made[part] for part in term.parts]
        match term.op:
            case Op.CONST if term.is_truth:
                return self._yes if term.low else self._no
            case Op.VAR:
                return self._variable(term)
            case Op.NOT:
                return self.call(z3.Z3_mk_not, made[0])
            case Op.AND | Op.OR:
                return self.many(z3.Z3_mk_and if term.op is Op.AND else z3.Z3_mk_or, made)
            case Op.AT_MOST | Op.EQUALS:
                return self._compare(term.op, term.parts[0], term.data)
            case Op.IF if term.is_truth:
                return self.call(z3.Z3_mk_ite, *made)
            case Op.CASE if term.is_truth:
                return self._cases(term.parts[0], made[1:])
            case Op.GLOBAL:
                equal, definition = spelt_out(self.terms, term)
                self.facts.append(self.truth(definition, budget))
                if term.is_truth:
                    return self.truth(self.terms.truth(equal), budget)
                self.truth(equal, budget)
                return self._number(equal)
            case Op.CONST | Op.SUM | Op.IF | Op.CASE | Op.MAX | Op.TIMES | Op.QUOTIENT | Op.REMAINDER:
                number = self._arithmetic(term)
                return self.call(z3.Z3_mk_eq, number, self._const(1)) if term.is_truth else number
        assert_never(term.op)

    def _variable(self, term: Term) -> Ast:
        ast = self.variables[term] = self.call(
            z3.Z3_mk_fresh_const, "v", self._truths if term.is_truth else self._integers
        )
        if not term.is_truth:
            self.facts.append(self.call(z3.Z3_mk_ge, ast, self._const(term.low)))
            self.facts.append(self.call(z3.Z3_mk_le, ast, self._const(term.high)))
        return ast

    def _compare(self, op: Op, term: Term, bound: int) -> Ast:
        counts = self._native_counts and term.op is Op.SUM and all(part.is_truth for part in term.parts)
        if counts and term.high - term.low < 2**20:
            weights = term.data[0]
            truths = [
                self._made[part] if weight > 0 else self.call(z3.Z3_mk_not, self._made[part])
                for weight, part in zip(weights, term.parts, strict=True)
            ]
            sizes = (c_int * len(weights))(*map(abs, weights))
            made = self.many(z3.Z3_mk_pble if op is Op.AT_MOST else z3.Z3_mk_pbeq, truths, sizes, bound - term.low)
            if op is Op.AT_MOST:
                self._link(term, bound, made)
            return made
        if term.is_const:
            holds = term.low <= bound if op is Op.AT_MOST else term.low == bound
            return self._yes if holds else self._no
        if (
            term.op is Op.CASE
            and len(term.parts) > FEW_VALUES
            and all(p.is_const or is_table(p) for p in term.parts[1:])
        ):
            return self._cases(
                term.parts[0], [self._compare(op, part, bound) for part in term.parts[1:]]
            )  # no arithmetic
        return self.call(z3.Z3_mk_le if op is Op.AT_MOST else z3.Z3_mk_eq, self._number(term), self._const(bound))

    def _link(self, count: Term, bound: int, made: Ast) -> None:
        """Z3 treats each limit on a count by itself, and can take minutes to see that two scores cannot both lead."""
        limits = self._limits.setdefault(count, [])
        at = bisect(limits, bound, key=itemgetter(0))
        limits.insert(at, (bound, made))
        for (_, lower), (_, higher) in pairwise(limits[max(at - 1, 0) : at + 2]):
            self.facts.append(self.call(z3.Z3_mk_implies, lower, higher))

    def _arithmetic(self, term: Term) -> Ast:
        parts = term.parts
        match term.op:
            case Op.CONST:
                return self._const(term.low)
            case Op.SUM:
                scaled = [
                    self._times(self._number(p), self._const(w)) for w, p in zip(term.data[0], parts, strict=True)
                ]
                return self.many(z3.Z3_mk_add, [*scaled, self._const(term.data[1])])
            case Op.IF:
                return self.call(z3.Z3_mk_ite, self._made[parts[0]], self._number(parts[1]), self._number(parts[2]))
            case Op.CASE:
                return self._cases(parts[0], [self._number(part) for part in parts[1:]])
            case Op.MAX:
                best = self._number(parts[0])
                for other in map(self._number, parts[1:]):
                    best = self.call(z3.Z3_mk_ite, self.call(z3.Z3_mk_ge, best, other), best, other)
                return best
            case Op.TIMES:
                narrow, wide = sorted(parts, key=lambda part: part.high - part.low)
                return self._split(narrow, lambda factor: self._times(self._number(wide), factor))
        divide = {Op.QUOTIENT: z3.Z3_mk_div, Op.REMAINDER: z3.Z3_mk_mod}[term.op]  # as Python's, for a divisor above 0
        return self._split(parts[1], lambda divisor: self.call(divide, self._number(parts[0]), divisor))

    def _times(self, left: Ast, right: Ast) -> Ast:
        return left if right is self._const(1) else self.many(z3.Z3_mk_mul, [right, left])

    def _split(self, term: Term, result: Callable[[Ast], Ast]) -> Ast:
        if term.high - term.low >= FEW_VALUES:
            return result(self._number(term))
        return self._cases(term, [result(self._const(value)) for value in range(term.low, term.high + 1)])

    def _cases(self, index: Term, options: Sequence[Ast], skipped: int = 0) -> Ast:
        if all(option is options[0] for option in options):
            return options[0]
        half = len(options) // 2
        test = self.call(z3.Z3_mk_le, self._number(index), self._const(index.low + skipped + half - 1))
        lower, upper = self._cases(index, options[:half], skipped), self._cases(index, options[half:], skipped + half)
        return self.call(z3.Z3_mk_ite, test, lower, upper)
