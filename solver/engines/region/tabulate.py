"""Tabulation by counts: works out a term over switches for every case at once.

A term seldom tells all its switches apart: it reads only some counts of them, such as the lands taken from each rival.
These counts are packed as the digits of one weighted total, and the term is worked out for each total that can occur.
"""

from collections.abc import Iterable
from functools import reduce
from typing import TypeAlias

import numpy as np

from ...terms.columns import Column, column
from ...terms.term import Op, Term, below
from .problem import TooLarge

_MOST_CASES = 70_000

Count: TypeAlias = tuple[tuple[Term, int], ...]


def tabulate(term: Term) -> tuple[dict[Term, int], dict[int, int]]:
    """A weight for each switch, and the term's value for each total weight of the switches that are on."""
    steps = _steps(term)
    weights: dict[Term, int] = {}
    digits: dict[Count, tuple[int, int, int]] = {}
    place, least_total = 1, 0
    for count in dict.fromkeys(map(_count_in, steps)):
        least, base = sum(min(weight, 0) for _, weight in count), sum(abs(weight) for _, weight in count) + 1
        digits[count] = place, base, least
        for switch, weight in count:
            weights[switch] = weights.get(switch, 0) + weight * place
        least_total += least * place
        place *= base
    totals = _totals(weights.values())
    packed = np.array(totals, object) - least_total
    counts = {count: packed // place % base + least for count, (place, base, least) in digits.items()}
    columns: dict[Term, Column] = {}
    for step in steps:
        columns[step] = _column(step, counts[_count_in(step)], columns)
    return weights, dict(zip(totals, columns[term].tolist(), strict=True))


def _steps(term: Term) -> list[Term]:
    """The terms that need a column of their own, parts first."""
    needed = {term}
    for step in reversed(below([term])):
        if step in needed:
            needed.update(part for part in step.parts if not _is_counted(part, step))
    return sorted(needed, key=lambda step: step.number)


def _totals(weights: Iterable[int]) -> list[int]:
    totals = {0}
    for weight in weights:
        totals |= {total + weight for total in totals}
        if len(totals) > _MOST_CASES:
            raise TooLarge
    return list(totals)


def _is_counted(part: Term, whole: Term) -> bool:
    switch = part.parts[0] if part.op is Op.NOT and whole.op is not Op.SUM else part
    return switch.op is Op.VAR and whole.op in (Op.SUM, Op.AND, Op.OR)


def _count_in(term: Term) -> Count:
    """The switches that a term only adds up, with their weights. A negated one has weight -1."""
    if term.op is Op.VAR:
        return ((term, 1),)
    weights = term.data[0] if term.op is Op.SUM else [1] * len(term.parts)
    return tuple(
        (part.parts[0], -weight) if part.op is Op.NOT else (part, weight)
        for part, weight in zip(term.parts, weights, strict=True)
        if _is_counted(part, term)
    )


def _column(term: Term, count: Column, columns: dict[Term, Column]) -> Column:
    parts = [columns[part] for part in term.parts if not _is_counted(part, term)]
    match term.op:
        case Op.VAR:
            return count
        case Op.SUM:
            weighted = zip(term.data[0], term.parts, strict=True)
            others = (weight * columns[part] for weight, part in weighted if not _is_counted(part, term))
            return reduce(np.add, others, count + term.data[1])
        case Op.AND:
            all_on = sum(weight > 0 for _, weight in _count_in(term))
            return reduce(np.minimum, parts, _as_numbers(count == all_on))
        case Op.OR:
            all_off = -sum(weight < 0 for _, weight in _count_in(term))
            return reduce(np.maximum, parts, _as_numbers(count > all_off))
    return _as_numbers(np.broadcast_to(np.asarray(column(term, parts, object), object), len(count)))


def _as_numbers(values: Column) -> Column:
    """Python's own integers, which cannot overflow."""
    return values.astype(object) + 0
