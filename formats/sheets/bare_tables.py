"""A table from a grid that no rulebook describes: its keys, and what is odd in it, are told from its contents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...model.findings import Finding
from ...model.source import mistake
from ...model.tables import Row, Table, covered, fill, spread
from ...model.values import Domain, Kind, Number, key_count, listing, show
from .axes import Axis, names_a_roll, range_columns, with_ranges_joined
from .cells import MOST_CELLS, Cell, Line, check_cell_count, column_name
from .grids import Grid, is_numeric
from .layouts import is_notes
from .marks import without_footnotes
from .names import Names, Remarks, fold, near_misses, usual_spellings
from .numbers import die_in, is_dash, mangled, number_in, spans_in
from .totals import PrintedColumns, is_total, plain_amount, without_totals

_PERCENTILE = Domain(range(1, 101))
_MOST_BLANKS = 3  # more in one column are one finding


@dataclass(frozen=True)
class _Key:
    column: int
    axis: Axis
    rolled: bool = False


def read_bare_table(grid: Grid, name: str, die: Domain | None, printed: PrintedColumns, remarks: Remarks) -> Table:
    grid, marks = without_footnotes(_upright(grid, die))
    grid, totals = without_totals(grid, _amount, lambda _: False)
    remarks.update(dict.fromkeys([*grid.shifts, *marks, *totals]))
    keys = _keys(grid, die)
    key_columns = [key.column for key in keys]
    grid = Grid(grid.title, grid.header, list(_keyed_rows(grid, keys, remarks)), grid.sheet, spoilt=grid.spoilt)
    columns = []
    for column in range(len(grid.header)):
        if column not in key_columns and not is_total(grid.header[column]):
            if repeat := printed.repeat(grid, key_columns, column):
                remarks[repeat] = None
            elif grid.cells(column):
                columns.append(column)
    columns = [column for column in columns if not is_notes(grid.header[column])] or columns
    remarks.update(dict.fromkeys(finding for column in range(len(grid.header)) for finding in _slips(grid, column)))
    if len(columns) > 1 or not keys[0].rolled:
        remarks.update(dict.fromkeys(finding for column in columns for finding in _blanks(grid, keys[0], column)))
    return _table(grid, name, keys, columns, remarks)


def _upright(grid: Grid, die: Domain | None) -> Grid:
    """The grid with a header on top, its rolls running down, and one range to a cell."""
    corner, *across = grid.header
    if (low := range_columns(grid)) is not None and (low == 0 or die):
        return with_ranges_joined(grid, low)
    rolls_across = len(across) > 1 and all(_is_span(cell) for cell in across)
    if rolls_across and not _mostly_spans(grid.cells(0)) and (die or names_a_roll(f"{corner.text} {grid.title}")):
        return grid.turned()
    return grid.without_header() if _is_span(corner) else grid


def _is_span(cell: Cell) -> bool:
    return spans_in(cell, _PERCENTILE) is not None


def _mostly_spans(cells: Sequence[Cell]) -> bool:
    return bool(cells) and sum(_is_span(cell) or mangled(cell) is not None for cell in cells) * 2 >= len(cells)


def _amount(cell: Cell) -> Number | None:
    """A cross counts nothing, and a compound cell such as `U - 2` counts its number."""
    if found := re.fullmatch(r"[^\W\d][^\d]{0,20}? ?[-–:] ?(\d{1,9})|[xX×]", cell.text):
        return int(found[1] or 0)
    return plain_amount(cell)


def _keys(grid: Grid, die: Domain | None) -> list[_Key]:
    """The roll, or else the first column; and with it as many more as it takes to tell most rows apart."""
    roll = _roll(grid, die)
    if die and not roll:
        raise mistake(f"No column here holds rolls of {die}.", grid.place, "Leave out --die, or check the rolls.")
    keys = [roll or _named_key(grid, 0)]
    others = [column for column in range(len(grid.header)) if column != keys[0].column]
    for column in others[:-1] if roll else others:
        repeats = _repeats(grid, keys)
        if not repeats or len(keys) == 3:
            break
        wider = [*keys, _named_key(grid, column)]
        worded = not any(map(is_numeric, grid.cells(column))) and len(grid.cells(column)) == len(grid.rows)
        if repeats * 3 > len(grid.rows) or (worded and not roll and not _repeats(grid, wider)):
            keys = wider
    return keys


def _repeats(grid: Grid, keys: Sequence[_Key]) -> int:
    written = [tuple(fold(row[key.column].text) for key in keys) for row in grid.rows if row[keys[0].column].text]
    return len(written) - len(set(written))


def _named_key(grid: Grid, column: int) -> _Key:
    names = usual_spellings(cell.text for cell in grid.cells(column))
    return _Key(column, Axis(Domain(tuple(names) or ("",), grid.header[column].text), {}))


def _roll(grid: Grid, die: Domain | None) -> _Key | None:
    numbered = [column for column in range(len(grid.header)) if _mostly_spans(grid.cells(column))]
    headed = [column for column in numbered if _heads_rolls(grid, column)]
    column = next(iter(headed or (numbered if die else [each for each in numbered if each == 0])), None)
    if column is None:
        return None
    domain = die or die_in(grid.header[column].text) or die_in(grid.title)
    if domain is None:
        runs = [run for cell in grid.cells(column) for run in _closed_spans(cell) if run]
        if not runs or not (headed or any(len(run) > 1 for run in runs)):
            return None
        domain = Domain(range(min(run.start for run in runs), max(run.stop for run in runs)))
    check_cell_count(domain.size, grid.place.file)
    return _Key(column, Axis(domain, {}), rolled=True)


def _heads_rolls(grid: Grid, column: int) -> bool:
    """Further right, a column called Dice or Roll may be a value, such as the roll that a unit needs."""
    heading = grid.header[column].text
    if column == 0 or not names_a_roll(heading):
        return names_a_roll(heading)
    ranged = any(len(run) > 1 for cell in grid.cells(column) for run in _closed_spans(cell))
    starts = [run.start for cell in grid.cells(column) for run in _closed_spans(cell)[:1]]
    rising = starts == sorted(set(starts))
    return ((die := die_in(heading)) is not None and fold(heading) == fold(die.name)) or (ranged and rising)


def _closed_spans(cell: Cell) -> list[range]:
    """What a cell names, with an open end left at its one number."""
    wide, wider = (spans_in(cell, Domain(range(-size, size))) or [] for size in (10**19, 10**20))
    usual = spans_in(cell, _PERCENTILE) or []
    closed = []
    for run, one, other in zip(usual, wide, wider, strict=False):
        stays = one.start if one.stop != other.stop else one.stop - 1
        closed.append(run if one == other else range(stays, stays + 1))
    return [run for run in closed if run.stop - run.start <= MOST_CELLS]


def _keyed_rows(grid: Grid, keys: Sequence[_Key], remarks: Remarks) -> Iterator[Line]:
    """The rows that have their keys. A line of words on its own is a note or a heading."""
    for row in grid.rows:
        alone = len(row) > 1 and sum(bool(cell.text) for cell in row) == 1
        first = row[keys[0].column]
        if alone and (not keys[0].axis.fits(first) or (not keys[0].rolled and not _is_like_a_key(first, grid))):
            continue
        if empty := [row[key.column] for key in keys if not row[key.column].text]:
            message = "This row has no key, so it is left out."
            remarks[Finding("blank", message, empty[0].place, advice="Fill in the cell.")] = None
        else:
            yield row


def _is_like_a_key(cell: Cell, grid: Grid) -> bool:
    return len(cell.text.split()) <= 3 and not cell.text.endswith(":") and len(grid.header) == 2


def _slips(grid: Grid, column: int) -> Iterator[Finding]:
    cells = grid.cells(column)
    for cell in cells:
        if cell.text.startswith("#") and (complaint := mangled(cell)):
            raise complaint
    suspects = [complaint for cell in cells if not number_in(cell) and (complaint := mangled(cell))]
    if suspects and any(re.search(r"\d ?[-–:] ?\d", cell.text) and not mangled(cell) for cell in cells):
        raise suspects[0]
    words = [cell for cell in cells if re.search(r"[^\W\d]{3}", cell.text)]
    names, remarks = Names(usual_spellings(cell.text for cell in words), ""), Remarks()
    for cell in words:
        if names.find(cell.text) != cell.text:
            names.read(cell.text, cell.place, remarks)
    yield from remarks
    if len({cell.text for cell in words}) < len(words):
        yield from near_misses([(cell.text, cell.place) for cell in words])


def _blanks(grid: Grid, key: _Key, column: int) -> Iterator[Finding]:
    """Empty cells in a column that is mostly filled. A chart's diagonal may be empty."""
    rows = [row for row in grid.rows if not row[column].text]
    rows = [row for row in rows if fold(row[key.column].text) != fold(grid.header[column].text)]
    if len(rows) * 3 <= len(grid.rows) or len(rows) == 1:
        heading = _heading(grid, column)
        for group in [rows] if len(rows) > _MOST_BLANKS else [[row] for row in rows]:
            names = [row[key.column].text for row in group]
            message = f"The column {heading} is empty for {listing(names)}."
            advice = "Fill it in, or write a dash if nothing is meant."
            yield Finding("blank", message, group[0][column].place, subjects=(heading, *names), advice=advice)


def _heading(grid: Grid, column: int) -> str:
    cell = grid.header[column]
    if not cell.text:
        return column_name(cell.column)
    namesakes = sum(each.text == cell.text for each in grid.header)
    return cell.text if namesakes == 1 else f"{cell.text} ({column_name(cell.column)})"


def _table(grid: Grid, name: str, keys: Sequence[_Key], columns: Sequence[int], remarks: Remarks) -> Table:
    """Every value is kept as text. Only a roll has to be covered in full."""
    headings = [_heading(grid, column) for column in columns] if len(columns) > 1 else []
    domains = (*(key.axis.domain for key in keys), *([Domain(tuple(headings), "Column")] if headings else []))
    rows, blanks = [], {}
    for line in grid.rows:
        for spans in product(*(key.axis.spans(line[key.column], remarks) for key in keys)):
            for position, column in enumerate(columns or [keys[-1].column]):
                cell = line[column]
                row = Row((*spans, *headings[position : position + 1]), _value(cell), cell.place)
                if cell.text or headings:
                    rows.append(row)
                else:
                    blanks.update(dict.fromkeys(covered(row, domains), cell.place))
    check_cell_count(spread((row.key for row in rows), domains), grid.place.file)
    cells, contested = fill(rows, domains, symmetric=False)
    partial = not keys[0].rolled or key_count(domains) > MOST_CELLS
    return Table(
        name, domains, Kind.MEMBER, cells, contested, rows=tuple(rows), place=grid.place, blanks=blanks, partial=partial
    )


def _value(cell: Cell) -> str:
    number = number_in(cell)
    return show(number) if isinstance(number, int) else "-" if is_dash(cell.text) or not cell.text else cell.text
