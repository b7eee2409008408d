"""The `sets` section."""

from dataclasses import replace

from ...model.contents import Contents
from ...model.findings import Finding
from ...model.source import did_you_mean, mistake
from ...model.values import Domain, Kind, show
from ..common.fields import fields, one_or_more, text
from ..common.tree import Pairs, Text, Tree
from ..sheets.cells import Cell
from ..sheets.filters import filtered, filters_in
from ..sheets.grids import Grid
from ..sheets.marks import without_footnotes
from ..sheets.names import usual_spellings
from ..sheets.numbers import is_dash, mangled
from ..sheets.sources import read_named
from ..sheets.totals import plain_amount, without_totals
from .names import Names, check_size


def read_set(name: str, key: Text, tree: Tree, names: Names) -> Domain:
    names.check_name(key.value, key.place)
    if isinstance(tree, Text) and tree.value not in names.sets and names.section_of(tree.value) == "sets":
        raise mistake(f"{tree.value} has to be declared before a set that copies it.", tree.place)
    if isinstance(tree, Pairs):
        domain = names.listed(_from_file(name, tree, names), tree.place, name)
    else:
        domain = names.domain(tree, name)
    for edit in names.draft.edits.get(name, ()):
        check_size([domain], f"To be changed, {name} would have", edit.tree.place)
        written = one_or_more(edit.tree, f"`{edit.verb}`")
        items = [Text(show(value), key.place, key.document) for value in domain]
        if edit.verb == "add":
            items += [each for item in written for each in _spelt_out(item, domain, names)]
        elif edit.verb == "drop":
            gone = {_member_to_drop(item, domain, names) for item in written}
            items = [item for item in items if item.value not in gone]
        else:
            raise mistake("A set has no cells to `change`.", edit.tree.place, "Use `add` and `drop`.")
        domain = names.listed(items, edit.tree.place, name)
    return domain


def _spelt_out(item: Text, domain: Domain, names: Names) -> list[Text]:
    span = names.span(item) if domain.kind is Kind.NUMBER else None
    if not span:
        return [item]
    check_size([Domain(span)], "This would add", item.place)
    return [Text(str(number), item.place, item.document) for number in span]


def _member_to_drop(item: Text, domain: Domain, names: Names) -> str:
    value = names.value(item, domain, "A member to drop")
    if value not in domain:
        raise mistake(f"{domain} has no {item.value} to drop.", item.place, did_you_mean(item.value, map(show, domain)))
    names.dropped.add(value)
    return show(value)


def _from_file(name: str, tree: Pairs, names: Names) -> list[Text]:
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
