"""The state graph of all the legal set-ups of a rulebook, grown within limits on its size."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import inf, prod

from ....executor.game import Game
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import key_count
from ....model.witness import Line
from .setups import Cells, ChoiceSearch, dice_count, dice_rolls
from .state_graph import Setup, StateGraph

Games = Callable[[Rulebook, Setup, Budget], Game]
MOST_SETUPS = 100_000
_FIRST_FEW = 500  # set-ups that are listed when it is plain from the outset that there are too many


class Listing(StateGraph):
    def __init__(self, rulebook: Rulebook, most_situations: float = inf, games: Games = Game, extra: int = 0) -> None:
        """`extra` is the bytes that `games` adds to a situation."""
        super().__init__(rulebook, keep_triggered=True)
        self._state_bytes += extra
        self._games = games
        self._most_situations = most_situations
        self.can_finish = not _has_too_many_setups(rulebook)
        self._most_setups = MOST_SETUPS if self.can_finish else _FIRST_FEW
        self._unlisted: Iterator[tuple[Cells, list[Fault]] | None] | None = None
        self._in_hand: tuple[Cells, list[Fault]] | None = None
        self._listed = 0

    def grow(self, budget: Budget) -> None:
        """Does a little more of the work. Raises Unfinished if the turn is over, or a limit is met."""
        try:
            if len(self.states) > self._most_situations:
                raise Unfinished(f"there are more than {self._most_situations:,} situations")
            budget.hold(self, self.bytes, len(self.states))
            if not self.has_starts:
                return self._list_setups(budget)
            for _ in range(min(16, len(self.states) - self.expanded)):
                self.expand(budget)
                if len(self.states) > self._most_situations:
                    break
        except Unfinished as unfinished:
            raise Unfinished(unfinished.reason, depth=self.depth(len(self.states))) from None

    def _list_setups(self, budget: Budget) -> None:
        for _ in range(16):
            if self._listed > self._most_setups:
                raise Unfinished(f"there are more than {MOST_SETUPS:,} set-ups")
            budget.spend(30)
            if self._in_hand is None:
                # A generator that is stopped has to start again, so only an allowance or the clock may stop this one.
                setups, self._unlisted = self._unlisted or self._remaining_setups(budget), None
                with budget.turn(inf):
                    try:
                        self._in_hand = next(setups)
                    except StopIteration:
                        return self.close_starts()
                self._unlisted = setups
            if self._in_hand is not None:
                setup, faults = self._in_hand
                budget.spend(len(setup) + self._result_work * 25)
                for fault in faults:
                    self.faults.setdefault(fault, Line(setup))
                if not faults:
                    self.add_start(self._games(self.rulebook, setup, budget))
                self._in_hand, self._listed = None, self._listed + 1
        return None

    def _remaining_setups(self, budget: Budget) -> Iterator[tuple[Cells, list[Fault]] | None]:
        skip = self._listed
        for found in ChoiceSearch(self.rulebook).run(budget):
            if found is None:
                yield None
                continue
            choices, faults = found
            for dice in islice(dice_rolls(self.rulebook), 1 if faults else None):
                skip -= 1
                yield (choices | dice, faults) if skip < 0 else None


def _has_too_many_setups(rulebook: Rulebook) -> bool:
    """By the dice and the choices that no rule binds."""
    bound = set(rulebook.variables_in(*rulebook.requirements))
    free = (
        each.domain.size ** min(20, key_count(each.keys)) for each in rulebook.choices.values() if each not in bound
    )
    return prod(free) * dice_count(rulebook) > MOST_SETUPS
