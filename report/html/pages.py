"""The pages of `report`, `combos`, `diff` and `play`."""

from collections.abc import Iterator
from dataclasses import replace

from ...model.limits import DEFAULT_TIMEOUT, Budget
from ...model.memory import Size
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.shortening import as_asked, whole_lists
from ...model.source import mistake
from ...model.values import Number, listing, show
from ...queries.best.main_line import main_line
from ...queries.check.combos import CombosResult
from ...queries.check.overview import Overview, overview
from ...queries.common.results import ClaimResult, OtherReading, span
from ...queries.diff.results import DiffResult
from .. import diff as diff_words
from ..check import claims, findings
from ..check.crowds import crowds
from ..check.summary import look, summary
from ..text import words
from .changes import differing, rewritten
from .files import files_of
from .grids import compatibility, table_grid
from .plans import Listing, captions, plan_listings
from .playing import Playing
from .rendering import render


def html_report(rulebook: Rulebook, *, timeout: float | None = None, memory: Size = None) -> str:
    """Checks a rulebook, and gives the result as one web page."""
    budget = Budget.after(DEFAULT_TIMEOUT if timeout is None else timeout)
    playing = Playing(budget, *rulebook.with_scenes)
    return check_page(overview(rulebook, timeout=timeout and budget.seconds_left, memory=memory), rulebook, playing)


@whole_lists()
def check_page(whole: Overview, rulebook: Rulebook, playing: Playing) -> str:
    result, boards, books = whole.result, playing.boards, rulebook.with_scenes
    boards.opening(rulebook)
    for board in rulebook.other_boards:
        boards.opening(replace(rulebook, board=board, tables={}), board.place.file)
    found, groups = {}, crowds(result.findings)
    for finding in (each for crowd in groups for each in crowd):
        names = finding.rules or finding.subjects
        title = f"{finding.code}: {', '.join(names[:3])}{', …' * (len(names) > 3)}"
        scene = rulebook.in_scene(finding.scene)
        shown = boards.example(rulebook, title, finding.witness)
        if shown is None:
            shown = boards.marking(scene, title, finding.subjects, as_asked(finding.message))
        twin = boards.example(rulebook, f"{title}, the other line", finding.witness and finding.witness.twin)
        found[id(finding)] = finding, findings.rules_of(finding, rulebook), shown, twin
    tables = {(name, table.place, table.rows): table for book in books for name, table in book.tables.items()}
    grids = [table_grid(table, result.findings) for table in tables.values()]
    for book in books:
        playing.opening(Position.of(book))
    answers = [(claim, *_evidence(claim, rulebook, playing)) for claim in result.claims]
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
    )


def _evidence(claim: ClaimResult, rulebook: Rulebook, playing: Playing) -> tuple[list[Listing], int | None]:
    """Its plan, and the show of its example, or else of that plan's main line."""
    is_chance, book = claim.kind == "odds", rulebook.in_scene(claim.scene)
    listings = plan_listings(claim.policy, is_chance)
    if claim.witness or not listings or not (replayed := main_line(book, claim.policy, claim.choices)):
        return listings, playing.boards.example(rulebook, claim.id, claim.witness)
    shown = playing.boards.line(book, f"The plan for {claim.id}", *replayed, captions(listings[0]))
    playing.example(shown, Position.of(book), claim.policy, is_chance)
    return listings, shown


def _bars(claim: ClaimResult) -> Iterator[tuple[str, Number, str]]:
    """The chance as it is read, and under the other readings that change it."""
    answers: list[ClaimResult | OtherReading] = [claim, *claim.other_readings[: claims.MOST_READINGS]]
    for each in answers:
        if ends := span(each):
            label = words.show_readings(each.readings) if isinstance(each, OtherReading) else ""
            yield label, ends[0], claims.said(claim, each)


@whole_lists()
def combos_page(combos: CombosResult, rulebook: Rulebook) -> str:
    return render("combos.html", files_of(rulebook), combos=combos, rulebook=rulebook, grid=compatibility(combos))


@whole_lists()
def diff_page(result: DiffResult, before: Rulebook, after: Rulebook, playing: Playing) -> str:
    boards = playing.boards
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
    others = replace(result.changes, entries=())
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
    )


def play_page(position: Position, budget: Budget) -> str:
    """Only the game, with no search. Raises RulebookError if it cannot be played in a page."""
    rulebook, playing = position.rulebook, Playing(budget)
    playing.opening(position)
    if not playing.starts:
        scenes = [name for name, scene in rulebook.scenes.items() if scene.actions]
        mend = f"Choose a scene with --in: {listing(scenes, 'or')}." if scenes else ""
        raise mistake(next(iter(playing.refusals), "There is nothing to play: it has no actions."), mend=mend)
    return render("play.html", [position.place.file, *files_of(rulebook)], position=position, playing=playing)
