"""A rulebook's play in the small language: `expand` makes every move from the situation at CELLS.

For each legal move it calls `begin_move`, then `result` for each roll, and `end_move`; the search supplies those.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple, assert_never

from ...model import expressions as e, statements as st
from ...model.expressions import Cause, Hazard
from ...model.rules import Action, Bindings, Roll, Trigger
from ...model.source import NOWHERE
from ...model.values import key_count
from ...model.variables import Variable
from ..compiler.picks import free_locals
from .expressions import Expressions, Hand, Names
from .numbers import negated, whole
from .writer import CELLS, NARROW, NO, YES, Layout, Unsupported, Val, const

MOST_SIDES = 120
_MOST_CELLS = 20_000


class Field(NamedTuple):
    """Where one cell lies in a packed situation."""

    address: int
    word: int
    shift: int
    bits: int
    low: int


def fields_of(layout: Layout) -> list[Field]:
    if layout.size > 4 * _MOST_CELLS:
        raise Unsupported("a situation is too large")
    fields, word, shift = [], 0, 0
    for variable, address in layout.addresses.items():
        low, high = layout.ends(variable.domain)
        for at in range(key_count(variable.keys)):
            bits = (high - low).bit_length()
            word, shift = (word + 1, 0) if shift + bits > 64 else (word, shift)
            fields.append(Field(address + 4 * at, word, shift, bits, low))
            shift += bits
    return fields


def packing(fields: Sequence[Field]) -> str:
    """`pack(to)` and `unpack(source)`."""
    words: dict[int, list[str]] = {0: ["0"]}
    unpack = []
    for address, word, shift, bits, low in fields:
        if bits:
            words.setdefault(word, []).append(f"(i32({address}) - {low}) << {shift}")
        unpack.append(f" set32({address}, (i64(source + {8 * word}) >> {shift} & {2**bits - 1}) + {low})")
    pack = [f" set64(to + {8 * word}, {' | '.join(parts)})" for word, parts in words.items()]
    return "\n".join(["def pack(to):", *pack, "def unpack(source):", *unpack, " pass"])


def _targets(block: st.Block, looping: bool = False) -> Iterator[tuple[str, bool]]:
    """Each setting of a local, and whether that is by an assignment inside a loop."""
    for statement in block:
        if isinstance(statement, st.Let):
            yield statement.name, looping
        elif isinstance(statement, st.If):
            yield from _targets((*statement.then, *statement.otherwise), looping)
        elif isinstance(statement, st.For):
            yield from ((statement.name, False), *_targets(statement.body, True))


class Play(Expressions):
    """`sides` holds the codes that `by` can give. A mover is 1 more than its place there, or 0 with no `by`."""

    sides: range = range(0)

    def write(self, saved: int) -> None:
        """`saved` is the address of a copy of the situation that is being expanded."""
        rulebook = self.rulebook
        asked = [(each.by, self._parameters(each.pick)) for each in rulebook.actions.values() if each.by is not None]
        movers = [self.capture(partial(self.value, by, picks))[1] for by, picks in asked]
        if movers:
            self.sides = range(min(each.low for each in movers), max(each.high for each in movers) + 1)
        _, end_can_fail = self.function("ended", [], lambda: self.line(f"return {self.test(rulebook.ended, {}).text}"))
        actions = [self._action(number, action) for number, action in enumerate(rulebook.actions.values())]
        self.function("expand", [], lambda: self.line(*(f"{name}()" for name in actions)))
        self.function("settle", [], lambda: self._settling(end_can_fail))
        for name, (to, source) in {"save": (saved, CELLS), "restore": (CELLS, saved)}.items():
            words = [f"set64({to + at}, i64({source + at}))" for at in range(0, self.layout.size, 8)]
            lines = words if len(words) <= 32 else [f"copy({to}, {source}, {self.layout.size})"]
            self.function(name, [], partial(self.line, *lines))

    def _parameters(self, bindings: Bindings) -> dict[str, Val | Hand]:
        return {name: self.layout.any_of(self.name(), domain) for name, domain in bindings.items()}

    def _apart(self, names: Names, body: Callable[[], object]) -> tuple[str, bool]:
        """A call of a new function that sees the same names, and whether it can meet a hazard."""
        texts = [each.mask if isinstance(each, Hand) else each.text for each in names.values()]
        name, passed = self.name("f"), ", ".join(text for text in texts if text[0] == "t")
        return f"{name}({passed})", self.function(name, [passed], body)[1]

    def _picking(self, bindings: Bindings, when: e.Expr, loops: ExitStack) -> tuple[Names, list[e.Expr]]:
        """Opens the loops, with each safe test as soon as its picks are made. Gives the tests that are left."""
        tests, names = e.conjuncts(when), dict[str, Val | Hand]()
        every = self._parameters(bindings)
        can_fail = (self._apart(every, partial(self.test, part, every))[1] for part in tests)
        safe = next((at for at, is_unsafe in enumerate(can_fail) if is_unsafe), len(tests))
        early = tests[:safe]
        for name in (None, *bindings):
            if name is not None:
                names[name] = loops.enter_context(self.members(bindings[name]))
            for part in [part for part in early if free_locals(part) <= names.keys()]:
                early.remove(part)
                loops.enter_context(self.block(f"if {self.test(part, names).text}"))
        return names, tests[safe:]

    def _action(self, number: int, action: Action) -> str:
        def offered(names: Names, tests: Sequence[e.Expr]) -> None:
            for part in tests:
                self.line(f"if not {self.test(part, names).text}: return 0")
            mover = NO
            if action.by is not None:
                by = whole(self.value(action.by, names))
                mover = (
                    const(MOST_SIDES + 1)
                    if len(self.sides) > MOST_SIDES
                    else self.total((1, 1), (by, const(1 - self.sides.start)))
                )
            self.line(f"return {mover.text} + 1")

        def body() -> None:
            with ExitStack() as loops:
                names, tests = self._picking(action.pick, action.when, loops)
                call, can_fail = self._apart(names, lambda: offered(names, tests))
                self.line(f"{(offer := self.name())} = {call}")
                self.line(*["if hazard:", f" entry = {number}", " faulty_move()"] if can_fail else [])
                with self.block(f"if {offer}"):
                    self.line(
                        f"begin_move({number}, {offer} - 1)",
                        self._apart(names, lambda: self._rolling(number, action, names))[0],
                    )
                    self.line(f"end_move({number})")

        self.function(name := self.name("f"), [], body)
        return name

    def _rolling(self, number: int, action: Action, picked: Names) -> None:
        """A hazard in the weights is left set, and makes the whole move a fault."""
        for at, roll in enumerate(action.rolls):
            if roll.weight is not None:
                if not free_locals(roll.weight).isdisjoint(each.name for each in action.rolls[:at]):
                    raise Unsupported("a weight depends on an earlier roll")
                self._check_weights(roll, roll.weight, picked)
        names, weight = dict(picked), YES
        with ExitStack() as loops:
            for roll in action.rolls:
                if roll.draw is not None:
                    names[roll.name] = self._draw(roll, roll.draw, loops)
                    continue
                names[roll.name] = loops.enter_context(self.members(roll.domain))
                if roll.weight is not None:
                    weight = self.hold(self.times(weight, self.value(roll.weight, names)))
                    loops.enter_context(self.block(f"if {weight.text}"))
            self.line(self._apart(names, lambda: self.do(action.do, names))[0], f"result({number}, {weight.text})")

    def _check_weights(self, roll: Roll, weight: e.Expr, names: Names) -> None:
        self.line(f"{(signs := self.name('m'))} = 0")
        with self.members(roll.domain) as face:
            value = self.hold(whole(self.value(weight, {**names, roll.name: face})))
            self.line(f"{signs} |= ({value.text} > 0) + 2 * ({value.text} < 0)")
        self.fail_unless(Val(f"({signs} == 1)", 0, 1), Hazard(Cause.WEIGHTS, roll.place))

    def _draw(self, roll: Roll, size: int, loops: ExitStack) -> Hand:
        """Every mask with so many bits, in rising order (Gosper's method)."""
        if roll.domain.size > 61 or not size:
            raise Unsupported("a draw is from too many")
        following, mask, low = self.name("m"), self.name(), self.name("m")
        self.line(f"{following} = {2**size - 1}")
        loops.enter_context(self.block(f"while {following} < {2**roll.domain.size}"))
        self.line(f"{mask} = {following}", f"{low} = {mask} & -{mask}")
        self.line(f"{following} = (({mask} + {low} ^ {mask}) >> 2) // {low} | {mask} + {low}")
        return Hand(mask, roll.domain)

    def _settling(self, end_can_fail: bool) -> None:
        rulebook = self.rulebook
        triggers = [
            self._trigger(at, each) for at, each in enumerate(rulebook.triggers.values(), len(rulebook.actions))
        ]
        if triggers:
            self.line("firings = 0")
            with self.block(f"while {' or '.join(f'{name}() or hazard' for name in triggers)}"):
                self.line("if hazard: return 0", "firings += 1")
                self.fail_unless(Val("(firings < 64 or not goes_round(firings))", 0, 1), Hazard(Cause.LOOP, NOWHERE))
        self.line(f"entry = {len(rulebook.actions) + len(rulebook.triggers)}")
        self.do(rulebook.afterwards, {})
        self.line(*["ended()"] * end_can_fail)

    def _trigger(self, number: int, trigger: Trigger) -> str:
        """Its function fires the first case that is due, and gives whether there was one."""

        def body() -> None:
            self.line(f"entry = {number}")
            with ExitStack() as loops:
                names, tests = self._picking(trigger.bindings, trigger.when, loops)
                for part in tests:
                    loops.enter_context(self.block(f"if {self.test(part, names).text}"))
                self.line(f"note_use({number})")
                self.do(trigger.do, names)
                self.line("return 1")

        self.function(name := self.name("f"), [], body)
        return name

    def do(self, block: st.Block, names: Names) -> None:
        """With the check, after it, that every cell is in its domain."""
        lines, _ = self.capture(lambda: self._body(block, names))
        loose, self.loose = self.loose, frozenset()
        self.line(*["strayed = 0"] * bool(loose), *lines)
        with self.block("if strayed" if loose else "if 0"):
            for variable in (each for each in self.layout.variables if each in loose):
                with self.loop(NO, const(key_count(variable.keys))) as at:
                    value = Val(f"i32({self.layout.addresses[variable]} + 4 * {at.text})", -NARROW, NARROW)
                    self.fail_unless(self.locate(value, variable.domain)[0], Hazard(Cause.RANGE, variable.place))

    def _body(self, block: st.Block, given: Names) -> None:
        """A local that is set in one place only stands for that value, and keeps its bounds."""
        targets, names = list(_targets(block)), dict(given)
        counts = Counter([*given, *(name for name, _ in targets)])
        varying = {name: self.name("m") for name, looping in targets if looping or counts[name] > 1}
        for name, text in varying.items():
            if isinstance(first := given.get(name), Hand):
                raise Unsupported("a drawn hand is assigned")
            self.line(f"{text} = {self.narrow(whole(first or NO)).text}")
            names[name] = Val(text, -NARROW, NARROW)
        self._run(block, names, varying)

    def _run(self, block: st.Block, names: dict[str, Val | Hand], varying: Mapping[str, str]) -> None:
        def let(name: str, value: Val, names: dict[str, Val | Hand]) -> None:
            if name in varying:
                self.line(f"{varying[name]} = {self.narrow(whole(value)).text}")
            else:
                names[name] = self.hold(value)

        for statement in block:
            match statement:
                case st.Assign(target, value):
                    self._alike(value, target.variable.domain.kind)
                    self._assign(target, self.value(value, names), names)
                case st.Let(name, value):
                    let(name, self.value(value, names), names)
                case st.If(test, then, otherwise):
                    self._either(self.test(test, names), then, otherwise, names, varying)
                case st.For(name, collection, body):
                    self.loose |= _assigned(body)  # the body runs again, and the collection is lazy

                    def once(item: Val, name: str = name, body: st.Block = body) -> None:
                        let(name, item, inner := dict(names))
                        self._run(body, inner, varying)

                    self.each(collection, names, once)
                case st.Perform(procedure, arguments):
                    values = [self.hold(self.value(each, names)) for each in arguments]
                    self._body(procedure.body, dict(zip(procedure.parameters, values, strict=True)))
                case _:
                    assert_never(statement)

    def _either(
        self, test: Val, then: st.Block, otherwise: st.Block, names: dict[str, Val | Hand], varying: Mapping[str, str]
    ) -> None:
        if test.known is not None:
            self._run(then if test.known else otherwise, names, varying)
            return
        for head, block in ((f"if {test.text}", then), ("else", otherwise)):
            with self.block(head):
                self._run(block, names, varying)

    def _assign(self, target: e.Read, value: Val, names: Names) -> None:
        value, is_whole = self.as_whole(value)
        value, variable = self.hold(self.narrow(value)), target.variable
        address = self.address(target, names)
        self.only_if(negated(is_whole), lambda: self.line("give_up()"))
        if (inside := self.locate(value, variable.domain)[0]).known != 1:
            self.loose |= {variable}
            self.line(f"if not {inside.text}: strayed = 1")
        self.line(f"set32({address.text}, {value.text})")


def _assigned(block: st.Block) -> frozenset[Variable]:
    return frozenset(node.target.variable for node in e.walk(*block) if isinstance(node, st.Assign))
