"""The finding `peek`, and each of its three searches, against every line of play by the referee."""

from collections import defaultdict

import pytest
from game_generator import seeds
from secret_generator import plain_lines, secret_game
from text_helpers import soon

import ruleproof
from ruleproof.model import secrets
from ruleproof.model.secrets import Seat
from ruleproof.queries.peeks.finding import peek_finding
from ruleproof.queries.peeks.search import Peeks
from ruleproof.solver.engines.peeks.self_composition import TwoStates
from ruleproof.solver.engines.peeks.twins import Twins


def peeks_in(text, **fields):
    rulebook = ruleproof.load_text(text, parameters=fields)
    return {each.rules[0]: each for each in Peeks(rulebook).find(soon())}


@pytest.mark.parametrize("seed", seeds(5))
def test_generated_games_peek_just_where_brute_force_says(seed):
    rulebook = ruleproof.load_text(secret_game(seed, moves=2, peeks=seed % 5 > 0, orders=seed % 4 == 3))
    menus = defaultdict(set)
    for _, _, situation, known in plain_lines(rulebook):
        for side in rulebook.sides:
            if (own := secrets.own_moves(rulebook, situation, side)) is not None:
                menus[side, known[side]].add(frozenset((move.action, *move.pick.values()) for move in own))
    wanted = {
        (side, move[0])
        for (side, _), each in menus.items()
        for move in frozenset.union(*each) - frozenset.intersection(*each)
    }
    assert {each.rules[0] for each in Peeks(rulebook).find(soon())} == {action for _, action in wanted}
    twins = Twins(rulebook)
    for side, action in sorted(wanted):
        assert TwoStates(rulebook, Seat(side), soon()).may_differ(rulebook.actions[action], soon())
        lines = next(filter(None, (twins.play(Seat(side), [action], soon()) for _ in range(2000))))
        assert peek_finding(rulebook, Seat(side), lines, [action]).rules == (action,)


LARGE = """
sets: {Side: [Ann, Bob], Card: 1..30}
state:
  deck: {pile: Card, start: Card}
  hand[Side]: {pile: Card}
  table: {pile: Card}
  mover: Side = Ann
hidden:
  deck: {seen_by: []}
  hand[p]: {seen_by: p}
define: {other: Bob if mover == Ann else Ann}
actions:
  deal:
    when: len(deck) == 30
    roll: {a: {draw: 5, from: deck}, b: {draw: 5, from: deck}}
    secret: [a, b]
    do: ["move(a, deck, hand[Ann])", "move(b, deck, hand[Bob])"]
  lay: {by: mover, pick: {c: "hand[mover]"}, do: ["move(c, hand[mover], table)", mover = other]}
  draw:
    by: mover
    when: 0 < len(deck) < 30 and len(hand[other]) > 0 and WHEN
    roll: {c: {from: deck}}
    secret: c
    do: ["move(c, deck, hand[mover])", mover = other]
end: len(deck) < 30 and len(hand[mover]) == 0
"""


def test_a_game_far_too_large_to_list_is_cleared_by_proof_or_convicted_by_play():
    assert not peeks_in(LARGE.replace("WHEN", "30 not in hand[mover]"))
    (found,) = peeks_in(LARGE.replace("WHEN", "(len(table) < 4 or max(hand[other]) < 28)")).values()
    assert found.subjects == ("hand",) and len(found.witness.line.moves) >= 5


def test_odds_are_undefined_in_a_game_that_peeks_however_large_it_is():
    rulebook = ruleproof.load_text(LARGE.replace("WHEN", "max(hand[other]) < 28"))
    result = ruleproof.ask(rulebook, {"odds": "mover == Ann", "player": "Ann"})
    assert result.verdict == "undefined" and "cannot see" in result.note


MEMORY = """
sets: {Side: [Ann, Bob]}
state: {code: 0..2 = 0, won: bool = false}
hidden: {code: {seen_by: []}}
actions:
  hide: {by: Bob, when: not won, pick: {n: 1..2}, secret: n, do: code = n}
  name: {by: WHO, pick: {n: 1..2}, when: n == code, do: won = true}
end: won
"""


def test_a_side_may_act_on_what_it_remembers_even_where_play_loops():
    assert not peeks_in(MEMORY.replace("WHO", "Bob"))
    assert list(peeks_in(MEMORY.replace("WHO", "Ann"))) == ["name"]


ALONE = """
dice: {hole: d2}
state: {step: 0..2 = 0}
hidden: {hole: {seen_by: []}}
actions:
  stand: {when: step == 0, do: step = 1}
  dealer-hits: {when: step == 1 and hole == 1, do: step = 2}
  dealer-stands: {when: step == 1 and hole == 2, do: step = 2}
end: step == 2
"""


def test_a_forced_move_of_nobody_is_no_peek_and_nor_is_the_end_but_a_choice_is():
    assert not peeks_in(ALONE)
    assert not peeks_in(ALONE.replace("end: step == 2", "end: step == hole"))
    assert "cheat" in peeks_in(ALONE.replace("end:", "  cheat: {when: step == 0 and hole == 2, do: step = 2}\nend:"))


def test_the_finding_shows_both_lines_and_saves_each_as_a_record(cli, tmp_path):
    (tmp_path / "game.yaml").write_text(MEMORY.replace("WHO", "Ann"))
    ran = cli("check", "game.yaml", "--save", "out")
    assert ran.status == 1 and "depends on code, which Ann cannot see" in ran.out and "It looks the same as" in ran.out
    (found,) = [each for each in cli("check", "game.yaml", "--json").json["findings"] if each["code"] == "peek"]
    assert found["witness"]["facts"] != found["witness"]["twin"]["facts"]
    shown = [cli("play", "--replay", f"out/peek-name{end}.record.yaml", "--player", "Ann").out for end in ("", "-twin")]
    assert shown[0] == shown[1] and "Bob: hide" in shown[0]


def test_it_is_a_finding_where_it_is_undefined_who_sees_a_cell():
    rulebook = ruleproof.load_text(ALONE.replace("seen_by: []", "unless: 1 // (1 - step) == 7"))
    (found,) = ruleproof.check(rulebook).findings
    assert (found.code, len(found.witness.line.moves)) == ("undefined", 1) and "who sees hole" in found.message
