"""`--watch`: the same work again whenever one of its files is saved."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from ..formats.common.files import Stamp, noting_files, stamp
from ..model.limits import Unfinished
from ..model.source import RulebookError
from .output import is_heard, on_terminal, say, say_mistakes, say_unfinished

PAUSE = 0.25  # seconds between looks


def watch(work: Callable[[], object], target: str, as_json: bool) -> None:
    """Only Ctrl-C ends it, or the loss of its reader. A mistake is shown, and can be mended like anything else."""
    watched: dict[Path, Stamp] = dict.fromkeys([Path(target), Path(target, "rulebook.yaml")])
    while True:
        if on_terminal(sys.stdout):
            sys.stdout.write("\x1b[H\x1b[2J")
        watched = {path: stamp(path) for path in watched if not path.is_dir()}
        with noting_files(watched):
            try:
                work()
            except RulebookError as error:
                say_mistakes(error, as_json)
            except Unfinished as stop:
                say_unfinished(stop.reason, as_json)
        if not is_heard():
            return
        say(["", "Watching for changes. Ctrl-C stops."], sys.stderr)
        while all(stamp(path) == seen for path, seen in watched.items()):
            time.sleep(PAUSE)
        time.sleep(PAUSE)  # an editor may save in several steps
