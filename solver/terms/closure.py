"""Reachability by vertex elimination: Gaussian elimination with `or` for plus and `and` for times.

The result is plain logic with no helper variable, so a solver can deduce it either way, and every engine can work it
out. A flat map of n spaces takes about n ** 1.5 terms, where a flood fill that is written out takes n ** 2.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush

from .factory import Terms
from .term import Term

Arcs = Mapping[tuple[int, int], Term]  # whether one can go from a node to another
Nodes = Mapping[int, Term]  # whether each is in; one that is left out is not
Links = Mapping[int, Collection[int]]


def flooded(starts: Iterable[int], arcs: Iterable[tuple[int, int]]) -> set[int]:
    exits: dict[int, list[int]] = {}
    for origin, target in arcs:
        exits.setdefault(origin, []).append(target)
    reached = set(starts)
    queue = list(reached)
    for node in queue:
        queue += [other for other in exits.get(node, ()) if other not in reached]
        reached.update(exits.get(node, ()))
    return reached


def _links(arcs: Arcs) -> dict[int, set[int]]:
    links: dict[int, set[int]] = {}
    for origin, target in arcs:
        links.setdefault(origin, set()).add(target)
        links.setdefault(target, set()).add(origin)
    return links


def _eliminate(links: dict[int, set[int]], node: int) -> set[int]:
    around = links.pop(node)
    for other in around:
        links[other] |= around
        links[other] -= {node, other}
    return around


def fewest_links_first(arcs: Arcs) -> list[int]:
    """The minimum-degree order."""
    links, order = _links(arcs), []
    heap = [(len(around), node) for node, around in links.items()]
    heapify(heap)
    while heap:
        degree, node = heappop(heap)
        if node in links and len(links[node]) == degree:
            order.append(node)
            for other in _eliminate(links, node):
                heappush(heap, (len(links[other]), other))
    return order


def effort(arcs: Arcs, order: Sequence[int]) -> int:
    """How many pairs of arcs are joined when the nodes go in this order."""
    links = _links(arcs)
    return sum(len(_eliminate(links, node)) ** 2 for node in order if node in links)


class Closure:
    def __init__(self, terms: Terms, arcs: Arcs, order: Sequence[int] | None = None) -> None:
        self.terms = terms
        self.arcs = arcs
        self._order = order

    @cached_property
    def shortcuts(self) -> dict[int, tuple[Nodes, Nodes]]:
        """For each node in turn: the ways to later nodes, and from them, that pass through earlier nodes only."""
        terms, order = self.terms, self._order or fewest_links_first(self.arcs)
        leaving: dict[int, dict[int, list[Term]]] = {node: {} for node in order}
        entering: dict[int, dict[int, list[Term]]] = {node: {} for node in order}

        def add(origin: int, target: int, way: Term) -> None:
            entering[target][origin] = leaving[origin].setdefault(target, [])
            entering[target][origin].append(way)

        for (origin, target), way in self.arcs.items():
            add(origin, target, way)
        found: dict[int, tuple[Nodes, Nodes]] = {}
        for node in order:
            terms.budget.spend()
            out, into = (
                {other: terms.any(ways) for other, ways in side[node].items() if other not in found}
                for side in (leaving, entering)
            )
            found[node] = out, into
            for origin, first in into.items():
                for target, second in out.items():
                    if origin != target and (both := terms.all((first, second))).high:
                        add(origin, target, both)
        return found

    def _climbed(self, starts: Nodes, side: int) -> dict[int, Term]:
        """Where the shortcuts to later nodes lead; or for side 1, where those from later nodes come from."""
        terms, ways = self.terms, {node: [start] for node, start in starts.items()}
        reached = dict(starts)
        for node, shortcuts in self.shortcuts.items():
            if node in ways:
                here = reached[node] = terms.any(ways[node])
                for other, way in shortcuts[side].items():
                    ways.setdefault(other, []).append(terms.all((here, way)))
        return reached

    def descended(self, reached: Nodes, known: Nodes | None = None) -> dict[int, Term]:
        """On along the shortcuts to earlier nodes."""
        terms, found = self.terms, {**reached, **(known or {})}
        terms.budget.spend()
        for node, (_, into) in reversed(self.shortcuts.items()):
            ways = [terms.all((found[other], way)) for other, way in into.items() if other in found]
            if ways and (here := terms.any((found.get(node, terms.false), *ways))).high:
                found[node] = here
        return found

    def _bounds(self, starts: Nodes) -> tuple[set[int], set[int]]:
        """The nodes that are surely reached, and those that may be."""
        sure = flooded((n for n, start in starts.items() if start.low), (arc for arc, t in self.arcs.items() if t.low))
        return sure, flooded(starts, self.arcs)

    def spread(self, starts: Nodes) -> dict[int, Term]:
        sure, possible = self._bounds(starts)
        known = dict.fromkeys(sorted(sure), self.terms.true)
        return known if sure == possible else self.descended(self._climbed(starts, 0), known)

    def joins(self, starts: Nodes, goals: Nodes) -> Term:
        """Every way has a latest node, at which it can be met from both of its ends."""
        terms, (sure, possible) = self.terms, self._bounds(starts)
        if all(node in sure for node in goals if node in possible) or any(goals[n].low for n in goals if n in sure):
            return terms.any(goal for node, goal in goals.items() if node in sure)
        forwards, backwards = self._climbed(starts, 0), self._climbed(goals, 1)
        return terms.any(terms.all((here, backwards[node])) for node, here in forwards.items() if node in backwards)


def joining(terms: Terms, chosen: Nodes, arcs: Arcs) -> Arcs:
    """Whether a border joins two chosen nodes, which is the same both ways."""
    joined = {}
    for a, b in ((min(arc), max(arc)) for arc in arcs if arc[0] in chosen and arc[1] in chosen):
        either = terms.any(arcs.get(arc, terms.false) for arc in ((a, b), (b, a)))
        if (way := terms.all((chosen[a], chosen[b], either))).high:
            joined[a, b] = joined[b, a] = way
    return joined


def groups(terms: Terms, chosen: Nodes, arcs: Arcs) -> dict[int, tuple[Term, Nodes]]:
    """For each node, whether it is the first of a group, and which nodes are then in that group."""
    joined, nodes, found = joining(terms, chosen, arcs), sorted(chosen), dict[int, tuple[Term, Nodes]]()
    best = fewest_links_first(joined)
    # With the first nodes last, one leads its group if it has no shortcut left, which makes groups cheap to count.
    by_rank = effort(joined, nodes[::-1]) <= 4 * effort(joined, best)
    closure = Closure(terms, joined, nodes[::-1] if by_rank else best)
    for node in nodes:
        if by_rank:
            earlier = list(closure.shortcuts[node][0].values())
        else:
            members = closure.spread({node: terms.true})
            earlier = [member for other, member in members.items() if other < node]
        if (leads := terms.all((chosen[node], terms.not_(terms.any(earlier))))).high:
            members = closure.descended({node: terms.true}) if by_rank else members
            found[node] = leads, {other: members[other] for other in sorted(members) if other >= node}
    return found
