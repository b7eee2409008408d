"""Frontier connectivity states: what a partial region needs of the undecided spaces to end up connected.

Partial regions with the same links can be completed in exactly the same ways. Links are a tuple of bit masks over the
undecided spaces. The first holds those that would be reached from a root at once if taken. Each further one is an
island: taken spaces that no root reaches yet. Its low half holds the spaces from which it can be entered, and its high
half those that it leads to.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .masks import mask_of
from .problem import RegionProblem
from .score_graph import Numbers

Links = tuple[int, ...]
LOOSE = 0  # the number of the links that ask for nothing
CUT_OFF = -1

# With no roots given, and nothing taken yet: the first space taken will serve as the root.
_UNSTARTED: Links = (-1,)


def first_links(problem: RegionProblem, order: Sequence[int]) -> Links:
    return _UNSTARTED if problem.roots is None else (mask_of(problem.roots.intersection(order)),)


@dataclass(frozen=True, slots=True)
class LinkUpdate:
    """How deciding one space changes links. `None` means that an island has been cut off for good."""

    half: int  # how many bits make half of an island's mask
    entrances: int  # the low half
    entrance: int  # the space's bit in the low half
    both: int  # the space's bit in both halves
    alone: int  # the island that the space makes by itself

    def leave(self, links: Links) -> Links | None:
        if links == _UNSTARTED:
            return links
        others = ~self.both
        reached, islands = links[0] & others, []
        for island in links[1:]:
            if not (reached and (island := island & others) & self.entrances):
                return None
            islands.append(island)
        islands.sort()
        return (reached, *islands)

    def take(self, links: Links) -> Links | None:
        if links == _UNSTARTED:
            return (self.alone >> self.half,)
        both, joined = self.both, self.alone
        islands, one_way = [], []
        for island in links[1:]:
            touch = island & both
            if not touch:
                islands.append(island)
            elif touch == both:
                joined |= island
            else:
                one_way.append(island)
                joined |= island & self._passed_on(island)
        joined &= ~both
        is_reached = links[0] & self.entrance
        for island in one_way:
            if not (is_reached and island & self.entrance):
                islands.append(island & ~both | joined & ~self._passed_on(island))
        if is_reached:
            return self._settle(links[0] ^ self.entrance | joined >> self.half, islands)
        return self._settle(links[0], [*islands, joined])

    def _passed_on(self, island: int) -> int:
        """The half that the space gains from an island: the exits of one that it enters, or else the entrances."""
        return ~self.entrances if island & self.entrance else self.entrances

    def _settle(self, reached: int, islands: list[int]) -> Links | None:
        for island in islands:
            if not (reached and island & self.entrances):
                return None
        islands.sort()
        return (reached, *islands)


def decisions(problem: RegionProblem, order: Sequence[int]) -> Iterator[LinkUpdate]:
    half = len(problem.arcs)
    entered_from = [0] * half
    for space in order:
        for entered in problem.arcs[space]:
            entered_from[entered] |= 1 << space
    undecided = mask_of(order)
    for space in order:
        bit = 1 << space
        undecided ^= bit
        exits = mask_of(problem.arcs[space]) & undecided
        yield LinkUpdate(half, (1 << half) - 1, bit, bit | bit << half, entered_from[space] & undecided | exits << half)


def relinked(
    before: Sequence[Links], numbers: Numbers, takes: Numbers, decision: LinkUpdate
) -> tuple[list[Links], Numbers]:
    """The links after a decision, and the new number of each partial region's. Each change is worked out once."""
    steps = 2 * numbers + takes
    needed = np.flatnonzero(np.bincount(steps)[2:]) + 2
    after: dict[Links, int] = {(): LOOSE}
    updates = (decision.leave, decision.take)
    renumbered = np.full(2 * len(before), LOOSE)
    renumbered[needed] = [
        CUT_OFF if (links := updates[step & 1](before[step >> 1])) is None else after.setdefault(links, len(after))
        for step in needed.tolist()
    ]
    return list(after), renumbered[steps]
