"""Parameters: in expressions, ranges and tables, and changed by overlays, scenes, flags and sweeps."""

import csv
from pathlib import Path

import pytest
from text_helpers import answers, book, refusal, under_caret

import ruleproof

RACE = """
parameters: {players: 2, goal: 2 * players}
sets: {Player: 1..players}
tables:
  stride[Player]: {rows: {1: players, 2..players: 1}}
state:
  at[Player]: 0..goal + players = 0
  mover: 1..players = 1
actions:
  run:
    do: |
      at[mover] += stride[mover]
      mover = mover % players + 1
end: any(at[p] >= goal for p in range(1, players + 1))
claims:
  furthest: {max: "at[1]", expect: goal}
  turns: {count: true}
"""


def written():
    Path("race.yaml").write_text(f"format: 1\n{RACE}")
    return "race.yaml"


@pytest.mark.parametrize("players", [2, 3, 5])
def test_a_parameter_sizes_the_game(players):
    rulebook = ruleproof.load_text(RACE, parameters={"players": players})
    # The first player needs two strides, and the others move once in between.
    assert answers(rulebook) == {"furthest": 2 * players, "turns": players + 2}
    assert list(rulebook.sets["Player"]) == list(range(1, players + 1))


def test_set_changes_the_rulebook_but_not_a_scene_that_has_its_own_value():
    text = """
parameters: {n: 1}
claims: {top: {max: n}}
scenes:
  own: {parameters: {n: 7, m: 1}, claims: {own: {max: 10 * n + m}}}
  inherited: {claims: {inherited: {max: 2 ** (n + 1)}}}
"""
    assert answers(ruleproof.load_text(text, parameters={"n": 3, "m": 2})) == {"top": 3, "own": 72, "inherited": 16}


def test_an_overlay_replaces_a_parameter_and_diff_says_so(cli):
    Path("more.yaml").write_text(f"extends: {written()}\nparameters: {{players: 3}}")
    assert answers(ruleproof.load("more.yaml")) == {"furthest": 6, "turns": 5}
    assert "players" in cli("diff", "race.yaml", "more.yaml").out
    assert cli("diff", "race.yaml", "more.yaml", "--set", "players=4").status == 0


@pytest.mark.parametrize(
    "command",
    [
        ["check"],
        ["ask", "--max", "at[3]"],
        ["why", "at[3] == 1"],
        ["best", "--score", "at[3]"],
        ["report"],
        ["play", "--random", "1", "--tally", "at[3]"],
    ],
)
def test_every_command_takes_set(cli, command):
    ran = cli(command[0], written(), *command[1:], "--set", "players=3")
    assert ran.status == 0, ran.out + ran.err
    assert cli(command[0], "race.yaml", *command[1:], "--set", "player=3").err.count("Did you mean players?") == 1


def test_a_record_keeps_what_was_set(cli):
    cli("play", written(), "--set", "players=3", "--random", "1", "--save", "game.yaml")
    start, line = ruleproof.load_record("game.yaml")
    assert (len(line.moves), ruleproof.replay(start, line).status()) == (4, 0)
    assert cli("play", "--replay", "game.yaml").status == 0
    assert cli("play", "--replay", "game.yaml", "--set", "players=2").status == 1


def test_a_mended_overlay_keeps_what_was_set(cli):
    Path("shop.yaml").write_text("parameters: {purse: 9}\ntables: {'cost[1..1]': {rows: {1: 8}}}")
    cli("mend", "shop.yaml", "--vary", "cost", "--until", "cost[1] <= purse", "--set", "purse=5")
    mended = ruleproof.load("shop-mended.yaml")
    assert (mended.parameters, mended.tables["cost"].get((1,))) == ({"purse": 5}, 5)


def test_sweep_varies_a_parameter(cli):
    assert cli("sweep", written(), "--over", "players=2..4", "--workers", "1").status == 0
    with open("sweep.csv", encoding="utf-8-sig") as file:
        assert [(row["players"], row["turns"]) for row in csv.DictReader(file)] == [("2", "4"), ("3", "5"), ("4", "6")]
    assert "both set and swept" in cli("sweep", "race.yaml", "--over", "goal=2..4", "--set", "goal=1").err


def test_set_takes_whole_numbers_only(cli):
    ran = cli("check", written(), "--set", "players=many")
    assert (ran.status, "takes a whole number" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "caret", "words"),
    [
        ("parameters: {n: 5 / 2}", "5 / 2", "divide with `//`"),
        ("parameters: {n: m, m: 2}", "m, m", "m has no value yet"),
        ("parameters: {n: 1 // 0}", "1 // 0", "divides by 0"),
        ("parameters: {goal: 2}\nstate: {x: 0..gaol = 0}", "gaol", "Did you mean goal?"),
        ("parameters: {n: 0}\nsets: {Player: 1..n}", "1..n", "is 1..0 here"),
        ("parameters: {n: 3}\nsets: {Player: n}", "n}", "Did you mean 1..n?"),
        ("sets: {Side: [X], Unit: [Y]}\nstate:\n  at[u]: bool = true", "u]", "write `u in Unit`"),
        ("choices: {a: 1..3, b: 1..a}", "a}", "a is a choice"),
        ("parameters: {n: 3}\nactions: {go: {do: n = 2}}", "n = 2", "n is a parameter"),
    ],
)
def test_mistakes(text, caret, words):
    mistake = refusal(text)
    assert under_caret(mistake).startswith(caret) and words in str(mistake)


def test_defined_takes_any_expression():
    rulebook = book("""
choices: {n: 0..3}
claims:
  value: {count: defined(6 // n)}
  collection: {count: "defined([6 // (n - k) for k in range(2)])"}
""")
    assert answers(rulebook) == {"value": 3, "collection": 2}
