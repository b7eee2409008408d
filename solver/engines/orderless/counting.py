"""Operator counting: the state as terms over how often each step has been taken.

Every situation that play reaches meets these terms' rules. The converse may fail, as the order of the steps is lost.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ....model.limits import Budget
from ....model.values import Cell
from ...terms.term import Op, Term, evaluate
from .grounding import Grounding, Operator

Latch = tuple[Term, int]  # a value that a variable never comes back to, so only one step can ever take it away
_FEW_VALUES = 300


class Counts:
    """`state` stands in for the state's variables, and `choices` names the new ones. `read` has the score's bits."""

    def __init__(self, grounding: Grounding, read: int, budget: Budget) -> None:
        self._grounding, self.terms = grounding, grounding.terms
        self._start = grounding.system.laid_out
        self._names = {variable: cell for cell, variable in grounding.system.cells.items()}
        self._writers: dict[Term, list[Operator]] = {variable: [] for variable in self._start}
        for step in grounding.steps:
            budget.spend(5 * len(step.effects))
            for variable in step.effects:
                self._writers[variable].append(step)
        self._takers = dict(self._latches(budget))
        self.taken = defaultdict[Operator, list[Latch]](list)
        for latch, steps in sorted(self._takers.items(), key=lambda each: not each[0][0].support & read):
            for step in steps:
                self.taken[step].append(latch)
        self.choices: dict[Cell, Term] = {}
        self.times: dict[Operator, Term] = {}  # of the steps that cannot be taken without end
        self._homes: dict[Latch, tuple[Term, list[Operator]]] = {}
        self._count()
        self.rules: list[Term] = []
        self.state: dict[Term, Term] = {}
        for variable, writers in self._writers.items():
            budget.spend(20 + 10 * len(writers))
            self.state[variable] = self._final(variable, writers) if writers else self._start[variable]
        self.rules += [*self._exclusions(budget), *self._ceilings(budget)]

    def _latches(self, budget: Budget) -> Iterator[tuple[Latch, list[Operator]]]:
        for variable, writers in self._writers.items():
            budget.spend(5 * len(writers))
            changes = [self._grounding.changes(step, variable) for step in writers]
            if None not in changes:
                regained = {new for each in changes for old, new in (each or {}).items() if new != old}
                takers = defaultdict[int, list[Operator]](list)
                for step, each in zip(writers, changes, strict=True):
                    if each and len(each) == 1 and (old := min(each)) not in regained and each[old] != old:
                        takers[old].append(step)
                yield from (((variable, old), steps) for old, steps in takers.items())

    def _count(self) -> None:
        """One choice for each latch says which step has taken it. Other steps are counted if they use something up."""
        terms, homes = self.terms, defaultdict[Latch, list[Operator]](list)
        for step, latches in self.taken.items():
            homes[latches[0]].append(step)
        for (variable, value), steps in homes.items():
            name, key = self._names[variable]
            which = self.choices[f"{name} from {value}", key] = terms.variable(name, 0, len(steps))
            self._homes[variable, value] = which, steps
            self.times |= {step: terms.equals(which, at) for at, step in enumerate(steps, 1)}
        for variable, writers in self._writers.items():
            shifts = [self._shift(step, variable) for step in writers]
            if None not in shifts and len({each > 0 for each in shifts if each}) == 1:
                for step, shift in zip(writers, shifts, strict=True):
                    if shift and step not in self.times:
                        most = (variable.high - variable.low) // abs(shift)
                        self.times[step] = self.choices["how often", (len(self.times),)] = terms.variable(
                            "times", 0, most
                        )

    def _shift(self, step: Operator, part: Term) -> int | None:
        """What the step adds to a term of one variable, if that is always the same."""
        variable = self.terms.variable_of(part.support)
        if variable not in step.effects:
            return 0
        if (changes := self._grounding.changes(step, variable)) is None:
            return self._grounding.added(step, variable) if part is variable else None
        pairs = (
            changes.items()
            if part is variable
            else ([evaluate(part, {variable: v}) for v in c] for c in changes.items())
        )
        shifts = {new - old for old, new in pairs}
        return None if len(shifts) > 1 else min(shifts, default=0)

    def _final(self, variable: Term, writers: Sequence[Operator]) -> Term:
        terms, start = self.terms, self._start[variable]
        if all(step in self.times for step in writers):
            changes = [self._grounding.changes(step, variable) for step in writers]
            ends = [{*each.values()} if each else set() for each in changes]
            latches = [
                each for each in self.taken.get(writers[0], ()) if all(each in self.taken.get(s, ()) for s in writers)
            ]
            if latches and start.is_const and all(len(each) == 1 for each in ends):
                return self._set_once(variable, dict(zip(writers, map(min, ends), strict=True)))
            shifts = [self._shift(step, variable) for step in writers]
            if None not in shifts and any(each is None or len(each) > 1 for each in changes):  # a number, not a state
                value = terms.weighted(
                    [(1, start), *((n or 0, self.times[s]) for n, s in zip(shifts, writers, strict=True))]
                )
                self.rules += [terms.at_least(value, variable.low), terms.at_most(value, variable.high)]
                return terms.at_least(value, 1) if variable.is_truth else value
        value = self.choices[self._names[variable]] = terms.variable(variable.data, variable.low, variable.high)
        if variable.high - variable.low < _FEW_VALUES:
            self.rules += self._balances(variable, value, writers)
        return value

    def _set_once(self, variable: Term, ends: dict[Operator, int]) -> Term:
        terms, start = self.terms, self._start[variable]
        if len(homes := {self.taken[step][0] for step in ends}) == 1:
            which, steps = self._homes[homes.pop()]
            return terms.case(which, [start, *(terms.const(ends.get(step, start.low)) for step in steps)])
        holds = {
            end: terms.any(self.times[step] for step in ends if ends[step] == end)
            for end in {*ends.values()} - {start.low}
        }
        value = terms.weighted(((end - start.low, each) for end, each in holds.items()), start.low)
        if variable.is_truth:
            return value
        holds[start.low] = terms.not_(terms.any(holds.values()))
        self.state |= {terms.equals(variable, end): each for end, each in holds.items()}
        return value

    def _balances(self, variable: Term, final: Term, writers: Sequence[Operator]) -> Iterator[Term]:
        """A value is taken away no more often than it is put there."""
        terms, changes = self.terms, {step: self._grounding.changes(step, variable) for step in writers}
        for value in range(variable.low, variable.high + 1):
            terms.budget.spend(len(writers))
            givers = [s for s, c in changes.items() if c is None or any(new == value != old for old, new in c.items())]
            takers = [s for s, c in changes.items() if c and [*c] == [value] and c[value] != value and s in self.times]
            if all(step in self.times for step in givers):
                gone = terms.sum((terms.equals(final, value), *map(self.times.__getitem__, takers)))
                come = terms.sum((terms.equals(self._start[variable], value), *map(self.times.__getitem__, givers)))
                yield terms.at_most(terms.minus(gone, come), 0)

    def _exclusions(self, budget: Budget) -> Iterator[Term]:
        """A latch is taken once; two steps may each need what the other takes; and some guards never change."""
        terms = self.terms
        for (variable, value), steps in self._takers.items():
            there = terms.equals(self._start[variable], value)
            if there is not terms.true or len({self.taken[step][0] for step in steps}) > 1:
                yield terms.at_most(terms.minus(terms.sum(self.times[step] for step in steps), there), 0)
        needs = {
            s: [each for v in s.tests if (each := (v, self._grounding.needed(s, v))) in self._takers]
            for s in self.taken
        }
        changing = sum(variable.support for variable, writers in self._writers.items() if writers)
        for step, times in self.times.items():
            budget.spend(10 + len(step.guard))
            for variable, value in (each for each in needs.get(step, ()) if each not in self.taken[step]):
                others = self._takers[variable, value or 0]
                budget.spend(len(others))
                barred = (self.times[s] for s in others if any(each in needs[s] for each in self.taken[step]))
                yield terms.implies(times, terms.not_(terms.any(barred)))
            fixed = [
                part for part in step.guard if self._grounding.system.is_of_point(part) and not part.support & changing
            ]
            yield terms.implies(terms.truth(times), terms.all(terms.substitute(fixed, self._start)))

    def _ceilings(self, budget: Budget) -> Iterator[Term]:
        """A sum that rises only where a guard holds it down, as when play ends with the twelfth tile."""
        terms, limits = self.terms, defaultdict[Term, dict[Operator, list[Term]]](dict)
        for step in self._grounding.steps:
            for part in step.guard:
                if (test := part.parts[0] if part.op is Op.NOT else part).op in (Op.AT_MOST, Op.EQUALS):
                    limits[test.parts[0]].setdefault(step, []).append(part)
        for number, guards in limits.items():
            items = list(zip(number.data[0], number.parts, strict=True)) if number.op is Op.SUM else [(1, number)]
            if any(
                part.support.bit_count() > 1 or terms.variable_of(part.support) not in self._start for _, part in items
            ):
                continue
            shifts: dict[Operator, int | None] = {}
            for weight, part in items:
                for step in self._writers[terms.variable_of(part.support)]:
                    budget.spend(5)
                    shift, so_far = self._shift(step, part), shifts.get(step, 0)
                    shifts[step] = None if shift is None or so_far is None else so_far + weight * shift
            (start,), (final,) = terms.substitute([number], self._start), terms.substitute([number], self.state)
            for sign in (1, -1) if None not in shifts.values() else ():
                rises = {step: sign * shift for step, shift in shifts.items() if shift and sign * shift > 0}
                most = _ceiling(terms.scaled(start, sign).high, sign, rises, guards)
                yield terms.true if most is None else terms.at_most(terms.scaled(final, sign), most)


def _ceiling(
    start: int, sign: int, rises: Mapping[Operator, int], guards: Mapping[Operator, Sequence[Term]]
) -> int | None:
    """The least of the numbers in the guards, from the start up, that no rise can pass. `sign` turns the tests."""

    def holds(part: Term, rise: int, most: int) -> bool:
        is_denied = part.op is Op.NOT
        test = part.parts[0] if is_denied else part
        if test.op is Op.EQUALS:
            return bool(rise == 1 and sign * test.data == most if is_denied else sign * test.data + rise <= most)
        return is_denied == (sign < 0) and sign * (test.data + is_denied) + rise <= most

    tried = {start} | {
        sign * (part.parts[0] if part.op is Op.NOT else part).data + more
        for step, rise in rises.items()
        for part in guards.get(step, ())
        for more in (0, rise - 1, rise)
    }
    for most in sorted(each for each in tried if each >= start):
        if all(any(holds(part, rise, most) for part in guards.get(step, ())) for step, rise in rises.items()):
            return most
    return None
