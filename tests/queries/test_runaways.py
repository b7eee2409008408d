"""The finding `runaway`. Each game is one that a designer would, or would not, call an infinite combo."""

import pytest
import yaml
from expression_generator import seeds
from game_generator import GameWriter
from text_helpers import book

from ruleproof import check, load_text
from ruleproof.model.limits import Budget
from ruleproof.model.referee import Referee
from ruleproof.model.tuning import Tuning
from ruleproof.model.witness import Line
from ruleproof.queries.findings.runaways import Runaways

TWO = "sets: {Side: [Red, Blue]}"
TURNS = """
  pass: {by: mover, do: "mover = Blue if mover == Red else Red; turn += 1"}
end: turn == 9"""


def solo(state, actions, more=""):
    return f"state: {{done: bool = false, {state}}}\nactions: {{stop: {{do: done = true}}, {actions}}}\nend: done{more}"


def duel(actions, state="", end=""):
    state = f"state: {{mover: Side = Red, turn: 0..9 = 0, 'gold[Side]': 0..30 = 0, {state}}}"
    return f"{TWO}\n{state}\nactions:\n  {actions}{TURNS}{end}"


def runaways(text):
    return list(Runaways(book(text), 1e6).find(Budget(tuning=Tuning(runaway_patience=15_000))))


@pytest.mark.parametrize(
    ("text", "rules", "gains", "words"),
    [
        (solo("n: 0..20 = 0", "a: {do: 'n = min(20, n + 2)'}"), "a", {"n": 2}, "held at 20"),
        (solo("n: 0..1000000000 = 0", "a: {do: 'n = min(70000, n + 1)'}"), "a", {"n": 1}, "held at 70000"),
        (solo("n: 0..99 = 0", "a: {do: 'k = n + 1; n = min(k, 50)'}"), "a", {"n": 1}, "held at 50"),
        (solo("n: 0..99 = 0", "a: {do: n += 1}"), "a", {"n": 1}, "leaves its domain after 99"),
        (solo("n: 0..15 = 0", "a: {when: n < 15, do: n += 1}"), "a", {"n": 1}, "the top of its domain"),
        (solo("n: 1..99 = 1", "a: {do: 'n = min(99, 2 * n)'}"), "a", {"n": 1}, "held at 99"),
        (solo("life: 0..20 = 20", "a: {do: 'life = max(0, life - 1)'}"), "a", {"life": -1}, "held at 0"),
        (
            solo("n: 0..60 = 0", "a: {roll: {die: d6}, do: 'n = min(60, n + 1 + 0 * die)'}"),
            "a",
            {"n": 1},
            "no roll can break it",
        ),
        (
            solo(
                "gold: 0..50 = 3, wool: bool = false",
                "buy: {when: gold >= 3 and not wool, do: gold -= 3; wool = true},"
                "sell: {when: wool, do: 'gold = min(50, gold + 4); wool = false'}",
            ),
            "buy sell",
            {"gold": 1},
            "held at",
        ),
        (duel("a: {by: mover, do: 'gold[mover] = min(30, gold[mover] + 1)'}"), "a", {"gold": 1}, "Red can repeat"),
        (
            duel("a: {by: mover, do: 'gold[mover] += 1'}", end=" or any(gold[s] >= 20 for s in Side)"),
            "a",
            {"gold": 1},
            "reaches 20, which ends play",
        ),
        (
            solo(
                "n: 0..40 = 0, due: '[No, Gain, Echo] = No'",
                "a: {do: due = Gain; done = true}",
                "\ntriggers: {t: {when: due == Gain, do: n += 1; due = Echo}, u: {when: due == Echo, do: due = Gain}}",
            ),
            "t u",
            {"n": 1},
            "fire again and again",
        ),
    ],
)
def test_a_free_loop_is_found(text, rules, gains, words):
    (found,) = runaways(text)
    assert (sorted(found.rules), words in found.message) == (rules.split(), True), found.message
    assert {name: gain for (name, _), gain in found.witness.gains.items()} == gains


@pytest.mark.parametrize(
    "text",
    [
        "state: {turn: 0..20 = 0, n: 0..99 = 0}\nactions: {a: {do: turn += 1; n += 2}}\nend: turn == 20",
        "state: {left: 0..20 = 20}\nactions: {a: {do: 'left = max(0, left - 1)'}}\nend: left == 0",
        "state: {turn: 0..9 = 0, done: bool = false}\nend: done\n"
        "actions: {a: {when: turn < 9, do: turn += 1}, b: {when: turn == 9, do: done = true}}",
        "state: {turn: 0..9 = 0, done: bool = false}\nend: done\n"
        "actions: {a: {do: 'turn = min(9, turn + 1)'}, b: {when: turn == 9, do: done = true}}",
        solo(
            "turn: 0..9 = 0, up: bool = false",
            "a: {when: up, do: 'up = false; done = turn == 9; turn = min(9, turn + 1)'}, b: {do: up = true}",
        ),
        solo("wood: 0..40 = 40, n: 0..9 = 0", "a: {when: wood > 0, do: 'wood -= 1; n = min(9, n + 1)'}"),
        solo("wood: 0..40 = 40", "a: {do: wood -= 1}"),
        solo("uses: 0..8 = 0, n: 0..99 = 0", "a: {when: uses < 8, do: uses += 1; n += 2}"),
        solo("uses: 0..8 = 0, n: 0..9 = 0", "a: {when: uses < 8, do: 'uses += 1; n = min(9, n + 2)'}"),
        solo("n: 0..99 = 0", "a: {when: n < 10, do: n += 1}"),
        solo("n: 0..21 = 0", "a: {when: n < 20, do: n += 1}"),
        solo("n: 0..60 = 0", "a: {when: n < 60, do: n += 1}", "\nclaims: {fewest: {min: n, at: end}}"),
        solo("n: 0..60 = 0, at: 1..3 = 1", "a: {pick: {to: 1..3}, when: n < 60, do: at = to; n += 1}"),
        solo("n: 0..11 = 0", "a: {do: n = (n + 1) % 12}"),
        solo("n: 0..99 = 0", "a: {roll: {die: d6}, do: 'n = 0 if die == 1 else min(99, n + die)'}"),
        solo("n: 0..99 = 0", "a: {roll: {die: d20}, do: 'n = min(99, n + 1); done = die == 1'}"),
        solo("n: 0..9 = 0", "a: {do: n = 0}", "\ntriggers: {fill: {when: n < 9, do: n += 1}}"),
        solo("xp: 0..99 = 99, n: 0..99 = 0", "", "\ntriggers: {t: {when: xp >= 10, do: xp -= 10; n += 1}}"),
        f"{TWO}\nstate: {{mover: Side = Red, 'gold[Side]': 0..30 = 0}}\nactions: {{a: {{by: mover, do: "
        "'gold[mover] = min(30, gold[mover] + 1); mover = Blue if mover == Red else Red'}}",
        f"{TWO}\nstate: {{mover: Side = Red, 'gold[Side]': 0..30 = 0}}\nactions: {{a: {{do: "
        "'gold[mover] = min(30, gold[mover] + 1); mover = Blue if mover == Red else Red'}}",
        "board: {spaces: Hex, grid: hex, columns: 1, rows: 12}\n"
        + solo("at: Hex = 0101", "a: {when: 'defined(step(at, South))', do: 'at = step(at, South)'}"),
    ],
)
def test_clocks_stocks_limits_risks_and_turns_are_no_runaways(text):
    assert runaways(text) == []


@pytest.mark.parametrize("seed", seeds(4))
def test_a_loop_planted_in_a_generated_game_can_be_played_to_its_limit(seed):
    written = yaml.safe_load(GameWriter(seed, risk=0, sparse=True).rulebook())
    written["state"] |= {"hoard": "0..30 = 0", "lent": "bool = false"}
    written["actions"]["borrow"] = {"when": "not lent", "do": "lent = true"}
    written["actions"]["repay"] = {"when": "lent", "do": "lent = false; hoard = min(30, hoard + 1)"}
    rulebook = load_text(yaml.safe_dump(written, sort_keys=False))
    (found,) = [each for each in Runaways(rulebook, 1e5).find(Budget()) if "hoard" in each.subjects]
    line = found.witness.line
    situations, _ = Referee(rulebook).replay(Line(line.setup, line.moves + line.moves[-found.witness.repeats :] * 30))
    assert situations[-1]["hoard", ()] == 30


CROWD = """
sets: {Side: [Red, Blue], Card: 1..30, Zone: [Deck, Hand, Table, Discard]}
state:
  mover: Side = Red
  turn: 0..40 = 0
  zone[Side, Card]: Zone = Deck
  mana[Side]: 0..9 = 0
  gems[Side]: 0..60 = 0
actions:
  play:
    by: mover
    pick: {c: Card}
    when: zone[mover, c] == Hand and mana[mover] >= 1
    do: |
      zone[mover, c] = Table
      mana[mover] -= 1
      if c % 5 == 0:
          gems[mover] = min(60, gems[mover] + 1)
  sacrifice:
    by: mover
    pick: {c: Card}
    when: zone[mover, c] == Table
    do: "zone[mover, c] = Discard; mana[mover] = min(9, mana[mover] + (2 if c == 25 else 1))"
  recall:
    by: mover
    pick: {c: Card}
    when: zone[mover, c] == Discard and zone[mover, 7] == Table and mana[mover] >= COST
    do: "zone[mover, c] = Hand; mana[mover] -= COST"
  pass:
    by: mover
    roll: {a: Card, b: Card}
    do: |
      mover = Blue if mover == Red else Red
      turn += 1
      mana[mover] = 3
      zone[mover, a] = Hand
      zone[mover, b] = Hand
end: turn == 40
"""


def test_a_combo_of_two_cards_in_a_game_too_large_to_list():
    rulebook = book(CROWD.replace("COST", "1"))
    (found,) = Runaways(rulebook, Budget().tuning.runaway_search).find(Budget())
    line, repeats = found.witness.line, found.witness.repeats
    assert sorted(found.rules) == ["play", "recall", "sacrifice"] and {m.pick["c"] for m in line.moves[-3:]} == {25}
    situations, _ = Referee(rulebook).replay(Line(line.setup, line.moves + line.moves[-repeats:] * 70))
    assert max(situations[-1]["gems", (side,)] for side in ("Red", "Blue")) == 60


def test_it_is_a_warning_that_known_accepts_and_that_explains_the_overflow(cli, tmp_path):
    text = solo("n: 0..99 = 0", "a: {do: n += 1}")
    overflow, runaway = check(book(text)).findings
    assert (runaway.severity, overflow.code) == ("warning", "out-of-range") and "runaway of a" in overflow.advice
    accepted = check(book(f"{text}\nknown: {{k: {{code: runaway, subjects: [n], reason: Meant.}}}}"))
    assert [(each.code, each.known) for each in accepted.findings] == [("out-of-range", False), ("runaway", True)]
    (tmp_path / "g.yaml").write_text(f"format: 1\n{text}")
    out = cli("check", "g.yaml", "--sarif", "g.sarif").out
    assert "97 more moves like it" in out and '"ruleId": "runaway"' in (tmp_path / "g.sarif").read_text()
