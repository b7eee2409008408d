"""State that only ever rises, or only ever falls, by the look of its assignments."""

from ...model import expressions as e, statements as s
from ...model.rulebook import Rulebook
from ...model.traversal import walk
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

    def stays(value: e.Expr, target: e.Read) -> bool:
        match value:
            case e.Const(value=int(after)):
                return after == ends[sign < 0]
            case e.Read():
                return value is target or location_of(value) == location_of(target) is not None
            case e.Conditional():
                return stays(value.then, target) and stays(value.otherwise, target)
            case e.Fold(op="min" | "max" as op, collection=e.Listed(items=items), default=None):
                return (all if (op == "max") == (sign > 0) else any)(stays(each, target) for each in items)
            case e.Add(parts=(old, step), signs=(1, way)):
                span = ranges.bounds(Estimator(rulebook).value(step, anything))
                return stays(old, target) and span is not None and all(sign * way * end <= 0 for end in span)
        return False

    steps = walk(*rulebook.actions.values(), *rulebook.triggers.values(), *rulebook.afterwards)
    return all(
        stays(each.value, each.target)
        for each in steps
        if isinstance(each, s.Assign) and each.target.variable is variable
    )
