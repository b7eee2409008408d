"""The members of a set that a rulebook keeps in a file."""

from dataclasses import replace

from ....model.contents import Contents
from ....model.findings import Finding
from ....model.source import mistake
from ...common.fields import fields, one_or_more, text
from ...common.tree import Pairs, Text
from ...sheets.cells import Cell
from ...sheets.filters import filtered, filters_in
from ...sheets.grids import Grid
from ...sheets.marks import without_footnotes
from ...sheets.names import usual_spellings
from ...sheets.numbers import is_dash, mangled
from ...sheets.sources import read_named
from ...sheets.totals import plain_amount, without_totals
from ..names import Names


def read_members(name: str, tree: Pairs, names: Names) -> list[Text]:
    """The members in one column."""
    found = fields(tree, f"The set {name}", ("file", "sheet", "column", "where"), ("file",))
    asked = text(found["column"], "`column`") if "column" in found else None

    def column_of(grid: Grid) -> tuple[list[Cell], list[Finding], Contents]:
        grid, _ = without_totals(without_footnotes(grid)[0], plain_amount, lambda _: False)
        column = grid.column(asked.value, asked.place) if asked else grid.find(name) or 0
        if grid.spoilt:
            shift = next(each for each in grid.shifts if each.place.line in grid.spoilt)
            raise mistake(shift.message, shift.place, shift.advice)
        kept, slips = filtered(grid, filters_in(found), names.asked_for)
        cells = [cell for cell in kept.cells(column) if not is_dash(cell.text)]
        if not cells:
            raise mistake(f"This column holds no members for {name}.", grid.header[column].place)
        read = replace(grid.contents("list"), key=(grid.heading(column),), names=(name,))
        return cells, slips, read

    parts = read_named(found, names.leave, name, column_of)
    names.remark(slip for _, slips, _ in parts for slip in slips)
    names.read += (read for _, _, read in parts)
    cells = [cell for part, _, _ in parts for cell in part]
    if complaint := next(filter(None, map(mangled, cells)), None):
        raise complaint
    first = {cell.text: cell for cell in reversed(cells)}
    document = one_or_more(found["file"], "`file`")[0].document
    return [Text(each, first[each].place, document) for each in usual_spellings(cell.text for cell in cells)]
