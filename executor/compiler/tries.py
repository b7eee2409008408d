"""A test of each item of a picked bundle in turn, as a trie: bundles that begin alike fail together."""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from ...model import expressions as e
from ...model.traversal import parts_of, walk
from ...model.values import Domain, Value


class Trie(NamedTuple):
    """Its nodes are in breadth-first order, which is that of the domain too. The first is the root."""

    test: e.Expr
    place: str  # the name by which the test knows which item is meant
    first_children: list[int]  # and then the number of nodes
    depths: list[int]
    samples: list[Value]  # some bundle that begins so
    wholes: list[Value | None]  # the one that is just that


def trie_of(test: e.Expr, is_pick: Callable[[e.Expr], bool], domain: Domain) -> Trie | None:
    """For `all(... for at in range(size[pick]))`, where the pick is read only as `table[pick, at]`."""
    match test:
        case e.Fold("all", e.Generator([e.Clause(place, e.Counting(e.Const(0), e.Lookup([key], sizes)), ())], each)):
            if not is_pick(key):
                return None
        case _:
            return None
    nodes = list(walk(each))
    reads = [node for node in nodes if isinstance(node, e.Lookup) and any(map(is_pick, node.index))]
    others = (part for node in nodes if all(node is not read for read in reads) for part in parts_of(node))
    is_by_place = (len(r.index) == 2 and isinstance(at := r.index[1], e.Local) and at.name == place for r in reads)
    if not all(is_by_place) or any(isinstance(part, e.Expr) and is_pick(part) for part in others):
        return None
    wholes: dict[tuple[object, ...], Value] = {}
    for value in domain:
        if not isinstance(size := sizes.cells.get((value,)), int):
            return None
        wholes[tuple(tuple(read.table.cells.get((value, at)) for read in reads) for at in range(size))] = value
    samples = {items[:size]: value for items, value in reversed(wholes.items()) for size in range(len(items) + 1)}
    children: dict[tuple[object, ...], dict[tuple[object, ...], None]] = {prefix: {} for prefix in samples}
    for items in wholes:
        for size in range(len(items)):
            children[items[:size]][items[: size + 1]] = None
    order: list[tuple[object, ...]] = [()]
    for prefix in order:  # grows as it is read
        order += children[prefix]
    if [wholes[prefix] for prefix in order if prefix in wholes] != list(domain):
        return None
    first_children = list(accumulate((len(children[prefix]) for prefix in order), initial=1))
    return Trie(
        each, place, first_children, [*map(len, order)], [*map(samples.__getitem__, order)], [*map(wholes.get, order)]
    )
