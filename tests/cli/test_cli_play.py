"""`ruleproof play` as a designer uses it, and `Game` as a program does."""

import io
from fractions import Fraction
from pathlib import Path

import pytest

from ruleproof import Fault, Game, Illegal, Move, RulebookError, load_text
from ruleproof.formats.records.records import load_record
from ruleproof.queries.play.match import replay
from ruleproof.queries.play.random_games import Rate

CRAPS = str(Path(__file__).parents[1] / "games" / "craps.yaml")
RAID = """\
format: 1
title: A raid
sets:
  Place: [Old Mill, Ford, Keep]
  Card: [Ace, King, Jack]
readings:
  tie: {options: [loses, wins]}
choices: {raiders: 1..3}
dice: {fog: d2}
rules:
  "2.1": {require: raiders >= 2}
state:
  held[Place]: bool = false
  left: 0..3 = raiders
  luck: 0..1 = 0
actions:
  attack:
    pick: {place: Place}
    when: not held[place] and (place != Keep or held[Ford])
    roll: {die: d6}
    do: |
      held[place] = die > 3 or (die == 3 and tie == wins)
      left -= 1
  pray:
    roll: {hand: {draw: 2, from: Card}}
    do: luck += hand[Ace]
end: left == 0
scenes:
  rout: {end: false}
"""


@pytest.fixture
def play(cli, monkeypatch):
    Path("raid.yaml").write_text(RAID)

    def command(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        ran = cli("play", *arguments)
        return ran.status, ran.json if "--json" in arguments else ran.out + ran.err

    return command


def record(*moves, head="setup: {raiders: 2, fog: 1}\n"):
    Path("game.yaml").write_text(f"record: 1\ntarget: raid.yaml\n{head}moves: [{', '.join(moves)}]\n")
    return "game.yaml"


def attack(place, die):
    return f"{{action: attack, pick: {{place: {place}}}, roll: {{die: {die}}}}}"


@pytest.mark.parametrize(
    "typed",
    ["1 die=5", "1 5", "attack old mill die=5", 'attack "Old Mill" 5', "attack (place = Old Mill), rolling die = 5"],
)
def test_a_move_can_be_typed_in_many_ways(play, typed):
    [move] = play("raid.yaml", "--json", typed=typed)[1]["moves"]
    assert (move["pick"], move["roll"]) == ({"place": "Old Mill"}, {"die": 5})
    assert move["changes"]["held[Old Mill]"] is True


def test_undo_takes_moves_back_and_a_fault_too(play):
    typed = "pray hand=[King, Ace]\npray hand=[Ace, Jack]\nundo\nattack Ford 6\nattack Keep 6\nundo 2\nattack Ford 1"
    status, game = play("raid.yaml", "--set", "raiders=3", "--json", typed=typed)
    assert [move["roll"] for move in game["moves"]] == [{"hand": ["Ace", "King"]}, {"die": 1}]
    assert (status, game["ending"], game["state"]["left"], game["state"]["luck"]) == (0, "unfinished", 2, 1)


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("attack Keep", "attack needs place != Keep or held[Ford] (raid.yaml:19)."),
        ("attack Frod", "Did you mean Ford?"),
        ("atack", "Did you mean attack?"),
        ("attack", "attack needs a pick for place."),
        ("7", "There is no move 7."),
        ("1 die=7", "7 is not a value of die."),
        ("1 dice=2", "Did you mean die?"),
        ("1 2 3", "too much"),
        ("pray hand=[Ace, Ace]", "all different"),
        ("undo", "There is no move to take back."),
        ("undo all", "all is not a number of moves."),
        ("set raiders=1", "Rule 2.1 needs raiders >= 2."),
        ("set left=1", "State can be set with --position."),
        ("odds attack Ford", "1/2 (50.0%): held[Ford], left = 1"),
        ("show left * 21", "\n42\n"),
        ("show 1 // luck", "That is undefined"),
        ("save nowhere/game.yaml", "cannot be written"),
    ],
)
def test_what_is_no_move_is_answered_and_play_goes_on(play, typed, answer):
    status, text = play("raid.yaml", "--set", "raiders=2", typed=f"{typed}\nattack Ford 6")
    assert answer in text
    assert "1. attack (place = Ford), rolling die = 6" in text
    assert status == 0


def test_the_same_seed_gives_the_same_game(play):
    games = [play(CRAPS, "--json", "--seed", seed, typed="random 99")[1] for seed in "112"]
    assert games[0] == games[1] != games[2]
    assert games[0]["ending"] == "ended"


def test_a_saved_game_replays_with_its_scene_readings_and_position(play):
    Path("here.csv").write_text("raiders,2\nleft,3\nheld,Ford\n")
    Path("kept").mkdir()
    start = ["raid.yaml", "--in", "rout", "--reading", "tie=wins", "--position", "here.csv"]
    _, game = play(*start, "--json", "--save", "kept/game.yaml", typed="attack Keep 3")
    assert (game["state"]["held[Keep]"], game["state"]["left"]) == (True, 2)
    assert play("--replay", "kept/game.yaml", "--json") == (0, game)
    assert replay(*load_record("kept/game.yaml")).state["left", ()] == 2
    assert play("--replay", "kept/game.yaml", "--reading", "tie=loses", "--json")[1]["state"]["held[Keep]"] is False
    assert play("--resume", "kept/game.yaml", "--json", typed="undo")[1]["moves"] == []


def test_a_replay_names_the_condition_that_a_move_breaks(play):
    path = record(attack("Ford", 6), attack("Ford", 2))
    status, text = play("--replay", path)
    assert status == 1
    assert "Move 2 is not legal (game.yaml:4).\n  attack needs not held[place] (raid.yaml:19)." in text
    illegal = play("--replay", path, "--json")[1]["illegal"]
    assert (illegal["condition"], illegal["facts"]) == ("not held[place]", {"place": "Ford", "held[Ford]": True})


@pytest.mark.parametrize(
    ("moves", "head", "status", "words"),
    [
        ([], "setup: {raiders: 1, fog: 1}\n", 1, "Rule 2.1 needs raiders >= 2"),
        ([attack("Ford", 1)] * 3, "setup: {raiders: 2, fog: 1}\n", 1, "Play has ended, since left == 0"),
        ([attack("Ford", 1)] * 3, "scene: rout\nsetup: {raiders: 2, fog: 1}\n", 1, "outside 0..3"),
        ([attack("Ford", 1)] * 2, "setup: {raiders: 2, fog: 1}\n", 0, "Play has ended after 2 moves."),
        ([], "setup: {raiders: 2}\n", 2, "gives no value for fog"),
        ([attack("Ford", 7)], "setup: {raiders: 2, fog: 1}\n", 2, "die cannot be 7"),
        (["{action: atack}"], "setup: {raiders: 2, fog: 1}\n", 2, "Did you mean attack?"),
    ],
)
def test_how_a_replay_ends(play, moves, head, status, words):
    found, text = play("--replay", record(*moves, head=head))
    assert (found, words in text) == (status, True), text


def test_a_file_from_a_later_version_is_refused(play):
    Path("game.yaml").write_text("record: 2\ntarget: raid.yaml\n")
    assert "A newer one may read this." in play("--replay", "game.yaml")[1]
    for version, status in ((1, 0), (2, 2)):
        Path("here.csv").write_text(f"format,{version}\nraiders,2\n")
        assert play("raid.yaml", "--position", "here.csv")[0] == status


def test_a_record_cannot_name_a_rulebook_elsewhere(play):
    Path("game.yaml").write_text(f"record: 1\ntarget: {CRAPS}\n")
    status, text = play("--replay", "game.yaml")
    assert (status, "lies outside" in text) == (2, True)
    assert play(CRAPS, "--replay", "game.yaml")[0] == 0


def test_random_games_tally_what_is_asked_and_count_faults(play):
    status, games = play("raid.yaml", "--random", "300", "--set", "raiders=3", "--tally", "raiders + left", "--json")
    [[three]] = [tally["values"] for tally in games["tallies"]]
    [fault] = games["faults"]
    assert (status, three["value"], fault["rule"], three["count"] + fault["count"]) == (1, 3, "pray", 300)


def test_random_craps_is_an_estimate_of_the_published_odds(play):
    status, games = play(CRAPS, "--random", "4000", "--json")
    wins = games["tallies"][0]["values"][0]
    assert (status, wins["value"]) == (0, True)
    assert wins["low"] < Fraction(244, 495) < wins["high"] < wins["low"] + 0.035
    assert games["moves"]["low"] < 557 / 165 < games["moves"]["high"]
    assert "These are estimates, with 95% intervals." in play(CRAPS, "--random", "10")[1]


def test_the_interval_is_wilsons():
    rate = Rate.of(81, 263)  # Newcombe's first example (Statistics in Medicine, 1998)
    assert (round(rate.low, 4), round(rate.high, 4)) == (0.2553, 0.3662)


def test_a_random_game_that_meets_a_fault_is_the_one_saved(play):
    play("raid.yaml", "--random", "100", "--save", "game.yaml")
    assert play("--replay", "game.yaml", "--json")[1]["ending"] == "halted"


def test_long_random_games_are_cut_off(play):
    games = play(CRAPS, "--random", "20", "--max-moves", "0", "--json")[1]
    assert games["endings"]["unfinished"]["count"] == 20


@pytest.mark.parametrize(
    "arguments", [[], ["raid.yaml", "--tally", "left"], ["--replay", "a", "--random", "2"], ["--replay", "raid.yaml"]]
)
def test_arguments_that_make_no_sense_are_refused(play, arguments):
    status, text = play(*arguments)
    assert (status, "error" in text) == (2, True)


def test_a_program_can_play():
    game = Game(load_text(RAID), {"raiders": 2, "fog": 1})
    ford, pray = game.legal_actions(game.start)[1:]
    lost, won = game.chance_outcomes(game.start, ford)
    assert (won.chance, won.move.roll, game.apply(game.start, lost.move)) == (Fraction(1, 2), {"die": 4}, lost.result)
    assert (game.cells(won.result)["held[Ford]"], game.ended(won.result)) == (True, False)
    assert [game.value(won.result, text) for text in ("at_start(left) / 4", "1 // luck")] == [Fraction(1, 2), None]
    lucky = game.chance_outcomes(game.start, pray)[0]
    assert (lucky.chance, type(game.apply(lucky.result, lucky.move))) == (Fraction(2, 3), Fault)
    for attempt in (game.apply, game.chance_outcomes):
        with pytest.raises(Illegal, match=r"attack needs not held\[place\]"):
            attempt(won.result, won.move)
    with pytest.raises(Illegal, match="needs a roll for die"):
        game.apply(game.start, Move("attack", {"place": "Ford"}))
    with pytest.raises(RulebookError, match="ever"):
        game.value(game.start, "ever(left == 1)")


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"raiders": 1, "fog": 1}, "Rule 2.1 needs raiders >= 2"),
        ({"raiders": 2}, "no value for fog"),
        ({"raiders": 2.5, "fog": 1}, "raiders cannot be 2.5"),
        ({"raider": 2}, "Did you mean raiders?"),
    ],
)
def test_a_program_is_refused_a_bad_set_up(setup, words):
    with pytest.raises(Illegal, match=words):
        Game(load_text(RAID), setup)
