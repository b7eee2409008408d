"""Invariants in a designer's own arithmetic: "no piece is made or lost", and "at most 33 points in each round".

Working back from a goal would learn the first one board at a time, and the second one point at a time. One is admitted
only if it would settle the goal, so no other question has to carry it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain, product
from math import prod

from ....model.limits import Budget
from ....model.values import Kind
from ...terms.term import Term, below, conjuncts, variables_of
from .invariants import is_long
from .templates import MOST_PHASES, Templates

_MOST_NUMBERS = 100  # among which sums are sought
_MOST_KINDS = 8  # of a cell's members, for each to be counted
_MOST_SCORES = 6
_MOST_TIMES = 120  # values of the clock and its phases together
_WIDENING = 12  # times that a range grows at one time, before it is given up

Time = tuple[int, ...]


class Laws:
    def __init__(self, templates: Templates) -> None:
        self.templates = templates
        self.invariants, self.samples = templates.invariants, templates.samples
        self.system, self.terms = templates.system, templates.terms
        self._steady: dict[tuple[Term, ...], dict[Term, tuple[Term, int]]] = {}
        self._timed: dict[Term, list[Term]] = {}
        self._goals: set[Term] = set()
        self._failed: set[Term] = set()

    def admit_for(self, goal: Term, budget: Budget) -> bool:
        """Whether they have now settled it. Guessing is short, so it is not cut off by the end of a turn."""
        if goal in self._goals or len(self.samples.visits) < 2:
            return False
        known = len(self.invariants.proved)
        with budget.turn(max(budget.left, budget.tuning.laws)):
            self._admit(goal, budget)
        with budget.allowance(budget.tuning.laws):
            return len(self.invariants.proved) > known and self.invariants.exclude(goal, budget)
        return False

    def _admit(self, goal: Term, budget: Budget) -> None:
        system, invariants = self.system, self.invariants
        own = [part for part in conjuncts(goal) if part not in system.settled]
        sums = [atom.parts[0] for atom in below(own) if is_long(atom) and system.is_of_point(atom)]
        wide = [each for each in variables_of(*own) if each in system.slots and each.high - each.low >= MOST_PHASES]
        steady = self._steady_sums(tuple(sums[:_MOST_SCORES]))
        timed = [self.in_time(each) for each in sorted(wide, key=lambda v: v.low - v.high)[:_MOST_SCORES]]
        open = [each for each in chain(steady, *timed) if each not in self._failed and each not in invariants.proved]
        needed = invariants.enough(open, goal, budget)
        invariants.admit([fact for facts in timed if set(facts) & set(needed) for fact in facts])
        self._goals.add(goal)
        for guess in (each for each in needed if each in steady):
            with budget.allowance(
                max(budget.left, budget.tuning.laws)
            ):  # past the end of the turn, since it seldom fails
                invariants.admit_steady(*steady[guess], budget)
            if guess not in invariants.proved:
                self._failed.add(guess)
                break

    def _steady_sums(self, own: tuple[Term, ...]) -> dict[Term, tuple[Term, int]]:
        """Each bound on a sum that no step was seen to raise, with the sum and its level."""
        if own not in self._steady:
            kept = self.templates.kept_sums([*self._counts(), *own])
            laws = self.templates.never_raised(list(dict.fromkeys((*own, *kept))))
            self._steady[own] = {guess: law for law in laws if not (guess := self.terms.at_most(*law)).low}
        return self._steady[own]

    def _counts(self) -> list[Term]:
        """The cells that hold numbers, and for a board of men or of truths, how many there are of each."""
        system, terms = self.system, self.terms
        numbers, men = list[Term](), dict[tuple[str, int], list[Term]]()
        for cell, variable in system.cells.items():
            domain = system.domains[cell]
            if domain.kind is Kind.NUMBER and isinstance(domain.values, range):
                numbers += [variable] * (0 < max(variable.high, -variable.low) < 2**24)
            elif domain.size <= _MOST_KINDS:
                for value in range(variable.low + 1, variable.high + 1):
                    men.setdefault((cell[0], value), []).append(terms.equals(variable, value))
        return [*map(terms.sum, men.values()), *numbers][:_MOST_NUMBERS]

    def in_time(self, score: Term) -> list[Term]:
        """The range of a number at each time, by interval analysis. These are facts, whichever clock is taken."""
        if score not in self._timed:
            terms, facts = self.terms, []
            if hands := self._clock(score):
                ranges = self._ranges(score, hands)
                for time in product(*(range(each.low, each.high + 1) for each in hands)):
                    low, high = ranges.get(time, (1, 0))
                    now = terms.all(map(terms.equals, hands, time))
                    facts += [terms.implies(now, terms.all((terms.at_least(score, low), terms.at_most(score, high))))]
            self._timed[score] = [each for each in facts if not each.low]
        return self._timed[score]

    def _clock(self, score: Term) -> list[Term]:
        """A cell that was seen to go only one way, and the phases that decide when it and the score move."""
        system, (before, after) = self.system, self.samples.steps()
        unkeyed = [v for (_, key), v in system.cells.items() if not key and v is not score and not v.is_const]
        cells = [each for each in unkeyed if each.high - each.low < _MOST_TIMES]
        clocks, phases = [], []
        for cell, column in zip(cells, self.samples.values(cells) if cells else (), strict=True):
            ways = int((column[after] > column[before]).any()) + int((column[after] < column[before]).any())
            clocks += [cell] * (ways == 1 and not cell.is_truth)
            phases += [cell] * (ways == 2 or cell.is_truth)
        hands = sorted(clocks, key=lambda each: not each.support & system.ended.support)[:1]
        tested = guards = 0
        for moving in (*hands, score):
            for step in self.invariants.stepping.writers(moving):
                tested |= step.effects[moving].support
                guards |= step.enabled.support
        for phase in sorted(phases if hands else (), key=lambda v: (not v.support & tested, v.high - v.low)):
            if phase.support & (tested | guards) and prod(v.high - v.low + 1 for v in (*hands, phase)) <= _MOST_TIMES:
                hands.append(phase)
        return hands

    def _ranges(self, score: Term, hands: Sequence[Term]) -> dict[Time, tuple[int, int]]:
        system, terms, cells = self.system, self.terms, (score, *hands)
        known = sum(each.support for each in cells)
        steps = dict.fromkeys(
            (
                terms.all(
                    c for c in (*conjuncts(system.turn[step]), *conjuncts(step.enabled)) if not c.support & ~known
                ),
                *(step.effects.get(each, each) for each in cells),
            )
            for step in system.steps
            if step.written & known
        )
        size = len(below((term for step in steps for term in step), touching=known))
        ranges: dict[Time, tuple[int, int]] = {}
        waiting, grown = list[Time](), Counter[Time]()

        def arrive(value: Term, *times: Term) -> None:
            for time in _times(times, hands):
                low, high = ranges.get(time, (value.low, value.high))
                wider = max(score.low, min(low, value.low)), min(score.high, max(high, value.high))
                if ranges.get(time) != wider and wider[0] <= wider[1]:
                    ranges[time] = wider if grown[time] < _WIDENING else (score.low, score.high)
                    if time not in waiting:
                        grown[time] += 1
                        heappush(waiting, time)

        arrive(*(system.laid_out[each] for each in cells))
        while waiting:
            system.context.budget.spend(50 + 5 * size)
            time = heappop(waiting)
            frame = {
                score: terms.narrowed(score, *ranges[time]),
                **dict(zip(hands, map(terms.const, time), strict=True)),
            }
            for legal, *after in (terms.substitute(step, frame) for step in steps):
                if legal.high:
                    arrive(*after)
        return ranges


def _times(values: Sequence[Term], hands: Sequence[Term]) -> Iterator[Time]:
    return product(*(range(max(v.low, h.low), min(v.high, h.high) + 1) for v, h in zip(values, hands, strict=True)))
