"""The pages. Everything that a user wrote goes through Jinja's escaping, and a page can load nothing."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path

import jinja2

from ...model.memory import Size
from ...model.position import Position
from ...model.rulebook import Rulebook
from ...model.values import Number, listing, show
from ...queries.best.results import BestResult
from ...queries.check.combos import CombosResult
from ...queries.check.overview import Overview, overview
from ...queries.common.results import ClaimResult, OtherReading, span
from ...queries.diff.results import DiffResult
from .. import best as best_words, claims, diff as diff_words, findings, words
from ..cells import cell_lines
from ..check import look, summary
from ..combos import forbidden_by, show_combination
from ..policy import policy_lines
from ..terminal import printable
from ..witness import culprit_words, show_step, some_cells
from .boards import Boards
from .files import files_of, without_folders
from .grids import compatibility, table_grid

_FILES = Path(__file__).with_name("templates")
_SCRIPTS = ("elements", "colours", "map", "viewport", "pieces", "moves", "tray", "board", "stepper", "page")
_STYLES = ("page", "board")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FILES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = "".join((_FILES / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    helpers = (listing, culprit_words, show_step, some_cells, policy_lines, cell_lines, show_combination, forbidden_by)
    environment.globals |= {each.__name__: each for each in helpers}
    environment.globals |= {"words": words, "claims": claims, "findings": findings, "best_words": best_words}
    environment.globals["diff_words"] = diff_words
    environment.globals |= {"script": script, "script_hash": b64encode(sha256(script.encode()).digest()).decode()}
    environment.globals["style"] = "".join((_FILES / f"{name}.css").read_text(encoding="utf-8") for name in _STYLES)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def render(template: str, files: Iterable[str] = (), **values: object) -> str:
    """`files` are those that the page may name."""
    return printable(without_folders(_environment().get_template(template).render(values), files))


def html_report(rulebook: Rulebook, *, timeout: float | None = None, memory: Size = None) -> str:
    """Checks a rulebook, and gives the result as one web page."""
    return check_page(overview(rulebook, timeout=timeout, memory=memory), rulebook)


def check_page(whole: Overview, rulebook: Rulebook) -> str:
    result = whole.result
    boards, books = Boards(), rulebook.with_scenes
    boards.opening(rulebook)
    for board in rulebook.other_boards:
        boards.opening(replace(rulebook, board=board, tables={}), board.place.file)
    found = []
    for finding in result.findings:
        title = f"{finding.code}: {listing(finding.rules or finding.subjects, most=3)}"
        scene = rulebook.in_scene(finding.scene)
        shown = boards.example(rulebook, title, finding.witness)
        shown = shown or boards.marking(scene, title, finding.subjects, finding.message)
        found.append((finding, findings.rules_of(finding, rulebook), shown))
    tables = {(name, table.place, table.rows): table for book in books for name, table in book.tables.items()}
    grids = [table_grid(table, result.findings) for table in tables.values()]
    return render(
        "check.html",
        [*files_of(rulebook), *(each.place.file for each in result.findings)],
        result=result,
        summary=summary(result),
        look=look(result),
        found=found,
        answers=[(claim, boards.example(rulebook, claim.id, claim.witness)) for claim in result.claims],
        odds=[(claim, list(_bars(claim))) for claim in result.claims if claim.kind == "odds" and any(_bars(claim))],
        readings=list({name: reading for book in books for name, reading in book.readings.items()}.items()),
        pairs=[grid for grid in map(compatibility, whole.combos) if grid],
        tables=sorted(grids, key=lambda grid: not grid.faulty),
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
    for difference in (each for comparison in result.comparisons for each in comparison.differences):
        name, witness = diff_words.example_of(difference)
        examples[id(difference)] = (
            name,
            witness,
            boards.example(before if name == "A" else after, "what differs", witness),
        )
    return render("diff.html", files_of(before, after), result=result, examples=examples, id=id, boards=boards)


def best_page(best: BestResult, position: Position) -> str:
    boards, rulebook = Boards(), position.starting_here()
    lines = []
    for rank, line in enumerate(best.highest.lines):
        title = f"{'Next best' if rank else 'The best line'}: {line.score}"
        captions = [
            best_words.move_words(each) + (f" ({words.signed(each.points)})" if each.points else "")
            for each in line.steps
        ]
        lines.append(
            (title, line, boards.line(rulebook, title, line.line, [s.step for s in line.steps], ["", *captions]))
        )
    return render(
        "best.html",
        [position.place.file, *files_of(rulebook)],
        best=best,
        position=position,
        lines=lines,
        boards=boards,
    )
