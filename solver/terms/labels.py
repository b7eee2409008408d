"""Groups kept whole: each node is labelled with the first node of its group, by one global term."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

from .closure import Arcs, Nodes, groups, joining
from .factory import Terms
from .global_terms import Network, network
from .term import Global, Term

OUTSIDE = -1


@lru_cache(maxsize=64)
def _firsts(net: Network, parts: tuple[int, ...]) -> list[int]:
    """Union-find."""
    above = [node if is_chosen else OUTSIDE for node, is_chosen in enumerate(parts[len(net.arcs) :])]

    def first(node: int) -> int:
        while node != OUTSIDE and above[node] != node:
            node = above[node]
        return node

    for a, b in compress(net.arcs, parts):
        if min(ends := (first(a), first(b))) != OUTSIDE:
            above[max(ends)] = min(ends)
    return list(map(first, range(len(above))))


@dataclass(frozen=True)
class Label(Global):
    """The first node of this one's group, or OUTSIDE.

    The parts say whether each border joins two chosen nodes, and then whether each node, from 0, is chosen.
    """

    net: Network
    node: int

    def value(self, parts: Sequence[int]) -> int:
        return _firsts(self.net, tuple(parts))[self.node]

    def of(self, terms: Terms, parts: Sequence[Term]) -> Term:
        if not parts[len(self.net.arcs) + self.node].high or all(part.is_const for part in parts):
            return terms.const(self.value([part.low for part in parts]))
        return terms.applied(self, parts, OUTSIDE, len(parts) - len(self.net.arcs) - 1)

    def graph(self, parts: Sequence[Term]) -> tuple[Nodes, Arcs]:
        """With each border both ways."""
        borders = self.net.open_arcs(parts)
        return dict(enumerate(parts[len(self.net.arcs) :])), borders | {(b, a): way for (a, b), way in borders.items()}

    def spelt_out(self, terms: Terms, term: Term) -> tuple[Term, Term]:
        found = terms.once((self.net, term.parts), lambda: groups(terms, *self.graph(term.parts)))
        holds = {first: terms.all((leads, it.get(self.node, terms.false))) for first, (leads, it) in found.items()}
        return terms.weighted(((first - OUTSIDE, is_in) for first, is_in in holds.items()), OUTSIDE), terms.true


def labels(terms: Terms, chosen: Nodes, arcs: Arcs) -> dict[int, Term]:
    """For each chosen node in order. A label counts only those nodes."""
    places = {node: at for at, node in enumerate(sorted(chosen))}
    borders = {(places[a], places[b]): way for (a, b), way in joining(terms, chosen, arcs).items() if a < b}
    net, parts = network(tuple(borders)), (*borders.values(), *(chosen[node] for node in places))
    return {node: Label(net, at).of(terms, parts) for node, at in places.items()}


def labelled_groups(terms: Terms, chosen: Nodes, arcs: Arcs) -> dict[int, tuple[Term, Nodes]]:
    """As `closure.groups`. Each group lists even the earlier nodes, so that a score has one shape for all groups."""
    firsts, found = list(labels(terms, chosen, arcs).items()), dict[int, tuple[Term, Nodes]]()
    for at, (node, _) in enumerate(firsts):
        terms.budget.spend()
        members = {other: terms.equals(first, at) for other, first in firsts}
        if members[node].high:
            found[node] = members[node], members
    return found
