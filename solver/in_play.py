"""Answers over play: by listing where the situations are few, and else by whichever method gets there first."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, TypeVar

from ..model.expressions import Expr
from ..model.limits import Budget, Unfinished
from ..model.monitors import with_monitors
from ..model.rulebook import Rulebook
from ..model.source import InternalError
from ..model.undefined import Fault
from ..model.values import Number, Value
from .analysis.restore import restored
from .analysis.slicing import named_slice
from .answers import Bounded, Example, Proved, Race, Situations, SolverName
from .engines.explicit.search import Explicit
from .engines.explicit.simulator import Walks
from .portfolio import first_to_answer

if TYPE_CHECKING:
    from .engines.symbolic.search import Symbolic

T = TypeVar("T")
FEW_SITUATIONS = 4_000  # are always listed
SOME_SITUATIONS = 60_000  # are listed while it looks as if that will be all
NARROW = 0.5  # the share of the situations found whose moves are known, in a game that has stopped fanning out
TOO_MANY = "there are too many situations to list"
SHORT_LINE = 12  # moves
SHORTENING = 1.0  # seconds
FIRST_LOOK = 3.0  # seconds of listing before other methods get a turn
HEAD_START = 6.0  # seconds for induction before the others do
WRITING_OUT = 3.0  # seconds in which the rules have to be written out as terms, for induction to go first


class _Shared:
    """What does not depend on which `ever` is being watched."""

    def __init__(self, rulebook: Rulebook, solver: SolverName, tidy: bool) -> None:
        asked = [c for c in rulebook.claims.values() if c.scene == rulebook.scene and c.kind not in ("odds", "mean")]
        self.rulebook = with_monitors(
            rulebook, *(part for c in asked for part in (c.given, c.subject, *(c.over or ())))
        )
        self.solver = solver
        self.tidy = tidy
        self.is_large = False
        self.writes_out: bool | None = None
        self.winners: dict[str, str] = {}  # the method that last answered each kind of question

    @cached_property
    def symbolic(self) -> "Symbolic":
        from .engines.symbolic.search import Symbolic

        return Symbolic(self.rulebook, self.solver, self.tidy)


class InPlay:
    """Both `Situations` and `Play`. `twin` is for the same rulebook, watching other `ever`s."""

    def __init__(self, rulebook: Rulebook, solver: SolverName, tidy: bool = True, twin: "InPlay | None" = None) -> None:
        self.rulebook = rulebook
        self.tidy = tidy
        self.listed = Explicit(rulebook)
        self.walks = Walks(rulebook)
        self._looked = False
        self._slices: dict[object, Explicit] = {}
        fits = twin and rulebook.state.keys() <= twin._shared.rulebook.state.keys()
        self._shared: _Shared = twin._shared if twin and fits else _Shared(rulebook, solver, tidy)

    @property
    def symbolic(self) -> "Symbolic":
        return self._shared.symbolic

    def other_than(self, engines: tuple[str, ...]) -> Situations | None:
        graph = self.listed.graph
        if "executor" not in engines:
            return self.listed if graph.complete else None
        # In a long game, induction would seldom finish in the time that a second opinion gets.
        is_short = len(graph.states) < FEW_SITUATIONS and (graph.depth(len(graph.states)) or 0) <= SHORT_LINE
        return self.symbolic if is_short or self._shared.solver != "auto" else None

    def is_small(self, budget: Budget) -> bool:
        """Whether every situation is listed, after a first look."""
        graph = self.listed.graph
        if not self._looked and not self._shared.is_large:
            budget = budget.share(0.3, at_most=FIRST_LOOK)
            self._looked = budget.left > FIRST_LOOK / 3
            with suppress(Unfinished):
                while not graph.complete:
                    found = len(graph.states)
                    if found >= (SOME_SITUATIONS if graph.expanded > NARROW * found else FEW_SITUATIONS):
                        self._looked = True
                        break
                    graph.grow(budget)
            self._shared.is_large = self._looked and not graph.complete
        return graph.complete

    def _writes_out(self, budget: Budget) -> bool:
        if self._shared.writes_out is None:
            symbolic, self._shared.writes_out = self.symbolic, False
            with suppress(Unfinished):
                self._shared.writes_out = bool(symbolic.reach(budget.share(0.3, at_most=WRITING_OUT)))
        return self._shared.writes_out

    def _answer(
        self,
        kind: str,
        ask: Callable[["Explicit | Symbolic", Budget], T],
        budget: Budget,
        *,
        highest: bool = True,
        **more: Callable[[Budget], T],
    ) -> T:
        if self.is_small(budget):
            return ask(self.listed, budget)
        winners = self._shared.winners
        methods: dict[str, Callable[[Budget], T]] = {**more, "listing": partial(ask, self.listed)}
        methods["induction"] = lambda turn: ask(self.symbolic, turn)
        if kind not in winners and kind not in ("count", "values") and self._writes_out(budget):
            winners[kind] = "induction"
        first = winners.get(kind, next(iter(methods)))
        methods = {first: methods[first], **methods}
        if first == "induction":
            head_start = budget.share(0.85, at_most=HEAD_START)
            methods[first] = lambda turn: ask(self.symbolic, max(turn, head_start, key=attrgetter("at")))
        name, answer = first_to_answer(methods, budget, highest)
        if name != "walking":
            winners[kind] = name
        return answer

    def _slice(self, *exprs: Expr) -> Explicit:
        name, cut = named_slice(self.rulebook, *exprs)
        if len({*cut.state, *cut.choices, *cut.dice}) == len(
            {*self.rulebook.state, *self.rulebook.choices, *self.rulebook.dice}
        ):
            raise Unfinished(TOO_MANY)
        if name not in self._slices:
            self._slices = {name: Explicit(cut)}  # one at a time, to stay under the memory cap
        return self._slices[name]

    def _whole(self, example: Example) -> Example:
        return replace(example, line=restored(self.rulebook, example.line))

    def reaches(self, condition: Expr, budget: Budget) -> bool:
        return self._find(condition, budget, tidy=False).value is not None

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        found = self._find(condition, budget, self.tidy)
        if found.value is None or found.value.shortest or not self.tidy or len(found.value.line.moves) > SHORT_LINE:
            return found
        # Listing gives the shortest line, if it has come far enough or soon can.
        graph = self.listed.graph
        if (graph.depth(len(graph.states)) or 0) + 1 >= len(found.value.line.moves):
            with suppress(Unfinished):
                exact = self.listed.find(condition, budget.share(0.2, at_most=SHORTENING))
                if exact.value is None:
                    raise InternalError("Listing rules out a situation that the executor has reached.")
                return exact
        return found

    def _find(self, condition: Expr, budget: Budget, tidy: bool) -> Proved[Example | None]:
        def exactly(engine: "Explicit | Symbolic", until: Budget) -> Proved[Example | None]:
            return (
                engine.find(condition, until) if isinstance(engine, Explicit) else engine.find(condition, until, tidy)
            )

        def walking(until: Budget) -> Proved[Example | None]:
            example = self.walks.find(condition, until.share(0.45))
            if example is None:
                raise Unfinished(TOO_MANY)
            return Proved(example, "playing it out", ("executor",))

        def slicing(until: Budget) -> Proved[Example | None]:
            found = _on_slice(self._slice(condition).find(condition, until))
            return replace(found, value=found.value and self._whole(found.value))

        return self._answer("find", exactly, budget, walking=walking, slicing=slicing)

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        def walking(until: Budget) -> Proved[tuple[Number, Example] | None]:
            raise Bounded(TOO_MANY, self.walks.best(subject, given, highest, until.share(0.45)), None)

        def slicing(until: Budget) -> Proved[tuple[Number, Example] | None]:
            try:
                found = _on_slice(self._slice(subject, given).optimum(subject, given, highest, until))
            except Bounded as partly:
                partly.best = partly.best and (partly.best[0], self._whole(partly.best[1]))
                raise
            return replace(found, value=found.value and (found.value[0], self._whole(found.value[1])))

        return self._answer(
            "optimum",
            lambda engine, until: engine.optimum(subject, given, highest, until),
            budget,
            highest=highest,
            slicing=slicing,
            walking=walking,
        )

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        return self._answer(
            "values",
            lambda engine, until: engine.values(subject, given, until),
            budget,
            slicing=lambda until: _on_slice(self._slice(subject, given).values(subject, given, until)),
        )

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        def slicing(until: Budget) -> Proved[int]:
            if over is None:
                raise Unfinished(TOO_MANY)
            return _on_slice(self._slice(condition, *over).count(condition, over, until))

        return self._answer(
            "count", lambda engine, until: engine.count(condition, over, until), budget, slicing=slicing
        )

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        return self._gather("faults", lambda engine, until: engine.faults(until), itemgetter(0), budget)

    def races(self, budget: Budget) -> Iterator[Race]:
        return self._gather(
            "races", lambda e, until: e.races(until), lambda race: frozenset((race.first, race.second)), budget
        )

    def _gather(
        self,
        kind: str,
        each: Callable[["Explicit | Symbolic | Walks", Budget], Iterator[T]],
        identity: Callable[[T], object],
        budget: Budget,
    ) -> Iterator[T]:
        """All that any method finds, until one of them has proved that there is no more."""
        found: dict[object, T] = {}

        def collect(engine: "Explicit | Symbolic | Walks", until: Budget) -> None:
            for item in each(engine, until):
                if engine is not self.walks or identity(item) not in found:
                    found[identity(item)] = item

        def walking(until: Budget) -> None:
            collect(self.walks, until.share(0.45))
            raise Unfinished(TOO_MANY)

        try:
            self._answer(kind, collect, budget, walking=walking)
        except Unfinished:
            yield from found.values()
            raise
        yield from found.values()

    def stuck(self, budget: Budget) -> Example | None:
        def walking(until: Budget) -> Example:
            example = self.walks.stuck(until.share(0.45))
            if example is None:
                raise Unfinished(TOO_MANY)
            return example

        return self._on_bare_play("stuck", lambda engine, until: engine.stuck(until), budget, walking=walking)

    def endless(self, budget: Budget) -> Example | None:
        return self._on_bare_play("endless", lambda engine, until: engine.endless(until), budget)

    def _on_bare_play(
        self,
        kind: str,
        ask: Callable[["Explicit | Symbolic", Budget], Example | None],
        budget: Budget,
        **more: Callable[[Budget], Example | None],
    ) -> Example | None:
        def slicing(until: Budget) -> Example | None:
            example = ask(self._slice(), until)
            return example and self._whole(example)

        return self._answer(kind, ask, budget, highest=True, **more, slicing=slicing)

    def unused(self, budget: Budget) -> tuple[list[str], list[str]]:
        def walking(until: Budget) -> tuple[list[str], list[str]]:
            actions, triggers = self.walks.used(until.share(0.45))
            if len(actions) + len(triggers) < len(self.rulebook.actions) + len(self.rulebook.triggers):
                raise Unfinished(TOO_MANY)
            return [], []

        return self._answer("unused", lambda engine, until: engine.unused(until), budget, walking=walking)


def _on_slice(proved: Proved[T]) -> Proved[T]:
    return replace(proved, method=f"{proved.method}, of the state that bears on it")
