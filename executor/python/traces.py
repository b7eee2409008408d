"""A `do`, rewritten to leave a trace that shows which rolls it treats alike.

Before each statement that depends on the roll, the trace notes what that statement *sees* of the situation (the
values of its largest parts that do not depend on the roll), and what the roll *decides* (the values that go on into
the state or the flow of control). So two rolls that leave the same trace in one situation leave the same trace, and
the same state, in any other in which the same things are seen. `rolls.py` builds on this.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import assert_never, cast

from ...model import expressions as e, statements as st
from ...model.traversal import free_locals, parts_of
from ...model.variables import Variable
from ..compiler.loops import Run
from ..compiler.statements import Locals, Registers, locals_set, within
from .printer import Printer

Tainted = frozenset[str]  # the locals whose values depend on the roll
_MOST_SEEN = 24  # parts of one define; beyond this, its variables are seen whole
_WIDE = 12  # values


class Note(e.Node):
    """Adds two items to the trace: what was seen of the situation, and what the roll decided. Never undefined."""

    seen: tuple[e.Expr, ...]
    whole: frozenset[Variable]  # seen in every cell
    decided: tuple[e.Expr, ...]


class Tracing(Printer):
    """The trace is the last item of `s`."""

    def statement(self, statement: st.Statement | Note, names: Locals, registers: Registers, later: set[str]) -> None:
        if not isinstance(statement, Note):
            return super().statement(statement, names, registers, later)
        seen = [*(self._noted(each, names) for each in statement.seen), *self.snapshot(statement.whole)]
        decided = [self._noted(each, names) for each in statement.decided]
        return self.line(f"s[-1] += ({self.name()[1:]}, {', '.join(seen)}), ({', '.join(decided)})")

    def _noted(self, node: e.Expr, names: Locals) -> str:
        if isinstance(node, e.Local) and isinstance(run := names[node.name], Run):
            return f"(*mem[{run.address.text}:{run.address.text} + {run.stride} * {run.length.text}],)"
        lines, value, can_fail = self.probe(lambda: self.value(node, names))
        text = f"({value.text}, {value.bottom.text})" if value.bottom else value.text
        if not can_fail:
            self.line(*lines)
            return text
        self.catching([*lines, f"{(name := self.name())} = {text}"], f"{name} = u.hazard")
        return name


@dataclass
class _Sight:
    seen: list[e.Expr] = field(default_factory=list)
    whole: set[Variable] = field(default_factory=set)
    decided: list[e.Expr] = field(default_factory=list)

    def note(self) -> st.Statement:
        return _note(tuple(self.seen), frozenset(self.whole), tuple(self.decided))


def _note(seen: tuple[e.Expr, ...], whole: frozenset[Variable], decided: tuple[e.Expr, ...]) -> st.Statement:
    return cast(st.Statement, Note(seen, whole, decided))  # only the compiler meets a traced block


def traced(code: Printer, block: st.Block, given: Iterable[str], rolled: Tainted) -> st.Block:
    """`given` names the locals that are set on entry."""
    tracer = _Tracer(code, _spread(block, rolled))
    late = tuple(e.Local(name) for name in given if name in tracer.rolled - rolled)
    return (*([_note(late, frozenset(), ())] if late else []), *tracer.block(block))


def _is_quiet(statement: st.Statement) -> bool:
    return not any(isinstance(each, st.Assign | st.Perform) for each in within((statement,)))


def _works_on(statement: st.Statement, rolled: Tainted) -> bool:
    """Whether a statement only works out locals, and does so from the roll."""
    return _is_quiet(statement) and not rolled.isdisjoint([*free_locals(statement), *locals_set((statement,))])


def _spread(block: st.Block, rolled: Tainted) -> Tainted:
    while True:
        more = set(rolled)
        for statement in within(block):
            if _works_on(statement, rolled):
                more.update(locals_set((statement,)))
            elif isinstance(statement, st.For) and _is_fixed(statement) and rolled & free_locals(statement.collection):
                more.add(statement.name)
        if more == rolled:
            return rolled
        rolled = frozenset(more)


def _is_fixed(loop: st.For) -> bool:
    """Whether a loop makes as many passes whatever the roll."""
    return isinstance(loop.collection, e.Listed | e.Local)


class _Tracer:
    def __init__(self, code: Printer, rolled: Tainted) -> None:
        self.code = code
        self.rolled = rolled

    def block(self, block: st.Block) -> st.Block:
        result: list[st.Statement] = []
        for working, group in groupby(block, lambda statement: _works_on(statement, self.rolled)):
            statements = list(group)
            if working:
                result += [self._sight_of(statements).note(), *statements]
            else:
                result += [new for statement in statements for new in self._statement(statement)]
        return tuple(result)

    def _statement(self, statement: st.Statement) -> list[st.Statement]:
        match statement:
            case st.Assign():
                return [*self._deciding([statement.value, *statement.target.index], stored=True), statement]
            case st.If():
                branches = replace(
                    statement, then=self.block(statement.then), otherwise=self.block(statement.otherwise)
                )
                return [*self._deciding([statement.test], stored=False), branches]
            case st.For():
                return self._loop(statement)
            case st.Perform():
                return self._perform(statement)
            case st.Let():
                return [statement]
        assert_never(statement)

    def _loop(self, loop: st.For) -> list[st.Statement]:
        body, sources = self.block(loop.body), self.rolled & free_locals(loop.collection)
        if _is_fixed(loop) and loop.name in self.rolled:
            return [self._sight_of([loop.collection]).note(), replace(loop, body=body)]
        # A lazy collection reads its locals afresh for each pass.
        pinned = [_note((), frozenset(), tuple(map(e.Local, sorted(sources))))] if sources else []
        item = [_note((e.Local(loop.name),), frozenset(), ())] if loop.name in self.rolled else []
        return [*pinned, replace(loop, body=(*item, *body, *pinned))]

    def _perform(self, statement: st.Perform) -> list[st.Statement]:
        procedure = statement.procedure
        pairs = zip(procedure.parameters, statement.arguments, strict=True)
        passed = {name: argument for name, argument in pairs if self.rolled & free_locals(argument)}
        if not passed:
            return [statement]

        def rewrite() -> st.Procedure:
            return replace(procedure, body=traced(self.code, procedure.body, procedure.parameters, frozenset(passed)))

        rewritten = self.code.layout.once(("traced", procedure, frozenset(passed)), rewrite)
        return [self._sight_of(list(passed.values())).note(), replace(statement, procedure=rewritten)]

    def _deciding(self, nodes: Sequence[e.Expr], stored: bool) -> list[st.Statement]:
        sight = _Sight()
        for node in nodes:
            self._decide(node, stored, sight)
        return [sight.note()] if sight.decided else []

    def _decide(self, node: e.Expr, stored: bool, sight: _Sight) -> None:
        """In `armies - lost` the roll is said to decide `lost`, so that the number of armies need not be seen."""
        if self.rolled.isdisjoint(free_locals(node)):
            return
        own = self._sight_of([node])
        operands = _operands(node)
        if operands and (own.whole or any(_is_wide(each, stored) for each in own.seen)):
            for operand in operands:
                self._decide(operand, stored, sight)
        else:
            sight.seen += own.seen
            sight.whole |= own.whole
            sight.decided.append(node)

    def _sight_of(self, nodes: Sequence[e.Node]) -> _Sight:
        sight = _Sight()
        for node in nodes:
            self._see(node, self.rolled, sight)
        return sight

    def _see(self, node: e.Node, rolled: Tainted, sight: _Sight) -> None:
        if isinstance(node, e.Expr) and not node.type.many and rolled.isdisjoint(used := free_locals(node)):
            if used or self.code.variables_of(node):
                sight.seen.append(node)
        elif isinstance(node, e.Call):
            self._see_call(node, rolled, sight)
        elif isinstance(node, e.Generator):
            for clause in node.clauses:
                self._see(clause.collection, rolled, sight)
                rolled |= {clause.name}
                for test in clause.tests:
                    self._see(test, rolled, sight)
            self._see(node.element, rolled, sight)
        else:
            if isinstance(node, e.Read):
                sight.whole.add(node.variable)
            elif isinstance(node, e.Settled):
                sight.whole |= self.code.variables_of(node)
            for part in parts_of(node):
                self._see(part, rolled, sight)

    def _see_call(self, node: e.Call, rolled: Tainted, sight: _Sight) -> None:
        definition = node.definition
        pairs = list(zip(definition.parameters, node.arguments, strict=True))
        steady = {name: argument for name, argument in pairs if rolled.isdisjoint(free_locals(argument))}
        tracer = _Tracer(self.code, frozenset(definition.parameters).difference(steady))
        inner = self.code.layout.once(("seen", definition, tracer.rolled), lambda: tracer._sight_of([definition.body]))
        if len(inner.seen) > _MOST_SEEN:
            sight.whole |= self.code.variables_of(definition)
            steady = {}
        else:
            sight.whole |= inner.whole
            # An argument may be undefined even if the define makes no use of it.
            for part in [*inner.seen, *([e.TRUE] if steady else [])]:
                sight.seen.append(e.Call(e.Definition("", tuple(steady), part), tuple(steady.values())))
        for name, argument in pairs:
            if name not in steady:
                self._see(argument, rolled, sight)


def _operands(node: e.Expr) -> Sequence[e.Expr]:
    """The single values from which, with the situation, a node's value follows; none if it has no such parts."""
    if isinstance(node, e.Fold) and isinstance(node.collection, e.Listed) and node.default is None:
        return node.collection.items
    if isinstance(node, e.Call):
        return node.arguments
    parts = [part for part in parts_of(node) if isinstance(part, e.Expr)]
    return () if any(part.type.many for part in parts) else parts


def _is_wide(node: e.Expr, stored: bool) -> bool:
    """Whether a value is likely to differ in too many situations to be worth seeing."""
    if isinstance(node, e.Read):
        return node.variable.domain.size > (2 if stored else _WIDE)
    return isinstance(node, e.Add | e.Arithmetic) and any(_is_wide(part, stored) for part in _operands(node))
