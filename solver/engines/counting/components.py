"""Model counting with component caching: fix a variable, simplify, split into independent parts, remember each.

Sums are kept in one form, so ten dice need a few hundred steps, and forty cards with a few bans not many more.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf, prod
from typing import TypeVar

from ....model.limits import Budget, Unfinished
from ...terms.factory import Terms
from ...terms.term import Op, Term, below, bits, conjuncts, variables_of

T = TypeVar("T")
FEW_CASES = 6000  # in terms rewritten
FEW_VALUES = 24  # a variable with more is halved, which lets bounds settle whole stretches at once
NARROW = 6  # a constraint over more variables says little about which of them belong together
Scope = Mapping[int, Term]  # the variable that each bit stands for, as far as it has been narrowed


class ComponentCounter:
    """Counts the values of the `counted` variables for which the other variables can meet a constraint."""

    def __init__(self, terms: Terms, counted: int, budget: Budget, most_work: float = inf) -> None:
        self.terms = terms
        self.counted = counted
        self.budget = budget
        self.work_left = most_work  # in terms rewritten
        self._known: dict[Term, int] = {}
        self._rank: dict[int, int] = {}

    def count(self, constraint: Term, among: int) -> int:
        """`among` holds the bits of all variables to be counted, also those that the constraint leaves free."""
        for bit in neighbourly_order(constraint):
            self.budget.spend()
            self._rank.setdefault(bit, len(self._rank))
        scope = {each.support: each for each in variables_of(constraint)}
        return self._count(constraint, among, scope)

    def _count(self, constraint: Term, among: int, scope: Scope) -> int:
        while fixed := _forced(constraint, self.terms):
            among &= ~sum(variable.support for variable in fixed)
            (constraint,) = self.terms.substitute([constraint], fixed)
        if constraint is self.terms.false:
            return 0
        total = assignments(self.terms, among & self.counted & ~constraint.support, scope)
        for part in independent_parts(constraint, self.terms):
            if part not in self._known:
                self._known[part] = self._branch(part, scope)
            total *= self._known[part]
            if not total:
                break
        return total

    def _branch(self, part: Term, scope: Scope) -> int:
        self.budget.spend(100 + 10 * len(part.parts))
        candidates = part.support & self.counted
        variable = scope[self._next(part, candidates or part.support, scope)]
        self.charge([part], variable)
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

    def charge(self, roots: Sequence[Term], variable: Term) -> None:
        """Counts the work of trying each of the variable's values."""
        if self.work_left < inf:
            rewritten = below(roots, touching=variable.support)
            self.work_left -= sum(1 + len(term.parts) // 8 for term in rewritten) * min(size(variable), FEW_VALUES)
            if self.work_left < 0:
                raise Unfinished("there are too many cases to try")

    def _next(self, part: Term, candidates: int, scope: Scope) -> int:
        constraints = conjuncts(part)
        if all(each.support.bit_count() <= 3 for each in constraints):  # so taking out a busy variable splits it
            uses = Counter(bit for each in constraints for bit in bits(each.support & candidates))
            return min(uses, key=lambda bit: (size(scope[bit]) > FEW_VALUES, -uses[bit], self._rank[bit]))
        return min(bits(candidates), key=self._rank.__getitem__)


def by_cases_or_frontier(tally: ComponentCounter, by_cases: Callable[[], T], by_frontier: Callable[[Budget], T]) -> T:
    """A few cases are tried sooner than NumPy is imported. The frontier comes next, and the cases again last."""
    tally.work_left = FEW_CASES
    with suppress(RecursionError), tally.budget.up_to_its_limits():
        return by_cases()
    with tally.budget.up_to_its_limits():
        return by_frontier(tally.budget)
    tally.work_left = inf
    return by_cases()


def size(variable: Term) -> int:
    return variable.high - variable.low + 1


def assignments(terms: Terms, mask: int, scope: Scope | None = None) -> int:
    """How many there are to the variables with these bits."""
    return prod(size((scope and scope.get(bit)) or terms.variable_of(bit)) for bit in bits(mask))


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
    groups = independent_groups(conjuncts(constraint))
    return [constraint] if len(groups) == 1 else list(map(terms.all, groups))


def independent_groups(parts: Iterable[Term]) -> list[list[Term]]:
    groups: dict[int, list[Term]] = {}
    for part in parts:
        mask, members = part.support, [part]
        for other in [other for other in groups if other & mask]:
            mask |= other
            members += groups.pop(other)
        groups.setdefault(mask, []).extend(members)
    return [groups[mask] for mask in sorted(groups, key=int.bit_count)]


def tells_its_variable(term: Term) -> bool:
    """Whether the term is over one variable, and has another value for each of that variable's."""
    if term.op is Op.CASE:
        options = term.parts[1:]
        distinct = all(option.is_const for option in options) and len(set(options)) == len(options)
        return distinct and tells_its_variable(term.parts[0])
    return term.op is Op.VAR or (
        term.op in (Op.SUM, Op.NOT) and len(term.parts) == 1 and tells_its_variable(term.parts[0])
    )


def neighbourly_order(*roots: Term) -> Iterator[int]:
    """The variables' bits, such that few constraints are ever half decided: fewer remainders then differ."""
    linked: dict[int, set[int]] = {bit: set() for root in roots for bit in bits(root.support)}
    for group in _narrow_groups(roots):
        for bit in group:
            linked[bit].update(other for other in group if other != bit)
    frontier: set[int] = set()
    while linked:
        bit = min(frontier or linked, key=lambda each: (len(linked[each] - frontier), each))
        yield bit
        for other in linked[bit]:
            linked[other].discard(bit)
        frontier = (frontier | linked.pop(bit)) - {bit}


def _narrow_groups(roots: Sequence[Term]) -> Iterator[Sequence[int]]:
    """The variables of the largest terms that are still narrow."""
    pending, seen = list(roots), set(roots)
    while pending:
        term = pending.pop()
        if term.support.bit_count() <= NARROW and (len(roots) > 1 or term is not roots[0]):
            yield list(bits(term.support))
        else:
            pending += [part for part in term.parts if part not in seen]
            seen.update(term.parts)
