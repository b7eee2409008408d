"""Collections that are one of a fixed few, such as the runs of `lines` or the throws of a pool of dice.

To the engines each is a single member, a `Bundle`, and its items are looked up in tables.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, islice, takewhile

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr, Type
from ....model.source import Place
from ....model.tables import Table
from ....model.values import Bundle, Domain, Key, Kind, Value

_MOST_LISTED = 16  # items; a longer bundle is a loop


def bundles_in(type: Type) -> Domain | None:
    among = type.among
    return among if among and isinstance(among.values[0], Bundle) else None


def each_bundle(domain: Domain) -> list[Bundle]:
    return [each for each in domain if isinstance(each, Bundle)]


def family(bundles: Iterable[Bundle], stand_in: Bundle, place: Place) -> Expr:
    """A collection of them. A domain cannot be empty, so `stand_in` gives an empty one its type."""
    if listed := tuple(bundles):
        return e.members(Domain(listed, place.quote), place)
    return e.Listed((), type=Type(Kind.MEMBER, Domain((stand_in,), place.quote), many=True), place=place)


def about(handle: Expr, what: Callable[[Bundle], Value], type: Type = NUMBER) -> Expr:
    """Something that is known of each bundle, such as its size."""
    domain = handle.type.among
    assert domain is not None
    table = Table("", (domain,), type.kind, {(each,): what(each) for each in each_bundle(domain)})
    return e.Lookup((handle,), table, type=type, place=handle.place)


def item_at(handle: Expr, at: int) -> Expr:
    """Of bundles that all have so many."""
    assert handle.type.among is not None
    return about(handle, lambda each: each.items[at], e.type_of(each_bundle(handle.type.among)[0].of))


def multisets(values: Domain, copies: Mapping[Value, int], sizes: Iterable[int], most: int) -> Domain | None:
    """Every way to take so many, each in the domain's order. None if there are more than `most`, or none at all."""
    kinds = [value for value in values if copies[value]]
    room = [*accumulate(copies[value] for value in reversed(kinds))][::-1]

    def taking(first: int, size: int) -> Iterator[Key]:
        if not size:
            yield ()
        for at in takewhile(lambda at: room[at] >= size > 0, range(first, len(kinds))):
            for count in range(min(size, copies[kinds[at]]), 0, -1):
                yield from ((kinds[at],) * count + rest for rest in taking(at + 1, size - count))

    found = list(islice((each for size in sizes for each in taking(0, size)), most + 1))
    return Domain(tuple(Bundle(each, values) for each in found)) if 0 < len(found) <= most else None


def opened(expr: Expr) -> Expr:
    """A bundle as the collection of its items, and anything else as it is."""
    if expr.type.many or (domain := bundles_in(expr.type)) is None:
        return expr
    items = _items(domain, each_bundle(domain)[0].of)
    return e.Call(items, (expr,), type=items.body.type, place=expr.place)


def closed(expr: Expr) -> Expr:
    """The opposite of `opened`, since a single value costs less to pass on."""
    if isinstance(expr, e.Call) and expr.definition.parameters == (Bundle.HANDLE,):
        return expr.arguments[0]
    return expr


_PLACE = "the place"


@lru_cache(maxsize=64)
def _items(domain: Domain, of: Domain) -> e.Definition:
    bundles, handle, item = each_bundle(domain), e.Local(Bundle.HANDLE, type=e.type_of(domain)), e.type_of(of)
    sizes, many = {len(each.items) for each in bundles}, replace(item, many=True)
    if len(sizes) == 1 and max(sizes) <= _MOST_LISTED:
        listed = (item_at(handle, at) for at in range(max(sizes)))
        return e.Definition("", (Bundle.HANDLE,), e.Listed(tuple(listed), type=many))
    element = _by_place(handle, lambda each, at: each.items[at], of)
    return e.Definition("", (Bundle.HANDLE,), e.Generator((_places(handle),), element, type=many))


def numbered_items(handle: Expr) -> tuple[e.Clause, Expr, Expr]:
    """A loop over a bundle, the item at hand, and which copy of its kind that is, from 1."""
    assert handle.type.among is not None
    bundles = each_bundle(handle.type.among)
    numbers = Domain(range(1, max(len(each.items) for each in bundles) + 2))
    number = _by_place(handle, lambda each, at: each.items[: at + 1].count(each.items[at]), numbers)
    return _places(handle), _by_place(handle, lambda each, at: each.items[at], bundles[0].of), number


def _places(handle: Expr) -> e.Clause:
    sizes = about(handle, lambda each: len(each.items))
    return e.Clause(_PLACE, e.Counting(e.const(0), sizes, type=NUMBER.collected))


def _by_place(handle: Expr, what: Callable[[Bundle, int], Value], values: Domain) -> Expr:
    assert handle.type.among is not None
    bundles = each_bundle(handle.type.among)
    cells: dict[Key, Value] = {(each, at): what(each, at) for each in bundles for at in range(len(each.items))}
    places = Domain(range(max(1, *(len(each.items) for each in bundles))))
    # The default is never used, but shows every engine that the lookup is defined.
    table = Table("", (handle.type.among, places), values.kind, cells, default=values.values[0])
    return e.Lookup((handle, e.Local(_PLACE, type=NUMBER)), table, type=e.type_of(values))
