"""A table's declared checks: what its rows and columns add up to, and those that never fall or never rise."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from ...model.findings import Finding
from ...model.source import Place
from ...model.tables import Table, Trend, cell_places
from ...model.values import Key, Number, all_keys, show, tidy


def broken_promises(table: Table) -> Iterator[Finding]:
    if table.row_sum is None and table.column_sum is None and not table.trends:
        return
    places = cell_places(table)
    if table.row_sum is not None:
        yield from _wrong_sums(table, "row", len(table.keys) - 1, table.row_sum, places)
    if table.column_sum is not None:
        yield from _wrong_sums(table, "column", 0, table.column_sum, places)
    for trend in table.trends:
        yield from _turns(table, trend, places)


def _lines(table: Table, along: int) -> Iterator[tuple[tuple[str, ...], list[Key]]]:
    """The cells that differ in one key only, under the names of their other keys."""
    for others in all_keys([*table.keys[:along], *table.keys[along + 1 :]]):
        keys = [(*others[:along], value, *others[along:]) for value in table.keys[along]]
        owed = [key for key in keys if not (table.symmetric and key[0] == key[1] and table.get(key) is None)]
        yield tuple(map(show, others)), owed


def _amounts(table: Table, keys: list[Key]) -> list[tuple[Key, Number]]:
    return [(key, tidy(value)) for key in keys if isinstance(value := table.get(key), int | Fraction)]


def _title(table: Table, line: str, names: tuple[str, ...]) -> str:
    return f"The {line} {', '.join(names)} of the table {table.name}" if names else f"The table {table.name}"


def _wrong_sums(table: Table, line: str, along: int, wanted: int, places: dict[Key, Place]) -> Iterator[Finding]:
    for names, keys in _lines(table, along):
        amounts = [amount for _, amount in _amounts(table, keys)]
        if len(amounts) == len(keys) and sum(amounts) != wanted:  # a cell without a value has its own finding
            place = next((places[key] for key in keys if key in places), table.place)
            message = f"{_title(table, line, names)} adds up to {sum(amounts)}, not {wanted}."
            advice = f"Its cells are {abs(sum(amounts) - wanted)} {'over' if sum(amounts) > wanted else 'short'}."
            yield Finding("total", message, place, subjects=(table.name, *names), advice=advice)


def _turns(table: Table, trend: Trend, places: dict[Key, Place]) -> Iterator[Finding]:
    line, verb = "row" if trend.along else "column", "falls" if trend.sign > 0 else "rises"
    for names, keys in _lines(table, trend.along):
        ranks = _amounts(table, keys)
        if order := table.order:
            ranks = [(key, order.position(value) or 0) for key in keys if (value := table.get(key)) is not None]
        turns = [(before, after) for (before, old), (after, new) in pairwise(ranks) if (new - old) * trend.sign < 0]
        if turns:
            old_cell, new_cell = (f"{show(table.get(key) or 0)} at {show(key[trend.along])}" for key in turns[0])
            message = f"{_title(table, line, names)} {verb} from {old_cell} to {new_cell}"
            message += f", the first of {len(turns)} {verb}." if len(turns) > 1 else "."
            key = turns[0][1]
            place, subjects = places.get(key, table.place), (table.name, *names, show(key[trend.along]))
            yield Finding("trend", message, place, subjects=subjects, advice="Check both cells.")
