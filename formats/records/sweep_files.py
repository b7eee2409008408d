"""A sweep's CSV file, which is also its journal: rows are added as they come, and a later run goes on from them.

Each row ends in a fingerprint of its cells and of what they were worked out from. So a row that was made from
another rulebook, or was edited, is never passed off as an answer.
"""

import csv
import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from ...model.limits import Budget
from ...model.source import Place, RulebookError, mistake
from ..common.files import noting_files, read_bytes
from ..common.outputs import FileKind, append, sole_writer

FINGERPRINT = "fingerprint"
MOST_BYTES = 2**30


class RowLayout(Protocol):
    header: list[str]

    def number(self, cells: Sequence[str]) -> int | None:
        """Where on the grid the row's point comes, if it is on it."""

    def basis(self, number: int) -> str:
        """Stands for the rulebook at a point."""

    def is_settled(self, cells: Sequence[str]) -> bool: ...


def _is_sweep(content: bytes) -> bool:
    header, ended, _ = content.partition(b"\n")
    return bool(ended) and _cells(header.decode("utf-8-sig", "replace"))[-1:] == [FINGERPRINT]


_SWEEP = FileKind("a table from `ruleproof sweep`", _is_sweep)


class SweepFile:
    def __init__(self, path: Path, layout: RowLayout) -> None:
        self.path = path
        self.rows: dict[int, list[str]] = {}  # by number, each with its fingerprint
        self._layout = layout
        self._header = [*layout.header, FINGERPRINT]

    @contextmanager
    def resumed(self, restart: bool, budget: Budget) -> Iterator[frozenset[int]]:
        """Holds the file against other runs, and gives the points that it has settled already."""
        _SWEEP.check(self.path)
        with sole_writer(self.path):
            if not restart and self.path.exists():
                self._read(budget)
            self._rewrite()
            settled = frozenset(self.rows)
            yield settled
            if len(self.rows) > len(settled):
                self._rewrite()

    def _read(self, budget: Budget) -> None:
        """Raises RulebookError rather than lose or trust a row that does not fit."""
        with noting_files({}):  # it is no input
            data = read_bytes(self.path, MOST_BYTES)
        whole = data[: data.rfind(b"\n") + 1]  # a last line with no end was cut off as it was written
        rows = map(_cells, whole.decode("utf-8-sig", "replace").split("\n"))
        if data and next(rows) != self._header:
            raise self._misfit("This sweep was of other axes or claims.", 1)
        for line, row in ((line, row) for line, row in enumerate(rows, 2) if row):
            if line % 10_000 == 0:
                budget.spend()
            if (number := self._layout.number(row)) is None:
                raise self._misfit("This row is not on the grid that is asked for now.", line)
            if row != self._sealed(number, row[:-1]):
                raise self._misfit("The rulebook, a position or this row has changed since the row was written.", line)
            if self._layout.is_settled(row):
                self.rows[number] = row

    def _misfit(self, message: str, line: int) -> RulebookError:
        return mistake(
            message, Place(str(self.path), line), "Add --restart to start afresh, or name another with --output."
        )

    def _sealed(self, number: int, cells: Sequence[str]) -> list[str]:
        digest = hashlib.sha256(ascii((self._layout.basis(number), self._header, list(cells))).encode())
        return [*cells, f"r{digest.hexdigest()[:12]}"]  # the letter keeps a spreadsheet from seeing a number

    @property
    def in_order(self) -> list[list[str]]:
        return [self.rows[number][:-1] for number in sorted(self.rows)]

    def _rewrite(self) -> None:
        text = _lines([self._header, *(self.rows[number] for number in sorted(self.rows))])
        _SWEEP.write(self.path, text if text.isascii() else f"\ufeff{text}")  # Excel needs the mark to see UTF-8

    def add(self, number: int, cells: list[str]) -> None:
        self.rows[number] = self._sealed(number, cells)
        append(self.path, _lines([self.rows[number]]))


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
