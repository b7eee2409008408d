"""`balance`, on games whose values are known."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest
from test_sweep import cluster as cluster

import ruleproof
from ruleproof.model.limits import Unfinished
from ruleproof.solver.engines.bots.tournament import Tournament

SMALL = {"effort": 0.008, "timeout": 600, "workers": 1}
FLAGS = ("--effort", "0.005", "--timeout", "600")
HEAPS = """
title: Heaps <b>
parameters: {heap: 7}
sets: {Player: [Ann, Bob, Cy]}
state: {left: 0..9 = heap, mover: Player = Ann, "score[Player]": 0..9 = 0}
define: {payoff(p): "score[p]"}
actions:
  take:
    by: mover
    pick: {n: 1..3}
    when: n <= left
    do: [left -= n, "score[mover] += n", mover = Bob if mover == Ann else Cy if mover == Bob else Ann]
end: left == 0
"""
RACE = """
sets: {Side: [Red, Blue], Horse: [Nag, Mare]}
choices: {"horse[Side]": Horse}
state: {"points[Side]": 0..9 = 0, turn: 0..4 = 0}
define:
  mover: Red if turn % 2 == 0 else Blue
actions:
  trot: {by: mover, do: ["points[mover] += 1 + (horse[mover] == Mare)", turn += 1]}
  leap: {by: mover, roll: {d: d2}, do: ["points[mover] += 3 * (d - 1)", turn += 1]}
end: turn == 4
outcomes:
  winner: {type: Side, default: "Red if points[Red] > points[Blue] else Blue"}
"""
KUHN = """
sets: {Player: [Ann, Bob], Stage: [Open, Checked, Raised, Folded, Shown]}
dice: {"card[Player]": d3}
state: {stage: Stage = Open, mover: Player = Ann, stake: 1..2 = 1}
hidden: {"card[p]": {seen_by: p}}
define:
  other(p): Bob if p == Ann else Ann
  high(p): (card[p] > card[other(p)]) - (card[p] < card[other(p)])
  payoff(p): (1 if mover != p else -1) if stage == Folded else stake * high(p)
actions:
  check: {by: mover, when: stage < Raised, do: [stage = Checked if stage == Open else Shown, mover = other(mover)]}
  bet: {by: mover, when: stage < Raised, do: [stage = Raised, mover = other(mover)]}
  call: {by: mover, when: stage == Raised, do: [stake = 2, stage = Shown]}
  fold: {by: mover, when: stage == Raised, do: stage = Folded}
end: stage >= Folded
"""


def covers(estimate, value, slack=0.0):
    return estimate.low - slack <= value <= estimate.high + slack


def test_three_sides_each_take_what_they_can_and_a_ban_costs_what_it_must():
    result = ruleproof.balance(ruleproof.load_text(HEAPS), games=300, **SMALL)
    assert {name: each.mean for name, each in result.sides.items()} == {"Ann": 3, "Bob": 3, "Cy": 1}
    assert (result.games, result.bots.kind, result.still_moving, result.lengths) == (300, "solved", False, {3: 300})
    assert result.levels[0].bots.kind == "random" and result.levels[0].sides["Bob"].high < 3
    assert result.duels[-1].against.kind == "random" and result.duels[-1].gain.low > 0
    # Without it Ann takes 2, and then Bob 3 and Cy 2; or Bob takes 2.
    (three,) = (each for each in result.worths if each.name == "take (n = 3)")
    assert {name: each.mean for name, each in three.sides.items()} == {"Ann": 1, "Bob": 1}
    assert result.never_chosen == ("take (n = 1)", "take (n = 2)")
    assert (result.half_time.games, result.half_time.won.count) == (300, 0)  # Ann leads, and Bob draws level


def test_seats_and_starting_choices_agree_with_the_exact_odds():
    rulebook = ruleproof.load_text(RACE)
    result, exact = ruleproof.balance(rulebook, games=4000, **SMALL), {}
    for red in ("Nag", "Mare"):
        for blue in ("Nag", "Mare"):
            given = f"horse[Red] == {red} and horse[Blue] == {blue}"
            exact[red, blue] = ruleproof.ask(rulebook, {"odds": "winner == Red", "player": "Red", "given": given}).value
    assert covers(result.sides["Red"], sum(exact.values()) / 4, 0.005) and result.is_chance
    (mare,) = (each for each in result.worths if each.name == "horse[Red] = Mare")
    assert covers(mare.worth, sum(v if red == "Mare" else -v for (red, _), v in exact.items()) / 2, 0.01)
    assert "fall at random" in result.assumptions[0] and result.half_time.won.low > 0.6


def test_mixed_play_comes_near_the_exact_value():
    rulebook = ruleproof.load_text(KUHN)
    result = ruleproof.balance(rulebook, games=20_000, seats_only=True, **SMALL | {"effort": 0.03})
    value = ruleproof.ask(rulebook, {"mean": "payoff(Ann)", "player": "Ann"}).value
    assert result.bots.kind == "studied" and covers(result.sides["Ann"], value, 0.005)
    assert result.sides["Ann"].high - result.sides["Ann"].low < 0.05


def test_a_seed_gives_the_same_result_in_one_process_in_two_and_on_dask(cluster):
    rulebook, options = ruleproof.load_text(KUHN), {"games": 100, "strength": 20, "effort": 0.002, "timeout": 600}
    alone = ruleproof.balance(rulebook, workers=1, **options)
    assert alone == ruleproof.balance(rulebook, workers=2, **options)
    assert alone == ruleproof.balance(rulebook, scheduler=cluster[0], **options)
    assert alone.sides != ruleproof.balance(rulebook, workers=1, seed=1, seats_only=True, **options).sides


FAULTY = """
sets: {Side: [Red, Blue]}
state: {n: 0..3 = 0, mover: Side = Red, jam: bool = false}
define: {payoff(s): 6 // (n - 2) if s == Red else n}
actions:
  add: {by: mover, when: not jam, pick: {k: 1..2}, do: [n += k, mover = Blue if mover == Red else Red]}
  jam: {by: mover, when: n == 1 and not jam, do: jam = true}
end: n >= 2 and mover == Red
"""


def test_each_fault_is_a_record_that_replays(cli):
    Path("game.yaml").write_text(FAULTY)
    ran = cli("balance", "game.yaml", "--games", 50, "--json", "--save", "faults", *FLAGS)
    assert ran.status == 1
    assert {(each["ending"], each["rule"]) for each in ran.json["faults"]} == {
        ("halted", "add"),
        ("stuck", ""),
        ("undefined", ""),
    }
    endings = {path.name: cli("play", "--replay", path, "--json").json["ending"] for path in Path("faults").iterdir()}
    assert endings == {
        "halted-add.record.yaml": "halted",
        "stuck.record.yaml": "stuck",
        "undefined.record.yaml": "ended",
    }


def test_the_command_says_that_it_estimates_and_writes_a_page(cli):
    Path("game.yaml").write_text(HEAPS)
    ran = cli("balance", "game.yaml", "--games", 100, "--set", "heap=5", "-o", "page.html", *FLAGS)
    assert (
        ran.status == 0 and "estimates, not proofs" in ran.out and "Ann seems favoured, and Cy fares worst" in ran.out
    )
    page = Path("page.html").read_text()
    assert "estimates, not proofs" in page and page.count("<circle") > 6 and "Heaps &lt;b&gt;" in page


def test_it_is_a_measure_of_a_sweep(cli):
    Path("game.yaml").write_text(HEAPS)
    command = ("sweep", "game.yaml", "--over", "heap=4,8", "--balance", "--games", 50, "--workers", 1)
    assert cli(*command).status == 0
    rows = list(csv.DictReader(Path("sweep.csv").read_text("utf-8-sig").splitlines()))
    assert [[float(row[f"{side} estimate"]) for side in ("Ann", "Bob", "Cy")] for row in rows] == [[3, 1, 0], [3, 3, 2]]
    assert {row["estimate verdict"] for row in rows} == {"estimated"} and cli(*command, "--json").json["resumed"] == 2
    assert cli(*command, "--seed", 1).status == 2  # its rows are of other games


def test_a_run_that_is_stopped_gives_the_first_of_the_same_games(monkeypatch):
    rulebook, play = ruleproof.load_text(RACE), Tournament.play
    options = {"strength": 1, "seats_only": True, **SMALL}
    first = ruleproof.balance(rulebook, games=4096, **options)

    def stopping(tournament, training, lineup, seed, games, budget, **more):
        if games.start == 4096:
            raise Unfinished("time ran out")
        return play(tournament, training, lineup, seed, games, budget, **more)

    monkeypatch.setattr(Tournament, "play", stopping)
    cut = ruleproof.balance(rulebook, games=9000, **options)
    assert (cut.status(), cut.cut_short) == (3, ("Time ran out after 4,096 of 9,000 games.",))
    assert replace(cut, asked=4096, cut_short=(), stop="") == first


def test_numbers_too_large_for_native_code_are_played_in_python():
    text = HEAPS.replace('"score[p]"}', f'"score[p] * {10**30}"}}')
    result = ruleproof.balance(ruleproof.load_text(text), games=20, seats_only=True, **SMALL)
    assert [each.mean for each in result.sides.values()] == [3e30, 3e30, 1e30] and "native" in result.cut_short[0]


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        (HEAPS.replace("payoff", "gain"), {}, "It is not said what a side plays for"),
        (HEAPS, {"payoff": "scor"}, "Did you mean score"),
        (HEAPS.replace('"score[p]"}', "mover}"), {}, "has to be a number"),
        ("choices: {a: bool}", {}, "no actions"),
        (HEAPS, {"games": 0}, "`games` is from 1"),
        (HEAPS, {"effort": float("nan")}, "`effort` is above 0"),
        (HEAPS, {"effort": float("inf")}, "`effort` is above 0"),
    ],
)
def test_what_cannot_be_played_is_refused(text, options, said):
    with pytest.raises(ruleproof.RulebookError) as error:
        ruleproof.balance(ruleproof.load_text(text), **options)
    assert said in f"{error.value.mistakes[0].message} {error.value.mistakes[0].mend}"
