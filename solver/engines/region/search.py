"""Iterative widening: ever wider sweeps, to and fro, each pruned by the bounds that the last one left."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ....model.limits import Budget, Unfinished
from .order import deciding_order
from .problem import RegionAnswer, RegionProblem, ScoredRegion, TooLarge
from .relaxed_dp import RelaxedDp
from .score_graph import MOST_POINTS, Numbers, ScoreGraph, score_graph

_FIRST_WIDTH = 300
_WIDENING = 3
# Limits on the partial regions held at one space and over a whole sweep, which keep memory under a gigabyte.
_MOST_WIDTH = 1_000_000
_MOST_PARTIALS = 100_000_000
_MOST_COST = 1 << 60
_NO_REGION = RegionAnswer((), None, proved=True)


class RegionSearch:
    """For the `count` best regions. Those that score less than `at_least` count as not allowed.

    Raises `TooLarge` if the scoring does not suit.
    """

    def __init__(self, problem: RegionProblem, count: int = 1, at_least: int | None = None) -> None:
        self._problem, self._count = _prepared(problem), count
        self._graph = graph = _graph(self._problem)
        self._floors: list[Numbers] | None = None
        self._best: list[ScoredRegion] = []
        self._missed_loss = self._loss_to_beat = 0
        if graph is not None:
            self._loss_to_beat = MOST_POINTS if at_least is None else min(MOST_POINTS, graph.ceiling - at_least + 1)
        self._widths = list(_widths(len(graph.layers))) if graph else []

    def run(self, budget: Budget) -> RegionAnswer:
        """Once the turn is over or memory runs short, gives the best so far and a bound. It keeps each whole sweep."""
        if self._graph is None:
            return _NO_REGION
        with suppress(Unfinished):
            while self._widths and self._missed_loss < self._loss_to_beat:
                self._sweep(self._graph, budget)
            self._floors = None
        best, proved = tuple(self._best), self._missed_loss >= self._loss_to_beat
        if proved:
            return RegionAnswer(best, best[0].score, proved) if best else _NO_REGION
        return RegionAnswer(
            best, max([self._graph.ceiling - self._missed_loss, *(each.score for each in best)]), proved
        )

    def _sweep(self, graph: ScoreGraph, budget: Budget) -> None:
        problem, count = self._problem, self._count
        swept = RelaxedDp(problem, graph, count, self._widths[0], self._loss_to_beat, self._floors).run(budget)
        found = {_checked(problem, ScoredRegion(spaces, graph.ceiling - loss)) for spaces, loss in swept.regions}
        best = sorted(found.union(self._best), key=lambda each: (-each.score, len(each.spaces), sorted(each.spaces)))
        self._best = best[:count]
        if len(best) >= count:
            self._loss_to_beat = graph.ceiling - best[count - 1].score
        self._missed_loss = max(self._missed_loss, swept.loose_loss)
        self._graph, self._floors, self._widths = graph.backwards(), swept.floors, self._widths[1:]


def _prepared(problem: RegionProblem) -> RegionProblem:
    if any(cost < 0 for cost in problem.costs):
        raise ValueError("a space's cost cannot be negative")
    if problem.roots is None:
        if any(space not in problem.arcs[entered] for space, arcs in enumerate(problem.arcs) for entered in arcs):
            raise ValueError("with no roots, every arc must run both ways")
        if homes := problem.required - problem.off_board:
            problem = replace(problem, roots=frozenset({min(homes)}))
    budget = min(problem.budget, sum(problem.costs))
    if budget > _MOST_COST:
        raise TooLarge
    return replace(problem, budget=budget)


def _graph(problem: RegionProblem) -> ScoreGraph | None:
    return score_graph(problem, deciding_order(problem)) if problem.budget >= 0 else None


def _widths(spaces: int) -> Iterator[int]:
    """The first sweep has no bounds to steer by, so it only makes some. The widest is run both ways."""
    yield 0
    widest = min(_MOST_WIDTH, _MOST_PARTIALS // max(spaces, 1))
    width = _FIRST_WIDTH
    while width < widest:
        yield width
        width *= _WIDENING
    yield from (widest, widest)


def _checked(problem: RegionProblem, region: ScoredRegion) -> ScoredRegion:
    if problem.score(region.spaces) != region.score:
        raise AssertionError(f"the region search and the plain scoring disagree about {region}")
    return region
