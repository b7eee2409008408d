"""Finds every case for which a condition can hold, by asking the engines about all that are still open at once.

Each example is tried on all open cases, and so is every situation that has been listed or played on the way.
One proof then covers the rest.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import inf

from ...executor.game import Game, State
from ...model.expressions import TRUE, Expr
from ...model.limits import Budget
from ...model.source import InternalError
from ...model.undefined import Fault
from ...model.witness import Line
from ...solver.answers import Example, Proved
from ...solver.auto import Auto
from .case_sets import CaseSet, Sieve

ONE_BY_ONE = "working out each case"


class CaseSearch:
    """If `is_fixed`, the condition is the same in every situation. `run` goes on where it stopped."""

    def __init__(self, cases: CaseSet, condition: Expr, situations: Auto, is_fixed: bool) -> None:
        self.examples: dict[int, Example] = {}
        self.proof: Proved[object] | None = None  # that some cases have no example
        self.first: int | None = None  # a case whose example an engine has tidied
        self.somewhere: Example | None = None  # the situation in which a fixed condition was worked out
        self._cases, self._condition, self._situations, self._is_fixed = cases, condition, situations, is_fixed
        self._sieve = Sieve(cases, condition)
        self._groups = [list(self._sieve.open)]
        self._asked: Expr | None = None  # of the last group
        self._rounds = self._listed = self._played = 0

    @property
    def open(self) -> dict[int, None]:
        """The cases that have neither an example nor a proof."""
        return self._sieve.open

    def run(self, budget: Budget) -> None:
        if self._is_fixed and self.open:
            self._work_out(budget)
        while self.open:
            if self._asked is None:
                for game, state, example in self._seen_so_far() if self._rounds > 1 else ():
                    self._try(game, state, example, budget)
                    if not self.open:
                        return
                group = self._groups[-1] = [number for number in self._groups[-1] if number in self.open]
                if not group:
                    self._groups.pop()
                    continue
                self._asked = self._cases.any(group, self._condition)
            self._take(self._situations.find(self._asked, budget), budget)

    def some(self, budget: Budget) -> Proved[Example | None]:
        """An example for any one case, in place of `run`."""
        if not self._is_fixed:
            self._asked = self._asked or self._cases.any(list(self.open), self._condition)
            return self._situations.search(self._asked, budget)
        self.run(budget)
        return Proved(next(iter(self.examples.values()), None), ONE_BY_ONE, ("executor",))

    def _work_out(self, budget: Budget) -> None:
        book = self._situations.rulebook
        is_bare = not book.setup_variables and not book.requirements and not isinstance(Game(book, {}).start, Fault)
        self.somewhere = Example(Line({})) if is_bare else self._situations.search(TRUE, budget).value
        if self.somewhere:
            self._try_line(self.somewhere, budget)
        self.open.clear()
        self.proof = Proved(None, ONE_BY_ONE, ("executor",))

    def _take(self, found: Proved[Example | None], budget: Budget) -> None:
        group = self._groups[-1]
        if found.value is None:
            self.proof = found
            for number in group:
                self.open.pop(number, None)
        else:
            self._try_line(found.value, budget)
            left = [number for number in group if number in self.open]
            if len(left) == len(group):
                raise InternalError(f"An example for {self._situations.rulebook.file} meets none of its cases.")
            if not self._situations.play:  # a solver reads the whole group each time, so halving keeps that n log n
                self._groups[-1:] = left[len(left) // 2 :], left[: len(left) // 2]
        self._asked, self._rounds = None, self._rounds + 1

    def _try_line(self, example: Example, budget: Budget) -> None:
        """An engine's line is tidy for the cases that it was found for, which the last situation shows."""
        with budget.turn(inf):
            game = Game(self._situations.rulebook, example.line.setup, budget)
            state = game.start
            for move in example.line.moves:
                state = state if isinstance(state, Fault) else game.apply(state, move)
            if isinstance(state, Fault):
                raise InternalError(f"An example for {self._situations.rulebook.file} halts at a fault.")
            self._try(game, state, lambda: example, budget)
        self.first = min(self.examples, default=None) if self.first is None else self.first

    def _try(self, game: Game, state: State, example: Callable[[], Example], budget: Budget) -> None:
        budget.spend(2)
        game.budget = budget
        with budget.turn(inf):
            found = self._sieve.holding(game, state)
        self.examples |= dict.fromkeys(found, example()) if found else {}
        for number in found:
            del self.open[number]

    def _seen_so_far(self) -> Iterator[tuple[Game, State, Callable[[], Example]]]:
        """Listed situations come first, since their lines are the shortest."""
        if (play := self._situations.play) is None:
            return
        graph, simulator = play.explicit.graph, play.simulation.simulator
        while (at := self._listed) < len(graph.states):
            yield graph.games[at], graph.states[at], partial(lambda at: Example(graph.line(at)), at)
            self._listed += 1
        while not graph.complete and (at := max(0, self._played - simulator.dropped)) < len(simulator.recent):
            visit = simulator.recent[at].visit
            yield visit.game, simulator.recent[at].state, partial(lambda v: Example(v.line, not v.moves), visit)
            self._played = simulator.dropped + at + 1
