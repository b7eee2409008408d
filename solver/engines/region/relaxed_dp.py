"""Relaxed dynamic programming: one sweep over the spaces, which carries all promising partial regions as arrays.

When there are more than the sweep's width, the least promising are set loose: they carry on with no need to be
connected, which lets most of them merge. Loose ones are never answers, but they keep every bound true.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....model.limits import Budget
from .links import CUT_OFF, LOOSE, Links, LinkUpdate, decisions, first_links, relinked
from .partials import Partials, new_lows, traced
from .problem import RegionProblem
from .score_graph import MOST_POINTS, Layer, Numbers, ScoreGraph

# Costs are rounded down to at most this many levels in the tables of bounds, which hold at most so many cells.
_COST_LEVELS = 256
_MOST_CELLS = 8_000_000


class DpResult(NamedTuple):
    regions: list[tuple[frozenset[int], int]]  # the best regions that came through, each with its loss
    loose_loss: int  # any region that was missed for lack of width loses at least this
    floors: list[Numbers]  # what the next sweep, which runs the other way, may assume


@dataclass
class RelaxedDp:
    """Seeks the `count` best regions among those that lose less than `loss_to_beat`."""

    problem: RegionProblem
    graph: ScoreGraph
    count: int
    width: int
    loss_to_beat: int
    floors: Sequence[Numbers] | None
    """For each layer, node after it and level of cost left, the least that such a region loses in the later layers."""

    def __post_init__(self) -> None:
        nodes = sum(layer.targets for layer in self.graph.layers)
        self._levels = min(self.problem.budget + 1, _COST_LEVELS, _MOST_CELLS // max(nodes, 1))
        self._unit = self.problem.budget // self._levels + 1
        self._order = [layer.space for layer in self.graph.layers]
        self._links: list[Links] = [(), first_links(self.problem, self._order)]

    def run(self, budget: Budget) -> DpResult:
        partials = Partials.first()
        floors, histories = [], []
        for depth, decision in enumerate(decisions(self.problem, self._order)):
            layer = self.graph.layers[depth]
            budget.spend(180 + len(partials.node) / 3 + 2 * len(self._links) + layer.sources * self._levels / 200)
            floors.append(self._floor(partials, layer.sources))
            partials = self._grow(partials, layer)
            partials = partials.only(self._least_loss(partials, depth) < self.loss_to_beat)
            if layer.space not in self.problem.off_board:
                partials = self._relink(partials, decision)
            partials = self._narrow(self._undominated(partials), depth)
            histories.append(partials.history.astype(np.int32))
        is_loose = partials.links == LOOSE
        tied = np.flatnonzero(~is_loose)
        best = tied[np.argsort(partials.loss[tied], kind="stable")[: self.count]]
        regions = list(zip(traced(best, self.graph.layers, histories), partials.loss[best].tolist(), strict=True))
        return DpResult(regions, int(partials.loss[is_loose].min(initial=self.loss_to_beat)), floors[::-1])

    def _floor(self, partials: Partials, nodes: int) -> Numbers:
        floor = np.full((nodes, self._levels), MOST_POINTS)
        np.minimum.at(floor.ravel(), partials.node * self._levels + partials.spent // self._unit, partials.loss)
        return np.minimum.accumulate(floor, axis=1)

    def _grow(self, partials: Partials, layer: Layer) -> Partials:
        grown = partials.grown(layer)
        spent = grown.spent + grown.takes * self.problem.costs[layer.space]
        return grown._replace(spent=spent).only(spent <= self.problem.budget)

    def _least_loss(self, partials: Partials, depth: int) -> Numbers:
        if self.floors is None:
            return partials.loss
        to_come: Numbers = self.floors[depth][partials.node, (self.problem.budget - partials.spent) // self._unit]
        return partials.loss + to_come

    def _relink(self, partials: Partials, decision: LinkUpdate) -> Partials:
        self._links, links = relinked(self._links, partials.links, partials.takes, decision)
        return partials._replace(links=links).only(links != CUT_OFF)

    def _undominated(self, partials: Partials) -> Partials:
        """Drop each partial region for which `count` others with the same future have spent and lost no more."""
        spent = np.where(partials.links == LOOSE, partials.spent // self._unit * self._unit, partials.spent)
        partials = partials._replace(spent=spent)
        waiting, losses = partials.ranked(partials.links * (partials.node.max(initial=0) + 1) + partials.node)
        kept = np.zeros(len(waiting), np.bool_)
        for _ in range(self.count):
            is_best = new_lows(losses)
            kept[waiting[is_best]] = True
            runners_up = ~is_best & (partials.links[waiting] != LOOSE)
            waiting, losses = waiting[runners_up], losses[runners_up]
            if not len(waiting):
                break
        return partials.only(kept)

    def _narrow(self, partials: Partials, depth: int) -> Partials:
        """Set loose all but the most promising: as many as will grow into `width` at the next space."""
        tied = np.flatnonzero(partials.links != LOOSE)
        is_last = depth + 1 == len(self._order)
        growth = np.zeros_like(partials.node) if is_last else self.graph.layers[depth + 1].degrees[partials.node]
        if growth[tied].sum() <= self.width:
            return partials
        islands = np.fromiter(map(len, self._links), np.int64)[partials.links]
        tied = tied[np.lexsort((islands[tied], self._least_loss(partials, depth)[tied]))]
        links = partials.links.copy()
        links[tied[np.cumsum(growth[tied]) > self.width]] = LOOSE
        return partials._replace(links=links)
