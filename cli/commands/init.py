"""`ruleproof init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ...model.source import mistake
from .. import options as o
from ..output import say, say_json


def init(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FOLDER]", help="The folder to write in. It is made if need be.", show_default=False),
    ] = None,
    variant: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="NAME",
            autocompletion=o.complete_target,
            help="Copy a starter game or a variant: see `list`.",
        ),
    ] = None,
    sheets: Annotated[
        list[Path] | None,
        typer.Option("--from-sheets", metavar="FILE...", help="Write down what `check` guesses of these sheets."),
    ] = None,
    kinds: o.Kinds = None,
    as_json: o.AsJson = False,
) -> None:
    """Write a starter rulebook, a copy of a shipped variant, or a rulebook for your sheets."""
    from ...formats.starting import init as run

    # An option takes one value, so the other sheets arrive among the arguments.
    more = [each for each in paths or () if sheets and not each.is_dir() and (each.suffix or each.is_file())]
    folder, *others = [each for each in paths or () if each not in more] or [Path()]
    if others:
        raise mistake(f"`init` writes in one folder, and both {folder} and {others[0]} are named.")
    files = run(folder, variant=variant, sheets=[*(sheets or ()), *more], kinds=kinds or ())
    if as_json:
        say_json({"files": [str(each) for each in files]})
    else:
        say([*(f"Wrote {each}" for each in files), f"Next: ruleproof check {shlex.quote(str(folder))}"])
