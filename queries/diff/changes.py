"""What is written differently in two versions: entries, members, cells and borders."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, zip_longest
from typing import TypeVar

from ...model.board import Board
from ...model.rulebook import Rulebook, entry_name
from ...model.source import NOWHERE, Passage, Place
from ...model.tables import Table, cell_places, covered, show_span
from ...model.values import Domain, Key, Value, all_keys, show
from ..common.overlays import entries
from .results import BorderChange, CellChange, Changes, EntryChange, SetChange

C = TypeVar("C", EntryChange, SetChange, CellChange, BorderChange)
SECTIONS = (
    *("parameters", "tables", "lists", "readings", "choices", "dice", "state"),
    *("define", "paths", "procedures", "outcomes"),
    *("rules", "hidden", "actions", "orders", "triggers", "expansions", "claims", "known"),
)
# The rest only give its cells.
TABLE_KEYS = ("type", "default", "symmetric", "row_sum", "column_sum", "never_falls", "never_rises")
MOST_MEMBERS = 1000


def shared_scenes(first: Rulebook, second: Rulebook) -> list[tuple[Rulebook, Rulebook]]:
    return [
        (first, second),
        *((scene, second.scenes[name]) for name, scene in first.scenes.items() if name in second.scenes),
    ]


def changes_between(first: Rulebook, second: Rulebook) -> Changes:
    """A change that scenes inherit is given once."""
    scenes = shared_scenes(first, second)

    def once(changes: Iterator[C]) -> tuple[C, ...]:
        distinct: dict[str, C] = {}
        for change in changes:
            distinct.setdefault(repr(replace(change, scene=None)), change)
        return tuple(distinct.values())

    return Changes(
        entries=once(each for pair in scenes for each in chain(_entries(*pair), _passages(*pair))),
        sets=once(each for pair in scenes for each in _sets(*pair)),
        cells=once(each for pair in scenes for each in _cells(*pair)),
        borders=once(each for pair in scenes for each in _borders(*pair)),
    )


def _entries(first: Rulebook, second: Rulebook) -> Iterator[EntryChange]:
    written = first.source.written, second.source.written
    for section in SECTIONS:
        old, new = (_named(each, section) for each in written)
        for name in {**old, **new}:
            (old_heading, before), (new_heading, after) = (each.get(name, (name, None)) for each in (old, new))
            if before is not None and after is not None and _plain(old_heading) != _plain(new_heading):
                before, after = {old_heading: before}, {new_heading: after}
            if _plain(before) != _plain(after):
                place = _place(first if after is None else second, section, name)
                yield EntryChange(
                    section=section, name=name, before=before, after=after, place=place, scene=first.scene
                )
    orders = [
        [id for id in book.triggers if id in first.triggers and id in second.triggers] for book in (first, second)
    ]
    singles: list[tuple[object, ...]] = [
        ("end", "", *(each.get("end") for each in written)),
        ("triggers", "(their order)", *orders),
    ]
    for name in {**first.scenes, **second.scenes}:
        if (name in first.scenes) != (name in second.scenes):
            singles.append(("scenes", name, *(entries(each, "scenes").get(name) for each in written)))
    for part, title, before, after in singles:
        if _plain(before) != _plain(after):
            yield EntryChange(section=str(part), name=str(title), before=before, after=after, scene=first.scene)


def _passages(first: Rulebook, second: Rulebook) -> Iterator[EntryChange]:
    """Those that both have cancel out. The rest are paired by name, in order."""
    old, new = ([each for read in book.passages for each in read()] for book in (first, second))
    shared = Counter(map(_whole, old)) & Counter(map(_whole, new))
    named: dict[tuple[str, str], tuple[list[Passage], list[Passage]]] = {}
    orders: tuple[list[Passage], list[Passage]] = [], []
    for side, passages in enumerate((old, new)):
        left = shared.copy()
        for each in passages:
            left[_whole(each)] -= 1
            if left[_whole(each)] < 0:
                named.setdefault((each.kind, each.name), ([], []))[side].append(each)
            elif each.ordered:
                orders[side].append(each)
    change = partial(EntryChange, scene=first.scene, compared=False)
    for (kind, name), sides in named.items():
        for pair in zip_longest(*sides):
            before, after = (each and dict(each.fields) for each in pair)
            yield change(section=kind, name=name, before=before, after=after, place=(pair[1] or pair[0]).place)
    for pair in islice((pair for pair in zip(*orders, strict=False) if _whole(pair[0]) != _whole(pair[1])), 1):
        before, after = ({"first to differ": " ".join((e.kind, e.name, *e.fields.values()))} for e in pair)
        yield change(section="elements", name="(their order)", before=before, after=after, place=pair[1].place)


def _whole(passage: Passage) -> object:
    return passage.kind, passage.name, frozenset(passage.fields.items())


def _named(written: Mapping[str, object], section: str) -> dict[str, tuple[str, object]]:
    named = {}
    for heading, entry in entries(written, section).items():
        if section == "tables":
            entry = {key: value for key, value in entry.items() if key in TABLE_KEYS}
        elif section == "lists":
            entry = {key: value for key, value in entry.items() if key in ("columns", "unique")}
        named[entry_name(section, heading)] = (heading, entry)
    return named


def _plain(entry: object) -> object:
    """Without the spacing that means nothing. In statements, indentation means something."""
    if isinstance(entry, dict):
        return {key: _plain(value) for key, value in entry.items()}
    if isinstance(entry, list):
        return list(map(_plain, entry))
    if not isinstance(entry, str):
        return entry
    lines = [line.rstrip() for line in entry.strip().splitlines() if line.strip()]
    return lines if any(line.endswith(":") for line in lines) else " ".join(entry.split())


def _place(book: Rulebook, section: str, name: str) -> Place:
    section = "actions" if section == "orders" else section
    entry = getattr(book, section).get(name) if section not in ("define", "paths", "procedures", "known") else None
    place: Place = getattr(entry if section == "hidden" else getattr(entry, "variable", entry), "place", NOWHERE)
    return place


def _sets(first: Rulebook, second: Rulebook) -> Iterator[SetChange]:
    for name in {**first.sets, **second.sets}:
        old, new = first.sets.get(name), second.sets.get(name)
        added, dropped = _beyond(new, old), _beyond(old, new)
        # The order of a map's spaces is only that of its rows.
        is_written = name in entries(first.source.written, "sets")
        if added or dropped or (is_written and old != new and list(old or ()) != list(new or ())):
            yield SetChange(name=name, added=added, dropped=dropped, scene=first.scene)
    old, new = (book.board.spaces if book.board else None for book in (first, second))
    added, dropped = _beyond(new, old), _beyond(old, new)
    if (added or dropped) and not (old and new and old.name and old.name == new.name):
        yield SetChange(name="of the board's spaces", added=added, dropped=dropped, scene=first.scene)


def _beyond(domain: Domain | None, other: Domain | None) -> tuple[Value, ...]:
    if domain is None or domain == other:
        return ()
    if domain.size <= MOST_MEMBERS or not isinstance(domain.values, range):
        return tuple(each for each in domain if other is None or each not in other)
    runs = [domain.values]
    if other is not None and isinstance(other.values, range):
        start, stop = domain.values.start, domain.values.stop
        runs = [range(start, min(stop, other.values.start)), range(max(start, other.values.stop), stop)]
    return tuple(f"{run.start}..{run.stop - 1}" for run in runs if run)


def _with_columns(book: Rulebook) -> dict[str, Table]:
    return {**book.tables, **{table.name: table for columns in book.lists.values() for table in columns.values()}}


def _cells(first: Rulebook, second: Rulebook) -> Iterator[CellChange]:
    old, new = _with_columns(first), _with_columns(second)
    for name in {**old, **new}:
        tables = old.get(name), new.get(name)
        present = [table for table in tables if table is not None]
        keys = dict.fromkeys(
            key for table in reversed(present) for key in (*table.cells, *sorted(table.contested, key=repr))
        )
        if len(present) == 2 and len({(table.default, table.keys) for table in present}) > 1:
            keys |= dict.fromkeys(key for table in present if table.default is not None for key in all_keys(table.keys))
        changed = {key: both for key in keys if (both := [cell_of(each, key) for each in tables])[0] != both[1]}
        places = {key: place for table in (present if changed else ()) for key, place in cell_places(table).items()}
        of_map = bool(changed) and first.board is not None and name not in _named(first.source.written, "tables")
        mirrored = of_map or all(table.symmetric for table in present)
        done: set[Key] = set()
        for key, (before, after) in changed.items():
            if not (mirrored and key[::-1] in done and changed[key[::-1]] == changed[key]):
                done.add(key)
                place = places.get(key) or places.get(key[::-1]) or present[-1].place
                yield CellChange(table=name, key=key, before=before, after=after, place=place, scene=first.scene)
        if len(present) == 2 and present[0].rows != present[1].rows and all(t.rows or not t.cells for t in present):
            yield from _rewritten(*present, changed=changed, scene=first.scene)


def _rewritten(*tables: Table, changed: Container[Key], scene: str | None) -> Iterator[CellChange]:
    """Rows that change no cell: the other half of a symmetric pair, the default spelt out, or a rival value."""
    old, new = map(_said, tables)
    for key in {**old, **new}:
        before, after = old.get(key, {}), new.get(key, {})
        if before.keys() != after.keys() and key not in changed:
            place = next(iter(({**before, **after}).values()))
            value, written = cell_of(tables[0], key), (tuple(before), tuple(after))
            yield CellChange(
                table=tables[0].name, key=key, before=value, after=value, place=place, scene=scene, written=written
            )


def _said(table: Table) -> dict[Key, dict[Value, Place]]:
    said: dict[Key, dict[Value, Place]] = {}
    for row in table.rows:
        for key in covered(row, table.keys) or [tuple(map(show_span, row.key))]:
            said.setdefault(key, {})[row.value] = row.place
    return said


def cell_of(table: Table | None, key: Key) -> Value | None:
    return table.get(key) if table is not None and len(key) == len(table.keys) else None


def _borders(first: Rulebook, second: Rulebook) -> Iterator[BorderChange]:
    old, new = _crossings(first.board), _crossings(second.board)
    for pair in sorted({**old, **new}, key=lambda each: list(map(show, each))):
        (before, old_place), (after, place) = (each.get(pair, (None, None)) for each in (old, new))
        if before != after:
            yield BorderChange(
                spaces=pair, before=before, after=after, place=place or old_place or NOWHERE, scene=first.scene
            )


def _crossings(board: Board | None) -> dict[tuple[Value, Value], tuple[str, Place]]:
    if board is None:
        return {}
    routes: dict[tuple[Value, Value], tuple[set[str], Place]] = {}
    for border in board.borders:
        if border.start != border.end:
            start, end = sorted((border.start, border.end), key=show)
            routes.setdefault((start, end), (set(), border.place))[0].add(border.route)
    return {pair: (_ways(board, pair, len(names)), place) for pair, (names, place) in routes.items()}


def _ways(board: Board, pair: Sequence[Value], routes: int) -> str:
    starts = [start for start, end in (pair, pair[::-1]) if end in board.neighbours[start]]
    ways = "both ways" if len(starts) == 2 else f"one way from {show(starts[0])}"
    return ways + f", by {routes} routes" * (routes > 1)
