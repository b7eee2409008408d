"""Games in which sides take turns and no die is rolled, so that a value is something to be sure of, and no average."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...model.expressions import Call, Conditional, Const, Expr, Lookup, Read
from ...model.rulebook import Rulebook
from ...model.statements import Assign
from ...model.values import Number, Value
from ...solver.analysis.intervals import limits_of

Outcome = Literal["win", "draw", "loss"]
_OUTCOMES: dict[Number, Outcome] = {1: "win", 0: "draw", -1: "loss"}


@dataclass(frozen=True)
class Contest:
    player: Value
    rival: Value | None  # if there is just one
    is_won_or_lost: bool  # the score runs from -1 to 1

    def outcome(self, worth: object) -> Outcome | None:
        return _OUTCOMES.get(worth) if self.is_won_or_lost and isinstance(worth, Number) else None


def contest(rulebook: Rulebook, player: Value | None, score: Expr | None) -> Contest | None:
    has_luck = rulebook.dice or any(action.rolls for action in rulebook.actions.values())
    if player is None or has_luck or rulebook.has_secrets:
        return None
    known = sides_of(rulebook)
    others = [side for side in known or () if side != player]
    if known is not None and not others:
        return None
    return Contest(
        player, others[0] if len(others) == 1 else None, bool(score and limits_of(rulebook, score) == (-1, 1))
    )


def sides_of(rulebook: Rulebook) -> list[Value] | None:
    """Those whom a `by` can name. None if it is worked out, and so may be anyone."""
    deciders, followed = [action.by for action in rulebook.actions.values() if action.by is not None], set[str]()
    if any(by.type.among is None or by.type.among.size > 1000 for by in deciders):
        return None
    named = {side for by in deciders for side in _named(rulebook, by, followed)}
    return list(
        dict.fromkeys(side for by in deciders for side in by.type.among or () if not named.isdisjoint((side, None)))
    )


def _named(rulebook: Rulebook, expr: Expr, followed: set[str]) -> Iterator[Value | None]:
    """The constants that can flow into it, and None if anything else can. A `mover` may never be its set's `Empty`."""
    parts: list[Expr] = []
    match expr:
        case Const():
            yield expr.value
        case Lookup():
            yield from expr.table.cells.values()
            yield from [expr.table.default] * (expr.table.default is not None)
        case Call():
            parts = [expr.definition.body]
        case Conditional():
            parts = [expr.then, expr.otherwise]
        case Read() if (name := expr.variable.name) in rulebook.state:
            if name not in followed:
                followed.add(name)
                writes = (node for node in rulebook.reach(*rulebook.machinery) if isinstance(node, Assign))
                parts = [rulebook.state[name].start, *(w.value for w in writes if w.target.variable.name == name)]
        case _:
            yield None
    for part in parts:
        yield from _named(rulebook, part, followed)
