"""What the relaxation needs to know of the terms: the polarity of each, and which are tables of others."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, product
from math import prod

from ....model.limits import Budget
from ....model.values import Key
from ...terms.factory import Terms
from ...terms.global_terms import Cheapest, Joined, Trail
from ...terms.term import Op, Term, below, bits, evaluate_all, meaning

UP, DOWN = 1, 2  # the score gains if the term is taken to be higher, or lower, than it is
BOTH = UP | DOWN
MOST_VALUES = 300  # of a term that gets a column for each
_MOST_JOINT = 200


def polarities(highs: Iterable[Term], others: Iterable[Term] = ()) -> dict[Term, int]:
    """Only rows that resist are needed. Leaving out a row never makes a bound wrong."""
    sides = defaultdict(int, dict.fromkeys(highs, UP) | dict.fromkeys(others, BOTH))
    for term in reversed(below(sides)):
        same, opposite = sides[term], (0, DOWN, UP, BOTH)[sides[term]]
        for part, sign in zip(term.parts, _signs(term), strict=True):
            sides[part] |= same if sign > 0 else opposite if sign < 0 else BOTH
    return sides


def _signs(term: Term) -> Sequence[int]:
    """Whether the term rises with each part, falls, or for 0 may do either."""
    parts = term.parts
    match term.op:
        case Op.SUM:
            return list(term.data[0])
        case Op.NOT | Op.AT_MOST:
            return [-1]
        case Op.AND | Op.OR | Op.MAX:
            return [1] * len(parts)
        case Op.IF:
            return [(parts[1].low >= parts[2].high) - (parts[1].high <= parts[2].low), 1, 1]
        case Op.CASE:
            return [0] + [1] * len(parts[1:])
        case Op.TIMES:
            return [(other.low >= 0) - (other.high <= 0) for other in reversed(parts)]
        case Op.QUOTIENT:
            return [1, 0]
        case Op.EQUALS:
            return [(term.data == parts[0].high) - (term.data == parts[0].low)]
    if isinstance(term.data, Cheapest):
        return [-1] * (len(parts) // 2) + [1] * (len(parts) // 2)
    return [isinstance(term.data, Joined | Trail)] * len(parts)


class Tables:
    """`of` has each term that depends on just one other of few values: that base, and a value for each of its own.

    `stands_in` says whether a truth holds just where a base is above 0.
    """

    def __init__(
        self, terms: Terms, every: Sequence[Term], stands_in: Callable[[Term, Term], bool], budget: Budget
    ) -> None:
        self.of: dict[Term, tuple[Term, list[int]]] = {}
        for term in every:
            budget.spend(3)
            open_parts = [part for part in term.parts if not part.is_const]
            if term.op is Op.GLOBAL or not open_parts or any(part.op is Op.GLOBAL for part in open_parts):
                continue
            bases = {self.of[part][0] if part in self.of else part for part in open_parts}
            base = max(bases, key=lambda each: (each.high - each.low, each.number))
            if all(each is base or stands_in(each, base) for each in bases) and _is_few(base):
                budget.spend((base.high - base.low) * (1 + len(term.parts) / 10))
                columns = [self._column(part, base) for part in term.parts]
                self.of[term] = base, [meaning(term, values) for values in zip(*columns, strict=True)]
            elif term.op is Op.SUM:
                core, factor, constant = terms.reduced(term)
                if core is not term and _is_few(core):
                    self.of[term] = core, [factor * value + constant for value in range(core.low, core.high + 1)]

    def _column(self, part: Term, base: Term) -> Sequence[int]:
        values = range(base.low, base.high + 1)
        if part.is_const or part is base:
            return values if part is base else [part.low] * len(values)
        own, column = self.of.get(part, (part, [0, 1]))
        return column if own is base else [column[value > 0] for value in values]


def _is_few(base: Term) -> bool:
    return base.high - base.low < MOST_VALUES


class Cluster:
    """Some variables, with each combination of the classes of their values that its terms tell apart."""

    def __init__(self, classes: Mapping[Term, list[list[int]]], members: Sequence[Term], budget: Budget) -> None:
        self.classes = classes
        self.cases = list(product(*(range(len(each)) for each in classes.values())))
        budget.spend(2 * len(self.cases) * len(below(members)))
        points = ({v: each[at][0] for (v, each), at in zip(classes.items(), case, strict=True)} for case in self.cases)
        self.values = dict(zip(members, zip(*(evaluate_all(members, p) for p in points), strict=True), strict=True))


def clusters(
    terms: Terms, every: Sequence[Term], tables: Tables, keys: Mapping[Term, Key], budget: Budget
) -> dict[Term, Cluster]:
    """For the terms over the variables of one space, such as its land and its crowns, and for comparisons of two."""
    local, by_support = set[Term](), defaultdict[int, list[Term]](list)
    for term in every:
        if term.op is not Op.GLOBAL and all(part in local for part in term.parts) and term.support.bit_count() <= 3:
            local.add(term)
            if term.support.bit_count() > 1 and term.op is not Op.SUM:
                by_support[term.support].append(term)
    homes: dict[int, int] = {}
    for support in sorted(by_support, key=lambda each: -each.bit_count()):
        variables = list(map(terms.variable_of, bits(support)))
        is_compared = len(variables) == 2 and any(t.op in (Op.EQUALS, Op.AT_MOST) for t in by_support[support])
        is_of_a_space = len({keys.get(each) or None for each in variables} - {None}) <= 1
        if (is_compared or is_of_a_space) and all(map(_is_few, variables)) and not all(v.is_truth for v in variables):
            for smaller in (support, *map(sum, combinations(bits(support), 2))):
                homes.setdefault(smaller, support)
    members, found = defaultdict[int, list[Term]](list), dict[Term, Cluster]()
    for support, home in homes.items():
        members[home] += by_support.get(support, ())
    for home, own in members.items():
        read = dict.fromkeys(
            p for t in below(own) if t.support.bit_count() > 1 for p in t.parts if p.support.bit_count() == 1
        )
        classes = {
            v: _classes(v, [p for p in read if p.support == v.support], tables)
            for v in map(terms.variable_of, bits(home))
        }
        if prod(map(len, classes.values())) <= _MOST_JOINT:
            found |= dict.fromkeys(own, Cluster(classes, own, budget))
    return found


def _classes(variable: Term, read: Sequence[Term], tables: Tables) -> list[list[int]]:
    alike = defaultdict[tuple[int, ...], list[int]](list)
    for at, value in enumerate(range(variable.low, variable.high + 1)):
        is_tabled = (each in tables.of and tables.of[each][0] is variable for each in read)
        alike[tuple(tables.of[each][1][at] if ok else value for each, ok in zip(read, is_tabled, strict=True))].append(
            value
        )
    return list(alike.values())
