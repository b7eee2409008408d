"""A line of play on the executor: its states, and what a step changes."""

from collections.abc import Iterator
from itertools import compress
from operator import ne

from ....executor.game import Game, State
from ....model.expressions import Expr
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Number
from ....model.witness import Line


def along(game: Game, line: Line) -> list[State | Fault]:
    states = [game.start]
    for move in line.moves:
        game.budget.spend(15)
        states.append(last if isinstance(last := states[-1], Fault) else game.apply(last, move))
    return states


def worth_after(rulebook: Rulebook, line: Line, subject: Expr) -> Number:
    """Of a line that ends where the subject is a number."""
    last = along(game := Game(rulebook, line.setup), line)[-1]
    assert not isinstance(last, Fault)
    worth = game.value(subject, last)
    assert not isinstance(worth, str)
    return worth


def changed(before: State, after: State) -> Iterator[int]:
    """The slots."""
    return compress(range(len(before)), map(ne, before, after))
