"""Several sheets against each other: names that are not there, more uses than copies, and facts that disagree."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from ...model.findings import Finding, cite
from ...model.source import nearest
from ...model.values import listing as in_words
from ..common.spelling import name_mismatch, slips_between
from ..sheets.names import MOST_SUGGESTIONS
from . import headings as h
from .columns import Column
from .listing import Listing
from .references import Link, Target, form
from .uses import overused

_OFF_MAP = re.compile(r"\b(?:edge|reserves?|off|pool|box|hand|anywhere|any|track|supply|deck)\b", re.IGNORECASE)
_MOST_PAIRS = 2_000  # of sheets with one header, that are compared
Pairs = Sequence[tuple[int, Sequence[int]]]  # a row, and the rows of the other sheet that it may speak of


def check_together(listings: Sequence[Listing], links: Sequence[Link]) -> None:
    """Adds to each list's findings, and takes back those that another sheet accounts for."""
    for link in links:
        user, found = link.user, list(_unknown_names(link))
        user.notes.append(f"{link.column.heading} refers to {in_words(_where(each, user) for each in link.targets)}.")
        user.checks.append("names that are not there")
        for target in link.targets if is_subject(link) else ():
            if target.listing and target.listing is not user:
                user.checks.append("facts that disagree")
                found += _disagreements(user, target.listing, matched(link, target), link.column, target.column)
        _tell(user, found)
    overused(links)
    peers = ((one, other) for one, other in combinations(listings, 2) if one.shape == other.shape)
    for one, other in islice(peers, _MOST_PAIRS):
        _compare_peers(one, other)


def _tell(listing: Listing, findings: Sequence[Finding]) -> None:
    """What is known for sure of a cell replaces what was guessed of it."""
    places = {each.place for each in findings}
    guesses = ("near-miss", "name-mismatch", "wrong-type")
    told = {(each.code, each.place) for each in listing.findings}
    findings = [each for each in findings if each.code != "disagreement" or (each.code, each.place) not in told]
    listing.findings = [f for f in listing.findings if f.place not in places or f.code not in guesses] + [*findings]


def _where(target: Target, user: Listing) -> str:
    if target.listing is user and target.column:
        return target.column.heading
    return f"{target.column.heading} in {target.label}" if target.column else f"the spaces of {target.label}"


def is_subject(link: Link) -> bool:
    """Whether each row speaks of what this column names."""
    user = link.user
    return (
        user.is_list
        and not link.column.words[-1:].isdigit()
        and (
            link.column in (user.title, user.id)
            or link.column.is_called(h.THING, h.NAME)
            or (link.is_sure and link.column.words.endswith(" id"))
        )
    )


def _unknown_names(link: Link) -> Iterator[Finding]:
    column = link.column
    written: dict[str, list[str]] = {}
    for text, mentions in link.mentions.items():
        for name, _ in mentions:
            written.setdefault(name, []).append(text)
    missing = [name for name in written if link.target_of(name) is None]
    known = [name for target in link.targets for name in target.names.values()] if missing else []
    unused = [name for name in known if name not in written]
    for count, name in enumerate(missing):
        times, place = sum(column.counts[text] for text in written[name]), column.first[written[name][0]].place
        near = _meant(name, unused) or _meant(name, known) if count * len(known) < MOST_SUGGESTIONS * 1000 else None
        is_rare = times == 1 and len(missing) * 5 <= len(written) and link.user.is_list
        is_remark = column.is_called(h.PLACE) and (
            _OFF_MAP.search(name) or (known[0].isdecimal() and not any(map(str.isdigit, name)))
        )
        if (near and (link.is_sure or _is_slip(name, near))) or ((link.is_sure or is_rare) and not is_remark):
            message = f"{name} is not in {in_words(dict.fromkeys(each.label for each in link.targets), 'or')}."
            message += f" It is written {times:,} times." * (times > 1)
            advice = f"Did you mean {near}?" if near else "Correct the name, or add it there."
            yield Finding("unknown-name", message, place, subjects=(name,), advice=advice)
    yield from _respelt(link, written) if link.is_sure else ()


def _respelt(link: Link, written: dict[str, list[str]]) -> Iterator[Finding]:
    """Unless most are, as where one sheet is all in lower case."""
    exact = {text for each in link.targets for text in (each.column.counts if each.column else each.names.values())}
    others = {name: target for name in written if name not in exact and (target := link.target_of(name))}
    for name, target in others.items() if len(others) * 2 < len(written) else ():
        if not name.isdecimal():
            yield name_mismatch(name, target.names[form(name)], link.column.first[written[name][0]].place)


def _meant(name: str, known: Sequence[str]) -> str | None:
    longer = [each for each in known if each.casefold().startswith(f"{name.casefold()} ")]
    return None if name.isdecimal() else longer[0] if len(longer) == 1 else nearest(name, known)


def _is_slip(name: str, near: str) -> bool:
    return len(name) > 4 and slips_between(name, near) == 1 and re.findall(r"\d+", name) == re.findall(r"\d+", near)


def matched(link: Link, target: Target) -> Pairs:
    """The rows that name just one entry of the target."""
    named = {text: form(each[0][0]) for text, each in link.mentions.items() if len(each) == 1}
    rows = ((row, named.get(text, "")) for row, text in enumerate(link.column.texts))
    return [(row, link.rows_named(name, row, target)) for row, name in rows if name in target.names]


def shared_facts(
    one: Listing, other: Listing, pairs: Pairs, *keys: Column | None
) -> Iterator[tuple[Column, Column, list[int]]]:
    """Columns that say the same of most entries, each pair with the positions in `pairs` where they do not."""
    mine, theirs = (
        [c for c in each.columns if c not in (*keys, each.copies) and not h.REMARK.search(c.words)]
        for each in (one, other)
    )
    for column in mine:
        alike = [each for each in theirs if each.words == column.words and each.words]
        others = [each for each in theirs if _may_be_renamed(column, each)]
        for rival in alike or others:
            said = [
                n for n, (row, rows) in enumerate(pairs) if column.folded[row] and all(rival.folded[r] for r in rows)
            ]
            differing = [n for n in said if all(rival.folded[r] != column.folded[pairs[n][0]] for r in pairs[n][1])]
            agreeing = len(said) - len(differing)
            if agreeing >= max(2 * len(differing), 1) if alike else agreeing >= max(4 * len(differing), 3):
                yield column, rival, differing
                break


def _may_be_renamed(column: Column, other: Column) -> bool:
    """Words agree by chance less often than small numbers do."""
    if column.holds_names and other.holds_names:
        return column.distinct > 1 and not column.counts.keys().isdisjoint(other.counts)
    short, long = sorted((column.words, other.words), key=len)
    return len(short) > 2 and long.startswith(short) and " " not in long


def _disagreements(one: Listing, other: Listing, pairs: Pairs, *keys: Column | None) -> Iterator[Finding]:
    flipped = [column for column in other.columns if h.REDUCED.search(column.words)]
    for column, rival, differing in shared_facts(one, other, pairs, *keys):
        for row, rows in map(pairs.__getitem__, differing):
            if column.holds_numbers and any(each.folded[rows[0]] == column.folded[row] for each in flipped):
                continue  # it starts on its reduced side
            name, here, there = other.called(rows[0]), column.cells[row].place, rival.cells[rows[0]].place
            message = f"{column.heading} is {here.quote} for {name} here, but {there.quote} at {cite(there, here)}."
            yield Finding("disagreement", message, here, (), (name, column.heading), "Correct one of the two.")


def _compare_peers(one: Listing, other: Listing) -> None:
    """Parts of one list may share a numbering, and must agree on the entries that both have."""
    if not one.key or [each.words for each in one.key] != [each.words for each in other.key]:
        return
    rows = {key: row for row, key in enumerate(one.keys) if key[-1]}
    pairs = [(row, [rows[key]]) for row, key in enumerate(other.keys) if key in rows]
    if one.id and other.id:
        for part, rest in ((one, other), (other, one)):
            used = set(rest.key[-1].texts) if len(pairs) * 4 <= len(rows) else set()
            part.findings = [f for f in part.findings if f.code != "skipped" or not used.issuperset(f.subjects[1:])]
        if one.title and other.title:
            clashes = [(row, first) for row, [first] in pairs if other.title.folded[row] != one.title.folded[first]]
            pairs = [(row, [first]) for row, [first] in pairs if other.title.folded[row] == one.title.folded[first]]
            if len(clashes) * 5 <= min(one.size, other.size):  # more, and each has its own numbering
                other.findings += (_shared_id(other, row, one, first) for row, first in clashes)
    if len(pairs) > 1 and not (one.is_named_as_user or one.places or one.key[-1].is_called(h.PLACE)):
        found = list(_disagreements(other, one, pairs, *one.key, *other.key))
        if len({each.place.line for each in found}) <= max(1, len(pairs) // 10):  # more, and they are two versions
            other.checks.append("facts that disagree")
            _tell(other, found)


def _shared_id(listing: Listing, row: int, other: Listing, first: int) -> Finding:
    here, there = listing.key[-1].cells[row].place, other.key[-1].cells[first].place
    message = f"{listing.key[-1].heading} {here.quote} is used twice: for {other.called(first)} at {cite(there, here)}"
    message += f", and for {listing.called(row)}."
    return Finding("overlap", message, here, subjects=(listing.name, here.quote), advice="Change one of the two rows.")
