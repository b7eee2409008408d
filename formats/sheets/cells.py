"""A sheet of cells that know where they stand."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ...model.source import Place, mistake

MOST_CELLS = 1_000_000
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")


@dataclass(frozen=True, eq=False)
class Origin:
    """What the cells of one sheet share."""

    file: str
    lines: Sequence[str] = ()  # the text, if it is a text file
    prefix: str | None = ""  # what stands before "B7"; None where cells have no such names
    decimal_comma: bool = False


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    row: int  # from 1, as the spreadsheet counts
    column: int  # from 0
    line: int
    origin: Origin
    echo: bool = False  # part of a merged cell, but not its first

    @property
    def place(self) -> Place:
        origin = self.origin
        source = origin.lines[self.line - 1] if self.line <= len(origin.lines) else ""
        name = "" if origin.prefix is None else f"{origin.prefix}{column_name(self.column)}{self.row}"
        return Place(origin.file, self.line, self._start(source) + 1, self.text, name, source)

    def _start(self, source: str) -> int:
        """Where the text begins in its line: not before the separators of the columns to its left."""
        start = 0
        if self.column and (separator := max(",;\t|", key=source.count)) in source:
            start = len(source) - len(source.split(separator, self.column)[-1])
        return max(source.find(self.text, start), start)

    def saying(self, text: str) -> "Cell":
        return Cell(text, self.row, self.column, self.line, self.origin)

    def beside(self, column: int) -> "Cell":
        """An empty cell in the same row."""
        return Cell("", self.row, column, self.line, self.origin)


Line = list[Cell]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Line]  # none is empty; each starts at column 0, and their lengths may differ
    origin: Origin


def clean(text: str) -> str:
    """Text as it looks on the screen: without invisible characters or stray spaces."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _UNSEEN.sub("", text))
    return " ".join(text.split())


def column_name(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_name(before - 1) if before else "") + chr(ord("A") + last)


def check_cell_count(count: int, file: str) -> None:
    if count > MOST_CELLS:
        mend = "Delete any stray cell far from the table, or split the file."
        raise mistake(f"This file has more than {MOST_CELLS:,} cells, which is the limit.", Place(file), mend)
