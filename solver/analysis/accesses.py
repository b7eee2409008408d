"""Read and write sets by the text alone: the cells of the changing state that a part of a rulebook may touch.

They hold for all picks at once. `footprints.py` fills the picks in, which is exact to the cell but costs work for each.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...model import expressions as e, statements as s
from ...model.interpreter import Interpreter, Locals
from ...model.rulebook import Rulebook
from ...model.traversal import free_locals, parts_of, walk
from ...model.undefined import Undefined
from ...model.values import Value
from ...model.variables import Variable

_Binder = Mapping[str, e.Expr] | e.Clause  # the arguments of a call, or a loop


def assignments(*nodes: e.Node) -> list[s.Assign]:
    return [each for each in walk(*nodes) if isinstance(each, s.Assign)]


def assigned(*nodes: e.Node) -> set[Variable]:
    return {each.target.variable for each in assignments(*nodes)}


@dataclass(frozen=True)
class _Scope:
    focus: frozenset[str]  # the locals that hold the space in focus
    settled: frozenset[str]  # those whose values follow from the picks, whatever the dice and the changing state
    binders: tuple[_Binder, ...] = ()


class Access(NamedTuple):
    """One written read or assignment."""

    cell: e.Read
    assigns: bool
    in_focus: frozenset[int]  # the parts of its key that are the space in focus
    amount: Sequence[tuple[int, e.Expr]] | None  # for `x += ...` and `x -= ...`, the terms; that is no read of x
    binders: Sequence[_Binder] | None  # how the picks settle its key, if they do

    def first_keys(self, interpreter: Interpreter, picks: Locals) -> set[Value]:
        """Every value that the first part of its key can have. What is undefined is never reached."""
        assert self.binders is not None
        scopes = [picks]
        for binder in (*self.binders, {"key": self.cell.index[0]}):
            scopes = [inner for names in scopes for inner in _bind(binder, names, interpreter)]
        return {names["key"] for names in scopes}


def _bind(binder: _Binder, names: Locals, interpreter: Interpreter) -> Iterator[Locals]:
    with suppress(Undefined):
        if isinstance(binder, e.Clause):
            yield from ({**names, binder.name: item} for item in interpreter.items(binder.collection, names))
        else:
            yield {name: interpreter.value(argument, names) for name, argument in binder.items()}


class Accesses:
    def __init__(self, rulebook: Rulebook, changing: Collection[Variable]) -> None:
        self._rulebook = rulebook
        self._changing = frozenset(changing)
        self._reads: dict[e.Node, bool] = {}

    def of(self, nodes: Sequence[e.Node], picks: Collection[str], focus: Collection[str]) -> list[Access]:
        return list(self._each(nodes, _Scope(frozenset(focus), frozenset(picks))))

    def _each(self, nodes: Sequence[e.Node], scope: _Scope) -> Iterator[Access]:
        return (access for node in nodes for access in self._accesses(node, scope))

    def _accesses(self, node: e.Node, scope: _Scope) -> Iterator[Access]:
        if not self._reads_changing(node):
            return
        match node:
            case s.Assign():
                amount = _amount(node)
                if node.target.variable in self._changing:
                    yield self._access(node.target, scope)._replace(assigns=True, amount=amount)
                yield from self._each(
                    [*node.target.index, *([node.value] if amount is None else (x for _, x in amount))], scope
                )
            case e.Read() if node.variable in self._changing:
                yield self._access(node, scope)
                yield from self._each(node.index, scope)
            case e.Call():
                yield from self._call(node.definition.parameters, node.arguments, [node.definition.body], scope)
            case s.Perform():
                yield from self._call(node.procedure.parameters, node.arguments, node.procedure.body, scope)
            case s.For():
                yield from self._loop([e.Clause(node.name, node.collection)], node.body, scope)
            case e.Generator():
                yield from self._loop(node.clauses, [node.element], scope)
            case e.Settled():
                reads = (each for each in self._rulebook.reach(node) if isinstance(each, e.Read))
                yield from (
                    Access(read, False, frozenset(), None, None) for read in reads if read.variable in self._changing
                )
            case _:
                yield from self._each(list(parts_of(node)), scope)

    def _access(self, cell: e.Read, scope: _Scope) -> Access:
        in_focus = frozenset(number for number, part in enumerate(cell.index) if _is_among(part, scope.focus))
        settled = all(self._is_settled(part, scope) for part in cell.index)
        return Access(cell, False, in_focus, None, scope.binders if settled else None)

    def _call(
        self, parameters: Sequence[str], arguments: Sequence[e.Expr], body: Sequence[e.Node], scope: _Scope
    ) -> Iterator[Access]:
        yield from self._each(arguments, scope)
        passed = dict(zip(parameters, arguments, strict=True))
        settled = {name: argument for name, argument in passed.items() if self._is_settled(argument, scope)}
        focus = frozenset(name for name, argument in passed.items() if _is_among(argument, scope.focus))
        yield from self._each(body, _Scope(focus, frozenset(settled), (*scope.binders, settled)))

    def _loop(self, clauses: Sequence[e.Clause], body: Sequence[e.Node], scope: _Scope) -> Iterator[Access]:
        for clause in clauses:
            yield from self._accesses(clause.collection, scope)
            settled = self._is_settled(clause.collection, scope)
            scope = replace(scope, focus=scope.focus - {clause.name}, settled=scope.settled - {clause.name})
            if settled:
                scope = replace(scope, settled=scope.settled | {clause.name}, binders=(*scope.binders, clause))
            yield from self._each(clause.tests, scope)
        yield from self._each(body, scope)

    def _is_settled(self, node: e.Expr, scope: _Scope) -> bool:
        return not self._reads_changing(node) and free_locals(node) <= scope.settled

    def _reads_changing(self, node: e.Node) -> bool:
        if node not in self._reads:
            self._reads[node] = not self._changing.isdisjoint(self._rulebook.variables_in(node))
        return self._reads[node]


def _is_among(node: e.Expr, names: frozenset[str]) -> bool:
    return isinstance(node, e.Local) and node.name in names


def _amount(assign: s.Assign) -> list[tuple[int, e.Expr]] | None:
    value = assign.value
    if assign.target.index or not isinstance(value, e.Add):
        return None
    (sign, first), *rest = zip(value.signs, value.parts, strict=True)
    return rest if sign == 1 and isinstance(first, e.Read) and first.variable is assign.target.variable else None
