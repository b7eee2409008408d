"""Built-ins that go by the order of a set: `next`, `previous` and `pairs`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr
from ....model.source import Place, mistake
from ....model.tables import Complaint, Table
from ....model.values import Bundle, Domain, Key, Kind, Value
from .. import scope as t
from ..names import Names, check_size
from .bundles import family, item_at
from .collections import is_distinct, offers, unfiltered

MOST_PAIRS = 100_000
USAGE = {
    "next": "next(member), or next(member, collection)",
    "previous": "previous(member), or previous(member, collection)",
    "pairs": "pairs(Set)",
}


def call(name: str, arguments: Sequence[Expr], names: Names, place: Place) -> Expr | None:
    """None if these are not its arguments."""
    match name, arguments:
        case "pairs", [collection]:
            return _pairs(t.many(collection), names, place)
        case "next" | "previous", [member] | [member, _] if not member.type.many:
            among = t.many(arguments[1]) if arguments[1:] else None
            return _turned(name, member, among, names, place)
    return None


def written_order(collection: Expr | None) -> Domain | None:
    """A list of plain members is an order of its own."""
    while isinstance(collection, e.Call) and not collection.arguments:
        collection = collection.definition.body
    items = collection.items if isinstance(collection, e.Listed) else ()
    values = [each.value for each in items if isinstance(each, e.Const)]
    return Domain(tuple(values)) if values and len(set(values)) == len(items) else None


def is_guessed(member: Expr) -> bool:
    """The set of a table that has no `type` is only a guess from its cells."""
    return isinstance(member, e.Lookup) and bool(member.table.rows) and member.table.type is None


def _circle(name: str, member: Expr, among: Expr | None, names: Names) -> Domain:
    """The set that is gone round: that of the collection, or the one that the member is declared in."""
    if among and (order := written_order(unfiltered(among))):
        return order
    known = (among or member).type.among
    if known and (among or not is_guessed(member)):
        is_declared = known.name or known in names.inline or isinstance(known.values, range)
        if is_declared or isinstance(among, e.Members):
            return known
    homes = names.sets_holding(known) if known else []
    if len(homes) != 1:
        message = f"It is not clear which set `{member.place.quote}` goes round in."
        raise mistake(message, member.place, f"Name the set: {name}({member.place.quote}, Player).")
    return homes[0]


def _turned(name: str, member: Expr, among: Expr | None, names: Names, place: Place) -> Expr:
    if order := written_order(among):
        circle, among = order, None
    else:
        circle = _circle(name, member, among, names)
    check_size([circle], f"This {name} would go round", place)
    t.fitting(member, circle, f"The first argument of {name}")
    values, way, kind = circle.values, 1 if name == "next" else -1, e.type_of(circle)
    stray = Complaint.quoting(
        f"asks for the {name} from {{{{0}}}}, which is not in {{}}", "Give it one of {}.", str(circle)
    )
    if among is None or isinstance(among, e.Members):
        cells: dict[Key, Value] = {(each,): values[(at + way) % circle.size] for at, each in enumerate(values)}
        return e.Lookup((member,), Table(name, (circle,), circle.kind, cells, complaint=stray), type=kind, place=place)
    ranks = Table(name, (circle,), Kind.NUMBER, {(each,): way * at for at, each in enumerate(values)}, complaint=stray)
    own, other = (
        e.Lookup((each,), ranks, type=NUMBER, place=place) for each in (member, e.Local("each one", type=kind))
    )
    size, one = e.const(circle.size), e.const(1)
    gap = e.Arithmetic("%", e.Add((other, own, one), (1, -1, -1), type=NUMBER), size, type=NUMBER)
    gaps = e.Generator((e.Clause("each one", among),), gap, type=NUMBER.collected)
    nobody = Complaint.quoting(
        f"asks for the {name} in {{}}, which is empty", "Test len({}) > 0 first.", among.place.quote
    )
    least = e.Fold("min", gaps, size, type=NUMBER)
    found = e.Fit(least, Domain(range(circle.size)), name, e.Cause.CELL, (), nobody, type=NUMBER, place=place)
    rank = e.Arithmetic("%", e.Add((own, found, one), (way, way, way), type=NUMBER), size, type=NUMBER)
    by_rank = Table(name, (Domain(range(circle.size)),), circle.kind, {(at,): each for at, each in enumerate(values)})
    return e.Lookup((rank,), by_rank, type=kind, place=place)


def _pairs(collection: Expr, names: Names, place: Place) -> Expr:
    among = collection.type.among
    if order := written_order(collection):
        collection, among = e.members(order), order
    if among is None or not is_distinct(collection):
        mend = "Give it a set, or (x for x in Set if x in ...)."
        raise mistake(
            f"pairs needs members that are all different, and `{collection.place.quote}` may repeat.", place, mend
        )
    if among.size * (among.size - 1) // 2 > MOST_PAIRS:
        raise mistake(f"These are more than the limit of {MOST_PAIRS:,} pairs.", place, "Use a smaller set.")
    every = family(
        (Bundle(pair, among) for pair in combinations(among, 2)), Bundle((among.values[0],) * 2, among), place
    )
    if isinstance(collection, e.Members):
        return every
    pair, one = e.Local("the pair", type=every.type.item), e.Local("one of the pair", type=e.type_of(among))
    both = e.Clause(one.name, e.Listed((item_at(pair, 0), item_at(pair, 1)), type=one.type.collected))
    test = e.Fold("all", e.Generator((both,), offers(collection, one, names), type=e.TRUTH.collected))
    return replace(e.Generator((e.Clause(pair.name, every, (test,)),), pair, type=every.type), place=place)
