"""The mean, the chance and the certain score by the native engines of `check`: listing and solving, or alpha-beta."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import floor, inf

from ...model import expressions as e
from ...model.claims import Claim
from ...model.limits import Budget, Unfinished
from ...model.tuning import Tuning
from ...model.values import Number
from ...solver.analysis.intervals import limits_of
from ...solver.answers import TOO_MANY
from ...solver.engines.native.solved import Solved
from ...solver.engines.stochastic.bounds import Between
from ...solver.engines.stochastic.unfolding import StallingPays
from ...solver.in_play import InPlay
from ...solver.portfolio import Portfolio, Search, Steps, patiently, resumable
from ..claims.odds import Expectation, solved_natively
from ..plans.policy import Policy
from .faults import Faults
from .plans import MOST_DECISIONS, telling_of
from .question import Question
from .results import Answer
from .standing import Standing

_ROUGHLY = Fraction(1, 10**6)  # is quick where play loops, and comes with a policy


class Compiled:
    """`play` is for the question's rulebook, held to the position. `share` scales the weight of listing."""

    def __init__(
        self, question: Question, play: InPlay, standing: Standing, faults: Faults, share: Callable[[], float]
    ) -> None:
        self._question, self._play, self._standing, self._faults, self._share = question, play, standing, faults, share
        self._has_dice = bool(play.rulebook.dice) or any(each.rolls for each in play.rulebook.actions.values())
        self.has_mean = False  # or a stall that pays; either shows that the certain score has a value
        self._is_searched = False  # whether alpha-beta gave the mean

    def searches(self, name: str, tuning: Tuning) -> Iterator[Search[None]]:
        subject = self._question.score if name == "mean" else e.Not(e.Not(self._question.goal or e.TRUE))
        for rough, exact in zip(
            *(self._valuations(name, subject, each, tuning) for each in (_ROUGHLY, None)), strict=True
        ):
            search = Search[None](rough.name, lambda _: None, rough.first_turn, rough.weight)
            search.advance = partial(self._advance, name, search, [rough, exact])
            yield search

    def _valuations(
        self, name: str, subject: e.Expr, tolerance: Fraction | None, tuning: Tuning
    ) -> Iterator[Search[Expectation]]:
        play, claim = self._play, Claim("mean", subject, player=self._question.player, tolerance=tolerance, id="best")

        def conclude(solved: Solved) -> Expectation:
            found = solved_natively(solved, telling_of(self._question, name), MOST_DECISIONS)
            # A goal that is never out of reach is met in the end, though bounds from below never quite come to 1.
            is_sure = name == "certain" and solved.is_always_ahead()
            return replace(found, value=1) if is_sure else found

        return play.native.valuations(play.rulebook, subject, claim, play.reaches, conclude, tuning)

    def _advance(self, name: str, search: Search[None], stages: list[Search[Expectation]], budget: Budget) -> None:
        while stages and self._standing.is_open(name):
            try:
                found = stages[0].advance(budget)
            except Between as known:
                between = Answer("unknown", known.low, known.high, reason=known.reason)
                self._standing.offer(name, between, may_stall=self._question.player is not None)
                raise
            except StallingPays as cause:  # which leaves the other answers as they are
                self.has_mean |= name == "mean"
                self._standing.offer(name, self._question.undefined(cause))
                return
            finally:
                search.weight = stages[0].weight * self._share()
                self._note_faults(budget)
            del stages[0]
            self.has_mean |= name == "mean"
            self._is_searched |= name == "mean" and search.name == "alpha-beta"
            self._standing.offer(name, self._answer(found))
            if self._standing.is_open(name):
                budget.pause()  # so that others can use the listing before exact fractions take it over

    def _answer(self, found: Expectation) -> Answer:
        return Answer(
            "proved" if found.value == found.high else "unknown",
            found.value,
            found.high,
            found.method,
            choices=self._question.chosen(found.choices),
            policy=found.policy,
            unended=found.unended,
            audited=found.audited,
        )

    def _note_faults(self, budget: Budget) -> None:
        listing = self._play.native.listing
        self._faults.are_all_known |= bool(listing.made and listing.made.complete)
        if listing.made and listing.made.faulty:
            with budget.turn(inf) if listing.made.complete else budget.allowance(budget.tuning.native_turn):
                self._faults.note((fault, example.line) for fault, example in listing.faults(budget))

    def certain(self, budget: Budget) -> Callable[[Budget], None]:
        """For once `has_mean`."""
        return resumable(self._certain(budget))

    def _certain(self, budget: Budget) -> Steps[None]:
        """The highest level that has a chance of 1, by bisection."""
        mean, limits = self._standing.answers["mean"], limits_of(self._play.rulebook, self._question.score)
        most = inf if mean.bound is None else mean.bound
        # Play that does not end counts 0. And alpha-beta has followed every line to its end, but for the worst value.
        floor_of_proofs = min(0, limits[0]) if limits and self._is_searched else 0
        if mean.verdict == "proved" and not self._has_dice and most > floor_of_proofs:
            self._standing.offer("certain", replace(mean, policy=_without_worths(mean.policy)))
            return
        levels = yield from patiently(partial(self._levels, most, limits), budget)
        answer = Answer("proved", method=mean.method or "trying every way to play", audited=mean.audited)
        low, high = 0, len(levels)
        at = high // 2 if self._has_dice else high - 1
        while low < high:
            found = yield from self._chance_of(levels[at], budget)
            if found and found.value == 1:
                low, sure = at + 1, self._answer(found)
                answer = replace(sure, value=levels[at], bound=levels[at], policy=_without_worths(sure.policy))
                self._standing.offer("certain", replace(answer, verdict="bounded", bound=levels[high - 1]))
            else:
                high = at
            at = (low + high) // 2
        self._standing.offer("certain", answer)

    def _levels(self, most: Number | float, limits: tuple[int, int] | None, budget: Budget) -> Sequence[Number]:
        listing, score, ended = self._play.native.listing, self._question.score, self._play.rulebook.ended
        if listing.made and listing.made.complete:
            rows = listing.rows(ended, (e.Add((score,), (1,), type=e.NUMBER),), budget)
            return sorted(value for (value,) in rows if not isinstance(value, str) and value <= most)
        if limits is None:
            raise Unfinished(TOO_MANY)
        return range(limits[0], floor(min(most, limits[1])) + 1)

    def _chance_of(self, level: Number, budget: Budget) -> Steps[Expectation | None]:
        """None if another side can keep the player from it by stalling."""
        subject = e.Compare(">=", self._question.score, e.const(level))
        for tolerance in (_ROUGHLY, None):
            portfolio = Portfolio(self._valuations("certain", subject, tolerance, budget.tuning))
            try:
                found = yield from patiently(portfolio.first, budget)
            except StallingPays:
                return None
            if found.value == 1 or found.high != 1:
                break
        self._note_faults(budget)
        return found


def _without_worths(policy: Policy) -> Policy:
    """Beside a certain score, a chance of 1 would only mislead."""
    decisions = (
        replace(each, worth=None, branches=tuple(replace(branch, worth=None) for branch in each.branches))
        for each in policy.decisions
    )
    return replace(policy, decisions=tuple(decisions), first_moves=())
