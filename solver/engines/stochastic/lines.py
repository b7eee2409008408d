"""Best-case and worst-case values: the dice as an ally, then as an adversary."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from gmpy2 import mpq

from .mdp import ROOT, Mdp
from .strategy import Solution, solve


class Hop(NamedTuple):
    node: int
    option: int
    target: int


def best_case_lines(graph: Mdp, payoffs: Mapping[int, mpq]) -> Iterator[list[Hop]]:
    """The likeliest way to each ending: the highest payoff first, and then the likeliest and the shortest."""
    ranks, arrivals = _likeliest(graph)
    for node in sorted(payoffs.keys() & ranks.keys(), key=lambda node: (-payoffs[node], ranks[node], node)):
        graph.budget.spend()
        hops = [arrivals[node]]
        while hops[-1].node != ROOT:
            hops.append(arrivals[hops[-1].node])
        yield hops[::-1]


def _likeliest(graph: Mdp) -> tuple[dict[int, tuple[mpq, int]], dict[int, Hop]]:
    """Dijkstra's method, on minus the chance. A roll that changes nothing is made again."""
    ranks, arrivals = {ROOT: (mpq(-1), 0)}, {}
    queue = [(ranks[ROOT], ROOT)]
    while queue:
        graph.budget.spend(5)
        rank, node = heappop(queue)
        if rank != ranks[node]:
            continue
        for index, (targets, weights) in enumerate(graph.options[node]):
            graph.budget.spend(1 + 1.5 * len(targets))
            total = sum(weights) - (weights[targets.index(node)] if node in targets else 0)
            for target, weight in zip(targets, weights, strict=True):
                if target != node:
                    onward = (rank[0] * weight / total, rank[1] + 1)
                    if target not in ranks or onward < ranks[target]:
                        ranks[target], arrivals[target] = onward, Hop(node, index, target)
                        heappush(queue, (onward, target))
    return ranks, arrivals


def worst_case(graph: Mdp, payoffs: Mapping[int, mpq]) -> tuple[mpq, Solution] | None:
    """The highest payoff that the player can reach or beat with chance 1. None if even an ending is not certain."""
    levels = sorted(set(payoffs.values()))
    found: tuple[mpq, Solution] | None = None

    def is_uncertain(level: mpq) -> bool:
        nonlocal found
        solution = solve(graph, {node: mpq(1) for node, payoff in payoffs.items() if payoff >= level})
        if solution.worth[ROOT] == 1:
            found = level, solution
        return bool(solution.worth[ROOT] != 1)

    bisect_left(levels, True, key=is_uncertain)
    return found
