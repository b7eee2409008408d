"""Games between bots, and one bot's move. The same arguments give the same result, natively or not."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from math import comb, prod
from typing import NamedTuple, TypeVar

from ....executor.compiler.values import Unsupported
from ....model.limits import Budget
from ....model.source import InternalError
from ....model.witness import Line, Move
from .encoding import LONGEST_HORIZON, MOST_ENTRIES, UNDEFINED, Feature, Stakes
from .hosts import Host, Maker
from .plain import PlainMaker

T = TypeVar("T")
AT_RANDOM, BY_HABIT = 0, 1  # strengths; any higher one is the simulations for a decision
MOST_STRENGTH = 500_000
EVEN = 256  # the factor of a feature that is neither liked nor disliked
_MOST_STAGED, _FEWEST_SWEEPS, _MOST_SWEEPS = 400_000, 60, 2000  # situations, and rounds, of a study by stages
_MOST_ROLLS = 100_000  # of one move, in a game that is listed
_MOST_KNOWLEDGE = 150_000  # nodes of a study by regrets


class Stop(IntEnum):
    ENDED = 0
    STUCK = 1
    HALTED = 2
    UNFINISHED = 3
    UNPAID = 4  # it ended, and a payoff is undefined


@dataclass(frozen=True)
class Training:
    """What the bots know of the game before they play it. Amounts are scaled: see `routines/turns.py`."""

    most_moves: int
    horizon: int = 200
    rest: int = 0
    unit: int = 1
    score_unit: int = 0
    paid_sides: int = 0
    by_stages: bool = False  # the study is that of `routines/stages.py`
    factors: tuple[int, ...] = ()  # for each side and feature


class Ban(NamedTuple):
    side: int
    feature: int


class Lineup(NamedTuple):
    """A side whose strength is below 0 follows the study, and searches only where that is silent."""

    strengths: tuple[int, ...]
    study: int = 0  # rounds
    ban: Ban | None = None


class Result(NamedTuple):
    """Of one game. An amount is None where it is undefined."""

    stop: Stop
    moves: int
    start: int
    movers: int  # a bit for each side that moved
    payoffs: Sequence[int | None]
    scores: Sequence[int | None]
    half_time: Sequence[int | None]


@dataclass(frozen=True)
class Played:
    results: list[Result]
    offered: list[int]  # for each side and feature: the decisions in which it could be taken or left
    chosen: list[int]
    mishaps: list[Line]  # that halt, get stuck or leave a payoff undefined, in a game or in a bot's thoughts
    decisions: int
    lost: int  # decisions made by habit, since no line was found that agreed with all that the side had seen
    peeks: int  # a bit for each side whose legal moves hung on what it could not see
    gains: list[int]
    noises: list[int]


class Tournament:
    def __init__(self, stakes: Stakes, budget: Budget, *, natively: bool = True) -> None:
        self.stakes = stakes
        self._studied: tuple[object, Host] | None = None
        self._usual: Host | None = None  # for games with no study
        maker: Maker | None = None
        if natively:
            from .native import NativeMaker

            with suppress(Unsupported):
                maker = NativeMaker(stakes, budget)
        self._maker = maker or PlainMaker(stakes)
        self.features: Sequence[Feature | None] = self._maker.encoding.features

    @property
    def is_native(self) -> bool:
        return not isinstance(self._maker, PlainMaker)

    def _either_way(self, work: Callable[[], T]) -> T:
        if self.is_native:
            with suppress(Unsupported):
                return work()
            self._maker, self._studied, self._usual = PlainMaker(self.stakes), None, None
        return work()

    def _set(self, host: Host, training: Training, ban: Ban | None) -> Host:
        at, features = host.at, len(self.features)
        factors = [*(training.factors or [EVEN] * features * len(self.stakes.sides)), *[EVEN] * features]
        if ban:
            factors[features * ban.side + ban.feature] = 0
        host.put(at["FACTORS"], factors)
        host.put(at["LIKINGS"], [0] * 2 * len(factors))
        for name in ("rest", "unit", "score_unit", "paid_sides", "by_stages"):
            host[name] = getattr(training, name)
        host["horizon"] = horizon = min(training.horizon, LONGEST_HORIZON, at["LAST_STEP"] // 4 * 3)
        host["most_moves"] = min(training.most_moves, at["LAST_STEP"] - horizon)
        host["starts"] = len(self.stakes.starts)
        most = _MOST_KNOWLEDGE if self._is_by_regrets(training) else min(MOST_ENTRIES, 2**28 // at["ENTRY"])
        most = min(most, _MOST_STAGED, MOST_ENTRIES // (at["SIDES"] + 2)) if training.by_stages else most
        host["most_entries"], host["study_top"] = most, at["STUDY"]
        return host

    def _host(self, training: Training, lineup: Lineup, seed: int, budget: Budget) -> Host:
        if not lineup.study:
            self._usual = self._usual or self._maker.host()
            return self._set(self._usual, training, lineup.ban)
        key = training, lineup.ban, lineup.study, seed
        if not self._studied or self._studied[0] != key:
            self._studied = None
            host = self._set(self._maker.host(), training, lineup.ban)
            self._study(host, lineup.study, seed, budget)
            self._studied = key, host
        return self._studied[1]

    def _is_by_regrets(self, training: Training) -> bool:
        return self.stakes.rulebook.has_secrets and not training.by_stages

    def _study(self, host: Host, rounds: int, seed: int, budget: Budget) -> None:
        if self.stakes.rulebook.has_secrets and not host["by_stages"]:
            host.run("regret", budget, seed, rounds)
        elif host.run("list_all", budget, seed) and not host["is_too_large"] and rounds:
            host.run("sweep_stages" if host["by_stages"] else "sweep", budget, rounds)

    def study(self, training: Training, seed: int, work: float, budget: Budget) -> tuple[Training, int, int]:
        """Works through a small game. Gives the training to play with, and the rounds, or 0, and bytes of the study."""
        rulebook, began = self.stakes.rulebook, budget.spent
        actions = rulebook.actions.values()
        rolls = (prod(comb(each.domain.size, each.draw or 1) for each in action.rolls) for action in actions)
        is_listed = max(rolls, default=1) <= _MOST_ROLLS
        is_open = all(len(each.open_rolls) == len(each.rolls) for each in actions)
        ways = [(training, self._regrets)] if rulebook.has_secrets else [(training, self._values)] * is_listed
        if rulebook.has_secrets and is_listed and is_open and not rulebook.hidden.keys() & rulebook.dice.keys():
            ways.append((replace(training, by_stages=True), self._values))
        for each, way in ways:
            with suppress(Unsupported), budget.allowance(max(work / 2, work + began - budget.spent)):
                host = self._set(self._maker.host(), each, None)
                size = 400 + host.at["ENTRY"] if self.is_native else 4000
                host["most_entries"] = min(host["most_entries"], budget.room() // 4 // size)
                if rounds := way(host, seed, budget):
                    self._studied = (each, None, rounds, seed), host
                    return each, rounds, min(2**26, 4096 * host["entries"]) + size * host["entries"] // 2
        return training, 0, 0

    def _regrets(self, host: Host, seed: int, budget: Budget) -> int:
        rounds, began = 8, budget.spent
        while True:
            self._study(host, rounds, seed, budget)
            each = host["visited"] / (host["entries"] + 10)
            if host["is_too_large"]:
                return 0
            if each > 40_000 or not host["visited"] or budget.spent - began > 2 * budget.allowed:
                return rounds if each > 100 else 0
            rounds += rounds // 4

    def _values(self, host: Host, seed: int, budget: Budget) -> int:
        with budget.allowance(budget.allowed / 2):
            self._study(host, 0, seed, budget)
        if host["is_too_large"] or not 0 < host["entries"] == host["listed"]:
            return 0
        if host["by_stages"]:
            rounds, each = 0, 0.0
            while rounds < _MOST_SWEEPS and budget.allowed > 2 * each:
                began, rounds = budget.spent, rounds + 4
                self._study(host, rounds, seed, budget)
                each = budget.spent - began
                if host["is_too_large"] or each * (_FEWEST_SWEEPS - rounds) > 4 * budget.allowed:
                    return 0
            return rounds
        self._study(host, 100_000, seed, budget)
        return 3 * host["rounds"] + 10  # with room for a game in which something is forbidden

    def play(
        self, training: Training, lineup: Lineup, seed: int, games: range, budget: Budget, *, is_learning: bool = False
    ) -> Played:
        """Game n has the same dice in every lineup, for as long as the same moves are made."""

        def work() -> Played:
            host = self._ready(training, lineup, seed, budget)
            host["first_game"], host["is_learning"] = games.start, is_learning
            host.run("play", budget, len(games))
            at, sides = host.at, len(self.stakes.sides)
            words = host.get(at["RESULTS"], len(games) * (width := at["RESULT"] // 8))
            results = [_result(words[first : first + width], sides) for first in range(0, len(words), width)]
            uses = host.get(at["USES"], 5 * sides * len(self.features))
            budget.spent += 4 * len(games) + len(uses) / 10
            counts = host["decisions"], host["lost"], host["peeks"]
            return Played(results, uses[0::5], uses[1::5], [*self._mishaps(host)], *counts, uses[3::5], uses[4::5])

        return self._either_way(work)

    def _ready(self, training: Training, lineup: Lineup, seed: int, budget: Budget) -> Host:
        host = self._host(training, lineup, seed, budget)
        at = host.at
        for name in ("played", "length", "movers", "is_thinking", "is_moot", "decisions", "lost", "peeks"):
            host[name] = 0
        host["seed"], host["found_top"] = seed, at["FOUND"]
        host["is_watched"] = any(each not in (AT_RANDOM, BY_HABIT) for each in lineup.strengths)
        host.put(at["STRENGTHS"], lineup.strengths)
        host.put(at["USES"], [0] * 5 * len(self.stakes.sides) * len(self.features))
        host.put(at["MISHAPS"], [0] * (at["SET_UP"] + len(Stop)))
        return host

    def _mishaps(self, host: Host) -> Iterator[Line]:
        address, width = host.at["FOUND"], host.at["STATE"] // 8
        while address < host["found_top"]:
            (length,) = host.get(address, 1)
            words = host.get(address + 8, length * width)
            yield self._maker.encoding.line([words[at : at + width] for at in range(0, len(words), width)])
            address += 8 + 8 * len(words)

    def choose(
        self, training: Training, lineup: Lineup, seed: int, line: Line, side: int, budget: Budget
    ) -> Move | None:
        """The side's next move, without its rolls. The line is legal, and has the choices of the first start."""

        def work() -> Move | None:
            host = self._ready(training, lineup, seed, budget)
            at = host.at
            if len(line.moves) + host["horizon"] > at["LAST_STEP"]:
                raise Unsupported("the line is too long")
            for number, step in enumerate(self._maker.encoding.steps(line)):
                host.put(at["REAL"] + at["STEP"] * number, step)
            if host.run("retrace", budget, len(line.moves) + 1) != 1:
                raise InternalError("The bots' executor does not allow a line of play that is legal.")
            if host.run("choose", budget, side) != 1:
                return None
            return replace(self._maker.encoding.move(host.get(at["DREAM"], at["STATE"] // 8)), roll={})

        return self._either_way(work)


def _result(words: list[int], sides: int) -> Result:
    amounts = [None if each == UNDEFINED else each for each in words[4:]]
    payoffs, scores, half_time = (amounts[at * sides : (at + 1) * sides] for at in range(3))
    return Result(Stop(words[0]), words[1], words[2], words[3], payoffs, scores, half_time)
