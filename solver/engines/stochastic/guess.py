"""The moves in a loop that look best in floating point. They only save exact rounds, and prove nothing."""

from collections.abc import Sequence

import numpy as np
from gmpy2 import mpq

from .mdp import Mdp

_NOISE = 1e-13
_SETTLED = 1e-11
_SWEEPS_FOR_EACH_NODE = 5


def guess(graph: Mdp, nodes: Sequence[int], worth: Sequence[mpq]) -> list[int]:
    """An option for each of the nodes, by value iteration. `worth` is known for every node beyond them."""
    options = [option for node in nodes for option in graph.options[node]]
    exits = list({target for option in options for target in option.targets}.difference(nodes))
    scale = max((abs(worth[node]) for node in exits), default=0) or 1
    rough = np.array([0.0] * len(nodes) + [float(worth[node] / scale) for node in exits])
    slots = {node: slot for slot, node in enumerate([*nodes, *exits])}
    targets = np.array([slots[target] for option in options for target in option.targets])
    chances = np.array([weight / total for _, weights in options for total in [sum(weights)] for weight in weights])
    first_targets = np.cumsum([0] + [len(option.targets) for option in options[:-1]])
    counts = [len(graph.options[node]) for node in nodes]
    first_options = np.cumsum([0, *counts[:-1]])
    sides = np.array([graph.sides[node] for node in nodes])
    owners, numbers = np.repeat(np.arange(len(nodes)), counts), np.arange(len(options))
    signs, choice = sides[owners], first_options.copy()
    sweep = 25 + len(targets) / 100 + len(options) / 30
    graph.budget.spend(len(targets) + 2 * len(options))
    for _ in range(min(_SWEEPS_FOR_EACH_NODE * len(nodes), int(graph.budget.tuning.guessing / sweep))):
        graph.budget.spend(sweep)
        gains = signs * np.add.reduceat(chances * rough[targets], first_targets)
        best = np.maximum.reduceat(gains, first_options)
        # Changing only for a real gain keeps the move that gets somewhere, rather than one that ties by waiting.
        if (better := best > gains[choice] + _NOISE).any():
            winners = np.minimum.reduceat(np.where(gains == best[owners], numbers, len(options)), first_options)
            choice[better] = winners[better]
        change = abs(sides * best - rough[: len(nodes)]).max()
        rough[: len(nodes)] = sides * best
        if change < _SETTLED:
            break
    return [int(index) for index in choice - first_options]
