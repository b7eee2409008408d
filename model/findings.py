"""A finding: something that `check` noticed without being asked."""

from dataclasses import dataclass
from typing import Literal

from .shortening import keeping_whole
from .source import NOWHERE, Place
from .values import Key, Value
from .witness import Witness

Severity = Literal["error", "warning"]
Block = tuple[tuple[Value | range, ...], ...]  # some values or runs for each key: every combination of them is meant

ERRORS = (
    *("contradiction", "conflict", "gap", "overlap", "undefined", "out-of-range", "stuck", "endless"),
    *("peek", "unknown-name", "missing", "canal", "total", "trend", "shifted", "refused"),
    *("bad-cell", "unreadable", "overused", "disagreement"),
)
WARNINGS = (
    *("runaway", "dead-rule", "dead-row", "order", "one-way", "isolated", "duplicate", "name-mismatch"),
    *("overridden", "never-equal", "stale-known", "self-border", "blank", "near-miss", "footnote", "income"),
    *("skipped", "wrong-type", "dominated", "lost-words"),
)
CODES = (*ERRORS, *WARNINGS)


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    place: Place = NOWHERE
    rules: tuple[str, ...] = ()  # the ids of rules, actions and triggers
    subjects: tuple[str, ...] = ()  # the names that it is about: outcomes, tables, members, spaces
    advice: str = ""  # what the designer could do about it
    witness: Witness | None = None
    scene: str | None = None  # set where the rulebook itself does not show it
    reason: str | None = None  # why the designer accepts it, if it is listed as known
    keys: tuple[Block, ...] = ()  # if it is about cells of its first subject, their keys

    def __post_init__(self) -> None:
        assert self.code in CODES, self.code
        object.__setattr__(self, "message", keeping_whole(self.message))

    @property
    def severity(self) -> Severity:
        return "error" if self.code in ERRORS else "warning"

    @property
    def known(self) -> bool:
        return self.reason is not None


def blocks_of(*keys: Key) -> tuple[Block, ...]:
    return tuple(tuple((part,) for part in key) for key in keys)


def cite(place: Place, beside: Place) -> str:
    """A second place, as a message about another place names it: the file is left out if it is the same."""
    if place.file != beside.file or not place.line:
        return str(place)
    if len(place.source) > 200 and place.line == beside.line and not place.cell:  # as in JSON on one line
        return f"line {place.line}, column {place.column}"
    return f"cell {place.cell}" if place.cell else f"line {place.line}"
