"""The mean of a subject at the end of play, under best play, on the native graph. Play that does not end counts 0."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf, lcm
from typing import Generic, TypeVar

from ....executor.compiler.values import Unsupported
from ....executor.game import Game, Option, State
from ....executor.native.game import MOST_SIDES
from ....model import expressions as e
from ....model.claims import Claim
from ....model.expressions import Defined, Expr, Not, all_of
from ....model.limits import Budget, Unfinished
from ....model.values import Cell, Number, Value
from ...analysis.intervals import limits_of
from ...portfolio import Steps, patiently, resumable
from ..stochastic.bounds import Between
from ..stochastic.openings import openings
from ..stochastic.unfolding import Opening
from .graph import BARRED, NativeGraph
from .search import Native
from .worths import Bounds, Exact, Payoffs, Reduced, Solved, Span, Worths, mean

T = TypeVar("T")
FINE = Fraction(1, 10**9)  # how close the bounds are brought where nobody has said
_FIRST_BITS, _FEWEST_BITS = 18, 8
_MUST_LEAVE = 4
_LARGEST = 2**29  # of a payoff, in parts


@dataclass
class _Solved:
    graph: NativeGraph
    worths: Worths
    targets: Sequence[int]
    low: Number
    high: Number
    method: str
    audited: int
    choices: Mapping[Cell, Value]
    unended: Mapping[str, Number]
    dealt: Sequence[Cell]
    starts: Sequence[tuple[Game, State]] = field(init=False)
    has_decisions: bool = field(init=False)

    def __post_init__(self) -> None:
        self.starts = [(self.graph.games[each - 1], self.graph.states[each - 1]) for each in self.targets if each]
        self.has_decisions = bool(self.graph.program["has_decisions"])
        for game, _ in self.starts:
            game.budget = Budget()

    def advice(self, game: Game, state: State) -> tuple[Option, Number | None]:
        node = self.graph.number(game, state)
        edges, (low, high) = [edge for edge, _ in self.graph.moves_of(node)], self.worths.of(node + 1)
        at = edges.index(edge) if (edge := self.worths.choice(node)) in edges else 0  # all of them are barred
        return game.legal_actions(state)[at], low if low == high else None

    def first_worths(self) -> list[Number] | None:
        moves = self.graph.moves_of(self.targets[0] - 1) if self.targets[0] else ()
        spans = [mean(self.worths, *self.graph.targets(edge)) for edge, word in moves if word != BARRED]
        return [low for low, _ in spans] if all(low == high for low, high in spans) else None


class Valuation(Generic[T]):
    """`conclude` reads the answer while the worths are still there, since all valuations keep them in one place."""

    def __init__(self, native: Native, subject: Expr, claim: Claim, conclude: Callable[[Solved], T]) -> None:
        self._native, self._subject, self._claim, self._conclude = native, subject, claim, conclude
        self._openings: list[Opening] = []
        self._starts: list[list[int]] = []  # for each opening, the target of each roll
        self._known: Span | None = None
        self._answer: list[T] = []
        self._go_on: Callable[[Budget], T] | None = None

    def advance(self, budget: Budget) -> T:
        """Gives only an exact value, or bounds within the claim's tolerance. Raises Between with any others."""
        self._go_on = self._go_on or resumable(self._steps(budget))
        try:
            self._answer = self._answer or [self._go_on(budget)]
        except Unfinished as stop:
            known = Between(stop.reason, *self._known) if self._known else Unfinished(stop.reason)
            graph = self._native.made
            known.depth = graph.depth(graph.count) if graph and not graph.complete else None
            raise known from None
        return self._answer[0]

    def _steps(self, budget: Budget) -> Steps[T]:
        graph = yield from patiently(self._native.graph, budget)
        graph.keep_edges()
        with budget.turn(inf):
            self._lay_out(graph, budget)
        full = None
        try:
            yield from patiently(self._native.explored, budget)
        except Unfinished as stop:
            if not graph.is_full:
                raise
            full = stop
        nodes = (yield from patiently(graph.components, budget))["ordered"]
        yield from patiently(lambda budget: _wait_for(graph, budget), budget)
        graph.solving = self.advance
        try:
            payoffs = yield from patiently(lambda budget: self._payoffs(graph, nodes, budget), budget)
            bounds = Bounds(payoffs, budget)
            if len(graph.executable.sides) > MOST_SIDES or bounds.program.call("is_contested", graph.expanded):
                raise Unsupported("several sides may move at once")
            if full:
                yield from self._bounded(bounds, min(_FIRST_BITS, bounds.most_bits), budget)
                raise full
            found = yield from self._solved(bounds, budget)
        finally:
            graph.solving = None
        if not isinstance(found, Reduced):
            return found
        best, chances = yield from patiently(found.solve, budget)
        return self._concluded(found, best, chances, budget)

    def _lay_out(self, graph: NativeGraph, budget: Budget) -> None:
        for opening in openings(graph.rulebook, self._claim.given, budget):
            budget.spend(100 * len(opening.rolls))
            games = [Game(graph.rulebook, {**opening.choices, **roll}) for roll in opening.rolls]
            self._openings.append(opening)
            self._starts.append([graph.number(game, game.start) + 1 for game in games])
        if not self._starts:
            raise Unsupported("there is no set-up")

    def _payoffs(self, graph: NativeGraph, nodes: int, budget: Budget) -> Payoffs:
        native, subject, ended = self._native, self._subject, graph.rulebook.ended
        with budget.turn(inf):
            if graph.complete:
                if native.find(all_of(ended, Not(Defined(subject))), budget).value is not None:
                    raise Unsupported("the question has no value somewhere")
                native.audit(budget).confirm(ended, (subject,), budget)
                worths = [Fraction(value) for (value,) in native.rows(ended, (subject,), budget)]
            else:
                graph.scan(ended, (subject,), budget)
                worths = [Fraction(value) for (value,) in graph.rows(ended, (subject,), budget)]
                worths += map(Fraction, limits_of(graph.rulebook, subject) or (-_LARGEST, _LARGEST))
            parts = lcm(*(each.denominator for each in worths))
            least, most = int(parts * min([Fraction(0), *worths])), int(parts * max([Fraction(0), *worths]))
            if most - least >= _LARGEST:
                raise Unsupported("the numbers are too large")
            scaled = subject if parts == 1 else e.Arithmetic("*", subject, e.const(parts), type=e.NUMBER)
            graph.note_gains(ended, scaled, budget)
        return Payoffs(graph, nodes, graph.executable.side(self._claim.player), parts, least, most)

    def _best(self, worths: Worths) -> tuple[int, Span]:
        spans = [mean(worths, each, [1] * len(each)) for each in self._starts]
        best = max(range(len(spans)), key=spans.__getitem__)
        return best, (spans[best][0], max(high for _, high in spans))

    def _bounded(self, bounds: Bounds, bits: int, budget: Budget) -> Steps[Span]:
        if bits < _FEWEST_BITS:
            raise Unsupported("the numbers are too large")
        yield from patiently(lambda budget: bounds.tighten(bits, budget), budget)
        self._known = self._best(bounds)[1]
        return self._known

    def _solved(self, bounds: Bounds, budget: Budget) -> Steps[T | Reduced]:
        payoffs, graph, tolerance = bounds.payoffs, bounds.payoffs.graph, self._claim.tolerance
        can_stop_short = bool(graph.stuck or graph.faulty) or any(0 in each for each in self._starts)
        if graph.components(budget)["longest_loop"] <= 1 and graph.program["heaviest"] < 2**31:
            exact = Exact(payoffs, can_stop_short, budget)
            if (yield from patiently(exact.solve, budget)):
                best = self._best(exact)[0]
                return self._concluded(exact, best, exact.unended(self._starts[best]), budget)
        while True:
            # The gap shrinks in step with the unit, so one pass shows how fine the next has to be.
            low, high = self._known or (0, 0)
            more = max(4, int(2 * (high - low) / (tolerance or FINE)).bit_length()) if bounds.bits else _FIRST_BITS
            low, high = yield from self._bounded(bounds, min(bounds.bits + more, bounds.most_bits), budget)
            is_finest = bounds.bits == bounds.most_bits
            if high - low <= (tolerance or FINE) or is_finest:
                with budget.turn(inf):
                    if self._surely_stops(bounds, budget):
                        break
                if is_finest or low == high:
                    raise Unfinished("there are too many situations for exact fractions, and play need not end")
        best = self._best(bounds)[0]
        if high - low <= (tolerance or 0) and not (
            can_stop_short and not _ends_well(graph, self._starts[best], budget)
        ):
            return self._concluded(bounds, best, {}, budget)
        reduced = Reduced(bounds, self._starts, can_stop_short)
        yield from patiently(reduced.gather, budget)
        return reduced

    def _surely_stops(self, bounds: Bounds, budget: Budget) -> bool:
        """Best play can only go on for ever, and stalling can only pay, in an end component that is worth 0."""
        payoffs, (low, high) = bounds.payoffs, self._known or (0, 0)
        if low == high != 0 and low * payoffs.parts in (payoffs.least, payoffs.most):
            return True
        walker = payoffs.graph.components(budget)
        bounds.program.call("mark_decided", payoffs.nodes, 1)
        walker["cursor"] = 0
        walker.run("attract", budget)
        return walker.call("first_without", _MUST_LEAVE, payoffs.graph.count) < 0

    def _concluded(self, worths: Worths, best: int, unended: Mapping[str, Number], budget: Budget) -> T:
        graph, opening = self._native.graph(budget), self._openings[best]
        low, high = self._best(worths)[1]
        how = "in exact fractions" if low == high else "with bounds that are rounded outwards"
        method, audited = f"solving {graph.count:,} situations {how}", len(self._native.audit(budget).sample)
        choices, dealt = opening.choices, list(opening.rolls[0])
        return self._conclude(
            _Solved(graph, worths, self._starts[best], low, high, method, audited, choices, unended, dealt)
        )


def _wait_for(graph: NativeGraph, budget: Budget) -> None:
    """Spends the turn on whatever holds the scratch space."""
    while graph.solving is not None:
        with suppress(Unfinished):
            graph.solving(budget)
        if graph.solving is not None:
            budget.pause()


def _ends_well(graph: NativeGraph, starts: Sequence[int], budget: Budget) -> bool:
    with budget.turn(inf):
        walker = graph.components(budget)
    walker.call("forget_reach")
    for target in filter(None, starts):
        walker.call("reach", target - 1)
    return bool(walker.call("ends_well")) and all(starts)
