"""What the bots learn before they play: the scale of the payoffs, the length of a game, and their habits.

Habits are learnt in self-play by policy gradient. They read only cells that the mover sees: see `cues.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import copysign, pow
from statistics import median, pstdev

from ....model.limits import Budget
from .encoding import MOST_GAMES, SCALE
from .tournament import AT_RANDOM, BY_HABIT, EVEN, Lineup, Played, Result, Stop, Tournament, Training

_ONE = 65536  # of utility
_GLANCE, _ROUND, _ROUNDS = 400, 300, 80  # games, games, and rounds
_STRIDE, _STRONGEST = 0.5, 4.0  # of a habit, as a logarithm to base 2
_CLEAR, _CLEARLY_APART = 2.0, 2.8  # standard errors
_LEAD = 4  # the spread of payoffs counts so many times that of leads
_PILOT = 2**40  # the first game that is played here


class Trainer:
    def __init__(self, tournament: Tournament, seed: int) -> None:
        self._tournament, self._seed, self._sides = tournament, seed, len(tournament.stakes.sides)
        self._training, self._results = Training(tournament.stakes.most_moves), list[Result]()
        self._habits = [_Habit(self._sides) for _ in tournament.features]
        self._games, self._spent = 0, 0.0

    def _play(self, strength: int, count: int, budget: Budget) -> Played:
        began, games = budget.spent, range(_PILOT + self._games, _PILOT + self._games + count)
        lineup = Lineup((strength,) * self._sides)
        played = self._tournament.play(
            self._training, lineup, self._seed, games, budget, is_learning=strength == BY_HABIT
        )
        self._games, self._spent = self._games + count, self._spent + budget.spent - began
        return played

    def train(self, work: float, budget: Budget) -> Training:
        """It goes on from where it last stopped."""
        began, habits, results = budget.spent, self._habits, self._results
        if not results:
            while len(results) < _GLANCE and budget.spent - began <= work / 16:
                results += self._play(AT_RANDOM, len(results) + 1, budget).results
            self._training = _measured(self._training, results)
        size = max(8, min(_ROUND + int(work / 50_000), MOST_GAMES, int(work / _ROUNDS * self._games / self._spent)))
        for number in range(1, _ROUNDS + 1):
            if budget.spent - began > work:
                break
            played = self._play(BY_HABIT, size, budget)
            for at, habit in enumerate(habits):
                habit.learn(played.gains[at :: len(habits)], played.noises[at :: len(habits)])
            budget.spend(3 * len(played.gains))
            factors = tuple(each.factor(side) for side in range(self._sides) for each in habits)
            self._training = replace(self._training, factors=factors)
            if not number % 16:
                results += played.results[:_GLANCE]
                self._training = _measured(self._training, results)
        longest = max((each.moves for each in results if each.stop != Stop.UNFINISHED), default=100)
        return replace(self._training, most_moves=min(self._training.most_moves, 10 * longest + 100))


@dataclass
class _Liking:
    """It takes a step whenever the gain since the last one stands clear of its noise."""

    value: float = 0.0
    gain: float = 0.0
    noise: float = 0.0

    def learn(self, gain: float, noise: float, clear: float) -> None:
        self.gain += gain
        self.noise += noise
        if self.gain**2 > clear**2 * self.noise > 0:
            self.value = max(-_STRONGEST, min(_STRONGEST, self.value + copysign(_STRIDE, self.gain)))
            self.gain = self.noise = 0.0


class _Habit:
    """Of one feature. The sides share it but for what clearly sets one apart, or luck would favour a seat for good."""

    def __init__(self, sides: int) -> None:
        self._shared, self._own = _Liking(), [_Liking() for _ in range(sides)]

    def learn(self, gains: Sequence[int], noises: Sequence[int]) -> None:
        if users := sum(map(bool, noises)):
            gain, noise = sum(gains), sum(noises)
            self._shared.learn(gain, noise, _CLEAR)
            for own, its_gain, its_noise in zip(self._own, gains, noises, strict=True):
                if its_noise and users > 1:
                    own.learn(its_gain - gain / users, its_noise * (1 - 2 / users) + noise / users**2, _CLEARLY_APART)

    def factor(self, side: int) -> int:
        return round(EVEN * pow(2, max(-_STRONGEST, min(_STRONGEST, self._shared.value + self._own[side].value))))


def _measured(training: Training, results: Sequence[Result]) -> Training:
    payoffs = [each for result in results for each in result.payoffs if each is not None] or [0]
    low, high = min(payoffs), max(payoffs)
    lengths = [each.moves for each in results if each.stop != Stop.UNFINISHED]
    leads = [pair for result in results for pair in _leads(result)]
    movers = 0
    for each in results:
        movers |= each.movers
    return replace(
        training,
        rest=0 if low <= 0 <= high else low,
        unit=max(1, _spread(payoffs) // _ONE),
        score_unit=score_sign(results) * max(1, _LEAD * _spread([lead for lead, _ in leads]) // _ONE) if leads else 0,
        horizon=4 * int(median(lengths)) + 50 if 2 * len(lengths) > len(results) else 300,
        paid_sides=movers,
    )


def _spread(amounts: Sequence[int]) -> int:
    """Their range, unless a few lie far out."""
    whole = max(amounts) - min(amounts)
    return min(whole, max(whole // 16, int(6 * pstdev(amounts[:4000])))) or SCALE


def _leads(result: Result) -> list[tuple[int, int]]:
    """For each side, its score and its payoff, less the mean of the sides' where there are several."""
    pairs = [(s, p) for s, p in zip(result.scores, result.payoffs, strict=True) if s is not None and p is not None]
    others = len(pairs) * (len(pairs) > 1)
    score, payoff = (sum(pair[at] for pair in pairs) // others if others else 0 for at in (0, 1))
    return [(s - score, p - payoff) for s, p in pairs]


def score_sign(results: Sequence[Result]) -> int:
    """1 if high scores win, -1 if low ones do, and 0 if the games show neither."""
    pairs = [pair for result in results for pair in _leads(result)]
    count, (scores, payoffs) = len(pairs), (sum(pair[at] for pair in pairs) for at in (0, 1))
    both = count * sum(s * p for s, p in pairs) - scores * payoffs
    apart = (count * sum(s * s for s, _ in pairs) - scores**2) * (count * sum(p * p for _, p in pairs) - payoffs**2)
    return 0 if 25 * both**2 <= apart else 1 if both > 0 else -1
