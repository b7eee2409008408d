"""One game, a move at a time. The plain referee makes each move, and the compiled executor has to agree."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Literal, NamedTuple

from ...executor.game import Faces, Game, Option, State
from ...model.claims import Answer
from ...model.expressions import Expr
from ...model.interpreter import Interpreter, Values
from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.memory import Size
from ...model.piles import as_written
from ...model.position import Position
from ...model.referee import Illegal, Referee
from ...model.rulebook import Rulebook
from ...model.source import InternalError, Place, mistake
from ...model.telling import step_before, told_move, told_result
from ...model.undefined import Fault, Halted, Undefined
from ...model.values import Cell, Value, all_keys, listing, show, show_cell
from ...model.witness import Line, Move, Picture, Step, show_bindings
from ...solver.engines.explicit.random_setups import RandomSetups
from ..common.faults import who_faults
from ..common.pictures import pictures
from .refusals import Refusal, broken_rule, refuse_move

Ending = Literal["ended", "stuck", "halted", "illegal", "unfinished"]


class Refused(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.reason)
        self.refusal = refusal


@dataclass(frozen=True)
class Halt:
    """A fault, in words."""

    reason: str  # a sentence without its full stop
    rule: str
    place: Place

    @classmethod
    def of(cls, halted: Halted) -> "Halt":
        fault, undefined = halted.fault, halted.undefined
        return cls(f"{who_faults(fault, undefined)} {undefined.reason}", fault.id, fault.hazard.place)


class Prospect(NamedTuple):
    """One thing that can come of a move."""

    chance: Fraction
    changes: Mapping[Cell, Value] | None  # None for a fault
    told: str = ""  # the game's name for it


@dataclass(frozen=True)
class Playthrough:
    """Where play is halted or illegal, the move at fault is the last of the line, and has no step."""

    line: Line
    ending: Ending
    opening: tuple[str, ...]  # the triggers that fired at the start
    steps: tuple[Step, ...]
    state: Mapping[Cell, Value]  # in the last situation
    outcomes: Mapping[Cell, Value | None]  # those that are owed there; None where one is undefined
    illegal: Refusal | None = None
    fault: Halt | None = None
    pictures: tuple[Picture, ...] = ()  # of the last state
    halting: Step | None = None  # the move at fault, for its words

    def status(self) -> int:
        """The exit status: 1 if play is stuck, halts at a fault or breaks a rule, and otherwise 0."""
        return int(self.ending in ("illegal", "halted", "stuck"))


class Match:
    """Raises Refused for a set-up or a move that the rules do not allow, and then nothing has changed."""

    def __init__(self, rulebook: Rulebook, setup: Values, budget: Budget | None = None) -> None:
        self.rulebook = rulebook
        self.setup = setup
        self.steps: list[Step] = []
        self.opening: tuple[str, ...] = ()
        self.halt: Halt | None = None
        self.halting: Step | None = None  # the move that was a fault
        self._situations: list[tuple[Values, State]] = []
        self._referee = Referee(rulebook)
        try:
            laid_out = self._referee.laid_out(setup)
            self._game = Game(rulebook, setup, budget)
            start = self._game.start  # first, since only the executor heeds the deadline
            situation, fired = self._referee.settle(laid_out)
        except Illegal as illegal:
            raise Refused(broken_rule(rulebook, setup) or Refusal(str(illegal))) from None
        except Halted as halted:
            self.halt = Halt.of(halted)
        else:
            self.opening = tuple(fired)
            self._reach(situation, start)

    def allow(self, budget: Budget) -> None:
        if self._situations:
            self._game.budget = budget

    @property
    def situations(self) -> list[Values]:
        return [situation for situation, _ in self._situations]

    @property
    def options(self) -> list[Option]:
        return [] if self.halt else self._game.legal_actions(self._situations[-1][1])

    @property
    def ending(self) -> Ending:
        if self.halt:
            return "halted"
        return "unfinished" if self.options else "ended" if self._game.ended(self._situations[-1][1]) else "stuck"

    @property
    def state(self) -> dict[Cell, Value]:
        return self._cells(self._situations[-1][1]) if self._situations else {}

    def _cells(self, state: State) -> dict[Cell, Value]:
        cells = self._game.cells(state)
        return as_written(self.rulebook, cells, cells)

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return pictures(self.rulebook, self._situations[-1][0], self.rulebook.state) if self._situations else ()

    def move(self, option: Option) -> Move:
        """The option as a move whose dice are still to be rolled."""
        return self._game.move(option, ())

    def told(self, move: Move) -> str:
        """In the game's words, without its rolls."""
        return told_move(self.rulebook, self._situations[-1][0], move)

    @property
    def menu(self) -> list[str]:
        """How each option is told. Those that are told alike are told apart by their picks."""
        moves = [self.move(option) for option in self.options]
        alike = Counter(words := [self.told(move) for move in moves])
        return [f"{told} [{move}]" if alike[told] > 1 else told for told, move in zip(words, moves, strict=True)]

    def rolled(self, option: Option, random: Random) -> Move:
        """The option as a move, with its dice rolled at random."""
        return self._game.move(option, self._game.unsettled_sample(self._situations[-1][1], option, random)[1])

    def can_come_up(self, move: Move) -> bool:
        return self._game.unsettled(self._situations[-1][1], move) is not None

    def prospects(self, option: Option) -> list[Prospect]:
        """The likeliest first."""
        before, outcomes = self.state, self._game.chance_outcomes(self._situations[-1][1], option)
        total = sum(weight for _, weight, _ in outcomes)

        def changes(after: State) -> dict[Cell, Value]:
            return {cell: value for cell, value in self._cells(after).items() if value != before[cell]}

        def prospect(result: State | Fault, weight: int, faces: Faces) -> Prospect:
            if isinstance(result, Fault):
                return Prospect(Fraction(weight, total), None)
            now, move = self._situations[-1][0], self._game.move(option, faces)
            told = told_result(self.rulebook, now, move, {**now, **self._game.cells(result)})
            return Prospect(Fraction(weight, total), changes(result), told)

        return [prospect(*outcome) for outcome in sorted(outcomes, key=lambda outcome: -outcome[1])]

    def value(self, expression: Expr) -> Answer:
        """Raises Undefined."""
        if not self._situations:
            raise Refused(Refusal("Play has not started"))
        *earlier, now = self.situations
        value: Answer = Interpreter(self.rulebook, now, earlier).in_full(expression, {})
        return value

    def play(self, move: Move) -> Step | None:
        """None if the move is a fault."""
        if self.halt:
            raise Refused(Refusal("Play has halted at a fault", move.action))
        situation, state = self._situations[-1]
        try:
            result: State | Fault | None = self._game.apply(state, move)
        except Illegal:
            result = None
        try:
            after, step = self._referee.play(situation, move)
        except Illegal as illegal:
            _agree(result, None)
            raise Refused(refuse_move(self.rulebook, situation, move, illegal)) from None
        except Halted as halted:
            _agree(result, halted.fault)
            self.halt, self.halting = Halt.of(halted), step_before(self.rulebook, situation, move)
            return None
        self._reach(after, result)
        self.steps.append(step)
        return step

    def undo(self) -> Step | None:
        """Takes back the last move, if there is one."""
        if (step := self.halting) is not None:
            self.halt = self.halting = None
            return step
        if not self.steps:
            return None
        self._situations.pop()
        return self.steps.pop()

    def playthrough(self, refused: tuple[Move, Refusal] | None = None) -> Playthrough:
        last = step_before(self.rulebook, self._situations[-1][0], refused[0]) if refused else self.halting
        line = Line(self.setup, tuple(step.move for step in (*self.steps, last) if step))
        outcomes = _outcomes(self.rulebook, self._situations[-1][0]) if self._situations else {}
        ending: Ending = "illegal" if refused else self.ending
        refusal = refused[1] if refused else None
        state, steps = self.state, tuple(self.steps)
        return Playthrough(line, ending, self.opening, steps, state, outcomes, refusal, self.halt, self.pictures, last)

    def _reach(self, situation: Values, result: State | Fault | None) -> None:
        state = tuple(situation[cell] for each in self.rulebook.state.values() for cell in each.variable.cells())
        _agree(result, state)
        self._situations.append((situation, state))


def deal(rulebook: Rulebook, fixed: Mapping[Cell, Value], random: Random, budget: Budget) -> Values:
    """A legal set-up at random, with some cells pinned."""
    setup = setups_with(rulebook, fixed, budget).draw(random, budget)[0]
    return {cell: setup[cell] for cell, _ in rulebook.setup_cells()}


def setups_with(rulebook: Rulebook, fixed: Mapping[Cell, Value], budget: Budget) -> RandomSetups:
    """Raises RulebookError if there are none."""
    setups = RandomSetups(rulebook, budget, fixed)
    if setups.exist:
        return setups
    if not fixed:
        raise mistake("No set-up is legal, so there is no game to play.", mend="`ruleproof check` says why.")
    if refusal := broken_rule(rulebook, fixed):
        facts = listing(show_bindings({name: value}) for name, value in refusal.facts.items())
        raise mistake(f"{refusal.reason}.", refusal.place, f"Here, {facts}." if facts else "")
    pinned = listing((f"{show_cell(cell)} = {show(value)}" for cell, value in fixed.items()), most=6)
    raise mistake(f"No set-up is legal with {pinned}.")


def replay(
    start: Position | Rulebook, line: Line, *, timeout: float = DEFAULT_TIMEOUT, memory: Size = None
) -> Playthrough:
    """Plays a line up to its end, or up to the first step that is illegal or a fault."""
    rulebook, budget = Position.of(start).starting_here(), Budget.after(timeout, memory=memory)
    try:
        match = Match(rulebook, line.setup, budget)
    except Refused as refused:
        return Playthrough(Line(line.setup), "illegal", (), (), {}, {}, refused.refusal)
    for move in line.moves:
        if match.halt:
            break
        budget.spend()
        try:
            match.play(move)
        except Refused as refused:
            return match.playthrough((move, refused.refusal))
    return match.playthrough()


def _agree(compiled: State | Fault | None, plain: State | Fault | None) -> None:
    if compiled != plain:
        raise InternalError(f"The executor makes a move lead to {compiled}, and the referee to {plain}.")


def _outcomes(rulebook: Rulebook, situation: Values) -> dict[Cell, Value | None]:
    interpreter = Interpreter(rulebook, situation)
    values: dict[Cell, Value | None] = {}
    for name, outcome in rulebook.outcomes.items():
        for key in () if outcome.is_called else all_keys(outcome.keys):
            try:
                if interpreter.value(outcome.when, dict(zip(outcome.key_names, key, strict=True))):
                    values[name, key] = interpreter.settle(outcome, key)
            except Undefined:
                values[name, key] = None
    return values
