"""Frontier dynamic programming as a back end, for what is hard to reason about but has few cases that differ."""

from collections.abc import Sequence
from math import inf

from ....model.limits import Budget, Unfinished
from ...backends.backend import Optimum
from ...terms.factory import Terms
from ...terms.term import Assignment, Term, evaluate
from .frontier_dp import TOO_MANY, best_case

QUICK_WORK = 60_000_000  # cells, which take less time than importing CP-SAT


class CounterBackend:
    name = "counter"

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._constraints: list[Term] = []
        self._too_little = 0.0  # work that did not do for one question, and most likely would not for the next

    def require(self, constraint: Term) -> None:
        self._constraints.append(constraint)

    def _best(self, objective: Term, conditions: Sequence[Term], work: float, budget: Budget) -> Assignment | None:
        if work <= self._too_little:
            raise Unfinished(TOO_MANY)
        try:
            return best_case(self.terms.all((*self._constraints, *conditions)), objective, budget, work)
        except Unfinished:
            self._too_little = work if budget.left else self._too_little
            raise

    def solve(self, conditions: Sequence[Term], budget: Budget) -> Assignment | None:
        return self._best(self.terms.true, conditions, inf, budget)

    def clash(self, conditions: Sequence[Term], budget: Budget) -> list[Term] | None:
        return list(conditions) if self.solve(conditions, budget) is None else None

    def maximise(
        self, objective: Term, conditions: Sequence[Term], budget: Budget, start: Assignment | None = None
    ) -> Optimum:
        try:
            best = self._best(objective, conditions, QUICK_WORK, budget)
        except Unfinished:
            return Optimum(None, objective.high, False)
        return Optimum(best, objective.low - 1 if best is None else evaluate(objective, best), True)
