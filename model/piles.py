"""Piles as a designer sees them: cards, where the engines see ordinary cells. `Pile` says how the two relate."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby

from .rulebook import Rulebook
from .values import Bundle, Cell, Key, Value, show
from .variables import Pile, Variable

_FEW_ALIKE = 2


class Cards(Bundle):
    """What a pile holds: in the order of its set, or from the bottom to the top."""

    @staticmethod
    def written(items: Key) -> str:
        runs = ((show(card), len(list(run))) for card, run in groupby(items))
        return ", ".join(f"{card} x{n}" if n > _FEW_ALIKE else ", ".join([card] * n) for card, n in runs)


def pile_of(variable: Variable) -> Pile:
    assert variable.pile is not None
    return variable.pile


def cards_in(variable: Variable, key: Key, values: Mapping[Cell, Value]) -> Cards:
    pile = pile_of(variable)
    held = [(last, values[variable.name, (*key, last)]) for last in variable.keys[-1]]
    if pile.ordered:
        return Cards(tuple(card for _, card in reversed(held) if card in pile.cards), pile.cards)
    return Cards(tuple(card for card, copies in held for _ in range(int(copies))), pile.cards)


def cells_holding(variable: Variable, key: Key, cards: Iterable[Value]) -> dict[Cell, Value]:
    """The opposite of `cards_in`."""
    pile, lasts = pile_of(variable), variable.keys[-1]
    if pile.ordered:
        held = dict(enumerate(reversed(list(cards)), 1))
        return {(variable.name, (*key, depth)): held.get(int(depth), variable.domain.values[0]) for depth in lasts}
    copies = Counter(cards)
    return {(variable.name, (*key, card)): copies[card] for card in lasts}


def whole_cell(rulebook: Rulebook, cell: Cell) -> Cell:
    """The pile that a cell is a part of, or else the cell itself."""
    return (cell[0], cell[1][:-1]) if cell[0] in rulebook.piles else cell


def as_written(rulebook: Rulebook, cells: Mapping[Cell, Value], situation: Mapping[Cell, Value]) -> dict[Cell, Value]:
    """Some cells, with each pile that they touch as one cell that holds its cards."""
    piles = rulebook.piles
    if not piles:
        return dict(cells)
    return {
        cell: cards_in(piles[cell[0]], cell[1], situation) if cell[0] in piles else cells[cell]
        for cell in dict.fromkeys(whole_cell(rulebook, each) for each in cells)
    }
