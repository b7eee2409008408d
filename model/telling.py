"""A move and its result in the game's own words. Words decide nothing, so a phrase that is undefined is passed over."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from .interpreter import Interpreter, Locals, Values
from .rulebook import Rulebook
from .runner import Runner
from .undefined import Undefined
from .values import listing, show
from .witness import Move, Step
from .wording import Phrase


def told_move(rulebook: Rulebook, before: Values, move: Move) -> str:
    """Without its rolls. Where the action has no words for it, that is its id and its pick."""
    plain, action = str(Move(move.action, move.pick)), rulebook.actions.get(move.action)
    if not (action and action.wording and action.wording.told) or move.pick.keys() != action.pick.keys():
        return plain
    return _said(action.wording.told, Interpreter(rulebook, before), _names(rulebook, before, move)) or plain


def step_before(rulebook: Rulebook, before: Values, move: Move) -> Step:
    """For its words alone: of a move that is a fault, or is not legal, or is not made."""
    action = rulebook.actions.get(move.action)
    fits = action and all(move.pick.get(name, "") in domain for name, domain in action.pick.items())
    return Step(move, {}, told=told_move(rulebook, before, Move(move.action, move.pick)) if fits else "")


def quoted_move(step: Step) -> str:
    """For the middle of a sentence, where the game's own words need marks around them."""
    return step.told if step.told == str(Move(step.move.action, step.move.pick)) else f'"{step.told}"'


def told_result(rulebook: Rulebook, before: Values, move: Move, after: Values) -> str:
    """Empty where the action has no name for it."""
    if not (wording := rulebook.actions[move.action].wording) or not wording.results:
        return ""
    names = _names(rulebook, before, move)
    if wording.do:
        values = dict(before)
        Runner(Interpreter(rulebook, values), values, set()).run(wording.do, names)
    return _said(wording.results, Interpreter(rulebook, after, [before]), names)


def _names(rulebook: Rulebook, before: Values, move: Move) -> dict[str, Any]:
    action = rulebook.actions[move.action]
    assert action.wording is not None
    names: dict[str, Any] = {**move.pick, **action.rolled_in(move)}
    for name, members in action.wording.groups.items():
        try:
            names[name] = Interpreter(rulebook, before).in_full(members, move.pick)
        except Undefined:  # of a move that is not legal
            names[name] = (move.pick[name],)
    return names


def _said(phrases: Sequence[Phrase], interpreter: Interpreter, names: Locals) -> str:
    for phrase in phrases:
        with suppress(Undefined):
            if interpreter.value(phrase.when, names):
                parts = (p if isinstance(p, str) else _shown(interpreter.in_full(p, names)) for p in phrase.parts)
                return "".join(parts)
    return ""


def _shown(value: Any) -> str:
    return listing(map(show, value)) or "nothing" if isinstance(value, tuple) else show(value)
