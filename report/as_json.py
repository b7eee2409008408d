"""Results as JSON. A fraction is the text "p/q", and a cell is named as in a rulebook."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from ..model.source import Mistake
from ..model.values import Bundle, show_cell
from ..model.witness import Culprit, Line, Move, Step, Witness
from .text.moves import unplayed

Json = dict[str, object]


def fields_json(result: object, names: str) -> Json:
    """The fields of these names. A `place` is spread over four keys."""
    found: Json = {}
    for name in names.split():
        value = getattr(result, name)
        found |= fields_json(value, "file line column cell") if name == "place" else {name: value_json(value)}
    return found


def value_json(value: object) -> object:
    match value:
        case Fraction():
            return int(value) if value.denominator == 1 else str(value)
        case Bundle():
            return value_json(value.items)
        case tuple() | list():
            return list(map(value_json, value))
        case Mapping():
            return {key if isinstance(key, str) else show_cell(key): value_json(each) for key, each in value.items()}
        case Move():
            return move_json(value)
        case Culprit():
            return fields_json(value, "condition holds bindings values move")
        case Witness():
            played = line_json(value.line, value.steps, value.halting)
            played |= fields_json(value, "repeats gains") if value.gains else {}
            played |= fields_json(value, "twin") if value.twin else {}
            return fields_json(value, "scene readings") | played | fields_json(value, "facts shortest culprits")
    return value


def move_json(move: Move) -> Json:
    return fields_json(move, "action pick roll")


def step_json(step: Step) -> Json:
    changes = {cell: after for cell, (_, after) in step.changes.items()}
    return {**move_json(step.move), "changes": value_json(changes), **fields_json(step, "triggers told result")}


def line_json(line: Line, steps: Sequence[Step], halting: Step | None) -> Json:
    """A move that is illegal or a fault comes last, and has no changes."""
    moves = (*steps, *unplayed(line, steps, halting))
    return {"setup": value_json(line.setup), "moves": list(map(step_json, moves))}


def mistakes_json(mistakes: Iterable[Mistake]) -> Json:
    return {"mistakes": [fields_json(each, "message mend place") for each in mistakes]}
