"""The `lists` section. A list becomes the set of its rows' numbers, and a table for each column."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ....model.findings import Finding, cite
from ....model.source import Place, RulebookError, did_you_mean, mistake, no_such
from ....model.tables import Row, Table
from ....model.values import Bundle, Domain, Key, Kind, Rows, Value, listing, show
from ...common.fields import Mistakes, fields, flag, one_or_more, pairs, text, texts_under, words_under
from ...common.tree import Pairs, Text, Tree
from ...lists.read import ungrouped
from ...sheets.amounts import amount_in, is_prohibited, several_in
from ...sheets.cells import Cell
from ...sheets.filters import filtered, filters_in
from ...sheets.grids import Grid
from ...sheets.marks import Legend, Pattern, without_footnotes
from ...sheets.names import MOST_SUGGESTIONS, Remarks, Spellings, fold
from ...sheets.numbers import is_dash, mangled
from ...sheets.sources import aliases_in, read_named
from ...sheets.totals import plain_amount, without_totals
from ...sheets.truths import truth_in
from ..names import Names

KEYS = ("file", "sheet", "where", "columns", "unique", "aliases", "grouped")
COLUMN_KEYS = ("type", "default", "column", "pattern", "means", "several")


def read_list(key: Text, tree: Tree, names: Names) -> dict[str, Table]:
    """Gives the columns by their names, and declares the set of rows."""
    name = key.value
    names.check_name(name, key.place)
    found = fields(tree, f"The list {name}", KEYS, ("file", "columns"))
    if len(one_or_more(found["file"], "`file`")) > 1:
        mend = "A row is known by its number in the sheet, so give each file a list of its own."
        raise mistake("A list is read from one file.", found["file"].place, mend)
    columns = _columns(name, found, names)
    unique = texts_under(found, "unique")
    if stray := next((each for each in unique if each.value not in columns), None):
        raise no_such(f"column of {name}", stray.value, columns, stray.place)

    def prepared(grid: Grid) -> tuple[Grid, list[int], list[Finding]]:
        grid, marks = without_footnotes(grid)
        grid, totals = without_totals(grid, plain_amount, lambda cell: cell.text in names.members)
        grid = ungrouped(grid) if flag(found, "grouped") else grid
        kept, slips = filtered(grid, filters_in(found), names.asked_for)
        at = [grid.column(each.heading.value, each.heading.place) for each in columns.values()]
        return kept, at, [*grid.shifts, *marks, *totals, *slips]

    lines: dict[int, list[Cell]] = {}
    spoilt: dict[int, Finding] = {}
    checks = ("unknown names", "numbers out of range", "empty cells", *("repeated rows",) * bool(unique))
    for grid, at, remarks in read_named(found, names.leave, name, prepared):
        names.remark(remarks)
        shifts = {shift.place.line: shift for shift in grid.shifts if shift.place.line in grid.spoilt}
        rows = [row for row in grid.rows if any(row[column].text for column in at)]  # the rest are notes
        for row in rows:
            if row[0].row in lines:
                message = f"Two rows of {name} stand side by side, so they would have the same number."
                raise mistake(message, row[0].place, "Put all rows below one another.")
            lines[row[0].row] = [row[column] for column in at]
            spoilt |= {row[0].row: shifts[row[0].line]} if row[0].line in shifts else {}
        headings = tuple(grid.heading(at[list(columns).index(each.value)]) for each in unique)
        names.read.append(replace(grid.contents("list"), rows=len(rows), key=headings, names=(name,), checks=checks))
    if not lines:
        raise mistake(f"The list {name} has no rows.", found["file"].place, "Fill in a row, or take the list out.")
    names.count_cells(len(lines) * len(columns), key.place)
    numbers = sorted(lines)
    is_run = numbers[-1] - numbers[0] < len(numbers)
    domain = Rows(range(numbers[0], numbers[-1] + 1) if is_run else tuple(numbers), name, name)
    tables = {
        title: column.table(domain, {number: lines[number][at] for number in numbers}, spoilt)
        for at, (title, column) in enumerate(columns.items())
    }
    remarks = [remark for column in columns.values() for remark in column.remarks]
    names.remark([*remarks, *_repeats(domain, {each.value: tables[each.value] for each in unique})])
    names.sets[name] = domain
    return tables


def _columns(name: str, found: Mapping[str, Tree], names: Names) -> dict[str, "_Column"]:
    mistakes, columns = Mistakes(), {}
    for title, tree in pairs(found["columns"], "`columns`"):
        with mistakes.noted():
            if not title.value.isidentifier():
                mend = "Use letters, digits and underscores. For another header, write `{type: ..., column: Header}`."
                raise mistake(f"`{title.value}` cannot be used as the name of a column.", title.place, mend)
            columns[title.value] = _Column(name, title, tree, names)
    mistakes.raise_any()
    if not columns:
        raise mistake(f"The list {name} needs a column.", found["columns"].place, "Write `columns: {unit: Unit}`.")
    aliases = aliases_in(found, names.members)
    for column in columns.values():
        members = map(show, column.domain) if column.domain.kind is Kind.MEMBER else ()
        column.spellings = Spellings(members, f"in {column.domain}", aliases)
    return columns


class _Column:
    """Whatever is wrong with a cell is a finding there, and leaves just that cell without a value."""

    spellings: Spellings

    def __init__(self, list_name: str, title: Text, tree: Tree, names: Names) -> None:
        found = {"type": tree}
        if isinstance(tree, Pairs):
            found = fields(tree, f"The column {title.value}", COLUMN_KEYS, ("type",))
        self.heading = text(found["column"], "`column`") if "column" in found else title
        written = found["type"]
        self._any_number = isinstance(written, Text) and written.value == "number" and not names.describe("number")
        self.domain = Domain((0,), "number") if self._any_number else names.domain(written)
        self._several = flag(found, "several")
        if self._several and (self._any_number or "default" in found):
            message = "A column of `several` needs a set or a range, and an empty cell of it is an empty list."
            raise mistake(message, found["several"].place)
        self.remarks: Remarks = {}
        self._list, self._title = list_name, title
        self._default: Value | None = None
        if "default" in found:
            self._default = names.value(text(found["default"], "`default`"), self.domain, "The default")
            if self._default not in self.domain and not self._any_number:
                raise mistake(f"The default is outside {self.domain}.", found["default"].place, "Widen the `type`.")
        means = {fold(symbol): meaning.value for symbol, meaning in words_under(found, "means").items()}
        self._legend = Legend([Pattern(each.value, each.place) for each in texts_under(found, "pattern")], means)

    def table(self, rows: Rows, cells: Mapping[int, Cell], spoilt: Mapping[int, Finding]) -> Table:
        written: list[Row] = []
        values: dict[Key, Value] = {}
        unreadable: dict[Key, Finding] = {}
        barred: dict[Key, Place] = {}
        for number, cell in cells.items():
            value = spoilt.get(number) or self._read(cell)
            if value is None:
                barred[number,] = cell.place
            elif isinstance(value, Finding):
                unreadable[number,] = value
                self.remarks[value] = None
            else:
                written.append(Row((number,), value, cell.place))
                values[number,] = value
        type = None if self._any_number else self.domain
        if self._several:
            type = Domain(tuple(dict.fromkeys(values.values())) or (Bundle((), self.domain),))
        return Table(
            f"{self._list}.{self._title.value}",
            (rows,),
            type.kind if type else Kind.NUMBER,
            values,
            frozenset((*unreadable, *barred)),
            type=type,
            rows=tuple(written),
            place=self._title.place,
            unreadable=unreadable,
            barred=barred,
        )

    def _read(self, cell: Cell) -> Value | Finding | None:
        """None for a cell that says on purpose that there is no number."""
        try:
            cell = cell.saying(self._legend.read(cell))
        except RulebookError as error:
            return self._finding("unknown-name", cell, error.mistakes[0].message, error.mistakes[0].mend)
        if not self._several:
            return None if self._any_number and is_prohibited(cell.text) else self._value(cell)
        parts = several_in(cell.text, self.domain, lambda item: self.spellings.find(item) is not None)
        items = [self._value(cell.saying(part)) for part in parts]
        slips = [item for item in items if isinstance(item, Finding)]
        self.remarks.update(dict.fromkeys(slips))
        return (
            slips[0] if slips else Bundle(tuple(item for item in items if not isinstance(item, Finding)), self.domain)
        )

    def _value(self, cell: Cell) -> Value | Finding:
        domain, title = self.domain, self._title.value
        if self.spellings.find(cell.text) is not None:
            return self.spellings.read(cell.text, cell.place, self.remarks) or cell.text
        if not cell.text or is_dash(cell.text):
            if self._default is not None:
                return self._default
            advice = f"Fill in the cell, or declare `{title}: {{type: {domain}, default: ...}}`."
            return self._finding("gap", cell, f"Row {cell.row} of {self._list} has no {title}.", advice)
        value = truth_in(cell.text) if domain.kind is Kind.TRUTH else amount_in(cell)
        if value is not None and self._any_number:
            return value
        if value is not None and domain.kind is not Kind.MEMBER and (spelt := domain.spelling(value)) is not None:
            return spelt
        if complaint := mangled(cell):
            return self._finding("unknown-name", cell, complaint.mistakes[0].message, complaint.mistakes[0].mend)
        lead = f"Row {cell.row} of {self._list} has {cell.text} for its {title}"
        if domain.kind is Kind.NUMBER and value is not None:
            return self._finding("out-of-range", cell, f"{lead}, which is outside {domain}.", "Correct the cell.")
        wanted = {Kind.NUMBER: "a number", Kind.TRUTH: "yes or no"}.get(domain.kind, f"in {domain}")
        may_suggest = domain.kind is Kind.MEMBER and len(self.remarks) < MOST_SUGGESTIONS
        advice = did_you_mean(cell.text, map(show, domain)) if may_suggest else ""
        return self._finding("unknown-name", cell, f"{lead}, which is not {wanted}.", advice or "Correct the cell.")

    def _finding(self, code: str, cell: Cell, message: str, advice: str) -> Finding:
        subjects = tuple(filter(None, (cell.text, self._list, self._title.value)))
        return Finding(code, message, cell.place, subjects=subjects, advice=advice)


def _repeats(rows: Rows, columns: Mapping[str, Table]) -> Iterator[Finding]:
    """A row in which these columns are all empty, or one is unreadable, repeats nothing."""
    by_number = [{row.key[0]: row for row in table.rows} for table in columns.values()]
    firsts: dict[Key, Sequence[Row]] = {}
    for number in rows:
        cells = [column[number] for column in by_number if number in column]
        if len(cells) < len(columns) or not any(cell.place.quote and not is_dash(cell.place.quote) for cell in cells):
            continue
        values = tuple(cell.value for cell in cells)
        if (first := firsts.setdefault(values, cells)) is not cells:
            said = listing(f"the {title} {show(value)}" for title, value in zip(columns, values, strict=True))
            message = f"Row {number} of {rows} repeats {said}, from {cite(first[0].place, cells[0].place)}."
            subjects = (rows.name, *map(show, values))
            yield Finding("overlap", message, cells[0].place, subjects=subjects, advice="Change one of the two rows.")
