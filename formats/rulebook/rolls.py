"""The `roll` of an action. Pools of dice and draws from piles become weighted rolls."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from math import factorial, prod
from typing import NamedTuple

from ...model import expressions as e, statements as s
from ...model.expressions import NUMBER, Expr, Type
from ...model.rules import Roll
from ...model.source import Place, mistake
from ...model.tables import Complaint
from ...model.values import Bundle, Domain
from ...model.witness import part_name
from ..common.fields import fields
from ..common.tree import Pairs, Text, Tree
from . import scope as t
from .bindings import domain_of, is_domain, read_collection
from .bundles import about, item_at, multisets, opened
from .collections import POOL, Alias, copies_in, pile_in
from .constants import free_locals
from .declarations import read_draw, read_pool
from .expressions import Checker
from .moves import is_unordered_move
from .names import check_size
from .pile_words import PileView, plus

MOST_THROWS = 100_000  # of a pool, where the order of its dice does not count
MOST_DRAWN = 30
_FEW_HANDS = 500


class _Named(NamedTuple):
    """A card that an earlier roll has named."""

    pile: PileView | None
    card: Expr


class Rolls:
    """Those of one action. `locals` gains each as it is read."""

    def __init__(self, locals: Mapping[str, Type], checker: Checker, whole_hands: bool) -> None:
        self.locals = dict(locals)
        self.rolls: list[Roll] = []
        self._checker, self._names = checker, checker.names
        self._whole_hands = whole_hands
        self._named: list[_Named] = []

    def read(self, name: Text, tree: Tree) -> None:
        names = self._names
        if "[" in name.value:
            raise mistake(
                "A roll in an action takes no key.", name.place, "Give each die a name, or write {dice: 3d6}."
            )
        names.check_local(name.value, name.place)
        if name.value in self.locals:
            raise mistake(f"{name.value} is both picked and rolled.", name.place, "Choose another name.")
        if pool := read_pool(tree, names):
            self._pool(name, *pool)
            return
        found = {"from": tree}
        if isinstance(tree, Pairs):
            found = fields(tree, f"The roll {name.value}", ("from", "weight", "draw"), ("from",))
        if not is_domain(found["from"], self.locals, names):
            self._from_collection(name, found)
        elif "draw" in found:
            size, deck = read_draw(tree, f"The draw {name.value}", names)
            self._add(Roll(name.value, deck, draw=size, place=name.place))
        else:
            domain = names.domain(found["from"])
            check_size([domain], "This roll would have", name.place)
            self._add(Roll(name.value, domain, self._weight(name, domain, found), place=name.place))

    def _add(self, roll: Roll) -> None:
        self.rolls.append(roll)
        self.locals[roll.name] = replace(e.type_of(roll.domain), many=roll.draw is not None)

    def _weight(self, name: Text, domain: Domain, found: Mapping[str, Tree]) -> Expr | None:
        seen = {**self.locals, name.value: e.type_of(domain)}
        return t.number(self._checker.read(found["weight"], seen)) if "weight" in found else None

    def _pool(self, name: Text, count: int, faces: Domain) -> None:
        """One roll over the sorted throws, each weighted by the orders in which it can fall."""
        throws = multisets(faces, dict.fromkeys(faces, count), [count], MOST_THROWS)
        if throws is None:
            message = f"These dice can fall in more ways than the limit of {MOST_THROWS:,}."
            raise mistake(message, name.place, "Split the pool, or give its dice only the faces that matter.")
        whole = Roll(name.value, faces, draw=count, repeats=True, place=name.place)
        throw = e.Local(part_name(name.value), type=e.type_of(throws))
        weight = about(throw, lambda each: factorial(count) // _symmetries(each))
        self.rolls.append(Roll(throw.name, throws, weight, part_of=whole, place=name.place))
        self.locals[name.value] = Alias.of(opened(throw), POOL)

    def _from_collection(self, name: Text, found: Mapping[str, Tree]) -> None:
        source = read_collection(found["from"], self.locals, self._checker)
        cards = domain_of(source, self._names)
        check_size([cards], "This roll would have", name.place)
        few = Complaint.quoting(
            f"rolls {name.value} from {{}}, which has too few left",
            "Say in `when` that len({}) has to be large enough, and what happens otherwise.",
            source.place.quote,
        )
        one = Roll(name.value, cards, source=source.place.quote, complaint=few, place=name.place)
        pile = pile_in(source, self._names)
        if "draw" in found:
            if "weight" in found:
                raise mistake("A draw takes no `weight`.", found["weight"].place, "Roll its cards one by one.")
            self._draw(one, self._names.whole(found["draw"], "`draw`"), source, found["draw"].place)
            return
        card = e.Local(name.value, type=e.type_of(cards))
        weight = self._left(source, card, [])
        if (own := self._weight(name, cards, found)) is not None:
            scaled = e.Arithmetic("*", weight, own, type=NUMBER)
            weight, one = (
                e.Conditional(weight, scaled, e.const(0), type=NUMBER, place=own.place),
                replace(one, complaint=None),
            )
        self._add(replace(one, weight=weight))
        self._named.append(_Named(pile, card))

    def _draw(self, one: Roll, size: int, source: Expr, place: Place) -> None:
        if not 1 <= size <= MOST_DRAWN:
            message = f"A draw from a pile takes from 1 card to the limit of {MOST_DRAWN}, not {size}."
            raise mistake(message, place, "Deal more in several moves." if size > 0 else "")
        whole, cards, pile = replace(one, draw=size, repeats=True), one.domain, pile_in(source, self._names)
        may = self._whole_hands and size > 2
        hands = multisets(cards, pile.words.pile.copies, [size], _FEW_HANDS) if pile and may else None
        drawn: list[Expr] = []
        if hands:  # one roll for the whole hand, so that no hand is listed once for each of its orders
            hand = e.Local(part_name(one.name), type=e.type_of(hands))
            drawn = [item_at(hand, at) for at in range(size)]
            weight, support = self._ways(source, hand, drawn)
            self.rolls.append(replace(one, name=hand.name, domain=hands, weight=weight, support=support, part_of=whole))
            meaning = opened(hand)
        else:
            whole = replace(whole, in_order=True)
            for at in range(size):
                card = e.Local(part_name(one.name, at), type=e.type_of(cards))
                self.rolls.append(replace(one, name=card.name, weight=self._left(source, card, drawn), part_of=whole))
                drawn.append(card)
            meaning = e.Listed(tuple(drawn), type=e.type_of(cards).collected)
        self._named += [_Named(pile, card) for card in drawn]
        self.locals[one.name] = Alias.of(meaning)

    def _left(self, source: Expr, card: Expr, drawn: Sequence[Expr]) -> Expr:
        """The copies of a card that no earlier roll has named."""
        pile = pile_in(source, self._names)
        gone: list[Expr] = [e.Compare("==", each, card) for each in drawn]
        for other, named in self._named:
            if pile and other and other == pile:
                keys = zip(pile.keys, other.keys, strict=True)
                same = [e.Compare("==", a, b) for a, b in keys if other.place.quote != pile.place.quote]
                gone.append(e.all_of(*same, e.Compare("==", named, card)))
        parts = (copies_in(source, card, self._names), *gone)
        return e.Add(parts, (1, *[-1] * len(gone)), type=NUMBER, place=source.place)

    def _ways(self, source: Expr, hand: e.Local, drawn: Sequence[Expr]) -> tuple[Expr, Expr]:
        """In how many ways a hand can be drawn, and whether it can at all."""
        left = [
            plus(self._left(source, card, []), about(hand, partial(_alike_before, at)), -1)
            for at, card in enumerate(drawn)
        ]
        possible = e.all_of(*(e.Compare(">", each, e.const(0)) for each in left))
        orders = reduce(lambda a, b: e.Arithmetic("*", a, b, type=NUMBER), left)
        ways = e.Arithmetic("//", orders, about(hand, _symmetries), type=NUMBER)
        return e.Conditional(possible, ways, e.const(0), type=NUMBER, place=source.place), possible


def _alike_before(at: int, bundle: Bundle) -> int:
    return bundle.items[:at].count(bundle.items[at])


def _symmetries(bundle: Bundle) -> int:
    return prod(map(factorial, Counter(bundle.items).values()))


def tells_order(do: s.Block, rolls: Sequence[Roll]) -> bool:
    """Whether statements may depend on the order of a hand that was drawn as a whole."""
    hands = {roll.name for roll in rolls if roll.support is not None}
    for node in e.walk(*do) if hands else ():
        parts = node.arguments if isinstance(node, s.Perform) else (node.collection,) if isinstance(node, s.For) else ()
        if any(hands & free_locals(part).keys() for part in parts) and not is_unordered_move(node):
            return True
    return False
