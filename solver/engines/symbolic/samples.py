"""Terms worked out at thousands of visited points at once."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

import numpy as np

from ....model.values import Domain, Kind, Value
from ...terms.columns import Column as Column, columns
from ...terms.term import Op, Term, below
from ..explicit.simulator import Visit
from .transition_system import TransitionSystem

_WIDEST = 2**40  # beyond this, numbers stay Python's own
_MOST_AT_ONCE = 5_000_000  # numbers in memory while terms are worked out


class Samples:
    """Some visits, with a column of numbers for each variable."""

    def __init__(self, system: TransitionSystem) -> None:
        self.system = system
        self.visits: list[Visit] = []
        self._columns: dict[Term, Column] = {}
        self._bits: dict[Term, int] = {}
        self._places: dict[Visit, int] = {}
        self._steps: list[tuple[int, int]] = []
        self._stepped: tuple[Column, Column] = np.zeros(0, int), np.zeros(0, int)

    def extend(self, visits: Sequence[Visit]) -> None:
        for visit in visits:
            if visit not in self._places:
                self._places[visit] = len(self.visits)
                self.visits.append(visit)
                if visit.parent in self._places:
                    self._steps.append((self._places[visit.parent], self._places[visit]))
                self._bits.clear()

    def steps(self) -> tuple[Column, Column]:
        """The positions of the points before and after each step that was seen."""
        if len(self._stepped[0]) < len(self._steps):
            pairs = np.array(self._steps, int).reshape(-1, 2)
            self._stepped = pairs[:, 0], pairs[:, 1]
        return self._stepped

    def _column(self, variable: Term) -> Column:
        known = self._columns.get(variable)
        if known is None or len(known) < len(self.visits):
            new = self._read(variable, self.visits[0 if known is None else len(known) :])
            known = self._columns[variable] = new if known is None else np.concatenate((known, new))
        return known

    def _read(self, variable: Term, visits: Sequence[Visit]) -> Column:
        if variable in self.system.slots:
            slot, domain = self.system.slots[variable]
            return self._numbers([visit.state[slot] for visit in visits], variable, domain)
        cell, domain = self.system.setup_cells[variable]
        chosen = {game: game.setup[cell] for game in {visit.game for visit in visits}}
        return self._numbers([chosen[visit.game] for visit in visits], variable, domain)

    def _numbers(self, values: Sequence[Value], variable: Term, domain: Domain) -> Column:
        as_they_are = isinstance(domain.values, range) or (domain.kind is Kind.TRUTH and not domain.values[0])
        if not as_they_are:
            positions = {value: position for position, value in enumerate(domain)}
            values = list(map(positions.__getitem__, values))
        return np.array(values, dtype=bool if variable.is_truth else object if _is_wide(variable) else np.int64)

    def values(self, roots: Sequence[Term]) -> list[Column]:
        """Truths come as booleans. The terms may read the state and the set-up, but no inputs."""
        order, count = below(roots), len(self.visits)
        kind = object if any(map(_is_wide, order)) else np.int64
        stride = max(1, _MOST_AT_ONCE // (len(order) + 1))
        variables, pieces = [term for term in order if term.op is Op.VAR], []
        for start in range(0, count or 1, stride):
            self.system.context.budget.spend(20 + len(order) * (4 + min(count, stride) / 600))
            made = columns(roots, {each: self._column(each)[start : start + stride] for each in variables}, kind)
            pieces.append([np.broadcast_to(made[root], min(stride, count - start)) for root in roots])
        return pieces[0] if len(pieces) == 1 else [np.concatenate(parts) for parts in zip(*pieces, strict=True)]

    def meeting(self, truths: Iterable[Term]) -> int:
        """A bit for each visit at which all the truths hold."""
        found = (1 << len(self.visits)) - 1
        for truth in truths:
            found &= self._meeting(truth)
            if not found:
                break
        return found

    def _meeting(self, truth: Term) -> int:
        if truth not in self._bits:
            if truth.op is Op.AND:
                found = self.meeting(truth.parts)
            elif truth.op is Op.OR:
                found = reduce(or_, map(self._meeting, truth.parts))
            elif truth.op is Op.NOT:
                found = self.meeting(()) ^ self._meeting(truth.parts[0])
            else:
                found = int.from_bytes(np.packbits(self.values([truth])[0], bitorder="little").tobytes(), "little")
            self._bits[truth] = found
        return self._bits[truth]

    def mask(self, truths: Iterable[Term]) -> Column:
        count = len(self.visits)
        packed = np.frombuffer(self.meeting(truths).to_bytes(count // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=count, bitorder="little").astype(bool)

    def nearest(self, truths: Sequence[Term]) -> Visit | None:
        """The visit with the fewest moves at which all the truths hold."""
        if not self.meeting(truths):
            return None
        return min((self.visits[at] for at in np.flatnonzero(self.mask(truths))), key=lambda visit: visit.moves)


def _is_wide(term: Term) -> bool:
    return max(-term.low, term.high) > _WIDEST
