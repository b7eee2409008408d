"""A sheet of cells that know where they stand."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...model.findings import Finding
from ...model.source import Place, mistake
from ...model.tiling import column_letters

UNSAVED = "#FORMULA!"  # stands in a cell whose formula was saved without its result
MOST_CELLS = 1_000_000
_NUMERIC = re.compile(r"[<>≤≥=+−–-]{0,2} ?\d[\d\s.,:+%−–—-]*")
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")


@dataclass(frozen=True, eq=False)
class Origin:
    """What the cells of one sheet share."""

    file: str
    lines: Sequence[str] = ()  # the text, if it is a text file
    prefix: str | None = ""  # what stands before "B7"; None where cells have no such names
    separator: str = ""
    typed: bool = False  # from JSON, YAML or TOML, where no spreadsheet has changed a value

    @property
    def decimal_comma(self) -> bool:
        return self.separator == ";"


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one takes four times as long to make
class Cell:
    text: str
    row: int  # from 1, as the spreadsheet counts
    column: int  # from 0
    line: int
    origin: Origin
    echo: bool = False  # part of a merged cell, but not its first
    start: int = 0  # its column in the line, from 1, where the reader knows it
    _place: Place | None = field(default=None, init=False, compare=False, repr=False)

    @property
    def place(self) -> Place:
        self._place = self._place or self._placed()  # every scene asks again
        return self._place

    @property
    def letters(self) -> str:
        """Those of its column."""
        return column_letters(self.column + 1)

    def _placed(self) -> Place:
        origin = self.origin
        source = origin.lines[self.line - 1] if self.line <= len(origin.lines) else ""
        name = "" if origin.prefix is None else f"{origin.prefix}{self.letters}{self.row}"
        return Place(origin.file, self.line, self.start or self._start(source) + 1, self.text, name, source)

    def _start(self, source: str) -> int:
        """Where the text begins in its line: not before the separators of the columns to its left."""
        start = 0
        if self.column and self.origin.separator and 0 < len(source) < 10_000:
            start = len(source) - len(source.split(self.origin.separator, self.column)[-1])
        return max(source.find(self.text, start, 10_000), start)

    def saying(self, text: str) -> "Cell":
        return Cell(text, self.row, self.column, self.line, self.origin, False, self.start)

    def beside(self, column: int) -> "Cell":
        """An empty cell in the same row."""
        return Cell("", self.row, column, self.line, self.origin)


Line = list[Cell]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Line]  # none is empty; all start in one column, and their lengths may differ
    origin: Origin
    exact: bool = False  # its first row is the header, and each other row is as long and is no note
    slips: tuple[Finding, ...] = ()  # what its reader found
    context: str = ""  # the headings that it stands under, besides its name


def filled_rows(rows: Sequence[Line]) -> list[Line]:
    """The rows that hold something, without the columns that hold nothing or the empty cells at their ends."""
    used = {cell.column for row in rows for cell in row if cell.text}
    kept = []
    for row in rows:
        cells = [cell for cell in row if cell.column in used]
        while cells and not cells[-1].text:
            cells.pop()
        if cells:
            kept.append(cells)
    return kept


def is_numeric(cell: Cell) -> bool:
    """Whether a cell looks like a number, a range or odds, rather than words."""
    return bool(_NUMERIC.fullmatch(cell.text))


def filled(row: Line) -> int:
    return sum(1 for cell in row if cell.text and not cell.echo)


def clean(text: str) -> str:
    """Text as it looks on the screen: without invisible characters or stray spaces."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _UNSEEN.sub("", text))
    return " ".join(text.split())


def column_number(letters: str) -> int:
    """From 1: the opposite of `column_letters`."""
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def check_cell_count(count: int, file: str) -> None:
    if count > MOST_CELLS:
        mend = "Delete any stray cell far from the table, or split the file."
        raise mistake(f"This file has more than {MOST_CELLS:,} cells, which is the limit.", Place(file), mend)


def check_roll_count(count: int, place: Place) -> None:
    if count > MOST_CELLS:
        message = f"This table's ranges cover more than the limit of {MOST_CELLS:,} rolls."
        raise mistake(message, place, "Check the ends of each range.")
