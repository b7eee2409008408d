"""Abstraction to an easier game with no board: any kind of step is always on offer, and only a tally is kept.

Each result of a step has a size, the pieces that it needs with the kindest dice, and a risk, the further pieces that it
is likely to need. If no real play scores more than the payoff of its tally, no policy beats the easier game. That is so
whatever sizes and risks are given out; good ones only make the bound closer.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import ceil, floor, inf, lcm, prod
from typing import NamedTuple

import numpy as np
import wasmtime
from numpy.typing import NDArray

from .....model.limits import Budget
from ...native.linking import routines
from ...native.runtime import Memory, module_of
from ...region.score_graph import Numbers
from ..abstraction.mdp import TAKEN, SetMdp, SpaceModel
from .prices import Dice, Prices, best_case

_FINEST = 1 << 30  # of weights; a worth has 32 bits, and their product has to fit into 63
_MOST_RISK = 10  # in pieces
_START = 64

Worths = NDArray[np.uint32]
Gain = tuple[int, ...]  # what a result adds to the tally


class StepKind(NamedTuple):
    cost: int
    results: tuple[tuple[Fraction, int, Gain], ...]  # each with its chance and the pieces spent


def gains_of(
    mdp: SetMdp, dice: Dice, goals: Callable[[SpaceModel], Collection[int]] = lambda _: [TAKEN]
) -> list[list[tuple[int, float]]]:
    """The size and the risk of each result of each step: by how much it brings down the price of its space."""
    prices = {
        space: [Prices(model.ways, each, goals(model)) for each in (best_case, dice)]
        for space, model in mdp.models.items()
    }
    gains: list[list[tuple[int, float]]] = []
    for step in mdp.steps:
        least, usual = prices[step.space]
        size, price = least.by(step.ways[0], step.stage), usual.by(step.ways[0], step.stage)
        gains.append([])
        for _, spent, stage, _ in step.results:
            if stage == step.stage or inf in (price, usual.at(stage)):
                gains[-1].append((spent * (stage != step.stage), 0))
            else:
                risk = float(price - size - usual.at(stage) + least.at(stage))
                gains[-1].append((max(0, int(size - least.at(stage))), min(max(0, risk), _MOST_RISK)))
    return gains


def kinds_of(mdp: SetMdp, moves: Sequence[Numbers]) -> list[StepKind]:
    """`moves` has a row for each result of each step."""
    results = (zip(step.results, each.tolist(), strict=True) for step, each in zip(mdp.steps, moves, strict=True))
    kinds = (tuple((result.chance, result.spent, tuple(move)) for result, move in each) for each in results)
    return sorted({StepKind(step.ways[0].cost, kind) for step, kind in zip(mdp.steps, kinds, strict=True)})


def weights(chances: Sequence[Fraction]) -> tuple[int, list[tuple[int, int]]]:
    """A total, and each chance's share of it, rounded down and up."""
    total = min(lcm(*(chance.denominator for chance in chances)), _FINEST)
    return total, [(floor(chance * total), ceil(chance * total)) for chance in chances]


def packed(numbers: Iterable[int]) -> bytes:
    return np.array(list(numbers), "<i4").tobytes()


def packed_kinds(kinds: Collection[StepKind], coded: Callable[[Gain], int]) -> bytes:
    numbers = []
    for cost, results in kinds:
        numbers += [cost, 8 + 16 * len(results)]
        for shares, (_, spent, move) in zip(weights([result[0] for result in results])[1], results, strict=True):
            numbers += [*shares, spent, coded(move)]
    return packed(numbers)


def _onward(shape: tuple[int, ...], move: Gain) -> Numbers:
    """Where a move leads from each tally of a grid. What runs over the edge stays there."""
    tallies = np.indices(shape).reshape(len(shape), -1) + np.array(move)[:, None]
    return np.asarray(np.ravel_multi_index(tuple(tallies), shape, mode="clip"))


@cache
def module(name: str, exports: tuple[str, ...], **constants: int) -> wasmtime.Module:
    """None depends on the rulebook, so each is compiled once, at no budget's cost."""
    return module_of(routines(f"expansion/{name}"), [], constants, exports, Budget())


class TallyGame:
    def __init__(
        self, kinds: Collection[StepKind], shape: tuple[int, ...], pieces: int, is_worst: bool = False
    ) -> None:
        self._size, self._pieces, self._is_worst = prod(shape), pieces, is_worst
        moves = sorted({move for kind in kinds for _, _, move in kind.results})
        self._length, grid = sum(8 + 16 * len(kind.results) for kind in kinds), 4 * self._size
        arrays = {"KINDS": self._length, "MOVES": grid * len(moves), "PAYOFFS": grid, "GRIDS": grid * (pieces + 1)}
        self._memory = memory = Memory(_START, arrays, {})
        addresses = {move: memory.at["MOVES"] + grid * number for number, move in enumerate(moves)}
        for move, address in addresses.items():
            memory.write(address, _onward(shape, move).astype("<i4").tobytes())
        memory.write(_START, packed_kinds(kinds, addresses.__getitem__))
        self._program = memory.instance(module("tally", ("solve",), KINDS=_START))

    def solve(self, payoffs: Worths, budget: Budget) -> Worths:
        """The worth of each tally, for each number of pieces."""
        at, size = self._memory.at, self._size
        self._memory.write(at["PAYOFFS"], payoffs.astype("<u4").tobytes())
        for left in range(self._pieces + 1):
            budget.spend(50 + size * self._length / 8000)
            grids = at["PAYOFFS"], at["GRIDS"] + 4 * size * left
            self._program.call("solve", _START + self._length, size, *grids, left, int(self._is_worst))
        return np.array(self._memory.array("GRIDS", 0, size * (self._pieces + 1)), np.uint32).reshape(-1, size)
