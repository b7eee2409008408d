"""What is certain of locals and cells at one point of a `do` or an expression, whatever the situation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ...executor.compiler import ranges as ranges
from ...model import expressions as e
from ...model.values import Domain, Value
from ...model.variables import Variable


@dataclass(frozen=True)
class Term:
    """A local, or a cell whose key is made of constants and other terms."""

    name: str | Variable
    index: tuple["Term | Value", ...] = ()

    def mentions(self, test: Callable[[str | Variable], bool]) -> bool:
        return test(self.name) or any(isinstance(part, Term) and part.mentions(test) for part in self.index)


def term_of(node: e.Expr) -> Term | None:
    if isinstance(node, e.Local):
        return Term(node.name)
    if not isinstance(node, e.Read):
        return None
    index = [part.value if isinstance(part, e.Const) else term_of(part) for part in node.index]
    known = tuple(part for part in index if part is not None)
    return Term(node.variable, known) if len(known) == len(index) else None


def within(among: Domain | None, domain: Domain) -> bool:
    """Unlike `ranges.fits`, takes true and 1 for the same value."""
    span = ranges.bounds(among)
    return ranges.fits(among, domain) or (span is not None and ranges.fits(ranges.between(*span), _as_numbers(domain)))


def _as_numbers(domain: Domain) -> Domain:
    return ranges.between(0, 1) if domain.size == 2 and ranges.bounds(domain) == (0, 1) else domain


@dataclass(frozen=True)
class Knowledge:
    """None stands for any value. A cell that is not listed lies in its domain, unless its variable is `astray`."""

    terms: Mapping[Term, Domain | None] = field(default_factory=dict)
    spilled: frozenset[Variable] = frozenset()  # some cell of these, which no term names, may be out of range

    @property
    def astray(self) -> frozenset[Variable]:
        """The variables that may be out of range."""
        return self.spilled | _out_of_range(self.terms)

    def of(self, term: Term) -> Domain | None:
        if term in self.terms or isinstance(term.name, str):
            return self.terms.get(term)
        return self.any_cell(term.name)

    def any_cell(self, variable: Variable) -> Domain | None:
        return None if variable in self.astray else variable.domain

    def having(self, term: Term, among: Domain | None) -> "Knowledge":
        return replace(self, terms={**self.terms, term: among})

    def forgetting(self, test: Callable[[str | Variable], bool]) -> "Knowledge":
        lost = {term: among for term, among in self.terms.items() if term.mentions(test)}
        kept = {term: among for term, among in self.terms.items() if term not in lost}
        return Knowledge(kept, self.spilled | _out_of_range(lost))

    def binding(self, names: Mapping[str, Domain | None]) -> "Knowledge":
        rest = self.forgetting(names.__contains__)
        return replace(rest, terms={**rest.terms, **{Term(name): among for name, among in names.items()}})

    @property
    def locals(self) -> dict[str, Domain | None]:
        return {term.name: among for term, among in self.terms.items() if isinstance(term.name, str)}

    def without_locals(self) -> "Knowledge":
        return self.forgetting(lambda name: isinstance(name, str))

    def assigning(self, target: e.Read, among: Domain | None) -> "Knowledge":
        variable, term = target.variable, term_of(target)
        others = replace(self, terms={each: known for each, known in self.terms.items() if each != term})
        after = others.forgetting(lambda name: name is variable)
        if term is None or any(
            isinstance(part, Term) and part.mentions(lambda n: n is variable) for part in term.index
        ):
            fits = within(among, variable.domain) and variable not in self.astray
            return after if fits else replace(after, spilled=after.spilled | {variable})
        spilled = after.spilled if variable.keys else after.spilled - {variable}
        return Knowledge({**after.terms, term: among}, spilled)

    def either(self, other: "Knowledge") -> "Knowledge":
        pairs = {term: (self.of(term), other.of(term)) for term in (*self.terms, *other.terms)}
        terms = {term: one if one == two else ranges.either([one, two]) for term, (one, two) in pairs.items()}
        return Knowledge(terms, self.spilled | other.spilled)


def _out_of_range(terms: Mapping[Term, Domain | None]) -> frozenset[Variable]:
    return frozenset(
        term.name
        for term, among in terms.items()
        if isinstance(term.name, Variable) and not within(among, term.name.domain)
    )
