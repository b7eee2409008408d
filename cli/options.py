"""The arguments and options that several commands share."""

from collections.abc import Iterable
from enum import StrEnum
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..formats.common.files import variant_names
from ..model.limits import DEFAULT_TIMEOUT
from ..model.source import mistake

if TYPE_CHECKING:
    from ..formats.records.examples import ExampleFolder
    from ..model.rulebook import Rulebook
    from ..solver.answers import SolverName

__all__ = ["DEFAULT_TIMEOUT"]


class Engine(StrEnum):
    AUTO = "auto"
    CPSAT = "cpsat"
    Z3 = "z3"

    @property
    def solver(self) -> "SolverName":
        return self.value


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
Solver = Annotated[Engine, typer.Option("--solver", help="The engine to use.")]
Timeout = Annotated[
    float, typer.Option("--timeout", metavar="SECONDS", callback=seconds, help="The time for the whole command.")
]
CheckTimeout = Annotated[
    float | None,
    typer.Option(
        "--timeout",
        metavar="SECONDS",
        callback=seconds,
        help="The time for the whole command. Without it the limit is 60, and a vast game gets only a brief search "
        "for findings.",
    ),
]
Html = Annotated[Path | None, typer.Option("--html", "-o", metavar="FILE.html", help="Write a web page too.")]
Allow = Annotated[
    list[Path] | None,
    typer.Option("--allow", metavar="FOLDER", help="Let the rulebook read files in this folder too. Repeatable."),
]
Die = Annotated[str | None, typer.Option("--die", metavar="DIE", help="The die of a bare roll table: d10, 2d6.")]
Scene = Annotated[str | None, typer.Option("--in", metavar="SCENE", help="The scene to answer in.")]
Save = Annotated[
    Path | None, typer.Option("--save", metavar="FOLDER", help="Write each example there, as a record for `play`.")
]


def chosen_readings(readings: list[str] | None) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for each in readings or ():
        name, equals, option = (part.strip() for part in each.partition("="))
        if not (name and equals and option):
            raise mistake(f"--reading takes NAME=OPTION, and {each} is not that.")
        if chosen.setdefault(name, option) != option:
            raise mistake(f"--reading gives {name} two options.")
    return chosen


def open_target(
    target: str, allow: list[Path] | None = None, readings: list[str] | None = None, die: str | None = None
) -> "Rulebook":
    """The rulebook, under the readings that were asked for."""
    from ..formats.load import load

    return load(target, allow=allow or (), die=die).under(chosen_readings(readings))


def open_examples(save: Path | None, rulebook: "Rulebook", target: str, names: Iterable[str]) -> "ExampleFolder | None":
    if save is None:
        return None
    from ..formats.records.examples import ExampleFolder

    return ExampleFolder(save, rulebook, target, names)
