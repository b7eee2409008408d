"""The shrinker: delta debugging on a line of play."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from ....executor.game import Game, State
from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.referee import Illegal
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.witness import Line, Move
from ...answers import Example

Goal = Callable[[Game, State | Fault], object]


def shrunk(game: Game, moves: Sequence[Move], goal: Goal, budget: Budget, part: float = 1) -> Line:
    """Leaves out the moves of one action, and then ever smaller runs of moves, while the rest reaches the goal.

    A move that has become illegal is left out too. `part` is how much of the usual allowance this is worth.
    """
    line = [(move, game.start) for move in moves]  # each move, with the state before it
    game.budget = budget

    def attempt(start: int, rest: Sequence[Move], *, watching: bool = False) -> bool:
        nonlocal line
        played, state = line[:start], line[start][1]
        for move in rest:
            if isinstance(state, Fault) or (watching and goal(game, state)):
                break
            budget.spend(12 + len(state) / 25)
            with suppress(Illegal):
                state, before = game.apply(state, move), state
                played.append((move, before))
        line = played if (reached := bool(goal(game, state))) else line
        return reached

    with budget.allowance(budget.tuning.shrinking * part):
        if line and attempt(0, moves, watching=True):
            for action, _ in reversed(Counter(move.action for move in moves).most_common()):
                first = next((at for at, (move, _) in enumerate(line) if move.action == action), None)
                rest = [] if first is None else [move for move, _ in line[first:]]
                others = [move for move in rest if move.action != action]
                if first is not None and not attempt(first, others) and len(others) + 1 < len(rest):
                    attempt(first, [rest[0], *others])
            run = max(1, len(line) // 2)
            while run:
                length = len(line)
                for start in reversed(range(0, length, run)):
                    if start < len(line):
                        attempt(start, [move for move, _ in line[start + run :]])
                run = run // 2 or int(len(line) < length)
    return Line(game.setup, tuple(move for move, _ in line))


def example_from(rulebook: Rulebook, line: Line, goal: Goal, budget: Budget, tidy: bool) -> Example:
    if line.moves and tidy:
        line = shrunk(Game(rulebook, line.setup), line.moves, goal, budget)
    return Example(line, shortest=not line.moves)


def meeting(condition: Expr) -> Goal:
    return lambda game, state: not isinstance(state, Fault) and game.value(condition, state)


def faulting(fault: Fault) -> Goal:
    return lambda _, result: result == fault


def is_stuck(game: Game, state: State | Fault) -> bool:
    return not (isinstance(state, Fault) or game.legal_actions(state) or game.ended(state))
