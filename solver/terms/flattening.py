"""Order encoding: truths rewritten to compare only single variables with constants, where that is cheap.

Z3 answers several times faster without arithmetic, and a calendar or a card's status needs none.
"""

from collections.abc import Sequence

from .factory import Terms
from .term import Op, Term, below, meaning

FEW_VALUES = 128  # of a variable whose every value is tried
FEW_CASES = 64  # into which a sum is split
MOST_BOUNDS = 5000  # written out for one truth
_LOGIC = (Op.NOT, Op.AND, Op.OR)


class Flattening:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._flat: dict[Term, Term] = {}
        self._bounded: dict[tuple[Term, int], Term] = {}
        self._tables: dict[Term, list[int]] = {}
        self._values: dict[Term, frozenset[int] | None] = {}
        self._room = 0

    def __call__(self, truth: Term) -> Term:
        self._room = len(self._bounded) + MOST_BOUNDS
        return self._truth(truth)

    def _truth(self, truth: Term) -> Term:
        stack = [truth]
        while stack:  # the logic can be nested very deeply
            term = stack[-1]
            is_logic = term.op in _LOGIC and term not in self._flat
            if waiting := is_logic and [part for part in term.parts if part not in self._flat]:
                stack += waiting
            elif stack.pop() not in self._flat:
                parts = [self._flat[part] for part in term.parts] if is_logic else []
                unchanged = is_logic and tuple(parts) == term.parts
                self._flat[term] = term if unchanged else self.terms.rebuilt(term, parts) if parts else self._atom(term)
        return self._flat[truth]

    def _atom(self, atom: Term) -> Term:
        terms = self.terms
        if atom.op in (Op.VAR, Op.CONST, Op.GLOBAL):
            return atom
        if (variable := self._only(atom)) is not None:
            return self._where(variable, self._table(atom, variable))
        if atom.op is Op.AT_MOST:
            return self._at_most(atom.parts[0], atom.data)
        if atom.op is Op.EQUALS:
            return self._equals(atom.parts[0], atom.data)
        return terms.not_(self._at_most(atom, 0))

    def _only(self, term: Term) -> Term | None:
        """The one variable that the term reads, if it has few values."""
        variable = self.terms.variable_of(support) if (support := term.support).bit_count() == 1 else None
        return variable if variable is not None and variable.high - variable.low < FEW_VALUES else None

    def _table(self, root: Term, variable: Term) -> list[int]:
        values, tables = range(variable.low, variable.high + 1), self._tables
        for term in below([root], tables):
            if term.op is Op.VAR:
                tables[term] = list(values)
            elif term.op is not Op.CONST:
                columns = ([part.low] * len(values) if part.is_const else tables[part] for part in term.parts)
                tables[term] = [meaning(term, row) for row in zip(*columns, strict=True)]
        return tables[root]

    def _where(self, variable: Term, holds: Sequence[int]) -> Term:
        terms, padded = self.terms, [0, *holds, 0]
        edges = [variable.low + at for at in range(len(holds) + 1) if padded[at] != padded[at + 1]]
        runs = zip(edges[::2], edges[1::2], strict=True)
        return terms.any(terms.all((terms.at_least(variable, a), terms.at_most(variable, b - 1))) for a, b in runs)

    def _equals(self, number: Term, value: int) -> Term:
        return self.terms.all((self._at_most(number, value), self.terms.not_(self._at_most(number, value - 1))))

    def _at_most(self, number: Term, most: int) -> Term:
        if number.high <= most or number.low > most:
            return self.terms.const(number.high <= most)
        if (number, most) not in self._bounded:
            if len(self._bounded) > self._room:
                return self.terms.at_most(number, most)
            self._bounded[number, most] = self._pushed(number, most)
        return self._bounded[number, most]

    def _pushed(self, number: Term, most: int) -> Term:
        terms, parts = self.terms, number.parts
        if number.op is Op.VAR or (number.high - number.low > FEW_VALUES and self._few(number) is None):
            return terms.at_most(number, most)
        if (variable := self._only(number)) is not None:
            return self._where(variable, [value <= most for value in self._table(number, variable)])
        match number.op:
            case Op.IF:
                return terms.if_(self._truth(parts[0]), self._at_most(parts[1], most), self._at_most(parts[2], most))
            case Op.CASE if len(parts) <= FEW_VALUES:
                options = enumerate(parts[1:], parts[0].low)
                return terms.any(terms.all((self._equals(parts[0], at), self._at_most(p, most))) for at, p in options)
            case Op.MAX:
                return terms.all(self._at_most(part, most) for part in parts)
            case Op.QUOTIENT if parts[1].is_const:
                return self._at_most(parts[0], (most + 1) * parts[1].low - 1)
            case Op.SUM:
                return self._sum_at_most(number, most)
            case Op.NOT | Op.AND | Op.OR | Op.AT_MOST | Op.EQUALS | Op.GLOBAL if number.is_truth:
                return terms.not_(self._truth(number))
        return terms.at_most(number, most)

    def _sum_at_most(self, total: Term, most: int) -> Term:
        terms, (weights, constant) = self.terms, total.data
        items = sorted(zip(weights, total.parts, strict=True), key=lambda item: len(self._few(item[1]) or _MANY))
        cases = 1
        for _, part in items[:-1]:
            cases *= len(self._few(part) or _MANY)
        if cases > FEW_CASES:
            parts = ((weight, self._truth(part) if part.is_truth else part) for weight, part in items)
            return terms.at_most(terms.weighted(parts, constant), most)
        (weight, part), rest = items[0], terms.weighted(items[1:], constant)
        if rest.is_const:
            limit = most - constant
            return (
                self._at_most(part, limit // weight)
                if weight > 0
                else terms.not_(self._at_most(part, ~(limit // -weight)))
            )
        values = sorted(self._few(part) or ())
        within = (self._at_most(part, v) if weight > 0 else terms.not_(self._at_most(part, v - 1)) for v in values)
        return terms.any(
            terms.all((bound, self._at_most(rest, most - weight * v))) for v, bound in zip(values, within, strict=True)
        )

    def _few(self, number: Term) -> frozenset[int] | None:
        """Every value that the number can take, and perhaps more; None if there are many."""
        if number not in self._values:
            values = None
            if (variable := self._only(number)) is not None:
                values = frozenset(self._table(number, variable))
            elif number.high - number.low < FEW_CASES:
                values = frozenset(range(number.low, number.high + 1))
            if number.op is Op.IF and (then := self._few(number.parts[1])) and (other := self._few(number.parts[2])):
                values = values or then | other
            self._values[number] = values
        return self._values[number]


_MANY = range(FEW_CASES + 1)
