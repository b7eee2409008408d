"""Cells that do not look like the rest of their column, in a table that no rulebook describes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...model.findings import Finding
from ...model.source import RulebookError
from ...model.values import listing
from .cells import Cell, Line, is_numeric
from .grids import Grid
from .names import fold
from .numbers import is_dash, mangled, number_in
from .truths import TICKS

_MOST_BLANKS = 3  # more in one column are one finding


def with_slid_rows_put_back(grid: Grid) -> Grid:
    """A row has slid if words stand under numbers and numbers under words, and moving it one cell mends that."""
    kinds, misfits = [], Counter[int]()
    for cells in zip(*grid.rows, strict=True):
        texts = [cell.text for cell in cells]
        numeric = {text: is_numeric(cell) for text, cell in dict(zip(texts, cells, strict=True)).items() if _says(cell)}
        kinds.append(kind := _kind([numeric[text] for text in texts if text in numeric]))
        if odd := {text for text, is_number in numeric.items() if kind is not None and is_number != kind}:
            misfits.update(index for index, text in enumerate(texts) if text in odd)
    rows, shifts, slid = [], [], set()
    for index, row in enumerate(grid.rows):
        may_have_slid = misfits.get(index, 0) > 1
        mended = next((each for each in _moved(row) if not _misfits(each, kinds)), None) if may_have_slid else None
        if mended:
            name = next(cell.text for cell in row if cell.text)
            first = next(cell for cell, other in zip(row, mended, strict=True) if cell is not other)
            message = f"The cells of the row {name} stand one column away from where they seem to belong."
            shifts.append(Finding("shifted", message, first.place, subjects=(name,), advice="Move them back."))
            slid.add(row[0].line)
        rows.append(mended or row)
    return replace(grid, rows=rows, shifts=(*grid.shifts, *shifts), spoilt=grid.spoilt | slid)


def _says(cell: Cell) -> bool:
    return bool(cell.text) and not is_dash(cell.text)


def _kind(numeric: Sequence[bool]) -> bool | None:
    """Whether a column holds numbers or words; None if it is mixed."""
    return True if sum(numeric) * 3 >= len(numeric) * 2 > 0 else False if sum(numeric) * 3 <= len(numeric) else None


def _misfits(row: Line, kinds: Sequence[bool | None]) -> int:
    said = ((cell, kind) for cell, kind in zip(row, kinds, strict=True) if _says(cell))
    return sum(kind is not None and is_numeric(cell) != kind for cell, kind in said)


def _moved(row: Line) -> Iterator[Line]:
    """The row with its first empty cell taken out, or with its last moved in."""
    if (empty := next((column for column, cell in enumerate(row) if not cell.text), None)) is not None:
        yield [*row[:empty], *row[empty + 1 :], row[empty]]
    if not row[-1].text:
        yield from ([*row[:column], row[-1], *row[column:-1]] for column in range(min(len(row) - 1, 50)))


def bad_cell(complaint: RulebookError) -> Finding:
    [each] = complaint.mistakes
    return Finding("bad-cell", each.message, each.place, subjects=(each.place.quote,), advice=each.mend)


def spoilt_cells(cells: Sequence[Cell]) -> Iterator[Finding]:
    """A date is in doubt only among ranges or odds; elsewhere it may be just a date."""
    among_ranges = any(re.fullmatch(r"\d+ ?[-–:] ?\d+", cell.text) and not mangled(cell) for cell in cells)
    for cell in cells:
        if (among_ranges or cell.text.startswith("#")) and number_in(cell) is None and (complaint := mangled(cell)):
            yield bad_cell(complaint)


def blank_cells(grid: Grid, key: int, column: int) -> Iterator[Finding]:
    """Empty cells in a column that is mostly filled. A chart's diagonal may be empty."""
    heading = grid.heading(column)
    rows = [row for row in grid.rows if not row[column].text and row[0].line not in grid.spoilt]
    rows = [row for row in rows if fold(row[key].text) != fold(heading)]
    if all(cell.text.lower() in TICKS for cell in grid.cells(column)):
        return  # where cells are ticked, an empty one says no
    if len(rows) * 3 <= len(grid.rows) or len(rows) == 1:
        for group in [rows] if len(rows) > _MOST_BLANKS else [[row] for row in rows]:
            yield left_empty(heading, [row[key].text for row in group], group[0][column])


def left_empty(heading: str, names: Sequence[str], first: Cell) -> Finding:
    message = f"The column {heading} is empty for {listing(names)}."
    advice = "Fill it in, or write a dash if nothing is meant."
    return Finding("blank", message, first.place, subjects=(heading, *names), advice=advice)
