"""An optimum or an example that the solvers find hard: they take turns with local search and with branch and cut.

All three share the best set-up so far and the lowest bound, and the question is answered when those meet.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ....model.built_ins import Connected, Neighbours
from ....model.expressions import Apply, Compare, Expr
from ....model.limits import OUT_OF_TIME, Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.source import InternalError
from ....model.traversal import walk
from ....model.values import Number
from ....model.witness import Line
from ...answers import Bounded, Example, Proved
from ...portfolio import Once, Portfolio, Search
from ...terms.context import Context
from ...terms.factory import Terms
from ...terms.problem import Problem, posed
from ...terms.setups import Setups
from ...terms.term import Assignment
from .solvers import GAVE_UP

if TYPE_CHECKING:
    from ..local.annealer import Annealer
    from ..relaxed.branching import BranchAndCut

Best = tuple[Number, Example] | None
Solve = Callable[[Example | None, Budget], Proved[Best]]  # the solvers' turn, with a hint
SOLVING, ANNEALING, CUTTING = "solving the rules", "annealing", "branch-and-cut"


class Source(ABC):
    """What turns a question on a rulebook into a problem, and an assignment back into an example."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook

    @abstractmethod
    def problem(self, subject: Expr | None, sign: int, given: Expr, budget: Budget) -> Problem: ...

    @abstractmethod
    def example(self, found: Assignment, budget: Budget) -> Example: ...

    def assignment(self, example: Example, budget: Budget) -> Assignment:
        """For an example of the solvers', if they take part."""
        raise NotImplementedError


class Whole(Source):
    """The set-ups, lowered once more with their networks kept whole."""

    _context: Context | None = None
    _setups: Setups | None = None

    def setups(self, budget: Budget) -> Setups:
        context = self._context = self._context or Context(self.rulebook, budget, Terms(keeps_networks=True))
        context.budget = budget
        self._setups = self._setups or Setups(context)
        return self._setups

    def problem(self, subject: Expr | None, sign: int, given: Expr, budget: Budget) -> Problem:
        setups = self.setups(budget)
        wanted = setups.terms.truth(setups.lowering.lower(given, {})[0].top)
        value = setups.lowering.lower(subject, {})[0] if subject else None
        cells = {cell: term for cell, (term, _) in setups.variables.items()}
        return posed(setups.terms, value, sign, wanted, setups.started, cells, self.rulebook.board)

    def example(self, found: Assignment, budget: Budget) -> Example:
        return Example(Line(self.setups(budget).setup(found)))

    def assignment(self, example: Example, budget: Budget) -> Assignment:
        return self.setups(budget).assignment(example.line.setup)


def scores_in(subject: Expr | None, given: Expr) -> list[Expr]:
    """The subject, or else the comparisons that may ask for a high score."""
    return [subject] if subject else [n for n in walk(given) if isinstance(n, Compare) and n.op not in ("==", "!=")]


class Rivals:
    """For the best value of the subject; without one, for any set-up that meets `given`."""

    def __init__(self, source: Source, subject: Expr | None, given: Expr, highest: bool, solve: Solve | None) -> None:
        self._source, self._subject, self._given, self._solve = source, subject, given, solve
        self._sign = 1 if highest else -1
        self._best: Best = None
        self._bound: Number | None = None
        self._finder = self._bounder = ""
        self._answer: Proved[Best] | None = None
        self._problem = Once(partial(source.problem, subject, self._sign, given))
        self._annealer: Annealer | None = None
        self._cutter: BranchAndCut | None = None
        self._searches: list[Search[None]] = []

    def run(self, budget: Budget) -> Proved[Best]:
        """Where none can go on, the limit that the solvers met is the one to tell."""
        if not self._searches:
            turns = {"solver": self._solving, ANNEALING: self._annealing, CUTTING: self._cutting}
            self._searches = [Search(name, turn, budget.tuning.solver_turn) for name, turn in turns.items()]
        with suppress(Unfinished):
            for _ in self._portfolio.turns(budget):
                if self._answer:
                    return self._answer
                self._reweigh(budget)
        stop = self._searches[0].stop
        reason = stop.reason if stop and self._searches[0] not in self._portfolio.open else OUT_OF_TIME
        if self._portfolio.open and reason != OUT_OF_TIME:
            reason = f"{OUT_OF_TIME}, and {reason}"
        raise (
            Unfinished(reason)
            if (self._best, self._bound) == (None, None)
            else Bounded(reason, self._best, self._bound)
        )

    @cached_property
    def _portfolio(self) -> Portfolio[None]:
        return Portfolio(self._searches)

    @cached_property
    def _networks(self) -> set[type]:
        book = self._source.rulebook
        rules = (part for rule in book.requirements for part in (rule.when, rule.require))
        read = book.reach(self._subject, self._given, *rules)
        return {type(node.function) for node in read if isinstance(node, Apply)} - {Neighbours}

    @cached_property
    def _is_suited(self) -> bool:
        """A score over networks. The solvers are better at all else, and `connected` has a search of its own."""
        return self._solve is None or bool(self._networks - {Connected} and scores_in(self._subject, self._given))

    def _reweigh(self, budget: Budget) -> None:
        (solving, annealing, cutting), tuning = self._searches, budget.tuning
        solving.head_start = tuning.before_annealing / (4 if self._is_suited else 1)
        solving.weight = 1 if self._is_suited else tuning.plain_solving_weight
        is_stale = self._annealer is not None and self._annealer.idle > tuning.staleness * self._annealer.busy
        annealing.weight = tuning.annealing_weight / (1 if not is_stale else 1.5 if self._is_suited else 4)
        is_stale = self._cutter is not None and self._cutter.idle > tuning.staleness * self._cutter.busy
        cutting.weight = tuning.branching_weight if self._is_suited and not is_stale else 1

    def _note(self, engine: str, best: Best, bound: Number | None) -> None:
        sign = self._sign
        if best is not None and (self._best is None or sign * best[0] > sign * self._best[0]):
            self._best, self._finder = best, engine
        if bound is not None and (self._bound is None or sign * bound < sign * self._bound):
            self._bound, self._bounder = bound, engine
        if self._best is not None and self._subject is None:
            self._answer = Proved(self._best, SOLVING, (self._finder,))
        elif self._best is not None and self._bound is not None and sign * self._bound <= sign * self._best[0]:
            if self._bound != self._best[0]:
                raise InternalError(f"A set-up that {self._finder} found beats the bound of {self._bounder}.")
            self._answer = Proved(self._best, SOLVING, tuple(dict.fromkeys((self._bounder, self._finder))))

    def _solving(self, budget: Budget) -> None:
        if self._solve is None:
            raise Unfinished(GAVE_UP)
        try:
            answer = self._solve(self._best[1] if self._best else None, budget)
        except Bounded as partly:
            self._note("solver", partly.best, partly.bound)
            if not self._answer:
                raise
            return
        if self._best is not None and (answer.value is None or self._sign * (self._best[0] - answer.value[0]) > 0):
            raise InternalError(f"A set-up that {self._finder} found beats the optimum of {answer.engines[0]}.")
        self._answer = answer

    def _posed(self, budget: Budget) -> Problem:
        """It has the best that anyone has found."""
        with budget.turn(max(budget.left, budget.tuning.native_room)):  # it would start afresh
            problem = self._problem.get(budget)
        problem.terms.budget = budget
        if self._subject is None and problem.value.top.is_const and not self._networks:
            raise Unfinished("no score is asked for")
        if self._best is not None and (problem.floor is None or problem.floor < self._sign * self._best[0]):
            problem.offer(self._source.assignment(self._best[1], budget))
        return problem

    def _found(self, problem: Problem, budget: Budget) -> Best:
        if problem.best is None or problem.floor is None:
            return None
        return self._sign * problem.floor, self._source.example(problem.best, budget)

    def _annealing(self, budget: Budget) -> None:
        problem, tuning = self._posed(budget), budget.tuning
        from ..local.annealer import Annealer  # it imports wasmtime

        if self._annealer is None:
            with budget.turn(max(budget.left, tuning.native_room)):
                self._annealer = Annealer(problem, budget)
        annealer, is_alone = self._annealer, len(self._portfolio.open) == 1
        patience = min(tuning.annealing_patience * len(annealer.variables) ** 2, tuning.most_annealing_patience)
        while not self._answer:
            if annealer.advance(budget):
                self._note(ANNEALING, self._found(problem, budget), None)
            elif is_alone and annealer.idle > max(patience, 4 * tuning.staleness * annealer.busy) and budget.left:
                raise Unfinished("local search finds nothing better")

    def _cutting(self, budget: Budget) -> None:
        problem = self._posed(budget)
        from ..relaxed.branching import BranchAndCut  # it imports NumPy and OR-Tools

        if self._cutter is None:
            with budget.turn(max(budget.left, budget.tuning.native_room)), budget.up_to_its_limits():
                self._cutter = BranchAndCut(problem, budget)
        if self._cutter is None:
            raise Unfinished("the rules do not suit a linear program")
        while not self._answer:
            bound = self._cutter.advance(budget)
            if problem.best is not None and (self._best is None or problem.floor != self._sign * self._best[0]):
                self._note(CUTTING, self._found(problem, budget), None)
            if bound is None and self._best is None:
                self._answer = Proved(None, SOLVING, (CUTTING,))
            elif self._subject is not None:
                self._note(CUTTING, None, self._sign * (problem.floor or 0 if bound is None else bound))
