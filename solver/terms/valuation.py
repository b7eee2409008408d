"""Lazy evaluation and implicants: the values of terms at one point, and the few facts that make a term true there."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice, product

from .factory import Terms
from .term import Assignment, Op, Term, atom_of, below, branch, conjuncts, evaluate, meaning, variables_of

Cube = tuple[Term, ...]  # flags and bounds that all hold
_PROBING = 1000  # terms worked out, which is about what one call of a solver costs


class Valuation(dict[Term, int]):
    """Works out each term when it is first asked for, and no more of its parts than it has to."""

    def __init__(self, fetch: Callable[[Term], int]) -> None:
        self._fetch = fetch

    def __bool__(self) -> bool:
        """A point is something, even before any value has been asked for."""
        return True

    @classmethod
    def of(cls, assignment: Assignment) -> "Valuation":
        return cls(lambda variable: assignment.get(variable, variable.plain))

    def __missing__(self, term: Term) -> int:
        parts = term.parts
        match term.op:
            case Op.VAR:
                value = self._fetch(term)
            case Op.AND:
                value = int(all(map(self.__getitem__, parts)))
            case Op.OR:
                value = int(any(map(self.__getitem__, parts)))
            case Op.IF | Op.CASE:
                value = self[self.branch(term)]
            case _:
                value = meaning(term, [self[part] for part in parts])
        self[term] = value
        return value

    def after(self, effects: Mapping[Term, Term]) -> "Valuation":
        return Valuation(lambda variable: self[effects.get(variable, variable)])

    def branch(self, term: Term) -> Term:
        """The part that an IF or a CASE stands for here."""
        return term.parts[branch(term, self[term.parts[0]])]


def probes(truth: Term) -> Iterator[dict[Term, int]]:
    """Boundary-value testing: a few cheap tries at values of the truth's variables that make it hold."""
    every = below([truth])
    edges = {term: {term.low, term.high} for term in every if term.op is Op.VAR}
    if len(every) > _PROBING:
        return
    for term in every:
        if term.op in (Op.AT_MOST, Op.EQUALS) and (number := term.parts[0]) in edges:
            edges[number] |= {term.data, min(term.data + 1, number.high)}
    for part in conjuncts(truth):
        if len(own := variables_of(part)) == 1:
            edges[own[0]] = {value for value in edges[own[0]] if evaluate(part, {own[0]: value})}
    for values in islice(product(*map(sorted, edges.values())), _PROBING // len(every)):
        if evaluate(truth, case := dict(zip(edges, values, strict=True))):
            yield case


def reasons(terms: Terms, valuation: Valuation, truths: Iterable[Term], wholes: Collection[Term]) -> Cube:
    """Flags and bounds that hold at the point, and that make the truths hold wherever they do.

    The `wholes` are conditions that mean something in the game, and so make good reasons as they stand.
    """
    finder = _Reasons(terms, valuation, wholes)
    for truth in truths:
        finder.explain(truth)
    finder.found.update({whole: None for whole in wholes if valuation[whole] and finder.has_explained(whole)})
    return tuple(literal for literal in finder.found if not literal.is_const)


class _Reasons:
    def __init__(self, terms: Terms, valuation: Valuation, wholes: Collection[Term]) -> None:
        self.wholes = wholes
        self.terms = terms
        self.at = valuation
        self.found: dict[Term, None] = {}
        self._explained: set[Term] = set()
        self._straight: dict[Term, Term] = {}

    def explain(self, truth: Term) -> None:
        """Finds reasons for the value that the truth has, whichever that is."""
        if truth in self._explained or truth.is_const:
            return
        self._explained.add(truth)
        at, parts = self.at, truth.parts
        match truth.op:
            case Op.AND if truth in self.wholes and not at[truth]:
                self.found[self.terms.not_(truth)] = None
            case Op.AND | Op.OR if at[truth] == (truth.op is Op.OR):
                deciding = [part for part in parts if at[part] == at[truth]]
                self.explain(next(filter(self._is_explained, deciding), deciding[0]))
            case Op.AND | Op.OR | Op.NOT:
                for part in parts:
                    self.explain(part)
            case Op.AT_MOST:
                self._bound(self.straight(parts[0]), truth.data)
            case Op.EQUALS:
                self._pin(self.straight(parts[0]), truth.data)
            case _:
                self._bound(self.straight(truth), 0)

    def has_explained(self, truth: Term) -> bool:
        return all(map(self._is_explained, conjuncts(truth)))

    def _is_explained(self, truth: Term) -> bool:
        return atom_of(truth) in self._explained

    def _bound(self, number: Term, most: int) -> None:
        literal = self.terms.at_most(number, most)
        core = atom_of(literal)
        if core.op in (Op.AND, Op.OR):
            self.explain(core)
        else:
            self.found[literal if self.at[literal] else self.terms.not_(literal)] = None

    def _pin(self, number: Term, value: int) -> None:
        if self.at[number] >= value:
            self._bound(number, value)
        if self.at[number] <= value:
            self._bound(number, value - 1)

    def straight(self, number: Term) -> Term:
        """The number without its branches: equal to it wherever the reasons hold."""
        if number not in self._straight:
            self._straight[number] = self._straightened(number)
        return self._straight[number]

    def _straightened(self, number: Term) -> Term:
        terms, at = self.terms, self.at
        match number.op:
            case Op.VAR | Op.CONST:
                return number
            case Op.IF | Op.CASE:
                self._pin(self.straight(number.parts[0]), at[number.parts[0]])
                return self.straight(at.branch(number))
            case Op.MAX:
                parts = [self.straight(part) for part in number.parts]
                highest = max(parts, key=lambda part: (at[part], not part.is_const))
                for part in parts:
                    self._bound(terms.minus(part, highest), 0)
                return highest
            case Op.AND | Op.OR | Op.AT_MOST | Op.EQUALS:
                self.explain(number)
                return terms.const(at[number])
        return terms.rebuilt(number, [self.straight(part) for part in number.parts])
