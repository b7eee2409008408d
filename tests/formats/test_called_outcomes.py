"""Outcomes that take parameters, against the same rules as a Python function."""

from itertools import product

import pytest
from text_helpers import answers, book, refusal, under_caret

import ruleproof

WAR = """
parameters: {most: 4}
sets: {Force: 0..most}
state: {red: Force = 4, blue: Force = 3, turn: 1..9 = 1}
outcomes:
  loss(mine in Force, theirs in Force): {type: Force, when: mine > 0 and theirs > 0}
rules:
  winner: {when: mine > theirs, set: {loss: theirs * theirs // mine}}
  loser: {when: mine <= theirs, set: {"loss(mine, theirs)": (mine + 1) // 2}}
  lone: {when: turn == 1, set: {"loss(1, theirs)": 0}, overrides: [winner, loser]}
actions:
  fight:
    pick: {a: 1..red, b: 1..blue}
    do: |
      red, blue = red - loss(a, b), blue - loss(b, a)
      turn += 1
end: turn == 3 or red == 0 or blue == 0
claims:
  ends: {values: 10 * red + blue, at: end}
"""


def loss(mine, theirs, turn):
    return 0 if mine == 1 and turn == 1 else theirs * theirs // mine if mine > theirs else (mine + 1) // 2


def ends(red, blue, turn):
    if turn == 3 or not red or not blue:
        return {10 * red + blue}
    fights = product(range(1, red + 1), range(1, blue + 1))
    return set().union(*(ends(red - loss(a, b, turn), blue - loss(b, a, turn), turn + 1) for a, b in fights))


@pytest.mark.parametrize("solver", ["auto", "z3"])
def test_a_call_has_the_value_that_the_rules_give_its_arguments(solver):
    assert answers(book(WAR), solver) == {"ends": tuple(sorted(ends(4, 3, 1)))}


@pytest.mark.parametrize(
    ("most", "old", "new", "found"),
    [
        (40, "", "", []),
        (12, "mine <= theirs", "mine < theirs or turn < 3 and mine == theirs", [("gap", "No rule gives loss(1, 1)")]),
        (12, "mine <= theirs", "mine < theirs or turn < 4 and mine == theirs", []),  # play never comes to turn 4
        (12, "mine > theirs", "mine > theirs or mine * theirs == 144", [("conflict", "makes loss(12, 12) 12 and")]),
    ],
)
def test_findings_cover_all_arguments_in_the_situations_that_play_reaches(most, old, new, found):
    rulebook = ruleproof.load_text(WAR.replace(old, new), parameters={"most": most})
    result = ruleproof.check(rulebook, timeout=600)
    assert [each.code for each in result.findings] == [code for code, _ in found] and not result.unchecked
    assert all(words in each.message for each, (_, words) in zip(result.findings, found, strict=True))


@pytest.mark.parametrize(
    ("old", "new", "caret", "words"),
    [
        ("mine in Force", "mine", "loss(", "The parameter mine of an outcome needs a domain"),
        ("loss(b, a)", "loss(b)", "loss(b)", "takes 2 arguments, not 1"),
        ('"loss(1, theirs)"', '"loss(1, thiers)"', "thiers", "not defined"),
    ],
)
def test_mistakes(old, new, caret, words):
    mistake = refusal(WAR.replace(old, new))
    assert under_caret(mistake).startswith(caret) and words in str(mistake)
