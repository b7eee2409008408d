"""Anytime search on one question, from both sides: local search for better policies, and closer bounds on them all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from math import comb
from typing import NamedTuple

from ....model.limits import Budget, Unfinished
from ....model.values import Number
from ..region.problem import TooLarge
from .abstraction.mdp import Region, SetMdp, StepClass
from .and_or import Aim, AndOrSearch, SetPolicy, Situation
from .bounds.prices import average_case, worst_case
from .bounds.tally_bound import TallyBound
from .macros import Macros

BY_REGIONS = "a search of the connected sets of spaces"
BY_EVERY_STEP = "a search of every step that could be the best"
BY_TALLIES = "an easier game, in which any attack is always on offer and the best region of those attacks is scored"
_BOARDS = 100_000  # in a family near a policy
_ON_ROUTES = 1_000_000  # about the most boards on the way to the regions
_MOST_ROUNDS = 8
_STARTS = 12
_ALIKE = 2  # routes that differ in no more spaces than this lead to much the same policy
_LONGEST_ENDGAME = 6


class FirstStep(NamedTuple):
    step: StepClass
    low: Number  # can be had after it
    high: Number


class Anytime:
    """`policy` and `bound` are the best so far. Each method that yields does so after a bounded amount of work."""

    def __init__(self, mdp: SetMdp, aim: Aim, budget: Budget) -> None:
        self._mdp, self._aim = mdp, aim
        self._macros = Macros(mdp, worst_case if aim.is_worst else average_case)
        self._routes: dict[Sequence[int], None] = {}
        self.search = search = AndOrSearch(mdp, aim, budget)
        self.policy: SetPolicy = search.policy(search.start, budget)
        self.bound, self.method = search.known(search.start).high, BY_EVERY_STEP
        self.is_solved = False

    @property
    def is_over(self) -> bool:
        return self.is_solved or self.policy.worth == self.bound

    def limit(self, bound: Number, method: str) -> None:
        if bound < self.bound:
            self.bound, self.method = bound, method

    def aim_for(self, regions: Iterable[Region], is_quick: bool, budget: Budget) -> None:
        for region in regions:
            budget.spent += 60 * region.spaces.bit_count()
            self._routes[tuple(macro.space for macro in self._macros.route(region))] = None
        with budget.allowance(budget.tuning.planning):
            self._improve(self.search.start, is_quick, budget)
        self._note(budget)

    def search_for(self, work: float, budget: Budget) -> None:
        with budget.allowance(work):
            self.search.solve(self.search.start, budget)
        self._note(budget)

    def searching(self, work: float, budget: Budget) -> Iterator[None]:
        while work > 0 and not (self.is_over or self.search.is_full):
            budget.spend()
            self.search_for(budget.tuning.planning / 4, budget)
            work -= budget.tuning.planning / 4
            yield

    def tallying(self, highest: int, budget: Budget) -> Iterator[None]:
        """The regions that it meets lead to better policies, more so as it goes on."""
        regions: list[Region] = []
        due = budget.spent + budget.tuning.planning / 2
        with suppress(TooLarge), budget.up_to_its_limits():
            for bound, more in TallyBound(self._mdp, self._aim.target, highest, budget).bounds(
                self.search.payoffs, budget
            ):
                self.limit(self.search.number(bound), BY_TALLIES)
                regions += more
                if budget.spent >= due:
                    self.aim_for(regions, True, budget)
                    regions, due = [], budget.spent + budget.tuning.planning
                yield
                if self.is_over:
                    return
        self.aim_for(regions, True, budget)
        yield
        yield from self._multi_start(budget)
        self.aim_for((), False, budget)
        yield

    def first_steps(self, is_within_reach: bool, budget: Budget) -> list[FirstStep]:
        """Exactly, as far as an allowance goes. Beyond that, by the best policy that is found after each."""
        search, mdp = self.search, self._mdp
        steps = [step for step in mdp.steps if mdp.is_open_at_first(step)]
        share = budget.tuning.first_moves / max(len(steps), 1)

        def worths(situation: Situation, work: float) -> tuple[Number, Number]:
            if not search.known(situation).is_solved:
                with budget.allowance(work / 2):
                    self._improve(situation, True, budget)
            with budget.allowance(work * is_within_reach):
                search.solve(situation, budget)
            policy, bound = self._valued(situation, budget)
            return policy.worth, bound

        found = []
        for step in steps:
            after = [search.situation(*mdp.after_first(step, result)) for result in step.results]
            lows, highs = zip(*(worths(each, share) for each in after), strict=True)
            weigh: Callable[[Sequence[Number]], Number] = min if self._aim.is_worst else step.mean
            found.append(FirstStep(step, weigh(lows), weigh(highs)))
            budget.spend()
        self._note(budget)
        return found

    def _multi_start(self, budget: Budget) -> Iterator[None]:
        """Improves on the best few routes, each by itself, since one that starts behind may end ahead."""
        trial, policies, ends = AndOrSearch(self._mdp, self._aim, budget), [], list[set[int]]()

        def worth(route: Sequence[int]) -> Number:
            trial.forget()
            with budget.allowance(budget.tuning.quick_planning):
                trial.follow(trial.start, [route], 2, budget)
            return trial.known(trial.start).low

        for route in sorted(self._routes, key=worth, reverse=True):
            if len(ends) < _STARTS and all(len(end ^ {*route}) > _ALIKE for end in ends):
                ends.append({*route})
                worth(route)
                with budget.allowance(budget.tuning.planning / 16):
                    for _ in range(_MOST_ROUNDS // 2):
                        trial.search_nearby(trial.start, _BOARDS // 4, budget)
                policies.append(trial.policy(trial.start, budget))
                yield
        with budget.allowance(budget.tuning.planning):
            self.search.adopt(policies, budget)

    def _improve(self, situation: Situation, is_quick: bool, budget: Budget) -> None:
        search, routes = self.search, list(self._routes)
        longest = max(map(len, routes), default=0)
        most = _ON_ROUTES // (20 if is_quick else 1)
        skips = max((count for count in range(5) if len(routes) * comb(longest, count + 1) <= most), default=0)
        search.follow(situation, routes, skips, budget)
        for number in range(2 if is_quick else _MOST_ROUNDS):
            before = search.known(situation).low
            if not is_quick:
                with budget.allowance(budget.tuning.planning / 20):
                    search.endgames(situation, min(number + 3, _LONGEST_ENDGAME), budget)
            search.search_nearby(situation, _BOARDS // (5 if is_quick else 1), budget)
            if search.known(situation).low == before and number >= 2:
                return

    def _note(self, budget: Budget) -> None:
        if not self.is_solved:
            policy, bound = self._valued(self.search.start, budget)
            self.is_solved = self.search.known(self.search.start).is_solved
            self.policy = max(policy, self.policy, key=lambda each: each.worth)
            self.limit(bound, BY_EVERY_STEP)

    def _valued(self, situation: Situation, budget: Budget) -> tuple[SetPolicy, Number]:
        known = self.search.known(situation)
        if known.is_solved:
            with suppress(Unfinished):  # too many steps are about as good as the best
                return (best := self.search.policy(situation, budget, is_solved=True)), best.worth
        return self.search.policy(situation, budget), known.high
