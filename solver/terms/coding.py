"""Integer encoding: members as numbers, and cells as variables."""

from collections.abc import Callable
from typing import cast

from ...model.limits import Unfinished
from ...model.rulebook import Rulebook
from ...model.values import Domain, Kind, Number, Value
from .factory import Terms
from .ratios import Ratio, Ratios
from .term import Op, Term, is_table

MOST_CASES = 200_000


class Coding:
    """A cell's variable holds the number itself for a range, and else the value's position in its domain."""

    def __init__(self, rulebook: Rulebook, terms: Terms) -> None:
        self.terms = terms
        self.ratios = Ratios(terms)
        self._codes: dict[str, int] = {}
        self._members: list[str] = []
        self._stored: dict[tuple[Ratio, int], tuple[Domain, tuple[Term, Term]]] = {}  # the domain keeps its id alive
        self._constants: dict[Value, Ratio] = {}
        self._positions: dict[Domain, dict[int, int]] = {}
        # Most sets then get a run of codes, which needs no case for each member.
        for domain in rulebook.sets.values():
            for member in domain if domain.kind is Kind.MEMBER else ():
                self.code(member)

    def code(self, value: Value) -> Number:
        if not isinstance(value, str):
            return value
        if value not in self._codes:
            self._codes[value] = len(self._members)
            self._members.append(value)
        return self._codes[value]

    def const(self, value: Value) -> Ratio:
        if (known := self._constants.get(value)) is None:
            known = self._constants[value] = self.ratios.const(self.code(value))
        return known

    def decoded(self, number: Number, kind: Kind) -> Value:
        return self._members[int(number)] if kind is Kind.MEMBER else bool(number) if kind is Kind.TRUTH else number

    def variable(self, name: str, domain: Domain) -> Term:
        first = domain.values.start if isinstance(domain.values, range) else 0
        return self.terms.variable(name, first, first + domain.size - 1)

    def held(self, number: int, domain: Domain) -> Value:
        """The value that a cell has when its variable is this number."""
        return number if isinstance(domain.values, range) else domain.values[number]

    def number(self, value: Value, domain: Domain) -> int:
        """The opposite of `held`."""
        return cast(int, domain.spelling(value) if isinstance(domain.values, range) else domain.position(value))

    def value_of(self, variable: Term, domain: Domain) -> Ratio:
        if isinstance(domain.values, range):
            return self.ratios.whole(variable)
        return self.ratios.whole(self.select(variable, lambda number: self.const(domain.values[number]).top))

    def stored(self, value: Ratio, domain: Domain) -> tuple[Term, Term]:
        """The opposite of `value_of`: what a variable would hold, and whether the value is in the domain at all."""
        if (known := self._stored.get((value, id(domain)))) is None:
            known = self._stored[value, id(domain)] = domain, self._store(value, domain)
        return known[1]

    def _store(self, value: Ratio, domain: Domain) -> tuple[Term, Term]:
        terms = self.terms
        number, whole = self.ratios.as_whole(value)
        if isinstance(domain.values, range):
            low, high = domain.values.start, domain.values.stop - 1
            inside = terms.all((whole, terms.at_least(number, low), terms.at_most(number, high)))
            return terms.clamped(number, low, high), inside
        if domain not in self._positions:
            self._positions[domain] = {int(self.code(each)): at for at, each in enumerate(domain)}
        positions = self._positions[domain]
        if number.is_const:
            return terms.const(positions.get(number.low, 0)), whole if number.low in positions else terms.false
        if is_table(number) or number.high - number.low < 4 * domain.size + 256:
            inside = self.select(number, lambda code: terms.const(code in positions))
            return self.select(number, lambda code: terms.const(positions.get(code, 0))), terms.all((whole, inside))
        position, matches = terms.false, [terms.equals(number, code) for code in positions]
        for match, at in zip(matches, positions.values(), strict=True):
            position = terms.if_(match, terms.const(at), position)
        return position, terms.all((whole, terms.any(matches)))

    def select(self, index: Term, option: Callable[[int], Term]) -> Term:
        """`option` of the index's value. It may be asked for every value between the index's bounds."""
        if index.is_const:
            return option(index.low)
        if is_table(index):
            return self.terms.case(index.parts[0], [option(part.low) for part in index.parts[1:]])
        if index.op is Op.IF and any(part.is_const for part in index.parts[1:]) and index.high - index.low > 16:
            return self.terms.if_(index.parts[0], *(self.select(part, option) for part in index.parts[1:]))
        if index.high - index.low > MOST_CASES:
            raise Unfinished(f"a key can take more than the limit of {MOST_CASES:,} values")
        return self.terms.case(index, [option(number) for number in range(index.low, index.high + 1)])
