"""The `ruleproof` command: its subcommands, and the exit status of whatever goes wrong."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from ..model.limits import Unfinished, busy_solvers, tune_interpreter, with_a_roomy_stack
from ..model.source import InternalError, RulebookError
from .output import say, say_json, say_mistakes

# Each is the function of that name in the module of that name.
COMMANDS = [
    "init",
    "list",
    "check",
    "ask",
    "why",
    "combos",
    "best",
    "play",
    "diff",
    "mend",
    "sweep",
    "report",
    "schema",
]
UNUSABLE, UNKNOWN, INTERNAL, INTERRUPTED = 2, 3, 70, 130


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say([f"ruleproof {version('ruleproof')}"])
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Proves things about board-game rules. Start with `ruleproof init`, or `ruleproof list` for examples."""


def application(arguments: Sequence[str]) -> typer.Typer:
    """Holds only the command that is asked for, since start-up time counts."""
    app = typer.Typer(
        callback=_top,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        module = import_module(f"{__package__}.{name}")
        app.command(name)(getattr(module, f"{name}_", None) or getattr(module, name))
    return app


def run(arguments: Sequence[str]) -> int:
    try:
        application(arguments)(list(arguments), prog_name="ruleproof")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except RulebookError as error:
        say_mistakes(error, "--json" in arguments)
        return UNUSABLE
    except (Unfinished, MemoryError) as stop:
        reason = stop.reason if isinstance(stop, Unfinished) else "memory ran out"
        say([f"No answer: {reason}."], sys.stderr)
        if "--json" in arguments:
            say_json({"verdict": "unknown", "reason": reason})
        return UNKNOWN
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("RULEPROOF_DEBUG"):
            raise
        what = str(error) if isinstance(error, InternalError) else f"{type(error).__name__}: {error}"
        advice = "This is a fault in ruleproof, so it gives no answer. RULEPROOF_DEBUG=1 shows where it happened."
        say([f"internal error: {what}", advice], sys.stderr)
        return INTERNAL
    return 0


def main() -> None:
    tune_interpreter()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = with_a_roomy_stack(lambda: run(sys.argv[1:]))
    if status == INTERRUPTED:
        say(["Stopped."], sys.stderr)
    if busy_solvers():  # an orderly exit would wait for them
        sys.stdout.flush()
        os._exit(status)
    gc.freeze()
    sys.exit(status)
