"""Chooses the order in which spaces are decided, so that the line between decided and undecided stays short."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .problem import RegionProblem, Table

# About how many times more partial regions a sweep must tell apart for each further space along the line.
_GROWTH = 1.6
# How many partial orders are kept, times the number of groups.
_EFFORT = 600


def deciding_order(problem: RegionProblem) -> list[int]:
    """Every space that the budget can reach. The spaces of one table stay together."""
    spaces = _within_reach(problem)
    neighbours = _neighbours(problem, spaces)
    line = _Line()
    order = []
    for group in _best_group_order(_groups(problem, spaces), neighbours):
        while waiting := group & ~line.decided:
            space = min(_members(waiting), key=lambda space: line.past(1 << space, neighbours).length)
            line = line.past(1 << space, neighbours)
            order.append(space)
    return order


def mask_of(spaces: Iterable[int]) -> int:
    return sum(1 << space for space in set(spaces))


def _members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def _within_reach(problem: RegionProblem) -> set[int]:
    roots = range(len(problem.arcs)) if problem.roots is None else problem.roots
    waiting = sorted((problem.costs[root], root) for root in roots)
    reached: set[int] = set()
    while waiting:
        cost, space = heapq.heappop(waiting)
        if cost <= problem.budget and space not in reached and space not in problem.excluded:
            reached.add(space)
            for entered in problem.arcs[space]:
                heapq.heappush(waiting, (cost + problem.costs[entered], entered))
    return reached


def _neighbours(problem: RegionProblem, spaces: set[int]) -> dict[int, int]:
    """For each space, the mask of those with which it shares an arc or a table."""
    neighbours = dict.fromkeys(spaces, 0)
    for space in spaces:
        for entered in spaces.intersection(problem.arcs[space]):
            neighbours[space] |= 1 << entered
            neighbours[entered] |= 1 << space
    for scope in _scopes(problem, spaces):
        for space in _members(scope):
            neighbours[space] |= scope
    return neighbours


def _scopes(problem: RegionProblem, spaces: set[int]) -> list[int]:
    return [mask_of(spaces.intersection(part.spaces)) for part in problem.scoring if isinstance(part, Table)]


def _groups(problem: RegionProblem, spaces: set[int]) -> list[int]:
    """Disjoint masks that cover the spaces: as many whole tables as fit, largest first, then single spaces."""
    groups = []
    free = mask_of(spaces)
    for scope in sorted(_scopes(problem, spaces), key=int.bit_count, reverse=True):
        if scope.bit_count() > 2 and scope & free == scope:
            groups.append(scope)
            free ^= scope
    return groups + [1 << space for space in _members(free)]


class _Line(NamedTuple):
    """Masks of the decided spaces, and of those on either side of the line around them."""

    decided: int = 0
    inside: int = 0
    outside: int = 0

    def past(self, group: int, neighbours: Mapping[int, int]) -> "_Line":
        decided = self.decided | group
        inside = outside = 0
        for space in _members(self.inside | group):
            if beyond := neighbours[space] & ~decided:
                inside |= 1 << space
                outside |= beyond
        return _Line(decided, inside, outside)

    @property
    def length(self) -> int:
        return self.inside.bit_count() + self.outside.bit_count()

    @property
    def work(self) -> float:
        """Sweeps run both ways, and each tells regions apart by the side of the line that it has yet to decide."""
        return sum(_GROWTH ** min(side.bit_count(), 500) for side in (self.inside, self.outside))


class _Plan(NamedTuple):
    work: float
    line: _Line
    groups: tuple[int, ...]


def _best_group_order(groups: list[int], neighbours: Mapping[int, int]) -> tuple[int, ...]:
    """A beam search for the order of least work."""
    plans = [_Plan(0, _Line(), ())]
    for _ in groups:
        longer: dict[int, _Plan] = {}
        for plan in plans:
            waiting = [group for group in groups if not group & plan.line.decided]
            for group in [group for group in waiting if group & plan.line.outside] or waiting:
                line = plan.line.past(group, neighbours)
                work = plan.work + line.work * group.bit_count()
                if line.decided not in longer or work < longer[line.decided].work:
                    longer[line.decided] = _Plan(work, line, (*plan.groups, group))
        kept = 1 + _EFFORT // len(groups)
        plans = heapq.nsmallest(kept, longer.values(), key=lambda plan: plan.work / plan.line.decided.bit_count())
    return plans[0].groups
