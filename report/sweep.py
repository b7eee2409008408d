"""A sweep's rows as the cells of a spreadsheet, and its summary as text and as JSON."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from functools import cached_property
from itertools import zip_longest
from math import prod

from ..model.claims import YES_OR_NO, Answer, Claim, show_item
from ..model.values import counted, listing, on_one_line, show
from ..queries.balance.results import BalanceResult
from ..queries.common.results import middle, span
from ..queries.sweep.grid import SweepGrid
from ..queries.sweep.run import SweepRow, exit_status
from ..queries.sweep.work import BALANCE
from .as_json import Json
from .text.terminal import TextLine, paragraph, paragraphs, printable
from .text.words import assuming, between

UNSETTLED = ("unknown", "unusable")
_FORMULA_STARTS = ("=", "+", "-", "@", "'", "＝", "＋", "－", "＠")
_DIGITS = Context(prec=15)


def as_text(text: str) -> str:
    """A spreadsheet would run text that starts like a formula. After an apostrophe it stays text."""
    text = printable(on_one_line(text))
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and not re.fullmatch(r"-[0-9]+", text) else text


def _cell(answer: Answer | None) -> str:
    return (
        ""
        if answer is None
        else as_text(", ".join(map(show_item, answer)) if isinstance(answer, tuple) else show(answer))
    )


def _has_decimal(claim: Claim) -> bool:
    return claim.kind in ("odds", "mean")


def sweep_header(grid: SweepGrid) -> list[str]:
    headings = [axis.label for axis in grid.axes]
    for claim in grid.claims:
        headings += [claim.id, *[f"{claim.id} decimal"] * _has_decimal(claim), f"{claim.id} verdict"]
    if grid.balancing:
        headings += [f"{name} {part}" for name in (*grid.sides, "moves") for part in ("estimate", "low", "high")]
        headings += ["games", "estimate verdict"]
    return [as_text(each) for each in (*headings, "note")]


class SweepLayout:
    """Which point of the grid a row of the file stands for."""

    def __init__(self, grid: SweepGrid) -> None:
        self.header = sweep_header(grid)
        self._grid = grid

    @cached_property
    def _labels(self) -> list[dict[str, int]]:
        # `str` is `_cell` of a whole number, and far quicker for an axis of a million.
        return [
            {str(value) if type(value) is int else _cell(value): at for at, value in enumerate(axis.values)}
            for axis in self._grid.axes
        ]

    def number(self, cells: Sequence[str]) -> int | None:
        number = 0
        for axis, labels, cell in zip_longest(self._grid.axes, self._labels, cells[: len(self._labels)]):
            if cell not in labels:
                return None
            number = number * len(axis.values) + labels[cell]
        return number

    def basis(self, number: int) -> str:
        return self._grid.basis(self._grid.point(number))

    def is_settled(self, cells: Sequence[str]) -> bool:
        """Where two values are written alike, a row may be of either, so none is kept."""
        is_plain = prod(map(len, self._labels)) == self._grid.size
        return is_plain and set(verdicts_in(self._grid, cells)).isdisjoint(UNSETTLED)


def sweep_cells(grid: SweepGrid, row: SweepRow) -> list[str]:
    cells = list(map(_cell, row.point))
    notes: dict[str, list[str]] = {}
    most: dict[str, int] = {}  # a note that sets a verdict right names every claim that it is for
    for claim in grid.claims:
        answer = row.answers.get(claim.id)
        value, ends = (answer.value, span(answer)) if answer else (None, None)
        cells.append(as_text(between(*ends)) if ends and value is None else _cell(value))
        if _has_decimal(claim):
            cells.append(str(_DIGITS.divide(*map(Decimal, middle(*ends).as_integer_ratio()))) if ends else "")
        cells.append(answer.verdict if answer else "")
        if answer and (words := _verdict_words(claim).get(answer.verdict)):
            notes.setdefault(note := f"{words.capitalize()}.", []).append(claim.id)
            most[note] = len(grid.claims)
        if answer and answer.note:
            notes.setdefault(answer.note, []).append(claim.id)
    if answer := row.answers.get(BALANCE):
        cells += [*_estimates(grid, row.balance), answer.verdict]
        if answer.note:
            notes.setdefault(answer.note, []).append("balance")
    return [*cells, as_text(" ".join(f"{listing(ids, most=most.get(note, 3))}: {note}" for note, ids in notes.items()))]


def _estimates(grid: SweepGrid, result: BalanceResult | None) -> Iterator[str]:
    for each in (*(result and result.sides.get(side) for side in grid.sides), result and result.moves):
        yield from (f"{number:.4f}" for number in (each.mean, each.low, each.high)) if each else ("", "", "")
    yield str(result.games) if result else ""


def _verdict_words(claim: Claim) -> dict[str, str]:
    """Where a statement is expected to be false, its verdict would read as the opposite of its value."""
    is_doubted = claim.expect is False and claim.kind in YES_OR_NO
    return {"holds": "disproved as expected", "fails": "true against expectation"} if is_doubted else {}


def verdicts_in(grid: SweepGrid, cells: Sequence[str]) -> Iterator[str]:
    at = len(grid.axes)
    for claim in grid.claims:
        at += 2 + _has_decimal(claim)
        yield cells[at - 1]
    if grid.balancing:
        yield cells[at + 3 * len(grid.sides) + 4]


def sweep_json(grid: SweepGrid, file: str, rows: Sequence[Sequence[str]], resumed: int) -> Json:
    return {
        "output": file,
        "points": grid.size,
        "resumed": resumed,
        "finished": len(rows) == grid.size,
        "verdicts": dict(sorted(_verdicts(grid, rows).items())),
        "assumptions": grid.assumptions,
        "columns": sweep_header(grid),
        "rows": [list(row) for row in rows],
    }


def _verdicts(grid: SweepGrid, rows: Sequence[Sequence[str]]) -> Counter[str]:
    return Counter(verdict for row in rows for verdict in verdicts_in(grid, row) if verdict)


def sweep_status(grid: SweepGrid, rows: Sequence[Sequence[str]]) -> int:
    return exit_status(_verdicts(grid, rows), len(rows) == grid.size)


def sweep_lines(grid: SweepGrid, file: str, rows: Sequence[Sequence[str]], resumed: int) -> Iterator[TextLine]:
    earlier = f", {resumed:,} of them from an earlier run" if resumed else ""
    yield f"{file} has {len(rows):,} of {counted(grid.size, 'row')}{earlier}."
    at, assumptions = len(grid.axes), grid.assumptions
    for claim in grid.claims:
        width = 2 + _has_decimal(claim)
        values = list(dict.fromkeys(row[at] for row in rows if row[at]))
        verdicts = Counter(row[at + width - 1] for row in rows if row[at + width - 1])
        names = _verdict_words(claim)
        tally = ", ".join(f"{names.get(verdict, verdict)} {count:,}" for verdict, count in verdicts.most_common())
        shown = listing(values, "or") if len(values) <= 8 and sum(map(len, values)) < 60 else f"{len(values):,} values"
        yield from paragraph(f"{claim.id}: {shown or 'no value'} ({tally or 'no rows'})", 2, 2)
        yield from paragraphs(assuming(assumptions[claim.id]), 4, 2)
        at += width
    for number, side in enumerate(grid.sides):
        if means := sorted((row[at + 3 * number] for row in rows if row[at + 3 * number]), key=float):
            yield f"  {side}: an estimate from {means[0]} to {means[-1]}, by bots"
    if unusable := next((row for row in rows if "unusable" in verdicts_in(grid, row)), None):
        yield from paragraph(f"At {listing(unusable[: len(grid.axes)])} the rulebook cannot be read. {unusable[-1]}")
    if len(rows) < grid.size or _verdicts(grid, rows)["unknown"]:
        yield "Run it again to finish the rest. --point-timeout gives each point more time."
