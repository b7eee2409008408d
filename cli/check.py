"""`ruleproof check`."""

from typing import Annotated

import typer

from . import options as o
from .output import progress, say, say_json


def check(
    target: o.Target,
    claims: Annotated[
        list[str] | None,
        typer.Option(
            "--claim", metavar="ID", help="Answer only this claim, in full, and list no findings. Repeatable."
        ),
    ] = None,
    readings: o.Readings = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings and on unfinished searches too.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Show the example and the proof of every claim.")] = False,
    as_json: o.AsJson = False,
    save: o.Save = None,
    die: o.Die = None,
    allow: o.Allow = None,
    solver: o.Solver = o.Engine.AUTO,
    timeout: Annotated[
        float | None,
        typer.Option(
            "--timeout",
            metavar="SECONDS",
            callback=lambda value: None if value is None else o.seconds(value),
            help="The time for the whole command. Without it the limit is 60, and a vast game gets only a brief "
            "search for findings, unless --strict is given.",
        ),
    ] = None,
) -> None:
    """Answer a rulebook's claims, and look for its faults."""
    from ..model.limits import Deadline
    from ..queries.check import check as run
    from ..report.check import check_json, check_lines

    deadline = Deadline.after(o.DEFAULT_TIMEOUT if timeout is None else timeout)
    with progress("reading") as tell:
        rulebook = o.open_target(target, allow, readings, die)
        left = None if timeout is None and not strict else deadline.left
        result = run(rulebook, claims=claims, solver=solver.solver, timeout=left, progress=tell)
    if as_json:
        say_json(check_json(result))
    else:
        say(check_lines(result, rulebook, surveyed=claims is None, in_full=full, strict=strict))
    if save:
        from .saving import save_examples

        examples = [(claim.id, claim.witness) for claim in result.claims]
        examples += [
            ("-".join((each.code, *(each.rules or each.subjects)[:2])), each.witness) for each in result.findings
        ]
        save_examples(save, rulebook, target, examples)
    raise typer.Exit(result.status(strict))
