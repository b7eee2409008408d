"""`odds` and `mean` over play: published figures, and each clause of their meaning."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest

from ruleproof.formats.load import load, load_text
from ruleproof.model.limits import Budget
from ruleproof.model.referee import Referee
from ruleproof.queries.claims.odds import expectation
from ruleproof.report.plans.lines import policy_lines
from ruleproof.report.plans.policy import policy_json
from ruleproof.report.text.words import exact, percent
from ruleproof.solver.engines.stochastic.bounds import Between

GAMES = Path(__file__).parents[1] / "games"


def of_game(name, claim):
    rulebook = load(GAMES / f"{name}.yaml")
    return expectation(rulebook, rulebook.claims[claim], Budget.after(600))


def ask(text, memory=None, **claim):
    rulebook = load_text(f"format: 1\ntitle: Test\n{text}")
    result = expectation(rulebook, rulebook.source.claim("asked", claim), Budget.after(600, memory=memory))
    if result.objection and result.objection.example.line.moves:
        Referee(rulebook).replay(result.objection.example.line)
    return result


@pytest.mark.parametrize(
    ("game", "claim", "value"),
    [
        ("craps", "wins", Fraction(244, 495)),
        ("craps", "edge", Fraction(-7, 495)),
        ("yahtzee", "yahtzee", Fraction(2783176, 6**10)),
        ("risk", "one-on-one", Fraction(15, 36)),
        ("tic-tac-toe", "x-wins", 0),
        ("tic-tac-toe", "x-survives", 1),
        ("snakes", "finishes", 1),
    ],
)
def test_well_known_exact_figures(game, claim, value):
    assert of_game(game, claim).value == value


@pytest.mark.parametrize(("claim", "rounded"), [("five-on-five", "0.506"), ("ten-on-ten", "0.568")])
def test_well_known_odds_of_a_risk_battle(claim, rounded):
    assert round(of_game("risk", claim).value, 3) == Fraction(rounded)


def test_shut_the_box_agrees_with_a_recursion_by_hand():
    @cache
    def chance(up):
        def after(total):
            ways = (set(tiles) for size in range(1, 5) for tiles in combinations(up, size) if sum(tiles) == total)
            return max((chance(up - tiles) for tiles in ways), default=0)

        return sum(Fraction(6 - abs(total - 7), 36) * after(total) for total in range(2, 13)) if up else 1

    assert of_game("shut-the-box", "shut").value == chance(frozenset(range(1, 10)))


def test_pig_agrees_with_value_iteration_by_hand():
    wins = {(i, j, k): 0.0 for i, j in product(range(10), repeat=2) for k in range(10 - i)}
    for _ in range(60):
        for i, j, k in wins:
            roll = (1 - wins[j, i, 0] + sum(wins.get((i, j, k + die), 1) for die in range(2, 7))) / 6
            wins[i, j, k] = max(roll, 1 - wins[j, i + k, 0])
    assert float(of_game("pig", "first-wins").value) == pytest.approx(wins[0, 0, 0], abs=1e-9)


def test_a_fair_walk_over_a_large_grid_keeps_its_mean():
    walk = """
state: {x: 0..24 = 7, y: 0..24 = 9}
actions:
  step:
    roll: {d: d4}
    do: |
      x += (d == 1) - (d == 2)
      y += (d == 3) - (d == 4)
end: x in [0, 24] or y in [0, 24]
"""
    assert ask(walk, mean="x * y").value == 7 * 9


NIM = """
sets: {Side: [A, B], Heap: 1..3}
choices: {"size[Heap]": 0..3}
state: {"left[Heap]": {type: 0..3, start: size}, mover: Side = A}
actions:
  take:
    by: mover
    pick: {heap: Heap, n: 1..3}
    when: n <= left[heap]
    do: |
      left[heap] -= n
      mover = B if mover == A else A
end: all(left[h] == 0 for h in Heap)
"""


@pytest.mark.parametrize("heaps", [(1, 2, 3), (1, 2, 2), (3, 3, 0), (0, 0, 0), (2, 3, 3)])
def test_nim_is_won_where_the_heaps_do_not_cancel(heaps):
    given = " and ".join(f"size[{heap}] == {size}" for heap, size in enumerate(heaps, 1))
    assert ask(NIM, odds="mover == B", player="A", given=given).value == (heaps[0] ^ heaps[1] ^ heaps[2] != 0)


BET = """
choices: {bet: 1..3}
dice: {prize: d3}
state: {done: bool = false}
actions: {reveal: {do: done = true}}
end: done
"""


def test_choices_come_before_the_dice_and_are_shown():
    result = ask(BET, mean="bet * (bet == prize)")
    assert (result.value, result.choices) == (1, {("bet", ()): 3})


def test_given_keeps_setups():
    assert ask(BET, odds="bet == prize", given="prize != 2 and bet < 3").value == Fraction(1, 2)
    nothing = ask(BET, odds="done", given="prize > 3")
    assert nothing.value is nothing.objection is None
    assert "divides by" in ask(BET, odds="done", given="1 // (bet - 1) >= 0").objection.reason


def test_odds_of_a_number_count_how_often_it_is_not_0():
    assert ask(BET, odds="prize - 1").value == Fraction(2, 3)


def test_a_subject_with_no_value_at_some_end_is_undefined():
    objection = ask(BET, mean="6 / (prize - 2)").objection
    assert "divides by" in objection.reason
    assert objection.example.line.setup["prize", ()] == 2


def test_a_host_who_opens_an_empty_door_makes_switching_pay():
    doors = """
state: {car: 0..3 = 0, opened: 0..3 = 0}
actions:
  hide:
    when: car == 0
    roll: {c: d3, o: {from: d3, weight: o != 1 and o != c}}
    do: |
      car = c
      opened = o
end: opened > 0
"""
    assert ask(doors, odds="car == 5 - opened").value == Fraction(2, 3)


RUIN = """
dice: {stake: 1..2}
state: {purse: {type: 0..4, start: stake}}
actions: {bet: {roll: {coin: d2}, do: purse += 2 * coin - 3}}
end: purse in [0, 4]
"""


def test_ever_and_at_start():
    assert ask(RUIN, odds="ever(purse == 3)", given="stake == 1").value == Fraction(1, 3)
    assert ask(RUIN, mean="purse - at_start(purse)").value == 0
    assert ask(RUIN, odds="purse == 4 and at_start(purse) == 2").value == Fraction(1, 4)


def test_stuck_halted_and_endless_play_count_0():
    fates = """
state: {at: 0..9 = 0}
actions:
  go: {when: at == 0, roll: {d: d10}, do: "at = 1 if d == 1 else 10 if d <= 3 else 3 if d <= 6 else 4"}
  spin: {when: at == 3, do: at = 3}
end: at == 4
"""
    result = ask(fates, mean="-10")
    assert result.value == -4
    assert result.unended == {"stuck": Fraction(1, 10), "halted": Fraction(2, 10), "endless": Fraction(3, 10)}


def test_of_equally_good_moves_one_that_ends_play_is_taken():
    text = """
state: {at: 0..2 = 0}
actions:
  wait: {when: at == 0, do: at = 0}
  jam: {when: at == 0, do: at = 1}
  finish: {when: at == 0, do: at = 2}
end: at == 2
"""
    result = ask(text, odds="false")
    assert (result.value, result.unended, result.policy.decisions[0].move.action) == (0, {}, "finish")


WAITING = """
sets: {Side: [Me, You]}
state: {done: bool = false}
actions:
  wait: {by: WHO, do: done = false}
  finish: {by: WHO, do: done = true}
end: done
"""


@pytest.mark.parametrize(
    ("who", "payoff", "value"),
    [("Me", 2, 2), ("Me", 0, 0), ("Me", -2, None), ("You", 2, None), ("You", 0, 0), ("You", -2, -2)],
)
def test_stalling_pays_only_the_side_that_ending_would_hurt(who, payoff, value):
    result = ask(WAITING.replace("WHO", who), mean=str(payoff), player="Me")
    assert result.value == value
    assert value is not None or f"Stalling would pay. {who} " in result.objection.reason


def test_two_sides_that_both_lose_by_moving_stall():
    text = """
sets: {Side: [Me, You]}
state: {mover: Side = Me, done: bool = false}
actions:
  wait: {by: mover, do: mover = You if mover == Me else Me}
  resign: {by: mover, do: done = true}
end: done
"""
    assert "Stalling" in ask(text, odds="mover == You", player="Me").objection.reason


@pytest.mark.parametrize(("elsewhere", "value"), [(5, 5), (3, 3), (2, None)])
def test_a_stall_matters_only_if_it_changes_the_answer(elsewhere, value):
    text = """
sets: {Side: [Me, You]}
state: {at: 0..3 = 0}
actions:
  leave: {when: at == 0, do: at = 3}
  offer: {when: at == 0, do: at = 1}
  wait: {by: You, when: at == 1, do: at = 1}
  pay: {by: You, when: at == 1, do: at = 2}
end: at >= 2
"""
    assert ask(text, mean=f"3 if at == 2 else {elsewhere}", player="Me").value == value


@pytest.mark.parametrize(("first", "clash"), [("by: Me, ", True), ("", True), ("by: Third, ", False)])
def test_both_sides_moving_in_one_situation_is_undefined(first, clash):
    text = f"""
sets: {{Side: [Me, You, Third]}}
state: {{at: 0..2 = 0}}
actions:
  one: {{{first}do: at = 1}}
  two: {{by: You, do: at = 2}}
end: at > 0
"""
    result = ask(text, mean="at", player="Me")
    assert "Me and You can each move" in result.objection.reason if clash else result.value == 1


def test_out_of_room_gives_bounds_that_hold():
    with pytest.raises(Between) as raised:
        ask(RUIN.replace("4", "100"), 150_000, odds="purse == 100", given="stake == 1")
    assert raised.value.low <= Fraction(1, 100) <= raised.value.high < Fraction(1, 10)


def test_the_policy_says_what_to_do_and_what_comes_of_it():
    text = """
state: {kept: 0..6 = 0, throws: 0..2 = 2}
actions:
  throw:
    roll: {die: d3}
    do: |
      kept = die
      throws -= 1
  stand: {when: kept > 0, do: throws = 0}
end: throws == 0
"""
    result = ask(text, mean="kept")
    assert (result.value, result.engines) == (Fraction(7, 3), ("executor", "referee"))
    lines = policy_lines(result.policy)
    assert lines[1].startswith("1. throw: kept = 3") and lines[-1] == "2. stand"
    assert lines[2].strip() == "If kept = 1 (33.3%), worth 2: the same again."
    branch = policy_json(result.policy)["decisions"][1]["branches"][0]
    assert {key: branch[key] for key in ("chance", "changes", "then")} == {
        "chance": "1/3",
        "changes": {"throws": 0},
        "then": "ended",
    }


def test_a_percentage_never_rounds_to_certainty():
    assert [percent(Fraction(n, 10**6)) for n in (0, 1, 10**6 - 1)] == ["0%", "under 0.1%", "over 99.9%"]
    assert exact(Fraction(1, 7**20), chance=True) == f"about 1 in {7**20:,}"
    assert exact(Fraction(9997, 10000), chance=True) == "9997/10000 (all but 1 in 3,333)"
