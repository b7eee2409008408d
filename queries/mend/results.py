"""What `mend` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...model.source import NOWHERE, Place
from ...model.values import Key, Value
from ..common.results import ClaimResult

MendVerdict = Literal["unneeded", "minimal", "found", "impossible", "unknown"]


@dataclass(frozen=True, kw_only=True)
class Edit:
    table: str
    key: Key
    before: Value
    after: Value
    place: Place = NOWHERE  # where the old value is written


@dataclass(frozen=True, kw_only=True)
class Varied:
    """How many cells of a table could take which values. A proof speaks of these alone."""

    table: str
    cells: int
    values: str


@dataclass(frozen=True, kw_only=True)
class MendedClaim:
    role: Literal["until", "kept", "other"]
    goal: str  # such as "dearest <= 4"; empty for a claim that was free to move
    before: ClaimResult
    after: ClaimResult | None = None


@dataclass(frozen=True, kw_only=True)
class MendResult:
    """A mend that is `found` works, but a smaller one may exist."""

    title: str
    file: str
    verdict: MendVerdict
    edits: tuple[Edit, ...] = ()
    size: int = 0  # the sum of the changes: a number counts how far it moves, anything else 1
    least_cells: int = 0  # it is proved that no mend changes fewer
    varied: tuple[Varied, ...] = ()
    claims: tuple[MendedClaim, ...] = ()
    clash: tuple[str, ...] = ()  # where there is no mend: the goals that cannot be met together
    unsettled_claims: tuple[str, ...] = ()  # claims that may have held, and could not be answered in the time
    overlay: Mapping[str, object] = field(default_factory=dict)  # all but its `format`, `title` and `extends`
    tried: int = 0
    engines: tuple[str, ...] = ()
    note: str = ""

    def status(self) -> int:
        """The exit status: 0 for a least mend or none needed, 1 if there is none, and 3 if not all is known."""
        if self.verdict == "impossible":
            return 1
        return 0 if self.verdict in ("unneeded", "minimal") and not self.unsettled_claims else 3
