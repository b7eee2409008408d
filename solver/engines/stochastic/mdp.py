"""A game as a plain graph of numbered nodes, and the walks over it that need no arithmetic."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

from ....model.limits import Budget

PLAYER, OPPONENT = 1, -1  # the sign of what each side wants
ROOT = 0
WIDE = 16  # targets


class Distribution(NamedTuple):
    """One move: the distinct nodes that it can lead to, and a whole weight above 0 for each."""

    targets: Sequence[int]
    weights: Sequence[int]


@dataclass
class Mdp:
    """Play starts at ROOT and stops at a leaf, which is a node with no options."""

    options: Sequence[Sequence[Distribution]]
    sides: Sequence[int]
    budget: Budget

    def successors(self, node: int) -> list[int]:
        return [target for option in self.options[node] for target in option.targets]

    @cached_property
    def components(self) -> list[list[int]]:
        """A wide option, which many nodes may share, is walked as a node of its own with a number below 0."""
        wide: dict[int, Sequence[int]] = {}

        def successors(node: int) -> Sequence[int]:
            if node < 0:
                return wide[node]
            following: list[int] = []
            for targets, _ in self.options[node]:
                if len(targets) < WIDE:
                    following += targets
                else:
                    wide[-id(targets)] = targets
                    following.append(-id(targets))
            return following

        with self.budget.turn(inf):  # it cannot be taken up again, and takes less than listing the nodes did
            found = list(components([ROOT], successors, self.budget))
        return [nodes for each in found if (nodes := [node for node in each if node >= 0])] if wide else found

    @cached_property
    def traps(self) -> set[int]:
        """The nodes from which no play leads to a leaf."""
        trapped: set[int] = set()
        for nodes in self.components:
            if self.options[nodes[0]]:
                inside = set(nodes)
                if all(t in inside or t in trapped for node in nodes for o in self.options[node] for t in o.targets):
                    trapped |= inside
        return trapped


def components(roots: Iterable[int], successors: Callable[[int], Iterable[int]], budget: Budget) -> Iterator[list[int]]:
    """Strongly connected components, each after all that it leads to (Tarjan's method, without recursion).

    networkx has this too, but takes longer to import than most games take to solve.
    """
    done = 1 << 62
    low: dict[int, int] = {}
    open_nodes: list[int] = []
    for root in roots:
        if root in low:
            continue
        low[root] = len(open_nodes)
        path = [(root, len(open_nodes), iter(successors(root)))]
        open_nodes.append(root)
        while path:
            node, position, targets = path[-1]
            for target in targets:
                if target not in low:
                    low[target] = len(open_nodes)
                    path.append((target, len(open_nodes), iter(successors(target))))
                    open_nodes.append(target)
                    break
                if low[target] < low[node]:
                    low[node] = low[target]
            else:
                budget.spend(5)
                path.pop()
                if low[node] == position:
                    component = open_nodes[position:]
                    del open_nodes[position:]
                    low.update(dict.fromkeys(component, done))
                    yield component
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]


class Confinement(NamedTuple):
    kept: dict[int, list[int]]  # the nodes in which play can be held, each with its options that stay among them
    escapes: dict[int, int]  # for the other nodes that have one, an option that makes progress towards getting out


def confine(graph: Mdp, allowed: Mapping[int, Collection[int]], keepers: Collection[int]) -> Confinement:
    """Where the sides in `keepers` can hold play among the listed nodes for ever, using only the listed options."""
    kept = {node: list(indices) for node, indices in allowed.items()}
    users: dict[int, list[tuple[int, int]]] = {}
    for node, indices in allowed.items():
        for index in indices:
            for target in graph.options[node][index].targets:
                users.setdefault(target, []).append((node, index))
    graph.budget.spend(5 * len(allowed) + len(users))
    escapes = {}
    outside = [target for target in users if target not in kept]
    for target in outside:  # grows as it is read, so the nearest ways out are found first
        for node, index in users.get(target, ()):
            if node in kept and index in kept[node]:
                kept[node].remove(index)
                if not kept[node] or graph.sides[node] not in keepers:
                    del kept[node]
                    escapes[node] = index
                    outside.append(node)
    return Confinement(kept, escapes)
