"""Symmetry reduction: a choice of a space for each of some like pieces, as a choice of the spaces that hold any."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...terms.factory import Terms
from ...terms.term import Assignment, Op, Term, below, variables_of


class Pool(NamedTuple):
    pieces: Sequence[Term]
    tests: Mapping[Term, frozenset[Term]]  # for each switch, "this piece is here" for every piece
    places: Mapping[Term, int]  # for each switch, the value that puts a piece there
    idle: Sequence[int]  # the values that turn no switch on

    def restated(self, terms: Terms, roots: Sequence[Term]) -> list[Term]:
        """With a switch for each "any piece is here" and "no piece is here", though those may lie in a longer list."""
        new: dict[Term, Term] = {}
        absent = {terms.not_(switch): frozenset(map(terms.not_, tests)) for switch, tests in self.tests.items()}
        for term in below(roots):
            parts = [new[part] for part in term.parts]
            if term.op in (Op.OR, Op.AND):
                left = set(parts)
                for literal, tests in (self.tests if term.op is Op.OR else absent).items():
                    left = left - tests | {literal} if tests <= left else left
                parts = list(left)
            new[term] = terms.rebuilt(term, parts)
        return [new[root] for root in roots]

    def rules(self, terms: Terms) -> list[Term]:
        count = terms.sum(self.places)
        return [terms.at_most(count, len(self.pieces)), terms.at_least(count, int(not self.idle))]

    def placed(self, switches: Assignment) -> Assignment:
        """One piece on each space, and the rest where they change nothing."""
        values = [value for switch, value in self.places.items() if switches.get(switch)]
        spare = [*values, *self.idle][:1] * len(self.pieces)
        return dict(zip(self.pieces, [*values, *spare], strict=False))


def pool_of(terms: Terms, spaces: Sequence[Term]) -> Pool | None:
    """`None` unless each space is taken just when any of the same pieces has that space's own value."""
    pieces = variables_of(*spaces)
    if len(pieces) < 2 or len({(piece.low, piece.high) for piece in pieces}) > 1:
        return None
    values: dict[Term, int] = {}
    for space in (space for space in spaces if not space.is_const):
        if space.op is not Op.OR or space.parts[0].op is not Op.EQUALS:
            return None
        values[space] = space.parts[0].data
        if space is not terms.any(terms.equals(piece, values[space]) for piece in pieces):
            return None
    switches = {space: terms.variable("space") for space in values}
    idle = sorted(set(range(pieces[0].low, min(pieces[0].high, pieces[0].low + len(values)) + 1)) - {*values.values()})
    tests = {switch: frozenset(space.parts) for space, switch in switches.items()}
    return Pool(pieces, tests, {switches[space]: value for space, value in values.items()}, idle)
