"""Traps by testing: a random game that will not stop makes a suspect, and a closed set of states is the proof."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from random import Random

from ....executor.game import Game, State
from ....model.limits import Budget
from ....model.undefined import Fault
from ....model.witness import Line
from .lines import along, changed
from .shrinking import shrunk
from .simulator import WHOLE_GAME, Visit

Prover = Callable[[Line, Budget], bool]  # whether the line is proved to end in a trap


class TrapFinder:
    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self._random = Random(0)
        self._longest = 20  # moves that any game took to stop
        self._effort = 1.0

    def _moving(self, game: Game, state: State | Fault, more: int = 0, only: set[int] | None = None) -> set[int] | None:
        """The slots that change in a random game twice as long as any that has stopped, and `more` moves.

        None if it stops too, or changes others than `only`.
        """
        moved: set[int] = set()
        for moves in range(2 * self._longest + more):
            if isinstance(state, Fault) or not (options := game.legal_actions(state)):
                self._longest = max(self._longest, moves)
                return None
            game.budget.spend(14 + len(state) / 12)
            before, state = (
                state,
                game.settle(game.unsettled_sample(state, self._random.choice(options), self._random)[0]),
            )
            moved.update(() if isinstance(state, Fault) else changed(before, state))
            if only is not None and not moved <= only:
                return None
        return moved

    def into_trap(self, game: Game, state: State | Fault, visit: Visit, budget: Budget) -> Line | None:
        """A line into a trap, if the visit's state is shown to be in one. Each doubt doubles the work for the next."""
        if any(self._moving(game, state) is None for _ in range(3)):
            return None
        if (moving := self._moving(game, state, 2 * WHOLE_GAME)) is None:
            return None

        def is_alike(game: Game, state: State | Fault) -> bool:
            """Mere length would not do, since a game can fall into the trap later."""
            return all(self._moving(game, state, only=moving) is not None for _ in range(3))

        line, work = visit.line, self._effort * budget.tuning.closing
        entry = bisect_left(along(game, line), True, key=partial(is_alike, game))
        short = shrunk(game, line.moves[:entry], is_alike, budget)
        for each in (short, line):
            is_trap = None
            with budget.allowance(work):
                is_trap = _is_closed(game, along(game, each)[-1])
            if is_trap is None:
                with budget.allowance(16 * work):
                    is_trap = self._prover(each, budget)
            if is_trap:
                return each
        self._effort *= 2 if is_trap is None else 1
        return None


def _is_closed(game: Game, start: State | Fault) -> bool:
    """Whether play can neither end, nor get stuck, nor fault, by depth-first search."""
    seen, pending = {start}, [start]
    while pending:
        if isinstance(state := pending.pop(), Fault) or not (options := game.legal_actions(state)):
            return False
        for option in options:
            for after, _, _ in game.chance_outcomes(state, option):
                game.budget.spend(5 + len(state) / 10)
                if after not in seen:
                    seen.add(after)
                    pending.append(after)
    return True
