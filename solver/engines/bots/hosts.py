"""What the two ways to run the routines have in common."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from ....model.limits import Budget
from ..native.linking import placed, routines
from .encoding import Encoding

(DICE,) = routines("bots/dice")
ROUTINES = [file for file in routines("bots/games") if file != DICE]
ENTRANCES = ("play", "retrace", "choose", "regret", "list_all", "sweep", "sweep_stages")


class Host(Protocol):
    """A fresh memory with the routines in it. Their globals are its items."""

    at: dict[str, int]

    def __getitem__(self, name: str) -> int: ...

    def __setitem__(self, name: str, value: int) -> None: ...

    def put(self, address: int, words: Sequence[int]) -> None: ...

    def get(self, address: int, count: int) -> list[int]: ...

    def run(self, name: str, budget: Budget, *arguments: int) -> int: ...


class Maker(Protocol):
    encoding: Encoding

    def host(self) -> Host: ...


def addresses_of(start: int, arrays: Mapping[str, int]) -> tuple[dict[str, int], int]:
    """As `placed`, with the ends of the arrays that are filled as far as they go."""
    at, top = placed(start, arrays)
    return at | {f"{name}_END": at[name] + arrays[name] for name in ("FOUND", "NODES", "STUDY")}, top
