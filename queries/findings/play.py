"""Findings that show only in play: lock-ups, loops, and triggers whose order matters."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...model.expressions import Read
from ...model.findings import Finding
from ...model.instrumentation import excusing_lock_ups, excusing_traps
from ...model.interpreter import Values
from ...model.limits import Budget
from ...model.referee import Referee
from ...model.rulebook import Rulebook
from ...model.rules import each_binding
from ...model.source import InternalError, Place
from ...model.undefined import Halted
from ...model.values import listing, show_cell
from ...model.witness import Line
from ...solver.answers import Engine, Example, Race
from ...solver.auto import Auto
from ...solver.in_play import InPlay
from ..claims.session import Session
from ..common.known import accepting
from ..common.replay import Replay
from ..common.stops import finds_of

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


class DeadEnds:
    """The search for one kind of dead end. After each, it goes on in a game that has a way out of those like it."""

    def __init__(self, rulebook: Rulebook, session: Session) -> None:
        self.rulebook = rulebook
        self.session = session
        self._found: list[Finding] = []
        self._rest: InPlay | None = None

    def lock_ups(self, budget: Budget) -> Iterator[Finding]:
        """One for each last move. Those in which the same names bar the way are told as one."""
        search = partial(self._search, lambda engine: engine.stuck(budget), _lock_up, excusing_lock_ups)
        return finds_of(search, lambda: _merged(self.rulebook, self._found))

    def traps(self, budget: Budget) -> Iterator[Finding]:
        """One for each set of actions that can still be played."""
        search = partial(self._search, lambda engine: engine.endless(budget), _trap, excusing_traps)
        return finds_of(search, lambda: self._found)

    def _search(
        self,
        ask: Callable[[Engine], Example | None],
        describe: Callable[[Rulebook, Example], Finding],
        excusing: Callable[[Rulebook, Sequence[Collection[str]]], Rulebook],
    ) -> None:
        rulebook = self.rulebook
        engine = self._rest or self.session.situations(rulebook).play
        assert engine is not None
        while not _can_always_stop(rulebook) and (example := ask(engine)):
            moves = tuple(move for move in example.line.moves if move.action in rulebook.actions)
            self._found.append(found := describe(rulebook, replace(example, line=Line(example.line.setup, moves))))
            entry = accepting(found, rulebook.known)
            if rulebook.end is None or (entry and not entry.rules and not entry.subjects):  # all others are like it
                return
            excused = excusing(rulebook, [each.rules for each in self._found])
            self._rest = InPlay(excused, self.session.solver)
            self._rest.simulation.take_over(engine.simulation)
            engine = self._rest


def _merged(rulebook: Rulebook, lock_ups: Sequence[Finding]) -> Iterator[Finding]:
    groups: dict[object, list[Finding]] = {}
    for each in lock_ups:
        groups.setdefault((frozenset(each.subjects), accepting(each, rulebook.known)), []).append(each)
    for first, *others in groups.values():
        after = listing((id for each in others for id in each.rules), "or")
        yield replace(first, message=first.message + f" It can also happen after {after}." * bool(after))


def _lock_up(rulebook: Rulebook, example: Example) -> Finding:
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
    return Finding("stuck", message, place, tuple(move.action for move in moves[-1:]), subjects, advice, witness)


def _trap(rulebook: Rulebook, example: Example) -> Finding:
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
    return Finding("endless", message, _end_place(rulebook), tuple(legal), (), advice, replay.witness(rulebook.ended))


def order(situations: Auto, budget: Budget) -> Iterator[Finding]:
    play, races = situations.play, dict[frozenset[str], Race]()
    assert play is not None
    return finds_of(
        lambda: races.update((frozenset((race.first, race.second)), race) for race in play.races(budget)),
        lambda: _races(situations.rulebook, races.values()),
    )


def _races(rulebook: Rulebook, races: Iterable[Race]) -> Iterator[Finding]:
    for race in races:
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
