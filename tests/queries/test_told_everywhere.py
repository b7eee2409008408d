"""Wherever a move is named, it is named in the words of its `told`."""

import io

import pytest

import ruleproof
from ruleproof import Line, Move

MINE = """\
format: 1
state: {gold: 0..4 = 0}
define: {score: gold, payoff: gold}
actions:
  dig: {pick: {n: 2..3}, when: gold < 4, do: gold += n, told: "dig {n} deep"}
end: gold == 4
"""


@pytest.fixture
def mine(tmp_path, cli):
    (tmp_path / "mine.yaml").write_text(MINE)
    return "mine.yaml"


def test_the_move_that_faults(cli, mine, tmp_path):
    (finding,) = (each for each in cli("check", mine, "--json").json["findings"] if each["witness"])
    assert all(move["told"] == f"dig {move['pick']['n']} deep" for move in finding["witness"]["moves"])
    cli("check", mine, "--save", "saved")
    record = str(next((tmp_path / "saved").iterdir()))
    for arguments in (("play", "--replay", record), ("best", mine)):
        shown = cli(*arguments).out
        assert shown.count(" deep") >= 2 and "dig (n" not in shown


@pytest.mark.parametrize(("n", "told"), [(2, "dig 2 deep"), ("far", "dig (n = far)")])
def test_a_move_that_is_not_legal(n, told):
    line = Line({}, (Move("dig", {"n": 2}),) * 2 + (Move("dig", {"n": n}),))
    played = ruleproof.replay(ruleproof.load_text(MINE), line)
    assert (played.ending, played.halting.told) == ("illegal", told)


def test_a_difference(cli, mine, tmp_path):
    (tmp_path / "other.yaml").write_text(MINE.replace("gold < 4", "gold < 4 and n == 2"))
    (comparison,) = cli("diff", mine, "other.yaml", "--json").json["comparisons"]
    (difference,) = comparison["differences"]
    assert difference["message"].startswith('The move "dig 3 deep" is legal only in A.')
    assert difference["subject"] == "dig (n = 3)"


def test_a_runaway():
    text = MINE.replace("0..4", "0..400").replace("gold < 4", "n == 2").replace("end: gold == 4", "")
    (runaway,) = (each for each in ruleproof.check(ruleproof.load_text(text)).findings if each.code == "runaway")
    assert 'can repeat "dig 2 deep" at will' in runaway.message


def test_piles_are_shown_whole_at_the_keyboard_and_by_the_card_in_a_plan(cli, tmp_path, monkeypatch):
    (tmp_path / "flip.yaml").write_text("""\
sets: {Card: 3..5}
state: {deck: {pile: Card, start: Card}, table: {pile: Card}}
actions: {flip: {roll: {card: {from: deck}}, do: "move(card, deck, table)"}}
end: len(table) == 1
""")
    monkeypatch.setattr("sys.stdin", io.StringIO("flip card=4\nshow deck\n"))
    assert "> show deck\n[3, 5]\n" in cli("play", "flip.yaml").out
    assert "1. flip: card is " in cli("best", "flip.yaml", "--score", "sum(table)").out
