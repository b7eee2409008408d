"""Where to draw each space of a board. The work grows in proportion to the number of spaces."""

import re
from collections.abc import Mapping
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from ....model.board import Board
from ....model.rulebook import Rulebook
from ....model.values import Kind, Value, show

MOST_SPACES = 1200  # that are laid out from their borders alone
WIDTH = 950  # pixels
FILLED = 0.62  # the most of a map that its spaces and names may cover
FEW = 30  # spaces, whose names have room however they lie
STEP = 110  # along a track
PIVOTS = 48
NEAREST = 24
CROWD = 8  # spaces in one square that are pushed apart at a time
Array = NDArray[np.float64]
Numbers = NDArray[np.intp]
Points = Mapping[Value, tuple[float, float]]


def layout(rulebook: Rulebook, board: Board) -> Points | None:
    """From (0, 0) to about WIDTH across, and y downwards. None if there are too many spaces."""
    points = _given(rulebook, board)
    if points is None and (track := _track(board)):
        return {space: (STEP * x, 0.8 * STEP * y) for space, (x, y) in zip(board.spaces, track, strict=True)}
    if points is None and board.spaces.size > MOST_SPACES:
        return None
    places = np.array(points if points else _from_borders(board), dtype=float)
    places = places if points or len(places) < FEW else _evened(places)
    places -= places.min(axis=0)
    width, height = places.max(axis=0)
    if 0 < height < width / 2:  # a world map is too flat for its names
        places[:, 1] *= min(1.5, width / 2 / height)
    places *= min(WIDTH, 150 * board.spaces.size**0.5) / (max(width, height * 1.3) or 1)
    if board.spaces.size <= MOST_SPACES:
        places = _uncrowded(places, np.array([_box(show(space)) for space in board.spaces]))
    return {space: (round(x, 1), round(y, 1)) for space, (x, y) in zip(board.spaces, places.tolist(), strict=True)}


def _evened(places: Array) -> Array:
    """Borders alone give a disc with a crowded middle. This spreads it towards a page's shape, keeping its order."""
    places = (places - places.min(axis=0)) / np.ptp(places, axis=0).max()
    for axis in (0, 1):
        along, across = places[:, axis], places[:, 1 - axis]
        before = (1 + np.tanh((along[:, None] - along) / 0.06)) / 2
        weights = np.exp(-(((across[:, None] - across) / 0.15) ** 2))
        places[:, axis] = (along + np.ptp(along) * (before * weights).sum(axis=1) / weights.sum(axis=1)) / 2
    width, height = np.ptp(places, axis=0)
    evened: Array = places * [np.clip(1.5 * height / max(width, 1e-9), 1, 1.3), 1]
    return evened


def _box(name: str) -> tuple[float, float]:
    """The pixels that a space takes, with its name under it on one row or two, as `labels.js` sets it."""
    cuts = (found.end() for found in re.finditer(r"[ _-]", name) if len(name) > 11)
    letters = min([len(name), *(max(cut - 1, len(name) - cut) for cut in cuts)])
    return float(np.clip(6.1 * letters + 9, 58, 130)), 47 + 11.5 * (letters < len(name))


def _uncrowded(places: Array, boxes: Array) -> Array:
    """Overlap removal: pushes spaces apart until their names have room, which a map drawn to scale seldom leaves."""
    needed, (width, height) = boxes.prod(axis=1).sum() / FILLED, np.ptp(places, axis=0)
    widest = max(WIDTH, (1.2 * needed) ** 0.5)  # so that it grows downwards, for as long as that can fit a page
    places = places * max(1, (needed / max(width, WIDTH / 2) / max(height, WIDTH / 2)) ** 0.5)
    places[:, 0] *= min(1, 0.96 * widest / max(places[:, 0].max(), 1))
    drop = boxes * [0, 0.5]  # a box hangs from its space
    middles, own = places + drop, np.arange(len(places))[:, None]
    for growth in np.minimum(1, np.linspace(0.2, 1.7, 150)):  # slowly, so that no space is thrown past another
        near = _nearby((middles / boxes.max(axis=0)) @ np.array([1, 1j]))
        room = growth * (boxes[:, None] + boxes[near]) / 2
        offsets = (middles[:, None] - middles[near]) / room
        apart = (offsets**6).sum(axis=2) ** (1 / 6)  # under 1 where two meet, as if their corners were rounded
        overlap = np.maximum(0, 1 - apart) * (near != own)
        if growth == 1 and overlap.max() < 0.02:
            break
        middles += (offsets * room * (overlap / np.maximum(apart, 1e-9))[:, :, None]).sum(axis=1) / 2.5
        middles[:, 0] = middles[:, 0].clip(-0.02 * widest, 0.98 * widest)
    spread: Array = middles - drop - (middles - drop).min(axis=0)
    return spread


def _nearby(spots: NDArray[np.complex128]) -> Numbers:
    """Cell lists: for each spot, those in the nine unit squares around it. A row is filled up with the spot itself."""
    stride = 1 << 20
    squares = np.floor(spots.real).astype(np.int64) * stride + np.floor(spots.imag).astype(np.int64)
    order = np.argsort(squares, kind="stable")
    middles = squares[:, None] + np.array([-stride, 0, stride])
    starts, ends = np.searchsorted(squares[order], middles - 1), np.searchsorted(squares[order], middles + 2)
    at = starts[:, :, None] + np.arange(min(3 * CROWD, (ends - starts).max()))
    own = np.arange(len(spots))[:, None, None]
    return np.where(at < ends[:, :, None], order[at % len(spots)], own).reshape(len(spots), -1)


def _given(rulebook: Rulebook, board: Board) -> list[tuple[float, float]] | None:
    across, up = (rulebook.tables.get(name) for name in ("map_x", "map_y"))
    if across and up and across.kind is up.kind is Kind.NUMBER and len(across.keys) == len(up.keys) == 1:
        xs, ys = ([table.get((space,)) for space in board.spaces] for table in (across, up))
        points = [(x, -y) for x, y in zip(xs, ys, strict=True) if isinstance(x, int) and isinstance(y, int)]
    else:
        points = [board.positions[space] for space in board.spaces if space in board.positions]
    usable = len(set(points)) == board.spaces.size and all(abs(part) < 10**9 for point in points for part in point)
    return [(float(x), float(y)) for x, y in points] if usable else None


def _track(board: Board) -> list[tuple[int, int]] | None:
    """Spaces that follow one another, with few short cuts, wind to and fro; or if they come round, line a rectangle."""
    spaces, size = list(board.spaces), board.spaces.size
    if size < 8 or 3 * board.border_count > 4 * size or any(b not in board.touching[a] for a, b in pairwise(spaces)):
        return None
    if spaces[0] not in board.touching[spaces[-1]]:
        across = round((1.6 * size) ** 0.5)
        return [(x if y % 2 == 0 else across - 1 - x, y) for y, x in (divmod(n, across) for n in range(size))]
    half = (size + 1) // 2
    across = round(0.58 * half)
    there = [(min(n, across), max(0, n - across)) for n in range(half)]
    return [*there, *((across - x, half - across - y) for x, y in there)][:size]


def _from_borders(board: Board) -> list[tuple[float, float]]:
    """Sparse stress majorisation from a pivot MDS: distance on the page follows distance in borders, near spaces
    counting most. A space heeds its nearest ones, and for all the rest a few pivots, each weighted by its region."""
    import networkx as nx

    number, size = {space: at for at, space in enumerate(board.spaces)}, board.spaces.size
    graph = nx.from_dict_of_lists({number[s]: [number[n] for n in near] for s, near in board.touching.items()})
    pivots, far = [], np.full((size, min(size, PIVOTS)), np.inf)
    for column in range(far.shape[1]):
        pivots.append(int(far.min(axis=1).argmax()))
        lengths = nx.single_source_shortest_path_length(graph, pivots[-1])
        far[list(lengths), column] = list(lengths.values())
    far[np.isinf(far)] = far[np.isfinite(far)].max() * 0.7 + 1.5  # what is cut off lies at the edge
    others = np.hstack([np.tile(pivots, (size, 1)), np.zeros((size, NEAREST), dtype=np.intp)])
    steps = np.hstack([far, np.zeros((size, NEAREST))])
    for space in range(size if size > PIVOTS else 0):
        depth = {space: 0}
        for column, (before, near) in enumerate(islice(nx.bfs_edges(graph, space), NEAREST), PIVOTS):
            others[space, column] = near
            steps[space, column] = depth[near] = depth[before] + 1
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    regions = np.bincount(far.argmin(axis=1), minlength=len(pivots))
    weights[:, : len(pivots)] *= np.clip(far**2 / 4, 1, np.maximum(1, regions))  # seen from close by, it is one space
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    spots = _scaled(far, pivots)
    for _ in range(100):
        there = spots[others]
        offsets = spots[:, None] - there
        wanted = there + offsets * (steps / np.maximum(np.abs(offsets), 1e-9))
        spots += 0.9 * ((weights * wanted).sum(axis=1) - spots)  # a full step can swing to and fro
    return [(spot.real, spot.imag) for spot in spots.tolist()]


def _scaled(far: Array, pivots: list[int]) -> NDArray[np.complex128]:
    """Pivot MDS, from each space's distance to each pivot. A place on the page is a complex number."""
    centred = far**2 - (far**2).mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    axes, strengths, _ = np.linalg.svd(centred, full_matrices=False)
    places = np.random.default_rng(0).normal(scale=0.05, size=(len(far), 2))  # parts spaces with the same neighbours
    spots = (axes * np.sqrt(strengths))[:, :2] @ np.array([1, 1j])[: len(pivots)]
    stretch = far.sum() / max(np.abs(spots[:, None] - spots[pivots]).sum(), 1e-9)
    start: NDArray[np.complex128] = spots * stretch + places @ np.array([1, 1j])
    return start
