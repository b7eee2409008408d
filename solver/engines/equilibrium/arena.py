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
from ..secrets.arrays import Ints, Numbering, alike_runs, numbered, opens_run, starts_of
from ..secrets.listing import Edges, SecretListing, Sight
from ..stochastic.mdp import ROOT
from ..stochastic.unfolding import HALTED
from .rolls import merged_rolls
from .seats import movers

NOBODY = -1
FAULTY, STUCK, UNLISTED = FATES = range(3)  # the leaves that have no payoff
_NOT_A_SIDE = ""
_MOST_ROUNDS = 300


class Arena:
    """Side 0 is the player. Where both can move, the side `leader` does. Raises UndefinedSubject.

    For each node, `leaf` is its place in `payoffs`, or below 0 if play goes on. Its `mover` has `width` moves.
    `in_listing` has the listing's number for each edge, and `stands` says which of the listing's stands for which.
    """

    def __init__(
        self, listing: SecretListing, subject: Expr, sides: Sequence[Side], leader: int, budget: Budget
    ) -> None:
        self.listing, self.subject, self.sides = listing, subject, sides
        self.is_complete, self.listed = listing.complete, (listing.graph, listing.expanded)
        self.edges = listing.edges(budget)
        self.sights = [listing.sight(side, sides[0], budget) for side in sides]
        self._find_leaves(subject, budget)
        self.may_cut = budget.tuning.cuts_subgames
        chances = Numbering()
        same = np.array([chances[mpq(*each)] for each in listing.graph.names.chances], np.int32)
        self.edges = self.edges._replace(chance=same[self.edges.chance])
        self.in_listing = self.stands = np.arange(len(self.edges.source))
        if self.may_cut and any(action.open_rolls for action in listing.rulebook.actions.values()):
            self._merge_rolls(chances, budget)
        self._find_movers(leader)
        self.chances = np.array(chances.keys_in_order, object)
        self.news = [self._news(each, budget) for each in self.sights]
        self.like = np.arange(len(self.leaf))  # the node that stands for each
        if self.may_cut:
            self._merge_bisimilar(budget)

    def _find_leaves(self, subject: Expr, budget: Budget) -> None:
        graph = self.listing.graph
        positions, payoffs = graph.payoffs(subject, budget)
        self.leaf = leaf = np.full(len(graph.states) + 2, -1)
        leaf[HALTED], leaf[graph.expanded + 2 :], leaf[np.array(graph.stuck, int) + 2] = FAULTY, UNLISTED, STUCK
        leaf[graph.endings() + 2] = len(FATES) + positions
        self.payoffs = [*[mpq(0)] * len(FATES), *map(mpq, payoffs)]

    def _merge_rolls(self, chances: Numbering, budget: Budget) -> None:
        listing, edges = self.listing, self.edges
        is_open = [
            bool(each.action and listing.rulebook.actions[each.action].open_rolls)
            for each in listing.graph.names.options
        ]
        public = listing.told(None, _NOT_A_SIDE, budget) * (np.array(is_open)[edges.option] & (edges.target != HALTED))
        budget.spend(len(self.leaf) / 5 + np.count_nonzero(public))
        self.stands, chance = merged_rolls(edges, public, self.sights, chances)
        self.edges = edges._replace(chance=chance)
        self._keep(self.stands == self.in_listing)

    def _keep(self, is_kept: Ints) -> Edges:
        if not is_kept.all():
            columns = [each[is_kept] for each in self.edges[1:]]
            self.edges = Edges(np.searchsorted(columns[0], np.arange(len(self.leaf) + 1)), *columns)
            self.sights = [each._replace(told=each.told[is_kept]) for each in self.sights]
            self.in_listing = self.in_listing[is_kept]
        return self.edges

    def _find_movers(self, leader: int) -> None:
        listing, edges, sides = self.listing, self.edges, self.sides
        owners = [int(movers([each], sides[0]) != [sides[0]]) for each in listing.graph.names.options]
        owner, nodes = np.array(owners)[edges.option], len(self.leaf)
        can_lead = np.bincount(edges.source[owner == leader], minlength=nodes) > 0
        edges = self._keep((owner == leader) | ~can_lead[edges.source])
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
        """Classes are split by what their edges lead to, until none is."""
        edges = self.edges
        labels = numbered(edges.move, edges.chance, *self.news)[0]
        classes, firsts = numbered(self.leaf + 1, self.mover + 1, np.arange(len(self.leaf)) == ROOT)
        for _ in range(_MOST_ROUNDS):
            budget.spend(100 + len(labels) / 12 + len(classes) / 4)
            count = len(firsts)
            classes, firsts = numbered(classes, alike_runs(edges.first, labels * count + classes[edges.target]))
            if len(firsts) == count:
                self.like = firsts[classes]
                return
