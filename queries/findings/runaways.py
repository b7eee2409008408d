"""The finding `runaway`: a run that can be repeated until only a number's limit stops it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from ...executor.game import compiled
from ...model.findings import Finding
from ...model.interpreter import Values
from ...model.limits import Budget
from ...model.referee import Illegal, Referee
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.telling import quoted_move
from ...model.undefined import Halted
from ...model.values import Cell, capitalised, listing, plural, show_cell, show_side
from ...model.witness import Line, Move, Step, Witness
from ...solver.answers import Example
from ...solver.engines.explicit.pumping import FEWEST_ROUNDS, Limit, Stop
from ...solver.engines.explicit.runaways import Runaway, RunawaySearch
from ..common.replay import make_witness
from ..common.stops import finds_of

_UNTIL = {
    Stop.HELD: "{} is held at {}",
    Stop.OVERFLOW: "{} leaves its domain after {}",
    Stop.TESTED: "{} reaches {}, the top of its domain",
    Stop.WON: "{} reaches {}, which ends play",
}


class Runaways:
    def __init__(self, rulebook: Rulebook, most: float) -> None:
        self._search = RunawaySearch(rulebook, most)
        self._findings: list[Finding] = []

    def find(self, budget: Budget) -> Iterator[Finding]:
        return finds_of(lambda: self._search.run(budget), self._so_far)

    def _so_far(self) -> list[Finding]:
        self._findings += (_finding(self._search.rulebook, each) for each in self._search.found[len(self._findings) :])
        return self._findings


def _finding(rulebook: Rulebook, runaway: Runaway) -> Finding:
    cells = compiled(rulebook).state_cells
    limits = {cells[each.slot]: each for each in runaway.limits}
    moves = [step for step in runaway.run if isinstance(step, Move)]
    try:
        rounds, witness = (_replay_moves if moves else _replay_triggers)(rulebook, runaway)
    except (Illegal, Halted) as error:
        raise InternalError(f"A runaway in {rulebook.file} cannot be replayed: {error}.") from error
    gains = _gains(rulebook, rounds, limits)
    ids = [step.action if isinstance(step, Move) else step[0] for step in runaway.run]
    names = listing(dict.fromkeys(ids))
    if moves:
        deciders = [(rulebook.actions[move.action].by, move.pick) for move in moves]
        side = next((Referee(rulebook).interpreter(rounds[0]).value(by, p) for by, p in deciders[:1] if by), None)
        who = "A player" if side is None else side if isinstance(side, str) else capitalised(show_side(side))
        run = dict.fromkeys(map(quoted_move, witness.steps[-witness.repeats :]))
        lead = f"{who} can repeat {listing(run)} at will"
        advice = "Give the run a cost, or allow it only once a turn."
    else:
        lead = f"The {plural('trigger', len({*ids}))} {names} can fire again and again"
        advice = "Let one of them fire only once for each move, with a flag."
    is_rolled = any(move.roll for move in moves)
    gained = listing(f"{show_cell(cell)} {gain:+}" for cell, gain in gains.items())
    until = listing(_UNTIL[each.stop].format(show_cell(cell), each.last) for cell, each in limits.items())
    message = f"{lead}. Each round comes back to the same state but for {gained}"
    message += f"{', with these rolls, and no roll can break it' * is_rolled}. It goes on until {until}."
    advice += " A cap on the number only hides it. If it is meant, list it under `known`."
    place = (rulebook.actions if moves else rulebook.triggers)[ids[0]].place
    subjects = tuple(dict.fromkeys(name for name, _ in gains))
    return Finding(
        "runaway", message, place, tuple(dict.fromkeys(ids)), subjects, advice, replace(witness, gains=gains)
    )


def _gains(rulebook: Rulebook, rounds: Sequence[Values], limits: Mapping[Cell, Limit]) -> dict[Cell, int]:
    """Of the first round. In every one, just these numbers have to move, each in one direction."""
    steps = [
        {
            cell: int(after[cell]) - int(before[cell]) if cell in limits else 0
            for cell in before
            if before[cell] != after[cell]
        }
        for before, after in pairwise(rounds)
    ]
    if any(
        each.keys() != limits.keys() or any(gain * steps[0][cell] <= 0 for cell, gain in each.items()) for each in steps
    ):
        raise InternalError(f"On replay, a run in {rulebook.file} does not come back to where it was.")
    return steps[0]


def _replay_moves(rulebook: Rulebook, runaway: Runaway) -> tuple[list[Values], Witness]:
    line, run = runaway.line, tuple(step for step in runaway.run if isinstance(step, Move))
    situations, steps = Referee(rulebook).replay(Line(line.setup, (*line.moves, *run * FEWEST_ROUNDS)))
    once = Line(line.setup, (*line.moves, *run))
    witness = make_witness(rulebook, Example(once, not line.moves), steps[: len(once.moves)], {}, situations[0])
    return situations[len(line.moves) :: len(run)], replace(witness, repeats=len(run))


def _replay_triggers(rulebook: Rulebook, runaway: Runaway) -> tuple[list[Values], Witness]:
    referee, line, steps = Referee(rulebook), runaway.line, list[Step]()
    if line.moves:
        situations, steps = referee.replay(Line(line.setup, line.moves[:-1]))
    states = [referee.acted(situations[-1], line.moves[-1]) if line.moves else referee.laid_out(line.setup)]
    for _ in range(runaway.lead + FEWEST_ROUNDS * len(runaway.run)):
        if (firing := next(referee.due(states[-1]), None)) is None:
            raise Illegal("no trigger is due")
        states.append(referee.fire(states[-1], firing))
    with suppress(Halted):  # which is a finding of its own
        steps += [referee.play(situations[-1], line.moves[-1])[1]] if line.moves else []
    return states[runaway.lead :: len(runaway.run)], make_witness(
        rulebook, Example(line, not line.moves), steps, {}, states[0]
    )


def explaining_overflows(findings: Sequence[Finding]) -> Iterator[Finding]:
    """A cap is the wrong mend for a number that a runaway drives out of its domain."""
    runaways = [each for each in findings if each.code == "runaway"]
    for finding in findings:
        causes = (
            each for each in runaways if {*each.rules} & {*finding.rules} and {*each.subjects} & {*finding.subjects}
        )
        if finding.code == "out-of-range" and (cause := next(causes, None)):
            advice = f"Mend the runaway of {listing(cause.rules)} first. A wider domain or a cap would only hide it."
            finding = replace(finding, advice=advice)
        yield finding
