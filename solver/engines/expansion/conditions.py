"""Independence conditions: when the order of steps matters no more than the set view allows for.

A step may change only the pieces and its own target, and may see only those and which spaces are taken. Nothing else
that can happen may help or hinder. Each breach raises Unfinished, with the reason in the designer's words.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ....model import expressions as e
from ....model.limits import Unfinished
from ....model.rulebook import Rulebook
from ....model.rules import Action, Expansion
from ....model.statements import Assign
from ....model.variables import Variable
from .footprint import Footprints, Touch


@dataclass(frozen=True)
class Shape:
    expansion: Expansion
    local: Mapping[Variable, int]  # the state that steps change, and which part of its key is the space
    glances: Sequence[Touch]  # where a step asks whether another space is taken


def unsuited(reason: str) -> Unfinished:
    return Unfinished(f"the expansion cannot be seen as a set, since {reason}")


def shape_of(rulebook: Rulebook, score: e.Expr) -> Shape:
    if len(rulebook.expansions) != 1:
        raise unsuited(f"there are {len(rulebook.expansions)} expansions, not one")
    (expansion,) = rulebook.expansions.values()
    if any(isinstance(node, e.Ever) for node in rulebook.reach(score)):
        raise unsuited("the score uses `ever`, and so depends on the order of the steps")
    for variable in rulebook.variables_in(score):
        if variable in (expansion.pieces, expansion.stopped):
            raise unsuited(f"the score reads {variable.name}")
    changing = _assigned(*rulebook.actions.values())
    footprints = Footprints(rulebook, changing)
    shape = _step_shape(expansion, footprints)
    _check_surroundings(rulebook, expansion, changing)
    for action in rulebook.actions.values():
        if action not in (expansion.step, expansion.stop):
            _check_harmless(action, shape, footprints, rulebook, score)
    return shape


def _assigned(*actions: Action) -> set[Variable]:
    return {node.target.variable for node in e.walk(*actions) if isinstance(node, Assign)}


def _step_shape(expansion: Expansion, footprints: Footprints) -> Shape:
    step = expansion.step
    touches = footprints.of([expansion.allowed, *step.rolls, *step.do], step.pick, ["target"])
    local = {expansion.taken: 0}
    for touch in touches:
        if touch.assigns and touch.in_focus:
            local.setdefault(touch.cell.variable, min(touch.in_focus))
    glances = []
    for touch in touches:
        variable = touch.cell.variable
        if local.get(variable) in touch.in_focus or (variable is expansion.pieces and touch.amount is not None):
            continue
        if variable is not expansion.taken or touch.assigns or touch.binders is None:
            verb = "assigns" if touch.assigns else "reads"
            raise unsuited(f"{step.id} {verb} {_words(touch)}, which changes in play and is not the target's own")
        glances.append(touch)
    return Shape(expansion, local, glances)


def _check_surroundings(rulebook: Rulebook, expansion: Expansion, changing: set[Variable]) -> None:
    def check(what: str, node: e.Expr | None, allowed: Sequence[Variable] = ()) -> None:
        for variable in rulebook.variables_in(node):
            if variable in changing and variable not in allowed:
                raise unsuited(f"{what} reads {variable.name}, which changes in play")

    check("`end`", rulebook.end, (expansion.stopped, expansion.pieces))
    check(f"the `by` of {expansion.id}", expansion.step.by)
    for trigger in rulebook.triggers.values():
        check(f"the trigger {trigger.id}", trigger.when)
    pieces = expansion.pieces.domain.values
    if not isinstance(pieces, range) or 0 not in pieces:
        raise unsuited(f"{expansion.pieces.name} cannot run down to 0")


def _check_harmless(action: Action, shape: Shape, footprints: Footprints, rulebook: Rulebook, score: e.Expr) -> None:
    """Another action may spend pieces, and change what neither the score nor any later step will see."""
    expansion = shape.expansion
    if _decider(action) != _decider(expansion.step) or (action.by and footprints.of([action.by], (), ())):
        raise unsuited(f"someone else may decide on {action.id}")
    already_taken = [
        part.index[0].name
        for part in e.conjuncts(action.when)
        if isinstance(part, e.Read) and part.variable is expansion.taken and isinstance(part.index[0], e.Local)
    ]
    always_seen = {expansion.taken, expansion.stopped, expansion.pieces, *rulebook.variables_in(score)}
    seen_by_steps = rulebook.variables_in(expansion.step)
    for touch in footprints.of(action.do, action.pick, already_taken):
        variable = touch.cell.variable
        if not touch.assigns or (variable is expansion.pieces and _only_spends(touch)):
            continue
        if variable in always_seen or (variable in seen_by_steps and shape.local.get(variable) not in touch.in_focus):
            raise unsuited(f"the action {action.id} assigns {_words(touch)}, which bears on the expansion or the score")


def _decider(action: Action) -> str | None:
    return action.by.place.quote if action.by else None


def _only_spends(touch: Touch) -> bool:
    return touch.amount is not None and all(
        isinstance(part, e.Const) and isinstance(part.value, int) and sign * part.value <= 0
        for sign, part in touch.amount
    )


def _words(touch: Touch) -> str:
    return touch.cell.place.quote or touch.cell.variable.name
