"""Counters and cards that a set-up, a schedule or a deck list uses more often than the box holds them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...model.findings import Finding, cite
from ...model.values import listing as in_words
from ..common.spelling import times
from ..sheets.cells import Cell
from . import headings as h
from .columns import Column, keys_of
from .listing import Listing
from .references import Link, Target, form

_LEAVES = re.compile(r"withdraw\w*|remove[sd]?|exits?|leaves?|returns?|upgrade[sd]?|flips?", re.IGNORECASE)
Entry = tuple[Target, tuple[int, ...]]  # with its rows


@dataclass(frozen=True)
class _Use:
    count: int
    cell: Cell
    user: Listing


def spends(link: Link) -> bool:
    """Whether each mention takes a counter out of the box."""
    user, column = link.user, link.column
    is_subject = column in (user.title, user.id) or column.is_called(h.THING, h.NAME) or column.words.endswith(" id")
    is_using = user.is_named_as_user or bool(user.places) or user.copies is not None
    return (
        user.is_list
        and is_using
        and (is_subject or user.is_named_as_user)
        and not column.is_called(h.PLACE)
        and link.is_sure
    )


def has_stock(target: Target, user: Listing) -> bool:
    """Without a column of copies a list may be one of kinds, of which there are any number."""
    listing = target.listing
    if listing is None or listing is user:
        return False
    return bool(listing.copies or (not user.copies and (h.MASTER_SHEET.search(listing.words) or user.places)))


def cases_of(user: Listing) -> list[Column]:
    """The columns that part a sheet into scenarios or decks, each of which may use the whole box."""
    named = [column for column in user.columns if column.is_called(h.CASE)]
    is_headed = user.sections and all(h.SETUP_SHEET.search(h.plain(text)) for text in user.sections.counts)
    return [*named, *([user.sections] if user.sections and is_headed else [])]


def withdrawals(user: Listing) -> list[tuple[Column, list[str]]]:
    """The words in each column which say that a row takes nothing from the box."""
    columns = (column for column in user.columns if column is not user.title and user.places)
    return [(column, texts) for column in columns if (texts := list(filter(_LEAVES.fullmatch, column.counts)))]


def games(links: Sequence[Link]) -> list[list[Link]]:
    """The sheets that are in play together: a set-up with its schedule, but not with another set-up."""
    spending: dict[Listing, list[Link]] = {}
    for link in filter(spends, links):
        own = spending.setdefault(link.user, [])
        # Unit 1 and Unit 2 are two counters, but an id and a name are one.
        if not own or own[0].column.words.rstrip("0123456789") == link.column.words.rstrip("0123456789"):
            own.append(link)
    schedules = [user for user in spending if _is_schedule(user, list(spending))]
    together = [own for user, own in spending.items() if user not in schedules]
    alone: list[list[Link]] = []
    for schedule in schedules:
        shared = [len(set(schedule.words.split()) & set(game[0].user.words.split())) for game in together]
        is_only = len(together) == 1 and (len(schedules) == 1 or not any(map(str.isdigit, schedule.words)))
        if is_only or (any(shared) and shared.count(max(shared)) == 1):
            together[shared.index(max(shared))].extend(spending[schedule])
        else:
            alone.append(spending[schedule])
    return together + alone


def _is_schedule(user: Listing, every: Sequence[Listing]) -> bool:
    def is_timed(listing: Listing) -> bool:
        return any(column.is_called(h.TIME) for column in listing.columns)

    is_named = h.SCHEDULE_SHEET.search(user.words)
    return bool(is_named) or (is_timed(user) and not user.is_named_as_user and not all(map(is_timed, every)))


def overused(links: Sequence[Link]) -> None:
    for game in games(links):
        uses: dict[tuple[Entry, tuple[str, ...]], list[_Use]] = {}
        for link in game:
            for entry, case, use in _uses(link):
                uses.setdefault((entry, case), []).append(use)
        over = {key: each for key, each in uses.items() if sum(use.count for use in each) > _stock(key[0])}
        doubtful = [key for key in over if not _is_counted(key[0][0])]
        # Where many names recur, or those without a number, a list without copies is one of kinds.
        for key in doubtful:
            name = over[key][0].cell.text
            if len(doubtful) > max(1, len(uses) // 5) or not (_is_manifest(key[0][0]) or any(map(str.isdigit, name))):
                del over[key]
        for link in game:
            if any(has_stock(target, link.user) for target in link.targets):
                link.user.checks.append("more uses than copies")
            link.user.repeats = [] if _may_repeat(link) else link.user.repeats
        for (entry, _), each in over.items():
            each[-1].user.findings.append(_finding(entry, each))


def _may_repeat(link: Link) -> bool:
    """A set-up may name a counter as often as there are copies of it."""
    user = link.user
    return user.id in (None, link.column) and (bool(user.places) or (user.is_named_as_user and not user.copies))


def _is_counted(target: Target) -> bool:
    return bool(target.listing and target.listing.copies)


def _is_manifest(target: Target) -> bool:
    return bool(h.MASTER_SHEET.search(target.words))


def _stock(entry: Entry) -> int:
    target, rows = entry
    return sum(target.listing.counts[row] for row in rows) if target.listing else 0


def _uses(link: Link) -> Iterator[tuple[Entry, tuple[str, ...], _Use]]:
    user = link.user
    cases = keys_of(columns) if (columns := cases_of(user)) else [()] * user.size
    leaving = withdrawals(user)
    for row, cell in enumerate(link.column.cells):
        if not any(column.texts[row] in texts for column, texts in leaving):
            for name, count in link.mentions.get(cell.text, ()):
                if (target := link.target_of(name)) and has_stock(target, user) and target.listing:
                    rows = tuple(link.rows_named(form(name), row, target))
                    copies = target.listing.copies
                    if not copies or all(
                        not copies.texts[r] or target.listing.counts[r] or copies.texts[r] == "0" for r in rows
                    ):
                        yield (target, rows), cases[row], _Use(count * user.counts[row], cell, user)


def _finding(entry: Entry, uses: Sequence[_Use]) -> Finding:
    target, rows = entry
    assert target.listing and target.column
    name, place = target.column.texts[rows[0]], uses[-1].cell.place
    used = sum(use.count for use in uses)
    message = f"{name} is used {times(used)}, but {target.label} has {_stock(entry):,}."
    if others := list(dict.fromkeys(cite(use.cell.place, place) for use in uses[:-1][:7])):
        message += f" It is also at {in_words(others[:6])}{', and more' * (len(uses) > 7)}."
    return Finding("overused", message, place, subjects=(name,), advice="Use another, or add a copy.")
