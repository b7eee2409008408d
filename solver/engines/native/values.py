"""The mean of a subject at the end of play, under best play, on the native graph. Play that does not end counts 0."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import inf, lcm
from typing import Generic, TypeVar

from ....executor.compiler.values import Unsupported
from ....executor.game import Game, Option, State
from ....executor.native.game import MOST_SIDES
from ....model import expressions as e
from ....model.claims import Claim
from ....model.expressions import Defined, Expr, Not, all_of
from ....model.limits import Budget, Unfinished
from ....model.values import Number
from ...analysis.intervals import limits_of
from ...portfolio import Steps, patiently, resumable
from ..stochastic.bounds import Between
from ..stochastic.openings import openings
from ..stochastic.unfolding import Opening, StallingPays, offered
from .graph import BARRED, MUST_LEAVE, NativeGraph
from .search import Native
from .solved import Solved
from .totals import WithoutTotals
from .worths import ActionElimination, BackwardInduction, Payoffs, Span, ValueIteration, Worths, mean

T = TypeVar("T")
FINE = Fraction(1, 10**9)  # how close the bounds are brought where nobody has said
_FIRST_BITS, _FEWEST_BITS = 18, 8
_LARGEST = 2**29  # of a payoff, in parts


class NativeValuation(Generic[T]):
    """`conclude` reads the answer while the worths are still there, since all valuations keep them in one place.

    `summed` is the engine that the listing is of, if that leaves running totals out, and what they add to the subject.
    """

    def __init__(
        self,
        native: Native,
        subject: Expr,
        claim: Claim,
        conclude: Callable[[Solved], T],
        summed: tuple[WithoutTotals, Expr] | None = None,
    ) -> None:
        self._summed = summed
        self._native, self._subject, self._claim, self._conclude = native, subject, claim, conclude
        self._openings: list[Opening] = []
        self._starts: list[list[int]] = []  # for each opening, the target of each roll
        self._known: Span | None = None
        self._answer: list[T] = []
        self._stall: StallingPays | None = None  # which may have been found in the turn of another question
        self._go_on: Callable[[Budget], T] | None = None

    def advance(self, budget: Budget) -> T:
        """Gives only an exact value, or bounds within the claim's tolerance. Raises Between with any others."""
        if self._stall:
            raise self._stall
        self._go_on = self._go_on or resumable(self._steps(budget))
        try:
            self._answer = self._answer or [self._go_on(budget)]
        except StallingPays as stall:
            self._stall = stall
            raise
        except Unfinished as stop:
            if isinstance(stop, Unsupported) and (self._summed or not self._known):
                raise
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
        if self._summed:
            yield from patiently(self._summed[0].checked, budget)
        try:
            yield from patiently(self._native.explored, budget)
        except Unfinished as stop:
            if not graph.is_full:
                raise
            full = stop
        nodes = (yield from patiently(graph.components, budget))["ordered"]
        yield from patiently(graph.wait_for_scratch, budget)
        graph.solving = self.advance
        try:
            payoffs = yield from patiently(lambda budget: self._payoffs(graph, nodes, budget), budget)
            bounds = ValueIteration(payoffs, budget)
            if len(graph.executable.sides) > MOST_SIDES or bounds.program.call("is_contested", graph.expanded):
                raise Unsupported("several sides may move at once")
            if self._summed and (graph.stuck or not self._has_no_stall(bounds, budget, trusted=False)):
                raise Unsupported("play that does not end counts 0, whatever it has gained")
            if full:
                yield from self._bounded(bounds, min(_FIRST_BITS, bounds.most_bits), budget)
                raise full
            found = yield from self._solved(bounds, budget)
        finally:
            graph.solving = None
        if not isinstance(found, ActionElimination):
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
            kept, gain = ended, subject
            if self._summed:
                kept, gain = e.TRUE, e.Conditional(ended, subject, self._summed[1], type=e.NUMBER)
                worths = [Fraction(value) for (value,) in native.rows(kept, (gain,), budget)]
            parts = lcm(*(each.denominator for each in worths))
            least, most = int(parts * min([Fraction(0), *worths])), int(parts * max([Fraction(0), *worths]))
            scaled = gain if parts == 1 else e.Arithmetic("*", gain, e.const(parts), type=e.NUMBER)
            graph.note_gains(kept, scaled, budget, everywhere=bool(self._summed))
            if self._summed and most - least < _LARGEST:  # what is still to come is a whole line less its beginning
                most = 2 * max(abs(each) for sign in (1, -1) for each in graph.farthest(sign, budget) or [_LARGEST])
                least = -most
            if most - least >= _LARGEST:
                raise Unsupported("the numbers are too large")
        return Payoffs(graph, nodes, graph.executable.side(self._claim.player), parts, least, most)

    def _best(self, worths: Worths) -> tuple[int, Span]:
        spans = [mean(worths, each, [1] * len(each)) for each in self._starts]
        best = max(range(len(spans)), key=spans.__getitem__)
        return best, (spans[best][0], max(high for _, high in spans))

    def _bounded(self, bounds: ValueIteration, bits: int, budget: Budget) -> Steps[Span]:
        if bits < _FEWEST_BITS:
            raise Unsupported("the numbers are too large")
        yield from patiently(lambda budget: bounds.tighten(bits, budget), budget)
        self._known = self._best(bounds)[1]
        return self._known

    def _solved(self, bounds: ValueIteration, budget: Budget) -> Steps[T | ActionElimination]:
        payoffs, graph, tolerance = bounds.payoffs, bounds.payoffs.graph, self._claim.tolerance
        can_stop_short = bool(graph.stuck or graph.faulty) or any(0 in each for each in self._starts)
        if graph.components(budget)["longest_loop"] <= 1 and graph.program["heaviest"] < 2**31:
            exact = BackwardInduction(payoffs, can_stop_short, budget)
            if (yield from patiently(exact.solve, budget)):
                value, starts = self._best(exact)[1], self._starts
                equal = (at for at, each in enumerate(starts) if mean(exact, each, [1] * len(each)) == value)
                best = min(equal, key=lambda at: sum(exact.unended(starts[at]).values()))
                return self._concluded(exact, best, exact.unended(self._starts[best]), budget)
        while True:
            # The gap shrinks in step with the unit, so one pass shows how fine the next has to be.
            low, high = self._known or (0, 0)
            more = max(4, int(2 * (high - low) / (tolerance or FINE)).bit_length()) if bounds.bits else _FIRST_BITS
            low, high = yield from self._bounded(bounds, min(bounds.bits + more, bounds.most_bits), budget)
            is_finest = bounds.bits == bounds.most_bits
            if high - low <= (tolerance or FINE) or is_finest:
                # A side that can force its greatest payoff has no use for a stall.
                is_forced = low == high != 0 and low * payoffs.parts in (payoffs.least, payoffs.most)
                if is_forced or self._has_no_stall(bounds, budget, trusted=not self._summed):
                    break
                if low == high and (answer := self._despite_stalls(bounds, budget)):
                    return answer[0]
                if is_finest or low == high:
                    raise Unfinished("there are too many situations for exact fractions, and play need not end")
        best = self._best(bounds)[0]
        if high - low <= (tolerance or 0) and not (
            can_stop_short and not _ends_well(graph, self._starts[best], budget)
        ):
            return self._concluded(bounds, best, {}, budget)
        if self._summed:
            raise Unsupported("exact fractions need the running totals")
        reduced = ActionElimination(bounds, self._starts, can_stop_short)
        yield from patiently(reduced.gather, budget)
        return reduced

    def _despite_stalls(self, bounds: ValueIteration, budget: Budget) -> list[T]:
        """The answer for a game with no dice and one start. Raises StallingPays."""
        from .stalls import Stalls  # it imports NumPy

        graph, root = bounds.payoffs.graph, self._starts[0][0]
        if graph.program["heaviest"] > 1 or {root} != {each for starts in self._starts for each in starts}:
            return []
        with budget.turn(inf):
            if not (stalls := Stalls(bounds, budget)).is_solved:
                return []
            if stall := stalls.paying_stall(root):
                mover = offered(graph.games[stall - 1], graph.states[stall - 1])[0].by
                raise StallingPays(graph.line(stall - 1), mover)
            fate = stalls.prefer_ending(root)
            return [self._concluded(bounds, 0, {fate: 1} if fate else {}, budget)]

    def _has_no_stall(self, bounds: ValueIteration, budget: Budget, *, trusted: bool) -> bool:
        """Best play can only go on for ever, and stalling can only pay, in an end component that is worth 0."""
        graph = bounds.payoffs.graph
        with budget.turn(inf):
            walker = graph.components(budget)
            bounds.program.call("mark_decided", bounds.payoffs.nodes, trusted)
            walker["cursor"] = 0
            walker.run("attract", budget)
        return walker.call("first_without", MUST_LEAVE, graph.count) < 0

    def _concluded(self, worths: Worths, best: int, unended: Mapping[str, Number], budget: Budget) -> T:
        graph, opening = self._native.graph(budget), self._openings[best]
        low, high = self._best(worths)[1]
        how = "in exact fractions" if low == high else "with bounds that are rounded outwards"
        method, audited = f"solving {graph.count:,} situations {how}", len(self._native.audit(budget).sample)
        targets = self._starts[best]
        solved = Solved(
            low=low,
            high=high,
            method=method,
            audited=audited,
            choices=opening.choices,
            starts=[(graph.games[each - 1], graph.states[each - 1]) for each in targets if each],
            dealt=list(opening.rolls[0]),
            advice=partial(_advice, graph, worths),
            first_worths=partial(_first_worths, graph, worths, targets[0]),
            is_always_ahead=lambda: all(targets) and isinstance(worths, ValueIteration) and worths.are_all_positive(),
            unended=unended,
            has_decisions=bool(graph.program["has_decisions"]),
        )
        for game, _ in solved.starts:
            game.budget = Budget()
        return self._conclude(self._summed[0].put_back(solved, self._summed[1]) if self._summed else solved)


def _advice(graph: NativeGraph, worths: Worths, game: Game, state: State) -> tuple[Option, Number | None]:
    node = graph.number(game, state)
    edges, (low, high) = [edge for edge, _ in graph.moves_of(node)], worths.of(node + 1)
    at = edges.index(edge) if (edge := worths.choice(node)) in edges else 0  # all of them are barred
    return game.legal_actions(state)[at], low if low == high else None


def _first_worths(graph: NativeGraph, worths: Worths, start: int) -> list[Number] | None:
    moves = graph.moves_of(start - 1) if start else ()
    spans = [mean(worths, *graph.targets(edge)) for edge, word in moves if word != BARRED]
    return [low for low, _ in spans] if all(low == high for low, high in spans) else None


def _ends_well(graph: NativeGraph, starts: Sequence[int], budget: Budget) -> bool:
    with budget.turn(inf):
        walker = graph.components(budget)
    walker.call("forget_reach")
    for target in filter(None, starts):
        walker.call("reach", target - 1)
    return bool(walker.call("ends_well")) and all(starts)
