"""Boards as the page draws them, with the lines of play and the findings that can be shown on them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import dist
from statistics import median

from ...model.board import Board
from ...model.referee import Referee
from ...model.rulebook import Rulebook
from ...model.undefined import Halted
from ...model.values import Cell, Kind, Value, show
from ...model.witness import Line, Step
from ..witness import show_step
from .layout import layout

MOST_COLOURS = 16
MARGIN = 46


@dataclass
class Drawing:
    """`shows` goes to the page's script as JSON. There a space is its position in `spaces`."""

    number: int
    title: str
    board: Board
    spaces: list[tuple[str, float, float]]
    borders: list[tuple[int, int, str]]  # and how the line is drawn
    radius: float
    box: str
    backdrop: dict[str, list[str | None]]  # the tables that sort its spaces into groups
    shows: list[dict[str, object]] = field(default_factory=list)


class Boards:
    """Gathers what a page has to show. Each method gives the id by which a button calls its show up, if it has one."""

    def __init__(self) -> None:
        self._drawings: dict[object, Drawing | None] = {}

    @property
    def drawings(self) -> list[Drawing]:
        return [each for each in self._drawings.values() if each]

    def drawing(self, rulebook: Rulebook) -> Drawing | None:
        board = rulebook.board
        if board is None:
            return None
        key = tuple(board.neighbours.items())
        if key not in self._drawings:
            self._drawings[key] = _draw(len(self._drawings), rulebook, board)
        return self._drawings[key]

    def marking(self, rulebook: Rulebook, title: str, names: Iterable[str], text: str) -> str | None:
        drawing, names = self.drawing(rulebook), set(names)
        marked = [at for at, (name, _, _) in enumerate(drawing.spaces) if name in names] if drawing else []
        if not (drawing and marked):
            return None
        return _added(drawing, title, {}, [{"text": text, "marked": marked, "changes": {}}])

    def line(
        self, rulebook: Rulebook, title: str, line: Line, steps: Sequence[Step], captions: Sequence[str] = ()
    ) -> str | None:
        drawing = self.drawing(rulebook)
        if drawing is None:
            return None
        start: Mapping[Cell, Value] = line.setup
        with suppress(Halted):  # the example may be of a fault at the start
            start = Referee(rulebook).start(line.setup)
        spaces = drawing.board.spaces
        layers: dict[str, list[str | None]] = {}
        for name, cells in _by_space(start, drawing.board).items():
            layers[name] = [cells.get(at) for at in range(spaces.size)]
        frames: list[dict[str, object]] = [{"text": "At the start." if steps else "", "marked": [], "changes": {}}]
        changed = dict.fromkeys(layers, 0)
        for number, step in enumerate(steps):
            changes = _by_space({cell: after for cell, (_, after) in step.changes.items()}, drawing.board)
            picked = [spaces.position(each) for each in step.move.pick.values() if isinstance(each, str)]
            marked = [at for at in picked if at is not None] or sorted({at for own in changes.values() for at in own})
            frames.append(
                {"text": captions[number] if captions else show_step(step), "marked": marked, "changes": changes}
            )
            for name, own in changes.items():
                changed[name] += len(own) * (3 if rulebook.state[name].variable.domain.kind is Kind.MEMBER else 1)
        telling = sorted(layers, key=lambda name: (-changed[name], len(set(layers[name]) - {None}) < 2))
        return _added(drawing, title, {name: layers[name] for name in telling}, frames) if layers or steps else None


def _added(drawing: Drawing, title: str, layers: Mapping[str, object], frames: Sequence[object]) -> str:
    drawing.shows.append({"title": title, "layers": list(layers.items()), "frames": frames})
    return f"{drawing.number}-{len(drawing.shows) - 1}"


def _by_space(cells: Mapping[Cell, Value], board: Board) -> dict[str, dict[int, str]]:
    found: dict[str, dict[int, str]] = {}
    for (name, key), value in cells.items():
        if len(key) == 1 and not isinstance(key[0], bool) and (at := board.spaces.position(key[0])) is not None:
            found.setdefault(name, {})[at] = show(value)
    return found


def _draw(number: int, rulebook: Rulebook, board: Board) -> Drawing | None:
    points = layout(rulebook, board)
    if points is None:
        return None
    at = {space: position for position, space in enumerate(board.spaces)}
    pairs = [(a, b) for a, near in board.touching.items() for b in near if at[a] < at[b]]
    usual = median([dist(points[a], points[b]) for a, b in pairs] or [100])
    borders = []
    for a, b in pairs:
        one_way = (b in board.neighbours[a]) != (a in board.neighbours[b])
        borders.append(
            (at[a], at[b], "one-way" if one_way else "far" if dist(points[a], points[b]) > 5 * usual else "")
        )
    width, height = (max(point[axis] for point in points.values()) for axis in (0, 1))
    backdrop = {}
    for name, table in rulebook.tables.items():
        values = [table.get((space,)) for space in board.spaces] if len(table.keys) == 1 else []
        if table.kind is not Kind.NUMBER and 1 < len(set(values) - {None}) <= MOST_COLOURS:
            backdrop[name] = [None if value is None else show(value) for value in values]
    return Drawing(
        number,
        rulebook.scene or "",
        board,
        [(show(space), *points[space]) for space in board.spaces],
        borders,
        round(min(15, max(3, 110 / board.spaces.size**0.5)), 1),
        f"{-MARGIN} {-MARGIN // 2} {width + 2 * MARGIN:.0f} {height + 1.5 * MARGIN:.0f}",
        dict(sorted(backdrop.items(), key=lambda item: -len(set(item[1])))),
    )
