"""How the counted work of a run is shared out. Nothing here looks at the clock or at the number of cores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from typing import NamedTuple

from ...model.limits import Budget
from ...solver.engines.bots.encoding import MOST_GAMES
from ...solver.engines.bots.tournament import AT_RANDOM, BY_HABIT, Ban, Lineup, Tournament, Training

# Shares of the work.
TRAINING, STUDY, PROBE, _SEATS, _WORTHS = 0.14, 0.22, 0.02, 0.34, 0.2
_GAMES, _STUDIED_GAMES, _FEWEST_GAMES = 2000, 20_000, 100
_STRENGTH, _LEAST_SEARCH, _FAIR_SEARCH = 1000, 8, 50  # simulations for a decision
_BAN_GAMES, _FEWEST_BAN_GAMES, _MOST_BANS = 400, 40, 200
_BATCH = 500_000  # work
_PROBED = 2**42  # the first game that is played to learn its cost


def seed_of(seed: int) -> int:
    """Seeds that are near one another would share their games."""
    return Random(seed).getrandbits(60)


class Costs(NamedTuple):
    game: float  # by habit
    decisions: float  # in a game
    simulation: float

    def of(self, strengths: Sequence[int]) -> float:
        """Of a game."""
        searching = sum(each for each in strengths if each > BY_HABIT) / len(strengths)
        return 15 + self.game * (1 + (min(strengths) < 0)) + searching * self.decisions * self.simulation


def costs_of(tournament: Tournament, training: Training, seed: int, work: float, budget: Budget) -> Costs:
    def tried(strength: int, work: float) -> tuple[float, float]:
        began, games, decisions = budget.spent, 0, 0
        while games < 200 and budget.spent - began < work / 2:
            lineup = Lineup((strength,) * len(tournament.stakes.sides))
            decisions += tournament.play(
                training, lineup, seed, range(_PROBED + games, _PROBED + 2 * games + 1), budget
            ).decisions
            games += games + 1
        return (budget.spent - began) / games, max(1.0, decisions / games)

    game, decisions = tried(BY_HABIT, work / 4)
    guess = game * (1.5 if tournament.stakes.rulebook.has_secrets else 0.6)
    if (strength := min(64, int(work / (guess * decisions)))) < _LEAST_SEARCH:
        return Costs(game, decisions, guess)
    searched, decisions = tried(strength, work)
    return Costs(game, decisions, searched / decisions / strength)


class Study(NamedTuple):
    rounds: int  # 0 if the game is too large
    work: float
    size: int  # bytes
    is_solved: bool  # it leaves nothing to gain


@dataclass(frozen=True)
class Series:
    """Games 0 and on, of one lineup. Series differ only in their bots, so their games can be compared in pairs."""

    lineup: Lineup
    games: int

    def batches(self, costs: Costs) -> Iterator[range]:
        size = max(1, min(MOST_GAMES, int(_BATCH / costs.of(self.lineup.strengths))))
        size = MOST_GAMES if self.lineup.study and self.lineup.ban else size  # the study is the dear part
        return (range(first, min(self.games, first + size)) for first in range(0, self.games, size))


@dataclass(frozen=True)
class Plan:
    sides: int
    work: float
    costs: Costs
    study: Study
    games: int
    strength: int

    @classmethod
    def of(
        cls, sides: int, work: float, effort: float, costs: Costs, study: Study, games: int | None, strength: int | None
    ) -> "Plan":
        """Where the work does not stretch to enough of both, games and strength give way together."""
        share, each, more = _SEATS * work, costs.decisions * costs.simulation, sqrt(max(1.0, effort))
        if strength is None:
            usual = max(_FEWEST_GAMES, min(_GAMES * more, 2 * sqrt(share / each)))
            strength = int(min(_STRENGTH * more, share / each / usual))
            if games and not study.rounds:
                strength = int(min(_STRENGTH * more, max(min(strength, _FAIR_SEARCH), share / each / games)))
            strength = _rounded(strength) if strength >= _LEAST_SEARCH else BY_HABIT
        most, cost = (_STUDIED_GAMES, costs.of([-1])) if study.rounds else (_GAMES, costs.of([strength]))
        return cls(
            sides,
            work,
            costs,
            study,
            games or _rounded(int(max(1, min(most * more, share / cost / (1 + 2 * (strength == BY_HABIT)))))),
            strength,
        )

    @property
    def spare(self) -> float:
        """The work that was meant for searches, where there are none."""
        return (2 * _SEATS / 3 + STUDY / 2) * self.work * (self.strength == BY_HABIT and not self.study.rounds)

    def expected(self, seats_only: bool) -> float:
        """The work of the searches, without those for the worths."""
        series = [self.seats, *self.ladder * (not seats_only)]
        return sum(each.games * self.costs.of(each.lineup.strengths) for each in series)

    def alike(self, strength: int, games: int, study: int = 0, ban: Ban | None = None) -> Series:
        return Series(Lineup((-strength if study else strength,) * self.sides, study, ban), games)

    def _within(self, share: float, strengths: Sequence[int]) -> int:
        """The games that a share of the work pays for. It grows where more were asked for."""
        asked = 0 if self.study.rounds else self.games * self.costs.of([self.strength]) / _SEATS
        most = min(self.games, _GAMES) if self.study.rounds and max(strengths) > BY_HABIT else self.games
        return max(1, min(most, _rounded(int(share * max(self.work, asked) / self.costs.of(strengths)))))

    @property
    def seats(self) -> Series:
        return self.alike(self.strength, self.games, self.study.rounds)

    @property
    def weak(self) -> int:
        return self.strength // 16 if self.strength >= 16 * 4 else BY_HABIT

    @property
    def ladder(self) -> list[Series]:
        """All sides alike, from random play up to the bots below the strongest."""
        strengths = [AT_RANDOM, self.weak, self.strength // 4]
        searching = {each for each in strengths if each in (AT_RANDOM, BY_HABIT) or each >= _LEAST_SEARCH / 2}
        levels = sorted(each for each in searching if each < self.strength or self.study.rounds)
        series = [self.alike(each, self._within(0.03 + 0.07 * (each == levels[-1]), [each])) for each in levels]
        return series + [self.alike(self.strength, self.games, self.study.rounds // 4)] * bool(
            self.study.rounds and not self.study.is_solved
        )

    def duels(self, against: int) -> list[Series]:
        """The strongest bot in each seat, with weaker ones in the others."""
        strong = self.seats.lineup.strengths[0]
        lineups = [
            tuple(strong if side == seat else against for side in range(self.sides)) for seat in range(self.sides)
        ]
        games = min(max(1, self.games // self.sides), self._within(0.05 / self.sides, lineups[0]))
        return [Series(Lineup(each, self.study.rounds), games) for each in lineups]

    @property
    def opponents(self) -> list[int]:
        """Of the strongest bot in duels."""
        weaker = {AT_RANDOM, self.weak} if self.study.rounds or self.strength > BY_HABIT else {AT_RANDOM}
        return sorted(weaker, reverse=True) * (self.sides > 1 and self.strength != AT_RANDOM)

    def banning(self, bans: int) -> tuple[Series, int]:
        """The series that those with a ban are compared with, and how many of them the work pays for."""
        bans, work = min(bans, _MOST_BANS), _WORTHS * self.work
        each = work / (bans + 1)
        rounds = int(self.study.rounds * min(1.0, 0.7 * each / (self.study.work or 1)))
        if self.study.rounds and rounds >= (self.study.rounds if self.study.is_solved else self.study.rounds / 16):
            games = int(min(self.games, MOST_GAMES, max(_BAN_GAMES, 0.3 * each / self.costs.of([-1]))))
            return self.alike(self.strength, games, rounds), bans
        searching = self.costs.decisions * self.costs.simulation
        strength = int(min(self.strength, each / searching / min(self.games, _BAN_GAMES)))
        strength = _rounded(strength) if strength >= _LEAST_SEARCH else min(BY_HABIT, self.strength)
        cost = self.costs.of([strength])
        games = min(self.games, _GAMES, max(_FEWEST_BAN_GAMES, _rounded(int(each / cost))))
        return self.alike(strength, games), min(bans, int(work / cost / games))


def _rounded(number: int) -> int:
    """Down, to two figures."""
    step: int = 10 ** max(0, len(str(number)) - 2)
    return number // step * step
