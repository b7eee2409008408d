"""A state graph of one step from some chosen situations, for the audit of an engine that keeps no such graph."""

from collections.abc import Callable, Iterable

from ....executor.game import Game, State
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.witness import Line, Move
from .state_graph import NO_PARENT, StateGraph


class Sample(StateGraph):
    """The situations are distinct, and none counts as a start. `line` leads to each; without it, they are made up."""

    def __init__(
        self,
        rulebook: Rulebook,
        situations: Iterable[tuple[Game, State]],
        budget: Budget,
        line: Callable[[int], Line] | None = None,
    ) -> None:
        super().__init__(rulebook)
        self._line = line or super().line
        for game, state in situations:
            self._numbers.setdefault(game, {})[state] = self._add(game, state, NO_PARENT)
        self.close_starts()
        for _ in range(self.start_count):
            self.expand(budget)

    def is_start(self, situation: int) -> bool:
        return False

    def line(self, situation: int, *then: Move) -> Line:
        line = self._line(situation)
        return Line(line.setup, (*line.moves, *then))
