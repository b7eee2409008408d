"""The names of a `pick` or a `for`. One from a collection runs over a domain, and is tested for being in it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr, Type
from ....model.source import mistake
from ....model.statements import Block
from ....model.values import BOOL, Domain, Kind
from ...common.fields import fields, pairs, text
from ...common.tree import Items, Pairs, Text, Tree
from .. import scope as t
from ..bounds import Bounds, Unbounded
from ..names import Names, check_size, is_one_list
from ..sugar.bundles import closed, multisets, numbered_items
from ..sugar.collections import copies_in, is_distinct, offers, pile_in
from ..sugar.picked_groups import PickedGroup
from .built_ins import BUILT_INS
from .expressions import Checker
from .operators import listed

MOST_HANDFULS = 100_000
_GIVE_MEMBERS = ("step", "space", "next", "previous")
_WORD = re.compile(r"\"[^\"]*\"|'[^']*'|([^\W\d]\w*)")


@dataclass
class Bound:
    domains: dict[str, Domain] = field(default_factory=dict)
    tests: list[Expr] = field(default_factory=list)
    groups: list[PickedGroup] = field(default_factory=list)

    @property
    def types(self) -> dict[str, Type]:
        return t.types_of(self.domains) | {group.name: group.members.type for group in self.groups}

    def seen(self, expr: Expr) -> Expr:
        """For an expression that was read with `types`."""
        for group in self.groups:
            expr = group.seen_by(expr)
        return expr

    def doing(self, block: Block, rolled: Iterable[str] = ()) -> Block:
        for group in self.groups:
            block = group.before(block, (*self.domains, *rolled))
        return block

    def guarding(self, when: Expr) -> Expr:
        """The tests come first, so that `when` need not guard against what is not on offer."""
        when = self.seen(when)
        if not self.tests or (when is e.TRUE and len(self.tests) == 1):
            return self.tests[0] if self.tests else when
        words = [each.place.quote for each in self.tests]
        words += [] if when is e.TRUE else [f"({when.place.quote})"]
        return replace(e.all_of(*self.tests, when), place=replace(self.tests[0].place, quote=" and ".join(words)))


def member_lists(tree: Tree, names: Names) -> Iterator[Items]:
    """The lists in an entry's `for`, `pick` and `roll`, which declare members that any expression may use."""
    parts = [part for key, part in tree if key.value in ("for", "pick", "roll")] if isinstance(tree, Pairs) else []
    entries = [entry for part in parts if isinstance(part, Pairs) for entry in part]
    for _, domain in entries:
        inner = domain.get("from") if isinstance(domain, Pairs) else domain
        if isinstance(inner, Items) and is_domain(inner, [name.value for name, _ in entries], names):
            yield inner


def is_domain(tree: Tree, locals: Collection[str], names: Names) -> bool:
    """And not a collection that has to be worked out. A slip in a set's name counts as a domain."""

    def varies(word: str | None) -> bool:
        return word in locals or names.section_of(word or "") not in (None, "parameters", "sets", "lists")

    def is_worked_out(item: str) -> bool:
        head = re.match(r"\s*(\w+)([\[(]|\s*$)", item)
        called = head[1] if head and head[2] == "(" else ""
        if (head and varies(head[1])) or called in _GIVE_MEMBERS:
            return True
        may_be = called in BUILT_INS or (" if " in item and " else " in item)  # or a member, such as `max(3)`
        return may_be and any(map(varies, _WORD.findall(item)))

    if isinstance(tree, Items):
        return not any(isinstance(item, Text) and is_worked_out(item.value) for item in tree.items)
    written = tree.value.strip() if isinstance(tree, Text) else ""
    if is_one_list(written) and not re.search(r"\sfor\s+\w+(,\s*\w+)*\s+in\s", written):
        return not any(map(is_worked_out, re.split(r",(?![^()]{0,200}\))", written[1:-1])))
    if ".." in _WORD.sub("", written) or (re.fullmatch(r"[\w ]*", written) and " if " not in written):
        return not any(map(varies, _WORD.findall(written)))
    return False


def read_bindings(found: Mapping[str, Tree], key: str, checker: Checker) -> Bound:
    bound, names = Bound(), checker.names
    for name, written in pairs(found[key], f"`{key}`") if key in found else ():
        names.check_local(name.value, name.place)
        if isinstance(written, Pairs):
            _some(name, written, bound, checker)
            continue
        if is_domain(written, bound.domains, names):
            bound.domains[name.value] = names.domain(written)
            continue
        collection = bound.seen(read_collection(written, bound.types, checker, may_nest=True))
        domain = bound.domains[name.value] = domain_of(collection, names)
        if collection.type.nested:
            bound.groups.append(PickedGroup.of(name.value, collection, names.board))
            bound.tests.append(bound.groups[-1].is_offered)
        elif not isinstance(collection, e.Members):
            place = replace(collection.place, quote=f"{name.value} in {collection.place.quote}")
            item = e.Local(name.value, type=e.type_of(domain), place=name.place)
            bound.tests.append(replace(offers(collection, item, names), place=place))
    if key in found:
        check_size(list(bound.domains.values()), f"This `{key}` would have", found[key].place)
    return bound


def _some(name: Text, tree: Pairs, bound: Bound, checker: Checker) -> None:
    """`{some: 2, from: hand}`: each different handful is one value."""
    found, names = fields(tree, f"The pick {name.value}", ("some", "from"), ("some", "from")), checker.names
    is_whole = is_domain(found["from"], bound.domains, names)
    source = (
        e.members(names.domain(found["from"])) if is_whole else read_collection(found["from"], bound.types, checker)
    )
    source = bound.seen(source)
    cards, count, pile = domain_of(source, names), text(found["some"], "`some`"), pile_in(source, names)
    check_size([cards], "This would be from", tree.place)
    try:
        most = pile.words.pile.size if pile else Bounds(names.board).most(source, {})
    except Unbounded:
        raise mistake(f"It cannot be told how much `{source.place.quote}` may hold.", source.place) from None
    copies = pile.words.pile.copies if pile else dict.fromkeys(cards, 1 if is_distinct(source) else most)
    sizes = range(most + 1) if count.value == "any" else names.span(count)
    sizes = range(size := names.whole(count, "`some`"), size + 1) if sizes is None else sizes
    if not sizes or sizes.start < 0 or sizes.start > most:
        mend = f"Write a number or a range within 0..{most}, or `any`."
        raise mistake(f"{count.value} cannot be taken from {source.place.quote or cards}.", count.place, mend)
    if (handfuls := multisets(cards, copies, sizes[: most + 1], MOST_HANDFULS)) is None:
        message = f"This can be picked in more ways than the limit of {MOST_HANDFULS:,}."
        raise mistake(message, tree.place, "Let the player pick one at a time, in several moves.")
    bound.domains[name.value] = replace(handfuls, name=f"{count.value} of {source.place.quote or cards}")
    if not is_whole:
        places, card, number = numbered_items(e.Local(name.value, type=e.type_of(handfuls)))
        each = e.Generator((places,), e.Compare(">=", copies_in(source, card, names), number), type=e.TRUTH.collected)
        place = replace(source.place, quote=f"all of {name.value} in {source.place.quote}")
        bound.tests.append(e.Fold("all", each, place=place))


def read_collection(
    tree: Tree, locals: Mapping[str, Type], checker: Checker, mend: str = "", *, may_nest: bool = False
) -> Expr:
    """An expression, a list of expressions, or `lo..hi` with an expression at either end."""
    if isinstance(tree, Items):
        items = [closed(checker.read(item, locals)) for item in tree.items]
        return listed(items, replace(tree.place, quote=f"[{', '.join(item.place.quote for item in items)}]"))
    written = text(tree, "A collection")
    if ".." not in _WORD.sub("", written.value):
        if not (collection := checker.read(written, locals)).type.many and mend:
            raise mistake(f"`{written.value}` is one value, where a collection is needed.", collection.place, mend)
        return t.collection(collection) if may_nest else t.many(collection)
    split, end = written.value.index(".."), len(written.value)
    low, high = (
        t.number(checker.read(part, locals)) for part in (written.part(0, split), written.part(split + 2, end))
    )
    stop = e.Add((high, e.const(1)), (1, 1), type=NUMBER, place=high.place)
    return e.Counting(low, stop, type=NUMBER.collected, place=written.place_of(0, end))


def domain_of(collection: Expr, names: Names) -> Domain:
    """One that holds every item."""
    if (among := collection.type.among) and (isinstance(among.values, range) or Fraction not in map(type, among)):
        return among
    if collection.type.kind is Kind.TRUTH:
        return BOOL
    try:
        low, high = Bounds(names.board).ends(collection, {})
    except Unbounded:
        message = f"It cannot be told before play which whole numbers `{collection.place.quote}` may hold."
        mend = "Give a range with fixed ends here, and put the rest under `when`."
        raise mistake(message, collection.place, mend) from None
    return Domain(range(low, high + 1))
