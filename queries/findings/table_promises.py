"""A table's declared checks: what its rows and columns add up to, and columns that never fall."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from ...model.findings import Finding
from ...model.source import Place
from ...model.tables import Table, covered
from ...model.values import Key, Number, all_keys, show, tidy


def broken_promises(table: Table) -> Iterator[Finding]:
    if table.row_sum is None and table.column_sum is None and not table.never_falls:
        return
    places = {key: row.place for row in table.rows for key in covered(row, table.keys)}
    if table.row_sum is not None:
        yield from _wrong_sums(table, "row", len(table.keys) - 1, table.row_sum, places)
    if table.column_sum is not None:
        yield from _wrong_sums(table, "column", 0, table.column_sum, places)
    if table.never_falls:
        yield from _falls(table, places)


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


def _falls(table: Table, places: dict[Key, Place]) -> Iterator[Finding]:
    for names, keys in _lines(table, 0):
        falls = [(before, after) for before, after in pairwise(_amounts(table, keys)) if after[1] < before[1]]
        if falls:
            (above, high), (key, low) = falls[0]
            message = (
                f"{_title(table, 'column', names)} falls from {high} at {show(above[0])} to {low} at {show(key[0])}"
            )
            message += f", the first of {len(falls)} falls." if len(falls) > 1 else "."
            place, subjects = places.get(key, table.place), (table.name, *names, show(key[0]))
            yield Finding("trend", message, place, subjects=subjects, advice="Check both cells.")
