"""`ruleproof mend`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from . import options as o
from .output import progress, say, say_json

if TYPE_CHECKING:
    from ..model.rulebook import Rulebook
    from ..queries.mend.results import MendResult


def mend(
    target: o.Target,
    vary: Annotated[
        list[str],
        typer.Option("--vary", metavar="TABLE", help="Cells that may change: cost, cost[Spy], cost=1..5. Repeatable."),
    ],
    until: Annotated[
        list[str],
        typer.Option(
            "--until",
            metavar="GOAL",
            help="A claim, 'CLAIM <= 4', a condition that must always hold, or 'possible: CONDITION'. Repeatable.",
        ),
    ],
    more_tables: Annotated[
        list[str] | None, typer.Argument(hidden=True, metavar="TABLE...")
    ] = None,  # as in `--vary a b`
    keep: Annotated[
        list[str] | None,
        typer.Option("--keep", metavar="ID", help="Keep only these claims; * is any text. Repeatable."),
    ] = None,
    release: Annotated[
        list[str] | None, typer.Option("--release", metavar="ID", help="Let these claims move. Repeatable.")
    ] = None,
    scene: Annotated[str | None, typer.Option("--in", metavar="SCENE", help="Where conditions must hold.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.yaml", help="A new file for the overlay.")
    ] = None,
    readings: o.Readings = None,
    as_json: o.AsJson = False,
    allow: o.Allow = None,
    solver: o.Solver = o.Engine.AUTO,
    timeout: o.Timeout = o.DEFAULT_TIMEOUT,
) -> None:
    """Find the least change to tables that makes claims hold."""
    from ..formats.common.files import YAML_SUFFIXES
    from ..formats.rulebook.overlay_files import base_folder, new_overlay_path
    from ..model.limits import Budget
    from ..model.source import Place, mistake
    from ..queries.mend.run import mend as run
    from ..report.mend import mend_json, mend_lines

    budget = Budget.after(timeout)
    with progress("reading") as tell:
        rulebook = o.open_target(target, allow)
        if not rulebook.file.lower().endswith(YAML_SUFFIXES):
            mend = "Write a rulebook that names it under `tables`, with the claims that should hold."
            raise mistake("A file on its own has no claims, and no overlay can extend it.", Place(rulebook.file), mend)
        reading_back = 3 * (timeout - budget.seconds_left)  # seconds
        path = new_overlay_path(target, output)
        result = run(
            rulebook,
            vary=[*vary, *(more_tables or ())],
            until=until,
            keep=keep,
            release=release or (),
            scene=scene,
            readings=o.chosen_readings(readings),
            solver=solver.solver,
            timeout=max(budget.seconds_left - reading_back, budget.seconds_left / 2),
            progress=tell,
        )
        folders = [*(allow or ()), *filter(None, [base_folder(target, path)])]
        written = _write(path, target, rulebook, result, folders) if result.edits else None
    if as_json:
        say_json(mend_json(result, written))
    else:
        check = ["ruleproof", "check", str(path), *(word for each in folders for word in ("--allow", str(each)))]
        say(mend_lines(result, written, shlex.join(check)))
    raise typer.Exit(result.status())


def _write(path: Path, target: str, rulebook: "Rulebook", result: "MendResult", allow: list[Path]) -> str:
    """The file stays only if it reads back as the very rulebook on which the claims were answered."""
    from ..formats.load import load
    from ..formats.rulebook.overlay_files import write_overlay
    from ..model.source import Place, mistake
    from ..queries.diff.changes import changes_between
    from ..report.mend import edit_words

    comment = "\n".join(["Written by `ruleproof mend`:", *(f"  {edit_words(edit)}" for edit in result.edits)])
    write_overlay(path, target, f"{rulebook.title}, mended", comment, result.overlay)
    try:
        if changes_between(rulebook.source.amended(result.overlay), load(path, allow=allow)):
            mend = "See that the rulebook was not edited meanwhile, and that its name means no other file from there."
            raise mistake("Read back, the overlay is not the mend that was found.", Place(str(path)), mend)
    except BaseException:
        path.unlink()
        raise
    return str(path)
