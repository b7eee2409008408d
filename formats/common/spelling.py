"""Slips of spelling: how far apart two names are, and the findings that every reader makes of them."""

from ...model.findings import Finding
from ...model.source import Place


def slips_between(one: str, other: str) -> int:
    """The optimal string alignment distance: letters that are added, dropped, changed or swapped."""
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other)


def times(count: int) -> str:
    return "once" if count == 1 else "twice" if count == 2 else f"{count:,} times"


def near_miss(message: str, place: Place, written: str, meant: str) -> Finding:
    return Finding("near-miss", message, place, subjects=(written, meant), advice=f"Did you mean {meant}?")


def name_mismatch(written: str, read: str, place: Place, *, by_alias: bool = False) -> Finding:
    how = "by its alias" if by_alias else "from which it differs in case, spacing or accents"
    message = f"{written} is read as {read}, {how}."
    return Finding("name-mismatch", message, place, subjects=(written, read), advice="Spell it one way throughout.")
