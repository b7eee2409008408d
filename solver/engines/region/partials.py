"""The states of a sweep: partial regions, as columns of numbers, and the steps that both kinds of sweep take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .score_graph import MOST_POINTS, Layer, Numbers


class Partials(NamedTuple):
    """Partial regions, one at each index."""

    links: Numbers  # an index into the sweep's list of links, or `LOOSE`
    node: Numbers
    spent: Numbers
    loss: Numbers
    history: Numbers  # twice the index of the partial region that this one grew from, plus 1 if it took the space

    @classmethod
    def first(cls, count: int = 1) -> "Partials":
        """The empty region, with the first links after `LOOSE`."""
        return cls(*(np.full(count, start) for start in (1, 0, 0, 0, 0)))

    @property
    def takes(self) -> Numbers:
        return self.history & 1

    def at(self, indices: Numbers) -> "Partials":
        return Partials(*[column.take(indices) for column in self])

    def only(self, kept: NDArray[np.bool_]) -> "Partials":
        return self.at(np.flatnonzero(kept))  # once, and not again for each column

    def grown(self, layer: Layer) -> "Partials":
        """Along every edge of the layer. The space has yet to be paid for."""
        origin, edge = layer.edges_from(self.node)
        loss, history = self.loss[origin] + layer.loss[edge], 2 * origin + layer.takes[edge]
        return Partials(self.links[origin], layer.target[edge], self.spent[origin], loss, history)

    def ranked(self, futures: Numbers) -> tuple[Numbers, Numbers]:
        """Their indices, by future and then by what is spent, and losses in that order for `new_lows`.

        Each future's losses are moved below all earlier ones, so that one running minimum serves for them all.
        """
        order = _order_by(futures, self.spent, self.loss)
        return order, self.loss[order] - MOST_POINTS * np.cumsum(_starts_a_run(futures[order]))


def new_lows(losses: Numbers) -> NDArray[np.bool_]:
    """Of ranked partial regions, those that no other with the same future dominates."""
    return _starts_a_run(np.minimum.accumulate(losses))


def traced(indices: Numbers, layers: Sequence[Layer], histories: Sequence[NDArray[np.int32]]) -> list[frozenset[int]]:
    """The spaces of some regions that came through the last layer."""
    takes = np.zeros((len(indices), max((layer.space for layer in layers), default=0) + 1), np.bool_)
    for layer, history in zip(reversed(layers), reversed(histories), strict=True):
        indices, takes[:, layer.space] = np.divmod(history[indices].astype(np.int64), 2)
    return [frozenset(np.flatnonzero(row).tolist()) for row in takes]


def _order_by(first: Numbers, second: Numbers, third: Numbers) -> Numbers:
    """As `np.lexsort`, but by one packed key where that fits, which is much faster. None is below 0."""
    firsts, seconds, thirds = (int(key.max(initial=0)) + 1 for key in (first, second, third))
    if firsts * seconds * thirds >= 1 << 63:
        return np.lexsort((third, second, first))
    return np.argsort((first * seconds + second) * thirds + third, kind="stable")


def _starts_a_run(values: Numbers) -> NDArray[np.bool_]:
    starts = np.ones(len(values), np.bool_)
    starts[1:] = values[1:] != values[:-1]
    return starts
