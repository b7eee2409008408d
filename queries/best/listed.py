"""The answers about a position from which every situation can be listed. All of them are exact."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from ...model.expressions import Expr
from ...model.limits import Budget, Unfinished
from ...model.values import Number
from ...model.witness import Line
from ...solver.engines.stochastic.audit import audited
from ...solver.engines.stochastic.best_play import NEVER, best_play, number
from ...solver.engines.stochastic.lines import Hop, best_case_lines, worst_case
from ...solver.engines.stochastic.mdp import OPPONENT, ROOT, Distribution
from ...solver.engines.stochastic.plans import Between
from ...solver.engines.stochastic.strategy import Solution
from ...solver.engines.stochastic.unfolding import NoValue, Unfolding
from ..claims.odds import solving
from ..common.policy import Policy, solved_policy
from .question import Question
from .results import Answer, BestLine, Outlook


def listed_highest(question: Question, unfolding: Unfolding, budget: Budget) -> Answer:
    lines = tuple(islice(_distinct_lines(question, unfolding, budget), question.top))
    score = lines[0].score if lines else None
    return Answer("proved", score, score, solving(unfolding), lines=lines)


def _distinct_lines(question: Question, unfolding: Unfolding, budget: Budget) -> Iterator[BestLine]:
    """Leaves out a line that makes the same moves as an earlier one for the same score, only with worse luck."""
    graph, payoffs = unfolding.graph(budget), unfolding.payoffs[question.score]
    seen: set[Hashable] = set()
    for first, *hops in best_case_lines(graph, payoffs):
        moves = tuple(unfolding.move(*hop) for hop in hops)
        made = frozenset((move.action, *move.pick.values()) for move in moves)
        successor_key = (payoffs[[first, *hops][-1].target], first.option, made)
        if successor_key not in seen:
            seen.add(successor_key)
            line = Line(unfolding.setup(first.option, first.target), moves)
            yield question.replayed(line, _opening_chance(graph.options[ROOT][first.option], first))


def _opening_chance(option: Distribution, hop: Hop) -> Fraction:
    return Fraction(option.weights[option.targets.index(hop.target)], sum(option.weights))


def listed_outlook(question: Question, unfolding: Unfolding, budget: Budget) -> Outlook:
    mean, replies = _expected(question, unfolding, question.score, budget.share(0.45))
    reach = _expected(question, unfolding, question.goal, budget.share(0.5))[0] if question.goal else None
    return Outlook(_certain(question, unfolding, replies, budget), mean, reach)


def _expected(question: Question, unfolding: Unfolding, subject: Expr, budget: Budget) -> tuple[Answer, list[int]]:
    """Also gives the best option of each node, if that was found."""
    try:
        play = best_play(unfolding, subject, budget)
    except NoValue as cause:
        return question.undefined(cause), []
    except Unfinished as unfinished:
        return unknown(unfinished), []
    audited(unfolding, subject, play.solution)
    return replace(
        _following(question, unfolding, play.solution, play.value), unended=play.unended
    ), play.solution.choice


def _certain(question: Question, unfolding: Unfolding, replies: list[int], budget: Budget) -> Answer:
    try:
        found = worst_case(unfolding.graph(budget), unfolding.payoffs[question.score])
    except Unfinished as unfinished:
        return unknown(unfinished)
    if found is None:
        return Answer("proved", method=solving(unfolding))
    unfolding.allow(NEVER)  # an earlier question may have left the games with its spent budget
    level, solution = found
    for node, reply in enumerate(replies):  # no reply can spoil it, so the one to show is the strongest
        if solution.graph.sides[node] == OPPONENT:
            solution.choice[node] = reply
    answer = _following(question, unfolding, solution, number(level))
    if level == min(unfolding.payoffs[question.score].values()) and not (solution.loops or unfolding.stuck):
        return replace(answer, policy=Policy())  # any way to play gets it
    # The worths of this solution are chances of 1, which would only mislead beside a score.
    decisions = tuple(replace(decision, worth=None) for decision in answer.policy.decisions)
    return replace(answer, policy=replace(answer.policy, decisions=decisions))


def _following(question: Question, unfolding: Unfolding, solution: Solution, value: Number) -> Answer:
    chosen = question.chosen(unfolding.openings[solution.choice[ROOT]].choices)
    return Answer("proved", value, value, solving(unfolding), choices=chosen, policy=solved_policy(unfolding, solution))


def unknown(unfinished: Unfinished) -> Answer:
    if isinstance(unfinished, Between):
        return Answer("unknown", unfinished.low, unfinished.high, reason=unfinished.reason)
    return Answer("unknown", reason=unfinished.reason)
