"""Which column of one sheet names the entries of another, told from the names that they share and their headings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from ..sheets.names import fold
from . import headings as h
from .columns import NOTHING, Column
from .listing import Listing
from .roles import ends_of

Mention = tuple[str, int]  # a name, and how many of it
_SEPARATOR = re.compile(r" ?[,;|] ?| [+&/] | and ")
_COUNTED = re.compile(r"(\d{1,6}) ?[x×] ?(.+)|(.+?) ?(?:[x×] ?(\d{1,6})|\([x×]?(\d{1,6})\))|(\d{1,6}) (.+)")
_RUN = re.compile(r"(\d{3,6}) ?(?:[-–]|to) ?(\d{3,6})")


def form(name: str) -> str:
    """What a name is compared by. A hex is the same without its leading zero."""
    return (name.lstrip("0") or "0") if name.isdecimal() else fold(name)


@dataclass(frozen=True, eq=False)
class Target:
    """Names that one sheet defines: a list's entries, or the spaces of a board or grid."""

    label: str
    words: str  # the name of its sheet
    names: dict[str, str]  # by their form
    listing: Listing | None = None
    column: Column | None = None

    @cached_property
    def rows(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, text in enumerate(self.column.texts if self.column else ()):
            rows.setdefault(form(text), []).append(row)
        return rows


@dataclass(frozen=True, eq=False)
class Link:
    user: Listing
    column: Column
    targets: Sequence[Target]  # the one that has most of the names comes first
    mentions: dict[str, list[Mention]]  # for each text in the column
    is_sure: bool  # whether the headings bear it out, so that every name in the column is meant as a reference

    def target_of(self, name: str) -> Target | None:
        return next((target for target in self.targets if form(name) in target.names), None)

    def rows_named(self, name: str, row: int, target: Target) -> list[int]:
        """Where each side has an entry of that name, the side that this row gives."""
        rows = target.rows[name]
        for theirs in target.listing.key[:-1] if target.listing and len(rows) > 1 else ():
            for mine in self.user.columns:
                rows = [each for each in rows if theirs.folded[each] == mine.folded[row]] or rows
        return rows


def targets_in(listing: Listing) -> Iterator[Target]:
    """A set-up defines nothing, and nor does a list of pairs."""
    if (ends_of(listing.columns) and not listing.title) or (
        listing.is_named_as_user and (listing.places or len(listing.key) != 1)
    ):
        return
    first = listing.columns[0]
    short = first if first.holds_names and first.distinct == listing.size > 2 else None  # such as an abbreviation
    for column in dict.fromkeys(
        filter(None, (listing.title, listing.id, *listing.key[: len(listing.key) == 1], short))
    ):
        yield Target(listing.label, listing.words, {form(text): text for text in column.counts}, listing, column)


def find_links(users: Sequence[Listing], targets: Sequence[Target]) -> Iterator[Link]:
    homes: dict[str, list[Target]] = {}
    for target in targets:
        for name in target.names:
            homes.setdefault(name, []).append(target)
    for user in users:
        for column in user.columns:
            is_own = column in (user.title, user.id)
            if column is user.copies or h.REMARK.search(column.words):
                continue
            is_alone = all(each.listing is user for each in targets) and not h.FOLLOWS.search(column.words)
            if is_alone or (column.is_prose and not is_own and not column.is_called(h.THING)):
                continue
            if link := _link(user, column, cache(partial(_may_name, user, column)), homes):
                yield link


def _may_name(user: Listing, column: Column, target: Target) -> bool:
    is_own = user.is_list and column in (user.title, user.id, *user.key[-1:]) and column not in ends_of(user.columns)
    if target.listing is None and (target.label, target.words) == (user.label, user.words):
        return False
    if target.listing is user:
        return not is_own and bool(h.FOLLOWS.search(column.words))
    if (
        target.listing
        and user.is_list
        and (user.shape == target.listing.shape or (is_own and _rank(user) >= _rank(target.listing)))
    ):
        return False
    if column.holds_numbers:  # any two columns of small numbers have some in common
        is_deck = column is user.id and user.copies is not None and len(user.columns) < 4 and not user.title
        return _is_headed_for(column, target) or (
            is_deck and bool(target.listing and target.column is target.listing.id)
        )
    return True


def _rank(listing: Listing) -> tuple[int, int, int]:
    """How much a list looks like the one that defines its names."""
    score = 4 * bool(h.MASTER_SHEET.search(listing.words)) - 4 * listing.is_named_as_user
    score += bool(listing.copies) + bool(listing.key) - 2 * bool(listing.places)
    return score + 2 * (len(listing.columns) - len(listing.places) > 3), len(listing.columns), listing.size


def _is_headed_for(column: Column, target: Target) -> bool:
    """Whether the heading names the other sheet, or what it lists."""
    own = target.column
    if column.is_called(h.PLACE) and (own is None or own.is_called(h.PLACE)):
        return True
    said = {word.removesuffix("s") for word in column.words.split()} - {"id", "name", "no", "number", "title", "#"}
    theirs = {word.removesuffix("s") for word in f"{target.words} {own.words if own else ''}".split()}
    return bool(said) and said <= theirs


def _link(
    user: Listing, column: Column, allowed: Callable[[Target], bool], homes: dict[str, list[Target]]
) -> Link | None:
    def known(name: str) -> bool:
        return any(map(allowed, homes.get(form(name), ())))

    mentions = {text: _mentions(text, known) for text in column.counts}
    names = {form(name) for each in mentions.values() for name, _ in each}
    missing, chosen = set(names), []
    while hits := Counter(target for name in missing for target in homes.get(name, ()) if allowed(target)):
        best = max(
            hits, key=lambda t: (hits[t], _is_headed_for(column, t), _rank(t.listing) if t.listing else (), t.label)
        )
        chosen.append(best)
        missing -= best.names.keys()
    if not chosen:
        return None
    found = len(names) - len(missing)
    is_own = user.is_list and column in (user.title, user.id)
    is_using = user.is_named_as_user or bool(user.places) or (user.copies is not None and len(user.columns) < 4)
    is_sure = is_using if is_own else _is_headed_for(column, chosen[0]) or chosen[0].listing is user
    is_sure = is_sure or (column.is_called(h.THING) and is_using)
    if (is_sure and found * 2 >= len(names)) or (found >= 3 and found * 5 >= len(names) * 3):
        return Link(user, column, chosen, mentions, is_sure)
    return None


def _mentions(text: str, known: Callable[[str], bool]) -> list[Mention]:
    """A cell may hold several names, each with a count: `2x Militia, 19A`. A run of hexes gives its two ends."""
    if known(text):
        return [(text, 1)]
    if run := _RUN.fullmatch(text):
        return [(run[1], 1), (run[2], 1)]
    parts = _SEPARATOR.split(text)
    if len(parts) == 1 and any(known(part) for part in re.split("[+/]", text)):
        parts = re.split("[+/]", text)
    return [_counted(part, known) for part in parts if part and (known(part) or part.lower() not in NOTHING)]


def _counted(part: str, known: Callable[[str], bool]) -> Mention:
    found = None if known(part) else _COUNTED.fullmatch(part)
    if found is None:
        return part, 1
    name, count = found[2] or found[3] or found[7], int(found[1] or found[4] or found[5] or found[6])
    if found[7]:  # 3 Tank may be a name itself
        is_plain = [each for each in (name, name.removesuffix("s")) if known(each)]
        return (is_plain[0], count) if is_plain else (part, 1)
    return name, count
