"""Piles under `state`. Cards only ever move, so what the piles start with says how much room each one needs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr
from ....model.interpreter import Interpreter
from ....model.piles import cells_holding
from ....model.rules import State
from ....model.source import mistake
from ....model.tables import Table
from ....model.traversal import walk
from ....model.undefined import Undefined
from ....model.values import Domain, Key, Kind, Value, all_keys, key_count, show
from ....model.variables import Pile, Role, Variable
from ...common.fields import Mistakes, fields, flag
from ...common.tree import Pairs, Text, Tree
from .. import scope as t
from ..bounds import Bounds, Unbounded
from ..constants import before_play, is_fixed
from ..language.bindings import read_collection
from ..language.expressions import Checker
from ..names import Heading, Names, check_size
from ..pile_words import PileWords, total
from ..sugar.bundles import opened
from ..sugar.collections import as_filter, copies_in, is_distinct

MOST_CARDS = 10_000  # in all the piles that can trade cards
MOST_IN_ORDER = 500
_CARD, _DEPTH = "the card", "the depth"


@dataclass(frozen=True)
class Declared:
    heading: Heading
    cards: Domain
    ordered: bool
    start: Tree | None


@dataclass(frozen=True)
class _Start:
    """What one declaration starts with, over all of its keys."""

    copies: Mapping[Value, int]  # at most
    size: int  # at most
    fixed: Mapping[Key, Key] | None
    tables: frozenset[str] = frozenset()


def is_pile(tree: Tree) -> bool:
    return isinstance(tree, Pairs) and tree.get("pile") is not None


def declare_pile(key: Text, tree: Tree, names: Names) -> Declared:
    heading = names.heading(key)
    found = fields(tree, f"The pile {heading.name}", ("pile", "start", "ordered"))
    cards = names.domain(found["pile"])
    if cards.kind is Kind.TRUTH:
        raise mistake("A pile holds members or numbers.", found["pile"].place, "Name the set of its cards.")
    check_size([*heading.keys, cards], f"{heading.name} would have", key.place)
    return Declared(heading, cards, flag(found, "ordered"), found.get("start"))


def make_room(declared: Mapping[str, Declared], names: Names, mistakes: Mistakes) -> None:
    """Gives each pile its variable.

    A start may read an earlier pile, so each has a draft until all starts are known. A checker of their own keeps the
    defines that it meets from remembering those.
    """
    if not declared:
        return
    kept = names.work_out, list(names.remarks)
    checker, starts = Checker(names), dict.fromkeys(declared, _Start({}, 0, None))
    for name, pile in declared.items():
        _register(pile, starts[name], [], names)
    for name, pile in declared.items():
        with mistakes.noted():
            starts[name] = _measured(pile, checker)
            _register(pile, starts[name], [starts[name]], names)
    names.work_out, names.remarks[:] = kept
    for name, pile in declared.items():
        with mistakes.noted():
            family = [starts[other] for other, each in declared.items() if Pile.can_trade(pile.cards, each.cards)]
            names.count_cells(key_count(_register(pile, starts[name], family, names).keys), pile.heading.place)


def _register(declared: Declared, own: _Start, family: list[_Start], names: Names) -> Variable:
    heading, cards = declared.heading, declared.cards
    size = sum(min(start.size, sum(start.copies.get(card, 0) for card in cards)) for start in family)
    copies = {card: sum(start.copies.get(card, 0) for start in family) for card in cards}
    if size > (most := MOST_IN_ORDER if declared.ordered else MOST_CARDS):
        message = f"{heading.name} could come to hold {size:,} cards, which is more than the limit of {most:,}."
        raise mistake(message, heading.place, "Leave out `ordered`." * declared.ordered or "Count them in a number.")
    if declared.ordered:
        last, domain = Domain(range(1, max(1, size) + 1)), Pile.with_none(cards)
    else:
        last, domain = cards, Domain(range(max(1, *copies.values()) + 1))
    pile = Pile(cards, declared.ordered, copies, size, own.fixed, own.tables)
    variable = Variable(heading.name, Role.STATE, (*heading.keys, last), domain, heading.place, pile=pile)
    names.variables[heading.name] = variable
    names.piles[heading.name] = PileWords(variable)
    return variable


def _start(declared: Declared, checker: Checker) -> Expr:
    """A collection, or else the number of copies of the local _CARD."""
    heading, cards, tree, names = declared.heading, declared.cards, declared.start, checker.names
    keys = t.types_of(dict(zip(heading.key_names, heading.keys, strict=True)))
    card = e.Local(_CARD, type=e.type_of(cards))
    if tree is None:
        return e.const(0)
    if isinstance(tree, Pairs):
        terms = []
        for written, count in tree:
            if (value := names.value(written, cards, f"A card of {heading.name}")) not in cards:
                raise mistake(f"{written.value} is not in {cards}.", written.place)
            copies = t.number(checker.read(count, keys))
            terms.append(e.Conditional(e.Compare("==", card, e.const(value)), copies, e.const(0), type=NUMBER))
        return e.Add(tuple(terms), (1,) * len(terms), type=NUMBER, place=tree.place) if terms else e.const(0)
    name = tree.value.strip() if isinstance(tree, Text) else ""
    source = names.tables.get(name) or names.variables.get(name)
    if source is not None and source.keys and name not in names.piles:
        own = e.locals_of(heading.key_names, heading.keys)
        return _from_keyed(name, source, own, card, declared, checker)
    collection = read_collection(tree, keys, checker, "For one card, write it in [].")
    if not t.is_empty(collection):
        t.alike([collection, replace(card, place=replace(heading.place, quote=heading.name))], collection.place)
    return collection


def _from_keyed(
    name: str, source: Table | Variable, own: tuple[e.Local, ...], card: e.Local, declared: Declared, checker: Checker
) -> Expr:
    """Keyed by the card, by the pile's keys and the card, or, with a list in each cell, by the pile's keys."""
    assert declared.start is not None
    place = replace(declared.start.place, quote=name)

    def fits(index: tuple[e.Local, ...]) -> bool:
        ends = zip(index, source.keys, strict=False)
        return len(index) == len(source.keys) and all(
            any(each in key for each in part.type.among or ()) for part, key in ends
        )

    if fits(own) and (listed := opened(checker.references.indexed(name, own, place))).type.many:
        return listed
    if (index := next(filter(fits, [(*own, card), (card,)]), None)) is None:
        mend = f"Give a table of counts such as copies[{declared.cards}], or a collection of cards."
        raise mistake(f"{name} does not have the keys to say what is in {declared.heading.name}.", place, mend)
    count = t.number(checker.references.indexed(name, index, place))
    if all(each in source.keys[-1] for each in declared.cards):
        return count
    return e.Conditional(e.Within(card, e.members(source.keys[-1])), count, e.const(0), type=NUMBER, place=place)


def _measured(declared: Declared, checker: Checker) -> _Start:
    heading, start, names = declared.heading, _start(declared, checker), checker.names
    tables = frozenset(node.table.name for node in walk(start) if isinstance(node, e.Lookup)) & names.tables.keys()
    if not is_fixed(start, tables=True, given=(*heading.key_names, _CARD)):
        return replace(_at_most(declared, start, names), tables=tables)
    plain = before_play(names.board)
    fixed = {key: _cards_at(declared, start, key, plain) for key in all_keys(heading.keys)}
    copies = Counter(card for cards in fixed.values() for card in cards)
    return _Start(copies, copies.total(), fixed, tables)


def _cards_at(declared: Declared, start: Expr, key: Key, plain: Interpreter) -> Key:
    heading, cards = declared.heading, list[Value]()
    given = dict(zip(heading.key_names, key, strict=True))

    def copies(card: Value) -> range:
        count = plain.value(start, {**given, _CARD: card})
        if count < 0 or count != int(count):
            message = f"{heading.name} cannot start with {count} copies of {show(card)}."
            raise mistake(message, start.place, "A count is a whole number, 0 or more.")
        return range(int(count))

    try:
        for card in plain.items(start, given) if start.type.many else (c for c in declared.cards for _ in copies(c)):
            if (spelt := declared.cards.spelling(card)) is None:
                raise mistake(f"{heading.name} holds {declared.cards}, and {show(card)} is not in that.", start.place)
            cards.append(spelt)
            if len(cards) > MOST_CARDS:
                raise mistake(f"{heading.name} starts with more than the limit of {MOST_CARDS:,} cards.", start.place)
    except Undefined as undefined:
        mend = "Give every card a count, or give the table `default: 0`." if not start.type.many else ""
        raise mistake(f"The start of {heading.name} {undefined.reason}.", start.place, mend) from None
    return tuple(cards)


def _at_most(declared: Declared, start: Expr, names: Names) -> _Start:
    """Of a start that depends on the set-up."""
    name, cards, bounds = declared.heading.name, declared.cards, Bounds(names.board)
    try:
        if not start.type.many:
            each = max(0, bounds.ends(start, {}).high)
            drawn = start.variable.draw if isinstance(start, e.Read) else None
            size = each * cards.size if drawn is None else drawn
        else:
            among = start.type.among or Domain(range((ends := bounds.ends(start, {})).low, ends.high + 1))
            if (stray := next((card for card in among if card not in cards), None)) is not None:
                message = f"{name} holds {cards}, but its start might hold {show(stray)}."
                raise mistake(message, start.place, f"Write (c for c in {cards} if ...).")
            size = bounds.most(start, {})
            each = 1 if is_distinct(start) else size
    except Unbounded:
        message = f"It cannot be told before play how many cards {name} may start with."
        raise mistake(message, start.place, "Deal them in a first action instead.") from None
    piles = key_count(declared.heading.keys)
    return _Start(dict.fromkeys(cards, each * piles), size * piles, None)


def read_pile(declared: Declared, checker: Checker) -> State:
    heading, start = declared.heading, _start(declared, checker)
    variable = checker.names.variables[heading.name]
    assert variable.pile is not None
    key_names, fixed = (*heading.key_names, _DEPTH if declared.ordered else _CARD), variable.pile.start
    index = e.locals_of(key_names, variable.keys)
    if fixed is not None and not any(fixed.values()) and not variable.pile.tables:
        start = e.const(variable.domain.values[0])
    elif fixed is not None and (declared.ordered or (start.type.many and not variable.pile.tables)):
        cells = {c[1]: v for key, cards in fixed.items() for c, v in cells_holding(variable, key, cards).items()}
        start = e.Lookup(index, Table("", variable.keys, variable.domain.kind, cells), type=e.type_of(variable.domain))
    elif declared.ordered:
        start = _in_order(declared, start, index[-1], variable.domain)
    elif start.type.many:
        start = copies_in(start, index[-1], checker.names)
    return State(variable, key_names, start, place=heading.place)


def _in_order(declared: Declared, start: Expr, depth: e.Local, slot: Domain) -> Expr:
    """The card at a depth, where the start depends on the set-up."""
    cards, kind = declared.cards, e.type_of(slot)
    if isinstance(start, e.Listed):
        return _first([(e.Compare("==", depth, e.const(at)), c) for at, c in enumerate(start.items[::-1], 1)], slot)
    whole = clause.collection if (clause := as_filter(start)) else None
    if start.type.many and not (isinstance(whole, e.Members) and whole.domain == cards):
        message = f"The order of {declared.heading.name} cannot be worked out from this start."
        raise mistake(message, start.place, f"Write a list, or (c for c in {cards} if ...), or deal in a first action.")
    card = e.Local(_CARD, type=e.type_of(cards))
    count = e.Within(card, start) if start.type.many else start
    rank, floor = e.rank(card, cards), e.Local("the rank", type=NUMBER)
    from_there_up = total([e.Clause(_CARD, e.members(cards), (e.Compare(">=", rank, floor),))], count)
    ranks = e.Clause(floor.name, e.members(Domain(range(cards.size))), (e.Compare(">=", from_there_up, depth),))
    found = e.Fold("max", e.Generator((ranks,), floor, type=NUMBER.collected), e.const(-1), type=NUMBER)
    by_rank = Table("", (Domain(range(-1, cards.size)),), slot.kind, {(n,): v for n, v in enumerate(slot, -1)})
    return e.Lookup((found,), by_rank, type=kind)


def _first(cases: list[tuple[Expr, Expr]], slot: Domain) -> Expr:
    result: Expr = e.const(slot.values[0])
    for test, card in reversed(cases):
        result = e.Conditional(test, card, result, type=e.type_of(slot))
    return result
