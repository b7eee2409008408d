"""What the native searches for an example have in common: the programs of `routines/goals.py`, and the answers."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, NoReturn

from ....executor.compiler.values import Unsupported
from ....executor.game import Game, State
from ....model import expressions as e
from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.source import InternalError
from ....model.undefined import Fault
from ....model.values import Number, Value
from ....model.witness import Line
from ...answers import PLAYING, TOO_MANY, Bounded, Example, Proved, Race
from ..explicit.distance import distance_to
from ..explicit.lines import along, worth_after
from ..explicit.shrinking import Goal, example_from, meeting
from .machine import Machine
from .runtime import Program


class Sought(NamedTuple):
    """A situation in which the condition holds; with a sign, one in which the subject is higher than in any so far."""

    condition: Expr = e.FALSE
    subject: Expr = e.TRUE
    sign: int = 0

    def program(self, machine: Machine, routine: str, exports: Sequence[str], budget: Budget) -> Program:
        executable, far = machine.executable, distance_to(self.condition)
        far = e.Add((far, self.subject), (1, -self.sign), type=e.NUMBER) if self.sign else far
        question = executable.question(self.condition, [self.subject] * abs(self.sign), budget)
        if question.columns > 1:
            raise Unsupported("the value may be a fraction")
        whole = e.Arithmetic("//", far, e.const(1), type=e.NUMBER)
        measure = machine.instance(executable.question(e.TRUE, [whole], budget).module).exports["question"]
        asked = machine.instance(question.module)
        asked.exports = {"question": asked.exports["question"], "measure": measure}
        program = machine.program(routine, exports, budget, asked)
        program["has_goal"], program["sign"] = int(self.condition is not e.FALSE), self.sign
        return program


class Falsifier:
    """An `Engine` that only finds examples. `lines` gives the search for something: each call of it has the next."""

    def __init__(self, rulebook: Rulebook, tidy: bool) -> None:
        self.rulebook = rulebook
        self.tidy = tidy
        self._searches: dict[Sought, Callable[[Budget], Line]] = {}
        self._best: dict[Sought, tuple[Line, tuple[Number, Example] | None]] = {}

    def lines(self, sought: Sought, budget: Budget) -> Callable[[Budget], Line]:
        raise NotImplementedError

    def _next(self, sought: Sought, budget: Budget) -> Line:
        self._searches[sought] = self._searches.get(sought) or self.lines(sought, budget)
        return self._searches[sought](budget)

    def example(self, line: Line, goal: Goal, budget: Budget) -> Example:
        game = Game(self.rulebook, line.setup)
        if not goal(game, along(game, line)[-1]):
            raise InternalError("The two executors disagree on where a line of play leads.")
        return example_from(self.rulebook, line, goal, budget, self.tidy)

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        line = self._next(Sought(condition), budget)
        return Proved(self.example(line, meeting(condition), budget), PLAYING, ("executor",))

    def optimum(self, subject: Expr, given: Expr, highest: bool, budget: Budget) -> NoReturn:
        """Raises Bounded, with the best value that was met."""
        sought = Sought(given, subject, 1 if highest else -1)
        try:
            while True:
                self._best[sought] = self._next(sought, budget), None
        except Unfinished as stop:
            bounded = Bounded(stop.reason, self._shown(sought, budget), None)
            bounded.games = stop.games
            raise bounded from None

    def _shown(self, sought: Sought, budget: Budget) -> tuple[Number, Example] | None:
        def worth(game: Game, state: State | Fault) -> Value | None:
            is_kept = not isinstance(state, Fault) and game.value(sought.condition, state)
            return game.value(sought.subject, state) if is_kept and not isinstance(state, Fault) else None

        line, shown = self._best.get(sought, (None, None))
        if line and not shown:
            most = worth_after(self.rulebook, line, sought.subject)
            shown = most, self.example(line, lambda game, state: worth(game, state) == most, budget)
            self._best[sought] = line, shown
        return shown

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        raise Unfinished(TOO_MANY)

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        raise Unfinished(TOO_MANY)

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        raise Unfinished(TOO_MANY)

    def stuck(self, budget: Budget) -> Example | None:
        raise Unfinished(TOO_MANY)

    def endless(self, budget: Budget) -> Example | None:
        raise Unfinished(TOO_MANY)

    def races(self, budget: Budget) -> Iterator[Race]:
        raise Unfinished(TOO_MANY)

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        raise Unfinished(TOO_MANY)
