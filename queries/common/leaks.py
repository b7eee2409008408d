"""Picks and rolls that look meant to be secret, and are not."""

from collections.abc import Iterator

from ...model import statements as s
from ...model.rulebook import Rulebook
from ...model.traversal import free_locals
from ...model.values import listing


def open_secrets(rulebook: Rulebook) -> Iterator[str]:
    """Those that everybody is told, though they go only into hidden state. Each is as in "the n of hide"."""
    for action in rulebook.actions.values() if rulebook.hidden else ():
        parts = {name: {name} for name in action.pick}
        for roll in action.rolls:
            parts.setdefault((roll.part_of or roll).name, set()).add(roll.name)
        told = [
            name
            for name, own in parts.items()
            if name not in action.secret and not (action.by and name in free_locals(action.by))
            if (fed := set(_fed(action.do, own))) and fed <= rulebook.hidden.keys()
        ]
        yield from [f"the {listing(told)} of {action.id}"] * bool(told)


def _fed(block: s.Block, names: set[str], is_guarded: bool = False) -> Iterator[str]:
    """The state that the locals bear on. `names` gains the locals that they do."""
    for each in block:
        match each:
            case s.Assign() if is_guarded or names & free_locals(each):
                yield each.target.variable.name
            case s.Let() if is_guarded or names & free_locals(each):
                names.add(each.name)
            case s.If():
                yield from _fed(
                    (*each.then, *each.otherwise), names, is_guarded or bool(names & free_locals(each.test))
                )
            case s.For():
                names.update([each.name] * bool(names & free_locals(each.collection)))
                yield from _fed(each.body, names, is_guarded)
            case s.Perform():
                pairs = zip(each.procedure.parameters, each.arguments, strict=True)
                yield from _fed(each.procedure.body, {name for name, a in pairs if names & free_locals(a)}, is_guarded)
