"""Questions about any collection, each put in the way that costs least for its form."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr, Type
from ....model.traversal import locals_read, walk
from ..names import Names
from ..pile_words import PileView, total

POOL = "a pool"


@dataclass(frozen=True)
class Alias(Type):
    """The type of a name that is no local to the engines, but stands for an expression over the loader's own locals."""

    meaning: Expr = field(kw_only=True, compare=False)
    same_as: object = field(kw_only=True)  # equal where two meanings are

    @classmethod
    def of(cls, meaning: Expr, same_as: object = None) -> "Alias":
        kind = meaning.type
        return cls(kind.kind, kind.among, kind.many, meaning=meaning, same_as=same_as or meaning)


def pile_in(expr: Expr, names: Names) -> PileView | None:
    """The pile that an expression is, also by way of a define without parameters."""
    place = expr.place
    while isinstance(expr, e.Call):
        for words in names.piles.values():
            if expr.definition is words.items:
                return PileView(words, expr.arguments, place)
        if expr.arguments:
            break
        expr = expr.definition.body
    return None


def pile_parameter(name: str, argument: Expr, names: Names) -> Alias | None:
    """A pile is passed by its keys, so that it is not copied, and a procedure can move its cards."""
    if (pile := pile_in(argument, names)) is None:
        return None
    keys = e.locals_of((f"{key} of {name}" for key in pile.words.key_names), pile.words.domains)
    return Alias.of(replace(pile, keys=keys).items, pile.words)


def by_reference(arguments: Iterable[Expr], names: Names) -> tuple[Expr, ...]:
    passed = (pile.keys if (pile := pile_in(each, names)) else (each,) for each in arguments)
    return tuple(part for parts in passed for part in parts)


def engines_see(parameters: Mapping[str, Type]) -> tuple[str, ...]:
    """The parameters that go with the arguments from `by_reference`."""
    each = (locals_read(kind.meaning) if isinstance(kind, Alias) else (name,) for name, kind in parameters.items())
    return tuple(name for names in each for name in names)


def as_filter(collection: Expr) -> e.Clause | None:
    """The clause of `x for x in ... if ...`."""
    match collection:
        case e.Generator(clauses=[clause], element=e.Local(name)) if name == clause.name:
            return clause
    return None


def unfiltered(collection: Expr) -> Expr:
    """What a collection is some of, behind all defines and filters. It may read their parameters."""
    if isinstance(collection, e.Call):
        return unfiltered(collection.definition.body)
    return unfiltered(clause.collection) if (clause := as_filter(collection)) else collection


def is_distinct(collection: Expr) -> bool:
    """Whether it surely holds nothing twice."""
    return isinstance(unfiltered(collection), e.Members | e.Counting | e.Apply)


def holds(collection: Expr, item: Expr, names: Names) -> Expr:
    if pile := pile_in(collection, names):
        return e.Compare(">", pile.copies(item), e.const(0))
    return e.Within(item, collection)


def offers(collection: Expr, item: e.Local, names: Names) -> Expr:
    """`holds`, for an item that runs over the whole of the collection's domain. Of a filter, only it need be tested."""
    if (clause := as_filter(collection)) is None:
        return holds(collection, item, names)
    one = e.Clause(clause.name, e.Listed((item,), type=item.type.collected))
    passes = e.Fold("any", e.Generator((one,), e.all_of(*clause.tests), type=e.TRUTH.collected))
    if isinstance(clause.collection, e.Members):
        return passes
    return e.all_of(offers(clause.collection, item, names), passes)


def copies_in(collection: Expr, item: Expr, names: Names) -> Expr:
    """`item` has no local of the name `each copy`."""
    if pile := pile_in(collection, names):
        return pile.copies(item)
    each = e.Local("each copy", type=replace(collection.type, many=False))
    return total([e.Clause(each.name, collection)], e.Compare("==", each, item))


def by_counts(collection: Expr, names: Names) -> Expr | None:
    """The sum of a pile, or of `f(c) for c in pile`, with one term for each kind of card and not for each copy."""
    clause, element = e.Clause("each card", collection), e.Local("each card", type=replace(collection.type, many=False))
    parts: tuple[e.Clause, Expr] = clause, element
    if isinstance(collection, e.Generator) and len(collection.clauses) == 1:
        parts = collection.clauses[0], collection.element
    first, term = parts
    pile = pile_in(first.collection, names)
    if pile is None or pile.words.pile.ordered or any(isinstance(n, e.Read | e.Settled) for n in walk(term)):
        return None  # a product of two unknowns is hard for the solvers
    cards = pile.words.pile.cards
    keys = [e.Local(f"its {name}", type=key.type) for name, key in zip(pile.words.key_names, pile.keys, strict=True)]
    clauses = [
        e.Clause(local.name, e.Listed((key,), type=replace(key.type, many=True)))
        for local, key in zip(keys, pile.keys, strict=True)
    ]
    count = pile.words.cell(tuple(keys), e.Local(first.name, type=e.type_of(cards)), pile.place)
    clauses.append(e.Clause(first.name, e.members(cards), (count, *first.tests)))
    return total(clauses, e.Arithmetic("*", count, term, type=NUMBER))
