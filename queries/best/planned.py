"""The answers about a position from an engine that sees a whole expansion as a set of spaces."""

from collections.abc import Callable

from ...executor.game import Game, Option
from ...model.limits import Budget, Unfinished
from ...model.source import InternalError
from ...model.undefined import Fault
from ...model.values import Number
from ...solver.engines.stochastic.plans import Plan, Planner
from ...solver.engines.stochastic.unfolding import Setup
from ..common.policy import Spot, describe
from .listed import unknown
from .question import Question, option_for
from .results import Answer, Outlook


def planned_highest(question: Question, planner: Planner, budget: Budget) -> Answer:
    try:
        found = planner.lines(question.top, budget)
    except Unfinished as unfinished:
        return unknown(unfinished)
    replayed = (question.replayed(line, 1) for line in found.lines)
    lines = tuple(sorted(replayed, key=lambda line: (-line.score, -line.chance)))
    score = lines[0].score if lines else None
    if score is not None and found.bound is not None and score > found.bound:
        raise InternalError(f"A line scores {score}, although {found.bound} was proved to be the most.")
    if found.proved:
        return Answer("proved", score, score, found.method, lines=lines)
    reason = "the best sets of spaces cannot be played out as hoped" if found.searched else "time ran out"
    return Answer("unknown", score, found.bound, found.method, reason, lines=lines)


def planned_outlook(question: Question, planner: Planner, setup: Setup, budget: Budget) -> Outlook:
    certain = _answer(question, setup, planner.certain, budget.share(0.2))
    mean = _answer(question, setup, planner.mean, budget.share(0.5 if question.target else 1))
    if question.target is None:
        return Outlook(certain, mean, None)
    needed = question.needed(setup)
    if needed is None:
        reason = "with this many situations, the target has to be a number that play cannot change"
        return Outlook(certain, mean, Answer("unknown", reason=reason))
    return Outlook(certain, mean, _answer(question, setup, lambda limit: planner.reach(needed, limit), budget))


def _answer(question: Question, setup: Setup, ask: Callable[[Budget], Plan], budget: Budget) -> Answer:
    try:
        plan = ask(budget)
    except Unfinished as unfinished:
        return unknown(unfinished)
    game = Game(question.rulebook, setup)
    assert not isinstance(game.start, Fault)

    def advice(spot: Spot) -> tuple[Option, Number | None]:
        situation = {**question.rulebook.reading_values, **setup, **game.cells(spot.state)}
        return option_for(spot, plan.move(situation)), None

    policy = describe({Spot(game, game.start): 1}, advice)
    return Answer(
        "proved" if plan.value == plan.bound else "bounded", plan.value, plan.bound, plan.method, policy=policy
    )
