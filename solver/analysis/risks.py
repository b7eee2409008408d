"""Abstract interpretation of steps: the parts that might fault. A slice keeps them, whatever its question reads."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import assert_never

from ...model import expressions as e, statements as s
from ...model.outcomes import demand, for_all
from ...model.rulebook import Rulebook
from ...model.rules import Action, Roll, State, Trigger
from ...model.traversal import walk
from ...model.values import Domain
from ...model.variables import Variable
from . import ranges
from .accesses import assignments
from .intervals import Estimator, can_be_undefined
from .knowledge import Knowledge, Location, location_of, within


class Risks:
    """`nodes` holds statements whose own expressions might be undefined, and risky rolls and triggers."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.nodes: set[e.Node] = set()
        self.variables: set[Variable] = set()  # those that might start, or be left, out of range
        self._estimator = Estimator(rulebook)
        for state in rulebook.state.values():
            self._start(state)
        for action in rulebook.actions.values():
            self._action(action)
        triggers = list(rulebook.triggers.values())
        assigned: dict[object, list[e.Expr]] = {}
        for node in assignments(*triggers, *rulebook.afterwards):
            assigned.setdefault(node.target.variable, []).append(node.value)
        for trigger in triggers:
            known = Knowledge().binding(trigger.bindings)
            self._value(trigger, trigger.when, known)
            self._do(trigger.do, self._estimator.assuming(trigger.when, True, known))
            if not _fires_once(trigger, assigned):
                self.nodes.add(trigger)

    def _value(self, owner: e.Node, expression: e.Expr, known: Knowledge) -> Domain | None:
        self._estimator.risky = False
        among = self._estimator.value(expression, known)
        if self._estimator.risky:
            self.nodes.add(owner)
        return among

    def _start(self, state: State) -> None:
        known = Knowledge().binding(dict(zip(state.key_names, state.variable.keys, strict=True)))
        if not within(self._value(state, state.start, known), state.variable.domain) or state in self.nodes:
            self.variables.add(state.variable)

    def _action(self, action: Action) -> None:
        known = self._estimator.assuming(action.when, True, Knowledge().binding(action.pick))
        for roll in action.rolls:
            known = known.binding({roll.name: roll.domain})
            if roll.weight is not None and not self._usable(roll, roll.weight, known):
                self.nodes.add(roll)
        self._do(action.do, known)

    def _usable(self, roll: Roll, weight: e.Expr, known: Knowledge) -> bool:
        span = ranges.bounds(self._value(roll, weight, known))
        return span is not None and span[0] > 0

    def _do(self, block: s.Block, known: Knowledge) -> None:
        self.variables |= self._run(block, known).astray

    def _run(self, block: s.Block, known: Knowledge) -> Knowledge:
        for statement in block:
            known = self._step(statement, known)
        return known

    def _step(self, statement: s.Statement, known: Knowledge) -> Knowledge:
        match statement:
            case s.Assign():
                self._value(statement, statement.target, known)
                return known.assigning(statement.target, self._value(statement, statement.value, known))
            case s.Let():
                return known.binding({statement.name: self._value(statement, statement.value, known)})
            case s.If():
                self._value(statement, statement.test, known)
                then = self._run(statement.then, self._estimator.assuming(statement.test, True, known))
                otherwise = self._run(statement.otherwise, self._estimator.assuming(statement.test, False, known))
                return then.either(otherwise)
            case s.For():
                return self._loop(statement, known)
            case s.Perform(procedure=procedure):
                self._estimator.risky = False
                passed = self._estimator.passed(procedure.parameters, statement.arguments, known)
                if self._estimator.risky:
                    self.nodes.add(statement)
                inside = known.without_locals().binding(passed)
                return self._run(procedure.body, inside).without_locals().binding(known.locals)
        assert_never(statement)

    def _loop(self, loop: s.For, known: Knowledge) -> Knowledge:
        """Forgets all that the body changes, and gives up on each variable that the body may leave out of range."""
        inner = list(walk(loop))
        changed: set[str | Variable] = {node.name for node in inner if isinstance(node, s.Let | s.For)}
        changed |= {node.target.variable for node in inner if isinstance(node, s.Assign)}
        known = known.forgetting(changed.__contains__)
        while True:
            self._estimator.risky = False
            item = self._estimator.items(loop.collection, known).named(loop.name)
            if self._estimator.risky:
                self.nodes.add(loop)
            spilled = self._run(loop.body, known.binding(item)).astray & changed
            if spilled <= known.spilled:
                return known
            known = replace(known, spilled=known.spilled | spilled)


risks_of = lru_cache(maxsize=32)(Risks)  # every slice of a rulebook needs the same


def may_fault(rulebook: Rulebook) -> bool:
    """False only if there is surely no fault."""
    conditions = [for_all(rule.bindings, demand(rule)) for rule in rulebook.requirements]
    for action in rulebook.actions.values():
        conditions += [for_all(action.pick, part) for part in (action.when, action.by) if part is not None]
    risks = risks_of(rulebook)
    return bool(risks.nodes or risks.variables) or any(
        can_be_undefined(rulebook, each) for each in (*conditions, rulebook.ended)
    )


def _fires_once(trigger: Trigger, assigned: Mapping[object, list[e.Expr]]) -> bool:
    """Whether the trigger switches off a part of its own `when`, and no trigger can switch that on again."""
    rebound = {node.name for node in walk(*trigger.do) if isinstance(node, s.Let | s.For)}
    certain = {location_of(statement.target) for statement in trigger.do if isinstance(statement, s.Assign)}
    for location, wanted, equal in _switches(trigger.when):
        steady = all(
            not isinstance(part, Location) or _is_bound(part, trigger.bindings, rebound) for part in location.index
        )
        values = assigned.get(location.name, ())
        if (
            steady
            and location in certain
            and all(isinstance(v, e.Const) and (v.value == wanted) != equal for v in values)
        ):
            return True
    return False


def _is_bound(part: Location, bindings: Mapping[str, Domain], rebound: set[str]) -> bool:
    return part.name in bindings and part.name not in rebound


def _switches(when: e.Expr) -> Iterator[tuple[Location, object, bool]]:
    """The parts of a condition that need a cell to equal a constant, or to differ from one."""
    match when:
        case e.Logic(op="and"):
            for part in when.parts:
                yield from _switches(part)
        case e.Read() if location := location_of(when):
            yield location, 0, False
        case e.Not(operand=e.Read() as read) if location := location_of(read):
            yield location, 0, True
        case e.Compare(op="==" | "!=", left=e.Read() as read, right=e.Const() as constant) if location := location_of(
            read
        ):
            yield location, constant.value, when.op == "=="
