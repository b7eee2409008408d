"""Iterative widening: ever wider sweeps, to and fro, each pruned by the bounds that the last one left."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ....model.limits import Budget, Unfinished
from .order import deciding_order
from .problem import RegionAnswer, RegionProblem, ScoredRegion, TooLarge
from .relaxed_dp import RelaxedDp
from .score_graph import MOST_POINTS, ScoreGraph, score_graph

_FIRST_WIDTH = 300
_WIDENING = 3
# Limits on the partial regions held at one space and over a whole sweep, which keep memory under a gigabyte.
_MOST_WIDTH = 1_000_000
_MOST_PARTIALS = 100_000_000
_MOST_COST = 1 << 60
_NO_REGION = RegionAnswer((), None, proved=True)


def best_regions(
    problem: RegionProblem, count: int = 1, budget: Budget | None = None, at_least: int | None = None
) -> RegionAnswer:
    """The `count` best regions; or, once the turn is over or memory runs short, the best so far and a bound.

    Regions that score less than `at_least` count as not allowed. Raises `TooLarge` if the scoring does not suit.
    """
    problem = _prepared(problem)
    if problem.budget < 0:
        return _NO_REGION
    graph = score_graph(problem, deciding_order(problem))
    if graph is None:
        return _NO_REGION
    loss_to_beat = MOST_POINTS if at_least is None else min(MOST_POINTS, graph.ceiling - at_least + 1)
    return _search(problem, graph, count, loss_to_beat, budget or Budget()) if loss_to_beat > 0 else _NO_REGION


def cheapest_regions(
    problem: RegionProblem, at_least: int, budget: Budget | None = None
) -> tuple[list[ScoredRegion], int]:
    """Ever cheaper regions that score `at_least`, and a cost below which none within the budget does."""
    problem = _prepared(problem)
    graph = score_graph(problem, deciding_order(problem)) if problem.budget >= 0 else None
    if graph is None or graph.ceiling < at_least:
        return [], problem.budget + 1
    loss_to_beat = min(MOST_POINTS, graph.ceiling - at_least + 1)
    regions: list[ScoredRegion] = []
    least, thrift, floors = 0, problem.budget, None
    with suppress(Unfinished):
        for width in _widths(graph, budget := budget or Budget()):
            swept = RelaxedDp(problem, graph, 1, width, loss_to_beat, floors, thrift).run(budget)
            for spaces, loss in swept.regions:
                regions.append(_checked(problem, ScoredRegion(spaces, graph.ceiling - loss)))
                thrift = problem.cost(spaces) - 1
            least = max(least, min(swept.loose_cost, thrift + 1))
            if least > thrift:
                break
            graph, floors = graph.backwards(), swept.floors
    return regions, least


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


def _search(problem: RegionProblem, graph: ScoreGraph, count: int, loss_to_beat: int, budget: Budget) -> RegionAnswer:
    best: list[ScoredRegion] = []
    missed_loss = 0
    floors = None
    with suppress(Unfinished):
        for width in _widths(graph, budget):
            swept = RelaxedDp(problem, graph, count, width, loss_to_beat, floors).run(budget)
            found = [_checked(problem, ScoredRegion(spaces, graph.ceiling - loss)) for spaces, loss in swept.regions]
            best = sorted({*best, *found}, key=lambda each: (-each.score, len(each.spaces), sorted(each.spaces)))
            del best[count:]
            if len(best) == count:
                loss_to_beat = graph.ceiling - best[-1].score
            missed_loss = max(missed_loss, swept.loose_loss)
            if missed_loss >= loss_to_beat:
                return RegionAnswer(tuple(best), best[0].score, proved=True) if best else _NO_REGION
            graph, floors = graph.backwards(), swept.floors
    bound = max([graph.ceiling - missed_loss, *(region.score for region in best)])
    return RegionAnswer(tuple(best), bound, proved=False)


def _widths(graph: ScoreGraph, budget: Budget) -> Iterator[int]:
    """The first sweep has no bounds to steer by, so it only makes some. The widest is run both ways."""
    budget.spend(sum(200 + layer.targets for layer in graph.layers))  # for making the graph
    yield 0
    widest = min(_MOST_WIDTH, _MOST_PARTIALS // max(len(graph.layers), 1))
    width = _FIRST_WIDTH
    while width < widest:
        yield width
        width *= _WIDENING
    yield from (widest, widest)


def _checked(problem: RegionProblem, region: ScoredRegion) -> ScoredRegion:
    if problem.score(region.spaces) != region.score:
        raise AssertionError(f"the region search and the plain scoring disagree about {region}")
    return region
