"""`ruleproof ask`."""

import re
from typing import Annotated

import typer

from ...model.source import mistake
from .. import options as o
from ..inputs import open_examples, open_start, open_target, reading
from ..output import progress, say_result, say_saved


def ask(
    target: o.Target,
    always: Annotated[str | None, typer.Option(metavar="EXPR", help="Does it hold in every situation?")] = None,
    never: Annotated[str | None, typer.Option(metavar="EXPR", help="Does it hold in none?")] = None,
    possible: Annotated[str | None, typer.Option(metavar="EXPR", help="Does it hold in some?")] = None,
    highest: Annotated[str | None, typer.Option("--max", metavar="EXPR", help="Its highest value.")] = None,
    lowest: Annotated[str | None, typer.Option("--min", metavar="EXPR", help="Its lowest value.")] = None,
    values: Annotated[str | None, typer.Option(metavar="EXPR", help="Every value that it takes.")] = None,
    count: Annotated[str | None, typer.Option(metavar="EXPR", help="In how many situations it holds.")] = None,
    odds: Annotated[str | None, typer.Option(metavar="EXPR", help="Its chance at the end, under best play.")] = None,
    mean: Annotated[str | None, typer.Option(metavar="EXPR", help="Its mean at the end, under best play.")] = None,
    given: Annotated[
        list[str] | None, typer.Option(metavar="EXPR", help="Keep only situations that meet this. Repeatable.")
    ] = None,
    cases: Annotated[
        list[str] | None,
        typer.Option("--for", metavar="NAME=SET", help="Ask it for each case, and list those that offend. Repeatable."),
    ] = None,
    over: Annotated[
        list[str] | None, typer.Option(metavar="EXPR", help="Count the distinct values of this. Repeatable.")
    ] = None,
    at: Annotated[str | None, typer.Option(metavar="end", help="Keep only ended play.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Who wants the odds or the mean high.")] = None,
    expect: Annotated[str | None, typer.Option(metavar="VALUE", help="Fail unless this is the answer.")] = None,
    tolerance: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="Take proved bounds this close on the odds or the mean.")
    ] = None,
    scene: o.Scene = None,
    position: o.PositionFile = None,
    here: o.Here = False,
    readings: o.Readings = None,
    parameters: o.Parameters = None,
    as_json: o.AsJson = False,
    save: o.Save = None,
    die: o.Die = None,
    allow: o.Allow = None,
    solver: o.Solver = "auto",
    timeout: o.Timeout = o.DEFAULT_TIMEOUT,
    memory: o.Memory = None,
) -> None:
    """Answer one question, without writing a claim in the file."""
    from ...queries.check.run import ask as run
    from ...queries.common.cell_words import typed_values
    from ...report.check.claims import answer_lines, claim_json

    questions = {"always": always, "never": never, "possible": possible, "max": highest, "min": lowest}
    questions |= {"values": values, "count": count, "odds": odds, "mean": mean}
    if sum(each is not None for each in questions.values()) != 1:
        raise mistake("Ask one question.", mend=f"The questions are {', '.join(f'--{each}' for each in questions)}.")
    claim: dict[str, object] = {
        **questions,
        "for": dict(map(_case, cases)) if cases else None,
        "over": over,
        "at": at,
        "player": player,
        "tolerance": tolerance,
        "in": scene,
    }
    claim["given"] = " and ".join(f"({each})" for each in given) if given and given[1:] else given and given[0]
    claim["expect"] = expect if values is None or expect is None else typed_values(expect)
    asked = {key: value for key, value in claim.items() if value is not None}
    with reading(timeout, memory) as budget:
        rulebook = open_target(target, allow, readings, die, parameters=parameters)
        start = open_start(rulebook, position, scene, readings)
    examples = open_examples(save, start, target, asked.keys() & questions)
    with progress() as tell:
        result = run(
            start, asked, here=here, solver=solver, timeout=budget.seconds_left, memory=budget.memory, progress=tell
        )
    say_result(claim_json(result) if as_json else answer_lines(result))
    if examples:
        say_saved(examples.save([(result.kind, result.witness)]), examples.folder)
    raise typer.Exit(result.status())


def _case(written: str) -> tuple[str, str]:
    match = re.fullmatch(r"\s*(\w+)(?:\s*[=:]|\s+in\b)(.+)", written, re.DOTALL)
    if match is None:
        raise mistake(f"`--for {written}` names no cases.", mend="Write a name and a collection, as in --for u=Unit.")
    return match[1], match[2].strip()
