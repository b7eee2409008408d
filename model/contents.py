"""What a sheet, list or board in a data file was taken for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

DataKind = Literal["roll-table", "chart", "list", "grid", "board"]


@dataclass(frozen=True)
class Contents:
    file: str
    kind: DataKind
    rows: int  # of a map that is no sheet, its spaces
    sheet: str = ""  # its name or title, where the file has several
    line: int = 0
    key: tuple[str, ...] = ()  # the columns that tell its rows apart
    die: str | None = None
    copies: int | None = None  # the sum of its column of copies
    copies_column: str | None = None
    kinds: Mapping[str, int] = field(default_factory=dict)  # a deck's size for each value of `kind_column`
    kind_column: str | None = None
    names: tuple[str, ...] = ()  # the sets, tables and lists that a rulebook takes from it
    checks: tuple[str, ...] = ()  # what was looked for, as in "repeated ids"
    notes: tuple[str, ...] = ()  # sentences on what else was guessed


def merged(every: Iterable[Contents]) -> tuple[Contents, ...]:
    """Each sheet once, however many of a rulebook's names read it."""
    sheets: dict[object, Contents] = {}
    for each in every:
        spot = (each.file, each.sheet, each.line)
        first = sheets.setdefault(spot, each)
        fuller = each if first.kind == "list" and each.kind != "list" else first
        sheets[spot] = replace(
            fuller,
            rows=max(first.rows, each.rows),
            key=fuller.key or each.key,
            names=tuple(dict.fromkeys((*first.names, *each.names))),
            checks=tuple(dict.fromkeys((*first.checks, *each.checks))),
        )
    return tuple(sheets.values())
