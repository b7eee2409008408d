"""Planning by policy and bound: best play for a rulebook whose turn is one expansion."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial

from ....model.expressions import Expr
from ....model.interpreter import Values
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.source import InternalError
from ....model.values import Number, tidy
from ..stochastic.plans import Lines, Plan, Planner
from .best_case import best_routes
from .campaign import Region
from .exact import BackwardInduction, Weigh, at_worst, is_small, on_average
from .improve import improved
from .mean_bound import mean_bound
from .policy import Policy, following, prospects, step_by_step
from .reach_bound import Hurdles, chance_to_clear
from .relaxation import RelaxedOptima, Toll, search, tolls_of
from .sieges import Sieges, best_case, fair, worst_case
from .view import SetView

_PARTS = 9  # of a piece, in which expected prices are counted
_BY_REGIONS = "a search of the connected sets of spaces"
_BY_EVERY_STEP = "weighing every step from every set of spaces"


def planner(rulebook: Rulebook, setup: Values, score: Expr, budget: Budget) -> Planner:
    """Raises Unfinished, with the reason, where the expansion cannot be seen as a set."""
    return _Planner(SetView(rulebook, setup, score, budget))


class _Planner:
    def __init__(self, view: SetView) -> None:
        self._view = view
        self._campaign = view.campaign
        self._fair = Sieges(view.campaign, fair)
        self._best_case: RelaxedOptima | None = None
        self._worthwhile: list[Region] = []  # what the search for the best mean came upon

    def lines(self, count: int, budget: Budget) -> Lines:
        routes, self._best_case, proved = best_routes(self._campaign, count, budget)
        return Lines(
            tuple(map(self._view.line, routes)), self._best_case.bound, proved, _BY_REGIONS, self._best_case.proved
        )

    def certain(self, budget: Budget) -> Plan:
        campaign = self._campaign
        result = search(campaign, tolls_of(campaign, worst_case), campaign.pieces, budget.share(0.7))
        sieges = Sieges(campaign, worst_case)
        policy = following(campaign.start, sieges.route(result.found[0].region) if result.found else [])
        plan = self._plan(policy, min(prospects(campaign, policy).scores), result.bound, _BY_REGIONS, sieges)
        return plan if plan.value == plan.bound else self._exact(int, at_worst, budget) or plan

    def mean(self, budget: Budget) -> Plan:
        if plan := self._exact(int, on_average, budget.share(0.5)):
            return plan
        campaign = self._campaign
        highest = self._highest(budget.share(0.15))
        aims = self._aims(budget.share(0.2))
        gain = max((found.score for found in aims.found), default=highest.bound) - campaign.score(campaign.start)
        bound, met = mean_bound(campaign, Fraction(gain, max(1, campaign.pieces)), budget.share(0.6))
        self._worthwhile = [*_regions(aims), *met]
        policy = improved(self._fair, int, [*self._worthwhile, *_regions(highest)], budget.share(0.8))
        method = "pricing each space at the pieces that it is expected to need"
        return self._plan(policy, prospects(campaign, policy).worth(int), min(bound, Fraction(highest.bound)), method)

    def reach(self, target: Number, budget: Budget) -> Plan:
        campaign = self._campaign

        def reached(score: int) -> int:
            return int(score >= target)

        highest = self._highest(budget.share(0.2))
        if not reached(highest.bound) or reached(campaign.score(campaign.start)):
            settled = reached(highest.bound)
            return self._plan(following(campaign.start, []), settled, settled, _BY_REGIONS)
        certain = self.certain(budget.share(0.1))
        if certain.value >= target:
            return Plan(1, 1, certain.move, certain.method)
        if plan := self._exact(reached, on_average, budget.share(0.5)):
            return plan
        course = Hurdles(campaign, target)
        hurdles = course.find(budget.share(0.5))
        bound = chance_to_clear(campaign, hurdles)
        regions = [*course.regions, *course.near_misses(hurdles, budget.share(0.4)), *self._worthwhile]
        policy = improved(self._fair, reached, [*regions, *_regions(highest)], budget.share(0.8))
        method = "the fewest pieces and the least risk with which the target can be reached"
        return self._plan(policy, prospects(campaign, policy).worth(reached), bound, method)

    @cached_property
    def _is_small(self) -> bool:
        return is_small(self._campaign)

    def _exact(self, payoff: Callable[[int], int], weigh: Weigh, budget: Budget) -> Plan | None:
        if not self._is_small:
            return None
        try:
            play = BackwardInduction(self._campaign, payoff, weigh, budget)
        except Unfinished:
            self._is_small = False
            return None
        return Plan(tidy(play.worth), tidy(play.worth), partial(self._view.move, play.step), _BY_EVERY_STEP)

    def _highest(self, budget: Budget) -> RelaxedOptima:
        if self._best_case is None:
            self._best_case = search(self._campaign, tolls_of(self._campaign, best_case), self._campaign.pieces, budget)
        return self._best_case

    def _aims(self, budget: Budget) -> RelaxedOptima:
        """The best regions that average dice would pay for."""
        tolls = tolls_of(self._campaign, fair, lambda space, origin, price: Toll(round(price * _PARTS)))
        return search(self._campaign, tolls, self._campaign.pieces * _PARTS, budget)

    def _plan(self, policy: Policy, value: Number, bound: Number, method: str, sieges: Sieges | None = None) -> Plan:
        if value > bound:
            raise InternalError(
                f"A way to expand is worth {value}, although nothing was to be worth more than {bound}."
            )
        return Plan(
            tidy(value), tidy(bound), partial(self._view.move, step_by_step(policy, sieges or self._fair)), method
        )


def _regions(result: RelaxedOptima) -> list[Region]:
    return [found.region for found in result.found]
