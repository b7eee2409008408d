"""Sets of spaces as bit masks."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_


def mask_of(spaces: Iterable[int]) -> int:
    return union(1 << space for space in spaces)


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def spaces_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
