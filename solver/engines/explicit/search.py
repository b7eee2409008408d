"""Answers by listing every situation. What lies in the part that was listed is found even if the rest is too large."""

from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, islice
from typing import Any, TypeVar

from ....executor.compiler.runtime import polled
from ....executor.game import compiled
from ....model.expressions import Expr, walk
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.statements import Assign
from ....model.undefined import Fault
from ....model.values import Number, Value
from ....model.witness import Line
from ...answers import Bounded, Example, Proved, Race
from .races import RaceFinder
from .state_graph import FAULT, MOST_SITUATIONS, NO_PARENT, StateGraph

T = TypeVar("T")
_STRIDE = 64


class Explicit:
    """Both `Situations` and `Play`. All questions share one graph."""

    def __init__(self, rulebook: Rulebook, most_situations: int = MOST_SITUATIONS) -> None:
        self.rulebook = rulebook
        self.graph = StateGraph(rulebook, most_situations)
        self._program = compiled(rulebook)

    def explore(self, budget: Budget) -> int:
        """Lists every situation, and gives their number."""
        while not self.graph.complete:
            self.graph.grow(budget)
        return len(self.graph.states)

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        for situation, _ in self._meeting(condition, (), budget):
            return Proved(self._example(situation), "playing it out", ("executor",))
        return self._proved(None)

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        best: tuple[Number, int] | None = None
        try:
            for situation, (value,) in self._meeting(given, (subject,), budget):
                if best is None or (value > best[0] if highest else value < best[0]):
                    best = value, situation
        except Unfinished as unfinished:
            so_far = best and (best[0], self._example(best[1]))
            raise Bounded(unfinished.reason, so_far, None, depth=unfinished.depth) from None
        return self._proved(best and (best[0], self._example(best[1])))

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        return self._proved({value for _, (value,) in self._meeting(given, (subject,), budget)})

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        meeting = self._meeting(condition, over or (), budget)
        if over is not None:
            return self._proved(len({values for _, values in meeting}))
        memory = {node.target.variable.name for node in walk(*self.rulebook.afterwards) if isinstance(node, Assign)}
        if not memory:
            return self._proved(sum(1 for _ in meeting))
        shown = [slot for slot, (name, _) in enumerate(self._program.state_cells) if name not in memory]
        games, states = self.graph.games, self.graph.states
        return self._proved(len({(games[each], *map(states[each].__getitem__, shown)) for each, _ in meeting}))

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        faults = self.graph.faults
        for number in self._growing(faults, budget):
            fault = next(islice(faults, number, None))
            yield fault, Example(faults[fault])

    def stuck(self, budget: Budget) -> Example | None:
        try:
            return next((self._example(self.graph.stuck[n]) for n in self._growing(self.graph.stuck, budget)), None)
        except Unfinished as unfinished:
            raise Unfinished(unfinished.reason, depth=self.graph.depth(self.graph.expanded)) from None

    def endless(self, budget: Budget) -> Example | None:
        self.explore(budget)
        can_leave = _leading_to(self.graph, [*self.graph.dead_ends, FAULT], budget)
        return None if all(can_leave) else self._example(can_leave.index(0))

    def races(self, budget: Budget) -> Iterator[Race]:
        graph, finder = self.graph, RaceFinder()
        triggers = self.rulebook.triggers.values()
        if len(triggers) < 2 and not any(trigger.bindings for trigger in triggers):
            return
        for number in self._growing(graph.triggered, budget):
            game, parent, state = graph.triggered[number]
            game.budget = budget
            budget.spend()
            for first, second in finder.races(game, state):
                line = Line(game.setup)
                if parent != NO_PARENT:
                    line = graph.line(parent, graph.move_to(parent, state, game.unsettled_outcomes))
                yield Race(first, second, Example(line))

    def unused(self, budget: Budget) -> tuple[list[str], list[str]]:
        graph, actions, triggers = self.graph, self.rulebook.actions, self.rulebook.triggers
        while not graph.complete and len(graph.used_actions) + len(graph.used_triggers) < len(actions) + len(triggers):
            graph.grow(budget)
        return [id for id in actions if id not in graph.used_actions], [
            id for id in triggers if id not in graph.used_triggers
        ]

    def _growing(self, found: Collection[Any], budget: Budget) -> Iterator[int]:
        """Each position in one of the graph's collections, growing the graph whenever they run out."""
        given = 0
        while given < len(found) or not self.graph.complete:
            if given < len(found):
                given += 1
                yield given - 1
                continue
            try:
                self.graph.grow(budget)
            except Unfinished:
                yield from range(given, len(found))
                raise

    def _meeting(
        self, condition: Expr, subjects: Sequence[Expr], budget: Budget
    ) -> Iterator[tuple[int, tuple[Any, ...]]]:
        """The situations in which the condition holds, nearest first, each with the values of the subjects."""
        holds = self._program.expression(condition)
        functions: list[Callable[..., Value]] = [self._program.expression(subject) for subject in subjects]
        games, states = self.graph.games, self.graph.states
        seen, game = 0, None
        try:
            for situation in self._growing(states, budget):
                if games[situation] is not game:
                    game = games[situation]
                    game.budget = budget
                    context = game.context
                if holds(states[situation], context):
                    yield situation, tuple([function(states[situation], context) for function in functions])
                seen += 1
                if not seen % _STRIDE:
                    budget.spend()
        except Unfinished as unfinished:
            raise Unfinished(unfinished.reason, depth=self.graph.depth(seen)) from None

    def _example(self, situation: int) -> Example:
        return Example(self.graph.line(situation))

    def _proved(self, value: T) -> Proved[T]:
        count = len(self.graph.states)
        method = "looking at the only situation" if count == 1 else f"listing all {count:,} situations"
        return Proved(value, method, ("executor",))


def _leading_to(graph: StateGraph, goals: Sequence[int], budget: Budget) -> bytearray:
    """For each situation, whether play can reach one of the goals from it."""
    sources, ends = _reversed_moves(graph, budget)
    first = graph.nodes.start
    reached, pending = bytearray(len(graph.nodes)), [goal - first for goal in goals]
    for goal in pending:
        reached[goal] = 1
    for count, node in enumerate(pending):  # which grows as it is read
        if not count % _STRIDE:
            budget.spend()
        for source in sources[ends[node] : ends[node + 1]]:
            if not reached[source]:
                reached[source] = 1
                pending.append(source)
    return reached[-first:]


def _reversed_moves(graph: StateGraph, budget: Budget) -> tuple["array[int]", "array[int]"]:
    """The sources of the moves into the nth node are `sources[ends[n]:ends[n + 1]]`, counting all from the first."""
    first = graph.nodes.start
    counts = [0] * (len(graph.nodes) + 1)
    for node in polled(budget, graph.nodes, _STRIDE):
        for target in graph.targets(node):
            counts[target - first] += 1
    ends = array("q", accumulate(counts))
    sources = array("i", [0]) * ends[-1]
    for node in polled(budget, graph.nodes, _STRIDE):
        for target in graph.targets(node):
            ends[target - first] -= 1
            sources[ends[target - first]] = node - first
    return sources, ends
