"""Jinja, with the page's one script and its styles. All that a user wrote is escaped, and a page can load nothing."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

import jinja2

from ...model.claims import show_item
from ...model.shortening import as_asked, whole_lists
from ...model.values import counted, listing, show, show_side
from .. import best as best_words, diff as diff_words
from ..check import claims, findings
from ..check.combos import forbidden_by, impossible_cut, legal_cut, show_combination
from ..plans.strategies import by_side, where_words
from ..text import words
from ..text.cells import cell_lines
from ..text.moves import step_words, unplayed
from ..text.terminal import printable, unwrapped
from ..text.witness import TWIN, one_culprit, show_step, some_cells
from .files import without_folders
from .grids import by_rule
from .plans import first_moves

_HERE = Path(__file__).parent
_SCRIPTS = "elements grids board/colours board/viewport board/labels board/map board/pieces board/moves board/tray"
_SCRIPTS += " board/details board/legend board/board board/stepper play/machine play/match play/saving play/choosing"
_SCRIPTS += " play/editing play/panel play/table page"
_STYLES = ("page", "board", "play", "balance")


def _joined(folder: str, names: Iterable[str], ending: str) -> str:
    return "".join((_HERE / folder / f"{name}.{ending}").read_text(encoding="utf-8") for name in names)


def _shortened(say: Callable[..., str], *about: object) -> str:
    """A page's lists are whole, but for these, which it shows first and can open."""
    with whole_lists(False):
        return say(*about)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = _joined("scripts", _SCRIPTS.split(), "js")
    helpers = (
        listing,
        as_asked,
        counted,
        step_words,
        unplayed,
        show_item,
        show_side,
        one_culprit,
        show_step,
        some_cells,
        cell_lines,
    )
    for_plans = (first_moves, by_side, where_words)
    for_combos = (show_combination, forbidden_by, by_rule, legal_cut, impossible_cut)
    environment.globals |= {each.__name__: each for each in (*helpers, *for_plans, *for_combos)}
    environment.globals |= {
        "show_value": show,
        "shortened": _shortened,
        "TWIN": TWIN,
    }
    environment.globals |= {"words": words, "claims": claims, "findings": findings, "best_words": best_words}
    environment.globals["diff_words"] = diff_words
    environment.globals |= {"script": script, "script_hash": b64encode(sha256(script.encode()).digest()).decode()}
    environment.globals["style"] = _joined("styles", _STYLES, "css")
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def render(template: str, files: Iterable[str] = (), **values: object) -> str:
    """`files` are those that the page may name."""
    with unwrapped():
        return printable(without_folders(_environment().get_template(template).render(values), files))
