"""The statement `move`, and loops over piles that their own bodies change."""

from collections.abc import Sequence
from dataclasses import replace

from ....model import expressions as e, statements as s
from ....model.expressions import NUMBER, Expr
from ....model.piles import pile_of
from ....model.source import Place, mistake
from ....model.tables import Complaint
from ....model.traversal import walk
from ....model.variables import Pile, Variable
from .. import scope as t
from ..names import Names
from ..pile_words import PileView
from .collections import as_filter, pile_in

USAGE = "move(what, source, destination)"
_MOVED = "the card from"


def move(arguments: Sequence[Expr], names: Names, place: Place) -> s.Block:
    if len(arguments) != 3:
        raise mistake(f"move takes 3 arguments, not {len(arguments)}.", place, f"Write {USAGE}.")
    what, written = arguments[0], [_pile(each, names) for each in arguments[1:]]
    _check_cards(what, written[0], written[1], place)
    lets: list[s.Statement] = []
    source, target = (_held(pile, role, lets) for pile, role in zip(written, ("source", "destination"), strict=True))
    cards = source.words.pile.cards
    card = e.Local(f"{_MOVED} {source.words.variable.name}", type=e.Type(cards.kind))
    lacking = Complaint.quoting(
        "moves {{0}} from {}, where there is none", "Test that the card is `in {}` first.", source.place.quote
    )
    unfit = Complaint.quoting(
        "moves {{0}} to {}, which is a pile of other cards", "Give {} a set that has this card.", target.place.quote
    )
    one = (
        *source.words.taking(source.keys, card, lacking, place),
        *target.words.putting(target.keys, card, e.const(1), unfit, place),
    )
    if not what.type.many:
        return s.Let(card.name, what, place=place), *lets, *one
    if _is_all_of(what, written[0], names) and not (source.words.pile.ordered or target.words.pile.ordered):
        count, copies = source.words.cell(source.keys, card, place), e.Local("the copies", type=NUMBER)
        put = target.words.putting(target.keys, card, copies, unfit, place)
        every = s.If(count, (s.Let(copies.name, count), s.Assign(count, e.const(0)), *put))
        return *lets, s.For(card.name, e.members(cards), (every,), place=place)
    changed = {source.words.variable, target.words.variable}
    safe = _is_unmoved(what, changed, names)
    return *lets, s.For(card.name, what if safe else _in_full(what), one, place=place)


def is_unordered_move(statement: e.Node) -> bool:
    if not (isinstance(statement, s.For) and statement.name.startswith(_MOVED)):
        return False
    return not any(isinstance(n, s.Assign) and pile_of(n.target.variable).ordered for n in walk(*statement.body))


def _pile(expr: Expr, names: Names) -> PileView:
    if pile := pile_in(expr, names):
        return pile
    mend = f"Write {USAGE}, where the last two are declared under `state` as {{pile: Card}}."
    raise mistake(f"`{expr.place.quote}` is not a pile.", expr.place, mend)


def _check_cards(what: Expr, source: PileView, target: PileView, place: Place) -> None:
    mine, theirs = source.words.pile.cards, target.words.pile.cards
    if not Pile.can_trade(mine, theirs):
        message = f"{source.place.quote} is a pile of {mine}, and {target.place.quote} is one of {theirs}."
        raise mistake(message, place, "Declare both as piles of one set.")
    if not what.type.many:
        t.fitting(what, mine, f"A card of {source.place.quote}")
    elif not t.is_empty(what):
        t.alike([t.many(what), source.items], place)


def _held(pile: PileView, role: str, lets: list[s.Statement]) -> PileView:
    """With its keys worked out once, since they may read what the move changes."""
    keys: list[Expr] = []
    for at, key in enumerate(pile.keys):
        name = f"key {at} of the {role} {pile.words.variable.name}"
        lets += [] if isinstance(key, e.Const) else [s.Let(name, key)]
        keys.append(key if isinstance(key, e.Const) else e.Local(name, type=key.type))
    return replace(pile, keys=tuple(keys))


def _is_all_of(what: Expr, source: PileView, names: Names) -> bool:
    return pile_in(what, names) == source and what.place.quote == source.place.quote


def _reads(node: e.Node, variables: set[Variable]) -> bool:
    """An outcome may read anything."""
    return any(isinstance(n, e.Settled) or (isinstance(n, e.Read) and n.variable in variables) for n in walk(node))


def _is_unmoved(what: Expr, changed: set[Variable], names: Names) -> bool:
    """Whether moving the first cards of a collection leaves the rest of it as it was."""
    if isinstance(what, e.Listed) or not _reads(what, changed):
        return True
    if clause := as_filter(what):
        return not any(_reads(test, changed) for test in clause.tests) and _is_unmoved(
            clause.collection, changed, names
        )
    pile = pile_in(what, names)
    return pile is not None and not pile.words.pile.ordered  # each count is read once, before its card moves


def _in_full(collection: Expr) -> Expr:
    """The same collection, worked out before its first item is used."""
    whole, item = e.Local("all of them", type=collection.type), e.Local("one of them", type=collection.type.item)
    clauses = (
        e.Clause(whole.name, e.Listed((collection,), type=collection.type.collected)),
        e.Clause(item.name, whole),
    )
    return e.Generator(clauses, item, type=collection.type, place=collection.place)


def as_it_was(collection: Expr, body: s.Block, names: Names) -> Expr:
    """A loop runs over the cards that a pile had when it began."""
    if not names.piles or isinstance(collection, e.Listed):
        return collection
    if isinstance(collection, e.Generator):
        clauses = (replace(each, collection=as_it_was(each.collection, body, names)) for each in collection.clauses)
        return replace(collection, clauses=tuple(clauses))
    changed = {node.target.variable for node in walk(*body) if isinstance(node, s.Assign) and node.target.variable.pile}
    is_stale = any(isinstance(node, e.Read) and node.variable in changed for node in walk(collection))
    return _in_full(collection) if is_stale and not collection.type.nested else collection
