"""State that is only ever added to, and that play never looks at, turned into rewards on the steps."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from ...model import expressions as e, statements as s
from ...model.expressions import Expr
from ...model.rulebook import Rulebook
from ...model.traversal import parts_of
from ...model.values import Kind, all_keys, key_count
from ...model.variables import Variable

_FEWEST_VALUES = 8
_MOST_CELLS = 32
ZERO = e.const(0)


@dataclass(frozen=True)
class Totals:
    """In `rulebook` every action first puts each total back to its base, so it holds only what the last step added.

    Its play is that of the whole for as long as no true total leaves its domain.
    """

    whole: Rulebook
    rulebook: Rulebook
    bases: Mapping[Variable, int]

    def cells(self) -> list[e.Read]:
        return [e.read(each, *map(e.const, key)) for each in self.bases for key in all_keys(each.keys)]

    def are_in(self, *roots: e.Node | None) -> bool:
        return not self.bases.keys().isdisjoint(self.whole.variables_in(*roots))

    def gain(self, node: Expr) -> Expr | None:
        """How far an expression is above what it would be with each total at its base. None unless it is linear."""
        if not self.are_in(node):
            return ZERO
        match node:
            case e.Read(index, variable) if self._are_fixed(*index):
                return e.Add((node, e.const(self.bases[variable])), (1, -1), type=e.NUMBER)
            case e.Add(parts):
                gains = [gain for part in parts if (gain := self.gain(part))]
                return replace(node, parts=tuple(gains)) if len(gains) == len(parts) else None
            case e.Arithmetic("*" | "/", left, right) if self._are_fixed(right):
                return (gain := self.gain(left)) and replace(node, left=gain)
            case e.Arithmetic("*", left, right) if self._are_fixed(left):
                return (gain := self.gain(right)) and replace(node, right=gain)
            case e.Call(definition, arguments) if self._are_fixed(*arguments):
                body = self.gain(definition.body)
                return body and replace(node, definition=replace(definition, name="", body=body))
            case e.Fold("sum", e.Generator(clauses, element) as items) if self._are_fixed(*clauses):
                return (gain := self.gain(element)) and replace(node, collection=replace(items, element=gain))
        return None

    def _are_fixed(self, *nodes: e.Node) -> bool:
        return all(each.name in self.whole.readings for each in self.whole.variables_in(*nodes))


def running_totals(rulebook: Rulebook) -> Totals | None:
    others = [*rulebook.triggers.values(), rulebook.end, *rulebook.afterwards, *rulebook.expansions.values()]
    starts = [part for each in rulebook.state.values() for part in parts_of(each)]
    looked_at, added_to = set(rulebook.variables_in(*others, *starts)), set[Variable]()
    steps = list(rulebook.reach(*rulebook.actions.values()))
    innocent = {read for node in steps if isinstance(node, s.Assign) for read in _adding(node)}
    for node in (each for each in steps if isinstance(each, e.Read)):
        (added_to if node in innocent else looked_at).add(node.variable)
    bases = {}
    for each in rulebook.state.values():
        variable, values = each.variable, each.variable.domain.values
        is_range = variable.domain.kind is Kind.NUMBER and isinstance(values, range)
        is_wide = is_range and variable.domain.size >= _FEWEST_VALUES
        if variable in added_to - looked_at and is_wide and key_count(variable.keys) <= _MOST_CELLS:
            first = each.start.value if isinstance(each.start, e.Const) else 0
            bases[variable] = int(first if first in values else values[0])
    if not bases:
        return None
    cells = Totals(rulebook, rulebook, bases).cells()
    resets = [s.Assign(cell, e.const(bases[cell.variable])) for cell in cells]
    actions = {id: replace(action, do=(*resets, *action.do)) for id, action in rulebook.actions.items()}
    return Totals(rulebook, replace(rulebook, actions=actions), bases)


def _adding(assign: s.Assign) -> Collection[e.Read]:
    """The target and its old value, if the statement adds to that."""
    target, value = assign.target, assign.value
    if isinstance(value, e.Add):
        for part, sign in zip(value.parts, value.signs, strict=True):
            if sign > 0 and isinstance(part, e.Read) and part.variable is target.variable and _alike(part, target):
                return target, part
    return ()


def _alike(first: object, second: object) -> bool:
    """Whether they are written the same, wherever that is."""
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(_alike, first, second))
    if first is not second and isinstance(first, Expr) and type(first) is type(second):
        return all(_alike(each, vars(second)[name]) for name, each in vars(first).items() if name not in _ASIDE)
    return first is second or (not isinstance(first, e.Node) and first == second)


_ASIDE = ("place", "type", "cause", "hazard")
