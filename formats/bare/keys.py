"""Which columns are the keys of a table that no rulebook describes, and which die it is rolled with."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...model.source import mistake
from ...model.values import Domain
from ..sheets.axes import Axis, range_columns, with_ranges_joined
from ..sheets.cells import Cell, check_roll_count, is_numeric
from ..sheets.grids import Grid
from ..sheets.names import fold, usual_spellings
from ..sheets.numbers import (
    PERCENTILE,
    closed_spans,
    day_number,
    die_in,
    ends,
    is_dash,
    mangled,
    names_a_roll,
    spans_in,
)

_MOST_KEYS = 3
_MODIFIED = re.compile(r"\bmod|\bdrm|±|\+ ?[a-z]", re.IGNORECASE)  # a roll that can lie beyond its die


@dataclass(frozen=True)
class KeyColumn:
    column: int
    axis: Axis
    rolled: bool = False


def upright(grid: Grid, die: Domain | None) -> Grid:
    """The grid with a header on top, its rolls running down, and one range to a cell."""
    corner, *across = grid.header
    if (low := range_columns(grid)) is not None and (low == 0 or (die and not _holds_rolls(grid.cells(0)))):
        return with_ranges_joined(grid, low)
    if len(across) > 1 and _holds_rolls(across):
        die = die or die_in(corner.text) or die_in(grid.title)
        only_across = not _holds_rolls(grid.cells(0)) and (die or names_a_roll(f"{corner.text} {grid.title}"))
        if only_across or (die and _covers(across, die) and not _covers(grid.cells(0), die)):
            return grid.turned()
    return grid.without_header() if spans_in(corner, PERCENTILE) else grid


def _covers(cells: Sequence[Cell], die: Domain) -> bool:
    """Whether the cells run from the die's lowest roll to its highest."""
    runs = [run for cell in cells for run in spans_in(cell, die) or ()]
    return bool(runs) and (min(run.start for run in runs), max(run.stop for run in runs) - 1) == ends(die)


def key_columns(grid: Grid, die: Domain | None) -> list[KeyColumn]:
    """The roll, or else the first column; and with it as many more as it takes to tell most rows apart."""
    roll = _roll(grid, die)
    if roll and (second := _second_roll(grid, roll)):
        return [roll, second]
    keys = [roll or _named(grid, 0)]
    others = [column for column in range(len(grid.header)) if column != keys[0].column]
    for column in (others[:-1] if roll else others)[: _MOST_KEYS - 1]:
        repeats = _repeats(grid, keys)
        wider = [*keys, _named(grid, column)]
        cells = grid.cells(column)
        worded = len(cells) == len(grid.rows) and not any(map(is_numeric, cells))
        if repeats * 3 > len(grid.rows) or (repeats and worded and not roll and not _repeats(grid, wider)):
            keys = wider
    if roll and len(keys) == 1 and not (die or names_a_roll(f"{grid.title} {grid.header[roll.column].text}")):
        runs = [run for cell in grid.cells(roll.column) for run in closed_spans(cell)]
        if _overlaps(grid, roll) and sum(later.start < run.stop for run, later in pairwise(runs)) * 3 > len(runs) * 2:
            return [_named(grid, roll.column)]  # ranges that were never meant to tile, such as numbers of players
    return keys


def _second_roll(grid: Grid, roll: KeyColumn) -> KeyColumn | None:
    """A second die, whose rolls start again under each roll of the first."""
    column = roll.column + 1
    die = die_in(grid.header[column].text) if column + 1 < len(grid.header) else None
    firsts = [cell.text for cell in grid.cells(roll.column)]
    if die is None or (len(grid.rows) - len(set(firsts))) * 3 < len(grid.rows) or not _covers(grid.cells(column), die):
        return None
    return KeyColumn(column, Axis(die, {}), rolled=True)


def _repeats(grid: Grid, keys: Sequence[KeyColumn]) -> int:
    """How many rows come after one with the same keys. A roll repeats when it starts below the last one's end."""
    first, *others = keys
    seen: Counter[tuple[str, ...]] = Counter()
    reached: dict[tuple[str, ...], int] = {}
    late = 0
    for row in (row for row in grid.rows if row[first.column].text):
        rest = tuple(fold(row[key.column].text) for key in others)
        seen[fold(row[first.column].text), *rest] += 1
        for run in closed_spans(row[first.column]) if first.rolled else ():
            late += run.stop <= reached.get(rest, run.start)
            reached[rest] = max(run.stop, reached.get(rest, run.stop))
    falling = late >= seen.total() - 1  # a table may be printed from the highest roll down
    return max(seen.total() - len(seen), 0 if falling or not _overlaps(grid, first) else late)


def _overlaps(grid: Grid, roll: KeyColumn) -> bool:
    """Whether the rows cover the rolls half as often again as once."""
    covered = sum(len(run) for cell in grid.cells(roll.column) for run in closed_spans(cell)) if roll.rolled else 0
    return covered * 2 >= roll.axis.domain.size * 3


def _named(grid: Grid, column: int) -> KeyColumn:
    names = usual_spellings(cell.text for cell in grid.cells(column))
    return KeyColumn(column, Axis(Domain(tuple(names) or ("",), grid.header[column].text), {}))


def _holds_rolls(cells: Sequence[Cell]) -> bool:
    """Odds such as 1-2, 1-1 and 2-1 look like ranges, but are not."""
    sample = [cell for cell in cells[:200] if not is_dash(cell.text)]
    odds = sum(bool(re.fullmatch(r"[2-9]\d? ?[-–] ?1|1 ?[-–] ?1", cell.text)) for cell in sample)
    spans = sum(spans_in(cell, PERCENTILE) is not None or mangled(cell) is not None for cell in sample)
    return bool(sample) and spans * 2 >= len(sample) and odds < 2


def _roll(grid: Grid, die: Domain | None) -> KeyColumn | None:
    numbered = [column for column in range(len(grid.header)) if _holds_rolls(grid.cells(column))]
    corner, digits = grid.header[0].text, sum(bool(re.match(r"\W?\d", cell.text)) for cell in grid.cells(0))
    if 0 not in numbered and (named := die_in(corner)) and fold(named.name) == fold(corner) and digits > 1:
        numbered.insert(0, 0)  # rolls in a form that is not understood are refused, rather than left unchecked
    headed = [column for column in numbered if _heads_rolls(grid, column)]
    column = next(iter(headed or (numbered if die else [each for each in numbered if each == 0])), None)
    if column is None:
        if die:
            raise mistake(f"No column here holds rolls of {die}.", grid.place, "Leave out --die, or check the rolls.")
        return None
    runs = [run for cell in grid.cells(column) for run in closed_spans(cell) if run]
    if any(len(run) > 1 for run in runs) or headed:
        small = [run for run in runs if run.stop <= 1001]
        if small and len(small) + sum(day_number(cell) is not None for cell in grid.cells(column)) == len(runs):
            runs = small  # the others are ranges that became dates
    domain = die or die_in(grid.header[column].text) or die_in(grid.title)
    if domain is not None and not die and _MODIFIED.search(grid.header[column].text):
        domain = _spanning([*runs, range(ends(domain)[0], ends(domain)[1] + 1)])
    elif domain is not None:
        domain = _as_numbered(domain, grid.cells(column))
    elif runs and (headed or any(len(run) > 1 for run in runs)):
        domain = _spanning(runs)
    else:
        return None
    check_roll_count(domain.size, grid.place)
    return KeyColumn(column, Axis(domain, {}), rolled=True)


def _as_numbered(die: Domain, cells: Sequence[Cell]) -> Domain:
    """The face 0 of a d10, or 00 of a d100, is the lowest roll if the table starts with it and the highest if not."""
    faces = [face for cell in cells for face in re.findall(r"\d+", cell.text)]
    if die.values in (range(1, 11), range(1, 101)) and faces and faces[0] in ("0", "00") and str(die.size) not in faces:
        return Domain(range(die.size), f"{die} (0..{die.size - 1})")
    return die


def _spanning(runs: Sequence[range]) -> Domain:
    """With no die named: from the lowest row to the highest, unless the rows are those of a d66."""
    limits = {end for run in runs for end in (run.start, run.stop - 1)}
    d66 = die_in("d66")
    if d66 and {11, 66} <= limits and all(end in d66 for end in limits):
        return d66
    return Domain(range(min(limits), max(limits) + 1))


def rolls_of(grid: Grid) -> Domain:
    """For a table that is said to be rolled on, though nothing in it says so."""
    for column in range(len(grid.header)):
        if _holds_rolls(cells := grid.cells(column)) and (
            runs := [r for cell in cells for r in closed_spans(cell) if r]
        ):
            return _spanning(runs)
    raise mistake("No column here holds rolls.", grid.place, "Leave out --as, or check the rolls.")


def _heads_rolls(grid: Grid, column: int) -> bool:
    """Further right, a column called Dice or Roll may be a value, such as the roll that a unit needs."""
    heading = grid.header[column].text
    if column == 0 or not names_a_roll(heading):
        return names_a_roll(heading)
    runs = [run for cell in grid.cells(column) for run in closed_spans(cell)[:1]]
    is_die = (
        (die := die_in(heading)) is not None and fold(heading) == fold(die.name) and _covers(grid.cells(column), die)
    )
    falls = sum(later.start <= run.start for run, later in pairwise(runs))
    return (is_die or any(len(run) > 1 for run in runs)) and falls * 5 <= len(runs)
