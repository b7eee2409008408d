"""Backward induction: best play itself, where the pieces can take few enough sets of spaces to weigh every step."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from gmpy2 import mpq

from ....model.limits import Budget, Unfinished
from ..region.order import spaces_in
from .campaign import FRESH, TAKEN, Campaign, Stages, Way
from .relaxation import entry_prices
from .sieges import best_case

MOST_SETS = 30_000
_MOST_STEPS = 1_500_000

Exact: TypeAlias = "int | mpq"
Weigh = Callable[[Iterable[tuple[Exact, Exact]]], Exact]  # makes one worth of the chances and worths of results


class _StepOutcomes(NamedTuple):
    space: int
    way: Way
    results: Sequence[tuple[Exact, int, int]]  # the chance, the pieces spent and the stage


def on_average(results: Iterable[tuple[Exact, Exact]]) -> Exact:
    return sum(chance * worth for chance, worth in results)


def at_worst(results: Iterable[tuple[Exact, Exact]]) -> Exact:
    return min(worth for _, worth in results)


def is_small(campaign: Campaign) -> bool:
    prices = {
        space: min(entry_prices(front, best_case).values(), default=0) for space, front in campaign.fronts.items()
    }
    layer, count = {campaign.start: (float(campaign.pieces), campaign.frontier(campaign.start))}, 0
    while layer:
        last, layer = layer, {}
        for taken, (left, frontier) in last.items():
            for space in spaces_in(frontier & ~taken):
                if prices[space] <= left:
                    layer[taken | 1 << space] = left - float(prices[space]), frontier | campaign.exits[space]
            if count + len(layer) > MOST_SETS:
                return False
        count += len(layer)
    return True


class BackwardInduction:
    """It keeps what it has weighed, and so can be stopped and asked again."""

    def __init__(self, campaign: Campaign, payoff: Callable[[int], int], weigh: Weigh) -> None:
        self._campaign, self._weigh, self._budget = campaign, weigh, Budget()
        self._payoff = cache(lambda taken, stages: payoff(campaign.score(taken, stages)))
        self._frontier = cache(lambda taken: tuple(spaces_in(campaign.frontier(taken))))
        self._steps = cache(self._distinct_steps)
        self._known: dict[tuple[int, Stages, int], tuple[Exact, _StepOutcomes | None]] = {}
        self._work = 0

    def worth(self, budget: Budget) -> Fraction:
        """Raises Unfinished also if there are too many steps to weigh after all."""
        self._budget = budget
        worth = self._best(self._campaign.start, (), self._campaign.pieces)[0]
        return Fraction(int(worth.numerator), int(worth.denominator))

    def step(self, taken: int, stages: Stages, pieces: int) -> tuple[int, Way] | None:
        step = self._known[taken, stages, pieces][1]
        return step[:2] if step else None

    def _best(self, taken: int, stages: Stages, pieces: int) -> tuple[Exact, _StepOutcomes | None]:
        if (known := self._known.get((taken, stages, pieces))) is None:
            known = self._payoff(taken, stages), None
            for step in self._open_steps(taken, stages):
                if (
                    step.way.cost <= pieces
                    and (worth := self._weigh(self._after(step, taken, stages, pieces))) > known[0]
                ):
                    known = worth, step
            self._known[taken, stages, pieces] = known
        return known

    def _after(self, step: _StepOutcomes, taken: int, stages: Stages, pieces: int) -> Iterator[tuple[Exact, Exact]]:
        self._work += 1
        if not self._work % 256:
            self._budget.spend(256 * 6)
            if self._work > _MOST_STEPS:
                raise Unfinished("there are too many steps to weigh")
        others = tuple(each for each in stages if each[0] != step.space) if stages else ()
        for chance, spent, stage in step.results:
            after = others if stage in (FRESH, TAKEN) else tuple(sorted((*others, (step.space, stage))))
            yield chance, self._best(taken | (stage == TAKEN) << step.space, after, pieces - spent)[0]

    def _open_steps(self, taken: int, stages: Stages) -> Iterator[_StepOutcomes]:
        fronts, stage_of = self._campaign.fronts, dict(stages)
        for space in dict.fromkeys((*stage_of, *self._frontier(taken))):
            yield from self._steps(space, stage_of.get(space, FRESH), taken & fronts[space].context)

    def _distinct_steps(self, space: int, stage: int, taken: int) -> list[_StepOutcomes]:
        steps: dict[object, _StepOutcomes] = {}
        for way in self._campaign.fronts[space].ways[stage]:
            if way.is_open(taken):
                results = tuple((mpq(each.chance), each.spent, each.stage) for each in way.results)
                steps.setdefault((way.cost, results), _StepOutcomes(space, way, results))
        return list(steps.values())
