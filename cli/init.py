"""`ruleproof init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from . import options as o
from .output import say, say_json


def init(
    folder: Annotated[Path, typer.Argument(help="The folder to write in. It is made if need be.")] = Path(),
    variant: Annotated[
        str | None,
        typer.Option("--from", metavar="VARIANT", autocompletion=o.complete_target, help="Copy a shipped variant."),
    ] = None,
    as_json: o.AsJson = False,
) -> None:
    """Write a starter rulebook, or a copy of a shipped variant."""
    from ..formats.rulebook.starting import init as run

    files = run(folder, variant=variant)
    if as_json:
        say_json({"files": [str(each) for each in files]})
    else:
        say([*(f"Wrote {each}" for each in files), f"Next: ruleproof check {shlex.quote(str(folder))}"])
