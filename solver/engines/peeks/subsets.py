"""Two lines of play that a side cannot tell apart, after which its legal moves differ.

A subset construction finds them: it lists the sets of situations that the side can be unsure among. Those are far
fewer than its information sets, and they come to an end even where play loops.
"""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from ....executor.game import Game
from ....model.limits import Budget
from ....model.secrets import Side
from ....model.witness import Line
from ..secrets.arrays import Numbering, numbered
from ..secrets.listing import SecretListing
from ..stochastic.mdp import ROOT

_SET_BYTES, _MEMBER_BYTES = 600, 120


class Clash(NamedTuple):
    side: Side
    lines: tuple[Line, Line]  # as short as any; the first ends with a legal move that the second lacks


def clash(
    listing: SecretListing, side: Side, player: Side, budget: Budget, among: Container[str] | None = None
) -> Clash | None:
    """Among the situations that are listed so far. A move with no `by` is `player`'s. `among` names actions."""
    owned = Numbering()
    owns = (Game.own_options([each for each in menu if not each.fault], side, player) for menu in listing.menus)
    menus = [owned[frozenset(each for each in own if among is None or each.action in among)] for own in owns]
    if not listing.has_starts or len(owned) == 1:
        return None
    sight, edges = listing.sight(side, player, budget), listing.edges(budget)
    playing, own = np.flatnonzero(sight.view[edges.target]), np.array(menus)[np.array(listing.menu_of)]
    budget.spend(len(playing) / 4)
    before, after = edges.source[playing], edges.target[playing]
    last_step, firsts = numbered(sight.view[before], sight.told[playing], sight.view[after])
    if (own[after] == own[after[firsts]][last_step]).all():
        return None  # what it has learnt from the last move is enough
    first, targets, menu = edges.first.tolist(), edges.target.tolist(), own.tolist()
    news = np.where(sight.view[edges.target], numbered(sight.told, sight.view[edges.target])[0], -1).tolist()
    # Each set gives the edge to each of its nodes, and comes with the position of the set before it.
    found: list[tuple[dict[int, int], int]] = [({ROOT: -1}, -1)]
    known, size = set[frozenset[int]](), 0

    def line(at: int, node: int) -> Line:
        path = []
        while at > 0:
            path.append(found[at][0][node])
            at, node = found[at][1], int(edges.source[path[-1]])
        return listing.line_along(edges, path[::-1])

    for at, (nodes, _) in enumerate(found):  # which grows as it is read
        if len(kinds := {menu[node]: node for node in nodes}) > 1:
            moves = list(owned)
            most, other, *_ = sorted(kinds, key=lambda each: -len(moves[each]))
            return Clash(side, (line(at, kinds[most]), line(at, kinds[other])))
        following: dict[int, dict[int, int]] = {}
        for node in nodes:
            budget.spend(2 + (first[node + 1] - first[node]) / 2)
            for edge in range(first[node], first[node + 1]):
                if news[edge] >= 0:
                    following.setdefault(news[edge], {}).setdefault(targets[edge], edge)
        for each in following.values():
            if (key := frozenset(each)) not in known:
                known.add(key)
                found.append((each, at))
                size += _SET_BYTES + _MEMBER_BYTES * len(each)
        budget.hold(line, size)  # for as long as this search lives
    return None
