"""Numbers, cells and answers as a designer reads them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import count
from math import ceil, floor

from ...model.claims import Answer, show_item
from ...model.piles import Cards
from ...model.shortening import as_asked, at_most
from ...model.values import Cell, HexNumber, Number, Value, counted, listing, show, show_cell

LONGEST_FRACTION = 10**13  # a longer one is left to the JSON


def decimal(number: Number, places: int = 4) -> str:
    whole, part = divmod(round(abs(number) * 10**places), 10**places)
    return f"{'-' * (number < 0)}{whole}.{part:0{places}}"


def percent(chance: Number) -> str:
    """Never rounds to 0% or 100% what is neither impossible nor certain."""
    if chance in (0, 1):
        return f"{100 * chance}%"
    text = decimal(100 * chance, 1)
    return {"0.0": "under 0.1%", "100.0": "over 99.9%"}.get(text, f"{text}%")


def brief(number: Number) -> str:
    """Exact if that is short, and otherwise marked as rounded."""
    return str(number) if number.denominator < 1000 else f"about {decimal(number)}"


def rounded(number: Number) -> str:
    """For a worth that stands beside others."""
    return str(number) if number.denominator == 1 else decimal(number, 2)


def limit(number: Number, upper: bool, chance: bool) -> str:
    """A bound, rounded so that it still holds."""
    outwards = Fraction((ceil if upper else floor)(number * (10_000 if chance else 100)), 100)
    return rounded(outwards) + "%" * chance


def exact(number: Number, chance: bool = False, unlike: Answer | None = None) -> str:
    """A fraction with its rounded value beside it, which has the digits to tell it from the number `unlike`."""
    short = percent(number) if chance else decimal(number)
    if number.denominator == 1:
        return short if chance else str(number)
    scale, usual = (100, 1) if chance else (1, 4)
    places = usual
    while (
        isinstance(unlike, Number)
        and unlike != number
        and len({decimal(scale * n, places) for n in (number, unlike)}) < 2
    ):
        places += 1
    if places > usual:
        short = decimal(scale * number, places) + "%" * chance
    elif chance and not short[0].isdigit():  # too near to 0 or 1 for a percentage to say much
        short = f"{'all but ' * (2 * number > 1)}1 in {round(1 / min(number, 1 - number)):,}"
    return f"{number} ({short})" if number.denominator < LONGEST_FRACTION else f"about {short}"


def between(low: Number, high: Number, chance: bool = False) -> str:
    """Two different bounds, rounded outwards to two digits of their distance."""
    low, high = (each * (100 if chance else 1) for each in (low, high))
    places = next(n for n in count(1) if (high - low) * 10**n >= 10)
    ends = (Fraction(way(each * 10**places), 10**places) for way, each in ((floor, low), (ceil, high)))
    return "between " + " and ".join(decimal(each, places) + "%" * chance for each in ends)


def show_answer(answer: Answer, chance: bool = False, unlike: Answer | None = None) -> str:
    if isinstance(answer, tuple):
        return listing(map(show_item, answer), most=40)
    return show(answer) if isinstance(answer, bool | str | HexNumber) else exact(answer, chance, unlike)


def show_cells(cells: Mapping[Cell, Value]) -> str:
    return ", ".join(
        f"{'not ' * (not value)}{show_cell(cell)}" if isinstance(value, bool) else f"{show_cell(cell)} = {show(value)}"
        for cell, value in cells.items()
    )


def show_change(cell: Cell, before: Value, after: Value, colon: str = "") -> str:
    """A pile is told by the cards that come and go."""
    if isinstance(before, Cards) and isinstance(after, Cards):
        old, new = Counter(before.items), Counter(after.items)
        moved = {"loses": old - new, "gains": new - old}
        if said := [f"{verb} [{Cards.written(tuple(cards.elements()))}]" for verb, cards in moved.items() if cards]:
            return f"{show_cell(cell)} {' and '.join(said)}"
    return f"{show_cell(cell)}{colon} {show(before)} -> {show(after)}"


def show_readings(readings: Mapping[str, Value]) -> str:
    return listing(f"{name} = {show(option)}" for name, option in readings.items())


def scene_words(scene: str | None) -> str:
    return f" (in {scene})" if scene else ""


def some(texts: Sequence[str], most: int) -> str:
    """Of phrases that may have commas of their own."""
    most = at_most(most)
    return "; ".join([*texts[:most], *[f"and {len(texts) - most:,} more"] * (len(texts) > most)])


def assuming(assumptions: Sequence[str]) -> list[str]:
    """One sentence, or none."""
    return [f"Assumes that {'; that '.join(map(as_asked, assumptions))}."] if assumptions else []


def unended_words(unended: Mapping[str, Number]) -> list[str]:
    return [f"Play is {fate} with chance {exact(chance, True)}, which counts 0." for fate, chance in unended.items()]


def signed(number: Number) -> str:
    return f"{'+' * (number >= 0)}{number}"


def audit_words(situations: int) -> str:
    return f"The referee replayed {counted(situations, 'situation')}, with every move and every roll."
