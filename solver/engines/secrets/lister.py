"""Lists the situations of a game with secrets in Python, keeping the rolls apart that a side can tell apart."""

from array import array
from itertools import islice
from typing import NamedTuple

import numpy as np

from ....executor.game import Game, Option, State
from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.secrets import Side
from ....model.undefined import Fault, Halted, Undefined
from ....model.values import Value
from ....model.witness import Line
from ..explicit.state_graph import FAULT, StateGraph
from ..stochastic.unfolding import NoValue, UndefinedSubject, offered
from .arrays import Ints, Numbering

EDGE_BYTES = 250  # with all that is worked out from them
_AT_A_TIME = 32  # situations


class Names(NamedTuple):
    """The numbers under which edges bear these."""

    options: Numbering
    faces: Numbering
    chances: Numbering  # each a weight and a sum of weights


class UndefinedView(NoValue):
    def __init__(self, line: Line, name: str) -> None:
        super().__init__(line)
        self.name = name


class Lister(StateGraph):
    """It keeps edges in place of moves and chance nodes."""

    def __init__(self, rulebook: Rulebook) -> None:
        super().__init__(rulebook)
        self.names = Names(Numbering(Option("")), Numbering(()), Numbering((1, 1)))
        self._rows = array("i")
        self._views: dict[Side, tuple[Numbering, array[int]]] = {}

    def at(self, situation: int, budget: Budget) -> tuple[Game, State]:
        game = self.games[situation]
        game.budget = budget
        return game, self.states[situation]

    def hold(self, budget: Budget) -> None:
        budget.hold(self, 2 * self.bytes + EDGE_BYTES * len(self._rows) // 6, len(self.states))

    def advance(self, budget: Budget) -> None:
        self.hold(budget)
        for _ in range(min(_AT_A_TIME, len(self.states) - self.expanded)):
            self._expand(self.expanded, budget)
            self.expanded += 1

    def _expand(self, situation: int, budget: Budget) -> None:
        (game, state), (options, faces, chances), rows = self.at(situation, budget), self.names, list[int]()
        budget.spend(8)
        menu, numbers = offered(game, state), self._numbers[game]
        for move, option in enumerate(menu):
            outcomes = game.told_outcomes(state, option)
            budget.spend(3 + len(outcomes) * self._result_work)
            self.used_actions.setdefault(option.action, situation)
            total = sum([weight for _, weight, _ in outcomes])
            for after, weight, roll in outcomes:
                if (target := FAULT if isinstance(after, Fault) else numbers.get(after)) is None:
                    assert not isinstance(after, Fault)
                    target = numbers[after] = self._add(game, after, situation)
                rows += (
                    situation,
                    target,
                    move,
                    options[option],
                    faces[roll],
                    chances[weight, total] if weight < total else 0,
                )
        if not menu:
            self.stuck += [situation] * (not game.ended(state))
            self.dead_ends.append(situation)
        self._rows.extend(rows)

    def edges(self) -> Ints:
        """Rows of sources, targets, the positions of the moves in their menus, and the numbers of `Names`."""
        return np.array(self._rows).reshape(-1, 6).T

    def endings(self) -> Ints:
        return np.setdiff1d(np.array(self.dead_ends, np.int64), self.stuck)

    def views(self, side: Side, budget: Budget) -> tuple[Ints, Ints]:
        """For each situation that is expanded, the number of the side's view, from 1; or 0 if play has ended. And a
        column for each of those views, with a row for each cell."""
        views, seen = self._views.setdefault(side, (Numbering(None), array("i")))
        ended = set(self.endings().tolist())
        for situation in range(len(seen), self.expanded):
            game, state = self.at(situation, budget)
            budget.spend(self._result_work + 2)
            try:
                seen.append(0 if situation in ended else views[game.seen(state, side)])
            except Halted as halted:
                raise UndefinedView(self.line(situation), halted.fault.id) from None
        cells = [list(map(Numbering().__getitem__, each)) for each in zip(*islice(views, 1, None), strict=True)]
        budget.spent += len(views) * len(cells) / 10
        return np.array(seen), np.array(cells, np.int32).reshape(len(cells), len(views) - 1)

    def payoffs(self, subject: Expr, budget: Budget) -> tuple[Ints, list[Value]]:
        """For each of the endings, the position of its payoff among the distinct ones."""
        payoffs, found = Numbering(), []
        for situation in self.endings().tolist():
            game, state = self.at(situation, budget)
            budget.spend(4)
            try:
                found.append(payoffs[game.value(subject, state)])
            except Undefined:
                raise UndefinedSubject(self.line(situation), subject) from None
        return np.array(found, np.int64), payoffs.keys_in_order
