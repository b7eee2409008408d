"""A position: what a player at the table says the choices, the dice and the state are."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from . import expressions as e
from .outcomes import for_all
from .rulebook import Rulebook
from .source import NOWHERE, Place
from .tables import Table
from .values import Cell, Key, Kind, Value
from .variables import Variable

POSITION_RULE = "(the position)"  # the id of the rule that holds the choices to a position


@dataclass(frozen=True)
class Position:
    rulebook: Rulebook  # in the position's scene, and under its readings
    values: Mapping[Cell, Value] = field(default_factory=dict)
    places: Mapping[Cell, Place] = field(default_factory=dict)  # of the cells that are written out
    asked: Mapping[str, tuple[str, Place]] = field(default_factory=dict)  # the file's own score, target and given
    place: Place = NOWHERE

    @classmethod
    def of(cls, start: "Position | Rulebook") -> "Position":
        """A rulebook stands for the start of its game."""
        return start if isinstance(start, Position) else cls(start, place=Place(start.file))

    @property
    def setup(self) -> dict[Cell, Value]:
        """The choices and dice that are settled. The rest are the player's to choose, or still to be rolled."""
        return {cell: value for cell, value in self.values.items() if cell[0] not in self.rulebook.state}

    @property
    def state(self) -> dict[Cell, Value]:
        return {cell: value for cell, value in self.values.items() if cell[0] in self.rulebook.state}

    def starting_here(self) -> Rulebook:
        """The rulebook in which the state starts as the position says."""
        state = dict(self.rulebook.state)
        for name, old in state.items():
            if table := self._table(old.variable):
                key = e.locals_of(old.key_names, old.variable.keys)
                given = e.Lookup(key, table, type=e.type_of(old.variable.domain))
                state[name] = replace(old, start=e.Conditional(_has(table, key), given, old.start, type=given.type))
        return replace(self.rulebook, state=state)

    def holds_for(self, variables: Mapping[str, Variable]) -> e.Expr:
        """The condition that these choices or dice are as the position says."""
        return e.all_of(*(_agrees(each, table) for each in variables.values() if (table := self._table(each))))

    def _table(self, variable: Variable) -> Table | None:
        cells = {key: value for (name, key), value in self.values.items() if name == variable.name}
        # The default is never used, but shows every engine that the lookup is defined.
        default = next(iter(cells.values()), None)
        return Table(variable.name, variable.keys, variable.domain.kind, cells, default=default) if cells else None


def _has(table: Table, key: tuple[e.Local, ...]) -> e.Expr:
    listed: dict[Key, Value] = dict.fromkeys(table.cells, True)
    return e.Lookup(key, Table(table.name, table.keys, Kind.TRUTH, listed, default=False))


def _agrees(variable: Variable, table: Table) -> e.Expr:
    names = tuple(f"key {number}" for number in range(len(variable.keys)))
    key = e.locals_of(names, variable.keys)
    same = e.Compare("==", e.read(variable, *key), e.Lookup(key, table, type=e.type_of(variable.domain)))
    return for_all(dict(zip(names, variable.keys, strict=True)), e.any_of(e.Not(_has(table, key)), same))
