"""The value of a game with secrets: list its situations, grow its tree, and solve the subgames.

Beside that, a tree that is cut short gives bounds, for a game that is too large or can go on for ever.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf

from gmpy2 import mpq

from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished, with_memory_named
from ....model.monitors import memory_of
from ....model.rulebook import Rulebook
from ....model.rules import Hidden
from ....model.secrets import Side
from ....model.values import Number
from ...analysis.intervals import limits_of
from ...portfolio import Portfolio, Search
from ..secrets.listing import SecretListing
from ..stochastic.best_play import number
from ..stochastic.bounds import Between
from ..stochastic.unfolding import BothMove, Opening
from .arena import FAULTY, STUCK, Arena
from .bounds import SubgameBounds
from .forest import Forest
from .seats import deciders, moving_at_once, refuse_peeks, seek_third_side
from .sequence_form import ZERO, Plan
from .sequential import Sequential
from .subgames import Subgames

_BOUNDING_WORK = 12  # for each edge of a tree that is cut short
_NO_CLOSER = "no closer bounds were found"


@dataclass(frozen=True)
class Equilibrium:
    """The player's plans are sure of `low`, and the other side's hold the player to `high`."""

    low: Number
    high: Number
    subgames: Subgames
    plan: Callable[[int, int], Plan]  # of a side, in a subgame
    methods: tuple[str, ...] = ()
    unended: Mapping[str, Number] = field(default_factory=dict)


class Seating:
    """The situations of a game with secrets and who decides in them, which several questions can share."""

    def __init__(self, rulebook: Rulebook, player: Side, openings: Callable[[Budget], Iterable[Opening]]) -> None:
        # What an `ever` remembers is no part of the game, so nobody sees it.
        memory = (rulebook.state[name].variable for name in memory_of(rulebook))
        unseen = {each.name: Hidden(each, {f"key {at}": keys for at, keys in enumerate(each.keys)}) for each in memory}
        book = replace(rulebook, hidden={**rulebook.hidden, **unseen}) if unseen else rulebook
        self.listing, self.player = SecretListing(book, openings), player
        self.at_once: BothMove | None = None
        self._sides: list[Side] = []
        self._checked: object = None

    def sides(self, budget: Budget) -> list[Side]:
        """Among the situations that are listed so far. Raises NoValue."""
        if self._checked != (listed := (self.listing.graph, self.listing.expanded)):
            self._sides = deciders(self.listing, self.player)
            refuse_peeks(self.listing, self.player, budget)
            self.at_once = moving_at_once(self.listing, self.player, budget)
            self._checked = listed
        return self._sides


class _Order:
    """The game in which, wherever both sides can move, the `leader` does."""

    def __init__(self, seating: Seating, subject: Expr, near: mpq, leader: int) -> None:
        self._seating, self._subject, self._near, self._leader = seating, subject, near, leader
        self._arena: Arena | None = None
        self._forest: Forest | None = None
        self._subgames: Subgames | None = None
        self._sequential: Sequential | None = None
        self.valuation: SubgameBounds | None = None

    def arena(self, budget: Budget) -> Arena:
        listing = self._seating.listing
        if self._arena is None or self._arena.listed != (listing.graph, listing.expanded):
            sides = self._seating.sides(budget)
            with budget.turn(inf):  # it takes less than listing did
                self._arena = Arena(listing, self._subject, sides, self._leader, budget)
        return self._arena

    def subgames(self, budget: Budget) -> Subgames:
        if self._subgames is None:
            self._forest = self._forest or Forest(self.arena(budget))
            try:
                self._forest.grow(budget)
            except Unfinished:
                self._forest = None if budget.left else self._forest  # which makes room for bounds
                raise
            self._subgames = Subgames(self._forest, budget)
        return self._subgames

    def solve(self, budget: Budget) -> Equilibrium:
        subgames = self.subgames(budget)
        if subgames.is_sequential and budget.tuning.cuts_subgames:
            sequential = self._sequential = self._sequential or Sequential(subgames)
            value = number(sequential.value(budget))
            return Equilibrium(value, value, subgames, sequential.plan, unended=sequential.unended(budget))
        self.valuation = self.valuation or self._valuation(subgames)
        return _valued(self.valuation, budget)

    def cut_short(self, edges: float, budget: Budget) -> SubgameBounds:
        forest = Forest(self.arena(budget))
        forest.grow(budget, edges)
        return self._valuation(Subgames(forest, budget))

    def _valuation(self, subgames: Subgames) -> SubgameBounds:
        arena = subgames.arena
        limits = arena.payoffs if arena.is_complete else limits_of(arena.listing.rulebook, self._subject)
        if limits is None:
            raise Unfinished(_NO_CLOSER)
        return SubgameBounds(subgames, (mpq(min(0, *limits)), mpq(max(0, *limits))), self._near)


def _valued(valuation: SubgameBounds, budget: Budget) -> Equilibrium:
    valuation.finish(budget)
    subgames, (mine, theirs) = valuation.subgames, valuation.plans
    unended: Mapping[str, Number] = {}
    if subgames.is_complete and (subgames.meets(FAULTY) or subgames.meets(STUCK)):
        with budget.turn(inf):
            followed = Sequential(subgames, lambda game, part: [part.outcomes((mine[game], theirs[game]))])
            unended = followed.unended(budget)
    low, high = map(number, valuation.bounds)
    return Equilibrium(low, high, subgames, partial(_plan, valuation), tuple(sorted(valuation.methods)), unended)


def _plan(valuation: SubgameBounds, side: int, game: int) -> Plan:
    return valuation.plans[side][game]


class EquilibriumSearch:
    """One question. Bounds no further apart than `tolerance` will do."""

    def __init__(self, seating: Seating, subject: Expr, tolerance: Number | None, budget: Budget) -> None:
        self.seating, self.subject, self._near, tuning = seating, subject, mpq(tolerance or ZERO), budget.tuning
        self.orders = [_Order(seating, subject, self._near, leader) for leader in (0, 1)]
        self._exact = Search("solving", self._solve, tuning.question_turn, head_start=tuning.before_bounds)
        self._bounding = Search("bounding", self._bound, tuning.question_turn, tuning.secret_bounding)
        self._portfolio = Portfolio([self._exact, self._bounding])
        self._solved: list[Equilibrium] = []
        self._short: list[SubgameBounds] = []
        self._ends: list[mpq] = []
        self._edges = 0.0  # of the last tree that was cut short

    def advance(self, budget: Budget) -> Equilibrium | None:
        """None if there is no set-up. Raises NoValue, or Unfinished: a Between, where bounds are proved."""
        try:
            return self._portfolio.first(budget)
        except Unfinished as stop:
            self._note([each.valuation for each in self._wanted() if each.valuation])
            reason = with_memory_named((self._exact.stop or stop).reason, [stop])
            raise Between(reason, *map(number, self._ends)) if self._ends else Unfinished(reason) from None

    def _wanted(self) -> list[_Order]:
        return self.orders[: 2 if self.seating.at_once else 1]

    def _note(self, valuations: list[SubgameBounds]) -> None:
        """Where both sides can move, the value has to be that of either order, so the bounds of each hold."""
        for low, high in (each.bounds for each in valuations):
            self._ends = [max([low, *self._ends[:1]]), min([high, *self._ends[1:]])]
        if self._ends and self._ends[0] > self._ends[1] and self.seating.at_once:
            raise self.seating.at_once

    def _together(self, found: list[Equilibrium]) -> Equilibrium:
        """To move first in secret can only give something away, so all other orders lie between these."""
        low, high = min(each.low for each in found), max(each.high for each in found)
        if self.seating.at_once and max(each.low for each in found) > min(each.high for each in found):
            raise self.seating.at_once
        return replace(found[0], low=low, high=high)

    def trees(self, budget: Budget) -> list[Subgames]:
        """The whole tree for each order that is wanted; none if there is no set-up."""
        self.seating.listing.explore(budget)
        if not self.seating.listing.openings:
            return []
        self.seating.sides(budget)
        return [each.subgames(budget) for each in self._wanted()]

    def _solve(self, budget: Budget) -> Equilibrium | None:
        if not self.trees(budget):
            return None
        for order in self._wanted()[len(self._solved) :]:
            self._solved.append(order.solve(budget))
        return self._together(self._solved)

    def _bound(self, budget: Budget) -> Equilibrium | None:
        seating, listing = self.seating, self.seating.listing
        if not listing.has_starts:
            if self._exact not in self._portfolio.open:
                raise Unfinished(_NO_CLOSER)
            budget.pause()
        if not listing.complete and len(listing.rulebook.sides) > 2:
            with budget.allowance(budget.tuning.seeking_sides):
                seek_third_side(listing, seating.player, budget)
        seating.sides(budget)
        if self.orders[0].valuation:  # which has bounds of its own
            raise Unfinished(_NO_CLOSER)
        # A tree that is slow to solve is given up for the next, once that would be four times as large.
        if (edges := (self._bounding.dealt + budget.left) / _BOUNDING_WORK) > 4 * self._edges or not self._short:
            self._short.clear()
            with budget.turn(inf):
                self._short, self._edges = [each.cut_short(edges, budget) for each in self._wanted()], edges
        try:
            found = self._together([_valued(each, budget) for each in self._short])
        finally:
            self._note(self._short)
        if listing.complete and found.high - found.low <= self._near:
            return found
        if self._exact not in self._portfolio.open and all(each.subgames.forest.is_grown for each in self._short):
            raise Unfinished(_NO_CLOSER)
        self._short.clear()
        return budget.pause()
