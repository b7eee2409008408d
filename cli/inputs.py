"""Opening what a command is given, within its time."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from ..model.limits import DEFAULT_TIMEOUT, Budget, Unfinished
from .options import chosen_parameters, chosen_readings
from .output import progress

if TYPE_CHECKING:
    from ..formats.records.examples import ExampleFolder
    from ..model.position import Position
    from ..model.rulebook import Rulebook

GRACE = 1.25  # seconds past the limit, so that a usual file is read, and its questions listed, however short that is
_SNOOZE = 0.25
_ALARM = signal.Signals["SIGBREAK" if sys.platform == "win32" else "SIGUSR1"]


@contextmanager
def reading(timeout: float | None, memory: str | None = None) -> Iterator[Budget]:
    """Starts the command's clock. The readers poll no budget, so one that overruns is interrupted, with Unfinished."""

    def stop(*_: object) -> NoReturn:
        raise Unfinished("time ran out while the files were being read")

    def ring() -> None:
        wait = min(budget.seconds_left + GRACE, threading.TIMEOUT_MAX)
        while not done.wait(wait):
            _thread.interrupt_main(_ALARM)
            wait = _SNOOZE  # Python drops an exception that lands in a finaliser or a callback

    budget, done = Budget.after(timeout or DEFAULT_TIMEOUT, memory=memory), threading.Event()
    with progress("reading"):
        usual = signal.signal(_ALARM, stop)
        try:
            threading.Thread(target=ring, daemon=True).start()
            yield budget
        finally:
            done.set()
            signal.signal(_ALARM, usual)


def before_rereading(budget: Budget, timeout: float, times: int) -> float:
    """The seconds that a search may have, if what has just been read must be read so many times more afterwards."""
    left = budget.seconds_left
    return max(left / 2, min(left, left + GRACE - times * (timeout - left)))


def open_target(
    target: str,
    allow: list[Path] | None = None,
    readings: list[str] | None = None,
    die: str | None = None,
    *,
    parameters: list[str] | None = None,
) -> "Rulebook":
    """The rulebook, with the parameters and under the readings that were asked for."""
    from ..formats.load import load

    return load(target, allow=allow or (), die=die, parameters=chosen_parameters(parameters)).under(
        chosen_readings(readings)
    )


def open_position(rulebook: "Rulebook", file: str | None, scene: str | None, readings: list[str] | None) -> "Position":
    """With no file, the start of the game."""
    from ..model.position import Position

    chosen = chosen_readings(readings)
    if file is None:
        return Position.of(rulebook.under(chosen).in_scene(scene))
    from ..formats.records.positions import load_position

    return load_position(file, rulebook, scene=scene, readings=chosen)


def open_start(
    rulebook: "Rulebook", file: str | None, scene: str | None, readings: list[str] | None
) -> "Position | Rulebook":
    return rulebook if file is None else open_position(rulebook, file, scene, readings)


def open_examples(
    save: Path | None, start: "Position | Rulebook", target: str, names: Iterable[str]
) -> "ExampleFolder | None":
    if save is None:
        return None
    from ..formats.records.examples import ExampleFolder

    return ExampleFolder(save, start, target, names)
