"""One key of a table, and the cells of a file that can stand for its values."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from ...model.source import mistake
from ...model.tables import Span
from ...model.values import Domain, Kind
from .cells import Cell
from .grids import Grid
from .names import Remarks, Spellings, fold
from .numbers import day_number, ends, mangled, names_a_roll, number_in, spans_in
from .truths import TRUTH_WORDS

_ENDS = {"min": "max", "minimum": "maximum", "low": "high", "lo": "hi", "from": "to"}


class Axis:
    def __init__(self, domain: Domain, aliases: Mapping[str, str], elsewhere: Collection[str] = ()) -> None:
        self.domain = domain
        members = map(str, domain) if domain.kind is Kind.MEMBER else ()
        self._names = Spellings(members, f"in {domain}", aliases)
        self._elsewhere = elsewhere  # members of other sets, which make a dead row rather than an unknown name

    def is_called(self, heading: Cell) -> bool:
        named = bool(heading.text) and fold(heading.text) == fold(self.domain.name)
        return named or (self.domain.kind is Kind.NUMBER and names_a_roll(heading.text) and not self.fits(heading))

    def fits(self, cell: Cell) -> bool:
        """Whether a cell seems meant as a value of this key."""
        if self.domain.kind is Kind.MEMBER:
            return self._names.find(cell.text) is not None
        if self.domain.kind is Kind.TRUTH:
            return cell.text.lower() in TRUTH_WORDS
        return spans_in(cell, self.domain) is not None or mangled(cell) is not None

    def spans(self, cell: Cell, remarks: Remarks) -> list[Span]:
        """The values that a cell stands for; none if its name is unknown."""
        if self.domain.kind is Kind.MEMBER:
            if not self.fits(cell):
                if cell.text in self._elsewhere:
                    return [cell.text]
                if complaint := mangled(cell):
                    raise complaint
            member = self._names.read(cell.text, cell.place, remarks)
            return [] if member is None else [member]
        if self.domain.kind is Kind.TRUTH and self.fits(cell):
            return [TRUTH_WORDS[cell.text.lower()]]
        if self.domain.kind is Kind.NUMBER and (runs := spans_in(cell, self.domain)):
            if (complaint := day_number(cell)) and ends(self.domain)[1] <= 1000:
                raise complaint
            return [self.domain.alike(run.start) if run.stop == run.start + 1 else run for run in runs]
        wanted = "true or false" if self.domain.kind is Kind.TRUTH else "a whole number or a range such as 3-5"
        raise mangled(cell) or mistake(f"{cell.text} should be {wanted}.", cell.place)


def range_columns(grid: Grid) -> int | None:
    """The first of two columns of numbers, such as Min and Max, that give one range."""
    for column in range(len(grid.header) - 1):
        low, high = ({*re.findall(r"[a-z]+", cell.text.lower())} for cell in grid.header[column : column + 2])
        if any(_ENDS.get(word) in high for word in low):
            cells = [*grid.cells(column), *grid.cells(column + 1)]
            if sum(number_in(cell) is not None for cell in cells) * 2 > len(cells):
                return column
    return None


def with_ranges_joined(grid: Grid, column: int) -> Grid:
    def joined(low: Cell, high: Cell) -> Cell:
        if low.text and high.text:
            return low.saying(f"{low.text}..{high.text}")
        return low if low.text else high

    heading = grid.header[column].saying(f"{grid.header[column].text} to {grid.header[column + 1].text}")
    rows = [[*row[:column], joined(*row[column : column + 2]), *row[column + 2 :]] for row in grid.rows]
    return replace(grid, header=[*grid.header[:column], heading, *grid.header[column + 2 :]], rows=rows)
