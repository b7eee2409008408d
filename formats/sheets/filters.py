"""`where`: the rows that it keeps, and those that it leaves out by what looks like a slip."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ...model.findings import Finding
from ...model.source import did_you_mean, mistake, nearest
from ..common.fields import one_or_more, pairs_under
from ..common.spelling import near_miss, slips_between
from ..common.tree import Text, Tree
from .cells import Cell, filled
from .grids import Grid
from .names import fold


def filters_in(found: Mapping[str, Tree]) -> dict[Text, list[Text]]:
    return {column: one_or_more(values, "`where`") for column, values in pairs_under(found, "where")}


def filtered(grid: Grid, filters: Mapping[Text, Sequence[Text]], meant: Collection[str]) -> tuple[Grid, list[Finding]]:
    """`meant` are the values that the rulebook asks for anywhere."""
    columns = {heading: grid.column(heading.value, heading.place) for heading in filters}
    wanted = {heading: {fold(value.value) for value in values} or {""} for heading, values in filters.items()}
    rows, slips = grid.rows, list[Finding]()
    for heading, column in columns.items():
        values = filters[heading]
        rows = [row for row in rows if fold(row[column].text) in wanted[heading]]
        if not rows:
            mend = did_you_mean(values[0].value, (cell.text for cell in grid.cells(column))) if values else ""
            raise mistake(f"No row of {grid.place.file} meets this `where`.", heading.place, mend)
        # A row that another column leaves out anyway is not lost by this one.
        others = [each for each in columns if each is not heading]
        open_rows = [row for row in grid.rows if all(fold(row[columns[n]].text) in wanted[n] for n in others)]
        cells = [row[column] for row in open_rows if filled(row) > 1 or row[column].text]
        slips += _slips(cells, values, set(map(fold, meant)), grid.header[column].text)
    return replace(grid, rows=rows), slips


def _slips(cells: Sequence[Cell], values: Sequence[Text], meant: set[str], heading: str) -> Iterator[Finding]:
    counts = Counter(fold(cell.text) for cell in cells)
    odd = {fold(cell.text): cell for cell in reversed(cells) if fold(cell.text) not in meant}
    for word, cell in reversed(odd.items()):
        rows = "This row is" if counts[word] == 1 else f"This row and {counts[word] - 1} more are"
        if not word:
            # Where a column only marks a few rows, a blank says no.
            if values and len(counts) > 2 and counts[word] * 4 <= len(cells):
                message = f"{rows} left out by `where`, since there is nothing under {heading}."
                yield Finding("blank", message, cell.place, (), (heading,), "Fill in the cell, with a dash for none.")
        elif value := next((v.value for v in values if _is_slip(cell.text, v.value, counts)), None):
            message = f"{rows} left out by `where`, since {heading} is {cell.text} and not {value}."
            yield near_miss(message, cell.place, cell.text, value)


def _is_slip(typed: str, wanted: str, counts: Counter[str]) -> bool:
    words, sought = (re.findall(r"-?\d+(?:\.\d+)?|[^\W\d_]+", each.casefold()) for each in (typed, wanted))
    if list(map(_plain, words)) == list(map(_plain, sought)):  # stray marks, or another way to write a number
        return bool(words) and typed.count("+") == wanted.count("+")
    if _tags(words) != _tags(sought):
        return False
    typed, wanted = fold(typed), fold(wanted)
    if not counts[wanted]:  # the slip is then in the rulebook
        return nearest(wanted, [typed]) is not None
    if counts[typed] > max(2, counts[wanted] / 3):  # a group of its own
        return False
    most = 2 if len(wanted) > 6 and typed[0] == wanted[0] else 1
    is_near = slips_between(typed, wanted) <= most and (len(wanted) > 3 or sorted(typed) == sorted(wanted))
    return is_near or (len(sought) == 1 and sought[0] in words)  # as in "basic, extra"


def _plain(word: str) -> str:
    return re.sub(r"^0+(?=\d)|\.0+$", "", word)


def _tags(words: Sequence[str]) -> list[str]:
    """Numbers and short tags, in which names differ on purpose."""
    return [word for word in words if re.fullmatch(r"[-\d.]+|..?|[ivx]+", word)]
