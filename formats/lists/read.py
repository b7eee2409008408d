"""A grid read as a list, with the checks that need no rulebook and no other sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...model.contents import Contents
from ...model.findings import Finding
from ...model.values import Number
from ..sheets.cells import Cell
from ..sheets.grids import Grid
from ..sheets.marks import without_footnotes
from ..sheets.slips import with_slid_rows_put_back
from ..sheets.totals import PrintedColumns, is_total, plain_amount, without_totals
from . import headings as h
from .columns import Column, columns_of
from .dominance import dominated
from .keys import check_keys
from .layout import filled_down, has_no_header, names_groups, without_headings
from .listing import Listing
from .roles import copies_column, count_in, kind_column, title_column
from .sizes import by_kind, stated_sizes
from .slips import blank_cells, odd_cells
from .spelling import pooled, stray_spellings
from .wishes import Wishes

_MOST_MARKED = 3  # more cells that end in a star are a notation, and no footnotes


def read_list(grid: Grid, name: str, wishes: Wishes) -> Listing:
    listing = laid_out(grid, name, wishes)
    check_keys(listing, wishes.columns("key", listing))
    for column in listing.columns:
        listing.findings += odd_cells(listing, column)
    taken = {finding.place for finding in listing.findings}
    for pool in pooled([each for each in listing.columns if each not in listing.key[-1:]]):
        listing.findings += (each for each in stray_spellings(pool) if each.place not in taken)
    listing.findings += [*blank_cells(listing, kind_column(listing)), *stated_sizes(listing), *_footnotes(listing)]
    if len({cell.text for cell in grid.header}) < len(grid.header):
        listing.findings += PrintedColumns().distinct(listing.grid, [], range(len(grid.header)))[1]
    listing.checks += ["stray spellings", "cells of the wrong type", "lone empty cells", "wrong totals"]
    costs, gains, within = (wishes.columns(flag, listing) for flag in ("cost", "gain", "within"))
    if (costs or gains) and all(
        found or not asked for found, asked in zip((costs, gains, within), wishes.ranking, strict=True)
    ):
        listing.findings += dominated(listing, costs, gains, within)
        listing.checks.append("cards that another beats")
        wishes.compared = True
    return listing


def laid_out(grid: Grid, name: str, wishes: Wishes) -> Listing:
    """With its entries one to a row, and its columns of names and of copies known."""
    notes = []
    if has_no_header(grid):
        grid = grid.without_header()
        notes.append("It has no header, so its columns go by their letters.")
    sample = columns_of(replace(grid, rows=grid.rows[:500]))
    title = title_column(sample, name)
    copies = wishes.copies_in(sample) if wishes.copies else copies_column(sample, title)
    printed = len(grid.rows)
    grid, above = without_headings(grid, title.index if title else None)
    if is_grouped := len(grid.rows) < printed:
        count = printed - len(grid.rows)
        notes.append(
            "1 row is taken for a heading or a note."
            if count == 1
            else f"{count:,} rows are taken for headings or notes."
        )
    grid, totals = _without_totals(grid, copies)
    headings = [above.get(id(row)) or row[0].saying("") for row in grid.rows] if above else []
    for column in range(min(3, len(grid.header) - 1)):
        if names_groups(grid, column):
            grid, is_grouped = filled_down(grid, column), True
            notes.append(f"{grid.heading(column)} is written once for each group of rows.")
    grid = with_slid_rows_put_back(grid)
    listing = _with_roles(Listing(name, grid, columns_of(grid), notes=notes), wishes)
    if runs_on := _continuations(listing):
        grid = replace(grid, rows=[row for n, row in enumerate(grid.rows) if n not in runs_on])
        headings = [cell for n, cell in enumerate(headings) if n not in runs_on]
        notes.append("A row without a name is taken to go on from the row above.")
        listing = _with_roles(Listing(name, grid, columns_of(grid), notes=notes), wishes)
    listing.sections = Column(grid.header[0].saying("heading"), "heading", headings) if headings else None
    listing.is_grouped = is_grouped or bool(runs_on)
    listing.findings += [*grid.shifts, *totals]
    if listing.copies and "" in listing.copies.texts:
        notes.append(f"An empty {listing.copies.heading} is one copy.")
    return listing


def _with_roles(listing: Listing, wishes: Wishes) -> Listing:
    listing.title = title_column(listing.columns, listing.name)
    copies = wishes.copies_in(listing.columns) if wishes.copies else copies_column(listing.columns, listing.title)
    listing.copies, listing.counts = copies, [1] * listing.size
    if copies:
        counts = {text: count_in(copies, text) or 0 for text in copies.first}
        listing.counts = [counts[text] for text in copies.texts]
    return listing


def _continuations(listing: Listing) -> set[int]:
    """The further rows of cards that take several, as for a second ability."""
    title = listing.title
    if not title or not title.is_called(h.NAME, h.THING) or not title.texts[0]:
        return set()
    own = [c for c in listing.columns if c in (title, listing.copies) or c.is_called(h.ID, h.MAYBE_ID, *h.KINDS)]
    rows = {
        row for row in range(listing.size) if not title.texts[row] and not any(c.texts[row] for c in own if c.words)
    }
    return rows if len(rows) > max(1, listing.size // 10) else set()


def _without_totals(grid: Grid, copies: Column | None) -> tuple[Grid, list[Finding]]:
    """A total may count the rows, or weigh each by its copies."""
    if not any(map(is_total, grid.header)) and not any(is_total(cell) for row in grid.rows for cell in row[:3]):
        return grid, []

    def amount(cell: Cell) -> Number | None:
        is_count = copies is not None and cell.column == copies.head.column
        return 1 if is_count and not cell.text else plain_amount(cell)

    grid, findings = without_totals(grid, amount, lambda _: False)
    weights = [amount(row[copies.index]) or 0 if copies else 1 for row in grid.rows]
    meant = {}
    for column in columns_of(grid) if findings else ():
        weighed = sum(weight * column.numbers.get(text, 0) for weight, text in zip(weights, column.texts, strict=True))
        is_copies = copies is not None and column.index == copies.index
        meant[column.heading] = () if is_copies else (str(weighed), str(len(grid.rows)), str(sum(weights)))
    return grid, [each for each in findings if each.place.quote not in meant.get(each.subjects[0], ())]


def _footnotes(listing: Listing) -> Iterator[Finding]:
    """In a chart of terrain a star calls for a note. On a card it is a symbol."""
    if listing.copies or listing.id or (listing.title and listing.title.is_called(h.NAME, h.THING)):
        return
    marked = sum(n for c in listing.columns for text, n in c.counts.items() if re.search(r"\w ?[*†‡]+$", text))
    if 0 < marked <= _MOST_MARKED:
        yield from without_footnotes(listing.grid)[1]


def contents_of(listing: Listing) -> Contents:
    kind, notes = kind_column(listing), listing.notes
    if listing.title and not listing.key and not listing.places and not listing.is_named_as_user:
        times = max(listing.title.counts.items(), key=lambda each: each[1])
        notes = (
            [*notes, f"Names recur, as {times[0]} does, so that is taken as meant: see --key."]
            if times[1] > 1
            else notes
        )
    return replace(
        listing.grid.contents("list"),
        key=_headings(listing.key),
        copies=sum(listing.counts) if listing.copies else None,
        copies_column=listing.copies.heading if listing.copies else None,
        kinds=by_kind(listing, kind) if kind else {},
        kind_column=kind.heading if kind else None,
        checks=tuple(dict.fromkeys(listing.checks)),
        notes=tuple(dict.fromkeys(notes)),
    )


def _headings(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(column.heading for column in columns)


def ungrouped(grid: Grid) -> Grid:
    """The entries of a list that a rulebook calls `grouped`."""
    return laid_out(grid, "", Wishes()).grid
