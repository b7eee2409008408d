"""A `do` as Python source. It changes a list `s`, and notes in `w` the slots that it may have left out of range."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import assert_never

from ...model import statements as st
from ...model.expressions import Cause, Const, Expr, Hazard, Node, walk
from ...model.known import may_overflow
from ...model.values import BOOL, Domain, Value, all_keys
from ...model.variables import Variable
from . import cells as cells, ranges as ranges
from .defines import loosened, passed
from .expressions import Expressions
from .runtime import fail
from .unit import BUDGET, POLL_EVERY, Code, Loose, Scope, Unit, indented, joined, looped

_DEEPEST = 12  # Python allows 20 nested loops


@dataclass(frozen=True, eq=False)
class Note(Node):
    """Adds two items to the trace `t`: what was seen of the situation, and what the roll decided. Never undefined."""

    seen: tuple[Expr, ...]
    whole: frozenset[Variable]  # seen in every cell
    decided: tuple[Expr, ...]


def within(block: st.Block) -> Iterator[st.Statement]:
    """The statements of a block at every depth, but not those of the procedures that it calls."""
    pending = list(block)
    while pending:
        statement = pending.pop()
        yield statement
        if isinstance(statement, st.If):
            pending += [*statement.then, *statement.otherwise]
        elif isinstance(statement, st.For):
            pending += statement.body


def locals_set(block: st.Block) -> list[str]:
    return list(dict.fromkeys(each.name for each in within(block) if isinstance(each, st.Let | st.For)))


class Statements:
    """Writes the body of one function. `scope` follows what is known as the statements go by."""

    def __init__(self, unit: Unit, scope: Scope, tracing: bool = False) -> None:
        self.unit = unit
        self.expressions = Expressions(unit)
        self.scope = scope
        self.tracing = tracing
        self.cost = 0
        self._shared = "s, c, w, t" if tracing else "s, c, w"
        self._locals = dict(scope.names)
        self._just_decided: dict[Expr, Code] = {}  # spares an `if` from working out its test a second time

    def do(self, block: st.Block, id: str = "") -> list[str]:
        """Lines that turn the state `s` into the next, and return it."""
        body = self._body(block)
        refit = self.unit.once("refit", lambda: self.unit.constant(_Refit(self.unit)))
        return ["s = list(s)", "w = []", *body, f"if w: {refit}(s, w, {self.unit.constant(id)})", "return tuple(s)"]

    def _body(self, block: st.Block) -> list[str]:
        new = {name: self.unit.local() for name in locals_set(block) if name not in self._locals}
        self._locals |= new
        return [*(f"{local.text} = None" for local in new.values()), *self._block(block, 0)]

    def _block(self, block: st.Block, depth: int) -> list[str]:
        if depth < _DEEPEST or not block:
            return [line for statement in block for line in self._statement(statement, depth)]
        names = joined(self._locals.values())
        function = self.unit.define(f"{self._shared}, {names}", [*self._block(block, 0), f"return ({names})"])
        return [f"({names}) = {function}({self._shared}, {names})"]

    def _statement(self, statement: st.Statement | Note, depth: int) -> list[str]:
        self.cost += 1
        decided, self._just_decided = self._just_decided, {}
        match statement:
            case st.Assign():
                return self._assign(statement)
            case st.Let():
                value = self._code(statement.value)
                return [f"{self._set(statement.name, value.among)} = {value.text}"]
            case st.If():
                return self._if(statement, decided.get(statement.test) or self._code(statement.test), depth)
            case st.For():
                return self._for(statement, depth)
            case st.Perform():
                return self._perform(statement)
            case Note():
                return self._note(statement)
        assert_never(statement)

    def _code(self, node: Expr, in_full: bool = False) -> Code:
        code = (self.expressions.in_full if in_full else self.expressions.code)(node, self.scope)
        self.cost += code.cost
        return code

    def _note(self, note: Note) -> list[str]:
        seen = [Code(str(self.unit.number())), *map(self._attempt, note.seen), *cells.snapshot(self.unit, note.whole)]
        lines, decided = [f"t.append(({joined(seen)}))"], [self._attempt(node) for node in note.decided]
        if len(decided) != 1:
            return [*lines, f"t.append(({joined(decided)}))"]
        if decided[0].safe:
            self._just_decided = {note.decided[0]: Code("d")}
        return [*lines, f"d = {decided[0].text}", "t.append(d)"]

    def _attempt(self, node: Expr) -> Code:
        if (code := self._code(node)).safe:
            return code
        return Code(f"attempt(lambda: {code.text})", safe=False)

    def _set(self, name: str, among: Domain | None) -> str:
        self.scope = self.scope.binding(name, Code(self._locals[name].text, among))
        return self._locals[name].text

    def _loosen(self, variables: Loose) -> None:
        self.scope = replace(self.scope, loose=self.scope.loose | variables)

    def _assign(self, statement: st.Assign) -> list[str]:
        variable, value = statement.target.variable, self._code(statement.value)
        slot = cells.slot_of(self.unit, statement.target, [self._code(part) for part in statement.target.index])
        if ranges.fits(value.among, variable.domain):
            return [f"s[{slot.text}] = {value.text}"]
        self._loosen(frozenset([variable]))
        check = f"if {self._doubtful(value.among, variable.domain)}: w.append"
        if not slot.cost:
            return [f"s[{slot.text}] = x = {value.text}", f"{check}({slot.text})"]
        return [f"x = {value.text}", f"i = {slot.text}", "s[i] = x", f"{check}(i)"]

    def _doubtful(self, among: Domain | None, domain: Domain) -> str:
        """A test that holds if `x` is outside the domain, or is not spelt as the domain spells it."""
        if domain.values is BOOL.values:
            return "type(x) is not bool"
        if not isinstance(domain.values, range):
            return f"(type(x), x) not in {self.unit.constant(frozenset((type(each), each) for each in domain))}"
        low, high = (self.unit.literal(end).text for end in (domain.values[0], domain.values[-1]))
        whole = among is not None and isinstance(among.values, range)
        return f"{'' if whole else 'type(x) is not int or '}not {low} <= x <= {high}"

    def _if(self, statement: st.If, test: Code, depth: int) -> list[str]:
        before = self.scope
        then = self._block(statement.then, depth + 1)
        after_then, self.scope = self.scope, before
        otherwise = self._block(statement.otherwise, depth + 1)
        self._merge(after_then)
        return [f"if {test.text}:", *indented(then), *(["else:", *indented(otherwise)] if otherwise else [])]

    def _merge(self, other: Scope) -> None:
        self._loosen(other.loose)
        for name, theirs in other.names.items():
            ours = self.scope.names.get(name)
            if ours is not theirs:
                self._set(name, theirs.among if ours is None else ranges.either([ours.among, theirs.among]))

    def _for(self, statement: st.For, depth: int) -> list[str]:
        # The collection is lazy, and the body runs again, so both see whatever the body can do.
        self._loosen(_may_loosen(statement.body))
        for name in locals_set((statement,)):
            self._set(name, None)
        before, cost_before = self.scope, self.cost
        collection = self.expressions.code(statement.collection, before)
        item = self._set(statement.name, collection.among)
        body = self._block(statement.body, depth + 1)
        source, cost = looped(collection, self.cost - cost_before)
        self.cost = cost_before + cost
        self._merge(before)
        return [f"for {item} in {source}:", *indented(body)]

    def _perform(self, statement: st.Perform) -> list[str]:
        procedure, arguments = statement.procedure, [self._code(each, True) for each in statement.arguments]
        amongs, loose = passed(statement.arguments, arguments), loosened(self.unit, procedure, self.scope)
        key = (procedure, tuple(among and (among, among.kind) for among in amongs), loose, self.tracing)
        name, cost, loose = self.unit.once(key, lambda: self._write_procedure(procedure, amongs, loose))
        self.cost += cost
        self._loosen(loose)
        return [f"{name}({self._shared}, {joined(arguments)})"]

    def _write_procedure(
        self, procedure: st.Procedure, amongs: Sequence[Domain | None], loose: Loose
    ) -> tuple[str, int, Loose]:
        names: Mapping[str, Code] = dict(zip(procedure.parameters, map(self.unit.local, amongs), strict=True))
        inner = Statements(self.unit, Scope(names, loose), self.tracing)
        lines = inner._body(procedure.body)
        poll = [f"c[{BUDGET}].spend()"] if inner.cost > POLL_EVERY else []
        name = self.unit.define(f"{self._shared}, {joined(names.values())}", [*poll, *lines])
        return name, min(inner.cost, POLL_EVERY), inner.scope.loose


def _may_loosen(block: st.Block) -> Loose:
    assignments = (node for node in walk(*block) if isinstance(node, st.Assign))
    return frozenset(
        each.target.variable
        for each in assignments
        if not (
            isinstance(each.value, Const)
            and ranges.fits(ranges.holding([each.value.value]), each.target.variable.domain)
        )
    )


class _Refit:
    """The check after a `do`: respells the doubtful cells, or fails on the first that is out of range."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        variables = [state.variable for state in unit.rulebook.state.values()]
        self._cells = [(variable, key) for variable in variables for key in all_keys(variable.keys)]

    def __call__(self, state: list[Value], slots: list[int], id: str) -> None:
        known, listed = self._unit.rulebook.known, self._cells
        for slot in sorted(slots, key=lambda at: (may_overflow(known, id, (listed[at][0].name, listed[at][1])), at)):
            variable, key = self._cells[slot]
            if (spelling := variable.domain.spelling(state[slot])) is None:
                fail(self._unit.hazard(Hazard(Cause.RANGE, variable.place), variable.name)(key))
            state[slot] = spelling
