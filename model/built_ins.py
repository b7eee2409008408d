"""The built-in functions on the board, one class each. All other built-ins are sugar, which the loader expands.

`plain` is the referee's account of each. The engines share no code with it: they look a `Tabular` up in the table that
`fast` fills, and have a `Global` in `executor/compiler/on_board.py` and in `solver/terms/built_ins.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, ClassVar, Literal

from . import path_questions
from .board import Board
from .tables import Table
from .values import BOOL, Domain, Key, Kind, Number, Value, all_keys

# "spaces" is a collection of them, and "ends" that or one space. Among "things", what is no space does no harm.
Sort = Literal["space", "spaces", "ends", "things", "number", "path"]


@dataclass(frozen=True)
class BuiltIn(ABC):
    """It is undefined where an argument that should be a space is none."""

    name: ClassVar[str]
    usage: ClassVar[str]
    takes: ClassVar[tuple[Sort, ...]]

    @abstractmethod
    def plain(self, board: Board, *arguments: Any) -> Any: ...


class Tabular(BuiltIn):
    """From spaces to one value, or to None where it is undefined. That is a table, which every engine can look up."""

    kind: ClassVar[Kind]

    @abstractmethod
    def fast(self, board: Board, *arguments: Any) -> Any: ...

    def table(self, board: Board) -> Table:
        keys = (board.spaces,) * len(self.takes)
        return Table(
            self.name, keys, self.kind, _Cells(self, board), place=board.place, plain=partial(self.plain, board)
        )


class Global(BuiltIn):
    """It takes or gives a collection. A path comes as the borders that it allows. None stands for undefined."""

    many: ClassVar[bool] = False  # it gives a collection
    nested: ClassVar[bool] = False  # of collections

    @abstractmethod
    def among(self, board: Board) -> Domain | None:
        """Holds the value, or each item. None for a cost."""

    def most(self, board: Board) -> int:
        """How many items it can give."""
        return board.spaces.size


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

    def among(self, board: Board) -> Domain:
        return board.spaces

    def most(self, board: Board) -> int:
        return max(map(len, board.neighbours.values()))


class Connected(Global):
    """Whether some spaces form one group, by borders in either direction. What is not a space touches nothing."""

    name, usage, takes = "connected", "connected(generator of spaces)", ("things",)

    def plain(self, board: Board, *arguments: Iterable[Value]) -> bool:
        groups = {space: frozenset([space]) for space in arguments[0]}
        for border in board.borders:
            if border.start in groups and border.end in groups and border.end not in groups[border.start]:
                joined = groups[border.start] | groups[border.end]
                groups.update(dict.fromkeys(joined, joined))
        return len(set(groups.values())) <= 1

    def among(self, board: Board) -> Domain:
        return BOOL


class Reaches(Global):
    name, usage, takes = "reaches", "reaches(a, b) or reaches(a, b, path)", ("ends", "ends", "path")

    def plain(self, board: Board, *arguments: Any) -> bool:
        return LeastCost().plain(board, *arguments) is not None

    def among(self, board: Board) -> Domain:
        return BOOL


class LeastCost(Global):
    """`distance`, along a path or between collections."""

    name, usage, takes = "distance", "distance(a, b) or distance(a, b, path)", ("ends", "ends", "path")

    def plain(self, board: Board, *arguments: Any) -> Number | None:
        starts, goals, borders = arguments
        costs = path_questions.least_costs(board, starts, borders)
        return min((costs[goal] for goal in goals if goal in costs), default=None)

    def among(self, board: Board) -> None:
        return None


class InRange(Global):
    """In the order of the spaces."""

    name, usage, takes, many = "within", "within(a, most) or within(a, most, path)", ("ends", "number", "path"), True

    def plain(self, board: Board, *arguments: Any) -> tuple[Value, ...]:
        starts, most, borders = arguments
        return tuple(to for to, cost in path_questions.least_costs(board, starts, borders).items() if cost <= most)

    def among(self, board: Board) -> Domain:
        return board.spaces


class Groups(Global):
    """Each is in the order of the spaces, and they come in the order of their first spaces."""

    name, usage, takes = "groups", "groups(spaces) or groups(spaces, path)", ("spaces", "path")
    many = nested = True

    def plain(self, board: Board, *arguments: Any) -> tuple[tuple[Value, ...], ...]:
        return path_questions.groups(board, *arguments)

    def among(self, board: Board) -> Domain:
        return board.spaces


class LongestTrail(Global):
    """Two spaces have one border between them, whichever way it is crossed."""

    name, usage, takes = "longest_trail", "longest_trail(path)", ("path",)

    def plain(self, board: Board, *arguments: Any) -> Number:
        return path_questions.longest_trail(board, *arguments)

    def among(self, board: Board) -> None:
        return None


Applied = Neighbours | Connected | Reaches | LeastCost | InRange | Groups | LongestTrail  # every Global
# Of two with one name, a call is of the first that can take its arguments.
ON_BOARD: tuple[Tabular | Applied, ...] = (
    *(Neighbours(), Distance(), Connected()),
    *(Reaches(), LeastCost(), InRange(), Groups(), LongestTrail()),
)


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
