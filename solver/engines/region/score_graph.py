"""A weighted decision diagram: the whole scoring as a layered graph, in which each path is one set of spaces.

A node stands for all that the spaces decided so far mean for the points still to come. Each edge takes or leaves one
space and loses some points, so a set scores `ceiling` less the losses along its path. A forbidden set has no path.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .problem import CountFactor, RegionProblem, TableFactor, TooLarge

Numbers = NDArray[np.int64]

# Sums of losses stay far enough below this that nothing overflows 64 bits.
MOST_POINTS = 1 << 36
_FORBIDDEN = 1 << 40
_MOST_NODES = 1_000_000


class Layer(NamedTuple):
    """The edges that decide one space, sorted by source, and how many nodes they lead from and to."""

    space: int
    source: Numbers
    target: Numbers
    takes: Numbers
    loss: Numbers
    sources: int
    targets: int

    def backwards(self) -> "Layer":
        order = np.argsort(self.target, kind="stable")
        edges = self.target[order], self.source[order], self.takes[order], self.loss[order]
        return Layer(self.space, *edges, self.targets, self.sources)

    @property
    def degrees(self) -> Numbers:
        return np.bincount(self.source, minlength=self.sources)

    def edges_from(self, nodes: Numbers) -> tuple[Numbers, Numbers]:
        """Every edge out of each of `nodes`, as its source's index in `nodes` and its own index in the layer."""
        degree = self.degrees
        origin = np.repeat(np.arange(len(nodes)), degree[nodes])
        offset = np.cumsum(degree)[nodes] - np.cumsum(degree[nodes])
        return origin, np.arange(len(origin)) + offset[origin]


@dataclass(frozen=True)
class ScoreGraph:
    ceiling: int
    layers: Sequence[Layer]

    def backwards(self) -> "ScoreGraph":
        return ScoreGraph(self.ceiling, [layer.backwards() for layer in reversed(self.layers)])


class _Branching(NamedTuple):
    """For each node of one part of the scoring, where leaving (column 0) or taking (1) a space leads, and the loss."""

    target: Numbers
    loss: Numbers


def score_graph(problem: RegionProblem, order: Sequence[int]) -> ScoreGraph | None:
    """Spaces outside `order` are never taken. `None` if the scoring forbids every set."""
    place = {space: index for index, space in enumerate(order)}
    required = [TableFactor([space], [None, 0]) for space in problem.required]
    steps: dict[int, dict[int, _Branching]] = {space: {} for space in order}
    ceiling = spread = 0
    for number, part in enumerate([*problem.scoring, *required]):
        targets, points = _unfold_table(part, place) if isinstance(part, TableFactor) else _unfold_tally(part, place)
        allowed = [value for value in points if value is not None]
        if not allowed:
            return None
        most = max(allowed)
        ceiling += most
        spread += most - min(allowed)
        if spread >= MOST_POINTS:
            raise TooLarge
        losses = np.array([_FORBIDDEN if value is None else most - value for value in points])
        for space, step in _merge_alike(targets, losses).items():
            steps[space][number] = step
    layers = _side_by_side(steps)
    return None if layers is None else ScoreGraph(ceiling, layers)


def _unfold_table(table: TableFactor, place: Mapping[int, int]) -> tuple[dict[int, Numbers], list[int | None]]:
    """A tree with a leaf for each subset: where each node leads, and the points at the leaves."""
    targets = {}
    rows = np.zeros(1, np.int64)
    for space in sorted(place.keys() & table.spaces, key=place.__getitem__):
        bits = sum(1 << bit for bit, member in enumerate(table.spaces) if member == space)
        rows = np.column_stack([rows, rows | bits]).ravel()
        targets[space] = np.arange(len(rows)).reshape(-1, 2)
    return targets, [table.points[row] for row in rows.tolist()]


def _unfold_tally(tally: CountFactor, place: Mapping[int, int]) -> tuple[dict[int, Numbers], list[int | None]]:
    """A node for each running total: where each leads, and the points for the final totals."""
    targets = {}
    totals = [0]
    for space in sorted(place.keys() & tally.weights.keys(), key=place.__getitem__):
        nodes: dict[int, int] = {}
        ends = [total + added for total in totals for added in (0, tally.weights[space])]
        targets[space] = np.array([nodes.setdefault(end, len(nodes)) for end in ends]).reshape(-1, 2)
        totals = list(nodes)
        if len(totals) * len(tally.weights) > _MOST_NODES:
            raise TooLarge
    return targets, [tally.points(total) for total in totals]


def _merge_alike(targets: Mapping[int, Numbers], least_loss: Numbers) -> dict[int, _Branching]:
    """Charge each loss as early as it is certain, then merge the nodes whose futures are the same."""
    steps = {}
    merged = np.zeros(len(least_loss), np.int64)
    for space, target in reversed(list(targets.items())):
        onward = least_loss[target]
        least_loss = onward.min(axis=1)
        loss = np.where(onward == _FORBIDDEN, _FORBIDDEN, onward - least_loss[:, None])
        rows, merged = _distinct_rows(np.hstack([np.where(loss == _FORBIDDEN, 0, merged[target]), loss]))
        steps[space] = _Branching(rows[:, :2], rows[:, 2:])
    return steps


def _side_by_side(steps: Mapping[int, Mapping[int, _Branching]]) -> list[Layer] | None:
    """Follow all parts at once: a node is one node of each part that is under way."""
    layers = []
    under_way: dict[int, Numbers] = {}
    nodes, nodes_in_all = 1, 0
    for space, parts in steps.items():
        source, takes = np.divmod(np.arange(2 * nodes), 2)
        loss = np.zeros_like(source)
        after = {part: column[source] for part, column in under_way.items()}
        for part, step in parts.items():
            before = after.get(part, np.zeros_like(source))
            after[part] = step.target[before, takes]
            loss += step.loss[before, takes]
        allowed = loss < _FORBIDDEN
        if not allowed.any():
            return None
        after = {part: column for part, column in after.items() if column.any()}
        rows, target = _distinct_rows(np.column_stack([*after.values(), np.zeros_like(source)])[allowed])
        layers.append(Layer(space, source[allowed], target, takes[allowed], loss[allowed], nodes, len(rows)))
        under_way = dict(zip(after, rows.T, strict=False))
        nodes = len(rows)
        nodes_in_all += nodes
        if nodes_in_all > _MOST_NODES:
            raise TooLarge
    return layers


def _distinct_rows(rows: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct rows, and for each row its index among them. Many times faster than `np.unique(axis=0)`."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    is_new = np.concatenate([[True], (ordered[1:] != ordered[:-1]).any(axis=1)])
    index = np.empty_like(order)
    index[order] = np.cumsum(is_new) - 1
    return ordered[is_new], index
