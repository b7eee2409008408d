"""What can be said of a pile and done with it, as expressions and statements over its cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...model import expressions as e, statements as s
from ...model.expressions import NUMBER, Expr, Type
from ...model.piles import pile_of
from ...model.source import Place
from ...model.tables import Complaint, Table
from ...model.values import Domain, Key, Value
from ...model.variables import Pile, Variable

Keys = tuple[Expr, ...]
_TRUE = Domain((True,))


def plus(value: Expr, change: Expr, sign: int = 1) -> Expr:
    return e.Add((value, change), (1, sign), type=NUMBER)


def total(clauses: Sequence[e.Clause], element: Expr) -> Expr:
    return e.Fold("sum", e.Generator(tuple(clauses), element, type=replace(element.type, many=True)), type=NUMBER)


def as_card(slot: Expr, cards: Domain) -> Expr:
    """What is known not to stand for no card. A table shows every engine that."""
    cells: dict[Key, Value] = {(card,): card for card in cards}
    same = Table("", (Pile.with_none(cards),), cards.kind, cells, default=cards.values[0])
    return e.Lookup((slot,), same, type=e.type_of(cards))


class PileWords:
    """The loader's own locals have a space in their names, so they hide none of the designer's."""

    def __init__(self, variable: Variable) -> None:
        self.variable, self.pile = variable, pile_of(variable)
        self.domains = variable.keys[:-1]
        self.key_names = tuple(f"key {at}" for at in range(len(self.domains)))
        self._keys = e.locals_of(self.key_names, self.domains)
        self._card = e.Local("the card", type=e.type_of(self.pile.cards))
        self._depth = e.Local("the depth", type=NUMBER)
        self._none = e.const(variable.domain.values[0])
        self._lasts = variable.keys[-1]

    def cell(self, keys: Keys, last: Expr, place: Place) -> e.Read:
        return e.read(self.variable, *keys, last, place=place)

    def view(self, keys: Keys, place: Place) -> "PileView":
        # A key is checked here, since the definitions below are shared and have no place of their own.
        fitted = tuple(
            key
            if _surely_in(key, domain)
            else e.Fit(key, domain, self.variable.name, e.Cause.CELL, type=key.type, place=place)
            for key, domain in zip(keys, self.domains, strict=True)
        )
        return PileView(self, fitted, place)

    def _defined(self, body: Expr, *more: str) -> e.Definition:
        return e.Definition("", (*self.key_names, *more), body)

    def _own(self, last: Expr) -> e.Read:
        return self.cell(self._keys, last, self.variable.place)

    @cached_property
    def items(self) -> e.Definition:
        cards, many = self.pile.cards, replace(self._card.type, many=True)
        if self.pile.ordered:
            slot = self._own(plus(e.const(self._lasts.size + 1), self._depth, -1))
            filled = e.Clause(self._depth.name, e.members(self._lasts), (e.Compare("!=", slot, self._none),))
            return self._defined(e.Generator((filled,), as_card(slot, cards), type=many))
        count, each = self._own(self._card), e.Clause(self._card.name, e.members(cards))
        if self.variable.domain.size == 2:
            return self._defined(e.Generator((replace(each, tests=(count,)),), self._card, type=many))
        copies = e.Clause("the copy", e.Counting(e.const(0), count, type=NUMBER.collected))
        return self._defined(e.Generator((each, copies), self._card, type=many))

    def _slots(self, op: e.Comparison, other: Expr) -> Expr:
        return total([e.Clause(self._depth.name, e.members(self._lasts))], e.Compare(op, self._own(self._depth), other))

    @cached_property
    def size(self) -> e.Definition:
        if self.pile.ordered:
            return self._defined(self._slots("!=", self._none))
        return self._defined(total([e.Clause(self._card.name, e.members(self.pile.cards))], self._own(self._card)))

    @cached_property
    def copies(self) -> e.Definition:
        """Of anything, be it one of the pile's cards or not."""
        card = e.Local(self._card.name, type=Type(self.pile.cards.kind))
        count = self._slots("==", card) if self.pile.ordered else self._own(card)
        known = e.Conditional(e.Within(card, e.members(self.pile.cards)), count, e.const(0), type=NUMBER)
        return self._defined(known, card.name)

    def taking(self, keys: Keys, card: e.Local, lacking: Complaint, place: Place) -> s.Block:
        def sure(value: Expr, domain: Domain) -> e.Fit:
            name, kind = self.variable.name, e.type_of(domain)
            return e.Fit(value, domain, name, e.Cause.CELL, (card,), lacking, type=kind, place=place)

        if not self.pile.ordered:
            count = self.cell(keys, sure(card, self.pile.cards), place)
            return (s.Assign(count, plus(sure(count, Domain(self.variable.domain.values[1:])), e.const(1), -1)),)
        found, last = e.Local("was found"), self.cell(keys, e.const(self._lasts.size), place)
        slot, below = (self.cell(keys, each, place) for each in (self._depth, plus(self._depth, e.const(1))))
        closing = s.If(e.any_of(found, e.Compare("==", slot, card)), (s.Let(found.name, e.TRUE), s.Assign(slot, below)))
        there = e.all_of(e.Compare("!=", card, self._none), e.any_of(found, e.Compare("==", last, card)))
        return (
            s.Let(found.name, e.FALSE),
            *self._down_to_the_last(closing),
            s.If(sure(there, _TRUE), (s.Assign(last, self._none),)),
        )

    def _down_to_the_last(self, statement: s.Statement) -> s.Block:
        above = Domain(range(1, self._lasts.size))
        return (s.For(self._depth.name, e.members(above), (statement,)),) if self._lasts.size > 1 else ()

    def putting(self, keys: Keys, card: e.Local, copies: Expr, unfit: Complaint, place: Place) -> s.Block:
        """`copies` is 1 for an ordered pile."""
        cards, name = self.pile.cards, self.variable.name
        fitted = e.Fit(card, cards, name, e.Cause.CELL, (card,), unfit, type=e.type_of(cards), place=place)
        if not self.pile.ordered:
            # There is always room. Saying so spares the provers from finding out that no card is ever made.
            count = self.cell(keys, fitted, place)
            both = e.Listed((e.const(self.variable.domain.size - 1), plus(count, copies)), type=NUMBER.collected)
            return (s.Assign(count, e.Fold("min", both, type=NUMBER)),)
        lower, upper = (self.cell(keys, plus(e.const(self._lasts.size + n), self._depth, -1), place) for n in (1, 0))
        return *self._down_to_the_last(s.Assign(lower, upper)), s.Assign(self.cell(keys, e.const(1), place), fitted)


def _surely_in(key: Expr, domain: Domain) -> bool:
    return isinstance(key, e.Const) and key.value in domain


@dataclass(frozen=True)
class PileView:
    """One pile, such as `hand[mover]`."""

    words: PileWords
    keys: Keys = field(compare=False)
    place: Place = field(compare=False)

    def _call(self, definition: e.Definition, *more: Expr) -> Expr:
        return e.Call(definition, (*self.keys, *more), type=definition.body.type, place=self.place)

    @property
    def items(self) -> Expr:
        return self._call(self.words.items)

    @property
    def size(self) -> Expr:
        return self._call(self.words.size)

    def copies(self, card: Expr) -> Expr:
        return self._call(self.words.copies, card)

    def top(self, place: Place) -> Expr:
        words, cards = self.words, self.words.pile.cards
        empty = Complaint.quoting("asks for the top of {}, which is empty", "Test len({}) > 0 first.", self.place.quote)
        slot = words.cell(self.keys, e.const(1), place)
        return e.Fit(slot, cards, words.variable.name, e.Cause.CELL, (), empty, type=e.type_of(cards), place=place)
