"""Shortest paths through one space's stages: the price of winning it in the best, average and worst case."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf, log2

from ..region.masks import spaces_in
from .campaign import FRESH, TAKEN, Campaign, Front, Region, StepResult, Way

Price = Fraction | float  # in pieces; a float that a proof rests on is whole or infinite
Dice = Callable[[Way, int, Callable[[int], Price]], Price]
"""The price of finishing from a stage by a way, given the price of finishing from each later stage."""


def best_case(way: Way, stage: int, onward: Callable[[int], Price]) -> Price:
    return min((result.spent + onward(result.stage) for result in way.results if result.stage != stage), default=inf)


def fair(way: Way, stage: int, onward: Callable[[int], Price]) -> Price:
    leaving = [result for result in way.results if result.stage != stage]
    if not leaving:
        return inf
    spent = sum(result.chance * result.spent for result in way.results)
    later = sum(result.chance * onward(result.stage) for result in leaving)
    return (spent + later) / sum(result.chance for result in leaving)


def lucky(way: Way, stage: int, onward: Callable[[int], Price]) -> Price:
    """As `fair`, but each piece spent quarters the weight of a result. It ranks ways by their chance of a good run."""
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


@dataclass(frozen=True, eq=False)
class Siege:
    """A first step into a space and, if that changes how things stand there, more until it falls or cannot go on."""

    space: int
    price: Price
    ways: Sequence[Way | None]  # for each stage
    prices: Prices

    def best_case_steps(self) -> Iterator[tuple[Way, StepResult]]:
        """The way and the result of each step, where the price is the best case."""
        stage = FRESH
        while stage != TAKEN and (way := self.ways[stage]):
            onward = (result for result in way.results if result.stage != stage)
            result = min(onward, key=lambda each: (each.spent + self.prices.at(each.stage), -each.chance))
            yield way, result
            stage = result.stage


class Sieges:
    """The cheapest siege of each space under one kind of dice, which depends on what has been taken around it."""

    def __init__(self, campaign: Campaign, dice: Dice) -> None:
        self.campaign = campaign
        self._dice = dice
        self._by_context: dict[tuple[int, int], Siege | None] = {}
        self._by_ways: dict[tuple[Way | None, ...], Siege] = {}

    def of(self, space: int, taken: int) -> Siege | None:
        front = self.campaign.fronts[space]
        key = (space, taken & front.context)
        if key not in self._by_context:
            self._by_context[key] = self._cheapest(space, front, taken)
        return self._by_context[key]

    def _cheapest(self, space: int, front: Front, taken: int) -> Siege | None:
        prices = Prices([[way for way in ways if way.is_open(taken)] for ways in front.ways], self._dice, [TAKEN])
        if prices.at(FRESH) == inf:
            return None
        ways = tuple(map(prices.best_way, range(len(front.ways))))
        return self._by_ways.setdefault(ways, Siege(space, prices.at(FRESH), ways, prices))

    def route(self, region: Region) -> list[Siege]:
        """An order in which to take what can be reached of a region. A space waits for a better way in to open."""
        taken, route = self.campaign.start, []
        while options := self._options(taken, region.spaces):
            route.append(min(options, key=lambda siege: self._urgency(siege, taken, region)))
            taken |= 1 << route[-1].space
        return route

    def _options(self, taken: int, region: int) -> list[Siege]:
        spaces = spaces_in(self.campaign.frontier(taken) & region)
        return [siege for space in spaces if (siege := self.of(space, taken))]

    def _urgency(self, siege: Siege, taken: int, region: Region) -> tuple[Price, ...]:
        entrances = region.entrances[siege.space]
        planned = any(
            way.origin in entrances and way.is_open(taken) for way in self.campaign.fronts[siege.space].ways[FRESH]
        )
        later = self.of(siege.space, (taken | region.spaces) & ~(1 << siege.space)) or siege
        yields = self.campaign.scoring.gain(taken, siege.space) / (float(siege.price) + _risk(siege) + 0.01)
        return not planned, siege.price - later.price, _risk(siege) - _risk(later), -yields


def _risk(siege: Siege) -> float:
    """The pieces that one step at each stage is expected to waste."""
    results = (result for way in siege.ways if way for result in way.results)
    return float(sum(result.chance * result.spent for result in results if result.stage != TAKEN))
