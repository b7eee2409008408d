"""Comparisons of tuples, as in the tie-break `(points[a], gold[a]) > (points[b], gold[b])`.

They become sums, not `and` and `or`, since Python works out every part of a tuple before it compares any.
"""

import ast
from collections.abc import Callable, Sequence

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr
from ....model.source import Place, mistake
from .. import scope as t

Check = Callable[[ast.expr], Expr]
Compare = Callable[[ast.cmpop, Expr, Expr, Place], Expr]


def compare_tuples(
    op: ast.cmpop, left: ast.expr, right: ast.expr, place: Place, check: Check, compare: Compare
) -> Expr:
    def parts(node: ast.expr) -> list[Expr]:
        if not (isinstance(node, ast.Tuple) and isinstance(left, ast.Tuple) and len(node.elts) == len(left.elts)):
            mend = "Write (a, b) > (c, d), or (a, b) in [(1, 2), (2, 1)]."
            raise mistake("A tuple can be compared only with another of the same length.", place, mend)
        return [t.single(check(each)) for each in node.elts]

    def total(terms: Sequence[Expr], signs: Sequence[int] = ()) -> Expr:
        return e.Add(tuple(terms), tuple(signs or [1] * len(terms)), type=NUMBER, place=place)

    def differences(other: ast.expr) -> Expr:
        return total([compare(ast.NotEq(), a, b, place) for a, b in zip(own, parts(other), strict=True)])

    own, zero = parts(left), e.const(0, place)
    if isinstance(op, ast.In | ast.NotIn):
        if not isinstance(right, ast.List | ast.Tuple | ast.Set) or not right.elts:
            raise mistake("A tuple can be sought only in a list of tuples.", place, "Write (a, b) in [(1, 2), (2, 1)].")
        matches = total([compare(ast.Eq(), differences(each), zero, place) for each in right.elts])
        return compare(ast.Gt() if isinstance(op, ast.In) else ast.Eq(), matches, zero, place)
    if isinstance(op, ast.Eq | ast.NotEq):
        return compare(op, differences(right), zero, place)
    leads = []  # each part outweighs all those after it
    for power, (a, b) in enumerate(reversed(list(zip(own, parts(right), strict=True)))):
        lead = total([compare(ast.Gt(), a, b, place), compare(ast.Lt(), a, b, place)], (1, -1))
        leads.append(e.Arithmetic("*", e.const(2**power, place), lead, type=NUMBER, place=place))
    return compare(op, total(leads[::-1]), zero, place)
