"""A table: the rows as they are written, and the cells that they give."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

from .findings import Finding
from .source import NOWHERE, Place
from .values import Domain, Key, Kind, Value, show

Span = Value | range  # a row's key is one value or a run of whole numbers, which is empty if written backwards


class Complaint(NamedTuple):
    """The words for an undefined case of something that the loader has expanded. {0}, {1} stand for values."""

    reason: str
    advice: str

    @classmethod
    def quoting(cls, reason: str, advice: str, quote: str) -> "Complaint":
        """With the designer's words for each {}."""
        return cls(reason.format(quote.replace("{", "{{").replace("}", "}}")), advice.format(quote))

    def about(self, values: Key) -> tuple[str, str]:
        return self.reason.format(*map(show, values)), self.advice


class Trend(NamedTuple):
    """A promise that the values never fall, or never rise, along the first key or the last."""

    word: str  # as a rulebook writes it
    along: int
    sign: int  # 1 if they may only rise


@dataclass(frozen=True)
class Row:
    key: tuple[Span, ...]
    value: Value
    place: Place


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    keys: tuple[Domain, ...]
    kind: Kind
    cells: Mapping[Key, Value]  # without the default, and without contested cells
    contested: frozenset[Key] = frozenset()
    default: Value | None = None
    type: Domain | None = None
    rows: Sequence[Row] = ()
    symmetric: bool = False
    place: Place = field(default=NOWHERE)
    unreadable: Mapping[Key, Finding] = field(default_factory=dict)  # what keeps a contested cell from being read
    barred: Mapping[Key, Place] = field(default_factory=dict)  # contested cells that say on purpose that there is none
    blanks: Mapping[Key, Place] = field(default_factory=dict)  # the empty cells of its file
    partial: bool = False  # owes no value anywhere, as with what a map says of some of its spaces
    vetted: bool = False  # its faults were sought as it was read
    row_sum: int | None = None
    column_sum: int | None = None
    trends: tuple[Trend, ...] = ()
    order: Domain | None = None  # of its members, for its trends
    plain: Callable[..., Value | None] | None = None  # of a built-in: how the referee works out a cell for itself
    complaint: Complaint | None = None  # of a built-in: how to tell of a lookup that misses

    def get(self, key: Key) -> Value | None:
        """The value at a key, or None where the cell is missing, contested or outside the table."""
        value = self.cells.get(key)
        if value is not None or self.default is None or key in self.contested:
            return value
        return self.default if all(part in domain for part, domain in zip(key, self.keys, strict=True)) else None


def within(span: Span, domain: Domain) -> Sequence[Value]:
    """The values of a domain that a row's key covers."""
    if not isinstance(span, range):
        value = domain.spelling(span)
        return () if value is None else (value,)
    if isinstance(domain.values, range):
        return range(max(span.start, domain.values.start), min(span.stop, domain.values.stop))
    return [value for value in domain if value in span]


def covered(row: Row, keys: Sequence[Domain]) -> list[Key]:
    return list(product(*(within(span, domain) for span, domain in zip(row.key, keys, strict=True))))


def cell_places(table: Table) -> dict[Key, Place]:
    """Where each cell is written; the last, if several rows speak of it."""
    return {key: row.place for row in table.rows for key in covered(row, table.keys)}


def spread(written: Iterable[Sequence[Span]], keys: Sequence[Domain]) -> int:
    """How many cells some rows' keys cover, counting a cell once for each."""
    return sum(prod(len(within(span, domain)) for span, domain in zip(key, keys, strict=True)) for key in written)


def fill(
    rows: Sequence[Row], keys: Sequence[Domain], symmetric: bool, unreadable: Iterable[Key] = ()
) -> tuple[dict[Key, Value], frozenset[Key]]:
    """The cells that the rows agree on, and the keys that they contest or that could not be read."""
    cells: dict[Key, Value] = {}
    contested = set(unreadable)
    for row in rows:
        for written in covered(row, keys):
            for key in (written, written[::-1]) if symmetric else (written,):
                if cells.setdefault(key, row.value) != row.value:
                    contested.add(key)
    return {key: value for key, value in cells.items() if key not in contested}, frozenset(contested)


def show_span(span: Span) -> str:
    return f"{span.start}..{span.stop - 1}" if isinstance(span, range) else show(span)
