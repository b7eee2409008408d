"""Runs `routines/regret.py` on one game."""

import numpy as np
from gmpy2 import mpq

from ....executor.compiler.values import Unsupported
from ....model.limits import Budget
from ..native.linking import constants, routines
from ..native.runtime import MOST_BYTES, Memory, module_of
from .sequence_form import SequenceForm

(_WHOLE,) = constants("equilibrium/regret", "WHOLE")


class Regrets:
    """No payoff of the game, before chance is counted in, is further from 0 than `most`. Raises Unsupported."""

    def __init__(self, form: SequenceForm, most: mpq, budget: Budget) -> None:
        mine, theirs = form.sides
        self._sizes = len(mine.parents), len(mine.parents) + len(theirs.parents), mine.size, mine.size + theirs.size
        _, infosets, _, sequences = self._sizes
        budget.spend(len(form.payoffs) / 2 + sequences / 10)
        arrays = {"FIRSTS": 12 * infosets, "ENTRIES": 16 * len(form.payoffs)}
        arrays |= dict.fromkeys(("ROWS", "PLANS", "CHANCES", "WORTHS", "REGRETS", "AVERAGES"), 8 * sequences + 8)
        # Sizes are rounded up, so that games which are about as large share their compiled code.
        arrays = {name: 1 << max(size.bit_length(), 16) for name, size in arrays.items()}
        if sum(arrays.values()) > MOST_BYTES:
            raise Unsupported("the game is too large")
        self._memory = Memory(0, arrays, {})
        self._lay_out(form, most, budget)
        module = module_of(routines("equilibrium/regret"), (), self._memory.at, ["iterate"], budget)
        self._program = self._memory.instance(module)

    def _lay_out(self, form: SequenceForm, most: mpq, budget: Budget) -> None:
        (mine, theirs), (_, _, split, sequences) = form.sides, self._sizes
        firsts = np.concatenate(
            [
                np.array([side.first[:-1], side.first[1:], side.parents], np.int64).T + offset
                for side, offset in ((mine, 0), (theirs, split))
            ]
        )
        rows, columns = np.array(form.sequences[0], np.int64), np.array(form.sequences[1], np.int64) + split
        scale = (2 * _WHOLE - 2**20) / (most or 1)
        payoffs = np.rint([float(each * scale) for _, _, each in form.entries(0, budget)]).astype(np.int64)
        entries = np.concatenate([np.stack([rows, columns, payoffs]), np.stack([columns, rows, -payoffs])], axis=1)
        entries = entries[:, entries[2] != 0]
        entries = entries[:, np.argsort(entries[0], kind="stable")]
        chances, widths = np.full(sequences, _WHOLE), firsts[:, 1] - firsts[:, 0]
        is_move = np.ones(sequences, bool)
        is_move[[0, split]] = False
        chances[is_move] = np.repeat(_WHOLE // widths, widths)
        chances[firsts[:, 0]] += _WHOLE % widths
        starts = np.searchsorted(entries[0], np.arange(sequences + 1))
        laid = {"FIRSTS": firsts, "ROWS": starts, "ENTRIES": entries[1:].T, "PLANS": chances, "CHANCES": chances}
        for name, numbers in laid.items():
            self._memory.write(self._memory.at[name], numbers.astype("<i4").tobytes())

    def averages(self, rounds: int, budget: Budget) -> tuple[list[int], list[int]]:
        """A weight for each sequence of each side, once so many rounds have been played in all."""
        self._program.run("iterate", budget, rounds, *self._sizes)
        _, _, split, sequences = self._sizes
        weights = self._memory.read("AVERAGES", 0, sequences, "q")
        return weights[:split], weights[split:]
