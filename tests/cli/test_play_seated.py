"""`play --player`: whatever is typed, the output is the same in games that the side cannot tell apart."""

import io

import pytest
import yaml

GAME = """
sets: {Side: [Ann, Bob], Card: [Ace, King, Jack]}
dice: {omen: d2}
state:
  deck: {pile: Card, start: Card}
  hand[Side]: {pile: Card}
  plan: 0..2 = 0
  step: 0..4 = 0
  marked: bool = false
hidden:
  deck: {seen_by: []}
  hand[p]: {seen_by: p}
  plan: {seen_by: Bob}
  omen: {seen_by: Bob}
  marked: {seen_by: []}
outcomes:
  ahead: {type: bool, default: "Ace in hand[Bob]"}
define: {payoff(s): 0}
triggers:
  mark: {when: plan == 2 and not marked, do: marked = true}
actions:
  deal:
    when: step == 0
    roll: {a: {from: deck}, b: {from: deck}}
    secret: [a, b]
    do: ["move(a, deck, hand[Ann])", "move(b, deck, hand[Bob])", step = 1]
  plot:
    by: Bob
    told: plot {n}
    when: step == 1 and len(deck) > 0
    pick: {n: 1..2}
    secret: n
    do: [plan = n, step = 2]
  boast: {by: Bob, when: "Ace in hand[Bob] and step == 4", do: pass}
  lay: {by: Ann, told: "lay {c} on {plan}", when: step == 2, pick: {c: "hand[Ann]"}, do: step = 3}
  fish: {by: Ann, when: step == 2, roll: {c: {from: deck}}, secret: c, do: step = 3}
  rest: {by: Ann, when: step == 3, do: step = 4}
end: step == 4
"""
TYPED = """state
moves
odds fish
odds lay
show omen
show len(deck)
show deck
show hand[Bob]
show hand[Ann]
show ahead
show 1 // (plan - 1)
show at_start(omen)
show step
boast
plot 1
lay Ace
fish c=Ace
fish c=King
wait
undo
lay
save copy.yaml
rest
undo
"""


def record(card, plan, omen):
    moves = [{"action": "deal", "roll": {"a": "Jack", "b": card}}, {"action": "plot", "pick": {"n": plan}}]
    return yaml.safe_dump({"record": 1, "target": "game.yaml", "setup": {"omen": omen}, "moves": moves})


@pytest.fixture
def play(cli, tmp_path, monkeypatch):
    (tmp_path / "game.yaml").write_text(GAME)

    def played(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return cli("play", *arguments)

    return played


@pytest.mark.parametrize("flags", [["--resume"], ["--json", "--resume"], ["--replay"], ["--json", "--replay"]])
def test_nothing_that_is_shown_depends_on_a_secret(play, tmp_path, flags):
    shown = {"Ann": [], "Bob": []}
    for secret in (("Ace", 1, 1), ("King", 2, 2)):
        (tmp_path / "record.yaml").write_text(record(*secret))
        shown["Ann"].append(play(TYPED, *flags, "record.yaml", "--player", "Ann", "--seed", 1))
        shown["Bob"].append(play("", "--replay", "record.yaml", "--player", "Bob"))
    assert shown["Ann"][0] == shown["Ann"][1] and shown["Bob"][0] != shown["Bob"][1]
    assert shown["Ann"][0].status == 0 and "Jack" in shown["Ann"][0].out


def test_the_computer_deals_and_plays_the_other_side(play):
    ran = play("lay\nrest\n", "game.yaml", "--player", "ann", "--seed", 3, "--json", "--save", "whole.yaml")
    moves = [(each["action"], each["by"], each["pick"], each["roll"]) for each in ran.json["moves"]]
    assert moves[:2] == [("deal", None, {}, {}), ("plot", "Bob", {}, {})] and ran.json["ending"] == "ended"
    assert ran.json["sizes"]["hand[Bob]"] == 1 and "hand[Bob]" not in ran.json["state"]
    assert play("", "--replay", "whole.yaml", "--json").json["moves"][1]["pick"]["n"] in (1, 2)


def test_without_secrets_a_move_is_taken_back_with_its_answer(play, tmp_path):
    (tmp_path / "nim.yaml").write_text("""
state: {left: 0..9 = 9, mover: 1..2 = 1}
actions: {take: {by: mover, pick: {n: 1..2}, when: n <= left, do: [left -= n, mover = 3 - mover]}}
end: left == 0
""")
    ran = play("2\n1\nundo\n", "nim.yaml", "--player", 1, "--json")
    assert [each["by"] for each in ran.json["moves"]] == [1, 2] and "plays at random" in ran.err
    assert "no side called 3" in play("", "nim.yaml", "--player", 3).err
