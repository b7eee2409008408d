"""What the plain interpreter raises where an expression or a step has no value."""

from dataclasses import dataclass

from .expressions import Hazard
from .known import Root
from .values import Key


class Undefined(Exception):
    def __init__(
        self,
        hazard: Hazard,
        reason: str,
        *subjects: str,
        key: Key | None = None,
        root: Root | None = None,
        advice: str = "",
    ) -> None:
        super().__init__(reason)
        self.hazard = hazard
        self.reason = reason  # completes "Rule 3.1 ...", as in "divides by defenders, which is 0"
        self.subjects = subjects
        self.key = key  # of the cell of the first subject, if it is about one
        self.root = root
        self.advice = advice  # where the usual advice for its cause would not do


@dataclass(frozen=True)
class Fault:
    """One fault, however many situations show it. Engines have to agree on these."""

    section: str  # "rules", "state", "actions", "triggers" or "end"; "hidden" halts no play
    id: str  # the entry's id, or the state's name; empty for "end" and for triggers that never settle
    hazard: Hazard


class Halted(Exception):
    """A step is a fault, so its line of play stops before it."""

    def __init__(self, section: str, id: str, undefined: Undefined) -> None:
        super().__init__(undefined.reason)
        self.fault = Fault(section, id, undefined.hazard)
        self.undefined = undefined
