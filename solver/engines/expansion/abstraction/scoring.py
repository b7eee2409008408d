"""A factored objective: the final score as a sum of parts, each of which depends on how a few spaces look."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...region.masks import mask_of, spaces_in
from ...region.problem import CountFactor, TableFactor

# Further looks are those of a space that was not taken, but that the score sees to have changed.
UNTOUCHED, HELD = 0, 1


@dataclass(frozen=True, eq=False)
class LookFactor:
    """Points with one axis for each space, indexed by its look."""

    spaces: tuple[int, ...]
    points: NDArray[np.int64]

    def score(self, looks: Mapping[int, int]) -> int:
        return int(self.points[tuple(looks.get(space, UNTOUCHED) for space in self.spaces)])

    @cached_property
    def _at_best(self) -> NDArray[np.int64]:
        points = self.points
        for axis in range(points.ndim):
            untouched, touched = np.split(points, [HELD], axis)
            points = np.concatenate([untouched, touched.max(axis, keepdims=True)], axis)
        return points.ravel(order="F")

    @property
    def least(self) -> int:
        return int(self.points.min())

    def optimistic(self, scale: int) -> TableFactor:
        return TableFactor(self.spaces, (self._at_best * scale).tolist())


@dataclass(frozen=True, eq=False)
class WeightFactor:
    """Points that depend on the total weight of the taken spaces."""

    weights: Mapping[int, int]
    points: Callable[[int], int]

    @property
    def spaces(self) -> tuple[int, ...]:
        return tuple(self.weights)

    def score(self, looks: Mapping[int, int]) -> int:
        return self.points(sum(weight for space, weight in self.weights.items() if looks.get(space) == HELD))

    @property
    def least(self) -> int:
        totals = {0}
        for weight in self.weights.values():
            totals |= {total + weight for total in totals}
        return min(map(self.points, totals))

    def optimistic(self, scale: int) -> CountFactor:
        return CountFactor(self.weights, lambda total: self.points(total) * scale)


@dataclass(frozen=True, eq=False)
class Scoring:
    constant: int
    parts: Sequence[LookFactor | WeightFactor]
    _seen: dict[tuple[int, int], int] = field(default_factory=dict)

    def of(self, taken: int, altered: Mapping[int, int] | None = None) -> int:
        """`altered` gives the looks of spaces that were attacked but not taken."""
        altered = {space: look for space, look in (altered or {}).items() if look != UNTOUCHED}
        if not altered:
            return self.constant + sum(self._points(number, taken & mask) for number, mask in enumerate(self._masks))
        return self.constant + sum(part.score(dict.fromkeys(spaces_in(taken), HELD) | altered) for part in self.parts)

    @property
    def least(self) -> int:
        """No score is below this."""
        return self.constant + sum(part.least for part in self.parts)

    def gain(self, taken: int, space: int) -> int:
        """What taking one more space adds."""
        more = taken | 1 << space
        readers = self._readers.get(space, ())
        return sum(self._points(n, more & mask) - self._points(n, taken & mask) for n, mask in readers)

    def optimistic(self, scale: int = 1) -> list[TableFactor | CountFactor]:
        """The parts for the region solver. Each space of a region counts with its best look but the untouched one."""
        return [part.optimistic(scale) for part in self.parts]

    def _points(self, number: int, taken: int) -> int:
        if (number, taken) not in self._seen:
            part = self.parts[number]
            self._seen[number, taken] = part.score({space: taken >> space & HELD for space in part.spaces})
        return self._seen[number, taken]

    @cached_property
    def _masks(self) -> Sequence[int]:
        return [mask_of(part.spaces) for part in self.parts]

    @cached_property
    def _readers(self) -> Mapping[int, Sequence[tuple[int, int]]]:
        """For each space, the number and the mask of each part that depends on it."""
        readers: dict[int, list[tuple[int, int]]] = {}
        for number, (part, mask) in enumerate(zip(self.parts, self._masks, strict=True)):
            for space in part.spaces:
                readers.setdefault(space, []).append((number, mask))
        return readers
