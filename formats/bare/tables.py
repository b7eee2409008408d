"""A table from a grid that no rulebook describes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from ...model.contents import Contents, DataKind
from ...model.findings import Finding
from ...model.source import RulebookError
from ...model.tables import Row, Table, covered, fill, show_span, spread, within
from ...model.values import Domain, Kind, Number, all_keys, key_count, show
from ..lists.columns import columns_of
from ..lists.spelling import pooled, stray_spellings
from ..sheets.cells import MOST_CELLS, Cell, Line, check_roll_count, filled, is_numeric
from ..sheets.grids import Grid
from ..sheets.layouts import is_notes, keyless_row
from ..sheets.marks import without_footnotes
from ..sheets.names import Remarks
from ..sheets.numbers import ends, is_dash, number_in
from ..sheets.passages import Taken
from ..sheets.slips import bad_cell, blank_cells, spoilt_cells, with_slid_rows_put_back
from ..sheets.totals import PrintedColumns, is_total, plain_amount, without_totals
from .keys import KeyColumn, key_columns, rolls_of, upright

_REST = re.compile(r"(?:(?:all|any|anything) )?(?:others?|else|otherwise)(?: rolls?| results?)?", re.IGNORECASE)


def read_bare_table(
    grid: Grid,
    name: str,
    die: Domain | None,
    printed: PrintedColumns,
    remarks: Remarks,
    taken: Taken,
    asked: DataKind | None = None,
) -> tuple[Table, Contents]:
    grid, marks = without_footnotes(upright(grid, die))
    grid, totals = without_totals(grid, _amount, lambda _: False)
    grid = with_slid_rows_put_back(grid)
    findings = [*grid.shifts, *marks, *totals]
    keys = key_columns(grid, die)
    if asked == "roll-table" and not keys[0].rolled:
        keys = key_columns(grid, rolls_of(grid))
    has_rest = keys[0].rolled and any(_REST.fullmatch(cell.text) for cell in grid.cells(keys[0].column))
    grid = replace(grid, rows=list(_keyed_rows(grid, keys, findings)))
    columns, repeats = printed.distinct(grid, [key.column for key in keys], _value_columns(grid, keys))
    contents = _contents(grid, keys, columns, asked)
    findings += repeats
    findings += (each for column in range(len(grid.header)) for each in spoilt_cells(grid.cells(column)))
    grid, doubted = _without_bad_rolls(grid, keys, findings)
    worded = [column for column in columns_of(grid) if column.holds_names and not is_notes(column.head)]
    values = [column for column in worded if column.index in columns and contents.kind == "chart"]
    for pool in (values, *pooled([column for column in worded if column not in values])):
        findings += stray_spellings(pool)
    if len(columns) > 1 or not keys[0].rolled:  # a roll's only cell, if it is empty, is a gap
        findings += [finding for column in columns for finding in blank_cells(grid, keys[0].column, column)]
    remarks.update(dict.fromkeys(findings))
    table = _table(grid, name, keys, columns or [keys[-1].column], remarks, taken)
    if keys[0].rolled:
        remarks.update(dict.fromkeys(_overshoots(table)))
    if doubted and not table.partial:
        unread = (key for key in all_keys(table.keys) if key[0] in doubted and key not in table.cells)
        table = replace(table, contested=table.contested.union(unread))
    return replace(table, partial=table.partial or has_rest), contents


def _contents(grid: Grid, keys: Sequence[KeyColumn], columns: Sequence[int], asked: DataKind | None) -> Contents:
    across = len(columns) > 1 and sum(is_numeric(grid.header[column]) for column in columns) * 2 > len(columns)
    checks: tuple[str, ...] = ("overlaps", "empty cells", "stray spellings", "wrong totals")
    key = tuple(grid.heading(each.column) for each in keys if grid.header[each.column].text)
    if not keys[0].rolled:
        return replace(grid.contents("chart"), key=key, checks=checks)
    rolls, checks = keys[0].axis.domain, ("gaps", "rows that cannot be rolled", *checks)
    contents = replace(grid.contents(asked or ("chart" if across else "roll-table")), key=key, checks=checks)
    if rolls.name:
        return replace(contents, die=rolls.name)
    low, high = ends(rolls)
    return replace(contents, notes=(f"With no die named, its ends {low} and {high} are taken on trust: see --die.",))


def _without_bad_rolls(grid: Grid, keys: Sequence[KeyColumn], findings: list[Finding]) -> tuple[Grid, set[int]]:
    """With the rolls that the rows which are left out may be meant for: those between their neighbours."""
    rows, doubted = [], set[int]()
    if not keys[0].rolled:
        return grid, doubted
    low, high = ends(keys[0].axis.domain)
    before, is_open = range(low - 1, low), False
    for row in grid.rows:
        try:
            spans, *_ = (key.axis.spans(row[key.column], {}) for key in keys if key.rolled)
        except RulebookError as complaint:
            findings.append(bad_cell(complaint))
            is_open = True
            continue
        own = [each if isinstance(each, range) else range(int(each), int(each) + 1) for each in spans]
        if is_open:
            doubted.update(
                range(max(low, min(before.start, own[0].start)), min(high + 1, max(before.stop, own[0].stop)))
            )
        rows.append(row)
        before, is_open = own[-1], False
    doubted.update(range(max(low, before.start), high + 1) if is_open else ())
    return replace(grid, rows=rows), doubted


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
