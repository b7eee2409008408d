"""A rulebook's play in the small language: the functions that `library.py` expects of it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from math import comb, prod
from typing import NamedTuple, assert_never

from ...model import expressions as e, statements as st
from ...model.expressions import Cause, Hazard
from ...model.rules import Action, Bindings, Roll, Trigger
from ...model.source import NOWHERE
from ...model.values import Domain, key_count
from ...model.variables import Variable
from ..compiler.picks import free_locals
from .expressions import Expressions, Hand, Held, Names
from .numbers import negated, whole
from .writer import CELLS, NARROW, NO, YES, Layout, Unsupported, Val, const

MOST_SIDES = 120
_MOST_CELLS = 20_000
_MOST_LAZY, _MOST_LAZY_FACES = 60, 10_000  # dice of one action, and faces of one die
WIDE_FROM = 36  # rolls of a move that is watched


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


class _Rolling(NamedTuple):
    roll: Roll
    address: int
    weight: str  # a call, if it has weights
    total: str


def _is_wide(action: Action) -> bool:
    return prod(comb(each.domain.size, each.draw or 1) for each in action.rolls) >= WIDE_FROM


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

    def write(self) -> dict[str, int]:
        """Gives the constants of `library.py` that depend on the rulebook, but for the arrays of moves and outcomes."""
        rulebook, layout = self.rulebook, self.layout
        actions, fields = list(rulebook.actions.values()), fields_of(layout)
        asked = [(each.by, self._parameters(each.pick)) for each in actions if each.by is not None]
        movers = [self.capture(partial(self.value, by, picks))[1] for by, picks in asked]
        if movers:
            self.sides = range(min(each.low for each in movers), max(each.high for each in movers) + 1)
        most_rolls = max((len(each.rolls) for each in actions), default=0)
        self._faces, saved = layout.reserve(8 * most_rolls), layout.reserve(layout.size)
        self.functions.append(packing(fields))
        _, end_can_fail = self.function("ended", [], lambda: self.line(f"return {self.test(rulebook.ended, {}).text}"))
        offers = [self._action(number, action) for number, action in enumerate(actions)]
        self.function("offer_all", [], lambda: self.line(*(f"{name}()" for name in offers)))
        ways = [self._rolling(number, action) for number, action in enumerate(actions)]
        for at, name in enumerate(("roll_all", "roll_once")):
            self.function(name, ["move"], partial(self._dispatch, [each[at] for each in ways], 0))
        self.function("settle", [], lambda: self._settling(end_can_fail))
        for name, (to, source) in {"save": (saved, CELLS), "restore": (CELLS, saved)}.items():
            copies = [f"set64({to + at}, i64({source + at}))" for at in range(0, layout.size, 8)]
            lines = copies if len(copies) <= 32 else [f"copy({to}, {source}, {layout.size})"]
            self.function(name, [], partial(self.line, *lines))
        words, entries = fields[-1].word + 1 if fields else 1, len(actions) + len(rulebook.triggers) + 1
        return {
            "WORDS": words,
            "FAULTY": -1,
            "CELLS": CELLS,
            "CELL_COUNT": len(fields),
            "MOVE": 8 + 8 * ((max((len(each.pick) for each in actions), default=0) + 1) // 2),
            "OUTCOME": 16 + 8 * words,
            "SITES": len(self.sites) + 1,
            "FIRST_USES": layout.reserve(4 * entries),
            "FIRST_FAULTS": layout.reserve(4 * entries * (len(self.sites) + 1)),
            "LANDMARK": layout.reserve(16 * words),
            "FACES": self._faces,
            "LAZY_FACES": 8 * min(most_rolls, _MOST_LAZY),
            "IS_WIDE": layout.table("wide", lambda: ((2 + len(a.pick)) * self._is_shared(a) for a in actions)),
            "LOWS": layout.table("lows", lambda: (each.low for each in fields)),
            "FIRST_ACCESS": layout.reserve(len(fields)),
            "OVERWRITTEN": layout.reserve(len(fields)),
            "THROWN": layout.reserve(8 * most_rolls),
        }

    def _dispatch(self, functions: Sequence[str], first: int) -> None:
        if len(functions) > 1:
            half = len(functions) // 2
            with self.block(f"if i32(move) < {first + half}"):
                self._dispatch(functions[:half], first)
            with self.block("else"):
                self._dispatch(functions[half:], first + half)
        else:
            self.line(*(f"{name}(move)" for name in functions))

    def _parameters(self, bindings: Bindings) -> dict[str, Held]:
        return {name: self.layout.any_of(self.name(), domain) for name, domain in bindings.items()}

    def _apart(self, names: Names, body: Callable[[], object]) -> tuple[str, bool]:
        """A call of a new function that sees the same names, and whether it can meet a hazard."""
        texts = [each.mask for each in names.values() if isinstance(each, Hand)]
        texts += [each.text for each in names.values() if isinstance(each, Val)]
        name, passed = self.name("f"), ", ".join(text for text in texts if text[0] == "t")
        return f"{name}({passed})", self.function(name, [passed], body)[1]

    def _picking(self, bindings: Bindings, when: e.Expr, loops: ExitStack) -> tuple[Names, list[e.Expr]]:
        """Opens the loops, with each safe test as soon as its picks are made. Gives the tests that are left."""
        tests, names = e.conjuncts(when), dict[str, Held]()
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
                with self.block(f"if {offer} or hazard" if can_fail else f"if {offer}"):
                    self.line(f"move = offer({number}, {offer} - 1)")
                    for at, each in enumerate(names.values()):
                        assert isinstance(each, Val)
                        self.line(f"set32(move + {8 + 4 * at}, {each.text})")

        self.function(name := self.name("f"), [], body)
        return name

    def _rolling(self, number: int, action: Action) -> tuple[str, str]:
        """The functions that make a move with every roll, and with one. A roll is read from its place at FACES."""
        names = self._parameters(action.pick)
        picks = [each.text for each in names.values() if isinstance(each, Val)]
        loads = [f"{text} = i32(move + {8 + 4 * at})" for at, text in enumerate(picks) if text.isidentifier()]
        rolls: list[_Rolling] = []
        for at, roll in enumerate(action.rolls):
            address = self._faces + 8 * at
            if roll.draw is not None and (roll.domain.size > 61 or not roll.draw):
                raise Unsupported("a draw is from too many")
            face = self.layout.any_of(f"i32({address})", roll.domain)
            names[roll.name] = face if roll.draw is None else Hand(f"i64({address})", roll.domain)
            rolls.append(_Rolling(roll, address, *self._weighing(roll, address, dict(names))))
        do = self._apart(names, lambda: self.do(action.do, names))[0]

        def every() -> None:
            self.line(*loads)
            self._every_roll(number, action, rolls, do)

        def one() -> None:
            self.line(*loads)
            for at, each in enumerate(rolls):
                self._one_face(each)
                self.line(f"rolled = {at + 1}")
            self.line(do)

        self.function(first := self.name("f"), ["move"], every)
        self.function(second := self.name("f"), ["move"], one)
        return first, second

    def _weighing(self, roll: Roll, address: int, names: Names) -> tuple[str, str]:
        """Calls that give the weight of the face at that address, and the sum of all weights or a hazard."""
        if (weight := roll.weight) is None:
            return "", ""
        one = self._apart(names, lambda: self.line(f"return {self.narrow(whole(self.value(weight, names))).text}"))[0]

        def total() -> None:
            self.line("total = 0", "is_negative = 0")
            with self.members(roll.domain) as face:
                self.line(f"set32({address}, {face.text})", f"weight = {one}", "if hazard: return 0")
                self.line("total += weight", "is_negative |= weight < 0")
            self.fail_unless(Val("(total and not is_negative)", 0, 1), Hazard(Cause.WEIGHTS, roll.place))
            self.line("return total")

        return one, self._apart(names, total)[0]

    def _is_shared(self, action: Action) -> bool:
        """Weights are not watched, so they may read no cell."""
        weights = [each.weight for each in action.rolls if each.weight is not None]
        return _is_wide(action) and not self.rulebook.variables_in(*weights)

    def _every_roll(self, number: int, action: Action, rolls: Sequence["_Rolling"], do: str) -> None:
        """The chance of a roll is `top` over `bottom`, leaving out what all rolls have in common."""
        weighed = {name for each in action.rolls if each.weight is not None for name in free_locals(each.weight)}
        lazy = [
            each
            for each in rolls[: _MOST_LAZY * _is_wide(action)]
            if not each.weight and each.roll.draw is None and each.roll.name not in weighed
            if each.roll.domain.size <= _MOST_LAZY_FACES
        ]
        top = bottom = YES
        with ExitStack() as loops:
            for each in (each for each in rolls if each not in lazy):
                roll, total = each.roll, const(comb(each.roll.domain.size, each.roll.draw or 1))
                if each.weight:
                    total = self.hold(Val(each.total, 1, NARROW * roll.domain.size))
                    with self.block("if hazard"):
                        self.line("if is_probing: return 0", f"outcome({number}, {top.text}, {bottom.text})")
                    self.line(*["is_uneven = 1"] * (each is not rolls[0]))
                    loops.enter_context(self.block(f"if {total.text}"))
                bottom = self.hold(self.times(bottom, total))
                if roll.draw is not None:
                    self.line(f"set64({each.address}, {self._draw(roll, roll.draw, loops).mask})")
                    continue
                self.line(f"set32({each.address}, {loops.enter_context(self.members(roll.domain)).text})")
                if each.weight:
                    top = self.hold(self.times(top, Val(each.weight, 0, NARROW)))
                    loops.enter_context(self.block(f"if {top.text}"))
            if not _is_wide(action):
                self.line(do, f"outcome({number}, {top.text}, {bottom.text})")
                return
            dice = [n for each in rolls for n in (self._faces_of(each.roll.domain) if each in lazy else (0, 0))]
            self.line(f"first_throw({self.layout.table(tuple(dice), lambda: dice)})", "is_uneven = 1", "more = 1")
            with self.block("while more"):
                self.line(f"watched({do})", "if is_probing: return 0")
                ways = self.hold(Val("throws()", 1, prod(each.roll.domain.size for each in lazy) + 1))
                self.line(f"outcome({number}, {top.text}, {self.times(bottom, ways).text})", "more = next_throw()")

    def _faces_of(self, domain: Domain) -> tuple[int, int]:
        return domain.size, self.layout.table(domain, lambda: self.layout.codes(domain))

    def _one_face(self, each: "_Rolling") -> None:
        roll, codes = each.roll, self.layout.codes(each.roll.domain)
        if roll.draw is not None:
            self.line(f"set64({each.address}, some_of({len(codes)}, {roll.draw}))")
        elif each.weight:
            self.line(f"left = {each.total}", "if hazard: return 0", "left = below(left)")
            with self.members(roll.domain) as face:
                self.line(f"set32({each.address}, {face.text})", f"left -= {each.weight}", "if left < 0: break")
        elif isinstance(codes, range):
            self.line(f"set32({each.address}, below({len(codes)}) + {const(codes.start).text})")
        else:
            self.line(f"set32({each.address}, i32({self._faces_of(roll.domain)[1]} + 4 * below({len(codes)})))")

    def _draw(self, roll: Roll, size: int, loops: ExitStack) -> Hand:
        """Every mask with so many bits, in rising order (Gosper's method)."""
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
            if not isinstance(first := given.get(name, NO), Val):
                raise Unsupported("a drawn hand is assigned")
            self.line(f"{text} = {self.narrow(whole(first)).text}")
            names[name] = Val(text, -NARROW, NARROW)
        self._run(block, names, varying)

    def _run(self, block: st.Block, names: dict[str, Held], varying: Mapping[str, str]) -> None:
        def let(name: str, value: Held, names: dict[str, Held]) -> None:
            if name in varying and isinstance(value, Val):
                self.line(f"{varying[name]} = {self.narrow(whole(value)).text}")
            else:
                names[name] = self.held(value)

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

                    def once(item: Held, name: str = name, body: st.Block = body) -> None:
                        let(name, item, inner := dict(names))
                        self._run(body, inner, varying)

                    self.each(collection, names, once)
                case st.Perform(procedure, arguments):
                    values = [self.in_full(each, names) for each in arguments]
                    self._body(procedure.body, dict(zip(procedure.parameters, values, strict=True)))
                case _:
                    assert_never(statement)

    def _either(
        self, test: Val, then: st.Block, otherwise: st.Block, names: dict[str, Held], varying: Mapping[str, str]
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
