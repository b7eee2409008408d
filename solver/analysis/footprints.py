"""What one move, with its picks filled in, may read and write. This is the independence of partial-order reduction.

Two moves commute if neither writes what the other reads or writes. A cell that is only compared with a constant, as in
`at[v] == h`, counts as read only by a move that takes it to or from that value. So two units commute unless one enters
or leaves the other's way. Every move is taken to read the end of play and the triggers' conditions.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, assert_never

from ...model import expressions as e, statements as s
from ...model.interpreter import Interpreter
from ...model.rules import Action
from ...model.traversal import free_locals, parts_of, walk
from ...model.undefined import Undefined
from ...model.values import Cell, Value
from .accesses import assigned
from .manoeuvres import Manoeuvres

Known = Mapping[str, Any]  # the locals whose values are known
_MOST_ITEMS = 64  # of a loop that is followed item by item


@dataclass
class Footprint:
    read: set[Cell] = field(default_factory=set)
    tested: set[tuple[str, Value]] = field(default_factory=set)  # a variable, and what some cell of it is compared with
    written: dict[Cell, Value | None] = field(default_factory=dict)  # with the new value, if there is just one

    def include(self, other: "Footprint") -> None:
        self.read |= other.read
        self.tested |= other.tested


class Footprints:
    """By partial evaluation. Only what manoeuvres assign is followed. None is a value that is not known."""

    def __init__(self, manoeuvres: Manoeuvres) -> None:
        self._rulebook = book = manoeuvres.rulebook
        self._written = assigned(*manoeuvres.actions)
        self._interpreter = Interpreter(book, book.reading_values)
        self._needs: dict[e.Node, set[str] | None] = {}
        self._calls: dict[Hashable, tuple[Any, Footprint]] = {}
        self.work = 0
        self._always = self._found = Footprint()
        for trigger in book.triggers.values():
            self._value(trigger.when, {})
        self._value(book.ended, {})
        self._everything(*book.afterwards)
        self._always.read |= {cell for each in assigned(*book.afterwards) for cell in each.cells()}

    def of(self, action: Action, pick: Known) -> Footprint:
        self._found = Footprint()
        self._found.include(self._always)
        self._value(action.when, pick)
        if action.by is not None:
            self._value(action.by, pick)
        self._do(action.do, pick)
        return self._found

    def _do(self, block: Iterable[s.Statement], known: Known) -> None:
        block = list(block)
        reset = {each.name for each in walk(*block) if isinstance(each, s.Let | s.For)}
        known = {name: value for name, value in known.items() if name not in reset}
        for step in block:
            match step:
                case s.Assign():
                    new, written = self._value(step.value, known), self._found.written
                    for cell in self._cells(step.target, known):
                        written[cell] = new if written.get(cell, new) == new else None
                case s.Let():
                    self._value(step.value, known)
                case s.If():
                    self._value(step.test, known)
                    self._do((*step.then, *step.otherwise), known)
                case s.For():
                    self._value(step.collection, known)
                    self._do(step.body, known)
                case s.Perform():
                    self._do(step.procedure.body, self._passed(step.procedure.parameters, step.arguments, known))
                case _:
                    assert_never(step)

    def _passed(self, names: Iterable[str], arguments: Iterable[e.Expr], known: Known) -> dict[str, Any]:
        values = zip(names, [self._value(each, known) for each in arguments], strict=True)
        return {name: value for name, value in values if value is not None}

    def _cells(self, node: e.Read, known: Known) -> list[Cell]:
        key = tuple(self._value(part, known) for part in node.index)
        if node.variable not in self._written:
            return []
        return list(node.variable.cells()) if None in key else [(node.variable.name, key)]

    def _everything(self, *nodes: e.Node) -> None:
        for variable in self._written.intersection(self._rulebook.variables_in(*nodes)):
            self._found.read.update(variable.cells())

    def _is_constant(self, node: e.Expr, known: Known) -> bool:
        if node not in self._needs:
            varies = self._rulebook.variables_in(node) or node.type.many
            looks_back = any(isinstance(each, e.AtStart | e.Ever) for each in self._rulebook.reach(node))
            self._needs[node] = None if varies or looks_back else free_locals(node)
        needs = self._needs[node]
        return needs is not None and needs <= known.keys()

    def _value(self, node: e.Expr, known: Known) -> Any:
        self.work += 3
        if self._is_constant(node, known):
            try:
                return self._interpreter.value(node, known)
            except Undefined:
                return None
        match node:
            case e.Read():
                self._found.read.update(self._cells(node, known))
            case (
                e.Compare(op="==" | "!=", left=e.Read() as cell, right=other)
                | e.Compare(op="==" | "!=", left=other, right=e.Read() as cell)
            ):
                value, cells = self._value(other, known), self._cells(cell, known)
                self._found.read.update(cells if value is None else ())
                self._found.tested.update([(cell.variable.name, value)] if cells and value is not None else ())
            case e.Logic():
                for part in node.parts:
                    if (value := self._value(part, known)) is not None and bool(value) == (node.op == "or"):
                        break
            case e.Call():
                self._call(node, self._passed(node.definition.parameters, node.arguments, known))
            case e.Generator():
                self._generate(node, 0, known)
            case e.Settled() | e.Ever() | e.AtStart():
                self._everything(node)
            case _:
                for below in parts_of(node):
                    assert isinstance(below, e.Expr)
                    self._value(below, known)
        return None

    def _call(self, node: e.Call, passed: Known) -> None:
        if (key := (node.definition, *passed.items())) not in self._calls:
            outer, self._found = self._found, Footprint()
            self._calls[key] = self._value(node.definition.body, passed), self._found
            self._found = outer
        self._found.include(self._calls[key][1])

    def _generate(self, node: e.Generator, at: int, known: Known) -> None:
        if at == len(node.clauses):
            self._value(node.element, known)
            return
        clause = node.clauses[at]
        among, rest = clause.collection, {name: value for name, value in known.items() if name != clause.name}
        self._value(among, known)
        is_short = isinstance(among, e.Members) and among.domain.size <= _MOST_ITEMS and at == 0
        for inside in [{**rest, clause.name: each} for each in among.domain] if is_short else [rest]:  # type: ignore[union-attr]
            if all((value := self._value(test, inside)) is None or value for test in clause.tests):
                self._generate(node, at + 1, inside)
