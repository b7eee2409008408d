"""What `check` and `ask` give back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...model.claims import Answer, Question
from ...model.findings import Finding
from ...model.source import NOWHERE, Place
from ...model.values import Cell, Number, Value
from ...model.witness import Witness
from .policy import Policy

Verdict = Literal["holds", "fails", "answered", "vacuous", "undefined", "unknown"]
PROVED = ("holds", "fails", "answered")


@dataclass(frozen=True, kw_only=True)
class OtherReading:
    """How a claim comes out where some readings are not as chosen."""

    readings: Mapping[str, Value]
    verdict: Verdict
    value: Answer | None


@dataclass(frozen=True, kw_only=True)
class ClaimResult:
    id: str
    kind: Question
    verdict: Verdict
    value: Answer | None = None  # only ever a proved one
    expected: Answer | None = None
    question: str = ""
    given: str = ""
    over: tuple[str, ...] = ()
    at_end: bool = False
    text: str = ""
    cite: str = ""
    place: Place = NOWHERE
    scene: str | None = None
    witness: Witness | None = None
    note: str = ""  # why there is no value, or what else a reader has to know
    method: str = ""
    engines: tuple[str, ...] = ()
    audited: int = 0  # listed situations that the referee replayed, with every move and every roll
    despite: tuple[str, ...] = ()  # the known faults at which play was taken to halt
    assumptions: tuple[str, ...] = ()  # each follows "Assumes that"

    # What is known of an `unknown`.
    low: Value | None = None
    high: Value | None = None
    depth: int | None = None
    games: int | None = None  # seeded games that were played to their end without settling it

    depends_on: tuple[str, ...] = ()
    other_readings: tuple[OtherReading, ...] = ()  # those that change the answer
    readings_finished: bool = True

    # For odds and means.
    choices: Mapping[Cell, Value] = field(default_factory=dict)
    unended: Mapping[str, Number] = field(default_factory=dict)
    policy: Policy = field(default_factory=Policy)

    def status(self) -> int:
        """The exit status of this claim alone."""
        return 0 if self.verdict in ("holds", "answered") else 3 if self.verdict == "unknown" else 1


@dataclass(frozen=True, kw_only=True)
class Unchecked:
    """An unfinished search for findings, which does not show that there are none."""

    what: str
    codes: tuple[str, ...]
    reason: str
    scene: str | None = None
    depth: int | None = None
    games: int | None = None  # seeded games that were played to their end without settling it


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    title: str
    file: str
    claims: tuple[ClaimResult, ...]
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    readings: Mapping[str, Value] = field(default_factory=dict)
    board: tuple[int, int] | None = None  # spaces and borders

    def status(self, strict: bool = False) -> int:
        """The exit status: 0 if all is well, 1 if something failed, and 3 if nothing failed but not all is known."""
        statuses = {claim.status() for claim in self.claims}
        open_findings = [each for each in self.findings if not each.known and (strict or each.severity == "error")]
        if open_findings or 1 in statuses:
            return 1
        return 3 if 3 in statuses or (strict and self.unchecked) else 0
