"""Explicit-state model checking on the native graph."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import TypeVar

from ....executor.compiler.values import Unsupported
from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.monitors import memory_of
from ....model.source import InternalError
from ....model.undefined import Fault
from ....model.values import Number, Value
from ...answers import PLAYING, Bounded, Example, Proved, Race
from ...portfolio import Once
from ..explicit.audit import Audit
from ..explicit.listing import Listing
from ..explicit.search import shown_cells
from .graph import CAN_STOP, NativeGraph
from .machine import Executable
from .runtime import Program

T = TypeVar("T")
_MOST_ROWS_READ = 1_000_000


class Native:
    """An `Engine`. `starts` lists the set-ups, and knows what goes wrong before the first move."""

    def __init__(self, starts: Listing, *, careful: bool = True, edges: bool = False) -> None:
        self._edges = edges  # are sure to be needed, so listing without them would be wasted
        self.rulebook = starts.rulebook
        self.executable = Once(partial(Executable, self.rulebook))
        self.made: NativeGraph | None = None
        self._starts = starts
        self._careful = careful
        self._graph = Once(lambda budget: NativeGraph(starts, self.executable.get(budget), budget))
        self._finders: dict[Expr, Program] = {}
        self._faults: dict[Fault, Example] = {}
        self._looked_at: set[int] = set()
        self._so_far: dict[tuple[Expr, Expr, bool], tuple[int, tuple[Number, Example] | None]] = {}
        self._audit: Audit | None = None

    def starts(self, budget: Budget) -> Listing:
        while not self._starts.has_starts:
            self._starts.grow(budget)
        return self._starts

    def graph(self, budget: Budget) -> NativeGraph:
        self.starts(budget)
        self.executable.get(budget)
        self.made = self._graph.get(budget)
        if self._edges:
            self.made.keep_edges()
        return self.made

    def explored(self, budget: Budget, *, edges: bool = False) -> NativeGraph:
        graph = self.graph(budget)
        if edges:
            graph.keep_edges()
        while not graph.complete:
            graph.grow(budget)
        self.audit(budget)
        return graph

    def audit(self, budget: Budget) -> Audit:
        if self._audit is None:
            self._audit = Audit(self.graph(budget))
            self._audit.run(budget, thorough=self._careful)
        return self._audit

    def rows(self, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> dict[tuple[Value, ...], int]:
        self.graph(budget).scanner(condition, subjects, budget)  # first, since it may be unsupported
        self.explored(budget)
        return self._rows(condition, subjects, budget)

    def _rows(self, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> dict[tuple[Value, ...], int]:
        """Of the situations that are listed so far."""
        if self.graph(budget).scan(condition, subjects, budget)["rows"] > _MOST_ROWS_READ:
            raise Unsupported("there are too many values to list")
        rows = self.graph(budget).rows(condition, subjects, budget)
        for row, situation in list(rows.items())[:20]:
            self._confirm(situation, condition, subjects, row)
        return rows

    def _confirm(self, situation: int, condition: Expr, subjects: Sequence[Expr], row: Sequence[Value] | None) -> None:
        """That the executor in Python has the same row there, or with None that the condition fails."""
        assert self.made is not None
        game, state = self.made.games[situation], self.made.states[situation]
        game.budget = Budget()
        if (tuple(game.value(each, state) for each in subjects) if game.value(condition, state) else None) != row:
            raise InternalError(f"The two executors disagree on {condition.place.quote or 'a question'}.")

    def proved(self, value: T, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> Proved[T]:
        audit = self.audit(budget)
        audit.confirm(condition, subjects, budget)
        return Proved(value, f"listing all {len(audit.graph.states):,} situations", ("executor",), len(audit.sample))

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        graph = self.graph(budget)
        program = self._finders[condition] = self._finders.get(condition) or graph.finder(condition, budget)
        try:
            while not program["met"] and (program["seen"] < graph.count or not graph.complete):
                if program["seen"] == graph.count:
                    graph.grow(budget)
                else:
                    program.advance("find", budget, graph.count)
        except Unfinished as stop:
            raise type(stop)(stop.reason, depth=graph.depth(program["seen"])) from None
        if program["met"]:
            return Proved(Example(graph.line(program["seen"] - 1)), PLAYING, ("executor",))
        for situation in self.audit(budget).sample:
            self._confirm(situation, condition, (), None)
        return self.proved(None, condition, (), budget)

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        """A listing that is stopped still tells the best that it has come to, each time that it has doubled."""
        key, graph = (subject, given, highest), self.graph(budget)

        def best() -> tuple[Number, Example] | None:
            rows = {value: first for (value,), first in self._rows(given, (subject,), budget).items()}
            value = (max if highest else min)((each for each in rows if not isinstance(each, str)), default=None)
            return None if value is None else (value, Example(graph.line(rows[value])))

        graph.scanner(given, (subject,), budget)  # first, since it may be unsupported
        try:
            self.explored(budget)
        except Unfinished as stop:
            looked_at, found = self._so_far.get(key, (0, None))
            if graph.count > looked_at * (1 if graph.is_full else 2) and not budget.is_over:
                found = best()
                self._so_far[key] = graph.count, found
            if found is None:
                raise
            raise Bounded(stop.reason, found, None) from None
        return self.proved(best(), given, (subject,), budget)

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        return self.proved({value for (value,) in self.rows(given, (subject,), budget)}, given, (subject,), budget)

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        over = shown_cells(self.rulebook) if over is None and memory_of(self.rulebook) else over
        self.graph(budget).scanner(condition, over or (), budget)
        program = self.explored(budget).scan(condition, over or (), budget)
        return self.proved(program["met" if over is None else "rows"], condition, over or (), budget)

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        """One situation for each site shows all its faults."""
        graph = self.graph(budget)
        yield from ((fault, Example(line)) for fault, line in list(self._starts.faults.items()))
        yield from list(self._faults.items())
        while True:
            for situation in (each for each in graph.faulty if each not in self._looked_at):
                yield from self._faults_of(situation, budget)
            if graph.complete:
                break
            for _ in range(16):
                if not graph.complete:
                    graph.grow(budget)
        self.audit(budget)
        codes = {each.code for each in self.rulebook.known} & {fault.hazard.code for fault in self._faults}
        if "endless" in codes:
            raise Unsupported("accepted circles of triggers have to be told from others")

    def _faults_of(self, situation: int, budget: Budget) -> list[tuple[Fault, Example]]:
        graph = self.graph(budget)
        game, state = graph.games[situation], graph.states[situation]
        game.budget = budget
        results = [(o, *each) for o in game.legal_actions(state) for each in game.chance_outcomes(state, o)]
        met = {fault: game.move(o, faces) for o, fault, _, faces in reversed(results) if isinstance(fault, Fault)}
        if not met:
            raise InternalError("The native executor meets a fault where the one in Python does not.")
        new = [
            (fault, Example(graph.line(situation, move))) for fault, move in met.items() if fault not in self._faults
        ]
        self._faults.update(new)
        self._looked_at.add(situation)
        return new

    def stuck(self, budget: Budget) -> Example | None:
        graph = self.graph(budget)
        while not graph.stuck and not graph.complete:
            graph.grow(budget)
        if not graph.stuck:
            self.audit(budget)
        return next((Example(graph.line(each)) for each in graph.stuck), None)

    def endless(self, budget: Budget) -> Example | None:
        graph = self.explored(budget, edges=True)
        trap = graph.components(budget).call("first_without", CAN_STOP, graph.count)
        return None if trap < 0 else Example(graph.line(trap))

    def races(self, budget: Budget) -> Iterator[Race]:
        triggers = self.rulebook.triggers.values()
        if len(triggers) > 1 or any(trigger.bindings for trigger in triggers):
            raise Unsupported("the order of triggers is not looked at")
        return iter(())

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        graph = self.graph(budget)
        while True:
            fired = graph.used_triggers | self._starts.used_triggers
            left = [id for id in actions if id not in graph.used_actions], [id for id in triggers if id not in fired]
            if graph.complete:
                self.audit(budget)
            if graph.complete or not any(left):
                return left
            graph.grow(budget)
