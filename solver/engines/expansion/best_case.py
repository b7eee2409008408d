"""Best-case values: the highest-scoring routes, with the dice as an ally."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import log, prod
from typing import NamedTuple

from ..region.masks import union
from .abstraction.mdp import Region, StepResult, Way
from .bounds.prices import Price, best_case
from .bounds.regions import Entry, Found, RegionBounds, RelaxedOptima, Toll, Tolls, tolls_of
from .macros import Macros

_DOUBT = 20  # the penalty for each factor of e by which a step makes a route less likely
_RIVALS = 30  # regions of the highest score among which the likeliest is sought


class Route(NamedTuple):
    steps: Sequence[tuple[int, Way, StepResult]]  # each with its target
    taken: int
    score: int

    @property
    def chance(self) -> Fraction:
        return prod((result.chance for _, _, result in self.steps), start=Fraction(1))


def best_routes(relaxed: RegionBounds, count: int) -> tuple[list[Route], RelaxedOptima, bool]:
    """Routes that take different sets of spaces, the search behind them, and whether they are proved the best."""
    mdp = relaxed.mdp
    macros = Macros(mdp, best_case)
    result, distinct = _distinct(relaxed, count)
    routes = [_walk(macros, found.region) for found in distinct]
    proved = result.proved and all(
        (route.taken, route.score) == (found.region.spaces, found.score)
        for route, found in zip(routes, distinct, strict=True)
    )
    if routes and (result.proved or not relaxed.cut):
        routes += [_walk(macros, each.region) for each in _likeliest(macros, distinct[0].score, relaxed)]
    routes = routes or [_walk(macros, Region(mdp.start, {}))]
    routes.sort(key=lambda route: (-route.score, -route.chance, len(route.steps)))
    best: dict[int, Route] = {}
    for route in routes:
        best.setdefault(route.taken, route)
    return list(best.values())[:count], result, proved


def _distinct(relaxed: RegionBounds, count: int) -> tuple[RelaxedOptima, list[Found]]:
    """Regions may differ only in how they enter a space, so more may have to be asked for."""
    tolls, asked = tolls_of(relaxed.mdp, best_case), count
    while True:
        result = relaxed.best(tolls, relaxed.mdp.pieces, count=asked)
        distinct = {found.region.spaces: found for found in result.found}
        if len(distinct) >= count or len(result.found) < asked or not result.proved:
            return result, list(distinct.values())[:count]
        asked *= 4


def _walk(macros: Macros, region: Region) -> Route:
    mdp = macros.mdp
    steps: list[tuple[int, Way, StepResult]] = []
    taken, pieces = mdp.start, mdp.pieces
    for macro in macros.route(region):
        more = []
        for way, result in macro.best_case_steps():
            if way.cost > pieces:
                return Route(steps, taken, mdp.scoring.of(taken))
            pieces -= result.spent
            more.append((macro.space, way, result))
        steps += more
        taken |= 1 << macro.space
    return Route(steps, taken, mdp.scoring.of(taken))


def _likeliest(macros: Macros, score: int, relaxed: RegionBounds) -> Sequence[Found]:
    """Of the regions with this score, one that asks least of the dice.

    To tell every way in from every other is slow, so that is done only on the spaces of the most promising regions.
    """
    mdp = macros.mdp

    def toll(space: int, origin: int, price: Price) -> Toll:
        macro = macros.of(space, 1 << origin)
        steps = macro.best_case_steps() if macro else ()
        return Toll(int(price), 1 + round(-_DOUBT * sum(log(result.chance) for _, result in steps)))

    def least_penalised(tolls: Tolls, count: int) -> Sequence[Found]:
        scale = 1 + sum(max((each.penalty for each in entries.values()), default=0) for entries in tolls.values())
        least = (score - 1) * scale + 1
        return relaxed.best(tolls, mdp.pieces, count=count, scale=scale, at_least=least).found

    tolls = tolls_of(mdp, best_case, toll)
    rivals = least_penalised({space: _by_the_best_way(entries) for space, entries in tolls.items()}, _RIVALS)
    if not rivals:
        return rivals
    used = union(found.region.spaces for found in rivals)
    return least_penalised({space: entries for space, entries in tolls.items() if used >> space & 1}, 1) or rivals


def _by_the_best_way(entries: Mapping[Entry, Toll]) -> Mapping[Entry, Toll]:
    penalty = min((toll.penalty for toll in entries.values()), default=0)
    return {entry: Toll(toll.cost, penalty) for entry, toll in entries.items()}
