"""A listing as a game between two sides, in which each edge bears what each side learns from it.

A cell that a move never changes is no news. With such cells left out, situations that differ only in what is stale,
such as last round's secret orders, are bisimilar, and one stands for all.
"""

from collections.abc import Sequence

import numpy as np
from gmpy2 import mpq

from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.secrets import Side
from ..stochastic.mdp import ROOT
from ..stochastic.unfolding import HALTED
from .arrays import Ints, numbered, opens_run, starts_of
from .listing import Edges, Listing, Sight
from .seats import movers

NOBODY = -1
FAULTY, STUCK, UNLISTED = FATES = range(3)  # the leaves that have no payoff
_MOST_ROUNDS = 300


class Arena:
    """Side 0 is the player. Where both can move, the side `leader` does. Raises UndefinedSubject.

    For each node, `leaf` is its place in `payoffs`, or below 0 if play goes on. Its `mover` has `width` moves.
    """

    def __init__(self, listing: Listing, subject: Expr, sides: Sequence[Side], leader: int, budget: Budget) -> None:
        self.listing, self.subject, self.sides = listing, subject, sides
        self.is_complete, self.listed = listing.complete, (listing.graph, listing.expanded)
        self.edges = listing.edges(budget)
        self.sights = [listing.sight(side, sides[0], budget) for side in sides]
        self._find_leaves(subject, budget)
        self._find_movers(leader)
        self.chances = np.array([mpq(*each) for each in listing.graph.names.chances], object)
        self.news = [self._news(each, budget) for each in self.sights]
        self.like = np.arange(len(self.leaf))  # the node that stands for each
        self.may_cut = budget.tuning.cuts_subgames
        if self.may_cut:
            self._merge_bisimilar(budget)

    def _find_leaves(self, subject: Expr, budget: Budget) -> None:
        graph = self.listing.graph
        positions, payoffs = graph.payoffs(subject, budget)
        self.leaf = leaf = np.full(len(graph.states) + 2, -1)
        leaf[HALTED], leaf[graph.expanded + 2 :], leaf[np.array(graph.stuck, int) + 2] = FAULTY, UNLISTED, STUCK
        leaf[graph.endings() + 2] = len(FATES) + positions
        self.payoffs = [*[mpq(0)] * len(FATES), *map(mpq, payoffs)]

    def _find_movers(self, leader: int) -> None:
        listing, edges, sides = self.listing, self.edges, self.sides
        owners = [int(movers([each], sides[0]) != [sides[0]]) for each in listing.graph.names.options]
        owner, nodes = np.array(owners)[edges.option], len(self.leaf)
        can_lead = np.bincount(edges.source[owner == leader], minlength=nodes) > 0
        if not (is_kept := (owner == leader) | ~can_lead[edges.source]).all():
            columns = [each[is_kept] for each in edges[1:]]
            self.edges = edges = Edges(np.searchsorted(columns[0], np.arange(nodes + 1)), *columns)
            self.sights = [each._replace(told=each.told[is_kept]) for each in self.sights]
        is_new = opens_run(edges.source) | opens_run(edges.move)
        self.width = np.bincount(edges.source[is_new], minlength=nodes)
        self.edges = edges._replace(move=np.cumsum(is_new) - 1 - starts_of(self.width)[edges.source])
        self.mover = np.where(self.width > 1, np.where(can_lead, leader, 1 - leader), NOBODY)

    def _news(self, sight: Sight, budget: Budget) -> Ints:
        edges, news = self.edges, np.zeros(len(sight.told), np.int64)
        going_on = np.flatnonzero(self.leaf[edges.target] < 0)
        budget.spend(len(going_on) * (0.2 + len(sight.cells) / 50))
        told, before, after = sight.told[going_on], *(sight.view[each[going_on]] for each in edges[1:3])
        pair, firsts = numbered(told, after)
        columns = [told[firsts]]
        for cell in sight.cells:
            can_change = np.zeros(int(told.max(initial=0)) + 1, bool)
            can_change[told[cell[before] != cell[after]]] = True
            columns.append(cell[after[firsts]] * can_change[columns[0]])
        news[going_on] = numbered(*columns)[0][pair]
        return news

    def _merge_bisimilar(self, budget: Budget) -> None:
        """Hashes refine the classes until they are stable. They are then compared exactly, so no hash is trusted."""
        edges = self.edges
        position = np.arange(len(edges.source)) - edges.first[edges.source]
        labels = numbered(position, edges.move, edges.chance, *self.news)[0]
        kinds = numbered(self.leaf + 1, self.mover + 1, np.diff(edges.first), np.arange(len(self.leaf)) == ROOT)[0]
        classes, firsts = numbered(kinds)
        hashed = _mixed(labels.astype(np.uint64))
        for _ in range(_MOST_ROUNDS):
            budget.spend(30 + len(labels) / 40 + len(kinds) / 8)
            sums = np.cumsum(np.append(np.uint64(0), _mixed(hashed + classes.astype(np.uint64)[edges.target])))
            count, digests = len(firsts), np.diff(sums[edges.first]) + _mixed(classes.astype(np.uint64))
            _, firsts, classes = np.unique(digests, return_index=True, return_inverse=True)
            if len(firsts) == count:
                break
        like = firsts[classes]
        if (kinds == kinds[like]).all():
            twins = edges.first[like[edges.source]] + position
            if (labels == labels[twins]).all() and (like[edges.target] == like[edges.target[twins]]).all():
                self.like = like


def _mixed(numbers: Ints) -> Ints:
    """SplitMix."""
    numbers = numbers + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers = (numbers ^ numbers >> np.uint64(shift)) * np.uint64(factor)
    mixed: Ints = numbers ^ numbers >> np.uint64(31)
    return mixed
