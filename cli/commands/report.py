"""`ruleproof report`."""

from pathlib import Path
from typing import Annotated

import typer

from ...formats.common.outputs import PAGE
from .. import options as o
from ..inputs import open_target, reading
from ..output import for_page, progress, say_result, write_page


def report(
    target: o.Target,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.")] = Path(
        "report.html"
    ),
    readings: o.Readings = None,
    parameters: o.Parameters = None,
    as_json: o.AsJson = False,
    die: o.Die = None,
    allow: o.Allow = None,
    solver: o.Solver = "auto",
    timeout: o.CheckTimeout = None,
    memory: o.Memory = None,
) -> None:
    """Check a rulebook, and write the result as one web page."""
    from ...queries.check.overview import overview
    from ...report.check.summary import check_json, summary
    from ...report.html.pages import check_page

    with reading(timeout, memory) as budget:
        rulebook = open_target(target, allow, readings, die, parameters=parameters)
    PAGE.check(output)
    with progress() as tell:
        playing = for_page(budget, *rulebook.with_scenes)
        found = overview(
            rulebook, solver=solver, timeout=timeout and budget.seconds_left, memory=budget.memory, progress=tell
        )
    write_page(output, check_page(found, rulebook, playing))
    say_result(check_json(found.result) if as_json else [summary(found.result)])
    raise typer.Exit(found.result.status())
