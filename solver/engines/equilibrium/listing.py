"""Every situation of a game with secrets, with the rolls kept apart that a side can tell apart, and what each sees."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from ....executor.game import Game, Option, State
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.secrets import Side
from ....model.undefined import Fault, Halted
from ....model.witness import Line
from ..explicit.state_graph import FAULT, StateGraph
from ..stochastic.mdp import ROOT
from ..stochastic.unfolding import HALTED, NoValue, Opening, takeable
from .arrays import Ints, numbered, spread, starts_of

_EDGE_BYTES = 200  # with all that is worked out from them


class Numbering(dict[Any, int]):
    """Gives each key the next number when it is first asked for."""

    def __init__(self, *keys: Hashable) -> None:
        super().__init__((key, at) for at, key in enumerate(keys))
        self.keys_in_order: list[Any] = list(keys)

    def __missing__(self, key: Hashable) -> int:
        self[key] = number = len(self)
        self.keys_in_order.append(key)
        return number


class UndefinedView(NoValue):
    def __init__(self, line: Line, name: str) -> None:
        super().__init__(line)
        self.name = name


class Edges(NamedTuple):
    """One for each result of each move, node by node. A situation's node is 2 more than its number.

    The moves of ROOT are the openings. Those of any other node are its menu. A node that is not listed yet has none.
    """

    first: Ints  # of each node; and last, their number
    source: Ints
    target: Ints
    move: Ints
    option: Ints  # this and the next two are numbers that the listing gives
    faces: Ints
    chance: Ints

    def out_of(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Their edges, each with the position of its node."""
        return spread(self.first[nodes], self.first[nodes + 1] - self.first[nodes])


class Sight(NamedTuple):
    """What one side learns from each edge. Nothing is seen where play stops, or is not listed yet."""

    told: Ints  # for each edge
    view: Ints  # for each node
    cells: Ints  # a column for each view, and a row for each cell that varies


class Listing(StateGraph):
    def __init__(self, rulebook: Rulebook, openings: Callable[[Budget], Iterable[Opening]]) -> None:
        super().__init__(rulebook)
        self.openings: list[Opening] = []
        self.menus = Numbering(())  # the moves that a situation offers
        self.menu_of = array("i", [0, 0])  # each node that is listed
        self.options = Numbering(Option(""))
        self.faces = Numbering(())
        self.chances = Numbering((1, 1))  # each a weight and a sum of weights
        self._all_openings = openings
        self._starts: list[list[int]] = []  # the nodes that each opening leads to
        self._is_takeable = array("b")  # each move
        self._rolled = array("i")  # for each result of a chance node, its faces and its chance
        self._views: dict[Side, tuple[Numbering, array[int]]] = {}
        self._edges: tuple[int, Edges] | None = None

    def explore(self, budget: Budget) -> None:
        """Raises NoValue; or Unfinished, after which it can go on where it stopped."""
        if not self.has_starts:
            for opening in islice(self._all_openings(budget), len(self.openings), None):
                self._lay_out(opening, budget)
            self.close_starts()
        while not self.complete:
            if not self.expanded % 64:
                self._hold(budget)
            legal = self.expand(budget)
            moves = takeable(legal)
            self.menu_of.append(self.menus[tuple(moves)])
            self._is_takeable.extend(
                [1] * len(legal) if len(moves) == len(legal) else [each in moves for each in legal]
            )

    def _hold(self, budget: Budget) -> None:
        budget.hold(self, 2 * self.bytes + _EDGE_BYTES * (len(self._moves) + len(self._results)), len(self.states))

    def _lay_out(self, opening: Opening, budget: Budget) -> None:
        if len(self._starts) == len(self.openings):
            self._starts.append([])
        for roll in opening.rolls[len(self._starts[-1]) :]:
            budget.spend(15 + len(roll) + len(opening.choices))
            self._hold(budget)
            self._starts[-1].append(self.add_start(Game(self.rulebook, {**opening.choices, **roll}, budget)) + 2)
        self.openings.append(opening)

    def _follow(self, situation: int, option: Option, budget: Budget) -> int:
        game = self.games[situation]
        outcomes, numbers, nodes = game.told_outcomes(self.states[situation], option), self._numbers[game], []
        budget.spend(2 + len(outcomes) * self._result_work)
        for after, _, faces in outcomes:
            if isinstance(after, Fault):
                node: int | None = FAULT
                if after not in self.faults:
                    self.faults[after] = self.line(situation, game.move(option, faces))
            elif (node := numbers.get(after)) is None:
                node = numbers[after] = self._add(game, after, situation)
            assert node is not None
            nodes.append(node)
        if len(nodes) == 1 and not faces:
            return nodes[0]
        total = sum(weights := tuple([weight for _, weight, _ in outcomes]))
        for _, weight, faces in outcomes:
            self._rolled.extend((self.faces[faces], self.chances[weight, total] if weight < total else 0))
        return self._chance_node(nodes, weights)

    def situation(self, node: int) -> tuple[Game, State]:
        return self.games[node - 2], self.states[node - 2]

    def fractions(self) -> list[mpq]:
        return [mpq(*each) for each in self.chances]

    def edges(self, budget: Budget) -> Edges:
        if self._edges is None or self._edges[0] != self.expanded:
            budget.spend((len(self._moves) + len(self._results)) / 5)
            self._edges = self.expanded, self._flattened()
        return self._edges[1]

    def _flattened(self) -> Edges:
        menus, sizes = np.array(self.menu_of), np.array([len(each) for each in self.menus])
        options = np.array([self.options[each] for each in chain(*self.menus)], np.int64)
        place, source = spread(starts_of(sizes)[menus], sizes[menus])
        move, option = place - starts_of(sizes)[menus][source], options[place]
        ends = np.array(self._moves)[np.array(self._is_takeable, bool)]
        # A move with no roll is a chance node of its own, after the real ones.
        is_rolled, first = ends < FAULT, np.array(self._first_result)
        node = np.where(is_rolled, FAULT - 1 - ends, -1)
        own = len(self._results) + np.arange(len(ends))
        at, of = spread(np.where(is_rolled, first[node], own), np.where(is_rolled, first[node + 1] - first[node], 1))
        rolled = np.concatenate([np.array(self._rolled).reshape(-1, 2), np.zeros((len(ends), 2), np.int32)])[at]
        played = source[of], np.concatenate([self._results, ends])[at] + 2, move[of], option[of], *rolled.T
        counts = [len(each) for each in self._starts]
        none = np.zeros(sum(counts), np.int64)
        chances = np.repeat([self.chances[1, count] for count in counts], counts)
        dealt = (
            none + ROOT,
            np.array([*chain(*self._starts)]),
            np.repeat(np.arange(len(counts)), counts),
            none,
            none,
            chances,
        )
        columns = [np.concatenate(each).astype(np.int64) for each in zip(dealt, played, strict=True)]
        return Edges(np.searchsorted(columns[0], np.arange(len(self.states) + 3)), *columns)

    def sight(self, side: Side, player: Side, budget: Budget) -> Sight:
        """A move with no `by` is `player`'s."""
        views, seen = self._views.setdefault(side, (Numbering(None), array("i", [0, 0])))
        for node in range(len(seen), len(self.menu_of)):
            game, state = self.situation(node)
            game.budget = budget
            budget.spend(self._result_work + 2)
            try:
                seen.append(views[game.seen(state, side)] if self.menu_of[node] or not game.ended(state) else 0)
            except Halted as halted:
                raise UndefinedView(self.line(node - 2), halted.fault.id) from None
        edges, options, faces, told = self.edges(budget), list(self.options), list(self.faces), Numbering()
        budget.spend(len(edges.source) / 10 + len(views) * self._result_work)
        event, firsts = numbered(edges.option, edges.faces)
        events = zip(edges.option[firsts].tolist(), edges.faces[firsts].tolist(), strict=True)
        tellings = [
            told[option and self.games[0].told(options[option], faces[roll], side, player)] for option, roll in events
        ]
        codes = (list(map(Numbering(()).__getitem__, column)) for column in zip(*islice(views, 1, None), strict=True))
        cells = np.array([[0, *each] for each in codes if max(each) > 1], np.int32).reshape(-1, len(views))
        view = np.concatenate([seen, np.zeros(len(self.states) - self.expanded, np.int32)])
        return Sight(np.array(tellings, np.int64)[event], view, cells)

    def line_along(self, edges: Edges, path: Sequence[int]) -> Line:
        """From edges of which the first leaves ROOT."""
        assert edges.target[path[0]] != HALTED
        game = self.games[edges.target[path[0]] - 2]
        options, faces = self.options.keys_in_order, self.faces.keys_in_order
        return Line(game.setup, tuple(game.move(options[edges.option[at]], faces[edges.faces[at]]) for at in path[1:]))
