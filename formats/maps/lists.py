"""A board from a spreadsheet: a list of borders, or each space with its neighbours."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...model.findings import Finding
from ...model.values import Domain, Key, Value
from ..sheets.cells import Cell, Line
from ..sheets.layouts import is_notes
from ..sheets.names import fold, near_misses, usual_spellings
from ..sheets.numbers import is_dash, mangled, number_in
from ..sheets.passages import Taken
from ..sheets.totals import plain_amount, without_totals
from .draft import MapDraft, Named
from .list_shapes import EdgeList, NeighbourList


def read_edges(parts: Sequence[EdgeList], draft: MapDraft) -> None:
    for part in parts:
        joined = (part.grid.heading(part.start), part.grid.heading(part.end))
        draft.read.append(replace(part.grid.contents("board"), key=joined))
    rows = [(part, row) for part in parts for row in _border_rows(part, draft)]
    uses = [_named(row[column]) for part, row in rows for column in (part.start, part.end)]
    first = dict(reversed(uses))
    spellings = list(first) if draft.declared else usual_spellings(name for name, _ in uses)
    draft.define(sorted(((name, first[name]) for name in spellings), key=lambda use: use[1].line), once_each=False)
    if not draft.declared:
        draft.remark(*near_misses(uses))
    pairs = {(draft.find(row[part.start].text), draft.find(row[part.end].text)) for part, row in rows}
    mirrored = sum(1 for start, end in pairs if start != end and (end, start) in pairs)
    both_ways = mirrored * 2 <= len(pairs) or mirrored <= 2
    cells: dict[str, list[tuple[Key, Cell]]] = {}
    for part, row in rows:
        others = [column for column in range(len(row)) if column not in (part.start, part.end)]
        route = "\n".join(fold(row[n].text) for n in others if fold(part.grid.header[n].text) not in ("id", "#", "no"))
        if ends := draft.join(_named(row[part.start]), _named(row[part.end]), both_ways=both_ways, route=route):
            for column in others:
                if name := _table_name(part.grid.header[column]):
                    keys = (ends, ends[::-1]) if both_ways else (ends,)
                    cells.setdefault(f"border_{name}", []).extend((key, row[column]) for key in keys)
    add_tables(cells, (draft.spaces, draft.spaces), draft)


def _border_rows(part: EdgeList, draft: MapDraft) -> Iterator[Line]:
    uses = Counter(row[column].text for row in part.grid.rows for column in (part.start, part.end))
    grid, totals = without_totals(part.grid, plain_amount, lambda cell: uses[cell.text] > 1)
    draft.remark(*grid.shifts, *totals)
    for row in grid.rows:
        start, end = row[part.start], row[part.end]
        if start.text and end.text:
            if row[0].line not in grid.spoilt:
                yield row
        elif (start.text or end.text) and (
            sum(bool(cell.text) for cell in row) > 1 or uses[start.text or end.text] > 1
        ):
            name = start.text or end.text
            message = f"This border of {name} has no other end, so it is left out."
            draft.remark(Finding("blank", message, (end if start.text else start).place, subjects=(name,)))


def read_neighbours(part: NeighbourList, draft: MapDraft) -> None:
    joined = (part.grid.heading(part.space), "its neighbours")
    draft.read.append(replace(part.grid.contents("board"), rows=len(part.rows), key=joined))
    draft.define([_named(row[part.space]) for row, _ in part.rows])
    cells: dict[str, list[tuple[Key, Cell]]] = {}
    for row, neighbours in part.rows:
        start = _named(row[part.space])
        for neighbour in neighbours:
            draft.join(start, _named(neighbour), both_ways=False)
        if (space := draft.find(start[0])) is not None:
            for column in part.others:
                if column < len(row) and (name := _table_name(part.grid.header[column])):
                    cells.setdefault(name, []).append(((space,), row[column]))
    tables = {name: entries for name, entries in cells.items() if name not in ("x", "y")}
    add_tables(tables, (draft.spaces,), draft)
    across, down = (dict(_values(cells.get(name, []))) for name in "xy")
    for key, x in across.items():
        if isinstance(x, int) and isinstance(y := down.get(key), int):
            draft.positions[key[0]] = (x, y)


def note_taken(part: EdgeList | NeighbourList, taken: Taken) -> None:
    """Where a border or a space has two rows, their other columns may disagree, and then no table holds them."""
    header = part.grid.header
    if isinstance(part, EdgeList):
        ends, rows = [part.start, part.end], part.grid.rows
        others: Sequence[int] = [column for column in range(len(header)) if column not in ends]
    else:
        ends, rows, others = [part.space], [row for row, _ in part.rows], part.others
    unread = {n for n in others if n >= len(header) or _table_name(header[n]) in ("", "x", "y")}
    names = [frozenset(fold(row[column].text) for column in ends) for row in rows]
    repeats = Counter(names)
    taken.values += header
    for row, name in zip(rows, names, strict=True):
        if "" not in name and row[0].line not in part.grid.spoilt:
            taken.keys += [row[column] for column in ends]
            left = unread if repeats[name] == 1 else others
            taken.values += [cell for column, cell in enumerate(row) if column not in left]


def _named(cell: Cell) -> Named:
    if complaint := mangled(cell):
        raise complaint
    return cell.text, cell.place


def table_name(heading: str) -> str:
    name = re.sub(r"\W+", "_", heading.lower()).strip("_")
    return name if name.isidentifier() else ""


def _table_name(heading: Cell) -> str:
    return "" if is_notes(heading) else table_name(heading.text)


def add_tables(
    cells: dict[str, list[tuple[Key, Cell]]], keys: tuple[Domain, ...], draft: MapDraft, *, mixed: bool = False
) -> None:
    """Unless words and numbers may be `mixed`, a few words among numbers are slips."""
    for name, entries in cells.items():
        odd = [] if mixed else _odd_numbers(name, entries)
        draft.remark(*odd)
        kept = [entry for entry in entries if not odd or number_in(entry[1]) is not None]
        draft.add_table(name, keys, _values(kept))


def _odd_numbers(name: str, entries: Sequence[tuple[Key, Cell]]) -> list[Finding]:
    """Words in a column of whole numbers, which would otherwise turn the whole column into names."""
    cells = list(dict.fromkeys(cell for _, cell in entries if cell.text and not is_dash(cell.text)))
    odd = [cell for cell in cells if not isinstance(number_in(cell), int)]
    if len(odd) * 4 > len(cells) or any(number_in(cell) is not None for cell in odd):
        return []
    advice = "Write a whole number, or a dash for none."
    return [
        Finding("blank", f"{cell.text} is no number, so {name} has no value here.", cell.place, (), (name,), advice)
        for cell in odd
    ]


def _values(entries: Sequence[tuple[Key, Cell]]) -> list[tuple[Key, Value]]:
    """Whole numbers or truths if the whole column is, and otherwise names."""
    filled = [(key, cell) for key, cell in entries if cell.text and not is_dash(cell.text)]
    numbers = [(key, number) for key, cell in filled if isinstance(number := number_in(cell), int)]
    if len(numbers) == len(filled):
        return [*numbers]
    if all(cell.text.lower() in ("true", "false") for _, cell in filled):
        return [(key, cell.text.lower() == "true") for key, cell in filled]
    return [(key, cell.text) for key, cell in filled]
