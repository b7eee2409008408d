"""Running totals as an Engine, for what is hard to reason about but has few enough cases that differ."""

from collections.abc import Sequence
from math import inf

from ..model.limits import Deadline, Unfinished
from .engines import Summit
from .running_totals import TOO_MANY, best_case
from .term import Assignment, Term, evaluate
from .terms import Terms

QUICK_WORK = 60_000_000  # cells, which take less time than importing CP-SAT


class CounterEngine:
    name = "counter"

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._constraints: list[Term] = []
        self._too_little = 0.0  # work that did not do for one question, and most likely would not for the next

    def require(self, constraint: Term) -> None:
        self._constraints.append(constraint)

    def _best(self, objective: Term, conditions: Sequence[Term], work: float, deadline: Deadline) -> Assignment | None:
        if work <= self._too_little:
            raise Unfinished(TOO_MANY)
        try:
            return best_case(self.terms.all((*self._constraints, *conditions)), objective, deadline, work)
        except Unfinished:
            self._too_little = work if deadline.left else self._too_little
            raise

    def solve(self, conditions: Sequence[Term], deadline: Deadline) -> Assignment | None:
        return self._best(self.terms.true, conditions, inf, deadline)

    def clash(self, conditions: Sequence[Term], deadline: Deadline) -> list[Term] | None:
        return list(conditions) if self.solve(conditions, deadline) is None else None

    def maximise(self, objective: Term, conditions: Sequence[Term], deadline: Deadline) -> Summit:
        try:
            best = self._best(objective, conditions, QUICK_WORK, deadline)
        except Unfinished:
            return Summit(None, objective.high, False)
        return Summit(best, objective.low - 1 if best is None else evaluate(objective, best), True)
