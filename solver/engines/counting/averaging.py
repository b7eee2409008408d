"""Expectation by Shannon expansion: sums an expression over the dice, which leaves one over the choices alone."""

from fractions import Fraction
from functools import partial
from math import lcm

from ....model.limits import Budget, Unfinished
from ...terms.factory import Terms
from ...terms.ratios import Ratio
from ...terms.term import Op, Term, bits, variables_of
from .components import ComponentCounter, Scope, assignments, by_cases_or_frontier, neighbourly_order, pieces, size

MOST_DIVISORS = 2000


class Averager:
    def __init__(self, terms: Terms, dice: int, budget: Budget) -> None:
        self.terms = terms
        self.dice = dice
        self.budget = budget
        self._tally = ComponentCounter(terms, dice, budget)
        self._known: dict[tuple[Term, Term], Term] = {}
        self._rank: dict[int, int] = {}

    def mean(self, value: Ratio, kept: Term) -> Ratio | None:
        """The mean over the rolls that meet `kept`, which reads only dice. None if there are none."""
        rolls = self._summed(self.terms.true, kept).low
        if not rolls:
            return None
        top, bottom = self._over_fixed_bottom(value)
        order = neighbourly_order(self.terms.all((kept, self.terms.equals(top, top.high))))
        self._rank = {bit: rank for rank, bit in enumerate(dict.fromkeys((*order, *bits(self.dice))))}
        total = self._summed(top, kept)
        if total.is_const and bottom.is_const:
            exact = Fraction(total.low, bottom.low * rolls)
            return Ratio(self.terms.const(exact.numerator), self.terms.const(exact.denominator))
        return Ratio(total, self.terms.scaled(bottom, rolls))

    def _summed(self, term: Term, kept: Term) -> Term:
        def by_frontier(budget: Budget) -> Term:
            from .frontier_dp import sum_over

            return sum_over(self.terms, term, kept, self.dice, budget)

        by_cases = partial(
            self._total, term, kept, self.dice, {each.support: each for each in variables_of(term, kept)}
        )
        return by_cases_or_frontier(self._tally, by_cases, by_frontier)

    def _over_fixed_bottom(self, value: Ratio) -> Ratio:
        terms, (top, bottom) = self.terms, value
        if not bottom.support & self.dice:
            return value
        if size(bottom) > MOST_DIVISORS:
            raise Unfinished(f"a divisor can take more than the limit of {MOST_DIVISORS:,} values")
        divisors = range(bottom.low, bottom.high + 1)
        scale = lcm(*divisors)
        shares = ((scale // each, terms.if_(terms.equals(bottom, each), top, terms.false)) for each in divisors)
        return Ratio(terms.weighted(shares), terms.const(scale))

    def _total(self, term: Term, kept: Term, among: int, scope: Scope) -> Term:
        """The sum of the term over the values of the dice in `among` that meet `kept`."""
        terms = self.terms
        if term is terms.false or kept is terms.false:
            return terms.false
        used = (term.support | kept.support) & self.dice
        if (term, kept) not in self._known:
            self.budget.spend(100)
            self._known[term, kept] = self._split(term, kept, used, scope)
        return terms.scaled(self._known[term, kept], assignments(terms, among & ~used, scope))

    def _split(self, term: Term, kept: Term, used: int, scope: Scope) -> Term:
        terms = self.terms
        if not term.support & self.dice:
            return terms.scaled(term, self._tally.count(kept, used))
        if term.op is Op.SUM:
            weighted = [*zip(term.data[0], term.parts, strict=True), (term.data[1], terms.true)]
            return terms.weighted((w, self._total(part, kept, used, scope)) for w, part in weighted if w)
        if term.is_truth and not term.support & ~self.dice:
            both = terms.all((term, kept))
            free = assignments(terms, used & ~both.support, scope)
            return terms.const(self._tally.count(both, both.support) * free)
        variable = scope[min(bits(term.support & self.dice), key=self._rank.__getitem__)]
        self._tally.charge([term, kept], variable)
        totals = []
        for piece in pieces(variable, terms):
            rest, still_kept = terms.substitute([term, kept], {variable: piece})
            among = used & ~variable.support if piece.is_const else used
            totals.append(self._total(rest, still_kept, among, {**scope, variable.support: piece}))
        return terms.sum(totals)
