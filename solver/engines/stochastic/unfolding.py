"""A rulebook's situations as a graph, with the way back from each node to the words of the game."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from gmpy2 import mpq

from ....executor import game as executor
from ....executor.game import Game, State, compiled
from ....model.expressions import AtStart, Expr
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.undefined import Fault, Undefined
from ....model.values import Cell, Value, listing, show
from ....model.witness import Line, Move
from .mdp import OPPONENT, PLAYER, ROOT, Distribution, Mdp

Setup = Mapping[Cell, Value]
HALTED = 1  # the one leaf for all play that meets a fault
MOST_BYTES = 1_000_000_000
_NODE_BYTES, _OPTION_BYTES, _WORD = 600, 260, 8  # with what solving adds to them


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
    """ROOT is the player's choice of an opening. Situations follow HALTED, in the order of their distance from it."""

    def __init__(self, rulebook: Rulebook, subjects: Sequence[Expr], player: Value | None) -> None:
        self.rulebook = rulebook
        self.player = player
        self.lasting = _lasting_cells(rulebook, subjects)
        self.openings: list[Opening] = []
        self.payoffs: dict[Expr, dict[int, mpq]] = {subject: {} for subject in subjects}  # where play has ended
        self.laid_out = False
        self.stuck: list[int] = []
        self._options: list[list[Distribution]] = [[], []]
        self._sides = [PLAYER, PLAYER]
        self._situations: list[tuple[Game, State]] = []
        self._parents: list[int | Setup] = []
        self._numbers: defaultdict[Game, dict[State | Fault, int]] = defaultdict(dict)
        self._weights: dict[tuple[int, ...], tuple[int, ...]] = {}
        self._faults: dict[Fault, int | Setup] = {}  # where each was first met
        self._shared: dict[tuple[Game, Hashable], Distribution] = {}
        self.bytes = 0  # as estimated

    @property
    def size(self) -> int:
        return len(self._situations)

    @property
    def is_full(self) -> bool:
        return self.bytes > MOST_BYTES

    @property
    def frontier(self) -> range:
        """The nodes that have been met but not yet looked at."""
        return range(len(self._options), self.size + 2)

    def graph(self, budget: Budget) -> Mdp:
        waiting = len(self.frontier)
        return Mdp([*self._options, *[()] * waiting], self._sides + [PLAYER] * waiting, budget)

    def situation(self, node: int) -> tuple[Game, State]:
        return self._situations[node - 2]

    def lay_out(self, openings: Iterable[Opening], budget: Budget) -> None:
        shared: dict[tuple[Value, ...], Game] = {}
        for opening in openings:
            weights: dict[int, int] = {}
            for roll in opening.rolls:
                budget.spend()
                setup = {**opening.choices, **roll}
                game = Game(self.rulebook, setup, budget)
                node = self._meet(
                    shared.setdefault(tuple(map(setup.__getitem__, self.lasting)), game), game.start, setup
                )
                weights[node] = weights.get(node, 0) + 1
                self._spend(_WORD * 8 * len(setup) * (node == self.size + 1))
            self._spend(_OPTION_BYTES + _WORD * 8 * len(opening.choices))
            self.openings.append(opening)
            self._options[ROOT].append(Distribution(tuple(weights), tuple(weights.values())))
        self.laid_out = True

    def allow(self, budget: Budget) -> None:
        for game in self._numbers:
            game.budget = budget

    def explore(self, budget: Budget) -> None:
        """Raises NoValue; or Unfinished, after which what has been explored still stands."""
        self.allow(budget)
        subjects = [(subject, compiled(self.rulebook).expression(subject)) for subject in self.payoffs]
        for game, state in islice(self._situations, len(self._options) - 2, None):
            budget.spend()
            node = len(self._options)
            if (legal := game.legal_actions(state)) or not game.ended(state):
                self._expand(node, game, state, legal)
                continue
            for subject, work_out in subjects:
                try:
                    self.payoffs[subject][node] = mpq(work_out(state, game.context))
                except Undefined:
                    raise UndefinedSubject(self.line_to(node), subject) from None
            self._options.append([])
            self._sides.append(PLAYER)

    def _expand(self, node: int, game: Game, state: State, legal: list[executor.Option]) -> None:
        if len(moves := _takeable(legal)) < len(legal):
            for fault in filter(None, (each.fault for each in legal)):
                self._faults.setdefault(fault, node)
        side = self._side(node, moves)
        numbers, options, size = self._numbers[game], [], _NODE_BYTES + _WORD * len(state)
        before, room = len(self._situations), 0
        for move in moves:
            successor_key = game.successor_key(state, move)
            if successor_key and (shared := self._shared.get((game, successor_key))):
                options.append(shared)
                continue
            results, weights, _ = zip(*game.chance_outcomes(state, move), strict=True)
            targets = tuple([numbers.get(result) or self._meet(game, result, node) for result in results])
            if HALTED in targets:
                targets, weights = _merged(targets, weights)
            options.append(Distribution(targets, self._weights.setdefault(weights, weights)))
            room += _OPTION_BYTES + _WORD * len(targets)
            if successor_key:
                self._shared[game, successor_key] = options[-1]
                room += _OPTION_BYTES
        self._spend(size * (len(self._situations) - before) + _WORD * len(moves) + room)
        if not moves:
            self.stuck.append(node)
        self._options.append(options)
        self._sides.append(side)

    def _side(self, node: int, moves: Sequence[executor.Option]) -> int:
        movers = {move.by: None for move in moves if move.by is not None}
        if not movers:
            return PLAYER
        others = [mover for mover in movers if mover != self.player]
        if others and any(move.by is None or move.by == self.player for move in moves):
            raise BothMove(
                self.line_to(node), listing(show(side) for side in (self.player, *others) if side is not None)
            )
        return OPPONENT if others else PLAYER

    def _meet(self, game: Game, result: State | Fault, parent: int | Setup) -> int:
        numbers = self._numbers[game]
        if isinstance(result, Fault):
            self._faults.setdefault(result, parent)
            return HALTED
        new = len(self._situations) + 2
        if (node := numbers.setdefault(result, new)) == new:
            self._situations.append((game, result))
            self._parents.append(parent)
        return node

    def _spend(self, size: int) -> None:
        self.bytes += size
        check_room(self.bytes)

    def node_of(self, game: Game, result: State | Fault) -> int:
        return HALTED if isinstance(result, Fault) else self._numbers[game][result]

    def move(self, node: int, index: int, target: int) -> Move:
        """An option of a node, with a roll that leads to the target."""
        game, state = self.situation(node)
        option = offered(game, state)[index]
        outcomes = game.chance_outcomes(state, option)
        return game.move(option, next(roll for result, _, roll in outcomes if self.node_of(game, result) == target))

    def setup(self, index: int, start: int) -> Setup:
        """An opening, with a roll of the dice that leads to a starting node."""
        opening, shared = self.openings[index], self.situation(start)
        first = self._parents[start - 2]
        assert not isinstance(first, int)
        setups = ({**opening.choices, **roll} for roll in opening.rolls)
        alike = (setup for setup in setups if all(setup[cell] == first[cell] for cell in self.lasting))
        return next(setup for setup in alike if Game(self.rulebook, setup).start == shared[1])

    def faults(self) -> Iterator[tuple[Fault, Line]]:
        """Each fault that was met, with a line whose last move makes it."""
        for fault, where in self._faults.items():
            if not isinstance(where, int):
                yield fault, Line(where)
                continue
            (game, state), line = self.situation(where), self.line_to(where)
            outcomes = ((o, each) for o in game.legal_actions(state) for each in game.chance_outcomes(state, o))
            last = next(game.move(option, faces) for option, (result, _, faces) in outcomes if result == fault)
            yield fault, Line(line.setup, (*line.moves, last))

    def line_to(self, node: int) -> Line:
        """A shortest line of play to a situation."""
        moves = []
        while isinstance(parent := self._parents[node - 2], int):
            index = next(i for i, option in enumerate(self._options[parent]) if node in option.targets)
            moves.append(self.move(parent, index, node))
            node = parent
        return Line(parent, tuple(reversed(moves)))


def check_room(size: int) -> None:
    if size > MOST_BYTES:
        raise Unfinished(f"the situations do not fit in {MOST_BYTES // 10**6} MB")


def offered(game: Game, state: State) -> list[executor.Option]:
    """The legal moves. One whose `when` is undefined is nobody's to take, but halts play if there is no other."""
    return _takeable(game.legal_actions(state))


def _takeable(options: list[executor.Option]) -> list[executor.Option]:
    return [option for option in options if option.fault is None] or options[:1]


def _merged(targets: Sequence[int], weights: Sequence[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    merged = dict.fromkeys(targets, 0)
    for target, weight in zip(targets, weights, strict=True):
        merged[target] += weight
    return tuple(merged), tuple(merged.values())


def _lasting_cells(rulebook: Rulebook, subjects: Sequence[Expr]) -> list[Cell]:
    """The cells of the set-up that still matter once play has started. Set-ups that agree on them share their play."""
    roots = [*rulebook.actions.values(), *rulebook.triggers.values(), rulebook.end, *rulebook.afterwards, *subjects]
    looks_back = any(isinstance(node, AtStart) for node in rulebook.reach(*roots))
    read = rulebook.variables_in(*roots)
    return [cell for cell, variable in rulebook.setup_cells() if looks_back or variable in read]
