"""A position in a spreadsheet: rows of `name, value`, and tables with a row for each key and a column for each name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...model.source import mistake, nearest
from ...model.variables import Variable
from ..common.fields import Mistakes
from ..sheets.cells import Sheet, filled_rows
from ..sheets.names import fold
from .position_words import Statement, Vocabulary, Word, is_flag

Row = list[Word]
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks")
_IN_ONE_CELL = re.compile(r"([^:=]+?) ?[:=] ?(.+)")


class _Column(NamedTuple):
    name: Word
    variable: Variable
    last_key: tuple[Word, ...] = ()  # in a grid, the column gives a part of the key


@dataclass(frozen=True)
class _Header:
    width: int
    keys: Sequence[int]  # the columns that say which row this is
    columns: dict[int, _Column]

    def fitting(self, row: Row) -> list[int]:
        """The columns that have a cell for this row: a Sea has an owner, but no walls."""
        if self.keys[0] >= len(row):
            return []
        key = row[self.keys[0]]
        return [n for n, column in self.columns.items() if key.among(column.variable.keys[0]) is not None]


def rows_of(sheet: Sheet) -> list[Row]:
    """Without comments, which start with `#`. An empty row stands wherever the sheet has a gap."""
    rows: list[Row] = []
    last = 0
    for cells in filled_rows(sheet.rows):
        if cells[0].row > last + 1:
            rows.append([])
        last = cells[0].row
        if not cells[0].text.startswith("# ") and cells[0].text != "#":
            rows.append(_unjoined([Word.of(cell) for cell in cells]))
    return rows


def _unjoined(row: Row) -> Row:
    """`armies: 3` in one cell, or `armies:` and `3` in two, say the same as `armies` and `3`."""
    first = row[0]
    if len(row) == 1 and (found := _IN_ONE_CELL.fullmatch(first.text)):
        return [Word(found[1], first.place), Word(found[2], first.place)]
    return [replace(first, text=first.text[:-1]), *row[1:]] if first.text.endswith(":") else row


def sheet_statements(rows: Sequence[Row], names: Vocabulary, mistakes: Mistakes) -> Iterator[Statement]:
    header: _Header | None = None
    apart = True  # no table runs on into this row
    for row in rows:
        with mistakes.noted():
            if not row:
                pass
            elif header and header.fitting(row):
                yield from _table_row(header, row)
            elif _is_header(row, names):
                header = None
                header = _header(row, names, mistakes)
                yield from (Statement.of(column.name, (), ()) for column in header.columns.values())
            elif names.find(row[0].split()[0]):
                yield _setting(row, names)
            elif header and not apart:
                yield from _table_row(header, row)
            elif not _is_title(row, names):
                names.name(row[0].split()[0])
        apart = not row


def _is_title(row: Row, names: Vocabulary) -> bool:
    """Words that say nothing about the position, and do not look like a slip in something that would."""
    if len(row) > 1 and row[0].cell:
        return fold(row[1].text) == "value"
    if len(row) > 1 and names.is_parameter(row[0]):
        return False
    first = row[0].text if len(row) > 1 else row[0].text.partition(" ")[0]
    return nearest(first.partition("[")[0], names.known) is None or (len(row) == 1 and len(row[0].text.split()) > 3)


def _is_header(row: Row, names: Vocabulary) -> bool:
    first = names.variable(row[0])
    if first and first.pile and not any(names.variable(word) for word in row[1:]):
        return False
    if len(row) < 2 or (first and not first.keys and row[1].among(first.domain) is not None):
        return False
    if first and len(first.keys) == 2:
        return all(word.among(first.keys[1]) is not None for word in row[1:]) and len(row) - 1 == first.keys[1].size
    if names.find(row[0]) and not first and not (names.is_set(row[0]) and names.variable(row[1])):
        return False
    keyed = [variable for word in row if (variable := names.variable(word)) and variable.keys]
    return len(keyed) > (first in keyed) or (names.is_set(row[0]) and not first) or _names_its_keys(row, keyed, names)


def _names_its_keys(row: Row, keyed: Sequence[Variable], names: Vocabulary) -> bool:
    return bool(keyed) and any(names.is_set(word) and not names.variable(word) for word in row[1:])


def _header(row: Row, names: Vocabulary, mistakes: Mistakes) -> _Header:
    corner = names.variable(row[0])
    if corner and len(corner.keys) == 2 and row[1].among(corner.keys[1]) is not None:
        return _Header(len(row), [0], {n: _Column(row[0], corner, (word,)) for n, word in enumerate(row) if n})
    keyed = {n: variable for n, word in enumerate(row) if (variable := names.variable(word)) and variable.keys}
    others = [n for n, word in enumerate(row) if n not in keyed and fold(word.text) not in _REMARKS]
    if not keyed:
        for n in others[1:]:
            names.name(row[n])
        raise mistake("No column of this table is a name that has keys.", row[0].place, "Write `name,value` instead.")
    variable = next(iter(keyed.values()))
    keys = sorted(sorted(others, key=lambda n: not names.is_set(row[n]))[: len(variable.keys)])
    if len(keys) < len(variable.keys):
        wanted = " and one for ".join(map(str, variable.keys))
        raise mistake(f"A table of {variable.name} needs a column for {wanted}.", row[0].place)
    for n in (n for n in others if n not in keys and row[n].text):
        with mistakes.noted():
            message = f"{names.name(row[n])} has no keys, so it cannot be a column."
            raise mistake(message, row[n].place, f"Give it a row of its own: {row[n].text},VALUE")
    return _Header(len(row), keys, {n: _Column(row[n], each) for n, each in keyed.items()})


def _table_row(header: _Header, row: Row) -> list[Statement]:
    if len(row) > header.width:
        message = f"This row has {len(row)} cells, but its table has {header.width} columns."
        raise mistake(message, row[-1].place, "Take out the extra cell, or put it in a column called note.")
    cells = row + [Word("", row[-1].place)] * (header.width - len(row))
    keys = [cells[n] for n in header.keys]
    fitting = header.fitting(row)
    if not fitting:  # one complaint will do, with suggestions from the widest set
        read = [max(header.columns, key=lambda n: header.columns[n].variable.keys[0].size)]
    else:
        read = [n for n, column in header.columns.items() if n in fitting or not cells[n].is_plain(column.variable)]
    return [Statement.of(header.columns[n].name, (*keys, *header.columns[n].last_key), (cells[n],)) for n in read]


def _setting(row: Row, names: Vocabulary) -> Statement:
    """`name, value`; `name, key, value`; or `name` and the keys at which it is true."""
    name, *rest = row
    variable = names.variable(name.split()[0])
    missing = len(variable.keys) - len(name.split()[1:]) if variable else 0
    if variable and variable.pile:
        keys = max(0, missing)
        return Statement.of(name, rest[:keys], [word for word in rest[keys:] if word.text], listed=True)
    if variable and missing > 0 and len(rest) == missing + 1 and not _all_keys(rest, variable):
        return Statement.of(name, rest[:-1], rest[-1:])
    values = [word for word in rest if word.text]
    return Statement.of(name, (), values, listed=missing > 0)


def _all_keys(words: Sequence[Word], variable: Variable) -> bool:
    return len(variable.keys) == 1 and is_flag(variable) and all(w.among(variable.keys[0]) is not None for w in words)
