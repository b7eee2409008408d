"""Values, places and witnesses as JSON. A fraction is the text "p/q"."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from ..model.claims import Answer
from ..model.source import Mistake, Place
from ..model.values import Cell, Value, show_cell
from ..model.witness import Line, Move, Step, Witness

Json = dict[str, object]


def value_json(value: Answer | None) -> object:
    if isinstance(value, tuple):
        return [value_json(each) for each in value]
    if value is None or isinstance(value, int | str):
        return value
    return int(value) if value.denominator == 1 else str(value)


def cells_json(cells: Mapping[Cell, Value]) -> Json:
    return {show_cell(cell): value_json(value) for cell, value in cells.items()}


def named_json(values: Mapping[str, Answer]) -> Json:
    return {name: value_json(value) for name, value in values.items()}


def place_json(place: Place) -> Json:
    return {"file": place.file, "line": place.line, "column": place.column, "cell": place.cell}


def move_json(move: Move) -> Json:
    return {"action": move.action, "pick": named_json(move.pick), "roll": named_json(move.roll)}


def step_json(step: Step) -> Json:
    changes = cells_json({cell: after for cell, (_, after) in step.changes.items()})
    return {**move_json(step.move), "changes": changes, "triggers": list(step.triggers)}


def moves_json(line: Line, steps: Sequence[Step]) -> list[Json]:
    """A move that is illegal or a fault comes last, and has no changes."""
    unplayed = [{**move_json(move), "changes": {}, "triggers": []} for move in line.moves[len(steps) :]]
    return [*map(step_json, steps), *unplayed]


def witness_json(witness: Witness | None) -> Json | None:
    if witness is None:
        return None
    return {
        "scene": witness.scene,
        "readings": named_json(witness.readings),
        "setup": cells_json(witness.line.setup),
        "moves": moves_json(witness.line, witness.steps),
        "facts": cells_json(witness.facts),
        "shortest": witness.shortest,
        "culprits": [
            {**asdict(each), "bindings": named_json(each.bindings), "values": named_json(each.values)}
            for each in witness.culprits
        ],
    }


def mistakes_json(mistakes: Iterable[Mistake]) -> Json:
    return {"mistakes": [{"message": each.message, "mend": each.mend, **place_json(each.place)} for each in mistakes]}
