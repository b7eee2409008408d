"""Large-neighbourhood search over the manoeuvres of a turn. It suggests layouts, and proves nothing.

A step takes back the moves of a few units, and then gives each in turn the best of all the places that it can reach.
A layout is judged by the exact worth of greedy play from it. Steps are kept by late acceptance.
"""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NoReturn

from ....executor.game import Game, State
from ....model.limits import Budget
from ....model.undefined import Fault
from ....model.values import Value
from ....model.witness import Move
from ...portfolio import Steps, patiently
from .reductions import use_resources
from .searcher import CERTAIN, CHANCE, HIGHEST, MEAN, Problem, Searcher, Spot
from .starts import Route

# A question's own worth comes first. The others lead the way where it is flat.
_WEIGHTS = {HIGHEST: (1024, 0, 16, 0), CERTAIN: (0, 1024, 64, 0), MEAN: (0, 0, 1024, 0), CHANCE: (8, 0, 8, 2**20)}
_MOST_PLACES = 2000  # of one unit
_MEMORY = 12  # steps, of late acceptance
_PATIENCE = 150  # steps without a gain, after which a climb starts afresh
_NEVER = 64  # a toll that no effort pays


@dataclass
class Climb:
    """For one question from one situation."""

    root: Spot
    asked: int
    best: Route = ()
    best_fitness: int = -1
    route: Route = ()
    fitness: int = -1
    first_fitness: int = -1  # of making no manoeuvre
    units: Sequence[Value] = ()  # that can move first
    idle: int = 0
    lately: deque[int] = field(default_factory=lambda: deque(maxlen=_MEMORY))


class Climber:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.searcher = Searcher(problem, budget)
        self.searcher.set(
            is_strict=False, toll=_NEVER, most_layouts=min(_MOST_PLACES, self.searcher.program["most_layouts"])
        )
        use_resources(self.searcher, is_on=True)
        self._units = problem.manoeuvres.units
        self._random = Random(0)
        self._salt = 1
        self._misled = 0.0  # how often a signature has lately promised what its layout was not worth

    def unit_of(self, move: Move) -> Value:
        return list(move.pick.values())[self._units[move.action]]

    def units(self, game: Game, state: State) -> list[Value]:
        options = game.legal_actions(state)
        return list({each.pick[self._units[each.action]]: 0 for each in options if each.action in self._units})

    def _begin(self, climb: Climb, budget: Budget) -> Steps[None]:
        if climb.first_fitness < 0:
            climb.units = yield from patiently(lambda _: self.units(*climb.root), budget)
            climb.first_fitness = yield from self._fitness(climb, climb.root[1], budget)
            climb.fitness = climb.best_fitness = climb.first_fitness

    def adopt(self, climb: Climb, route: Route, budget: Budget) -> Steps[None]:
        """Goes on from what was found for another question, if that beats its own best."""
        yield from self._begin(climb, budget)
        route, state = yield from patiently(lambda _: self._without(climb.root, route, ()), budget)
        if (fitness := (yield from self._fitness(climb, state, budget))) > climb.best_fitness:
            climb.best = climb.route = route
            climb.best_fitness = climb.fitness = fitness
            climb.idle = 0

    def step(self, climb: Climb, budget: Budget) -> Steps[None]:
        random, game = self._random, climb.root[0]
        yield from self._begin(climb, budget)
        if climb.idle > _PATIENCE:
            climb.idle, climb.route, climb.fitness = 0, (), climb.first_fitness
            climb.lately.clear()
        known = list(dict.fromkeys((*climb.units, *map(self.unit_of, climb.route))))
        chosen = random.sample(known, min(len(known), random.choice((1, 2, 2, 3, 3, 4)) if climb.route else 12))
        route, state = yield from patiently(lambda _: self._without(climb.root, climb.route, chosen), budget)
        span = max(2**20, climb.best_fitness - climb.first_fitness)
        for at in range(len(chosen) + 1):
            if at < len(chosen):
                unit, noise = chosen[at], random.choice((0, 0, span // 16, span)) * (at + 1 < len(chosen))
            elif free := (yield from patiently(lambda _: self.units(game, state), budget)):  # noqa: B023
                unit, noise = random.choice(free), 0
            else:
                break
            moves, state = yield from self._respond(climb, state, unit, noise, budget)
            route += moves
        promised = self.searcher.program["fitness"]
        climb.idle += 1
        if promised >= min([climb.fitness, *list(climb.lately)[:1]]) or not chosen:
            fitness = yield from self._fitness(climb, state, budget)
            self._misled += ((fitness < promised) - self._misled) / 50
            if fitness >= min([climb.fitness, *list(climb.lately)[:1]]):
                climb.idle *= fitness <= max([climb.fitness, *climb.lately])
                climb.route, climb.fitness = route, fitness
            if fitness > climb.best_fitness:
                climb.best, climb.best_fitness = route, fitness
        climb.lately.append(climb.fitness)

    def tidy(self, climb: Climb, budget: Budget) -> Steps[None]:
        """Takes the units whose moves add nothing out of the best route."""
        for unit in dict.fromkeys(map(self.unit_of, climb.best)):
            route, state = yield from patiently(lambda _: self._without(climb.root, climb.best, [unit]), budget)  # noqa: B023
            if (fitness := (yield from self._fitness(climb, state, budget))) >= climb.best_fitness:
                climb.best, climb.best_fitness = route, fitness

    def _without(self, root: Spot, route: Route, units: Collection[Value]) -> tuple[list[Move], State]:
        """Moves that are no longer legal go too."""
        (game, state), kept = root, []
        game.budget.spend(40 * len(route))
        for move in route:
            is_kept = self.unit_of(move) not in units and game.option(state, move)
            if is_kept and not isinstance(after := game.apply(state, move), Fault):
                state = after
                kept.append(move)
        return kept, state

    def _fitness(self, climb: Climb, state: State, budget: Budget) -> Steps[int]:
        yield from self._survey(climb, state, budget, only=False, salt=0, noise=0)
        return self.searcher.program["fitness"]

    def _respond(
        self, climb: Climb, state: State, unit: Value, noise: int, budget: Budget
    ) -> Steps[tuple[list[Move], State]]:
        searcher = self.searcher
        if self._misled > 0.3:  # they do not suit this game
            self._salt = 0
        searcher.set(mover=searcher.problem.executable.layout.code(unit))
        yield from self._survey(climb, state, budget, only=True, salt=self._salt * (climb.asked + 1), noise=noise)
        fittest = searcher.program["fittest"]
        return searcher.route(fittest), searcher.machine.situation("LAYOUTS", fittest)[1]

    def _survey(self, climb: Climb, state: State, budget: Budget, **settings: int) -> Steps[None]:
        searcher, is_aiming = self.searcher, climb.asked == CHANCE
        searcher.set(by_nearness=is_aiming, is_aiming=is_aiming, **settings)
        searcher.write("WEIGHTS", "q", _WEIGHTS[climb.asked])
        searcher.program.call("start_from", searcher.machine.packed(climb.root[0], state))
        budget.spent += 400
        for routine in ("spread_all", "judge_all")[not settings["only"] :]:
            yield from searcher.run(routine, _nowhere, budget)


def _nowhere() -> NoReturn:
    raise AssertionError("a search that is not strict complains of nothing")
