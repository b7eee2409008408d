"""Bounds on the worth of every subgame, from the last to the first. They meet unless a game is large, or loops."""

from collections.abc import Hashable, Sequence
from math import inf

from gmpy2 import mpq

from ....model.limits import Budget
from ....model.source import InternalError
from ..secrets.arrays import Numbering
from .arena import UNLISTED
from .form_solver import FormSolver
from .loops import guessed
from .sequence_form import ZERO, Plan
from .subgames import Subgame, Subgames

_GRAIN = 2**64  # bounds that differ are rounded outwards to whole parts of this
_HAIR = mpq(1, 2**42)  # of the greatest payoff: about as close as floats come
_SHORT = 200  # bits of a fraction, where bounds will do
Worths = dict[int, mpq]


class SubgameBounds:
    """`ends` holds the lower and the upper bounds, as `Subgames.worths` lays them out, and `plans` what secures each.

    Every payoff lies within `limits`, and so does 0, the worth of endless play. Bounds `near` each other will do.
    """

    def __init__(self, subgames: Subgames, limits: tuple[mpq, mpq], near: mpq) -> None:
        self.subgames, self._near, self._most = subgames, near, max(map(abs, limits))
        self.ends = subgames.worths(limits[0]), subgames.worths(limits[1])
        self.ends[0][~UNLISTED], self.ends[1][~UNLISTED] = limits
        self.plans: tuple[dict[int, Plan], dict[int, Plan]] = {}, {}
        self.methods: set[str] = set()
        self._hair = self._most * _HAIR
        self._slack = near / 2  # for each subgame
        self._has_used_slack = False
        self._passes = self._at = 0  # and the place in the one that is under way
        self._is_moving = False  # whether another pass can do better for the subgames at hand
        self._unfinished: dict[tuple[int, int], tuple[Worths, FormSolver]] = {}
        self._names = Numbering()
        self._final: dict[int, int] = {}  # what no pass can do better for, each with the number of its bounds
        self._solved: dict[Hashable, int] = {}  # a final subgame, under its shape and the bounds of what follows
        self._start_over()

    def _start_over(self) -> None:
        self._final, self._solved, self._has_used_slack = {}, {}, False
        self._settle(range(-len(self.subgames.arena.payoffs), 0))

    def _settle(self, games: Sequence[int]) -> None:
        self._final |= {each: self._names[self.ends[0][each], self.ends[1][each]] for each in games}

    @property
    def bounds(self) -> tuple[mpq, mpq]:
        return self.ends[0][0], self.ends[1][0]

    def finish(self, budget: Budget) -> None:
        """Goes on until the bounds are near enough, or can come no nearer."""
        order = self.subgames.in_order(budget)
        while not self._passes or self._at or self.bounds[1] - self.bounds[0] > self._near:
            if 0 in self._final:
                if not self._has_used_slack or self._slack < self._near / 1000:
                    return
                self._slack /= 8  # it has added up, from one subgame to the next
                self._start_over()
            while self._at < len(order):
                budget.spend(1)
                if (games := order[self._at])[0] not in self._final:
                    self._recall_or_improve(games, budget)
                self._at += 1
            self._passes, self._at = self._passes + 1, 0

    def _recall_or_improve(self, games: Sequence[int], budget: Budget) -> None:
        game = games[0]
        shape, following = self.subgames.shape(game)
        budget.spend(8 + len(following) / 5)
        key = shape, *map(self._final.get, following)
        if (twin := self._solved.get(key)) is None:
            with budget.turn(inf):  # no step is much longer than all before it
                self._improve(games, budget)
            if game in self._final and None not in key:
                self._solved[key] = game
            return
        for side in (0, 1):
            self.ends[side][game], self.plans[side][game] = self.ends[side][twin], self.plans[side][twin]
        self._final[game] = self._final[twin]

    def _improve(self, games: Sequence[int], budget: Budget) -> None:
        parts = {game: self.subgames[game] for game in games}
        following = {each for part in parts.values() for each in part.following}
        loops, is_final = games[0] in following, all(each in self._final or each in parts for each in following)
        for _ in range(2**self._passes if loops else 1):
            self._is_moving = False
            moved = max([self._solve(game, part, loops, budget) for game, part in parts.items()])
            if not (loops and moved > self._hair / 64):
                break
        else:
            self._is_moving = True
        if loops and is_final and (found := guessed(parts, self.ends, self._most, budget)):
            for game, solving in found.items():
                for side in (0, 1):
                    self.ends[side][game], self.plans[side][game] = solving.ends[side], solving.plans[side]
            self._is_moving = False
        if is_final and not self._is_moving:
            self._settle(games)

    def _solve(self, game: int, part: Subgame, loops: bool, budget: Budget) -> mpq:
        """Gives how far the bounds moved."""
        budget.spend(25 + len(part.weights) / 2)
        (low, high), following = self.ends, set(part.following)
        worths = [{each: end[each] for each in following} for end in self.ends]
        longest = _SHORT if self._near or loops else budget.tuning.longest_fraction
        if part.is_contested and max([low[each].denominator for each in following]).bit_length() > longest:
            worths = [{each: _outwards(worth, side) for each, worth in end.items()} for side, end in enumerate(worths)]
        gap = ZERO if worths[0] == worths[1] else max([worths[1][each] - worths[0][each] for each in following])
        is_wide = gap > 64 * self._hair
        is_rough = bool(gap and (loops or self._near or not is_wide))
        below = above = self._solving(game, 0, part, worths[0], is_rough, budget)
        if is_wide or (gap and not part.is_contested):
            above = self._solving(game, 1, part, worths[1], is_rough, budget)
        found = [below.ends[0], above.ends[1]]
        if gap and above is below:
            found[1] = part.form(worths[1]).best_response(1, below.plans[1], budget)[0]
        if found[0] != found[1]:
            found = [_outwards(each, side) for side, each in enumerate(found)]
        gains = found[0] - low[game], high[game] - found[1]
        # In a loop, a plan that is only as good as the last may get nowhere.
        for side, solving in enumerate((below, above)):
            if gains[side] > 0 or game not in self.plans[side]:
                self.plans[side][game] = solving.plans[side]
            if gains[side] > 0:
                self.ends[side][game] = found[side]
        if low[game] > high[game]:
            raise InternalError("The bounds on a game with secrets have crossed.")
        return max(gains)

    def _solving(
        self, game: int, side: int, part: Subgame, worths: Worths, is_rough: bool, budget: Budget
    ) -> FormSolver:
        known, solving = self._unfinished.pop((game, side), ({}, None))
        steps = 1
        if solving is None or known != worths:
            near = max(self._slack, self._hair * is_rough)
            solving, steps = FormSolver(part.form(worths), self._most, near, is_rough=is_rough), 1 + self._passes
        while steps and not solving.is_done:
            solving.advance(budget)
            steps -= 1
        if not solving.is_done:
            self._unfinished[game, side], self._is_moving = (worths, solving), True
        self.methods |= solving.methods
        self._has_used_slack |= "cfr" in solving.methods
        return solving


def _outwards(number: mpq, side: int) -> mpq:
    if number.denominator <= _GRAIN:
        return number
    return mpq(-(-number * _GRAIN // 1) if side else number * _GRAIN // 1, _GRAIN)
