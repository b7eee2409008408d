"""The turn executor: a rulebook, compiled, and played over immutable states. `referee.py` says what it has to do."""

from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from random import Random
from threading import get_ident

from ..model.expressions import Expr
from ..model.known import circle_told_apart
from ..model.limits import Budget
from ..model.referee import NEVER_SETTLES, Illegal
from ..model.rulebook import Rulebook
from ..model.secrets import Side, View, view_without
from ..model.undefined import Fault
from ..model.values import Cell, Value
from ..model.witness import Move
from . import shortcuts
from .python.printer import BUDGET, START
from .python.program import Context, Faces, Firing, Option, Program, State
from .python.rolls import Outcome, Roller, merged
from .python.sights import Seen, Sights

__all__ = ["Faces", "Firing", "Game", "Option", "Outcome", "State", "compiled"]
UNLIMITED = Budget()


@lru_cache(maxsize=32)
def _prepared(rulebook: Rulebook, taken: shortcuts.Shortcuts, thread: int) -> tuple[Program, dict[str, Roller]]:
    """A program has scratch space, which two threads must not share."""
    program = Program(rulebook)
    return program, {id: Roller(action) for id, action in program.actions.items()}


_sights = lru_cache(maxsize=32)(Sights)


def compiled(rulebook: Rulebook) -> Program:
    return _prepared(rulebook, shortcuts.in_use, get_ident())[0]


class Game:
    """Play from one legal set-up. A step that is a fault gives the Fault in place of a state.

    All games of one rulebook share its compiled code. Long loops raise Unfinished once the budget is spent.
    """

    __slots__ = ("_program", "_rollers", "_start", "context")

    def __init__(self, rulebook: Rulebook, setup: Mapping[Cell, Value], budget: Budget | None = None) -> None:
        self._program, self._rollers = _prepared(rulebook, shortcuts.in_use, get_ident())
        self._start: State | Fault | None = None
        self.context: Context = [budget or UNLIMITED, None, *map(setup.__getitem__, self._program.setup_cells)]

    @property
    def rulebook(self) -> Rulebook:
        return self._program.rulebook

    @property
    def budget(self) -> Budget:
        budget: Budget = self.context[BUDGET]
        return budget

    @budget.setter
    def budget(self, budget: Budget) -> None:
        self.context[BUDGET] = budget

    @property
    def setup(self) -> dict[Cell, Value]:
        return dict(zip(self._program.setup_cells, self.context[START + 1 :], strict=True))

    @property
    def start(self) -> State | Fault:
        if self._start is None:
            self._start = self.context[START] = self.settle(self.laid_out())
        return self._start

    def ended(self, state: State) -> bool:
        return bool(self.value(self._program.rulebook.ended, state))

    def legal_actions(self, state: State) -> list[Option]:
        """In the order of the file and of each pick's domain; none once play has ended."""
        return self._program.options(state, self.context)

    def chance_outcomes(self, state: State, option: Option) -> list[Outcome]:
        """Each result once. Its chance is its weight over the sum of the weights."""
        outcomes = self.unsettled_outcomes(state, option)
        if self._program.settles:
            return merged([(self.settle(result), weight, faces) for result, weight, faces in outcomes])
        return outcomes

    def successor_key(self, state: State, option: Option) -> Hashable | None:
        """Moves of this game that have the same key have the same outcomes. Most moves have none."""
        return None if option.fault else self._rollers[option.action].successor_key(state, option.pick)

    def option(self, state: State, move: Move) -> Option | None:
        """The move's action and pick, if they are legal."""
        action = self._program.actions.get(move.action)
        if action is None or move.pick.keys() != action.written.pick.keys() or self.ended(state):
            return None
        spelt = (domain.spelling(move.pick[name]) for name, domain in action.written.pick.items())
        pick = tuple(value for value in spelt if value is not None)
        return action.option(state, self.context, pick) if len(pick) == len(move.pick) else None

    def apply(self, state: State, move: Move) -> State | Fault:
        """Raises Illegal, without saying why: the referee does that."""
        if (result := self.unsettled(state, move)) is None:
            raise Illegal(str(move))
        return self.settle(result)

    def move(self, option: Option, faces: Faces) -> Move:
        action = self._program.rulebook.actions[option.action]
        roll = {roll.name: face for roll, face in zip(action.rolls, faces, strict=False)}
        return Move(action.id, dict(zip(action.pick, option.pick, strict=True)), roll)

    def value(self, expression: Expr, state: State) -> Value:
        """Raises Undefined, of which only the hazard means anything."""
        if self._start is None:
            _ = self.start  # `at_start` reads it from the context
        return self._program.expression(expression)(state, self.context)

    def cells(self, state: State) -> dict[Cell, Value]:
        return dict(zip(self._program.state_cells, state, strict=True))

    def view(self, state: State, side: Side) -> View:
        """What a side sees now. Raises Halted where it is undefined who sees a cell."""
        unseen = _sights(self._program).mask(state, self.context, side).unseen
        return view_without(self.rulebook, self.setup | self.cells(state), unseen)

    # Secrets, for the engines. What a side knows is what it has `seen` at the start, and has been `told` and has
    # `seen` with each move since. Those compare across the games of one rulebook.

    def seen(self, state: State, side: Side) -> Seen:
        """Equal just where the views are, and always of one length."""
        return _sights(self._program).seen(state, self.context, side)

    def told(self, option: Option, faces: Faces, side: Side, player: Side = None) -> Hashable:
        """The action, its mover, and the picks and rolls that are no secret. A move with no `by` is `player`'s."""
        action, pick = self._program.actions[option.action], option.pick
        if action.written.secret:
            if side != (player if option.by is None else option.by):
                pick = tuple([pick[at] for at in action.open_picks])
            faces = action.open_faces(faces)
        return option.action, option.by, pick, faces

    def told_outcomes(self, state: State, option: Option) -> list[Outcome]:
        """As `chance_outcomes`, but open rolls stay apart: one may show something, yet change nothing."""
        action = self._program.actions[option.action]
        if option.fault or not action.open_rolls:
            return self.chance_outcomes(state, option)
        alike: dict[Faces, list[Outcome]] = {}
        for outcome in self._rollers[option.action].each_roll(state, self.context, option.pick):
            alike.setdefault(action.open_faces(outcome[2]), []).append(outcome)
        return [each for same in alike.values() for each in merged((self.settle(r), w, f) for r, w, f in merged(same))]

    @staticmethod
    def own_options(options: list[Option], side: Side, player: Side = None) -> list[Option]:
        """Those of the legal actions that a side has to choose from: see `secrets.own_moves`."""
        if len(options) == 1 and options[0].by is None and not options[0].pick:
            return []
        return [each for each in options if side == (player if each.by is None else each.by)]

    # The halves of a step, for those who look at the triggers themselves.

    def laid_out(self) -> State | Fault:
        return self._program.lay_out(self.context)

    def unsettled(self, state: State, move: Move) -> State | Fault | None:
        """None if the move is not legal."""
        if (option := self.option(state, move)) is None:
            return None
        faces = [move.roll.get(roll.name) for roll in self._program.rulebook.actions[move.action].rolls]
        return option.fault or self._rollers[move.action].result(state, self.context, option.pick, faces)

    def unsettled_outcomes(self, state: State, option: Option) -> list[Outcome]:
        if option.fault:
            return [(option.fault, 1, ())]
        return self._rollers[option.action].outcomes(state, self.context, option.pick)

    def unsettled_sample(self, state: State, option: Option, random: Random) -> tuple[State | Fault, Faces]:
        """The result of one roll at random, and that roll."""
        action, pick, _, fault = option
        return (fault, ()) if fault else self._rollers[action].sample(state, self.context, pick, random)

    def due(self, state: State) -> Iterator[Firing]:
        """The triggers whose `when` holds, up to the first whose `when` is undefined."""
        if isinstance(first := self._program.first_due(state, self.context), tuple):
            yield first
            yield from self._program.due(state, self.context)[1:]

    def fire(self, state: State, firing: Firing) -> State | Fault:
        return self._program.fire[firing[0]](state, self.context, firing[1])

    def settle(self, state: State | Fault, fired: list[str] | None = None) -> State | Fault:
        """Fires triggers until none is due, and adds the id of each to `fired` if it is not there yet."""
        if not self._program.settles:
            return state
        program, context = self._program, self.context
        landmark, count = state, 0
        while not isinstance(state, Fault):
            firing = program.first_due(state, context)
            if firing is None:
                return program.finish(state, context) if program.finish else state
            if isinstance(firing, Fault):
                return firing
            if fired is not None and firing[0] not in fired:
                fired.append(firing[0])
            state = program.fire[firing[0]](state, context, firing[1])
            # Brent's method finds a circle of any length without keeping the states on the way.
            if state == landmark:
                return self._circle(landmark)
            count += 1
            if not count & (count - 1):
                landmark = state
            context[BUDGET].spend(2)
        return state

    def _circle(self, start: State | Fault) -> Fault:
        """Goes round once more, to learn which triggers take part."""
        state, ids = start, set[str]()
        while not isinstance(state, Fault) and (not ids or state != start):
            firing = next(self.due(state))
            ids.add(firing[0])
            state = self.fire(state, firing)
        return Fault("triggers", "", circle_told_apart(self._program.rulebook.known, NEVER_SETTLES, ids))
