"""The arguments and options that several commands share."""

from math import isfinite
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..formats.common.files import variant_names
from ..model.limits import DEFAULT_TIMEOUT
from ..model.source import mistake

__all__ = ["DEFAULT_TIMEOUT"]


def complete_target(incomplete: str) -> list[str]:
    from glob import escape, glob

    paths = [each + "/" * Path(each).is_dir() for each in sorted(glob(escape(incomplete) + "*"))]
    return [name for name in variant_names() if name.startswith(incomplete)] + paths


def seconds(value: float | None) -> float | None:
    if value is not None and not (isfinite(value) and value > 0):
        raise typer.BadParameter("Give a number of seconds above 0.")
    return value


Target = Annotated[
    str,
    typer.Argument(
        help="A rulebook, a shipped variant, or a table or map on its own.",
        autocompletion=complete_target,
        show_default=False,
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Readings = Annotated[
    list[str] | None, typer.Option("--reading", metavar="NAME=OPTION", help="Read the rules another way. Repeatable.")
]
Parameters = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=NUMBER", help="Give a parameter another value. Repeatable.")
]
Solver = Annotated[Literal["auto", "cpsat", "z3"], typer.Option("--solver", help="The engine to use.")]
Timeout = Annotated[
    float, typer.Option("--timeout", metavar="SECONDS", callback=seconds, help="The time for the whole command.")
]
CheckTimeout = Annotated[
    float | None,
    typer.Option(
        "--timeout",
        metavar="SECONDS",
        callback=seconds,
        help="The time for the whole command. Without it the limit is 60, and a vast game that has scenes gets only a "
        "brief search for findings.",
    ),
]
Memory = Annotated[
    str | None,
    typer.Option(
        "--memory",
        metavar="SIZE",
        help="The memory for the whole command, as in 2GB. Without it, 3/4 of the machine's.",
    ),
]
Workers = Annotated[
    int | None, typer.Option("--workers", metavar="N", min=1, help="Local processes. [default: one for each core]")
]
Scheduler = Annotated[str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")]
Payoff = Annotated[
    str | None, typer.Option("--payoff", metavar="NAME", help="The define that a bot plays for, if not `payoff`.")
]
Score = Annotated[
    str | None, typer.Option("--score", metavar="NAME", help="The define or state that tells the bots who leads.")
]
Html = Annotated[Path | None, typer.Option("--html", "-o", metavar="FILE.html", help="Write a web page too.")]
Allow = Annotated[
    list[Path] | None,
    typer.Option("--allow", metavar="FOLDER", help="Let the rulebook read files in this folder too. Repeatable."),
]
Die = Annotated[str | None, typer.Option("--die", metavar="DIE", help="The die of a bare roll table: d10, 2d6.")]
Kinds = Annotated[
    list[str] | None,
    typer.Option(
        "--as",
        metavar="[NAME=]KIND",
        help="Read bare data as a roll-table, chart, list, grid or board; with NAME, only that file or sheet.",
    ),
]
Key = Annotated[
    list[str] | None, typer.Option("--key", metavar="COLUMN", help="What tells a bare list's rows apart. Repeatable.")
]
Copies = Annotated[
    str | None, typer.Option("--copies", metavar="COLUMN", help="A bare list's column of copies, or none.")
]
Scene = Annotated[str | None, typer.Option("--in", metavar="SCENE", help="The scene to answer in.")]
PositionFile = Annotated[
    str | None,
    typer.Option(
        "--position", metavar="FILE", help="Start from this CSV or YAML file, or one in the rulebook's `positions`."
    ),
]
Here = Annotated[bool, typer.Option("--here", help="Look at the position alone, and not at the play that can follow.")]
Save = Annotated[
    Path | None, typer.Option("--save", metavar="FOLDER", help="Write each example there, as a record for `play`.")
]


def one_of(flags: dict[str, object]) -> None:
    if len(given := [flag for flag, value in flags.items() if value is not None]) > 1:
        raise mistake(f"{given[0]} and {given[1]} do not go together.")


def chosen_readings(readings: list[str] | None) -> dict[str, str]:
    return _chosen(readings, "--reading", "option")


def chosen_parameters(parameters: list[str] | None) -> dict[str, str]:
    return _chosen(parameters, "--set", "number")


def _chosen(entries: list[str] | None, flag: str, noun: str) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for each in entries or ():
        name, equals, option = (part.strip() for part in each.partition("="))
        if not (name and equals and option):
            raise mistake(f"{flag} takes NAME={noun.upper()}, and {each} is not that.")
        if chosen.setdefault(name, option) != option:
            raise mistake(f"{flag} gives {name} two {noun}s.")
    return chosen
