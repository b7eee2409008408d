"""What counts as a score when two versions are compared: outcomes, what claims ask about, and defines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from ...model import expressions as e
from ...model.claims import YES_OR_NO, Claim
from ...model.rulebook import Rulebook
from ...model.source import RulebookError
from ...model.values import Kind, all_keys, key_count, show_cell
from ...solver.engines.product.pair import Measure, Pair
from ..common.overlays import entries, written_claim

MOST_MEMBERS = 200
_ASKING = ("always", "never", "possible", "max", "min", "values", "count", "odds", "mean", "given", "over", "at")


def outcomes(pair: Pair) -> Iterator[Measure]:
    first, second = (book.outcomes for book in pair.books)
    for name in (name for name in first if name in second and len(first[name].keys) == len(second[name].keys)):
        is_vast = first[name].is_called and key_count(first[name].keys) > MOST_MEMBERS  # it counts through its users
        for key in () if is_vast else all_keys(first[name].keys):
            if all(part in domain for part, domain in zip(key, second[name].keys, strict=True)):
                index = tuple(map(e.const, key))
                one, other = (
                    e.Settled(index, name, type=e.Type(each.domain.kind, each.domain), place=each.place)
                    for each in (first[name], second[name])
                )
                yield Measure(show_cell((name, key)), (one, other))


def questions(pair: Pair, wholes: tuple[Rulebook, Rulebook]) -> Iterator[Measure]:
    """Each claim of either version, read in the words of both. `wholes` are the rulebooks that hold the scenes."""
    scene, asked = pair.books[0].scene, set()
    for whole in wholes:
        for id in (id for id, claim in whole.claims.items() if claim.scene == scene):
            fields = {k: v for k, v in written_claim(whole, id).items() if k in (*_ASKING, "player", "for")}
            if (text := json.dumps(fields, sort_keys=True)) not in asked:
                asked.add(text)
                with suppress(RulebookError):  # it speaks of something that only one version has
                    one, other = (list(_parts(book, book.source.claim(id, fields))) for book in pair.books)
                    for (name, left), (_, right) in zip(one, other, strict=False):
                        yield Measure(name, (left, right), given=one[0][0])


def _parts(book: Rulebook, claim: Claim) -> Iterator[tuple[str, e.Expr]]:
    """A part counts only in the situations that the claim keeps."""
    ended = book.ended if claim.at_end or claim.kind in ("odds", "mean") else e.TRUE
    kept = e.all_of(ended, claim.given)
    yield claim.given.place.quote, e.Not(e.Not(kept))
    is_condition = claim.kind in (*YES_OR_NO, "count", "odds")
    for part in (claim.subject, *(claim.over or ())):
        value = e.Not(e.Not(part)) if is_condition and part is claim.subject else part
        blank = e.const(next(iter(part.type.among or ("",))) if part.type.kind is Kind.MEMBER else 0)
        yield part.place.quote, value if kept is e.TRUE else e.Conditional(kept, value, blank, type=value.type)


def defines(pair: Pair) -> Iterator[Measure]:
    """Those with no parameter, or with one that takes the members of a set. The rest count through their users."""
    first, second = ({_shape(each) for each in entries(book.source.written, "define")} for book in pair.books)
    sets = [each for each in pair.books[0].sets.values() if each.kind is Kind.MEMBER and each.size <= MOST_MEMBERS]
    for name, parameters in sorted(first & second):
        if not parameters and (measure := _read(pair, name, name)):
            yield measure
        members: dict[str, None] = {}
        for domain in sets if parameters == 1 else ():
            sample = _read(pair, "", f"{name}({domain.values[0]!r})")
            if sample and not pair.alike(*sample.exprs):
                members |= dict.fromkeys(map(str, domain))
        yield from filter(None, (_read(pair, f"{name}({each})", f"{name}({each!r})") for each in members))


def _shape(heading: str) -> tuple[str, int]:
    name, *parameters = re.findall(r"[^\s(),]+", heading)
    return name, len(parameters)


def _read(pair: Pair, name: str, text: str) -> Measure | None:
    try:
        one, other = (book.source.expression(text, name) for book in pair.books)
    except RulebookError:  # a collection, or a member that it does not take
        return None
    return Measure(name, (one, other), where_defined=name != text)


def looks_back(pair: Pair, measure: Measure) -> bool:
    nodes = (node for book, expr in zip(pair.books, measure.exprs, strict=True) for node in book.reach(expr))
    return any(isinstance(node, e.Ever | e.AtStart) for node in nodes)
