"""`ruleproof check`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...formats.common.outputs import SARIF, check_apart
from .. import options as o
from ..inputs import open_examples, open_start, reading
from ..output import progress, say_result, say_saved

if TYPE_CHECKING:
    from ...queries.common.results import CheckResult


def check(
    targets: Annotated[
        list[str],
        typer.Argument(
            metavar="TARGET...",
            help="A rulebook, a shipped variant, or tables, lists and maps on their own: files, or a folder.",
            autocompletion=o.complete_target,
            show_default=False,
        ),
    ],
    claims: Annotated[
        list[str] | None,
        typer.Option("--claim", metavar="ID", help="Answer only this claim, and list no findings. Repeatable."),
    ] = None,
    position: o.PositionFile = None,
    here: o.Here = False,
    readings: o.Readings = None,
    parameters: o.Parameters = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings and on unfinished searches too.")] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Show every finding, and the example and proof of every claim.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever one of its files is saved.")] = False,
    as_json: o.AsJson = False,
    sarif: Annotated[Path | None, typer.Option(metavar="FILE.sarif", help="Write the result as SARIF too.")] = None,
    save: o.Save = None,
    die: o.Die = None,
    kinds: o.Kinds = None,
    key: o.Key = None,
    copies: o.Copies = None,
    costs: Annotated[
        list[str] | None,
        typer.Option("--cost", metavar="COLUMN", help="List the cards that another beats: here less is better."),
    ] = None,
    gains: Annotated[
        list[str] | None, typer.Option("--gain", metavar="COLUMN", help="As --cost, but more is better.")
    ] = None,
    within: Annotated[
        list[str] | None, typer.Option("--within", metavar="COLUMN", help="Compare only cards that are alike here.")
    ] = None,
    allow: o.Allow = None,
    solver: o.Solver = "auto",
    timeout: o.CheckTimeout = None,
    memory: o.Memory = None,
) -> None:
    """Answer a rulebook's claims, and look for its faults."""
    from ...formats.load import load
    from ...queries.check.run import check_by
    from ...queries.common.positions import asked_of
    from ...report.check.summary import check_json, check_lines

    target = targets[0]

    def once() -> int:
        with reading(timeout, memory) as budget:
            rulebook = load(
                targets,
                allow=allow or (),
                die=die,
                parameters=o.chosen_parameters(parameters),
                kinds=kinds or (),
                key=key or (),
                copies=copies,
                costs=costs or (),
                gains=gains or (),
                within=within or (),
            ).under(o.chosen_readings(readings))
            start = open_start(rulebook, position, None, readings)
            rulebook = asked_of(start, None, here)
        SARIF.check(sarif)
        check_apart(sarif, save)
        examples = open_examples(save, start, target, claims or rulebook.claims)
        with progress() as tell:
            result = check_by(budget, rulebook, claims, solver, tell, brief=timeout is None and not strict)
        say_result(
            check_json(result)
            if as_json
            else check_lines(result, rulebook, surveyed=claims is None, in_full=full, strict=strict)
        )
        if sarif:
            _write_sarif(sarif, result)
        if examples:
            say_saved(
                examples.save(((each.id, each.witness) for each in result.claims), result.findings), examples.folder
            )
        return result.status(strict)

    if watch:
        from .. import watching

        SARIF.check(sarif)  # no edit of the rulebook would mend a wrong flag
        watching.watch(once, target, as_json)
    else:
        raise typer.Exit(once())


def _write_sarif(path: Path, result: "CheckResult") -> None:
    from importlib.metadata import version

    from ...report.check.sarif import sarif

    SARIF.write(path, json.dumps(sarif(result, version("ruleproof")), indent=2) + "\n")
