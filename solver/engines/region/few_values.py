"""Boolean re-encoding of a choice with a few values, so that most of what reads it reads one switch."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...terms.factory import Terms
from ...terms.term import Term, below, evaluate_all

_MOST_VALUES = 32
_MOST_KINDS = 4  # of value, for a choice that is no space's own


class Restated(NamedTuple):
    terms: dict[Term, Term]  # for the variable, and for each view of it
    rules: list[Term]


def views_of(roots: Sequence[Term]) -> Mapping[Term, list[Term]]:
    """For each variable with a few values, but more than two, the largest terms that read nothing else."""
    everything = below(roots)
    variables = {term.support: term for term in everything if not term.parts and term.support}
    inner = (part for term in everything if term.support.bit_count() > 1 for part in term.parts)
    views: dict[Term, list[Term]] = {}
    for view in dict.fromkeys([*roots, *inner]):
        variable = variables.get(view.support)
        if variable and not variable.is_truth and variable.high - variable.low < _MOST_VALUES:
            views.setdefault(variable, []).append(view)
    return views


def restated(
    terms: Terms, variable: Term, views: Sequence[Term], rules: Iterable[Term], space: Term | None
) -> Restated | None:
    """`space` is the view that says whether the variable's own space is taken, and `rules` are those that must hold.

    Values that no view tells apart are one kind. One switch says whether the space is taken, and so picks the first
    kind on that side. Each further kind has a switch of its own.
    """
    rules = list(rules)
    kinds: dict[tuple[int, ...], int] = {}
    for value in range(variable.low, variable.high + 1):
        if all(evaluate_all(rules, {variable: value})):
            kinds.setdefault(tuple(evaluate_all(views, {variable: value})), value)
    if not kinds or (space is None and len(kinds) > _MOST_KINDS):
        return None
    rows = [dict(zip((*views, variable), (*seen, value), strict=True)) for seen, value in kinds.items()]
    sides = [side for taken in (0, 1) if (side := [row for row in rows if (row[space] if space else 0) == taken])]
    switch = terms.variable("space", 0, len(sides) - 1)
    weighted, demands = [], []
    for (first, *others), is_on in zip(sides, (terms.not_(switch), switch), strict=False):
        further = [terms.variable("kind") for _ in others]
        weighted += [(first, terms.minus(is_on, terms.sum(further))), *zip(others, further, strict=True)]
        demands.append(terms.at_most(terms.minus(terms.sum(further), is_on), 0))
    return Restated({view: terms.weighted((row[view], on) for row, on in weighted) for view in rows[0]}, demands)
