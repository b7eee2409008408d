"""The named values that differ from one situation to the next."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from itertools import repeat

from .source import NOWHERE, Place
from .values import Cell, Domain, Key, Kind, Value, all_keys

NO_CARD = "(no card)"


class Role(Enum):
    READING = "reading"
    CHOICE = "choice"
    DICE = "dice"
    STATE = "state"


@dataclass(frozen=True, eq=False)
class Pile:
    """A pile's variable has one key more than is written. That is the card, and the cell counts its copies. If the pile
    is ordered, it is the depth, 1 for the top, and the cell holds the card there, or its domain's first value for none.
    """

    cards: Domain
    ordered: bool
    copies: Mapping[Value, int]  # the most that there are of each card, in all piles together
    size: int  # the same, of all its cards
    start: Mapping[Key, Key] | None  # the cards at each key, unless they depend on the set-up
    tables: frozenset[str] = frozenset()  # that its start reads

    @staticmethod
    def with_none(cards: Domain) -> Domain:
        """The cards, after one more value that stands for no card."""
        if isinstance(cards.values, range):
            return Domain(range(cards.values.start - 1, cards.values.stop))
        return Domain((NO_CARD if cards.kind is Kind.MEMBER else cards.alike(min(map(int, cards)) - 1), *cards))

    @staticmethod
    def can_trade(first: Domain, second: Domain) -> bool:
        """Whether piles of these can hold the same card. A number is a different card in another set."""
        if first.kind is Kind.MEMBER:
            return any(card in second for card in first)
        return second.kind is first.kind and first.size == second.size and all(card in second for card in first)


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    role: Role
    keys: tuple[Domain, ...]
    domain: Domain
    place: Place = NOWHERE
    draw: int | None = None  # dice drawn without replacement: exactly this many of the cells are true
    default: Value | None = None  # of a choice: what it is where a position does not say
    pile: Pile | None = None

    def cells(self) -> Iterator[Cell]:
        return zip(repeat(self.name), all_keys(self.keys))
