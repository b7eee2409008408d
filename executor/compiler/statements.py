"""A `do` into the small language. A local stands for the value that it was last given, and keeps its bounds."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from typing import assert_never

from ...model import expressions as e, statements as st
from ...model.expressions import Cause, Hazard
from ...model.known import may_overflow, told_apart
from ...model.rules import State
from ...model.traversal import free_locals
from ...model.values import all_keys, key_count
from ...model.variables import Variable
from .calls import Held, Names
from .cells import Located
from .expressions import Expressions
from .layout import STRAYED
from .values import NO, Val, const, negated

Locals = dict[str, Held]
Registers = Mapping[str, Hashable]  # the locals that the loops around assign again, each with its register's key
_FEW_CELLS = 3  # are checked after a `do` sooner than each assignment to them


class Statements(Expressions):
    def do(self, block: st.Block, names: Names, id: str = "") -> None:
        """With the check, after it, that every cell is in its domain."""
        try:
            lines, _ = self.capture(lambda: self._run(block, dict(names), {}, set()))
            loose = [each for each in self.layout.variables if each in self.loose]
            is_watched = any(key_count(each.keys) > _FEW_CELLS for each in loose)
            self.line(*(f"clear({self.bottoms(v)}, {8 * key_count(v.keys)})" for v in loose if v in self.fractional))
            self.line(*[f"set64({STRAYED}, 0)"] * is_watched, *lines)
            for is_last in (False, True):
                for variable in loose:
                    self._check(variable, id, is_last)
        finally:
            self.loose = self.fractional = frozenset()

    def _check(self, variable: Variable, id: str, is_last: bool) -> None:
        """The cells that an entry in `known` lets overflow are checked last."""
        known, hazard, size = self.rulebook.known, Hazard(Cause.RANGE, variable.place), key_count(variable.keys)
        sites = [0 if is_last else self.site(hazard)]
        if any(each.code == hazard.code for each in known):
            sites = [
                self.site(told_apart(known, hazard, variable.name, key))
                if may_overflow(known, id, (variable.name, key)) == is_last
                else 0
                for key in all_keys(variable.keys)
            ]

        def check(at: Val) -> None:
            site = self.one_of(sites, at if sites[1:] else NO)
            if site.known != 0:
                outside = negated(self.locate(self.read(variable, self._key_at(at, variable)), variable.domain)[0])
                with self.block(f"if {outside.text}" + (f" and {site.text}" if site.low == 0 else "")):
                    self.fail(site)

        if size <= _FEW_CELLS:
            for at in range(size):
                check(const(at))
        elif any(sites):
            cost = self.cost
            with self.block(f"if i64({STRAYED})"), self.loop(NO, const(size)) as offset:
                check(offset)
            self.cost = cost

    def _key_at(self, offset: Val, variable: Variable) -> Located:
        key: list[tuple[Val, Val]] = []
        for domain in reversed(variable.keys):
            position = self.divided("%", offset, const(domain.size))
            key.insert(0, (self.member_at(position, domain), position))
            offset = self.divided("//", offset, const(domain.size))
        return key

    def lay_out(self, state: State) -> None:
        """Gives a variable its start."""
        variable = state.variable
        key = e.locals_of(state.key_names, variable.keys)
        start = e.Fit(state.start, variable.domain, variable.name, key=key, place=variable.place)
        with ExitStack() as loops:
            names = {
                local.name: loops.enter_context(self.members(each))
                for local, each in zip(key, variable.keys, strict=True)
            }
            self.assign(
                variable,
                [self.locate(v, d)[1:] for v, d in zip(names.values(), variable.keys, strict=True)],
                self.value(start, names),
            )

    def _run(self, block: st.Block, names: Locals, registers: Registers, later: set[str]) -> None:
        """`later` holds the locals that may be read after the block."""
        needed = [later]
        for statement in reversed(block[1:]):
            needed.append(self.live((statement,), needed[-1]))
        for statement in block:
            self.count_node()
            self.cost += 1
            self.statement(statement, names, registers, needed.pop())

    def statement(self, statement: st.Statement, names: Locals, registers: Registers, later: set[str]) -> None:
        match statement:
            case st.Assign(target, value):
                self._assign(target, self.value(value, names), names)
            case st.Let(name, value) if name in registers:
                self.put(registers[name], _number(names[name]), self.value(value, names))
                self.facts.forget()
            case st.Let(name, value):
                names[name] = self.hold(self.value(value, names))
            case st.If():
                self._either(statement, names, registers, later)
            case st.For():
                self._repeat(statement, names, registers, later)
            case st.Perform():
                self._perform(statement, names)
            case _:
                assert_never(statement)

    def live(self, block: st.Block, later: set[str]) -> set[str]:
        """The locals whose values before the block may be read."""
        for statement in reversed(block):
            read, written = self.layout.once((statement, "live"), partial(self._flow, statement))
            later = later - written | read
        return later

    def _flow(self, statement: st.Statement) -> tuple[set[str], set[str]]:
        if isinstance(statement, st.If):
            ways = (self.live(each, set()) for each in (statement.then, statement.otherwise))
            return free_locals(statement.test).union(*ways), set()
        if isinstance(statement, st.For):
            return free_locals(statement.collection) | self.live(statement.body, set()), set()
        if isinstance(statement, st.Perform):
            return set().union(*map(free_locals, statement.arguments)), set()
        return free_locals(statement), {statement.name} if isinstance(statement, st.Let) else set()

    def _assign(self, target: e.Read, value: Val, names: Names) -> None:
        variable = target.variable
        value = self.narrow(self.reduced(value))
        is_sure = not value.bottom and self.capture(lambda: self.locate(value, variable.domain))[1][0].known == 1
        is_watched = not is_sure and key_count(variable.keys) > _FEW_CELLS
        value = self.hold(value) if is_watched else value
        key = self.key(target, variable.keys, variable.name, names)
        if is_watched:
            outside = negated(self.locate(value, variable.domain)[0])
            self.line(f"if {outside.text}: set64({STRAYED}, 1)")
        self.loose |= frozenset() if is_sure else {variable}
        self.assign(variable, key, value)

    def _either(self, statement: st.If, names: Locals, registers: Registers, later: set[str]) -> None:
        test = self.test(statement.test, names)
        if test.known is not None:
            self._run(statement.then if test.known else statement.otherwise, names, registers, later)
            return
        ours, theirs, loose = dict(names), dict(names), self.loose
        first, _ = self.capture(lambda: self._run(statement.then, ours, registers, later), test)
        loose, self.loose = self.loose, loose
        second, _ = self.capture(lambda: self._run(statement.otherwise, theirs, registers, later), test, False)
        self.loose |= loose
        for name in sorted(later & ours.keys() & theirs.keys()):
            if ours[name] is not theirs[name]:
                names[name] = self.merged(_number(ours[name]), _number(theirs[name]), first, second)
        self.branch(test, first, second)

    def _repeat(self, loop: st.For, names: Locals, outer: Registers, later: set[str]) -> None:
        """The collection is lazy, and the body runs again, so both see whatever the body can do."""
        later = self.live((loop,), later)
        carried = [name for name in locals_set(loop.body) if name in later and name not in outer]
        registers, before = {**outer, **{name: (loop, name) for name in carried}}, dict(names)

        def once(item: Held) -> None:
            self._run(loop.body, {**names, loop.name: self.held(item)}, registers, later)

        def write() -> None:
            for name in carried:
                names[name] = register = self.register(registers[name])
                self.put(registers[name], register, _number(before.get(name, NO)))
            self.body_size = sum(map(self.size_of, loop.body))
            self.each(loop.collection, names, once)

        doubts = None
        while doubts != (self.loose, self.fractional):
            doubts, cost = (self.loose, self.fractional), self.cost
            lines, _ = self.capture(lambda: self.as_fractions_need([registers[name] for name in carried], write))
            self.cost = self.cost if doubts == (self.loose, self.fractional) else cost
        self.line(*lines)

    def _perform(self, statement: st.Perform, names: Names) -> None:
        procedure, given = statement.procedure, [self.in_full(each, names) for each in statement.arguments]
        values = [each for each in given if isinstance(each, Val)]
        if self.size_of(procedure) <= self.may.most_inlined or len(values) < len(given):
            self._run(procedure.body, dict(zip(procedure.parameters, given, strict=True)), {}, set())
            return
        effects: dict[str, tuple[frozenset[Variable], frozenset[Variable]]] = self.layout.once((self, "effects"), dict)

        def body(inner: Names) -> Val:
            self._run(procedure.body, dict(inner), {}, set())
            used = self.variables_of(procedure)
            effects[mark := self.name()] = self.loose & used, self.fractional & used
            return Val(mark, 0, 0)

        text, result = self.invoke(procedure, values, [each.type.among for each in statement.arguments], body)
        self.line(*[text] * text.endswith(")"))
        self.facts.forget()
        self.loose, self.fractional = self.loose | effects[result.text][0], self.fractional | effects[result.text][1]


def _number(local: Held) -> Val:
    assert isinstance(local, Val)
    return local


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
