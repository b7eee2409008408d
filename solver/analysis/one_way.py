"""State that only ever rises, or only ever falls, by the look of its assignments."""

from ...model import expressions as e, statements as s
from ...model.rulebook import Rulebook
from ...model.rules import Action
from ...model.traversal import walk
from ...model.values import Domain
from ...model.variables import Variable
from . import ranges
from .intervals import Estimator
from .knowledge import Knowledge, location_of


def never_moves(rulebook: Rulebook, variable: Variable, sign: int) -> bool:
    """Up; or with a sign of -1, down."""
    ends = ranges.bounds(variable.domain)
    if ends is None:
        return False
    anything = Knowledge(spilled=frozenset(rulebook.state_variables.values()))  # within a `do`, state may be astray

    def stays(value: e.Expr, target: e.Read, known: Knowledge) -> bool:
        match value:
            case e.Const(value=int(after)):
                return after == ends[sign < 0]
            case e.Read():
                return value is target or location_of(value) == location_of(target) is not None
            case e.Conditional():
                return stays(value.then, target, known) and stays(value.otherwise, target, known)
            case e.Fold(op="min" | "max" as op, collection=e.Listed(items=items), default=None):
                return (all if (op == "max") == (sign > 0) else any)(stays(each, target, known) for each in items)
            case e.Add(parts=(old, step), signs=(1, way)):
                span = ranges.bounds(Estimator(rulebook).value(step, known))
                return stays(old, target, known) and span is not None and all(sign * way * end <= 0 for end in span)
        return False

    for step in (*rulebook.actions.values(), *rulebook.triggers.values(), *rulebook.afterwards):
        nodes = list(walk(step))
        known = anything.binding(_picked(step, nodes) if isinstance(step, Action) else {})
        assigns = (each for each in nodes if isinstance(each, s.Assign) and each.target.variable is variable)
        if not all(stays(each.value, each.target, known) for each in assigns):
            return False
    return True


def _picked(action: Action, nodes: list[e.Node]) -> dict[str, Domain | None]:
    """Its picks and rolls, but for those whose names mean something else in a part of it."""
    taken = {each.name for each in nodes if isinstance(each, s.Let | s.For)}
    taken |= {name for each in nodes if isinstance(each, s.Procedure) for name in each.parameters}
    named = {**action.pick, **{roll.name: roll.domain for roll in action.rolls if roll.draw is None}}
    return {name: domain for name, domain in named.items() if name not in taken}
