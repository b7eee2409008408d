"""What a sheet that no rulebook describes is taken for: a roll table, a chart, a list, a grid or a board."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...model.contents import DataKind
from ...model.values import Domain
from ..lists import headings as h
from ..lists.columns import columns_of
from ..lists.layout import has_no_header
from ..lists.roles import copies_column, ends_of, title_column
from ..maps.list_shapes import EdgeList, shape_of
from ..sheets.cells import Cell, column_number, is_numeric
from ..sheets.grids import Grid
from ..sheets.names import fold
from ..sheets.numbers import closed_spans, names_a_roll
from .keys import key_columns, upright
from .roll_columns import split_by_roll

_SAMPLE = 120  # rows, which tell as much as all of a long list


def guess_kind(grid: Grid, die: Domain | None) -> DataKind:
    """A table with rolls is called a roll table here, even if it has odds across the top."""
    sample = replace(grid, rows=grid.rows[:_SAMPLE])
    if len(grid.header) < 2:
        return "list"
    if die is None and (is_labelled(without_margin(sample)) or _is_plain_grid(sample)):
        return "grid"
    if die is None and _is_board(grid, sample):
        return "board"
    if _is_rolled(sample, die):
        return "roll-table"
    return "chart" if _is_chart(sample) else "list"


def is_labelled(grid: Grid) -> bool:
    """Whether words stand under numbered or lettered columns and beside such rows, as on a map."""
    if names_a_roll(f"{grid.header[0].text} {grid.title}") or len(grid.header) < 4 or len(grid.rows) < 3:
        return False
    cells = [cell for row in grid.rows for cell in row[1:] if cell.text]
    is_spatial = re.fullmatch(r"\W*|(?:[xy]|rows?|col\w*|hex)(?:\W+\w+)?", grid.header[0].text, re.IGNORECASE)
    counts = _counts_up(grid.header[1:]) and _counts_up([row[0] for row in grid.rows])
    return bool(is_spatial) and counts and sum(map(is_numeric, cells)) * 2 < len(cells)


def without_margin(grid: Grid) -> Grid:
    """Without a last column of notes beside a grid."""
    if len(grid.header) > 4 and label_number(grid.header[-1]) is None and _counts_up(grid.header[1:-1]):
        return replace(grid, header=grid.header[:-1], rows=[row[:-1] for row in grid.rows])
    return grid


def label_number(cell: Cell) -> int | None:
    """A row or column of a grid, counted from 1 if it is lettered."""
    if re.fullmatch(r"\d{1,6}", cell.text):
        return int(cell.text)
    return column_number(cell.text) if re.fullmatch(r"[A-Z]{1,2}|[a-z]", cell.text) else None


def _counts_up(labels: Sequence[Cell]) -> bool:
    numbers = [number for cell in labels if (number := label_number(cell)) is not None]
    steps = sum(abs(later - number) == 1 for number, later in pairwise(numbers))
    return len(numbers) == len(labels) and steps * 2 >= len(labels) - 1


def _is_plain_grid(grid: Grid) -> bool:
    """Without labels: the same few words in every column, and in the first row too."""
    rows = [grid.header, *grid.rows]
    columns = [{row[n].text for row in rows} - {""} for n in range(len(grid.header))]
    words = set().union(*columns)
    if len(columns) < 3 or len(rows) < 3 or len(words) * 3 > len(rows) * len(columns) or len(words) > 40:
        return False
    below = {cell.text for row in grid.rows for cell in row[1:]}
    is_shared = all(len(each & other) * 2 >= min(len(each), len(other)) > 0 for each, other in pairwise(columns))
    is_headed = sum(cell.text not in below for cell in grid.header) * 3 > len(columns)
    return is_shared and not is_headed and len(columns[0]) < len(rows) and not all(word.isdecimal() for word in words)


def _is_board(grid: Grid, sample: Grid) -> bool:
    """Cards name other cards too, and have columns such as Source and Target."""
    columns = columns_of(sample)
    title = title_column(columns)
    is_deck = bool(title and title.is_called(h.NAME, h.THING) and title.distinct * 10 >= title.filled * 9)
    is_announced = any(re.search("neighbo|adjacen|border|connect|exits", column.words) for column in columns)
    copies = copies_column(columns, title)
    if (
        not is_announced
        and is_deck
        and ((len(grid.rows) > _SAMPLE and len(columns) > 3) or (copies and copies.is_called(h.COPIES)))
    ):
        return False
    shape = shape_of(grid, expected=False)
    if not isinstance(shape, EdgeList):
        return shape is not None
    if any(h.FOLLOWS.search(columns[n].words) for n in (shape.start, shape.end)):
        return False
    ends = [{fold(row[n].text) for row in shape.grid.rows} - {""} for n in (shape.start, shape.end)]
    is_headed = bool(ends_of([columns[shape.start], columns[shape.end]]))
    if not is_headed and len(ends[0] & ends[1]) < 2 and len(grid.rows) > 2 * max(map(len, ends)):
        return False  # suits and ranks, which happen to share a word
    if title is None or not is_deck:
        return True
    if title.index in (shape.start, shape.end):
        return len(columns) < 3 and not title.is_called(h.THING)
    return bool(ends[0] & ends[1]) and not title.is_called(h.THING)


def _is_rolled(grid: Grid, die: Domain | None) -> bool:
    """Ranges that nothing calls rolls have to follow on from one another, and not be turns or ids."""
    if split_by_roll(grid, die):
        return True
    grid = upright(grid, die)
    first = key_columns(grid, die)[0]
    heading = grid.header[first.column].text
    if not first.rolled or die or names_a_roll(heading):
        return first.rolled
    words = h.plain(heading)
    if words and any(pattern.fullmatch(words) for pattern in (h.COPIES, h.ID, h.PLACE)):
        return False
    runs = [run for cell in grid.cells(first.column) for run in closed_spans(cell)]
    joined = sum(run.stop == later.start or later.stop == run.start for run, later in pairwise(runs))
    if h.TIME.fullmatch(words):
        return joined == len(runs) - 1 or (len(grid.header) == 2 and sum(len(run) > 1 for run in runs) * 2 > len(runs))
    return names_a_roll(grid.title) or len(runs) < 4 or joined * 3 >= len(runs) - 1


def _is_chart(grid: Grid) -> bool:
    """A value for each row and column: numbers or odds across, the same names both ways, or an empty corner."""
    corner, *across = grid.header
    if len(across) < 2 or has_no_header(grid):
        return False
    down = grid.cells(0)
    if sum(map(is_numeric, across)) * 2 > len(across):
        return True
    names = {fold(cell.text) for cell in down}
    if sum(fold(cell.text) in names for cell in across) * 2 > len(across):
        return True
    is_list = any(p.fullmatch(h.plain(cell.text)) for cell in across for p in (h.NAME, h.COPIES, h.ID, *h.KINDS))
    return not corner.text and not is_list and not any(map(is_numeric, down)) and len(names) == len(grid.rows)
