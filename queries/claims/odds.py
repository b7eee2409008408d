"""`odds` and `mean` over play: exact, under best play, with the policy that gets them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial

from ...model.claims import Claim
from ...model.expressions import Expr, Not
from ...model.interpreter import Interpreter, Values
from ...model.limits import Budget, Unfinished
from ...model.monitors import with_monitors
from ...model.referee import Referee
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.values import Cell, Number, Value, plural, show
from ...model.variables import Role
from ...model.witness import Line
from ...solver.analysis.restore import restored
from ...solver.analysis.slicing import sliced
from ...solver.answers import Example
from ...solver.engines.stochastic.best_play import BestPlay, Valuation, audited, check_bellman
from ...solver.engines.stochastic.mdp import ROOT
from ...solver.engines.stochastic.openings import openings
from ...solver.engines.stochastic.unfolding import (
    BothMove,
    NoValue,
    StallingPays,
    UndefinedSubject,
    Unfolding,
)
from ...solver.portfolio import Portfolio, Search
from ..common.policy import Policy, solved_policy


@dataclass(frozen=True)
class Objection:
    """Why the question has no value, and a line of play to the situation that shows it."""

    reason: str  # a whole sentence
    example: Example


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


class Solving:
    """Listing and solving one claim, with bounds kept up beside them. The rulebook is the claim's scene."""

    def __init__(self, rulebook: Rulebook, claim: Claim, budget: Budget) -> None:
        subject = Not(Not(claim.subject), place=claim.subject.place) if claim.kind == "odds" else claim.subject
        book = sliced(with_monitors(rulebook, subject), subject, claim.given)
        self.unfolding = Unfolding(book, [subject], claim.player, partial(openings, book, claim.given))
        self._valuation = Valuation(self.unfolding, subject)
        turn, weight = budget.tuning.engine_turn, budget.tuning.bounding
        self._exact = Search("solving", self._solve, turn)
        bounding: Search[BestPlay | None]
        bounding = Search("bounding", self._valuation.bound, turn * weight, weight)
        self._portfolio = Portfolio([self._exact, bounding])

    def _solve(self, budget: Budget) -> BestPlay | None:
        self.unfolding.explore(budget)
        return self._valuation.solve(budget) if self.unfolding.openings else None

    def advance(self, budget: Budget) -> BestPlay | None:
        """None if there is no set-up. Raises NoValue, or Unfinished, which is a Between where bounds are proved."""
        try:
            turns = self._portfolio.turns(budget)
            return next(answers[0] for answers in turns if answers and self._portfolio.winner == self._exact.name)
        except Unfinished as stop:
            raise self._valuation.bounds.stopped((self._exact.stop or stop).reason) from None


CutShort = dict[Hashable, Solving]


def expectation(
    rulebook: Rulebook, claim: Claim, budget: Budget, cut_short: CutShort | None = None, *, careful: bool = True
) -> Expectation:
    """`cut_short` keeps the work of a turn that is over, for the next to take up, as far as there is room."""
    cut_short = {} if cut_short is None else cut_short
    key = (rulebook, claim.kind, claim.subject, claim.given, claim.player)
    work = cut_short.pop(key, None) or Solving(rulebook, claim, budget)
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
        policy=solved_policy(unfolding, play.solution) if deciding else Policy(),
        audited=len(sample),
    )


def solving(unfolding: Unfolding) -> str:
    return f"solving {unfolding.size:,} {plural('situation', unfolding.size)} in exact fractions"


def objection(rulebook: Rulebook, cause: NoValue, line: Line) -> Objection:
    """`line` is the cause's own, as a line of the whole rulebook."""
    if isinstance(cause, BothMove):
        reason = f"{cause.movers} can each move in the same situation, and the rules do not say who goes first."
    elif isinstance(cause, StallingPays):
        side = "The player" if cause.mover is None else show(cause.mover)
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
