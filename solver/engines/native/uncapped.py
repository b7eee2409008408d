"""The fewest moves or pushes that solve a puzzle: a shortest path in the listing of the game without its counter."""

from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import TypeVar

from ....executor.game import Game
from ....model import expressions as e
from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.referee import Illegal
from ....model.undefined import Fault
from ....model.values import Number
from ....model.witness import Line
from ...analysis.counters import Uncapped
from ...answers import PLAYING, TOO_MANY, Bounded, Example, Proved
from ..explicit.lines import along, worth_after
from ..explicit.listing import Listing
from ..explicit.state_graph import NO_PARENT
from .search import Native

T = TypeVar("T")


class WithoutCap:
    """Its line counts only if the whole game allows it too."""

    def __init__(self, uncapped: Uncapped, *, careful: bool) -> None:
        self.uncapped = uncapped
        self.native = Native(Listing(uncapped.rulebook), careful=careful, edges=True)
        self._goals: dict[Expr, Expr] = {}

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        found = self.native.find(self._goal(condition), budget)
        if found.value is None:
            return self._said(found)
        if not self._meets(found.value.line, condition):
            raise Unfinished(TOO_MANY)
        return Proved(found.value, PLAYING, found.engines)

    def optimum(self, given: Expr, budget: Budget) -> Proved[tuple[Number, Example] | None]:
        """The value of the counter that is nearest to its start."""
        uncapped, goal = self.uncapped, self._goal(given)
        self.native.explored(budget)
        with budget.turn(inf):  # it takes far less than the listing did
            found = self._cheapest(goal, budget)
            if found is None:
                return self._said(self.native.proved(None, goal, (), budget))
            line, bound = found[0], uncapped.after(found[1])
            if not self._meets(line, given) or worth_after(uncapped.whole, line, e.read(uncapped.counter)) != bound:
                raise Bounded(TOO_MANY, None, bound)
            return self._said(self.native.proved((bound, Example(line, False)), goal, (uncapped.step,), budget))

    def _goal(self, condition: Expr) -> Expr:
        if condition not in self._goals:
            self._goals[condition] = self.uncapped.loosened(condition)
        return self._goals[condition]

    def _cheapest(self, goal: Expr, budget: Budget) -> tuple[Line, int] | None:
        graph, step = self.native.graph(budget), self.uncapped.step
        is_goal = e.Conditional(goal, e.const(1), e.const(0), type=e.NUMBER)
        graph.note_gains(e.TRUE, e.Add((step, step, is_goal), (1, 1, 1), type=e.NUMBER), budget, everywhere=True)
        program = graph.machine.program("native/cheapest", ("begin", "cheapest"), budget)
        program.call("begin", graph.start_count, graph.count, graph.program["shared"])
        if (node := program.run("cheapest", budget) - 1) < 0:
            return None

        def parent_of(situation: int) -> int:
            parent = graph.machine.read("CHOICES", situation, 1)[0] - 1
            return NO_PARENT if parent == situation else parent

        return graph.line_by(parent_of, node), program["least"]

    def _meets(self, line: Line, condition: Expr) -> bool:
        with suppress(Illegal):
            last = along(game := Game(self.uncapped.whole, line.setup), line)[-1]
            return not isinstance(last, Fault) and bool(game.value(condition, last))
        return False

    def _said(self, proved: Proved[T]) -> Proved[T]:
        return replace(proved, method=f"{proved.method}, with no limit on {self.uncapped.counter.name}")
