"""Chooses the order in which spaces are decided, so that the line between decided and undecided stays short."""

import heapq
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from .problem import RegionProblem, Table

# About how many times more partial regions a sweep must tell apart for each further space along the line.
_GROWTH = 1.6
# Longer lines count as this long, so that the work still fits a float.
_LONGEST = 500
# How many partial orders are kept, times the number of groups.
_EFFORT = 250


class _Group(NamedTuple):
    """Masks of some spaces, and of their neighbours."""

    spaces: int = 0
    neighbours: int = 0

    def joined(self, other: "_Group") -> "_Group":
        return _Group(self.spaces | other.spaces, self.neighbours | other.neighbours)


class _Plan(NamedTuple):
    work: float
    decided: _Group
    order: tuple[_Group, ...]


def deciding_order(problem: RegionProblem) -> list[int]:
    """Every space that the budget can reach. The spaces of one table stay together."""
    spaces = _within_reach(problem)
    singles = {space: _Group(1 << space, near) for space, near in _neighbours(problem, spaces).items()}
    groups = [_union(singles[space] for space in _members(mask)) for mask in _groups(problem, spaces)]
    groups = _arranged(groups, before=_Group(), after=_Group(), plans_kept=1 + _EFFORT // max(len(groups), 1))
    order = []
    for index, group in enumerate(groups):
        members = [singles[space] for space in _members(group.spaces)]
        order += _arranged(members, _union(groups[:index]), _union(groups[index + 1 :]), plans_kept=1)
    return [single.spaces.bit_length() - 1 for single in order]


def _arranged(groups: list[_Group], before: _Group, after: _Group, plans_kept: int) -> list[_Group]:
    """A beam search for the order of least work."""
    plans = [_Plan(0, before, ())]
    for _ in groups:
        longer: dict[int, _Plan] = {}
        for plan in plans:
            for work, decided, group in _next_steps(plan, groups, after):
                if decided not in longer or work < longer[decided].work:
                    longer[decided] = _Plan(work, plan.decided.joined(group), (*plan.order, group))
        plans = heapq.nsmallest(plans_kept, longer.values(), key=_work_for_each_space)
    return list(plans[0].order)


def _next_steps(plan: _Plan, groups: list[_Group], after: _Group) -> Iterator[tuple[float, int, _Group]]:
    """Each group that could come next, with the work in all and the mask of the spaces then decided."""
    waiting = [group for group in groups if not group.spaces & plan.decided.spaces]
    near_earlier = after.neighbours
    near_later = list(accumulate((group.neighbours for group in reversed(waiting)), or_, initial=0))
    for index, group in enumerate(waiting):
        decided = plan.decided.spaces | group.spaces
        inside = decided & (near_earlier | near_later[-2 - index])
        outside = ~decided & (plan.decided.neighbours | group.neighbours)
        # Sweeps run both ways, and each tells regions apart by the side of the line that it has yet to decide.
        work = _GROWTH ** min(inside.bit_count(), _LONGEST) + _GROWTH ** min(outside.bit_count(), _LONGEST)
        yield plan.work + work * group.spaces.bit_count(), decided, group
        near_earlier |= group.neighbours


def _work_for_each_space(plan: _Plan) -> float:
    return plan.work / plan.decided.spaces.bit_count()


def _union(groups: Iterable[_Group]) -> _Group:
    return reduce(_Group.joined, groups, _Group())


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
