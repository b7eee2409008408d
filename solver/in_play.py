"""Answers over play: by listing where the situations are few, and else by whichever method gets there first."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from operator import itemgetter
from typing import TYPE_CHECKING, TypeVar

from ..model.expressions import Expr
from ..model.limits import Deadline, Unfinished
from ..model.rulebook import Rulebook
from ..model.source import InternalError
from ..model.undefined import Fault
from ..model.values import Number, Value
from .explore_walks import Walks
from .listed import Listed
from .portfolio import first_to_answer
from .situations import Bounded, Example, Proved, Race, Situations, SolverName
from .slicing import restored, sliced

if TYPE_CHECKING:
    from .unrolled.search import Unrolled

T = TypeVar("T")
FEW_SITUATIONS = 20_000
TOO_MANY = "there are too many situations to list"
SHORT_LINE = 12  # moves
FIRST_LOOK = 1.0  # seconds of listing before other methods get a turn


class InPlay:
    """Both `Situations` and `Play`."""

    def __init__(self, rulebook: Rulebook, solver: SolverName, tidy: bool = True) -> None:
        self.rulebook = rulebook
        self.solver = solver
        self.tidy = tidy
        self.listed = Listed(rulebook)
        self.walks = Walks(rulebook)
        self._looked = False
        self._slices: dict[frozenset[str], Listed] = {}
        self._winner = "listing" if solver == "auto" else "unrolling"

    @cached_property
    def unrolled(self) -> "Unrolled":
        from .unrolled.search import Unrolled

        return Unrolled(self.rulebook, self.solver, self.tidy)

    def other_than(self, engines: tuple[str, ...]) -> Situations | None:
        return self.unrolled if "executor" in engines else self.listed if self.listed.graph.complete else None

    def _is_small(self, deadline: Deadline) -> bool:
        graph = self.listed.graph
        if not self._looked:
            self._looked, deadline = True, deadline.share(0.5, at_most=FIRST_LOOK)
            with suppress(Unfinished):
                while not graph.complete and len(graph.states) < FEW_SITUATIONS:
                    graph.grow(deadline)
        return graph.complete

    def _answer(
        self,
        ask: Callable[["Listed | Unrolled", Deadline], T],
        deadline: Deadline,
        *,
        highest: bool = True,
        **more: Callable[[Deadline], T],
    ) -> T:
        if self._is_small(deadline):
            return ask(self.listed, deadline)
        methods = {
            "listing": lambda until: ask(self.listed, until),
            "unrolling": lambda until: ask(self.unrolled, until),
        }
        in_order = {self._winner: methods[self._winner], **more, **methods}
        if "walking" in more:
            in_order = {"walking": more["walking"], **in_order}
        name, answer = first_to_answer(in_order, deadline, highest)
        self._winner = name if name in methods else self._winner
        return answer

    def _slice(self, *exprs: Expr) -> Listed:
        cut = sliced(self.rulebook, *exprs)
        kept = frozenset((*cut.state, *cut.choices, *cut.dice))
        if len(kept) == len(self.rulebook.state) + len(self.rulebook.choices) + len(self.rulebook.dice):
            raise Unfinished(TOO_MANY)
        if kept not in self._slices:
            self._slices = {kept: Listed(cut)}  # one at a time, to stay under the memory cap
        return self._slices[kept]

    def _whole(self, example: Example) -> Example:
        return replace(example, line=restored(self.rulebook, example.line))

    def reaches(self, condition: Expr, deadline: Deadline) -> bool:
        return self._find(condition, deadline).value is not None

    def find(self, condition: Expr, deadline: Deadline) -> Proved[Example | None]:
        found = self._find(condition, deadline)
        if found.value is None or found.value.shortest or not self.tidy or len(found.value.line.moves) > SHORT_LINE:
            return found
        # A walk's line is seldom the shortest, and the exact methods may find that one quickly.
        methods = {"listing": partial(self.listed.find, condition), "unrolling": partial(self.unrolled.find, condition)}
        with suppress(Unfinished):
            exact = first_to_answer(methods, deadline.share(0.3, at_most=FIRST_LOOK))[1]
            if exact.value is None:
                raise InternalError(f"{exact.engines[0]} rules out a situation that the executor has reached.")
            return exact if exact.value.shortest else found
        return found

    def _find(self, condition: Expr, deadline: Deadline) -> Proved[Example | None]:
        def walking(until: Deadline) -> Proved[Example | None]:
            example = self.walks.find(condition, until.share(0.45))
            if example is None:
                raise Unfinished(TOO_MANY)
            return Proved(example, "playing it out", ("executor",))

        def slicing(until: Deadline) -> Proved[Example | None]:
            found = _on_slice(self._slice(condition).find(condition, until))
            return replace(found, value=found.value and self._whole(found.value))

        return self._answer(
            lambda engine, until: engine.find(condition, until), deadline, walking=walking, slicing=slicing
        )

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, deadline: Deadline
    ) -> Proved[tuple[Number, Example] | None]:
        def walking(until: Deadline) -> Proved[tuple[Number, Example] | None]:
            raise Bounded(TOO_MANY, self.walks.best(subject, given, highest, until.share(0.45)), None)

        def slicing(until: Deadline) -> Proved[tuple[Number, Example] | None]:
            try:
                found = _on_slice(self._slice(subject, given).optimum(subject, given, highest, until))
            except Bounded as partly:
                partly.best = partly.best and (partly.best[0], self._whole(partly.best[1]))
                raise
            return replace(found, value=found.value and (found.value[0], self._whole(found.value[1])))

        return self._answer(
            lambda engine, until: engine.optimum(subject, given, highest, until),
            deadline,
            highest=highest,
            slicing=slicing,
            sampling=walking,
        )

    def values(self, subject: Expr, given: Expr, deadline: Deadline) -> Proved[set[Value]]:
        return self._answer(
            lambda engine, until: engine.values(subject, given, until),
            deadline,
            slicing=lambda until: _on_slice(self._slice(subject, given).values(subject, given, until)),
        )

    def count(self, condition: Expr, over: Sequence[Expr] | None, deadline: Deadline) -> Proved[int]:
        def slicing(until: Deadline) -> Proved[int]:
            if over is None:
                raise Unfinished(TOO_MANY)
            return _on_slice(self._slice(condition, *over).count(condition, over, until))

        return self._answer(lambda engine, until: engine.count(condition, over, until), deadline, slicing=slicing)

    def faults(self, deadline: Deadline) -> Iterator[tuple[Fault, Example]]:
        return self._gather(lambda engine, until: engine.faults(until), itemgetter(0), deadline)

    def races(self, deadline: Deadline) -> Iterator[Race]:
        return self._gather(
            lambda e, until: e.races(until), lambda race: frozenset((race.first, race.second)), deadline
        )

    def _gather(
        self,
        each: Callable[["Listed | Unrolled | Walks", Deadline], Iterator[T]],
        identity: Callable[[T], object],
        deadline: Deadline,
    ) -> Iterator[T]:
        """All that any method finds, until one of them has proved that there is no more."""
        found: dict[object, T] = {}

        def collect(engine: "Listed | Unrolled | Walks", until: Deadline) -> None:
            for item in each(engine, until):
                if engine is not self.walks or identity(item) not in found:
                    found[identity(item)] = item

        def walking(until: Deadline) -> None:
            collect(self.walks, until.share(0.45))
            raise Unfinished(TOO_MANY)

        try:
            self._answer(collect, deadline, sampling=walking)
        except Unfinished:
            yield from found.values()
            raise
        yield from found.values()

    def stuck(self, deadline: Deadline) -> Example | None:
        def walking(until: Deadline) -> Example:
            example = self.walks.stuck(until.share(0.45))
            if example is None:
                raise Unfinished(TOO_MANY)
            return example

        return self._on_bare_play(lambda engine, until: engine.stuck(until), deadline, sampling=walking)

    def endless(self, deadline: Deadline) -> Example | None:
        return self._on_bare_play(lambda engine, until: engine.endless(until), deadline)

    def _on_bare_play(
        self,
        ask: Callable[["Listed | Unrolled", Deadline], Example | None],
        deadline: Deadline,
        sampling: Callable[[Deadline], Example | None] | None = None,
    ) -> Example | None:
        def slicing(until: Deadline) -> Example | None:
            example = ask(self._slice(), until)
            return example and self._whole(example)

        if sampling is None:
            return self._answer(ask, deadline, slicing=slicing)
        return self._answer(ask, deadline, slicing=slicing, sampling=sampling)

    def unused(self, deadline: Deadline) -> tuple[list[str], list[str]]:
        def walking(until: Deadline) -> tuple[list[str], list[str]]:
            actions, triggers = self.walks.used(until.share(0.45))
            if len(actions) + len(triggers) < len(self.rulebook.actions) + len(self.rulebook.triggers):
                raise Unfinished(TOO_MANY)
            return [], []

        return self._answer(lambda engine, until: engine.unused(until), deadline, walking=walking)


def _on_slice(proved: Proved[T]) -> Proved[T]:
    return replace(proved, method=f"{proved.method}, of the state that bears on it")
