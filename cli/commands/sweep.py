"""`ruleproof sweep`."""

import time
from contextlib import closing
from math import inf
from pathlib import Path
from typing import Annotated

import typer

from .. import options as o
from ..inputs import open_target, reading
from ..output import Log, progress, say_result


def sweep(
    target: o.Target,
    over: Annotated[
        list[str] | None,
        typer.Option(
            "--over",
            metavar="NAME[=VALUES]",
            help="A parameter, a reading, 'cost[Spy]=1..4', a set's size (Seat=3..6), a define, a choice. Repeatable.",
        ),
    ] = None,
    positions: Annotated[
        list[str] | None, typer.Option("--position", metavar="FILE", help="A position to answer from. Repeatable.")
    ] = None,
    claims: Annotated[
        list[str] | None, typer.Option("--claim", metavar="ID", help="Answer only this claim. Repeatable.")
    ] = None,
    balance: Annotated[
        bool, typer.Option("--balance", help="Estimate each seat's result, and answer only the claims that are named.")
    ] = False,
    games: Annotated[
        int | None, typer.Option("--games", metavar="N", min=1, max=1_000_000, help="With --balance: for each row.")
    ] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="With --balance: other seeds give other games.")] = 0,
    payoff: o.Payoff = None,
    score: o.Score = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.csv", help="The CSV to write, or to go on with.")
    ] = Path("sweep.csv"),
    restart: Annotated[bool, typer.Option("--restart", help="Drop the rows of an earlier run.")] = False,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    readings: o.Readings = None,
    parameters: o.Parameters = None,
    as_json: o.AsJson = False,
    allow: o.Allow = None,
    solver: o.Solver = "auto",
    point_timeout: Annotated[
        float, typer.Option("--point-timeout", metavar="SECONDS", callback=o.seconds, help="The time for each row.")
    ] = o.DEFAULT_TIMEOUT,
    timeout: Annotated[
        float | None,
        typer.Option("--timeout", metavar="SECONDS", callback=o.seconds, help="Stop then, to go on another time."),
    ] = None,
    memory: o.Memory = None,
) -> None:
    """Answer claims over a grid of values, to CSV."""
    from ...formats.records.positions import load_position
    from ...formats.records.sweep_files import SweepFile
    from ...queries.sweep.grid import Balancing, SweepGrid
    from ...queries.sweep.run import swept
    from ...report import sweep as report

    with reading(timeout or inf, memory) as budget:
        rulebook = open_target(target, allow, readings, parameters=parameters)
        chosen = o.chosen_readings(readings)
        read = {name: load_position(name, rulebook, readings=chosen) for name in positions or ()}
    with progress() as tell:
        grid = SweepGrid(
            rulebook, over or (), read, claims, Balancing(games, seed, payoff, score).if_asked(balance, point_timeout)
        )
        file = SweepFile(output, report.SweepLayout(grid))
        with (
            file.resumed(restart, budget) as settled,
            closing(swept(grid, settled, workers, scheduler, solver, point_timeout, budget, memory)) as rows,
        ):
            log, started = Log(tell), time.monotonic()
            log(_how_far(0, len(settled), grid.size, 0), at_once=True)
            for number, row in rows:
                file.add(number, report.sweep_cells(grid, row))
                done = len(file.rows)
                log(_how_far(done - len(settled), done, grid.size, time.monotonic() - started), done == grid.size)
    summary = (grid, str(output), file.in_order, len(settled))
    say_result(report.sweep_json(*summary) if as_json else report.sweep_lines(*summary))
    raise typer.Exit(report.sweep_status(grid, file.in_order))


def _how_far(new: int, done: int, total: int, seconds: float) -> str:
    left = f", about {seconds / new * (total - done):,.0f} s to go" if new and done < total else ""
    return f"{done:,} of {total:,} rows{left}"
