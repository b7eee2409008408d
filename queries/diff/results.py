"""What `diff` gives back. `before` always speaks of the first version and `after` of the second."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...model.findings import Finding
from ...model.source import NOWHERE, Place
from ...model.values import Key, Value
from ...model.witness import Move, Witness
from ..common.results import CheckResult, ClaimResult

DifferenceKind = Literal["setup", "move", "player", "chance", "state", "end", "value", "lookup", "border"]


@dataclass(frozen=True, kw_only=True)
class EntryChange:
    """An entry as it is written, in plain dictionaries, lists and text; None where a version lacks it."""

    section: str
    name: str
    before: object
    after: object
    place: Place = NOWHERE
    scene: str | None = None
    compared: bool = True  # false for a part of a data file whose effect on play is not worked out


@dataclass(frozen=True, kw_only=True)
class SetChange:
    """With nothing added or dropped, it is the order that changed."""

    name: str
    added: tuple[Value, ...] = ()
    dropped: tuple[Value, ...] = ()
    scene: str | None = None


@dataclass(frozen=True, kw_only=True)
class CellChange:
    table: str
    key: Key
    before: Value | None  # None where the cell is missing or contested
    after: Value | None
    place: Place = NOWHERE
    scene: str | None = None
    written: tuple[tuple[Value, ...], tuple[Value, ...]] | None = None  # what the rows say, if only that changed


@dataclass(frozen=True, kw_only=True)
class BorderChange:
    """Each side is None, "both ways" or "one way from SPACE", and says so if there are several routes."""

    spaces: tuple[Value, Value]
    before: str | None
    after: str | None
    place: Place = NOWHERE
    scene: str | None = None


@dataclass(frozen=True, kw_only=True)
class Changes:
    entries: tuple[EntryChange, ...] = ()
    sets: tuple[SetChange, ...] = ()
    cells: tuple[CellChange, ...] = ()
    borders: tuple[BorderChange, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.entries or self.sets or self.cells or self.borders)


@dataclass(frozen=True, kw_only=True)
class MovedClaim:
    before: ClaimResult
    after: ClaimResult


@dataclass(frozen=True, kw_only=True)
class Side:
    """How one version takes a set-up, a move or a question, on replay."""

    legal: bool = True
    value: Value | None = None
    reason: str = ""  # why it is not legal, or has no value
    rules: tuple[str, ...] = ()
    witness: Witness | None = None  # as much of the line as this version allows


@dataclass(frozen=True, kw_only=True)
class Difference:
    kind: DifferenceKind
    subject: str  # the cell, score or move that differs; empty for a set-up
    before: Side
    after: Side
    move: Move | None = None  # the last of the line, where it is that move which differs
    told: str = ""  # where the subject is a move: that in the game's words, with its rolls


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """How one scene plays in the two versions. `same` is proved."""

    scene: str | None = None
    verdict: Literal["same", "different", "unknown"]
    differences: tuple[Difference, ...] = ()
    method: str = ""  # completes "Proved by ..."
    audited: int = 0  # listed situations that the referee replayed in both versions, with every move and every roll
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class DiffResult:
    before: CheckResult
    after: CheckResult
    changes: Changes
    moved: tuple[MovedClaim, ...] = ()
    came: tuple[Finding, ...] = ()
    went: tuple[Finding, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    unsettled_claims: tuple[str, ...] = ()  # unknown in a version, so they may have moved
    unsettled_findings: tuple[Finding, ...] = ()  # found in one version, while the other's search did not finish
    readings: Mapping[str, Value] = field(default_factory=dict)  # those that were asked for

    @property
    def verdict(self) -> Literal["same", "different", "unknown"]:
        verdicts = {each.verdict for each in self.comparisons}
        return "different" if "different" in verdicts else "unknown" if "unknown" in verdicts else "same"

    def status(self) -> int:
        """The exit status: 1 if play, a claim or a finding differs; else 3 if not all is known; else 0."""
        if self.verdict == "different" or self.moved or self.came or self.went:
            return 1
        return 3 if self.verdict == "unknown" or self.unsettled_claims or self.unsettled_findings else 0
