"""The cells that an action overwrites without looking at them, as when dice are thrown again.

Situations that differ only in those cells have the same results, so the rolls need be worked out for only one of them.
"""

from collections.abc import Callable, Hashable
from contextlib import suppress
from operator import itemgetter
from typing import Any

from ...model import expressions as e, statements as st
from ...model.interpreter import Interpreter
from ...model.rules import Action
from ...model.traversal import parts_of, walk
from ...model.undefined import Undefined
from ...model.values import Key, Value
from ...model.variables import Variable
from ..compiler.statements import locals_set
from .printer import Printer

_MOST_STEPS = 500
_Known = dict[str, Any]  # the locals that follow from the pick alone


def what_matters(code: Printer, action: Action, pick: Key) -> Callable[[tuple[Value, ...]], Hashable] | None:
    """Picks from a state the cells that the results of a move can depend on; None if that is all of them."""
    flow, known, nothing = _Flow(code), dict(zip(action.pick, pick, strict=True)), frozenset[int]()
    for roll in action.rolls:
        if roll.weight is not None:
            flow.read(roll.weight, known, nothing)
    ignored = flow.block(action.do, known, nothing) - flow.looked_at
    if not ignored:
        return None
    kept = [
        slot
        for each in code.rulebook.state.values()
        for slot in code.layout.slots(each.variable)
        if slot not in ignored
    ]
    return itemgetter(*kept) if kept else lambda _: ()


class _Flow:
    """`written` holds the slots that are sure to have been assigned so far."""

    def __init__(self, code: Printer) -> None:
        self.code = code
        self.looked_at: set[int] = set()  # the slots that may be read before they are assigned
        self._interpreter = Interpreter(code.rulebook, code.rulebook.reading_values)
        self._steps = 0

    def block(self, block: st.Block, known: _Known, written: frozenset[int]) -> frozenset[int]:
        for statement in block:
            written = self._statement(statement, known, written)
        return written

    def _statement(self, statement: st.Statement, known: _Known, written: frozenset[int]) -> frozenset[int]:
        self._steps += 1
        match statement:
            case _ if self._steps > _MOST_STEPS:
                pass
            case st.Assign():
                for part in (statement.value, *statement.target.index):
                    self.read(part, known, written)
                slot = self._slot(statement.target, known)
                return written if slot is None else written | {slot}
            case st.Let():
                self.read(statement.value, known, written)
                value = self._value(statement.value, known)
                known.pop(statement.name, None)
                known.update({} if value is None else {statement.name: value})
                return written
            case st.If() if (test := self._value(statement.test, known)) is not None:
                return self.block(statement.then if test else statement.otherwise, known, written)
            case st.If():
                self.read(statement.test, known, written)
                then, otherwise = (self.block(b, dict(known), written) for b in (statement.then, statement.otherwise))
                _forget(statement, known)
                return then & otherwise
            case st.For(collection=e.Members(domain=domain)) if domain.size <= _MOST_STEPS:
                for item in domain:
                    known[statement.name] = item
                    written = self.block(statement.body, known, written)
                return written
            case st.Perform(procedure=procedure):
                for argument in statement.arguments:
                    self.read(argument, known, written)
                values = zip(procedure.parameters, (self._value(a, known) for a in statement.arguments), strict=True)
                return self.block(procedure.body, {name: value for name, value in values if value is not None}, written)
        self._read_whole(statement, written)
        _forget(statement, known)
        return written

    def read(self, node: e.Node, known: _Known, written: frozenset[int]) -> None:
        match node:
            case e.Read() if (slot := self._slot(node, known)) is not None:
                self.looked_at |= {slot} - written
            case e.Read() | e.Call() | e.Settled() | e.Generator():
                self._read_whole(node, written)
            case e.Conditional() if (test := self._value(node.test, known)) is not None:
                self.read(node.then if test else node.otherwise, known, written)
            case _:
                for part in parts_of(node):
                    self.read(part, known, written)

    def _read_whole(self, node: e.Node, written: frozenset[int]) -> None:
        for variable in filter(self._is_state, self.code.variables_of(node)):
            self.looked_at |= set(self.code.layout.slots(variable)) - written

    def _is_state(self, variable: Variable) -> bool:
        return variable.name in self.code.rulebook.state

    def _slot(self, cell: e.Read, known: _Known) -> int | None:
        key = tuple(value for part in cell.index if (value := self._value(part, known)) is not None)
        return (
            self.code.layout.slot(cell.variable, key)
            if self._is_state(cell.variable) and len(key) == len(cell.index)
            else None
        )

    def _value(self, node: e.Expr, known: _Known) -> Value | None:
        """None unless it follows from the pick alone. The interpreter does not heed the clock, so it gets no loops."""
        if not node.type.many and not any(
            isinstance(each, e.Generator | e.Counting | e.Settled) for each in walk(node)
        ):
            with suppress(KeyError, Undefined):
                value: Value = self._interpreter.value(node, known)
                return value
        return None


def _forget(statement: st.Statement, known: _Known) -> None:
    for name in locals_set((statement,)):
        known.pop(name, None)
