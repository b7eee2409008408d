"""A bound on a whole turn: the easier game of `tally.py`, where a tally pays the score of its best region."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np

from .....model.limits import Budget
from ...region.order import deciding_order
from ...region.pareto_dp import MOST_CELLS, ParetoDp, rising
from ...region.problem import TooLarge
from ...region.score_graph import MOST_POINTS, Numbers, score_graph
from ..abstraction.mdp import FRESH, Region, SetMdp
from .prices import average_case, risk_seeking
from .regions import Entry, RegionNetwork, Toll, Tolls, touching
from .tally import StepKind, TallyGame, Worths, gains_of, kinds_of

_HUBS = 3
_HUB_EXITS = 10
_WIDTHS = (0, 1000, 10_000, 30_000, 100_000, 300_000, 300_000)
_MOST_TALLIES = 5000
_MOST_CONDITIONS = 60
_LUCK = 5  # pieces' worth of risk that the grid has room for, beyond what average dice would win
_PARTS = range(5, 15)
_NEGLIGIBLE = 0.025


class TallyBound:
    """`highest` is a bound on the score. It raises TooLarge where the scoring does not suit."""

    def __init__(self, mdp: SetMdp, target: int | None, highest: int, budget: Budget) -> None:
        self._mdp, self._constant = mdp, mdp.scoring.constant
        self._needed = None if target is None else target - self._constant
        gains = _counted(mdp, target is not None)
        self._kinds = kinds_of(mdp, gains)
        self._network = RegionNetwork(mdp, _tolls(mdp, gains), mdp.pieces, 1)
        problem = self._network.problem
        reached = sorted(mdp.models.keys() & deciding_order(problem))
        hubs = sorted(reached, key=lambda space: -mdp.exits[space].bit_count())[:_HUBS]
        hubs = [space for space in hubs if mdp.exits[space].bit_count() >= _HUB_EXITS]
        cases = []  # which of the hubs are taken; a search is far quicker once that is settled
        for held in (each for count in range(len(hubs) + 1) for each in combinations(hubs, count)):
            budget.spend(400 * len(reached))
            case = replace(problem, required=problem.required | {*held}, excluded=problem.excluded | {*hubs} - {*held})
            if graph := score_graph(case, deciding_order(case)):
                cases.append((case, graph, held))
        layers = [1, *(layer.sources for _, graph, _ in cases for layer in graph.layers)]
        nodes, widest, sizes = sum(layers), max(layers), mdp.pieces + 1
        risks = 2 + int((mdp.pieces + _LUCK) * max(map(_risk_for_a_piece, self._kinds), default=0))
        risks = min(
            risks, min(_MOST_TALLIES, MOST_CELLS // widest, min(budget.room(), 1 << 29) // (4 * nodes)) // sizes
        )
        if risks < 1:
            raise TooLarge
        budget.hold(self, 2 * nodes * sizes * risks)
        self._known = np.full((sizes, risks), mdp.score(mdp.start) - self._constant)  # by regions found
        tolls = [(toll.cost, toll.risk) for toll in self._network.charges]
        ceilings = np.full_like(self._known, highest - self._constant)
        self._cases = [ParetoDp(case, graph, tolls, held, ceilings) for case, graph, held in cases]

    def bounds(self, payoffs: Callable[[Numbers], Worths], budget: Budget) -> Iterator[tuple[int, list[Region]]]:
        """Ever closer ones, in the units of the payoffs, with regions that are worth aiming for."""
        game = TallyGame(self._kinds, self._known.shape, self._mdp.pieces)
        for width in _WIDTHS:
            for case in self._cases:
                if (case.ceilings >= (wanted := self._wanted())).any():
                    regions = self._noted(case.sweep(wanted, width, budget))
                    ceilings = np.maximum.reduce([self._known, *(each.ceilings for each in self._cases)])
                    yield int(game.solve(payoffs(ceilings + self._constant), budget)[-1, 0]), regions

    def _wanted(self) -> Numbers:
        if self._needed is None:
            return np.asarray(self._known + 1)
        return np.where(self._known >= self._needed, MOST_POINTS, self._needed)

    def _noted(self, found: Sequence[tuple[int, int, int, frozenset[int]]]) -> list[Region]:
        for size, risk, score, _ in found:
            self._known[size, risk] = max(self._known[size, risk], score)
        self._known = rising(self._known)
        return [self._network.region(nodes) for *_, nodes in found]


def _counted(mdp: SetMdp, has_target: bool) -> list[Numbers]:
    """Risks in whole parts: the fewest that lose little by rounding, since the easier game would profit by that.

    For the same reason a long shot counts for less than it costs. In that game they never run out.
    """
    gains = [np.array(each, float) for each in gains_of(mdp, risk_seeking if has_target else average_case, touching)]
    for each in gains:
        each[:, 1] = 2 * each[:, 1] if has_target else np.minimum(each[:, 1], 0.25 + 0.75 * each[:, 1])
    risks = np.array([risk for each in gains for _, risk in each])

    def error(parts: int) -> float:
        return max(_NEGLIGIBLE * risks.sum(), float(abs(risks - (risks * parts).round() / parts).sum()))

    parts = min(_PARTS, key=error)
    return [(each * (1, parts)).round().astype(np.int64) for each in gains]


def _risk_for_a_piece(kind: StepKind) -> float:
    return float(sum(chance * risk for chance, _, (size, risk) in kind.results if size))


def _tolls(mdp: SetMdp, gains: Sequence[Numbers]) -> Tolls:
    """The least size and the least risk of any way to touch a space, by what its first step needs."""
    steps: dict[tuple[int, int], list[int]] = {}
    for number, step in enumerate(mdp.steps):
        steps.setdefault((step.space, step.stage), []).append(number)

    def tallies(number: int) -> Iterator[Numbers]:
        step = mdp.steps[number]
        for result, gain in zip(step.results, gains[number], strict=True):
            if result.stage in touching(mdp.models[step.space]):
                yield gain
            elif result.stage != step.stage and (more := least(step.space, result.stage)) is not None:
                yield gain + more

    @cache
    def least(space: int, stage: int) -> Numbers | None:
        found = [tally for number in steps.get((space, stage), ()) for tally in tallies(number)]
        return np.minimum.reduce(found) if found else None

    firsts = [(number, step, way) for number, step in enumerate(mdp.steps) for way in step.ways]
    firsts = [each for each in firsts if each[1].stage == FRESH]
    has_few = sum(way.held.bit_count() > 1 for _, _, way in firsts) <= _MOST_CONDITIONS
    tolls: dict[int, dict[Entry, Toll]] = {space: {} for space in mdp.models}
    for number, step, way in firsts:
        entry = Entry(way.origin, (way.held ^ 1 << way.origin) * has_few)
        for toll in (Toll(int(size), 0, int(risk)) for size, risk in tallies(number)):
            tolls[step.space][entry] = Toll(*map(min, tolls[step.space].get(entry, toll), toll))
    return tolls
