"""Every situation of a game with secrets, as arrays of edges, and what each side learns from them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from ....executor.compiler.values import Unsupported
from ....executor.game import Game, Option, State
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.secrets import Side
from ....model.witness import Line
from ..stochastic.mdp import ROOT
from ..stochastic.unfolding import Opening
from .arrays import Ints, Numbering, numbered, opens_run, spread
from .lister import Lister


class Edges(NamedTuple):
    """One for each result of each move, node by node. A situation's node is 2 more than its number.

    The moves of ROOT are the openings. Those of any other node are its menu. A node that is not listed yet has none.
    """

    first: Ints  # of each node; and last, their number
    source: Ints
    target: Ints
    move: Ints
    option: Ints  # this and the next two are numbers that the listing's `names` give
    faces: Ints
    chance: Ints

    def out_of(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Their edges, each with the position of its node."""
        return spread(self.first[nodes], self.first[nodes + 1] - self.first[nodes])


class Sight(NamedTuple):
    """What one side learns from each edge. View 0 is of where play has ended or halted, or is not listed yet."""

    told: Ints  # for each edge
    view: Ints  # for each node
    cells: Ints  # a column for each view, and a row for each cell that varies


class _Snapshot(NamedTuple):
    graph: Lister
    expanded: int
    edges: Edges
    menus: Numbering
    menu_of: list[int]
    sights: dict[tuple[Side, Side], Sight]


class SecretListing:
    """`graph` is replaced by a native one once the game proves large, so no number of a node may be kept till then."""

    def __init__(self, rulebook: Rulebook, openings: Callable[[Budget], Iterable[Opening]]) -> None:
        self.rulebook = rulebook
        self.graph = self._plain = Lister(rulebook)
        self.openings: list[Opening] = []
        self._all_openings = openings
        self._starts: list[list[int]] = []  # the nodes that each opening leads to
        self._worked = 0.0  # in Python, while native code has not been tried
        self._taken: _Snapshot | None = None

    @property
    def has_starts(self) -> bool:
        return self.graph.has_starts

    @property
    def complete(self) -> bool:
        return self.graph.complete

    @property
    def expanded(self) -> int:
        return self.graph.expanded

    def explore(self, budget: Budget) -> None:
        """Raises NoValue; or Unfinished, after which it can go on where it stopped."""
        if not self.has_starts:
            for opening in islice(self._all_openings(budget), len(self.openings), None):
                self._lay_out(opening, budget)
            self.graph.close_starts()
        while not self.complete:
            before, tuning = budget.spent, budget.tuning
            try:
                if self._worked >= tuning.native_after and budget.allowed > tuning.native_room:
                    self._go_native(budget)
                self.graph.advance(budget)
            except Unsupported:
                self.graph = self._plain
            finally:
                self._worked += budget.spent - before

    def _go_native(self, budget: Budget) -> None:
        from .native_lister import NativeLister  # it imports wasmtime

        self._worked = -inf
        with budget.turn(inf), suppress(RecursionError):
            self.graph = NativeLister(self._plain, budget)

    def _lay_out(self, opening: Opening, budget: Budget) -> None:
        if len(self._starts) == len(self.openings):
            self._starts.append([])
        for roll in opening.rolls[len(self._starts[-1]) :]:
            budget.spend(15 + len(roll) + len(opening.choices))
            self.graph.hold(budget)
            self._starts[-1].append(self.graph.add_start(Game(self.rulebook, {**opening.choices, **roll}, budget)) + 2)
        self.openings.append(opening)

    def situation(self, node: int) -> tuple[Game, State]:
        return self.graph.at(int(node) - 2, Budget())

    def edges(self, budget: Budget) -> Edges:
        earlier, snapshot = self._taken, self._snapshot
        budget.spent += (len(snapshot.edges.source) / 5 + len(snapshot.menu_of) / 2) * (snapshot is not earlier)
        return snapshot.edges

    @property
    def menus(self) -> Numbering:
        """Each is the options that some situation offers."""
        return self._snapshot.menus

    @property
    def menu_of(self) -> list[int]:
        """For each node that is listed."""
        return self._snapshot.menu_of

    @property
    def _snapshot(self) -> _Snapshot:
        if self._taken is None or self._taken[:2] != (self.graph, self.expanded):
            edges = self._flattened()
            is_new = (opens_run(edges.source) | opens_run(edges.move)) & (edges.source != ROOT)
            ends = 4 * np.searchsorted(edges.source[is_new], np.arange(self.expanded + 3))
            offers, menus = edges.option[is_new].astype(np.int32).tobytes(), Numbering(b"")
            menu_of = [menus[offers[start:end]] for start, end in pairwise(ends.tolist())]
            options: list[Option] = self.graph.names.options.keys_in_order
            spelt = Numbering(*(tuple([options[at] for at in memoryview(each).cast("i")]) for each in menus))
            self._taken = _Snapshot(self.graph, self.expanded, edges, spelt, menu_of, {})
        return self._taken

    def _flattened(self) -> Edges:
        counts, played = [len(each) for each in self._starts], self.graph.edges()
        dealt = np.zeros((6, sum(counts)), np.int32)
        dealt[1], dealt[2] = [*chain(*self._starts)], np.repeat(np.arange(len(counts)), counts)
        dealt[5] = np.repeat([self.graph.names.chances[1, count] for count in counts], counts)
        played[:2] += 2
        columns = np.concatenate([dealt, played], axis=1)
        return Edges(np.searchsorted(columns[0], np.arange(len(self.graph.states) + 3)), *columns)

    def told(self, side: Side, player: Side, budget: Budget) -> Ints:
        """For each edge, a number for what the side is told: 0 at ROOT. A move with no `by` is `player`'s."""
        edges, games, told = self.edges(budget), self._plain.games, Numbering(0)
        options, faces, _ = (each.keys_in_order for each in self.graph.names)
        event, firsts = numbered(edges.option, edges.faces)
        budget.spent += len(event) / 10 + 2 * len(firsts)
        events = zip(edges.option[firsts].tolist(), edges.faces[firsts].tolist(), strict=True)
        tellings = [told[each and games[0].told(options[each], faces[roll], side, player)] for each, roll in events]
        numbers: Ints = np.array(tellings, np.int32)[event]
        return numbers

    def sight(self, side: Side, player: Side, budget: Budget) -> Sight:
        """Raises UndefinedView."""
        self.edges(budget)
        if (side, player) not in (sights := self._snapshot.sights):
            seen, cells = self.graph.views(side, budget)
            varying = np.pad(cells[(cells != cells[:, :1]).any(axis=1)] + 1, ((0, 0), (1, 0)))
            view = np.concatenate([[0, 0], seen, np.zeros(len(self.graph.states) - self.expanded, np.int32)])
            sights[side, player] = Sight(self.told(side, player, budget), view, varying)
        return sights[side, player]

    def line_along(self, edges: Edges, path: Sequence[int]) -> Line:
        """From edges of which the first leaves ROOT."""
        game, (options, faces, _) = self.situation(edges.target[path[0]])[0], self.graph.names
        steps = ((options.keys_in_order[edges.option[at]], faces.keys_in_order[edges.faces[at]]) for at in path[1:])
        return Line(game.setup, tuple(game.move(*each) for each in steps))
