"""A board that is a grid."""

from collections.abc import Sequence
from dataclasses import replace

from ....model.board import Board, Border
from ....model.source import did_you_mean, mistake
from ....model.tiling import Tiling
from ....model.values import Domain, Value, show
from ...common.fields import as_whole, fields, flag, text, texts_under
from ...common.tree import Pairs, Text, Tree
from ..names import Names

MOST_SPACES = 10_000
MOST_HEXES_ACROSS = 99  # a hex's number has two digits for each
_KEYS = ("spaces", "grid", "columns", "rows", "without", "diagonals", "lower")


def is_grid(board: Tree | None) -> bool:
    return isinstance(board, Pairs) and board.get("grid") is not None


def read_grid(tree: Tree, names: Names) -> Board:
    """Also declares the set of spaces, and `Direction`."""
    found = fields(tree, "A grid", _KEYS, ("grid", "columns", "rows"))
    tiling = _tiling(found, names)
    tiling = replace(tiling, without=frozenset(_left_out(each, tiling) for each in texts_under(found, "without")))
    if not tiling.cells:
        raise mistake("This leaves the grid no space.", found["without"].place)
    written = text(found["spaces"], "`spaces`") if "spaces" in found else None
    name, place = (written.value, written.place) if written else ("Space", tree.place)
    names.check_name(name, place)
    if names.section_of(name):
        message = f"A grid declares its own set of spaces, but {name} is already {names.describe(name)}."
        raise mistake(message, place, "Take the other one out, or give `spaces:` a new name.")
    spaces = names.sets[name] = Domain(tuple(tiling.cells), name)
    for space in () if tiling.hexes else spaces:
        names.declare_member(str(space), tree.place)
    names.supply("Direction", Domain(tiling.directions, "Direction"), tiling.steps, tree.place)
    borders = (
        Border(space, beyond, tree.place)
        for space in spaces
        for direction in tiling.directions
        if tiling.steps[direction] > (0, 0) and (beyond := tiling.step(space, direction)) is not None
    )
    wide, high = (26, 15) if tiling.hexes else (30, 30)
    positions = {space: (wide * x, high * y) for space, (x, y) in tiling.points.items()}
    return Board(spaces, tuple(borders), tree.place, positions=positions, tiling=tiling)


def _tiling(found: dict[str, Tree], names: Names) -> Tiling:
    hexes = _one_of(found, "grid", ("square", "hex")) == "hex"
    stray, shape = ("diagonals", "squares") if hexes else ("lower", "hexes")
    if stray in found:
        raise mistake(f"`{stray}` is for a grid of {shape}.", found[stray].place, "Take it out.")
    sizes = {key: names.whole(found[key], f"`{key}`") for key in ("columns", "rows")}
    for key, size in sizes.items():
        if size < 1:
            raise mistake(f"A grid cannot have {size} {key}.", found[key].place, "Give it 1 or more.")
        if hexes and size > MOST_HEXES_ACROSS:
            message = f"A grid of hexes has more than the limit of {MOST_HEXES_ACROSS} {key}."
            raise mistake(message, found[key].place, "A hex's number has two digits for each.")
    if sizes["columns"] * sizes["rows"] > MOST_SPACES:
        raise mistake(f"The grid has more than the limit of {MOST_SPACES:,} spaces.", found["rows"].place)
    odd_lower = "lower" in found and _one_of(found, "lower", ("even", "odd")) == "odd"
    return Tiling(hexes, sizes["columns"], sizes["rows"], flag(found, "diagonals"), odd_lower)


def _one_of(found: dict[str, Tree], key: str, options: Sequence[str]) -> str:
    written = text(found[key], f"`{key}`")
    if written.value not in options:
        message = f"`{key}` can be {' or '.join(options)}, not `{written.value}`."
        raise mistake(message, written.place, did_you_mean(written.value, options))
    return written.value


def _left_out(written: Text, tiling: Tiling) -> Value:
    space = as_whole(written.value) if tiling.hexes else written.value
    if space is None or space not in tiling.cells:
        first, last = (show(tiling.name(*cell)) for cell in ((1, 1), (tiling.columns, tiling.rows)))
        mend = f"Its spaces run from {first} to {last}, with the column first."
        raise mistake(f"The grid has no {written.value} to leave out.", written.place, mend)
    return space
