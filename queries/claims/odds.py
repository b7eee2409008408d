"""`odds` and `mean` over play: exact, under best play, with the policy that gets them."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from ...model.claims import Claim
from ...model.expressions import Expr
from ...model.interpreter import Interpreter, Values
from ...model.limits import OUT_OF_TIME, Budget, Unfinished, with_memory_named
from ...model.monitors import with_monitors
from ...model.referee import Referee
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.tuning import Tuning
from ...model.values import Cell, Number, Value, capitalised, counted, show_side
from ...model.variables import Role
from ...model.witness import Line, Witness
from ...solver.analysis.restore import restored
from ...solver.analysis.slicing import sliced, told_slice
from ...solver.answers import Example
from ...solver.engines.stochastic.best_play import BestPlay, Valuation, audited, check_bellman
from ...solver.engines.stochastic.bounds import Between
from ...solver.engines.stochastic.mdp import ROOT
from ...solver.engines.stochastic.openings import openings
from ...solver.engines.stochastic.unfolding import (
    BothMove,
    NoValue,
    StallingPays,
    UndefinedSubject,
    Unfolding,
)
from ...solver.in_play import InPlay
from ...solver.portfolio import Portfolio, Search
from ..plans.describing import FEW_DECISIONS, describe
from ..plans.policy import Guide, Policy, Spot, exactly, solved_guide
from ..plans.steering import Telling
from .conditions import as_number

if TYPE_CHECKING:
    from ...solver.engines.native.solved import Solved


@dataclass(frozen=True)
class Objection:
    """Why the question has no value, and a line of play to the situation that shows it."""

    reason: str  # a whole sentence
    example: Example
    witness: Witness | None = None  # where the example alone does not show it


@dataclass(frozen=True)
class Expectation:
    """With neither a value nor an objection, no set-up meets `given`."""

    value: Number | None
    method: str  # completes "Proved by ..."
    engines: tuple[str, ...]
    objection: Objection | None = None
    choices: Mapping[Cell, Value] = field(default_factory=dict)  # the best ones, of those that bear on the value
    unended: Mapping[str, Number] = field(default_factory=dict)  # chances above 0 of "stuck", "halted", "endless"
    policy: Policy = field(default_factory=Policy)
    audited: int = 0
    high: Number | None = None  # if this is given, the value is only known to lie between `value` and it


class Solving:
    """Listing and solving one claim, with bounds kept up beside them. The rulebook is the claim's scene."""

    def __init__(self, rulebook: Rulebook, claim: Claim, budget: Budget, play: InPlay | None) -> None:
        subject = as_number(claim)
        book = sliced(with_monitors(rulebook, subject), subject, claim.given)
        self.unfolding = Unfolding(book, [subject], claim.player, partial(openings, book, claim.given))
        is_worded = any(action.wording for action in rulebook.actions.values())
        told = told_slice(with_monitors(rulebook, subject), subject, claim.given) if is_worded else None
        self.telling = Telling(told, subject, player=claim.player)
        self._valuation = Valuation(self.unfolding, subject)
        turn, weight = budget.tuning.engine_turn, budget.tuning.bounding
        self._exact = Search[BestPlay | Expectation | None]("solving", self._solve, turn)
        bounding: Search[BestPlay | Expectation | None]
        bounding = Search("bounding", self._valuation.bound, turn * weight, weight)
        self._portfolio = Portfolio([self._exact, bounding])
        self._natives: list[Search[BestPlay | Expectation | None]] = []
        self._play, self._question = play, (book, subject, claim)

    def _solve(self, budget: Budget) -> BestPlay | None:
        self.unfolding.explore(budget)
        return self._valuation.solve(budget) if self.unfolding.openings else None

    def _share_out(self, tuning: Tuning) -> None:
        """Native code takes over a game that proves large, for as long as it gets on."""
        play, exact, portfolio = self._play, self._exact, self._portfolio
        if play and not self._natives and self.unfolding.openings and exact.dealt >= tuning.native_after / 4:
            conclude = partial(solved_natively, telling=self.telling)
            self._natives += play.native.valuations(*self._question, play.reaches, conclude, tuning)
            portfolio.open += self._natives
        exact.weight = tuning.bounding if any(each in portfolio.open for each in self._natives) else 1

    def advance(self, budget: Budget) -> "BestPlay | Expectation | None":
        """None if there is no set-up. Raises NoValue, or Unfinished, which is a Between where bounds are proved."""
        portfolio = self._portfolio
        try:
            for answers in portfolio.turns(budget):
                if answers and portfolio.winner != "bounding":
                    return answers[0]
                self._share_out(budget.tuning)
            raise Unfinished(OUT_OF_TIME)
        except Unfinished as stop:
            known = self._valuation.bounds.stopped((self._exact.stop or stop).reason)
            stops = [each.stop for each in self._natives if each.stop]
            if spans := [each for each in (known, *stops) if isinstance(each, Between)]:
                known = Between(known.reason, max(each.low for each in spans), min(each.high for each in spans))
            known.reason = with_memory_named(known.reason, stops)
            known.depth = max((each.depth for each in stops if each.depth is not None), default=None)
            raise known from None


def solved_natively(solved: "Solved", telling: Telling | None = None, most: int = FEW_DECISIONS) -> Expectation:
    spots = Counter(Spot(*each) for each in solved.starts)
    guide = Guide(
        spots, lambda spot: solved.advice(*spot), solved.dealt, lambda start: exactly(start, solved.first_worths())
    )
    policy = describe(guide, telling or Telling(), most) if solved.has_decisions else Policy()
    engines = ("executor", "referee") if solved.audited else ("executor",)
    return Expectation(
        solved.low, solved.method, engines, None, solved.choices, solved.unended, policy, solved.audited, solved.high
    )


CutShort = dict[Hashable, Solving]


def expectation(
    rulebook: Rulebook,
    claim: Claim,
    budget: Budget,
    cut_short: CutShort | None = None,
    *,
    careful: bool = True,
    engines: InPlay | None = None,
) -> Expectation:
    """`cut_short` keeps the work of a turn that is over, for the next to take up, as far as there is room.

    With the scene's `engines`, a large game is solved natively, on the listing that its other claims use.
    """
    cut_short = {} if cut_short is None else cut_short
    key = (rulebook, claim.kind, claim.subject, claim.given, claim.player)
    work = cut_short.pop(key, None) or Solving(rulebook, claim, budget, engines)
    while sum(each.unfolding.bytes for each in cut_short.values()) > budget.memory // 3:
        cut_short.popitem()
    try:
        play, unfolding = work.advance(budget), work.unfolding
    except NoValue as cause:
        found = objection(rulebook, cause, restored(rulebook, cause.line))
        return Expectation(None, "an example", ("executor",), found)
    except Unfinished:
        if not budget.left:
            cut_short[key] = work
        raise
    if isinstance(play, Expectation):
        return play
    if play is None:
        return Expectation(None, "listing the set-ups", ("executor",))
    sample = audited(unfolding, budget, thorough=careful)
    check_bellman(play.solution, sample)
    deciding = any(len(options) > 1 for options in play.solution.graph.options[ROOT + 1 :])
    return Expectation(
        play.value,
        solving(unfolding),
        ("executor", "referee") if sample else ("executor",),
        choices=unfolding.openings[play.solution.choice[ROOT]].choices,
        unended=play.unended,
        policy=describe(solved_guide(unfolding, play.solution), work.telling) if deciding else Policy(),
        audited=len(sample),
    )


def solving(unfolding: Unfolding) -> str:
    return f"solving {counted(unfolding.size, 'situation')} in exact fractions"


def objection(rulebook: Rulebook, cause: NoValue, line: Line) -> Objection:
    """`line` is the cause's own, as a line of the whole rulebook."""
    if isinstance(cause, BothMove):
        reason = f"{cause.movers} can each move in the same situation, and the rules do not say who goes first."
    elif isinstance(cause, StallingPays):
        side = "The player" if cause.mover is None else capitalised(show_side(cause.mover))
        reason = f"Stalling would pay. {side} does better by keeping play going for ever than by letting it end."
    else:
        assert isinstance(cause, UndefinedSubject)
        reason = f"The question {_why_undefined(rulebook, cause.subject, line)}."
    return Objection(reason, Example(line))


def _why_undefined(rulebook: Rulebook, subject: Expr, line: Line) -> str:
    situations: list[Values] = [{**rulebook.reading_values, **line.setup}]
    if line.moves or any(variable.role is Role.STATE for variable in rulebook.variables_in(subject)):
        situations = Referee(rulebook).replay(line)[0]
    failure = Interpreter(rulebook, situations[-1], situations[:-1]).failure(subject, {})
    if failure is None:
        raise InternalError(f"The executor finds {subject.place.quote} undefined where the interpreter does not.")
    return failure.reason
