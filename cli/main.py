"""The `ruleproof` command: its subcommands, and the exit status of whatever goes wrong.

Imports wait until `main` is ready for a Ctrl-C among them.
"""

import _thread
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

# Each is the function of that name in the module of that name, under commands/.
COMMANDS = [
    "init",
    "list",
    "check",
    "ask",
    "why",
    "combos",
    "best",
    "play",
    "balance",
    "diff",
    "mend",
    "sweep",
    "report",
    "schema",
]
UNUSABLE, UNKNOWN, INTERNAL, INTERRUPTED, PIPE_CLOSED = 2, 3, 70, 130, 141
_ctrl_c: list[int] = []
_cut_short: list[Exception] = []  # keeps all that was read, which can take seconds to free


def run(arguments: Sequence[str]) -> int:
    from ..formats.common.files import noting_files
    from .output import guarded_streams, say

    with guarded_streams() as stdout, noting_files({}):
        status = _status(arguments)
        stdout.flush()
        if stdout.error is None or status in (UNUSABLE, INTERNAL, INTERRUPTED):
            return status
        if isinstance(stdout.error, BrokenPipeError):  # its reader has seen enough
            return PIPE_CLOSED
        say([f"error: ruleproof cannot write its answer: {stdout.error.strerror}."], sys.stderr)
        return UNUSABLE


def _status(arguments: Sequence[str]) -> int:
    from ..model.limits import Unfinished
    from ..model.source import InternalError, RulebookError
    from .application import application
    from .output import say, say_mistakes, say_unfinished

    try:
        asked = [name for name in COMMANDS if name in arguments[:1]]  # start-up time counts
        application(asked or COMMANDS)(list(arguments), prog_name="ruleproof")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except RulebookError as error:
        say_mistakes(error, "--json" in arguments)
        return UNUSABLE
    except (Unfinished, MemoryError) as stop:
        _cut_short[:] = [stop] if isinstance(stop, Unfinished) else []
        say_unfinished(stop.reason if isinstance(stop, Unfinished) else "memory ran out", "--json" in arguments)
        return UNKNOWN
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if _ctrl_c:  # which a library has turned into an error of its own
            return INTERRUPTED
        if os.environ.get("RULEPROOF_DEBUG"):
            raise
        what = str(error) if isinstance(error, InternalError) else f"{type(error).__name__}: {error}"
        advice = "This is a fault in ruleproof, so it gives no answer. RULEPROOF_DEBUG=1 shows where it happened."
        say([f"internal error: {what}", advice], sys.stderr)
        return INTERNAL
    return 0


def _interrupt(number: int, _: object) -> None:
    _ctrl_c.append(number)
    raise KeyboardInterrupt


def _unraisable(event: "sys.UnraisableHookArgs") -> None:
    """A Ctrl-C that lands in a finaliser would be printed and forgotten, so another thread sends it again."""
    if event.exc_type is KeyboardInterrupt:
        _thread.start_new_thread(_thread.interrupt_main, ())
    else:
        sys.__unraisablehook__(event)


def main() -> None:
    try:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, _interrupt)
        sys.unraisablehook = _unraisable
        from ..model.limits import busy_solvers, tune_interpreter, with_a_roomy_stack

        tune_interpreter()
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        status = with_a_roomy_stack(lambda: run(sys.argv[1:]))
    except BaseException:
        if not _ctrl_c:
            raise
        status = INTERRUPTED
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if _ctrl_c:
        try:
            print("Stopped.", file=sys.stderr, flush=True)
        finally:
            os._exit(INTERRUPTED)
    if busy_solvers() or _cut_short:  # an orderly exit would wait for them
        os._exit(status)
    gc.freeze()
    sys.exit(status)
