"""How far each visited point is from meeting a condition: a guide for random play, and never part of a proof."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from ...terms.term import Op, Term, atom_of, conjuncts
from ...terms.valuation import Valuation
from ..explicit.simulator import Visit
from .samples import Column, Samples
from .transition_system import TransitionSystem

MOST_ATOMS = 400
_WIDE = 8
_BEST = 3


def nearest_to(truth: Term, samples: Samples) -> tuple[float, list[Visit]]:
    """The least distance where play goes on, and such points: the earliest, with most time left, and the newest."""
    distance = _Distances(samples).to(truth, True) + 1000.0 * samples.mask([samples.system.ended])
    moves = np.array([visit.moves for visit in samples.visits])
    early, new = np.lexsort((moves, distance)), np.lexsort((-np.arange(len(moves)), distance))
    return float(distance.min()), [samples.visits[at] for at in (*early[:_BEST], *new[:_BEST])]


def greed_for(aim: Term, system: TransitionSystem) -> Callable[[Valuation], float] | None:
    """How far a point's numbers are from what the aim asks of them, if it asks anything of a wide one."""
    bounds = []
    for part in conjuncts(aim):
        atom = atom_of(part)
        is_bound = atom.op is Op.AT_MOST or part.op is Op.EQUALS
        if is_bound and part not in system.playing.parts and atom.parts[0].high - atom.parts[0].low >= _WIDE:
            bounds.append((part, atom.parts[0], atom.data))
    if not bounds:
        return None
    return lambda point: sum((1 + abs(point[n] - at)) / (n.high - n.low) for part, n, at in bounds if not point[part])


class _Distances:
    def __init__(self, samples: Samples) -> None:
        self.samples = samples
        self._made: dict[tuple[Term, bool], Column] = {}

    def to(self, truth: Term, wanted: bool) -> Column:
        if (truth, wanted) not in self._made:
            self._made[truth, wanted] = self._worked_out(truth, wanted)
        return self._made[truth, wanted]

    def _worked_out(self, truth: Term, wanted: bool) -> Column:
        if truth.op is Op.NOT:
            return self.to(truth.parts[0], not wanted)
        detailed = len(self._made) < MOST_ATOMS
        if detailed and truth.op in (Op.AND, Op.OR):
            settled = self.samples.system.settled
            parts = [self.to(part, wanted) for part in truth.parts if part not in settled]
            if parts:
                return reduce(np.add if (truth.op is Op.AND) == wanted else np.minimum, parts)
        if detailed and truth.op is Op.AT_MOST and (counted := self._counted(truth, wanted)) is not None:
            return counted
        missed: Column = (self.samples.mask([truth]) != wanted).astype(np.float32)
        if detailed and (truth.op is Op.AT_MOST or (truth.op is Op.EQUALS and wanted)):
            number = truth.parts[0]
            gap = abs(self.samples.values([number])[0] - truth.data) / (number.high - number.low)
            missed *= 0.2 + gap.astype(np.float32)
        return missed

    def _counted(self, bound: Term, wanted: bool) -> Column | None:
        """For a count of conditions: the distance to as many of them as are needed."""
        total = bound.parts[0]
        if total.op is not Op.SUM or set(total.data[0]) != {1} or not all(part.is_truth for part in total.parts):
            return None
        needed = len(total.parts) - bound.data if wanted else bound.data + 1
        nearest: Column = np.sort([self.to(part, not wanted) for part in total.parts], axis=0)[:needed].sum(axis=0)
        return nearest
