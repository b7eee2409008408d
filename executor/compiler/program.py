"""A rulebook as Python functions. Each is written the first time that it is needed."""

import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from ...model import expressions as e
from ...model.limits import make_room_to_recurse
from ...model.rulebook import Rulebook
from ...model.rules import Action, Bindings, State as Declared, Trigger
from ...model.statements import Block
from ...model.undefined import Fault, Undefined
from ...model.values import Cell, Key, Value
from ...model.witness import Rolled
from ..shortcuts import Shortcuts
from . import cells as cells
from .expressions import Expressions
from .picks import free_locals, pick_loops, picking
from .runtime import Lazy, nested
from .statements import Statements
from .traces import traced
from .unit import Code, Scope, Unit, indented, joined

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


def _blamed(unit: Unit, section: str, id: str, body: Sequence[str], verb: str = "return") -> list[str]:
    blame = unit.constant(lambda hazard: Fault(section, id, hazard))
    return ["try:", *indented(body), "except Undefined as u:", f" {verb} {blame}(u.hazard)"]


def _unpack(codes: Sequence[Code], source: str) -> list[str]:
    return [f"{joined(codes)}= {source}"] if codes else []


class CompiledAction:
    def __init__(self, unit: Unit, written: Action) -> None:
        self.unit = unit
        self.written = written
        self._picking = self._rolling = picking(unit, written.pick)
        self._picks = list(self._picking.names.values())
        for roll in written.rolls:
            self._rolling = self._rolling.binding(roll.name, replace(unit.local(roll.domain), most=roll.draw))

    def offer(self) -> list[str]:
        """Lines that add the action's options to `options`."""
        careful = self.unit.constant(self._offer_carefully)
        return [
            "try:",
            *indented(self._offering(self.unit.shortcuts.hasty_tests)),
            "except Undefined:",
            f" {careful}(s, c, options)",
        ]

    def _offering(self, hasty: bool) -> list[str]:
        unit, action = self.unit, self.written
        keys = [pick.text for pick in self._picks]
        if action.by is None:
            made = nested(len(keys), lambda pick: Option(action.id, pick))
        else:
            keys.append(_result(unit, action.by, self._picking))
            made = nested(len(keys), lambda key: Option(action.id, key[:-1], key[-1]))
        option = unit.constant(made) + "".join(f"[{key}]" for key in keys)
        return pick_loops(unit, action.pick, self._picking, action.when, [f"options.append({option})"], hasty)

    def _offer_carefully(self, state: State, context: Context, options: list[Option]) -> None:
        """Starts the action's options again: in order, or else one pick at a time, since a fault halts only one."""
        while options and options[-1].action == self.written.id:
            options.pop()
        try:
            options += self._in_order(state, context)
        except Undefined:
            options.extend(option for option in self._every_pick(state, context) if option)

    @cached_property
    def _in_order(self) -> Callable[[State, Context], list[Option]]:
        return self.unit.function("s, c", ["options = []", *self._offering(hasty=False), "return options"])

    @cached_property
    def _every_pick(self) -> Callable[[State, Context], Iterator[Option | None]]:
        body = [f"yield {self.unit.constant(self.option)}(s, c, ({joined(self._picks)}))"]
        return self.unit.function("s, c", pick_loops(self.unit, self.written.pick, self._picking, e.TRUE, body))

    @cached_property
    def option(self) -> Callable[[State, Context, Key], Option | None]:
        """The option for one pick, or None where `when` does not hold."""
        unit, action = self.unit, self.written
        make = unit.constant(lambda pick, by, fault=None: Option(action.id, pick, by, fault))
        blame = unit.constant(lambda hazard: Fault("actions", action.id, hazard))
        by = "None" if action.by is None else _result(unit, action.by, self._picking)
        body = [f"if {_result(unit, action.when, self._picking)}: return {make}(p, {by})"]
        lines = ["try:", *indented(body), "except Undefined as u:", f" return {make}(p, None, {blame}(u.hazard))"]
        return unit.function("s, c, p", [*_unpack(self._picks, "p"), *lines])

    @cached_property
    def do(self) -> Callable[[State, Context, Key, Faces], State | Fault]:
        return self.unit.function("s, c, p, r", self._doing(self.written.do, tracing=False))

    @cached_property
    def trace(self) -> Callable[[State, Context, Key, Thrown, Trace], State | Fault]:
        action = self.written
        block = traced(self.unit, action.do, action.pick, frozenset(roll.name for roll in action.rolls))
        return self.unit.function("s, c, p, r, t", self._doing(block, tracing=True))

    def _doing(self, block: Block, tracing: bool) -> list[str]:
        body = Statements(self.unit, self._rolling, tracing).do(block, self.written.id)
        dice = [self._rolling.names[roll.name].text for roll in self.written.rolls]
        unbound = [f"if {die} is None: del {die}" for die in dice if tracing]
        return [*self._unpacking(len(dice)), *unbound, *_blamed(self.unit, "actions", self.written.id, body)]

    def _unpacking(self, rolls: int) -> list[str]:
        rolled = [self._rolling.names[roll.name] for roll in self.written.rolls[:rolls]]
        return [*_unpack(self._picks, "p"), *_unpack(rolled, "r")]

    @cached_property
    def throw(self) -> Sampler | None:
        """Rolls and then does the action, if every roll is an ordinary die."""
        rolls = self.written.rolls
        if any(roll.weight is not None or roll.draw is not None or roll.domain.size > sys.maxsize for roll in rolls):
            return None
        faces = (Code(f"random.choice({self.unit.constant(roll.domain.values)})") for roll in rolls)
        lines = [f"r = ({joined(faces)})", f"return {self.unit.constant(self.do)}(s, c, p, r), r"]
        return self.unit.function("s, c, p, random", lines)

    @cached_property
    def weights(self) -> dict[int, Callable[[State, Context, Key, Faces], Any]]:
        """For each weighted roll's number, the weight of the last of the faces."""
        return {
            number: self.unit.function(
                "s, c, p, r", [*self._unpacking(number + 1), f"return {_result(self.unit, roll.weight, self._rolling)}"]
            )
            for number, roll in enumerate(self.written.rolls)
            if roll.weight is not None
        }

    @cached_property
    def weights_key(self) -> Callable[[State, Context, Key], Hashable]:
        """All that the weights depend on."""
        weights = [roll.weight for roll in self.written.rolls if roll.weight is not None]
        picked = any(free_locals(weight) & self.written.pick.keys() for weight in weights)
        key = cells.snapshot(self.unit, {variable for weight in weights for variable in self.unit.variables(weight)})
        return self.unit.function("s, c, p", [f"return ({joined(key)}{'p' if picked else ''})"])


def _result(unit: Unit, node: e.Expr, scope: Scope) -> str:
    """Source for a value that leaves the generated code, and so has to be tidy."""
    code = Expressions(unit).code(node, scope)
    return code.text if code.among else f"tidied({code.text})"


class Program:
    def __init__(self, rulebook: Rulebook, shortcuts: Shortcuts) -> None:
        make_room_to_recurse()
        self.rulebook = rulebook
        self.unit = Unit(rulebook, shortcuts)
        self.actions = {id: CompiledAction(self.unit, action) for id, action in rulebook.actions.items()}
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
        """As `expression`, with a further argument for each of the bindings."""
        scope = picking(self.unit, bindings)
        return self.unit.function(
            f"s, c, {joined(scope.names.values())}", [f"return {_result(self.unit, node, scope)}"]
        )

    def foresee(self, node: e.Expr, bindings: Bindings) -> Code:
        """What is known of an expression before it is worked out."""
        return Expressions(self.unit).code(node, picking(self.unit, bindings))

    @cached_property
    def lay_out(self) -> Callable[[Context], State | Fault]:
        """The start of play, before any trigger has fired."""
        lines = [line for state in self.rulebook.state.values() for line in self._starting(state)]
        return self.unit.function("c", ["s = []", *lines, "return tuple(s)"])

    def _starting(self, state: Declared) -> list[str]:
        variable = state.variable
        bindings = dict(zip(state.key_names, variable.keys, strict=True))
        scope = picking(self.unit, bindings)
        key = tuple(map(e.Local, bindings))
        start = _result(
            self.unit, e.Fit(state.start, variable.domain, variable.name, key=key, place=variable.place), scope
        )
        loops = pick_loops(self.unit, bindings, scope, e.TRUE, [f"s.append({start})"])
        return _blamed(self.unit, "state", variable.name, loops)

    @cached_property
    def options(self) -> Callable[[State, Context], list[Option]]:
        ended = _result(self.unit, self.rulebook.ended, Scope())
        offers = [line for action in self.actions.values() for line in action.offer()]
        return self.unit.function("s, c", [f"if {ended}: return []", "options = []", *offers, "return options"])

    @cached_property
    def due(self) -> Callable[[State, Context], Iterator[Firing | Fault]]:
        """The triggers whose `when` holds, in the order of the file. What follows a fault means nothing."""
        return self.unit.function("s, c", [*self._testing("yield"), "yield from ()"])

    @cached_property
    def first_due(self) -> Callable[[State, Context], Firing | Fault | None]:
        return self.unit.function("s, c", self._testing("return"))

    def _testing(self, verb: str) -> Iterator[str]:
        for id, trigger in self.rulebook.triggers.items():
            scope = picking(self.unit, trigger.bindings)
            found = [f"{verb} {self.unit.constant(id)}, ({joined(scope.names.values())})"]
            loops = pick_loops(self.unit, trigger.bindings, scope, trigger.when, found)
            yield from _blamed(self.unit, "triggers", id, loops, verb)

    @cached_property
    def fire(self) -> dict[str, Callable[[State, Context, Key], State | Fault]]:
        return Lazy(lambda id: self._firing(self.rulebook.triggers[id]))

    def _firing(self, trigger: Trigger) -> Callable[[State, Context, Key], State | Fault]:
        scope = picking(self.unit, trigger.bindings)
        body = _blamed(self.unit, "triggers", trigger.id, Statements(self.unit, scope).do(trigger.do, trigger.id))
        return self.unit.function("s, c, p", [*_unpack(list(scope.names.values()), "p"), *body])

    @cached_property
    def finish(self) -> Callable[[State, Context], State | Fault] | None:
        """What follows the triggers: `afterwards`, and a check that `end` is defined. None if neither is needed."""
        lines = []
        if self.rulebook.afterwards:
            remember = self.unit.define("s, c", Statements(self.unit, Scope()).do(self.rulebook.afterwards))
            lines.append(f"s = {remember}(s, c)")
        if not (ended := self.foresee(self.rulebook.ended, {})).safe:
            lines += _blamed(self.unit, "end", "", [ended.text])
        return self.unit.function("s, c", [*lines, "return s"]) if lines else None

    @cached_property
    def settles(self) -> bool:
        """Whether anything has to follow a `do`."""
        return bool(self.rulebook.triggers or self.finish)
