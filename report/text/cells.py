"""Many cells at once, such as a whole board, in a few lines."""

from collections.abc import Iterator, Mapping

from ...model.values import Cell, Key, Value, show
from .terminal import paragraph, paragraphs
from .words import show_cells

_FEW = 4
_GLUE = "\N{NO-BREAK SPACE}"


def cell_lines(lead: str, cells: Mapping[Cell, Value], indent: int = 0) -> Iterator[str]:
    """`lead` and the names with few cells come first, and then a line for each other name, grouped by value."""
    names: dict[str, dict[Key, Value]] = {}
    for (name, key), value in cells.items():
        names.setdefault(name, {})[key] = value
    few = [_glued(show_cells({cell: value})) for cell, value in cells.items() if len(names[cell[0]]) <= _FEW]
    many = [_grouped(name, own) for name, own in names.items() if len(own) > _FEW]
    first = ", ".join(few) if few or len(many) != 1 else many.pop()
    lines = paragraph(f"{lead} {first}", indent, 4) + paragraphs(many, indent + 2, 2)
    return (line.replace(_GLUE, " ") for line in lines)


def _grouped(name: str, cells: Mapping[Key, Value]) -> str:
    groups: dict[Value, list[str]] = {}
    for key, value in cells.items():
        groups.setdefault(value, []).append(_glued(show(key[0]) if len(key) == 1 else f"[{', '.join(map(show, key))}]"))
    if len(groups) == 1:
        return f"{name} is {show(next(iter(groups)))} for all"
    if all(isinstance(value, bool) for value in groups):
        return f"{name} is true for {', '.join(groups[True])}"
    usual = max(groups, key=lambda value: len(groups[value]))
    rest = [f"{show(usual)} for the rest"] if len(groups[usual]) > _FEW else []
    parts = [f"{show(value)} for {', '.join(keys)}" for value, keys in groups.items() if not rest or value != usual]
    return f"{name} is {'; '.join(parts + rest)}"


def _glued(text: str) -> str:
    return text.replace(" ", _GLUE)
