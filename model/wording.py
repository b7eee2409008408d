"""An action's `told` and `results`: words for people, which no engine reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .expressions import TRUE, Expr
from .statements import Block


@dataclass(frozen=True, eq=False)
class Phrase:
    parts: tuple[str | Expr, ...]
    when: Expr = TRUE


@dataclass(frozen=True, eq=False)
class Wording:
    """Of each kind, the first phrase whose `when` holds is used.

    `told` sees the pick and the situation before the move. `results` also see the rolls, the locals and the situation
    after it: to them the one before it is the start of the line, so `before(...)` is an `AtStart`.
    """

    told: tuple[Phrase, ...] = ()
    results: tuple[Phrase, ...] = ()
    groups: Mapping[str, Expr] = field(default_factory=dict)  # the picks that stand for a whole group of spaces
    do: Block = ()  # the action's, if the results read its locals

    @property
    def expressions(self) -> list[Expr]:
        parts = (part for phrase in (*self.told, *self.results) for part in (*phrase.parts, phrase.when))
        return [*self.groups.values(), *(part for part in parts if not isinstance(part, str))]
