"""A table's rows as they are written, in the rulebook or in a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ....model.findings import Finding
from ....model.source import Place
from ....model.tables import Row, Span
from ....model.tiling import Tiling
from ....model.values import Domain, Key
from ...common.tree import Items, Pairs, Text, Tree, to_plain
from ..names import Heading, Names

Written = tuple[tuple[Span, ...], Text | Items]


@dataclass
class FileRows:
    written: list[Written] = field(default_factory=list)  # spelt as the rulebook would
    blanks: list[Row] = field(default_factory=list)
    unreadable: dict[Key, Finding] = field(default_factory=dict)  # no `default` may stand in for these
    barred: dict[Key, Place] = field(default_factory=dict)  # nor for these, which say that there is no value


def is_drawn(found: Mapping[str, Tree]) -> bool:
    return "rows" in found and not isinstance(found["rows"], Pairs) and to_plain(found["rows"]) not in ("", [])


def drawn_on(heading: Heading, names: Names) -> Tiling | None:
    """The grid, if the keys suit a map of it: [Space], or for its sides [Space, Space] or [Space, Direction]."""
    if names.board is None or (tiling := names.board.tiling) is None or heading.keys[0] != names.board.spaces:
        return None
    rest = heading.keys[1:]
    return tiling if rest in ((), heading.keys[:1], (Domain(tiling.directions),)) else None
