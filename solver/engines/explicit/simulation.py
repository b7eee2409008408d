"""Falsification by simulation: every question looks through the same seeded games, and steers some of its own.

It finds examples in games of any size, and never proves that there is none.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import NoReturn

from ....executor.game import Game, State, compiled
from ....model import expressions as e
from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.undefined import Fault, Undefined
from ....model.values import Number, Value
from ....model.witness import Line
from ...answers import PLAYING, TOO_MANY, Bounded, Example, Proved, Race
from .distance import distance_to
from .lines import along
from .races import RaceFinder
from .shrinking import Goal, example_from, faulting, is_stuck, meeting
from .simulator import WHOLE_GAME, Distance, Simulator, Situation, Visit
from .traps import Prover, TrapFinder

_TRIES = (4, 8, 8, 48)  # moves, of which steering takes the best
_STEERING = 0.3  # the part of a question's work that is its own steering
_LOOKING = 15  # the work of looking for traps, for each situation that is played
_PATIENCE = 200  # moves that bring it no nearer


@dataclass
class _Watch:
    """One question's way through the games."""

    distance: Distance | None = None
    seen: int = 0
    games: int = 0
    spent: float = 0
    steered: float = 0
    at: Situation | None = None
    idle: int = 0
    tries: int = 0
    nearest: tuple[float, Situation | None] = inf, None
    best: tuple[Number, Visit] | None = None
    shown: tuple[Number, Example] | None = None


class Simulation:
    """An `Engine`. With `tidy` off, examples come as they are found. `is_trap` judges what is too large to list."""

    def __init__(self, rulebook: Rulebook, tidy: bool = True, is_trap: Prover = lambda *_: False) -> None:
        self.rulebook = rulebook
        self.tidy = tidy
        self.simulator = Simulator(rulebook, is_watched=True)
        self._traps = TrapFinder(is_trap)
        self._watches: dict[object, _Watch] = {}
        self._faults: dict[Fault, Example] = {}
        self._races: list[Race] = []
        self._race_finder = RaceFinder()

    def take_over(self, other: "Simulation") -> None:
        """Seeks dead ends in the other's games, from where it stopped. This rulebook must only add ways out of them."""
        self.simulator, self._watches = other.simulator, other._watches

    def _watching(self, watch: _Watch, wanted: Callable[[Situation], object], budget: Budget) -> Situation:
        """The next situation that is wanted, of those that the question has not seen yet, and then of new ones."""
        simulator, before = self.simulator, budget.spent
        try:
            while True:
                # Looking costs far less than playing did, so no turn ends before the question has caught up.
                with budget.turn(inf):
                    watch.seen = max(watch.seen, simulator.dropped)
                    while watch.seen - simulator.dropped < len(simulator.recent):
                        situation = simulator.recent[watch.seen - simulator.dropped]
                        situation.visit.game.budget = budget
                        budget.spend(2)
                        if wanted(situation):
                            return situation
                        watch.seen, watch.games = watch.seen + 1, watch.games + situation.ends_game
                if watch.distance and watch.steered < _STEERING * (watch.spent + budget.spent - before):
                    self._steer(watch, watch.distance, budget)
                else:
                    simulator.play(budget)
        except Unfinished as stop:
            raise Unfinished(stop.reason, games=watch.games) from None
        finally:
            watch.spent += budget.spent - before

    def _steer(self, watch: _Watch, distance: Distance, budget: Budget) -> None:
        """Hill climbing, from a new game or from the nearest that any has come, with a move at random now and then."""
        simulator, random, before = self.simulator, self.simulator.random, budget.spent
        try:
            budget.spend()
            if watch.at is None or not watch.at.options or watch.idle > _PATIENCE or watch.at.visit.moves > WHOLE_GAME:
                again = watch.nearest[1] if random.random() < 0.5 else None
                watch.at, watch.idle = again or simulator.start(budget), _PATIENCE * 3 // 4 if again else 0
                watch.tries = random.choice(_TRIES)
                if watch.at is None or not watch.at.options:
                    return
            options = random.choices(watch.at.options, k=1 if random.random() < 1 / watch.tries else watch.tries)
            was = distance(watch.at.visit, watch.at.state)
            if (at := simulator.greedy(watch.at, options, distance, budget)) is not None:
                now = distance(at.visit, at.state)
                watch.idle = 0 if now < min(was, watch.nearest[0]) else watch.idle + (now >= was)
                if now <= watch.nearest[0] and at.options:
                    watch.nearest = now, at
            watch.at = at
        finally:
            watch.steered += budget.spent - before

    def _watch(self, key: object, measure: Callable[[], Expr] | None = None) -> _Watch:
        if key not in self._watches:
            self._watches[key] = _Watch(measure and self._measuring(measure))
        return self._watches[key]

    def _measuring(self, measure: Callable[[], Expr]) -> Distance:
        """It is compiled only when steering starts, which most questions never need."""
        made: list[Expr] = []

        def distance(visit: Visit, state: State) -> float:
            made[:] = made or [measure()]
            try:
                return visit.game.value(made[0], state)  # type: ignore[return-value]
            except Undefined:
                return inf

        return distance

    def _example(self, line: Line, goal: Goal, budget: Budget) -> Example:
        return example_from(self.rulebook, line, goal, budget, self.tidy)

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        watch = self._watch(condition, lambda: distance_to(condition))
        holds = compiled(self.rulebook).expression(condition)
        found = self._watching(watch, lambda each: holds(each.state, each.visit.game.context), budget)
        return Proved(self._example(found.visit.line, meeting(condition), budget), PLAYING, ("executor",))

    def optimum(self, subject: Expr, given: Expr, highest: bool, budget: Budget) -> NoReturn:
        """Raises Bounded, with the best value that was met."""
        sign = 1 if highest else -1
        watch = self._watch(
            (subject, given, highest), lambda: e.Add((distance_to(given), subject), (1, -sign), type=e.NUMBER)
        )

        def worth(game: Game, state: State | Fault) -> Number | None:
            value = None if isinstance(state, Fault) or not game.value(given, state) else game.value(subject, state)
            assert not isinstance(value, str)
            return value

        def note(each: Situation) -> None:
            value = worth(each.visit.game, each.state)
            if value is not None and (watch.best is None or sign * value > sign * watch.best[0]):
                watch.best = value, each.visit

        try:
            self._watching(watch, note, budget)
        except Unfinished as stop:
            if watch.best and (watch.shown is None or watch.shown[0] != watch.best[0]):
                most, visit = watch.best
                watch.shown = most, self._example(visit.line, lambda game, state: worth(game, state) == most, budget)
            bounded = Bounded(stop.reason, watch.shown, None)
            bounded.games = watch.games
            raise bounded from None
        raise AssertionError

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        raise Unfinished(TOO_MANY)

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        raise Unfinished(TOO_MANY)

    def _here(self, situation: Situation, budget: Budget) -> tuple[Game, State | Fault]:
        """The situation under this rulebook."""
        if self.simulator.rulebook is self.rulebook:
            return situation.visit.game, situation.state
        game = Game(self.rulebook, situation.visit.game.setup, budget)
        return game, along(game, situation.visit.line)[-1]

    def endless(self, budget: Budget) -> Example | None:
        """A trap holds a walk for long, so it is enough to try a situation now and then."""
        watch, found = self._watch("endless"), list[Line]()

        def is_trap(each: Situation) -> bool:
            if each.options and watch.seen >= watch.idle:
                before = budget.spent
                if line := self._traps.into_trap(*self._here(each, budget), each.visit, budget):
                    found.append(line)
                watch.idle = watch.seen + int(budget.spent - before) // _LOOKING
            return bool(found)

        self._watching(watch, is_trap, budget)
        return Example(found[0], shortest=not found[0].moves)

    def _until(self, done: Callable[[], object], budget: Budget) -> None:
        """For what the simulator notes by itself."""
        try:
            while not done():
                self.simulator.play(budget)
        except Unfinished as stop:
            raise Unfinished(stop.reason, games=self.simulator.games) from None

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        met = self.simulator.faults
        yield from list(self._faults.items())
        self._until(lambda: len(met) > len(self._faults), budget)
        for fault in [fault for fault in met if fault not in self._faults]:
            self._faults[fault] = self._example(met[fault], faulting(fault), budget)
            yield fault, self._faults[fault]
        budget.pause()  # so that they are told at once

    def stuck(self, budget: Budget) -> Example | None:
        watch = self._watches.setdefault("stuck", _Watch(_freedom))

        def is_new(each: Situation) -> bool:
            return not each.options and is_stuck(each.visit.game, each.state) and is_stuck(*self._here(each, budget))

        found = self._watching(watch, is_new, budget)
        return self._example(found.visit.line, is_stuck, budget)

    def races(self, budget: Budget) -> Iterator[Race]:
        def has_new(each: Situation) -> bool:
            visit, count = each.visit, len(self._races)
            for pair in self._race_finder.races(visit.game, visit.state) if visit.state is not each.state else ():
                self._races.append(Race(*pair, Example(self._racing(visit, pair, budget), not visit.moves)))
            return len(self._races) > count

        yield from (told := list(self._races))
        self._watching(self._watch("races"), has_new, budget)
        yield from self._races[len(told) :]
        budget.pause()

    def _racing(self, visit: Visit, pair: tuple[str, str], budget: Budget) -> Line:
        """The line, shrunk before its last move."""
        line, trail = visit.line, visit.trail
        if trail is None:
            return line
        last = line.moves[-1]

        def races_next(game: Game, state: State | Fault) -> bool:
            after = None if isinstance(state, Fault) else game.unsettled(state, last)
            return isinstance(after, tuple) and pair in RaceFinder().races(game, after)

        return Line(
            line.setup, (*self._example(Line(line.setup, line.moves[:-1]), races_next, budget).line.moves, last)
        )

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        used = self.simulator.used_actions, self.simulator.used_triggers
        self._until(lambda: used[0].issuperset(actions) and used[1].issuperset(triggers), budget)
        return [], []


def _freedom(visit: Visit, state: State) -> float:
    """The fewer moves a situation has, the nearer it may be to a lock-up."""
    return inf if visit.game.ended(state) else len(visit.game.legal_actions(state))
