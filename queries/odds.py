"""`odds` and `mean` over play: exact, under best play, with the policy that gets them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..model.claims import Claim
from ..model.limits import Deadline, Unfinished
from ..model.rulebook import Rulebook
from ..model.values import Cell, Number, Value
from ..solver.situations import Example
from .policy import Policy


@dataclass(frozen=True)
class Objection:
    """Why the question has no value, and a line of play to the situation that shows it."""

    reason: str  # a whole sentence
    example: Example


@dataclass(frozen=True)
class Expectation:
    """With neither a value nor an objection, no set-up meets `given`."""

    value: Number | None
    method: str  # completes "Proved by ..."
    engines: tuple[str, ...]
    objection: Objection | None = None
    choices: Mapping[Cell, Value] = field(default_factory=dict)  # the best ones, of those that bear on the value
    unended: Mapping[str, Number] = field(default_factory=dict)  # chances above 0 of "stuck", "halted", "endless"
    policy: Policy = field(default_factory=Policy)


def expectation(rulebook: Rulebook, claim: Claim, deadline: Deadline) -> Expectation:
    """The rulebook is the claim's scene. Raises Unfinished, which is a Between where bounds are proved."""
    raise Unfinished("odds over play are not worked out yet")
