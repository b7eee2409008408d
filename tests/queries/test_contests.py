"""Games without dice are told as won, drawn or lost, with the worth of each first move."""

import re
from functools import cache
from pathlib import Path

import pytest

import ruleproof
from ruleproof.report.best import best_json, best_lines
from ruleproof.report.check.claims import claim_json, headline

TIC_TAC_TOE = next(Path(__file__).parents[1].rglob("tic-tac-toe.yaml"))
MATCHES = """
format: 1
sets: {Side: [Nobody, Red, Blue]}
state: {left: 0..20 = LEFT, mover: Side = Red}
actions:
  take: {by: mover, pick: {n: 1..4}, when: n <= left and n != 2, do: [left -= n, mover = Blue if mover == Red else Red]}
end: left == 0
define: {score: 1 if mover == Blue else -1}
claims: {result: {mean: score, player: Red}}
"""


def matches(left):
    return ruleproof.load_text(MATCHES.replace("LEFT", str(left)))


@cache
def mover_wins(left):
    return any(not mover_wins(left - n) for n in (1, 3, 4) if n <= left)


@pytest.mark.parametrize("left", range(3, 10))
@pytest.mark.parametrize("player", ["Red", "Blue"])
def test_the_winner_and_every_first_move_are_those_of_brute_force(left, player):
    sign = 1 if player == "Red" else -1
    result = ruleproof.ask(matches(left), {"mean": f"{sign} * score", "player": player})
    winner, said = "Red" if mover_wins(left) else "Blue", claim_json(result)
    assert headline(result).startswith(f"{winner} wins")
    assert said["outcome"] == ("win" if winner == player else "loss")
    assert [(each["pick"]["n"], each["by"], each["worth"]) for each in said["policy"]["first_moves"]] == [
        (n, "Red", -sign if mover_wins(left - n) else sign) for n in (1, 3, 4) if n <= left
    ]
    assert "Nobody" not in " ".join(result.assumptions)


@pytest.mark.parametrize(
    ("left", "claim", "words"),
    [
        (5, {"odds": "score > 0"}, "Red can force it (100%)"),
        (7, {"odds": "score > 0"}, "Red cannot force it (0%)"),
        (7, {"mean": "score + 1"}, "Red can be sure of 0, and of no more"),
        (7, {"mean": "score", "expect": 1}, "Blue wins (-1), but 1 was expected"),
    ],
)
def test_other_questions_say_what_is_sure(left, claim, words):
    assert headline(ruleproof.ask(matches(left), {**claim, "player": "Red"})) == words


def test_a_die_makes_it_an_average():
    rulebook = ruleproof.load_text(MATCHES.replace("LEFT", "coin") + "dice: {coin: 1..2}")
    result = ruleproof.check(rulebook).claims[0]
    assert (headline(result), claim_json(result)["outcome"], result.policy.first_moves) == ("on average 0", None, ())


def test_tic_tac_toe_is_a_draw_and_only_the_centre_answers_a_corner():
    cells = {("grid", (0, 0)): "X", ("mover", ()): "O"}
    best = ruleproof.best(ruleproof.Position(ruleproof.load(TIC_TAC_TOE), cells), score="won(O) - won(X)", player="O")
    worths = {(each.move.pick["r"], each.move.pick["c"]): each.worth for each in best.mean.policy.first_moves}
    assert worths == {(r, c): 0 if r == c == 1 else -1 for r in range(3) for c in range(3) if r or c}
    text = "\n".join(best_lines(best))
    assert "With best play: a draw (0)" in text and "a draw (0): mark (r = 1, c = 1)\n    X wins (-1): " in text
    assert best_json(best)["outcome"] == "draw" and not best.certain.policy.first_moves


def test_the_page_has_the_first_moves():
    text = " ".join(re.sub("<[^>]*>", " ", ruleproof.html_report(matches(5))).split())
    assert "Red wins (1) take (n = 3) Blue wins (-1) take (n = 1); take (n = 4)" in text
