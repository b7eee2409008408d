"""The state graph as a Markov decision process, with the way back from each node to the words of the game."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from gmpy2 import mpq

from ....executor.game import Game, Option, State
from ....model.expressions import AtStart, Expr
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.undefined import Fault, Undefined
from ....model.values import Cell, Value, listing, show
from ....model.witness import Line, Move
from ..explicit.state_graph import FAULT, Setup, StateGraph
from .mdp import OPPONENT, PLAYER, ROOT, Distribution, Mdp

HALTED = FAULT + 2  # the one leaf for all play that meets a fault
_NODE_BYTES, _OPTION_BYTES, _TARGET_BYTES = 300, 220, 36  # over those of the state graph, with what solving adds


@dataclass(frozen=True)
class Opening:
    """One value for each choice, and the equally likely rolls of the dice that can follow it."""

    choices: Setup
    rolls: Sequence[Setup]


class NoValue(Exception):
    """The question has no value, as the situation at the end of the line shows."""

    def __init__(self, line: Line) -> None:
        super().__init__(line)
        self.line = line


class UndefinedSubject(NoValue):
    def __init__(self, line: Line, subject: Expr) -> None:
        super().__init__(line)
        self.subject = subject


class BothMove(NoValue):
    def __init__(self, line: Line, movers: str) -> None:
        super().__init__(line)
        self.movers = movers


class StallingPays(NoValue):
    def __init__(self, line: Line, mover: Value | None) -> None:
        super().__init__(line)
        self.mover = mover


class Unfolding:
    """ROOT is the player's choice of an opening. A situation's node is 2 more than its number in `listed`."""

    def __init__(
        self,
        rulebook: Rulebook,
        subjects: Sequence[Expr],
        player: Value | None,
        openings: Callable[[Budget], Iterable[Opening]],
    ) -> None:
        self.rulebook = rulebook
        self.player = player
        self.listed = StateGraph(rulebook)
        self.lasting = _lasting_cells(rulebook, subjects)
        self.openings: list[Opening] = []
        self.payoffs: dict[Expr, dict[int, mpq]] = {subject: {} for subject in subjects}  # where play has ended
        self.limit = ""  # why no more can be listed
        self._all_openings = openings
        self._games: dict[tuple[Value, ...], Game] = {}
        self._options: list[list[Distribution]] = [[], []]
        self._sides = [PLAYER, PLAYER]
        self._distributions: dict[int, Distribution] = {}
        self._legal: list[Option] = []  # in the situation that was expanded last
        self._graph: Mdp | None = None
        self._bytes = 0

    @property
    def size(self) -> int:
        return len(self.listed.states)

    @property
    def bytes(self) -> int:
        return self.listed.bytes + _NODE_BYTES * self.size + self._bytes

    @property
    def frontier(self) -> range:
        """The nodes that have been met but not yet looked at."""
        return range(len(self._options), self.size + 2)

    @property
    def complete(self) -> bool:
        return self.listed.has_starts and not self.frontier

    def graph(self, budget: Budget) -> Mdp:
        if not self.complete:
            waiting = len(self.frontier)
            return Mdp([*self._options, *[()] * waiting], self._sides + [PLAYER] * waiting, budget)
        self._graph = self._graph or Mdp(self._options, self._sides, budget)
        self._graph.budget = budget
        return self._graph

    def situation(self, node: int) -> tuple[Game, State]:
        """For showing an answer. That makes only moves that were made in time before, so nothing stops it."""
        game = self.listed.games[node - 2]
        game.budget = Budget()
        return game, self.listed.states[node - 2]

    def explore(self, budget: Budget) -> None:
        """Raises NoValue; or Unfinished, after which it can go on where it stopped."""
        try:
            if not self.listed.has_starts:
                self._lay_out(budget)
            while len(self._options) < len(self.listed.states) + 2:
                budget.hold(self, self.bytes, self.size)
                self._add(len(self._options) - 2, budget)
        except Unfinished as stop:
            self.limit = stop.reason if budget.left else ""
            raise

    def _lay_out(self, budget: Budget) -> None:
        for opening in islice(self._all_openings(budget), len(self.openings), None):
            weights: dict[int, int] = {}
            for roll in opening.rolls:
                setup = {**opening.choices, **roll}
                budget.spend(15 + len(setup) / 2)
                budget.hold(self, self.bytes, self.size)
                game = Game(self.rulebook, setup, budget)
                _ = game.start  # a game that others share has to know its own
                like = self._games.setdefault(tuple(map(setup.__getitem__, self.lasting)), game)
                node = self.listed.add_start(game, like) + 2
                weights[node] = weights.get(node, 0) + 1
            self._bytes += _OPTION_BYTES + 64 * len(opening.choices)
            self.openings.append(opening)
            self._options[ROOT].append(Distribution(tuple(weights), tuple(weights.values())))
        self.listed.close_starts()

    def _add(self, situation: int, budget: Budget) -> None:
        listed, node = self.listed, situation + 2
        if listed.expanded == situation:
            self._legal = listed.expand(budget)
        legal, game, state = self._legal, listed.games[situation], listed.states[situation]
        game.budget = budget
        budget.spend(4 + 2 * len(legal))
        if not legal and game.ended(state):
            for subject, payoffs in self.payoffs.items():
                try:
                    payoffs[node] = mpq(game.value(subject, state))
                except Undefined:
                    raise UndefinedSubject(self.line_to(node), subject) from None
        ends, moves = listed.successors(situation), _takeable(legal)
        if len(moves) < len(legal):
            ends = [end for end, option in zip(ends, legal, strict=True) if not option.fault] or [FAULT]
        self._sides.append(side_to_move(moves, self.player, lambda: self.line_to(node)))
        self._options.append([self._distributions.get(end) or self._distribution(end) for end in ends])

    def _distribution(self, end: int) -> Distribution:
        results, weights = self.listed.distribution(end)
        made = self._distributions[end] = Distribution(tuple([result + 2 for result in results]), weights)
        self._bytes += _OPTION_BYTES + _TARGET_BYTES * len(results)
        return made

    def node_of(self, game: Game, result: State | Fault) -> int:
        return self.listed.number(game, result) + 2

    def move(self, node: int, index: int, target: int) -> Move:
        """An option of a node, with a roll that leads to the target."""
        game, state = self.situation(node)
        option = offered(game, state)[index]
        outcomes = game.chance_outcomes(state, option)
        return game.move(option, next(roll for result, _, roll in outcomes if self.node_of(game, result) == target))

    def setup(self, index: int, start: int) -> Setup:
        """An opening, with a roll of the dice that leads to a starting node."""
        opening, first = self.openings[index], self.line_to(start).setup
        setups = ({**opening.choices, **roll} for roll in opening.rolls)
        alike = (setup for setup in setups if all(setup[cell] == first[cell] for cell in self.lasting))
        return next(setup for setup in alike if Game(self.rulebook, setup).start == self.situation(start)[1])

    def line_to(self, node: int) -> Line:
        return self.listed.line(node - 2)


def side_to_move(moves: Sequence[Option], player: Value | None, line: Callable[[], Line]) -> int:
    """Raises BothMove."""
    others = {move.by: None for move in moves if move.by is not None and move.by != player}
    if others and any(move.by not in others for move in moves):
        raise BothMove(line(), listing(show(side) for side in (player, *others) if side is not None))
    return OPPONENT if others else PLAYER


def offered(game: Game, state: State) -> list[Option]:
    """The legal moves. One whose `when` is undefined is nobody's to take, but halts play if there is no other."""
    return _takeable(game.legal_actions(state))


def _takeable(options: list[Option]) -> list[Option]:
    return [option for option in options if option.fault is None] or options[:1]


def _lasting_cells(rulebook: Rulebook, subjects: Sequence[Expr]) -> list[Cell]:
    """The cells of the set-up that still matter once play has started. Set-ups that agree on them share their play."""
    roots = [*rulebook.actions.values(), *rulebook.triggers.values(), rulebook.end, *rulebook.afterwards, *subjects]
    looks_back = any(isinstance(node, AtStart) for node in rulebook.reach(*roots))
    read = rulebook.variables_in(*roots)
    return [cell for cell, variable in rulebook.setup_cells() if looks_back or variable in read]
