"""A rulebook's tables and variables under one description, since either can put something on a board."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ....model import expressions as e
from ....model.rulebook import Rulebook
from ....model.tables import Table
from ....model.values import Domain, HexNumber, Key, Kind, Value, key_count, show, show_cell
from ....model.variables import Variable

MOST_CELLS = 20_000  # of one variable
MOST_COLOURS = 24
_NOTHING = re.compile(r"none|no|nobody|no.?one|nothing|empty|bare|blank|vacant|unowned|neutral|off|open|clear", re.I)
_MOVER = re.compile(r"mover|to_?(move|play)|whose_?turn|(active|current)_?(player|side)", re.I)
_TURN = re.compile(r"turn|active|current|player|side|phasing|who", re.I)
Source = str | tuple[str] | None  # what a table says, or the name of the cell to look in


@dataclass(frozen=True, eq=False)
class Quantity:
    of: Table | Variable
    usual: Value | None  # its default, or what it starts as everywhere

    @property
    def name(self) -> str:
        return self.of.name

    @property
    def keys(self) -> tuple[Domain, ...]:
        return self.of.keys

    @property
    def is_fixed(self) -> bool:
        return isinstance(self.of, Table)

    @cached_property
    def domain(self) -> Domain:
        if isinstance(self.of, Variable):
            return self.of.domain
        written = (*self.of.cells.values(), *(() if self.of.default is None else (self.of.default,)))
        return self.of.type or Domain(tuple(dict.fromkeys(written)))

    @property
    def kind(self) -> Kind:
        return self.domain.kind

    def source(self, key: Key) -> Source:
        if isinstance(self.of, Variable):
            return (show_cell((self.name, key)),)
        return None if (value := self.of.get(key)) is None else show(self.domain.alike(value))

    @cached_property
    def blank(self) -> str | None:
        """The value that says that nothing is there."""
        if self.kind is not Kind.MEMBER:
            return "0" if self.kind is Kind.NUMBER else "false"
        usual = self.usual if self.is_fixed or self.usual == self.domain.values[0] else None
        blank = next((each for each in self.domain if _NOTHING.fullmatch(str(each))), usual)
        return None if blank is None else show(blank)

    def described(self) -> dict[str, object]:
        members = list(self.domain) if self.kind is Kind.MEMBER and self.domain.size <= MOST_COLOURS else None
        kind = self.kind.name.lower()
        return {"name": self.name, "kind": kind, "fixed": self.is_fixed, "blank": self.blank, "members": members}


def quantities(rulebook: Rulebook) -> Iterator[Quantity]:
    """State, then the set-up, then tables. What state only starts as is left out, since the state shows it."""
    copied = {
        start.variable.name if isinstance(start, e.Read) else start.table.name
        for state in rulebook.state.values()
        if isinstance(start := state.start, e.Read | e.Lookup)
        if [getattr(part, "name", None) for part in start.index] == list(state.key_names)
    }
    starts = {name: each.start.value for name, each in rulebook.state.items() if isinstance(each.start, e.Const)}
    sides = deciders(rulebook)
    for name, variable in (rulebook.state_variables | rulebook.setup_variables).items():
        if name not in copied and not variable.pile and key_count(variable.keys) <= MOST_CELLS:
            yield Quantity(variable, None if (usual := starts.get(name, variable.default)) in sides else usual)
    for name, table in rulebook.tables.items():
        if name not in copied and name not in ("map_x", "map_y") and table.cells:
            yield Quantity(table, table.default)


def deciders(rulebook: Rulebook) -> set[Value]:
    """The sides that can make a move."""
    among = (action.by.type.among for action in rulebook.actions.values() if action.by)
    return {side for sides in among if sides and sides.size <= MOST_COLOURS for side in sides}


def says_whose_turn(rulebook: Rulebook, variable: Variable) -> bool:
    """By its name. One that may mean something else, as `turn` may, has to be the `by` of an action too."""
    decides = any(isinstance(each.by, e.Read) and each.by.variable is variable for each in rulebook.actions.values())
    is_named = _MOVER.fullmatch(variable.name) or (decides and _TURN.fullmatch(variable.name))
    return bool(is_named) and not variable.keys and variable.domain.kind is Kind.MEMBER


def are_spaces(domain: Domain, spaces: Domain | None) -> bool:
    """Whether its values are spaces, but for a few such as `Off`. A plain number is one only by the name of its set."""
    if spaces is None or domain.kind is not spaces.kind or domain.kind is Kind.TRUTH:
        return False
    if domain.kind is Kind.NUMBER and not isinstance(spaces.values[0], HexNumber):
        return domain.name == spaces.name and (bool(spaces.name) or domain == spaces)
    return not isinstance(domain.values, range) and 2 * sum(each in spaces for each in domain) > domain.size
