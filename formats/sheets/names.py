"""Names as they are typed in data files, matched to the members that they stand for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from ...model.findings import Finding
from ...model.source import Place, did_you_mean
from ..common.spelling import name_mismatch, near_miss
from .numbers import DASHES

Remarks = dict[Finding, None]  # findings in order, each once
MOST_SUGGESTIONS = 200  # each searches every name, which adds up in a file that is wrong throughout
_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9./]*(?: [A-Za-z][A-Za-z0-9./]*)*")  # most names, which fold quickly


@lru_cache(maxsize=1 << 16)
def fold(name: str) -> str:
    """A name without letter case, spacing and accents. Odds are the same however they are joined."""
    if name.isascii() and _WORDS.fullmatch(name):
        return name.lower().replace(" ", "")
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name.translate(DASHES).replace("’", "'"))
        name = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    name = name.casefold()
    if odds := re.fullmatch(r"(\d+) ?(?::|-|to) ?(\d+)", name):
        return f"{odds[1]}:{odds[2]}"
    return re.sub(r"(?<!\d)[\s_]|[\s_](?!\d)|(?<=[^\W\d])-(?=[^\W\d])", "", name) or name


class Spellings:
    """The members of one set, as a file may spell them. `what` is what an unknown name is said not to be."""

    def __init__(self, members: Iterable[str], what: str, aliases: Mapping[str, str] | None = None) -> None:
        self._members = dict.fromkeys(members)
        self._what = what
        self._aliases = {fold(alias): name for alias, name in (aliases or {}).items() if name in self._members}
        self._reported: set[str] = set()

    @cached_property
    def _folded(self) -> dict[str, str | None]:
        folded: dict[str, str | None] = {}
        for member in self._members:
            folded[fold(member)] = None if fold(member) in folded else member
        return folded

    def find(self, name: str) -> str | None:
        if name in self._members:
            return name
        return self._aliases.get(fold(name)) or self._folded.get(fold(name))

    def read(self, name: str, place: Place, remarks: Remarks) -> str | None:
        """The member, with one remark for each spelling that is not exactly a member's."""
        member = self.find(name)
        if member != name and name not in self._reported and not (member and re.fullmatch(r"\d+:\d+", fold(name))):
            self._reported.add(name)
            if member is None:
                remarks[self._unknown(name, place)] = None
            else:
                remarks[name_mismatch(name, member, place, by_alias=fold(name) in self._aliases)] = None
        return member

    def _unknown(self, name: str, place: Place) -> Finding:
        advice = did_you_mean(name, self._members) if len(self._reported) <= MOST_SUGGESTIONS else ""
        return Finding("unknown-name", f"{name} is not {self._what}.", place, subjects=(name,), advice=advice)


def usual_spellings(names: Iterable[str]) -> list[str]:
    """Each name once, in order of appearance, as it is most often spelt."""
    spellings: dict[str, Counter[str]] = {}
    for name, count in Counter(names).items():
        spellings.setdefault(fold(name), Counter())[name] = count
    return [counts.most_common(1)[0][0] for counts in spellings.values()]


def near_misses(uses: Sequence[tuple[str, Place]]) -> Iterator[Finding]:
    """Names written once that are one slip of the finger from a name written more often."""
    counts = Counter(name for name, _ in uses)
    # A first letter is seldom mistyped, and names that differ in a number or a short tag differ on purpose.
    common: dict[tuple[str, ...], list[str]] = {}
    for name, count in counts.items():
        if count > 1:
            common.setdefault(fixed_parts(name), []).append(name)
    for name, place in uses:
        if counts[name] == 1 and len(name) >= 4 and (rivals := common.get(fixed_parts(name))):
            from rapidfuzz import distance, process

            found = process.extractOne(name, rivals, scorer=distance.OSA.distance, score_cutoff=1)
            if found and fold(found[0]) != fold(name) and (len(name) > 4 or sorted(name) == sorted(found[0])):
                message = f"{name} is written once, and {found[0]} {counts[found[0]]} times."
                yield near_miss(message, place, name, found[0])


def fixed_parts(name: str) -> tuple[str, ...]:
    """Its first letter, and the numbers, short tags and marks in which names differ on purpose."""
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name)
    return (name[:1], *re.findall(r"\d+|(?<![^\W\d])[^\W\d]{1,2}(?![^\W\d])|\b[IVX]+\b|[^\w\s.']", words))
