"""`ruleproof why`."""

from typing import Annotated

import typer

from .. import options as o
from ..inputs import open_examples, open_start, open_target, reading
from ..output import progress, say_result, say_saved


def why(
    target: o.Target,
    condition: Annotated[str, typer.Argument(help='A condition, such as "played[Spy] and spent > 4".')],
    scene: o.Scene = None,
    position: o.PositionFile = None,
    here: o.Here = False,
    readings: o.Readings = None,
    parameters: o.Parameters = None,
    as_json: o.AsJson = False,
    save: o.Save = None,
    allow: o.Allow = None,
    solver: o.Solver = "auto",
    timeout: o.Timeout = o.DEFAULT_TIMEOUT,
    memory: o.Memory = None,
) -> None:
    """Show how something can happen, or which rules prevent it."""
    from ...queries.check.why import why as run
    from ...report.check.why import why_json, why_lines

    with reading(timeout, memory) as budget:
        rulebook = open_target(target, allow, readings, parameters=parameters)
        start = open_start(rulebook, position, scene, readings)
    examples = open_examples(save, start, target, ["why"])
    with progress() as tell:
        result = run(
            start,
            condition,
            here=here,
            scene=scene,
            solver=solver,
            timeout=budget.seconds_left,
            memory=budget.memory,
            progress=tell,
        )
    say_result(why_json(result) if as_json else why_lines(result))
    if examples:
        say_saved(examples.save([("why", result.claim.witness)]), examples.folder)
    raise typer.Exit(result.status())
