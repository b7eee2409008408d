"""Roll tables, charts and grids as a rulebook's tables."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ...model.tables import Table
from ...model.values import Domain, Value, show
from ..bare.files import Part
from ..common.fields import as_whole
from ..common.yaml_writer import OneLine
from ..sheets.numbers import ends, is_dash
from .domains import Domains
from .entries import Entry, Sketch


def add_table(sketch: Sketch, domains: Domains, part: Part, table: Table, source: dict[str, object]) -> None:
    """The last key of a bare table with several columns of values is their headings."""
    has_columns = len(table.keys) > 1 and table.keys[-1].name == "Column"
    keys = [_key(domains, domain) for domain in table.keys[: len(table.keys) - has_columns]]
    slips = {each.place.quote for each in part.slips}
    if part.kind != "chart" and not any(each.kind == "chart" for each in part.read) and has_columns:
        for heading in map(show, table.keys[-1]):
            values = [show(row.value) for row in table.rows if row.key[-1] == heading]
            _add(sketch, domains, f"{table.name} {heading}", keys, source | {"column": heading}, values, slips)
        return
    if has_columns:
        headings = list(map(show, table.keys[-1]))
        is_odds = any(":" in each for each in headings)
        across = domains.set_of("Odds" if is_odds else f"{table.name} column", headings, {})
        keys.append((across.name, across))
    values = _in_order(table) if has_columns else [show(row.value) for row in table.rows]
    trend = _trend(table, values) if has_columns and len(keys) == 2 else None
    entry = _add(sketch, domains, table.name, keys, source | ({"never_falls": trend} if trend else {}), values, slips)
    if trend:
        entry.comment = (
            "Nearly all cells bear out `never_falls`. Results go by the order of their set, which is a guess."
        )


def _key(domains: Domains, domain: Domain) -> tuple[str, Entry | None]:
    if isinstance(domain.values, range):
        low, high = ends(domain)
        return f"d{high}" if low == 1 and high in (4, 6, 8, 10, 12, 20, 100) else f"{low}..{high}", None
    entry = domains.set_of(domain.name or "Row", list(map(show, domain)), {})
    return entry.name, entry


def _add(
    sketch: Sketch,
    domains: Domains,
    name: str,
    keys: Sequence[tuple[str, Entry | None]],
    fields: dict[str, object],
    values: Sequence[str],
    slips: set[str],
) -> Entry:
    said = Counter(value for value in values if value not in slips)
    numbers = [value for value in said if not is_dash(value)]
    results = None
    if all(as_whole(value) is not None for value in numbers):
        fields = fields | ({"default": 0} if len(numbers) < len(said) else {})
    else:
        results = domains.set_of("Result", list(said), said)
        fields = fields | {"type": results.name}
    needs = [results, *(entry for _, entry in keys)]
    heading = f"[{', '.join(key for key, _ in keys)}]"
    return sketch.add("tables", sketch.fresh(name, f"{name} table"), OneLine(fields), *needs, keys=heading)


def _in_order(table: Table) -> list[str]:
    """Its results, from those that stand to the top left to those at the bottom right."""
    spots: dict[str, list[float]] = {}
    for key, value in table.cells.items():
        spot = sum((domain.position(part) or 0) / domain.size for part, domain in zip(key, table.keys, strict=True))
        spots.setdefault(show(value), []).append(spot)
    ordered = sorted(
        spots, key=lambda value: (sorted(spots[value])[len(spots[value]) // 2], sum(spots[value]) / len(spots[value]))
    )
    return [*ordered, *(show(row.value) for row in table.rows)]


def _trend(table: Table, values: Sequence[str]) -> str | None:
    """The directions in which nearly no result is less than the one before."""
    is_numbered = all(as_whole(value) is not None for value in values)
    rank = {value: as_whole(value) or 0 if is_numbered else -n for n, value in enumerate(reversed(values))}
    rows = [[table.cells.get((row, column)) for column in table.keys[1]] for row in table.keys[0]]

    def rises(lines: Iterable[Sequence[Value | None]]) -> bool:
        steps = [rank[show(a)] - rank[show(b)] for line in lines for a, b in pairwise(line) if a and b]
        return sum(step > 0 for step in steps) * 10 <= len(steps) > 5 and any(step < 0 for step in steps)

    if not isinstance(table.keys[0].values, range):
        return None
    down, across = rises(zip(*rows, strict=True)), rises(rows) and all(show(c)[:1].isdigit() for c in table.keys[1])
    return "both" if down and across else "down" if down else "across" if across else None
