"""A way to play, in the game's own words."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import count
from typing import NamedTuple

from ...executor.game import Game, Option, State
from ...model.piles import as_written
from ...model.undefined import Fault
from ...model.values import Cell, Number, Value, tidy
from ...model.witness import Move
from ...solver.engines.stochastic.best_play import number
from ...solver.engines.stochastic.mdp import ROOT
from ...solver.engines.stochastic.strategy import Solution
from ...solver.engines.stochastic.unfolding import HALTED, Unfolding, offered

MOST_DECISIONS = 12
MOST_BRANCHES = 6
_ROOM_FOR_A_ROLL = 3  # as much as for this many moves that have only one result


@dataclass(frozen=True)
class Branch:
    """One thing that can come of a move. A roll that changes nothing is made again, and has no branch."""

    chance: Number
    changes: Mapping[Cell, Value]
    then: int | None = None  # the number of the next decision, counting from 1, if that is listed
    ends: bool = False
    halts: bool = False


@dataclass(frozen=True)
class Decision:
    facts: Mapping[Cell, Value]  # every other cell is as at the start
    move: Move
    by: Value | None
    worth: Number | None  # of playing on from here, where that is known
    branches: tuple[Branch, ...]

    @property
    def is_sure(self) -> bool:
        return len(self.branches) == 1 and not self.branches[0].halts


@dataclass(frozen=True)
class FirstMove:
    move: Move
    by: Value | None
    worth: Number  # exactly, to the player, under best play after it


@dataclass(frozen=True)
class Policy:
    """What to do in the situations that this way of playing reaches, the likeliest first.

    `first_moves` has every legal move of the start, in the rulebook's order, where there is one start and a choice in
    it. An engine that knows their exact worths fills it with `replace(policy, first_moves=first_moves(start, worths))`.
    """

    decisions: tuple[Decision, ...] = ()
    complete: bool = True  # false if less likely decisions were left out
    first_moves: tuple[FirstMove, ...] = ()


class Spot(NamedTuple):
    game: Game
    state: State


Advice = Callable[[Spot], tuple[Option, Number | None]]  # the move to make, and what playing on is worth


def describe(starts: Mapping[Spot, Number], advice: Advice, setup: Sequence[Cell] = ()) -> Policy:
    """Follows the advice from weighted starts. `setup` names the set-up's cells that may tell situations apart."""
    listed, room, complete = list[Spot](), MOST_DECISIONS * _ROOM_FOR_A_ROLL, True
    for spot, ways in _likeliest(starts, advice):
        if not (complete := room > 0):
            break
        listed.append(spot)
        room -= _ROOM_FOR_A_ROLL if ways > 1 else 1
    numbers = {spot: place for place, spot in enumerate(listed, 1)}
    facts = _facts(listed, list(starts), setup)
    decisions = []
    for spot in listed:
        option, worth = advice(spot)
        results = sorted(chances(spot, option).items(), key=lambda result: -result[1])[:MOST_BRANCHES]
        branches = tuple(_branch(spot, result, chance, numbers) for result, chance in results)
        decisions.append(Decision(facts[spot], spot.game.move(option, ()), option.by, worth, branches))
    return Policy(tuple(decisions), complete)


def solved_policy(unfolding: Unfolding, solution: Solution) -> Policy:
    def advice(spot: Spot) -> tuple[Option, Number]:
        node = unfolding.node_of(*spot)
        return offered(*spot)[solution.choice[node]], number(solution.worth[node])

    opening = solution.graph.options[ROOT][solution.choice[ROOT]]
    weights = dict(zip(opening.targets, opening.weights, strict=True))
    starts = {Spot(*unfolding.situation(node)): weight for node, weight in weights.items() if node != HALTED}
    policy = describe(starts, advice, unfolding.lasting)
    if len(weights) > 1 or not starts:
        return policy
    options = solution.graph.options[opening.targets[0]]
    # Not `worth_of`, which could end the turn, and so waste all of this.
    totals = (sum(solution.worth[to] * weight for to, weight in zip(*each, strict=True)) for each in options)
    worths = (number(total / sum(each.weights)) for total, each in zip(totals, options, strict=True))
    return replace(policy, first_moves=first_moves(next(iter(starts)), worths))


def first_moves(start: Spot, worths: Iterable[Number]) -> tuple[FirstMove, ...]:
    """`worths` has one for each move that is `offered` at the start."""
    pairs = zip(offered(*start), worths, strict=True)
    moves = tuple(FirstMove(start.game.move(option, ()), option.by, worth) for option, worth in pairs)
    return moves if len(moves) > 1 else ()


def chances(spot: Spot, option: Option) -> dict[State | Fault, Fraction]:
    """What can come of a move, where a roll that changes nothing is made again."""
    weights = {result: weight for result, weight, _ in spot.game.chance_outcomes(spot.state, option)}
    if len(weights) > 1:
        weights.pop(spot.state, None)
    total = sum(weights.values())
    return {result: Fraction(weight, total) for result, weight in weights.items()}


def _likeliest(starts: Mapping[Spot, Number], advice: Advice) -> Iterator[tuple[Spot, int]]:
    """Each decision with the number of its results.

    Spreads the chance outwards from wherever most of it has gathered, so no decision comes before its cause.
    """
    mass = {spot: float(chance) for spot, chance in starts.items()}
    order = count()
    queue = [(-chance, next(order), spot) for spot, chance in mass.items()]
    heapify(queue)
    visited: set[Spot] = set()
    while queue:
        spot = heappop(queue)[-1]
        if spot in visited or not offered(*spot):
            continue
        visited.add(spot)
        results = chances(spot, advice(spot)[0])
        yield spot, len(results)
        for result, chance in results.items():
            if not isinstance(result, Fault):
                after = Spot(spot.game, result)
                mass[after] = mass.get(after, 0.0) + mass[spot] * chance
                heappush(queue, (-mass[after], next(order), after))


def _facts(listed: Sequence[Spot], starts: Sequence[Spot], setup: Sequence[Cell]) -> dict[Spot, dict[Cell, Value]]:
    """The cells that the dice of the set-up vary, and those that are not as at the start."""
    first = _cells(starts[0], setup) if starts else {}
    dealt = {cell for start in starts for cell, value in _cells(start, setup).items() if value != first[cell]}
    return {
        spot: {cell: value for cell, value in _cells(spot, setup).items() if cell in dealt or value != first[cell]}
        for spot in listed
    }


def _cells(spot: Spot, setup: Sequence[Cell] = ()) -> dict[Cell, Value]:
    dealt = spot.game.setup
    cells = spot.game.cells(spot.state)
    return {cell: dealt[cell] for cell in setup} | as_written(spot.game.rulebook, cells, cells)


def _branch(spot: Spot, result: State | Fault, chance: Fraction, numbers: Mapping[Spot, int]) -> Branch:
    if isinstance(result, Fault):
        return Branch(tidy(chance), {}, halts=True)
    before, after = _cells(spot), Spot(spot.game, result)
    changes = {cell: value for cell, value in _cells(after).items() if value != before[cell]}
    return Branch(tidy(chance), changes, numbers.get(after), spot.game.ended(result))
