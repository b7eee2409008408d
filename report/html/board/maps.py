"""The shape of a board for the page's script: hexes, squares, or round spaces joined by lines."""

import re
from collections.abc import Iterator, Mapping
from itertools import product

from ....model.board import Board
from ....model.rulebook import Rulebook
from ....model.tiling import Point, Tiling
from ....model.values import Value, show
from .layout import Points, layout
from .routes import Router
from .tracks import Track

HEX, SQUARE = 40, 36  # from the middle of a tile to a hex's corner, and to a square's side
_NAMES = (r"\D*(\d\d)(\d\d)", r"([A-Z])-?(\d+)", r"\D*(\d+)\D+(\d+)", r"\D*(\d)(\d)")
Pair = tuple[Value, Value]


def map_of(rulebook: Rulebook, board: Board, roomy: bool) -> dict[str, object] | None:
    """A space is its position in `spaces`. None if there are too many to lay out.

    `roomy` says that counters stand on it.
    """
    pairs = {(a, b) for a, near in board.touching.items() for b in near}
    is_track = isinstance(board, Track)
    beside: set[Pair] = set()
    points: Points | None
    if tiled := _tiled(rulebook, board, pairs):
        tiling, cells = tiled
        shape, radius = ("hex", float(HEX)) if tiling.hexes else ("square", float(SQUARE))
        across, down = (1.5 * HEX, HEX * 3**0.5 / 2) if tiling.hexes else (2 * SQUARE, 2 * SQUARE)
        points = {s: (x * across, round(y * down, 1)) for s, cell in cells.items() for x, y in [tiling.point(*cell)]}
        beside = _beside(tiling, cells)
    elif (points := layout(rulebook, board)) is None:
        return None
    at = {space: position for position, space in enumerate(board.spaces)}
    router = Router([points[space] for space in board.spaces], [(at[a], at[b]) for a, b in pairs], roomy)
    if not tiled:
        shape, radius = "round", router.radius

    def once(these: set[Pair]) -> list[tuple[int, int]]:
        return sorted((at[a], at[b]) for a, b in these if at[a] < at[b])

    return {
        "shape": shape,
        "radius": radius,
        "roomy": roomy or bool(tiled and rulebook.lists),
        "spaces": [(show(space), *points[space]) for space in board.spaces],
        "exits": [[at[near] for near in board.neighbours[space]] for space in board.spaces],
        "lines": [(a, b, [] if is_track else None if tiled else router.route(a, b)) for a, b in once(pairs - beside)],
        "walls": [] if is_track else once(beside - pairs),
    }


def _tiled(rulebook: Rulebook, board: Board, pairs: set[Pair]) -> tuple[Tiling, Mapping[Value, Point]] | None:
    """A board that is written border by border is a grid too, if its names and nearly all its borders say so."""
    if isinstance(board, Track):
        return Tiling(False, 0, 0), board.cells
    if board.tiling and all(space in board.tiling.cells for space in board.spaces):
        return board.tiling, {space: board.tiling.cells[space] for space in board.spaces}
    if "map_x" in rulebook.tables or len(pairs) < 8:
        return None
    kinds = [Tiling(False, 0, 0), Tiling(False, 0, 0, True), Tiling(True, 0, 0), Tiling(True, 0, 0, odd_lower=True)]
    fits = [(len(pairs ^ _beside(tiling, cells)), tiling, cells) for cells, tiling in product(_numbered(board), kinds)]
    odd, tiling, cells = min(fits, key=lambda fit: fit[0], default=(len(pairs), kinds[0], {}))
    return (tiling, cells) if 6 * odd <= len(pairs) else None


def _numbered(board: Board) -> Iterator[dict[Value, Point]]:
    """The ways to read every name as a column and a row."""
    for pattern in _NAMES:
        found = {s: match.groups() for s in board.spaces if (match := re.fullmatch(pattern, show(s), re.IGNORECASE))}
        cells = {s: (int(x) if x.isdecimal() else ord(x.upper()[0]) - 64, int(y)) for s, (x, y) in found.items()}
        if len(set(cells.values())) == board.spaces.size and max(map(max, cells.values())) < 1000:
            yield cells
            yield {space: (y, x) for space, (x, y) in cells.items()}


def _beside(tiling: Tiling, cells: Mapping[Value, Point]) -> set[Pair]:
    spaces = {tiling.point(*cell): space for space, cell in cells.items()}
    steps = [tiling.steps[direction] for direction in tiling.directions]
    near = ((space, spaces.get((x + across, y + down))) for (x, y), space in spaces.items() for across, down in steps)
    return {(a, b) for a, b in near if b is not None}
