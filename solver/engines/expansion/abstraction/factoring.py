"""Factoring: the score, lowered with one variable for how each space looks, then cut into parts and tabulated."""

from collections.abc import Mapping, Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from .....model.expressions import Expr
from .....model.interpreter import Values
from .....model.limits import Budget
from .....model.rulebook import Rulebook
from .....model.values import Cell, Value
from ....terms.columns import columns
from ....terms.context import Context
from ....terms.lowering import Lowering
from ....terms.term import Op, Term, below, evaluate, variables_of
from ...region.switches import summands
from .conditions import unsuited
from .scoring import HELD, UNTOUCHED, LookFactor, Scoring, WeightFactor

Look = Mapping[Cell, Value]  # the cells of one space that the score reads
Numbers = NDArray[np.int64]
Weighted = list[tuple[int, Term]]

_MOST_SPACES = 16  # in one grid
_MOST_CELLS = 2_000_000
_FEW_SPACES = 8
_LARGEST = 1 << 31


def factored(
    rulebook: Rulebook, score: Expr, start: Values, looks: Mapping[int, Sequence[Look]], budget: Budget
) -> Scoring:
    context = Context(rulebook, budget)
    terms, coding = context.terms, context.coding
    at_start = {cell: coding.const(value) for cell, value in start.items()}
    cells, spaces = dict(at_start), {}
    for space, options in looks.items():
        look = terms.variable(f"look {space}", 0, len(options) - 1)
        spaces[look] = space
        for cell in options[UNTOUCHED]:
            cells[cell] = coding.ratios.whole(terms.case(look, [coding.const(each[cell]).top for each in options]))
    value, undefinedness = Lowering(context, cells, Lowering(context, at_start)).lower(score, {})
    if not value.is_whole or any(max(-t.low, t.high) >= _LARGEST for t in below([value.top, undefinedness.happens])):
        raise unsuited("the score has fractions or very large numbers in it")
    if any(_grid([(1, way)], spaces).points.any() for way in undefinedness.first.values()):
        raise unsuited("the score can be undefined")
    return _cut(value.top, spaces, budget)


def _cut(total: Term, spaces: Mapping[Term, int], budget: Budget) -> Scoring:
    if total.is_const:
        return Scoring(total.low, [])
    weighted, constant = summands(total)
    parts: list[LookFactor | WeightFactor] = []
    groups: dict[int, Weighted] = {}
    for weight, term in sorted(weighted, key=lambda each: -each[1].support.bit_count()):
        if term.support.bit_count() > _FEW_SPACES and (count := _count(weight, term, spaces)):
            parts.append(count)
        else:
            wider = next((support for support in groups if not term.support & ~support), term.support)
            groups.setdefault(wider, []).append((weight, term))
    for group in groups.values():
        budget.spend(300)
        parts.append(_grid(group, spaces))
    return Scoring(constant, parts)


def _grid(weighted: Weighted, spaces: Mapping[Term, int]) -> LookFactor:
    looks = variables_of(*(term for _, term in weighted))
    shape = [look.high + 1 for look in looks]
    if len(shape) > _MOST_SPACES or prod(shape) > _MOST_CELLS:
        raise unsuited(f"one part of the score depends on {len(shape)} spaces at once")
    values = columns(
        [term for _, term in weighted], dict(zip(looks, np.indices(shape, sparse=True), strict=True)), np.int64
    )
    points = sum((weight * values[term] for weight, term in weighted), np.zeros(shape, np.int64))
    return LookFactor(tuple(spaces[look] for look in looks), points)


def _count(weight: int, term: Term, spaces: Mapping[Term, int]) -> WeightFactor | None:
    """The part as a function of one sum over the taken spaces, if it is one."""
    sums = (each for each in below([term]) if each.op is Op.SUM and each.support == term.support)
    for total in sums:
        separable = all(part.support.bit_count() == 1 for part in total.parts)
        if separable and total.high - total.low < _MOST_CELLS and not _sees_past(term, total):
            points = weight * columns([term], {total: np.arange(total.low, total.high + 1)}, np.int64)[term]
            return _as_count(total, points, spaces)
    return None


def _sees_past(term: Term, inner: Term) -> bool:
    return any(each.op is Op.VAR for each in below([term], {inner}))


def _as_count(total: Term, points: Numbers, spaces: Mapping[Term, int]) -> WeightFactor | None:
    """A bound takes an altered space for a held one, which is safe only where holding it cannot lower the points."""
    untouched, weights = evaluate(total, {}), {}
    for look in variables_of(total):
        changes = [evaluate(total, {look: value}) - untouched for value in range(look.high + 1)]
        altered = changes[HELD + 1 :]
        if any(altered) or (altered and (np.diff(points) * changes[HELD] < 0).any()):
            return None
        weights[spaces[look]] = changes[HELD]
    listed = points.tolist()
    return WeightFactor(weights, lambda gained: listed[min(max(untouched + gained - total.low, 0), len(listed) - 1)])
