"""Hash-consing: makes each term once, folding constants and working out bounds in Python's own integers."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from math import gcd
from operator import attrgetter
from typing import Any, TypeVar, assert_never

from ...model.limits import Budget, Unfinished
from .term import Global, Op, Term, below, is_table

T = TypeVar("T")
MOST_TERMS = 2_000_000
MOST_BITS = 1_000_000
_LONG_TABLE = 8
_by_number = attrgetter("number")


class Terms:
    def __init__(self, keeps_networks: bool = False) -> None:
        self.keeps_networks = keeps_networks  # as global terms, for engines that would lose them in plain logic
        self.budget = Budget()  # which is charged here, and polled by those who can stop safely
        self._made: dict[tuple[Any, ...], Term] = {}
        self._equalities: dict[tuple[Term, int], Term] = {}
        self.globals: set[type[Global]] = set()  # the kinds that are in use
        self._helped: dict[Hashable, Any] = {}
        self.variables: list[Term] = []  # in the order of their bits
        self.false = self.const(0)
        self.true = self.const(1)

    def _make(self, op: Op, parts: tuple[Term, ...], data: Any, low: int, high: int, index: int | None = None) -> Term:
        if low == high and op is not Op.CONST:
            return self.const(low)
        self.budget.spent += 7 + len(parts) / 2
        key = (op, index, low, high) if op is Op.VAR else (op, parts, data)
        term = self._made.get(key)
        if term is None:
            if len(self._made) >= MOST_TERMS:
                raise Unfinished(f"written out, the rules pass the limit of {MOST_TERMS:,} terms")
            term = self._made[key] = Term(op, parts, data, low, high, len(self._made), index)
        return term

    def const(self, value: int) -> Term:
        value = int(value)
        return self._made.get((Op.CONST, (), value)) or self._make(Op.CONST, (), value, value, value)

    def variable(self, name: str, low: int = 0, high: int = 1) -> Term:
        """A new variable, or a constant if it has only one value."""
        self.variables.append(self._make(Op.VAR, (), name, low, high, len(self.variables)))
        return self.variables[-1]

    def variable_of(self, bit: int) -> Term:
        return self.variables[bit.bit_length() - 1]

    def narrowed(self, variable: Term, low: int, high: int) -> Term:
        """The same variable with tighter bounds, to be put in its place."""
        return self._make(Op.VAR, (), variable.data, low, high, variable.support.bit_length() - 1)

    def weighted(self, items: Iterable[tuple[int, Term]], constant: int = 0) -> Term:
        weights: dict[Term, int] = {}
        for weight, term in items:
            if term.op is Op.CONST:
                constant += weight * term.low
            elif term.op is Op.SUM:
                constant += weight * term.data[1]
                for inner, part in zip(term.data[0], term.parts, strict=True):
                    weights[part] = weights.get(part, 0) + weight * inner
            elif term.op is Op.NOT:
                constant += weight
                weights[term.parts[0]] = weights.get(term.parts[0], 0) - weight
            else:
                weights[term] = weights.get(term, 0) + weight
        parts = tuple(sorted([term for term, weight in weights.items() if weight], key=_by_number))
        return self._sum(parts, tuple(map(weights.__getitem__, parts)), constant)

    def _sum(self, parts: tuple[Term, ...], weights: tuple[int, ...], constant: int) -> Term:
        if weights == (1,) and constant == 0:
            return parts[0]
        if weights == (-1,) and constant == 1 and parts[0].is_truth:
            return self.not_(parts[0])
        low = high = constant
        for weight, part in zip(weights, parts, strict=True):
            low += weight * (part.low if weight > 0 else part.high)
            high += weight * (part.high if weight > 0 else part.low)
        return self._make(Op.SUM, parts, (weights, constant), low, high)

    def sum(self, parts: Iterable[Term]) -> Term:
        return self.weighted((1, part) for part in parts)

    def minus(self, left: Term, right: Term) -> Term:
        return self.weighted(((1, left), (-1, right)))

    def scaled(self, term: Term, factor: int, constant: int = 0) -> Term:
        return self.weighted(((factor, term),), constant)

    def times(self, left: Term, right: Term) -> Term:
        corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
        if max(map(abs, corners)).bit_length() > MOST_BITS:
            raise Unfinished(f"a number can pass the limit of {MOST_BITS:,} bits")
        if left.is_const or right.is_const:
            return self.scaled(right, left.low) if left.is_const else self.scaled(left, right.low)
        if left.is_truth or right.is_truth:
            return self.if_(left, right, self.false) if left.is_truth else self.if_(right, left, self.false)
        low = max(0, min(corners)) if left is right else min(corners)
        return self._make(Op.TIMES, tuple(sorted((left, right), key=_by_number)), None, low, max(corners))

    def positive(self, top: Term, bottom: Term) -> tuple[Term, Term]:
        """The same ratio with a divisor of at least 1. Solvers round and divide by zero in ways of their own."""
        if bottom.low >= 1:
            return top, bottom
        flipped = self.if_(self.at_most(bottom, -1), self.scaled(top, -1), top)
        return flipped, self.max((bottom, self.scaled(bottom, -1), self.true))

    def quotient(self, top: Term, bottom: Term) -> Term:
        """Python's `//`, and `top` where the divisor is 0."""
        top, bottom = self.positive(top, bottom)
        if bottom is self.true:
            return top
        if bottom.is_const and top.op is Op.SUM and not any(weight % bottom.low for weight in top.data[0]):
            weights = (weight // bottom.low for weight in top.data[0])  # such as pairs that were counted both ways
            return self.weighted(zip(weights, top.parts, strict=True), top.data[1] // bottom.low)
        corners = [a // b for a in (top.low, top.high) for b in (bottom.low, bottom.high)]
        return self._make(Op.QUOTIENT, (top, bottom), None, min(corners), max(corners))

    def remainder(self, top: Term, bottom: Term) -> Term:
        """Python's `%`, and 0 where the divisor is 0."""
        if bottom.low < 1:
            rest = self.remainder(*self.positive(top, bottom))
            return self.if_(self.at_most(bottom, -1), self.scaled(rest, -1), rest)
        if (whole := self.quotient(top, bottom)).is_const and (bottom.is_const or whole.low == 0):
            return self.minus(top, self.times(whole, bottom))
        if bottom.is_const and top.op is Op.SUM:  # equal remainders become one term, which counting relies on
            weights = (weight % bottom.low for weight in top.data[0])
            top = self.weighted(zip(weights, top.parts, strict=True), top.data[1] % bottom.low)
            if top.is_const:
                return top
        return self._make(Op.REMAINDER, (top, bottom), None, 0, bottom.high - 1)

    def max(self, items: Iterable[Term]) -> Term:
        parts = list(dict.fromkeys(each for item in items for each in (item.parts if item.op is Op.MAX else (item,))))
        floor = max(parts, key=lambda part: (part.low, part.high))
        parts = [part for part in parts if part is floor or part.high > floor.low]
        if len(parts) == 1:
            return floor
        if all(part.is_truth for part in parts):
            return self.any(parts)
        return self._make(Op.MAX, tuple(sorted(parts, key=_by_number)), None, floor.low, max(p.high for p in parts))

    def min(self, items: Iterable[Term]) -> Term:
        return self.scaled(self.max(self.scaled(item, -1) for item in items), -1)

    def clamped(self, term: Term, low: int, high: int) -> Term:
        return self.max((self.min((term, self.const(high))), self.const(low)))

    def if_(self, test: Term, then: Term, otherwise: Term) -> Term:
        if test.op is Op.NOT:
            test, then, otherwise = test.parts[0], otherwise, then
        if test.is_const or then is otherwise:
            return then if test.low else otherwise
        then = then.parts[1] if then.op is Op.IF and then.parts[0] is test else then
        otherwise = otherwise.parts[2] if otherwise.op is Op.IF and otherwise.parts[0] is test else otherwise
        if then.is_truth and otherwise.is_truth and (then.is_const or otherwise.is_const):
            if then.is_const:
                test, then, otherwise = self.not_(test), otherwise, then
            return self.any((self.not_(test), then)) if otherwise.low else self.all((test, then))
        if then.is_const and otherwise.is_const:
            return self.scaled(test, then.low - otherwise.low, otherwise.low)
        if lifted := self._lifted((then, otherwise), lambda indexes: self.if_(test, *indexes)):
            return lifted
        low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
        return self._make(Op.IF, (test, then, otherwise), None, low, high)

    def case(self, index: Term, options: Sequence[Term]) -> Term:
        """One option for each value of the index, from its `low` to its `high`."""
        assert len(options) == index.high - index.low + 1
        if len(options) <= 2:
            return self.if_(self.equals(index, index.low), options[0], options[-1])
        if all(option is options[0] for option in options):
            return options[0]
        if is_table(index):
            return self.case(index.parts[0], [options[part.low - index.low] for part in index.parts[1:]])
        if all(option.is_const for option in options):
            step = options[1].low - options[0].low
            if all(option.low == options[0].low + step * at for at, option in enumerate(options)):
                return self.scaled(index, step, options[0].low - step * index.low)
        if lifted := self._lifted(options, lambda indexes: self.case(index, indexes)):
            return lifted
        low, high = min(option.low for option in options), max(option.high for option in options)
        return self._make(Op.CASE, (index, *options), None, low, high)

    def indexes(self, values: Sequence[Term]) -> tuple[Term, list[Term]] | None:
        """If the values all come from one long table with no repeat, as hexes do: one of them, and where each lies."""
        first = next((each for each in values if not each.is_const), self.false)
        if len(first.parts) <= _LONG_TABLE or not is_table(first):
            return None
        start, table = first.parts[0].low, first.parts[1:]
        places = self.once(first, lambda: {part: at for at, part in enumerate(table, start)})
        if len(places) < len(table) or not all(
            each in places or (each.op is Op.CASE and each.parts[0].low == start and each.parts[1:] == table)
            for each in values
        ):
            return None
        return first, [self.const(places[each]) if each.is_const else each.parts[0] for each in values]

    def _lifted(self, options: Sequence[Term], choose: Callable[[list[Term]], Term]) -> Term | None:
        """A choice among such values as a choice of where to look, so that it can serve as a key again."""
        if (found := self.indexes(options)) is None:
            return None
        return self.rebuilt(found[0], [choose(found[1]), *found[0].parts[1:]])

    def reduced(self, term: Term) -> tuple[Term, int, int]:
        """`term` as factor * core + constant, so that a comparison has one form however it was written."""
        if term.op is not Op.SUM:
            return term, 1, 0
        weights, constant = term.data
        factor = gcd(*weights) * (1 if weights[0] > 0 else -1)
        return self._sum(term.parts, tuple(weight // factor for weight in weights), 0), factor, constant

    def at_most(self, term: Term, most: int) -> Term:
        if term.high <= most or term.low > most:
            return self.const(term.high <= most)
        core, factor, constant = self.reduced(term)
        if factor < 0:
            return self.not_(self.at_most(core, (constant - most - 1) // -factor))
        most = (most - constant) // factor
        if core.is_truth:
            return self.not_(core)
        return self._make(Op.AT_MOST, (core,), most, 0, 1)

    def at_least(self, term: Term, least: int) -> Term:
        return self.not_(self.at_most(term, least - 1))

    def equals(self, term: Term, value: int) -> Term:
        if term.is_const or not term.low <= value <= term.high:
            return self.const(term.low == value == term.high)
        if (term, value) not in self._equalities:
            self._equalities[term, value] = self._equals(term, value)
        return self._equalities[term, value]

    def _equals(self, term: Term, value: int) -> Term:
        core, factor, constant = self.reduced(term)
        if core is not term:
            wanted, rest = divmod(value - constant, factor)
            return self.false if rest else self.equals(core, wanted)
        if term.is_truth:
            return term if value else self.not_(term)
        if term.op is Op.IF and any(part.is_const for part in term.parts[1:]):
            return self.if_(term.parts[0], self.equals(term.parts[1], value), self.equals(term.parts[2], value))
        if is_table(term):
            index = term.parts[0]
            return self.any(self.equals(index, index.low + at) for at, p in enumerate(term.parts[1:]) if p.low == value)
        return self._make(Op.EQUALS, (term,), value, 0, 1)

    def same(self, left: Term, right: Term) -> Term:
        return self.equals(self.minus(left, right), 0)

    def truth(self, term: Term) -> Term:
        if term.is_truth:
            return term
        return self.at_least(term, 1) if term.low >= 0 else self.not_(self.equals(term, 0))

    def not_(self, term: Term) -> Term:
        if term.op is Op.NOT:
            return term.parts[0]
        if term.op is Op.SUM:  # keeps every sum flat
            return self.scaled(term, -1, 1)
        return self._make(Op.NOT, (term,), None, 1 - term.high, 1 - term.low)

    def all(self, items: Iterable[Term]) -> Term:
        return self._junction(Op.AND, items, self.true, self.false)

    def any(self, items: Iterable[Term]) -> Term:
        return self._junction(Op.OR, items, self.false, self.true)

    def implies(self, first: Term, second: Term) -> Term:
        return self.any((self.not_(first), second))

    def _junction(self, op: Op, items: Iterable[Term], neutral: Term, decisive: Term) -> Term:
        parts: set[Term] = set()
        for item in items:
            if item is decisive:
                return decisive
            if item.op is op:
                parts.update(item.parts)
            elif item.op is Op.NOT and item.parts[0].op is (Op.OR if op is Op.AND else Op.AND):
                parts.update(map(self.not_, item.parts[0].parts))
            elif item is not neutral:
                parts.add(item)
        if len(parts) <= 1:
            return parts.pop() if parts else neutral
        if any(part.op is Op.NOT and part.parts[0] in parts for part in parts):
            return decisive
        return self._make(op, tuple(sorted(parts, key=_by_number)), None, 0, 1)

    def applied(self, function: Global, parts: Sequence[Term], low: int, high: int) -> Term:
        self.globals.add(type(function))
        return self._make(Op.GLOBAL, tuple(parts), function, low, high)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """For what is dear to make, or has helper variables and so would differ if it were made again."""
        if key not in self._helped:
            self._helped[key] = make()
        made: T = self._helped[key]
        return made

    def substitute(self, roots: Sequence[Term], values: Mapping[Term, Term]) -> list[Term]:
        """The roots with other terms in the place of some variables. Each must lie within its variable's bounds."""
        mask = 0
        for variable in values:
            mask |= variable.support
        new = dict(values)
        for term in below(roots, values, mask):
            new[term] = self.rebuilt(term, [new.get(part, part) for part in term.parts])
        return [new.get(root, root) for root in roots]

    def rebuilt(self, term: Term, parts: list[Term]) -> Term:
        """The same operation on parts that take only values that the old ones could, though bounds may be looser."""
        match term.op:
            case Op.AND:
                return self.all(map(self.truth, parts))
            case Op.OR:
                return self.any(map(self.truth, parts))
            case Op.NOT:
                return self.not_(self.truth(parts[0]))
            case Op.SUM:
                return self.weighted(zip(term.data[0], parts, strict=True), term.data[1])
            case Op.AT_MOST:
                return self.at_most(parts[0], term.data)
            case Op.EQUALS:
                return self.equals(parts[0], term.data)
            case Op.IF:
                return self.if_(self.truth(parts[0]), parts[1], parts[2])
            case Op.CASE:
                old = term.parts[0]
                index = self.clamped(parts[0], old.low, old.high)
                return self.case(index, parts[1 + index.low - old.low : 2 + index.high - old.low])
            case Op.MAX:
                return self.max(parts)
            case Op.TIMES:
                return self.times(*parts)
            case Op.QUOTIENT:
                return self.quotient(*parts)
            case Op.REMAINDER:
                return self.remainder(*parts)
            case Op.GLOBAL:
                function: Global = term.data
                return function.of(self, parts)
            case Op.VAR | Op.CONST:
                return term
        assert_never(term.op)
