"""The pages of `report`, `combos`, `diff`, `best` and `play`."""

from collections.abc import Iterator
from dataclasses import replace

from ...model.limits import DEFAULT_TIMEOUT
from ...model.memory import Size
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.source import NOWHERE, mistake
from ...model.values import Number, listing, show
from ...queries.best.results import BestResult
from ...queries.check.combos import CombosResult
from ...queries.check.overview import Overview, overview
from ...queries.common.results import ClaimResult, OtherReading, span
from ...queries.diff.results import DiffResult
from .. import diff as diff_words
from ..check import claims, findings
from ..check.crowds import crowds
from ..check.summary import look, summary
from ..text import words
from .best import starting_score, told
from .board.boards import Boards
from .changes import differing, rewritten
from .files import files_of
from .grids import compatibility, table_grid
from .playing import Playing
from .rendering import render


def html_report(rulebook: Rulebook, *, timeout: float | None = None, memory: Size = None) -> str:
    """Checks a rulebook, and gives the result as one web page."""
    return check_page(overview(rulebook, timeout=timeout, memory=memory), rulebook)


def check_page(whole: Overview, rulebook: Rulebook) -> str:
    result = whole.result
    boards, books = Boards(), rulebook.with_scenes
    boards.opening(rulebook)
    for board in rulebook.other_boards:
        boards.opening(replace(rulebook, board=board, tables={}), board.place.file)
    found, groups = {}, crowds(result.findings)
    for finding in (each for crowd in groups for each in crowd):
        title = f"{finding.code}: {listing(finding.rules or finding.subjects, most=3)}"
        scene = rulebook.in_scene(finding.scene)
        shown = boards.example(rulebook, title, finding.witness)
        if shown is None:
            shown = boards.marking(scene, title, finding.subjects, finding.message)
        twin = boards.example(rulebook, f"{title}, the other line", finding.witness and finding.witness.twin)
        found[id(finding)] = finding, findings.rules_of(finding, rulebook), shown, twin
    tables = {(name, table.place, table.rows): table for book in books for name, table in book.tables.items()}
    grids = [table_grid(table, result.findings) for table in tables.values()]
    answers = [(claim, boards.example(rulebook, claim.id, claim.witness)) for claim in result.claims]
    playing = Playing(boards)
    for book in books:
        playing.opening(Position.of(book))
    playing.examples()
    return render(
        "check.html",
        [*files_of(rulebook), *(each.place.file for each in result.findings)],
        result=result,
        summary=summary(result),
        look=look(result),
        crowds=[[found[id(each)] for each in crowd] for crowd in groups],
        answers=answers,
        odds=[(claim, list(_bars(claim))) for claim in result.claims if claim.kind == "odds" and any(_bars(claim))],
        readings=list({name: reading for book in books for name, reading in book.readings.items()}.items()),
        pairs=[grid for grid in map(compatibility, whole.combos) if grid],
        tables=sorted(grids, key=lambda grid: not grid.faulty),
        playing=playing,
        boards=boards,
    )


def _bars(claim: ClaimResult) -> Iterator[tuple[str, Number, str]]:
    """The chance as it is read, and under the other readings that change it."""
    answers: list[ClaimResult | OtherReading] = [claim, *claim.other_readings[: claims.MOST_READINGS]]
    for each in answers:
        if ends := span(each):
            label = words.show_readings(each.readings) if isinstance(each, OtherReading) else ""
            yield label, ends[0], claims.said(claim, each)


def combos_page(combos: CombosResult, rulebook: Rulebook) -> str:
    return render("combos.html", files_of(rulebook), combos=combos, rulebook=rulebook, grid=compatibility(combos))


def diff_page(result: DiffResult, before: Rulebook, after: Rulebook) -> str:
    boards = Boards()
    if borders := [each for each in result.changes.borders if each.scene is None]:
        spaces = [show(space) for each in borders for space in each.spaces]
        boards.marking(after, "the borders that changed", spaces, "These spaces gained or lost a border.")
    examples = {}
    for comparison in result.comparisons:
        books = [book.in_scene(comparison.scene) for book in (before, after)]
        for difference in comparison.differences:
            (name, witness), said = diff_words.example_of(difference), differing(difference, result, books)
            shown = boards.example(before if name == "A" else after, f"In {name}: {said.heading}", witness)
            examples[id(difference)] = said, name, witness, shown
    others, playing = replace(result.changes, entries=()), Playing(boards)
    playing.examples()
    return render(
        "diff.html",
        [*files_of(before, after), *(each.place.file for each in (*result.came, *result.went))],
        result=result,
        entries=list(map(rewritten, result.changes.entries)),
        others=diff_words.change_lines(others, True) if others else [],  # lazy, so that it is not wrapped
        examples=examples,
        id=id,
        playing=playing,
        boards=boards,
    )


def best_page(best: BestResult, position: Position) -> str:
    boards = Boards()
    firsts = [each.by for answer in best.answers.values() for each in answer.policy.decisions[:1]]
    firsts += [line.steps[0].by for line in best.highest.lines if line.steps]
    answers, playing = told(best, position, boards), Playing(boards)
    question = {
        "score": best.score,
        "target": best.target_text,
        "player": best.player is not None and show(best.player),
    }
    asked = {name: (text, NOWHERE) for name, text in question.items() if text}
    position = replace(position, asked={**position.asked, **asked})  # so that a saved position asks the same
    for name, plans in answers.items():
        for each in plans:
            playing.example(each.show, position, None if name == "highest" else best.answers[name].policy, name)
    playing.opening(position)
    return render(
        "best.html",
        [position.place.file, *files_of(position.rulebook)],
        best=best,
        position=position,
        told=answers,
        playing=playing,
        start=starting_score(best),
        mover=firsts[0] if len(set(firsts)) == 1 else None,
        singles=[(cell, value) for cell, value in position.values.items() if not cell[1] and isinstance(value, str)][
            :6
        ],
        boards=boards,
    )


def play_page(position: Position, timeout: float = DEFAULT_TIMEOUT) -> str:
    """Only the game, with no search. Raises RulebookError if it cannot be played in a page."""
    rulebook, playing = position.rulebook, Playing(Boards(), timeout)
    playing.opening(position)
    if not playing.starts:
        scenes = [name for name, scene in rulebook.scenes.items() if scene.actions]
        mend = f"Choose a scene with --in: {listing(scenes, 'or')}." if scenes else ""
        raise mistake(next(iter(playing.refusals), "There is nothing to play: it has no actions."), mend=mend)
    return render("play.html", [position.place.file, *files_of(rulebook)], position=position, playing=playing)
