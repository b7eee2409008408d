"""Planning by policy and bound: best play for a rulebook whose turn is one expansion.

Each question gives ever better answers, in passes: a quick one, and then fuller ones for as long as any step of a pass
runs out of work. Whoever asks can stop between any two answers.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice

from ....model.expressions import Expr
from ....model.interpreter import Values
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.source import InternalError
from ....model.values import Number, tidy
from ....model.witness import Line, Move
from .best_case import best_routes
from .campaign import Region
from .exact import BackwardInduction, Weigh, at_worst, is_small, on_average
from .improve import improved
from .mean_bound import mean_bounds
from .policy import Policy, following, prospects, step_by_step
from .reach_bound import Hurdles
from .relaxation import Known, Relaxations, RelaxedOptima, Toll, tolls_of
from .sieges import Sieges, best_case, fair, worst_case
from .view import SetView

BY_REGIONS = "a search of the connected sets of spaces"
_BY_EVERY_STEP = "weighing every step from every set of spaces"
_BY_PRICES = "pricing each space at the pieces that it is expected to need"
_BY_HURDLES = "the fewest pieces and the least risk with which the target can be reached"
_PARTS = 9  # of a piece, in which expected prices are counted
_EXACT_WORK = 20  # times that of a region search
Payoff = Callable[[int], int]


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

    value: Number  # exactly what following `move` is worth
    bound: Number  # no way to play is worth more
    move: Callable[[Values], Move]  # what to do, without its roll, in an unended situation that the plan can reach
    method: str

    def __post_init__(self) -> None:
        if self.value > self.bound:
            raise InternalError(f"A way to expand is worth {self.value}, though none was to beat {self.bound}.")


class Planner:
    """Raises Unfinished, with the reason, where the expansion cannot be seen as a set."""

    def __init__(self, rulebook: Rulebook, setup: Values, score: Expr, budget: Budget) -> None:
        self.view = SetView(rulebook, setup, score, budget)
        self._campaign = self.view.campaign
        self._fair = Sieges(self._campaign, fair)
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
        exact = self._exact(int, at_worst)
        for relaxed, _ in self._passes(budget):
            yield (plan := self._certain(relaxed))
            if plan.value == plan.bound:
                return
            if best := exact(relaxed):
                yield best
                return

    def mean(self, budget: Budget) -> Iterator[Plan]:
        return self._improving(int, _BY_PRICES, self._mean_bounds, 2, budget)

    def reach(self, target: Number, budget: Budget) -> Iterator[Plan]:
        """For the best chance to score `target` or more."""

        def settled(relaxed: Relaxations) -> Plan | None:
            is_met = self._campaign.score(self._campaign.start) >= target
            if is_met or self._highest(relaxed).bound < target:
                return self._plan(following(self._campaign.start, []), int(is_met), int(is_met), BY_REGIONS)
            certain = self._certain(relaxed)
            return replace(certain, value=1, bound=1) if certain.value >= target else None

        def bounds(relaxed: Relaxations) -> Iterator[tuple[Fraction, list[Region]]]:
            course, bound = Hurdles(relaxed, target), Fraction(1)
            yield bound, self._aims(relaxed).regions
            for bound in course.bounds():
                yield bound, []
            yield bound, [*course.regions, *course.near_misses()]
            yield from ((bound, regions) for _, regions in self._mean_bounds(relaxed))

        return self._improving(lambda score: int(score >= target), _BY_HURDLES, bounds, 1, budget, settled)

    def _improving(
        self,
        payoff: Payoff,
        method: str,
        bounds: Callable[[Relaxations], Iterable[tuple[Fraction, list[Region]]]],
        quick: int,
        budget: Budget,
        settled: Callable[[Relaxations], Plan | None] = lambda _: None,
    ) -> Iterator[Plan]:
        """`bounds` gives each with regions to aim for. The quick pass takes `quick` of them, and polishes no policy."""
        exact, plan = self._exact(payoff, on_average), None
        for relaxed, is_quick in self._passes(budget):
            if best := settled(relaxed) or exact(relaxed):
                yield best
                return
            regions, limits = [], []
            for bound, more in islice(bounds(relaxed), quick if is_quick else None):
                regions += more
                limits.append(tidy(bound))
                if plan:
                    yield (plan := replace(plan, bound=min(plan.bound, *limits)))
            regions += self._highest(relaxed).regions
            policy = relaxed.limited(partial(improved, self._fair, payoff, regions), 0 if is_quick else 1)
            new = self._plan(policy, prospects(self._campaign, policy).worth(payoff), min(limits), method)
            yield (plan := replace(max(new, plan or new, key=lambda each: each.value), bound=(plan or new).bound))
            if plan.value == plan.bound:
                return

    def _mean_bounds(self, relaxed: Relaxations) -> Iterator[tuple[Fraction, list[Region]]]:
        campaign, highest, aims = self._campaign, self._highest(relaxed), self._aims(relaxed)
        yield Fraction(highest.bound), aims.regions
        gain = max((found.score for found in aims.found), default=highest.bound) - campaign.score(campaign.start)
        yield from mean_bounds(relaxed, Fraction(gain, max(1, campaign.pieces)))

    def _certain(self, relaxed: Relaxations) -> Plan:
        campaign, sieges = self._campaign, Sieges(self._campaign, worst_case)
        result = relaxed.best(tolls_of(campaign, worst_case), campaign.pieces)
        policy = following(campaign.start, sieges.route(result.regions[0]) if result.found else [])
        return self._plan(policy, min(prospects(campaign, policy).scores), result.bound, BY_REGIONS, sieges)

    @cached_property
    def _is_small(self) -> bool:
        return is_small(self._campaign)

    def _exact(self, payoff: Payoff, weigh: Weigh) -> Callable[[Relaxations], Plan | None]:
        play = BackwardInduction(self._campaign, payoff, weigh)

        def step(budget: Budget) -> Plan | None:
            try:
                worth = tidy(play.worth(budget))
            except Unfinished:
                self._is_small = not budget.left
                return None
            return Plan(worth, worth, partial(self.view.move, play.step), _BY_EVERY_STEP)

        return lambda relaxed: relaxed.limited(step, _EXACT_WORK) if self._is_small else None

    def _highest(self, relaxed: Relaxations) -> RelaxedOptima:
        return relaxed.best(tolls_of(self._campaign, best_case), self._campaign.pieces)

    def _aims(self, relaxed: Relaxations) -> RelaxedOptima:
        """The best regions that average dice would pay for."""
        tolls = tolls_of(self._campaign, fair, lambda space, origin, price: Toll(round(price * _PARTS)))
        return relaxed.best(tolls, self._campaign.pieces * _PARTS)

    def _plan(self, policy: Policy, value: Number, bound: Number, method: str, sieges: Sieges | None = None) -> Plan:
        advice = step_by_step(policy, sieges or self._fair)
        return Plan(tidy(value), tidy(bound), partial(self.view.move, advice), method)
