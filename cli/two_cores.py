"""A large check on two cores: a second process answers the claims in scenes while the first does the rest."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ..model.limits import Budget, processor_count
from ..model.rulebook import Rulebook
from ..queries.common.results import ClaimResult

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

MANY_CLAIMS = 10
GRACE = 2.0  # seconds past the deadline
Answers = Sequence[ClaimResult]


def claims_to_hand_over(rulebook: Rulebook) -> list[str]:
    """None unless that pays, and unless a fork is safe: it would copy other threads and solvers in mid-step."""
    ids = [id for id, claim in rulebook.claims.items() if claim.scene is not None]
    is_safe = sys.platform == "linux" and threading.active_count() == 1 and not {"z3", "ortools"} & sys.modules.keys()
    return ids if is_safe and len(ids) >= MANY_CLAIMS and processor_count() > 1 else []


@contextmanager
def meanwhile(work: Callable[[], Answers], budget: Budget) -> Iterator[Callable[[], Answers]]:
    """Gives a function that waits for the answers. If the process fails in any way, that does the work itself."""
    from multiprocessing import get_context  # a small check is spared its import

    context = get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_answer, args=(work, theirs), daemon=True)
    with theirs, suppress(OSError):
        process.start()

    def answers() -> Answers:
        with suppress(EOFError, OSError):
            if ours.poll(min(budget.seconds_left + GRACE, 1e6)):
                found: Answers = ours.recv()
                return found
        return work()

    try:
        yield answers
    finally:
        if process.pid:
            process.kill()
            process.join()
        ours.close()


def _answer(work: Callable[[], Answers], connection: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches both, and is the first one's business
    try:
        connection.send(work())
    finally:
        os._exit(0)
