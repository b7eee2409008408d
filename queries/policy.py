"""A way to play, in the game's own words."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..model.values import Cell, Number, Value
from ..model.witness import Move


@dataclass(frozen=True)
class Branch:
    """One thing that can come of a move. A roll that changes nothing is made again, and has no branch."""

    chance: Number
    changes: Mapping[Cell, Value]
    then: int | None = None  # the number of the next decision, counting from 1, if that is listed
    ends: bool = False
    halts: bool = False


@dataclass(frozen=True)
class Decision:
    facts: Mapping[Cell, Value]  # what tells this situation from the others
    move: Move
    by: Value | None
    worth: Number | None  # of playing on from here, where that is known
    branches: tuple[Branch, ...]


@dataclass(frozen=True)
class Policy:
    """What to do in the situations that this way of playing reaches, the likeliest first."""

    decisions: tuple[Decision, ...] = ()
    complete: bool = True  # false if less likely decisions were left out
