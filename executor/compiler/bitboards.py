"""A fold over runs of spaces, each tested space by space, as shifts of one word that has a bit for each space."""

from dataclasses import replace
from typing import NamedTuple

from ...model import expressions as e
from ...model.traversal import free_locals
from ...model.values import Bundle, Domain, Value

_BITS = 64
_MOST_SHAPES = 24


class Pattern(NamedTuple):
    """`op(within(test for name in run) for run in runs)`"""

    within: e.FoldOp
    name: str
    test: e.Expr
    spaces: Domain
    runs: int
    shapes: dict[tuple[int, ...], int]  # the distances from a run's first bit to each other, and a bit for each start


def nested(fold: e.Fold) -> e.Fold:
    """The same fold, with its last loop as a fold of its own, if that one has a pattern."""
    items = fold.collection
    if isinstance(items, e.Generator) and len(items.clauses) > 1:
        inner = replace(fold, collection=replace(items, clauses=items.clauses[-1:]))
        if pattern_of(inner):
            outer = e.Generator(items.clauses[:-1], inner, type=inner.type.collected)
            return replace(fold, collection=outer)
    return fold


def pattern_of(fold: e.Fold) -> Pattern | None:
    match fold:
        case e.Fold(
            "any" | "all" | "sum",
            e.Generator(
                [e.Clause(run, e.Members(runs), ())],
                e.Fold(
                    "any" | "all" as within,
                    e.Generator([e.Clause(name, e.Call(definition, [e.Local(handle)]), ())], test),
                ),
            ),
        ) if handle == run != name and definition.parameters == (Bundle.HANDLE,) and run not in free_locals(test):
            bundles = [each for each in runs if isinstance(each, Bundle)]
        case _:
            return None
    if within == fold.op or (spaces := bundles[0].of).size > _BITS or 2 * len(bundles) < spaces.size:
        return None
    shapes: dict[tuple[int, ...], int] = {}
    for first, *rest in (_bits(each.items, spaces) for each in bundles if each.items):
        shape = tuple(bit - first for bit in rest)
        shapes[shape] = shapes.get(shape, 0) | 1 << first
    if len(shapes) > _MOST_SHAPES or sum(map(int.bit_count, shapes.values())) < len(bundles):
        return None
    signed = {shape: starts - (starts >> _BITS - 1 << _BITS) for shape, starts in shapes.items()}
    return Pattern(within, name, test, spaces, len(bundles), signed)


def _bits(items: tuple[Value, ...], spaces: Domain) -> list[int]:
    return sorted({spaces.position(each) or 0 for each in items})
