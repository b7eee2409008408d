"""The answers about a position from which every situation can be listed. All of them are exact."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from ...model.limits import Budget
from ...model.values import Number
from ...model.witness import Line
from ...solver.engines.stochastic.best_play import Valuation, audited, check_bellman, number
from ...solver.engines.stochastic.lines import best_case_lines, worst_case
from ...solver.engines.stochastic.mdp import OPPONENT, ROOT
from ...solver.engines.stochastic.strategy import Solution
from ...solver.engines.stochastic.unfolding import NoValue, Unfolding
from ..claims.odds import solving
from ..plans.policy import solved_guide
from .question import Question
from .results import Answer, BestLine


class Listed:
    """`means` has a valuation for the mean, and one for any target."""

    def __init__(self, question: Question) -> None:
        subjects = {"mean": question.score} | ({"target": question.goal} if question.goal else {})
        self.question = question
        self.unfolding = Unfolding(question.played, list(subjects.values()), question.player, question.openings)
        self.means = {name: Valuation(self.unfolding, subject) for name, subject in subjects.items()}
        self._payoffs = self.unfolding.payoffs[question.score]
        self._sample: list[int] | None = None
        self._replies: list[int] = []  # the best option of each node, once the mean is known

    def _audited(self, budget: Budget) -> list[int]:
        if self._sample is None:
            self._sample = audited(self.unfolding, budget)
        return self._sample

    def _proved(self, value: Number | None, budget: Budget) -> Answer:
        return Answer("proved", value, value, solving(self.unfolding), audited=len(self._audited(budget)))

    def _following(self, solution: Solution, value: Number, budget: Budget) -> Answer:
        chosen = self.question.chosen(self.unfolding.openings[solution.choice[ROOT]].choices)
        return replace(self._proved(value, budget), choices=chosen, guide=solved_guide(self.unfolding, solution))

    def highest(self, budget: Budget) -> Answer:
        lines = tuple(islice(self._distinct_lines(budget), self.question.top))
        return replace(self._proved(lines[0].score if lines else None, budget), lines=lines)

    def _distinct_lines(self, budget: Budget) -> Iterator[BestLine]:
        """Leaves out a line that makes the same moves as an earlier one for the same score, only with worse luck."""
        unfolding, graph = self.unfolding, self.unfolding.graph(budget)
        seen: set[Hashable] = set()
        for first, *hops in best_case_lines(graph, self._payoffs):
            budget.spend(50 * len(hops))
            moves = tuple(unfolding.move(*hop) for hop in hops)
            made = frozenset((move.action, *move.pick.values()) for move in moves)
            if (key := (self._payoffs[[first, *hops][-1].target], first.option, made)) not in seen:
                seen.add(key)
                starts, weights = graph.options[ROOT][first.option]
                chance = Fraction(weights[starts.index(first.target)], sum(weights))
                yield self.question.replayed(Line(unfolding.setup(first.option, first.target), moves), chance)

    def expected(self, name: str, budget: Budget) -> Answer:
        try:
            play = self.means[name].solve(budget)
        except NoValue as cause:
            return self.question.undefined(cause)
        check_bellman(play.solution, self._audited(budget))
        if name == "mean":
            self._replies = play.solution.choice
        return replace(self._following(play.solution, play.value, budget), unended=play.unended)

    def certain(self, budget: Budget) -> Answer:
        found = worst_case(self.unfolding.graph(budget), self._payoffs)
        if found is None:
            return self._proved(None, budget)
        level, solution = found
        check_bellman(solution, self._audited(budget))
        for node, reply in enumerate(self._replies):  # no reply can spoil it, so the one to show is the strongest
            if solution.graph.sides[node] == OPPONENT:
                solution.choice[node] = reply
        answer = self._following(solution, number(level), budget)
        if level == min(self._payoffs.values()) and not (solution.loops or self.unfolding.listed.stuck):
            return replace(answer, guide=None)  # any way to play gets it
        # The worths of this solution are chances of 1, which would only mislead beside a score.
        return replace(answer, guide=answer.guide and answer.guide.without_worths())
