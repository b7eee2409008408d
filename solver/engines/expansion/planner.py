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
from .abstraction.view import SetView
from .and_or import Aim
from .anytime import BY_REGIONS, Anytime, FirstStep
from .best_case import best_routes
from .bounds.prices import average_case, best_case, worst_case
from .bounds.regions import RegionBounds, RegionSearches, RelaxedOptima, Toll, tolls_of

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
class SetPlan:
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
        self._mdp = self.view.mdp
        self._by_aim: dict[Aim, Anytime] = {}
        self._lacking: int | None = None
        self._known: RegionSearches = {}

    def _passes(self, budget: Budget) -> Iterator[tuple[RegionBounds, bool]]:
        """Each with whether it is the quick one."""
        yield RegionBounds(self._mdp, budget, budget.tuning.quick_planning, self._known), True
        work, cut = budget.tuning.planning, True
        while cut and budget.left:
            yield (relaxed := RegionBounds(self._mdp, budget, work, self._known)), False
            work, cut = 4 * work, relaxed.cut

    def lines(self, count: int, budget: Budget) -> Iterator[Lines]:
        """With the dice at their kindest; of lines that score the same, the likeliest first."""
        for relaxed, is_quick in self._passes(budget):
            routes, optima, proved = best_routes(relaxed, count)
            yield Lines(tuple(self.view.line(route.steps) for route in routes), optima.bound, proved, optima.proved)
            if not relaxed.cut or (optima.proved and not is_quick):
                return

    def certain(self, budget: Budget) -> Iterator[SetPlan]:
        """For the highest score that no dice can spoil."""
        anytime = self._anytime(Aim(is_worst=True), budget)
        for relaxed, _ in self._passes(budget):
            safest = self._safest(relaxed)
            anytime.limit(safest.bound, BY_REGIONS)
            anytime.aim_for(safest.regions, True, budget)
            if not anytime.is_over:
                anytime.search_for(relaxed.work, budget)
            yield self._plan(anytime)
            if anytime.is_over:
                return

    def mean(self, budget: Budget) -> Iterator[SetPlan]:
        return self._plans(Aim(), budget)

    def reach(self, target: Number, budget: Budget) -> Iterator[SetPlan]:
        """For the best chance to score `target` or more."""
        return self._plans(Aim(ceil(target)), budget)

    def _plans(self, aim: Aim, budget: Budget) -> Iterator[SetPlan]:
        anytime = self._anytime(aim, budget)
        yield from (self._plan(anytime) for _ in self._work_on(anytime, aim, budget))
        is_within_reach = anytime.is_solved or self._pieces_too_many(budget) <= _WITHIN_REACH
        yield self._plan(anytime, first := anytime.first_steps(is_within_reach, budget))
        if is_within_reach and not anytime.is_over:
            yield from (self._plan(anytime, first) for _ in anytime.searching(inf, budget))
            yield self._plan(anytime, anytime.first_steps(True, budget))

    def _work_on(self, anytime: Anytime, aim: Aim, budget: Budget) -> Iterator[None]:
        tuning = budget.tuning
        anytime.search_for(tuning.quick_planning, budget)
        for relaxed, is_quick in self._passes(budget) if not anytime.is_over else ():
            highest = relaxed.best(tolls_of(self._mdp, best_case), self._mdp.pieces)
            anytime.limit(highest.bound if aim.target is None else int(highest.bound >= aim.target), BY_REGIONS)
            regions = highest.regions + (self._likely(relaxed).regions + self._safest(relaxed).regions) * is_quick
            anytime.aim_for(regions, True, budget)
            yield
            if anytime.is_over or not is_quick:
                break
        else:
            yield
            return
        if not anytime.is_over and self._pieces_too_many(budget) <= _NEAR:
            yield from anytime.searching(6 * tuning.planning, budget)
        elif aim.target is not None:  # which may be easy; the mean has just failed with as much work and fewer pieces
            yield from anytime.searching(tuning.planning / 4, budget)
        if not anytime.is_over:
            yield from anytime.tallying(highest.bound, budget)

    def _pieces_too_many(self, budget: Budget) -> int:
        """For a first look to solve the mean from the start."""
        if self._lacking is None:
            mdp, search = self._mdp, self._anytime(Aim(), budget).search
            self._lacking = mdp.pieces
            with budget.allowance(budget.tuning.planning / 4):
                while self._lacking:
                    search.solve(search.situation(mdp.start, (), mdp.pieces - self._lacking + 1), budget)
                    self._lacking -= 1
        return self._lacking

    def _anytime(self, aim: Aim, budget: Budget) -> Anytime:
        if aim not in self._by_aim:
            self._by_aim[aim] = Anytime(self._mdp, aim, budget)
        return self._by_aim[aim]

    def _safest(self, relaxed: RegionBounds) -> RelaxedOptima:
        return relaxed.best(tolls_of(self._mdp, worst_case), self._mdp.pieces)

    def _likely(self, relaxed: RegionBounds) -> RelaxedOptima:
        """The best regions that average dice would pay for."""
        tolls = tolls_of(self._mdp, average_case, lambda space, origin, price: Toll(round(price * _PARTS)))
        return relaxed.best(tolls, self._mdp.pieces * _PARTS)

    def _plan(self, anytime: Anytime, first: Sequence[FirstStep] = ()) -> SetPlan:
        view, policy, bound, start = self.view, anytime.policy, anytime.bound, self._mdp.start
        situation = anytime.search.situation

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
        return SetPlan(policy.worth, bound, advice, anytime.method, list(distinct.values()))
