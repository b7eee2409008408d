"""`ruleproof play`."""

import sys
from pathlib import Path
from random import randrange
from typing import TYPE_CHECKING, Annotated

import typer

from ...model.limits import Budget
from ...model.source import mistake
from .. import options as o
from ..inputs import open_position, open_target, reading
from ..output import progress, say, say_json, say_result, write_page

if TYPE_CHECKING:
    from ...formats.records.records import Record
    from ...model.position import Position
    from ...model.rulebook import Rulebook
    from ...model.witness import Line
    from ...queries.play.match import Playthrough
    from ...queries.play.random_games import RandomGames


def play(
    target: Annotated[
        str | None,
        typer.Argument(
            help="A rulebook or a shipped variant's name. A record names its own.",
            autocompletion=o.complete_target,
            show_default=False,
        ),
    ] = None,
    replay: Annotated[Path | None, typer.Option("--replay", metavar="RECORD", help="Play a record through.")] = None,
    resume: Annotated[
        Path | None, typer.Option("--resume", metavar="RECORD", help="Step on, or back, from the end of a record.")
    ] = None,
    games: Annotated[int | None, typer.Option("--random", metavar="N", min=1, help="Play N random games.")] = None,
    tallies: Annotated[
        list[str] | None,
        typer.Option("--tally", metavar="EXPR", help="Count this at the end of each random game. Repeatable."),
    ] = None,
    most_moves: Annotated[
        int | None,
        typer.Option("--max-moves", metavar="N", min=0, help="Cut a random game off after N moves. [default: 10000]"),
    ] = None,
    player: Annotated[
        str | None,
        typer.Option("--player", metavar="SIDE", help="Play this side against the computer, and see only what it may."),
    ] = None,
    given_seed: Annotated[
        int | None,
        typer.Option("--seed", metavar="N", help="Other seeds give other rolls. [default: 0, or any with --player]"),
    ] = None,
    position: o.PositionFile = None,
    pins: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="NAME=VALUE", help="Fix a parameter, or a choice or a die of the set-up. Repeatable."
        ),
    ] = None,
    scene: o.Scene = None,
    readings: o.Readings = None,
    as_json: o.AsJson = False,
    save: Annotated[Path | None, typer.Option("--save", metavar="FILE", help="Write the game as a record.")] = None,
    html: Annotated[
        Path | None, typer.Option("--html", "-o", metavar="FILE.html", help="Write a web page to play in, instead.")
    ] = None,
    allow: o.Allow = None,
    timeout: o.Timeout = o.DEFAULT_TIMEOUT,
    memory: o.Memory = None,
) -> None:
    """Step through a game, replay a record, or play random games."""
    from ...formats.records.records import RECORD, read_record, write_record
    from ...formats.records.typed import pinned

    o.one_of({"--replay": replay, "--resume": resume, "--random": games})
    o.one_of({"--random": games, "--player": player})
    for flag, other in {"--replay": replay, "--resume": resume, "--random": games, "--player": player}.items():
        o.one_of({"--html": html, flag: other})
    o.one_of({"--html": html, "--save": save})
    o.one_of({"--html": html, "--json": as_json or None})
    seed = given_seed if given_seed is not None else 0 if player is None else randrange(10**6)
    if games is None and (tallies or most_moves is not None):
        raise mistake("--tally and --max-moves are for random games.", mend="Add --random N.")
    record = None
    with reading(timeout, memory) as budget:
        if path := replay or resume:
            for flag, value in {"--position": position, "--in": scene}.items():
                o.one_of({"A record": path, flag: value})
            record = read_record(path)
            target = target or record.target(allow or ())
            rulebook, pins = _with_parameters(open_target(target, allow), pins or [])
            o.one_of({"A record": path, "--set": pins or None})
            start = record.start(rulebook, o.chosen_readings(readings))
        elif target is None:
            raise mistake("Name a rulebook to play, or a record with --replay.", mend="`ruleproof list` shows some.")
        else:
            rulebook, pins = _with_parameters(open_target(target, allow), pins or [])
            start = pinned(open_position(rulebook, position, scene, readings), pins)
    RECORD.check(save)
    if html:
        from ...report.html.pages import play_page

        write_page(html, play_page(start, budget))
        return

    def keep(path: Path, line: "Line | None") -> None:
        if line is not None:
            write_record(path, start.rulebook, line, target, start.state)
        say(["There is no game to save." if line is None else f"Saved the game in {path}."], sys.stderr)

    if games is not None:
        from ...queries.play.random_games import MOST_MOVES, random_games

        most = MOST_MOVES if most_moves is None else most_moves
        with progress("playing"):
            result = random_games(
                start,
                games,
                seed=seed,
                tally=tallies or (),
                max_moves=most,
                timeout=budget.seconds_left,
                memory=budget.memory,
            )
        _show_games(start, result, as_json)
        line, status = result.example, result.status()
    elif player is not None:
        from ..keyboard.seated import play_as

        written = record.line(start.rulebook) if record else None
        played = play_as(
            player,
            start,
            written,
            keep,
            seed=seed,
            timeout=timeout,
            memory=budget.memory,
            steps=not replay,
            as_json=as_json,
        )
        say([f"That game had --seed {seed}."] * (given_seed is None and not replay), sys.stderr)
        line, status = played.line, played.status()
    else:
        from ...queries.play.sitting import Sitting
        from ...report.play.playthrough import playthrough_json
        from ..keyboard.stepping import Stepper

        before = _replayed(start, record, budget, quiet=as_json) if record else None
        if before is None or (resume and before.ending != "illegal"):
            sitting = Sitting(start, before.line if before else None, seed, timeout, budget.memory)
            played = Stepper(sitting, keep, sys.stderr if as_json else sys.stdout).run(resumed=before is not None)
        else:
            played = before
        if as_json:
            say_json(playthrough_json(played))
        line, status = played.line, played.status()
    if save:
        keep(save, line)
    raise typer.Exit(status)


def _with_parameters(rulebook: "Rulebook", pins: list[str]) -> tuple["Rulebook", list[str]]:
    """Also gives the entries of `--set` that name no parameter."""
    own = [each for each in pins if rulebook.has_parameter(each.partition("=")[0].strip())]
    rest = [each for each in pins if each not in own]
    return rulebook.source.with_parameters(o.chosen_parameters(own)) if own else rulebook, rest


def _replayed(start: "Position", record: "Record", budget: Budget, quiet: bool) -> "Playthrough":
    from ...queries.play.match import replay
    from ...report.play.playthrough import playthrough_lines, title_line

    played = replay(start, record.line(start.rulebook), timeout=budget.seconds_left, memory=budget.memory)
    if not quiet:
        say([title_line(start.rulebook), *playthrough_lines(played, record.place_of_move(len(played.line.moves)))])
    return played


def _show_games(start: "Position", games: "RandomGames", as_json: bool) -> None:
    from ...report.play.playthrough import title_line
    from ...report.play.random_games import random_json, random_lines

    say_result(random_json(games) if as_json else [title_line(start.rulebook), *random_lines(games)])
