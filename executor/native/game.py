"""A rulebook's play in the small language: the functions that `library.py` expects of it."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from math import prod
from typing import NamedTuple

from ...model import expressions as e
from ...model.expressions import Cause, Hazard
from ...model.rules import Action, Bindings, Roll, Trigger
from ...model.source import NOWHERE
from ...model.traversal import free_locals
from ...model.values import Domain
from ...model.variables import Variable
from ..compiler.calls import Held, Names
from ..compiler.cells import Located
from ..compiler.layout import BACK, CELLS, IS_STARTING
from ..compiler.numbers import whole
from ..compiler.picks import Picks
from ..compiler.values import NARROW, NO, ROOMY, YES, Unsupported, Val, const
from .packing import fields_of, packing

MOST_SIDES = 120
_LOG = 256  # assignments
_MOST_LAZY, _MOST_LAZY_FACES = 60, 10_000  # dice of one action, and faces of one die
WIDE_FROM = 36  # rolls of a move that is watched


class Rolling(NamedTuple):
    roll: Roll
    address: int
    weights: int  # their address, if it has any
    total: str  # the call that puts them there


def is_wide(action: Action) -> bool:
    return prod(roll.size for roll in action.rolls) >= WIDE_FROM


def words_of(rolls: Sequence[Roll]) -> int:
    """That they take at FACES."""
    return sum(1 if each.draw is None else each.draw for each in rolls)


class Play(Picks):
    """`sides` holds the codes that `by` can give. A mover is 1 more than its place there, or 0 with no `by`."""

    sides: range = range(0)
    keeps_faces = False  # every roll is then an outcome of its own, which ends with its faces

    def write(self) -> dict[str, int]:
        """Gives the constants of `library.py` that depend on the rulebook, but for the arrays of moves and outcomes."""
        rulebook, layout = self.rulebook, self.layout
        actions, fields = list(rulebook.actions.values()), fields_of(layout)
        asked = [(each.by, self._parameters(each.pick)) for each in actions if each.by is not None]
        movers = [self.capture(partial(self.value, by, picks))[1] for by, picks in asked]
        movers += map(self.constant, rulebook.sides if self.keeps_faces else ())
        if movers:
            self.sides = range(min(each.low for each in movers), max(each.high for each in movers) + 1)
        most_rolls = max((words_of(each.rolls) for each in actions), default=0)
        self._faces, saved = layout.reserve(8 * most_rolls), layout.reserve(layout.size)
        self._kept_faces = 8 * most_rolls * self.keeps_faces
        self.functions.append(packing(fields))
        _, end_can_fail = self.function("ended", [], lambda: self.line(f"return {self.test(rulebook.ended, {}).text}"))
        offers = [self._action(number, action) for number, action in enumerate(actions)]
        self.function("offer_all", [], lambda: self.line(*(f"{name}()" for name in offers)))
        ways = [self._rolling(number, action) for number, action in enumerate(actions)]
        for at, name in enumerate(("roll_all", "roll_once")):
            self.function(name, ["move"], partial(self._dispatch, [each[at] for each in ways], 0))
        self.function("settle", [], lambda: self.looking_back(partial(self._settling, end_can_fail)))
        base = layout.reserve(8 * (words := fields[-1].word + 1 if fields else 1))
        for name, (to, source) in {"save": (saved, CELLS), "restore": (CELLS, saved)}.items():
            copies = [f"set64({to + at}, i64({source + at}))" for at in range(0, layout.size, 8)]
            lines = copies if len(copies) <= 32 else [f"copy({to}, {source}, {layout.size})"]
            lines += ["changes = 0", *["has_base = 0"] * (name == "save")] * self._is_logged
            self.function(name, [], partial(self.line, *lines))
        entries = len(actions) + len(rulebook.triggers) + 1
        return {
            "WORDS": words,
            "FAULTY": -1,
            "SAVED": saved,
            "SAVED_PACKED": base,
            "LOG": self._log,
            "MOST_CHANGES": min(_LOG, len(fields) // 4) if self._is_logged else -1,
            "FIELDS": layout.table("fields", lambda: (8 * f.word << 16 | f.shift for f in fields)),
            "CELLS": CELLS,
            "CELL_COUNT": len(fields),
            "MOVE": 8 + 8 * ((max((len(each.pick) for each in actions), default=0) + 1) // 2),
            "OUTCOME": 16 + 8 * words + self._kept_faces,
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

    def set_cell(self, variable: Variable, key: Located, value: Val) -> None:
        if not self._is_logged:
            return super().set_cell(variable, key, value)
        address = self.hold(self.offset(key, variable.keys, self.layout.addresses[variable], 4)).text
        log = f"set64({self._log} + 8 * (changes & {_LOG - 1}), {address})"
        return self.line(f"set32({address}, {value.text})", log, "changes += 1")

    @property
    def _is_logged(self) -> bool:
        """Whether the address of each cell that is assigned is noted, so that no other need be packed or restored."""
        return self.layout.size >= 4 * self.may.log_from

    @property
    def _log(self) -> int:
        return self.layout.once("log", lambda: self.layout.reserve(8 * _LOG))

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
        return {name: self._in_a_cell(self.name(), domain) for name, domain in bindings.items()}

    def _in_a_cell(self, text: str, domain: Domain) -> Val:
        if max(map(abs, self.layout.ends(domain))) > NARROW:
            raise Unsupported("a domain is too wide")
        return self.layout.any_of(text, domain)

    def _apart(self, body: Callable[[], object]) -> str:
        """A call of a new function that sees the same names."""
        since = self.names_given
        return self.outlined(self.probe(body)[0], since)

    def _action(self, number: int, action: Action) -> str:
        def mover(names: Names) -> Val:
            """1 more than it, so that 0 can stand for no move."""
            if action.by is None:
                return YES
            by = whole(self.value(action.by, names))
            is_many = len(self.sides) > MOST_SIDES
            return const(MOST_SIDES + 2) if is_many else self.total((1, 1), (by, const(2 - self.sides.start)))

        def body() -> None:
            with self.picking(action.pick, action.when) as (names, holds):
                since = self.names_given
                lines, offer, can_fail = self.probe(lambda: self.choose(holds(), partial(mover, names), lambda: NO))
                if can_fail:
                    lines, offer = [], Val(self.outlined([*lines, f"return {offer.text}"], since), 0, NARROW)
                self.line(*lines)
                text = self.hold(offer).text
                with self.block(f"if {text} or hazard" if can_fail else f"if {text}"):
                    self.line(f"move = offer({number}, {text} - 1)")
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
        rolls: list[Rolling] = []
        for at, roll in enumerate(action.rolls):
            address = self._faces + 8 * words_of(action.rolls[:at])
            rolls.append(Rolling(roll, address, *self._weighing(roll, dict(names))))
            names[roll.name] = self.rolled(roll, address)
        do = self._apart(lambda: self.do(action.do, names, action.id))

        def every() -> None:
            self.line(*loads)
            self._every_roll(number, action, rolls, do)

        def one() -> None:
            self.line(*loads)
            for at, each in enumerate(rolls):
                self.one_face(each)
                self.line(f"rolled = {words_of(action.rolls[: at + 1])}")
            self.line(do)

        self.function(first := self.name("f"), ["move"], every)
        self.function(second := self.name("f"), ["move"], one)
        return first, second

    def rolled(self, roll: Roll, address: int) -> Held:
        if roll.draw is None:
            return self._in_a_cell(f"i32({address})", roll.domain)
        return self.hand(const(address), roll.draw, roll.domain)

    def _weighing(self, roll: Roll, names: Names) -> tuple[int, str]:
        """Where the weights of the faces lie, made whole; and the call that puts them there and gives their sum."""
        if (weight := roll.weight) is None:
            return 0, ""
        size, layout = roll.domain.size, self.layout
        tops, bottoms, values = layout.reserve(8 * size), layout.reserve(8 * size), list[Val]()

        def weigh(face: Val) -> None:
            values.append(value := self.hold(self.narrow(self.value(weight, {**names, roll.name: face}))))
            at = self.hold(self.times(self.locate(face, roll.domain)[2], const(8))).text
            self.line(f"set64({tops} + {at}, {value.text})", f"total += {value.text}")
            self.line(*[f"is_negative |= {value.text} < 0"] * (value.low < 0))
            self.line(*[f"set64({bottoms} + {at}, {value.bottom.text} - 1)"] if value.bottom else ())

        def total() -> None:
            self.line("total = 0", "is_negative = 0")
            self.body_size = self.size_of(weight)
            self.unchanging(lambda: self.each(e.members(roll.domain), names, weigh))
            self.fail_unless(Val("(total and not is_negative)", 0, 1), Hazard(Cause.WEIGHTS, roll.place))
            has_fractions = any(each.bottom for each in values)
            self.line(f"return over_one_bottom({tops}, {bottoms}, {size})" if has_fractions else "return total")

        return tops, self._apart(total)

    def _is_shared(self, action: Action) -> bool:
        """Weights are not watched, so they may read no cell."""
        weights = [each.weight for each in action.rolls if each.weight is not None]
        return is_wide(action) and not self.keeps_faces and not self.rulebook.variables_in(*weights)

    def _every_roll(self, number: int, action: Action, rolls: Sequence["Rolling"], do: str) -> None:
        """The chance of a roll is `top` over `bottom`, leaving out what all rolls have in common."""
        weighed = {name for each in action.rolls if each.weight is not None for name in free_locals(each.weight)}
        lazy = [
            each
            for each in rolls
            if is_wide(action) and not self.keeps_faces and each.address < self._faces + 8 * _MOST_LAZY
            if not each.weights and each.roll.draw is None and each.roll.name not in weighed
            if each.roll.domain.size <= _MOST_LAZY_FACES
        ]
        top = bottom = YES
        with ExitStack() as loops:
            for each in (each for each in rolls if each not in lazy):
                roll, total = each.roll, const(each.roll.size)
                if each.weights:
                    total = self.hold(Val(each.total, 1, ROOMY))
                    with self.block("if hazard"):
                        self.line("if is_probing: return 0", f"outcome({number}, {top.text}, {bottom.text})")
                    self.line(*["is_uneven = 1"] * (each is not rolls[0]))
                    loops.enter_context(self.block(f"if {total.text}"))
                bottom = self.hold(self.times(bottom, total))
                if roll.draw is not None:
                    self._draw(each, roll.draw, loops)
                    continue
                at = loops.enter_context(self.loop(NO, const(roll.domain.size)))
                if each.weights:
                    weight = self.hold(Val(f"i64({each.weights} + 8 * {at.text})", 0, ROOMY))
                    loops.enter_context(self.block(f"if {weight.text}"))
                    top = self.hold(self.times(top, weight))
                self.line(f"set32({each.address}, {self.member_at(at, roll.domain).text})")
            if not lazy and not self._is_shared(action):  # watching would only slow it
                self.line(do, f"outcome({number}, {top.text}, {bottom.text})")
                if rolls and (kept := self._kept_faces):
                    self.line(f"copy(outcome_top - {kept}, {self._faces}, {kept})")
                return
            words = (self._faces_of(r.roll.domain) if r in lazy else (0, 0) * words_of([r.roll]) for r in rolls)
            dice = [number for each in words for number in each]
            self.line(f"first_throw({self.layout.table((*dice, 'dice'), lambda: dice)})", "is_uneven = 1", "more = 1")
            with self.block("while more"):
                self.line(f"watched({do})", "if is_probing: return 0")
                ways = self.hold(Val("throws()", 1, prod(each.roll.domain.size for each in lazy) + 1))
                self.line(f"outcome({number}, {top.text}, {self.times(bottom, ways).text})", "more = next_throw()")

    def _faces_of(self, domain: Domain) -> tuple[int, int]:
        return domain.size, self.layout.table(domain, lambda: self.layout.codes(domain))

    def one_face(self, each: "Rolling") -> None:
        roll, size = each.roll, each.roll.domain.size
        if roll.draw is not None:
            self.line(f"deal({each.address}, {roll.draw}, {size})")
            return
        at = Val(f"below({size})", 0, size)
        if each.weights:
            self.line(f"total = {each.total}", "if hazard: return 0")
            at = Val(f"weighed({each.weights}, total)", 0, size)
        self.line(f"set32({each.address}, {self.member_at(at, roll.domain).text})")

    def _draw(self, each: "Rolling", size: int, loops: ExitStack) -> None:
        """Opens a loop over every hand."""
        with self.loop(NO, const(size)) as at:
            self.line(f"set64({each.address} + 8 * {at.text}, {at.text} - ({at.text} == {size - 1}))")
        if size:
            loops.enter_context(self.block(f"while next_hand({each.address}, {size}, {each.roll.domain.size})"))

    def looking_back(self, body: Callable[[], object]) -> None:
        """If the code reads the start of play, that is worked out again first, unless it is there for this set-up."""
        lines, _ = self.capture(body)
        if self.looks_back:
            layout, size = self.layout, self.layout.size
            start, kept = layout.once("start", lambda: (layout.reserve(size), layout.reserve(size)))
            is_there = f"i64({BACK}) and is_same({CELLS}, {start}, {4 * self.rulebook.setup_size})"
            with self.block(f"if not i64({IS_STARTING}) and not ({is_there})"):
                self.line(f"copy({kept}, {CELLS}, {size})", f"set64({IS_STARTING}, 1)", f"set64({BACK}, 0)")
                self.line(self._apart(lambda: [*map(self.lay_out, self.rulebook.state.values())]), "settle()")
                self.line(f"copy({start}, {CELLS}, {size})", f"copy({CELLS}, {kept}, {size})", "hazard = 0")
                self.line(f"set64({IS_STARTING}, 0)", f"set64({BACK}, {start - CELLS})")
        self.line(*lines)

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
            with self.picking(trigger.bindings, trigger.when) as (names, holds), self.block(f"if {holds().text}"):
                self.line(f"note_use({number})")
                self.do(trigger.do, names, trigger.id)
                self.line("return 1")

        self.function(name := self.name("f"), [], body)
        return name
