"""Takes out of a line of play the moves that it does not need."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from ....executor.game import Game, State
from ....model.limits import Budget, Unfinished
from ....model.referee import Illegal
from ....model.undefined import Fault
from ....model.witness import Move

Goal = Callable[[Game, State | Fault], object]
MOST_REPLAYED = 1200  # moves


def trimmed(
    game: Game, moves: Sequence[Move], goal: Goal, budget: Budget, most: int = MOST_REPLAYED
) -> tuple[Move, ...]:
    """Leaves out every move of one action, and then ever smaller runs of moves, while the rest reaches the goal."""
    game.budget = budget
    line, left = [(move, game.start) for move in moves], most  # each move, with the state before it

    def attempt(start: int, rest: Sequence[Move]) -> bool:
        nonlocal line, left
        if left < 0:
            raise Unfinished("enough")
        budget.spend()
        played, state = line[:start], line[start][1]
        for move in rest:
            if goal(game, state) or isinstance(state, Fault):
                break
            left -= 1
            with suppress(Illegal):
                state, before = game.apply(state, move), state
                played.append((move, before))
        line = played if (reached := bool(goal(game, state))) else line
        return reached

    with suppress(Unfinished):
        if line and attempt(0, moves):
            left = most
            for action, _ in reversed(Counter(move.action for move in moves).most_common()):
                first = next((at for at, (move, _) in enumerate(line) if move.action == action), None)
                if first is not None:
                    attempt(first, [move for move, _ in line[first:] if move.action != action])
            run = max(1, len(line) // 2)
            while run:
                length = len(line)
                for start in reversed(range(0, length, run)):
                    if start < len(line):
                        attempt(start, [move for move, _ in line[start + run :]])
                run = run // 2 or int(len(line) < length)
    return tuple(move for move, _ in line)
