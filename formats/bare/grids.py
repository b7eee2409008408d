"""A map drawn in a sheet, with a cell for each space."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...model.findings import Finding
from ..lists.columns import Column
from ..lists.listing import Listing
from ..lists.references import Target, form
from ..lists.spelling import stray_spellings
from ..sheets.cells import Cell
from ..sheets.grids import Grid
from ..sheets.slips import spoilt_cells
from .kinds import label_number, without_margin


def read_grid(grid: Grid, name: str) -> tuple[Listing, Target]:
    """Its cells as one column, which may name kinds of terrain, and its spaces, which other sheets may name."""
    grid = without_margin(grid)
    labelled = None not in map(label_number, (*grid.header[1:], *(row[0] for row in grid.rows)))
    labelled = labelled and label_number(grid.header[0]) is None
    grid = grid if labelled else grid.without_header()
    cells = [cell for row in grid.rows for cell in row[labelled:]]
    column = Column(grid.header[0].saying("terrain"), "Each cell", cells)
    listing = Listing(name, grid, [column], is_list=False, checks=["stray spellings"])
    listing.findings += [*grid.shifts, *stray_spellings([column]), *spoilt_cells(cells)]
    listing.notes.append(f"It has {len(grid.header) - labelled:,} columns.")
    if labelled:
        listing.checks.append("repeated and skipped labels")
        listing.findings += [*_labels(grid.header[1:], "column"), *_labels([row[0] for row in grid.rows], "row")]
    spaces = list(_spaces(grid)) if labelled else []
    return listing, Target(listing.label, listing.words, {form(space): space for space in spaces})


def _labels(cells: Sequence[Cell], line: str) -> Iterator[Finding]:
    numbers = [label_number(cell) or 0 for cell in cells]
    seen = set()
    for cell, number in zip(cells, numbers, strict=True):
        if number in seen:
            message = f"The grid has two {line}s called {cell.text}."
            yield Finding("overlap", message, cell.place, subjects=(cell.text,), advice="Correct one of them.")
        seen.add(number)
    for (one, low), (other, high) in pairwise(zip(cells, numbers, strict=True)):
        is_customary = (one.text.upper(), other.text.upper()) in (("H", "J"), ("N", "P"))
        if abs(high - low) == 2 and len(seen) == len(cells) and (low + high) // 2 not in seen and not is_customary:
            message = f"The {line}s of the grid go from {one.text} to {other.text}."
            yield Finding("skipped", message, other.place, (), (one.text, other.text), f"Add the missing {line}.")


def _spaces(grid: Grid) -> Iterator[str]:
    """A letter comes first, as in C2. Two numbers are the column and the row, as in 0302."""
    for row in grid.rows:
        for head, cell in zip(grid.header[1:], row[1:], strict=True):
            across, down = head.text, row[0].text
            if cell.text and across.isdecimal() and down.isdecimal():
                yield f"{int(across):02}{int(down):02}"
            elif cell.text:
                yield down + across if across.isdecimal() else across + down
