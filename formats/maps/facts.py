"""What a map says of its spaces or borders in words, as tables of numbers, truths or names."""

from collections.abc import Mapping, Sequence

from ...model.values import Domain, Key
from ..sheets.cells import Cell, Origin
from .draft import MapDraft, Named
from .lists import add_tables, table_name


def add_facts(
    facts: Mapping[str, Sequence[tuple[Key, Named]]], keys: tuple[Domain, ...], draft: MapDraft, prefix: str = ""
) -> None:
    origin = Origin(draft.file, prefix=None, typed=True)
    columns: dict[str, list[tuple[Key, Cell]]] = {}
    for heading, entries in facts.items():
        if name := table_name(heading):
            cells = ((key, Cell(text, 0, 0, place.line, origin, start=place.column)) for key, (text, place) in entries)
            columns.setdefault(prefix + name, []).extend(cells)
    add_tables(columns, keys, draft, mixed=True)
