"""Tables with their faulty cells marked, and the grid of which options go together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...model.findings import Finding
from ...model.source import Place
from ...model.tables import Table, covered, show_span
from ...model.values import Key, all_keys, key_count, listing, show, show_heading
from ...queries.check.combos import CombosResult, Impossible, Option
from ...queries.check.overview import MOST_IN_A_GRID
from ..combos import forbidden_by

MOST_CELLS = 2500
MOST_COLUMNS = 40
MOST_ROWS = 400


@dataclass(frozen=True)
class Box:
    text: str
    look: str = ""
    note: str = ""


@dataclass(frozen=True)
class Chart:
    title: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Box]]]
    place: str = ""
    notes: Sequence[str] = ()

    @property
    def faulty(self) -> bool:
        return bool(self.notes) or any(box.look in ("error", "warning") for _, row in self.rows for box in row)


def _spot(place: Place) -> object:
    return place.file, place.line, place.column, place.cell


def table_grid(table: Table, findings: Sequence[Finding]) -> Chart:
    """A table that is too large for a grid is shown as its rows were written."""
    at_fault = {_spot(each.place): each for each in findings if each.place.line and each.code != "overlap"}
    marks = {row: at_fault[_spot(row.place)] for row in table.rows if _spot(row.place) in at_fault}
    notes = [each.message for each in findings if table.name in each.subjects and each.witness is None]
    title = show_heading(table.name, table.keys)
    if key_count(table.keys) > MOST_CELLS:
        written = sorted(table.rows, key=lambda row: row not in marks)[:MOST_ROWS]
        rows = [(", ".join(map(show_span, row.key)), [_box(show(row.value), marks.get(row))]) for row in written]
        title += f", {len(written)} of its {len(table.rows):,} rows" if len(written) < len(table.rows) else ""
        return Chart(title, [table.name], rows, str(table.place), notes)
    marked = {key: finding for row, finding in marks.items() for key in covered(row, table.keys)}
    marked |= {key: at_fault[_spot(place)] for key, place in table.blanks.items() if _spot(place) in at_fault}
    gap = any(each.code == "gap" and table.name in each.subjects for each in findings)

    def box(key: Key) -> Box:
        if key in table.barred and key not in marked:
            return Box(table.barred[key].quote, "default")
        if key in table.contested:
            values = dict.fromkeys(show(row.value) for row in table.rows if key in covered(row, table.keys))
            why = table.unreadable[key].message if key in table.unreadable else "There is no single value here."
            return Box(" / ".join(values) or "?", "error", why)
        if (value := table.get(key)) is None:
            return Box("gap", "error", "There is no value here.") if gap else _box("", marked.get(key))
        if key not in table.cells and key not in marked:
            return Box("·" if value is False else show(value), "default")
        return _box(show(value), marked.get(key))

    *sides, top = table.keys
    if not sides or top.size > MOST_COLUMNS:
        rows = [(", ".join(map(show, key)), [box(key)]) for key in all_keys(table.keys)]
        return Chart(title, [table.name], rows, str(table.place), notes)
    rows = [(", ".join(map(show, key)), [box((*key, last)) for last in top]) for key in all_keys(sides)]
    return Chart(title, [show(each) for each in top], rows, str(table.place), notes)


def _box(text: str, finding: Finding | None) -> Box:
    return Box(text, finding.severity, finding.message) if finding else Box(text)


def compatibility(combos: CombosResult) -> Chart | None:
    """None where the pairs are not all known, or are too many to read."""
    if {"playtests", "dead"} & set(combos.unfinished) or not combos.count or len(combos.options) > MOST_IN_A_GRID:
        return None
    banned = {frozenset(each.options): each for each in (*combos.dead, *combos.impossible)}
    met = {frozenset((a, b)) for row in combos.playtests for a in row for b in row}

    def boxes(first: Option) -> Iterator[Box]:
        for second in combos.options:
            pair = frozenset((first, second))
            causes: list[Impossible] = [
                banned[each] for each in (pair, *(frozenset((o,)) for o in pair)) if each in banned
            ]
            names = listing(dict.fromkeys((first.name, second.name)))
            if pair in met:
                yield Box("", "self" if first == second else "legal", f"{names}: legal")
            else:
                yield (
                    Box("×", "banned", f"{names}: forbidden by {forbidden_by(causes[0])}")
                    if causes
                    else Box("", "self")
                )

    names = [option.name for option in combos.options]
    return Chart(listing(combos.choices), names, [(each.name, list(boxes(each))) for each in combos.options])
