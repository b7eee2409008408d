"""What the commands print: text, JSON, and a line of progress."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TextIO

from ..model.source import RulebookError
from ..report.as_json import mistakes_json
from ..report.terminal import TextLine, mistake_lines, rendered

QUIET_SECONDS = 1.0


def on_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def say(lines: Iterable[TextLine], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    colour = on_terminal(stream) and not os.environ.get("NO_COLOR")
    stream.write("".join(rendered(line, colour) + "\n" for line in lines))
    stream.flush()


def say_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, indent=2), flush=True)


def say_mistakes(error: RulebookError, as_json: bool) -> None:
    say(mistake_lines(error.mistakes), sys.stderr)
    if as_json:
        say_json(mistakes_json(error.mistakes))


@contextmanager
def progress(label: str = "working") -> Iterator[Callable[[str], None]]:
    """Gives a function that takes what is being worked on. It shows on a terminal, once the work has taken a while."""
    labels, done, started = [label], threading.Event(), time.monotonic()

    def show() -> None:
        if done.wait(QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            while not done.is_set():
                status.update(Text(rendered(f"{labels[0]} ({time.monotonic() - started:.0f} s)", colour=False)))
                done.wait(0.2)

    thread = threading.Thread(target=show, daemon=True)
    if on_terminal(sys.stderr):
        thread.start()
    try:
        yield lambda label: labels.__setitem__(0, label)
    finally:
        done.set()
        if thread.ident:
            thread.join()
