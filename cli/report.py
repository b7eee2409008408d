"""`ruleproof report`."""

from pathlib import Path
from typing import Annotated

import typer

from ..formats.common.outputs import PAGE
from . import options as o
from .output import progress, say, say_json, write_page


def report(
    target: o.Target,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.")] = Path(
        "report.html"
    ),
    readings: o.Readings = None,
    as_json: o.AsJson = False,
    die: o.Die = None,
    allow: o.Allow = None,
    solver: o.Solver = o.Engine.AUTO,
    timeout: o.CheckTimeout = None,
) -> None:
    """Check a rulebook, and write the result as one web page."""
    from ..model.limits import Budget
    from ..queries.check.overview import overview
    from ..report.check import check_json, summary
    from ..report.html.pages import check_page

    budget = Budget.after(timeout or o.DEFAULT_TIMEOUT)
    with progress("reading") as tell:
        rulebook = o.open_target(target, allow, readings, die)
        PAGE.check(output)
        found = overview(rulebook, solver=solver.solver, timeout=timeout and budget.seconds_left, progress=tell)
    write_page(output, check_page(found, rulebook))
    if as_json:
        say_json(check_json(found.result))
    else:
        say([summary(found.result)])
    raise typer.Exit(found.result.status())
