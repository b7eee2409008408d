"""Printed totals, checked against the cells that they add up, and columns that are printed twice."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ...model.findings import Finding, cite
from ...model.values import Number
from .cells import Cell, Line, is_numeric
from .grids import Grid
from .names import fold
from .numbers import is_dash, number_in

Amount = Callable[[Cell], Number | None]
_TOTAL = re.compile(r"(?:(?:grand |sub-? ?)?totals?|sum|summe|Σ)(?: \(.*\))?:?", re.IGNORECASE)


def is_total(cell: Cell) -> bool:
    return bool(_TOTAL.fullmatch(cell.text))


def plain_amount(cell: Cell) -> Number | None:
    return 0 if not cell.text or is_dash(cell.text) else number_in(cell.saying(cell.text.removesuffix("%").strip()))


def without_totals(grid: Grid, amount: Amount, is_name: Callable[[Cell], bool]) -> tuple[Grid, list[Finding]]:
    """A total may add up the rows since the last total, or all the rows above it."""
    rows: list[Line] = []
    findings: list[Finding] = []
    since = 0
    for row in grid.rows:
        label = next(filter(is_total, row), None)
        if not (rows and label and _is_label(label, row)) or is_name(label):
            rows.append(row)
            continue
        for column, printed in enumerate(row):
            parts = [[amount(each[column]) for each in rows[start:]] for start in (since, 0) if start < len(rows)]
            heading = grid.heading(column)
            if not grid.spoilt:
                findings += _wrong(printed, parts, "column", heading)
        since = len(rows)
    grid = replace(grid, rows=rows)
    return grid, [*findings, *_row_totals(grid, amount)]


def _is_label(label: Cell, row: Line) -> bool:
    return label is row[0] or all(cell is label or plain_amount(cell) is not None for cell in row)


def _row_totals(grid: Grid, amount: Amount) -> Iterator[Finding]:
    """A column called Total may be a product or a running sum, so it is checked only if most rows bear it out."""
    last = next((column for column, cell in enumerate(grid.header) if column > 1 and is_total(cell)), None)
    if last is None:
        return
    rows = [row for row in grid.rows if row[last].text and row[0].line not in grid.spoilt]
    numbered = [column for column in range(last) if all(amount(row[column]) is not None for row in rows)]
    for columns in (numbered[1:], numbered) if 0 in numbered else (numbered,):
        parts = [[amount(row[column]) for column in columns] for row in rows]
        wrong = [
            f for row, each in zip(rows, parts, strict=True) for f in _wrong(row[last], [each], "row", row[0].text)
        ]
        if len(columns) > 1 and len(wrong) * 2 <= len(rows):
            yield from wrong
            return


def _wrong(printed: Cell, readings: Sequence[Sequence[Number | None]], line: str, name: str) -> Iterator[Finding]:
    total = plain_amount(printed) if is_numeric(printed) else None
    known = [[part for part in parts if part is not None] for parts in readings if None not in parts]
    if total is not None and known and not any(_agrees(total, parts) for parts in known):
        found = sum(known[0])
        shown = found if found.denominator == 1 else f"{float(found):.10g}"
        message = f"The {line} {name} adds up to {shown}, but its total says {printed.text}."
        yield Finding("total", message, printed.place, subjects=(name,), advice="Correct the total, or a cell.")


def _agrees(total: Number, parts: Sequence[Number]) -> bool:
    """Decimals may each have been rounded at their last place."""
    digits = next((n for n in range(7) if all((part * 10**n).denominator == 1 for part in parts)), 6)
    slack = Fraction(len(parts) if digits else 0, 2 * 10**digits)
    return -slack <= sum(parts) - total <= slack


class PrintedColumns:
    """The columns met so far in the parts of one chart."""

    def __init__(self) -> None:
        self._earlier: set[object] = set()

    def distinct(self, grid: Grid, keys: Sequence[int], columns: Sequence[int]) -> tuple[list[int], list[Finding]]:
        """Each column once. A later part may repeat one to help the reader, but within one part that is a slip."""
        firsts: dict[object, int] = {}
        findings = []
        for column in columns:
            heading = grid.header[column]
            contents = (
                fold(heading.text) or column,
                *(row[each].text for row in grid.rows for each in (*keys, column)),
            )
            if (first := firsts.setdefault(contents, column)) != column:
                message = f"The column {heading.text} is printed twice with the same cells, first at "
                message += f"{cite(grid.header[first].place, heading.place)}. It is counted once."
                findings.append(Finding("duplicate", message, heading.place, (), (heading.text,), "Remove one."))
        fresh = [column for contents, column in firsts.items() if contents not in self._earlier]
        self._earlier.update(firsts)
        return fresh, findings
