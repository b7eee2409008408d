"""Where parcels of work are done, such as the points of a sweep: in local processes, or on a Dask cluster."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any, Generic, TypeVar

from ...model.source import Place, RulebookError, mistake
from .processes import Worker, WorkerLost, ready

T = TypeVar("T")
Parcel = tuple[str, bytes]
MOST_DEATHS = 3  # of workers on one parcel, which is then given up
CONNECTING = 10  # seconds
GLANCE = 0.2  # seconds between looks at the clock


@cache
def _version() -> str:
    return version("ruleproof")


def parcel_of(work: object) -> Parcel:
    return _version(), pickle.dumps(work)


def opened(parcel: Parcel) -> Any:
    if parcel[0] != _version():
        raise mistake(f"A worker has ruleproof {_version()}, and this is {parcel[0]}.", mend="Install the same on all.")
    return pickle.loads(parcel[1])


def check_workers(workers: int | None, scheduler: str | None) -> None:
    if workers is not None and (workers < 1 or scheduler is not None):
        raise mistake("--workers takes a number of local processes, from 1 up, and does not go with --scheduler.")


class LocalPool(Generic[T]):
    """Each process has one parcel at a time, so a death costs only that parcel's work, and is laid to it alone."""

    def __init__(self, work: Callable[[Parcel], T], count: int) -> None:
        self._work, self._count = work, count
        self._idle: list[Worker] = []
        self._busy: dict[Worker, tuple[int, Parcel, int]] = {}

    @property
    def room(self) -> int:
        """How many more parcels can be handed in now."""
        return self._count - len(self._busy)

    def submit(self, number: int, parcel: Parcel, deaths: int = 0) -> None:
        worker = self._idle.pop() if self._idle else Worker()
        self._busy[worker] = (number, parcel, deaths)
        worker.send(self._work, parcel)

    def finished(self, seconds: float) -> Iterator[tuple[int, T | None]]:
        """Waits a while for some parcels. One that has killed its workers again and again comes with None."""
        for worker in ready(self._busy, seconds):
            number, parcel, deaths = self._busy[worker]
            try:
                result = worker.receive(0)
                self._idle.append(worker)
            except (WorkerLost, MemoryError):
                result = None
                worker.close()
            del self._busy[worker]
            if result is None and deaths + 1 < MOST_DEATHS:
                self.submit(number, parcel, deaths + 1)
            else:
                yield number, result

    def close(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.close()


class Cluster(Generic[T]):
    """Used like `LocalPool`. The scheduler itself hands a dead worker's parcels to the others."""

    def __init__(self, work: Callable[[Parcel], T], address: str) -> None:
        self._work, self._place = work, Place(f"--scheduler {address}")
        try:
            import distributed
        except ImportError:
            raise mistake("Dask is not installed.", self._place, "Run: pip install 'ruleproof[dask]'") from None
        if not address.strip():  # Dask would start a cluster of its own
            raise mistake("The scheduler has no address.", self._place, "Write it as in tcp://127.0.0.1:8786.")
        self._dask: Any = distributed
        try:
            self._client = self._dask.Client(address, timeout=CONNECTING, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise mistake(f"No scheduler answers there: {error}.", self._place) from None
        self._futures: dict[int, Any] = {}
        self._threads, self._counted = 0, float("-inf")

    @property
    def room(self) -> int:
        if time.monotonic() > self._counted + 2:  # workers come and go
            with suppress(OSError, RuntimeError):
                self._threads = sum(self._client.nthreads().values()) if self._client.status == "running" else 0
            self._counted = time.monotonic()
        return 2 * max(1, self._threads) - len(self._futures)

    def submit(self, number: int, parcel: Parcel) -> None:
        if self._client.status != "running":
            raise self._lost()
        self._futures[number] = self._client.submit(self._work, parcel, pure=False)

    def finished(self, seconds: float) -> Iterator[tuple[int, T | None]]:
        until = time.monotonic() + seconds
        while not (done := [n for n, future in self._futures.items() if future.done()]) and time.monotonic() < until:
            time.sleep(0.005)
        for number in done:
            try:
                result = self._futures[number].result(timeout=1)
            except TimeoutError:  # its worker died with the answer, which is being worked out again
                continue
            except self._dask.KilledWorker:
                result = None
            except (CancelledError, OSError):
                raise self._lost() from None
            del self._futures[number]
            yield number, result
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> RulebookError:
        return mistake("The scheduler has gone.", self._place, "Run the same command again. A sweep goes on from here.")

    def close(self) -> None:
        log = logging.getLogger("distributed.client")
        log.disabled, was_disabled = True, log.disabled  # it would print a traceback if the scheduler has gone
        with suppress(OSError):
            self._client.close(timeout=2)
        log.disabled = was_disabled
