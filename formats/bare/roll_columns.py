"""A table with a column of rolls for each case, such as one for each terrain, as one table for each column."""

from dataclasses import replace
from itertools import pairwise

from ...model.values import Domain
from ..sheets.cells import is_numeric
from ..sheets.grids import Grid
from ..sheets.numbers import closed_spans, die_in, is_dash, mangled, names_a_roll

_USUAL_TOPS = (4, 6, 8, 10, 12, 20, 100)


def split_by_roll(grid: Grid, die: Domain | None) -> dict[str, tuple[Grid, Domain | None]]:
    """Each column's table and die, by its heading. Empty, unless several columns are surely rolls."""
    rolls = {column: runs for column in range(len(grid.header)) if (runs := _rising_runs(grid, column))}
    results = [n for n in range(len(grid.header)) if n not in rolls and not all(map(is_numeric, grid.cells(n)))]
    if len(rolls) < 2 or not results:
        return {}
    headed = [names_a_roll(grid.header[column].text) for column in rolls]
    if not all(headed):
        lows, top = {runs[0].start for runs in rolls.values()}, max(runs[-1].stop - 1 for runs in rolls.values())
        named = die or die_in(grid.title)
        if names_a_roll(grid.header[0].text) or not (named or (lows == {1} and top in _USUAL_TOPS)):
            return {}
        alike = sum(runs[-1].stop - 1 == top for runs in rolls.values()) > 1
        die = named or (Domain(range(1, top + 1), f"d{top}") if alike else None)
    return {grid.heading(column): (_with_only(grid, column, results[0]), die) for column in rolls}


def _rising_runs(grid: Grid, column: int) -> list[range]:
    """A column's ranges, if most of them start where the one above ends."""
    cells = [cell for cell in grid.cells(column)[:500] if not is_dash(cell.text) and not mangled(cell)]
    runs = [run for cell in cells for run in closed_spans(cell)]
    if len(runs) < max(2, len(cells) * 3 // 4) or not any(len(run) > 1 for run in runs):
        return []
    steps = list(pairwise(runs))
    joined = sum(run.stop == later.start for run, later in steps)
    falls = sum(later.start <= run.start for run, later in steps)
    return runs if joined * 2 >= len(steps) - 1 and falls * 5 <= len(steps) else []


def _with_only(grid: Grid, roll: int, result: int) -> Grid:
    rows = [[row[roll], row[result]] for row in grid.rows if row[roll].text]
    return replace(grid, header=[grid.header[roll], grid.header[result]], rows=rows)
