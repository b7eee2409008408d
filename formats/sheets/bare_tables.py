"""A table from a grid that no rulebook describes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from ...model.contents import Contents
from ...model.findings import Finding
from ...model.tables import Row, Table, covered, fill, show_span, spread, within
from ...model.values import Domain, Kind, Number, key_count, show
from .bare_keys import KeyColumn, is_mere_list, key_columns, upright
from .bare_slips import blank_cells, refuse_mangled, spelling_slips, with_slid_rows_put_back
from .cells import MOST_CELLS, Cell, Line, check_roll_count, filled, is_numeric
from .grids import Grid
from .layouts import is_notes, keyless_row
from .marks import without_footnotes
from .names import Remarks
from .numbers import is_dash, number_in
from .passages import Taken
from .totals import PrintedColumns, is_total, plain_amount, without_totals

_REST = re.compile(r"(?:(?:all|any|anything) )?(?:others?|else|otherwise)(?: rolls?| results?)?", re.IGNORECASE)


def read_bare_table(
    grid: Grid, name: str, die: Domain | None, printed: PrintedColumns, remarks: Remarks, taken: Taken
) -> tuple[Table, Contents]:
    grid, marks = without_footnotes(upright(grid, die))
    grid, totals = without_totals(grid, _amount, lambda _: False)
    grid = with_slid_rows_put_back(grid)
    findings = [*grid.shifts, *marks, *totals]
    keys = key_columns(grid, die)
    has_rest = keys[0].rolled and any(_REST.fullmatch(cell.text) for cell in grid.cells(keys[0].column))
    grid = replace(grid, rows=list(_keyed_rows(grid, keys, findings)))
    columns, repeats = printed.distinct(grid, [key.column for key in keys], _value_columns(grid, keys))
    findings += repeats
    for column in range(len(grid.header)):
        refuse_mangled(grid, column)
        findings += spelling_slips(grid, column) if not is_notes(grid.header[column]) else ()
    if len(columns) > 1 or not keys[0].rolled:  # a roll's only cell, if it is empty, is a gap
        findings += [finding for column in columns for finding in blank_cells(grid, keys[0].column, column)]
    remarks.update(dict.fromkeys(findings))
    table = _table(grid, name, keys, columns or [keys[-1].column], remarks, taken)
    if keys[0].rolled:
        remarks.update(dict.fromkeys(_overshoots(table)))
    table = replace(table, partial=table.partial or has_rest, rows=() if is_mere_list(grid, keys) else table.rows)
    return table, _contents(grid, keys, columns)


def _contents(grid: Grid, keys: Sequence[KeyColumn], columns: Sequence[int]) -> Contents:
    across = len(columns) > 1 and sum(is_numeric(grid.header[column]) for column in columns) * 2 > len(columns)
    rolls = keys[0].axis.domain if keys[0].rolled else None
    return replace(
        grid.contents("chart" if across else "roll-table" if rolls else "list"),
        key=tuple(grid.heading(key.column) for key in keys),
        die=rolls.name or None if rolls else None,
    )


def _overshoots(table: Table) -> Iterator[Finding]:
    die = table.keys[0]
    for span, row in {row.key[0]: row for row in reversed(table.rows)}.items():
        if isinstance(span, range) and within(span, die) and not (span[0] in die and span[-1] in die):
            message = f"The row {show_span(span)} of the table {table.name} reaches beyond {die}."
            advice = f"Correct the row, or check that {die} is what the table is rolled with."
            yield Finding("dead-row", message, row.place, subjects=(table.name, show_span(span)), advice=advice)


def _amount(cell: Cell) -> Number | None:
    """A cross counts nothing, and a compound cell such as `U - 2` counts its number."""
    if found := re.fullmatch(r"[^\W\d][^\d]{0,20}? ?[-–:] ?(\d{1,9})|[xX×]", cell.text):
        return int(found[1] or 0)
    return plain_amount(cell)


def _keyed_rows(grid: Grid, keys: Sequence[KeyColumn], findings: list[Finding]) -> Iterator[Line]:
    first, above = keys[0].column, ""
    for row in grid.rows:
        if keys[0].rolled and (is_dash(row[first].text) or _REST.fullmatch(row[first].text)):
            continue
        if len(keys) > 1 and keys[1].rolled and not row[first].text and row[keys[1].column].text:
            row = [*row[:first], row[first].saying(above), *row[first + 1 :]]  # written once for its whole group
        above = row[first].text
        if filled(row) == 1 and _is_remark(row[keys[0].column], keys[0], grid):
            continue
        if empty := [row[key.column] for key in keys if not row[key.column].text]:
            findings.append(keyless_row(empty[0]))
        else:
            yield row


def _is_remark(cell: Cell, key: KeyColumn, grid: Grid) -> bool:
    """Whether a cell that stands alone in its row is a note or a heading, rather than a key with no values."""
    if key.rolled:
        return not key.axis.fits(cell)
    return len(cell.text.split()) > 3 or cell.text.endswith((":", ".")) or len(grid.header) > 2


def _value_columns(grid: Grid, keys: Sequence[KeyColumn]) -> list[int]:
    keyed = {key.column for key in keys}
    columns = [n for n, heading in enumerate(grid.header) if n not in keyed and not is_total(heading) and grid.cells(n)]
    return [column for column in columns if not is_notes(grid.header[column])] or columns


def _table(
    grid: Grid, name: str, keys: Sequence[KeyColumn], columns: Sequence[int], remarks: Remarks, taken: Taken
) -> Table:
    """Every value is kept as text. Only a roll has to be covered in full."""
    headings = [grid.heading(column) for column in columns] if len(columns) > 1 else []
    domains = (*(key.axis.domain for key in keys), *([Domain(tuple(headings), "Column")] if headings else []))
    written = [
        (
            Row((*spans, *headings[position : position + 1]), _value(line[column]), line[column].place),
            line[column],
            line,
        )
        for line in grid.rows
        for spans in product(*(key.axis.spans(line[key.column], remarks) for key in keys))
        for position, column in enumerate(columns)
    ]
    check_roll_count(spread((row.key for row, _, _ in written), domains), grid.place)
    rows = tuple(row for row, cell, _ in written if cell.text or headings)
    blanks = {key: row.place for row, cell, _ in written if not cell.text for key in covered(row, domains)}
    cells, contested = fill(rows, domains, symmetric=False)
    # A row that is dead, contested or repeated says more than the cells do.
    repeats = Counter(row.key for row, _, _ in written)
    for row, cell, line in written:
        own = covered(row, domains)
        if own and repeats[row.key] == 1 and contested.isdisjoint(own):
            taken.keys += [line[key.column] for key in keys]
            taken.values.append(cell)
    taken.values += [grid.header[column] for column in columns if headings]
    partial = not keys[0].rolled or key_count(domains) > MOST_CELLS
    table = Table(name, domains, Kind.MEMBER, cells, contested, rows=rows, place=grid.place)
    return replace(table, blanks=blanks, partial=partial)


def _value(cell: Cell) -> str:
    number = number_in(cell)
    return show(number) if isinstance(number, int) else "-" if is_dash(cell.text) or not cell.text else cell.text
