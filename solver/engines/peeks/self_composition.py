"""A proof that an action is legal alike in any two states that a side sees alike, reachable or not.

That is enough for most rules, in games of any size. One that leans on what a side remembers or can deduce is left open.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from ....model.expressions import Expr
from ....model.limits import Budget
from ....model.piles import pile_of
from ....model.rulebook import Rulebook
from ....model.rules import Action, Hidden
from ....model.secrets import Seat
from ....model.values import Cell, Domain, Key, all_keys
from ....model.variables import Pile
from ...backends.choice import backend
from ...terms.cells import Locals
from ...terms.context import Context
from ...terms.lowering import Lowering
from ...terms.term import Term


def is_automatic(action: Action) -> bool:
    """Whether it is nobody's choice wherever it is the only move."""
    return action.by is None and not action.pick


def may_peek(rulebook: Rulebook, action: Action, seat: Seat) -> bool:
    """As far as can be told from the names that are read."""
    if action.by is None and seat.side != seat.player:
        return False
    rivals = rulebook.actions.values() if is_automatic(action) else [action]
    read = rulebook.variables_in(*(part for each in rivals for part in (each.when, each.by)))
    return any(each.name in rulebook.hidden for each in read)


class TwoStates:
    def __init__(self, rulebook: Rulebook, seat: Seat, budget: Budget) -> None:
        self._rulebook, self._seat = rulebook, seat
        context = Context(rulebook, budget)
        self._terms, self._coding = terms, coding = context.terms, context.coding
        domains = {cell: each.domain for each in rulebook.variables.values() for cell in each.cells()}
        one = {cell: coding.variable(str(cell), domain) for cell, domain in domains.items()}

        def lowering(cells: Mapping[Cell, Term]) -> Lowering:
            values = {cell: coding.const(value) for cell, value in rulebook.reading_values.items()}
            return Lowering(context, values | {cell: coding.value_of(cells[cell], domains[cell]) for cell in cells})

        self._one, other = lowering(one), dict(one)
        parts = [(each, key) for each in rulebook.hidden.values() for key in all_keys(list(each.keys.values()))]
        seen = [self._seen(self._one, *part) for part in parts]
        alike: list[Term] = []
        for (hidden, key), is_seen in zip(parts, seen, strict=True):
            variable = hidden.variable
            cells = [(variable.name, key + rest) for rest in all_keys(variable.keys[len(key) :])]
            for cell in cells:
                budget.spend()
                other[cell] = terms.if_(is_seen, one[cell], coding.variable(f"other {cell}", variable.domain))
            if variable.pile:
                mine, theirs = ([each[cell] for cell in cells] for each in (one, other))
                alike += self._of_one_size(mine, theirs, variable.domain, variable.pile.ordered)
        self._other = lowering(other)
        alike += [terms.same(each, self._seen(self._other, *part)) for part, each in zip(parts, seen, strict=True)]
        alike += [terms.not_(self._holds(each, rulebook.ended, {})) for each in (self._one, self._other)]
        alike += [*self._conserved(one, budget), *self._conserved(other, budget)]
        self._solver = backend("z3", terms)
        self._solver.require(terms.all(alike))

    def _seen(self, state: Lowering, hidden: Hidden, key: Key) -> Term:
        names = dict(zip(hidden.keys, map(self._coding.const, key), strict=True))
        return self._holds(state, hidden.seen(self._seat.side), names)

    def _holds(self, state: Lowering, condition: Expr, names: Locals) -> Term:
        value, trouble = state.lower(condition, names)
        return self._terms.all((self._terms.not_(trouble.happens), self._terms.truth(value.top)))

    def _of_one_size(self, one: list[Term], other: list[Term], domain: Domain, is_ordered: bool) -> Iterator[Term]:
        terms, none = self._terms, self._coding.number(domain.values[0], domain)
        if not is_ordered:
            yield terms.same(terms.sum(one), terms.sum(other))
            return
        for first, second in zip(one, other, strict=True):
            yield terms.same(terms.equals(first, none), terms.equals(second, none))
        for upper, lower in pairwise(one):
            yield terms.implies(terms.equals(upper, none), terms.equals(lower, none))

    def _conserved(self, cells: Mapping[Cell, Term], budget: Budget) -> Iterator[Term]:
        """No card is ever made."""
        terms, piles = self._terms, {each: pile_of(each) for each in self._rulebook.piles.values()}
        for pile in piles.values():
            family = [each for each, own in piles.items() if not own.ordered and Pile.can_trade(pile.cards, own.cards)]
            for card, most in pile.copies.items():
                budget.spend()
                holders = [each for each in family if card in piles[each].cards]
                counts = (cells[each.name, (*key, card)] for each in holders for key in all_keys(each.keys[:-1]))
                yield terms.at_most(terms.sum(counts), most)

    def _legal(self, action: Action, is_own: bool) -> tuple[Term, Term]:
        """Of some pick, in each state. Where it is a fault in one, that is a finding of its own."""
        terms, coding = self._terms, self._coding
        names = {name: coding.value_of(coding.variable(name, each), each) for name, each in action.pick.items()}
        legal, faults = [], []
        for state in (self._one, self._other):
            when, trouble = state.lower(action.when, names)
            legal.append(terms.truth(when.top))
            faults.append(trouble.happens)
            if action.by is not None:
                by, trouble = state.lower(action.by, names)
                faults.append(terms.all((legal[-1], trouble.happens)))
                if is_own and (side := self._seat.side) is not None:
                    legal[-1] = terms.all((legal[-1], coding.ratios.compare("==", by, coding.const(side))))
        return terms.all((legal[0], terms.not_(terms.any(faults)))), legal[1]

    def may_differ(self, action: Action, budget: Budget) -> bool:
        terms = self._terms
        terms.budget = budget
        here, there = self._legal(action, True)
        differs = terms.all((here, terms.not_(there)))
        if is_automatic(action):
            rivals = [self._legal(each, False) for each in self._rulebook.actions.values() if each is not action]
            differs = terms.any(terms.all((here, a, terms.not_(terms.all((there, b))))) for a, b in rivals)
        return bool(differs.high) and self._solver.solve([differs], budget) is not None
