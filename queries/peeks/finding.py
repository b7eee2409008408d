"""Two lines of play that a side cannot tell apart, replayed by the referee and put into words."""

from collections.abc import Collection
from dataclasses import replace

from ...model import secrets
from ...model.expressions import Expr
from ...model.findings import Finding
from ...model.interpreter import Interpreter
from ...model.piles import whole_cell
from ...model.rulebook import Rulebook
from ...model.secrets import Seat
from ...model.source import InternalError
from ...model.telling import quoted_move, step_before
from ...model.values import Cell, listing, show_cell, show_side
from ...model.witness import Line, Move
from ...solver.answers import Example
from ..common.replay import Replay

_ADVICE = (
    "Allow the move either way, and let its `do` settle what comes of it. "
    "Or, if the rules make this known, put it into state that is not hidden."
)


def peek_finding(
    rulebook: Rulebook, seat: Seat, lines: tuple[Line, Line], among: Collection[str] = (), shortest: bool = True
) -> Finding:
    """The first line ends with a legal move, of those actions if any are named, that the second lacks."""
    replays = [Replay(rulebook, Example(line, shortest)) for line in lines]
    here, there = (secrets.own_moves(rulebook, each.situations[-1], *seat) for each in replays)
    known = [secrets.knowledge(rulebook, line, *seat) for line in lines]
    lacking = [move for move in here or () if move not in (there or ()) and (not among or move.action in among)]
    if there is None or not lacking or known[0] != known[1]:
        raise InternalError(f"On replay, two lines of play in {rulebook.file} show no peek.")
    move, action = lacking[0], rulebook.actions[lacking[0].action]
    cells = _differing(replays, move, [each for each in (action.when, action.by) if each is not None])
    who = "the player" if seat.side is None else show_side(seat.side)
    told = quoted_move(step_before(rulebook, replays[0].situations[-1], move))
    what = f"depends on {listing(map(show_cell, cells), most=4)}, which {who} cannot see" if cells else "is a secret"
    message = f"Whether {who} may play {told} {what}. The move is legal after the first of these lines, and not after "
    message += f"the second, yet {who} cannot tell them apart."
    first, second = (each.witness() for each in replays)
    subjects = tuple(dict.fromkeys(name for name, _ in cells))
    return Finding("peek", message, action.place, (action.id,), subjects, _ADVICE, replace(first, twin=second))


def _differing(replays: list[Replay], move: Move, parts: list[Expr]) -> list[Cell]:
    """The cells in which the lines differ that each alone settle it, or else all that the rule looks at.

    Each replay is left having seen just those.
    """
    rulebook, (one, other) = replays[0].rulebook, (each.situations[-1] for each in replays)

    def worked_out(interpreter: Interpreter) -> list[object]:
        return [interpreter.failure(part, move.pick) is None and interpreter.value(part, move.pick) for part in parts]

    here, _ = (worked_out(each.interpreter) for each in replays)
    looked = (cell for each in replays for cell in each.interpreter.seen if one.get(cell) != other.get(cell))
    wholes: dict[Cell, list[Cell]] = {whole_cell(rulebook, cell): [] for cell in looked}
    for cell in one:
        wholes.get(whole_cell(rulebook, cell), []).append(cell)
    swapped = {whole: Interpreter(rulebook, {**one, **{c: other[c] for c in own}}) for whole, own in wholes.items()}
    found = [whole for whole, interpreter in swapped.items() if worked_out(interpreter) != here] or list(wholes)
    for replay in replays:
        replay.interpreter.seen = {cell: replay.situations[-1][cell] for whole in found for cell in wholes[whole]}
    return found
