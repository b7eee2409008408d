"""A way to play a game with secrets: what to do, and how often, on each thing that a side may know."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...model.values import Cell, Number, Value
from ...model.witness import Move, Rolled


@dataclass(frozen=True)
class Sighting:
    """Cells as a side sees them. Of a pile whose cards it does not see, it has the size."""

    cells: Mapping[Cell, Value]
    sizes: Mapping[Cell, int]


@dataclass(frozen=True)
class Event:
    """A move as a side is told of it, with what the side then saw that it could not have foreseen."""

    move: Move | None  # None for the set-up
    by: Value | None
    told: str  # in the game's words, without its rolls
    news: Sighting
    is_forced: bool = True  # it was nobody's move
    rolls: tuple[Mapping[str, Rolled], ...] = ()  # all open rolls that come to the same; none if any roll does


@dataclass(frozen=True)
class Share:
    move: Move
    told: str
    chance: Number


@dataclass(frozen=True)
class MixedDecision:
    """All that the side knows is in `start` and `history`. `facts` has their cells as they are now."""

    by: Value | None
    start: Sighting  # what is not as at the start of play, when the past last ceased to matter
    history: tuple[Event, ...]  # since then
    facts: Sighting
    hands: tuple[Cell, ...]  # those of the facts that are piles which this side alone sees
    moves: tuple[Share, ...]  # the likeliest first
