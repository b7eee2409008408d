"""Finds every case for which a condition can hold, by asking the engines about all that are still open at once.

Each example is tried on all open cases. For as long as that pays, so are the situations that have been listed or
played on the way, or set-ups at random. One proof then covers the rest.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import inf

from ...executor.game import Game, State, compiled
from ...model.expressions import TRUE, Expr
from ...model.limits import Budget
from ...model.source import InternalError
from ...model.undefined import Fault
from ...model.witness import Line
from ...solver.answers import Example, Proved
from ...solver.auto import Auto
from ...solver.engines.explicit.simulator import Simulator, Situation
from .case_sets import CaseSet, Sieve

ONE_BY_ONE = "working out each case"
TIDY_EXAMPLES = 10
Seen = tuple[Game, State, Callable[[], Example]]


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
        self._credit = 0.0  # work for trying situations, which each case that is found earns
        self._tried: set[object] = set()
        self._sampler: Simulator | None = None
        self._can_go_native = situations.solver == "auto"

    @property
    def open(self) -> dict[int, None]:
        """The cases that have neither an example nor a proof."""
        return self._sieve.open

    def run(self, budget: Budget) -> None:
        if self._is_fixed and self.open:
            self._work_out(budget)
        while self.open:
            if self._asked is None:
                if self._rounds > 1:
                    self._sift(budget)
                group = self._groups[-1] = [number for number in self._groups[-1] if number in self.open]
                if not group:
                    self._groups.pop()
                    continue
                self._asked = self._cases.any(group, self._condition)
            self._take(self._find(self._asked, budget), budget)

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

    def _find(self, asked: Expr, budget: Budget) -> Proved[Example | None]:
        """A game that is small for one question is large for a thousand, and is then scanned as native code."""
        play, tuning = self._situations.play, budget.tuning
        is_listed = play is not None and self._can_go_native and play.explicit.graph.complete
        if play and is_listed and len(play.explicit.graph.states) * len(self.open) > tuning.native_cases:
            from ...executor.compiler.values import Unsupported

            try:
                return play.native.listing.find(asked, budget)
            except Unsupported:
                self._can_go_native = False
        budget.tuning = tuning if self._rounds < TIDY_EXAMPLES else replace(tuning, shrinking=0, tidying=0)
        try:
            return self._situations.find(asked, budget)
        finally:
            budget.tuning = tuning

    def _take(self, found: Proved[Example | None], budget: Budget) -> None:
        group = self._groups[-1]
        if found.value is None:
            self.proof = self.proof if self.proof and "simplifier" in found.engines else found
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
        game.budget = budget
        with budget.turn(inf):
            found = self._sieve.holding(game, state)
        self.examples |= dict.fromkeys(found, example()) if found else {}
        self._credit = min(self._credit + budget.tuning.case_credit * bool(found), budget.tuning.most_case_credit)
        for number in found:
            del self.open[number]

    def _sift(self, budget: Budget) -> None:
        """Of the situations that are alike in all that the condition reads, one is enough."""
        book, paid = self._situations.rulebook, budget.spent
        read = {each.name for each in book.variables_in(self._condition)}
        slots = [slot for slot, (name, _) in enumerate(compiled(book).state_cells) if name in read]
        for game, state, example in self._seen(budget) if self._credit > 0 else ():
            budget.spend(2 + len(slots) / 10)
            if (key := (game, *map(state.__getitem__, slots))) not in self._tried:
                self._try(game, state, example, budget)
                self._tried.update([key] if self._situations.play else ())
            self._credit, paid = self._credit - (budget.spent - paid), budget.spent
            if not self.open or self._credit <= 0:
                break

    def _seen(self, budget: Budget) -> Iterator[Seen]:
        """Listed situations come first, since their lines are the shortest."""
        if (play := self._situations.play) is None:
            self._sampler = self._sampler or Simulator(self._situations.rulebook)
            while situation := self._sampler.start(budget):
                yield _played(situation)
            return
        graph, simulator = play.explicit.graph, play.simulation.simulator
        while (at := self._listed) < len(graph.states):
            yield graph.games[at], graph.states[at], partial(lambda at: Example(graph.line(at)), at)
            self._listed += 1
        while not graph.complete and (at := max(0, self._played - simulator.dropped)) < len(simulator.recent):
            yield _played(simulator.recent[at])
            self._played = simulator.dropped + at + 1


def _played(situation: Situation) -> Seen:
    visit = situation.visit
    return visit.game, situation.state, lambda: Example(visit.line, shortest=not visit.moves)
