"""Where to draw each space of a board."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ...model.board import Board
from ...model.rulebook import Rulebook
from ...model.values import Kind, Value

MOST_SPACES = 1200  # that are laid out from their borders alone
WIDTH = 1000
Array = NDArray[np.float64]
Points = Mapping[Value, tuple[float, float]]


def layout(rulebook: Rulebook, board: Board) -> Points | None:
    """From (0, 0) to WIDTH across, and y downwards. None if there are too many spaces."""
    points = _given(rulebook, board)
    if points is None and board.spaces.size > MOST_SPACES:
        return None
    places = np.array(points if points else _from_borders(board), dtype=float)
    places -= places.min(axis=0)
    width, height = places.max(axis=0)
    if 0 < height < width / 2:  # a world map is too flat for its names
        places[:, 1] *= min(1.5, width / 2 / height)
    places *= min(WIDTH, 150 * board.spaces.size**0.5) / (max(width, height * 1.3) or 1)
    places = _uncrowded(places) if board.spaces.size <= MOST_SPACES else places
    return {space: (round(x, 1), round(y, 1)) for space, (x, y) in zip(board.spaces, places.tolist(), strict=True)}


def _uncrowded(places: Array) -> Array:
    """Pushes spaces apart until their names have room, which a map drawn to scale seldom leaves."""
    room = np.array([2.0, 1.0]) * min(40, 440 / len(places) ** 0.5)
    places = places / room
    for _ in range(150):
        offsets = [np.subtract.outer(axis, axis) for axis in places.T]
        apart = np.hypot(*offsets)
        push = np.divide(np.maximum(0, 1 - apart), apart, out=np.zeros_like(apart), where=apart > 0)
        if push.max() < 0.03:
            break
        places += np.stack([(push * offset).sum(axis=1) for offset in offsets], axis=1) / 3
    spread: Array = (places - places.min(axis=0)) * room
    return spread


def _given(rulebook: Rulebook, board: Board) -> list[tuple[float, float]] | None:
    across, up = (rulebook.tables.get(name) for name in ("map_x", "map_y"))
    if across and up and across.kind is up.kind is Kind.NUMBER and len(across.keys) == len(up.keys) == 1:
        xs, ys = ([table.get((space,)) for space in board.spaces] for table in (across, up))
        points = [(x, -y) for x, y in zip(xs, ys, strict=True) if isinstance(x, int) and isinstance(y, int)]
    else:
        points = [board.positions[space] for space in board.spaces if space in board.positions]
    usable = len(set(points)) == board.spaces.size and all(abs(part) < 10**9 for point in points for part in point)
    return [(float(x), float(y)) for x, y in points] if usable else None


def _from_borders(board: Board) -> list[tuple[float, float]]:
    """Stress majorisation: distance on the page follows distance in borders, near spaces counting most."""
    size = board.spaces.size
    steps = _steps(board)
    centred = np.eye(size) - 1 / size
    strengths, axes = np.linalg.eigh(-centred @ steps**2 @ centred / 2)
    places = np.random.default_rng(0).normal(scale=0.05, size=(size, 2))  # parts spaces that have the same neighbours
    places[:, :size] += (axes * np.sqrt(np.abs(strengths)))[:, ::-1][:, :2]
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    pull = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    for _ in range(60):
        apart = np.hypot(*(np.subtract.outer(axis, axis) for axis in places.T))
        push = np.divide(weights * steps, apart, out=np.zeros_like(steps), where=apart > 0)
        places = pull @ (push.sum(axis=1)[:, None] * places - push @ places)
    return [(x, y) for x, y in places.tolist()]


def _steps(board: Board) -> Array:
    import networkx as nx

    number = {space: at for at, space in enumerate(board.spaces)}
    graph = nx.from_dict_of_lists({number[s]: [number[n] for n in near] for s, near in board.touching.items()})
    steps = np.full((len(number), len(number)), -1.0)
    for start, lengths in nx.all_pairs_shortest_path_length(graph):
        steps[start, list(lengths)] = list(lengths.values())
    steps[steps < 0] = steps.max() * 0.7 + 1.5  # what is cut off lies at the edge
    return steps
