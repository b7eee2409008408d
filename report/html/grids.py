"""Tables with their faulty cells marked, and the grid of which options go together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...model.findings import Finding
from ...model.shortening import as_asked
from ...model.source import Place
from ...model.tables import Table, covered, show_span
from ...model.values import Key, all_keys, key_count, listing, show, show_cell, show_heading
from ...queries.check.combos import Combination, CombosResult, Impossible, Option
from ...queries.check.overview import MOST_IN_A_GRID
from ..check.combos import forbidden_by

MOST_CELLS = 2500
MOST_COLUMNS = 40
FEW_COLUMNS = 12
MOST_ROWS = 400
_LOOKS = {
    "": "written",
    "mirrored": "not written: read from the other way round",
    "default": "not written: the default",
    "barred": "no value, on purpose",
    "several": "no single value: pick it for the reason",
    "error": "an error: pick it for the reason",
    "warning": "a warning: pick it for the reason",
    "legal": "can be taken together",
    "banned": "forbidden: pick it for the rule",
}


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
    def key(self) -> list[tuple[Box, str]]:
        """A sample of each look in it, with its meaning."""
        samples = {box.look: box for _, row in reversed(self.rows) for box in reversed(row) if box.look or box.text}
        told = [(samples[look], meaning) for look, meaning in _LOOKS.items() if look in samples]
        return told if samples.keys() - {""} else []

    @property
    def is_wide(self) -> bool:
        """Whether its many columns would be far narrower with their names set upright."""
        longest = max((len(box.text) for _, row in self.rows for box in row), default=0)
        return len(self.columns) > FEW_COLUMNS and max(map(len, self.columns)) > 2 * longest + 2

    @property
    def faulty(self) -> bool:
        return bool(self.notes) or any(box.look in ("error", "warning") for _, row in self.rows for box in row)


def _spot(place: Place) -> object:
    return place.file, place.line, place.column, place.cell


def table_grid(table: Table, findings: Sequence[Finding]) -> Chart:
    """A table that is too large for a grid is shown as its rows were written."""
    at_fault = {_spot(each.place): each for each in findings if each.place.line and each.code != "overlap"}
    marks = {row: at_fault[_spot(row.place)] for row in table.rows if _spot(row.place) in at_fault}
    notes = [as_asked(each.message) for each in findings if table.name in each.subjects and each.witness is None]
    title = show_heading(table.name, table.keys)
    if key_count(table.keys) > MOST_CELLS:
        written = sorted(table.rows, key=lambda row: row not in marks)[:MOST_ROWS]
        rows = [(", ".join(map(show_span, row.key)), [_box(show(row.value), marks.get(row))]) for row in written]
        title += f", {len(written)} of its {len(table.rows):,} rows" if len(written) < len(table.rows) else ""
        return Chart(title, [table.name], rows, str(table.place), notes)
    marked = {key: finding for row, finding in marks.items() for key in covered(row, table.keys)}
    marked |= {key: at_fault[_spot(place)] for key, place in table.blanks.items() if _spot(place) in at_fault}
    gap = any(each.code == "gap" and table.name in each.subjects for each in findings)
    spelt = {key for row in table.rows for key in covered(row, table.keys)} if table.symmetric else set()

    def box(key: Key) -> Box:
        if key in table.barred and key not in marked:
            return Box(table.barred[key].quote, "barred")
        if key in table.contested:
            values = dict.fromkeys(show(row.value) for row in table.rows if key in covered(row, table.keys))
            why = table.unreadable[key].message if key in table.unreadable else "There is no single value here."
            return Box(" / ".join(values) or "?", "error" if notes or marks else "several", why)
        if (value := table.get(key)) is None:
            return Box("gap", "error", "There is no value here.") if gap else _box("", marked.get(key))
        if key not in table.cells and key not in marked:
            return Box("·" if value is False else show(value), "default")
        if spelt and key not in spelt and key not in marked:
            return Box(
                show(value), "mirrored", f"It is not written, but read from {show_cell((table.name, key[::-1]))}."
            )
        return _box(show(value), marked.get(key))

    *sides, top = table.keys
    if not sides or top.size > MOST_COLUMNS:
        rows = [(", ".join(map(show, key)), [box(key)]) for key in all_keys(table.keys)]
        return Chart(title, [table.name], rows, str(table.place), notes)
    rows = [(", ".join(map(show, key)), [box((*key, last)) for last in top]) for key in all_keys(sides)]
    return Chart(title, [show(each) for each in top], rows, str(table.place), notes)


def _box(text: str, finding: Finding | None) -> Box:
    return Box(text, finding.severity, as_asked(finding.message)) if finding else Box(text)


def _why(impossible: Impossible, combos: CombosResult) -> str:
    texts = (f"{f'{id}: ' * (len(impossible.rules) > 1)}{combos.texts[id]}" for id in impossible.rules)
    return " ".join((f"forbidden by {forbidden_by(impossible)}.", *texts))


def by_rule(every: Sequence[Impossible]) -> Iterator[tuple[Impossible, int, list[tuple[Combination, list[str]]]]]:
    """One of those that the same rules forbid, their count, and their rows: those that differ only in the last option
    are one row. The shorter lists come first, so that a long one hides no other."""
    groups: dict[tuple[str, ...], list[Impossible]] = {}
    for each in every:
        groups.setdefault(each.rules, []).append(each)
    for group in sorted(groups.values(), key=len):
        rows: dict[Combination, list[str]] = {}
        for each in group:
            rows.setdefault(each.options[:-1], []).extend(option.name for option in each.options[-1:])
        yield group[0], len(group), list(rows.items())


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
                yield (Box("×", "banned", f"{names}: {_why(causes[0], combos)}") if causes else Box("", "self"))

    names = [option.name for option in combos.options]
    return Chart(listing(combos.choices), names, [(each.name, list(boxes(each))) for each in combos.options])
