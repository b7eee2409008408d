"""Whether a grid is a list of borders or of neighbours, and in which columns."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..sheets.cells import Cell, Line, filled_rows, is_numeric
from ..sheets.grids import Grid
from ..sheets.names import fold
from ..sheets.numbers import is_dash, names_a_roll, number_in
from ..sheets.truths import truth_in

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
    if matrix := _matrix(grid):
        corner = grid.header[0].text
        return matrix if expected or _SPACE.fullmatch(corner) or _NEIGHBOURS.search(f"{corner}{grid.title}") else None
    headed = _ends_by_header(grid)
    if headed and (expected or _looks_like_ends(grid, *headed)):
        return EdgeList(grid, *headed)
    numbered = _are_numbered_ends(grid)
    if not numbered and (listed := _neighbour_list(grid, expected)):
        return listed
    worded = [n for n in range(len(grid.header)) if not _is_numbered(grid, n) and grid.cells(n)]
    pairs = [pair for pair in pairwise(worded) if expected or _could_be_ends(grid, *pair)]
    best = max(pairs, key=lambda pair: _overlap(grid, *pair), default=(0, 1))
    if numbered and not (pairs and _overlap(grid, *best) >= 1 / 2):
        best = (0, 1)
    elif not expected and not pairs:
        return None
    names = {fold(row[column].text) for row in grid.rows for column in best}
    headless = not grid.rows or any(fold(grid.header[n].text) in names or is_numeric(grid.header[n]) for n in best)
    return EdgeList(grid.without_header() if headless else grid, *best)


def _matrix(grid: Grid) -> NeighbourList | None:
    """The same spaces down and across, with a mark where two of them touch."""
    across, down = ({fold(cell.text) for cell in cells} for cells in (grid.header[1:], grid.cells(0)))
    marks = {cell.text for row in grid.rows for cell in row[1:] if not is_dash(cell.text)} - {"", "."}
    if len(across) < 3 or len(across & down) * 2 <= len(across | down) or None in map(truth_in, marks):
        return None
    rows = [row for row in grid.rows if row[0].text]
    ends = {
        fold(row[0].text): [
            cell.saying(heading.text)
            for heading, cell in zip(grid.header[1:], row[1:], strict=True)
            if truth_in(cell.text) and fold(heading.text) != fold(row[0].text)
        ]
        for row in rows
    }
    pairs = {(start, fold(end.text)) for start, cells in ends.items() for end in cells}
    if not any(pair[::-1] in pairs for pair in pairs):  # only one half is filled in
        for start, end in [(row[0], end) for row in rows for end in ends[fold(row[0].text)]]:
            ends.setdefault(fold(end.text), []).append(end.saying(start.text))
    return NeighbourList(grid, 0, [(row, ends[fold(row[0].text)]) for row in rows], [])


def _could_be_ends(grid: Grid, start: int, end: int) -> bool:
    """Further right it takes more: pairs that differ, in rows that have no name of their own."""
    pairs = [(row[start].text, row[end].text) for row in grid.rows]
    if not _are_full(grid, start, end) or sum(first == second for first, second in pairs) > max(1, len(pairs) // 10):
        return False
    if start == _first_named_column(grid):
        return _overlap(grid, start, end) >= 1 / 4
    nameless = len({cell.text for cell in grid.cells(0)}) < len(pairs) and _is_numbered(grid, 0)
    return nameless and _overlap(grid, start, end) >= 1 / 2 and len(set(pairs)) * 4 >= len(pairs) * 3


def _are_numbered_ends(grid: Grid) -> bool:
    """Unlike the keys of a table, numbered spaces recur, stand in both columns, and meet few others."""
    rows = [grid.header, *grid.rows] if grid.header[0].text.isdecimal() else grid.rows
    pairs = [(row[0].text, row[1].text) for row in rows]
    if len(pairs) < 4 or not all(first.isdecimal() and second.isdecimal() for first, second in pairs):
        return False
    repeats = len(pairs) - len({first for first, _ in pairs})
    loops = sum(first == second for first, second in pairs)
    headings = fold(grid.header[0].text), fold(grid.header[1].text)
    plain = all(len(each) < 2 or each.isdecimal() for each in headings)
    often = repeats * 3 >= len(pairs) > 8 or (plain and repeats > 0)
    sparse = len(pairs) * 2 <= len({first for first, _ in pairs}) * len({second for _, second in pairs})
    return often and sparse and loops * 20 <= len(pairs) and _overlap(grid, 0, 1) >= 1 / 2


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
    if announced is not None:
        space = _listed_by(grid, announced, space)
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
    if announced is None and not expected and sum(start == end for start, end in pairs) * 2 > len(lists):
        return None  # a column that repeats the names
    if not several and len({start for start, _ in pairs}) < len(pairs):
        return None  # one neighbour to a row is a list of borders
    lists = [(row, cells) for row, cells in lists if len(row) > 1 or len(row[0].text.split()) < 5]
    return NeighbourList(grid, space, lists, [n for n in range(len(header)) if n != space and n not in columns])


def _listed_by(grid: Grid, announced: int, usual: int) -> int:
    """Neighbours may be given by a number or a short form, which then names the spaces."""

    def hits(column: int) -> int:
        names = {fold(cell.text) for cell in grid.cells(column)}
        if column != usual and len(names) < len(grid.cells(column)):
            return 0
        return sum(fold(each.text) in names for cell in grid.cells(announced)[:200] for each in _split(cell, names))

    others = (column for column in range(min(len(grid.header), 20)) if not _NEIGHBOURS.search(grid.header[column].text))
    best = max(others, key=hits, default=usual)
    return best if usual < len(grid.header) and hits(best) > 2 * hits(usual) else usual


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
    if text.lower() in ("none", "n/a"):
        return []
    separator = next((each for each in ";|," if each in text), None)
    *before, last = text.split(separator or ";")
    ends = re.split(r"(?:^| )(?:and|&) ", last)
    if len(ends) == 2 and fold(last.strip()) not in spaces and all(fold(end.strip()) in spaces for end in ends if end):
        separator = separator or ";"
        text = separator.join([*before, *ends])
    if separator is None:
        fitting = (
            each for each in "/: " if sum(fold(part) in spaces for part in text.split(each)) > text.count(each) / 2
        )
        separator = next((each for each in fitting if each in text), ";")
    return [cell.saying(name) for part in text.split(separator) if (name := part.strip(" '\""))]
