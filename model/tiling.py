"""The geometry of a board that is a grid of squares or hexes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from .values import HexNumber, Value

Point = tuple[int, int]
# Steps across and down. On hexes, down is in half rows, so that a direction is the same step from every space.
_SQUARE_STEPS = {
    "North": (0, -1),
    "NorthEast": (1, -1),
    "East": (1, 0),
    "SouthEast": (1, 1),
    "South": (0, 1),
    "SouthWest": (-1, 1),
    "West": (-1, 0),
    "NorthWest": (-1, -1),
}
_HEX_STEPS = {name: (x, y if x else 2 * y) for name, (x, y) in _SQUARE_STEPS.items() if y}


def column_letters(column: int) -> str:
    """As in a spreadsheet: Z is followed by AA."""
    before, last = divmod(column - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


@dataclass(frozen=True)
class Tiling:
    hexes: bool
    columns: int
    rows: int
    diagonals: bool = False
    odd_lower: bool = False
    without: frozenset[Value] = frozenset()

    def name(self, column: int, row: int) -> Value:
        return HexNumber(100 * column + row) if self.hexes else f"{column_letters(column)}{row}"

    def point(self, column: int, row: int) -> Point:
        return column, (2 * row + (column % 2 == self.odd_lower) if self.hexes else row)

    @cached_property
    def cells(self) -> Mapping[Value, Point]:
        """The column and row of each space, down one column after another."""
        every = product(range(1, self.columns + 1), range(1, self.rows + 1))
        return {name: cell for cell in every if (name := self.name(*cell)) not in self.without}

    @cached_property
    def points(self) -> Mapping[Value, Point]:
        return {space: self.point(*cell) for space, cell in self.cells.items()}

    @cached_property
    def _spaces(self) -> Mapping[Point, Value]:
        return {point: space for space, point in self.points.items()}

    @property
    def steps(self) -> Mapping[str, Point]:
        return _HEX_STEPS if self.hexes else _SQUARE_STEPS

    @property
    def directions(self) -> tuple[str, ...]:
        """Those in which spaces border."""
        return tuple(name for name, step in self.steps.items() if self.hexes or self.diagonals or 0 in step)

    def step(self, space: Value, direction: str) -> Value | None:
        (x, y), (across, down) = self.points[space], self.steps[direction]
        return self._spaces.get((x + across, y + down))

    def ray(self, space: Value, direction: str) -> Iterator[Value]:
        while (beyond := self.step(space, direction)) is not None:
            yield (space := beyond)
