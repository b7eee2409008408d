"""Exact counting without listing: fix a variable, simplify, split into independent parts, and remember each part.

Sums are kept in one form, so ten dice need a few hundred steps, and forty cards with a few bans not many more.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import inf, prod

from ..model.limits import Deadline, Unfinished
from .term import Op, Term, below, bits, conjuncts, variables_of
from .terms import Terms

FEW_VALUES = 24  # a variable with more is halved, which lets bounds settle whole stretches at once
NARROW = 6  # a constraint over more variables says little about which of them belong together
Scope = Mapping[int, Term]  # the variable that each bit stands for, as far as it has been narrowed


class Tally:
    """Counts the values of the `counted` variables for which the other variables can meet a constraint."""

    def __init__(self, terms: Terms, counted: int, deadline: Deadline, most_work: float = inf) -> None:
        self.terms = terms
        self.counted = counted
        self.deadline = deadline
        self._work_left = most_work  # in terms rewritten
        self._known: dict[Term, int] = {}
        self._rank: dict[int, int] = {}

    def count(self, constraint: Term, among: int) -> int:
        """`among` holds the bits of all variables to be counted, also those that the constraint leaves free."""
        for bit in neighbourly_order(constraint):
            self._rank.setdefault(bit, len(self._rank))
        scope = {**self.terms.variables, **{each.support: each for each in variables_of(constraint)}}
        return self._count(constraint, among, scope)

    def _count(self, constraint: Term, among: int, scope: Scope) -> int:
        while fixed := _forced(constraint, self.terms):
            among &= ~sum(variable.support for variable in fixed)
            (constraint,) = self.terms.substitute([constraint], fixed)
        if constraint is self.terms.false:
            return 0
        total = prod(size(scope[bit]) for bit in bits(among & self.counted & ~constraint.support))
        for part in independent_parts(constraint, self.terms):
            if part not in self._known:
                self._known[part] = self._branch(part, scope)
            total *= self._known[part]
            if not total:
                break
        return total

    def _branch(self, part: Term, scope: Scope) -> int:
        self.deadline.check()
        candidates = part.support & self.counted
        variable = scope[self._next(part, candidates or part.support, scope)]
        if self._work_left < inf:
            self._work_left -= len(below([part], touching=variable.support)) * min(size(variable), FEW_VALUES)
            if self._work_left < 0:
                raise Unfinished("there are too many cases to try")
        total = 0
        for piece in pieces(variable, self.terms):
            (rest,) = self.terms.substitute([part], {variable: piece})
            if piece.is_const:
                total += self._count(rest, part.support & ~variable.support, scope)
            else:
                total += self._count(rest, part.support, {**scope, variable.support: piece})
            if total and not candidates:
                return 1
        return total

    def _next(self, part: Term, candidates: int, scope: Scope) -> int:
        constraints = conjuncts(part)
        if all(each.support.bit_count() <= 3 for each in constraints):  # so taking out a busy variable splits it
            uses = Counter(bit for each in constraints for bit in bits(each.support & candidates))
            return min(uses, key=lambda bit: (size(scope[bit]) > FEW_VALUES, -uses[bit], self._rank[bit]))
        return min(bits(candidates), key=self._rank.__getitem__)


def size(variable: Term) -> int:
    return variable.high - variable.low + 1


def pieces(variable: Term, terms: Terms) -> list[Term]:
    """Terms to put in a variable's place that between them take each of its values once."""
    if size(variable) <= FEW_VALUES:
        return [terms.const(value) for value in range(variable.low, variable.high + 1)]
    middle = (variable.low + variable.high) // 2
    return [terms.narrowed(variable, variable.low, middle), terms.narrowed(variable, middle + 1, variable.high)]


def _forced(constraint: Term, terms: Terms) -> dict[Term, Term]:
    forced = {}
    for part in conjuncts(constraint):
        if part.op is Op.VAR:
            forced[part] = terms.true
        elif part.op in (Op.NOT, Op.EQUALS) and part.parts[0].op is Op.VAR:
            forced[part.parts[0]] = terms.const(part.data or 0)
    return forced


def independent_parts(constraint: Term, terms: Terms) -> list[Term]:
    """The constraint as parts that share no variable, the smallest first."""
    groups: dict[int, list[Term]] = {}
    for part in conjuncts(constraint):
        mask, members = part.support, [part]
        for other in [other for other in groups if other & mask]:
            mask |= other
            members += groups.pop(other)
        groups[mask] = members
    if len(groups) == 1:
        return [constraint]
    return [terms.all(groups[mask]) for mask in sorted(groups, key=int.bit_count)]


def neighbourly_order(constraint: Term) -> Iterator[int]:
    """The variables' bits, such that few constraints are ever half decided: fewer remainders then differ."""
    linked: dict[int, set[int]] = {bit: set() for bit in bits(constraint.support)}
    for group in _narrow_groups(constraint):
        for bit in group:
            linked[bit].update(other for other in group if other != bit)
    frontier: set[int] = set()
    while linked:
        bit = min(frontier or linked, key=lambda each: (len(linked[each] - frontier), each))
        yield bit
        for other in linked[bit]:
            linked[other].discard(bit)
        frontier = (frontier | linked.pop(bit)) - {bit}


def _narrow_groups(constraint: Term) -> Iterator[Sequence[int]]:
    """The variables of the largest terms that are still narrow."""
    pending, seen = [constraint], {constraint}
    while pending:
        term = pending.pop()
        if term.support.bit_count() <= NARROW and term is not constraint:
            yield list(bits(term.support))
        else:
            pending += [part for part in term.parts if part not in seen]
            seen.update(term.parts)
