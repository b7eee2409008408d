"""`ruleproof best`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..formats.common.outputs import PAGE, check_apart
from . import options as o
from .inputs import open_position, open_target, reading
from .output import progress, say, say_result, write_page


def best(
    target: o.Target,
    position: o.PositionFile = None,
    score: Annotated[
        str | None, typer.Option("--score", metavar="EXPR", help="What counts. By default, `score`.")
    ] = None,
    goal: Annotated[
        str | None, typer.Option("--target", metavar="EXPR", help="A score to reach, or a condition to meet.")
    ] = None,
    given: Annotated[
        str | None, typer.Option("--given", metavar="EXPR", help="A limit on the choices that are still open.")
    ] = None,
    player: Annotated[str | None, typer.Option("--player", metavar="NAME", help="Whose best play.")] = None,
    top: Annotated[int, typer.Option("--top", metavar="N", min=1, help="Show the N best lines.")] = 1,
    scene: o.Scene = None,
    readings: o.Readings = None,
    parameters: o.Parameters = None,
    as_json: o.AsJson = False,
    save: Annotated[
        Path | None, typer.Option("--save", metavar="FILE", help="Write the best line as a record for `play`.")
    ] = None,
    html: o.Html = None,
    allow: o.Allow = None,
    timeout: o.Timeout = o.DEFAULT_TIMEOUT,
    memory: o.Memory = None,
) -> None:
    """Find the best play from a position."""
    from ..formats.records.records import RECORD, write_record
    from ..queries.best.run import best as run
    from ..report.best import best_json, best_lines

    with reading(timeout, memory) as budget:
        start = open_position(open_target(target, allow, parameters=parameters), position, scene, readings)
    PAGE.check(html)
    RECORD.check(save)
    check_apart(html, save)
    with progress("looking for the best play"):
        result = run(
            start,
            score=score,
            target=goal,
            given=given,
            player=player,
            top=top,
            timeout=budget.seconds_left,
            memory=budget.memory,
        )
    say_result(best_json(result) if as_json else best_lines(result))
    if html:
        from ..report.html.pages import best_page

        write_page(html, best_page(result, start))
    if save and result.highest.lines:
        write_record(save, start.rulebook, result.highest.lines[0].line, target, start.state)
        say([f"Saved the best line in {save}."], sys.stderr)
    elif save:
        say(["There is no line to save."], sys.stderr)
    raise typer.Exit(result.status())
