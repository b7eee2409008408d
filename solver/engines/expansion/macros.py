"""Macro-actions, each of which wins one space, and a greedy order in which they take a region."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

from ..region.masks import spaces_in
from .abstraction.mdp import FRESH, TAKEN, Region, SetMdp, SpaceModel, StepResult, Way
from .bounds.prices import Dice, Price, Prices


@dataclass(frozen=True, eq=False)
class Macro:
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


class Macros:
    """The cheapest macro of each space under one kind of dice, which depends on what has been taken around it."""

    def __init__(self, mdp: SetMdp, dice: Dice) -> None:
        self.mdp = mdp
        self._dice = dice
        self._by_context: dict[tuple[int, int], Macro | None] = {}

    def of(self, space: int, taken: int) -> Macro | None:
        model = self.mdp.models[space]
        key = (space, taken & model.context)
        if key not in self._by_context:
            self._by_context[key] = self._cheapest(space, model, taken)
        return self._by_context[key]

    def _cheapest(self, space: int, model: SpaceModel, taken: int) -> Macro | None:
        prices = Prices([[way for way in ways if way.is_open(taken)] for ways in model.ways], self._dice, [TAKEN])
        if prices.at(FRESH) == inf:
            return None
        ways = tuple(map(prices.best_way, range(len(model.ways))))
        return Macro(space, prices.at(FRESH), ways, prices)

    def route(self, region: Region) -> list[Macro]:
        """An order in which to take what can be reached of a region. A space waits for a better way in to open."""
        taken, route = self.mdp.start, []
        while options := self._options(taken, region.spaces):
            route.append(min(options, key=lambda macro: self._urgency(macro, taken, region)))
            taken |= 1 << route[-1].space
        return route

    def _options(self, taken: int, region: int) -> list[Macro]:
        spaces = spaces_in(self.mdp.frontier(taken) & region)
        return [macro for space in spaces if (macro := self.of(space, taken))]

    def _urgency(self, macro: Macro, taken: int, region: Region) -> tuple[Price, ...]:
        entrances = region.entrances[macro.space]
        planned = any(
            way.origin in entrances and way.is_open(taken) for way in self.mdp.models[macro.space].ways[FRESH]
        )
        later = self.of(macro.space, (taken | region.spaces) & ~(1 << macro.space)) or macro
        yields = self.mdp.scoring.gain(taken, macro.space) / (float(macro.price) + _risk(macro) + 0.01)
        return not planned, macro.price - later.price, _risk(macro) - _risk(later), -yields


def _risk(macro: Macro) -> float:
    """The pieces that one step at each stage is expected to waste."""
    results = (result for way in macro.ways if way for result in way.results)
    return float(sum(result.chance * result.spent for result in results if result.stage != TAKEN))
