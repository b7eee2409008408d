"""Best play for a rulebook whose turn is one expansion.

Each question gives ever better answers, and whoever asks can stop between any two.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, inf

from ....model.expressions import Expr
from ....model.interpreter import Values
from ....model.limits import Budget
from ....model.rulebook import Rulebook
from ....model.source import InternalError
from ....model.values import Number
from ....model.witness import Line, Move
from ..stochastic.best_play import number
from .best_case import best_routes
from .closing import BY_REGIONS, Closing, FirstStep
from .relaxation import Known, Relaxations, RelaxedOptima, Toll, tolls_of
from .search import Aim
from .sieges import best_case, fair, worst_case
from .view import SetView

_PARTS = 9  # of a piece, in which expected prices are counted
# Each piece takes several times the work. So many more than a first look solves are likely to be solved, or may be.
_NEAR, _WITHIN_REACH = 3, 5


@dataclass(frozen=True)
class Lines:
    """The highest-scoring lines of play, best first. Each runs until play ends, and each ends differently."""

    lines: tuple[Line, ...]
    bound: int  # no line scores more than this
    proved: bool  # no line that was left out scores more than the last one here
    searched: bool  # more work would not help


@dataclass(frozen=True)
class Plan:
    """A way to play. It is proved to be the best where `value` equals `bound`."""

    value: Number  # exactly what following `advice` is worth
    bound: Number  # no way to play is worth more
    advice: Callable[[Values], tuple[Move, Number] | None]  # for an unended situation that the plan can reach
    method: str
    first: Sequence[tuple[Move, Number, Number]] = ()  # each with what can be had after it, and a bound

    def __post_init__(self) -> None:
        if self.value > self.bound:
            raise InternalError(f"A way to expand is worth {self.value}, though none was to beat {self.bound}.")


class Planner:
    """Raises Unfinished, with the reason, where the expansion cannot be seen as a set."""

    def __init__(self, rulebook: Rulebook, setup: Values, score: Expr, budget: Budget) -> None:
        self.view = SetView(rulebook, setup, score, budget)
        self._campaign = self.view.campaign
        self._closings: dict[Aim, Closing] = {}
        self._lacking: int | None = None
        self._known: Known = {}

    def _passes(self, budget: Budget) -> Iterator[tuple[Relaxations, bool]]:
        """Each with whether it is the quick one."""
        yield Relaxations(self._campaign, budget, budget.tuning.quick_planning, self._known), True
        work, cut = budget.tuning.planning, True
        while cut and budget.left:
            yield (relaxed := Relaxations(self._campaign, budget, work, self._known)), False
            work, cut = 4 * work, relaxed.cut

    def lines(self, count: int, budget: Budget) -> Iterator[Lines]:
        """With the dice at their kindest; of lines that score the same, the likeliest first."""
        for relaxed, is_quick in self._passes(budget):
            routes, optima, proved = best_routes(relaxed, count)
            yield Lines(tuple(map(self.view.line, routes)), optima.bound, proved, optima.proved)
            if not relaxed.cut or (optima.proved and not is_quick):
                return

    def certain(self, budget: Budget) -> Iterator[Plan]:
        """For the highest score that no dice can spoil."""
        closing = self._closing(Aim(is_worst=True), budget)
        for relaxed, _ in self._passes(budget):
            safest = self._safest(relaxed)
            closing.limit(safest.bound, BY_REGIONS)
            closing.aim_for(safest.regions, True, budget)
            if not closing.is_over:
                closing.search_for(relaxed.work, budget)
            yield self._plan(closing)
            if closing.is_over:
                return

    def mean(self, budget: Budget) -> Iterator[Plan]:
        return self._plans(Aim(), budget)

    def reach(self, target: Number, budget: Budget) -> Iterator[Plan]:
        """For the best chance to score `target` or more."""
        return self._plans(Aim(ceil(target)), budget)

    def _plans(self, aim: Aim, budget: Budget) -> Iterator[Plan]:
        closing = self._closing(aim, budget)
        yield from (self._plan(closing) for _ in self._work_on(closing, aim, budget))
        is_within_reach = closing.is_solved or self._pieces_too_many(budget) <= _WITHIN_REACH
        yield self._plan(closing, first := closing.first_steps(is_within_reach, budget))
        if is_within_reach and not closing.is_over:
            yield from (self._plan(closing, first) for _ in closing.searching(inf, budget))
            yield self._plan(closing, closing.first_steps(True, budget))

    def _work_on(self, closing: Closing, aim: Aim, budget: Budget) -> Iterator[None]:
        tuning = budget.tuning
        closing.search_for(tuning.quick_planning, budget)
        for relaxed, is_quick in self._passes(budget) if not closing.is_over else ():
            highest = relaxed.best(tolls_of(self._campaign, best_case), self._campaign.pieces)
            closing.limit(highest.bound if aim.target is None else int(highest.bound >= aim.target), BY_REGIONS)
            regions = highest.regions + (self._likely(relaxed).regions + self._safest(relaxed).regions) * is_quick
            closing.aim_for(regions, True, budget)
            yield
            if closing.is_over or not is_quick:
                break
        else:
            yield
            return
        if not closing.is_over and self._pieces_too_many(budget) <= _NEAR:
            yield from closing.searching(6 * tuning.planning, budget)
        elif aim.target is not None:  # which may be easy; the mean has just failed with as much work and fewer pieces
            yield from closing.searching(tuning.planning / 4, budget)
        if not closing.is_over:
            yield from closing.tallying(highest.bound, budget)

    def _pieces_too_many(self, budget: Budget) -> int:
        """For a first look to solve the mean from the start."""
        if self._lacking is None:
            campaign, search = self._campaign, self._closing(Aim(), budget).search
            self._lacking = campaign.pieces
            with budget.allowance(budget.tuning.planning / 4):
                while self._lacking:
                    search.solve(search.situation(campaign.start, (), campaign.pieces - self._lacking + 1), budget)
                    self._lacking -= 1
        return self._lacking

    def _closing(self, aim: Aim, budget: Budget) -> Closing:
        if aim not in self._closings:
            self._closings[aim] = Closing(self._campaign, aim, budget)
        return self._closings[aim]

    def _safest(self, relaxed: Relaxations) -> RelaxedOptima:
        return relaxed.best(tolls_of(self._campaign, worst_case), self._campaign.pieces)

    def _likely(self, relaxed: Relaxations) -> RelaxedOptima:
        """The best regions that average dice would pay for."""
        tolls = tolls_of(self._campaign, fair, lambda space, origin, price: Toll(round(price * _PARTS)))
        return relaxed.best(tolls, self._campaign.pieces * _PARTS)

    def _plan(self, closing: Closing, first: Sequence[FirstStep] = ()) -> Plan:
        view, policy, bound, start = self.view, closing.policy, closing.bound, self._campaign.start
        situation = closing.search.situation

        def advice(values: Values) -> tuple[Move, Number] | None:
            standing = view.standing(values)
            found = policy.steps.get(situation(*standing)) if standing else None
            return (view.move(found[0], standing[0]), number(found[1])) if found and standing else None

        moves = [
            (view.step(step.space, way), low, min(high, bound))
            for step, low, high in first
            for way in step.ways
            if way.is_open(start)
        ]
        distinct = {tuple(each[0].pick.values()): each for each in sorted(moves, key=lambda each: each[1])}
        return Plan(policy.worth, bound, advice, closing.method, list(distinct.values()))
