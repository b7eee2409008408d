"""`ruleproof diff`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ...formats.common.outputs import PAGE
from .. import options as o
from ..inputs import open_target, reading
from ..output import for_page, progress, say_result, write_page

if TYPE_CHECKING:
    from ...model.rulebook import Rulebook


def diff(
    before: Annotated[
        str, typer.Argument(metavar="A", help="A rulebook, variant, table or board.", autocompletion=o.complete_target)
    ],
    after: Annotated[str, typer.Argument(metavar="B", help="Its other version.", autocompletion=o.complete_target)],
    readings: o.Readings = None,
    parameters: o.Parameters = None,
    full: Annotated[bool, typer.Option("--full", help="Show every change, in full.")] = False,
    as_json: o.AsJson = False,
    html: o.Html = None,
    die: o.Die = None,
    allow: o.Allow = None,
    solver: o.Solver = "auto",
    timeout: o.CheckTimeout = None,
    memory: o.Memory = None,
) -> None:
    """Show how two versions differ, in writing and in play."""
    from ...queries.diff.run import diff as run
    from ...report.diff import diff_json, diff_lines

    with reading(timeout, memory) as budget:
        first, second = (open_target(target, allow, die=die) for target in (before, after))
        first, second = _with_parameters(first, second, o.chosen_parameters(parameters))
    PAGE.check(html)
    with progress() as tell:
        playing = html and for_page(budget, first, second)
        chosen, left = o.chosen_readings(readings), timeout and budget.seconds_left
        result = run(first, second, readings=chosen, solver=solver, timeout=left, memory=budget.memory, progress=tell)
    say_result(diff_json(result) if as_json else diff_lines(result, full=full))
    if html and playing:
        from ...report.html.pages import diff_page

        write_page(html, diff_page(result, first, second, playing))
    raise typer.Exit(result.status())


def _with_parameters(first: "Rulebook", second: "Rulebook", values: dict[str, str]) -> list["Rulebook"]:
    """One version may lack a parameter that the other has."""
    books = []
    for book, other in ((first, second), (second, first)):
        own = {
            name: value for name, value in values.items() if book.has_parameter(name) or not other.has_parameter(name)
        }
        books.append(book.source.with_parameters(own) if own else book)
    return books
