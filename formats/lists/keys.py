"""What tells the rows of a list apart, and the rows that it fails to: repeated ids, names and rows.

A few repeats are slips, and many are the design. Ids may start again for each side, and names recur in each.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import prod

from ...model.findings import Finding, cite
from ...model.values import listing as in_words
from ..common.spelling import times
from . import headings as h
from .columns import Column, keys_of
from .listing import Listing
from .numbering import Numbering
from .roles import ends_of, id_columns, is_coded

_MOST_SCOPES = 3
_RUN = "run of rows"


def check_keys(listing: Listing, asked: Sequence[Column]) -> None:
    """Settles the key, which the user may have `asked` for, and notes what is repeated."""
    twins = _groups(list(zip(*(map(str.lower, c.texts) for c in listing.columns), strict=True)), range(listing.size))
    rows = [group[0] for group in twins.values()]
    listing.key = list(asked) or _id_key(listing, rows) or _name_key(listing, rows) or _leading_key(listing, rows)
    if asked and is_coded(asked[-1]) and asked[-1] is not listing.title:
        listing.id = asked[-1]
    copied = [group for group in twins.values() if len(group) > 1]
    if asked or _are_slips(listing, copied):
        listing.checks.append("repeated rows")
        listing.repeats += (_same_row(listing, group) for group in copied)
    elif copied:
        listing.notes.append("Rows that are alike are taken as copies.")
    numbering = Numbering(listing) if listing.id and not _are_designations(listing.id) else None
    if listing.key:
        listing.checks.append("repeated ids" if listing.id else "repeated names")
        groups = (group for key, group in _groups(listing.keys, rows).items() if len(group) > 1 and key[-1])
        listing.repeats += filter(None, (_same_key(listing, group, numbering, bool(asked)) for group in groups))
    if numbering and numbering.is_run:
        listing.checks.append("skipped ids")
        listing.findings += numbering.skipped()
    if listing.id and listing.title:
        listing.repeats += _same_names(listing, listing.title, rows)
    if not listing.key and listing.title:
        listing.repeats += _placed_twice(listing, listing.title)


def _groups(keys: Sequence[tuple[str, ...]], rows: Sequence[int]) -> dict[tuple[str, ...], list[int]]:
    groups: dict[tuple[str, ...], list[int]] = {}
    for row in rows:
        groups.setdefault(keys[row], []).append(row)
    return groups


def _repeats(columns: Sequence[Column], rows: Sequence[int]) -> int:
    keys = keys_of(columns)
    said = [keys[row] for row in rows if keys[row][-1]]
    return len(said) - len(set(said))


def _scopes(listing: Listing, column: Column) -> list[Column]:
    """The columns that could sort the rows into sides or decks."""
    every = [*([listing.sections] if listing.sections else []), *listing.columns]
    free = (each for each in every if each not in (column, listing.copies, listing.title) and each.filled)
    return [
        each
        for each in free
        if _is_side(each)
        or (not each.is_prose and 1 < each.distinct <= listing.size / 2 and each.filled * 2 > listing.size)
    ]


def _is_side(column: Column) -> bool:
    return (column.index < 0 and column.heading != _RUN) or column.is_called(h.SIDE)


def _id_key(listing: Listing, rows: Sequence[int]) -> list[Column]:
    for column in id_columns(listing):
        key = _restarting(listing, column, rows)
        if _repeats(key, rows) <= max(1, len(rows) // (3 if column.is_called(h.ID) else 6)):
            listing.id = column
            if len(key) > 1:
                listing.notes.append(f"{column.heading} starts again for each {in_words(c.heading for c in key[:-1])}.")
            return key
    return []


def _restarting(listing: Listing, column: Column, rows: Sequence[int]) -> list[Column]:
    key = [column]
    while len(key) <= _MOST_SCOPES and (repeats := _repeats(key, rows)):
        left = {each: _repeats([each, *key], rows) for each in (*_scopes(listing, column), *_runs(column))}
        fitting = [each for each in left if _restarts(each, key, rows, repeats - left[each], not left[each])]
        if not fitting:
            break
        key.insert(-1, min(fitting, key=lambda each: (left[each], not _is_side(each), each.index < 0, each.distinct)))
    return key


def _runs(column: Column) -> Iterator[Column]:
    """Where no column names the sides, the numbers still show where each starts."""
    opening, starts, cells = column.texts[:2], 0, []
    for row, cell in enumerate(column.cells):
        starts += column.texts[row : row + 2] == opening
        cells.append(cell.saying(str(starts)))
    if starts > 1 and len(set(opening)) > 1:
        yield Column(column.head.saying(""), _RUN, cells)


def _restarts(scope: Column, key: Sequence[Column], rows: Sequence[int], explained: int, wholly: bool) -> bool:
    """If ids start again in each group, nearly every row outside the largest group has an id that is used there."""
    groups = keys_of([*key[:-1], scope])
    sizes = Counter(groups[row] for row in rows)
    largest: dict[tuple[str, ...], int] = {}
    for group, size in sizes.items():
        largest[group[:-1]] = max(size, largest.get(group[:-1], 0))
    outside = len(rows) - sum(largest.values())
    if explained * 3 >= outside * 2 and explained > (0 if _is_side(scope) and len(rows) > 2 else 1):
        return True
    if wholly and (_is_side(scope) or scope.is_called(*h.KINDS)) and _are_designations(key[-1]):
        return True
    numbers = key[-1].numbers.values()  # a few cards from each of several sets
    return wholly and _is_side(scope) and bool(numbers) and max(numbers) - min(numbers) > 2 * len(rows)


def _are_designations(column: Column) -> bool:
    """Such as 36/17, 5 and 55R/1, which follow no one pattern. Each arm of each side has its own."""
    shapes = Counter(re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text)) for text in column.counts)
    return is_coded(column) and len(shapes) > 2 and max(shapes.values()) * 4 < len(column.counts) * 3


def _name_key(listing: Listing, rows: Sequence[int]) -> list[Column]:
    if (title := listing.title) is None:
        return []
    key = [title]
    for scope in _scopes(listing, title) if _repeats(key, rows) else ():
        repeats = _repeats(key, rows)
        if repeats and len(key) <= _MOST_SCOPES:
            left = _repeats([scope, *key], rows)
            is_leading = scope.index < 3 and left * 8 <= repeats > max(2, len(rows) // 10)
            if (_is_side(scope) and left < repeats) or is_leading:
                key.insert(-1, scope)
    repeats, uses = _repeats(key, rows), Counter(key for key in keys_of(key) if key[-1])
    is_often = max(uses.values(), default=0) > 2 and (listing.copies is None or repeats > 1)
    is_often = is_often or (repeats > 0 and (len(key) > 2 or not title.head.text))  # too little says that it is a key
    return [] if is_often or repeats > max(1, min(len(rows) // 10, 3), len(rows) // 200) else key


def _leading_key(listing: Listing, rows: Sequence[int]) -> list[Column]:
    """For a table without names: its first column, or the first few if nearly every combination of them is there."""
    first = listing.columns[0]
    if listing.title or first is listing.copies or first.is_called(h.TIME) or first.filled * 2 <= listing.size:
        return []
    if pair := ends_of(listing.columns):
        return [] if _repeats(pair, rows) else pair
    for width in range(1, min(4, len(listing.columns))):
        key = listing.columns[:width]
        repeats = _repeats(key, rows)
        if width == 1 and key[0].is_called(h.QUANTITY, h.SIDE, *h.KINDS) and repeats and len(listing.columns) > 2:
            continue
        is_full = width == 1 or prod(column.distinct for column in key) * 4 <= len(rows) * 5
        if is_full and not key[-1].is_prose and repeats <= max(width == 1 or len(rows) > 8, len(rows) // 20):
            return key
    return []


def _are_slips(listing: Listing, copied: Sequence[Sequence[int]]) -> bool:
    extra = sum(len(group) - 1 for group in copied)
    if listing.copies:
        return extra <= max(2, listing.size // 4)
    if listing.id:
        return extra <= max(1, listing.size // 8)
    if title := listing.title:
        is_common = any(title.counts.get(title.texts[group[0]], 0) > 2 for group in copied)
        if is_common or not listing.key or listing.places:
            return False
    return extra <= max(1, min(listing.size // 10, 3), listing.size // 100)


def _same_row(listing: Listing, group: Sequence[int]) -> Finding:
    column = listing.key[-1] if listing.key else listing.columns[0]
    first, second, name = column.cells[group[0]].place, column.cells[group[1]].place, listing.called(group[0])
    row = f"The row of {name}" if listing.title or listing.key else "This row"
    message = f"{row} is written {times(len(group))}, first at {cite(first, second)}."
    advice = (
        f"Remove one, or raise its {listing.copies.heading}."
        if listing.copies
        else "Remove one, unless it is meant as a copy."
    )
    subjects = tuple(dict.fromkeys((listing.name, column.texts[group[0]], name)))
    return Finding("duplicate", message, second, subjects=subjects, advice=advice)


def _same_key(listing: Listing, group: Sequence[int], numbering: Numbering | None, asked: bool) -> Finding | None:
    *scope, column = listing.key
    one, other = group[:2]
    differing = [each for each in listing.columns if each.folded[one] != each.folded[other]]
    if not differing:
        return _same_row(listing, group)
    if not asked and not listing.id and _are_placements(listing, differing):
        return _placed(listing, column, group) if any(map(str.isdigit, column.texts[one])) else None
    first, second, text = column.cells[one].place, column.cells[other].place, column.texts[other]
    within = "".join(f" for {each.texts[other]}" for each in scope if each.heading != _RUN)
    message = f"{column.heading} {text}" if listing.id and column.head.text else text
    message += f" is used {times(len(group))}{within}"
    if listing.title in differing:
        message += f": for {listing.called(one)} at {cite(first, second)}, and for {listing.called(other)}."
    else:
        message += (
            f", first at {cite(first, second)}. The rows differ in {in_words((c.heading for c in differing), most=4)}."
        )
    subjects, advice = [listing.name, *(each.texts[other] for each in listing.key)], "Change one of the two rows."
    if numbering and (free := numbering.meant_for(group)):
        message += f" No row has {free}."
        subjects, advice = [*subjects, free], f"One of them may be meant as {free}."
    return Finding("overlap", message, second, subjects=tuple(subjects), advice=advice)


def _are_placements(listing: Listing, differing: Sequence[Column]) -> bool:
    """Whether two rows put one kind of thing in two places, rather than say two things of it."""
    places = listing.places
    return any(c in places for c in differing) and all(
        c in places or c is listing.copies or h.REMARK.search(c.words) for c in differing
    )


def _placed(listing: Listing, column: Column, group: Sequence[int]) -> Finding:
    first, second = (column.cells[row].place for row in group[:2])
    message = f"{second.quote} is placed {times(len(group))}, first at {cite(first, second)}."
    advice = "If there are that many, check this sheet together with the list of counters."
    return Finding("duplicate", message, second, subjects=(listing.name, second.quote), advice=advice)


def _placed_twice(listing: Listing, title: Column) -> Iterator[Finding]:
    """A name with a number in it, such as 1 Tank, is one counter, unless such names are often repeated."""
    if listing.places and not listing.copies:
        scope = [each for each in listing.columns if _is_side(each) and each is not title]
        numbered = [row for row, text in enumerate(title.texts) if any(map(str.isdigit, text))]
        groups = [rows for rows in _groups(keys_of([*scope, title]), numbered).values() if len(rows) > 1]
        if sum(map(len, groups)) * 3 <= len(numbered):
            yield from (_placed(listing, title, group) for group in groups)


def _same_names(listing: Listing, title: Column, rows: Sequence[int]) -> Iterator[Finding]:
    """Under different ids. Where that happens more than once in a while, it is how the list writes its copies."""
    most = max(len(rows) > 7, min(len(rows) // 40, 3), len(rows) // 500)
    if not listing.id or not 0 < _repeats([title], rows) <= most:
        return
    sides = [each for each in _scopes(listing, title) if _is_side(each)]
    for key, group in _groups(keys_of([*sides, title]), rows).items():
        if len(group) > 1 and key[-1] and listing.keys[group[0]] != listing.keys[group[1]]:
            first, second = (title.cells[row].place for row in group[:2])
            ids = [listing.id.texts[row] for row in group]
            message = f"{second.quote} is the name of both {in_words(ids)}, first at {cite(first, second)}."
            advice = "Rename or remove one, unless it is meant as a copy."
            yield Finding("duplicate", message, second, subjects=(listing.name, second.quote, *ids), advice=advice)
