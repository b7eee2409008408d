"""Cells that do not look like the rest of their column, in a table that no rulebook describes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...model.findings import Finding
from ...model.values import listing
from .cells import Line, is_numeric
from .grids import Grid
from .names import Remarks, Spellings, fold, near_misses, usual_spellings
from .numbers import is_dash, mangled, number_in

_MOST_BLANKS = 3  # more in one column are one finding


def with_slid_rows_put_back(grid: Grid) -> Grid:
    """A row has slid if words stand under numbers and numbers under words, and moving it one cell mends that."""
    kinds = [_kind(grid, column) for column in range(len(grid.header))]
    rows, shifts, slid = [], [], set()
    for row in grid.rows:
        mended = (
            next((each for each in _moved(row) if not _misfits(each, kinds)), None)
            if _misfits(row, kinds) > 1
            else None
        )
        if mended:
            name = next(cell.text for cell in row if cell.text)
            first = next(cell for cell, other in zip(row, mended, strict=True) if cell is not other)
            message = f"The cells of the row {name} stand one column away from where they seem to belong."
            shifts.append(Finding("shifted", message, first.place, subjects=(name,), advice="Move them back."))
            slid.add(row[0].line)
        rows.append(mended or row)
    return replace(grid, rows=rows, shifts=(*grid.shifts, *shifts), spoilt=grid.spoilt | slid)


def _kind(grid: Grid, column: int) -> bool | None:
    """Whether a column holds numbers or words; None if it is mixed."""
    numeric = [is_numeric(cell) for cell in grid.cells(column) if not is_dash(cell.text)]
    return True if sum(numeric) * 3 >= len(numeric) * 2 > 0 else False if sum(numeric) * 3 <= len(numeric) else None


def _misfits(row: Line, kinds: Sequence[bool | None]) -> int:
    said = ((cell, kind) for cell, kind in zip(row, kinds, strict=True) if cell.text and not is_dash(cell.text))
    return sum(kind is not None and is_numeric(cell) != kind for cell, kind in said)


def _moved(row: Line) -> Iterator[Line]:
    """The row with its first empty cell taken out, or with its last moved in."""
    if (empty := next((column for column, cell in enumerate(row) if not cell.text), None)) is not None:
        yield [*row[:empty], *row[empty + 1 :], row[empty]]
    if not row[-1].text:
        yield from ([*row[:column], row[-1], *row[column:-1]] for column in range(min(len(row) - 1, 50)))


def refuse_mangled(grid: Grid, column: int) -> None:
    """A date is in doubt only among ranges or odds; elsewhere it may be just a date."""
    cells = grid.cells(column)
    among_ranges = any(re.fullmatch(r"\d+ ?[-–:] ?\d+", cell.text) and not mangled(cell) for cell in cells)
    for cell in cells:
        if (among_ranges or cell.text.startswith("#")) and number_in(cell) is None and (complaint := mangled(cell)):
            raise complaint


def spelling_slips(grid: Grid, column: int) -> Iterator[Finding]:
    words = [cell for cell in grid.cells(column) if re.search(r"[^\W\d]{3}", cell.text)]
    names, remarks = Spellings(usual_spellings(cell.text for cell in words), ""), Remarks()
    for cell in words:
        if names.find(cell.text) != cell.text:
            names.read(cell.text, cell.place, remarks)
    yield from remarks
    if len({cell.text for cell in words}) < len(words):
        yield from near_misses([(cell.text, cell.place) for cell in words])


def blank_cells(grid: Grid, key: int, column: int) -> Iterator[Finding]:
    """Empty cells in a column that is mostly filled. A chart's diagonal may be empty."""
    heading = grid.heading(column)
    rows = [row for row in grid.rows if not row[column].text and row[0].line not in grid.spoilt]
    rows = [row for row in rows if fold(row[key].text) != fold(heading)]
    if all(cell.text in ("x", "X", "✓", "✔") for cell in grid.cells(column)):
        return  # where cells are ticked, an empty one says no
    if len(rows) * 3 <= len(grid.rows) or len(rows) == 1:
        for group in [rows] if len(rows) > _MOST_BLANKS else [[row] for row in rows]:
            names = [row[key].text for row in group]
            message = f"The column {heading} is empty for {listing(names)}."
            advice = "Fill it in, or write a dash if nothing is meant."
            yield Finding("blank", message, group[0][column].place, subjects=(heading, *names), advice=advice)
