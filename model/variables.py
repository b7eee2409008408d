"""The named values that differ from one situation to the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import repeat

from .source import NOWHERE, Place
from .values import Cell, Domain, Value, all_keys


class Role(Enum):
    READING = "reading"
    CHOICE = "choice"
    DICE = "dice"
    STATE = "state"


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    role: Role
    keys: tuple[Domain, ...]
    domain: Domain
    place: Place = NOWHERE
    draw: int | None = None  # dice drawn without replacement: exactly this many of the cells are true
    default: Value | None = None  # of a choice: what it is where a position does not say

    def cells(self) -> Iterator[Cell]:
        return zip(repeat(self.name), all_keys(self.keys))
