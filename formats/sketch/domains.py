"""The domain that a column's cells suggest, with what a rulebook needs to read them."""

import re
from dataclasses import dataclass, field

from ..lists import headings as h
from ..lists.columns import Column
from ..lists.listing import Listing
from ..lists.roles import count_in
from ..sheets.names import fold
from ..sheets.truths import TICKS, TRUTH_WORDS
from .entries import Entry, Sketch

MOST_MEMBERS = 40  # of a set that is written out
_SLIPS = ("near-miss", "wrong-type", "bad-cell", "unknown-name")


@dataclass(frozen=True)
class Guess:
    type: str
    entry: Entry | None = None  # what declares the type
    more: dict[str, object] = field(default_factory=dict)  # `default` and `means`
    is_clean: bool = True  # whether every cell lies in it

    @property
    def holds_numbers(self) -> bool:
        return ".." in self.type


class Domains:
    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self._sets: list[tuple[Entry, set[str]]] = []
        self.board: Entry | None = None
        self.hexes: str | None = None

    def guess(self, listing: Listing, column: Column) -> Guess | None:
        slips = {
            each.place.quote for each in listing.findings if each.code in _SLIPS and each.place.quote in column.counts
        }
        texts = [text for text in column.counts if text not in slips]
        has_blanks = has_meant_blanks(listing, column)
        if not texts or h.REMARK.search(column.words):
            return None
        if column is listing.copies:
            counts = {text: count_in(column, text) or 0 for text in column.first if text and text not in slips}
            means = {text: count for text, count in counts.items() if text not in column.numbers}
            more = {"default": 1} if "" in column.first else {}
            return Guess(
                f"{min(1, *counts.values())}..{max(1, *counts.values())}",
                None,
                more | ({"means": means} if means else {}),
                not slips,
            )
        if all(text.lower() in (*TICKS, *TRUTH_WORDS) and not text.isdigit() for text in texts):
            means = {text: 1 for text in texts if text.lower() in TICKS}
            return Guess(
                "bool",
                None,
                ({"default": "false"} if has_blanks else {}) | ({"means": means} if means else {}),
                not slips,
            )
        if all(isinstance(column.numbers.get(text), int) for text in texts):
            if self.hexes and is_of_hexes(column):
                return Guess(self.hexes, self.board, is_clean=not slips) if not has_blanks else None
            numbers = [column.numbers[text] for text in texts] + [0] * has_blanks
            return Guess(f"{min(numbers)}..{max(numbers)}", None, {"default": 0} if has_blanks else {}, not slips)
        if (
            not column.holds_names
            or column.numbered > len(slips)
            or len(texts) > MOST_MEMBERS
            or column.distinct == column.filled > 3
        ):
            return None
        entry = self.set_of(column.heading, [*texts, *["none"] * has_blanks], column.counts)
        return Guess(entry.name, entry, {"default": "none"} if has_blanks else {}, not slips)

    def set_of(self, name: str, texts: list[str], counts: dict[str, int]) -> Entry:
        """Columns of one name share a set, and a word is spelt as it most often is."""
        usual = {fold(text): text for text in sorted(texts, key=lambda text: counts.get(text, 0))}
        members = [usual[each] for each in dict.fromkeys(map(fold, texts))]
        for entry, known in self._sets:
            if known >= usual.keys() and (known == usual.keys() or fold(entry.name) == fold(name)):
                return entry
        entry = self._sketch.add("sets", self._sketch.fresh(name, f"{name} kind", capital=True), members)
        self._sets.append((entry, set(usual)))
        return entry


def has_meant_blanks(listing: Listing, column: Column) -> bool:
    """A `default` must not hide an empty cell that was taken for a slip."""
    slips = sum(each.code == "blank" and each.subjects[:1] == (column.heading,) for each in listing.findings)
    return column.filled + slips < listing.size


def is_of_hexes(column: Column) -> bool:
    coded = sum(
        count
        for text, count in column.counts.items()
        if re.fullmatch(r"\d{4}", text) and int(text[2:]) > 0 < int(text[:2])
    )
    return column.is_called(h.PLACE) and coded * 4 >= column.filled * 3 > 0
