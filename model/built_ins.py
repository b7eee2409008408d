"""The built-in functions on the board, one class each. All other built-ins are sugar, which the loader expands.

Each is worked out twice, with no code in common: `plain` for the referee, and `fast` for every engine.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, ClassVar, Literal

from .board import Board
from .tables import Table
from .values import BOOL, Domain, Key, Kind, Value, all_keys


@dataclass(frozen=True)
class BuiltIn(ABC):
    """It is undefined where an argument that should be a space is none."""

    name: ClassVar[str]
    usage: ClassVar[str]
    takes: ClassVar[tuple[Literal["space", "spaces"], ...]]

    @abstractmethod
    def plain(self, board: Board, *arguments: Any) -> Any: ...

    @abstractmethod
    def fast(self, board: Board, *arguments: Any) -> Any: ...


class Tabular(BuiltIn):
    """From spaces to one value, or to None where it is undefined. That is a table, which every engine can look up."""

    kind: ClassVar[Kind]

    def table(self, board: Board) -> Table:
        keys = (board.spaces,) * len(self.takes)
        return Table(
            self.name, keys, self.kind, _Cells(self, board), place=board.place, plain=partial(self.plain, board)
        )


class Global(BuiltIn):
    """It takes or gives a collection, so the solvers need its decomposition: see `solver/terms/built_ins.py`."""

    many: ClassVar[bool] = False  # it gives a collection

    @abstractmethod
    def among(self, board: Board) -> Domain:
        """Holds the value, or each item."""

    def most(self, board: Board) -> int:
        """How many items it can give."""
        return self.among(board).size


class Distance(Tabular):
    """The fewest borders to cross from one space to another."""

    name, usage, takes, kind = "distance", "distance(a, b)", ("space", "space"), Kind.NUMBER

    def plain(self, board: Board, *arguments: Value) -> int | None:
        start, end = arguments
        return next((steps for steps, ring in enumerate(_rings(board, start)) if end in ring), None)

    def fast(self, board: Board, *arguments: Value) -> int | None:
        return board.distances_from(arguments[0]).get(arguments[1])


@lru_cache(maxsize=256)
def _rings(board: Board, start: Value) -> list[set[Value]]:
    rings, seen = [{start}], {start}
    while rings[-1]:
        rings.append({end for space in rings[-1] for end in board.neighbours[space]} - seen)
        seen |= rings[-1]
    return rings


class Neighbours(Global):
    """Where a space leads, in the order of the spaces."""

    name, usage, takes, many = "neighbours", "neighbours(space)", ("space",), True

    def plain(self, board: Board, *arguments: Value) -> tuple[Value, ...]:
        return board.neighbours[arguments[0]]

    fast = plain  # it only reads the board as it is written

    def among(self, board: Board) -> Domain:
        return board.spaces

    def most(self, board: Board) -> int:
        return max(map(len, board.neighbours.values()))


class Connected(Global):
    """Whether some spaces form one group, by borders in either direction. What is not a space touches nothing."""

    name, usage, takes = "connected", "connected(generator of spaces)", ("spaces",)

    def plain(self, board: Board, *arguments: Iterable[Value]) -> bool:
        groups = {space: frozenset([space]) for space in arguments[0]}
        for border in board.borders:
            if border.start in groups and border.end in groups and border.end not in groups[border.start]:
                joined = groups[border.start] | groups[border.end]
                groups.update(dict.fromkeys(joined, joined))
        return len(set(groups.values())) <= 1

    def fast(self, board: Board, *arguments: Iterable[Value]) -> bool:
        return len(board.parts(arguments[0])) <= 1

    def among(self, board: Board) -> Domain:
        return BOOL


Applied = Neighbours | Connected  # every Global
ON_BOARD: dict[str, Tabular | Applied] = {each.name: each for each in (Neighbours(), Distance(), Connected())}


@dataclass(frozen=True, eq=False)
class _Cells(Mapping[Key, Value]):
    """Worked out as they are asked for, since a large board has too many pairs to list in advance."""

    function: Tabular
    board: Board

    def __getitem__(self, key: Key) -> Value:
        spelt = [self.board.spaces.spelling(part) for part in key]
        value: Value | None = None if None in spelt else self.function.fast(self.board, *spelt)
        if value is None:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[Key]:
        return (key for key in all_keys([self.board.spaces] * len(self.function.takes)) if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
