"""Where keeping play going for ever would pay, and how best play ends where it would not.

Play that cannot end, whatever anyone does, is a trap and simply counts 0. Stalling is different: a side goes round
a loop that it could leave, because every way out that it has is worse for it than the 0 of never ending.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from gmpy2 import mpq

from .mdp import OPPONENT, PLAYER, ROOT, Mdp, components, confine
from .strategy import ZERO, Solution, solve


class Stall(NamedTuple):
    side: int
    node: int  # one in which the side turns down a move that is worse for it than stalling


def paying_stall(solution: Solution, payoffs: Mapping[int, mpq]) -> Stall | None:
    """A stall that the worth of the whole game depends on."""
    for side in (OPPONENT, PLAYER):
        barred, latest = dict(payoffs), solution
        # Barring one stall can make another pay, in a loop that led to it.
        while nodes := [node for loop in latest.loops for node in _stalls(latest, loop, side)]:
            worst = _worst_endings(solution.graph, payoffs, side)
            barred |= {node: worst[node] for node in nodes}
            latest = solve(solution.graph, barred)
            if latest.worth[ROOT] != solution.worth[ROOT]:
                return Stall(side, min(nodes))
    return None


def _stalls(solution: Solution, loop: Collection[int], side: int) -> Iterator[int]:
    """Best play can only go on for ever among nodes worth 0. A side stalls where the other side need not end it
    either, and its own moves that lose nothing all stay in the loop."""
    graph = solution.graph
    keeping = {node: solution.keeping(node) for node in loop if solution.worth[node] == 0}
    for node in _recurring(graph, confine(graph, keeping, [-side]).kept):
        if graph.sides[node] == side and len(keeping[node]) < len(graph.options[node]):
            yield node


def _recurring(graph: Mdp, allowed: dict[int, list[int]]) -> Collection[int]:
    """The nodes that play can come back to for ever with these options (those of the end components)."""

    def successors(node: int) -> list[int]:
        return [target for index in allowed[node] for target in graph.options[node][index].targets]

    while True:
        part = {node: n for n, nodes in enumerate(components(allowed, successors, graph.budget)) for node in nodes}
        inside = {
            node: [i for i in indices if all(part[t] == part[node] for t in graph.options[node][i].targets)]
            for node, indices in allowed.items()
        }
        if inside == allowed:
            return allowed
        allowed = confine(graph, {node: each for node, each in inside.items() if each}, [PLAYER, OPPONENT]).kept


def _worst_endings(graph: Mdp, payoffs: Mapping[int, mpq], side: int) -> dict[int, mpq]:
    """For each node, the payoff that is worst for a side among those that play can reach from it, or 0."""
    worst: dict[int, mpq] = {}
    for nodes in graph.components:
        beyond = [worst[target] for node in nodes for target in graph.successors(node) if target in worst]
        value = min([payoffs.get(nodes[0], ZERO), *beyond], key=lambda payoff: side * payoff)
        worst.update(dict.fromkeys(nodes, value))
    return worst


def followed(solution: Solution) -> Mdp:
    """The game in which both sides make their chosen moves."""
    options = [each[index : index + 1] for each, index in zip(solution.graph.options, solution.choice, strict=True)]
    return Mdp(options, solution.graph.sides, solution.graph.budget)


def prefer_ending(solution: Solution, endings: Collection[int]) -> bool:
    """Among moves that are equally good, changes the choices to those that most often reach a proper ending.

    Gives true if play then surely does.
    """

    def stops_properly(graph: Mdp) -> bool:
        return all(nodes[0] in endings for nodes in graph.components if not graph.options[nodes[0]])

    graph = solution.graph
    if not solution.loops and stops_properly(graph):
        return True
    if not (chain := followed(solution)).traps and stops_properly(chain):
        return True
    # In a loop, the side that stands to gain keeps its move: another of equal worth might get nowhere.
    pressing = {node for loop in solution.loops for node in loop if graph.sides[node] * solution.worth[node] > 0}
    allowed = {
        node: [solution.choice[node]] if node in pressing else solution.keeping(node)
        for nodes in graph.components
        for node in nodes
        if graph.options[node]
    }
    options = [[each[index] for index in allowed.get(node, ())] for node, each in enumerate(graph.options)]
    ending = solve(Mdp(options, [PLAYER] * len(options), graph.budget), dict.fromkeys(endings, mpq(1)))
    for node, indices in allowed.items():
        solution.choice[node] = indices[ending.choice[node]]
    return bool(ending.worth[ROOT] == 1)
