"""Picks the engines for one rulebook, and has a second engine confirm what no replay can check."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from ..model.expressions import Compare, Expr, Not, all_of, any_of, const
from ..model.limits import Budget
from ..model.rulebook import Rulebook
from ..model.source import InternalError
from ..model.traversal import Shapes
from ..model.undefined import Fault
from ..model.values import Number, Value, key_count
from .answers import Example, Proved, Situations, SolverName
from .engines.static.over_regions import FEW_SPACES
from .engines.static.rivals import CUTTING
from .engines.static.search import COUNTING, Static, has_play

if TYPE_CHECKING:
    from .engines.explicit.search import Explicit
    from .in_play import InPlay

T = TypeVar("T")
FEW_VALUES = 12


class Auto:
    """A `Situations`. With `careful` off it seeks no second opinion and does not tidy its examples.

    `twin` is for the same rulebook under other readings, with the very same set-ups; with play, under the same
    readings but watching other `ever`s.

    Answers are remembered, so work that a turn cut short can start from its top and soon be back where it stopped.
    """

    def __init__(
        self, rulebook: Rulebook, solver: SolverName = "auto", *, careful: bool = True, twin: "Auto | None" = None
    ) -> None:
        self.rulebook = rulebook
        self.solver = solver
        self.careful = careful
        self.play: InPlay | None = None
        if has_play(rulebook):
            from . import in_play

            self.play = in_play.InPlay(rulebook, solver, careful, twin.play if twin else None)
        self._static: dict[SolverName, Static] = {}
        if twin and not self.play and solver in twin._static:
            self._static[solver] = twin._static[solver].reread(rulebook)
        self._listed: Explicit | None = None
        self._too_slow: set[str] = set()
        self._same = Shapes()
        self._answers: dict[Hashable, Any] = {}

    def static(self, budget: Budget, solver: SolverName | None = None) -> Static:
        """The set-ups alone, which without play are the situations."""
        solver = solver or self.solver
        if solver not in self._static:
            self._static[solver] = Static(self.rulebook, solver, budget, tidy=self.careful and solver == self.solver)
        return self._static[solver]

    def _first(self, budget: Budget) -> Situations:
        return self.play or self.static(budget)

    def _second(self, first: Proved[T], budget: Budget) -> Situations | None:
        engines = first.engines
        if self.play:
            return self.play.other_than(engines, budget)
        if self._listed is None and self._few_setups(budget):
            from .engines.explicit.search import Explicit

            self._listed = Explicit(self.rulebook, careful=False)
        # Both solvers would be given what the simplifier gave, and neither can follow the region search, or cuts, far.
        is_far = bool({"region", CUTTING} & {*engines}) and self.rulebook.setup_size > FEW_SPACES
        if self._listed is not None or is_far or first.method == COUNTING or "simplifier" in engines:
            return self._listed
        return self.static(budget, "cpsat" if {"z3", "counter"} & {*engines} else "z3")

    def _few_setups(self, budget: Budget) -> bool:
        setup = (variable.domain for _, variable in self.rulebook.setup_cells())
        return self.rulebook.setup_size < 64 and key_count(setup) <= budget.tuning.few_setups

    def _confirmed(
        self, first: Proved[T], topic: str, agrees: Callable[[Situations, Budget], Proved[bool]], budget: Budget
    ) -> Proved[T]:
        if not self.careful or topic in self._too_slow:
            return first
        with budget.allowance(budget.tuning.second_opinion):
            engine = self._second(first, budget)
            return first if engine is None else self._seconded(first, agrees(engine, budget), topic)
        self._too_slow.add(topic)
        return first

    def _ruled_out(self, first: Proved[T], topic: str, condition: Expr, budget: Budget) -> Proved[T]:
        return self._tried(first, topic, {condition: False}, budget) or self._confirmed(
            first, topic, lambda engine, until: _is(engine.find(condition, until), None), budget
        )

    def _tried(self, first: Proved[T], topic: str, can: Mapping[Expr, bool], budget: Budget) -> Proved[T] | None:
        """The counter is asked before CP-SAT, which takes longer to import than most rulebooks take to check."""
        if (
            not self.careful
            or self.play
            or first.engines != ("z3",)
            or self._few_setups(budget)
            or "trials" in self._too_slow
        ):
            return None
        with budget.allowance(budget.tuning.second_opinion):
            agrees = all(self.static(budget).can_hold(each, budget) == holds for each, holds in can.items())
            return self._seconded(first, Proved(agrees, COUNTING, ("counter",)), topic)
        self._too_slow.add("trials")
        return None

    def _seconded(self, first: Proved[T], second: Proved[bool], topic: str) -> Proved[T]:
        if not second.value:
            raise InternalError(
                f"{first.engines[0]} and {second.engines[0]} disagree on {topic} in {self.rulebook.file}."
            )
        engines = tuple(dict.fromkeys((*first.engines, *second.engines)))
        return replace(first, engines=engines, audited=first.audited or second.audited)

    def _asked(self, question: Callable[..., T], budget: Budget, *parts: object) -> T:
        key = question, self._same(parts)
        if key not in self._answers:
            self._answers[key] = question(self, *key[1], budget)
        answer: T = self._answers[key]
        return answer

    def search(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        """`find` with no second opinion."""
        return self._asked(Auto._search, budget, condition)

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        return self._asked(Auto._find, budget, condition)

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        return self._asked(Auto._optimum, budget, subject, given, highest)

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        return self._asked(Auto._values, budget, subject, given)

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        return self._asked(Auto._count, budget, condition, None if over is None else tuple(over))

    def _search(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        return self._first(budget).find(condition, budget)

    def _find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        first = self.search(condition, budget)
        return first if first.value else self._ruled_out(first, "an impossibility", condition, budget)

    def _optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        first = self._first(budget).optimum(subject, given, highest, budget)
        if first.value is not None:
            given = all_of(given, Compare(">" if highest else "<", subject, const(first.value[0])))
        return self._ruled_out(first, "an optimum", given, budget)

    def _values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        first = self._first(budget).values(subject, given, budget)
        if len(first.value) <= FEW_VALUES:
            each = [Compare("==", subject, const(value)) for value in sorted(first.value, key=repr)]
            can = {all_of(given, Not(any_of(*each))): False} | {all_of(given, one): True for one in each}
            if tried := self._tried(first, "values", can, budget):
                return tried
        return self._confirmed(first, "values", lambda s, b: _is(s.values(subject, given, b), first.value), budget)

    def _count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        first = self._first(budget).count(condition, over, budget)
        return self._confirmed(first, "a count", lambda s, b: _is(s.count(condition, over, b), first.value), budget)

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        return self._first(budget).faults(budget)


def _is(second: Proved[object], value: object) -> Proved[bool]:
    return Proved(second.value == value, second.method, second.engines)
