"""A side's plans as its decisions, the likeliest first, each with all that the side has learnt on the way to it."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from ....model.limits import Budget
from .arena import Arena
from .arrays import Ints, numbered
from .sequence_form import Plan
from .subgames import Subgames, Way

_UNLIKELY = 1e-9  # for a move of the other side that its own plan never makes


class Decision(NamedTuple):
    likelihood: float
    path: list[int]  # the edges of one line of play to it
    since: int  # how many of them lead to the last situation that was common knowledge
    chances: dict[int, mpq]  # of the moves that are ever made, by their position


def decisions(
    subgames: Subgames, plan: Callable[[int, int], Plan | None], side: int, budget: Budget
) -> Iterator[Decision]:
    """Those that the side's own plans can lead to. A subgame that starts in one situation is told only once."""
    order, visited = count(), set[int]()
    queue: list[tuple[float, int, Way | None, tuple[int, dict[int, mpq]] | None]] = [(-1.0, 0, None, None)]
    while queue:
        likelihood, _, way, decision = heappop(queue)
        game, is_setup = way.game if way else 0, not way and len(subgames.arena.listing.openings) > 1
        if decision:
            path, since = subgames.path(subgames.infoset_trace(side, game, decision[0]), way)
            yield Decision(-likelihood, path, since, decision[1])
            continue
        if game in visited or (mine := plan(side, game)) is None:
            continue
        visited |= {game} if subgames.forest.is_known[game] else set()
        part, theirs = subgames[game], plan(1 - side, game)
        budget.spend(30 + len(part.weights) + len(mine))
        own, masses, ways = part.sides[side], [0.0] * len(mine), dict[int, tuple[float, int]]()
        entries = (
            part.sequences[side],
            part.sequences[1 - side],
            part.weights,
            part.following,
            subgames.entry_traces(game),
        )
        for sequence, other, weight, following, trace in zip(*entries, strict=True):
            # The other side does not make the choices of the set-up, and needs no reply to those that are not made.
            if mine[sequence] and not (is_setup and theirs and not theirs[other]):
                mass = float(mine[sequence] * weight * ((theirs[other] or _UNLIKELY) if theirs else 1))
                masses[sequence] += mass
                if following >= 0:
                    before, first = ways.get(following, (0.0, trace))
                    ways[following] = before + mass, trace if mass > before else first
        found = []
        for infoset, parent in reversed(list(enumerate(own.parents))):
            masses[parent] += (mass := sum(masses[move] for move in own.moves(infoset)))
            if mine[parent] and not is_setup:
                chances = {at: mine[move] / mine[parent] for at, move in enumerate(own.moves(infoset)) if mine[move]}
                found.append((_roughly(likelihood * mass), (infoset, chances)))
        for mass, decision in reversed(found):
            heappush(queue, (mass, next(order), way, decision))
        for following, (mass, trace) in ways.items():
            heappush(queue, (_roughly(likelihood * mass), next(order), Way(following, trace, way), None))


def _roughly(likelihood: float) -> float:
    """So that no slip in the last digit puts a decision before its cause."""
    return float(f"{likelihood:.6g}")


class Doubts:
    """The situations that one side is unsure among, along the lines of play that it is asked about."""

    def __init__(self, arena: Arena, side: int) -> None:
        self._edges, self._sight, self._leaf = arena.edges, arena.sights[side], arena.leaf
        self._known: dict[tuple[int, ...], tuple[Ints, list[int]]] = {}

    def along(self, path: list[int], since: int, budget: Budget) -> Iterator[list[int]]:
        """For each edge from that one on: nodes that it might have led to for all that the side was told, one for each
        cell that would have looked different there."""
        edges, (told, view, cells) = self._edges, self._sight
        key: tuple[int, ...] = (int(edges.source[path[since]]),) if since < len(path) else ()
        nodes = np.array(key)
        for edge in path[since:]:
            key += int(told[edge]), int(seen := view[edges.target[edge]])
            if key not in self._known:
                out = edges.out_of(nodes)[0]
                budget.spend(60 + len(out) * (0.1 + len(cells) / 100))
                # The choices of the set-up are no news.
                is_alike = edges.move[out] == edges.move[edge] if edge == path[0] else told[out] == told[edge]
                targets = np.unique(edges.target[out[is_alike]])
                targets = targets[self._leaf[targets] < 0]
                others = targets[numbered(view[targets])[1]]
                differs = cells[:, view[others]] != cells[:, [seen]]
                unlike = others[np.unique(differs.argmax(axis=1)[differs.any(axis=1)])]
                self._known[key] = targets[view[targets] == seen], unlike.tolist()
            nodes, unlike = self._known[key]
            yield unlike
