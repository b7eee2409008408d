"""The adapter for CP-SAT. It is not incremental, so each question gets a model of its own."""

from collections.abc import Sequence
from math import ceil, inf
from typing import Any

from ortools.sat.python import cp_model

from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ..terms.factory import Terms
from ..terms.term import Assignment, Term, evaluate
from .backend import GRACE, Optimum, TooWide, solver_megabytes, stoppable
from .cpsat_terms import CpSatTerms

SECOND = 1_500_000  # the work in one of CP-SAT's deterministic seconds
QUICK = 1.0  # such seconds
_USUAL = {
    "num_workers": 1,
    "catch_sigint_signal": False,
    "cp_model_presolve": False,  # it calls some models impossible that are not, even with two variables
}
_DECIDED = (cp_model.OPTIMAL, cp_model.INFEASIBLE)


class CpSat:
    name = "cpsat"

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._constraints: list[Term] = []

    def require(self, constraint: Term) -> None:
        self._constraints.append(constraint)

    def _model(self, conditions: Sequence[Term], budget: Budget) -> CpSatTerms:
        made = CpSatTerms(self.terms, budget)
        for constraint in (*self._constraints, *conditions):
            made.require(constraint)
        return made

    def _run(self, made: CpSatTerms, budget: Budget, most: float = inf, **settings: object) -> tuple[Any, Any]:
        budget.spend()
        solver = cp_model.CpSolver()
        turn = budget.left / SECOND
        limits = {"max_time_in_seconds": budget.seconds_left, "max_deterministic_time": min(most, turn)}
        limits["max_memory_in_mb"] = solver_megabytes(budget)
        for name, value in {**_USUAL, **limits, **settings}.items():
            setattr(solver.parameters, name, value)
        status = stoppable(lambda: solver.solve(made.model), solver.stop_search, budget)
        if status == cp_model.MODEL_INVALID:
            raise TooWide(f"CP-SAT refuses the model ({made.model.validate()[:80]})")
        budget.spent += 1000 + solver.deterministic_time * SECOND
        if status not in _DECIDED and solver.deterministic_time >= 0.9 * turn:
            budget.spent += budget.left  # or a rounding would pass for a limit
        return solver, status

    def _attempts(self, made: CpSatTerms, budget: Budget) -> list[tuple[Any, Any]]:
        """One plain search, and if that is not enough all of CP-SAT's, interleaved so that runs repeat exactly."""
        attempts = [self._run(made, budget, QUICK)]
        if attempts[0][1] not in _DECIDED:
            try:
                attempts.append(self._run(made, budget, num_workers=2, interleave_search=True))
            except Unfinished:
                return attempts
        return attempts

    def solve(self, conditions: Sequence[Term], budget: Budget) -> Assignment | None:
        made = self._model(conditions, budget)
        solver, status = self._attempts(made, budget)[-1]
        if status == cp_model.UNKNOWN:
            raise _undecided(budget)
        return None if status == cp_model.INFEASIBLE else _assignment(made, solver)

    def clash(self, conditions: Sequence[Term], budget: Budget) -> list[Term] | None:
        made = self._model([], budget)
        switches = [made.model.new_bool_var("") for _ in conditions]
        for switch, condition in zip(switches, conditions, strict=True):
            made.model.add_implication(switch, made.made(condition))
        made.model.add_assumptions(switches)
        solver, status = self._run(made, budget)
        if status == cp_model.UNKNOWN:
            raise _undecided(budget)
        if status != cp_model.INFEASIBLE:
            return None
        blamed = set(solver.sufficient_assumptions_for_infeasibility())
        core = [each for switch, each in zip(switches, conditions, strict=True) if switch.index in blamed]
        # Its cores have been reported corrupt, so one is believed only if it clashes by itself.
        return core if self.solve(core, budget) is None else list(conditions)

    def maximise(
        self, objective: Term, conditions: Sequence[Term], budget: Budget, start: Assignment | None = None
    ) -> Optimum:
        try:
            made = self._model(conditions, budget)
            made.model.maximize(made.made(objective))
            if start is not None:
                made.require(self.terms.at_least(objective, evaluate(objective, start)))
                for term in (each for each in made.variables if each in start):
                    made.model.add_hint(made.variables[term], start[term])
            attempts = self._attempts(made, budget)
        except TooWide:
            raise
        except Unfinished:
            return Optimum(None, objective.high, False)
        solved = [solver for solver, status in reversed(attempts) if status in (cp_model.OPTIMAL, cp_model.FEASIBLE)]
        best = max((_assignment(made, each) for each in solved), key=lambda a: evaluate(objective, a), default=None)
        if attempts[-1][1] in _DECIDED:
            return Optimum(best, objective.low - 1 if best is None else evaluate(objective, best), True)
        return Optimum(best, min([objective.high, *(ceil(each.best_objective_bound) for each in solved)]), False)


def _assignment(made: CpSatTerms, solver: Any) -> Assignment:
    return {term: int(solver.value(variable)) for term, variable in made.variables.items()}


def _undecided(budget: Budget) -> Unfinished:
    return Unfinished("CP-SAT gave up" if budget.left and budget.seconds_left > GRACE else OUT_OF_TIME)
