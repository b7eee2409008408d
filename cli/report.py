"""`ruleproof report`."""

from pathlib import Path
from typing import Annotated

import typer

from . import options as o
from .output import progress, say, say_json
from .pages import page_path, write_page


def report(
    target: o.Target,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", callback=page_path, help="The page to write.")
    ] = Path("report.html"),
    readings: o.Readings = None,
    as_json: o.AsJson = False,
    die: o.Die = None,
    allow: o.Allow = None,
    solver: o.Solver = o.Engine.AUTO,
    timeout: o.CheckTimeout = None,
) -> None:
    """Check a rulebook, and write the result as one web page."""
    from ..queries.check.overview import overview
    from ..report.check import check_json, summary
    from ..report.html.pages import check_page

    with progress("reading") as tell:
        rulebook = o.open_target(target, allow, readings, die)
        found = overview(rulebook, solver=solver.solver, timeout=timeout, progress=tell)
    write_page(output, check_page(found, rulebook))
    if as_json:
        say_json(check_json(found.result))
    else:
        say([summary(found.result)])
    raise typer.Exit(found.result.status())
