"""What a native valuation answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ....executor.game import Game, Option, State
from ....model.values import Cell, Number, Value


@dataclass(frozen=True, kw_only=True)
class Solved:
    """A value that is proved to exist and to lie from `low` to `high`, and the play that gets it."""

    low: Number
    high: Number
    method: str
    audited: int
    choices: Mapping[Cell, Value]
    starts: Sequence[tuple[Game, State]]  # equally likely
    dealt: Sequence[Cell]  # the cells of the set-up that may tell them apart
    # A best move, and the worth of playing on if that is known exactly.
    advice: Callable[[Game, State], tuple[Option, Number | None]]
    # Of each move that is offered at the one start, if all are known exactly.
    first_worths: Callable[[], list[Number] | None]
    # Whether every situation is known to be worth more than 0.
    is_always_ahead: Callable[[], bool] = lambda: False
    unended: Mapping[str, Number] = field(default_factory=dict)
    has_decisions: bool = True
