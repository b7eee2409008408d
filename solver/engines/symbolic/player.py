"""The transition system's steps on the executor, and the points of either as those of the other."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from ....executor.game import Game, State, compiled
from ....model.referee import Illegal
from ....model.undefined import Fault
from ....model.values import Cell, Value
from ....model.witness import Line, Move
from ...terms.steps import Frame, Transition
from ...terms.term import Assignment, Term
from ...terms.valuation import Valuation
from ..explicit.simulator import Visit
from .transition_system import TransitionSystem


class Player:
    def __init__(self, system: TransitionSystem) -> None:
        self.system = system
        self.program = compiled(system.rulebook)
        self._games: dict[tuple[Value, ...], Game] = {}

    def game(self, setup: Mapping[Cell, Value]) -> Game:
        key = tuple(setup[cell] for cell in self.program.setup_cells)
        if key not in self._games:
            self._games[key] = Game(self.system.rulebook, setup)
        game = self._games[key]
        game.budget = self.system.context.budget
        _ = game.start  # `at_start` reads it from the game's context
        return game

    def first(self, setup: Mapping[Cell, Value]) -> Visit | None:
        game = self.game(setup)
        state = game.laid_out()
        return None if isinstance(state, Fault) else Visit(game, state)

    def at(self, point: Valuation) -> Visit:
        """A point as if play began there."""
        system = self.system
        state = tuple(system.coding.held(point[term], system.domains[cell]) for cell, term in system.cells.items())
        return Visit(self.game(system.setups.setup({each: point[each] for each in system.setup})), state)

    def numbers(self, visit: Visit) -> dict[Term, int]:
        system, number = self.system, self.system.coding.number
        numbers = dict(system.setups.assignment(visit.game.setup))
        for (cell, term), value in zip(system.cells.items(), visit.state, strict=True):
            numbers[term] = number(value, system.domains[cell])
        return numbers

    def point(self, visit: Visit) -> Valuation:
        return Valuation(lambda variable: self._number(visit, variable))

    def _number(self, visit: Visit, variable: Term) -> int:
        if variable in self.system.setup_cells:
            cell, domain = self.system.setup_cells[variable]
            return self.system.coding.number(visit.game.setup[cell], domain)
        if variable not in self.system.slots:
            return variable.plain
        slot, domain = self.system.slots[variable]
        return self.system.coding.number(visit.state[slot], domain)

    def onward(self, visit: Visit) -> Visit | State | Fault:
        """The next point if a trigger is due, and else the situation that this point is."""
        program, game = self.program, visit.game
        game.budget = self.system.context.budget
        game.budget.spend(8)
        firing = program.first_due(visit.state, game.context)
        if firing is None:
            return program.finish(visit.state, game.context) if program.finish else visit.state
        if isinstance(firing, Fault):
            return firing
        after = game.fire(visit.state, firing)
        return after if isinstance(after, Fault) else Visit(game, after, visit.trail, visit.moves, visit, firing[0])

    def settling(self, visit: Visit) -> Iterator[Visit]:
        """This point and those that the triggers lead to, each once."""
        seen: set[State] = set()
        following: Visit | State | Fault = visit
        while isinstance(following, Visit) and following.state not in seen:
            seen.add(following.state)
            yield following
            following = self.onward(following)

    def moved(self, visit: Visit, move: Move) -> Visit:
        """The point right after a move that the transition system allows in a situation."""
        situation, action = self.onward(visit), self.program.actions[move.action]
        pick = tuple(move.pick[name] for name in action.written.pick)
        faces = tuple(move.roll[roll.name] for roll in action.written.rolls)
        if isinstance(situation, tuple) and (option := action.option(situation, visit.game.context, pick)):
            after = option.fault or action.do(situation, visit.game.context, pick, faces)
            if not isinstance(after, Fault):
                return visit.then(option, faces, after)
        raise Illegal(f"the solver and the executor disagree on {move}")

    def replayed(self, line: Line) -> Visit:
        """The point right after the last move of a line."""
        visit = self.first(line.setup)
        assert visit is not None
        for move in line.moves:
            *_, situation = self.settling(visit)
            visit = self.moved(situation, move)
        return visit

    def line_into(self, fault: Fault, visit: Visit, inputs: Assignment) -> Line:
        """The line that meets a fault in the step after a point."""
        line, system = visit.line, self.system
        if fault.section != "actions":
            return line
        point = Valuation.of({**inputs, **self.numbers(visit)})
        step = next(step for step in system.actions if fault in step.faults and point[step.faults[fault]])
        move = system.writer.move(step, {each: point[each] for each in step.inputs})
        action = system.rulebook.actions[move.action]
        rolled = {name: face for name, face in action.rolled_in(move).items() if point[step.rolled[name]]}
        return Line(line.setup, (*line.moves, Move(move.action, move.pick, rolled)))

    @cached_property
    def firings(self) -> dict[tuple[str, tuple[Value, ...]], Transition]:
        return {step.firing: step for step in self.system.triggers}

    def step_of(self, move: Move) -> tuple[Transition, Frame]:
        """The step that a move takes, with its inputs."""
        system, step = self.system, self.system.step_of(move)
        return step, {term: system.terms.const(n) for term, n in system.writer.inputs(step, move).items()}
