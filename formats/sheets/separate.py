"""The separate tables of one sheet, whether they stand below or beside one another."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, pairwise

from .cells import Cell, Line, Sheet, filled, filled_rows, is_numeric
from .numbers import names_a_roll


def separate(sheet: Sheet) -> list[Sheet]:
    """Each is named by its own title, if there are several."""
    blocks = [filled_rows(block) for column in _side_by_side(sheet.rows) for block in _stacked(filled_rows(column))]
    if len(blocks) < 2:
        return [sheet]
    return [Sheet(_title(block) or sheet.name, block, sheet.origin) for block in blocks if block]


def _title(rows: Sequence[Line]) -> str:
    return next(cell.text for cell in rows[0] if cell.text) if rows and filled(rows[0]) == 1 else ""


def _side_by_side(rows: list[Line]) -> list[list[Line]]:
    """An empty column parts two tables if the one on its right has a roll of its own, or its own height."""
    used = sorted({cell.column for row in rows for cell in row if cell.text})
    runs = [[column for _, column in run] for _, run in groupby(enumerate(used), key=lambda pair: pair[1] - pair[0])]
    if not 1 < len(runs) <= 100:
        return [rows]
    starts = [0]
    for left, right in pairwise(runs):
        if len(left) > 1 and len(right) > 1:
            keys, others = (_first_column(rows, run) for run in (left, right))
            goes_on = len(keys) > 1 < len(others) and keys[0].text == others[0].text and not _restarts(keys, others)
            if len(others) > 2 and not goes_on and (names_a_roll(others[0].text) or len(keys) != len(others)):
                starts.append(right[0])
    return [[row[start:stop] for row in rows if row[start:stop]] for start, stop in pairwise([*starts, used[-1] + 1])]


def _restarts(keys: Sequence[Cell], others: Sequence[Cell]) -> bool:
    return re.split(r"\W", keys[1].text)[0] == re.split(r"\W", others[1].text)[0]


def _first_column(rows: Sequence[Line], columns: Sequence[int]) -> list[Cell]:
    """From the header down."""
    parts = dropwhile(lambda part: filled(part) < 2, (row[columns[0] : columns[-1] + 1] for row in rows))
    return [part[0] for part in parts if part and part[0].text]


def _stacked(rows: list[Line]) -> Iterator[list[Line]]:
    start = 0
    for index in range(2, len(rows) - 1):
        if rows[index][0].row > rows[index - 1][0].row + 1 and _starts_table(rows, start, index):
            yield rows[start:index]
            start = index
    yield rows[start:]


def _starts_table(rows: list[Line], start: int, index: int) -> bool:
    """After an empty row and perhaps a title: a header, with words where the table above had numbers."""
    title = _title(rows[index : index + 1]) if len(rows[index]) == 1 else ""
    header, *below = rows[index + bool(title) : index + 4]
    above = [row for row in rows[start : min(index, start + 20)] if filled(row) > 1 and row[0].text[-1:] != ":"]
    if (
        len(above) < 2
        or not below
        or len(header) < 2
        or is_numeric(header[0])
        or (title and title == _title(rows[start:]))
    ):
        return False
    if not title and header[0].text == above[0][0].text and below[0][0].text == above[1][0].text:
        return False  # the other half of the same chart
    numbered = [column for column in range(len(header)) if all(_is_number(row, column) for row in above[1:])]
    worded = [column for column in numbered if header[column].text and not is_numeric(header[column])]
    rolls = names_a_roll(header[0].text) and is_numeric(below[0][0])
    return rolls or (bool(title) and bool(worded) and worded == numbered)


def _is_number(row: Line, column: int) -> bool:
    return column < len(row) and is_numeric(row[column])
