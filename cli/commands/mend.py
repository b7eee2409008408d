"""`ruleproof mend`."""

import shlex
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from .. import options as o
from ..inputs import before_rereading, open_target, reading
from ..output import progress, say, say_json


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
    parameters: o.Parameters = None,
    as_json: o.AsJson = False,
    allow: o.Allow = None,
    solver: o.Solver = "auto",
    timeout: o.Timeout = o.DEFAULT_TIMEOUT,
    memory: o.Memory = None,
) -> None:
    """Find the least change to tables that makes claims hold."""
    from ...formats.records.overlay_files import OverlayFile
    from ...queries.diff.changes import changes_between
    from ...queries.mend.run import mend as run
    from ...report.mend import mend_json, mend_lines, overlay_comment

    with reading(timeout, memory) as budget:
        rulebook = open_target(target, allow, parameters=parameters)
    with progress() as tell:
        file = OverlayFile(target, output, allow or ())
        result = run(
            rulebook,
            vary=[*vary, *(more_tables or ())],
            until=until,
            keep=keep,
            release=release or (),
            scene=scene,
            readings=o.chosen_readings(readings),
            solver=solver,
            timeout=before_rereading(budget, timeout, 3),
            memory=budget.memory,
            progress=tell,
        )
        if result.edits:
            differs = partial(changes_between, rulebook.source.amended(result.overlay))
            file.write(f"{rulebook.title}, mended", overlay_comment(result), result.overlay, differs)
    written = str(file.path) if result.edits else None
    if as_json:
        say_json(mend_json(result, written))
    else:
        check = [
            "ruleproof",
            "check",
            str(file.path),
            *(word for each in file.allow for word in ("--allow", str(each))),
        ]
        say(mend_lines(result, written, shlex.join(check)))
    raise typer.Exit(result.status())
