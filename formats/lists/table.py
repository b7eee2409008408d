"""A list as a table, for `diff` to compare and `report` to show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import overload

from ...model.tables import Row, Table
from ...model.values import Domain, Key, Kind, Value, show
from ..sheets.layouts import is_notes
from ..sheets.passages import Taken
from .columns import Column
from .listing import Listing


def table_of(listing: Listing, taken: Taken) -> Table:
    """Every value is kept as text. Rows that share a key give no cell."""
    key = [column for column in listing.key if column.index >= 0] or [listing.title or listing.columns[0]]
    others = [column for column in listing.columns if column not in key]
    columns = [column for column in others if not is_notes(column.head)] or others or key[-1:]
    names = list(zip(*map(_usual, key), strict=True))
    times = Counter(names)
    rows = [row for row, each in enumerate(names) if times[each] == 1 and all(each)]
    cells: dict[Key, Value] = {}
    for column in columns:
        values, heading = _values(column), (column.heading,) * (len(columns) > 1)
        cells |= {names[row] + heading: values[column.texts[row]] for row in rows}
        taken.values += [column.cells[row] for row in rows] + [column.head] * len(heading)
    taken.keys += [column.cells[row] for column in key for row in rows]
    down = [Domain(tuple(dict.fromkeys(filter(None, _usual(each)))) or ("",), each.head.text) for each in key]
    across = [Domain(tuple(column.heading for column in columns), "Column")] * (len(columns) > 1)
    written = _Rows(names, columns)
    return Table(
        listing.name,
        (*down, *across),
        Kind.MEMBER,
        cells,
        rows=written,
        place=listing.grid.place,
        partial=True,
        vetted=True,
    )


def _usual(column: Column) -> list[str]:
    """Each row's name, spelt as it first is."""
    first = dict(zip(reversed(column.folded), reversed(column.texts), strict=True)) | {"": ""}
    return [first[name] for name in column.folded]


def _values(column: Column) -> dict[str, str]:
    whole = {text: show(number) for text, number in column.numbers.items() if isinstance(number, int)}
    return {text: whole.get(text, text if text in column.counts else "-") for text in column.first}


class _Rows(Sequence[Row]):
    """Made when they are first asked for, since `check` needs none and a long list has many."""

    def __init__(self, names: Sequence[tuple[str, ...]], columns: Sequence[Column]) -> None:
        self._names, self._columns = names, columns

    @cached_property
    def _rows(self) -> list[Row]:
        values = [(each, _values(each), (each.heading,) * (len(self._columns) > 1)) for each in self._columns]
        return [
            Row(name + heading, spelt[column.texts[row]], column.cells[row].place)
            for row, name in enumerate(self._names)
            for column, spelt, heading in values
            if all(name)
        ]

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self._rows[index]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)
