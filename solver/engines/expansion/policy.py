"""Exact policy evaluation: a way to play a campaign, and what comes of it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush

from .campaign import FRESH, TAKEN, Campaign, Stages, Way
from .sieges import Siege, Sieges

Standing = tuple[int, int]  # the spaces taken, and the pieces left
Policy = Callable[[int, int], Siege | None]
"""What to attack in a standing, or None to stop. A siege that cannot go on ends the turn."""
Advice = Callable[[int, Stages, int], tuple[int, Way] | None]
"""The target and the way of the next step, given the spaces taken, the stages of others and the pieces left."""


@dataclass(frozen=True)
class Prospects:
    scores: Mapping[int, Fraction]  # the chance of each final score
    visits: Mapping[int, Fraction]  # the chance that each set of spaces is held at some time

    def worth(self, payoff: Callable[[int], int]) -> Fraction:
        return sum((chance * payoff(score) for score, chance in self.scores.items()), Fraction(0))


def following(start: int, route: Sequence[Siege]) -> Policy:
    """Takes the spaces in a fixed order, for as long as the pieces last."""
    sieges = {}
    for siege in route:
        sieges[start] = siege
        start |= 1 << siege.space
    return lambda taken, pieces: sieges[taken] if taken in sieges and pieces >= sieges[taken].cost else None


def step_by_step(policy: Policy, sieges: Sieges) -> Advice:
    """For a policy that is made of these sieges, and so leaves at most one space changed but not taken."""

    def advice(taken: int, stages: Stages, pieces: int) -> tuple[int, Way] | None:
        siege = sieges.of(stages[0][0], taken) if stages else policy(taken, pieces)
        way = siege.way(stages[0][1] if stages else FRESH, pieces) if siege else None
        return (siege.space, way) if siege and way else None

    return advice


def prospects(campaign: Campaign, policy: Policy) -> Prospects:
    """Follows every roll. A standing only leads to more spaces or to fewer pieces, which gives the order of work."""
    chances: dict[Standing, Fraction] = {(campaign.start, campaign.pieces): Fraction(1)}
    waiting = [(campaign.start, -campaign.pieces)]
    visits = defaultdict(Fraction, {campaign.start: Fraction(1)})
    endings: dict[tuple[int, Stages], Fraction] = defaultdict(Fraction)
    while waiting:
        taken, lack = heappop(waiting)
        chance = chances.pop((taken, -lack))
        siege = policy(taken, -lack)
        if siege is None:
            endings[taken, ()] += chance
            continue
        for (stage, left), part in siege.ends(-lack).items():
            if stage not in (FRESH, TAKEN):
                endings[taken, ((siege.space, stage),)] += chance * part
                continue
            after = taken
            if stage == TAKEN:
                after |= 1 << siege.space
                visits[after] += chance * part
            if (after, left) not in chances:
                heappush(waiting, (after, -left))
            chances[after, left] = chances.get((after, left), 0) + chance * part
    scores: dict[int, Fraction] = defaultdict(Fraction)
    for (taken, stages), chance in endings.items():
        scores[campaign.score(taken, stages)] += chance
    return Prospects(scores, visits)
