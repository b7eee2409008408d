"""A sweep's CSV file, which is also its journal: rows are added as they come, and a later run goes on from them.

Each row ends in a fingerprint of its cells and of what they were worked out from. So a row that was made from
another rulebook, or was edited, is never passed off as an answer.
"""

import csv
import hashlib
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ...model.source import Place, RulebookError, mistake
from ..common.files import read_bytes, write_whole

FINGERPRINT = "fingerprint"
MOST_BYTES = 2**30
Label = tuple[str, ...]  # the first cells of a row, which name its point


class SweepFile:
    def __init__(self, path: Path, header: Sequence[str], bases: Mapping[Label, str]) -> None:
        """`bases` has every point in order, with what stands for the rulebook there."""
        self.path = path
        self.rows: dict[Label, list[str]] = {}
        self._header = [*header, FINGERPRINT]
        self._bases = bases
        self._width = len(next(iter(bases)))

    def read(self, restart: bool) -> None:
        """Takes up the rows of an earlier run. Raises RulebookError rather than lose or trust any that do not fit."""
        data = read_bytes(self.path, MOST_BYTES) if os.path.lexists(self.path) else b""
        if not data:
            return
        whole = data[: data.rfind(b"\n") + 1]  # a last line with no end was cut off as it was written
        header, *rows = [_cells(line) for line in whole.decode("utf-8-sig", "replace").split("\n")]
        if header[-1:] != [FINGERPRINT]:
            message = "This file is not as `ruleproof sweep` writes it, and is never replaced."
            raise mistake(message, Place(str(self.path)), "Name another with --output.")
        if restart:
            return
        if header != self._header:
            raise self._misfit("This sweep was of other axes or claims.", 1)
        for number, row in enumerate(rows, 2):
            label = tuple(row[: self._width])
            if row and label not in self._bases:
                raise self._misfit("This row is not on the grid that is asked for now.", number)
            if row and row != self._sealed(row[:-1]):
                raise self._misfit(
                    "The rulebook, a position or this row has changed since the row was written.", number
                )
            self.rows |= {label: row[:-1]} if row else {}

    def _misfit(self, message: str, line: int) -> RulebookError:
        return mistake(
            message, Place(str(self.path), line), "Add --restart to start afresh, or name another with --output."
        )

    def _sealed(self, cells: Sequence[str]) -> list[str]:
        basis = self._bases.get(tuple(cells[: self._width]))
        digest = hashlib.sha256(ascii((basis, self._header, list(cells))).encode())
        return [*cells, f"r{digest.hexdigest()[:12]}"]  # the letter keeps a spreadsheet from seeing a number

    @property
    def in_order(self) -> list[list[str]]:
        return [self.rows[label] for label in self._bases if label in self.rows]

    def rewrite(self) -> None:
        text = _lines([self._header, *map(self._sealed, self.in_order)])
        write_whole(self.path, text if text.isascii() else f"\ufeff{text}")  # Excel needs the mark to see UTF-8

    def add(self, cells: list[str]) -> None:
        self.rows[tuple(cells[: self._width])] = cells
        try:
            with self.path.open("a", encoding="utf-8", newline="") as file:
                file.write(_lines([self._sealed(cells)]))
        except OSError as error:
            raise mistake(f"The file cannot be written: {error.strerror}.", Place(str(self.path))) from None


def _cells(line: str) -> list[str]:
    csv.field_size_limit(max(csv.field_size_limit(), len(line)))
    try:
        return next(csv.reader([line]), [])
    except csv.Error:
        return [line]


def _lines(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
