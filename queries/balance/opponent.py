"""One bot, to play against."""

import atexit

from ...model.limits import Budget
from ...model.rulebook import Rulebook
from ...model.values import Cell, Value
from ...model.witness import Line, Move
from ...solver.engines.bots.tournament import BY_HABIT, Lineup, Tournament, Training
from ...solver.engines.bots.training import Trainer
from ..play.random_games import MOST_MOVES
from .plan import costs_of, seed_of
from .stakes import aims_of

_MOST_STRENGTH = 20_000
_ready: dict[tuple[Rulebook, tuple[tuple[Cell, Value], ...], int], tuple[Tournament, Training, Lineup]] = {}
atexit.register(_ready.clear)  # while wasmtime is still there to free it


def bot_move(rulebook: Rulebook, side: Value | None, line: Line, seed: int, budget: Budget) -> Move | None:
    """The side's move after a legal line, without its rolls; None if it has none. Raises RulebookError or Unfinished.

    It is a function of what the side knows, and of the seed. The first call for a game takes a few seconds more.
    """
    choices = {cell: value for cell, value in line.setup.items() if cell[0] in rulebook.choices}
    if (key := (rulebook, tuple(choices.items()), seed)) not in _ready:
        _ready.clear()
        _ready[key] = _prepared(rulebook, choices, seed_of(seed), budget)
    tournament, training, lineup = _ready[key]
    sides = tournament.stakes.sides
    return tournament.choose(
        training, lineup, seed_of(seed), line, sides.index(side) if side in sides else len(sides), budget
    )


def _prepared(
    rulebook: Rulebook, choices: dict[Cell, Value], seed: int, budget: Budget
) -> tuple[Tournament, Training, Lineup]:
    stakes, work = aims_of(rulebook).stakes(rulebook, [choices], MOST_MOVES), budget.tuning.opponent
    tournament = Tournament(stakes, budget)
    training = Trainer(tournament, seed).train(2 * work, budget)
    training, rounds, _ = tournament.study(training, seed, 4 * work, budget)
    simulation = costs_of(tournament, training, seed, work / 2, budget).simulation
    strength = max(BY_HABIT, min(_MOST_STRENGTH, int(work / simulation)))
    return tournament, training, Lineup((-strength if rounds else strength,) * len(stakes.sides), rounds)
