"""What an engine says about the best play from one position, before it is replayed and put into words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from ....model.interpreter import Values
from ....model.limits import Budget, Unfinished
from ....model.values import Number
from ....model.witness import Line, Move


@dataclass(frozen=True)
class Lines:
    """The highest-scoring lines of play, best first. Each runs until play ends, and each ends differently."""

    lines: tuple[Line, ...]
    bound: Number | None  # no line scores more than this; None if nothing is known, or if there is no line
    proved: bool  # no line that was left out scores more than the last one here
    method: str  # completes "Proved by ..."
    searched: bool = False  # more time would not have helped


@dataclass(frozen=True)
class Plan:
    """A way to play. It is proved to be the best where `value` equals `bound`."""

    value: Number  # exactly what following `move` is worth
    bound: Number  # no way to play is worth more
    move: Callable[[Values], Move]  # what to do, without its roll, in an unended situation that the plan can reach
    method: str


class Planner(Protocol):
    """An engine for one position and one score. At the deadline it gives what it has, or raises Unfinished."""

    def lines(self, count: int, budget: Budget) -> Lines:
        """With the dice at their kindest; of lines that score the same, the likeliest first."""

    def certain(self, budget: Budget) -> Plan:
        """For the highest score that no dice can spoil."""

    def mean(self, budget: Budget) -> Plan: ...

    def reach(self, target: Number, budget: Budget) -> Plan:
        """For the best chance to score `target` or more."""


class Between(Unfinished):
    """A worth that was not found in time. If it has a value at all, that is proved to lie from `low` to `high`."""

    def __init__(self, reason: str, low: Number, high: Number) -> None:
        super().__init__(reason)
        self.low = low
        self.high = high
