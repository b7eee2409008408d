"""A side's plans as its decisions, the likeliest first, each with all that the side has learnt on the way to it."""

from collections.abc import Callable, Hashable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from ....model.limits import Budget
from ..secrets.arrays import Ints, Numbering, numbered
from .sequence_form import Plan
from .subgames import Subgames, Way

PlanOf = Callable[[int, int], Plan | None]  # a side, in a subgame
_UNLIKELY = 1e-9  # for a move of the other side that its own plan never makes
_Choice = tuple[int, dict[int, mpq]]


class Reached(NamedTuple):
    likelihood: float
    side: int
    path: list[int]  # the edges of one line of play to it
    since: int  # how many of them lead to the last situation in which what the side saw was all that mattered
    chances: dict[int, mpq]  # of the moves that are ever made, by their position


class Doubt(NamedTuple):
    """What else a side might have learnt from a move."""

    others: tuple[int, ...]  # a node that looks different for each cell that could, for all that it was told
    is_rolled: bool  # it might have been told of another roll


class Adviser:
    def __init__(self, subgames: Subgames, side: int, budget: Budget) -> None:
        self._subgames, self._side, self._budget, arena = subgames, side, budget, subgames.arena
        self._arena, self._edges, self._sight = arena, arena.edges, arena.sights[side]
        self._doubts: dict[tuple[int, ...], tuple[Ints, Doubt]] = {}
        moves, options = Numbering(), arena.listing.graph.names.options.keys_in_order
        game, seat = arena.listing.situation(2)[0] if options[1:] else None, (arena.sides[side], arena.sides[0])
        self._moves = np.array([-1, *(moves[game and game.told(each, (), *seat)] for each in options[1:])])
        budget.spend(len(arena.like) / 5)
        look, _ = numbered(self._sight.view, arena.mover + 1)
        kinds = numbered(look, arena.like)[1]  # a node for each look of each class
        self._is_evident = (np.bincount(look[kinds]) == 1)[look]
        self._starts = kinds[subgames.forest.game_at[arena.like[kinds]] >= 0]

    def decisions(self, plan: PlanOf) -> Iterator[Reached]:
        """Those that the side's own plans can lead to. Where a subgame starts in plain sight, it is told only once."""
        subgames, side, order, visited = self._subgames, self._side, count(1), set[Hashable]()
        queue: list[tuple[float, int, Way | None, _Choice | None]] = [(-1.0, 0, None, None)]
        while queue:
            likelihood, _, way, choice = heappop(queue)
            if (game := way.game if way else 0) in visited and not choice:
                continue
            path, since = subgames.path(subgames.infoset_trace(side, game, choice[0]) if choice else 0, way)
            self._budget.spend(10 + 3 * len(path))
            if choice:
                yield Reached(-likelihood, side, path, since, choice[1])
                continue
            name: Hashable = game
            if way and subgames.forest.is_known[game] and self._is_evident[self._edges.target[path[-1]]]:
                way = way._replace(is_evident=True)
            elif way:
                name = game, *self._knowledge(path, since)
            if name not in visited and (mine := plan(side, game)):
                visited.add(name)
                for mass, onward, each in self._within(way, mine, plan(1 - side, game)):
                    # Rounding keeps a slip in the last digit from putting a decision before its cause.
                    heappush(queue, (float(f"{likelihood * mass:.6g}"), next(order), onward, each))

    def _within(
        self, way: Way | None, mine: Plan, theirs: Plan | None
    ) -> list[tuple[float, Way | None, _Choice | None]]:
        """The decisions of a subgame and the ways out of it, each with its chance."""
        subgames, side, game = self._subgames, self._side, way.game if way else 0
        part, is_setup = subgames[game], not way and len(self._arena.listing.openings) > 1
        self._budget.spend(30 + 2 * len(part.weights) + len(mine))
        own, masses, exits = part.sides[side], [0.0] * len(mine), dict[int, list[tuple[float, int]]]()
        entries = part.sequences[side], part.sequences[1 - side], part.weights, part.following
        for sequence, other, weight, following, trace in zip(*entries, subgames.entry_traces(game), strict=True):
            # The other side needs no reply to choices of the set-up that are not made.
            if mine[sequence] and not (is_setup and theirs and not theirs[other]):
                mass = float(mine[sequence] * weight) * (float(theirs[other] or _UNLIKELY) if theirs else 1)
                masses[sequence] += mass
                if following >= 0:
                    exits.setdefault(following, []).append((mass, trace))
        found: list[tuple[float, Way | None, _Choice | None]] = []
        for infoset, parent in reversed(list(enumerate(own.parents))):
            masses[parent] += (mass := sum(masses[move] for move in own.moves(infoset)))
            if mine[parent] and not is_setup:
                chances = {at: mine[move] / mine[parent] for at, move in enumerate(own.moves(infoset)) if mine[move]}
                found.append((mass, way, (infoset, chances)))
        found.reverse()
        for following, ways in exits.items():
            ways.sort(reverse=True)
            ways[0] = sum(mass for mass, _ in ways), ways[0][1]
            found += [(mass, Way(following, trace, way), None) for mass, trace in ways]
        return found

    def _knowledge(self, path: list[int], since: int) -> list[int]:
        """The node that it starts from, and then by turns what is told and what is seen."""
        edges, (told, view, _), own = self._edges, self._sight, path[since:]
        known: list[int] = np.stack([told[own], view[edges.target[own]]], axis=1).ravel().tolist()
        return [*edges.source[own[:1]].tolist(), *known]

    def doubts(self, path: list[int], since: int) -> Iterator[Doubt]:
        """For each edge from that one on."""
        edges, (told, view, cells), known = self._edges, self._sight, self._knowledge(path, since)
        nodes = np.array(known[:1])
        for step, edge in enumerate(path[since:]):
            if (key := tuple(known[: 2 * step + 3])) not in self._doubts:
                out = edges.out_of(nodes)[0]
                self._budget.spend(80 + len(out) * (0.1 + len(cells) / 100))
                # The choices of the set-up are no news.
                is_alike = edges.move[out] == edges.move[edge] if edge == path[0] else told[out] == told[edge]
                targets = np.unique(edges.target[out[is_alike]])
                targets = targets[self._arena.leaf[targets] < 0]
                is_rolled = (self._moves[edges.option[out]] == self._moves[edges.option[edge]])[~is_alike].any()
                doubt = Doubt(self._unlike(key[-1], targets), bool(is_rolled))
                self._doubts[key] = targets[view[targets] == key[-1]], doubt
            nodes, doubt = self._doubts[key]
            yield doubt

    def _unlike(self, view: int, nodes: Ints) -> tuple[int, ...]:
        """One of the nodes for each cell that can look different there."""
        differs = self._sight.cells[:, self._sight.view[nodes]] != self._sight.cells[:, [view]]
        return tuple(nodes[np.unique(differs.argmax(axis=1)[differs.any(axis=1)])].tolist())

    def stale(self, node: int) -> tuple[int, ...]:
        """Nodes that start the same subgame as this one, if the cells in which they agree rule out all others."""
        (_, view, cells), like, starts = self._sight, self._arena.like, self._starts
        self._budget.spend(20 + len(starts) / 500)
        if len(twins := starts[like[starts] == like[node]]) < 2:
            return ()
        rivals = starts[(like[starts] != like[node]) & (self._arena.mover[starts] == self._arena.mover[node])]
        for cell in cells[(cells[:, view[twins]] == cells[:, [view[node]]]).all(axis=1)]:
            self._budget.spend(5 + len(rivals) / 200)
            rivals = rivals[cell[view[rivals]] == cell[view[node]]]
        return () if len(rivals) else self._unlike(view[node], twins)
