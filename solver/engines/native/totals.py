"""The listing of a game whose running totals are left out, with a check that none of them can leave its domain."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress
from math import inf
from typing import TypeVar

from ....executor.compiler.values import Unsupported
from ....executor.game import Game, Option, State, compiled
from ....model import expressions as e
from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.undefined import Fault
from ....model.values import Number, Value, tidy
from ....model.witness import Line
from ...analysis.running_totals import Totals
from ...answers import Example, Proved, Race
from ..explicit.lines import worth_after
from ..explicit.listing import Listing
from ..explicit.state_graph import NO_PARENT
from .graph import BARRED, NativeGraph
from .search import Native
from .solved import Solved

T = TypeVar("T")
_WITHOUT = ", with the running totals left out"


class WithoutTotals:
    """An `Engine`, for questions that do not read the totals, and for the highest or lowest sum of them."""

    def __init__(self, totals: Totals, *, careful: bool) -> None:
        self.totals = totals
        self.native = Native(Listing(totals.rulebook), careful=careful)
        self._is_sound: bool | None = None

    def checked(self, budget: Budget, *exprs: Expr) -> Native:
        if self.totals.are_in(*exprs) or self._is_sound is False:
            raise Unsupported("the running totals cannot be left out")
        if self._is_sound is None:
            graph = self.native.graph(budget)
            graph.keep_edges()
            while not graph.complete and not graph.faulty:
                graph.grow(budget)
            if is_faultless := not (graph.faulty or self.native.starts(budget).faults):
                graph.components(budget)
                graph.wait_for_scratch(budget)
            self._is_sound = is_faultless and self._stay_inside(graph, budget)
            return self.checked(budget)
        return self.native

    def _stay_inside(self, graph: NativeGraph, budget: Budget) -> bool:
        for cell in self.totals.cells():
            gain, base = self.totals.gain(cell), self.totals.bases[cell.variable]
            assert gain is not None
            for sign in (1, -1):
                reach = _farthest(graph, gain, sign, budget)
                if reach is None or base + sign * max(reach) not in cell.variable.domain.values:
                    return False
        return True

    def put_back(self, solved: Solved, gain: Expr) -> Solved:
        """Makes the advice about the whole game, in which a situation is known by one that differs only in totals."""
        whole, names = self.totals.whole, {each.name for each in self.totals.bases}
        cells = [name not in names for name, _ in compiled(whole).state_cells]

        def name(game: Game, state: State) -> object:
            return *game.setup.values(), *compress(state, cells)

        def advice(game: Game, state: State) -> tuple[Option, Number | None]:
            short, there = alike[name(game, state)]
            option, worth = solved.advice(short, there)
            results = (each for each, _, _ in short.chance_outcomes(there, option) if not isinstance(each, Fault))
            alike.update({name(short, each): (short, each) for each in results})
            so_far = Fraction(game.value(gain, state)) - Fraction(short.value(gain, there))
            return option, None if worth is None else tidy(worth + so_far)

        def first_worths() -> list[Number] | None:
            (game, state), worths = solved.starts[0], solved.first_worths()
            return worths and [tidy(each + Fraction(game.value(gain, state))) for each in worths]

        alike = {name(*each): each for each in solved.starts}
        games = {game: Game(whole, game.setup) for game, _ in solved.starts}
        starts = [(games[game], state) for game, state in solved.starts]
        return replace(solved, method=solved.method + _WITHOUT, starts=starts, advice=advice, first_worths=first_worths)

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        return _said(self.checked(budget, condition).find(condition, budget))

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        """The longest path. No situation does better, so it is the answer if it can be made to meet `given`."""
        if not self.totals.are_in(subject):
            return _said(self.checked(budget, given).optimum(subject, given, highest, budget))
        gain, sign, rest = self.totals.gain(subject), 1 if highest else -1, self.totals.whole.variables_in(subject)
        if gain is None or any(each not in self.totals.bases for each in rest) or self.totals.are_in(given):
            raise Unsupported("the running totals cannot be left out")
        graph = self.checked(budget).graph(budget)
        if graph.executable.question(e.TRUE, (gain,), budget).columns > 1:
            raise Unsupported("the value may be a fraction")
        graph.wait_for_scratch(budget)
        reach = _farthest(graph, gain, sign, budget)
        assert reach is not None
        with budget.turn(inf):
            line = _along_the_longest(graph, reach.index(max(reach)), sign, given, budget)
        value = worth_after(self.totals.whole, line, subject)
        return _said(self.native.proved((value, Example(line, shortest=False)), e.TRUE, (), budget))

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        return _said(self.checked(budget, subject, given).values(subject, given, budget))

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        return _said(self.checked(budget, condition, *(over or self.totals.cells())).count(condition, over, budget))

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        return self.checked(budget).faults(budget)

    def stuck(self, budget: Budget) -> Example | None:
        return self.checked(budget).stuck(budget)

    def endless(self, budget: Budget) -> Example | None:
        return self.checked(budget).endless(budget)

    def races(self, budget: Budget) -> Iterator[Race]:
        return self.native.races(budget)

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        return self.checked(budget).unused(actions, triggers, budget)


def _said(proved: Proved[T]) -> Proved[T]:
    return replace(proved, method=proved.method + _WITHOUT)


def _farthest(graph: NativeGraph, gain: Expr, sign: int, budget: Budget) -> list[int] | None:
    graph.note_gains(e.TRUE, gain, budget, everywhere=True)
    return graph.farthest(sign, budget)


def _along_the_longest(graph: NativeGraph, start: int, sign: int, given: Expr, budget: Budget) -> Line:
    """Depth first over the steps that lose nothing, up to a situation after which nothing more can be gained."""
    read, parents, pending = graph.machine.read, {start: NO_PARENT}, [start]
    while pending:
        node = pending.pop()
        budget.spend(100)
        game, state = graph.games[node], graph.states[node]
        rest = read("SCRATCH", 2 * node + 2, 1, "q")[0] - sign * read("GAINS", node, 1, "i")[0]
        if not rest and game.value(given, state):
            return graph.line_by(parents.__getitem__, node)
        for after in (each for move in graph.successors(node) for each in graph.distribution(move)[0]):
            if 0 <= after < BARRED and after not in parents and read("SCRATCH", 2 * after + 2, 1, "q")[0] == rest:
                parents[after] = node
                pending.append(after)
    raise Unsupported("the best line does not meet the condition")
