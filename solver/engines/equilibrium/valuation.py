"""Bounds on the worth of every subgame, from the last to the first. They meet unless a game is large, or loops."""

from collections.abc import Sequence
from math import inf

from gmpy2 import mpq

from ....model.limits import Budget
from ....model.source import InternalError
from .arena import UNLISTED
from .sequence_form import ONE, ZERO, Plan
from .solving import Solving
from .subgames import Subgame, Subgames

_GRAIN = 2**64  # bounds that differ are rounded outwards to whole parts of this
_HAIR = mpq(1, 2**46)  # bounds no further apart are treated as one number
_SHORT = 200  # bits of a fraction, where bounds will do


class Valuation:
    """`ends` holds the lower and the upper bounds, as `Subgames.worths` lays them out, and `plans` what secures each.

    Every payoff lies within `limits`, and so does 0, the worth of endless play. Bounds `near` each other will do.
    """

    def __init__(self, subgames: Subgames, limits: tuple[mpq, mpq], near: mpq) -> None:
        self.subgames, self._near, self._most = subgames, near, max(map(abs, limits))
        self.ends = subgames.worths(limits[0]), subgames.worths(limits[1])
        self.ends[0][~UNLISTED], self.ends[1][~UNLISTED] = limits
        self.plans: tuple[dict[int, Plan], dict[int, Plan]] = {}, {}
        self.methods: set[str] = set()
        self.passes = 0
        self._at = 0  # in the pass that is under way
        self._is_moving = False  # whether another pass can do better
        self._unfinished: dict[tuple[int, int], tuple[list[mpq], Solving]] = {}
        self._final = set(range(-len(subgames.arena.payoffs), 0))

    @property
    def bounds(self) -> tuple[mpq, mpq]:
        return self.ends[0][0], self.ends[1][0]

    def finish(self, budget: Budget) -> None:
        """Goes on until the bounds are near enough, or can come no nearer."""
        order = self.subgames.in_order(budget)
        while not self.passes or (0 not in self._final and self.bounds[1] - self.bounds[0] > self._near):
            while self._at < len(order):
                budget.spend(1)
                if (games := order[self._at])[0] not in self._final:
                    with budget.turn(inf):  # no step is much longer than all before it
                        self._improve(games, budget)
                self._at += 1
            self.passes, self._at = self.passes + 1, 0

    def _improve(self, games: Sequence[int], budget: Budget) -> None:
        parts = {game: self.subgames[game] for game in games}
        following = {each for part in parts.values() for each in part.following}
        loops, is_final = games[0] in following, (following - parts.keys()) <= self._final
        for _ in range(2**self.passes if loops else 1):
            self._is_moving = False
            moved = max([self._solve(game, part, budget) for game, part in parts.items()])
            if not (loops and moved > _HAIR / 64):
                break
        else:
            self._is_moving = True
        if loops and is_final and self._is_guessed(parts, budget):
            self._is_moving = False
        if is_final and not self._is_moving:
            self._final.update(games)

    def _solve(self, game: int, part: Subgame, budget: Budget) -> mpq:
        """Gives how far the bounds moved."""
        budget.spend(20 + len(part.weights) / 2)
        (low, high), following = self.ends, set(part.following)
        worths = [{each: end[each] for each in following} for end in self.ends]
        longest = _SHORT if self._near else budget.tuning.longest_fraction
        if part.is_contested and max([low[each].denominator for each in following]).bit_length() > longest:
            worths = [{each: _outwards(worth, side) for each, worth in end.items()} for side, end in enumerate(worths)]
        gap = ZERO if worths[0] == worths[1] else max([worths[1][each] - worths[0][each] for each in following])
        below = self._solving(game, 0, part, worths[0], budget)
        above = self._solving(game, 1, part, worths[1], budget) if gap > _HAIR else below
        found, moved = [below.ends[0], above.ends[1] + gap * (above is below)], ZERO
        if found[0] != found[1]:
            found = [_outwards(each, side) for side, each in enumerate(found)]
        # In a loop, a plan that is only as good as the last may get nowhere.
        for side, gain in enumerate((found[0] - low[game], high[game] - found[1])):
            if gain > 0 or game not in self.plans[side]:
                self.plans[side][game] = (above if side else below).plans[side]
            if gain > 0:
                self.ends[side][game], moved = found[side], max(moved, gain)
        if low[game] > high[game]:
            raise InternalError("The bounds on a game with secrets have crossed.")
        return moved

    def _solving(self, game: int, side: int, part: Subgame, worths: dict[int, mpq], budget: Budget) -> Solving:
        known, solving = self._unfinished.get((game, side), ([], None))
        steps = 1
        if solving is None or known != list(worths.values()):
            solving, steps = Solving(part.form(worths), self._most, self._near / 8), 1 + self.passes
        while steps and not solving.is_done:
            solving.advance(budget)
            steps -= 1
        if solving.methods:
            self.methods |= solving.methods
            self._unfinished[game, side] = list(worths.values()), solving
        if solving.is_done:
            self._unfinished.pop((game, side), None)
        self._is_moving |= not solving.is_done
        return solving

    def _is_guessed(self, parts: dict[int, Subgame], budget: Budget) -> bool:
        """Tries the simplest fractions within the bounds of a loop. They are its worths if each subgame gives its own
        back, by plans against which the other side cannot keep play in the loop."""
        low, high = self.ends
        outside = {each for part in parts.values() for each in part.following} - parts.keys()
        if any(low[each] != high[each] for each in outside) or any(high[each] - low[each] > 0.01 for each in parts):
            return False
        worths = {each: low[each] for each in outside} | {each: _simplest(low[each], high[each]) for each in parts}
        plans = {}
        for game, part in parts.items():
            (solving := Solving(part.form(worths), self._most, ZERO)).advance(budget)
            if solving.ends != [worths[game]] * 2:
                return False
            plans[game] = solving.plans
        if any(
            _can_be_held(parts, side, {game: each[side] for game, each in plans.items()}, budget) for side in (0, 1)
        ):
            return False
        for game in parts:
            low[game] = high[game] = worths[game]
            self.plans[0][game], self.plans[1][game] = plans[game]
        return True


def _can_be_held(parts: dict[int, Subgame], side: int, plans: dict[int, Plan], budget: Budget) -> bool:
    held, count, leaving = set(parts), -1, -ONE if side else ONE
    while len(held) != count:
        count = len(held)
        for game in list(held):
            exits = {each: ZERO if each in held else leaving for each in parts[game].following}
            if parts[game].form(exits).best_response(side, plans[game], budget)[0]:
                held.remove(game)
    return bool(held)


def _outwards(number: mpq, side: int) -> mpq:
    if number.denominator <= _GRAIN:
        return number
    return mpq(-(-number * _GRAIN // 1) if side else number * _GRAIN // 1, _GRAIN)


def _simplest(low: mpq, high: mpq) -> mpq:
    if (whole := -(-low // 1)) <= high:
        return mpq(0 if low <= 0 <= high else whole)
    return whole - 1 + 1 / _simplest(1 / (high - whole + 1), 1 / (low - whole + 1))
