"""Concretisation: a line of play in a slice, as a line of the whole rulebook."""

from itertools import islice

from ...model.rulebook import Rulebook
from ...model.values import Cell, Value
from ...model.witness import Line, Move, Rolled


def restored(rulebook: Rulebook, line: Line) -> Line:
    """Fills in the choices, dice and rolls that were cut with their first values. None of them can matter."""
    setup = {**_plainest_setup(rulebook), **line.setup}
    return Line(setup, tuple(completed(rulebook, move) for move in line.moves))


def _plainest_setup(rulebook: Rulebook) -> dict[Cell, Value]:
    setup = {cell: variable.domain.values[0] for cell, variable in rulebook.setup_cells()}
    for dice in rulebook.dice.values():
        setup.update(dict.fromkeys(islice(dice.cells(), dice.draw or 0), True))
    return setup


def completed(rulebook: Rulebook, move: Move) -> Move:
    """A weighted roll is cut only if every face can come up, so the first face will always do."""
    rolled: dict[str, Rolled] = {}
    for roll in rulebook.actions[move.action].rolls:
        first = roll.domain.values[0] if roll.draw is None else tuple(islice(roll.domain, roll.draw))
        rolled[roll.name] = move.roll.get(roll.name, first)
    return Move(move.action, move.pick, rolled)
