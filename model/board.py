"""A board: spaces, and the borders between them as they are written."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from .source import NOWHERE, Place
from .tiling import Tiling
from .values import Domain, Value


@dataclass(frozen=True)
class Border:
    start: Value
    end: Value
    place: Place = NOWHERE
    both_ways: bool = True  # false for an entry of a neighbour list, which the other space should repeat
    route: str = ""  # what tells a second route between the same spaces from a slip
    is_arrow: bool = False  # drawn one way on purpose, so that no way back is owed


@dataclass(frozen=True, eq=False)
class Board:
    spaces: Domain
    borders: tuple[Border, ...]
    place: Place = NOWHERE
    places: Mapping[Value, Place] = field(default_factory=dict)  # where a file defines each space
    apart: frozenset[Value] = frozenset()  # spaces that are no part of play, and so owe no border
    positions: Mapping[Value, tuple[int, int]] = field(default_factory=dict)  # x and y on a map's picture, y downwards
    tiling: Tiling | None = None  # if it is a grid

    @cached_property
    def neighbours(self) -> Mapping[Value, tuple[Value, ...]]:
        """Where each space leads, in the order of the spaces. A one-way border leads one way only."""
        return self._exits(ignore_direction=False)

    @cached_property
    def touching(self) -> Mapping[Value, tuple[Value, ...]]:
        """The spaces that share a border with each space, whichever way it runs."""
        return self._exits(ignore_direction=True)

    def _exits(self, ignore_direction: bool) -> dict[Value, tuple[Value, ...]]:
        exits: dict[Value, set[Value]] = {space: set() for space in self.spaces}
        for border in self.borders:
            if border.start != border.end:
                exits[border.start].add(border.end)
                if border.both_ways or ignore_direction:
                    exits[border.end].add(border.start)
        order = {space: position for position, space in enumerate(self.spaces)}
        return {space: tuple(sorted(ends, key=order.__getitem__)) for space, ends in exits.items()}

    @property
    def border_count(self) -> int:
        return sum(map(len, self.touching.values())) // 2

    def parts(self, spaces: Iterable[Value]) -> list[list[Value]]:
        """The groups that some spaces fall into, if only the borders among them can be crossed; largest first."""
        left = dict.fromkeys(spaces)
        parts = []
        for first in list(left):
            if first in left:
                del left[first]
                part = [first]
                for space in part:
                    for neighbour in self.touching.get(space, ()):
                        if neighbour in left:
                            del left[neighbour]
                            part.append(neighbour)
                parts.append(part)
        return sorted(parts, key=len, reverse=True)

    def distances_from(self, start: Value) -> Mapping[Value, int]:
        """Breadth-first search: the fewest borders to cross to each space that can be reached."""
        if start not in self._distances:
            steps, queue = {start: 0}, [start]
            for space in queue:
                for neighbour in self.neighbours[space]:
                    if neighbour not in steps:
                        steps[neighbour] = steps[space] + 1
                        queue.append(neighbour)
            self._distances[start] = steps
        return self._distances[start]

    @cached_property
    def _distances(self) -> dict[Value, dict[Value, int]]:
        return {}
