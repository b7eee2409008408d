"""What CP-SAT, Z3 and the counter have in common."""

import atexit
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from ...model.limits import OUT_OF_TIME, SOLVER_THREAD, Budget, Unfinished, busy_solvers
from ...model.memory import CODE, MB
from ..terms.term import Assignment, Term

T = TypeVar("T")
GRACE = 0.3  # seconds past its own time limit after which a solver is told to stop, and then again given up on
_GLANCE = 0.05  # seconds between looks at the size of the process


class TooWide(Unfinished):
    """The numbers do not safely fit this engine."""


@dataclass(frozen=True)
class Optimum:
    """The best assignment that was found, if any, and a value that nothing beats. If `proved`, they meet."""

    best: Assignment | None
    bound: int
    proved: bool


class Backend(Protocol):
    """Holds some constraints for good, and takes others for one question. Out of time raises Unfinished."""

    name: str

    def require(self, constraint: Term) -> None: ...

    def solve(self, conditions: Sequence[Term], budget: Budget) -> Assignment | None:
        """None if it is proved that the conditions cannot all hold."""

    def clash(self, conditions: Sequence[Term], budget: Budget) -> list[Term] | None:
        """Some of the conditions that cannot hold together, seldom the fewest; None if all can."""

    def maximise(
        self, objective: Term, conditions: Sequence[Term], budget: Budget, start: Assignment | None = None
    ) -> Optimum:
        """Gives what it has when its turn is over. `start` meets the conditions, so nothing lower need be tried."""


@atexit.register
def _let_solvers_stop() -> None:
    """A solver that is still busy when Python shuts down aborts the process."""
    budget = Budget.after(10)
    for thread in busy_solvers():
        thread.join(budget.seconds_left)


def solver_megabytes(budget: Budget) -> int:
    """For a solver's own count of its memory, which starts well above 0."""
    return min(max(budget.memory, 2 * CODE) * 2 // 3 // MB, 2**31 - 1)


def stoppable(work: Callable[[], T], stop: Callable[[], object], budget: Budget) -> T:
    """Runs a solver in a thread. Both would swallow Ctrl-C in the main one, and neither keeps to time exactly."""
    results: list[T] = []
    errors: list[Exception] = []
    finished = threading.Event()

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)
        finished.set()

    threading.Thread(target=run, name=SOLVER_THREAD, daemon=True).start()
    try:
        while not finished.wait(_GLANCE) and budget.seconds_left and not budget.is_overgrown():
            pass
        in_time = finished.wait(0 if finished.is_set() or budget.is_overgrown() else GRACE)
    finally:
        if not finished.is_set():
            stop()
            finished.wait(GRACE)
    if errors and in_time:
        raise errors[0]
    if not results:
        raise Unfinished(OUT_OF_TIME)
    return results[0]
