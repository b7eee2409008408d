"""The cards that a position or a record puts in piles, as the cells of those piles."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ...model.piles import cells_holding, pile_of
from ...model.rulebook import Rulebook
from ...model.source import NOWHERE, Place, mistake
from ...model.values import Cell, Value, plural, show, show_cell
from ...model.variables import Pile

Placed = Mapping[Cell, tuple[Sequence[Value], Place]]


def pile_cells(rulebook: Rulebook, placed: Placed) -> dict[Cell, Value]:
    """A card is only ever in one pile, so one that is placed leaves the unnamed pile in which it starts."""
    piles, held = rulebook.piles, {cell: list(cards) for cell, (cards, _) in placed.items()}
    for name in dict.fromkeys(name for name, _ in placed):
        family = [other for other in piles if Pile.can_trade(pile_of(piles[name]).cards, pile_of(piles[other]).cards)]
        place = next(place for cell, (_, place) in placed.items() if cell[0] == name)
        _make_way(rulebook, name, family, held, placed, place)
    cells: dict[Cell, Value] = {}
    for (name, key), cards in held.items():
        cells |= cells_holding(piles[name], key, cards)
    return cells


def _make_way(
    rulebook: Rulebook, name: str, family: Sequence[str], held: dict[Cell, list[Value]], placed: Placed, place: Place
) -> None:
    pile, rest = pile_of(rulebook.piles[name]), dict[Cell, list[Value]]()
    for other in family:
        variable = rulebook.piles[other]
        start = pile_of(variable).start
        for key in dict.fromkeys(key[:-1] for _, key in variable.cells() if (other, key[:-1]) not in placed):
            if start is None:
                message = (
                    f"What {show_cell((other, key))} starts with depends on the set-up, so it has to be given too."
                )
                raise mistake(message, place, "List its cards, or write [] for none.")
            rest[other, key] = held.get((other, key), list(start[key]))
    named = Counter(card for cell in placed if cell[0] in family for card in held[cell] if card in pile.cards)
    for card, count in named.items():
        if count > (copies := pile.copies[card]):
            where = next((at for cards, at in reversed(list(placed.values())) if card in cards), NOWHERE)
            message = f"The game has {copies} of {show(card)}, and this puts {count} in its piles."
            raise mistake(message, where, "Take one out, or give a pile more of them in its `start`.")
        surplus = count + sum(cards.count(card) for cards in rest.values()) - copies
        for cell, cards in rest.items():
            while surplus > 0 and card in cards:
                del cards[len(cards) - 1 - cards[::-1].index(card)]
                held[cell], surplus = cards, surplus - 1
    if (size := named.total() + sum(card in pile.cards for cards in rest.values() for card in cards)) > pile.size:
        raise mistake(f"The game has {pile.size} such {plural('card', pile.size)}, and this has {size}.", place)
