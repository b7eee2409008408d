"""The budget that all work is counted against, and what is raised when any limit runs out."""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from math import inf
from typing import NoReturn, TypeVar

from .memory import Backstop, Ledger, Size, as_bytes, show_size
from .tuning import Tuning

T = TypeVar("T")
DEFAULT_TIMEOUT = 60.0
OUT_OF_TIME = "time ran out"
_SHORT = "memory ran short"
SOLVER_THREAD = "ruleproof solver"
_BETWEEN_LOOKS = 20_000  # work
_BETWEEN_REPORTS = 0.2  # seconds
STATUS: ContextVar[Callable[[str], None] | None] = ContextVar("status", default=None)
SO_FAR: ContextVar[Callable[[str], None] | None] = ContextVar("so far", default=None)  # is told of better answers


class Unfinished(Exception):
    """A turn, the time or a limit ran out. This is never an answer: it becomes `unknown`, with what is known so far."""

    def __init__(self, reason: str, *, depth: int | None = None, games: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.depth = depth  # every line of play of up to this many moves was searched
        self.games = games  # seeded games that were played to their end without an answer


def with_memory_named(reason: str, stops: Iterable[Unfinished]) -> str:
    """More memory might have helped one method, whatever it was that stopped the last."""
    tails = (each.reason[each.reason.index(_SHORT) :] for each in stops if _SHORT in each.reason)
    return reason if _SHORT in reason else ", after ".join((reason, *islice(tails, 1)))


class Budget:
    """The counted work of one run. The count decides what is done next, and the clock only stops the run."""

    __slots__ = ("_cap", "_deadline", "_ledger", "_look", "_pace", "_until", "backstop", "memory", "spent", "tuning")

    def __init__(self, deadline: float = inf, tuning: Tuning | None = None, memory: Size = None) -> None:
        self.memory = as_bytes(memory)  # the bytes that the command may use; half of that in each of two lanes
        self.backstop: Backstop | None = None
        self.tuning = tuning or Tuning()
        self.spent = 0.0
        self._deadline = deadline
        self._until = self._cap = inf  # the counts at which this turn ends, and the allowance that it is part of
        self._look = 0.0  # the count at which the backstop is next asked
        self._ledger = Ledger()
        self._pace = (0, 0.0, 0)  # the listing that was last shown, when, and its size

    @classmethod
    def after(cls, seconds: float, tuning: Tuning | None = None, memory: Size = None) -> "Budget":
        budget = cls(time.monotonic() + seconds, tuning, memory)
        budget.backstop = Backstop(budget.memory)
        return budget

    def apart(self) -> "Budget":
        """The same limits, with a count of its own."""
        budget = Budget(self._deadline, self.tuning, self.memory)
        budget.backstop = self.backstop
        return budget

    def with_grace(self, seconds: float) -> "Budget":
        """For telling what a run has found: the time that is left, but no less than so much."""
        return Budget.after(max(self.seconds_left, seconds))

    def spend(self, work: float = 10) -> None:
        self.spent += work
        if self.spent >= self._look:
            self._look = self.spent + _BETWEEN_LOOKS
            self.is_overgrown()
        if self.spent >= self._until or time.monotonic() >= self._deadline:
            raise Unfinished(OUT_OF_TIME)

    def is_overgrown(self) -> bool:
        """Whether the real size has passed the cap, which ends the run as the deadline does."""
        if is_hit := bool(self.backstop and self.backstop.look()):
            self._deadline = -inf
        return is_hit

    def room(self, owner: object = None) -> int:
        """The bytes that one thing may grow to, beside all that others hold."""
        return self._ledger.room(self.memory, owner)

    def hold(self, owner: object, size: int, situations: int = 0) -> None:
        """Counts an estimate of its bytes for as long as `owner` lives. Past its room, that is a limit met."""
        if not self._ledger.admits(self.memory, owner, size):
            raise Unfinished(self.out_of_memory)
        if situations and STATUS.get():
            (shown, then, before), now = self._pace, time.monotonic()
            if shown == id(owner) and now < then + _BETWEEN_REPORTS:
                return
            if shown == id(owner):
                used = show_size(max(size, self.backstop.size() if self.backstop else 0))
                self.report(f"{situations:,} situations, {(situations - before) / (now - then):,.0f} a second, {used}")
            self._pace = id(owner), now, situations

    @property
    def out_of_memory(self) -> str:
        return f"{_SHORT} (--memory is {show_size(self.backstop.memory if self.backstop else self.memory)})"

    def report(self, status: str) -> None:
        """Hands a few words on long work, such as "1,200,000 situations, 95 MB", to whoever shows progress."""
        if listener := STATUS.get():
            listener(status)

    def pause(self) -> NoReturn:
        """Ends this turn early."""
        self._until = -inf
        raise Unfinished(OUT_OF_TIME)

    @property
    def left(self) -> float:
        """The work that this turn still has. Without any, Unfinished means "not yet", and with some, "never"."""
        return max(0.0, self._until - self.spent) if self.seconds_left else 0.0

    @property
    def allowed(self) -> float:
        """What is left of the allowance that this turn is part of."""
        return self._cap - self.spent

    @property
    def is_over(self) -> bool:
        """Whether the whole run has been stopped."""
        return not self.seconds_left

    @property
    def seconds_left(self) -> float:
        """For stopping what cannot be polled, and for nothing else."""
        return max(0.0, self._deadline - time.monotonic())

    @contextmanager
    def turn(self, work: float) -> Iterator[None]:
        """So much work, which may run past the end of the turn around it, but not past an allowance."""
        outer, self._until = self._until, min(self.spent + work, self._cap)
        try:
            yield
        finally:
            self._until = outer

    @contextmanager
    def allowance(self, work: float) -> Iterator[None]:
        """A turn for work that can be done without: nothing within it runs past it, and Unfinished ends only it."""
        outer, self._cap = self._cap, min(self.spent + work, self._cap)
        try:
            with self.turn(work), suppress(Unfinished):
                yield
        finally:
            self._cap = outer

    @contextmanager
    def up_to_its_limits(self) -> Iterator[None]:
        """For a method that has a fallback: it may give up, but a turn that is over ends both."""
        try:
            yield
        except Unfinished:
            if not self.left:
                raise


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
