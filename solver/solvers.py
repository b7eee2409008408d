"""Both solvers behind one front, which picks between them so that a designer never has to."""

from collections.abc import Callable, Sequence
from math import prod
from typing import TypeVar

from ..model.limits import Deadline, Unfinished
from .engines import Engine, Summit, TooWide, engine
from .situations import SolverName
from .term import Assignment, Term, evaluate, variables_of
from .terms import Terms

T = TypeVar("T")
FIRST_TRY = 2.0  # seconds for Z3 before CP-SAT, which takes half a second to import, gets a turn
BRIEF_TRY = 0.5  # the same, where only the objective is small
FEW_ASSIGNMENTS = 2**24


class Solvers:
    """An Engine. `name` is that of the solver which gave the last answer."""

    def __init__(self, terms: Terms, choice: SolverName, *constraints: Term) -> None:
        self.terms = terms
        self.choice = choice
        self.constraints = list(constraints)
        self.name = "cpsat" if choice == "cpsat" else "z3"
        self._engines: dict[str, Engine] = {}

    def _use(self, name: str) -> Engine:
        self.name = name
        if name not in self._engines:
            self._engines[name] = engine(name, self.terms, *self.constraints)
        return self._engines[name]

    def last_used(self) -> Engine:
        return self._use(self.name)

    def require(self, constraint: Term) -> None:
        self.constraints.append(constraint)
        for each in self._engines.values():
            each.require(constraint)

    def _ask(self, question: Callable[[Engine, Deadline], T], deadline: Deadline) -> T:
        turns = {
            "z3": [("z3", deadline)],
            "cpsat": [("cpsat", deadline), ("z3", deadline)],
            "auto": [("z3", deadline.share(0.2, at_most=FIRST_TRY)), ("cpsat", deadline.share(0.7)), ("z3", deadline)],
        }[self.choice]
        for name, until in turns[:-1]:
            try:
                return question(self._use(name), until)
            except Unfinished:
                deadline.check()
        return question(self._use(turns[-1][0]), deadline)

    def solve(self, conditions: Sequence[Term], deadline: Deadline) -> Assignment | None:
        return self._ask(lambda solver, until: solver.solve(conditions, until), deadline)

    def clash(self, conditions: Sequence[Term], deadline: Deadline) -> list[Term] | None:
        return self._ask(lambda solver, until: solver.clash(conditions, until), deadline)

    def maximise(self, objective: Term, conditions: Sequence[Term], deadline: Deadline) -> Summit:
        if self.choice == "z3":
            return self._use("z3").maximise(objective, conditions, deadline)
        early = Summit(None, objective.high, False)
        if self.choice == "auto" and _is_small(objective):
            seconds = FIRST_TRY if _is_small(objective, *conditions, *self.constraints) else BRIEF_TRY
            early = self._use("z3").maximise(objective, conditions, deadline.share(0.2, at_most=seconds))
            if early.proved:
                return early
        try:
            late = self._use("cpsat").maximise(objective, conditions, deadline)
        except TooWide:
            late = self._use("z3").maximise(objective, conditions, deadline)
        found = [summit.best for summit in (late, early) if summit.best is not None]
        best = max(found, key=lambda assignment: evaluate(objective, assignment), default=None)
        return late if late.proved else Summit(best, min(early.bound, late.bound), False)


def _is_small(*roots: Term) -> bool:
    return prod(each.high - each.low + 1 for each in variables_of(*roots)) <= FEW_ASSIGNMENTS
