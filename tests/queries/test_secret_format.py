"""`hidden`, `secret` and `orders` as a designer writes them: mistakes, overlays, and what `diff` makes of a change."""

from fractions import Fraction

import pytest
from test_secrets import CARDS

import ruleproof
from ruleproof import Move, RulebookError

BIDS = """
sets: {Side: [Ann, Bob, Cy], Card: 1..2}
state:
  hand[Side]: {pile: Card, start: Card}
  spent: {pile: Card}
  out[s in Side]: bool = s == Bob
orders:
  bid:
    for: {p: Side}
    pick: {card: "hand[p]"}
    when: not out[p]
    do: |
      for p in Side:
          if not out[p]:
              move(card[p], hand[p], spent)
end: len(spent) == 4
"""


@pytest.mark.parametrize(
    ("text", "old", "new", "caret", "words"),
    [
        (CARDS, "  bid: {seen_by", "  bod: {seen_by", "bod", "Did you mean bid?"),
        (CARDS, "  bid: {seen_by", "  stake: {seen_by", "stake", "a first action sets from a `secret` pick"),
        (CARDS, "  bid: {seen_by", "  bid[p]: {seen_by", "bid[p]", "bid has no keys. Write `bid`."),
        (CARDS, "  hand[p]:", "  hand[p, c]:", "hand[p, c]", "hand[Side] has 1 key. Write `hand[p]`."),
        (CARDS, "  hand[p]:", "  hand[Ann]:", "Ann]", "a new name for any of Side"),
        (CARDS, "  bid: {seen_by", "  deck[q]: {seen_by", "deck[q]", "already hidden on line"),
        (CARDS, "seen_by: Ann", "seen_by: Anne", "Anne", "Did you mean Ann?"),
        (CARDS, "seen_by: Ann", "seen_by: 1", "1}", "never a side. The actions are by Ann or Bob."),
        (CARDS, "seen_by: Ann", "seen_by: nobody", "nobody", "For nobody, write []."),
        (CARDS, "seen_by: Ann", "seen: Ann", "seen:", "seen_by"),
        (CARDS, "unless: shown", "unless: ever(shown)", "ever", "only in claims"),
        (CARDS, "secret: [n]", "secret: [bid]", "bid]", "no pick or roll called bid"),
        (BIDS, "{p: Side}", "{p: Side, q: Side}", "{p:", "one name for the sides"),
        (BIDS, "{card:", "{spent:", "spent:", "already a part of the state"),
        (BIDS, '"hand[p]"', '"hands[p]"', "hands", "Did you mean hand?"),
    ],
    ids=lambda each: each[:20].strip(),
)
def test_a_mistake_has_a_caret_a_cause_and_a_mend(text, old, new, caret, words):
    with pytest.raises(RulebookError) as error:
        ruleproof.load_text(text.replace(old, new))
    found = error.value.mistakes[0]
    assert words in f"{found.message} {found.mend}"
    assert found.place.source[found.place.column - 1 :].startswith(caret)


def test_orders_are_given_unseen_by_those_who_can_and_then_shown_and_carried_out():
    game = ruleproof.Game(ruleproof.load_text(BIDS))
    assert [each.pick for each in game.legal_actions(game.start)] == [{"p": "Ann", "card": n} for n in (1, 2)]
    one, two = (game.apply(game.start, each) for each in game.legal_actions(game.start))
    assert game.view(one, "Cy") == game.view(two, "Cy") and game.view(one, "Ann") != game.view(two, "Ann")
    assert game.told(game.start, Move("bid", {"p": "Ann", "card": 2}), "Cy").pick == {"p": "Ann"}
    shown = game.view(game.apply(two, Move("bid", {"p": "Cy", "card": 1})), "Bob").cells
    assert (shown["card[Ann]"], shown["card[Cy]"], shown["spent"].items) == (2, 1, (1, 2))


@pytest.mark.parametrize("sides", ["[Odd, Even]", "[Even, Odd]"])
def test_orders_are_worth_the_same_in_either_order(sides):
    """Two-finger Morra is worth 1/12 to Odd."""
    rulebook = ruleproof.load_text(f"""
sets: {{Side: {sides}}}
state: {{total: 0..4 = 0}}
orders:
  show:
    for: {{p: Side}}
    pick: {{fingers: 1..2}}
    do: total = fingers[Odd] + fingers[Even]
end: total > 0
claims: {{worth: {{mean: total if total % 2 else -total, player: Odd}}}}
""")
    result = ruleproof.check(rulebook)
    assert (result.claims[0].value, result.findings, result.unchecked) == (Fraction(1, 12), (), ())


@pytest.mark.parametrize(
    ("overlay", "verdict", "subject"),
    [
        ({"hidden": {"hand[q]": {"seen_by": "q"}}}, "different", "Whether Bob sees hand[Ann]"),
        ({"remove": ["hidden.bid"]}, "different", "Whether Bob sees bid"),
        ({"hidden": {"hand[q]": {"seen_by": ["q"], "unless": "shown and bid > 0"}}}, "same", None),
        ({"state": {"hint": "bool = false"}}, "unknown", None),
    ],
)
def test_diff_compares_what_each_side_sees(overlay, verdict, subject):
    before = ruleproof.load_text(
        CARDS.replace("dice: 2", "dice: 1").replace("1..4", "1..3").replace("k) == 4", "k) == 3").replace("< 4", "< 3")
    )
    result = ruleproof.diff(before, before.source.amended(overlay))
    assert result.verdict == verdict and result.changes.entries
    assert [each.subject for each in result.comparisons[0].differences] == [subject] * bool(subject)


def test_diff_tells_a_pick_that_is_no_longer_secret():
    after = BIDS.replace("orders:", "actions:\n  bet: {when: false, pick: {n: bool}, secret: n, do: pass}\norders:")
    result = ruleproof.diff(*map(ruleproof.load_text, (after, after.replace("secret: n, ", ""))))
    (difference,) = result.comparisons[0].differences
    assert (difference.before.value, difference.after.value) == ("secret", "open")


def test_an_answer_says_that_a_deal_with_no_secret_is_face_up():
    def assumed(text):
        return " ".join(ruleproof.ask(ruleproof.load_text(text), {"odds": "bid == 1", "player": "Ann"}).assumptions)

    small = CARDS.replace("dice: 2", "dice: 1").replace("stake: 1..2", "stake: 1..1")
    assert "told the b of deal," in assumed(small) and "is told" not in assumed(
        small.replace("secret: a", "secret: [a, b]")
    )


def test_a_scene_keeps_the_secrets_of_the_state_that_it_keeps():
    scenes = "scenes: {dealt: {remove: [actions, end, state.deck], choices: {bid: 0..2}}}"
    assert list(ruleproof.load_text(CARDS + scenes).scenes["dealt"].hidden) == ["hand", "cup"]
