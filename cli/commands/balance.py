"""`ruleproof balance`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import options as o
from ..inputs import open_examples, open_position, open_target, reading
from ..output import Log, progress, say_result, say_saved, write_page


def balance(
    target: o.Target,
    games: Annotated[
        int | None,
        typer.Option("--games", metavar="N", min=1, max=1_000_000, help="For the seats. [default: as many as fit]"),
    ] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="Other seeds give other games.")] = 0,
    strength: Annotated[
        int | None,
        typer.Option(
            "--strength",
            metavar="N",
            min=0,
            max=500_000,
            help="Simulations for each decision, even in a small game; 1 plays by habit, and 0 at random.",
        ),
    ] = None,
    effort: Annotated[
        float | None,
        typer.Option(
            "--effort", metavar="N", min=0.001, max=1e6, help="The work to do; 1 fits in a minute. [default: 1]"
        ),
    ] = None,
    payoff: o.Payoff = None,
    score: o.Score = None,
    seats_only: Annotated[bool, typer.Option("--seats-only", help="Leave out skill and the worth of moves.")] = False,
    most_moves: Annotated[
        int, typer.Option("--max-moves", metavar="N", min=0, max=1_000_000, help="Cut a game off after N moves.")
    ] = 10_000,
    position: o.PositionFile = None,
    scene: o.Scene = None,
    readings: o.Readings = None,
    parameters: o.Parameters = None,
    as_json: o.AsJson = False,
    html: o.Html = None,
    save: Annotated[
        Path | None, typer.Option("--save", metavar="FOLDER", help="Write each fault there, as a record for `play`.")
    ] = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    allow: o.Allow = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            "--timeout",
            metavar="SECONDS",
            callback=o.seconds,
            help="The time for the whole command. [default: 60 for each 1 of effort]",
        ),
    ] = None,
    memory: o.Memory = None,
) -> None:
    """Estimate who is favoured, from games between bots."""
    from ...formats.common.outputs import PAGE
    from ...model.witness import Witness
    from ...queries.balance.run import balance, effort_within
    from ...report.balance import balance_json, balance_lines

    effort = effort or effort_within(timeout or o.DEFAULT_TIMEOUT)
    with reading(timeout or o.DEFAULT_TIMEOUT * max(1.0, effort), memory) as budget:
        start = open_position(open_target(target, allow, parameters=parameters), position, scene, readings)
    PAGE.check(html)
    examples = open_examples(save, start, target, ())
    with progress() as tell:
        result = balance(
            start,
            games=games,
            seed=seed,
            strength=strength,
            effort=effort,
            payoff=payoff,
            score=score,
            seats_only=seats_only,
            max_moves=most_moves,
            workers=workers,
            scheduler=scheduler,
            timeout=budget.seconds_left,
            memory=memory,
            progress=Log(tell),
        )
    say_result(balance_json(result) if as_json else balance_lines(result, start.rulebook, is_saved=bool(save)))
    if examples:
        faults = [
            ("-".join((f.ending, f.rule)), Witness(f.line, {}, scene=start.rulebook.scene)) for f in result.faults
        ]
        say_saved(examples.save(faults), examples.folder)
    if html:
        from ...report.html.balance import balance_page

        write_page(html, balance_page(result, start.rulebook))
    raise typer.Exit(result.status())
