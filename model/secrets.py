"""What a side sees and is told, written plainly. What it knows is the sequence of those, since nothing is forgotten.

The side None is an onlooker; or, where no action has a `by`, the one player. A move with no `by` is `player`'s.
"""

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from .interpreter import Interpreter, Values
from .piles import as_written, cards_in
from .referee import Referee
from .rulebook import Rulebook
from .rules import Hidden, each_binding
from .undefined import Halted, Undefined
from .values import Cell, Value, all_keys
from .witness import Line, Move

Side = Value | None


class Seat(NamedTuple):
    side: Side
    player: Side = None


@dataclass(frozen=True)
class View:
    """What a side sees now."""

    cells: Mapping[Cell, Value]  # of the set-up and the state. A pile is one cell, and what is hidden is left out.
    sizes: Mapping[Cell, int]  # of every pile


@dataclass(frozen=True)
class Told:
    """A move as a side learns of it: without the picks and rolls that are secret from it."""

    move: Move
    by: Side


def view_without(rulebook: Rulebook, situation: Values, hidden: Container[Cell]) -> View:
    """`hidden` holds a hidden pile, or pool of dice, as one cell."""
    lengths = {name: len(each.keys) for name, each in rulebook.hidden.items()}
    shown = {
        (name, key): value
        for (name, key), value in situation.items()
        if name not in rulebook.readings and (name, key[: lengths.get(name, 0)]) not in hidden
    }
    sizes = {
        (name, key): len(cards_in(pile, key, situation).items)
        for name, pile in rulebook.piles.items()
        for key in all_keys(pile.keys[:-1])
    }
    return View(as_written(rulebook, shown, situation), sizes)


def unseen(interpreter: Interpreter, hidden: Hidden, side: Side) -> list[Cell]:
    """Raises Halted where it is undefined who sees a cell."""
    try:
        return [
            (hidden.variable.name, tuple(names.values()))
            for names in each_binding(hidden.keys)
            if not interpreter.value(hidden.unless, names) and side not in interpreter.in_full(hidden.seen_by, names)
        ]
    except Undefined as undefined:
        raise Halted("hidden", hidden.variable.name, undefined) from None


def view(rulebook: Rulebook, situation: Values, side: Side) -> View:
    interpreter = Interpreter(rulebook, situation)
    cells = {cell for hidden in rulebook.hidden.values() for cell in unseen(interpreter, hidden, side)}
    return view_without(rulebook, situation, cells)


def mover(rulebook: Rulebook, situation: Values, move: Move) -> Side:
    by = rulebook.actions[move.action].by
    return None if by is None else Interpreter(rulebook, situation).value(by, move.pick)


def told(rulebook: Rulebook, move: Move, by: Side, side: Side, player: Side = None) -> Told:
    secret, is_own = rulebook.actions[move.action].secret, side == (player if by is None else by)
    pick = {name: value for name, value in move.pick.items() if is_own or name not in secret}
    return Told(Move(move.action, pick, {name: face for name, face in move.roll.items() if name not in secret}), by)


def knowledge(rulebook: Rulebook, line: Line, side: Side, player: Side = None) -> list[View | Told]:
    """The first view, and then by turns a move and the view after it."""
    situations, _ = Referee(rulebook).replay(line)
    known: list[View | Told] = [view(rulebook, situations[0], side)]
    for move, before, after in zip(line.moves, situations, situations[1:], strict=False):
        known += [told(rulebook, move, mover(rulebook, before, move), side, player), view(rulebook, after, side)]
    return known


def own_moves(rulebook: Rulebook, situation: Values, side: Side, player: Side = None) -> list[Move] | None:
    """What a side has to choose from, and so has to know. None once play has ended, which everybody learns.

    A lone move with no `by` and no pick, such as a deal, is nobody's choice.
    """
    referee = Referee(rulebook)
    if referee.ended(situation):
        return None
    legal = []
    for id, action in rulebook.actions.items():
        for pick in each_binding(action.pick):
            with suppress(Halted):  # which is a fault, and no move
                legal += [Move(id, pick)] * referee.allows(situation, action, pick)
    movers = [mover(rulebook, situation, move) for move in legal]
    if movers == [None] and not legal[0].pick:
        return []
    return [move for move, by in zip(legal, movers, strict=True) if side == (player if by is None else by)]
