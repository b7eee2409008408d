"""The value of a game without dice by MTD(f), which need not see most of its situations."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import inf
from typing import Generic, TypeVar

from ....executor.compiler.values import Unsupported
from ....executor.game import Game, Option, State
from ....executor.native.game import MOST_SIDES
from ....model import expressions as e
from ....model.claims import Claim
from ....model.expressions import Defined, Expr, Not, all_of
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.rules import Action
from ....model.source import InternalError
from ....model.traversal import free_locals
from ....model.undefined import Fault
from ....model.values import Number, Value, tidy
from ...analysis.intervals import can_be_undefined, limits_of
from ...portfolio import Steps, patiently, resumable
from ..explicit.audit import Audit
from ..stochastic.bounds import Between
from ..stochastic.openings import openings
from .machine import ARRAYS, Machine
from .runtime import MOST_BYTES
from .search import Native
from .solved import Solved

T = TypeVar("T")
Spot = tuple[Game, State]
_PARTS = 60
_BEYOND = 2**29
_CHILDREN = 2**26  # bytes
_AUDITED = 5000  # situations that are listed, for the referee to draw from


class Mtdf:
    """Worths are in parts. `spans` has the bounds so far of each situation that was asked about."""

    def __init__(self, native: Native, subject: Expr, player: Value | None, budget: Budget) -> None:
        executable, limits = native.executable.get(budget), limits_of(native.rulebook, subject)
        if len(executable.sides) > MOST_SIDES:
            raise Unsupported("there are too many sides")
        # Play that does not end is worth 0, and one side or the other has to show that it can end it.
        limits = limits and (min(0, limits[0]), max(0, limits[1]) + (limits == (0, 0)))
        self.has_limits = limits is not None and _PARTS * max(-limits[0], limits[1]) < _BEYOND
        self._limits = (_PARTS * limits[0], _PARTS * limits[1]) if limits and self.has_limits else (-_BEYOND, _BEYOND)
        self._entry = entry = 8 * executable.constants["WORDS"] + 16
        most = max(4096, 1 << (min(MOST_BYTES - ARRAYS - 2 * _CHILDREN, budget.room() // 2) // entry).bit_length() >> 1)
        arrays = {"CHILDREN": _CHILDREN, "CHILDREN_END": 0, "FRAMES": 64 * 2000, "HISTORY": 2**18, "ROW": 16}
        arrays |= {"CHANGE": entry, "TRANSPOSITIONS": entry * most}
        self._machine = machine = Machine(executable, arrays, {"PARTS": _PARTS, "ENTRY": entry, "MOST_ENTRIES": most})
        with budget.turn(inf):
            asked = machine.instance(executable.question(e.TRUE, [subject], budget).module)
            self.program = program = machine.program("native/alpha_beta", ("begin", "search"), budget, asked)
        program["player"], (program["least"], program["most"]) = executable.side(player), self._limits
        self._player = player
        self.spans: dict[Spot, tuple[int, int]] = {}
        self._asked: tuple[Spot, int] | None = None

    def span(self, spot: Spot) -> tuple[int, int]:
        return self.spans.get(spot, self._limits)

    def reaches(self, spot: Spot, bar: int, budget: Budget) -> bool:
        low, high = self.span(spot)
        if low < bar <= high:
            if self._asked != (spot, bar):
                self.program.call("begin", self._machine.packed(*spot), bar)
                self._asked = spot, bar
            while not self.program.advance("search", budget):
                if self.program["entries"] > 2**18 and budget.memory > 2**30:
                    self._machine.use_large_pages()
                budget.hold(self, self._entry * self.program["entries"], self.program["visits"])
            worth, self._asked = self.program["worth"], None
            self.spans[spot] = (max(low, worth), high) if worth >= bar else (low, min(high, worth))
        return self.span(spot)[0] >= bar

    def worth(self, spot: Spot, budget: Budget) -> int:
        """Each bound that is found is the next guess, from 0."""
        while (span := self.span(spot))[0] < span[1]:
            self.reaches(spot, max(span[0] + 1, min(span[1], 1)), budget)
        return span[0]

    def advice(self, game: Game, state: State, budget: Budget) -> tuple[Option, Number]:
        with budget.turn(inf):
            worth = self.worth((game, state), budget)
            for option, child in _children(game, state):
                is_ours = option.by in (None, self._player)
                if self.reaches(child, worth + (not is_ours), budget) == is_ours:
                    self.spans[child] = worth, worth
                    return option, tidy(Fraction(worth, _PARTS))
        raise InternalError("The worth of a situation is not that of its best move.")

    def first_worths(self, start: Spot, budget: Budget) -> list[Number] | None:
        with budget.allowance(budget.tuning.first_moves):
            return [tidy(Fraction(self.worth(child, budget), _PARTS)) for _, child in _children(*start)]
        return None


def _children(game: Game, state: State) -> list[tuple[Option, Spot]]:
    game.budget = Budget()
    results = [(option, game.chance_outcomes(state, option)[0][0]) for option in game.legal_actions(state)]
    return [(option, (game, after)) for option, after in results if not isinstance(after, Fault)]


class AlphaBeta(Generic[T]):
    """`reaches` settles whether play can meet a condition: the question may lack a value where this never looks."""

    def __init__(
        self,
        native: Native,
        subject: Expr,
        claim: Claim,
        reaches: Callable[[Expr, Budget], bool],
        conclude: Callable[[Solved], T],
    ) -> None:
        self._native, self._subject, self._claim = native, subject, claim
        self._reaches, self._conclude = reaches, conclude
        self._go_on: Callable[[Budget], T] | None = None
        self._searcher: Mtdf | None = None
        self._starts: list[Counter[Spot]] = []  # for each opening

    def advance(self, budget: Budget) -> T:
        self._go_on = self._go_on or resumable(self._steps(budget))
        try:
            return self._go_on(budget)
        except Unfinished as stop:
            if not (self._searcher and self._searcher.has_limits):
                raise
            spans = [self._span(self._searcher, each) for each in self._starts]
            raise Between(stop.reason, max(low for low, _ in spans), max(high for _, high in spans)) from None

    def _span(self, searcher: Mtdf, starts: Counter[Spot]) -> tuple[Number, Number]:
        low, high = (sum(n * searcher.span(spot)[end] for spot, n in starts.items()) for end in (0, 1))
        return tidy(Fraction(low, _PARTS * starts.total())), tidy(Fraction(high, _PARTS * starts.total()))

    def _steps(self, budget: Budget) -> Steps[T]:
        native, claim, rulebook = self._native, self._claim, self._native.rulebook
        doubts = list(doubts_about(rulebook, self._subject, claim.player))
        with budget.turn(inf):
            opened = list(openings(rulebook, claim.given, budget))
        for opening in opened:
            games = [Game(rulebook, {**opening.choices, **roll}) for roll in opening.rolls]
            self._starts.append(Counter((game, start) for game in games if not isinstance(start := game.start, Fault)))
            if self._starts[-1].total() < len(games):
                raise Unsupported("a start is a fault")
        if not opened:
            raise Unsupported("there is no set-up")
        searcher = yield from patiently(partial(Mtdf, native, self._subject, claim.player), budget)
        try:
            self._searcher = searcher
            for spot in (spot for starts in self._starts for spot in starts):
                yield from patiently(partial(searcher.worth, spot), budget)
            for doubt in doubts:
                if (yield from patiently(partial(self._reaches, doubt), budget)):
                    raise Unsupported("the question has no value somewhere")
        except Unsupported:
            self._searcher = None
            raise
        audited = yield from patiently(self._audited, budget)
        best = max(range(len(opened)), key=lambda at: self._span(searcher, self._starts[at]))
        (low, high), starts = self._span(searcher, self._starts[best]), list(self._starts[best])
        solved = Solved(
            low=low,
            high=high,
            method=f"searching {searcher.program['visits']:,} situations",
            audited=audited,
            choices=opened[best].choices,
            starts=starts,
            dealt=list(opened[best].rolls[0]),
            advice=partial(searcher.advice, budget=budget),
            first_worths=partial(searcher.first_worths, starts[0], budget),
        )
        return self._conclude(solved)

    def _audited(self, budget: Budget) -> int:
        graph = self._native.graph(budget)
        while graph.expanded < _AUDITED and not graph.complete:
            graph.grow(budget)
        audit = Audit(graph)
        audit.run(budget)
        return len(audit.sample)


def doubts_about(rulebook: Rulebook, subject: Expr, player: Value | None) -> Iterable[Expr]:
    """Where the question has no value: the subject is undefined at the end, or two sides can move."""
    if can_be_undefined(rulebook, subject):
        yield all_of(rulebook.ended, Not(Defined(subject)))
    actions = list(rulebook.actions.values())
    is_picked = any(each.by and free_locals(each.by) for each in actions)
    if player is None or not (is_picked or len({each.by and (each.by.place.quote or each.by) for each in actions}) > 1):
        return

    def can(action: Action, op: e.Comparison) -> Expr:
        """That the player has such a move; or with `!=`, that another side has."""
        test = all_of(action.when, e.Compare(op, action.by or e.const(player), e.const(player)))
        picks = tuple(e.Clause(name, e.members(domain)) for name, domain in action.pick.items())
        return e.Fold("any", e.Generator(picks, test, type=replace(e.TRUTH, many=True))) if picks else test

    ours, theirs = e.any_of(*(can(each, "==") for each in actions)), e.any_of(*(can(each, "!=") for each in actions))
    both = all_of(Not(rulebook.ended), ours, theirs)
    yield all_of(Defined(both), both)
