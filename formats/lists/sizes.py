"""How many cards a list holds, against what its totals, its title and its headings say."""

import re
from collections import Counter
from collections.abc import Iterator

from ...model.findings import Finding
from ..sheets.cells import Cell
from .columns import Column
from .listing import Listing

_THINGS = r"(?:cards|counters|tiles|tokens|pieces|markers)"
_STATED = re.compile(rf"\((\d{{1,6}}) {_THINGS}\)|(?:^|[-–:,] ?)(\d{{1,6}}) {_THINGS}\.?$", re.IGNORECASE)
_BRACKETED = re.compile(r"\((\d{1,6})\)\W*$")


def by_kind(listing: Listing, kind: Column) -> dict[str, int]:
    """Each kind as it is most often spelt."""
    spelt = dict(zip(kind.texts, kind.folded, strict=True))
    names = {spelt[text]: text for text, _ in reversed(Counter(kind.counts).most_common())}
    sizes: Counter[str] = Counter()
    for folded, count in zip(kind.folded, listing.counts, strict=True):
        sizes[names.get(folded, "without one")] += count
    return dict(sizes)


def stated_sizes(listing: Listing) -> Iterator[Finding]:
    """A title such as "Events (24 cards)". A bare (24) counts only where most headings bear it out."""
    sheet, top = listing.grid.sheet, listing.grid.header[0].line
    sizes: Counter[Cell] = Counter()
    for cell, count in zip(listing.sections.cells if listing.sections else (), listing.counts, strict=False):
        sizes[cell] += count
    for cell in (cell for row in sheet.rows[:10] for cell in row if cell.text and cell.line < top and not cell.echo):
        sizes.setdefault(cell, sum(listing.counts))
    bare = {cell: int(found[1]) for cell in sizes if (found := _BRACKETED.search(cell.text))}
    stated = bare if sum(sizes[cell] == size for cell, size in bare.items()) * 2 >= len(bare) > 1 else {}
    stated |= {cell: int(found[1] or found[2]) for cell in sizes if (found := _STATED.search(cell.text))}
    for cell, size in stated.items():
        is_whole = size == sum(listing.counts)
        if size != sizes[cell] and not is_whole and abs(size - sizes[cell]) * 2 <= max(size, sizes[cell]):
            message = f'"{cell.text}" says {size:,}, but the rows below it add up to {sizes[cell]:,}.'
            yield Finding("total", message, cell.place, subjects=(cell.text,), advice="Correct the figure, or a row.")
