"""`best`, `check` and brute force, on games whose play can be stuck or halted, from the very start too."""

import pytest
import yaml
from best_helpers import KNOWN, brute_force, short_game
from game_generator import GameWriter, seeds

import ruleproof


def both(book, player, score):
    rulebook = ruleproof.load_text(yaml.safe_dump(book, sort_keys=False))
    side = {"player": player} if any(action.by for action in rulebook.actions.values()) else {}
    found = ruleproof.best(rulebook, score=score, target=f"({score}) > 0", timeout=600, **side)
    questions = {"max": score, "at": "end"}, {"mean": score, **side}, {"odds": f"({score}) > 0", **side}
    return rulebook, found, [ruleproof.ask(rulebook, each, timeout=600) for each in questions]


@pytest.mark.parametrize("seed", seeds(40))
def test_short_games(seed):
    rulebook, found, asked = both(short_game(seed), "0", "score")
    highest, certain, mean, chance = brute_force(rulebook)
    assert [answer.value for answer in found.answers.values()] == [highest, certain, mean, chance]
    assert {answer.verdict for answer in found.answers.values()} == {"proved"}
    assert [each.value for each in asked] == [highest, mean, chance]
    assert found.mean.unended == asked[1].unended


@pytest.mark.parametrize("seed", seeds(3))
def test_games_that_loop(seed):
    book = yaml.safe_load(GameWriter(seed, risk=0.2).rulebook()) | {"known": KNOWN}
    _, found, asked = both(book, "North", "mood - gold")
    for answer, claim in zip((found.highest, found.mean, found.target), asked, strict=True):
        assert (answer.value, answer.verdict == "undefined") == (claim.value, claim.verdict == "undefined")


@pytest.mark.parametrize(
    ("choices", "start", "highest"), [("0..1", "2 + 2 * c", -2), ("0..1", "4 + c", None), ("1..1", "4 * c", None)]
)
def test_a_start_that_halts_counts_0(choices, start, highest):
    book = {"format": 1, "choices": {"c": choices}, "state": {"x": f"0..3 = {start}"}, "known": KNOWN}
    _, found, asked = both(book, None, "-x")
    assert (found.highest.value, found.mean.value, found.mean.unended) == (highest, 0, {"halted": 1})
    assert (asked[1].value, asked[1].unended) == (0, {"halted": 1})


def test_so_does_a_position_that_leaves_nothing_open():
    book = {"format": 1, "state": {"x": "0..3 = 1"}, "triggers": {"t": {"when": "x == 1", "do": "x += 3"}}}
    _, found, asked = both(book | {"known": KNOWN}, None, "-x")
    assert (found.highest.value, found.mean.value, asked[1].value) == (None, 0, 0)
