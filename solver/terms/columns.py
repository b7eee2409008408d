"""Vectorised evaluation: the twin of `term.meaning` on NumPy arrays, for many cases at once.

A column may have any shape that broadcasts with the others. `kind` has to hold every number that is met on the way,
which `object` always does. A truth may come in, and come out, as booleans.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, assert_never

import numpy as np

from .term import Op, Term, below

Column = Any  # a NumPy array, or one number that stands for a whole column


def columns(roots: Iterable[Term], given: Mapping[Term, Column], kind: Any) -> dict[Term, Column]:
    """The roots and all below them, down to the given terms, which take in every variable. Truths are booleans."""
    made = dict(given)
    for term in below(roots, given):
        made[term] = np.asarray(
            column(term, [made[part] for part in term.parts], kind), bool if term.is_truth else kind
        )
    return made


def column(term: Term, parts: Sequence[Column], kind: Any) -> Column:
    """One operation, on the columns of its parts."""
    op = term.op
    match op:
        case Op.AND:
            return reduce(np.minimum, parts)
        case Op.OR:
            return reduce(np.maximum, parts)
        case Op.NOT:
            return np.logical_not(parts[0])
        case Op.AT_MOST:
            return parts[0] <= term.data
        case Op.EQUALS:
            return parts[0] == term.data
        case Op.GLOBAL:
            return term.data.column(parts, kind)
    numbers = [np.asarray(part, kind) for part in parts]
    match op:
        case Op.SUM:
            weighted = (
                part if weight == 1 else weight * part for weight, part in zip(term.data[0], numbers, strict=True)
            )
            return sum(weighted, term.data[1])
        case Op.IF:
            return np.where(parts[0], numbers[1], numbers[2])
        case Op.CASE:
            index, options = np.asarray(parts[0] - np.asarray(term.parts[0].low, kind), np.intp), term.parts[1:]
            chosen = np.array([option.low for option in options], kind)[index]
            for at in (at for at, option in enumerate(options) if not option.is_const):
                chosen = np.where(index == at, numbers[1 + at], chosen)
            return chosen
        case Op.MAX:
            return reduce(np.maximum, numbers)
        case Op.TIMES:
            return numbers[0] * numbers[1]
        case Op.QUOTIENT:
            return numbers[0] // numbers[1]
        case Op.REMAINDER:
            return numbers[0] % numbers[1]
        case Op.CONST:
            return term.low
        case Op.VAR:
            raise KeyError(term)
    assert_never(op)
