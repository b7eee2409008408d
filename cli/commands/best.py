"""`ruleproof best`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...formats.common.outputs import PAGE, check_apart
from ...model.limits import Budget
from ...model.source import mistake
from ...model.witness import Line
from .. import options as o
from ..inputs import open_position, open_target, reading
from ..output import for_page, progress, say, say_result, write_page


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
    plan: Annotated[
        Literal["target", "mean", "certain"] | None,
        typer.Option("--plan", help="The answer whose plan is given in full, or followed."),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Give every plan and line whole.")] = False,
    follow: Annotated[
        bool, typer.Option("--follow", help="Take the real rolls one at a time, and give the next move.")
    ] = False,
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
    from ...formats.records.records import RECORD, write_record
    from ...queries.best.run import guided, question_of
    from ...report.best import best_json, best_lines

    with reading(timeout, memory) as budget:
        start = open_position(open_target(target, allow, parameters=parameters), position, scene, readings)
    PAGE.check(html)
    RECORD.check(save)
    check_apart(html, save)
    o.one_of({"--follow": follow or None, "--json": as_json or None})
    with progress("looking for the best play"):
        question = question_of(start, top, score=score, target=goal, given=given, player=player)
        if plan == "target" and not question.target:
            raise mistake("--plan target needs a target.", mend="Give one with --target.")
        if follow and question.rulebook.has_secrets:
            raise mistake("--follow cannot be used in a game with secrets.", mend="`ruleproof play` can play a side.")
        aim = plan or ("target" if question.target else "mean")
        question = replace(question, only=aim if follow else None)
        playing = html and for_page(budget, start.rulebook)
        result, guides = guided(Budget.after(budget.seconds_left, memory=budget.memory), question)
    say_result(best_json(result) if as_json else best_lines(result, aim if follow else plan, alone=follow, full=full))
    if html and playing:
        from ...report.html.best import best_page

        write_page(html, best_page(result, start, playing, given))
    if save and result.highest.lines:
        write_record(save, start.rulebook, result.highest.lines[0].line, target, start.state)
        say([f"Saved the best line in {save}."], sys.stderr)
    elif save:
        say(["There is no line to save."], sys.stderr)
    if not follow or result.answers[aim].verdict == "undefined":
        raise typer.Exit(result.status())
    from ...queries.best.following import Follower
    from ..keyboard.following import Following, with_dice_asked

    def keep(path: Path, line: Line) -> None:
        write_record(path, start.rulebook, line, target, start.state)
        say([f"Saved the game in {path}."], sys.stderr)

    chosen = result.answers[aim].choices or next((line.choices for line in result.highest.lines), {})
    if follower := with_dice_asked(
        question, lambda dice: Follower(question, aim, {**chosen, **dice}, timeout, budget.memory)
    ):
        follower.learn(question, result, guides)
        Following(follower, keep).run()
