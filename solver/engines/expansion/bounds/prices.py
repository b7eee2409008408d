"""Shortest paths through one space's stages: the price of winning it in the best, average and worst case."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from math import inf, log2

from ..abstraction.mdp import TAKEN, Way

Price = Fraction | float  # in pieces; a float that a proof rests on is whole or infinite
Dice = Callable[[Way, int, Callable[[int], Price]], Price]
"""The price of finishing from a stage by a way, given the price of finishing from each later stage."""


def best_case(way: Way, stage: int, onward: Callable[[int], Price]) -> Price:
    return min((result.spent + onward(result.stage) for result in way.results if result.stage != stage), default=inf)


def average_case(way: Way, stage: int, onward: Callable[[int], Price]) -> Price:
    leaving = [result for result in way.results if result.stage != stage]
    if not leaving:
        return inf
    spent = sum(result.chance * result.spent for result in way.results)
    later = sum(result.chance * onward(result.stage) for result in leaving)
    return (spent + later) / sum(result.chance for result in leaving)


def risk_seeking(way: Way, stage: int, onward: Callable[[int], Price]) -> Price:
    """As `average_case`, but each piece spent quarters the weight of a result, so a chance of a good run counts."""
    weights = [(result, result.chance * 0.25**result.spent) for result in way.results]
    leaving = sum(weight * 0.25 ** float(onward(result.stage)) for result, weight in weights if result.stage != stage)
    staying = sum(weight for result, weight in weights if result.stage == stage)
    return -log2(leaving / (1 - staying)) / 2 if leaving else inf


def worst_case(way: Way, stage: int, onward: Callable[[int], Price]) -> Price:
    return max(inf if result.stage == stage else result.spent + onward(result.stage) for result in way.results)


class Prices:
    """The least price of bringing a space from each stage to one of the `goals`, by the given ways."""

    def __init__(self, ways: Sequence[Sequence[Way]], dice: Dice, goals: Collection[int]) -> None:
        self._ways = ways
        self._dice = dice
        self._known: dict[int, Price] = dict.fromkeys(goals, 0)

    def at(self, stage: int) -> Price:
        if stage not in self._known:
            self._known[stage] = min((self.by(way, stage) for way in self._ways[stage]), default=inf)
        return self._known[stage]

    def by(self, way: Way, stage: int) -> Price:
        return self._dice(way, stage, self.at)

    def best_way(self, stage: int) -> Way | None:
        """Of the cheapest ways, the one least likely to waste pieces."""
        cheapest = (way for way in self._ways[stage] if self.by(way, stage) == self.at(stage))
        return min(
            cheapest, key=lambda way: sum(r.chance * r.spent for r in way.results if r.stage != TAKEN), default=None
        )
