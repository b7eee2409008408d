"""Guesses at how the numbers of a game keep step with one another, such as "at most two flags for each month".

Working back from a goal finds facts about flags and bounds by itself, but would learn these one month at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from math import lcm

import numpy as np

from ....model.limits import Budget
from ....model.values import Kind
from ...terms.factory import Terms
from ...terms.term import Op, Term, below, variables_of
from .invariants import Invariants
from .samples import Column, Samples

MOST_GUESSES = 40  # in the first round
MOST_NUMBERS = 24
MOST_PHASES = 12
_WIDEST = 2**24
_RETRIES = 2  # times that a bound is moved before it is given up


class Templates:
    def __init__(self, invariants: Invariants, samples: Samples) -> None:
        self.invariants = invariants
        self.samples = samples
        self.system = invariants.system
        self.terms = invariants.terms
        self._bounds: dict[Term, tuple[Term, Term, int]] = {}  # each guess's condition and number, and its retries
        self._ranged = False
        self._piles: list[tuple[Term, list[Term]]] | None = None  # guesses still to be tried
        self._tried: set[frozenset[Term]] = set()

    def admit_ranges(self, budget: Budget) -> bool:
        """Guesses, once, that each cell takes only the values that it was seen to take. Whether it did so now."""
        if self._ranged or not self.samples.visits:
            return False
        terms, state = self.terms, self.system.state
        guesses = []
        for variable, column in zip(state, self.samples.values(state), strict=True):
            seen = set(column.tolist())
            if len(seen) > 1 and variable.high - variable.low >= MOST_PHASES:  # its true range is seldom seen
                continue
            guesses += [terms.at_least(variable, int(min(seen))), terms.at_most(variable, int(max(seen)))]
            if variable.high - variable.low < MOST_PHASES:
                guesses += [terms.not_(terms.equals(variable, n)) for n in range(min(seen), max(seen)) if n not in seen]
        self.invariants.try_out([guess for guess in guesses if not guess.low], budget)
        self._ranged = True
        return True

    def admit_piles(self, goal: Term | None, budget: Budget) -> bool:
        """Tries the next few guesses about piles, if they bear on the goal. Whether there were any left."""
        if self._piles is None and self.samples.visits:
            self._piles = list(self._of_piles())
        for at, (subject, batch) in enumerate(self._piles or ()):
            if self._piles and (goal is None or subject.support & goal.support):
                self.invariants.try_out([guess for guess in batch if not guess.low], budget, self._weakened)
                del self._piles[at]
                return True
        return False

    def _of_piles(self) -> Iterator[tuple[Term, list[Term]]]:
        """Batches of guesses, each after what a goal must read for it to be tried early."""
        terms, sizes, state = self.terms, list(self.system.cards.sizes.values()), self.system.state
        if not sizes:
            return
        cards, phases = set(variables_of(*sizes)), self._phases
        counters = [each for each in self._numbers([], 0) if cards.isdisjoint(variables_of(each))]
        every = [*state, *sizes, *counters]
        columns = {term: 1 * column for term, column in zip(every, self.samples.values(every), strict=True)}
        for phase in (each for each in state if each not in cards and each.high - each.low < MOST_PHASES):
            early = columns[phase] == (first := int(columns[phase][0]))
            if not early.all() and not any(np.ptp(columns[card][early]) for card in cards):  # until the deal
                unmoved = terms.all(terms.equals(card, int(columns[card][0])) for card in state if card in cards)
                yield unmoved, [terms.implies(terms.equals(phase, first), unmoved)]
        for size in sizes:
            yield size, [terms.at_least(size, int(columns[size].min())), terms.at_most(size, int(columns[size].max()))]
        for size in sizes:
            yield terms.false, list(self._bounded(size, columns[size], phases(size)))
        for tie in self._equalities([*sizes, *counters] * bool(counters)):  # a number that keeps count of cards
            if any(tie.support & each.support for each in counters):
                yield tie, [tie]
        before, after = self.samples.steps()
        for counter, size in product(counters, sizes):  # a number that only cards leaving a pile can raise
            own, both = columns[counter], columns[counter] + columns[size]
            rises = own[after] > own[before]
            if rises.any() and (both[after] <= both[before])[rises].all():
                yield (
                    counter,
                    [
                        *self._bounded(terms.sum((counter, size)), both, []),
                        *self._bounded(counter, own, phases(counter)),
                    ],
                )

    def steady(self, number: Term) -> list[tuple[Term, int]]:
        """Those of `never_raised` that bear on a number."""
        numbers = self._numbers([], number.support)
        sums = (*self.kept_sums(numbers), *numbers, *self.system.state)
        return self.never_raised([each for each in dict.fromkeys(sums) if each.support & number.support])

    def kept_sums(self, numbers: Sequence[Term]) -> list[Term]:
        return [each.parts[0] for each in self._equalities(numbers) if each.op is Op.EQUALS]

    def never_raised(self, sums: Sequence[Term]) -> list[tuple[Term, int]]:
        """The sums, or their negatives, that no step was seen to raise, each with the most that it was seen to be."""
        before, after = self.samples.steps()
        return [
            (self.terms.scaled(total, sign), int((sign * column).max()))
            for total, column in zip(sums, self.samples.values(sums) if sums else (), strict=True)
            for sign in (1, -1)
            if (sign * column[after] <= sign * column[before]).all()
        ]

    def admit_for(self, goal: Term, climbing: Sequence[Term], widening: int, budget: Budget) -> Term | None:
        """At first only for the `climbing` numbers. Each `widening` casts the net further.

        Gives a guess that would settle the goal, but that could not be proved in one step."""
        system = self.system
        own = [part for part in goal.parts if part not in system.settled] if goal.op is Op.AND else [goal]
        compared = [term.parts[0] for term in below(own) if term.op in (Op.AT_MOST, Op.EQUALS)]
        focus = [*climbing, *(number for number in compared if number.op is Op.SUM and number.high - number.low > 6)]
        focus += compared * (widening > 2)
        near = sum(variable.support for variable in variables_of(*focus))
        if not self.samples.visits or not near:
            return None
        telling = None
        for _ in range(widening - 3):
            near = self._behind(near)
        numbers = self._numbers(compared, near)
        wanted = [number for number in numbers if number.support & near]
        single = [number for number in numbers if number.op is Op.VAR]
        simple = self._limits([number for number in wanted if number in single], single)
        # Guesses about long sums are dear, and seldom need one another.
        pairs = [
            (number, other)
            for number in wanted
            for other in numbers
            if number is not other and Op.SUM in (number.op, other.op)
        ]
        dear = (self._limits([number], [number, other]) for number, other in pairs[: 3 * widening + 2])
        for guesses in (simple, self._equalities(numbers), *dear):
            batch = list(islice((g for g in guesses if g not in self.invariants.proved), MOST_GUESSES * (widening + 1)))
            if frozenset(batch) not in self._tried and not self.invariants.exclude(goal, budget):
                self.invariants.try_out(batch, budget, self._weakened)
                self._tried.add(frozenset(batch))
            plain = [g for g in batch if g in self._bounds and self._bounds[g][0].is_const and goal.support & g.support]
            telling = telling or next((g for g in plain if self.invariants.point([g, goal], budget) is None), None)
        return telling

    def _behind(self, support: int) -> int:
        """With the variables on which changes to these depend."""
        wider = support
        for step in self.system.steps:
            for variable, value in step.effects.items():
                if variable.support & support:
                    wider |= value.support | step.enabled.support
        return wider

    def _numbers(self, compared: Sequence[Term], near: int) -> list[Term]:
        """What the goal compares, the game's own numbers, and the total of each keyed name."""
        system, terms = self.system, self.terms
        found = [side for term in compared if term.op is Op.SUM for side in _sides(terms, term)]
        totals: dict[str, list[Term]] = {}
        for cell, variable in system.cells.items():
            domain = system.domains[cell]
            if domain.kind is Kind.TRUTH or isinstance(domain.values, range):
                totals.setdefault(cell[0], []).append(variable)
        found += [terms.sum(parts) for parts in totals.values()]
        found += [part for parts in totals.values() for part in parts]
        found += system.setup
        behind = self._behind(near)
        usable = [n for n in dict.fromkeys(found) if n.high - n.low > 1 and max(n.high, -n.low) < _WIDEST]
        usable = [number for number in usable if system.is_of_point(number)]
        return sorted(usable, key=lambda n: (not n.support & near, not n.support & behind))[:MOST_NUMBERS]

    def _phases(self, number: Term) -> list[tuple[Term, Column]]:
        """Conditions under which a bound may be tighter, such as that this month's move is still to be made."""
        system, terms = self.system, self.terms
        read = 0
        for step in self.invariants.stepping.writers(number):
            read |= step.enabled.support | step.written
        small = [v for v in system.state if v.support & read & ~number.support and v.high - v.low < MOST_PHASES]
        cards = set(variables_of(*system.cards.sizes.values()))
        small = [variable for variable in small if variable not in cards]  # there are many, and none tells the phase
        before, after = self.samples.steps()
        phases = []
        for variable, column in zip(small, self.samples.values(small), strict=True):
            if (column[after] > column[before]).any() and (column[after] < column[before]).any():
                phases += [terms.equals(variable, value) for value in range(variable.low, variable.high + 1)]
        return [(phase, self.samples.mask([phase])) for phase in phases[:MOST_PHASES]]

    def _limits(self, wanted: Sequence[Term], numbers: Sequence[Term]) -> Iterator[Term]:
        terms = self.terms
        columns = dict(zip(numbers, self.samples.values(numbers), strict=True))
        for number in wanted:
            self.system.context.budget.spend(2000)
            phases = self._phases(number)
            for sign in (1, -1):
                own = sign * columns[number]
                yield from self._bounded(terms.scaled(number, sign), own, phases)
                for other in numbers:
                    if other is not number and not other.support & number.support:
                        for rate in self._rates(own, columns[other]):
                            mixed = terms.weighted(((sign * rate.denominator, number), (-rate.numerator, other)))
                            column = rate.denominator * own - rate.numerator * columns[other]
                            yield from self._bounded(mixed, column, phases)

    def _rates(self, own: Column, other: Column) -> set[Fraction]:
        """How fast the one number may rise as the other moves."""
        before, after = self.samples.steps()
        rise, move = own[after] - own[before], other[after] - other[before]
        rates: set[Fraction] = set()
        if not (rise > 0).any() or not move.any():
            return rates
        together = (rise > 0) & (move != 0)
        if together.sum() == (rise > 0).sum():
            at = np.argmax(rise[together] / abs(move[together]))
            rates.add(Fraction(int(rise[together][at]), int(move[together][at])))
        if (move >= 0).all() or (move <= 0).all():  # a clock
            tick = int(move[move != 0][np.argmin(abs(move[move != 0]))])
            rates |= {Fraction(int(rise.max()), tick), Fraction(self._most_in_a_tick(rise, move), tick)}
            gained, passed = own - own[0], (other - other[0]) // tick
            if (later := passed > 0).any():
                at = np.argmax(gained[later] / passed[later])
                rates.add(Fraction(int(gained[later][at]), int(passed[later][at]) * tick).limit_denominator(12))
        return rates - {Fraction(0)}

    def _most_in_a_tick(self, rise: Column, move: Column) -> int:
        gained, most = [0] * len(self.samples.visits), 0
        for before, after, up, ticked in zip(*(c.tolist() for c in (*self.samples.steps(), rise, move)), strict=True):
            most = max(most, gained[before] + up)
            gained[after] = 0 if ticked else gained[before] + up
        return most

    def _bounded(self, number: Term, column: Column, phases: Sequence[tuple[Term, Column]]) -> Iterator[Term]:
        most = int(column.max())
        limits = [(self.terms.true, most)]
        limits += [(phase, top) for phase, mask in phases if mask.any() and (top := int(column[mask].max())) < most]
        return (guess for phase, top in limits if not (guess := self._guess(phase, number, top, _RETRIES)).low)

    def _guess(self, phase: Term, number: Term, most: int, retries: int) -> Term:
        guess = self.terms.implies(phase, self.terms.at_most(number, most))
        self._bounds[guess] = phase, number, retries
        return guess

    def _weakened(self, guess: Term, point: Callable[[Term], int]) -> Term | None:
        phase, number, retries = self._bounds.get(guess, (guess, guess, 0))
        return self._guess(phase, number, point(number), retries - 1) if retries else None

    def _equalities(self, numbers: Sequence[Term]) -> Iterator[Term]:
        """Sums that no step was seen to change, such as all the money in the game."""
        flags = [variable for variable in self.system.state if variable.is_truth]
        parts = [*numbers, *flags[: 3 * MOST_NUMBERS]]
        if not numbers:
            return
        table = np.array(self.samples.values(parts), dtype=np.int64)
        moved = (table - table[:, :1]).astype(float)
        products = moved @ moved.T
        basis: list[int] = []
        for at in range(len(parts)):
            fit = np.linalg.lstsq(products[np.ix_(basis, basis)], products[basis, at])[0] if basis else np.zeros(0)
            ratios = [Fraction(float(each)).limit_denominator(60) for each in fit]
            scale = lcm(*(each.denominator for each in ratios))
            weights = [scale, *(-int(each * scale) for each in ratios)]
            fits = max(map(abs, weights)) < _WIDEST and not np.ptp(np.array(weights) @ table[[at, *basis]])
            if not fits:
                basis.append(at)
            elif any(ratios):
                total = self.terms.weighted(zip(weights, [parts[each] for each in (at, *basis)], strict=True))
                yield self.terms.equals(total, int(np.array(weights) @ table[[at, *basis], 0]))


def _sides(terms: Terms, total: Term) -> Iterator[Term]:
    """What a comparison has on its left, and on its right."""
    for sign in (1, -1):
        items = zip(total.data[0], total.parts, strict=True)
        yield terms.weighted((sign * weight, part) for weight, part in items if sign * weight > 0)
