"""Picks from collections, against the moves that Python's own collections give."""

import pytest
from text_helpers import answers, book, refusal, under_caret

from ruleproof import Game, Illegal, Move

GAME = """
sets: {{Card: 1..4}}
tables: {{"cost[Card]": {{rows: {{1: 3, 2: 3, 3: 5, 4: -1}}}}}}
choices: {{gold: 0..3}}
state: {{got: -9..20 = 0}}
define: {{upto(n): "range(n, 2 * n)"}}
actions:
  take: {{pick: {{a: 1..2, x: {}}}, do: got = x}}
end: got != 0
claims: {{got: {{values: got}}}}
"""
COST = {1: 3, 2: 3, 3: 5, 4: -1}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1..gold", lambda gold, a: range(1, gold + 1)),
        ("a - gold..gold % 3", lambda gold, a: range(a - gold, gold % 3 + 1)),
        ("'range(-gold // a, min(gold, a))'", lambda gold, a: range(-gold // a, min(gold, a))),
        ("[gold, a, 7]", lambda gold, a: [gold, a, 7]),
        ("'[cost[a], gold]'", lambda gold, a: [COST[a], gold]),
        ("'[cost[c] for c in Card if c > gold]'", lambda gold, a: [COST[c] for c in COST if c > gold]),
        ("(c for c in Card if c != a if c > gold)", lambda gold, a: [c for c in COST if a != c > gold]),
        ("(x for x in Card if x > gold)", lambda gold, a: [c for c in COST if c > gold]),
        ("'(gold - 1, gold + a)'", lambda gold, a: [gold - 1, gold + a]),
        ("'[1, 2] if gold else [a + 2]'", lambda gold, a: [1, 2] if gold else [a + 2]),
        ("[3 if gold else 4, 7]", lambda gold, a: [3 if gold else 4, 7]),
        ("[abs(gold - 2), 7]", lambda gold, a: [abs(gold - 2), 7]),
        ("'[max(1, gold), 7]'", lambda gold, a: [max(1, gold), 7]),
        ("upto(gold + a)", lambda gold, a: range(gold + a, 2 * (gold + a))),
        ("'Card if gold else []'", lambda gold, a: COST if gold else []),
        ("'range(sum(cost[c] for c in Card if c <= gold))'", lambda g, a: range(sum(COST[c] for c in COST if c <= g))),
    ],
)
def test_each_different_member_is_one_move(written, meant):
    rulebook, every = book(GAME.format(written)), {0}
    for gold in range(4):
        game = Game(rulebook, {"gold": gold})
        expected = sorted({(a, x) for a in (1, 2) for x in meant(gold, a)})
        assert sorted(tuple(move.pick.values()) for move in game.legal_actions(game.start)) == expected
        every |= {x for _, x in expected}
    assert answers(rulebook, "z3") == {"got": tuple(sorted(every))}


def test_a_define_may_be_an_empty_list():
    text = "choices: {c: [A, B, C]}\ndefine: {banned: %s}\nclaims: {open: {count: c not in banned}}"
    assert [answers(book(text % banned))["open"] for banned in ("[]", "'[]'", "[A]")] == [3, 3, 2]


def test_a_refusal_quotes_the_collection():
    game = Game(book(GAME.format("1..gold")), {"gold": 1})
    with pytest.raises(Illegal, match=r"take needs x in 1\.\.gold"):
        game.apply(game.start, Move("take", {"a": 1, "x": 2}))


def test_the_collection_guards_the_when_and_serves_in_a_for():
    rulebook = book("""
choices: {n: 0..3, "lit[0..3]": bool}
rules: {below: {for: {k: range(n)}, when: 6 // (n - k) > 0, require: "lit[k]"}}
claims: {ways: {count: true}}
""")
    assert answers(rulebook) == {"ways": 16 + 8 + 4 + 2}


@pytest.mark.parametrize(
    ("written", "caret", "words"),
    [
        ("gold", "gold", "is one value, where a collection is needed"),
        ("Crad", "Crad", "Did you mean Card?"),
        ("'[gold / 2, gold]'", "[gold / 2", "Give a range with fixed ends"),
        ("[gold - 1, gold + 1]", "x}", 'round brackets: "(gold - 1, gold + 1)"'),
        ("range(round(gold / 2))", "round", "`a // b` rounds down"),
        ("'range(Card in [])'", "Card in", "is a collection, where one value is needed"),
        ("range(glod)", "glod", "Did you mean gold?"),
        ("1..gold * 1000000", "{a:", "limit of 1,000,000"),
    ],
)
def test_mistakes(written, caret, words):
    mistake = refusal(GAME.format(written))
    assert under_caret(mistake).startswith(caret) and words in str(mistake)
