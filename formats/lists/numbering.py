"""Ids that count up, such as 7, C07 or NAT-7a, and the numbers that they skip."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...model.findings import Finding
from ...model.values import listing as in_words
from .listing import Listing

_NUMBERED = re.compile(r"(.*?)(\d{1,12})(?:[a-zA-Z]| ?/ ?\d+)?")
_SHORTEST_RUN = 4


@dataclass(frozen=True)
class _Hole:
    numbers: range
    after: int  # the row with the next number
    series: object


class Numbering:
    """A list that skips many numbers, or jumps to round ones, does so on purpose."""

    def __init__(self, listing: Listing) -> None:
        self._listing, self._column = listing, listing.key[-1]
        found = ((row, _NUMBERED.fullmatch(text)) for row, text in enumerate(self._column.texts) if len(text) < 60)
        self._parts = {row: (each[1], each[2]) for row, each in found if each}
        # Prefixes may each have a count of their own, or share one.
        by_prefix, shared = self._series(True), self._series(False)
        is_shared = sum(map(len, shared.values())) * 10 > sum(map(len, by_prefix.values())) * 9
        self._has_prefixes = not is_shared or _jumps(by_prefix) <= _jumps(shared)
        series = by_prefix if self._has_prefixes else shared
        holes = [hole for name, rows in series.items() for hole in _holes(name, rows)]
        self.is_run = len(self._parts) >= _SHORTEST_RUN and len(holes) <= max(1, len(self._parts) // 8)
        sizes = {name: len(rows) for name, rows in series.items()}
        small = [h for h in holes if len(h.numbers) <= max(1, min(sizes[h.series] // 4, 10)) and sizes[h.series] > 2]
        self._holes = {(hole.series, hole.numbers.start): hole for hole in small if self.is_run}

    def _series_of(self, row: int, by_prefix: bool) -> object:
        return self._listing.keys[row][:-1], self._parts[row][0].casefold() * by_prefix

    def _series(self, by_prefix: bool) -> dict[object, dict[int, int]]:
        """For each series, the first row with each number."""
        series: dict[object, dict[int, int]] = {}
        for row, (_, digits) in self._parts.items():
            series.setdefault(self._series_of(row, by_prefix), {}).setdefault(int(digits), row)
        return series

    def _spelt(self, number: int, like: int) -> str:
        prefix, digits = self._parts[like]
        return prefix * self._has_prefixes + str(number).zfill(len(digits) if prefix or digits[0] == "0" else 0)

    def meant_for(self, rows: Sequence[int]) -> str | None:
        """The skipped id that one of these rows stands in the place of. It is then not told again."""
        for row in rows:
            for beside, step in ((row - 1, 1), (row + 1, -1)):
                if beside in self._parts and row in self._parts:
                    number = int(self._parts[beside][1]) + step
                    hole = self._holes.get((self._series_of(row, self._has_prefixes), number))
                    if hole and len(hole.numbers) == 1:
                        del self._holes[hole.series, number]
                        return self._spelt(number, hole.after)
        return None

    def skipped(self) -> Iterator[Finding]:
        column, blanks = self._column, {row for row in range(self._listing.size) if row not in self._parts}
        for hole in self._holes.values():
            if len(hole.numbers) == 1 and hole.after - 1 in blanks:  # that cell has a finding of its own
                continue
            ids = [self._spelt(number, hole.after) for number in hole.numbers]
            scope = "".join(f" for {each.texts[hole.after]}" for each in self._listing.key[:-1] if each.head.text)
            before = self._spelt(hole.numbers.start - 1, hole.after)
            heading = column.heading if column.head.text else "The numbering"
            message = f"{heading} skips {in_words(ids)}{scope}: it goes from {before} to {column.texts[hole.after]}."
            advice = "Add the missing row, or number the rows again."
            yield Finding("skipped", message, column.cells[hole.after].place, (), (self._listing.name, *ids), advice)


def _jumps(series: dict[object, dict[int, int]]) -> int:
    return sum(later - number > 1 for rows in series.values() for number, later in pairwise(sorted(rows)))


def _holes(series: object, rows: dict[int, int]) -> Iterator[_Hole]:
    for number, later in pairwise(sorted(rows)):
        starts_block = later % 10 in (0, 1) and (later - number > 3 or later % 100 == 1 == number % 100 - 98)
        if later - number > 1 and not starts_block:
            yield _Hole(range(number + 1, later), rows[later], series)
