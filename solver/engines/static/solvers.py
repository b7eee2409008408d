"""Both solvers behind one front, which picks between them so that a designer never has to."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf, prod
from typing import TypeVar

from ....model.limits import Budget, Unfinished
from ...answers import SolverName
from ...backends.backend import Backend, Optimum, TooWide
from ...backends.choice import backend
from ...terms.factory import Terms
from ...terms.term import Assignment, Term, evaluate, variables_of

T = TypeVar("T")
FIRST_TRY = 2.0  # seconds for Z3 before CP-SAT, which takes half a second to import, gets a turn
BRIEF_TRY = 0.5  # the same, for an optimum
FEW_ASSIGNMENTS = 2**24


class Solvers:
    """An Engine. `name` is that of the solver which gave the last answer."""

    def __init__(self, terms: Terms, choice: SolverName, *constraints: Term) -> None:
        self.terms = terms
        self.choice = choice
        self.constraints = list(constraints)
        self.name = "cpsat" if choice == "cpsat" else "z3"
        self._engines: dict[str, Backend] = {}
        # Each engine with its share of the time left and its most seconds. Z3 has whatever remains.
        # Both solvers are slow to see what five cards cannot be, since that takes counting.
        brief = [("z3", 0.2, FIRST_TRY), ("cpsat", 0.2, 2 * FIRST_TRY)]
        auto = [*brief, ("counter", 0.5, inf), ("cpsat", 0.7, inf)]
        self._turns = {"z3": [], "cpsat": [("cpsat", 1.0, inf)], "auto": auto}[choice]

    def _use(self, name: str) -> Backend:
        self.name = name
        if name not in self._engines:
            if name == "counter":
                from ..counting.backend import CounterBackend  # it imports NumPy

                self._engines[name] = CounterBackend(self.terms)
            else:
                self._engines[name] = backend(name, self.terms)
            for constraint in self.constraints:
                self._engines[name].require(constraint)
        return self._engines[name]

    def last_used(self) -> Backend:
        return self._use("z3" if self.name == "counter" else self.name)  # which is quicker at small questions

    def require(self, constraint: Term) -> None:
        self.constraints.append(constraint)
        for each in self._engines.values():
            each.require(constraint)

    def _ask(self, question: Callable[[Backend, Budget], T], budget: Budget) -> T:
        for turn in self._turns:
            name, share, seconds = turn
            with suppress(Unfinished):
                answer = question(self._use(name), budget.share(share, at_most=seconds))
                if name == "counter":  # so it is likely to be the one for the next question too
                    self._turns = [("z3", 0.2, BRIEF_TRY / 2), turn, ("cpsat", 0.7, inf)]
                return answer
            budget.spend()
        return question(self._use("z3"), budget)

    def solve(self, conditions: Sequence[Term], budget: Budget) -> Assignment | None:
        return self._ask(lambda solver, until: solver.solve(conditions, until), budget)

    def clash(self, conditions: Sequence[Term], budget: Budget) -> list[Term] | None:
        return self._ask(lambda solver, until: solver.clash(conditions, until), budget)

    def maximise(self, objective: Term, conditions: Sequence[Term], budget: Budget) -> Optimum:
        if self.choice == "z3":
            return self._use("z3").maximise(objective, conditions, budget)
        early = Optimum(None, objective.high, False)
        if self.choice == "auto" and _is_small(objective):
            early = self._use("z3").maximise(objective, conditions, budget.share(0.2, at_most=BRIEF_TRY))
            if early.proved:
                return early
        if self.choice == "auto":
            counted = self._use("counter").maximise(objective, conditions, budget.share(0.3))
            if counted.proved:
                return counted
        try:
            late = self._use("cpsat").maximise(objective, conditions, budget)
        except TooWide:
            late = self._use("z3").maximise(objective, conditions, budget)
        found = [optimum.best for optimum in (late, early) if optimum.best is not None]
        best = max(found, key=lambda assignment: evaluate(objective, assignment), default=None)
        return late if late.proved else Optimum(best, min(early.bound, late.bound), False)


def _is_small(*roots: Term) -> bool:
    return cases(*roots) <= FEW_ASSIGNMENTS


def cases(*roots: Term) -> int:
    return prod(each.high - each.low + 1 for each in variables_of(*roots))
