"""`ruleproof best`, as a player uses it."""

from pathlib import Path

import pytest

# The hut falls to a 3 or more and is worth 1; the fort falls to a 6 and is worth 5.
RAID = """\
format: 1
title: A raid
sets: {Place: [Hut, Fort]}
tables:
  worth[Place]: {rows: {Hut: 1, Fort: 5}}
  needs[Place]: {rows: {Hut: 3, Fort: 6}}
choices: {raiders: 1..3}
rules:
  "2.1": {text: A boat holds two., require: raiders <= 2}
state:
  held[Place]: bool = false
  left: 0..3 = raiders
define:
  score: sum(worth[p] for p in Place if held[p])
actions:
  attack:
    pick: {place: Place}
    when: not held[place]
    roll: {die: d6}
    do: |
      held[place] = die >= needs[place]
      left -= 1
end: left == 0 or all(held[p] for p in Place)
"""


@pytest.fixture
def command(cli):
    Path("raid.yaml").write_text(RAID)

    def command(*arguments, position="raiders,2"):
        Path("here.csv").write_text(position)
        ran = cli(*arguments)
        return ran.status, ran.json if "--json" in arguments else ran.out + ran.err

    return command


HERE = ("best", "raid.yaml", "--position", "here.csv")


def test_every_kind_of_answer(command):
    status, found = command(*HERE, "--target", "1", "--top", "2", "--json")
    values = [found[name]["value"] for name in ("highest", "certain", "mean", "target")]
    # The mean is 1/6 * (5 + 2/3) + 5/6 * 5/6 by the fort, and 2/3 * (1 + 5/6) + 1/3 * 5/6 = 3/2 by the hut.
    assert (status, values) == (0, [6, 0, "59/36", "8/9"])
    first, second = found["highest"]["lines"]
    assert (first["chance"], sorted(move["points"] for move in first["moves"]), second["score"]) == ("1/9", [1, 5], 5)
    assert [found[name]["policy"]["decisions"][0]["pick"]["place"] for name in ("mean", "target")] == ["Fort", "Hut"]


def test_the_answers_in_words(command):
    text = command(*HERE, "--target", "held[Fort]")[1]
    assert "Chance that all of this comes off: 1/9 (11.1%)" in text
    assert "Best chance of the target, held[Fort]: 11/36 (30.6%), proved" in text
    assert "If die is 1 to 5 (83.3%), the chance is 16.7%: the same again." in text


def test_with_no_position_the_choices_are_the_players(command):
    assert command("best", "raid.yaml", "--json")[1]["mean"]["choices"] == {"raiders": 2}
    assert command("best", "raid.yaml", "--given", "raiders == 1", "--json")[1]["mean"]["value"] == "5/6"


def test_the_best_line_from_a_position_replays(command):
    command(*HERE, "--save", "line.yaml", position="raiders,2\nleft,1\nheld,Hut")
    status, game = command("play", "--replay", "line.yaml", "--json")
    assert (status, game["ending"], game["state"]) == (0, "ended", {"held[Hut]": True, "held[Fort]": True, "left": 0})


def test_an_impossible_position_is_refused_with_its_rule(command):
    status, text = command(*HERE, position="raiders,3")
    assert status == 2
    assert "This position breaks rule 2.1, with raiders = 3." in text
    assert "A boat holds two." in text


def test_a_score_with_no_value_fails(command):
    status, found = command(*HERE, "--score", "1 // left", "--json")
    assert (status, found["highest"]["verdict"]) == (1, "undefined")


def test_out_of_time_is_unknown(command):
    status, found = command(*HERE, "--timeout", "1e-9", "--json")
    assert (status, found["mean"]["verdict"]) == (3, "unknown")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("left -= 1", "left -= 1 + (die == 1)"),
        ("not held[place]", "not held[place] and 1 // (left - 1 + (place == Hut)) < 9"),
    ],
)
def test_a_fault_is_never_passed_over_in_silence(command, old, new):
    Path("raid.yaml").write_text(RAID.replace(old, new))
    status, found = command(*HERE, "--json")
    assert (status, found["highest"]["verdict"]) == (1, "undefined")
    assert "A fault cuts some play short. The action attack" in found["mean"]["reason"]
    known = "known: {slip: {code: out-of-range, reason: Rare.}, zero: {code: undefined, reason: Rare.}}"
    Path("raid.yaml").write_text(RAID.replace(old, new) + known)
    status, found = command(*HERE, "--json")
    assert (status, found["highest"]["value"], "despite" in found["notes"][0]) == (0, 6, True)


def test_an_opponent_helps_the_highest_score_and_resists_the_certain_one(command):
    Path("duel.yaml").write_text("""
format: 1
sets: {Side: [Me, You]}
state: {score: 0..9 = 0, turn: 0..2 = 0}
actions:
  open: {by: Me, pick: {n: 1..2}, when: turn == 0, do: "score = n\\nturn = 1"}
  reply: {by: You, pick: {n: 0..3}, when: turn == 1, do: "score += 3 - n\\nturn = 2"}
end: turn == 2
""")
    text = command("best", "duel.yaml", "--player", "Me")[1]
    assert "Highest score: 5" in text
    assert "comes off, if the other side plays along: 100%" in text
    assert (
        "You: reply (n = 3)" in text.partition("Certain score: 2")[0] and "the same plan as for the best mean" in text
    )
