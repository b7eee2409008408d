"""What the commands print: text, JSON, and a line of progress."""

import errno
import io
import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from ..formats.common.outputs import PAGE
from ..model.limits import SO_FAR, STATUS, Budget
from ..model.source import RulebookError
from ..model.values import counted
from ..report.as_json import mistakes_json
from ..report.text.terminal import TextLine, mistake_lines, rendered

if TYPE_CHECKING:
    from ..model.rulebook import Rulebook
    from ..report.html.playing import Playing

QUIET_SECONDS = 1.0
_LOG_EVERY = 5.0  # seconds between lines of progress, where there is no terminal to redraw


class Guarded:
    """A stream that notes its first failure and then drops all text, so that the command still writes its files."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()
        self.error = None if stream else OSError(errno.EBADF, "standard output is closed")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self.error = self.error or error
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # or Python would fail again as it exits
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def guarded_streams() -> Iterator[Guarded]:
    with redirect_stdout(Guarded(sys.stdout)) as stdout, redirect_stderr(Guarded(sys.stderr)):
        yield stdout


def is_heard() -> bool:
    """Whether what is printed still arrives."""
    return getattr(sys.stdout, "error", None) is None


def on_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def say(lines: Iterable[TextLine], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    colour = on_terminal(stream) and not os.environ.get("NO_COLOR")
    stream.write("".join(rendered(line, colour) + "\n" for line in lines))
    stream.flush()


def say_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, indent=2), flush=True)


def say_result(result: Mapping[str, object] | Iterable[TextLine]) -> None:
    if isinstance(result, Mapping):
        say_json(result)
    else:
        say(result)


def say_mistakes(error: RulebookError, as_json: bool) -> None:
    say(mistake_lines(error.mistakes), sys.stderr)
    if as_json:
        say_json(mistakes_json(error.mistakes))


def say_unfinished(reason: str, as_json: bool) -> None:
    say([f"No answer: {reason}."], sys.stderr)
    if as_json:
        say_json({"verdict": "unknown", "reason": reason})


def for_page(budget: Budget, *rulebooks: "Rulebook") -> "Playing":
    """Compiles and lays out the games of a page before the search, which may take all the time that is left."""
    from ..report.html.playing import Playing

    return Playing(budget, *rulebooks)


def write_page(path: Path, page: str) -> None:
    PAGE.write(path, page)
    say([f"Wrote {path}."], sys.stderr)


def say_saved(count: int, folder: Path) -> None:
    say([f"Saved {counted(count, 'example')} in {folder}."], sys.stderr)


@contextmanager
def progress(label: str = "working") -> Iterator[Callable[[str], None]]:
    """Gives a function that takes what is being worked on. It shows on a terminal, once the work has taken a while."""
    labels, done, started = [label, "", ""], threading.Event(), time.monotonic()

    def show() -> None:
        if done.wait(QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            while not done.is_set():
                line = f"{': '.join(filter(None, labels[:2]))} ({time.monotonic() - started:.0f} s)"
                line += f"\n  so far: {labels[2]}" * bool(labels[2])
                status.update(Text(rendered(line, colour=False)))
                done.wait(0.2)

    thread = threading.Thread(target=show, daemon=True)
    if on_terminal(sys.stderr):
        thread.start()
    listening = STATUS.set(partial(labels.__setitem__, 1) if thread.ident else None)
    following = SO_FAR.set(partial(labels.__setitem__, 2) if thread.ident else None)
    try:
        yield lambda label: labels.__setitem__(slice(2), (label, labels[1] * (label == labels[0])))
    finally:
        STATUS.reset(listening)
        SO_FAR.reset(following)
        done.set()
        if thread.ident:
            thread.join()


class Log:
    """Passes progress on. For a run of minutes, it also prints a line now and then where there is no terminal."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell, self._logged = tell, time.monotonic()

    def __call__(self, text: str, at_once: bool = False) -> None:
        self._tell(text)
        if not on_terminal(sys.stderr) and (at_once or time.monotonic() > self._logged + _LOG_EVERY):
            self._logged = time.monotonic()
            say([text], sys.stderr)
