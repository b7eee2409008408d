"""Every step with its picks and rolls filled in, and what it does to one variable at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from math import prod

from ....model.limits import Budget, Unfinished
from ....model.rules import Action
from ....model.statements import For, If
from ....model.values import key_count
from ....model.witness import Move
from ...terms.steps import Transition
from ...terms.term import Term, bits, conjuncts, evaluate, variables_of
from ..symbolic.transition_system import TransitionSystem

MOST_STEPS = 8000
TOO_MANY_MOVES = "there are too many different moves to count"
_MOST_CASES = 64  # of a step's rolls, and again of the cells that it copies from
_MOST_VALUES = 300


@dataclass(eq=False)
class Operator:
    """`move` is None for a trigger, and where the rolls are left open. `given` is what it takes some cells to hold."""

    move: Move | None
    given: Mapping[Term, int]
    guard: Sequence[Term]
    effects: Mapping[Term, Term]

    @cached_property
    def tests(self) -> dict[Term, tuple[Term, ...]]:
        """The parts of the guard that read one variable each."""
        found: dict[Term, tuple[Term, ...]] = {}
        for part in (each for each in self.guard if each.support.bit_count() == 1):
            (variable,) = variables_of(part)
            found[variable] = (*found.get(variable, ()), part)
        return found


class Grounding:
    def __init__(self, system: TransitionSystem, budget: Budget) -> None:
        self.system, self.terms = system, system.terms
        self._state = sum(each.support for each in system.state)
        self._allowed, self._changes = cache(self._allowed_by), cache(self._changes_by)
        piles = {name for name, each in system.rulebook.state.items() if (p := each.variable.pile) and not p.ordered}
        self._piles = {variable for (name, _), variable in system.cells.items() if name in piles}
        actions = system.rulebook.actions.values()
        if system.rulebook.afterwards or sum(key_count(each.pick.values()) for each in actions) > MOST_STEPS:
            raise Unfinished(TOO_MANY_MOVES)
        self.steps: list[Operator] = []
        unending = self.terms.all((system.quiet, self.terms.not_(system.end_defined)))
        self.faults = {unending: unending}  # where one comes next; and the same, but for the step's `when`
        for trigger in system.triggers:
            self.steps += self._ground(system.whole(trigger), system.turn[trigger], budget)
        self.firings = list(self.steps)
        for step in (each for action in actions for each in system.writer.actions(action, MOST_STEPS)):
            self.steps += self._ground(step, system.playing, budget)
            if len(self.steps) > MOST_STEPS:
                raise Unfinished(TOO_MANY_MOVES)

    def _ground(self, step: Transition, turn: Term, budget: Budget) -> Iterator[Operator]:
        terms, is_listed = self.terms, _count(step.inputs) <= _MOST_CASES
        copied = self._copied(step)
        for fault in step.faults.values():
            own = (part for part in conjuncts(fault) if part not in conjuncts(step.legal))
            self.faults[terms.all((turn, fault))] = terms.all((turn, *own))
        is_straight = terms.once(
            step.entry, lambda: not any(isinstance(node, If | For) for node in self.system.rulebook.reach(step.entry))
        )
        for case in product(*(range(v.low, v.high + 1) for v in (*copied, *step.inputs * is_listed))):
            budget.spend(50 + 10 * len(step.effects))
            values = dict(zip((*copied, *step.inputs), case, strict=False))
            known = {variable: terms.const(value) for variable, value in values.items()}
            enabled, *after = terms.substitute([terms.all((turn, step.enabled)), *step.effects.values()], known)
            if enabled.high:
                given = {each: values[each] for each in copied}
                effects = {v: new for v, new in zip(step.effects, after, strict=True) if new is not known.get(v, v)}
                room = (
                    self._room(v, new, is_straight) for v, new in effects.items() if v in self._piles and v not in given
                )
                guard = conjuncts(terms.all((enabled, *room, *(terms.equals(*each) for each in given.items()))))
                is_move = is_listed and isinstance(step.entry, Action)
                yield Operator(self.system.writer.move(step, values) if is_move else None, given, guard, effects)

    def _room(self, count: Term, effect: Term, is_straight: bool) -> Term:
        """A pile always has room for what is put there, which its count's `min` does not say."""
        terms, more = self.terms, evaluate(effect, {count: 0}) if not effect.support & ~count.support else 0
        is_put = effect is terms.min((terms.const(count.high), terms.scaled(count, 1, more)))
        return (
            terms.at_most(count, count.high - more) if is_put and (is_straight or not effect.is_const) else terms.true
        )

    def _copied(self, step: Transition) -> list[Term]:
        """The few cells whose values go into others, such as the tile in hand, or whose turn it is."""
        mask = 0
        for variable, effect in step.effects.items():
            wider = mask | effect.support & self._state & ~variable.support
            if wider.bit_count() <= 3 and _count(list(map(self.terms.variable_of, bits(wider)))) <= _MOST_CASES:
                mask = wider
        return list(map(self.terms.variable_of, bits(mask)))

    def _allowed_by(self, variable: Term, tests: Sequence[Term]) -> Sequence[int]:
        values, test = range(variable.low, variable.high + 1), self.terms.all(tests)
        if variable.high - variable.low > _MOST_VALUES:
            return range(0)
        self.terms.budget.spent += 10 * len(values)
        return [value for value in values if evaluate(test, {variable: value})]

    def _changes_by(self, variable: Term, tests: Sequence[Term], effect: Term) -> dict[int, int] | None:
        if effect.support & ~variable.support or variable.high - variable.low > _MOST_VALUES:
            return None
        return {value: evaluate(effect, {variable: value}) for value in self._allowed(variable, tests)}

    def needed(self, step: Operator, variable: Term) -> int | None:
        """The one value that the variable has to have, if there is just one."""
        values = self._allowed(variable, step.tests.get(variable, ()))
        return values[0] if len(values) == 1 else None

    def changes(self, step: Operator, variable: Term) -> dict[int, int] | None:
        """Each value that it can have before, with its value after. None if that depends on more."""
        return self._changes(variable, step.tests.get(variable, ()), step.effects[variable])

    def added(self, step: Operator, variable: Term) -> int | None:
        """For a variable with too many values to try: the constant that the step adds, if it plainly does."""
        terms, effect, middle = self.terms, step.effects[variable], (variable.low + variable.high) // 2
        after = terms.scaled(variable, 1, shift := evaluate(effect, {variable: middle}) - middle)
        inside = terms.all((terms.at_least(after, variable.low), terms.at_most(after, variable.high)))
        return shift if effect is terms.clamped(after, variable.low, variable.high) and inside in step.guard else None


def _count(variables: Sequence[Term]) -> int:
    return prod(each.high - each.low + 1 for each in variables)
