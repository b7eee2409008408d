"""The built-ins on a grid. All of them become lookups in tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr
from ....model.source import Place, mistake
from ....model.tables import Complaint, Table
from ....model.tiling import Tiling
from ....model.values import Bundle, Domain, Key, Kind, Value
from .. import scope as t
from ..constants import whole_value
from ..names import MOST_CELLS
from .bundles import family

USAGE = {
    "column": "column(space)",
    "row": "row(space)",
    "space": "space(column, row)",
    "step": "step(space, direction)",
    "ray": "ray(space, direction)",
    "lines": "lines(length)",
}
_AT_THE_EDGE = "Say what happens at the edge of the board: test defined({}(...)) first."


class GridWords:
    def __init__(self, spaces: Domain, tiling: Tiling) -> None:
        self._spaces, self._tiling = spaces, tiling
        self._directions = Domain(tuple(tiling.steps), "the directions of this grid")
        self._space = e.type_of(spaces)
        self._numbers = Domain(range(1, tiling.columns + 1)), Domain(range(1, tiling.rows + 1))

    def call(self, name: str, arguments: Sequence[Expr], place: Place) -> Expr | None:
        """None if these are not its arguments."""
        match name, arguments:
            case "column" | "row", [space]:
                axis = name == "row"
                key = (t.fitting(space, self._spaces, "A space"),)
                return e.Lookup(key, self._coordinates[axis], type=e.type_of(self._numbers[axis]), place=place)
            case "space", [column, row]:
                return e.Lookup((t.number(column), t.number(row)), self._by_cell, type=self._space, place=place)
            case "step", [space, direction]:
                return e.Lookup(self._heading(space, direction), self._steps, type=self._space, place=place)
            case "ray", [space, direction]:
                fitted = (
                    e.Fit(each, domain, name, e.Cause.CELL, type=each.type, place=place)
                    for each, domain in zip(self._heading(space, direction), self._steps.keys, strict=True)
                )
                return e.Call(self._ray, tuple(fitted), type=self._ray.body.type, place=place)
            case "lines", [length]:
                return self._lines(t.number(length), place)
        return None

    def _heading(self, space: Expr, direction: Expr) -> tuple[Expr, Expr]:
        return t.fitting(space, self._spaces, "A space"), t.fitting(direction, self._directions, "A direction")

    @cached_property
    def _coordinates(self) -> list[Table]:
        return [
            Table(name, (self._spaces,), Kind.NUMBER, {(s,): cell[axis] for s, cell in self._tiling.cells.items()})
            for axis, name in enumerate(("column", "row"))
        ]

    @cached_property
    def _by_cell(self) -> Table:
        cells: dict[Key, Value] = {cell: space for space, cell in self._tiling.cells.items()}
        complaint = Complaint(
            "asks for the space in column {0} and row {1}, where there is none", _AT_THE_EDGE.format("space")
        )
        return Table("space", self._numbers, self._spaces.kind, cells, complaint=complaint)

    @cached_property
    def _steps(self) -> Table:
        cells: dict[Key, Value] = {
            (space, direction): beyond
            for space in self._spaces
            for direction in self._tiling.steps
            if (beyond := self._tiling.step(space, direction)) is not None
        }
        complaint = Complaint("steps {1} from {0}, where there is no space", _AT_THE_EDGE.format("step"))
        return Table("step", (self._spaces, self._directions), self._spaces.kind, cells, complaint=complaint)

    @cached_property
    def _ray(self) -> e.Definition:
        """The spaces are numbered so that a direction adds the same to every number, which keeps the tables small."""
        tiling = self._tiling
        space, direction = e.locals_of(("the space", "the direction"), self._steps.keys)
        height = max(y for _, y in tiling.points.values())
        numbers = {each: x * height + y for each, (x, y) in tiling.points.items()}
        strides: dict[Value, int] = {name: x * height + y for name, (x, y) in tiling.steps.items()}
        lengths = _ray_lengths(tiling)
        furthest = max(lengths.values()) * max(strides.values())

        def number(cells: Mapping[Value, int], key: e.Local) -> Expr:
            assert key.type.among is not None
            table = Table("ray", (key.type.among,), Kind.NUMBER, {(each,): n for each, n in cells.items()})
            return e.Lookup((key,), table, type=NUMBER)

        ends = Table("ray", self._steps.keys, Kind.NUMBER, {key: length + 1 for key, length in lengths.items()})
        counting = e.Counting(e.const(1), e.Lookup((space, direction), ends, type=NUMBER), type=NUMBER.collected)
        gone = e.Arithmetic("*", e.Local("the steps", type=NUMBER), number(strides, direction), type=NUMBER)
        # Its margins and its default are never used, but show every engine that the lookup is defined.
        wide = Domain(range(min(numbers.values()) - furthest, max(numbers.values()) + furthest + 1))
        cells: dict[Key, Value] = {(n,): each for each, n in numbers.items()}
        by_number = Table("ray", (wide,), self._spaces.kind, cells, default=self._spaces.values[0])
        beyond = e.Lookup((e.Add((number(numbers, space), gone), (1, 1), type=NUMBER),), by_number, type=self._space)
        body = e.Generator((e.Clause("the steps", counting),), beyond, type=replace(self._space, many=True))
        return e.Definition("", (space.name, direction.name), body)

    def _lines(self, written: Expr, place: Place) -> Expr:
        length = whole_value(written, "The length of a line")
        if length < 1:
            raise mistake(f"A line cannot be {length} spaces long.", written.place, "Give it 1 or more.")
        runs = list(islice(self._runs(length), MOST_CELLS // length + 1))
        if len(runs) * length > MOST_CELLS:
            raise mistake(f"These lines hold more than the limit of {MOST_CELLS:,} spaces in all.", place)
        return family(runs, Bundle(tuple(self._spaces.values[:1]), self._spaces), place)

    def _runs(self, length: int) -> Iterator[Bundle]:
        tiling = self._tiling
        onwards = [name for name, step in tiling.steps.items() if step > (0, 0)] if length > 1 else ["South"]
        for space in self._spaces if length <= self._spaces.size else ():
            for direction in onwards:
                if len(run := (space, *islice(tiling.ray(space, direction), length - 1))) == length:
                    yield Bundle(run, self._spaces)


def _ray_lengths(tiling: Tiling) -> dict[Key, int]:
    lengths: dict[Key, int] = {}
    for direction, step in tiling.steps.items():
        for space in reversed(list(tiling.cells)) if step > (0, 0) else tiling.cells:  # the far end first
            beyond = tiling.step(space, direction)
            lengths[space, direction] = 0 if beyond is None else 1 + lengths[beyond, direction]
    return lengths
