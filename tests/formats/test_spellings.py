"""The several ways in which a designer may write one thing."""

from fractions import Fraction
from itertools import product

import pytest
from meaning_helpers import AMPLE, answers, check

import ruleproof

BASE = """\
format: 1
sets: {Card: [Spy, Levy]}
tables:
  cost[Card]: {rows: {Spy: 1, Levy: 2}}
claims:
  total: {max: "sum(cost[c] for c in Card)"}
"""


@pytest.mark.parametrize(
    "overlay",
    [
        "add: {sets: {Card: [Fleet]}, tables: {cost: {Fleet: 4}}}",
        "add: {members: {Card: [Fleet]}, rows: {cost: {Fleet: 4}}}",
        "add: {Card: [Fleet], cost: {Fleet: 4}}",
        "add: {Card: Fleet, 'cost[Card]': {rows: {Fleet: 4}}}",
        "add: {sets.Card: [Fleet], 'tables.cost[Card]': {Fleet: 4}}",
        "sets: {Card: {add: [Fleet]}}\ntables: {cost: {add: {Fleet: 4}}}\nknown: []",
        "remove: ['tables.cost[Card]']\nclaims: {total: {max: 7}}",
    ],
)
def test_ways_to_add(overlay, tmp_path):
    (tmp_path / "base.yaml").write_text(BASE)
    rulebook = ruleproof.load_text(f"format: 1\nextends: base.yaml\n{overlay}", folder=tmp_path)
    assert answers(ruleproof.check(rulebook, timeout=AMPLE)) == {"total": 7}


def test_merge_keys_yield_to_a_mappings_own_and_to_earlier_anchors():
    result = check("""
        outcomes:
          a: &first {type: 0..9, default: 1}
          b: &second {type: 0..9, default: 2}
          c: {default: 3, <<: *first}
          d: {<<: [*second, *first]}
        claims:
          digits: {max: 1000 * a + 100 * b + 10 * c + d}
    """)
    assert answers(result) == {"digits": 1232}


@pytest.mark.parametrize(
    "condition",
    [
        *(f"(a, b, c) {op} (c, 1, a // 2)" for op in ("<", "<=", "==", "!=", ">", ">=")),
        "(0, 1) < (a, b) <= (c, c)",
        "(a, b) in [(1, 2), (c, 0), (1, 2)]",
        "(a, b > c) not in {(1, True), (c, 0)}",
        "a in {1, b, c}",
    ],
)
def test_tuples_and_sets_compare_as_in_python(condition):
    result = check(f"choices: {{a: -1..2, b: 0..2, c: 0..2}}\nclaims:\n  n: {{count: '{condition}'}}")
    cases = product(range(-1, 3), range(3), range(3))
    assert answers(result) == {"n": sum(eval(condition, dict(zip("abc", case, strict=True))) for case in cases)}


def test_every_part_of_a_tuple_is_worked_out():
    assert answers(check("choices: {n: 0..1}\nclaims:\n  c:\n    always: (1, 1 / n) > (0, 0)")) == {"c": "undefined"}


def test_pythons_own_words_can_be_names():
    result = check("""
        sets: {Word: [None, pass, class, is, import, other]}
        choices: {from: Word}
        claims:
          words: {count: "from in [None, pass, class, is, import]"}
    """)
    assert answers(result) == {"words": 5}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("sets: {Odds: ['3:1']}\nchoices: {o: Odds}\nclaims:\n  c:\n    possible: o == 3:1", "quotes"),
        ("dice: {d: d6}\nclaims:\n  c:\n    possible: d is 3", "=="),
        ("dice: {d: [0, 0, 1]}", "table"),
        ("dice:\n  d[1..3]: d6\nclaims:\n  c:\n    max: sum(d)", "generator"),
        ("dice: {d: d6}\nclaims:\n  c:\n    possible: (d, d) > (1, 2, 3)", "same length"),
        ("outcomes:\n  o: {<<: d6}", "anchor"),
    ],
)
def test_what_cannot_be_read_says_what_to_write(text, advice):
    with pytest.raises(ruleproof.RulebookError) as raised:
        check(text)
    assert advice in " ".join(f"{each.message} {each.mend}" for each in raised.value.mistakes)


def test_a_drawn_hand_and_a_defined_list_are_collections():
    result = check("""
        dice: {hand: {draw: 2, from: 1..4}}
        define:
          odd: [1, 3]
        claims:
          total: {mean: sum(hand)}
          all-odd: {odds: all(card in odd for card in hand)}
          has-two: {count: 2 in hand, over: [hand]}
    """)
    assert answers(result) == {"total": 5, "all-odd": Fraction(1, 6), "has-two": 3}
