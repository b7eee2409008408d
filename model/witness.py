"""A line of play as an engine finds it, and the same line replayed for a designer to read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .tiling import Tiling
from .values import Bundle, Cell, Domain, Key, Value, show
from .variables import NO_CARD

Rolled = Value | tuple[Value, ...]  # a draw gives several values


def part_name(name: str, at: int | None = None, none: Value | None = None) -> str:
    """Of the roll that gives one card of a draw, or with no `at`, all of a draw or a pool as a bundle.

    Where a draw's size varies, `none` is the face of a card that is not drawn.
    """
    return f"{name} {'*' if at is None else at}" + ("" if none is None else f" {none}")


def _parsed(part: str) -> tuple[str, str, Value | None]:
    name, _, rest = part.partition(" ")
    at, _, none = rest.partition(" ")
    return name, at, None if not none else none if none == NO_CARD else int(none)


class Rolls(dict[str, Rolled]):
    """The rolls of a move as they are written: a pool, or a draw from a pile, is one tuple.

    To the engines those are rolls with other names. They may be given under those names, and are found under them too.
    """

    def __init__(self, rolled: Mapping[str, Rolled]) -> None:
        for part, face in rolled.items():
            name, at, none = _parsed(part)
            if not at or isinstance(face, tuple):
                self[part] = face
            elif isinstance(face, Bundle) and at == "*":
                self[name] = face.items
            else:
                self[name] = (*(self._drawn(name) or ()), *[face] * (face != none))

    def _drawn(self, name: str) -> Key | None:
        return drawn if isinstance(drawn := super().get(name), tuple) else None

    def __missing__(self, part: str) -> Value:
        name, at, none = _parsed(part)
        if at and (drawn := self._drawn(name)) is not None:
            face = Bundle(drawn, Domain(drawn)) if at == "*" else drawn[int(at)] if int(at) < len(drawn) else none
            if face is not None:
                return face
        raise KeyError(part)

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None


@dataclass(frozen=True)
class Move:
    action: str
    pick: Mapping[str, Value] = field(default_factory=dict)
    roll: Mapping[str, Rolled] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.roll:
            object.__setattr__(self, "roll", Rolls(self.roll))
        if tuple in map(type, self.pick.values()):
            pick = {
                n: Bundle(v, Domain(v)) if isinstance(v, tuple) else v for n, v in dict[str, Any](self.pick).items()
            }
            object.__setattr__(self, "pick", pick)

    def __str__(self) -> str:
        pick = f" ({show_bindings(self.pick)})" if self.pick else ""
        return f"{self.action}{pick}" + rolling(self)


@dataclass(frozen=True)
class Line:
    """A value for every cell of the choices and dice, and the moves that follow."""

    setup: Mapping[Cell, Value]
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True)
class Step:
    move: Move
    changes: Mapping[Cell, tuple[Value, Value]]  # before and after, once the triggers have run
    triggers: tuple[str, ...] = ()
    told: str = field(default="", compare=False)  # the move in the game's words, without its rolls
    result: str = field(default="", compare=False)  # the game's name for what came of it, if it has one

    def __post_init__(self) -> None:
        if not self.told:
            object.__setattr__(self, "told", str(Move(self.move.action, self.move.pick)))


@dataclass(frozen=True)
class Culprit:
    """The part of a question that settles it: the item that fails an `all` or meets an `any`, or a sum that is off."""

    condition: str  # as it is written
    holds: bool
    bindings: Mapping[str, Value]  # the loop variables and parameters that it sees
    values: Mapping[str, Value]  # of the cells, defines and sums in it
    move: int | None = None  # where it looks back: after how many moves


@dataclass(frozen=True)
class Picture:
    """One name on a grid: its value in each space, or the pieces that it puts there."""

    title: str
    tiling: Tiling
    marks: Mapping[Value, Key]
    blank: Value | None = None
    cells: frozenset[Cell] = frozenset()  # that need not be listed beside it


@dataclass(frozen=True)
class Witness:
    """An example that the plain interpreter has replayed."""

    line: Line  # where it shows a fault, the last move is the one that faults, and it has no step
    setup: Mapping[Cell, Value]  # the part of the set-up that bears on the point
    steps: tuple[Step, ...] = ()
    facts: Mapping[Cell, Value] = field(default_factory=dict)  # the state, defines and outcomes that bear on it
    readings: Mapping[str, Value] = field(default_factory=dict)  # those that are not at their default
    scene: str | None = None
    shortest: bool = True  # false if a shorter line may exist
    culprits: tuple[Culprit, ...] = ()
    repeats: int = 0  # of a runaway: how many of the last moves are its run
    gains: Mapping[Cell, int] = field(default_factory=dict)  # and what one round of it adds
    pictures: tuple[Picture, ...] = ()  # of the last situation
    twin: "Witness | None" = None  # of a peek: a line that the side cannot tell from this one
    halting: Step | None = None  # the move that faults, for its words


def rolling(move: Move) -> str:
    return f", rolling {show_bindings(move.roll)}" if move.roll else ""


def show_bindings(bindings: Mapping[str, Rolled]) -> str:
    return ", ".join(f"{name} = {show(value)}" for name, value in bindings.items())
