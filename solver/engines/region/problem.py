"""The budgeted connected-subgraph problem, "which connected set of spaces scores most?", as plain data."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

# The most spaces that count as a group, such as an area, rather than as a large share of the board.
FEW_SPACES = 24


class TooLarge(Exception):
    """The scoring ties too many spaces together, or its numbers are too large, for this method."""


@dataclass(frozen=True)
class TableFactor:
    """Points that depend on which of a few spaces (up to about 16) are taken.

    Bit `i` of an index into `points` says that `spaces[i]` is taken. `None` forbids that subset.
    """

    spaces: Sequence[int]
    points: Sequence[int | None]

    def score(self, taken: Collection[int]) -> int | None:
        return self.points[sum(1 << bit for bit, space in enumerate(self.spaces) if space in taken)]


@dataclass(frozen=True)
class CountFactor:
    """Points that depend on the total weight of the taken spaces, however many. `None` forbids that total."""

    weights: Mapping[int, int]
    points: Callable[[int], int | None]

    @property
    def spaces(self) -> Collection[int]:
        return self.weights.keys()

    def score(self, taken: Collection[int]) -> int | None:
        return self.points(sum(weight for space, weight in self.weights.items() if space in taken))


@dataclass(frozen=True)
class RegionProblem:
    """Spaces are numbered from 0. A region's score is the sum of `scoring`, whose parts may overlap.

    Every taken space must be reached from a taken root, along `arcs`, through taken spaces. Several roots may be used
    at once, and none has to be: list a root in `required` to force it. With `roots=None` any connected set will do,
    and every arc must run both ways. The empty region counts as connected.
    """

    arcs: Sequence[Collection[int]]  # for each space, the spaces that can be entered from it
    costs: Sequence[int]  # for each space, what taking it costs: 0 or more. Roots are paid for too
    budget: int
    scoring: Sequence[TableFactor | CountFactor]
    roots: frozenset[int] | None = None
    required: frozenset[int] = frozenset()
    excluded: frozenset[int] = frozenset()
    off_board: frozenset[int] = frozenset()
    """Other yes-or-no decisions, numbered as spaces. They have no arcs, and need not be connected."""
    gates: Mapping[int, int] = field(default_factory=dict)
    """A hint for speed: spaces that only lead into one other, which is no gate, and are best decided beside it."""

    def score(self, taken: Collection[int]) -> int | None:
        """What a region scores, or `None` if it is not allowed. This is the definition that the search must meet."""
        region = frozenset(taken)
        if not self.required <= region or region & self.excluded or self.cost(region) > self.budget:
            return None
        parts = [part.score(region) for part in self.scoring]
        if None in parts or not self._is_connected(region - self.off_board):
            return None
        return sum(points for points in parts if points is not None)

    def cost(self, taken: Iterable[int]) -> int:
        return sum(self.costs[space] for space in taken)

    def _is_connected(self, region: frozenset[int]) -> bool:
        waiting = list(region)[:1] if self.roots is None else list(self.roots & region)
        reached = set(waiting)
        while waiting:
            entered = region.intersection(self.arcs[waiting.pop()]) - reached
            reached |= entered
            waiting += entered
        return reached == region


@dataclass(frozen=True)
class ScoredRegion:
    spaces: frozenset[int]
    score: int


@dataclass(frozen=True)
class RegionAnswer:
    regions: tuple[ScoredRegion, ...]  # the best distinct regions found, best first
    bound: int | None  # no region scores more than this. `None` when it is proved that no region is allowed
    proved: bool
    """No region left out beats the last one listed; if fewer are listed than were asked for, there are no more."""
