"""Plain text whose columns are parted by spaces, or whose lines read `name: one, two, three`."""

import re
from collections import Counter

from .cells import Cell, Origin, Sheet, check_cell_count, clean

_LISTING = re.compile(r"[^,;:\t\"]+:(?: |$)")


def read_spaced(text: str, file: str) -> Sheet | None:
    """None, unless the lines bear it out: a plain list of names with spaces in them must stay whole."""
    check_cell_count(sum(map(text.count, "\n ,")), file)
    lines = text.split("\n")
    written = {number: line.strip() for number, line in enumerate(lines, 1) if line.strip() and line[0] != "#"}
    gap = _gap(list(written.values())[:200])
    if gap is None:
        return None
    origin = Origin(file, lines, prefix=None, separator=" ")
    rows = [
        [Cell(clean(field), number, column, number, origin) for column, field in enumerate(re.split(gap, line))]
        for number, line in written.items()
        if line.strip("-= ")
    ]
    return Sheet("", rows, origin)


def _gap(lines: list[str]) -> str | None:
    def most(count: int) -> bool:
        return len(lines) > 2 and count * 4 >= len(lines) * 3

    if most(sum(bool(_LISTING.match(line)) for line in lines)):
        return r"(?<=\S):(?: |$)|[,;]"
    if sum(any(mark in line for mark in ",;\t") for line in lines) * 2 >= len(lines):
        return None
    if most(sum("  " in line for line in lines)):
        return r" {2,}"
    split = [line.split() for line in lines]
    width, alike = Counter(map(len, split)).most_common(1)[0] if split else (0, 0)
    firsts, seconds = ({words[n] for words in split if len(words) > 1} for n in (0, 1))
    return " " if width > 1 and most(alike) and len(firsts & seconds) * 3 >= len(firsts) else None
