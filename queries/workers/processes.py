"""Worker processes: a fresh interpreter each, which is sent pickled calls over a pipe and ends when that closes.

A fork would copy the solvers' threads in mid-step, and `multiprocessing`'s spawn runs the caller's script again.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, Self

from ...model.limits import tune_interpreter, with_a_roomy_stack
from ...model.rulebook import Rulebook
from ...model.source import InternalError

# The package is found by its file, since its folder need not bear its name, and another copy may be installed.
_START = f"""import importlib.util, sys
sys.path[:] = sys.argv[2:]
spec = importlib.util.spec_from_file_location("ruleproof", sys.argv[1])
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])
importlib.import_module("{__name__}").serve()
"""
_GREETING = b"ruleproof worker\n"  # whatever the interpreter printed before this is no reply
_NEWS = threading.Condition()  # of any worker


class WorkerLost(Exception):
    """The process died, or could not start."""


class Worker:
    """Runs calls in the order that they were sent. What they leave in a module stays there for the next."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: deque[bytes] = deque()
        self._process: subprocess.Popen[bytes] | None = None
        self._lost = True
        if not sys.executable or getattr(sys, "frozen", False):  # then it is no interpreter
            return
        with suppress(OSError):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, Path(__file__).parents[2] / "__init__.py", *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # out of reach of Ctrl-C, as the next line puts it on Windows
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            self._lost = False
            threading.Thread(target=self._feed, args=(self._process.stdin,), daemon=True).start()
            threading.Thread(target=self._listen, args=(self._process.stdout,), daemon=True).start()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def send(self, function: Callable[..., object], *arguments: object) -> None:
        """`function` stands at the top of a module other than `__main__`. This never waits for the process."""
        self._calls.put(pickle.dumps((function, arguments)))

    def receive(self, seconds: float) -> Any:
        """The oldest result, or what its function raised. Raises TimeoutError if it is not there yet, or WorkerLost."""
        if not ready([self], seconds):
            raise TimeoutError
        if not self._replies:
            raise WorkerLost
        result, error = pickle.loads(self._replies.popleft())
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        self._calls.put(None)
        if self._process:
            self._process.kill()
            self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _feed(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            for call in iter(self._calls.get, None):
                _write(pipe, call)

    def _listen(self, pipe: IO[bytes]) -> None:
        with suppress(OSError, MemoryError), pipe:
            any(line.endswith(_GREETING) for line in pipe)
            for reply in _messages(pipe):
                with _NEWS:
                    self._replies.append(reply)
                    _NEWS.notify_all()
        with _NEWS:
            self._lost = True
            _NEWS.notify_all()


def ready(workers: Collection[Worker], seconds: float) -> list[Worker]:
    """Those whose `receive` will not wait, as soon as there is one."""
    until = time.monotonic() + seconds
    with _NEWS:
        while not (found := [w for w in workers if w._replies or w._lost]) and (left := until - time.monotonic()) > 0:
            _NEWS.wait(min(left, 0.2))  # on Windows, Ctrl-C is heard only between waits
    return found


def picklable(rulebook: Rulebook) -> Rulebook:
    """A copy that can be pickled, and can read no more text. Sessions tell scenes apart by the stand-ins for that."""
    stand_in: Any = object()
    return replace(rulebook, source=stand_in, scenes={name: picklable(each) for name, each in rulebook.scenes.items()})


def picklable_scene(scene: Rulebook) -> Rulebook:
    """With no more than play needs."""
    return picklable(replace(scene, scenes={}, claims={}, remarks=(), passages=()))


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.writelines((len(message).to_bytes(8), message))
    pipe.flush()


def _messages(pipe: IO[bytes]) -> Iterator[bytes]:
    while (size := int.from_bytes(pipe.read(8))) and len(message := pipe.read(size)) == size:
        yield message


def serve() -> None:
    """The worker's side. One thread only reads, so that it sees the parent go while the other is busy."""
    inward, outward = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):  # out of the way of stray prints
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            for call in _messages(inward):
                calls.put(call)
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    tune_interpreter()
    try:
        outward.write(_GREETING)
        while True:
            _write(outward, with_a_roomy_stack(partial(_reply, calls.get())))
    finally:
        os._exit(1)  # an orderly exit would wait for the solvers' threads


def _reply(call: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(call)
        return pickle.dumps((function(*arguments), None))
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        with suppress(Exception):
            pickle.loads(reply := pickle.dumps((None, error)))
            return reply
        return pickle.dumps((None, InternalError(f"{type(error).__name__}: {error}")))
