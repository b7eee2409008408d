"""Running totals as an Engine, for what is hard to reason about but has few enough cases that differ."""

from collections.abc import Sequence

from ..model.limits import Deadline, Unfinished
from .engines import Summit
from .running_totals import TOO_MANY, best_case
from .term import Assignment, Term, evaluate
from .terms import Terms

# Both are in rows, by a guess that knows nothing of what the constraints rule out.
HOPELESS = 2.0**64
QUICK = 2.0**24  # beyond this, CP-SAT is the better at an optimum


class CounterEngine:
    name = "counter"

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._constraints: list[Term] = []
        self._met_a_limit = False  # which the next question would most likely meet too

    def require(self, constraint: Term) -> None:
        self._constraints.append(constraint)

    def _best(self, objective: Term, conditions: Sequence[Term], cost: float, deadline: Deadline) -> Assignment | None:
        return best_case(self.terms.all((*self._constraints, *conditions)), objective, cost, deadline)

    def solve(self, conditions: Sequence[Term], deadline: Deadline) -> Assignment | None:
        if self._met_a_limit:
            raise Unfinished(TOO_MANY)
        try:
            return self._best(self.terms.true, conditions, HOPELESS, deadline)
        except Unfinished:
            self._met_a_limit = bool(deadline.left)
            raise

    def clash(self, conditions: Sequence[Term], deadline: Deadline) -> list[Term] | None:
        return list(conditions) if self.solve(conditions, deadline) is None else None

    def maximise(self, objective: Term, conditions: Sequence[Term], deadline: Deadline) -> Summit:
        try:
            best = self._best(objective, conditions, QUICK, deadline)
        except Unfinished:
            return Summit(None, objective.high, False)
        return Summit(best, objective.low - 1 if best is None else evaluate(objective, best), True)
