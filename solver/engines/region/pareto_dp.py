"""Relaxed dynamic programming for a Pareto frontier: the most that a region scores for every size and risk at once.

A size with a risk is a tally. As in `relaxed_dp.py`, the partial regions for which a sweep has no room go on with no
need to be connected, so it always ends with true ceilings. It leaves floors under the losses of its first spaces for
the next sweep, which runs the other way, and keeps only what may still reach the score that is wanted for some tally.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ....model.limits import Budget
from ..native.linking import routines
from ..native.runtime import Memory, module_of
from .links import CUT_OFF, LOOSE, Links, LinkUpdate, decisions, first_links, relinked
from .partials import Partials, new_lows, traced
from .problem import RegionProblem
from .score_graph import MOST_POINTS, Layer, Numbers, ScoreGraph

_MOST_LOSS = 30_000  # so that floors take two bytes each
MOST_CELLS = 1 << 24  # of one floor
_ARRAYS = dict.fromkeys(("FLOOR", "GOALS", "CELLS"), 4 * MOST_CELLS)

Floor = NDArray[np.int16]


class ParetoDp:
    """For the regions that hold all the `hubs`. `tolls` has the tally of each space.

    Grids go by size and risk, and the last risk stands for all greater. What a region has spent is its place in one.
    """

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
        module = module_of(routines("region/floors"), (), self._memory.at, ("accumulate", "allow"), Budget())
        self._program = self._memory.instance(module)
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
        partials = Partials.first(int(bool(first)))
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
            kept = kept[self._undominated(partials.at(kept), layer.targets)]
            partials = partials.at(kept)
            if len(tied := np.flatnonzero(partials.links != LOOSE)) > width:
                islands = np.fromiter(map(len, links), np.int64)[partials.links[tied]]
                partials.links[tied[np.argsort(islands - slack[kept[tied]], kind="stable")[width:]]] = LOOSE
            histories.append(partials.history.astype(np.int32))
        scores, reached = graph.ceiling - partials.loss, wanted - 1
        sizes, risks = np.divmod(partials.spent, self._risks)
        np.maximum.at(reached, (sizes, risks), scores)
        self.ceilings = np.minimum(self.ceilings, rising(reached))
        self._graph, self._floors = graph.backwards(), floors[::-1]
        tied = np.flatnonzero(partials.links != LOOSE)
        regions = traced(tied, graph.layers, histories)
        columns = (column[tied].tolist() for column in (sizes, risks, scores))
        return list(zip(*columns, regions, strict=True))

    def _linking(self) -> tuple[Links | None, dict[int, LinkUpdate]]:
        """Hubs are linked first whichever way a sweep runs, so that no island has to wait for them."""
        order = [*self._hubs, *(layer.space for layer in self._graph.layers if layer.space not in self._hubs)]
        updates = dict(zip(order, decisions(self._problem, order), strict=True))
        first: Links | None = first_links(self._problem, order)
        for hub in self._hubs:
            first = first and updates[hub].take(first)
        return first, updates

    def _grown(self, partials: Partials, layer: Layer) -> Partials:
        grown, (size, risk) = partials.grown(layer), self._tolls[layer.space]
        risks = np.arange(self._risks)
        added = np.tile(size * self._risks + np.minimum(risks + risk, self._risks - 1) - risks, self._sizes)
        spent = grown.spent + grown.takes * added[grown.spent]
        return grown._replace(spent=spent).only(spent < len(added))

    def _floor(self, partials: Partials, nodes: int) -> Floor:
        """For each node and tally, the least loss with just that tally. `accumulate` takes in the lesser tallies."""
        floor = np.full(nodes * self._sizes * self._risks, _MOST_LOSS, np.int16)
        np.minimum.at(floor, self._cells(partials), np.minimum(partials.loss, _MOST_LOSS).astype(np.int16))
        return floor

    def _cells(self, partials: Partials) -> Numbers:
        return np.asarray(partials.node * (self._sizes * self._risks) + partials.spent)

    def _allowed(self, partials: Partials, depth: int, goals: int, budget: Budget) -> Numbers:
        """The most that each can have lost, and still reach one of the goals."""
        if not self._floors:
            return np.full_like(partials.loss, MOST_POINTS if goals else -1)
        cells, memory = self._cells(partials), self._memory
        allowed = np.bincount(cells)
        distinct = np.flatnonzero(allowed)
        budget.spend(50 + len(distinct) * goals / 1500)
        floor = self._floors[depth]
        np.asarray(memory.array("FLOOR", 0, len(floor), "i"))[:] = floor
        self._program.call("accumulate", len(floor), self._sizes, self._risks)
        memory.write(memory.at["CELLS"], distinct.astype("<i4").tobytes())
        self._program.call("allow", len(distinct), goals, self._sizes, self._risks)
        allowed[distinct] = memory.array("CELLS", 0, len(distinct), "i")
        return np.where(allowed > _MOST_LOSS, MOST_POINTS, allowed)[cells]

    def _undominated(self, partials: Partials, nodes: int) -> Numbers:
        """Those that lose less than any that differs only in having less risk."""
        futures = (partials.links * nodes + partials.node) * self._sizes + partials.spent // self._risks
        order, losses = partials.ranked(futures)
        return order[new_lows(losses)]


def rising(grid: Numbers) -> Numbers:
    """For each tally, the most of any that is no greater."""
    for axis in range(grid.ndim):
        grid = np.maximum.accumulate(grid, axis)
    return grid
