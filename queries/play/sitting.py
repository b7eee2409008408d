"""A game that someone steps through: it deals the set-up, rolls what they leave open, and takes moves back."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from random import Random

from ...executor.game import Option
from ...model.limits import Budget
from ...model.memory import Size
from ...model.position import Position
from ...model.values import Cell, Value
from ...model.witness import Line, Move, Step
from .match import Match, Refused, deal

_TRIES = 100


class Sitting:
    """Goes on from the end of a legal line, or else starts a new game. `timeout` is for each command, since the time
    between them is the player's."""

    def __init__(self, start: Position, line: Line | None, seed: int, timeout: float, memory: Size = None) -> None:
        self.rulebook = start.starting_here()
        self._fixed, self._random = start.setup, Random(seed)
        self._fresh_budget = partial(Budget.after, timeout, memory=memory)
        self.budget = self._fresh_budget()
        self.match = Match(self.rulebook, line.setup, self.budget) if line else self._dealt(self._fixed)
        for move in line.moves if line else ():
            self.match.play(move)

    def restart_clock(self) -> None:
        self.budget = self._fresh_budget()
        self.match.allow(self.budget)

    def _dealt(self, fixed: Mapping[Cell, Value]) -> Match:
        return Match(self.rulebook, deal(self.rulebook, fixed, self._random, self.budget), self.budget)

    def start_again(self, cells: Mapping[Cell, Value]) -> None:
        """The rest of the set-up stays as it is, if the rules allow that. Hidden dice are rolled again."""
        fixed = {**self._fixed, **cells}
        kept = dict(self.match.setup)
        if not self.rulebook.hidden.keys().isdisjoint(self.rulebook.dice):
            kept |= {cell: value for cell, value in self._dealt(fixed).setup.items() if cell[0] in self.rulebook.hidden}
        try:
            self.match = Match(self.rulebook, {**kept, **fixed}, self.budget)
        except Refused:
            self.match = self._dealt(fixed)
        self._fixed = fixed

    def fitting(self, move: Move, options: list[Option]) -> list[Option]:
        """The options that a move may stand for, when some of its picks are left out."""
        moves = ((option, self.match.move(option)) for option in options)
        return [
            option for option, each in moves if each.action == move.action and move.pick.items() <= each.pick.items()
        ]

    def completed(self, move: Move, option: Option) -> Move:
        """With the option's picks, and the dice rolled that the move leaves open."""
        for _ in range(_TRIES):  # another roll may have named the very card that was typed
            rolled = self.match.rolled(option, self._random)
            whole = Move(rolled.action, rolled.pick, {**rolled.roll, **move.roll})
            if not move.roll or self.match.can_come_up(whole):
                break
        return whole

    def random_moves(self) -> Iterator[Move]:
        """Each is legal at the time when it is asked for."""
        while options := self.match.options:
            yield self.at_random(options)

    def at_random(self, options: list[Option]) -> Move:
        self.budget.spend()
        return self.match.rolled(self._random.choice(options), self._random)

    def undo(self, count: int) -> list[Step]:
        return list(islice(iter(self.match.undo, None), count))
