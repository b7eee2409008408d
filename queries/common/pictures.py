"""What lies on a grid in one situation, for the reports to draw."""

from collections.abc import Collection, Iterator, Mapping

from ...model.rulebook import Rulebook
from ...model.values import Cell, Key, Value, all_keys, key_count, show, show_cell
from ...model.variables import Variable
from ...model.witness import Picture

MOST_PICTURES = 4


def pictures(rulebook: Rulebook, situation: Mapping[Cell, Value], names: Collection[str]) -> tuple[Picture, ...]:
    """Of those of the names that are keyed by the spaces, or hold spaces."""
    found: list[Picture] = []
    for name, variable in rulebook.variables.items() if rulebook.board and rulebook.board.tiling else ():
        if name in names and not variable.pile and next(variable.cells()) in situation:
            own = list(_of(variable, rulebook, situation))
            found += own if len(found) + len(own) <= MOST_PICTURES else []
    return tuple(found)


def _of(variable: Variable, rulebook: Rulebook, situation: Mapping[Cell, Value]) -> Iterator[Picture]:
    assert rulebook.board is not None and rulebook.board.tiling is not None
    name, keys, spaces, tiling = variable.name, variable.keys, rulebook.board.spaces, rulebook.board.tiling
    if keys.count(spaces) == 1 and key_count(keys) <= MOST_PICTURES * spaces.size:
        at = keys.index(spaces)
        for rest in all_keys([*keys[:at], *keys[at + 1 :]]):
            cells = {space: (name, (*rest[:at], space, *rest[at:])) for space in spaces}
            marks: dict[Value, Key] = {space: (situation[cell],) for space, cell in cells.items()}
            title = show_cell((name, (*rest[:at], str(spaces), *rest[at:]))) if rest else name
            yield Picture(title, tiling, marks, _blank(variable), frozenset(cells.values()))
    elif len(keys) == 1 and variable.domain.size <= 2 * spaces.size and all(s in variable.domain for s in spaces):
        pieces: dict[Value, Key] = {}  # some may be off the board
        for cell in variable.cells():
            pieces[situation[cell]] = (*pieces.get(situation[cell], ()), show(cell[1][0]))
        yield Picture(name, tiling, {space: on for space, on in pieces.items() if space in spaces})


def _blank(variable: Variable) -> Value | None:
    return variable.domain.values[0] if isinstance(variable.domain.values[0], str) else variable.domain.spelling(0)
