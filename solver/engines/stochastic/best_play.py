"""The mean of a subject when play ends, under best play by both sides: exactly, and meanwhile within bounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gmpy2 import mpq

from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.source import InternalError
from ....model.values import Number, tidy
from ...analysis.intervals import limits_of
from ..explicit.audit import Audit
from .bounds import IntervalIteration
from .mdp import PLAYER, ROOT
from .stalling import followed, paying_stall, prefer_ending
from .strategy import Solution, solve
from .unfolding import HALTED, StallingPays, Unfolding, offered


@dataclass(frozen=True)
class BestPlay:
    solution: Solution
    unended: Mapping[str, Number]

    @property
    def value(self) -> Number:
        return number(self.solution.worth[ROOT])


class Valuation:
    """Two searches, `solve` and `bound`, each of which goes on where it was stopped."""

    def __init__(self, unfolding: Unfolding, subject: Expr) -> None:
        self.unfolding = unfolding
        self.subject = subject
        self.bounds = IntervalIteration()
        self._payoffs = unfolding.payoffs[subject]
        self._solution: Solution | None = None

    def solve(self, budget: Budget) -> BestPlay:
        """Of an unfolding that is complete, and has an opening. Raises StallingPays."""
        unfolding, payoffs, graph = self.unfolding, self._payoffs, self.unfolding.graph(budget)
        solution = self._solution = self._solution or Solution(graph, payoffs)
        solution.finish()
        if stall := paying_stall(solution, payoffs):
            raise StallingPays(unfolding.line_to(stall.node), offered(*unfolding.situation(stall.node))[0].by)
        return BestPlay(solution, unended(solution, [each + 2 for each in unfolding.listed.stuck]))

    def bound(self, budget: Budget) -> None:
        """Ends once the bounds can come no closer."""
        unfolding = self.unfolding
        limits = self._payoffs.values() if unfolding.complete else limits_of(unfolding.rulebook, self.subject)
        if limits is not None and unfolding.listed.has_starts:
            span = mpq(min([0, *limits])), mpq(max([0, *limits]))
            self.bounds.tighten(unfolding.graph(budget), self._payoffs, unfolding.frontier, span)
        if not (unfolding.complete or unfolding.limit):
            budget.pause()


def unended(solution: Solution, stuck: Sequence[int]) -> dict[str, Number]:
    """The chances of not ending, once moves that are equally good have been changed for those that make them least."""
    if prefer_ending(solution, solution.payoffs):
        return {}
    chain, leaves = followed(solution), {"ended": list(solution.payoffs), "stuck": stuck, "halted": [HALTED]}
    chances = {fate: solve(chain, dict.fromkeys(nodes, mpq(1))).worth[ROOT] for fate, nodes in leaves.items()}
    chances["endless"] = 1 - sum(chances.values(), mpq(0))
    return {fate: number(each) for fate, each in chances.items() if each and fate != "ended"}


def audited(unfolding: Unfolding, budget: Budget, *, thorough: bool = True) -> list[int]:
    """The nodes of a seeded sample, in which the referee has found the same moves, chances and payoffs."""
    audit = Audit(unfolding.listed)
    audit.run(budget, thorough=thorough)
    audit.confirm(unfolding.rulebook.ended, list(unfolding.payoffs), budget)
    return [situation + 2 for situation in audit.sample]


def check_bellman(solution: Solution, nodes: list[int]) -> None:
    """Each node is worth just what its best option is, and the chosen option is such a one."""
    graph, worth = solution.graph, solution.worth
    for node in (ROOT, *nodes):
        means = [
            sum((weight * worth[target] for target, weight in zip(*option, strict=True)), mpq(0)) / sum(option.weights)
            for option in graph.options[node]
        ] or [solution.payoffs.get(node, mpq(0))]
        if not worth[node] == means[solution.choice[node]] == (max if graph.sides[node] == PLAYER else min)(means):
            raise InternalError("The worth of a situation is not that of its best move.")


def number(worth: mpq) -> Number:
    return tidy(Fraction(int(worth.numerator), int(worth.denominator)))
