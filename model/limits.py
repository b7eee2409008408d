"""The time limit that all work shares, and what is raised when any limit runs out."""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
DEFAULT_TIMEOUT = 60.0
SOLVER_THREAD = "ruleproof solver"


class Unfinished(Exception):
    """Time or a limit ran out. This is never an answer: it becomes `unknown`, with what is known so far."""

    def __init__(self, reason: str, *, depth: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.depth = depth  # every line of play of up to this many moves was searched


@dataclass(frozen=True)
class Budget:
    at: float

    @classmethod
    def after(cls, seconds: float) -> "Budget":
        return cls(time.monotonic() + seconds)

    @property
    def left(self) -> float:
        return max(0.0, self.at - time.monotonic())

    seconds_left = left

    def spend(self) -> None:
        if time.monotonic() >= self.at:
            raise Unfinished("time ran out")

    def share(self, part: float, *, at_most: float = float("inf")) -> "Budget":
        """An earlier deadline that leaves the rest of the time for other work."""
        return Budget.after(min(self.left * part, at_most))


def processor_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def busy_solvers() -> list[threading.Thread]:
    """Those that were told to stop, and have not yet done so."""
    return [thread for thread in threading.enumerate() if thread.name == SOLVER_THREAD]


def make_room_to_recurse() -> None:
    """Expressions are trees, and the loader's cap on their nesting needs more frames than Python allows at first."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 6000))


def tune_interpreter() -> None:
    """For a process that is ruleproof's own."""
    make_room_to_recurse()
    sys.set_int_max_str_digits(0)  # exact odds and counts can run to thousands of digits
    gc.set_threshold(50_000, 20, 100)  # a large list of situations holds no garbage, and is slow to search for any


def with_a_roomy_stack(work: Callable[[], T]) -> T:
    """CPython keeps frames in small chunks, and asks the system for memory whenever a call crosses the end of one.

    That can triple the time of a tree walk. One outsize frame gets a chunk with a megabyte to spare for all the rest.
    """

    def outsize() -> T:
        return work()

    outsize.__code__ = outsize.__code__.replace(co_stacksize=1 << 17)
    return outsize()
