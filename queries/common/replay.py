"""Replays what an engine has found in the plain interpreter. Nothing is shown that does not come out the same."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ...model.expressions import Expr, Node
from ...model.interpreter import Interpreter, Locals, Values
from ...model.piles import as_written
from ...model.referee import Illegal, Referee
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.telling import step_before
from ...model.undefined import Fault, Halted, Undefined
from ...model.values import Cell, Value, show
from ...model.witness import Line, Step, Witness
from ...solver.answers import Example
from .culprits import culprits
from .pictures import pictures


class Replay:
    """`interpreter` stands in the line's last situation, and what it looks at goes into the witness."""

    def __init__(self, rulebook: Rulebook, example: Example) -> None:
        self.rulebook = rulebook
        self.example = example
        try:
            self.situations, self.steps = Referee(rulebook).replay(example.line)
        except (Illegal, Halted) as error:
            raise InternalError(f"An example for {rulebook.file} cannot be replayed: {error}.") from error
        self._confirmed: dict[Expr, Interpreter] = {}  # a long sum is worked out once
        self.look_afresh()

    def _interpreter(self) -> Interpreter:
        return Interpreter(self.rulebook, self.situations[-1], self.situations[:-1])

    def look_afresh(self) -> None:
        self.interpreter = self._interpreter()

    def peek(self, expr: Expr, names: Locals) -> Value:
        """A value, without its counting as a look."""
        value: Value = self._interpreter().value(expr, names)
        return value

    def confirm(self, expr: Expr, expected: Value | None = None) -> None:
        """That the expression has the value, or with none given that it holds."""
        try:
            value = self._confirmed.setdefault(expr, self._interpreter()).value(expr, {})
        except Undefined as undefined:
            raise InternalError(f"On replay, an example for {self.rulebook.file} {undefined.reason}.") from undefined
        if not (value if expected is None else value == expected):
            what = expr.place.quote or "its condition"
            raise InternalError(f"On replay, an example for {self.rulebook.file} gives {show(value)} for {what}.")

    def witness(self, *exprs: Expr) -> Witness:
        aside: Interpreter | None = None
        for expr in exprs:
            if aside := self._confirmed.pop(expr, None):
                self.interpreter.seen.update(aside.seen)
            else:
                self.interpreter.failure(expr, {})
        witness = make_witness(self.rulebook, self.example, self.steps, self.interpreter.seen, self.situations[-1])
        return replace(witness, culprits=culprits(aside or self._interpreter(), exprs))


def make_witness(rulebook: Rulebook, example: Example, steps: Sequence[Step], seen: Values, last: Values) -> Witness:
    """`last` is the situation in which the cells were seen."""
    setup, pinned = example.line.setup, rulebook.pinned
    # A move can only be followed with the dice and choices that it reads, however plain their values.
    played = rulebook.variables_in(*(rulebook.actions.get(move.action) for move in example.line.moves))
    telling = {each.name for each in played if not each.keys}
    shown: dict[Cell, Value] = {}
    for name, variable in rulebook.setup_variables.items():
        plain = None if name in telling and variable.domain.size > 1 else variable.domain.plainest
        odd = (cell for cell in variable.cells() if cell in seen or (setup[cell] != plain and cell not in pinned))
        shown |= {cell: setup[cell] for cell in odd}
    facts = {cell: value for cell, value in seen.items() if cell not in setup and cell[0] not in rulebook.readings}
    facts = as_written(rulebook, facts, last)
    told = {name for cells in (shown, facts, *(step.changes for step in steps)) for name, _ in cells}
    readings, drawn = rulebook.changed_readings, pictures(rulebook, {**setup, **last}, told)
    return Witness(example.line, shown, tuple(steps), facts, readings, rulebook.scene, example.shortest, pictures=drawn)


def replay_fault(rulebook: Rulebook, fault: Fault, example: Example) -> tuple[Undefined, Witness]:
    """What goes wrong at the end of the line, in the interpreter's words."""
    referee, line = Referee(rulebook), example.line
    steps: list[Step] = []
    values: Values = {**rulebook.reading_values, **line.setup}
    if line.moves:
        before = Replay(rulebook, Example(Line(line.setup, line.moves[:-1])))
        steps, values = before.steps, before.situations[-1]
    met: list[Halted] = []
    try:
        if line.moves:
            referee.play(values, line.moves[-1])
        else:
            referee.start(line.setup)
    except Halted as halted:
        met = referee.judge(line.setup)[1] if halted.fault.section == "rules" else [halted]
    except Illegal as illegal:
        raise InternalError(f"A fault in {rulebook.file} cannot be replayed: {illegal}.") from illegal
    for each in met:
        if each.fault == fault:
            seen = _bearing(rulebook, values, _entry(rulebook, fault), each.undefined.subjects)
            halting = step_before(rulebook, values, line.moves[-1]) if line.moves else None
            return each.undefined, replace(make_witness(rulebook, example, steps, seen, values), halting=halting)
    raise InternalError(f"A fault at {fault.hazard.place} does not happen on replay.")


def _entry(rulebook: Rulebook, fault: Fault) -> Node | None:
    sections: Mapping[str, Mapping[str, Node]] = {"rules": rulebook.rules, "actions": rulebook.actions}
    return sections.get(fault.section, {}).get(fault.id)


def _bearing(rulebook: Rulebook, values: Values, entry: Node | None, subjects: Iterable[str]) -> dict[Cell, Value]:
    """The unkeyed values that an entry reads, and those and the piles that the fault names."""
    names = {*(variable.name for variable in rulebook.variables_in(entry)), *subjects}
    piles = rulebook.piles.keys() & subjects
    return {cell: value for cell, value in values.items() if cell[0] in (piles if cell[1] else names)}


def holds_on(rulebook: Rulebook, line: Line, condition: Expr) -> bool:
    """Whether a line found under other readings is legal under these too, and meets the condition."""
    with suppress(Illegal, Halted, Undefined):
        situations, _ = Referee(rulebook).replay(line)
        return bool(Interpreter(rulebook, situations[-1], situations[:-1]).value(condition, {}))
    return False
