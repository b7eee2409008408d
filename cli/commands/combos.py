"""`ruleproof combos`."""

from typing import Annotated

import typer

from ...formats.common.outputs import PAGE
from .. import options as o
from ..inputs import open_target, reading
from ..output import progress, say_result, write_page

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
    parameters: o.Parameters = None,
    as_json: o.AsJson = False,
    html: o.Html = None,
    allow: o.Allow = None,
    solver: o.Solver = "auto",
    timeout: o.Timeout = o.DEFAULT_TIMEOUT,
    memory: o.Memory = None,
) -> None:
    """List a choice's legal and impossible combinations."""
    from ...queries.check.combos import DEFAULT_LIMIT, combos as run
    from ...report.check.combos import combos_json, combos_lines

    limit = limit or (DEFAULT_LIMIT if as_json or html else SHORT_LIST)
    with reading(timeout, memory) as budget:
        rulebook = open_target(target, allow, readings, parameters=parameters)
    PAGE.check(html)
    with progress("combining"):
        result = run(
            rulebook,
            *choices,
            given=given,
            scene=scene,
            limit=limit,
            solver=solver,
            timeout=budget.seconds_left,
            memory=budget.memory,
        )
    say_result(combos_json(result) if as_json else combos_lines(result))
    if html:
        from ...report.html.pages import combos_page

        write_page(html, combos_page(result, rulebook))
    raise typer.Exit(result.status())
