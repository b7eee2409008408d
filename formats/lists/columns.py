"""One column of a list, with what its cells have in common. The work is done once for each different text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from ...model.values import Number
from ..sheets.cells import Cell
from ..sheets.grids import Grid
from ..sheets.names import fold
from ..sheets.numbers import is_dash, number_in
from .headings import plain

NOTHING = frozenset(("none", "n/a", "na", "null", "nil", "nothing", "any", "all", "?", "tbd", "x"))
_RANGE = re.compile(r"[1-9]\d* ?[-–:] ?[1-9]\d*")


class Column:
    def __init__(self, head: Cell, heading: str, cells: Sequence[Cell], index: int = -1) -> None:
        """`index` is -1 for a column that is not printed as one, such as the headings between the rows."""
        self.head, self.heading, self.cells, self.index = head, heading, cells, index
        self.words = plain(head.text)
        self.texts = [cell.text for cell in cells]

    def is_called(self, *patterns: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(self.words) for pattern in patterns)

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each text stands here. An empty cell and a dash say nothing."""
        return {text: count for text, count in Counter(self.texts).items() if text and not is_dash(text)}

    @cached_property
    def filled(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def first(self) -> dict[str, Cell]:
        return dict(zip(reversed(self.texts), reversed(self.cells), strict=True))

    @cached_property
    def numbers(self) -> dict[str, Number]:
        read = ((text, number_in(self.first[text])) for text in self.counts if not text[0].isalpha())
        return {text: number for text, number in read if number is not None}

    @cached_property
    def numbered(self) -> int:
        return sum(self.counts[text] for text in self.numbers)

    @property
    def holds_numbers(self) -> bool:
        return self.numbered * 3 >= self.filled * 2 > 0

    @cached_property
    def is_scale(self) -> bool:
        """Whether most cells are numbers, ranges or odds."""
        ranges = sum(count for text, count in self.counts.items() if _RANGE.fullmatch(text))
        return (self.numbered + ranges) * 2 >= self.filled

    @cached_property
    def is_prose(self) -> bool:
        return sum(text.count(" ") * count for text, count in self.counts.items()) > 3 * self.filled

    @property
    def holds_names(self) -> bool:
        return self.numbered * 3 <= self.filled > 0 and not self.is_prose

    @cached_property
    def folded(self) -> list[str]:
        """For each row, what its cell is compared by; empty where it says nothing."""
        forms = {text: str(self.numbers[text]) if text in self.numbers else fold(text) for text in self.counts}
        return [forms.get(text, "") for text in self.texts]

    @cached_property
    def distinct(self) -> int:
        return len(set(self.folded) - {""})


def columns_of(grid: Grid) -> list[Column]:
    down = zip(*grid.rows, strict=True) if grid.rows else [()] * len(grid.header)
    return [Column(grid.header[n], grid.heading(n), cells, n) for n, cells in enumerate(down)]


def keys_of(columns: Iterable[Column]) -> list[tuple[str, ...]]:
    """For each row, its cells in these columns."""
    return list(zip(*(column.folded for column in columns), strict=True))
