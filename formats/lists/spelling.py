"""A stray spelling among words that recur: a type, a faction, a keyword or a kind of terrain."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ...model.findings import Finding
from ..common.spelling import name_mismatch, near_miss, times
from ..sheets.cells import Cell
from ..sheets.names import fixed_parts, fold
from . import headings as h
from .columns import Column

_ITEMS = re.compile(r" ?[,;|/+] ?")
_LETTERS = re.compile(r"[^\W\d_]{3}")
_PATH = re.compile(r".*(?:\.[a-z]{3,4}|[\\<>{}@#].*)", re.IGNORECASE)
MOST_WORDS = 2_000  # a column with more is no vocabulary


def pooled(columns: Sequence[Column]) -> list[list[Column]]:
    """Columns such as Slot 1 and Slot 2 share their words."""
    pools: dict[object, list[Column]] = {}
    for column in columns:
        if column.holds_names and not h.REMARK.search(column.words):
            pools.setdefault(re.sub(r"[\d ]", "", column.words) or column.index, []).append(column)
    return list(pools.values())


def stray_spellings(columns: Sequence[Column]) -> Iterator[Finding]:
    counts: Counter[str] = Counter()
    first: dict[str, Cell] = {}
    for column in columns:
        if len(column.counts) < column.filled or len(columns) > 1 or any(map(_ITEMS.search, column.counts)):
            for text, count in column.counts.items():
                for item in [text] if _PATH.fullmatch(text) else _ITEMS.split(text):
                    if _LETTERS.search(item) or (len(item) == 2 and item.isalpha()):
                        counts[item] += count
                        first.setdefault(item, column.first[text])
    spellings: dict[str, list[str]] = {}
    for word in counts:
        spellings.setdefault(fold(word), []).append(word)
    usual: dict[str, int] = {}
    for words in spellings.values():
        best = max(words, key=counts.__getitem__)
        usual[best] = sum(counts[word] for word in words)
        for word in words:
            if word != best and (not _is_code(best) or (counts[word] == 1 and counts[best] > 3)):
                yield name_mismatch(word, best, first[word].place)
    if len(usual) <= MOST_WORDS:
        for word, meant in _near_misses(usual):
            message = f"{word} is written {times(usual[word])}, and {meant} {usual[meant]:,} times."
            yield near_miss(message, first[word].place, word, meant)


def _is_code(word: str) -> bool:
    return len(word) < 3 or (len(word) < 6 and not re.search("[aeiouy]|[^\0-\x7f]", word.lower()))


def _near_misses(counts: Mapping[str, int]) -> list[tuple[str, str]]:
    """Rare words that are one slip of the finger from a common one, unless the words are codes that are all alike."""
    rivals: dict[tuple[str, ...], list[str]] = {}
    for word in counts:
        rivals.setdefault(fixed_parts(word)[1:], []).append(word)
    if len(rivals) == len(counts) or max(counts.values()) < 2:
        return []
    from rapidfuzz import distance, process

    singles, total = sum(count == 1 for count in counts.values()), sum(counts.values())
    is_closed = singles <= max(2, total // 20)
    least = 5 if singles > max(5, total // 8) else 2  # among many names, some are alike by chance
    found, alike = [], 0
    for words in rivals.values():
        for word in words:
            near = process.extract(word, words, scorer=distance.OSA.distance, score_cutoff=1, limit=None)
            others = [other for other, _, _ in near if other != word]
            meant = max(others, key=counts.__getitem__, default=None)
            if meant and counts[meant] >= least and _is_slip(word, meant, counts, is_closed):
                found.append((word, meant))
            elif meant and counts[word] >= counts[meant] and word[0] == meant[0]:
                alike += counts[word] < 2 * counts[meant]
    return [] if alike > max(2, len(counts) // 5) else found


def _is_slip(word: str, meant: str, counts: Mapping[str, int], is_closed: bool) -> bool:
    """Short words and first letters differ on purpose more often, so they take more evidence."""
    rare, common = counts[word], counts[meant]
    if len(word) < 3 or _is_code(meant) or not (meant.isascii() or (_LETTERS.search(meant) and len(meant) > 4)):
        return False
    if rare > 1:
        return rare <= 3 and common >= 5 * rare and len(word) >= 6 and word[0] == meant[0]
    is_swap = sorted(word) == sorted(meant)
    is_sure = is_closed and common >= 3
    if word[0] != meant[0]:
        return is_sure and len(meant) > 3 and (is_swap or len(meant) > 5)
    if min(len(word), len(meant)) > 4 or (is_swap and len(word) > 3):
        return True
    return is_sure and not word.isupper() and (is_swap or len(word) != len(meant) or (len(word) > 3 and common >= 6))
