"""What lies on a grid, drawn in letters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from ...model.tiling import Tiling, column_letters
from ...model.values import Cell, Value, show
from ...model.witness import Picture
from .terminal import paragraph

MOST_WIDTH = 96  # characters
MOST_LINES = 40
_BLANK = "."


def drawn(pictures: Iterable[Picture], indent: int) -> tuple[list[str], set[Cell]]:
    """The lines of those that fit, and the cells that they show."""
    lines: list[str] = []
    shown: set[Cell] = set()
    for picture in pictures:
        labels = _labels(value for values in picture.marks.values() for value in values if value != picture.blank)
        marks = {
            space: "+".join(labels[value] for value in values)
            for space, values in picture.marks.items()
            if values != (picture.blank,)
        }
        if marks and (rows := _fitted(picture.tiling, marks)):
            key = {label: show(value) for value, label in labels.items() if label != show(value)}
            key |= {_BLANK: picture.blank} if isinstance(picture.blank, str) else {}
            legend = f" ({', '.join(f'{label} = {word}' for label, word in key.items())})" if key else ""
            lines += paragraph(f"{picture.title}{legend}:", indent, 4) + [" " * (indent + 2) + row for row in rows]
            shown |= picture.cells
    return lines, shown


def _labels(values: Iterable[Value]) -> dict[Value, str]:
    """A member goes by as few of its first letters as tell it from the others."""
    distinct = list(dict.fromkeys(values))
    words = [value.replace(" ", "") for value in distinct if isinstance(value, str)]

    def label(value: Value) -> str:
        if not isinstance(value, str):
            return "#" if value is True else show(value)
        word = value.replace(" ", "")
        starts = (
            word[:size] for size in range(1, len(word)) if len(word) > 2 and not word[size - 1 : size + 1].isdigit()
        )
        return next((start for start in starts if sum(each.startswith(start) for each in words) == 1), word)

    return {value: label(value) for value in distinct}


def _fitted(tiling: Tiling, marks: Mapping[Value, str]) -> list[str]:
    """The whole grid, or else the part around the marks; nothing if even that is too large."""
    whole = range(1, tiling.columns + 1), range(1, tiling.rows + 1)
    used = list(zip(*(tiling.cells[space] for space in marks), strict=True))
    near = [axis[max(0, min(own) - 2) : max(own) + 1] for axis, own in zip(whole, used, strict=True)]
    for columns, rows in (whole, near):
        if len(rows) * (1 + tiling.hexes) <= MOST_LINES:
            lines = list(_lines(tiling, marks, columns, rows))
            if max(map(len, lines)) <= MOST_WIDTH:
                return lines
    return []


def _lines(tiling: Tiling, marks: Mapping[Value, str], columns: Sequence[int], rows: Sequence[int]) -> Iterator[str]:
    heads = [f"{column:02}" if tiling.hexes else column_letters(column) for column in columns]
    width, margin = max(map(len, (*heads, *marks.values()))), max(1 + tiling.hexes, len(str(rows[-1])))

    def line(label: str, cells: Iterable[str]) -> str:
        return " ".join((label.rjust(margin), *(cell.rjust(width) for cell in cells))).rstrip()

    def mark(column: int, row: int, half: int) -> str:
        space = tiling.name(column, row)
        is_here = space in tiling.cells and tiling.point(column, 0)[1] == half
        return marks.get(space, _BLANK) if is_here else ""

    yield line("", heads)
    for row, half in product(rows, range(1 + tiling.hexes)):
        yield line("" if half else f"{row:0{1 + tiling.hexes}}", (mark(column, row, half) for column in columns))
