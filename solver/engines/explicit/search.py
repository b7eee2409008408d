"""Explicit-state model checking. What lies in the part that was listed is found, however large the rest."""

from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, islice
from math import inf
from typing import Any, TypeVar

from ....executor.game import compiled
from ....executor.python.printer import BUDGET
from ....executor.python.runtime import polled
from ....model.expressions import Expr, const, read
from ....model.limits import Budget, Unfinished
from ....model.monitors import memory_of
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Number, Value
from ....model.witness import Line
from ...answers import PLAYING, Bounded, Example, Proved, Race
from .audit import Audit
from .listing import Listing
from .races import RaceFinder
from .state_graph import FAULT, NO_PARENT, StateGraph

T = TypeVar("T")
_NODE = 1.5  # the work of passing one node


@dataclass
class _Scan:
    """How far one question has come through the situations."""

    seen: int = 0
    met: int = 0
    rows: dict[tuple[Any, ...], int] = field(default_factory=dict)  # each with the first situation that shows it


class Explicit:
    """An `Engine`. All questions share one graph. With `careful` off, the referee's sample is a small one."""

    def __init__(self, rulebook: Rulebook, most_situations: float = inf, *, careful: bool = True) -> None:
        self.rulebook = rulebook
        self.graph = Listing(rulebook, most_situations)
        self._careful = careful
        self._program = compiled(rulebook)
        self._scans: dict[object, _Scan] = {}
        self._audit: Audit | None = None
        self._races: list[Race] = []
        self._race_finder, self._raced = RaceFinder(), 0

    def explore(self, budget: Budget) -> int:
        """Lists every situation, and gives their number."""
        while not self.graph.complete:
            self.graph.grow(budget)
        self._audited(budget)
        return len(self.graph.states)

    def _audited(self, budget: Budget) -> Audit:
        if self._audit is None:
            self._audit = Audit(self.graph)
            self._audit.run(budget, thorough=self._careful)
        return self._audit

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        for situation in self._scanned(condition, (), budget, first=True).rows.values():
            return Proved(self._example(situation), PLAYING, ("executor",))
        return self._proved(None, condition, (), budget)

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        def best() -> tuple[Number, Example] | None:
            rows = self._scans[given, subject].rows
            row = (max if highest else min)(rows, default=None)
            return None if row is None else (row[0], self._example(rows[row]))

        try:
            self._scanned(given, (subject,), budget)
        except Unfinished as unfinished:
            raise Bounded(unfinished.reason, best(), None, depth=unfinished.depth) from None
        return self._proved(best(), given, (subject,), budget)

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        return self._proved(
            {row[0] for row in self._scanned(given, (subject,), budget).rows}, given, (subject,), budget
        )

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        over = shown_cells(self.rulebook) if over is None and memory_of(self.rulebook) else over
        scan = self._scanned(condition, over or (), budget)
        return self._proved(scan.met if over is None else len(scan.rows), condition, over or (), budget)

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        faults = self.graph.faults
        for number in self._growing(faults, 0, budget):
            fault = next(islice(faults, number, None))
            yield fault, Example(faults[fault])

    def stuck(self, budget: Budget) -> Example | None:
        try:
            return next((self._example(self.graph.stuck[n]) for n in self._growing(self.graph.stuck, 0, budget)), None)
        except Unfinished as unfinished:
            raise Unfinished(unfinished.reason, depth=self.graph.depth(self.graph.expanded)) from None

    def endless(self, budget: Budget) -> Example | None:
        self.explore(budget)
        with budget.turn(inf):  # it takes far less than the listing did
            can_leave = _leading_to(self.graph, [*self.graph.dead_ends, FAULT], budget)
        return None if all(can_leave) else self._example(can_leave.index(0))

    def races(self, budget: Budget) -> Iterator[Race]:
        graph, triggers = self.graph, self.rulebook.triggers.values()
        if len(triggers) < 2 and not any(trigger.bindings for trigger in triggers):
            return
        yield from list(self._races)
        for number in self._growing(graph.triggered, self._raced, budget):
            game, parent, state = graph.triggered[number]
            self._raced = number
            game.budget = budget
            budget.spend()
            for first, second in self._race_finder.races(game, state):
                line = Line(game.setup)
                if parent != NO_PARENT:
                    line = graph.line(parent, graph.move_to(parent, state, game.unsettled_outcomes))
                self._races.append(Race(first, second, Example(line)))
                yield self._races[-1]

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        graph = self.graph
        while True:
            left = (
                [id for id in actions if id not in graph.used_actions],
                [id for id in triggers if id not in graph.used_triggers],
            )
            if graph.complete:
                self._audited(budget)
            if graph.complete or not any(left):
                return left
            graph.grow(budget)

    def _growing(self, found: Collection[Any], given: int, budget: Budget) -> Iterator[int]:
        """Each further position in one of the graph's collections, growing the graph whenever they run out."""
        while given < len(found) or not self.graph.complete:
            if given < len(found):
                yield from range(given, given := len(found))
                continue
            try:
                self.graph.grow(budget)
            except Unfinished:
                yield from range(given, len(found))
                raise
        self._audited(budget)

    def _scanned(self, condition: Expr, subjects: Sequence[Expr], budget: Budget, *, first: bool = False) -> _Scan:
        """Goes on through the situations, nearest first, and notes the subjects where the condition holds."""
        scan = self._scans.setdefault((condition, *subjects), _Scan())
        holds = self._program.expression(condition)
        functions = [self._program.expression(subject) for subject in subjects]
        games, states = self.graph.games, self.graph.states
        try:
            for situation in () if first and scan.rows else self._growing(states, scan.seen, budget):
                if not situation % 64:
                    budget.spend(64 * (1 + len(functions)))
                state, context = states[situation], games[situation].context
                context[BUDGET] = budget
                if holds(state, context):
                    scan.rows.setdefault(tuple([function(state, context) for function in functions]), situation)
                    scan.met += 1
                scan.seen += 1
                if first and scan.rows:
                    break
        except Unfinished as unfinished:
            raise Unfinished(unfinished.reason, depth=self.graph.depth(scan.seen)) from None
        return scan

    def _example(self, situation: int) -> Example:
        return Example(self.graph.line(situation))

    def _proved(self, value: T, condition: Expr, subjects: Sequence[Expr], budget: Budget) -> Proved[T]:
        count, audit = len(self.graph.states), self._audited(budget)
        audit.confirm(condition, subjects, budget)
        method = "looking at the only situation" if count == 1 else f"listing all {count:,} situations"
        return Proved(value, method, ("executor",), len(audit.sample))


@lru_cache(maxsize=8)
def shown_cells(rulebook: Rulebook) -> list[Expr]:
    """Every cell of a situation but the memory of an `ever`."""
    variables = [*rulebook.choices.values(), *rulebook.dice.values()]
    variables += [each.variable for name, each in rulebook.state.items() if name not in memory_of(rulebook)]
    return [read(each, *map(const, key)) for each in variables for _, key in each.cells()]


def _leading_to(graph: StateGraph, goals: Sequence[int], budget: Budget) -> bytearray:
    """For each situation, whether play can reach one of the goals from it."""
    sources, ends = _reversed_moves(graph, budget)
    first = graph.nodes.start
    reached, pending = bytearray(len(graph.nodes)), [goal - first for goal in goals]
    for goal in pending:
        reached[goal] = 1
    for count, node in enumerate(pending):  # which grows as it is read
        if not count % 64:
            budget.spend(64 * _NODE)
        for source in sources[ends[node] : ends[node + 1]]:
            if not reached[source]:
                reached[source] = 1
                pending.append(source)
    return reached[-first:]


def _reversed_moves(graph: StateGraph, budget: Budget) -> tuple["array[int]", "array[int]"]:
    """The sources of the moves into the nth node are `sources[ends[n]:ends[n + 1]]`, counting all from the first."""
    first = graph.nodes.start
    counts = [0] * (len(graph.nodes) + 1)
    for node in polled(budget, graph.nodes, _NODE):
        for target in graph.successors(node):
            counts[target - first] += 1
    ends = array("q", accumulate(counts))
    sources = array("i", [0]) * ends[-1]
    for node in polled(budget, graph.nodes, _NODE):
        for target in graph.successors(node):
            ends[target - first] -= 1
            sources[ends[target - first]] = node - first
    return sources, ends
