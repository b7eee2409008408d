"""Variable ordering by beam search, so that the frontier between decided and undecided spaces stays short."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from .masks import mask_of, spaces_in
from .problem import FEW_SPACES, RegionProblem, TableFactor

# About how many times more partial regions a sweep must tell apart for each further space along the line.
_GROWTH = 1.6
# Longer lines count as this long, so that the work still fits a float.
_LONGEST = 500
# How many partial orders are kept, times the number of groups.
_EFFORT = 250
# A space with more borders is a hub, such as a sea, and gets a place of its own in the order.
_INLAND_BORDERS = 7


class _Group(NamedTuple):
    """Masks of some spaces, and of their neighbours."""

    spaces: int = 0
    neighbours: int = 0

    def joined(self, other: "_Group") -> "_Group":
        return _Group(self.spaces | other.spaces, self.neighbours | other.neighbours)


class _Ordering(NamedTuple):
    work: float
    decided: _Group
    order: tuple[_Group, ...]


def deciding_order(problem: RegionProblem) -> list[int]:
    """Every space that the budget can reach. The spaces that are scored together stay together."""
    spaces = _within_reach(problem)
    gates = {gate: space for gate, space in problem.gates.items() if gate in spaces and space in spaces}
    before: dict[int, list[int]] = {}
    for gate, space in gates.items():
        before.setdefault(space, []).append(gate)
    order = _ordered(problem, _borders(problem, spaces - gates.keys(), gates))
    return [each for space in order for each in (*before.get(space, ()), space)]


def _ordered(problem: RegionProblem, borders: Mapping[int, int]) -> list[int]:
    scopes = _scopes(problem, borders)
    order = _read_everywhere(scopes)
    rest = ~mask_of(order)
    scopes = [scope & rest for scope in scopes]
    borders = {space: near & rest for space, near in borders.items() if space not in order}
    neighbours = dict(borders)
    for scope in scopes:
        for space in spaces_in(scope):
            neighbours[space] |= scope
    singles = {space: _Group(1 << space, near) for space, near in neighbours.items()}
    groups = [_union(singles[space] for space in spaces_in(mask)) for mask in _groups(scopes, borders, neighbours)]
    groups = _arranged(groups, before=_Group(), after=_Group(), plans_kept=1 + _EFFORT // max(len(groups), 1))
    for index, group in enumerate(groups):
        members = [singles[space] for space in spaces_in(group.spaces)]
        members = _arranged(members, _union(groups[:index]), _union(groups[index + 1 :]), plans_kept=1)
        order += [member.spaces.bit_length() - 1 for member in members]
    return order


def _arranged(groups: list[_Group], before: _Group, after: _Group, plans_kept: int) -> list[_Group]:
    """A beam search for the order of least work."""
    plans = [_Ordering(0, before, ())]
    for _ in groups:
        longer: dict[int, _Ordering] = {}
        for plan in plans:
            for work, decided, group in _next_steps(plan, groups, after):
                if decided not in longer or work < longer[decided].work:
                    longer[decided] = _Ordering(work, plan.decided.joined(group), (*plan.order, group))
        plans = heapq.nsmallest(plans_kept, longer.values(), key=_work_for_each_space)
    return list(plans[0].order)


def _next_steps(plan: _Ordering, groups: list[_Group], after: _Group) -> Iterator[tuple[float, int, _Group]]:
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


def _work_for_each_space(plan: _Ordering) -> float:
    return plan.work / plan.decided.spaces.bit_count()


def _union(groups: Iterable[_Group]) -> _Group:
    return reduce(_Group.joined, groups, _Group())


def _within_reach(problem: RegionProblem) -> set[int]:
    roots = range(len(problem.arcs)) if problem.roots is None else problem.roots | problem.off_board
    waiting = sorted((problem.costs[root], root) for root in roots)
    reached: set[int] = set()
    while waiting:
        cost, space = heapq.heappop(waiting)
        if cost <= problem.budget and space not in reached and space not in problem.excluded:
            reached.add(space)
            for entered in problem.arcs[space]:
                heapq.heappush(waiting, (cost + problem.costs[entered], entered))
    return reached


def _borders(problem: RegionProblem, spaces: set[int], gates: Mapping[int, int]) -> dict[int, int]:
    """For each space, the mask of those with which it shares an arc, either way."""
    borders = dict.fromkeys(spaces, 0)
    for space in spaces:
        for entered in spaces.intersection(gates.get(each, each) for each in problem.arcs[space]):
            borders[space] |= 1 << entered
            borders[entered] |= 1 << space
    return borders


def _scopes(problem: RegionProblem, borders: Mapping[int, int]) -> list[int]:
    """Masks of the spaces that are scored together: those that lie together first, and then the largest."""
    compact, scattered = [], []
    for part in problem.scoring:
        scope = mask_of(borders.keys() & part.spaces)
        if not 1 < scope.bit_count() <= FEW_SPACES:
            continue
        touching = [bool(borders[space] & scope) for space in spaces_in(scope) if borders[space]]
        if len(touching) < 2 or 3 * sum(touching) >= 2 * len(touching):
            compact.append(scope)
        elif isinstance(part, TableFactor) or len(set(part.weights.values())) > 2:  # a plain count is cheap to carry
            scattered.append(scope)
    return [scope for scopes in (compact, scattered) for scope in sorted(scopes, key=int.bit_count, reverse=True)]


def _read_everywhere(scopes: list[int]) -> list[int]:
    """Spaces that are scored together with much of the board. Until they are decided, no part can be settled."""
    partners: dict[int, int] = {}
    for scope in scopes:
        for space in spaces_in(scope):
            partners[space] = partners.get(space, 0) | scope
    return sorted(space for space, mask in partners.items() if mask.bit_count() > 2 * FEW_SPACES)


def _groups(scopes: list[int], borders: Mapping[int, int], neighbours: Mapping[int, int]) -> list[int]:
    """Disjoint masks that cover the spaces: as many whole scopes as fit, and single spaces that belong with none."""
    on_board = mask_of(space for space, near in borders.items() if near)
    groups = []
    free = mask_of(borders)
    for scope in (scope & on_board for scope in scopes):
        if scope.bit_count() > 2 and not scope & ~free:
            groups.append(scope)
            free ^= scope
    singles = []
    for space in spaces_in(free):
        shared = [(group & neighbours[space]).bit_count() for group in groups]
        most = max(shared, default=0)
        if most and 3 * most >= borders[space].bit_count() and borders[space].bit_count() <= _INLAND_BORDERS:
            groups[shared.index(most)] |= 1 << space
        else:
            singles.append(1 << space)
    return groups + singles
