"""Cues: cells that a habit can depend on. Of an action they are single cells, and of a pick, the cells that it keys.

A cue is a cell, or the highest of the other sides' cells, and always one that the mover sees. Each band of its values
is a feature, which all the values of the pick share: so a bot can learn to build where it has not yet built.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....executor.compiler.layout import Layout
from ....model import expressions as e
from ....model.rulebook import Rulebook
from ....model.rules import Action
from ....model.values import Domain, Kind, Value
from ....model.variables import Variable

LEVELS = 64  # of a cell, above which all are alike
BANDS = 16
_MOST_CUES = 6  # of one action or pick
_EDGES = (1, 2, 3, 4, 5, 7, 10, 14, 20, 28, 40, 63)


class Cue(NamedTuple):
    variable: Variable
    side_key: int | None  # which of its keys is a side
    of_rivals: bool

    def cells(self, sides: Sequence[Value | None], side: Value | None, value: Value | None) -> list[int]:
        """Their offsets within the variable, for a mover and the value of its pick."""
        offsets = []
        for owner in [each for each in sides if each != side] if self.of_rivals else [side]:
            offset = 0
            for at, domain in enumerate(self.variable.keys):
                part = owner if at == self.side_key else value
                offset = offset * domain.size + ((part is not None and domain.position(part)) or 0)
            offsets.append(offset)
        return offsets

    def bands(self, layout: Layout, sides: Sequence[Value | None], side: Value | None) -> list[int]:
        """For each level. A cell that holds a side is the mover's own, another's or nobody's."""
        domain = self.variable.domain
        if domain.kind is Kind.MEMBER and any(each in sides for each in domain):
            low, owners = layout.ends(domain)[0], {layout.code(each): each for each in sides if each is not None}
            return [2 if low + at not in owners else int(owners[low + at] != side) for at in range(LEVELS)]
        return [min(at, BANDS - 1) if domain.size <= BANDS else sum(at >= n for n in _EDGES) for at in range(LEVELS)]


def cues_of(rulebook: Rulebook, sides: Sequence[Value | None], action: Action, pick: Domain | None) -> list[Cue]:
    """What the action touches comes first."""
    touched = rulebook.variables_in(action)
    variables = dict.fromkeys([*touched, *rulebook.variables.values()])
    kept = (each for each in variables if each.name in rulebook.variables and _has_levels(each))
    return [cue for variable in kept for cue in _of_variable(rulebook, sides, variable, pick)][:_MOST_CUES]


def _has_levels(variable: Variable) -> bool:
    domain = variable.domain
    return domain.size > 1 and (domain.kind is not Kind.MEMBER or domain.size <= BANDS)


def _of_variable(
    rulebook: Rulebook, sides: Sequence[Value | None], variable: Variable, pick: Domain | None
) -> Iterator[Cue]:
    keys, hidden = variable.keys, rulebook.hidden.get(variable.name)

    def is_picked(rest: Sequence[Domain]) -> bool:
        return not rest if pick is None else len(rest) == 1 and all(each in rest[0] for each in pick)

    if is_picked(keys) and not hidden:
        yield Cue(variable, None, False)
    for at, domain in enumerate(keys):
        if all(each is not None and each in domain for each in sides) and is_picked(keys[:at] + keys[at + 1 :]):
            seers = hidden.seen_by.items if hidden and isinstance(hidden.seen_by, e.Listed) else ()
            owner = list(hidden.keys)[at : at + 1] if hidden else []
            if not hidden or any(isinstance(each, e.Local) and [each.name] == owner for each in seers):
                yield Cue(variable, at, False)
            if not hidden and len(sides) > 1:
                yield Cue(variable, at, True)
            return
