"""Branch distance: how far a situation is from meeting a condition. It steers play, and is never part of a proof."""

from dataclasses import replace

from ....model import expressions as e
from ....model.expressions import Expr

MISS = 4  # for each test that fails, on top of how far apart its numbers are
_MOST_NODES = 400  # that are looked into


def distance_to(condition: Expr) -> Expr:
    """A number that is 0 where the condition holds. It is undefined only where a loop's collection or filter is."""
    return _Distances().to(condition, True)


def _number(node: Expr) -> Expr:
    return replace(node, type=e.NUMBER)


class _Distances:
    def __init__(self) -> None:
        self._room = _MOST_NODES

    def to(self, node: Expr, wanted: bool) -> Expr:
        self._room -= 1
        match node if self._room > 0 else None:
            case e.Not(operand=operand):
                return self.to(operand, not wanted)
            case e.Logic(op=op, parts=parts):
                every = e.Listed(tuple(self.to(part, wanted) for part in parts), type=replace(e.NUMBER, many=True))
                return _number(e.Fold("sum" if (op == "and") == wanted else "min", every))
            case e.Call(definition=definition) as call:
                return _number(
                    replace(call, definition=replace(definition, name="", body=self.to(definition.body, wanted)))
                )
            case e.Fold(op="any" | "all" as op, collection=e.Generator() as items):
                each = replace(items, element=self.to(items.element, wanted), type=replace(e.NUMBER, many=True))
                is_all = (op == "all") == wanted
                return _number(e.Fold("sum", each) if is_all else e.Fold("min", each, e.const(8 * MISS)))
        missed: Expr = e.const(MISS)
        if isinstance(node, e.Compare) and node.left.type.kind is node.right.type.kind is e.NUMBER.kind:
            gaps = (e.Add((node.left, node.right), (sign, -sign), type=e.NUMBER) for sign in (1, -1))
            gap = _number(e.Fold("max", e.Listed(tuple(gaps), type=replace(e.NUMBER, many=True))))
            missed = e.Add((missed, gap), (1, 1), type=e.NUMBER)
        test = node if wanted else e.Not(node)
        found = _number(e.Conditional(test, e.const(0), missed))
        return _number(e.Conditional(e.Defined(node), found, e.const(MISS)))
