"""The tree of information sets, cut into subgames that are each built once. It grows by a move at a time, in arrays.

Lines of play that reach one situation, and that neither side can tell apart, are one node. Nodes are in one public
state if a chain of doubts joins them. A public state starts a subgame if its worth cannot depend on how it was reached:
where it holds one situation, or where all doubt comes from chance, so that both sides know the odds of each node.
"""

from collections import deque
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....model.limits import Budget
from ..secrets.arrays import Ints, joined, numbered, opens_run, starts_of
from ..stochastic.mdp import ROOT
from .arena import UNLISTED, Arena
from .sequence_form import ONE

# The rows of a table of nodes. Each side has a row for what it knows, and one for its own moves so far.
NODE, GAME, PUBLIC, TRACE, KNOWN, SEQUENCE, _ROWS = 0, 1, 2, 3, 4, 6, 8
_BATCH, _STEP = 200_000, 200  # edges: the most at a time, and as many as a step costs by itself
_KEPT_BYTES, _ENTRY_BYTES, _GAME_BYTES, _GROWING_BYTES = 60, 500, 1200, 350


class Nodes(NamedTuple):
    table: Ints
    weights: Ints  # the chance of the rolls since the subgame began, as fractions

    def at(self, which: Ints) -> "Nodes":
        return Nodes(self.table[:, which], self.weights[which])


class Forest:
    """Subgame 0 is the whole game. Sequences are numbered across all subgames, and 0 is the empty one of each.

    An entry is where a subgame ends: its columns are the subgame, a sequence of each side, what follows and a trace.
    What follows is a subgame, or the complement of a leaf. The roots of a subgame that has several come about by the
    traces from that one on. An information set's columns are its subgame, parent, width and the trace of one node.
    A trace is the trace before it and the position of an edge among those of its node; or a root's complement.
    """

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.size = 0  # the edges that were followed
        self.is_known: list[bool] = [True]  # for each subgame, whether it starts in one situation
        self.entries: list[tuple[Ints, Ints]] = []  # with their weights
        self.infosets: tuple[list[Ints], list[Ints]] = [np.zeros((4, 0), np.int64)], [np.zeros((4, 0), np.int64)]
        self.traces = [np.array([[~0], [0]])]
        self._sequences, self._traced, self._bytes = [1, 1], 1, 0
        self.game_at = np.full(len(arena.leaf), -1)  # the subgame that starts in each situation
        self._beliefs: dict[Hashable, int] = {}
        root = np.zeros((_ROWS, 1), np.int64)
        root[NODE] = ROOT
        self._waiting = deque([Nodes(root, np.array([ONE], object))])

    @property
    def is_grown(self) -> bool:
        return not self._waiting

    def frontier(self) -> Iterator[tuple[Ints, Ints]]:
        """The nodes that have not been followed, as entries."""
        return (_as_entries(each, np.full(len(each.weights), ~UNLISTED)) for each in self._waiting)

    def grow(self, budget: Budget, most: float = float("inf")) -> None:
        """Until it is whole, or would have more than so many edges."""
        first = self.arena.edges.first
        while self._waiting:
            nodes = self._waiting[0]
            counts = starts_of(first[nodes.table[NODE] + 1] - first[nodes.table[NODE]])
            ends = np.append(np.flatnonzero(opens_run(nodes.table[PUBLIC]))[1:], len(nodes.weights))
            end = ends[max(0, int(np.searchsorted(counts[ends], min(_BATCH, most - self.size), "right")) - 1)]
            if self.size + (count := int(counts[end])) > most:
                return
            budget.hold(self, self._bytes + _GAME_BYTES * len(self.is_known) + _GROWING_BYTES * count)
            budget.spend(0)
            self._waiting.popleft()
            if end < len(nodes.weights):
                self._waiting.appendleft(Nodes(nodes.table[:, end:], nodes.weights[end:]))
            self._follow(Nodes(nodes.table[:, :end], nodes.weights[:end]))
            self.size += _STEP + count
            budget.spent += 4 * _STEP + count

    def _follow(self, nodes: Nodes) -> None:
        arena, edges = self.arena, self.arena.edges
        edge, parent = edges.out_of(nodes.table[NODE])
        table, weights = children = nodes.at(parent)
        position = edge - edges.first[table[NODE]]
        for side in range(len(arena.sides)):
            moving = np.flatnonzero(arena.mover[table[NODE]] == side)
            table[SEQUENCE + side, moving] = self._decide(side, nodes.table)[parent[moving]] + edges.move[edge[moving]]
        rolled = np.flatnonzero(edges.chance[edge])
        weights[rolled] *= arena.chances[edges.chance[edge[rolled]]]
        table[NODE] = arena.like[edges.target[edge]]
        leaf = arena.leaf[table[NODE]]
        ending = np.flatnonzero(leaf >= 0)
        ends, firsts = _merged(children.at(ending), *table[[GAME, SEQUENCE, SEQUENCE + 1]][:, ending], leaf[ending])
        self._enter(ends, ~leaf[ending[firsts]])
        if len(going_on := np.flatnonzero(leaf < 0)):
            children = children.at(going_on)
            for side, news in enumerate(arena.news):
                children.table[KNOWN + side] = numbered(children.table[KNOWN + side], news[edge[going_on]])[0]
            self._settle(children, position[going_on])

    def _decide(self, side: int, table: Ints) -> Ints:
        """Makes the side's information sets among the nodes. Gives the first sequence of each node's."""
        deciding, firsts = np.flatnonzero(self.arena.mover[table[NODE]] == side), np.zeros(table.shape[1], np.int64)
        infoset, examples = numbered(table[KNOWN + side, deciding])
        one = table[:, deciding[examples]]
        widths = self.arena.width[one[NODE]]
        self.infosets[side].append(np.stack([one[GAME], one[SEQUENCE + side], widths, one[TRACE]]))
        starts = self._sequences[side] + starts_of(widths)
        self._bytes += _ENTRY_BYTES * (int(starts[-1]) - self._sequences[side])
        firsts[deciding], self._sequences[side] = starts[infoset], int(starts[-1])
        return firsts

    def _enter(self, nodes: Nodes, following: Ints) -> None:
        self.entries.append(_as_entries(nodes, following))
        self._bytes += _ENTRY_BYTES * len(following)

    def _trace(self, before: Ints, positions: Ints) -> Ints:
        self.traces.append(np.stack([before, positions]))
        self._traced += len(before)
        self._bytes += _KEPT_BYTES * len(before)
        return np.arange(self._traced - len(before), self._traced)

    def _settle(self, nodes: Nodes, positions: Ints) -> None:
        """Merges the nodes that are the same, finds the public states, and cuts off those that start a subgame."""
        table = nodes.table
        table[PUBLIC] = joined(table[KNOWN], table[KNOWN + 1]) if len(self.arena.sides) > 1 else table[KNOWN]
        merged, firsts = _merged(nodes, *table[[PUBLIC, NODE, KNOWN, KNOWN + 1]])
        table = merged.table
        table[TRACE] = self._trace(table[TRACE], positions[firsts])
        table[PUBLIC] = public = np.cumsum(is_first := opens_run(table[PUBLIC])) - 1
        starts = np.flatnonzero(is_first)
        is_even = np.minimum.reduceat(table, starts, axis=1) == np.maximum.reduceat(table, starts, axis=1)
        is_even &= self.arena.may_cut
        is_known, is_luck = is_even[NODE], ~is_even[NODE] & is_even[SEQUENCE] & is_even[SEQUENCE + 1]
        parts = [merged.at(~(is_known | is_luck)[public]), self._cut_at_odds(merged.at(is_luck[public]))]
        parts.append(self._cut_at_situations(merged.at(is_known[public]), len(positions)))
        batch = Nodes(
            np.concatenate([each.table for each in parts], axis=1), np.concatenate([each.weights for each in parts])
        )
        if len(batch.weights):
            self._waiting.append(batch)

    def _cut_at_situations(self, nodes: Nodes, unused: int) -> Nodes:
        """Gives the roots of the subgames that are new. No node has a number for what it knows from `unused` on."""
        new = np.unique(nodes.table[NODE][self.game_at[nodes.table[NODE]] < 0])
        roots, fresh = np.zeros((_ROWS, len(new)), np.int64), np.arange(len(new))
        roots[NODE], roots[[PUBLIC, KNOWN, KNOWN + 1]] = new, unused + fresh
        roots[GAME] = self.game_at[new] = len(self.is_known) + fresh
        roots[TRACE] = 0
        self.is_known += [True] * len(new)
        self._enter(nodes, self.game_at[nodes.table[NODE]])
        return Nodes(roots, np.full(len(new), ONE, object))

    def _cut_at_odds(self, nodes: Nodes) -> Nodes:
        """The same, for public states that are in order, with their nodes in order of their situations."""
        table, weights = nodes
        if not len(weights):
            return nodes
        starts = np.flatnonzero(is_first := opens_run(table[PUBLIC]))
        public, totals = np.cumsum(is_first) - 1, np.add.reduceat(weights, starts)
        weights = weights / totals[public]
        # What a side knows is named by the first node of the public state at which it knows that.
        names = [
            firsts[ranks] - starts[public]
            for ranks, firsts in (numbered(public, each) for each in table[KNOWN:SEQUENCE])
        ]
        shapes, odds, following = np.stack([table[NODE], *names], axis=1), weights.tolist(), []
        is_new = np.zeros(len(starts), bool)
        for at, (start, end) in enumerate(pairwise([*starts.tolist(), len(odds)])):
            following.append(
                self._beliefs.setdefault((shapes[start:end].tobytes(), *odds[start:end]), len(self.is_known))
            )
            if following[-1] == len(self.is_known):
                self.is_known.append(False)
                is_new[at] = True
        self._enter(Nodes(table[:, starts], totals), np.array(following))
        kept = np.flatnonzero(is_new[public])
        roots = Nodes(table, weights).at(kept)
        roots.table[GAME], roots.table[SEQUENCE:] = np.array(following)[public[kept]], 0
        roots.table[TRACE] = self._trace(~(kept - starts[public[kept]]), 0 * kept)
        self._bytes += 3 * _KEPT_BYTES * len(kept)
        return roots


def _merged(nodes: Nodes, *keys: Ints) -> tuple[Nodes, Ints]:
    """In the order of the keys, the first node of each, with the weight of all; and where it was."""
    same, firsts = numbered(*keys)
    merged, repeats = nodes.at(firsts), np.flatnonzero(firsts[same] != np.arange(len(same)))
    np.add.at(merged.weights, same[repeats], nodes.weights[repeats])
    return merged, firsts


def _as_entries(nodes: Nodes, following: Ints) -> tuple[Ints, Ints]:
    table = nodes.table
    return np.stack([table[GAME], *table[SEQUENCE:], following, table[TRACE]]), nodes.weights
