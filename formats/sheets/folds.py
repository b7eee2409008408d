"""Roll tables that were folded or laid across to fit a page, as rows that run down with one roll to each."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .cells import Cell, Line, filled, is_numeric
from .names import fold
from .numbers import closed_spans, die_in, ends, is_dash, names_a_roll

_NUMBERED = re.compile(r"(\d{1,3}(?: ?[-–] ?\d{1,3})?)[.):]? (\D.*)")


def straightened(title: str, header: Line, rows: Sequence[Line]) -> tuple[Line, list[Line]] | None:
    """A new header and rows, or None if the table is not folded."""
    if not 1 < len(header) <= 200 or len(rows) > 2000:
        return None
    return _across(title, [header, *rows]) or _side_by_side(title, header, rows) or _numbered(title, header, rows)


def continues(header: Line, above: Sequence[Line], below: Sequence[Line]) -> bool:
    """Whether the rolls of a table go on where those of the one above it stop."""
    if not names_a_roll(header[0].text):
        return False
    earlier, later = (_runs([row[0] for row in rows]) for rows in (above[-1:], below[:1]))
    return bool(earlier and later) and later[0].start > 1 and later[0].start >= earlier[-1].stop - 1


def die_above(context: str, rows: Sequence[Line]) -> str:
    """The die that a heading further up names, if the table's rolls come near enough to be rolls of it."""
    runs = _runs([row[0] for row in rows[:1000]]) if (die := die_in(context)) else []
    top = max((run.stop - 1 for run in runs), default=0)
    fits = die and ends(die)[1] * 0.85 <= top <= ends(die)[1] and min(run.start for run in runs) == ends(die)[0]
    return die.name if die and fits else ""


def _runs(cells: Sequence[Cell]) -> list[range]:
    """The rolls in some cells; none unless nearly all of them hold rolls."""
    spans = [closed_spans(cell) if is_numeric(cell) else [] for cell in cells if cell.text and not is_dash(cell.text)]
    return [run for runs in spans for run in runs] if sum(map(bool, spans)) * 4 > len(spans) * 3 else []


def _tile(runs: Sequence[range]) -> bool:
    """Whether most rolls start where another ends, and few start together, as they would in several tables."""
    starts, stops = {run.start for run in runs}, {run.stop for run in runs}
    follows = sum(start in stops or (start % 10 == 1 and start - 4 in stops) for start in starts)  # or on a d66
    return len(starts) * 4 > len(runs) * 3 and follows * 2 >= len(runs) - 1 > 0


def _is_rolled(title: str, runs: Sequence[range]) -> bool:
    return names_a_roll(title) or any(len(run) > 1 for run in runs)


def _headings(title: str, cell: Cell) -> Line:
    die = die_in(title)
    return [cell.saying(die.name if die else "Roll"), cell.saying("Result")]


def _across(title: str, lines: Sequence[Line]) -> tuple[Line, list[Line]] | None:
    """Rows of rolls, each above a row of results. With a corner, a single pair is a table that only needs turning."""
    corner = int(not is_numeric(lines[0][0]))
    if len(lines) % 2 or (corner and (len(lines) < 4 or len({line[0].text for line in lines[::2]}) > 1)):
        return None
    rolls = [cell for line in lines[::2] for cell in line[corner:] if cell.text]
    title = f"{lines[0][0].text} {title}" if corner else title
    runs = _runs(rolls)
    rising = sum(run.start < later.start for run, later in pairwise(runs)) * 4 >= (len(runs) - 1) * 3
    if not (_tile(runs) and rising and _is_rolled(title, runs)) or _tile(_runs([line[corner] for line in lines])):
        return None
    pairs = (
        pair
        for upper, lower in zip(lines[::2], lines[1::2], strict=True)
        for pair in zip(upper[corner:], lower[corner:], strict=True)
    )
    header = [lines[0][0], lines[1][0]] if corner else _headings(title, rolls[0])
    return header, [list(pair) for pair in pairs if pair[0].text or pair[1].text]


def _side_by_side(title: str, header: Line, rows: Sequence[Line]) -> tuple[Line, list[Line]] | None:
    """Runs of rows beside one another, where the later ones have no header, or the table has none at all."""
    headless = is_numeric(header[0])
    lines = [header, *rows] if headless else rows
    for width in (width for width in range(2, len(header) // 2 + 1) if len(header) % width == 0):
        named = (
            cell.text == "" or fold(cell.text).startswith(fold(header[n % width].text)) for n, cell in enumerate(header)
        )
        if not headless and not all(named):
            continue
        parts = [line[start : start + width] for start in range(0, len(header), width) for line in lines]
        runs = _runs([part[0] for part in parts])
        worded = any(part[1].text and not is_numeric(part[1]) for part in parts)
        each_has = all(_runs([line[start] for line in lines]) for start in range(0, len(header), width))
        if each_has and _tile(runs) and (worded or not headless) and (not headless or _is_rolled(title, runs)):
            blank = [cell.saying("") for cell in header[2:width]]
            return [*_headings(title, header[0]), *blank] if headless else header[:width], [*filter(filled, parts)]
    return None


def _numbered(title: str, header: Line, rows: Sequence[Line]) -> tuple[Line, list[Line]] | None:
    """Cells that each hold a roll and its result, as in `4. Dyer`."""
    title = " ".join([title, *(cell.text for cell in header if not _NUMBERED.fullmatch(cell.text))])
    lines = [header, *rows] if _NUMBERED.fullmatch(header[0].text) else rows
    if not die_in(title) or not all(_NUMBERED.fullmatch(cell.text) for line in lines for cell in line if cell.text):
        return None
    found = ((line[n], _NUMBERED.fullmatch(line[n].text)) for n in range(len(header)) for line in lines)
    pairs = [[cell.saying(parts[1]), cell.saying(parts[2])] for cell, parts in found if parts]
    return (_headings(title, header[0]), pairs) if _tile(_runs([roll for roll, _ in pairs])) else None
