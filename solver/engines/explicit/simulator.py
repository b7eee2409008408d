"""Seeded random play, which finds examples in games too large to list. It never proves that there is none.

Each search stops after `walks` games or at its deadline, whichever comes first, and does not raise Unfinished.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from ....executor.game import Faces, Game, Option, State, compiled
from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.referee import Illegal
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Number
from ....model.witness import Line, Move
from ...answers import Example, Race
from .races import RaceFinder
from .random_setups import RandomSetups

Goal = Callable[[Game, State | Fault], object]
WALKS = 300
_LONGEST = 2000  # moves
_MOST_REPLAYED = 200_000  # moves, while one line is shortened
_LIKINGS = (1, 1, 8, 64, 512)


@dataclass
class _Walk:
    game: Game
    result: State | Fault
    unsettled: State | Fault  # what the last move left, before the triggers
    fired: list[str] = field(default_factory=list)
    options: Sequence[Option] = ()
    moves: list[tuple[Option, Faces]] = field(default_factory=list)

    @property
    def line(self) -> Line:
        return Line(self.game.setup, tuple(self.game.move(*move) for move in self.moves))


class Walks:
    def __init__(self, rulebook: Rulebook, seed: int = 0, walks: int = WALKS) -> None:
        self.rulebook = rulebook
        self._seed = seed
        self._walks = walks
        self._setups: RandomSetups | None = None

    def find(self, condition: Expr, budget: Budget) -> Example | None:
        holds = compiled(self.rulebook).expression(condition)
        return self._first(lambda game, state: not isinstance(state, Fault) and holds(state, game.context), budget)

    def best(self, subject: Expr, given: Expr, highest: bool, budget: Budget) -> tuple[Number, Example] | None:
        """The best value that was met, which need not be the best that there is."""

        def worth(game: Game, state: State | Fault) -> Number | None:
            if isinstance(state, Fault) or not game.value(given, state):
                return None
            value = game.value(subject, state)
            assert not isinstance(value, str)
            return value

        best: tuple[Number, Game, list[tuple[Option, Faces]]] | None = None
        with suppress(Unfinished):
            for walk in self._steps(budget.share(0.8)):
                value = worth(walk.game, walk.result)
                if value is not None and (best is None or (value > best[0] if highest else value < best[0])):
                    best = value, walk.game, walk.moves.copy()
        if best is None:
            return None
        most, game, moves = best
        played = [game.move(*move) for move in moves]
        return most, shortened(game, played, lambda game, state: worth(game, state) == most, budget)

    def stuck(self, budget: Budget) -> Example | None:
        def is_stuck(game: Game, state: State | Fault) -> bool:
            return not (isinstance(state, Fault) or game.legal_actions(state) or game.ended(state))

        return self._first(is_stuck, budget)

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        found = set()
        with suppress(Unfinished):
            for walk in self._steps(budget):
                ahead = [(option.fault, [walk.game.move(option, ())]) for option in walk.options if option.fault]
                for fault, last in [(walk.result, [])] if isinstance(walk.result, Fault) else ahead:
                    if fault not in found:
                        found.add(fault)
                        yield fault, shortened(walk.game, [*walk.line.moves, *last], _reaching(fault), budget)

    def races(self, budget: Budget) -> Iterator[Race]:
        finder = RaceFinder()
        with suppress(Unfinished):
            for walk in self._steps(budget):
                if walk.fired and not isinstance(walk.unsettled, Fault):
                    for first, second in finder.races(walk.game, walk.unsettled):
                        yield Race(first, second, Example(walk.line, shortest=not walk.moves))

    def used(self, budget: Budget) -> tuple[set[str], set[str]]:
        """The ids of the actions that were seen to be legal, and of the triggers that were seen to fire."""
        actions: set[str] = set()
        triggers: set[str] = set()
        with suppress(Unfinished):
            for walk in self._steps(budget):
                actions.update(option.action for option in walk.options if not option.fault)
                triggers.update(walk.fired)
                if len(actions) + len(triggers) == len(self.rulebook.actions) + len(self.rulebook.triggers):
                    break
        return actions, triggers

    def _first(self, goal: Goal, budget: Budget) -> Example | None:
        with suppress(Unfinished):
            for walk in self._steps(budget):
                if goal(walk.game, walk.result):
                    return shortened(walk.game, walk.line.moves, goal, budget)
        return None

    def _steps(self, budget: Budget) -> Iterator[_Walk]:
        """Each walk at its start and after each of its moves."""
        random = Random(self._seed)
        self._setups = self._setups or RandomSetups(self.rulebook, budget, {}, most_listed=100)
        for _ in range(self._walks if self._setups.exist else 0):
            budget.spend()
            setup, faults = self._setups.draw(random, budget)
            game = Game(self.rulebook, setup, budget)
            yield from (_Walk(game, fault, fault) for fault in faults)
            if not faults:
                yield from self._walk(game, random)

    def _walk(self, game: Game, random: Random) -> Iterator[_Walk]:
        # Even odds would keep every game near the average. Likings that differ from game to game reach the extremes.
        liking = {id: random.choice(_LIKINGS) for id in self.rulebook.actions}
        habit, last = random.choice((0.0, 0.0, 0.9)), None
        walk = _Walk(game, game.start, game.laid_out())
        game.settle(walk.unsettled, walk.fired)
        while True:
            state = walk.result
            walk.options = () if isinstance(state, Fault) else game.legal_actions(state)
            yield walk
            if isinstance(state, Fault) or not walk.options or len(walk.moves) == _LONGEST:
                return
            game.budget.spend()
            if last is None or random.random() >= habit or last not in walk.options:
                ids = list(dict.fromkeys(option.action for option in walk.options))
                (id,) = random.choices(ids, [liking[id] for id in ids])
                last = random.choice([option for option in walk.options if option.action == id])
            walk.unsettled, faces = game.unsettled_sample(state, last, random)
            walk.fired.clear()
            walk.result = game.settle(walk.unsettled, walk.fired)
            walk.moves.append((last, faces))


def _reaching(fault: Fault) -> Goal:
    return lambda _, result: result == fault


def shortened(game: Game, moves: Sequence[Move], goal: Goal, budget: Budget) -> Example:
    """Leaves out ever smaller runs of moves, for as long as the rest still reaches the goal."""
    game.budget = budget.share(0.5)
    run, replayed = len(moves) // 2 or len(moves), 0
    with suppress(Unfinished):
        while run and replayed < _MOST_REPLAYED:
            length = len(moves)
            for start in reversed(range(0, length, run)):
                if start < len(moves) and replayed < _MOST_REPLAYED:
                    game.budget.spend()
                    replayed += len(moves)
                    shorter = _up_to(game, [*moves[:start], *moves[start + run :]], goal)
                    moves = moves if shorter is None else shorter
            run = run // 2 or (len(moves) < length)
    game.budget = budget
    return Example(Line(game.setup, tuple(moves)), shortest=not moves)


def _up_to(game: Game, moves: Sequence[Move], goal: Goal) -> list[Move] | None:
    """Those of the moves that are legal when their turn comes, up to the goal; None if they miss it."""
    state, played = game.start, []
    if goal(game, state):
        return []
    for move in moves:
        if isinstance(state, Fault):
            break
        with suppress(Illegal):
            state = game.apply(state, move)
            played.append(move)
            if goal(game, state):
                return played
    return None
