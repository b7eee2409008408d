"""Source for finding cells of variables and tables. A key is checked only where it may lie outside its domain."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any

from ...model.expressions import Hazard, Lookup, Read
from ...model.known import hole_told_apart
from ...model.tables import Table
from ...model.values import Domain, Key, Value, all_keys, key_count
from ...model.variables import Variable
from . import ranges as ranges
from .runtime import Lazy, fail
from .unit import Code, Scope, Unit, built, holder, joined

_MOST_LISTED = 2000  # a plain dictionary is quicker than a Lazy one, but has to be filled in advance


def all_fit(index: Sequence[Code], domains: Sequence[Domain]) -> bool:
    return all(ranges.fits(part.among, domain) for part, domain in zip(index, domains, strict=True))


def spelt(key: Key, domains: Sequence[Domain]) -> Key | None:
    parts = [domain.spelling(part) for part, domain in zip(key, domains, strict=True)]
    return None if None in parts else tuple(part for part in parts if part is not None)


def known_key(index: Sequence[Code]) -> Key | None:
    key = tuple(part.known for part in index if part.known is not None)
    return key if len(key) == len(index) else None


def checked(unit: Unit, find: Callable[[Key], Any], index: Sequence[Code], hazard: Callable[[Key], Hazard]) -> str:
    """Source for `find(index)`, which is undefined where that gives None."""
    alone = len(index) == 1

    def found(written: Any) -> Any:
        value = find(key := (written,) if alone else written)
        return fail(hazard(key)) if value is None else value

    return _subscript(unit.constant(Lazy(found)), index)


def _listed(unit: Unit, owner: Variable | Table, find: Callable[[Key], Any], index: Sequence[Code]) -> str:
    def fill() -> str:
        return unit.constant({key[0] if len(key) == 1 else key: find(key) for key in all_keys(owner.keys)})

    return _subscript(unit.once(("listed", owner), fill), index)


def _subscript(name: str, index: Sequence[Code]) -> str:
    return f"{name}[{index[0].text}]" if len(index) == 1 else f"{name}[({joined(index)})]"


def slot_of(unit: Unit, node: Read, index: Sequence[Code]) -> Code:
    variable = node.variable

    def find(key: Key) -> int | None:
        return unit.slot(variable, key)

    if (key := known_key(index)) is not None and (slot := find(key)) is not None:
        return unit.literal(slot)
    safe = all_fit(index, variable.keys)
    if safe and len(index) == 1 and isinstance(numbers := variable.keys[0].values, range):
        shift = unit.slots(variable).start - numbers.start
        return built(f"({index[0].text} + {unit.literal(shift).text})", index) if shift else index[0]
    if safe and key_count(variable.keys) <= _MOST_LISTED:
        return built(_listed(unit, variable, find, index), index)
    return built(checked(unit, find, index, unit.hazard(node.hazard, variable.name)), index, safe=safe)


def read(unit: Unit, node: Read, index: Sequence[Code], scope: Scope) -> Code:
    variable = node.variable
    if variable.name in unit.rulebook.readings:
        return unit.literal(unit.rulebook.readings[variable.name].chosen)
    slot = slot_of(unit, node, index)
    among = None if variable in scope.loose else variable.domain
    return built(f"{holder(variable, scope)}[{slot.text}]", [slot], among)


def look_up(unit: Unit, node: Lookup, index: Sequence[Code]) -> Code:
    table = node.table

    def find(key: Key) -> Value | None:
        spelling = spelt(key, table.keys)
        return None if spelling is None else table.get(spelling)

    def hazard(key: Key) -> Hazard:
        spelling = spelt(key, table.keys)
        if spelling is None:
            return unit.hazard(node.hazard, table.name)(key)
        return hole_told_apart(unit.rulebook.known, node.hazard, table, spelling)

    if (key := known_key(index)) is not None and (value := find(key)) is not None:
        return unit.literal(value)
    among, complete = unit.once(("contents", table), lambda: _contents(table))
    safe = complete and all_fit(index, table.keys)
    if safe and key_count(table.keys) <= _MOST_LISTED:
        return built(_listed(unit, table, find, index), index, among)
    return built(checked(unit, find, index, hazard), index, among, safe=safe)


def _contents(table: Table) -> tuple[Domain | None, bool]:
    """What a table's values lie among, and whether every key has one."""
    if not isinstance(table.cells, dict):
        return None, False  # worked out on demand, and too dear to go through
    if table.default is not None:
        return ranges.holding([*table.cells.values(), table.default]), not table.contested
    complete = len(table.cells) >= key_count(table.keys) and all(key in table.cells for key in all_keys(table.keys))
    return ranges.holding(table.cells.values()), complete


def snapshot(unit: Unit, variables: Iterable[Variable]) -> list[Code]:
    """Hashable values that, between them, hold every cell of the variables."""
    slots: dict[str, list[int]] = {}
    for variable in sorted(variables, key=lambda each: each.name):
        slots.setdefault(holder(variable, Scope()), []).extend(unit.slots(variable))
    return [Code(f"{unit.constant(itemgetter(*each))}({name})", cost=len(each)) for name, each in slots.items()]
