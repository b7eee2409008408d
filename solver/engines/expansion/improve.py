"""Local search for a policy: the best that stays within a family of sets of spaces, which moves towards what pays.

Floats are enough here, since the policy that comes out is valued exactly elsewhere.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....model.limits import Budget, Unfinished
from ..region.order import spaces_in
from .campaign import FRESH, TAKEN, Region
from .policy import Policy, prospects
from .sieges import Siege, Sieges

Floats = NDArray[np.float64]
_STARTS = 10
_ALIKE = 2  # regions that differ in no more spaces than this lead to much the same policy
_FEW_SETS = 2_000
_MOST_SETS = 12_000
_MOST_ROUNDS = 12
_STOP = -1
_NOISE = 1e-9
_WORTH_A_ROUND = 1e-3  # of what the policy gains


class _Tried(NamedTuple):
    worth: float
    policy: Policy


def improved(sieges: Sieges, payoff: Callable[[int], int], regions: Iterable[Region], budget: Budget) -> Policy:
    """Improves on the routes through a few of the regions, each by itself, and then lets them help one another."""
    search = _LocalSearch(sieges, payoff)
    routes = list(dict.fromkeys(tuple(search.on_the_way_to(region)) for region in regions)) or [
        (sieges.campaign.start,)
    ]
    starts: dict[int, _Tried] = {}
    for start, end in sorted(
        ((search.best_within(each), each[-1]) for each in routes), key=lambda each: -each[0].worth
    ):
        if len(starts) < _STARTS and all((end ^ other).bit_count() > _ALIKE for other in starts):
            starts[end] = start
    tried = [search.polished(start, (), budget, _FEW_SETS) for start in starts.values()]
    known = {taken for route in routes for taken in route}.union(*(search.visits(each.policy) for each in tried))
    return search.polished(search.best_within(known), known, budget, _MOST_SETS).policy


class _LocalSearch:
    def __init__(self, sieges: Sieges, payoff: Callable[[int], int]) -> None:
        self._sieges = sieges
        self._campaign = sieges.campaign
        self._payoff = payoff
        self._scores = {self._campaign.start: self._campaign.scoring.of(self._campaign.start)}
        self._idle = payoff(self._scores[self._campaign.start])
        self._spending = cache(self._spent_by)

    def on_the_way_to(self, region: Region) -> list[int]:
        sets = [self._campaign.start]
        for siege in self._sieges.route(region):
            sets.append(sets[-1] | 1 << siege.space)
        return sets

    def visits(self, policy: Policy) -> list[int]:
        """The sets that the policy may come to hold, likeliest first."""
        visits = prospects(self._campaign, policy).visits
        return sorted(visits, key=lambda taken: -float(visits[taken]))

    def polished(self, best: _Tried, known: Collection[int], budget: Budget, most_sets: int) -> _Tried:
        """Goes on until nothing nearby is better. What is `known` is tried as a way to go on from each set."""
        with suppress(Unfinished):
            for _ in range(_MOST_ROUNDS):
                budget.spend()
                visits = self.visits(best.policy)
                family = {*known, *self._around(visits, most_sets), *_joined(visits, known)}
                budget.spend(25 * len(family))
                before, best = best, self.best_within(family)
                if best.worth - before.worth <= _WORTH_A_ROUND * abs(before.worth - self._idle):
                    break
        return best

    def _around(self, visits: Sequence[int], most_sets: int) -> set[int]:
        """The sets, and those near the likeliest: with a space more or less, and then with a swap."""
        family = set(visits)
        for taken in visits:
            if len(family) < most_sets * 2 // 3:
                family.update(self._with_one_less(taken), self._with_one_more(taken))
        for taken in visits:
            if len(family) < most_sets:
                family.update(swap for fewer in self._with_one_less(taken) for swap in self._with_one_more(fewer))
        return family

    def _with_one_more(self, taken: int) -> list[int]:
        return [taken | 1 << space for space in spaces_in(self._campaign.frontier(taken))]

    def _with_one_less(self, taken: int) -> list[int]:
        return [taken ^ 1 << space for space in spaces_in(taken & ~self._campaign.start)]

    def best_within(self, family: Collection[int]) -> _Tried:
        options = self._options(family)
        rows = {taken: row for row, taken in enumerate(options)}
        payoffs = np.array([self._payoff(self._scores[taken]) for taken in rows], dtype=np.float64)
        worth = np.repeat(payoffs[:, None], self._campaign.pieces + 1, axis=1)
        picks = np.full(worth.shape, _STOP)
        for _, layer in groupby(reversed(options), key=int.bit_count):
            self._settle({taken: options[taken] for taken in layer if options[taken]}, rows, worth, picks)

        def policy(taken: int, pieces: int) -> Siege | None:
            pick = int(picks[rows[taken], pieces])
            return None if pick == _STOP else options[taken][pick]

        return _Tried(float(worth[0, -1]), policy)

    def _options(self, family: Collection[int]) -> dict[int, list[Siege]]:
        """The sieges that stay within the family, for each of its sets that can be reached, smallest first."""
        options: dict[int, list[Siege]] = {self._campaign.start: []}
        for taken in sorted(family, key=int.bit_count):
            for space in spaces_in(taken & ~self._campaign.start):
                before = taken ^ 1 << space
                if before in options and (siege := self._sieges.of(space, before)):
                    options[before].append(siege)
                    options.setdefault(taken, [])
                    if taken not in self._scores:
                        self._scores[taken] = self._scores[before] + self._campaign.scoring.gain(before, space)
        return options

    def _settle(
        self, layer: Mapping[int, list[Siege]], rows: Mapping[int, int], worth: Floats, picks: NDArray[np.int64]
    ) -> None:
        """Works out the sets of one size from those of the next, for ever more pieces."""
        if not layer:
            return
        kinds: dict[Siege, int] = defaultdict(lambda: len(kinds))
        edges = [(rows[t], rows[t | 1 << s.space], kinds[s]) for t, sieges in layer.items() for s in sieges]
        source, target, kind = np.array(edges).T
        heads, firsts = _runs(source)
        wins, failures = np.array([self._spending(siege) for siege in kinds])[kind].transpose(1, 0, 2)
        costs = np.array([siege.cost for siege in kinds])[kind]
        stopping = worth[source, :1].copy()
        after, here = worth[target] - stopping, np.zeros((len(edges), worth.shape[1]))
        for pieces in range(worth.shape[1]):
            gains = np.einsum("ij,ij->i", wins[:, pieces::-1], after[:, : pieces + 1])
            gains += np.einsum("ij,ij->i", failures[:, pieces::-1], here[:, : pieces + 1])
            gains[costs > pieces] = 0
            best = np.maximum.reduceat(gains, firsts).clip(min=0)
            here[:, pieces] = best[heads]
            is_best = (gains >= best[heads]) & (gains > _NOISE)
            last_best = np.maximum.reduceat(np.where(is_best, np.arange(len(edges)) - firsts[heads], _STOP), firsts)
            picks[source[firsts], pieces] = last_best
        worth[source[firsts]] += here[firsts]

    def _spent_by(self, siege: Siege) -> Floats:
        """By the pieces spent, the chance that a siege takes its space, and that its first step fails."""
        pieces = self._campaign.pieces
        chances = np.zeros((2, pieces + 1))
        for (stage, left), chance in siege.ends(pieces).items():
            if stage in (TAKEN, FRESH):
                chances[int(stage == FRESH), pieces - left] = chance
        return chances


def _joined(visits: Sequence[int], known: Collection[int]) -> set[int]:
    """Changes of plan: what one route has taken, together with what another would have."""
    largest = max(map(int.bit_count, (*visits, *known)))
    family: set[int] = set()
    for taken in visits:
        if len(family) < _MOST_SETS:
            family.update(both for other in known if (both := taken | other).bit_count() <= largest)
    return family


def _runs(values: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For runs of equal values: the run that each belongs to, and where each run starts."""
    starts = np.diff(values, prepend=-1) != 0
    return np.cumsum(starts) - 1, np.flatnonzero(starts)
