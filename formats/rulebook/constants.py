"""Constant folding: the expressions whose value is fixed once the rulebook has loaded."""

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from ...model import expressions as e
from ...model.board import Board
from ...model.expressions import Expr
from ...model.interpreter import Interpreter
from ...model.rulebook import Rulebook, Source
from ...model.source import mistake
from ...model.traversal import free_locals, walk
from ...model.undefined import Undefined

_NO_RULES = Rulebook("", "", cast(Source, None))


def before_play(board: Board | None) -> Interpreter:
    """For what is fixed."""
    return Interpreter(replace(_NO_RULES, board=board), {})


def is_fixed(expr: Expr, *, tables: bool = False, given: Iterable[str] = ()) -> bool:
    """A table's cell counts as fixed only if asked, since `mend` may open it."""
    varying = (e.Read, e.Settled, e.Ever, e.AtStart, *(() if tables else (e.Lookup,)))
    return not any(isinstance(node, varying) for node in walk(expr)) and free_locals(expr) <= set(given)


def folded(expr: Expr) -> Expr:
    """A constant in place of plain arithmetic on constants. One that is undefined stays, for `check` to report."""
    if isinstance(expr, e.Const) or any(isinstance(node, e.Apply | e.Call | e.Fold) for node in walk(expr)):
        return expr
    try:
        return e.const(Interpreter(_NO_RULES, {}).value(expr, {}), expr.place) if is_fixed(expr) else expr
    except Undefined:
        return expr


def whole_value(expr: Expr, what: str) -> int:
    """`what` starts a sentence."""
    if not is_fixed(expr) or any(isinstance(node, e.Apply) for node in walk(expr)):
        raise mistake(f"{what} has to be fixed before play.", expr.place, "Write a whole number, or use a parameter.")
    try:
        value = Interpreter(_NO_RULES, {}).value(expr, {})
    except Undefined as undefined:
        raise mistake(f"{what} {undefined.reason}.", expr.place) from None
    if type(value) is bool or not isinstance(value, int):
        mend = "To round a fraction down, divide with `//`." if "/" in expr.place.quote else ""
        raise mistake(f"{what} should be a whole number, and `{expr.place.quote}` is not.", expr.place, mend)
    return value
