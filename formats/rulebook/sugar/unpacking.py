"""A loop over several names, as in `for a, b in pairs(Player)`: a loop over the tuples, and one round for each name."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr
from ....model.source import Place, mistake
from ....model.tables import Table
from ....model.traversal import locals_read
from ....model.values import Domain, plural
from .. import scope as t
from .bundles import bundles_in, each_bundle, item_at

Rounds = list[tuple[str, Expr]]  # loops within one another: a name, and what it runs over
_MEND = "Write [(1, 2), (2, 1)] or pairs(Set); or for every combination, `for a in A for b in B`."


def unpacked(
    names: Sequence[str], over: ast.expr, check: Callable[[ast.expr], Expr], hold: Callable[[Expr], Expr], place: Place
) -> Rounds:
    """`hold` is given each value of a written list, for a loop whose body could change it."""
    handle = f"the {' and '.join(names)}"
    if (
        isinstance(over, ast.List | ast.Tuple)
        and over.elts
        and all(isinstance(n, ast.Tuple | ast.List) for n in over.elts)
    ):
        written = [[check(each) for each in row.elts] for row in over.elts if isinstance(row, ast.Tuple | ast.List)]
        return _by_rows(handle, names, written, hold, place)
    whole = collection = t.collection(check(over))
    while isinstance(whole, e.Call) and not whole.arguments:
        whole = whole.definition.body
    if isinstance(whole, e.Listed) and whole.items and all(isinstance(row, e.Listed) for row in whole.items):
        return _by_rows(handle, names, [row.items for row in whole.items if isinstance(row, e.Listed)], hold, place)
    if collection.type.nested or (bundles := bundles_in(collection.type)) is None:
        raise mistake(f"`{collection.place.quote}` does not hold tuples to take {len(names)} names from.", place, _MEND)
    _check_lengths(names, [len(each.items) for each in each_bundle(bundles)], place)
    one = e.Local(handle, type=collection.type.item)
    return [(handle, collection), *((name, _just(item_at(one, at))) for at, name in enumerate(names))]


def _check_lengths(names: Sequence[str], lengths: Sequence[int], place: Place) -> None:
    if (odd := next((each for each in lengths if each != len(names)), None)) is not None:
        message = f"This loop takes {len(names)} names, but one of these tuples has {odd} {plural('value', odd)}."
        raise mistake(message, place, "Give each name a value in every tuple.")


def _just(value: Expr) -> Expr:
    return e.Listed((value,), type=value.type.collected)


def _by_rows(
    handle: str, names: Sequence[str], rows: Sequence[Sequence[Expr]], hold: Callable[[Expr], Expr], place: Place
) -> Rounds:
    _check_lengths(names, [len(row) for row in rows], place)
    numbers, row_number = Domain(range(len(rows))), e.Local(handle, type=NUMBER)
    rounds: Rounds = [(handle, e.members(numbers))]
    for name, column in zip(names, zip(*rows, strict=True), strict=True):
        t.alike([t.single(each) for each in column], place)
        kind = t.joined([each.type for each in column])
        if clash := next((n for each in column for n in locals_read(each) if n in names), None):
            raise mistake(f"{clash} is used in this list, so it cannot be a name of the loop.", place, "Rename it.")
        if all(isinstance(each, e.Const) and not isinstance(each.value, Fraction) for each in column):
            table = Table("", (numbers,), kind.kind, {(at,): each.value for at, each in enumerate(column)})
            value: Expr = e.Lookup((row_number,), table, type=kind)
        else:
            value = _chosen(row_number, [each if isinstance(each, e.Const) else hold(each) for each in column], 0)
        rounds.append((name, _just(replace(value, type=kind))))
    return rounds


def _chosen(number: Expr, values: Sequence[Expr], first: int) -> Expr:
    """By halves, so that a long list is no deep expression."""
    if len(values) == 1:
        return values[0]
    half, kind = len(values) // 2, t.joined([each.type for each in values])
    low, high = _chosen(number, values[:half], first), _chosen(number, values[half:], first + half)
    return e.Conditional(e.Compare("<", number, e.const(first + half)), low, high, type=kind)
