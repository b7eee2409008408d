"""Both solvers behind one front, which picks between them so that a designer never has to."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf, prod
from typing import TypeVar

from ..model.limits import Deadline, Unfinished
from .engines import Engine, Summit, TooWide, engine
from .situations import SolverName
from .term import Assignment, Term, evaluate, variables_of
from .terms import Terms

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
        self._engines: dict[str, Engine] = {}
        # Each engine with its share of the time left and its most seconds. Z3 has whatever remains.
        # Both solvers are slow to see what five cards cannot be, since that takes counting.
        brief = [("z3", 0.2, FIRST_TRY), ("cpsat", 0.2, 2 * FIRST_TRY)]
        auto = [*brief, ("counter", 0.5, inf), ("cpsat", 0.7, inf)]
        self._turns = {"z3": [], "cpsat": [("cpsat", 1.0, inf)], "auto": auto}[choice]

    def _use(self, name: str) -> Engine:
        self.name = name
        if name not in self._engines:
            self._engines[name] = engine(name, self.terms, *self.constraints)
        return self._engines[name]

    def last_used(self) -> Engine:
        return self._use("z3" if self.name == "counter" else self.name)  # which is quicker at small questions

    def require(self, constraint: Term) -> None:
        self.constraints.append(constraint)
        for each in self._engines.values():
            each.require(constraint)

    def _ask(self, question: Callable[[Engine, Deadline], T], deadline: Deadline) -> T:
        for turn in self._turns:
            name, share, seconds = turn
            with suppress(Unfinished):
                answer = question(self._use(name), deadline.share(share, at_most=seconds))
                if name == "counter":  # so it is likely to be the one for the next question too
                    self._turns = [("z3", 0.2, BRIEF_TRY / 2), turn, ("cpsat", 0.7, inf)]
                return answer
            deadline.check()
        return question(self._use("z3"), deadline)

    def solve(self, conditions: Sequence[Term], deadline: Deadline) -> Assignment | None:
        return self._ask(lambda solver, until: solver.solve(conditions, until), deadline)

    def clash(self, conditions: Sequence[Term], deadline: Deadline) -> list[Term] | None:
        return self._ask(lambda solver, until: solver.clash(conditions, until), deadline)

    def maximise(self, objective: Term, conditions: Sequence[Term], deadline: Deadline) -> Summit:
        if self.choice == "z3":
            return self._use("z3").maximise(objective, conditions, deadline)
        early = Summit(None, objective.high, False)
        if self.choice == "auto" and _is_small(objective):
            early = self._use("z3").maximise(objective, conditions, deadline.share(0.2, at_most=BRIEF_TRY))
            if early.proved:
                return early
        if self.choice == "auto":
            counted = self._use("counter").maximise(objective, conditions, deadline.share(0.3))
            if counted.proved:
                return counted
        try:
            late = self._use("cpsat").maximise(objective, conditions, deadline)
        except TooWide:
            late = self._use("z3").maximise(objective, conditions, deadline)
        found = [summit.best for summit in (late, early) if summit.best is not None]
        best = max(found, key=lambda assignment: evaluate(objective, assignment), default=None)
        return late if late.proved else Summit(best, min(early.bound, late.bound), False)


def _is_small(*roots: Term) -> bool:
    return cases(*roots) <= FEW_ASSIGNMENTS


def cases(*roots: Term) -> int:
    return prod(each.high - each.low + 1 for each in variables_of(*roots))
