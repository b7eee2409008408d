"""Cells as wargames print them: fractions, column shifts, `P` for prohibited, and several things in one cell."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from ...model.values import Domain, HexNumber, Kind, Number, Value, tidy
from .cells import Cell
from .in_one_cell import items_in
from .numbers import DASHES, number_in

MOST_IN_A_RUN = 1000
_VULGAR = re.compile("[\u00bc-\u00be\u2150-\u215e]")
_FRACTION = re.compile(r"([+-]?) ?(?:([0-9]{1,18}) )?([0-9]{1,18}) ?/ ?([0-9]{1,18})")
_SHIFT = re.compile(r"([0-9]{1,2}) ?([LR←→])|([LR←→]) ?([0-9]{1,2})")
_RUN = re.compile(r"([0-9]{1,9}) ?(?:-|\.\.|to) ?([0-9]{1,9})")
_PROHIBITED = ("p", "prohibited", "impassable", "na", "n/a")


def amount_in(cell: Cell) -> Number | None:
    """A number, a fraction or a shift, which is negative to the left. `4/3` is as likely two numbers, so it is none."""
    if (number := number_in(cell)) is not None:
        return number
    text = _VULGAR.sub(lambda found: f" {unicodedata.normalize('NFKC', found[0])}", cell.text.translate(DASHES))
    text = " ".join(text.replace("\N{FRACTION SLASH}", "/").split())
    if (parts := _FRACTION.fullmatch(text)) and int(parts[3]) < int(parts[4]):
        return tidy((int(parts[2] or 0) + Fraction(int(parts[3]), int(parts[4]))) * (-1 if parts[1] == "-" else 1))
    if shift := _SHIFT.fullmatch(text):
        return int(shift[1] or shift[4]) * (-1 if (shift[2] or shift[3]) in "L←" else 1)
    return None


def is_prohibited(text: str) -> bool:
    return text.lower() in _PROHIBITED


def several_in(text: str, domain: Domain, is_member: Callable[[str], bool]) -> list[str]:
    """The items of a cell, with each run such as 0101-0105 written out."""
    if domain.kind is Kind.MEMBER:
        return items_in(text, is_member)
    parts = items_in(
        text, lambda part: bool(re.fullmatch(r"[+-]?[0-9]+", part) or _RUN.fullmatch(part.translate(DASHES)))
    )
    return [item for part in parts for item in _run(part, domain.values[0]) or [part]]


def _run(text: str, sample: Value) -> list[str]:
    """A run of hexes goes down a column or along a row. Empty if this is no run."""
    if (ends := _RUN.fullmatch(text.translate(DASHES))) is None:
        return []
    first, last = int(ends[1]), int(ends[2])
    step = 1
    if (isinstance(sample, HexNumber) or ends[1].startswith("0")) and first // 100 != last // 100:
        step = 100 if first % 100 == last % 100 else 0
    run = range(min(first, last), max(first, last) + 1, step) if step else range(0)
    return (
        [str(each).zfill(len(ends[1])) for each in run[:: 1 if first < last else -1]]
        if len(run) <= MOST_IN_A_RUN
        else []
    )
