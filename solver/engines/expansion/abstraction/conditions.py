"""Independence conditions: when the order of steps matters no more than the set view allows for.

A step may change only the pieces and its own target, and may see only those and which spaces are taken. Nothing else
that can happen may help or hinder. Each breach raises Unfinished, with the reason in the designer's words.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .....model import expressions as e
from .....model.limits import Unfinished
from .....model.rulebook import Rulebook
from .....model.rules import Action
from .....model.statements import Assign, Statement
from .....model.traversal import free_locals
from .....model.variables import Variable
from ....analysis.accesses import Access, Accesses, assigned
from .recognise import Spread, spreads


@dataclass(frozen=True)
class Shape:
    expansion: Spread
    local: Mapping[Variable, int]  # the state that steps change, and which part of its key is the space
    outside_reads: Sequence[Access]  # where a step asks whether another space is taken


def unsuited(reason: str) -> Unfinished:
    return Unfinished(f"the faster method for expansions does not apply, since {reason}")


def shape_of(rulebook: Rulebook, score: e.Expr) -> Shape:
    if len(found := spreads(rulebook)) != 1:
        raise unsuited(f"{len(found)} actions spread over the board, and not one")
    (expansion,) = found
    if any(isinstance(node, e.Ever) for node in rulebook.reach(score)):
        raise unsuited("the score uses `ever`, and so depends on the order of the steps")
    for variable in rulebook.variables_in(score):
        if variable in (expansion.pieces, expansion.stopped):
            raise unsuited(f"the score reads {variable.name}")
    changing = assigned(*rulebook.actions.values())
    analysis = Accesses(rulebook, changing)
    shape = _step_shape(expansion, analysis)
    _check_surroundings(rulebook, expansion, changing)
    for action in rulebook.actions.values():
        if action not in (expansion.step, expansion.stop):
            _check_harmless(action, shape, analysis, rulebook, score)
    return shape


def _step_shape(expansion: Spread, analysis: Accesses) -> Shape:
    step = expansion.step
    accesses = analysis.of([*expansion.tests, *step.rolls, *step.do], step.pick, [expansion.target])
    local = {expansion.mark.variable: 0}
    for access in accesses:
        if access.assigns and access.in_focus:
            local.setdefault(access.cell.variable, min(access.in_focus))
    outside_reads = []
    for access in accesses:
        variable = access.cell.variable
        if local.get(variable) in access.in_focus or (variable is expansion.pieces and access.amount is not None):
            continue
        if variable is not expansion.mark.variable or access.assigns or access.binders is None:
            verb = "assigns" if access.assigns else "reads"
            raise unsuited(f"{step.id} {verb} {_words(access)}, which changes in play and is not the target's own")
        outside_reads.append(access)
    return Shape(expansion, local, outside_reads)


def _check_surroundings(rulebook: Rulebook, expansion: Spread, changing: set[Variable]) -> None:
    def check(what: str, node: e.Expr | None, allowed: Sequence[Variable] = ()) -> None:
        for variable in rulebook.variables_in(node):
            if variable in changing and variable not in allowed:
                raise unsuited(f"{what} reads {variable.name}, which changes in play")

    check("`end`", rulebook.end, (expansion.stopped, expansion.pieces))
    step = expansion.step
    check(f"the `by` of {step.id}", step.by)
    if _decider(expansion.stop) != _decider(step) or (step.by and free_locals(step.by)):
        raise unsuited(f"someone else may decide on {step.id} or on {expansion.stop.id}")
    for trigger in rulebook.triggers.values():
        check(f"the trigger {trigger.id}", trigger.when)
    pieces = expansion.pieces.domain.values
    if not isinstance(pieces, range) or 0 not in pieces:
        raise unsuited(f"{expansion.pieces.name} cannot run down to 0")
    others = (action for action in rulebook.actions.values() if action is not step)
    if pieces.start < 0 and expansion.pieces in assigned(*others).intersection(rulebook.variables_in(rulebook.end)):
        raise unsuited(f"`end` reads {expansion.pieces.name}, which another action may take below 0")


def _check_harmless(action: Action, shape: Shape, analysis: Accesses, rulebook: Rulebook, score: e.Expr) -> None:
    """Another action may spend pieces, and change what neither the score nor any later step will see."""
    expansion = shape.expansion
    if _decider(action) != _decider(expansion.step) or (action.by and analysis.of([action.by], (), ())):
        raise unsuited(f"someone else may decide on {action.id}")
    tested = filter(None, map(expansion.mark.tested, e.conjuncts(action.when)))
    already_taken = [name for name, is_taken in tested if is_taken]
    always_seen = {expansion.mark.variable, expansion.stopped, expansion.pieces, *rulebook.variables_in(score)}
    seen_by_steps = rulebook.variables_in(expansion.step)
    for access in analysis.of(action.do, action.pick, already_taken):
        variable = access.cell.variable
        if not access.assigns or (variable is expansion.pieces and _only_spends(access)):
            continue
        if variable in always_seen or (variable in seen_by_steps and shape.local.get(variable) not in access.in_focus):
            raise unsuited(
                f"the action {action.id} assigns {_words(access)}, which bears on the expansion or the score"
            )


def free_action(rulebook: Rulebook, expansion: Spread) -> Action | None:
    """Another action that need not spend a piece, and so might be made for ever."""

    def pays(statement: Statement) -> bool:
        if not (isinstance(statement, Assign) and statement.target.variable is expansion.pieces):
            return False
        parts = statement.value.parts if isinstance(statement.value, e.Add) else ()
        return any(isinstance(part, e.Const) and part.value for part in parts)  # a harmless one only ever spends

    others = (each for each in rulebook.actions.values() if each not in (expansion.step, expansion.stop))
    return next((action for action in others if not any(map(pays, action.do))), None)


def _decider(action: Action) -> str | None:
    return action.by.place.quote if action.by else None


def _only_spends(access: Access) -> bool:
    return access.amount is not None and all(
        isinstance(part, e.Const) and isinstance(part.value, int) and sign * part.value <= 0
        for sign, part in access.amount
    )


def _words(access: Access) -> str:
    return access.cell.place.quote or access.cell.variable.name
