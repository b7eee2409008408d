"""Picks the engines for one rulebook, and has a second engine confirm what no replay can check."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ..model.expressions import Compare, Expr, Not, all_of, any_of, const
from ..model.limits import Deadline, Unfinished
from ..model.rulebook import Rulebook
from ..model.source import InternalError
from ..model.undefined import Fault
from ..model.values import Number, Value, key_count
from .in_play import InPlay
from .listed import Listed
from .over_regions import FEW_SPACES
from .situations import Example, Proved, Situations, SolverName
from .static import COUNTING, Static, has_play

T = TypeVar("T")
FEW_SETUPS = 5000
FEW_VALUES = 12
CONFIRMING = 1.0  # seconds for one second opinion


class Auto:
    """A `Situations`. With `careful` off it seeks no second opinion and does not tidy its examples.

    `twin` is for the same rulebook under other readings, with the very same set-ups; with play, under the same
    readings but watching other `ever`s.
    """

    def __init__(
        self, rulebook: Rulebook, solver: SolverName = "auto", *, careful: bool = True, twin: "Auto | None" = None
    ) -> None:
        self.rulebook = rulebook
        self.solver = solver
        self.careful = careful
        self.play: InPlay | None = (
            InPlay(rulebook, solver, careful, twin.play if twin else None) if has_play(rulebook) else None
        )
        self._static: dict[SolverName, Static] = {}
        if twin and not self.play and solver in twin._static:
            self._static[solver] = twin._static[solver].reread(rulebook)
        self._listed: Listed | None = None
        self._too_slow: set[str] = set()

    def static(self, deadline: Deadline, solver: SolverName | None = None) -> Static:
        """The set-ups alone, which without play are the situations."""
        solver = solver or self.solver
        if solver not in self._static:
            self._static[solver] = Static(self.rulebook, solver, deadline, tidy=self.careful and solver == self.solver)
        return self._static[solver]

    def _first(self, deadline: Deadline) -> Situations:
        return self.play or self.static(deadline)

    def _second(self, first: Proved[T], deadline: Deadline) -> Situations | None:
        engines = first.engines
        if self.play:
            return self.play.other_than(engines)
        if self._listed is None and self._few_setups():
            self._listed = Listed(self.rulebook)
        # Both solvers would be given what the simplifier gave, and neither can follow the region search far.
        is_far = "region" in engines and sum(1 for _ in self.rulebook.setup_cells()) > FEW_SPACES
        if self._listed is not None or is_far or first.method == COUNTING or "simplifier" in engines:
            return self._listed
        return self.static(deadline, "cpsat" if {"z3", "counter"} & {*engines} else "z3")

    def _few_setups(self) -> bool:
        setup = [variable.domain for _, variable in self.rulebook.setup_cells()]
        return len(setup) < 64 and key_count(setup) <= FEW_SETUPS

    def _confirmed(
        self, first: Proved[T], topic: str, agrees: Callable[[Situations, Deadline], Proved[bool]], deadline: Deadline
    ) -> Proved[T]:
        if not self.careful or topic in self._too_slow:
            return first
        deadline = deadline.share(0.2, at_most=CONFIRMING)
        try:
            engine = self._second(first, deadline)
            second = None if engine is None else agrees(engine, deadline)
        except Unfinished:
            self._too_slow.add(topic)
            return first
        return first if second is None else self._seconded(first, second, topic)

    def _ruled_out(self, first: Proved[T], topic: str, condition: Expr, deadline: Deadline) -> Proved[T]:
        return self._tried(first, topic, {condition: False}, deadline) or self._confirmed(
            first, topic, lambda engine, until: _is(engine.find(condition, until), None), deadline
        )

    def _tried(self, first: Proved[T], topic: str, can: Mapping[Expr, bool], deadline: Deadline) -> Proved[T] | None:
        """The counter is asked before CP-SAT, which takes longer to import than most rulebooks take to check."""
        if (
            not self.careful
            or self.play
            or first.engines != ("z3",)
            or self._few_setups()
            or "trials" in self._too_slow
        ):
            return None
        deadline = deadline.share(0.1, at_most=CONFIRMING)
        try:
            agrees = all(self.static(deadline).can_hold(each, deadline) == holds for each, holds in can.items())
        except Unfinished:
            self._too_slow.add("trials")
            return None
        return self._seconded(first, Proved(agrees, COUNTING, ("counter",)), topic)

    def _seconded(self, first: Proved[T], second: Proved[bool], topic: str) -> Proved[T]:
        if not second.value:
            raise InternalError(
                f"{first.engines[0]} and {second.engines[0]} disagree on {topic} in {self.rulebook.file}."
            )
        return replace(first, engines=tuple(dict.fromkeys((*first.engines, *second.engines))))

    def search(self, condition: Expr, deadline: Deadline) -> Proved[Example | None]:
        """`find` with no second opinion."""
        return self._first(deadline).find(condition, deadline)

    def find(self, condition: Expr, deadline: Deadline) -> Proved[Example | None]:
        first = self.search(condition, deadline)
        return first if first.value else self._ruled_out(first, "an impossibility", condition, deadline)

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, deadline: Deadline
    ) -> Proved[tuple[Number, Example] | None]:
        first = self._first(deadline).optimum(subject, given, highest, deadline)
        if first.value is not None:
            given = all_of(given, Compare(">" if highest else "<", subject, const(first.value[0])))
        return self._ruled_out(first, "an optimum", given, deadline)

    def values(self, subject: Expr, given: Expr, deadline: Deadline) -> Proved[set[Value]]:
        first = self._first(deadline).values(subject, given, deadline)
        if len(first.value) <= FEW_VALUES:
            each = [Compare("==", subject, const(value)) for value in sorted(first.value, key=repr)]
            can = {all_of(given, Not(any_of(*each))): False} | {all_of(given, one): True for one in each}
            if tried := self._tried(first, "values", can, deadline):
                return tried
        return self._confirmed(first, "values", lambda s, d: _is(s.values(subject, given, d), first.value), deadline)

    def count(self, condition: Expr, over: Sequence[Expr] | None, deadline: Deadline) -> Proved[int]:
        first = self._first(deadline).count(condition, over, deadline)
        return self._confirmed(first, "a count", lambda s, d: _is(s.count(condition, over, d), first.value), deadline)

    def faults(self, deadline: Deadline) -> Iterator[tuple[Fault, Example]]:
        return self._first(deadline).faults(deadline)


def _is(second: Proved[object], value: object) -> Proved[bool]:
    return Proved(second.value == value, second.method, second.engines)
