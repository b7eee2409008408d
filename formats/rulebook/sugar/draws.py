"""Which piles a roll's `from` takes cards from, so that two rolls of one action never name the same copy."""

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ....model import expressions as e
from ....model.expressions import Expr
from ....model.source import mistake
from ....model.traversal import free_locals
from ..names import Names
from ..pile_words import Keys, PileWords
from .collections import as_filter, pile_in


class PilePart(NamedTuple):
    """Where `when` holds, a collection is this pile, or some kinds of its cards."""

    words: PileWords
    keys: Keys | None  # None if its cards are mixed with others, or are turned into something else
    when: Expr = e.TRUE


Given = Mapping[str, Sequence[PilePart]]  # those of the parameters and loop variables around


def piles_behind(collection: Expr, names: Names, given: Given = MappingProxyType({})) -> Iterator[PilePart]:
    def mixed(part: Expr, seen: Given = given) -> list[PilePart]:
        return [PilePart(each.words, None) for each in piles_behind(part, names, seen)] if part.type.many else []

    if pile := pile_in(collection, names):
        yield PilePart(pile.words, pile.keys)
    elif clause := as_filter(collection):
        yield from piles_behind(clause.collection, names, given)
    elif isinstance(collection, e.Conditional):
        for test, branch in ((collection.test, collection.then), (e.Not(collection.test), collection.otherwise)):
            yield from (each._replace(when=e.all_of(test, each.when)) for each in piles_behind(branch, names, given))
    elif isinstance(collection, e.Call):
        passed = dict(zip(collection.definition.parameters, map(mixed, collection.arguments), strict=True))
        for words, keys, when in piles_behind(collection.definition.body, names, passed):
            yield PilePart(words, keys and tuple(_outside(collection, key) for key in keys), _outside(collection, when))
    elif isinstance(collection, e.Generator):
        own: dict[str, list[PilePart]] = {}
        for each in collection.clauses:
            own[each.name] = mixed(each.collection, {**given, **own})
        yield from (found for name in sorted(own.keys() & free_locals(collection.element)) for found in own[name])
        yield from mixed(collection.element)
    elif isinstance(collection, e.Listed):
        yield from (found for item in collection.items for found in mixed(item))
    elif isinstance(collection, e.Local):
        yield from given.get(collection.name, ())


def _outside(call: e.Call, part: Expr) -> Expr:
    """A part of a define's body, as its caller sees it."""
    if isinstance(part, e.Const) or not call.arguments:
        return part
    return e.Call(e.Definition("", call.definition.parameters, part), call.arguments, type=part.type, place=part.place)


def share_a_pile(first: Expr, second: Expr, names: Names) -> Expr:
    """The condition that two collections are of one pile."""
    cases = []
    for mine in piles_behind(first, names):
        for theirs in (each for each in piles_behind(second, names) if each.words is mine.words):
            if first.place.quote == second.place.quote:
                same = []
            elif mine.keys is None or theirs.keys is None:
                message = f"This and `{first.place.quote}` both take from {mine.words.variable.name}, "
                message += "and it cannot be told whether they would name the same copy."
                raise mistake(message, second.place, "Roll from one pile at a time, or give both the same `from`.")
            else:
                same = [e.Compare("==", a, b) for a, b in zip(mine.keys, theirs.keys, strict=True)]
            cases.append(e.all_of(mine.when, theirs.when, *same))
    return e.any_of(*cases)
