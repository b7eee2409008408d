"""Guarded commands: when each action or trigger is enabled, how it can be a fault, and what it changes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TypeVar

from ...model.expressions import Cause, Hazard
from ...model.known import may_overflow
from ...model.limits import Unfinished
from ...model.rules import Action, Bindings, Roll, Trigger, each_binding
from ...model.statements import Block
from ...model.undefined import Fault
from ...model.values import Cell, Domain, Key, Value, key_count
from ...model.witness import Move, Rolled
from .coding import MOST_CASES
from .effects import Effects, Names
from .lowering import Lowering
from .term import Assignment, Term

T = TypeVar("T")
Frame = Mapping[Term, Term]  # what stands in the place of some variables
FEW_PICKS = 48  # up to here each pick is a step of its own, which makes for simpler terms
MOST_FIRINGS = 2000


@dataclass(eq=False)
class Transition:
    """One trigger with the values of its `for`, or one action, supposing that its turn has come."""

    entry: Action | Trigger
    bound: dict[str, Value]  # the `for`, or the pick if it is not left open
    enabled: Term  # it is taken without a fault
    offered: Term  # its `when` holds or is undefined
    legal: Term  # its `when` holds
    faults: dict[Fault, Term] = field(default_factory=dict)
    effects: dict[Term, Term] = field(default_factory=dict)  # the new value of each variable that it can change
    gains: dict[Cell, Term] = field(default_factory=dict)  # as in `Effects`
    picks: dict[str, Term] = field(default_factory=dict)
    rolls: dict[str, list[Term]] = field(default_factory=dict)  # a draw has a truth for each member
    rolled: dict[str, Term] = field(default_factory=dict)  # that there is no fault up to each roll

    @cached_property
    def written(self) -> int:
        """The bits of the variables that it can change."""
        return sum(variable.support for variable in self.effects)

    @property
    def firing(self) -> tuple[str, Key]:
        return self.entry.id, tuple(self.bound.values())

    @property
    def inputs(self) -> list[Term]:
        every = [*self.picks.values(), *(term for roll in self.rolls.values() for term in roll)]
        return [term for term in every if not term.is_const]


class TransitionWriter:
    """Writes the steps that start from the situation of one lowering."""

    def __init__(self, lowering: Lowering, variables: Mapping[Cell, Term]) -> None:
        self.lowering = lowering
        self.variables = variables
        self.terms = lowering.terms
        self.coding = lowering.coding

    def triggers(self, trigger: Trigger, lazy: bool = False) -> Iterator[Transition]:
        """If `lazy`, only each `when` is written, and `finish` has to add the `do`."""
        if key_count(trigger.bindings.values()) > MOST_FIRINGS:
            raise Unfinished(f"trigger {trigger.id} passes the limit of {MOST_FIRINGS:,} cases")
        for bound in each_binding(trigger.bindings):
            step, names = self._blank(trigger, bound)
            self._test(step, names)
            yield step if lazy else self.finish(step)

    def finish(self, trigger: Transition) -> Transition:
        self._do(trigger, {name: self.coding.const(value) for name, value in trigger.bound.items()})
        return trigger

    def actions(self, action: Action, few_picks: int = FEW_PICKS) -> Iterator[Transition]:
        left_open: Bindings = action.pick if key_count(action.pick.values()) > few_picks else {}
        for bound in [{}] if left_open else each_binding(action.pick):
            step, names = self._blank(action, bound)
            for name, domain in left_open.items():
                step.picks[name] = self.coding.variable(name, domain)
                names[name] = self.coding.value_of(step.picks[name], domain)
            self._test(step, names)
            if not step.offered.high:
                continue
            if action.by is not None:
                self._stage(step, partial(self.lowering.value, action.by, names))
                step.legal = step.enabled
            for roll in action.rolls:
                self._roll(step, roll, names)
            self._do(step, names)
            yield step

    def move(self, step: Transition, inputs: Assignment) -> Move:
        """The move that an action's step is under these inputs."""
        action = step.entry
        assert isinstance(action, Action)

        def held(term: Term, domain: Domain) -> Value:
            return self.coding.held(inputs.get(term, term.plain), domain)

        def rolled(roll: Roll, faces: list[Term]) -> Rolled:
            if roll.draw is None:
                return held(faces[0], roll.domain)
            return tuple(member for member, drawn in zip(roll.domain, faces, strict=True) if inputs.get(drawn))

        pick = {name: held(term, action.pick[name]) for name, term in step.picks.items()}
        return Move(action.id, step.bound | pick, {r.name: rolled(r, step.rolls[r.name]) for r in action.rolls})

    def inputs(self, step: Transition, move: Move) -> dict[Term, int]:
        """The opposite of `move`."""
        action = step.entry
        assert isinstance(action, Action)
        inputs = {term: self.coding.number(move.pick[name], action.pick[name]) for name, term in step.picks.items()}
        for roll in (roll for roll in action.rolls if roll.name in move.roll):
            face, variables = move.roll[roll.name], step.rolls[roll.name]
            if isinstance(face, tuple):
                inputs.update(zip(variables, (int(member in face) for member in roll.domain), strict=True))
            else:
                inputs[variables[0]] = self.coding.number(face, roll.domain)
        return {term: number for term, number in inputs.items() if not term.is_const}

    def _blank(self, entry: Action | Trigger, bound: dict[str, Value]) -> tuple[Transition, Names]:
        self.lowering.context.budget.spend()
        true = self.terms.true
        return Transition(entry, bound, true, true, true), {
            name: self.coding.const(value) for name, value in bound.items()
        }

    def _stage(self, step: Transition, work: Callable[[], T]) -> T:
        """Lowers the next part of a step, which is reached only if the earlier parts went well."""
        terms = self.terms
        result, undefinedness = self.lowering.definedness.apart(work)
        for hazard, condition in undefinedness.first.items():
            fault = Fault("actions" if isinstance(step.entry, Action) else "triggers", step.entry.id, hazard)
            step.faults[fault] = terms.any((step.faults.get(fault, terms.false), terms.all((step.enabled, condition))))
        step.enabled = terms.all((step.enabled, terms.not_(undefinedness.happens)))
        return result

    def _test(self, step: Transition, names: Names) -> None:
        terms = self.terms
        holds = self._stage(step, partial(self.lowering.truth, step.entry.when, names))
        step.offered = terms.implies(step.enabled, holds)
        step.legal = step.enabled = terms.all((step.enabled, holds))

    def _roll(self, step: Transition, roll: Roll, names: Names) -> None:
        terms, coding = self.terms, self.coding
        if roll.draw is not None:
            drawn = step.rolls[roll.name] = [terms.variable(roll.name) for _ in roll.domain]
            names[roll.name] = tuple(zip(drawn, map(coding.const, roll.domain), strict=True))
            possible = terms.equals(terms.sum(drawn), roll.draw)
        else:
            face = coding.variable(roll.name, roll.domain)
            step.rolls[roll.name] = [face]
            possible = self._stage(step, partial(self._has_weight, roll, face, names))
            names[roll.name] = coding.value_of(face, roll.domain)
        step.rolled[roll.name] = step.enabled = terms.all((step.enabled, possible))

    def _has_weight(self, roll: Roll, face: Term, names: Names) -> Term:
        terms = self.terms
        if roll.weight is None:
            return terms.true
        if roll.domain.size > MOST_CASES:
            raise Unfinished(f"a weighted roll passes the limit of {MOST_CASES:,} faces")
        weights = [
            self.lowering.value(roll.support or roll.weight, {**names, roll.name: self.coding.const(each)}).top
            for each in roll.domain
        ]
        positive = [terms.at_least(weight, 1) for weight in weights]
        unusable = terms.any((terms.not_(terms.any(positive)), *(terms.at_most(weight, -1) for weight in weights)))
        self.lowering.definedness.note(Hazard(Cause.WEIGHTS, roll.place), unusable)
        return terms.case(face, positive)

    def _do(self, step: Transition, names: Names) -> None:
        step.effects = self._stage(step, partial(self.changes, step.entry.do, names, step))

    def changes(self, block: Block, names: Names, step: Transition | None = None) -> dict[Term, Term]:
        """The new value of each variable that a block can change. Leaving a domain is noted as undefined."""
        before, state = self.lowering, self.lowering.context.rulebook.state
        after = Lowering(before.context, dict(before.cells), before.start)
        effects, id = Effects(after), step.entry.id if step else ""
        effects.run(block, names)
        if step:
            step.gains = effects.gains
        changed: dict[Term, Term] = {}
        assigned = (cell for cell in self.variables if after.cells[cell] is not before.cells[cell])
        for cell in sorted(assigned, key=partial(may_overflow, before.context.rulebook.known, id)):
            if (new := after.kept(after.cells[cell], state[cell[0]].variable, cell[1])) is not self.variables[cell]:
                changed[self.variables[cell]] = new
        return changed
