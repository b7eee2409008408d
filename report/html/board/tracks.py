"""A race game often has no `board`: its pawns stand on numbers. They are drawn as a track all the same."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ....model.board import Board, Border
from ....model.rulebook import Rulebook
from ....model.tiling import Point
from ....model.values import Domain, Value

SIZES = range(10, 201)
_PLACE = re.compile(r"(.+_)?(at|pos|position|square|space|place|location|spot)", re.I)
_TRACK = re.compile(r"step|track", re.I)
_LEAP = re.compile(r"jump|snake|ladder|chute|slide|leap|warp", re.I)


class Track(Board):
    @property
    def cells(self) -> dict[Value, Point]:
        """To and fro from the bottom left. A space 0 lies before the first row."""
        first = int(self.spaces.values[0] == 0)
        across = 10 if self.spaces.size > 40 else round((2 * self.spaces.size) ** 0.5)
        cells = (divmod(at - first, across) for at in range(self.spaces.size))
        return {s: (x if y % 2 == 0 else across - 1 - x, -y) for s, (y, x) in zip(self.spaces, cells, strict=True)}


def with_track(rulebook: Rulebook) -> Rulebook:
    """Only with dice, since the numbered squares of a puzzle seldom follow one another."""
    if rulebook.board or not any(action.rolls for action in rulebook.actions.values()):
        return rulebook
    state = [each for each in rulebook.state_variables.values() if not each.pile]
    places = [each.domain for each in state if _PLACE.fullmatch(each.name)]
    places += [key for each in state for key in each.keys[1:] if _TRACK.fullmatch(key.name)]
    for spaces in (each for each in places if isinstance(each.values, range) and each.size in SIZES):
        # Whatever else has these very numbers would be taken for a pawn.
        if spaces.name or all(_PLACE.fullmatch(each.name) for each in state if each.domain == spaces):
            borders = (*(Border(a, b) for a, b in pairwise(spaces)), *_leaps(rulebook, spaces))
            return replace(rulebook, board=Track(spaces, borders))
    return rulebook


def _leaps(rulebook: Rulebook, spaces: Domain) -> Iterator[Border]:
    for table in rulebook.tables.values():
        if _LEAP.search(table.name) and len(table.keys) == 1:
            for (start,), end in table.cells.items():
                if start in spaces and end in spaces and end not in (start, table.default, 0):
                    yield Border(start, end, both_ways=False)
