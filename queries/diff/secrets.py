"""What two versions keep from each side. They play the same only if every side comes to know the same."""

from collections.abc import Iterator

from ...model import expressions as e
from ...model.rules import Hidden
from ...model.secrets import Side as Viewer
from ...model.values import Key, all_keys, listing, show_cell, show_side
from ...solver.engines.product.pair import Measure, Pair
from .results import Difference, Side


def secret_moves(pair: Pair) -> Iterator[Difference]:
    """A pick or a roll that is secret in one version alone."""
    first, second = (book.actions for book in pair.books)
    for id in (id for id in first if id in second):
        own = [{*each.pick, *each.written_rolls} for each in (first[id], second[id])]
        for name in sorted((first[id].secret ^ second[id].secret) & own[0] & own[1]):
            before, after = (Side(value="secret" if name in each[id].secret else "open") for each in (first, second))
            yield Difference(kind="value", subject=f"The {name} of {id}", before=before, after=after)


def sights(pair: Pair) -> Iterator[Measure]:
    first, second = pair.books
    for name, hidden in {**first.hidden, **second.hidden}.items():
        both = first.hidden.get(name), second.hidden.get(name)
        if _is_shared(pair, name) and not pair.alike(*both):
            for key in all_keys(list(hidden.keys.values())):
                for side in dict.fromkeys((*first.sides, *second.sides)) or [None]:
                    who = "the player" if side is None else show_side(side)
                    one, other = (_seen(each, key, side) for each in both)
                    yield Measure(f"Whether {who} sees {show_cell((name, key))}", (one, other))


def _is_shared(pair: Pair, name: str) -> bool:
    one, other = (book.variables.get(name) for book in pair.books)
    return bool(one and other and one.keys == other.keys and bool(one.pile) == bool(other.pile))


def _seen(hidden: Hidden | None, key: Key, side: Viewer) -> e.Expr:
    if hidden is None:
        return e.TRUE
    return e.Call(e.Definition("", tuple(hidden.keys), e.Not(e.Not(hidden.seen(side)))), tuple(map(e.const, key)))


def may_tell_more(pair: Pair) -> str:
    """Comparing play goes by the cells that both have, and by what rolls lead to. Anything else may show a secret."""
    first, second = pair.books
    if not (first.has_secrets or second.has_secrets):
        return ""
    names = [name for name in {**first.variables, **second.variables} if not _is_shared(pair, name)]
    changed = (book.actions.get(id) for id in pair.changed_actions for book in pair.books)
    return listing(
        dict.fromkeys([*names, *(f"the rolls of {each.id}" for each in changed if each and each.open_rolls)])
    )
