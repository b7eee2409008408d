"""Plain play: the meaning of set-ups, actions and triggers, on top of the plain interpreter."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, compress, repeat
from math import comb
from operator import ne
from typing import Any

from .expressions import Cause, Const, Hazard
from .interpreter import Interpreter, Locals, Values
from .known import circle_told_apart, may_overflow
from .piles import as_written
from .rulebook import Rulebook
from .rules import Action, Roll, Rule, Trigger, each_binding
from .runner import Runner
from .source import NOWHERE
from .telling import told_move, told_result
from .traversal import names_in
from .undefined import Halted, Undefined
from .values import Cell, Domain, Value, listing, show_cell
from .witness import Line, Move, Rolled, Step, show_bindings

NEVER_SETTLES = Hazard(Cause.LOOP, NOWHERE)
Firing = tuple[Trigger, Mapping[str, Value]]


class Illegal(Exception):
    """A set-up or a move that the rules do not allow."""


class _Blame:
    """Lays whatever is undefined within it to one entry. `contextmanager` is too slow for every move."""

    def __init__(self, section: str, id: str) -> None:
        self._entry = section, id

    def __enter__(self) -> None: ...

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Undefined):
            raise Halted(*self._entry, error) from None


class Referee:
    """A situation here is a dictionary of every cell: readings, choices, dice and state. Faults raise Halted."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook

    def interpreter(self, values: Values, earlier: Sequence[Values] = ()) -> Interpreter:
        return Interpreter(self.rulebook, values, earlier)

    def judge(self, setup: Values) -> tuple[list[Rule], list[Halted]]:
        """The `require` rules that the choices break, and those that are undefined on them."""
        interpreter = self.interpreter({**self.rulebook.reading_values, **setup})
        broken: dict[Rule, None] = {}
        faults = []
        for rule in self.rulebook.requirements:
            assert rule.require is not None
            for names in each_binding(rule.bindings):
                try:
                    if interpreter.value(rule.when, names) and not interpreter.value(rule.require, names):
                        broken[rule] = None
                except Undefined as undefined:
                    faults.append(Halted("rules", rule.id, undefined))
        return list(broken), faults

    def start(self, setup: Values) -> Values:
        return self.settle(self.laid_out(setup))[0]

    def laid_out(self, setup: Values) -> Values:
        """The start of play, before any trigger has fired."""
        self._admit(setup)
        values = {**self.rulebook.reading_values, **setup}
        interpreter = self.interpreter(values)
        for name, state in self.rulebook.state.items():
            variable, hazard = state.variable, Hazard(Cause.RANGE, state.variable.place)
            if isinstance(state.start, Const) and (alike := variable.domain.spelling(state.start.value)) is not None:
                values.update(zip(variable.cells(), repeat(alike)))
                continue
            with _Blame("state", name):
                for cell in variable.cells():
                    start = interpreter.value(state.start, dict(zip(state.key_names, cell[1], strict=True)))
                    values[cell] = interpreter.fit(start, variable.domain, hazard, *cell)
        return values

    def _admit(self, setup: Values) -> None:
        for variable in self.rulebook.setup_variables.values():
            given = set(map(setup.get, variable.cells()))
            if strays := {value for value in given if value is None or value not in variable.domain}:
                cell = next(cell for cell in variable.cells() if setup.get(cell) in strays)
                raise Illegal(f"{show_cell(cell)} needs a value from {variable.domain}")
        for name, dice in self.rulebook.dice.items():
            if dice.draw is not None and sum(bool(setup[cell]) for cell in dice.cells()) != dice.draw:
                raise Illegal(f"{name} is a draw of exactly {dice.draw}")
        broken, faults = self.judge(setup)
        if broken:
            raise Illegal(f"the set-up breaks rule {listing(rule.id for rule in broken)}")
        if faults:
            raise faults[0]

    def ended(self, situation: Values) -> bool:
        with _Blame("end", ""):
            return bool(self.interpreter(situation).value(self.rulebook.ended, {}))

    def allows(self, situation: Values, action: Action, pick: Locals) -> bool:
        """Whether the action's `when` holds, in a situation in which play has not ended."""
        interpreter = self.interpreter(situation)
        with _Blame("actions", action.id):
            if not interpreter.value(action.when, pick):
                return False
            if action.by is not None:
                interpreter.value(action.by, pick)
            return True

    def rolls(self, situation: Values, action: Action, pick: Locals) -> Iterator[tuple[dict[str, Rolled], Fraction]]:
        """Every roll that can come up, with its chance. One whose weights are a fault stops short before them."""

        def extend(rolled: dict[str, Rolled], chance: Fraction) -> Iterator[tuple[dict[str, Rolled], Fraction]]:
            if len(rolled) == len(action.rolls):
                yield rolled, chance
                return
            roll = action.rolls[len(rolled)]
            try:
                faces = self.faces(situation, action, roll, {**pick, **rolled})
            except Halted:
                yield rolled, chance
                return
            for value, part in faces.items():
                yield from extend({**rolled, roll.name: value}, chance * part)

        return extend({}, Fraction(1))

    def faces(self, situation: Values, action: Action, roll: Roll, names: Locals) -> dict[Rolled, Fraction]:
        if roll.draw is not None:
            return dict.fromkeys(combinations(roll.domain, roll.draw), Fraction(1, comb(roll.domain.size, roll.draw)))
        if roll.weight is None:
            return dict.fromkeys(roll.domain, Fraction(1, roll.domain.size))
        interpreter = self.interpreter(situation)
        with _Blame("actions", action.id):
            weights = {face: interpreter.value(roll.weight, {**names, roll.name: face}) for face in roll.domain}
            total = sum(weights.values())
            if min(weights.values()) < 0 or total == 0:
                why = "one is negative" if min(weights.values()) < 0 else "all are 0"
                hazard = Hazard(Cause.WEIGHTS, roll.place)
                name = (roll.part_of or roll).name
                reason, advice = f"rolls {name} with no usable weights: {why}", ""
                reason, advice = roll.complaint.about(()) if roll.complaint else (reason, advice)
                raise Undefined(hazard, reason, name, *(names_in(roll.weight) if roll.source else ()), advice=advice)
        return {face: Fraction(weight) / total for face, weight in weights.items() if weight}

    def play(self, situation: Values, move: Move) -> tuple[Values, Step]:
        after, fired = self.settle(self.acted(situation, move))
        changed = compress(after, map(ne, situation.values(), after.values()))  # a copy keeps the order of its cells
        old = {cell: situation[cell] for cell in changed}
        new = as_written(self.rulebook, {cell: after[cell] for cell in old}, after)
        changes = {cell: (value, new[cell]) for cell, value in as_written(self.rulebook, old, situation).items()}
        told = told_move(self.rulebook, situation, move)
        return after, Step(move, changes, tuple(fired), told, told_result(self.rulebook, situation, move, after))

    def acted(self, situation: Values, move: Move) -> Values:
        """What a move leaves behind, before any trigger has fired."""
        action = self.rulebook.actions.get(move.action)
        if action is None:
            raise Illegal(f"there is no action called {move.action}")
        if self.ended(situation):
            raise Illegal("play has ended")
        if move.pick.keys() != action.pick.keys() or any(move.pick[n] not in d for n, d in action.pick.items()):
            wanted = listing(f"{name} from {domain}" for name, domain in action.pick.items()) or "nothing"
            raise Illegal(f"{action.id} picks {wanted}")
        if not self.allows(situation, action, move.pick):
            raise Illegal(f"{action.id} needs {action.when.place.quote}")
        names: dict[str, Any] = dict(move.pick)
        for roll in action.rolls:
            if not self._can_roll(situation, action, roll, names, move.roll.get(roll.name)):
                raise Illegal(f"{action.id} cannot roll {show_bindings(move.roll) or 'nothing'}")
            names[roll.name] = move.roll[roll.name]
        with _Blame("actions", action.id):
            return self._do(action, situation, names)

    def _can_roll(self, situation: Values, action: Action, roll: Roll, names: Locals, value: Rolled | None) -> bool:
        if roll.weight is not None:
            return value in self.faces(situation, action, roll, names)
        if isinstance(value, tuple):
            return len(value) == roll.draw and value == tuple(each for each in roll.domain if each in value)
        return roll.draw is None and value is not None and value in roll.domain

    def due(self, values: Values) -> Iterator[Firing]:
        """The triggers whose `when` holds, in the order of the file."""
        interpreter = self.interpreter(values)
        for trigger in self.rulebook.triggers.values():
            for names in each_binding(trigger.bindings):
                with _Blame("triggers", trigger.id):
                    holds = interpreter.value(trigger.when, names)
                if holds:
                    yield trigger, names

    def fire(self, values: Values, firing: Firing) -> Values:
        trigger, names = firing
        with _Blame("triggers", trigger.id):
            return self._do(trigger, values, names)

    def settle(self, values: Values) -> tuple[Values, list[str]]:
        """Fires triggers until none is due. Gives the situation, and the triggers in the order that they fired."""
        fired: list[str] = []
        met: dict[tuple[Value, ...], int] = {}
        while (firing := next(self.due(values), None)) is not None:
            first_time = met.setdefault(tuple(values.values()), len(fired))
            if first_time < len(fired):
                circle = list(dict.fromkeys(fired[first_time:]))
                hazard = circle_told_apart(self.rulebook.known, NEVER_SETTLES, circle)
                raise Halted("triggers", "", Undefined(hazard, "can fire for ever", *circle))
            values = self.fire(values, firing)
            fired.append(firing[0].id)
        self.ended(values)
        return values, fired

    def replay(self, line: Line) -> tuple[list[Values], list[Step]]:
        """Every situation on a line of play, and the steps between them."""
        situations, steps = [self.start(line.setup)], []
        for move in line.moves:
            after, step = self.play(situations[-1], move)
            situations.append(after)
            steps.append(step)
        return situations, steps

    def _do(self, entry: Action | Trigger, before: Values, names: Locals) -> Values:
        values, state = dict(before), self.rulebook.state
        assigned: set[Cell] = set()
        interpreter = self.interpreter(values)
        Runner(interpreter, values, assigned).run(entry.do, dict(names))

        def order(cell: Cell) -> tuple[object, ...]:
            key = map(Domain.position, state[cell[0]].variable.keys, cell[1])
            return may_overflow(self.rulebook.known, entry.id, cell), list(state).index(cell[0]), *key

        all_fit = all(values[cell] in state[cell[0]].variable.domain for cell in assigned)
        for cell in assigned if all_fit else sorted(assigned, key=order):  # the order only picks the fault to name
            variable = state[cell[0]].variable
            values[cell] = interpreter.fit(values[cell], variable.domain, Hazard(Cause.RANGE, variable.place), *cell)
        return values
