"""`ask`, `why` and `check` from a position."""

from fractions import Fraction

import pytest

from ruleproof import RulebookError, ask, check, load, load_position, why

RAID = """
format: 1
sets: {Place: [Hut, Fort]}
tables:
  needs[Place]: {rows: {Hut: 3, Fort: 6}}
choices: {raiders: 1..3, boats: 1..2}
dice: {wind: d2, "fog[Place]": bool}
rules:
  "2.1": {text: A boat holds two., require: raiders <= 2 * boats}
state:
  held[Place]: bool = false
  left: 0..3 = raiders
actions:
  attack:
    pick: {place: Place}
    when: not held[place] and (wind == 1 or left > 1)
    roll: {die: d6}
    do: |
      held[place] = die + fog[place] >= needs[place]
      left -= 1
  feast: {when: left == 3, do: left = 0}
end: left == 0 or all(held[p] for p in Place)
claims:
  free: {for: {p: Place}, never: "held[p]"}
  most: {max: left, expect: 3}
  early: {given: left == 3, always: "not held[Hut]"}
  chance: {odds: "held[Fort]"}
scenes: {calm: {dice: {wind: 1..1}, claims: {other: {max: wind}}}}
"""
LATER = "raiders: 2\nleft: 1\nheld: [Hut]\nwind: 1\nfog: {Fort: true}\n"


@pytest.fixture
def at(tmp_path):
    def position(text):
        (tmp_path / "raid.yaml").write_text(RAID)
        (tmp_path / "here.yaml").write_text(text)
        return load_position(tmp_path / "here.yaml", load(tmp_path / "raid.yaml"))

    return position


def test_play_starts_from_the_position_unless_it_is_looked_at_alone(at):
    position, claim = at(LATER), {"for": {"p": "Place"}, "never": "held[p]"}
    onward, alone = ask(position, claim), ask(position, claim, here=True)
    assert [each.bindings["p"] for each in onward.offenders] == ["Hut", "Fort"]
    assert [each.bindings["p"] for each in alone.offenders] == ["Hut"]
    assert onward.here.offenders == alone.offenders and alone.here is None


def test_what_it_gives_is_fixed_and_the_rest_is_open(at):
    values = ask(at(LATER), {"values": "(raiders, boats, wind, fog[Fort])"}).value
    assert values == ((2, 1, 1, True), (2, 2, 1, True))
    assert ask(at(LATER), {"count": "true"}, here=True).value == 2 * 2  # boats, and the fog at the hut
    assert ask(at(LATER), {"odds": "held[Fort]"}).value == Fraction(2, 6)


def test_check_expects_only_what_carries_over(at):
    result = check(at(LATER))
    verdicts = {each.id: each.verdict for each in result.claims}
    assert verdicts == {"free": "fails", "most": "answered", "early": "vacuous", "chance": "answered"}
    assert result.findings == () and check(at(LATER), claims=["most", "early"]).status() == 0
    assert [each.code for each in check(at(LATER.replace("wind: 1", "wind: 2"))).findings] == ["stuck"]
    assert [each.id for each in check(at(LATER), here=True).claims] == ["free", "most", "early"]


def test_why_never_blames_the_position(at):
    result = why(at("raiders: 3\n"), "boats == 1")
    assert (result.claim.value, [each.id for each in result.rules]) == (False, ["2.1"])
    assert why(at(LATER), "held[Fort]").claim.value and not why(at(LATER), "held[Fort]", here=True).claim.value
    assert why(at(LATER), "not fog[Fort]", here=True).claim.value is False


@pytest.mark.parametrize(
    ("text", "claim", "words"),
    [
        ("raiders: 3\nboats: 1\n", {"max": "left"}, "breaks rule 2.1"),
        (LATER, {"max": "left", "in": "calm"}, "not one of the scene calm"),
        (LATER, {"odds": "left == 0"}, "about the end of play"),
    ],
)
def test_refusals(at, text, claim, words):
    with pytest.raises(RulebookError, match=words):
        ask(at(text), claim, here=True)


def test_a_saved_example_replays_from_the_position(at, cli):
    at(LATER)
    ran = cli("ask", "raid.yaml", "--position", "here.yaml", "--possible", "held[Fort]", "--save", "out", "--json")
    assert (ran.json["value"], ran.json["here"]["value"], len(ran.json["witness"]["moves"])) == (True, False, 1)
    played = cli("play", "raid.yaml", "--replay", "out/possible.record.yaml", "--json").json
    assert (played["ending"], played["state"]["held[Hut]"]) == ("ended", True)
    at("scene: calm\nraiders: 1\n")
    assert [each["id"] for each in cli("check", "raid.yaml", "--position", "here.yaml", "--json").json["claims"]] == [
        "other"
    ]
