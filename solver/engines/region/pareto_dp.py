"""The region search of `region/` for every tally at once: the most that a region scores for each size and risk.

A sweep carries the partial regions that may still reach the score that is wanted for some tally. Those for which it has
no room go on with no need to be connected, so it always ends with true ceilings. It leaves floors under the losses of
its first spaces for the next sweep, which runs the other way.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....model.limits import Budget
from ..native.runtime import Memory
from ..region.links import CUT_OFF, LOOSE, Links, LinkUpdate, decisions, first_links, relinked
from ..region.problem import RegionProblem
from ..region.relaxed_dp import order_by, starts_a_run
from ..region.score_graph import MOST_POINTS, Layer, Numbers, ScoreGraph
from .tally import module, rising

_MOST_LOSS = 30_000  # so that floors take two bytes each
MOST_CELLS = 1 << 24  # of one floor
_ARRAYS = dict.fromkeys(("FLOOR", "GOALS", "CELLS"), 4 * MOST_CELLS)

Floor = NDArray[np.int16]


class _Partials(NamedTuple):
    links: Numbers
    node: Numbers
    size: Numbers
    risk: Numbers
    loss: Numbers
    history: Numbers

    def only(self, which: Numbers) -> "_Partials":
        return _Partials(*[column.take(which) for column in self])


class Sweeps:
    """For the regions that hold all the `hubs`. Grids go by size and risk, and the last risk stands for all greater."""

    def __init__(
        self,
        problem: RegionProblem,
        graph: ScoreGraph,
        tolls: Sequence[tuple[int, int]],
        hubs: Sequence[int],
        ceilings: Numbers,
    ) -> None:
        self._problem, self._graph, self._tolls, self._hubs = problem, graph, tolls, hubs
        self._floors: list[Floor] = []
        self._sizes, self._risks = ceilings.shape
        self._memory = Memory(0, _ARRAYS, {})
        self._program = self._memory.instance(module(("sweeps",), ("allow",), **self._memory.at))
        self.ceilings = ceilings  # none of these regions scores more, with a tally that is no greater

    def sweep(self, wanted: Numbers, width: int, budget: Budget) -> list[tuple[int, int, int, frozenset[int]]]:
        """Gives regions, each after its size, risk and score. What is wanted may never fall from sweep to sweep."""
        graph, floors, histories = self._graph, [], []
        # The greatest tallies for which each score is wanted, and has not been ruled out.
        rises = [np.diff(wanted, axis=axis, append=2 * MOST_POINTS) > 0 for axis in (0, 1)]
        corners = np.nonzero(rises[0] & rises[1] & (wanted <= self.ceilings))
        goals = np.column_stack([*corners, np.clip(graph.ceiling - wanted[corners], -1, 3 * _MOST_LOSS)])
        self._memory.write(self._memory.at["GOALS"], goals[::-1].astype("<i4").tobytes())
        first, updates = self._linking()
        links = [(), first or ()]
        partials = _Partials(*(np.full(int(bool(first)), start) for start in (1, 0, 0, 0, 0, 0)))
        for depth, layer in enumerate(graph.layers):
            budget.spend(200 + len(partials.node) / 2 + 4 * len(links) + layer.sources * wanted.size / 300)
            floors.append(self._floor(partials, layer.sources))
            partials = self._grown(partials, layer)
            slack = self._allowed(partials, depth, len(goals), budget) - partials.loss
            kept = np.flatnonzero(slack >= 0)
            if layer.space not in self._hubs:
                takes, update = partials.history[kept] & 1, updates[layer.space]
                links, partials.links[kept] = relinked(links, partials.links[kept], takes, update)
                kept = kept[partials.links[kept] != CUT_OFF]
            kept = kept[self._undominated(partials.only(kept), layer.targets)]
            partials = partials.only(kept)
            if len(tied := np.flatnonzero(partials.links != LOOSE)) > width:
                islands = np.fromiter(map(len, links), np.int64)[partials.links[tied]]
                partials.links[tied[np.argsort(islands - slack[kept[tied]], kind="stable")[width:]]] = LOOSE
            histories.append(partials.history.astype(np.int32))
        scores, reached = graph.ceiling - partials.loss, wanted - 1
        np.maximum.at(reached, (partials.size, partials.risk), scores)
        self.ceilings = np.minimum(self.ceilings, rising(reached))
        self._graph, self._floors = graph.backwards(), floors[::-1]
        tied = np.flatnonzero(partials.links != LOOSE)
        regions = _traced(tied, [layer.space for layer in graph.layers], histories)
        columns = (column[tied].tolist() for column in (partials.size, partials.risk, scores))
        return list(zip(*columns, regions, strict=True))

    def _linking(self) -> tuple[Links | None, dict[int, LinkUpdate]]:
        """Hubs are linked first whichever way a sweep runs, so that no island has to wait for them."""
        order = [*self._hubs, *(layer.space for layer in self._graph.layers if layer.space not in self._hubs)]
        updates = dict(zip(order, decisions(self._problem, order), strict=True))
        first: Links | None = first_links(self._problem, order)
        for hub in self._hubs:
            first = first and updates[hub].take(first)
        return first, updates

    def _grown(self, partials: _Partials, layer: Layer) -> _Partials:
        origin, edge = layer.edges_from(partials.node)
        takes, (size, risk) = layer.takes[edge], self._tolls[layer.space]
        sizes, risks = partials.size[origin] + takes * size, partials.risk[origin] + takes * risk
        tally = sizes, np.minimum(risks, self._risks - 1)
        loss = partials.loss[origin] + layer.loss[edge]
        grown = _Partials(partials.links[origin], layer.target[edge], *tally, loss, 2 * origin + takes)
        return grown.only(np.flatnonzero(sizes < self._sizes))

    def _floor(self, partials: _Partials, nodes: int) -> Floor:
        """For each node, the least loss with no greater a tally."""
        floor = np.full((nodes, self._sizes, self._risks), _MOST_LOSS, np.int16)
        np.minimum.at(floor.ravel(), self._cells(partials), np.minimum(partials.loss, _MOST_LOSS).astype(np.int16))
        for size in range(1, self._sizes):  # far quicker than `accumulate` along this axis
            np.minimum(floor[:, size], floor[:, size - 1], out=floor[:, size])
        return np.minimum.accumulate(floor, 2)

    def _cells(self, partials: _Partials) -> Numbers:
        return np.asarray((partials.node * self._sizes + partials.size) * self._risks + partials.risk)

    def _allowed(self, partials: _Partials, depth: int, goals: int, budget: Budget) -> Numbers:
        """The most that each can have lost, and still reach one of the goals."""
        if not self._floors:
            return np.full_like(partials.loss, MOST_POINTS if goals else -1)
        cells, memory = self._cells(partials), self._memory
        allowed = np.bincount(cells)
        distinct = np.flatnonzero(allowed)
        budget.spend(50 + len(distinct) * goals / 1500)
        memory.write(memory.at["FLOOR"], self._floors[depth].astype("<i4").tobytes())
        memory.write(memory.at["CELLS"], distinct.astype("<i4").tobytes())
        self._program.call("allow", len(distinct), goals, self._sizes, self._risks)
        allowed[distinct] = memory.array("CELLS", 0, len(distinct), "i")
        return np.where(allowed > _MOST_LOSS, MOST_POINTS, allowed)[cells]

    def _undominated(self, partials: _Partials, nodes: int) -> Numbers:
        """Those that lose less than any that differs only in having less risk."""
        future = (partials.links * nodes + partials.node) * self._sizes + partials.size
        order = order_by(future, partials.risk, partials.loss)
        losses = partials.loss[order] - MOST_POINTS * np.cumsum(starts_a_run(future[order]))
        return order[starts_a_run(np.minimum.accumulate(losses))]


def _traced(indices: Numbers, spaces: Sequence[int], histories: Sequence[NDArray[np.int32]]) -> list[frozenset[int]]:
    takes = np.zeros((len(indices), max(spaces, default=0) + 1), np.bool_)
    for space, history in zip(reversed(spaces), reversed(histories), strict=True):
        indices, takes[:, space] = np.divmod(history[indices].astype(np.int64), 2)
    return [frozenset(np.flatnonzero(row).tolist()) for row in takes]
