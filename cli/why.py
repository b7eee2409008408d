"""`ruleproof why`."""

from typing import Annotated

import typer

from . import options as o
from .output import progress, say, say_json, say_saved


def why(
    target: o.Target,
    condition: Annotated[str, typer.Argument(help='A condition, such as "played[Spy] and spent > 4".')],
    scene: o.Scene = None,
    readings: o.Readings = None,
    as_json: o.AsJson = False,
    save: o.Save = None,
    allow: o.Allow = None,
    solver: o.Solver = o.Engine.AUTO,
    timeout: o.Timeout = o.DEFAULT_TIMEOUT,
) -> None:
    """Show how something can happen, or which rules prevent it."""
    from ..model.limits import Budget
    from ..queries.check.why import why as run
    from ..report.why import why_json, why_lines

    budget = Budget.after(timeout)
    with progress("reading") as tell:
        rulebook = o.open_target(target, allow, readings)
        examples = o.open_examples(save, rulebook, target, ["why"])
        result = run(rulebook, condition, scene=scene, solver=solver.solver, timeout=budget.seconds_left, progress=tell)
    if as_json:
        say_json(why_json(result))
    else:
        say(why_lines(result))
    if examples:
        say_saved(examples.save([("why", result.claim.witness)]), examples.folder)
    raise typer.Exit(result.status())
