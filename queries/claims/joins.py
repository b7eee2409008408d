"""Index joins: a loop that looks for the rows with one value, as in `r.unit == c for r in setup`, goes to just those.

Asked for each of n cases, such a loop would cost n times the rows. The result has the same value as the original, and
is undefined in the same way, in every situation.
"""

from dataclasses import replace
from itertools import accumulate
from typing import Any

from ...model import expressions as e
from ...model.expressions import NUMBER, Expr
from ...model.tables import Table
from ...model.traversal import parts_of, rewritten, walk
from ...model.values import Domain, Key, Kind, Value

FEW_ROWS = 50


def with_joins(condition: Expr) -> Expr:
    return rewritten(condition, _joined, (e.Ever,))


def _joined(node: e.Node) -> e.Node:
    if isinstance(node, e.Generator) and (last := node.clauses[-1]).tests:
        return _narrowed(node, [part for test in last.tests for part in _parts(test, True)])
    if isinstance(node, e.Fold) and isinstance(loop := node.collection, e.Generator) and not loop.clauses[-1].tests:
        element = loop.element
        if node.op == "sum" and isinstance(element, e.Conditional) and getattr(element.otherwise, "value", None) == 0:
            element = element.test
        if (
            node.op in ("sum", "any", "all")
            and (fewer := _narrowed(loop, _parts(element, node.op != "all"))) is not loop
        ):
            return replace(node, collection=fewer)
    return node


def _parts(condition: Expr, holds: bool) -> list[tuple[Expr, bool]]:
    """What has to come out in which way, from left to right, for the condition to come out as `holds`."""
    if isinstance(condition, e.Not):
        return _parts(condition.operand, not holds)
    if isinstance(condition, e.Logic) and (condition.op == "and") == holds:
        return [each for part in condition.parts for each in _parts(part, holds)]
    return [(condition, holds)]


def _narrowed(loop: e.Generator, needs: list[tuple[Expr, bool]]) -> e.Generator:
    """Leaves out the rows at which an equality fails before anything can be undefined."""
    *outer, last = loop.clauses
    if not isinstance(last.collection, e.Members) or last.collection.domain.size < FEW_ROWS:
        return loop
    rows, guarded = last.collection.domain, set[Table]()

    def column(part: Expr) -> Table | None:
        is_cell = isinstance(part, e.Lookup) and [getattr(each, "name", None) for each in part.index] == [last.name]
        return part.table if is_cell and isinstance(part, e.Lookup) and not part.table.plain else None

    def is_safe(part: e.Node) -> bool:
        if isinstance(part, e.Lookup) and (table := column(part)):
            return table in guarded or all(table.get((row,)) is not None for row in rows)
        is_plain = isinstance(part, e.Const | e.Local | e.Compare | e.Not | e.Logic | e.Add)
        return isinstance(part, e.Defined) or (is_plain and all(map(is_safe, parts_of(part))))

    for part, holds in needs:
        if isinstance(part, e.Compare) and part.op == ("==" if holds else "!="):
            for cell, wanted in ((part.left, part.right), (part.right, part.left)):
                is_outer = not any(isinstance(each, e.Local) and each.name == last.name for each in walk(wanted))
                if is_outer and (table := column(cell)) and is_safe(cell):
                    found = _rows_with(table, rows, wanted, last.collection)
                    return replace(loop, clauses=(*outer, replace(last, collection=found)))
        if not is_safe(part):
            break
        if holds and isinstance(part, e.Defined) and (table := column(part.operand)):
            guarded.add(table)
    return loop


def _rows_with(table: Table, rows: Domain, wanted: Expr, every: Expr) -> Expr:
    """All rows where the wanted value is undefined, so that the loop meets that as it would have."""
    groups: dict[Value, list[Value]] = {}
    for row in rows:
        if (value := table.get((row,))) is not None:
            groups.setdefault(value, []).append(row)
    if not groups:
        return every
    values, ends = Domain(tuple(groups)), list(accumulate(map(len, groups.values()), initial=0))

    def lookup(index: Expr, keys: Domain, cells: list[Any], type: e.Type) -> Expr:
        filled: dict[Key, Value] = {(key,): cell for key, cell in zip(keys, cells, strict=True)}
        return e.Lookup((index,), Table("index", (keys,), type.kind, filled), type=type)

    start, stop = (lookup(wanted, values, each, NUMBER) for each in (ends[:-1], ends[1:]))
    at, in_order = e.Local("place in the index", type=NUMBER), [row for group in groups.values() for row in group]
    row_at = lookup(at, Domain(range(ends[-1])), in_order, replace(every.type, many=False))
    places = e.Counting(start, stop, type=e.Type(Kind.NUMBER, many=True))
    some = e.Generator((e.Clause(at.name, places),), row_at, type=every.type)
    found = e.Conditional(e.Within(wanted, e.members(values)), some, e.Listed((), type=every.type), type=every.type)
    return e.Conditional(e.Defined(wanted), found, every, type=every.type)
