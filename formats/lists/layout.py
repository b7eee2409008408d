"""A list as it is laid out for the eye, put into plain rows: no header, headings between rows, groups and totals."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..sheets.cells import Cell, Line, filled, is_numeric
from ..sheets.grids import Grid
from ..sheets.names import fold
from . import headings as h

_DECORATED = re.compile(r"^(?:[-=#*/~\[]|.*[:=\]]$)|\(\d+(?: \w+)?\)$")
_NOTE = re.compile(r"[*†‡]+ ?\w.*[^*]")
_SAMPLE = 200


def has_no_header(grid: Grid) -> bool:
    """Whether the first row is one of the list's: its words come again below, or it has numbers over numbers."""
    rows, header = grid.rows[:_SAMPLE], grid.header
    if not rows or any(pattern.fullmatch(h.plain(cell.text)) for cell in header for pattern in (h.NAME, h.ID)):
        return False
    if len(header) == 1:
        return not header[0].text or not any(p.fullmatch(h.plain(header[0].text)) for p in (h.THING, h.PLACE, *h.KINDS))
    below = [[row[n] for row in rows if row[n].text] for n in range(len(header))]
    numbered = [n for n, cells in enumerate(below) if sum(map(is_numeric, cells)) * 3 > len(cells) * 2]
    heads = [header[n].text for n in numbered if is_numeric(header[n])]
    if any(header[n].text and not is_numeric(header[n]) for n in numbered):
        return False
    worded = [n for n in range(len(header)) if n not in numbered and header[n].text]
    recurs = sum(any(cell.text == header[n].text for cell in below[n]) for n in worded)
    if not heads:
        return recurs > 1 and recurs * 2 >= len(worded)
    scale = [int(text) for text in heads if text.isdecimal() and len(text) < 30]
    is_scale = len(scale) < len(heads) or (len(scale) > 1 and sorted(set(scale)) in (scale, scale[::-1]))
    is_scale = is_scale and not any(0 < n < numbered[0] for n in worded)
    return bool(header[0].text) and (recurs > 0 or 0 in numbered[: is_numeric(header[0])] or not is_scale)


def joined(parts: Sequence[Grid]) -> list[Grid]:
    """A list may repeat its header, on each page or above each group."""
    whole: list[Grid] = []
    for part in parts:
        last = whole[-1] if whole else None
        if last and last.sheet is part.sheet and _headings(last) == _headings(part):
            last.rows.extend(part.rows)
            whole[-1] = replace(last, shifts=last.shifts + part.shifts, spoilt=last.spoilt | part.spoilt)
        else:
            whole.append(replace(part, rows=list(part.rows)))
    return whole


def _headings(grid: Grid) -> list[str]:
    return [fold(cell.text) for cell in grid.header]


def without_headings(grid: Grid, name: int | None) -> tuple[Grid, dict[int, Cell]]:
    """The rows that are entries, and by the id of each the heading above it. `name` is the column of their names."""
    lone = {n: next(c for c in row if c.text) for n, row in enumerate(grid.rows) if _is_lone(row)}
    # Headings are fewer than the entries, and each is different.
    if not lone or len(lone) * 2 > len(grid.rows) or len({cell.text for cell in lone.values()}) * 3 < len(lone) * 2:
        return grid, {}
    # A name alone in its row is a card that has nothing else, unless the list opens with such a row.
    grouped = 0 in lone and len(lone) > 1 and len(lone) * 5 < len(grid.rows) * 2 and len(grid.header) > 2
    rows: list[Line] = []
    above: dict[int, Cell] = {}
    heading = None
    for index, row in enumerate(grid.rows):
        cell = lone.get(index)
        if cell is None or not (grouped or _is_heading(grid, index, cell, name)):
            rows.append(row)
            above |= {id(row): heading} if heading else {}
        elif not _NOTE.fullmatch(cell.text):
            heading = cell
    return replace(grid, rows=rows), above


def _is_lone(row: Line) -> bool:
    return len(row) > 1 and not (row[0].text and row[1].text and not row[1].echo) and filled(row) == 1


def _is_heading(grid: Grid, index: int, cell: Cell, name: int | None) -> bool:
    row = grid.rows[index]
    if is_numeric(cell):
        return False
    set_off = cell.row > (grid.rows[index - 1] if index else grid.header)[0].row + 1 and cell.origin.prefix is not None
    below = grid.rows[index + 1 : index + 2]
    shouts = cell.text.isupper() and any(not each[row.index(cell)].text.isupper() for each in below)
    is_sentence = len(cell.text.split()) > 5 or cell.text.endswith(".")
    is_marked = set_off or shouts or is_sentence or any(each.echo for each in row) or _DECORATED.search(cell.text)
    return bool(is_marked) or (name is not None and row[name] is not cell and row[0] is cell)


def filled_down(grid: Grid, column: int) -> Grid:
    rows, above = [], ""
    for row in grid.rows:
        above = row[column].text or above
        rows.append(row if row[column].text else [*row[:column], row[column].saying(above), *row[column + 1 :]])
    return replace(grid, rows=rows)


def names_groups(grid: Grid, column: int) -> bool:
    """Whether a column is written only in the first row of each group."""
    texts = [row[column].text for row in grid.rows]
    written = [text for text in texts if text]
    words = h.plain(grid.header[column].text)
    if len(written) < 2 or not texts[0] or len(set(written)) < len(written) or len(written) * 3 + 2 > len(texts) * 2:
        return False
    if any(pattern.fullmatch(words) for pattern in (h.SIDE, h.TIME, h.PLACE, *h.KINDS)):
        return True
    is_other = h.OPTIONAL.search(words) or any(
        p.fullmatch(words) for p in (h.COPIES, h.MAYBE_COPIES, h.ID, h.NAME, h.THING)
    )
    return column == 0 and not is_other and not any(is_numeric(row[0]) for row in grid.rows)
