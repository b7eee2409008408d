"""The `roll` of an action. Pools of dice and draws from piles become weighted rolls."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from math import factorial, prod

from ....model import expressions as e, statements as s
from ....model.expressions import NUMBER, Expr, Type
from ....model.rules import Roll
from ....model.source import mistake
from ....model.tables import Complaint
from ....model.traversal import free_locals, parts_of, walk
from ....model.values import Bundle, Domain
from ....model.variables import Pile
from ....model.witness import part_name
from ...common.fields import fields
from ...common.tree import Pairs, Text, Tree
from .. import scope as t
from ..bounds import Bounds, Unbounded
from ..constants import is_fixed, whole_value
from ..language.bindings import domain_of, is_domain, read_collection
from ..language.expressions import Checker
from ..names import check_size
from ..pile_words import as_card, plus
from ..sugar.bundles import about, bundles_in, item_at, multisets, opened
from ..sugar.collections import POOL, Alias, copies_in, pile_in
from ..sugar.draws import piles_behind, share_a_pile
from ..sugar.moves import is_unordered_move
from .declarations import check_dice, read_draw, read_pool

MOST_THROWS = 100_000  # of a pool, where the order of its dice does not count
MOST_DRAWN = 30
_FEW_HANDS = 500


class RollReader:
    """Those of one action. `locals` gains each as it is read."""

    def __init__(self, locals: Mapping[str, Type], checker: Checker, whole_hands: bool) -> None:
        self.locals = dict(locals)
        self.rolls: list[Roll] = []
        self._checker, self._names = checker, checker.names
        self._whole_hands = whole_hands
        self._named: list[tuple[Expr, Expr]] = []  # each card that an earlier roll has named, after its source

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

    def _how_many(self, tree: Tree) -> tuple[range, Expr | None]:
        """The sizes that a pool or a draw can have; and if there are several, what tells its size."""
        size = t.number(self._checker.read(tree, self.locals))
        if is_fixed(size):
            return range(fixed := whole_value(size, "The size of a roll"), fixed + 1), None
        try:
            return range(max(1, Bounds(self._names.board).ends(size, {}).high) + 1), size
        except Unbounded:
            message = f"It cannot be told before play which whole numbers `{size.place.quote}` may be."
            raise mistake(message, size.place, "Keep it within a limit, as in min(3, n).") from None

    def _pool(self, name: Text, count: Tree, faces: Domain) -> None:
        """One roll over the sorted throws, each weighted by the orders in which it can fall."""
        sizes, size = self._how_many(count)
        most = check_dice(sizes[-1], count.place)
        if (throws := multisets(faces, dict.fromkeys(faces, most), sizes, MOST_THROWS)) is None:
            message = f"These dice can fall in more ways than the limit of {MOST_THROWS:,}."
            raise mistake(message, name.place, "Split the pool, or give its dice only the faces that matter.")
        whole = Roll(name.value, faces, draw=most, sizes=sizes, place=name.place)
        throw, complaint = e.Local(part_name(name.value), type=e.type_of(throws)), None
        weight = about(throw, lambda each: factorial(len(each.items)) // _symmetries(each))
        if size is not None:
            fits = e.Compare("==", about(throw, lambda each: len(each.items)), size)
            weight = e.Conditional(fits, weight, e.const(0), type=NUMBER, place=size.place)
            complaint = Complaint.quoting("rolls {} dice, which is below 0", "Write max(0, {}).", size.place.quote)
        self.rolls.append(Roll(throw.name, throws, weight, part_of=whole, complaint=complaint, place=name.place))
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
        if "draw" in found:
            if "weight" in found:
                raise mistake("A draw takes no `weight`.", found["weight"].place, "Roll its cards one by one.")
            self._draw(one, found["draw"], source)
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
        self._named.append((source, card))

    def _draw(self, one: Roll, count: Tree, source: Expr) -> None:
        sizes, size = self._how_many(count)
        if not 1 <= (most := sizes[-1]) <= MOST_DRAWN:
            message = f"A draw from a pile takes from 1 card to the limit of {MOST_DRAWN}, not {most}."
            mend = "Deal more in several moves." if size is None else f"Write min({MOST_DRAWN}, ...), or less."
            raise mistake(message, count.place, mend if most > 0 else "")
        whole, cards = replace(one, draw=most, sizes=sizes), one.domain
        pile = next(
            (each for each in piles_behind(source, self._names) if each.keys is not None and each.when is e.TRUE), None
        )
        may = self._whole_hands and size is None and most > 2
        hands = multisets(cards, pile.words.pile.copies, sizes, _FEW_HANDS) if pile and may else None
        if hands:  # one roll for the whole hand, so that no hand is listed once for each of its orders
            hand = e.Local(part_name(one.name), type=e.type_of(hands))
            drawn = [item_at(hand, at) for at in range(most)]
            weight, support = self._ways(source, hand, drawn)
            self.rolls.append(replace(one, name=hand.name, domain=hands, weight=weight, support=support, part_of=whole))
            meaning = opened(hand)
        else:
            drawn, meaning = self._one_by_one(replace(one, part_of=replace(whole, in_order=True)), most, size, source)
        self._named += [(source, card) for card in drawn]
        self.locals[one.name] = Alias.of(meaning)

    def _one_by_one(self, one: Roll, most: int, size: Expr | None, source: Expr) -> tuple[list[Expr], Expr]:
        """Gives each card, and the hand. Where the size varies, the cards beyond it are none."""
        cards, drawn = one.domain, list[Expr]()
        faces = cards if size is None else Pile.with_none(cards)
        none = e.const(faces.values[0])
        for at in range(most):
            card = e.Local(part_name(one.name, at, None if size is None else none.value), type=e.type_of(faces))
            weight = self._left(source, card, drawn)
            if size is not None:
                real = e.Conditional(e.Compare("==", card, none), e.const(0), weight, type=NUMBER)
                is_due, blank = e.Compare("<", e.const(at), size), e.Compare("==", card, none)
                weight = e.Conditional(is_due, real, blank, type=NUMBER, place=source.place)
            self.rolls.append(replace(one, name=card.name, domain=faces, weight=weight))
            drawn.append(card)
        every = e.Listed(tuple(drawn), type=e.type_of(faces).collected)
        if size is None:
            return drawn, every
        each = e.Local("each drawn", type=e.type_of(faces))
        clause = e.Clause(each.name, every, (e.Compare("!=", each, none),))
        return drawn, e.Generator((clause,), as_card(each, cards), type=e.type_of(cards).collected)

    def _left(self, source: Expr, card: Expr, drawn: Sequence[Expr]) -> Expr:
        """The copies of a card that no earlier roll has named."""
        copies = copies_in(source, card, self._names)
        gone: list[Expr] = [e.Compare("==", each, card) for each in drawn]
        for other, named in self._named:
            if (shared := share_a_pile(other, source, self._names)) is not e.FALSE:
                gone.append(e.all_of(shared, e.Compare("==", named, card)))
        left = e.Add((copies, *gone), (1, *[-1] * len(gone)), type=NUMBER, place=source.place)
        if len(gone) == len(drawn) or pile_in(source, self._names):
            return left
        # A card that was named from the whole pile may be none of this part.
        return e.Fold("max", e.Listed((e.const(0), left), type=NUMBER.collected), type=NUMBER, place=source.place)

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
    for node in walk(*do) if hands else ():
        parts: Iterable[e.Node] = ()
        if isinstance(node, s.Perform | s.For):
            parts = (part for part in parts_of(node) if isinstance(part, Expr) and _may_be_a_hand(part))
        if any(hands & free_locals(part) for part in parts) and not is_unordered_move(node):
            return True
    return False


def _may_be_a_hand(expr: Expr) -> bool:
    return expr.type.many or bundles_in(expr.type) is not None
