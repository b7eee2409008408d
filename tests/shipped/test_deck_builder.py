"""The deck-builder that `init` starts from, against the same game written by hand."""

from fractions import Fraction
from functools import cache
from pathlib import Path

from ruleproof import check, load
from ruleproof.formats.starting import STARTERS, starter_names

TURNS = 3
COST = {"Silver": 2, "Porter": 2, "Scribe": 3, "Hut": 2, "Manor": 5}


def without(pile, card):
    return pile[: pile.index(card)] + pile[pile.index(card) + 1 :]


def together(*piles):
    return tuple(sorted(card for pile in piles for card in pile))


@cache
def best_mean(turn, market, deck, hand, table, discard, draws, plays):
    if turn > TURNS:
        return sum({"Hut": 1, "Manor": 4}.get(card, 0) for card in deck + discard)
    if draws and not deck:
        deck, discard = discard, ()
    if draws and deck:
        after = ((without(deck, card), together(hand, [card])) for card in deck)
        return Fraction(
            sum(best_mean(turn, market, *each, table, discard, draws - 1, plays) for each in after), len(deck)
        )
    money = hand.count("Copper") + 2 * hand.count("Silver") + table.count("Porter")
    buys = [(market, ()), *((without(market, card), (card,)) for card in market if COST[card] <= money)]
    means = [best_mean(turn + 1, left, deck, (), (), together(discard, hand, table, new), 3, 1) for left, new in buys]
    for card, more, again in (("Porter", 1, 1), ("Scribe", 2, 0)):
        if plays and card in hand:
            means.append(best_mean(turn, market, deck, without(hand, card), (*table, card), discard, more, again))
    return max(means)


def test_par_is_that_of_the_game_by_hand():
    market = ("Silver", "Silver", "Porter", "Scribe", "Hut", "Manor", "Manor")
    result = check(load(STARTERS / "deck-builder", parameters={"turns": TURNS}), claims=["par"])
    assert result.claims[0].value == best_mean(1, market, ("Copper",) * 4 + ("Hut",), (), (), (), 3, 1)


def test_the_cookbook_has_each_starter_as_it_is():
    cookbook = (Path(__file__).parents[2] / "docs" / "cookbook.md").read_text()
    assert [name for name in starter_names() if (STARTERS / name / "rulebook.yaml").read_text() not in cookbook] == []
