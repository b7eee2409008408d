"""`ruleproof combos`."""

from typing import Annotated

import typer

from ..formats.common.outputs import PAGE
from . import options as o
from .output import progress, say, say_json, write_page

SHORT_LIST = 40


def combos(
    target: o.Target,
    choices: Annotated[list[str], typer.Argument(metavar="CHOICE...", help="The name of a choice, or several.")],
    given: Annotated[str | None, typer.Option(metavar="EXPR", help="Keep only choices that meet this.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help=f"The longest list: {SHORT_LIST}, or 1000 with --json or --html."),
    ] = None,
    scene: o.Scene = None,
    readings: o.Readings = None,
    as_json: o.AsJson = False,
    html: o.Html = None,
    allow: o.Allow = None,
    solver: o.Solver = o.Engine.AUTO,
    timeout: o.Timeout = o.DEFAULT_TIMEOUT,
) -> None:
    """List a choice's legal and impossible combinations."""
    from ..model.limits import Budget
    from ..queries.check.combos import DEFAULT_LIMIT, combos as run
    from ..report.combos import combos_json, combos_lines

    budget, limit = Budget.after(timeout), limit or (DEFAULT_LIMIT if as_json or html else SHORT_LIST)
    with progress("combining"):
        rulebook = o.open_target(target, allow, readings)
        PAGE.check(html)
        result = run(
            rulebook, *choices, given=given, scene=scene, limit=limit, solver=solver.solver, timeout=budget.seconds_left
        )
    if as_json:
        say_json(combos_json(result))
    else:
        say(combos_lines(result))
    if html:
        from ..report.html.pages import combos_page

        write_page(html, combos_page(result, rulebook))
    raise typer.Exit(result.status())
