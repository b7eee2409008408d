"""Which options can be taken together: rows that cover every legal pair, and the minimal impossible sets."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ....model.limits import Budget
from ....model.source import InternalError
from ...backends.cores import minimal_clash
from ...portfolio import Steps, patiently
from ...terms.term import Assignment, Op, Term, below, evaluate_all, variables_of
from .solvers import Solvers

Numbers = tuple[int, ...]  # positions in the list of options


class Literal(NamedTuple):
    variable: Term
    taken: Term
    optional: bool  # the variable has no other option, so not taking this one is taking nothing


class Guessing(Solvers):
    """Most questions on a clash are met by taking their options and nothing else, which small rules show at once."""

    _is_small = True

    def clash(self, conditions: Sequence[Term], budget: Budget) -> list[Term] | None:
        roots = [*self.constraints, *conditions]
        if self._is_small:
            size = sum(1 for _ in below(roots))
            budget.spend(2 * size)
            self._is_small = size <= budget.tuning.few_terms
            guess = {each: 1 for each in conditions if each.op is Op.VAR}
            if self._is_small and all(evaluate_all(roots, guess)):
                return None
        return super().clash(conditions, budget)


class Combinations:
    """`solvers` holds what makes a set-up legal, which has to be possible."""

    def __init__(self, solvers: Solvers, options: Sequence[Literal], budget: Budget) -> None:
        self.solvers = solvers
        self.terms = solvers.terms
        self.options = options
        self.budget = budget
        self.impossible: list[Numbers] = []  # each is minimal

    def taken_in(self, found: Assignment) -> Numbers:
        held = evaluate_all([option.taken for option in self.options], found)
        return tuple(number for number, holds in enumerate(held) if holds)

    def _taking(self, numbers: Sequence[int], *more: Term) -> Steps[Assignment | None]:
        conditions = [*(self.options[number].taken for number in numbers), *more]
        return patiently(partial(self.solvers.solve, conditions), self.budget)

    def never(self, conditions: Sequence[Term]) -> Steps[list[int]]:
        """The positions of the conditions that hold in no legal set-up."""
        pending = dict(enumerate(conditions))
        while pending and (found := (yield from self._taking((), self.terms.any(pending.values())))) is not None:
            held = evaluate_all(list(pending.values()), found)
            pending = {number: term for (number, term), holds in zip(pending.items(), held, strict=True) if not holds}
        return list(pending)

    def covering(self) -> Steps[list[Assignment]]:
        """Once this has ended, `impossible` has every single option and every pair that cannot be taken."""
        options, rows = self.options, list[Assignment]()
        dead = yield from self.never([option.taken for option in options])
        self.impossible += [(number,) for number in dead]
        live = sorted(set(range(len(options))).difference(dead))
        everything, rivals = _bits(live), defaultdict[Term, int](int)
        for number in live:
            rivals[options[number].variable] |= 1 << number
        # An option is paired with itself too, since it may be legal only alone.
        unmet = {a: everything & ~rivals[options[a].variable] | 1 << a for a in live}
        unmet |= {a: everything for a in live if options[a].variable.is_const}
        while any(unmet.values()):
            first = max(unmet, key=lambda number: unmet[number].bit_count())
            others = [number for number in live if number != first and unmet[first] >> number & 1]
            found = yield from self._taking(
                [first], self.terms.any(options[number].taken for number in others or [first])
            )
            if found is None:
                for other in others:
                    self.impossible.append((min(first, other), max(first, other)))
                    unmet[other] &= ~(1 << first)
                unmet[first] &= 1 << first
                continue
            found = yield from self._widened(first, found, unmet)
            row = self.taken_in(found)
            met = _bits(row)
            for number in row:
                unmet[number] &= ~met
            rows.append(found)
        return rows

    def _widened(self, first: int, found: Assignment, unmet: dict[int, int]) -> Steps[Assignment]:
        """Greedily adds the option that meets the most pairs that are still unmet. Each set of those is in bits."""
        options, chosen, row = self.options, [first], set(self.taken_in(found))
        gains = {number: unmet[first] >> number & 1 for number in unmet if number != first}
        sizes = {number: pairs.bit_count() for number, pairs in unmet.items()}
        while gains := {n: gain for n, gain in gains.items() if not _rivals(options[n], options[chosen[-1]])}:
            yield from patiently(Budget.spend, self.budget)
            best = max(gains, key=lambda number: (gains[number], sizes[number]))
            if not gains.pop(best) and not unmet[best]:
                break
            wider = found if best in row else (yield from self._taking([*chosen, best]))
            if wider is not None:
                found, row = wider, row if wider is found else set(self.taken_in(wider))
                chosen.append(best)
                gains = {number: gain + (unmet[best] >> number & 1) for number, gain in gains.items()}
            elif (yield from self._taking(chosen, self.terms.any(options[number].taken for number in gains))) is None:
                break
        return found

    def larger_impossible(self, most: int) -> Steps[list[Numbers]]:
        """The rest of the minimal impossible sets, up to so many.

        None is left once every combination that avoids the known ones, and has room for no further option, is legal.
        Each legal set-up that is met vouches for all combinations that are legal beside its other choices.
        Asking for a full one is dear, since that question holds all the known sets. So it waits until others miss
        more often than they hit.
        """
        terms, legal = self.terms, self.terms.all(self.solvers.constraints)
        own = {option.variable for option in self.options}
        others = [variable for variable in variables_of(legal) if variable not in own]
        doubts = Solvers(terms, self.solvers.choice, *map(self._avoided, self.impossible))
        known, credit = len(self.impossible), 2
        while len(self.impossible) < known + most:
            wanted = [] if credit else [self._full()]
            if (doubt := (yield from patiently(partial(doubts.solve, wanted), self.budget))) is None:
                break
            taken = {number: self.options[number].taken for number in self.taken_in(doubt)}
            numbers = yield from patiently(partial(minimal_clash, self.solvers, taken), self.budget)
            credit += 0 if not credit else 1 if numbers else -1
            if numbers:
                self.impossible.append(tuple(numbers))
                doubts.require(self._avoided(numbers))
            elif numbers is None and (found := (yield from self._taking(list(taken)))) is not None:
                beside = {variable: terms.const(found.get(variable, variable.plain)) for variable in others}
                doubts.require(terms.not_(terms.substitute([legal], beside)[0]))
            else:
                raise InternalError("A solver calls the same combination both legal and impossible.")
        return self.impossible[known:]

    def _avoided(self, numbers: Sequence[int]) -> Term:
        return self.terms.not_(self.terms.all(self.options[number].taken for number in numbers))

    def _full(self) -> Term:
        ways = {number: [option.taken] for number, option in enumerate(self.options) if option.optional}
        for numbers in self.impossible:
            for number in ways.keys() & numbers:
                ways[number].append(self.terms.not_(self._avoided([other for other in numbers if other != number])))
        return self.terms.all(map(self.terms.any, ways.values()))


def _bits(numbers: Sequence[int]) -> int:
    return sum(1 << number for number in numbers)


def _rivals(first: Literal, second: Literal) -> bool:
    return first.variable is second.variable and not first.variable.is_const
