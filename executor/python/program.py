"""A rulebook as Python functions. Each is written the first time that it is needed."""

import sys
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from functools import cached_property, partial
from random import Random
from typing import Any, NamedTuple

from ...model import expressions as e
from ...model.limits import make_room_to_recurse
from ...model.rulebook import Rulebook
from ...model.rules import Action, Bindings, Roll, State as Declared, Trigger
from ...model.statements import Block
from ...model.traversal import free_locals
from ...model.undefined import Fault
from ...model.values import Cell, Domain, Key, Kind, Value
from ...model.witness import Rolled
from ..compiler.calls import Held, Names
from ..compiler.values import Val
from .runtime import Lazy, nested
from .traces import Tracing, traced

State = tuple[Value, ...]  # the cells of `state`, in declared order
Context = Any  # indexed by slot: the deadline, the start, and the cells of the choices and dice
Faces = tuple[Rolled, ...]  # a value for each of an action's rolls, or for those before a fault
Thrown = tuple[Rolled | None, ...]  # the same, with None for a die that is not thrown
Trace = list[Hashable]  # by turns, what was seen and what the roll decided
Firing = tuple[str, Key]  # a trigger's id, and the values of its `for`
Sampler = Callable[[State, Context, Key, Random], tuple[State | Fault, Faces]]


class Option(NamedTuple):
    """A legal action with its pick; or one whose `when` or `by` is undefined, which then has a fault."""

    action: str
    pick: Key = ()
    by: Value | None = None
    fault: Fault | None = None


class Entries(Tracing):
    """Writes the functions that are called from outside, with the model's own values."""

    def entry(self, parameters: Iterable[str], body: Callable[[], object]) -> Callable[..., Any]:
        self.size = 0
        with self.afresh():
            self.function(name := self.name("f"), parameters, body)
        function: Callable[..., Any] = self.layout.namespace[name]
        return function

    def taken(self, bindings: Bindings, source: str) -> dict[str, Held]:
        """The values in a tuple."""
        texts = {name: self.name() for name in bindings}
        self.line(*[f"{_tuple(texts.values())} = {source}"] * bool(texts))
        self.line(*(f"{text} = C[{text}]" for name, text in texts.items() if bindings[name].kind is Kind.MEMBER))
        return {name: self.layout.any_of(text, bindings[name]) for name, text in texts.items()}

    def rolled(self, rolls: Sequence[Roll], wanted: Container[str], may_lack: bool = False) -> dict[str, Held]:
        """The faces in `r`. With `may_lack`, the name of one that is None stays unbound."""
        texts, layout, names = [self.name() for _ in rolls], self.layout, dict[str, Held]()
        self.line(*[f"{_tuple(texts)} = r"] * bool(texts))
        for roll, text in ((roll, text) for roll, text in zip(rolls, texts, strict=True) if roll.name in wanted):
            lines = [f"{text} = C[{text}]"] * (roll.domain.kind is Kind.MEMBER)
            names[roll.name] = layout.any_of(text, roll.domain)
            if roll.draw is not None:
                first = layout.reserve(8 * roll.draw)
                names[roll.name] = self.hand(Val(text, 0, first), roll.draw, roll.domain)
                place = layout.named(Lazy(roll.domain.position).__getitem__)
                lines = [f"mem[{first}:{first + 8 * roll.draw}:8] = map({place}, {text})", f"{text} = {first}"]
            if may_lack:
                self.branch(Val(f"{text} is None", 0, 1), [f"del {text}"], lines)
            else:
                self.line(*lines)
        return names

    def result(self, node: e.Expr, names: Names) -> str:
        return self.spelt(self.value(node, names), node.type)

    def key_of(self, bindings: Bindings, names: Names) -> str:
        return _tuple(
            self.spelt(each, e.type_of(bindings[name])) for name, each in names.items() if isinstance(each, Val)
        )

    def blaming(self, section: str, id: str, work: Callable[[], object], verb: str = "return {}") -> None:
        lines, _, can_fail = self.probe(work)
        if can_fail:
            self.catching(lines, verb.format(f"{self.layout.named(partial(Fault, section, id))}(u.hazard)"))
        else:
            self.line(*lines)

    def step(self, section: str, id: str, block: Block, names: Names, trace: str = "") -> None:
        """Returns the state after a `do`. A trace rides at the end of the state meanwhile."""
        self.line(f"s = [*s, {trace}]")
        self.blaming(section, id, lambda: self.do(block, names, id))
        self.line(*["s.pop()"] * bool(trace), "return tuple(s)")


def _tuple(texts: Iterable[str]) -> str:
    return f"({''.join(f'{text}, ' for text in texts)})"


class CompiledAction:
    def __init__(self, code: Entries, written: Action) -> None:
        self.code = code
        self.written = written
        self.open_picks = [at for at, name in enumerate(written.pick) if name not in written.secret]
        self.open_rolls = written.open_rolls

    def open_faces(self, faces: Faces) -> Faces:
        return tuple([faces[at] for at in self.open_rolls if at < len(faces)])

    def offer(self, options: str) -> None:
        """Writes the lines that add the action's options to a list."""
        code, action = self.code, self.written

        def made(key: Key) -> Option:
            return Option(
                action.id, tuple(map(self._decoded, key, action.pick.values())), key[-1] if action.by else None
            )

        def add() -> None:
            keys = [each.text for each in names.values() if isinstance(each, Val)]
            keys += [] if action.by is None else [code.result(action.by, names)]
            code.line(
                f"{options}.append({code.layout.named(nested(len(keys), made))}{''.join(f'[{k}]' for k in keys)})"
            )

        with code.picking(action.pick, action.when) as (names, holds):
            faulty = f"{options}.append({self._maker}({code.key_of(action.pick, names)}, None, {{}}))"
            code.blaming("actions", action.id, lambda: code.only_if(holds(), add), faulty)

    def _decoded(self, number: Any, domain: Domain) -> Any:
        return self.code.layout.members[number] if domain.kind is Kind.MEMBER else domain.spelling(number)

    @cached_property
    def _maker(self) -> str:
        return self.code.layout.named(partial(Option, self.written.id))

    @cached_property
    def option(self) -> Callable[[State, Context, Key], Option | None]:
        """The option for one pick, or None where `when` does not hold."""
        code, action = self.code, self.written

        def body() -> None:
            names = code.taken(action.pick, "p")
            with code.block(f"if {code.test(action.when, names).text}"):
                code.line(f"return {self._maker}(p, {action.by and code.result(action.by, names)})")

        return code.entry(
            ["p"], partial(code.blaming, "actions", action.id, body, f"return {self._maker}(p, None, {{}})")
        )

    @cached_property
    def do(self) -> Callable[[State, Context, Key, Faces], State | Fault]:
        return self.code.entry(["p", "r"], partial(self._doing, self.written.do))

    @cached_property
    def trace(self) -> Callable[[State, Context, Key, Thrown, Trace], State | Fault]:
        action = self.written
        block = traced(self.code, action.do, action.pick, frozenset(roll.name for roll in action.rolls))
        return self.code.entry(["p", "r", "trace"], partial(self._doing, block, "trace"))

    def _doing(self, block: Block, trace: str = "") -> None:
        code, action = self.code, self.written
        names = code.taken(action.pick, "p") | code.rolled(action.rolls, code.live(block, set()), bool(trace))
        code.step("actions", action.id, block, names, trace)

    @cached_property
    def throw(self) -> Sampler | None:
        """Rolls and then does the action, if every roll is an ordinary die."""
        rolls, named = self.written.rolls, self.code.layout.named
        if any(roll.weight is not None or roll.draw is not None or roll.domain.size > sys.maxsize for roll in rolls):
            return None
        faces = _tuple(f"random.choice({named(roll.domain.values)})" for roll in rolls)
        lines = [f"r = {faces}", f"return {named(self.do)}(s, c, p, r), r"]
        return self.code.entry(["p", "random"], lambda: self.code.line(*lines))

    @cached_property
    def weights(self) -> dict[int, Callable[[State, Context, Key, Faces], Any]]:
        """For each weighted roll's number, the weight of the last of the faces."""
        code, action = self.code, self.written

        def body(number: int, weight: e.Expr) -> None:
            names = code.taken(action.pick, "p") | code.rolled(action.rolls[: number + 1], free_locals(weight))
            code.line(f"return {code.spelt(code.value(weight, names), e.NUMBER)}")

        return {
            number: code.entry(["p", "r"], partial(body, number, roll.weight))
            for number, roll in enumerate(action.rolls)
            if roll.weight is not None
        }

    @cached_property
    def weights_key(self) -> Callable[[State, Context, Key], Hashable]:
        """All that the weights depend on."""
        code, weights = self.code, [roll.weight for roll in self.written.rolls if roll.weight is not None]
        key = code.snapshot({variable for weight in weights for variable in code.variables_of(weight)})
        key += ["p"] * any(free_locals(weight) & self.written.pick.keys() for weight in weights)
        return code.entry(["p"], lambda: code.line(f"return {_tuple(key)}"))


class Program:
    def __init__(self, rulebook: Rulebook) -> None:
        make_room_to_recurse()
        self.rulebook = rulebook
        self.code = Entries(rulebook)
        self.layout = self.code.layout
        self.actions = {id: CompiledAction(self.code, action) for id, action in rulebook.actions.items()}
        self._expressions: dict[e.Expr, Callable[[State, Context], Value]] = {}

    @cached_property
    def state_cells(self) -> list[Cell]:
        return [cell for state in self.rulebook.state.values() for cell in state.variable.cells()]

    @cached_property
    def setup_cells(self) -> list[Cell]:
        return [cell for cell, _ in self.rulebook.setup_cells()]

    def expression(self, node: e.Expr) -> Callable[[State, Context], Value]:
        """Raises Undefined, of which only the hazard means anything."""
        if node not in self._expressions:
            self._expressions[node] = self.function(node, {})
        return self._expressions[node]

    def function(self, node: e.Expr, bindings: Bindings) -> Callable[..., Value]:
        """As `expression`, and then takes a tuple of values for the bindings."""
        code = self.code
        return code.entry(
            ["p"] * bool(bindings), lambda: code.line(f"return {code.result(node, code.taken(bindings, 'p'))}")
        )

    def foresee(self, node: e.Expr, bindings: Bindings) -> Val | None:
        """What is known of an expression before it is worked out; None if it may be undefined."""
        with self.code.afresh():
            _, value, can_fail = self.code.probe(lambda: self.code.value(node, self.code.taken(bindings, "p")))
        return None if can_fail else value

    @cached_property
    def lay_out(self) -> Callable[[Context], State | Fault]:
        """The start of play, before any trigger has fired."""
        code, cells = self.code, list[Value | None]()

        def starting(state: Declared) -> None:
            variable = state.variable
            alike = variable.domain.spelling(state.start.value) if isinstance(state.start, e.Const) else None
            cells.extend([alike] * len(self.layout.slots(variable)))
            if alike is None:
                code.blaming("state", variable.name, lambda: code.lay_out(state))

        def body() -> None:
            code.line("s = list(s)")
            for state in self.rulebook.state.values():
                starting(state)
            code.line("return tuple(s)")

        return partial(code.entry([], body), cells)

    @cached_property
    def options(self) -> Callable[[State, Context], list[Option]]:
        code = self.code

        def body() -> None:
            code.line(f"if {code.test(self.rulebook.ended, {}).text}: return []", f"{(options := code.name())} = []")
            for action in self.actions.values():
                action.offer(options)
            code.line(f"return {options}")

        return code.entry([], body)

    @cached_property
    def due(self) -> Callable[[State, Context], list[Firing]]:
        """The triggers whose `when` holds, in the order of the file, up to the first whose `when` is undefined."""
        code, found = self.code, self.code.name()

        def body() -> None:
            code.line(f"{found} = []")
            self._testing(f"{found}.append({{}})", f"return {found}")
            code.line(f"return {found}")

        return code.entry([], body)

    @cached_property
    def first_due(self) -> Callable[[State, Context], Firing | Fault | None]:
        return self.code.entry([], partial(self._testing, "return {}", "return {}"))

    def _testing(self, if_due: str, if_faulty: str) -> None:
        code = self.code

        def test(trigger: Trigger) -> None:
            with code.picking(trigger.bindings, trigger.when) as (names, holds):
                firing = f"({self.layout.named(trigger.id)}, {code.key_of(trigger.bindings, names)})"
                code.only_if(holds(), lambda: code.line(if_due.format(firing)))

        for id, trigger in self.rulebook.triggers.items():
            code.blaming("triggers", id, partial(test, trigger), if_faulty)

    @cached_property
    def fire(self) -> dict[str, Callable[[State, Context, Key], State | Fault]]:
        return Lazy(lambda id: self._firing(self.rulebook.triggers[id]))

    def _firing(self, trigger: Trigger) -> Callable[[State, Context, Key], State | Fault]:
        code = self.code
        return code.entry(
            ["p"], lambda: code.step("triggers", trigger.id, trigger.do, code.taken(trigger.bindings, "p"))
        )

    @cached_property
    def finish(self) -> Callable[[State, Context], State | Fault] | None:
        """What follows the triggers: `afterwards`, and a check that `end` is defined. None if neither is needed."""
        code, rulebook = self.code, self.rulebook
        is_safe = self.foresee(rulebook.ended, {}) is not None

        def body() -> None:
            if rulebook.afterwards:
                code.line("s = list(s)")
                code.do(rulebook.afterwards, {})
            if not is_safe:
                code.blaming("end", "", lambda: code.value(rulebook.ended, {}))
            code.line("return tuple(s)")

        return None if is_safe and not rulebook.afterwards else code.entry([], body)

    @cached_property
    def settles(self) -> bool:
        """Whether anything has to follow a `do`."""
        return bool(self.rulebook.triggers or self.finish)
