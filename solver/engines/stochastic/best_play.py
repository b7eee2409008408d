"""The mean of a subject when play ends, under best play by both sides."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from gmpy2 import mpq

from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.values import Number, tidy
from ...analysis.intervals import limits_of
from .bounds import bounds
from .mdp import ROOT
from .plans import Between
from .stalling import followed, paying_stall, prefer_ending
from .strategy import Solution, solve
from .unfolding import HALTED, StallingPays, Unfolding, offered

EXACT_SHARE = 0.8  # of the time; the rest is kept for bounds
NEVER = Budget()


@dataclass(frozen=True)
class BestPlay:
    solution: Solution
    unended: Mapping[str, Number]

    @property
    def value(self) -> Number:
        return number(self.solution.worth[ROOT])


def best_play(unfolding: Unfolding, subject: Expr, budget: Budget) -> BestPlay:
    """Raises NoValue, or Unfinished, which is a Between where the subject has known limits."""
    exact = budget.share(EXACT_SHARE)
    try:
        unfolding.explore(exact)
        play = _solved(unfolding, unfolding.payoffs[subject], exact)
    except Unfinished as unfinished:
        raise bounded(unfolding, subject, unfinished, budget) from None
    unfolding.allow(NEVER)  # only moves that were made in time are made again, to show the answer
    return play


def _solved(unfolding: Unfolding, payoffs: Mapping[int, mpq], budget: Budget) -> BestPlay:
    solution = solve(unfolding.graph(budget), payoffs)
    if stall := paying_stall(solution, payoffs):
        mover = offered(*unfolding.situation(stall.node))[0].by
        raise StallingPays(unfolding.line_to(stall.node), mover)
    if prefer_ending(solution, payoffs):
        return BestPlay(solution, {})
    chain = followed(solution)
    leaves = {"ended": list(payoffs), "stuck": unfolding.stuck, "halted": [HALTED]}
    chances = {fate: solve(chain, dict.fromkeys(nodes, mpq(1))).worth[ROOT] for fate, nodes in leaves.items()}
    chances["endless"] = 1 - sum(chances.values(), mpq(0))
    return BestPlay(solution, {fate: number(chance) for fate, chance in chances.items() if chance and fate != "ended"})


def bounded(unfolding: Unfolding, subject: Expr, unfinished: Unfinished, budget: Budget) -> Unfinished:
    payoffs = unfolding.payoffs[subject]
    limits = limits_of(unfolding.rulebook, subject) if unfolding.frontier else payoffs.values()
    if limits is None:
        return unfinished
    span = mpq(min([0, *limits])), mpq(max([0, *limits]))
    low, high = bounds(unfolding.graph(budget), payoffs, unfolding.frontier, span, budget)
    return Between(unfinished.reason, tidy(low), tidy(high))


def number(worth: mpq) -> Number:
    return tidy(Fraction(int(worth.numerator), int(worth.denominator)))
