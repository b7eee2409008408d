"""What holds of piles with no proof, because `move` alone changes them: no card is made or lost.

A slice may have left out the pile that a card goes to. It is then given no piles: see `Rulebook.keeps_cards`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby, pairwise

from ....model.piles import pile_of
from ....model.values import Cell, Value
from ....model.variables import Pile, Variable
from ...terms.coding import Coding
from ...terms.steps import Frame, Transition
from ...terms.term import Op, Term, below, variables_of

_FEW_IN_ORDER = 12  # cards of an ordered pile, beyond which Z3 cannot follow one of them


class KeptCards:
    def __init__(self, piles: Sequence[Variable], coding: Coding, cells: Mapping[Cell, Term], laid_out: Frame) -> None:
        self._coding, self._terms, self._cells, self._laid_out = coding, coding.terms, cells, laid_out
        self.facts: list[Term] = []
        self.sizes: dict[Cell, Term] = {}
        self._zeros: list[Term] = []  # each is a count of cards, less what it was at the start
        for family in _families(piles):
            self._add(family)

    def _add(self, family: Sequence[Variable]) -> None:
        terms = self._terms
        followed = [each for each in family if not pile_of(each).ordered or pile_of(each).size <= _FEW_IN_ORDER]
        held: dict[Value, list[Term]] = {}
        for card, copies in (each for pile in followed for each in self._copies(pile)):
            held.setdefault(card, []).append(copies)
        sizes = dict(size for pile in family for size in self._sizes(pile))
        self.sizes |= sizes
        self._zeros.append(self._gain(list(sizes.values())))
        if len(followed) == len(family):
            self._zeros += (gains := list(map(self._gain, held.values())))
            self.facts += [terms.equals(gain, 0) for gain in gains]
        else:
            most = {card: copies for pile in family for card, copies in pile_of(pile).copies.items()}
            self.facts += [terms.at_most(terms.sum(parts), most[card]) for card, parts in held.items()]

    def _sizes(self, variable: Variable) -> Iterator[tuple[Cell, Term]]:
        terms = self._terms
        for key, cells in groupby(variable.cells(), key=lambda cell: cell[1][:-1]):
            counts = [self._cells[cell] for cell in cells]
            if pile_of(variable).ordered:
                none = self._coding.number(variable.domain.values[0], variable.domain)
                counts = [terms.not_(terms.equals(slot, none)) for slot in counts]
                self.facts += [terms.implies(lower, upper) for upper, lower in pairwise(counts)]  # it has no gaps
            yield (variable.name, key), terms.sum(counts)

    def _copies(self, variable: Variable) -> Iterator[tuple[Value, Term]]:
        pile = pile_of(variable)
        for cell in variable.cells():
            if not pile.ordered:
                yield cell[1][-1], self._cells[cell]
            for card in pile.cards if pile.ordered else ():
                yield card, self._terms.equals(self._cells[cell], self._coding.number(card, variable.domain))

    def _gain(self, counts: Sequence[Term]) -> Term:
        total = self._terms.sum(counts)
        own = {each: self._laid_out[each] for each in variables_of(total)}
        return self._terms.minus(total, self._terms.substitute([total], own)[0])

    def change(self, total: Term, step: Transition) -> tuple[Term, Term]:
        """What a step adds to the sizes of whole piles in a sum, and the rest of that sum.

        Told as the sum after less the sum before, it would have Z3 try each card that stays put both ways.
        """
        terms, weights, change = self._terms, dict(zip(total.parts, total.data[0], strict=True)), self._terms.false
        for pile, gain in step.gains.items() if self.sizes else ():
            size = self.sizes[pile]
            alike = {weights.get(count, 0) for count in variables_of(size)}
            if len(alike) == 1 and (weight := alike.pop()):
                change = terms.weighted(((1, change), (weight, gain)))
                total = terms.weighted(((1, total), (-weight, size)))
        return change, total

    def shortened(self, roots: Sequence[Term]) -> list[Term]:
        """The same wherever play can come, with a sum over most piles told by the rest. Z3 is slow to see this."""
        terms, new = self._terms, dict[Term, Term]()
        for term in below(roots) if self._zeros else ():
            parts = [new.get(part, part) for part in term.parts]
            made = terms.rebuilt(term, parts) if any(part in new for part in term.parts) else term
            if (made := self._shortened(made)) is not term:
                new[term] = made
        return [new.get(root, root) for root in roots]

    def _shortened(self, total: Term) -> Term:
        for zero in self._zeros:
            if total.op is Op.SUM and zero.op is Op.SUM and total.support & zero.support:
                weights = dict(zip(total.parts, total.data[0], strict=True))
                pairs = zip(zero.parts, zero.data[0], strict=True)
                rates = Counter(Fraction(weights.get(part, 0), weight) for part, weight in pairs)
                ((rate, count),) = rates.most_common(1)
                if count > rates[Fraction(0)] and rate.denominator == 1:
                    shorter = self._terms.weighted(((1, total), (-rate.numerator, zero)))
                    total = shorter if shorter.high - shorter.low < total.high - total.low else total
        return total


def _families(piles: Sequence[Variable]) -> list[list[Variable]]:
    """No card passes from one family to another."""
    families: list[list[Variable]] = []
    for pile in piles:
        near = [each for each in families if any(Pile.can_trade(pile_of(pile).cards, pile_of(p).cards) for p in each)]
        families = [*(each for each in families if each not in near), [*(p for each in near for p in each), pile]]
    return families
