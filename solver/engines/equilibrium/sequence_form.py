"""A zero-sum game in sequence form, and exact best responses, which are the proof of any strategy however it was found.

Side 0 makes the payoff high, and side 1 makes it low.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from gmpy2 import mpq

from ....model.limits import Budget
from ..stochastic.linear import arithmetic

Plan = list[mpq]  # a realisation plan: for each sequence, the chance that its side makes all the moves in it
ZERO, ONE = mpq(0), mpq(1)
_CHUNK = 50_000  # entries between two looks at the budget
_GRAIN = 2**48  # a plan that comes from floats is in whole parts of this


class Treeplex(NamedTuple):
    """One side's information sets, each after the one that leads to it. Sequence 0 is the empty one."""

    parents: Sequence[int]  # the sequence that leads to each
    first: Sequence[int]  # the sequence of its first move; and last, the number of sequences

    @property
    def size(self) -> int:
        return self.first[-1]

    def moves(self, infoset: int) -> range:
        return range(self.first[infoset], self.first[infoset + 1])

    def plan(self, weights: Sequence[mpq]) -> Plan:
        """Makes each move as often as its weight says, so that any numbers give a true strategy."""
        plan = [ONE] + [ZERO] * (self.size - 1)
        for infoset, parent in enumerate(self.parents):
            if reach := plan[parent]:
                moves = [move for move in self.moves(infoset) if weights[move] > 0]
                total = sum([weights[move] for move in moves], ZERO)
                for move in moves:
                    plan[move] = reach * weights[move] / total
                if not moves:
                    plan[self.first[infoset]] = reach
        return plan

    def rounded_plan(self, weights: Sequence[float], least: float = 0) -> Plan:
        """The same in short numbers. A move with less than the `least` share of the heaviest is never made."""
        parts = [_GRAIN] + [0] * (self.size - 1)
        for infoset, parent in enumerate(self.parents):
            if reach := parts[parent]:
                heaviest = max(self.moves(infoset), key=weights.__getitem__)
                moves = [move for move in self.moves(infoset) if weights[move] > max(0, least * weights[heaviest])]
                total = sum([weights[move] for move in moves])
                for move in moves:
                    parts[move] = int(reach * 0.999_999_999_999_999 * (weights[move] / total))
                parts[heaviest] += reach - sum([parts[move] for move in moves])
        return [mpq(each, _GRAIN) if each else ZERO for each in parts]


class SequenceForm(NamedTuple):
    """Each entry is an end of play: a sequence of each side, and its payoff times the chance of its rolls."""

    sides: tuple[Treeplex, Treeplex]
    sequences: tuple[Sequence[int], Sequence[int]]
    payoffs: Sequence[mpq]

    @property
    def arithmetic(self) -> float:
        """The work of one step with these numbers."""
        return arithmetic(max([each.denominator for each in self.payoffs[:: 1 + len(self.payoffs) // 8]]))

    def entries(self, side: int, budget: Budget) -> Iterator[tuple[int, int, mpq]]:
        """With that side's sequence first. They are paid for as they are read."""
        entries, step = zip(self.sequences[side], self.sequences[1 - side], self.payoffs, strict=True), self.arithmetic

        def chunk(start: int) -> Iterator[tuple[int, int, mpq]]:
            budget.spend(2 + min(_CHUNK, len(self.payoffs) - start) * step / 3)
            return islice(entries, _CHUNK)

        return chain.from_iterable(map(chunk, range(0, len(self.payoffs), _CHUNK)))

    def best_response(self, side: int, plan: Plan, budget: Budget) -> tuple[mpq, list[int]]:
        """What a side's plan is sure of, and the move of the other side's best reply in each information set."""
        other, best = self.sides[1 - side], max if side else min
        worths = [ZERO] * other.size
        for mine, theirs, payoff in self.entries(side, budget):
            if chance := plan[mine]:
                worths[theirs] += chance * payoff
        budget.spend(other.size / 2)
        replies = [0] * len(other.parents)
        for infoset in reversed(range(len(replies))):
            replies[infoset] = move = best(other.moves(infoset), key=worths.__getitem__)
            worths[other.parents[infoset]] += worths[move]
        return worths[0], replies
