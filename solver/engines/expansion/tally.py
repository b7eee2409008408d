"""An easier game with no board: every kind of step is always on offer, and only a tally of what it wins is kept.

Each result of a step has a size, the pieces that it needs with the kindest dice, and a risk, the further pieces that it
needs on average. If no real play scores more than the payoff of its tally, no policy beats the easier game. That is so
whatever sizes and risks are given out; good ones only make the bound closer.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property
from math import ceil, floor, inf, lcm
from pathlib import Path
from typing import NamedTuple

import numpy as np
import wasmtime
from numpy.typing import NDArray

from ....model.limits import Budget
from ..native.runtime import Memory, module_of
from ..region.score_graph import Numbers
from .campaign import TAKEN, Campaign, Step
from .sieges import Dice, Prices, best_case

ROUTINES = Path(__file__).parent / "routines"
_FINEST = 1 << 30  # of weights; a worth has 32 bits, and their product has to fit into 63
_MOST_RISK = 10  # in pieces
_AT = {"KINDS": 0, "GRIDS": 1 << 24}

Worths = NDArray[np.uint32]


class Kind(NamedTuple):
    cost: int
    results: tuple[tuple[Fraction, int, int, int], ...]  # the chance, the pieces spent, and the rows and columns won


class Tallies:
    """`gains` has the size and the risk of each result of each step: by how much it brings down its space's price."""

    def __init__(self, campaign: Campaign, dice: Dice, parts: int) -> None:
        self._steps = campaign.steps
        prices = {
            space: [Prices(front.ways, each, [TAKEN]) for each in (best_case, dice)]
            for space, front in campaign.fronts.items()
        }
        self.gains = [np.array(list(_gains(step, *prices[step.space], parts)), np.int64) for step in campaign.steps]

    def kinds(self, turned: Callable[[Numbers], Numbers] = lambda gains: gains) -> set[Kind]:
        """`turned` gives the rows and columns for the sizes and risks."""
        return {
            Kind(cost, tuple((*result, *move) for result, move in zip(results, turned(gains).tolist(), strict=True)))
            for (cost, results, _), gains in self._distinct.items()
        }

    @cached_property
    def _distinct(self) -> dict[tuple[int, tuple[tuple[Fraction, int], ...], bytes], Numbers]:
        return {
            (step.ways[0].cost, tuple(result[:2] for result in step.results), gains.tobytes()): gains
            for step, gains in zip(self._steps, self.gains, strict=True)
        }


def _gains(step: Step, least: Prices, usual: Prices, parts: int) -> Iterator[tuple[int, int]]:
    size, price = least.by(step.ways[0], step.stage), usual.by(step.ways[0], step.stage)
    for _, spent, stage, _ in step.results:
        if stage == step.stage or inf in (price, usual.at(stage)):
            yield spent * (stage != step.stage), 0
        else:
            risk = price - size - usual.at(stage) + least.at(stage)
            yield max(0, int(size - least.at(stage))), round(parts * min(max(0, risk), _MOST_RISK))


def weights(chances: Sequence[Fraction]) -> tuple[int, list[tuple[int, int]]]:
    """A total, and each chance's share of it, rounded down and up."""
    total = min(lcm(*(chance.denominator for chance in chances)), _FINEST)
    return total, [(floor(chance * total), ceil(chance * total)) for chance in chances]


def packed_kinds(kinds: Collection[Kind]) -> bytes:
    numbers = []
    for cost, results in kinds:
        numbers += [cost, 8 + 20 * len(results)]
        for shares, (_, *rest) in zip(weights([result[0] for result in results])[1], results, strict=True):
            numbers += [*shares, *rest]
    return np.array(numbers, "<i4").tobytes()


@cache
def _module() -> wasmtime.Module:
    return module_of([ROUTINES / "tally.py"], [], _AT, ["solve"], Budget())


def tally_game(kinds: Collection[Kind], payoffs: Worths, pieces: int, is_worst: bool, budget: Budget) -> Worths:
    """The worth of each tally, for each number of pieces. A tally that runs over the grid stays at its edge."""
    records = packed_kinds(kinds)
    memory = Memory(0, {"KINDS": _AT["GRIDS"], "GRIDS": (pieces + 2) * payoffs.nbytes}, {})
    memory.write(_AT["KINDS"], records)
    memory.write(_AT["GRIDS"], payoffs.astype("<u4").tobytes())
    program = memory.instance(_module())
    for left in range(pieces + 1):
        budget.spent += 50 + payoffs.size * len(records) / 6000
        program.call("solve", left, *payoffs.shape, len(records), int(is_worst))
    worths = memory.array("GRIDS", payoffs.size, (pieces + 1) * payoffs.size, "I")
    return np.array(worths, np.uint32).reshape(-1, *payoffs.shape)
