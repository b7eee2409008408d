"""Which column of a list holds its copies, its ids, its names and its kinds."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

from . import headings as h
from .columns import Column
from .listing import Listing

MOST_KINDS = 24
_TIMES = re.compile(r"[x×] ?(\d{1,9})|(\d{1,9}) ?[x×]", re.IGNORECASE)
_MOST_UNSURE_COPIES = 30  # under a heading such as Number or Amount


def count_in(column: Column, text: str) -> int | None:
    """An empty count is one copy, and a dash is none."""
    if text not in column.counts:
        return int(not text)
    if found := _TIMES.fullmatch(text):
        return int(found[1] or found[2])
    number = column.numbers.get(text)
    return number if isinstance(number, int) and number >= 0 else None


def title_column(columns: Sequence[Column], sheet: str = "") -> Column | None:
    named = [each for pattern in (h.NAME, h.THING) for each in columns if each.is_called(pattern)]
    own = h.plain(sheet).removesuffix("s")  # as the column Pilot is, on the sheet Pilots
    named += (each for each in columns if own and each.words == own and not each.is_called(h.SIDE, h.PLACE, h.CASE))
    if found := next((each for each in named if each.filled and not each.holds_numbers), None):
        return found
    for column in columns[:3] if not ends_of(columns) else ():
        is_other = column.is_called(h.ID, h.SIDE, h.TIME, *h.KINDS) or h.OPTIONAL.search(column.words)
        is_varied = column.distinct * 3 >= column.filled * 2 and column.filled * 2 > len(column.cells)
        if (
            column.holds_names
            and sum(any(map(str.isalpha, text)) for text in column.counts) * 2 > len(column.counts)
            and is_varied
            and not is_other
            and not (column.is_called(h.MAYBE_ID) and is_coded(column))
        ):
            return column
    return None


def ends_of(columns: Sequence[Column]) -> list[Column]:
    """Two first columns that name a pair, as City A and City B do."""
    stems = {
        re.sub(r" ?(?:\b[ab]|[12])$|^(?:from|to|start|end|origin|destination)\b", "", c.words) for c in columns[:2]
    }
    is_pair = len(columns) > 1 and len(stems) == 1 and columns[0].words != columns[1].words
    return list(columns[:2]) if is_pair else []


def is_coded(column: Column) -> bool:
    return sum(any(map(str.isdigit, text)) for text in column.counts) * 4 >= len(column.counts) * 3


def copies_column(columns: Sequence[Column], title: Column | None) -> Column | None:
    for column in (each for each in columns if each.is_called(h.COPIES)):
        counted = sum(count for text, count in column.counts.items() if count_in(column, text) is not None)
        if counted * 2 >= column.filled and not (_runs_on(column) and column.distinct > max(5, column.filled / 2)):
            return column
    if title is None or title.distinct * 10 < title.filled * 8:
        return None
    for column in (each for each in columns if each.is_called(h.MAYBE_COPIES)):
        counts = [count_in(column, text) for text in column.counts]
        is_full = column.index == 0 or column.filled * 10 >= len(column.texts) * 9
        is_small = is_full and bool(counts) and all(n is not None and n <= _MOST_UNSURE_COPIES for n in counts)
        recurs = column.distinct * 4 <= column.filled * 3 and not _runs_on(column)
        if is_small and (recurs or not column.is_called(h.MAYBE_ID)):
            return column
    return None


def _runs_on(column: Column) -> bool:
    """Whether most numbers are one more than the number above."""
    numbers = [column.numbers[text] for text in column.texts if text in column.numbers]
    return len(numbers) > 1 and sum(later == one + 1 for one, later in pairwise(numbers)) * 2 >= len(numbers)


def id_columns(listing: Listing) -> list[Column]:
    """Those that may hold ids, the likeliest first."""
    free = [c for c in listing.columns if c not in (listing.copies, listing.title) and c.filled * 2 > listing.size]
    sure = [column for column in free if column.is_called(h.ID) and not column.is_prose]
    unsure = [c for c in free if c.is_called(h.MAYBE_ID, h.THING, h.NAME) and c.words[-1:] not in "s" and is_coded(c)]
    unsure = [column for column in unsure if not column.words.endswith(" id") or column.index == 0]
    return [*sure, *unsure, *(column for column in free if column.index == 0 and _counts_rows(listing, column))]


def _counts_rows(listing: Listing, column: Column) -> bool:
    """Under any heading or none: 1, 2, 3 or D1, D2, D3, beside a column of names."""
    if column.is_called(h.TIME, h.PLACE, h.QUANTITY, h.SIDE) or (
        column.words and (not listing.title or listing.size < 6)
    ):
        return False
    numbers = [int(found[1]) for text in column.texts if (found := re.fullmatch(r"\D{0,8}(\d{1,9})", text))]
    steps = sum(later == one + 1 for one, later in pairwise(numbers))
    return steps * 3 >= (listing.size - 1) * 2 > 0 and not h.OTHER_SCALE.search(column.words)


def kind_column(listing: Listing) -> Column | None:
    def sorts(column: Column) -> bool:
        is_free = column not in (listing.title, listing.id, listing.copies) and not column.is_prose
        return is_free and 1 < column.distinct <= MOST_KINDS and column.distinct < column.filled > listing.size / 2

    named = (column for pattern in h.KINDS for column in listing.columns if column.is_called(pattern))
    others = (c for c in listing.columns if c.holds_names and c.distinct * 2 <= c.filled == listing.size)
    plain = (column for column in others if not h.OPTIONAL.search(column.words) and column not in listing.places)
    return next((each for each in chain(named, [listing.sections], plain) if each and sorts(each)), None)
