"""The secrets of the shipped games, each against its text."""

import random
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

import ruleproof
from ruleproof import Game, Illegal, Move

load = cache(ruleproof.load)


class Table:
    def __init__(self, target, setup=None):
        self.game = Game(load(target), setup)
        self.state = self.game.start

    def play(self, action, *picks, **roll):
        names = picks_of(self.game, self.state, action)
        self.state = self.game.apply(self.state, Move(action, dict(zip(names, picks, strict=True)), roll))
        return self

    def sees(self, side):
        return self.game.view(self.state, side).cells


def picks_of(game, state, action):
    for move in game.legal_actions(state):
        if move.action == action:
            return move.pick
    raise Illegal(action)


def committed(hand, first, second):
    table = Table("chits/secret", {"full_campaign": True, "all_agree": True})
    return table.play("draw", drawn=hand).play("commit", first, second).play("draw", drawn=(1, 5, 7))


def test_the_allies_learn_of_a_naval_chit_and_of_nothing_else_until_they_have_committed():
    plain = [committed((1, 2, 10), *chits) for chits in (("C1", "C1"), ("C1", "C10"))] + [
        committed((7, 8, 9), "C7", "C9")
    ]
    assert plain[0].sees("Allies") == plain[1].sees("Allies") == plain[2].sees("Allies")
    naval = [committed((1, 2, 3), *chits).sees("Allies") for chits in (("C2", "C2"), ("C1", "C2"), ("C3", "C3"))]
    assert naval[0] == naval[1] != naval[2] and naval[0]["played[C2]"]
    assert "hand[A7]" not in plain[1].sees("CentralPowers")
    assert plain[1].play("commit", "A7", "A7").sees("Allies")["played[C10]"]


def test_the_gambit_is_worth_what_the_hands_say():
    """It gains 5 - 4 against a hand with none of C3, C4 and C10. It is kept back against C3 or C4, and C10 voids it."""
    hands = list(combinations(range(1, 11), 3))
    wanted = Fraction(
        sum(7 in hand for hand in hands) * sum(not {3, 4, 10} & {*hand} for hand in hands), len(hands) ** 2
    )
    assert load("chits/secret").claims["gambit-worth"].expect == wanted


def facing(french, british):
    """On turn 3, France and Britain have placed these counters in Poland, and France is to attack."""
    table = Table("origins-marvin/hidden-placement")
    for _ in range(2 * 10 + 1):
        table.play("finish")
    for counters in (french, british):
        for count in counters:
            table.play("place", "Poland", count)
        table.play("finish")
    return table.play("finish").play("finish").play("finish")


def test_rivals_see_how_many_counters_lie_where_and_not_what_they_are():
    one, other = facing([9, 0], [1]), facing([2, 3], [1])
    assert one.sees("Britain") == other.sees("Britain") and one.sees("Britain")["inverted[France, Poland]"] == 2
    assert one.sees("France")["pf[France, Poland]"] == 9
    with pytest.raises(Illegal):
        facing([0] * 5, [])
    with pytest.raises(Illegal):
        facing([0, 0], [1]).play("attack", "Poland", "Britain", face=1)


@pytest.mark.parametrize(
    ("french", "british", "die", "shown", "left"),
    [
        (4, 8, 1, (4, 8), (0, 4)),  # X at 1-2
        (3, 9, 2, (3, 9), (3, 9)),  # no effect at 1-3
        (3, 12, 2, (3, 10), (0, 12)),  # 1-4: ten prove it
        (2, 12, 1, (2, 9), (0, 12)),  # automatic from 1-5
        (10, 1, 6, (6, 1), (10, 0)),  # and from 6-1
        (10, 2, 1, (10, 2), (10, 0)),
        (10, 0, 6, (1, 0), (10, 0)),
    ],
)
def test_a_conflict_exposes_what_the_tournament_rules_say(french, british, die, shown, left):
    table = facing([french], [british]).play("attack", "Poland", "Britain", face=die)
    seen, cells = table.sees("USA"), table.game.cells(table.state)
    assert (seen["exposed[Attacker]"], seen["exposed[Defender]"]) == shown and "pf[France, Poland]" not in seen
    assert (cells["pf[France, Poland]"], cells["pf[Britain, Poland]"]) == left


@pytest.mark.parametrize("shown", [0, 2])
def test_blanks_bar_control_until_attacked_and_come_back_only_if_exposed(shown):
    table = facing([10], [0, 0]).play("attack", "Poland", "Britain", face=3)
    assert not table.sees("France")["may_hold_pfs[Britain, Poland]"]
    table.play("show-blanks", 0).play("show-blanks", shown)
    assert table.sees("Britain")["spare_blanks[Britain]"] == 2 + shown
    assert table.sees("USA")["inverted[Britain, Poland]"] == 2 - shown


@pytest.mark.parametrize("seed", range(3))
def test_opening_cards_are_looked_at_once_every_player_has_distributed_two(seed):
    chance, game = random.Random(seed), Game(load("hotw-advanced/opening"))
    state, held, distributors = game.start, {1: set(), 2: set(), 3: set()}, []
    while not game.ended(state):
        (draw,) = game.legal_actions(state)
        distributors.append(who := game.by(state, draw))
        state, _, drawn = chance.choice(game.chance_outcomes(state, draw))
        assert [p for p in held if "drawn" in game.view(state, p).cells] == [who]
        moves = game.legal_actions(state)
        assert len(distributors) > 6 or Move("discard") not in moves
        state = game.apply(state, move := chance.choice(moves))
        if move.action != "discard":
            held[move.pick.get("to", who)].add(f"ruler[{drawn.roll['card']}]")
        for player, cards in held.items():
            seen = {name for name in game.view(state, player).cells if name.startswith("ruler")}
            assert seen == (cards if len(distributors) >= 6 else set())
    assert distributors == [1, 1, 2, 2, 3, 3, 1, 2, 3]
