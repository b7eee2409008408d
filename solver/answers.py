"""What can be asked of all the situations of a rulebook, whichever engine answers.

Every method either proves its answer or raises Unfinished. Conditions are never undefined where they are asked,
subjects are never undefined where `given` holds, and a subject of `optimum` is a number. A line of play halts
before a fault, so the situations are those that play reaches without one. An `ever` needs a rulebook from
`with_monitors`. Nothing here is shown to a designer before the plain interpreter has replayed it.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, Protocol, TypeVar

from ..model.expressions import Expr
from ..model.limits import Budget, Unfinished
from ..model.undefined import Fault
from ..model.values import Number, Value
from ..model.witness import Line

SolverName = Literal["auto", "cpsat", "z3"]
T = TypeVar("T", covariant=True)
PLAYING = "playing it out"
TOO_MANY = "there are too many situations to list"


@dataclass(frozen=True)
class Example:
    line: Line
    shortest: bool = True  # false if a line with fewer moves may exist


@dataclass(frozen=True)
class Proved(Generic[T]):
    value: T
    method: str  # completes "Proved by ...", as in "listing all 18 situations"
    engines: tuple[str, ...]  # those that agreed: "cpsat", "z3", "executor", "counter", "region"
    audited: int = 0  # situations of a listing that the referee replayed, with every move and every roll


class Bounded(Unfinished):
    """An optimum that was not proved: the best that was found, and what nothing can beat."""

    def __init__(
        self, reason: str, best: tuple[Number, Example] | None, bound: Number | None, *, depth: int | None = None
    ) -> None:
        super().__init__(reason, depth=depth)
        self.best = best
        self.bound = bound


@dataclass(frozen=True)
class Race:
    """While the last move of the line settles (or the start, if it has none), two triggers are due at once, and
    firing `second` where the file fires `first` ends in another situation."""

    first: str
    second: str
    example: Example


class Situations(Protocol):
    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        """A line that ends in a situation in which the condition holds: as short and as plain as can be."""

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        """None if no situation meets `given`. May raise Bounded."""

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]: ...

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        """Situations that differ only in the memory of an `ever` count once."""

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        """Each reachable fault, perhaps again with a shorter line. The line's last move faults, or its set-up does if
        it has no move. That move's `roll` holds only what was rolled before the fault. Ending without Unfinished
        proves that there is no other.
        """


class Engine(Situations, Protocol):
    """For a rulebook with actions or triggers. A question that was stopped is asked again in a longer turn, so an
    engine keeps what it has done. One that it cannot answer, it gives up at once.
    """

    def stuck(self, budget: Budget) -> Example | None:
        """A situation before the end of play in which no action is legal or faults."""

    def endless(self, budget: Budget) -> Example | None:
        """A situation from which play can neither end, nor get stuck, nor fault."""

    def races(self, budget: Budget) -> Iterator[Race]:
        """Each pair of triggers once; a trigger with a `for` can race with itself."""

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        """Those of the actions that are never legal, and of the triggers that never fire."""
