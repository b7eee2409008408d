"""A good line of play, with no proof, where there are too many situations to find the best."""

from contextlib import suppress
from heapq import nlargest
from typing import NamedTuple

from ....executor.game import Game, State
from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.undefined import Fault, Undefined
from ....model.values import Number
from ....model.witness import Line, Move
from .unfolding import Unfolding, offered

_WIDTHS = [4**power for power in range(6)]
_MOST_MOVES = 2000


class _Trail(NamedTuple):
    score: Number | None
    game: Game
    state: State
    line: Line


def promising_line(unfolding: Unfolding, score: Expr, budget: Budget) -> Line | None:
    """Follows the few situations that score most after each move, and then again with more of them."""
    ended: list[_Trail] = []
    with suppress(Unfinished):
        for width in _WIDTHS:
            setups = ({**each.choices, **roll} for each in unfolding.openings for roll in each.rolls)
            games = [Game(unfolding.rulebook, setup, budget) for setup, _ in zip(setups, range(width), strict=False)]
            beam = [
                _trail(game, game.start, Line(game.setup), score) for game in games if not isinstance(game.start, Fault)
            ]
            seen: set[tuple[Game, State]] = set()
            while beam and len(beam[0].line.moves) < _MOST_MOVES:
                over = [trail for trail in beam if trail.score is not None and trail.game.ended(trail.state)]
                ended = nlargest(1, ended + over, key=_rank)
                beam = _advance(beam, seen, score, width, budget)
    return ended[0].line if ended else None


def _advance(
    beam: list[_Trail], seen: set[tuple[Game, State]], score: Expr, width: int, budget: Budget
) -> list[_Trail]:
    """Keeps the best that has ended besides, so that an early end does not crowd out the lines that go on."""
    seen.update((trail.game, trail.state) for trail in beam)
    after: dict[tuple[Game, State], _Trail] = {}
    for _, game, state, line in beam:
        for option in offered(game, state):
            budget.spend()
            for result, _, faces in game.chance_outcomes(state, option):
                if not isinstance(result, Fault) and (game, result) not in seen and (game, result) not in after:
                    moves: tuple[Move, ...] = (*line.moves, game.move(option, faces))
                    after[game, result] = _trail(game, result, Line(line.setup, moves), score)
    over = {key for key, trail in after.items() if trail.game.ended(trail.state)}
    going = (trail for key, trail in after.items() if key not in over)
    return nlargest(width, going, key=_rank) + nlargest(1, (t for key, t in after.items() if key in over), key=_rank)


def _trail(game: Game, state: State, line: Line, score: Expr) -> _Trail:
    try:
        value = game.value(score, state)
    except Undefined:
        return _Trail(None, game, state, line)
    assert not isinstance(value, str)
    return _Trail(value, game, state, line)


def _rank(trail: _Trail) -> tuple[bool, Number]:
    return trail.score is not None, trail.score or 0
