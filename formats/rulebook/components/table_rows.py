"""The rows of a table that a rulebook keeps in a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from ....model.contents import Contents, DataKind
from ....model.findings import Finding
from ....model.source import NOWHERE, RulebookError, mistake
from ....model.tables import Row, Span, covered, show_span
from ....model.values import Domain, Key, Kind, Number, show
from ...common.fields import TRUTHS, Mistakes, as_number, flag, one_or_more, text, texts_under, words_under
from ...common.tree import Items, Text, Tree
from ...sheets.amounts import amount_in, is_prohibited, several_in
from ...sheets.axes import Axis
from ...sheets.cells import Cell
from ...sheets.filters import filtered, filters_in
from ...sheets.grids import Grid
from ...sheets.layouts import Layout, Wanted, keyless_row, lay_out
from ...sheets.marks import Legend, Pattern, without_footnotes
from ...sheets.names import Remarks, Spellings, fold
from ...sheets.numbers import is_dash, mangled, names_a_roll, number_in
from ...sheets.sources import aliases_in, read_named
from ...sheets.totals import PrintedColumns, plain_amount, without_totals
from ...sheets.truths import TRUTH_WORDS
from ..names import Heading, Names
from .written_rows import FileRows

Entry = tuple[tuple[Span, ...], Cell]


def read_rows(
    found: Mapping[str, Tree], heading: Heading, type: Domain | None, names: Names, on_map: Sequence[Entry] | None
) -> FileRows:
    """`on_map` has the cells of a sheet that is shaped like the map."""
    reader = _RowReader(found, heading, type, names)
    rows = reader.read() if on_map is None else reader.values_of(on_map)
    names.remark(reader.remarks)
    return rows


class _RowReader:
    def __init__(self, found: Mapping[str, Tree], heading: Heading, type: Domain | None, names: Names) -> None:
        self.remarks: Remarks = {}
        self._found, self._type, self._names = found, type, names
        self._aliases = aliases_in(found, names.members)
        self._filters = filters_in(found)
        axes = {domain: Axis(domain, self._aliases, names.members) for domain in heading.keys}
        self._wanted = Wanted(
            heading.name,
            [axes[domain] for domain in heading.keys],
            text(found["column"], "`column`") if "column" in found else None,
            texts_under(found, "keys"),
            list(self._filters),
        )
        patterns = texts_under(found, "pattern")
        means = {fold(symbol): meaning.value for symbol, meaning in words_under(found, "means").items()}
        self._legend = Legend([Pattern(each.value, each.place) for each in patterns], means)
        self._none = {fold(mark.value) for mark in texts_under(found, "none")}
        self._columns = PrintedColumns()
        self._mistakes = Mistakes()
        self._rows = FileRows()
        self._doubted: dict[tuple[tuple[Span, ...] | None, ...], Finding] = {}  # None for a name that is unknown

    def read(self) -> FileRows:
        parts = read_named(self._found, self._names.leave, self._wanted.name, self._prepared)
        self.remarks.update((finding, None) for _, findings in parts for finding in findings)
        self._names.read += (self._contents(layout) for layout, _ in parts)
        entries = [entry for layout, _ in parts for entry in self._entries(layout)]
        self._rows.unreadable |= self._doubts(entries) if self._doubted else {}
        self._note_blanks(entries)
        return self.values_of(entries)

    def values_of(self, entries: Sequence[Entry]) -> FileRows:
        if self._type and flag(self._found, "several"):
            self._read_lists(entries, self._type)
        else:
            self._read_values([(key, cell) for key, cell in entries if cell.text and not self._says_nothing(cell)])
        self._mistakes.raise_any()
        return self._rows

    def _prepared(self, grid: Grid) -> tuple[Layout, list[Finding]]:
        grid, marks = without_footnotes(grid)
        grid, totals = without_totals(grid, self._amount, lambda cell: cell.text in self._names.members)
        kept, slips = filtered(grid, self._filters, self._names.asked_for)
        return lay_out(kept, self._wanted), [*grid.shifts, *marks, *totals, *slips]

    def _contents(self, layout: Layout) -> Contents:
        grid, first = layout.grid, self._wanted.axes[0].domain
        key = tuple(grid.heading(column) for column in layout.keys if column is not None)
        rolled = first.kind is Kind.NUMBER and names_a_roll(" ".join([first.name, *key[:1]]))
        kind: DataKind = "chart" if None in layout.keys else "roll-table" if rolled else "list"
        return replace(grid.contents(kind), key=key, die=str(first) if rolled else None, names=(self._wanted.name,))

    def _amount(self, cell: Cell) -> Number | None:
        try:
            return plain_amount(cell.saying(self._legend.read(cell)))
        except RulebookError:  # a cell that is read as a value is reported then
            return None

    def _entries(self, layout: Layout) -> Iterator[Entry]:
        grid, down = layout.grid, [column for column in layout.keys if column is not None]
        columns, repeats = self._columns.distinct(grid, down, layout.values)
        self.remarks.update(dict.fromkeys(repeats))
        keys = zip(layout.keys, self._wanted.axes, strict=True)
        numbered = [column for column, axis in keys if column is not None and axis.domain.kind is Kind.NUMBER]
        spoilt = {shift.place.line: shift for shift in grid.shifts if shift.place.line in grid.spoilt}
        for row in grid.rows:
            keyed = all(
                at is None or axis.fits(row[at]) for at, axis in zip(layout.keys, self._wanted.axes, strict=True)
            )
            if not keyed and not any(row[column].text for column in layout.values):
                continue  # a note, a heading within the table, or a row that another table reads
            if any(is_dash(row[column].text) for column in numbered):
                continue  # a result that this column of rolls never gives
            if empty := [row[column] for column in down if not row[column].text]:
                self.remarks[keyless_row(empty[0])] = None
                continue
            for column in columns:
                with self._mistakes.noted():
                    cells = [grid.header[column] if at is None else row[at] for at in layout.keys]
                    yield from self._placed(cells, row[column], spoilt.get(row[0].line))

    def _placed(self, key_cells: Sequence[Cell], cell: Cell, spoilt: Finding | None) -> Iterator[Entry]:
        parts = list(zip(self._wanted.axes, key_cells, strict=True))
        if any(each.text in self._names.dropped and not axis.fits(each) for axis, each in parts):
            return
        spans = [axis.spans(each, self.remarks) for axis, each in parts]
        if all(spans) and not spoilt:
            said = cell if fold(cell.text) in self._none else cell.saying(self._legend.read(cell))
            yield from ((key, said) for key in product(*spans))
        elif all(spans) and spoilt:
            self._rows.unreadable |= dict.fromkeys(self._keys(product(*spans)), spoilt)
        elif "default" in self._found and cell.text:
            # The row was meant for some key, so the default cannot be trusted at any that it may be.
            odd = next(each for each, known in zip(key_cells, spans, strict=True) if not known)
            cause = _unknown(odd, "is no key of the table, and may be meant for this one")
            self._doubted.setdefault(tuple(tuple(known) or None for known in spans), cause)

    def _keys(self, written: Iterable[tuple[Span, ...]]) -> list[Key]:
        domains = [axis.domain for axis in self._wanted.axes]
        return [key for spans in written for key in covered(Row(spans, "", NOWHERE), domains)]

    def _doubts(self, entries: Sequence[Entry]) -> dict[Key, Finding]:
        given = set(self._keys(spans for spans, _ in entries))
        return {
            key: cause
            for doubted, cause in self._doubted.items()
            for key in self._keys(product(*(s or a.domain for s, a in zip(doubted, self._wanted.axes, strict=True))))
            if key not in given
        }

    def _says_nothing(self, cell: Cell) -> bool:
        return is_dash(cell.text) and cell.text not in (self._type or self._names.members)

    def _note_blanks(self, entries: Sequence[Entry]) -> None:
        """Without a default, a blank is a gap. With one, it is suspect only if "nothing" is spelt out elsewhere."""
        self._rows.blanks = [Row(key, "", cell.place) for key, cell in entries if not cell.text or is_dash(cell.text)]
        if "default" in self._found and any(self._says_nothing(cell) for _, cell in entries):
            for key, cell in entries:
                if not cell.text:
                    names = tuple(map(show_span, key))
                    message = f"The cell for {' with '.join(names)} is empty, where others have a dash for nothing."
                    advice = "The default is used. Write a dash if that is meant."
                    self.remarks[Finding("blank", message, cell.place, subjects=names, advice=advice)] = None

    def _read_values(self, entries: Sequence[Entry]) -> None:
        members = map(show, self._type) if self._type and self._type.kind is Kind.MEMBER else self._names.members
        what = f"in {self._type}" if self._type else "a member of any set"
        known = Spellings(members, what, self._aliases)
        kind = self._type.kind if self._type else _commonest_kind([cell for _, cell in entries], known)
        document = one_or_more(self._found["file"], "`file`")[0].document
        slips = {cell: slip for _, cell in entries if (slip := self._slip(cell, kind, known))}
        # Where most are wrong, it is the rulebook that has named the wrong column or type.
        slips = slips if 2 * len(slips) < len(entries) else {}
        for key, cell in entries:
            if slips and (slip := slips.get(cell)):
                self.remarks[slip] = None
                self._rows.unreadable |= dict.fromkeys(self._keys([key]), slip)
                continue
            if fold(cell.text) in self._none or (kind is Kind.NUMBER and is_prohibited(cell.text)):
                self._rows.barred |= dict.fromkeys(self._keys([key]), cell.place)
                continue
            with self._mistakes.noted():
                spelt = self._spelt(cell, kind, known)
                if spelt is None:
                    self._rows.unreadable |= dict.fromkeys(self._keys([key]), _unknown(cell, f"is not {what}"))
                else:
                    self._rows.written.append((key, Text(spelt, cell.place, document)))

    def _slip(self, cell: Cell, kind: Kind, known: Spellings) -> Finding | None:
        """What keeps one cell from being a value, other than a name that is unknown."""
        if fold(cell.text) in self._none or (kind is Kind.NUMBER and is_prohibited(cell.text)):
            return None
        name, code, advice = self._wanted.name, "bad-cell", "Correct the cell."
        try:
            spelt = self._spelt(cell, kind, known)
        except RulebookError as error:
            message, advice = error.mistakes[0].message, error.mistakes[0].mend
        else:
            if (
                spelt is None
                or kind is Kind.MEMBER
                or spelt in (TRUTHS if kind is Kind.TRUTH else self._names.parameters)
            ):
                return None
            if kind is Kind.TRUTH or (number := as_number(spelt)) is None:
                message = f"This cell of {name} should be {kind.value}, not `{cell.text}`."
                advice = "Correct the cell, say what it stands for under `means`, or list it under `none`."
            elif self._type and number not in self._type:
                code, message = "out-of-range", f"{cell.text} is outside {self._type}, the type of {name}."
            else:
                return None
        return Finding(code, message, cell.place, subjects=(cell.text, name), advice=advice)

    def _read_lists(self, entries: Sequence[Entry], type: Domain) -> None:
        """An empty cell is an empty list. One unknown item leaves its cell without a value."""
        known = Spellings(map(show, type) if type.kind is Kind.MEMBER else (), f"in {type}", self._aliases)
        document = one_or_more(self._found["file"], "`file`")[0].document
        self._rows.blanks = []
        for key, cell in entries:
            if fold(cell.text) in self._none:
                self._rows.barred |= dict.fromkeys(self._keys([key]), cell.place)
                continue
            with self._mistakes.noted():
                items = [cell.saying(each) for each in several_in(cell.text, type, lambda item: bool(known.find(item)))]
                spelt = [self._spelt(item, type.kind, known) for item in items]
                if None in spelt:
                    cause = _unknown(items[spelt.index(None)], f"is not in {type}")
                    self._rows.unreadable |= dict.fromkeys(self._keys([key]), cause)
                else:
                    texts = tuple(Text(each, cell.place, document) for each in spelt if each is not None)
                    self._rows.written.append((key, Items(texts, cell.place)))

    def _spelt(self, cell: Cell, kind: Kind, known: Spellings) -> str | None:
        """The value as a rulebook would write it. What is no such value is passed on, to be refused there."""
        if known.find(cell.text) is None and (complaint := mangled(cell)):
            raise complaint
        if kind is Kind.MEMBER:
            return known.read(cell.text, cell.place, self.remarks)
        value = TRUTH_WORDS.get(cell.text.lower()) if kind is Kind.TRUTH else amount_in(cell)
        if value is None and "/" in cell.text and as_number(cell.text) is not None:
            mend = "For a fraction write 1½ or 1.5. For two numbers, say which is meant with a `pattern`."
            raise mistake(f"{cell.text} can be read as a fraction or as two numbers.", cell.place, mend)
        return cell.text if value is None else show(value)


def _unknown(cell: Cell, what: str) -> Finding:
    return Finding("unknown-name", f"{cell.text} {what}.", cell.place, subjects=(cell.text,))


def _commonest_kind(cells: Sequence[Cell], known: Spellings) -> Kind:
    counts = {
        Kind.NUMBER: sum((number_in if known.find(cell.text) else amount_in)(cell) is not None for cell in cells),
        Kind.TRUTH: sum(cell.text.lower() in ("true", "false") for cell in cells),
        Kind.MEMBER: sum(known.find(cell.text) is not None for cell in cells),
    }
    return max(counts, key=counts.__getitem__)
