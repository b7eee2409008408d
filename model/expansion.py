"""An expansion: spreading over the board one space at a time, for as long as the pieces last."""

from dataclasses import dataclass

from .expressions import Expr
from .rules import Action, Entry
from .variables import Variable


@dataclass(frozen=True, eq=False, kw_only=True)
class Expansion(Entry):
    """Its two actions are among the rulebook's, and are all that play needs. The rest is for seeing it as a set."""

    step: Action  # picks the origin, then the target
    stop: Action
    taken: Variable
    pieces: Variable
    stopped: Variable
    allowed: Expr  # the step's `when`, less the tests of `taken`, `pieces`, `stopped` and the border
    cost: Expr
