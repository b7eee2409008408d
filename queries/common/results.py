"""What `check` and `ask` give back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import Literal, Protocol

from ...model.claims import Answer, Question
from ...model.contents import Contents
from ...model.findings import Finding
from ...model.source import NOWHERE, Place
from ...model.values import Cell, Number, Value, tidy
from ...model.witness import Witness
from ..plans.contest import Contest
from ..plans.policy import Policy

Verdict = Literal["holds", "fails", "answered", "vacuous", "undefined", "unknown"]
PROVED = ("holds", "fails", "answered")


@dataclass(frozen=True, kw_only=True)
class OtherReading:
    """How a claim comes out where some readings are not as chosen."""

    readings: Mapping[str, Value]
    verdict: Verdict
    value: Answer | None
    low: Value | None = None
    high: Value | None = None


@dataclass(frozen=True, kw_only=True)
class CaseResult:
    """One case of a claim with `for`. A row of a list is its number in the sheet."""

    bindings: Mapping[str, Value]
    places: tuple[Place, ...] = ()  # the cells that it rests on
    reason: str = ""  # if it has no value: completes "The question ..."
    witness: Witness | None = None


@dataclass(frozen=True, kw_only=True)
class ClaimResult:
    id: str
    kind: Question
    verdict: Verdict
    value: Answer | None = None  # only ever a proved one
    expected: Answer | None = None
    tolerance: Number | None = None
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

    # What is known of an `unknown`. The answer to a claim with a tolerance has bounds too, and may have no value.
    low: Value | None = None
    high: Value | None = None
    depth: int | None = None
    games: int | None = None  # seeded games that were played to their end without settling it

    depends_on: tuple[str, ...] = ()
    other_readings: tuple[OtherReading, ...] = ()  # those that change the answer
    readings_finished: bool = True

    # For a question about a position.
    position: str | None = None  # its file
    is_here: bool = False  # it is about the position alone, and not about the play that can follow
    here: "ClaimResult | None" = None  # from `ask`: the same question about the position alone

    # For a claim with `for`.
    cases_of: tuple[str, ...] = ()  # each as in "c in Card"
    cases: int | None = None  # how many
    offenders: tuple[CaseResult, ...] = ()
    undefined_cases: tuple[CaseResult, ...] = ()
    unsettled_cases: int = 0

    # For odds and means.
    choices: Mapping[Cell, Value] = field(default_factory=dict)
    unended: Mapping[str, Number] = field(default_factory=dict)
    policy: Policy = field(default_factory=Policy)
    contest: Contest | None = None  # where sides take turns with no dice

    def admits(self, expected: Answer) -> bool:
        """Whether it is the answer, as nearly as the tolerance asks."""
        if self.tolerance and (ends := span(self)) and isinstance(expected, Number):
            return ends[0] - self.tolerance <= expected <= ends[1] + self.tolerance
        return _unordered(self.value) == _unordered(expected)

    def differs_from(self, other: "ClaimResult") -> bool:
        """Bounds that overlap show no difference."""
        if self.verdict not in PROVED or other.verdict not in PROVED:
            return self.verdict != other.verdict
        if (mine := span(self)) and (theirs := span(other)):
            return mine[1] < theirs[0] or theirs[1] < mine[0]
        return _unordered(self.value) != _unordered(other.value)

    def status(self) -> int:
        """The exit status of this claim alone."""
        if self.verdict == "vacuous" and self.position is not None:  # it is about other parts of the game
            return 0
        return 0 if self.verdict in ("holds", "answered") else 3 if self.verdict == "unknown" else 1


def _unordered(answer: Answer | None) -> object:
    return set(answer) if isinstance(answer, tuple) else answer


class _Answered(Protocol):
    @property
    def verdict(self) -> str: ...
    @property
    def value(self) -> Answer | None: ...
    @property
    def low(self) -> Value | None: ...
    @property
    def high(self) -> Value | None: ...


def span(answer: _Answered) -> tuple[Number, Number] | None:
    """The least and the most that a proved number can be."""
    low, high = (answer.low, answer.high) if answer.value is None else (answer.value, answer.value)
    return (low, high) if answer.verdict in PROVED and isinstance(low, Number) and isinstance(high, Number) else None


def middle(low: Number, high: Number) -> Number:
    """The shortest decimal between two bounds, or the one number if they meet."""
    roundings = (round(Fraction(low + high, 2), places) for places in count())
    return low if low == high else tidy(next(each for each in roundings if low <= each <= high))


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
    position: str | None = None  # the file of the one that play starts from
    read: tuple[Contents, ...] = ()

    def status(self, strict: bool = False) -> int:
        """The exit status: 0 if all is well, 1 if something failed, and 3 if nothing failed but not all is known."""
        statuses = {claim.status() for claim in self.claims}
        open_findings = [each for each in self.findings if not each.known and (strict or each.severity == "error")]
        if open_findings or 1 in statuses:
            return 1
        return 3 if 3 in statuses or (strict and self.unchecked) else 0
