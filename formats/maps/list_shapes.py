"""Whether a grid is a list of borders or of neighbours, and in which columns."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..sheets.cells import Cell, Line, filled_rows, is_numeric
from ..sheets.grids import Grid
from ..sheets.names import fold
from ..sheets.numbers import is_dash, names_a_roll, number_in

_NEIGHBOURS = re.compile(r"neighbo|adjacen|^borders|^connect(ions|s|ed)|^links|^exits", re.IGNORECASE)
_SPACE = re.compile(r"space|territory|country|region|province|area|city|node|land|zone|name|location", re.IGNORECASE)
_ENDS = (("from", "to"), ("source", "target"), ("start", "end"), ("origin", "destination"), ("src", "dst"))
_NUMBERED_ENDS = (("1", "2"), ("a", "b"))


@dataclass(frozen=True)
class EdgeList:
    grid: Grid
    start: int
    end: int


@dataclass(frozen=True)
class NeighbourList:
    grid: Grid
    space: int
    rows: Sequence[tuple[Line, list[Cell]]]  # each row, and its neighbours one to a cell
    others: Sequence[int]  # the columns that say something else of the space


def shape_of(grid: Grid, *, expected: bool) -> EdgeList | NeighbourList | None:
    """Unless a board is `expected`, the evidence has to be good enough to tell it from any other table."""
    if len(grid.header) < 2 or (not expected and any(names_a_roll(cell.text) for cell in grid.header[:2])):
        return None
    headed = _ends_by_header(grid)
    if headed and (expected or _looks_like_ends(grid, *headed)):
        return EdgeList(grid, *headed)
    if listed := _neighbour_list(grid, expected):
        return listed
    worded = [n for n in range(len(grid.header)) if not _is_numbered(grid, n) and grid.cells(n)]
    pairs = [pair for pair in pairwise(worded) if expected or pair[0] == _first_named_column(grid)]
    best = max(pairs, key=lambda pair: _overlap(grid, *pair), default=(0, 1))
    if not expected and not (pairs and _overlap(grid, *best) >= 1 / 4 and _are_full(grid, *best)):
        return None
    names = {fold(row[column].text) for row in grid.rows for column in best}
    headless = not grid.rows or any(fold(grid.header[n].text) in names or is_numeric(grid.header[n]) for n in best)
    return EdgeList(grid.without_header() if headless else grid, *best)


def _is_numbered(grid: Grid, column: int) -> bool:
    cells = grid.cells(column)
    return sum(map(is_numeric, cells)) * 2 > len(cells)


def _first_named_column(grid: Grid) -> int:
    return int(fold(grid.header[0].text) in ("id", "#", "no", "no.", "") and _is_numbered(grid, 0))


def _overlap(grid: Grid, first: int, second: int) -> float:
    starts, ends = ({fold(row[n].text) for row in (grid.header, *grid.rows)} - {""} for n in (first, second))
    return len(starts & ends) / max(1, min(len(starts), len(ends)) - 1)


def _are_full(grid: Grid, *columns: int) -> bool:
    filled = [sum(not is_dash(cell.text) for cell in grid.cells(column)) for column in columns]
    return max(filled) - min(filled) <= max(1, max(filled) // 5)


def _ends_by_header(grid: Grid) -> tuple[int, int] | None:
    headings = {fold(cell.text): column for column, cell in reversed(list(enumerate(grid.header)))}
    for heading, column in sorted(headings.items(), key=lambda item: item[1]):
        twins = [last + heading[len(first) :] for first, last in _ENDS if heading.startswith(first)]
        twins += [heading[: -len(first)] + last for first, last in _ENDS + _NUMBERED_ENDS if heading.endswith(first)]
        for twin in twins:
            if twin in headings and not any(fold(cell.text) in (heading, twin) for cell in grid.cells(column)):
                return column, headings[twin]
    return None


def _looks_like_ends(grid: Grid, start: int, end: int) -> bool:
    if _is_numbered(grid, start):
        # Numbered spaces recur, and the ends of ranges do not.
        numbers = [number_in(row[column]) for row in grid.rows for column in (start, end)]
        touching = sum(
            high is not None and low == high + 1 for high, low in zip(numbers[1::2], numbers[2::2], strict=False)
        )
        placed = fold(grid.header[start].text).startswith(("from", "source", "src")) or _SPACE.match(
            grid.header[start].text
        )
        return bool(placed) and touching * 2 < len(grid.rows) - 1 and _overlap(grid, start, end) >= 1 / 2
    plain = fold(grid.header[start].text) in dict(_ENDS[:2]) or bool(_SPACE.match(grid.header[start].text))
    return bool(grid.rows) and (plain or (start <= _first_named_column(grid) and _overlap(grid, start, end) > 0))


def _neighbour_list(grid: Grid, expected: bool) -> NeighbourList | None:
    announced = next((n for n, cell in enumerate(grid.header) if _NEIGHBOURS.search(cell.text)), None)
    if announced is None and not expected and _is_numbered(grid, _first_named_column(grid)):
        return None
    # The sheet's own rows are read, since a grid cuts off the long ones.
    header, *rows = (row for row in filled_rows(grid.sheet.rows) if row[0].line >= grid.header[0].line)
    named = (n for n, cell in enumerate(header) if _SPACE.fullmatch(cell.text) and announced is not None)
    space = next(named, int(_first_named_column(grid) or announced == 0))
    rows = [row for row in rows if space < len(row) and row[space].text]
    spaces = {fold(row[space].text) for row in (header, *rows) if space < len(row)}
    if announced is None and any(fold(cell.text) in spaces for whole in header[1:] for cell in _split(whole, spaces)):
        grid, rows = grid.without_header(), [header, *rows]
    columns = _neighbour_columns(grid, rows, space, spaces)
    lists = [(row, [cell for n in sorted(columns) if n < len(row) for cell in _split(row[n], spaces)]) for row in rows]
    pairs = [(fold(row[space].text), fold(cell.text)) for row, cells in lists for cell in cells]
    several = sum(len(cells) > 1 for _, cells in lists)
    mutual = len({pair[::-1] for pair in pairs}.intersection(pairs)) * 2 >= len(pairs)
    if not pairs or (announced is None and not (several and (expected or mutual))):
        return None
    if not several and len({start for start, _ in pairs}) < len(pairs):
        return None  # one neighbour to a row is a list of borders
    lists = [(row, cells) for row, cells in lists if len(row) > 1 or len(row[0].text.split()) < 5]
    return NeighbourList(grid, space, lists, [n for n in range(len(header)) if n != space and n not in columns])


def _neighbour_columns(grid: Grid, rows: Sequence[Line], space: int, spaces: Container[str]) -> set[int]:
    """Columns that mostly name spaces, and the columns without a header that carry on from them."""
    named: dict[int, list[bool]] = {}
    for row in rows:
        for column, whole in enumerate(row):
            named.setdefault(column, []).extend(fold(cell.text) in spaces for cell in _split(whole, spaces))
    headings = {column: cell.text for column, cell in enumerate(grid.header) if cell.text}
    announced = {column for column, heading in headings.items() if _NEIGHBOURS.search(heading)}
    columns: set[int] = set()
    for column, known in sorted(named.items()):
        share = sum(known) / max(1, len(known))
        if column in announced:
            listed = share > 1 / 4 or column - 1 in columns
        elif column in headings:
            listed = share > 1 / 2 and not announced
        else:
            listed = share > 1 / 2 or column - 1 in columns
        if listed and column != space:
            columns.add(column)
    return columns


def _split(cell: Cell, spaces: Container[str]) -> list[Cell]:
    """The names in one cell. A space's own name may hold a separator."""
    if not cell.text or is_dash(cell.text):
        return []
    if fold(cell.text) in spaces:
        return [cell]
    text = cell.text.strip("[]{}")
    separator = next((each for each in ";|," if each in text), None)
    if separator is None:
        fitting = (
            each for each in "/: " if sum(fold(part) in spaces for part in text.split(each)) > text.count(each) / 2
        )
        separator = next((each for each in fitting if each in text), ";")
    return [cell.saying(name) for part in text.split(separator) if (name := part.strip(" '\""))]
