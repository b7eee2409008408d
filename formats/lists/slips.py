"""Cells of a list that are unlike the rest of their column: of another type, or empty where no other is."""

import re
from collections import Counter
from collections.abc import Iterator

from ...model.findings import Finding
from ..sheets.numbers import mangled
from ..sheets.slips import bad_cell, left_empty
from ..sheets.truths import TRUTH_WORDS
from . import headings as h
from .columns import NOTHING, Column
from .listing import Listing
from .roles import count_in

# What games print in a column of numbers on purpose.
_MEANT = re.compile(
    "var|varies|variable|special|free|inf|infinite|infinity|unlimited|max|min|wild|half|double|auto|pass|yes|no|star|"
    "ace|jack|queen|king|knight|page|joker|skip|reverse|prohibited|impassable|start|setup|end|"
    + "|".join(map(re.escape, sorted(NOTHING))),
    re.IGNORECASE,
)
_NUMBER_WORD = re.compile("zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve", re.IGNORECASE)
_MISTYPED = re.compile(r"[\dOoIl]*\d[\dOoIl]*|[Ool]|\d+[`'\"´,;\\]|\d+\.\.+|[`'´,;]\d+|\d+[.,]{2,}\d+")
_STRAY_LETTER = re.compile(r"\d+[e-jlnqrtuwyz]")
_WORDS = re.compile(r"[^\W\d_]{3,}(?: [^\W\d_]+)*")
_FEWEST_FOR_BLANKS = 10


def odd_cells(listing: Listing, column: Column) -> Iterator[Finding]:
    spoilt = {text for text in column.counts if _is_spoilt(column, text)}
    odd = {} if column is listing.title and not column.holds_numbers else _odd_texts(listing, column)
    for row, cell in enumerate(column.cells) if spoilt or odd else ():
        if cell.line in listing.grid.spoilt:
            continue
        if cell.text in spoilt and (complaint := mangled(cell)):
            yield bad_cell(complaint)
        elif cell.text in odd:
            message = f"{column.heading} is {cell.text} for {listing.called(row)}, {odd[cell.text]}."
            subjects = (cell.text, column.heading, listing.called(row))
            yield Finding("wrong-type", message, cell.place, subjects=subjects, advice="Correct the cell.")


def _is_spoilt(column: Column, text: str) -> bool:
    """A date is in doubt only where it is rare, among numbers or ranges."""
    if text[0] == "#":
        return mangled(column.first[text]) is not None
    if text in column.numbers or len(text) > 20 or not (text[0].isdigit() or text[-1].isdigit()) or column.is_prose:
        return False
    return column.is_scale and bool(re.search(r"[^\d.,]", text)) and mangled(column.first[text]) is not None


def _odd_texts(listing: Listing, column: Column) -> dict[str, str]:
    """Each with the reason."""
    if column is listing.copies:
        reason = "which is no number of copies, so the row is not counted"
        return {text: reason for text in column.counts if count_in(column, text) is None}
    if h.REMARK.search(column.words):
        return {}
    few = max(1, column.filled // 20)
    others = column.filled - column.numbered
    if column.numbered >= 3 and others * 4 <= column.filled:
        words = [text for text in column.counts if text not in column.numbers and not _MEANT.fullmatch(text)]
        is_rare = sum(column.counts[text] for text in words) <= few and column.numbered >= 4
        is_named = column.is_called(h.PLACE, h.TIME)  # as in East edge
        odd = [text for text in words if _is_mistyped(text) or (is_rare and _is_stray(column, text, is_named))]
        return dict.fromkeys(odd, "where the other rows have numbers")
    is_vocabulary = 0 < column.numbered <= few and others >= 5 and column.distinct * 2 <= column.filled
    if is_vocabulary and all(_WORDS.fullmatch(text) for text in column.counts if text not in column.numbers):
        return {text: "where the other rows have words" for text, number in column.numbers.items() if number}
    if 2 < len(column.counts) <= 6 and column.filled >= 6:
        truths = {text for text in column.counts if text.lower() in TRUTH_WORDS and not text.isdigit()}
        rest = [text for text in column.counts if text not in truths and not _MEANT.fullmatch(text)]
        if len({TRUTH_WORDS[text.lower()] for text in truths}) == 2 and sum(column.counts[t] for t in rest) == 1:
            return dict.fromkeys(rest, "where the other rows say yes or no")
    return {}


def _is_mistyped(text: str) -> bool:
    return bool(_NUMBER_WORD.fullmatch(text) or _MISTYPED.fullmatch(text))


def _is_stray(column: Column, text: str, is_named: bool) -> bool:
    return column.counts[text] == 1 and bool(_STRAY_LETTER.fullmatch(text) or (_WORDS.fullmatch(text) and not is_named))


def blank_cells(listing: Listing, kind: Column | None) -> Iterator[Finding]:
    """Many columns are optional, so only a lone empty cell counts, and only in a row that is like others."""
    blanks = {column: rows for column in listing.columns if (rows := _lone_blanks(listing, column))}
    in_row = Counter(row for rows in blanks.values() for row in rows)
    sizes = Counter(kind.folded) if kind else None
    for column, rows in blanks.items():
        for row in rows:
            is_like_others = in_row[row] == 1 and (
                not kind or not sizes or column is kind or sizes[kind.folded[row]] > 3
            )
            is_own_kind = (
                kind
                and sizes
                and 1 < sizes[kind.folded[row]] == sum(kind.folded[n] == kind.folded[row] for n in rows[:50])
            )
            if is_like_others or (column in (listing.id, listing.title) and not is_own_kind):
                yield left_empty(column.heading, [listing.called(row)], column.cells[row])


def _lone_blanks(listing: Listing, column: Column) -> list[int]:
    empty = column.texts.count("")
    if column in (listing.id, listing.title):
        most = max(1, listing.size // 20)
    elif len(listing.columns) == 2 and column is not listing.copies and not column.is_prose:
        most = int(listing.size > 2)
    else:
        is_needed = column.is_called(h.QUANTITY, h.SIDE, h.PLACE, h.TIME, *h.KINDS)
        most = int(is_needed and listing.size >= _FEWEST_FOR_BLANKS)
    if not 0 < empty <= most or (column not in (listing.id, listing.title) and _may_be_empty(listing, column)):
        return []
    return [row for row, cell in enumerate(column.cells) if not cell.text and cell.line not in listing.grid.spoilt]


def _may_be_empty(listing: Listing, column: Column) -> bool:
    if column is listing.copies or column.is_prose or column.distinct < 2 or h.OPTIONAL.search(column.words):
        return True
    # An empty number is 0, unless other rows spell that out.
    says_nothing = 0 in column.numbers.values() or column.filled + column.texts.count("") < listing.size
    return column.holds_numbers and not says_nothing and len(listing.columns) > 2 and column not in listing.places
