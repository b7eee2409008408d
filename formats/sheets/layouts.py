"""Which columns of a grid hold a table's keys, and which its values."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from ...model.findings import Finding
from ...model.source import mistake
from ...model.values import Kind, listing
from ..common.tree import Text
from .axes import Axis, range_columns, with_ranges_joined
from .cells import Cell
from .grids import Grid
from .totals import is_total

_NOTES = re.compile(r"(notes?|remarks?|comments?|source|description)?", re.IGNORECASE)


@dataclass(frozen=True)
class Wanted:
    """A table, and what its rulebook says of the columns."""

    name: str
    axes: Sequence[Axis]
    column: Text | None = None
    keys: Sequence[Text] = ()
    filters: Sequence[Text] = ()  # the columns named under `where`


@dataclass(frozen=True)
class Layout:
    grid: Grid
    keys: Sequence[int | None]  # a column for each key; None for the key whose values head the columns
    values: Sequence[int]


def is_notes(heading: Cell) -> bool:
    return bool(_NOTES.fullmatch(heading.text))


def keyless_row(empty: Cell) -> Finding:
    return Finding("blank", "This row has no key, so it is left out.", empty.place, advice="Fill in the cell.")


def lay_out(grid: Grid, wanted: Wanted) -> Layout:
    if not grid.rows and not wanted.axes[0].fits(grid.header[0]):
        raise mistake("This table has a header, but no rows.", grid.place)
    if not wanted.keys:
        grid = _upright(grid, wanted)
    named = grid.column(wanted.column.value, wanted.column.place) if wanted.column else grid.find(wanted.name)
    given = [grid.column(key.value, key.place) for key in wanted.keys]
    if not wanted.column and len(wanted.axes) > 1 and (layout := _across(grid, wanted, given)):
        return layout
    if given and len(given) != len(wanted.axes):
        raise mistake(f"{wanted.name} has {len(wanted.axes)} keys, and `keys` should name each.", wanted.keys[0].place)
    keys: list[int | None] = [*given] if given else _key_columns(grid, wanted.axes, [named])
    if None in keys:
        domain = wanted.axes[keys.index(None)].domain
        mend = "Check the names, or say which columns hold the keys with `keys`."
        raise mistake(f"No column here holds values of {domain}, the key of {wanted.name}.", grid.place, mend)
    return Layout(grid, keys, [named if named is not None else _only_other(grid, wanted, keys)])


def _upright(grid: Grid, wanted: Wanted) -> Grid:
    """The grid with a header on top and one range to a cell, however it was written."""
    first = wanted.axes[0]
    if any(axis.domain.kind is Kind.NUMBER for axis in wanted.axes) and (low := range_columns(grid)) is not None:
        holds_values = grid.find(wanted.column.value if wanted.column else wanted.name) in (low, low + 1)
        has_key = any(_holds(grid, column, first) for column in range(low)) and len(wanted.axes) == 1
        grid = grid if holds_values or has_key else with_ranges_joined(grid, low)
    if len(wanted.axes) == 1 and _runs_across(grid, first):
        grid = grid.turned()
    starts_with_keys = all(axis.fits(cell) for axis, cell in zip(wanted.axes, grid.header, strict=False))
    headless = starts_with_keys and not first.is_called(grid.header[0]) and not (wanted.column or wanted.filters)
    return grid.without_header() if headless else grid


def _runs_across(grid: Grid, axis: Axis) -> bool:
    across = sum(map(axis.fits, grid.header))
    if across < 2 or across * 2 <= len(grid.header):
        return False
    return not _holds(grid, 0, axis) or (len(grid.rows) == 1 and across > 2)


def _across(grid: Grid, wanted: Wanted, given: Sequence[int]) -> Layout | None:
    """The grid shape, if the values of one key head most of the other columns."""
    axes = wanted.axes
    filters = {grid.find(name.value) for name in wanted.filters}
    # The last key runs across unless it is the one that the corner names.
    for across in sorted(range(len(axes)), key=lambda each: (axes[each].is_called(grid.header[0]), -each)):
        down = [*axes[:across], *axes[across + 1 :]]
        headed = {column for column, cell in enumerate(grid.header) if axes[across].fits(cell)}
        keys: list[int | None] = [*given] or _key_columns(grid, down, headed)
        others = [
            column
            for column, cell in enumerate(grid.header)
            if column not in keys and (column in headed or not (is_total(cell) or is_notes(cell) or column in filters))
        ]
        if len(keys) == len(down) and None not in keys and headed and len(headed) * 2 >= len(others):
            return Layout(grid, [*keys[:across], None, *keys[across:]], others)
    return None


def _key_columns(grid: Grid, axes: Sequence[Axis], taken: Container[object]) -> list[int | None]:
    free = [column for column in range(len(grid.header)) if column not in taken]
    columns: list[int | None] = [None] * len(axes)
    tests: tuple[Callable[[int, Axis], bool], ...] = (
        lambda column, axis: axis.is_called(grid.header[column]) and any(map(axis.fits, grid.cells(column))),
        lambda column, axis: _holds(grid, column, axis),
        lambda column, axis: axis.domain.kind is Kind.MEMBER and any(map(axis.fits, grid.cells(column))),
    )
    for test in tests:
        for position, axis in enumerate(axes):
            if columns[position] is None and (found := next((c for c in free if test(c, axis)), None)) is not None:
                columns[position] = found
                free.remove(found)
    return columns


def _holds(grid: Grid, column: int, axis: Axis) -> bool:
    cells = grid.cells(column)[:200]
    return bool(cells) and sum(map(axis.fits, cells)) * 2 >= len(cells)


def _only_other(grid: Grid, wanted: Wanted, keys: Sequence[int | None]) -> int:
    others = [column for column in range(len(grid.header)) if column not in keys]
    filters = {grid.find(name.value) for name in wanted.filters}
    likely = [column for column in others if not is_notes(grid.header[column]) and column not in filters] or others
    if not likely:
        raise mistake(f"No column is left for the values of {wanted.name}.", grid.place)
    if len(likely) > 1:
        headings = listing((grid.header[column].text or "one with no header" for column in likely), "or")
        raise mistake(f"The values of {wanted.name} could be in {headings}.", grid.place, "Say which with `column`.")
    return likely[0]
