"""The table within a sheet: its header and rows, without the titles, notes and empty space around them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import zip_longest

from ...model.contents import Contents, DataKind
from ...model.findings import Finding
from ...model.source import Place, did_you_mean, mistake
from ...model.values import listing
from .cells import Cell, Line, Sheet, check_cell_count, filled, filled_rows, is_numeric
from .folds import continues, die_above, straightened
from .names import fold
from .numbers import die_in, is_dash
from .read import read_sheets
from .separate import separate

_OPENING = 30  # the header is sought among this many rows
_LEGEND = re.compile(r"(notes?|key|legend|source|n\.?b\.?):|\S{1,8} ?= ?\w", re.IGNORECASE)
_SUMMARY = re.compile(r"^(grand |sub-? ?)?(total|sum)\b|^\W{0,2} ?\d", re.IGNORECASE)
_UNIT = re.compile(r"\(.*\)|\[.*\]|[$€£¥%]")


@dataclass(frozen=True)
class Grid:
    """A header and its rows, all of one length."""

    title: str
    header: Line
    rows: list[Line]
    sheet: Sheet
    shifts: tuple[Finding, ...] = ()  # one for each row that was too long, and the slips that its reader found
    spoilt: frozenset[int] = frozenset()  # the lines of those that could not be put right

    @property
    def place(self) -> Place:
        return self.header[0].place

    def contents(self, kind: DataKind) -> Contents:
        """The plainest record of this grid, for a reader to add to."""
        return Contents(self.place.file, kind, len(self.rows), self.sheet.name, self.header[0].line)

    def find(self, name: str) -> int | None:
        return next((column for column, cell in enumerate(self.header) if fold(cell.text) == fold(name)), None)

    def column(self, name: str, asked: Place) -> int:
        """The column with this header, which has to be there, once."""
        found = [column for column, cell in enumerate(self.header) if fold(cell.text) == fold(name)]
        if not found:
            headers = (cell.text for cell in self.header if cell.text)
            raise mistake(f"{self.place.file} has no column {name}.", asked, did_you_mean(name, headers))
        if len(found) > 1:
            raise mistake(f"Two columns are called {name}.", self.header[found[1]].place, "Rename one of them.")
        return found[0]

    def cells(self, column: int) -> list[Cell]:
        """The cells of a column that hold something."""
        return [row[column] for row in self.rows if row[column].text]

    @cached_property
    def _headings(self) -> Counter[str]:
        return Counter(cell.text for cell in self.header)

    def heading(self, column: int) -> str:
        """A name for a column that no other has."""
        cell = self.header[column]
        if self._headings[cell.text] == 1 and cell.text:
            return cell.text
        return f"{cell.text} ({cell.letters})" if cell.text else cell.letters

    def without_header(self) -> "Grid":
        """For a file that starts straight away with its first row."""
        return replace(self, header=[cell.saying("") for cell in self.header], rows=[self.header, *self.rows])

    def turned(self) -> "Grid":
        """With its columns as rows."""
        header, *rows = (list(column) for column in zip(self.header, *self.rows, strict=True))
        return replace(self, header=header, rows=rows)


@lru_cache(maxsize=16)  # several tables, and every scene, may read one file
def read_grids(data: bytes, file: str) -> list[Grid]:
    """Every table in a file; at least one."""
    grids: list[Grid] = []
    for sheet in read_sheets(data, file):
        if sheet.exact:
            grids.append(Grid(sheet.context or sheet.name, sheet.rows[0], sheet.rows[1:], sheet, sheet.slips))
        else:
            for grid in (grid for table in separate(sheet) for grid in _grids(table)):
                grids[-1:] = _joined(grids[-1], grid) if grids else [grid]
    if not grids:
        raise mistake("No table was found in this file.", Place(file), "A table has a header, and rows below it.")
    return grids


def _grids(sheet: Sheet) -> Iterator[Grid]:
    """The table of a sheet. A second header starts another grid, as in a chart that is printed in halves."""
    rows = filled_rows(sheet.rows)
    if rows:
        start = _header_index(rows)
        title = " ".join([sheet.name, *(cell.text for row in rows[:start] for cell in row if not cell.echo)]).strip()
        header, body = rows[start], rows[start + 1 :]
        if body and _is_units(body[0]):
            del body[0]
        body = _without_notes(body)
        whole = _squared(title, header, body, sheet)
        if not whole.shifts and (straight := straightened(title, whole.header, whole.rows)):
            grids = [replace(whole, header=straight[0], rows=straight[1])]
        else:
            parts = list(_parts(header, body))
            grids = [whole] if len(parts) == 1 else [_squared(title, head, part, sheet) for head, part in parts]
        for grid in map(_unwrapped, grids):
            own = die_in(f"{title} {grid.header[0].text}") or not sheet.context
            yield grid if own else replace(grid, title=f"{title} {die_above(sheet.context, grid.rows)}".strip())


def _joined(above: Grid, below: Grid) -> list[Grid]:
    """A roll table may go on under its header again, as it does on a new page."""
    alike = [[fold(cell.text) for cell in grid.header] + [grid.sheet.name] for grid in (above, below)]
    if alike[0] != alike[1] or not continues(above.header, above.rows, below.rows):
        return [above, below]
    shifts, spoilt = (*above.shifts, *below.shifts), above.spoilt | below.spoilt
    return [replace(above, rows=[*above.rows, *below.rows], shifts=shifts, spoilt=spoilt)]


def _header_index(rows: Sequence[Line]) -> int:
    wide = [index for index, row in enumerate(rows) if filled(row) > 1 or (len(row) > 1 and not row[0].text)]
    if not wide:
        return 0
    usual = Counter(len(rows[index]) for index in wide).most_common(1)[0][0]
    opening = [index for index in wide[:_OPENING] if len(rows[index]) >= usual or not _ends_preamble(rows, index)]
    start = opening[0] if opening else wide[0]
    for index in opening[1:]:
        if _is_better_header(rows, start, index):
            start = index
    return start


def _ends_preamble(rows: Sequence[Line], index: int) -> bool:
    """Whether a row is one of a few short ones that an empty row parts from a wider table."""
    for above, below in zip(rows[index : index + 8], rows[index + 1 : index + 9], strict=False):
        if len(below) > len(rows[index]):
            return below[0].row > above[0].row + 1 and below[0].origin.prefix is not None
    return False


def _is_better_header(rows: Sequence[Line], start: int, index: int) -> bool:
    row, below = rows[index], rows[index + 1 : index + 1 + _OPENING]
    numbered = [n for n in range(len(row)) if row[n].text and all(n < len(r) and is_numeric(r[n]) for r in below)]
    if index == start + 1 and below and _has_groups(rows[start], row, bool(numbered)):
        worded = not any(map(is_numeric, row)) and not _repeats_below(row, below)
        return worded or (not rows[start][0].text and not is_numeric(row[0]) and filled(rows[start]) == 1)
    if row[0].row == rows[index - 1][0].row + 1 or any(map(is_numeric, row)) or not below:
        return False
    # After an empty row: words above columns of numbers, where the rows before it had no such columns.
    before = rows[start + 1 : index]
    labelled = all(each[0].text.endswith(":") for each in rows[start:index])
    return labelled or any(not any(n < len(each) and is_numeric(each[n]) for each in before) for n in numbered)


def _has_groups(upper: Line, lower: Line, numbered: bool) -> bool:
    """Whether the upper row could name groups of the columns that the lower one names."""
    if filled(lower) < len(lower) - 1:
        return False
    return filled(upper) < len(lower) - 1 or (numbered and bool(upper[0].text) and filled(upper) < filled(lower))


def _repeats_below(row: Line, below: Sequence[Line]) -> bool:
    return bool({cell.text for cell in row if cell.text} & {cell.text for each in below for cell in each})


def _without_notes(body: list[Line]) -> list[Line]:
    """A note below the table has several cells if it was typed with commas. An empty row sets it off."""
    for index in range(len(body) - 1, max(0, len(body) - _OPENING), -1):
        first = body[index][0]
        if is_numeric(first) or _SUMMARY.search(first.text):
            break
        under_numbers = is_numeric(body[index - 1][0]) and len(first.text.split()) > 2 and first.text[0].isalpha()
        if first.row > body[index - 1][0].row + 1 and (under_numbers or _LEGEND.match(first.text)):
            return _without_notes(body[:index])
    return body


def _is_units(row: Line) -> bool:
    return all(not cell.text or _UNIT.fullmatch(cell.text) or is_dash(cell.text) for cell in row)


def _parts(header: Line, body: Sequence[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """A later header has the same corner as the first, and the first row's key comes again below it."""
    part: list[Line] = []
    corner = fold(header[0].text)
    for row, below in zip_longest(body, body[1:]):
        if part and below and len(row) > 1 and fold(row[0].text) == corner and not is_numeric(row[0]):
            repeated = [fold(cell.text) for cell in row] == [fold(cell.text) for cell in header]
            if (repeated and not any(map(is_numeric, row))) or below[0].text == part[0][0].text != row[0].text:
                yield header, part
                header, part = row, []
                continue
        part.append(row)
    yield header, part


def _squared(title: str, header: Line, body: Sequence[Line], sheet: Sheet) -> Grid:
    # Columns without a header count, if most rows fill them.
    lengths = sorted(map(len, body))
    width = max(len(header), lengths[(len(lengths) - 1) // 2] if lengths else 0)
    if len(longer := [length for length in lengths if length > width]) > max(2, len(lengths) // 3):
        # Or if many do, and the header has an empty cell for them.
        printed = next((row for row in sheet.rows if row[0].row == header[0].row), header)
        width = min(longer[-1], max(width, len(printed) - header[0].column + printed[0].column))
    check_cell_count(width * len(body), sheet.origin.file)
    inside = {cell.text for row in body for cell in row[:width]}
    rows, shifts, spoilt = [], [], set()
    for row in body:
        if len(row) > width and not _is_note(row, width, inside):
            closed = [cell for cell in row if cell.text]
            shifts.append(_shift(row, width, closed if len(closed) == width else None))
            if len(closed) == width:
                row = closed
            else:
                spoilt.add(row[0].line)
        rows.append(_padded(row, width))
    return Grid(title, _padded(header, width), rows, sheet, tuple(shifts), frozenset(spoilt))


def _unwrapped(grid: Grid) -> Grid:
    """A long table may be printed in several runs side by side, each under the same header."""
    headings = [fold(cell.text) for cell in grid.header]
    width = next((n for n in range(2, len(headings)) if headings[n] == headings[0]), 0)
    if not width or not headings[0] or headings != headings[:width] * (len(headings) // width):
        return grid
    runs = (row[start : start + width] for start in range(0, len(headings), width) for row in grid.rows)
    return replace(grid, header=grid.header[:width], rows=[row for row in runs if filled(row)])


def _padded(row: Line, width: int) -> Line:
    return row[:width] + [row[-1].beside(row[-1].column + n) for n in range(1, width - len(row) + 1)]


def _is_note(row: Line, width: int, inside: set[str]) -> bool:
    """Whether what lies beyond the table is a remark in the margin."""
    beyond = next(cell for cell in row[width:] if cell.text)
    worded = len(re.findall(r"[^\W\d]{2,}", beyond.text)) > 1 and beyond.text not in inside
    return worded or beyond.column > row[width - 1].column + 1


def _shift(row: Line, width: int, closed: Line | None) -> Finding:
    name = next(cell.text for cell in row if cell.text)
    message = f"The row {name} has {len(row)} cells, but the table has {width} columns."
    if closed is None:
        advice = "Remove the extra cell, or put quotes around a cell that holds the separator."
        return Finding("shifted", f"{message} It cannot be read.", row[width].place, subjects=(name,), advice=advice)
    message += f" It is read without what is empty: {listing(cell.text for cell in closed[1:])}."
    place = next(cell for cell in row if not cell.text).place
    return Finding("shifted", message, place, subjects=(name,), advice="Remove the empty cell.")
