"""A forest as far as it has grown, sorted into its subgames, each with its own numbers for its sequences."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from math import inf
from operator import mul
from typing import NamedTuple

import numpy as np
from gmpy2 import lcm, mpq

from ....model.limits import Budget
from ..secrets.arrays import Ints, Numbering, numbered, spread, starts_of
from ..stochastic.mdp import components
from .arena import FATES
from .forest import Forest
from .sequence_form import ZERO, Plan, SequenceForm, Treeplex

Plans = tuple[Plan, Plan]


class Subgame(NamedTuple):
    """What follows an entry is another subgame, or the complement of a leaf: see `Subgames.worths`."""

    sides: tuple[Treeplex, Treeplex]
    sequences: tuple[list[int], list[int]]
    weights: list[mpq]
    following: list[int]

    @property
    def is_contested(self) -> bool:
        return bool(self.sides[0].parents and self.sides[1].parents)

    def form(self, worths: Sequence[mpq] | dict[int, mpq]) -> SequenceForm:
        return SequenceForm(
            self.sides, self.sequences, list(map(mul, self.weights, map(worths.__getitem__, self.following)))
        )

    def outcomes(self, plans: Plans) -> dict[int, int]:
        return self.whole_weights(enumerate(plans[0][a] * plans[1][b] for a, b in zip(*self.sequences, strict=True)))

    def whole_weights(self, reached: Iterable[tuple[int, mpq]]) -> dict[int, int]:
        """For what follows some entries, each of which comes with the chance that its moves are made."""
        chances: dict[int, mpq] = {}
        for at, chance in reached:
            if chance:
                chances[self.following[at]] = chances.get(self.following[at], ZERO) + chance * self.weights[at]
        common = lcm(*(each.denominator for each in chances.values()))
        return {following: int(chance * common) for following, chance in chances.items()}


class Subgames:
    def __init__(self, forest: Forest, budget: Budget) -> None:
        self.forest, self.arena, self.count = forest, forest.arena, len(forest.is_known)
        self.is_complete = forest.is_grown and forest.arena.is_complete
        parts = [*forest.entries, *forest.frontier()]
        budget.spend(500 + sum(len(weights) for _, weights in parts) / 3)
        entries, weights = (
            np.concatenate([each for each, _ in parts], axis=1),
            np.concatenate([each for _, each in parts]),
        )
        order, games = np.argsort(entries[0], kind="stable"), np.arange(self.count + 1)
        self._entries, self._weights = entries[:, order], weights[order]
        self._first_entry = np.searchsorted(self._entries[0], games).tolist()
        self._infosets, self._first_infoset = [], []
        for side, made in enumerate(forest.infosets):
            infosets = np.concatenate(made, axis=1)
            order, old = np.argsort(infosets[0], kind="stable"), 1 + starts_of(infosets[2])
            game, parents, widths, traces = infosets[:, order]
            first, starts = np.searchsorted(game, games), starts_of(widths)
            new, renamed = 1 + starts[:-1] - starts[first[game]], np.zeros(old[-1], np.int64)
            renamed[spread(old[order], widths)[0]] = spread(new, widths)[0]
            self._entries[1 + side] = renamed[self._entries[1 + side]]
            self._infosets.append(np.stack([renamed[parents], new + widths, traces]))
            self._first_infoset.append(first.tolist())
        self._order: list[list[int]] = []

    def __getitem__(self, game: int) -> Subgame:
        start, end = self._first_entry[game : game + 2]
        mine, theirs, following = self._entries[1:4, start:end].tolist()
        return Subgame(
            (self._side(0, game), self._side(1, game)), (mine, theirs), self._weights[start:end].tolist(), following
        )

    def shape(self, game: int) -> tuple[Hashable, list[int]]:
        """Equal for subgames that differ only in what follows their entries; and that."""
        (start, end), (mine, theirs) = self._first_entry[game : game + 2], self._first_infoset
        sides = (
            self._infosets[0][:2, mine[game] : mine[game + 1]],
            self._infosets[1][:2, theirs[game] : theirs[game + 1]],
        )
        shape = sides[0].tobytes(), sides[1].tobytes(), self._entries[1:3, start:end].tobytes()
        return (*shape, self._odds[start:end].tobytes()), self._entries[3, start:end].tolist()

    @cached_property
    def _odds(self) -> Ints:
        """A number for each weight. Most are the very same object, and a fraction is slow to hash."""
        same, firsts = numbered(np.fromiter(map(id, self._weights), np.int64, len(self._weights)))
        numbers: Ints = np.array(list(map(Numbering().__getitem__, self._weights[firsts])), np.int32)[same]
        return numbers

    def _side(self, side: int, game: int) -> Treeplex:
        start, end = self._first_infoset[side][game : game + 2]
        parents, ends = self._infosets[side][:2, start:end].tolist() if start < end else ([], [])
        return Treeplex(parents, [1, *ends])

    @property
    def infosets(self) -> int:
        return sum(each.shape[1] for each in self._infosets)

    @property
    def is_sequential(self) -> bool:
        """Whether no subgame has more than one decision, so that nobody has to guess at another's move."""
        return bool(np.diff(np.sum(self._first_infoset, axis=0)).max() <= 1)

    def worths(self, unknown: mpq) -> list[mpq]:
        """A list in which whatever follows an entry finds its place, the leaves counting from the end."""
        return [*[unknown] * self.count, *reversed(self.arena.payoffs)]

    def meets(self, leaf: int) -> bool:
        return bool((self._entries[3] == ~leaf).any())

    def following(self, game: int) -> Iterator[int]:
        following = self._entries[3, self._first_entry[game] : self._first_entry[game + 1]].tolist()
        return (each for each in dict.fromkeys(following) if each >= 0)

    def in_order(self, budget: Budget) -> list[list[int]]:
        """Those that lead to each other stand together, after all else that they lead to."""
        if not self._order:
            with budget.turn(inf):
                budget.spend(len(self._weights) / 20)
                self._order = list(components([0], self.following, budget))
        return self._order

    def may_not_end(self, budget: Budget) -> bool:
        loops = (games[0] in self.following(games[-1]) or games[1:] for games in self.in_order(budget))
        return any(map(self.meets, FATES)) or any(loops)

    # The way back to lines of play.

    def entry_traces(self, game: int) -> list[int]:
        traces: list[int] = self._entries[4, self._first_entry[game] : self._first_entry[game + 1]].tolist()
        return traces

    def infoset_trace(self, side: int, game: int, infoset: int) -> int:
        return int(self._infosets[side][2, self._first_infoset[side][game] + infoset])

    @cached_property
    def _traces(self) -> Ints:
        return np.concatenate(self.forest.traces, axis=1)

    def path(self, trace: int, way: "Way | None") -> tuple[list[int], int]:
        """The edges from ROOT to a node of the subgame that the way leads to; and how many of them lead to the last
        subgame that started in plain sight."""
        positions, since = list[int](), None
        while True:
            while trace >= 0:
                trace, position = self._traces[:, trace].tolist()
                positions += [position] * (trace >= 0)
            if way is None:
                break
            if since is None and way.is_evident:
                since = len(positions)
            trace, way = way.trace + ~trace, way.before
        edges, node, path = self.arena.edges, 0, list[int]()
        for position in reversed(positions):
            path.append(int(edges.first[node]) + position)
            node = edges.target[path[-1]]
        return path, 0 if since is None else len(path) - since

    def way_to(self, goal: int) -> "Way | None":
        ways: dict[int, Way | None] = {0: None}
        for game in (games := [0]):  # which grows as it is read
            for following, trace in zip(self[game].following, self.entry_traces(game), strict=True):
                if following >= 0 and following not in ways:
                    ways[following] = Way(following, trace, ways[game])
                    games.append(following)
            if goal in ways:
                break
        return ways[goal]


class Way(NamedTuple):
    """To a subgame, by an entry of the one before."""

    game: int
    trace: int
    before: "Way | None"
    is_evident: bool = False
