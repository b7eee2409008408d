"""What a bare sheet holds beyond its tables and board: titles, notes, totals, marks, and rows that give no cell."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...model.source import Passage, Place
from ..common.encodings import decode
from .cells import Cell, clean
from .grids import read_grids
from .read import is_data_file, read_sheets


@dataclass
class Taken:
    """The cells whose whole meaning is in a table or a board."""

    keys: list[Cell] = field(default_factory=list)
    values: list[Cell] = field(default_factory=list)


def sheet_passages(data: bytes, file: str, taken: Taken) -> Iterator[Passage]:
    if is_data_file(file):
        from ..data.passages import data_passages
        from ..data.read import read_nodes

        spots = {(cell.line, cell.start, cell.text) for cell in (*taken.keys, *taken.values) if cell.row}
        root, source = read_nodes(decode(data, file), file)
        yield from data_passages(root, source, lambda node: (node.line, node.column, clean(str(node.value))) in spots)
        return
    sheets = read_sheets(data, file)
    keys, values = _spots(taken.keys), _spots(taken.values)
    headings = {(c.origin.prefix, c.column): c.text for grid in reversed(read_grids(data, file)) for c in grid.header}
    for row in (row for sheet in sheets for row in sheet.rows):
        name = ", ".join(cell.text for cell in row if _spot(cell) in keys)
        left = [cell for cell in row if cell.text and _spot(cell) not in keys and _spot(cell) not in values]
        if left and name:
            columns = (f"{headings.get((c.origin.prefix, c.column), '')} (column {c.letters})" for c in left)
            fields = {column.strip(): cell.text for column, cell in zip(columns, left, strict=True)}
            yield Passage("row", name, fields, left[0].place)
        elif left:
            yield Passage("text", " | ".join(cell.text for cell in left), {}, left[0].place)
    tabular = {cell.line for sheet in sheets for row in sheet.rows for cell in row}
    for number, line in enumerate(sheets[0].origin.lines, 1):
        if number not in tabular and any(map(str.isalnum, line)) and not line.startswith("sep="):
            yield Passage("text", clean(line), {}, Place(file, number))


def _spot(cell: Cell) -> object:
    """With the text, since a cell that was read without its footnote mark says more than was taken."""
    return cell.origin.prefix, cell.row, cell.column, cell.text


def _spots(cells: Iterable[Cell]) -> set[object]:
    return set(map(_spot, cells))
