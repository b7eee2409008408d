"""Both solvers behind one front, which picks between them so that a designer never has to."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import prod
from typing import Any, TypeVar

from ....model.limits import OUT_OF_TIME, Budget, Unfinished
from ...answers import SolverName
from ...backends.backend import Backend, Optimum, TooWide
from ...backends.choice import backend
from ...portfolio import Portfolio, Search
from ...terms.factory import Terms
from ...terms.term import Assignment, Term, evaluate, evaluate_all, variables_of

T = TypeVar("T")
_WEIGHTS = {"z3": 1, "cpsat": 2, "counter": 2, "enumerator": 4}
_BY_CASES = ("counter", "enumerator")
GAVE_UP = "the solvers gave up"
FEW_ASSIGNMENTS, MOST_TO_TRY = 2**24, 2**40


class Solvers:
    """An Engine. `name` is that of the solver which gave the last answer."""

    _winner = ""  # of those that go by cases, the one that gave the last hard answer, and so is likely to give the next

    def __init__(self, terms: Terms, choice: SolverName, *constraints: Term) -> None:
        self.terms = terms
        self.choice = choice
        self.constraints = list(constraints)
        self.name = "cpsat" if choice == "cpsat" else "z3"
        self._engines: dict[str, Backend] = {}
        self._open: dict[Hashable, Portfolio[Any]] = {}  # the questions that a turn cut short
        self._climbs: dict[Hashable, tuple[Climb, Portfolio[Optimum]]] = {}

    def _use(self, name: str) -> Backend:
        self.name = name
        if name not in self._engines:
            if name == "counter":
                from ..counting.backend import CounterBackend  # it imports NumPy

                self._engines[name] = CounterBackend(self.terms)
            elif name == "enumerator":
                from ..native.enumeration import Enumerator  # it imports wasmtime

                self._engines[name] = Enumerator(self.terms)
            else:
                self._engines[name] = backend(name, self.terms)
            for constraint in self.constraints:
                self._engines[name].require(constraint)
        return self._engines[name]

    def last_used(self) -> Backend:
        return self._use("z3" if self.name in _BY_CASES else self.name)  # which is quicker at small questions

    def require(self, constraint: Term) -> None:
        self.constraints.append(constraint)
        self._open.clear()
        self._climbs.clear()
        for each in self._engines.values():
            each.require(constraint)

    def _searches(
        self,
        question: Callable[[Backend, Budget], T],
        head_starts: Mapping[str, float],
        asked: Sequence[Term],
        budget: Budget,
    ) -> Portfolio[T]:
        def ask(name: str, budget: Budget) -> T:
            return question(self._use(name), budget)

        def chosen(budget: Budget) -> T:
            with suppress(TooWide):
                return ask(self.choice, budget)
            return ask("z3", budget)

        turn = budget.tuning.solver_turn
        if self.choice != "auto":
            return Portfolio([Search(self.choice, chosen, turn)])

        def enumerating(budget: Budget) -> T:
            if not FEW_ASSIGNMENTS / 2**10 < cases(*self.constraints, *asked) <= MOST_TO_TRY:
                raise Unfinished(GAVE_UP)
            return ask("enumerator", budget)

        searches = [Search(name, partial(ask, name), turn, _WEIGHTS[name], n) for name, n in head_starts.items()]
        searches = [each for each in searches if each.name != "enumerator"]
        ahead = budget.tuning.enumerator_head_start  # which still takes less than importing CP-SAT and running it
        searches.insert(
            self._winner != "enumerator", Search("enumerator", enumerating, turn, _WEIGHTS["enumerator"], ahead)
        )
        return Portfolio(searches)

    def _ask(self, kind: str, asked: tuple[Term, ...], question: Callable[[Backend, Budget], T], budget: Budget) -> T:
        # Both solvers are slow to see what five cards cannot be, since that takes counting.
        key, tuning = (kind, asked), budget.tuning
        ahead = {"z3": tuning.z3_head_start, "cpsat": tuning.z3_head_start, "counter": 0}
        if self._winner:
            ahead = {"z3": 0, "counter": 0, "cpsat": 0} | {self._winner: tuning.counter_head_start}
        portfolio: Portfolio[T] = self._open.get(key) or self._searches(question, ahead, asked, budget)
        self._open[key] = portfolio
        answer = portfolio.first(budget)
        del self._open[key]
        self._winner = portfolio.winner if portfolio.winner in _BY_CASES else self._winner
        return answer

    def solve(self, conditions: Sequence[Term], budget: Budget) -> Assignment | None:
        fixed = tuple(conditions)
        return self._ask("solve", fixed, lambda solver, budget: solver.solve(fixed, budget), budget)

    def clash(self, conditions: Sequence[Term], budget: Budget) -> list[Term] | None:
        fixed = tuple(conditions)
        return self._ask("clash", fixed, lambda solver, budget: solver.clash(fixed, budget), budget)

    def maximise(
        self, objective: Term, conditions: Sequence[Term], budget: Budget, start: Assignment | None = None
    ) -> Optimum:
        """A start that does not meet the conditions is left aside."""
        key = ("maximise", objective, *conditions)
        if key not in self._climbs:
            climb = Climb(objective)
            ahead = {"z3": budget.tuning.z3_optimum_head_start} if _is_small(objective) else {}
            ahead |= {"counter": budget.tuning.counter_head_start, "cpsat": budget.tuning.z3_head_start}
            ahead.setdefault("z3", 0)
            fixed = tuple(conditions)

            def question(solver: Backend, budget: Budget) -> Optimum:
                return climb.note(solver.maximise(objective, fixed, budget, climb.start), budget)

            self._climbs[key] = climb, self._searches(question, ahead, (objective, *fixed), budget)
        climb, searches = self._climbs[key]
        if start and start != climb.start and all(evaluate_all([*self.constraints, *conditions], start)):
            climb.start = start
        with suppress(Unfinished):
            optimum = searches.first(budget)
            del self._climbs[key]
            return optimum
        return climb.so_far


class Climb:
    """The best that any search for an optimum has found, and the lowest bound that any has proved."""

    def __init__(self, objective: Term) -> None:
        self._objective = objective
        self.start: Assignment | None = None
        self.so_far = Optimum(None, objective.high, False)

    def note(self, optimum: Optimum, budget: Budget) -> Optimum:
        """Gives a proved one back, and else raises Unfinished."""
        if optimum.proved:
            return optimum
        found = (each.best for each in (self.so_far, optimum) if each.best is not None)
        best = max(found, key=lambda assignment: evaluate(self._objective, assignment), default=None)
        self.so_far = Optimum(best, min(self.so_far.bound, optimum.bound), False)
        raise Unfinished(GAVE_UP if budget.left else OUT_OF_TIME)


def _is_small(*roots: Term) -> bool:
    return cases(*roots) <= FEW_ASSIGNMENTS


def cases(*roots: Term) -> int:
    return prod(each.high - each.low + 1 for each in variables_of(*roots))
