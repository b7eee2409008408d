"""Findings that show only in play: lock-ups, loops, and triggers whose order matters."""

from collections.abc import Iterator
from contextlib import suppress

from ...model.expressions import Read
from ...model.findings import Finding
from ...model.interpreter import Values
from ...model.limits import Budget
from ...model.referee import Referee
from ...model.rulebook import Rulebook
from ...model.rules import each_binding
from ...model.source import InternalError, Place
from ...model.undefined import Halted
from ...model.values import listing, show_cell
from ...solver.answers import Play, Race
from ..common.replay import Replay

MOST_NAMED = 6


def _end_place(rulebook: Rulebook) -> Place:
    return rulebook.end.place if rulebook.end else next(iter(rulebook.actions.values())).place


def _can_always_stop(rulebook: Rulebook) -> bool:
    """Whether an expansion's stop is legal until play ends, and ends it with no trigger to say otherwise."""
    awaited = rulebook.variables_in(*(trigger.when for trigger in rulebook.triggers.values()))
    return isinstance(end := rulebook.end, Read) and any(
        end.variable is each.stopped
        and each.stopped not in awaited
        and rulebook.actions.get(each.stop.id) is each.stop
        and each.stop.by is None
        for each in rulebook.expansions.values()
    )


def stuck(rulebook: Rulebook, play: Play, budget: Budget) -> Iterator[Finding]:
    example = None if _can_always_stop(rulebook) else play.stuck(budget)
    if example is None:
        return
    replay = Replay(rulebook, example)
    conditions = [(action.when, pick) for action in rulebook.actions.values() for pick in each_binding(action.pick)]
    if any(replay.interpreter.value(when, pick) for when, pick in [(rulebook.ended, {}), *conditions]):
        raise InternalError(f"On replay, play in {rulebook.file} is not stuck.")
    moves = example.line.moves
    after = f"after {moves[-1].action}" if moves else "at the very start"
    message = f"Play can lock up {after}: no action is legal, though it has not ended."
    advice = "Add an action for this case, such as a pass; forbid the move that leads here; or let `end` cover it."
    advice = advice if rulebook.end else "Say with `end:` when play is over."
    witness = replay.witness()
    subjects = tuple(dict.fromkeys(name for name, _ in witness.facts))
    place = rulebook.actions[moves[-1].action].place if moves else _end_place(rulebook)
    yield Finding("stuck", message, place, tuple(move.action for move in moves[-1:]), subjects, advice, witness)


def endless(rulebook: Rulebook, play: Play, budget: Budget) -> Iterator[Finding]:
    example = None if _can_always_stop(rulebook) else play.endless(budget)
    if example is None:
        return
    replay, referee = Replay(rulebook, example), Referee(rulebook)
    situation = replay.situations[-1]
    if referee.ended(situation):
        raise InternalError(f"On replay, play in {rulebook.file} has ended.")
    legal = [
        id
        for id, each in rulebook.actions.items()
        if any(referee.allows(situation, each, p) for p in each_binding(each.pick))
    ]
    where = (
        "can reach a situation from which it cannot end" if example.line.moves else "can start so that it cannot end"
    )
    message = f"Play {where}, though {listing(legal, 'or')} can still be played."
    advice = "Add a way out, such as a turn limit, or let `end` cover this case."
    advice = advice if rulebook.end else "Say with `end:` when play is over."
    yield Finding("endless", message, _end_place(rulebook), tuple(legal), (), advice, replay.witness(rulebook.ended))


def order(rulebook: Rulebook, play: Play, budget: Budget) -> Iterator[Finding]:
    for race in play.races(budget):
        replay = Replay(rulebook, race.example)
        usual = replay.situations[-1]
        other = next((each for each in _other_endings(replay, race) if each != usual), None)
        if other is None:
            raise InternalError(f"On replay, the order of {race.first} and {race.second} makes no difference.")
        cells = [cell for cell in usual if usual[cell] != other[cell]]
        replay.interpreter.seen.update({cell: usual[cell] for cell in cells})
        named = listing(map(show_cell, cells), most=MOST_NAMED)
        pair = f"The triggers {race.first} and {race.second} are due together, and which fires first"
        if race.first == race.second:
            pair = f"The trigger {race.first} is due for several cases together, and which comes first"
        advice = "The order of the file decides. If that is not meant as a rule, make one `when` wait for the other."
        rules, subjects = tuple(dict.fromkeys((race.first, race.second))), tuple(dict.fromkeys(n for n, _ in cells))
        place = rulebook.triggers[race.second].place
        yield Finding("order", f"{pair} changes {named}.", place, rules, subjects, advice, replay.witness())


def _other_endings(replay: Replay, race: Race) -> Iterator[Values]:
    referee, line = Referee(replay.rulebook), race.example.line
    values = referee.acted(replay.situations[-2], line.moves[-1]) if line.moves else referee.laid_out(line.setup)
    while (first := next(referee.due(values), None)) is not None:
        with suppress(Halted):
            for firing in referee.due(values) if first[0].id == race.first else ():
                if firing[0].id == race.second and firing != first:
                    with suppress(Halted):
                        yield referee.settle(referee.fire(values, firing))[0]
        values = referee.fire(values, first)
