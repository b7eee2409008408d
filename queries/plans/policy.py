"""A way to play: what an engine hands over, a `Guide`, and the plan that people read, a `Policy`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from ...model.undefined import Fault
from ...model.values import Cell, Number, Value
from ...model.witness import Move, Rolled
from .mixed import MixedDecision

if TYPE_CHECKING:  # every result holds a Policy, and most need none of these
    from ...executor.game import Game, Option, State
    from ...solver.engines.stochastic.strategy import Solution
    from ...solver.engines.stochastic.unfolding import Unfolding


@dataclass(frozen=True)
class Branch:
    """One thing that can come of a move. A roll that changes nothing is made again, and has no branch."""

    chance: Number
    changes: Mapping[Cell, Value]
    then: int | None = None  # the number of the next decision, counting from 1, if that is listed
    ends: bool = False
    halts: bool = False
    told: str = ""  # the game's name for it, if it has one
    roll: Mapping[str, Rolled] = field(default_factory=dict)  # one that leads here, less the dice that cannot matter
    faces: tuple[Value, ...] = ()  # all that do, where one die is rolled
    score: Number | None = None  # the running total after it
    worth: Number | None = None  # of playing on after it


@dataclass(frozen=True)
class Decision:
    facts: Mapping[Cell, Value]  # every other cell is as at the start
    move: Move
    by: Value | None
    worth: Number | None  # of playing on from here, where that is known
    branches: tuple[Branch, ...]
    told: str = ""  # the move in the game's words
    score: Number | None = None  # the running total before it
    main: int = 0  # the branch that the line goes on with: the likeliest that is no setback
    by_another: bool = False  # another side than the player's decides it

    @property
    def is_sure(self) -> bool:
        return len(self.branches) == 1 and not self.branches[0].halts


@dataclass(frozen=True)
class FirstMove:
    """`worth` can be had by the player after it, and nothing beats `bound`. Either is None if it is not known."""

    move: Move
    by: Value | None
    worth: Number | None
    bound: Number | None = None
    told: str = ""


@dataclass(frozen=True)
class Policy:
    """What to do in the situations that this way of playing reaches, the likeliest first.

    `first_moves` has the moves of the start whose worth is known, where there is one start and a choice in it.
    """

    strategies: tuple[MixedDecision, ...] = field(default=(), kw_only=True)  # with secrets, in place of `decisions`
    decisions: tuple[Decision, ...] = ()
    complete: bool = True  # false if less likely decisions were left out
    first_moves: tuple[FirstMove, ...] = ()
    starts: tuple[tuple[int, Number], ...] = ()  # the numbers of the decisions with which play can start, with chances

    def line(self, number: int | None = 1) -> list[int]:
        """The numbers of the decisions on the main line from this one, as far as it is listed or comes round."""
        numbers: dict[int, None] = {}
        while self.decisions and number is not None and number not in numbers:
            numbers[number], decision = None, self.decisions[number - 1]
            number = decision.branches[decision.main].then
        return list(numbers)


class Spot(NamedTuple):
    game: Game
    state: State


class Worth(NamedTuple):
    """Of a first move: `low` can be had after it, and nothing beats `high`. Either is None if it is not known."""

    option: Option
    low: Number | None
    high: Number | None


Advice = Callable[[Spot], "tuple[Option, Number | None] | None"]
"""The move to make, for either side, and what following the advice from there is worth, if that is known."""


@dataclass(frozen=True)
class Guide:
    """An engine's way to play, in whatever slice of the rulebook its games are of. It is asked once the search is over.

    `advice` has to be quick, and is asked about the situations that following it reaches. Where it gives None, and
    after a move against it, `--follow` solves again from there.
    """

    starts: Mapping[Spot, Number]  # each with its weight
    advice: Advice
    setup: Sequence[Cell] = ()  # the set-up's cells that may tell situations apart
    first: Callable[[Spot], Iterable[Worth]] = lambda _: ()  # of any moves of the one start
    everywhere: bool = False  # its advice holds after any moves at all

    def without_worths(self) -> Guide:
        advice = self.advice
        return Guide(self.starts, lambda spot: (found := advice(spot)) and (found[0], None), self.setup)


def exactly(start: Spot, worths: Iterable[Number] | None) -> list[Worth]:
    """`worths` has one for each move that is `offered` at the start."""
    from ...solver.engines.stochastic.unfolding import offered

    return [Worth(each, worth, worth) for each, worth in zip(offered(*start), worths, strict=True)] if worths else []


def solved_guide(unfolding: Unfolding, solution: Solution) -> Guide:
    from ...solver.engines.stochastic.best_play import number
    from ...solver.engines.stochastic.mdp import ROOT
    from ...solver.engines.stochastic.unfolding import HALTED, offered

    def advice(spot: Spot) -> tuple[Option, Number]:
        node = unfolding.node_of(*spot)
        return offered(*spot)[solution.choice[node]], number(solution.worth[node])

    def first(start: Spot) -> list[Worth]:
        options = solution.graph.options[unfolding.node_of(*start)]
        # Not `worth_of`, which could end the turn, and so waste all of this.
        totals = (sum(solution.worth[to] * weight for to, weight in zip(*each, strict=True)) for each in options)
        return exactly(start, [number(total / sum(each.weights)) for total, each in zip(totals, options, strict=True)])

    opening = solution.graph.options[ROOT][solution.choice[ROOT]]
    weights = dict(zip(opening.targets, opening.weights, strict=True))
    starts = {Spot(*unfolding.situation(node)): weight for node, weight in weights.items() if node != HALTED}
    return Guide(starts, advice, unfolding.lasting, first if len(weights) == 1 else lambda _: (), everywhere=True)


def chances(spot: Spot, option: Option) -> dict[State | Fault, Fraction]:
    """What can come of a move, where a roll that changes nothing is made again."""
    weights = {result: weight for result, weight, _ in spot.game.chance_outcomes(spot.state, option)}
    if len(weights) > 1:
        weights.pop(spot.state, None)
    total = sum(weights.values())
    return {result: Fraction(weight, total) for result, weight in weights.items()}
