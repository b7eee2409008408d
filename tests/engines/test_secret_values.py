"""Games with secrets whose values are published, or follow by hand, and the questions that have none."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from expression_generator import seeds
from test_equilibria import PLAIN, answer
from test_native_values import drawn_game

import ruleproof
from ruleproof import ask, best, check, load_text
from ruleproof.model.limits import Budget
from ruleproof.model.tuning import Tuning
from ruleproof.queries.claims.answer import answer_all
from ruleproof.queries.claims.secret import of_claim
from ruleproof.queries.claims.session import Session
from ruleproof.report.plans.strategies import strategy_lines
from ruleproof.solver.engines.equilibrium.certainty import certainty

GAMES = Path(__file__).parents[2] / "benchmarks" / "games"
KUHN = """
sets: {Side: [Ann, Bob], Card: 1..3}
state:
  deck: {pile: Card, start: Card}
  hand[Side]: {pile: Card}
  bets: 0..2 = 0
  moves: 0..3 = 0
  done: bool = false
hidden: {deck: {seen_by: []}, "hand[p]": {seen_by: p}}
define:
  mover: Bob if moves % 2 else Ann
  ann_wins: mover == Ann if bets == 1 else max(hand[Ann]) > max(hand[Bob])
actions:
  deal:
    when: len(deck) == 3
    roll: {a: {from: deck}, b: {from: deck}}
    secret: [a, b]
    do: ["move(a, deck, hand[Ann])", "move(b, deck, hand[Bob])"]
  pass: {by: mover, when: len(deck) == 1, do: [done = moves > 0, moves += 1]}
  bet: {by: mover, when: len(deck) == 1, do: [bets += 1, done = bets == 2, moves += 1]}
end: done
claims:
  worth: {mean: (1 + bets // 2) * (1 if ann_wins else -1), player: Ann}
"""
LE_HER = """
sets: {Side: [Paul, Pierre], Card: 1..13}
tables: {"copies[Card]": {rows: {1..13: 4}}}
state: {deck: {pile: Card, start: copies}, dealt: {pile: Card}, "card[Side]": 0..13 = 0, step: 0..3 = 0}
hidden: {deck: {seen_by: []}, "card[p]": {seen_by: p}, dealt: {seen_by: []}}
actions:
  deal:
    when: step == 0
    roll: {a: {from: deck}, b: {from: deck}}
    secret: [a, b]
    do: ["move([a, b], deck, dealt)", "card[Paul] = a", "card[Pierre] = b", step = 1]
  swap:
    by: Paul
    when: step == 1
    do: |
      if card[Pierre] != 13:
        held = card[Paul]
        card[Paul] = card[Pierre]
        card[Pierre] = held
      step = 2
  cut:
    by: Pierre
    when: step == 2
    roll: {c: {from: deck}}
    do: ["card[Pierre] = card[Pierre] if c == 13 else c", step = 3]
  keep: {by: Paul if step == 1 else Pierre, when: step > 0, do: step += 1}
end: step == 3
claims:
  worth: {odds: "card[Paul] > card[Pierre]", player: Paul}
"""
MONTY = """
sets: {Door: 1..3}
dice: {car: Door}
state: {chosen: 0..3 = 0, opened: 0..3 = 0, done: bool = false}
hidden: {car: {seen_by: []}}
actions:
  choose: {when: chosen == 0, pick: {door: Door}, do: chosen = door}
  show:
    when: chosen > 0 and opened == 0
    roll: {door: {from: Door, weight: door != car and door != chosen}}
    do: opened = door
  stay: {when: opened > 0, do: done = true}
  switch: {when: opened > 0, do: [chosen = 6 - chosen - opened, done = true]}
end: done
claims:
  worth: {odds: chosen == car}
"""
COLOURS = """
sets: {Card: [Red, Black]}
tables: {"copies[Card]": {rows: {Red: 5, Black: 5}}}
state: {deck: {pile: Card, start: copies}, seen: {pile: Card}, gain: -5..5 = 0, stopped: bool = false}
hidden: {deck: {seen_by: []}}
actions:
  draw: {roll: {c: {from: deck}}, do: ["move(c, deck, seen)", gain += 1 if c == Red else -1]}
  stop: {do: stopped = true}
end: stopped or len(deck) == 0
claims:
  worth: {mean: gain}
"""


def orders(moves, gain, rounds=1, by="Bob if written[Ann] else Ann", again="false", more=""):
    """Both write a number, and last round's orders are left lying about."""
    return f"""
sets: {{Side: [Ann, Bob], Move: {moves}}}
state:
  order[Side]: Move = min(Move)
  written[Side]: bool = false
  total: -100..100 = 0
  round: 0..{rounds} = 0
hidden: {{"order[p]": {{seen_by: p}}}}
define: {{a: "order[Ann]", b: "order[Bob]"}}
actions:
  write:
    pick: {{s: Side, n: Move}}
    by: s
    when: not written[s] and s == ({by})
    secret: [n]
    do: ["order[s] = n", "written[s] = true"]
triggers:
  settle:
    when: all(written[s] for s in Side)
    do: |
      total += {gain}
      round += not ({again})
      for s in Side:
        written[s] = false
end: round == {rounds}
claims:
  worth: {{mean: total, player: Ann}}
{more}"""


MORRA = "(a + b) * (1 if (a + b) % 2 else -1)"  # two-finger, for the side that wants it odd
BEATS = "(a - b) % 3 == 1"


def worth(text, tuning=None, **changes):
    rulebook = load_text(text)
    return answer(rulebook, replace(rulebook.claims["worth"], **changes), tuning)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (KUHN, "-1/18"),  # Kuhn, 1950
        (LE_HER, "11327/22100"),  # Waldegrave, 1713
        (MONTY, "2/3"),
        (COLOURS, "47/42"),  # Shepp's urn, with five of each
        (orders("1..2", MORRA), "1/12"),
        (orders("1..2", MORRA, by="s"), "1/12"),
        (orders("1..2", MORRA, rounds=12), "1"),
        (orders("1..12", "a * (a == b)"), 1 / sum(Fraction(1, n) for n in range(1, 13))),
        (orders("0..2", BEATS, again="a == b"), "1/2"),
        # A hit pays 1, and half of the misses are played again: v = 1/2 + v/4.
        (orders("0..3", "a % 2 == b % 2", again="a % 2 != b % 2 and a // 2 == b // 2"), "2/3"),
    ],
    ids=lambda each: each if len(str(each)) < 20 else "",
)
def test_known_values(text, value):
    assert worth(text).value == Fraction(value)


def test_leduc_and_liars_dice_have_their_published_values():
    (leduc,) = check(ruleproof.load(GAMES / "leduc.yaml"), claims=["first-player"]).claims
    assert leduc.value == pytest.approx(-0.085606424078, abs=1e-10) and " 936 decisions" in leduc.method
    dice = ruleproof.load(GAMES / "liars-dice.yaml", parameters={"faces": 4})
    found = answer(dice, dice.claims["first-player"], Tuning(small_program=100))
    assert found.value == Fraction(1, 16) and "cfr" in found.engines


def test_rounds_are_worth_the_same_by_situation_as_by_history():
    rulebook = ruleproof.load(GAMES / "goofspiel.yaml", parameters={"cards": 3})
    cut, whole = (answer(rulebook, rulebook.claims["result"], each) for each in (None, PLAIN))
    assert cut.value == whole.value


def test_fractions_that_grow_too_long_give_bounds():
    rulebook = ruleproof.load(GAMES / "oshi-zumo.yaml", parameters={"purse": 8, "size": 1})
    exact, rough = (
        answer(rulebook, replace(rulebook.claims["result"], tolerance=None), Tuning(longest_fraction=n))
        for n in (10**5, 0)
    )
    assert rough.low <= exact.value <= rough.high if rough.verdict == "unknown" else rough.value == exact.value


def test_the_advice_reads_in_the_words_of_the_game(cli, tmp_path):
    lines = [each.strip() for each in strategy_lines(worth(KUHN).policy)]
    assert "Holding the 1, after Ann's pass: bet one time in three; otherwise pass" in lines
    assert "With opened" not in (said := " ".join(strategy_lines(worth(MONTY).policy))) and ": stay" not in said
    assert "At first: write (n = 2) five times in twelve; otherwise (n = 1)" in map(
        str.strip, strategy_lines(worth(orders("1..2", MORRA)).policy)
    )
    (tmp_path / "morra.yaml").write_text(orders("1..2", MORRA))
    first = cli("check", tmp_path / "morra.yaml", "--json").json["claims"][0]["policy"]["strategies"][0]
    assert [(each["pick"]["n"], each["chance"]) for each in first["moves"]] == [(1, "7/12"), (2, "5/12")]


def test_open_rolls_that_come_to_the_same_are_one_and_those_that_tell_stay_apart():
    text = MONTY.replace("actions:", "actions:\n  NOISE").replace("state: {", "state: {throws: 0..6 = 0, ")
    text = text.replace("when: chosen == 0", "when: chosen == 0 and throws == THROWS")
    noise = "noise: {when: throws < THROWS, roll: {a: d6, b: {from: d6, weight: WEIGHT}}, do: throws += 1}"
    text = text.replace("NOISE", noise)
    assert worth(text.replace("THROWS", "6").replace("WEIGHT", "b")).value == Fraction(2, 3)
    telling = text.replace("THROWS", "1").replace("WEIGHT", "1 + 9 * (b == car)")
    found = worth(telling)
    assert found.value == worth(telling, PLAIN).value > Fraction(2, 3)
    assert sorted({len(each.history[0].rolls) for each in found.policy.strategies}) == [6, 18]


def test_advice_keeps_the_history_where_the_cells_do_not_show_what_has_been_worked_out():
    text = """
    dice: {code: d3}
    state: {tries: 0..2 = 0, hit: bool = false}
    hidden: {code: {seen_by: []}}
    actions:
      ask: {when: tries == 0, roll: {unlike: {from: d3, weight: unlike == code % 3 + 1}}, do: tries = 1}
      guess: {when: tries == 1, pick: {n: d3}, do: [hit = n == code, tries = 2]}
    end: tries == 2
    claims: {worth: {odds: hit}}
    """
    wanted = [f"After ask, rolling unlike = {n % 3 + 1}: guess (n = {n})" for n in (1, 2, 3)]
    assert sorted(strategy_lines(worth(text).policy)) == sorted(wanted)


def test_a_cell_that_no_rule_reads_still_gives_a_secret_away_under_the_reading_that_shows_it():
    text = orders("1..2", MORRA, more="readings: {copy: {options: [dry, wet]}}")
    text = text.replace("state:", "state:\n  blot: 0..2 = 0").replace('do: ["', 'do: ["blot = n * (copy == wet)", "')
    (found,) = check(load_text(text), claims=["worth"]).claims
    assert (found.value, [each.value for each in found.other_readings]) == (Fraction(1, 12), [-2])


def test_what_a_claim_remembers_is_shown_to_nobody():
    rulebook = load_text(orders("1..2", MORRA))
    assert ask(rulebook, {"odds": "ever(a == 2) != (b == 2)", "player": "Ann"}).value == Fraction(1, 2)


def test_choices_come_first_and_are_seen_and_given_narrows_the_dice():
    text = orders("1..2", "stake * (a == b) * (a if luck == 1 else 1)", more="choices: {stake: 1..2}\ndice: {luck: d2}")
    found = worth(text)
    assert (found.value, found.choices) == (Fraction(7, 6), {("stake", ()): 2})
    assert ask(load_text(text), {"mean": "total", "player": "Ann", "given": "luck == 1"}).value == Fraction(4, 3)
    assert ask(load_text(text), {"mean": "total", "player": "Ann", "given": "luck == 3"}).verdict == "vacuous"


def test_play_that_gets_stuck_counts_nothing_and_its_chance_is_given():
    text = (
        orders("1..2", "a == b")
        .replace("end: round == 1", "end: total == 1")
        .replace("when: not", "when: round == 0 and not")
    )
    found = worth(text)
    assert (found.value, found.unended) == (Fraction(1, 2), {"stuck": Fraction(1, 2)})


def test_a_player_alone_may_loop_but_not_gain_by_stalling():
    text = MONTY.replace("actions:", "actions:\n  wait: {when: opened > 0, do: pass}")
    assert worth(text).value == Fraction(2, 3)
    assert "Stalling would pay" in worth(text.replace("odds: chosen == car", "mean: -car")).note


@pytest.mark.parametrize(
    ("text", "value", "chances"),
    [
        # Any one throw could be matched for ever, so only a mix is sure to end.
        (orders("0..2", f"(a != b) * (1 + ({BEATS}))", again="a == b"), 1, {0, Fraction(1, 3), 1}),
        # Hide or run: 2 is as likely as Ann cares to make it, and never sure.
        (orders("0..1", "(a + b > 0) * (2 - a * b)", again="a + b == 0"), 1, {0, 1}),
        (orders("0..1", "b", again="b == 0"), None, None),
    ],
    ids=["mixing", "only in the limit", "held for ever"],
)
def test_a_round_that_is_played_again_is_certain_to_end_unless_the_other_side_can_keep_it_going(text, value, chances):
    rulebook, budget = load_text(text), Budget()
    (subgames,) = of_claim(rulebook, rulebook.claims["worth"], {}, budget).solver.trees(budget)
    worth, plans = certainty(subgames, budget)
    assert worth == value
    assert value is None or {0, *(chance for plan in plans.values() for chance in plan)} == chances


@pytest.mark.parametrize("seed", seeds(3)[1:])
def test_a_secret_that_never_changes_leaves_the_best_play_of_a_game_with_loops_as_it_is(seed):
    def answers(**more):
        rulebook = drawn_game(Random(seed), loops=True, dice=True, **more)
        found = best(rulebook, score=rulebook.claims["value"].subject.place.quote, player="Red")
        return {name: (each.verdict, each.value) for name, each in found.answers.items()}

    assert answers(more="hidden: {total: {seen_by: []}}") == answers()


def test_questions_that_have_no_value():
    three = orders("1..2", MORRA, by="s").replace("[Ann, Bob]", "[Ann, Bob, Cy]")
    assert (found := worth(three)).verdict == "undefined" and "ruleproof balance" in found.note
    assert "who goes first" in worth(orders("1..2", MORRA, by="s").replace("secret: [n]", "secret: []")).note
    leaky = orders("1..2", MORRA, by="s").replace("seen_by: p}", "seen_by: Side}")
    assert "who goes first" in worth(leaky).note
    peeking = worth(orders("1..2", MORRA).replace("when: not", "when: n >= a and not"))
    assert peeking.verdict == "undefined" and peeking.witness.twin and "cannot see" in peeking.note
    found = best(load_text(three), score="total", player="Ann")
    assert (found.highest.value, found.mean.verdict, found.certain.verdict) == (3, "undefined", "undefined")


def test_a_third_side_is_found_by_play_where_listing_is_far_from_it():
    text = """
    sets: {Side: [Ann, Bob, Cy]}
    state: {"mark[1..9]": 0..9 = 0, turn: 1..10 = 1}
    hidden: {mark: {seen_by: []}}
    actions:
      write:
        by: Cy if turn == 9 else Ann if turn % 2 else Bob
        pick: {n: 0..9}
        secret: [n]
        do: ["mark[turn] = n", turn += 1]
    end: turn == 10
    claims: {worth: {mean: "mark[9]", player: Ann}}
    """
    assert "Ann, Bob and Cy all decide" in worth(text, Tuning(before_bounds=0, question_turn=20_000)).note


# Ann hides a bit once. Bob may guess it, or wait as often as he likes, and each time she escapes on a coin.
ENDLESS = """
sets: {Side: [Ann, Bob]}
state: {bit: 0..1 = 0, step: 0..2 = 0, escaped: bool = false}
hidden: {bit: {seen_by: Ann}}
actions:
  hide: {by: Ann, when: step == 0, pick: {n: 0..1}, secret: [n], do: [bit = n, step = 1]}
  guess: {by: Bob, when: step == 1, pick: {n: 0..1}, do: [escaped = n != bit, step = 2]}
  wait: {by: Bob, when: step == 1, roll: {r: d2}, secret: [r], do: [escaped = r == 1, step = 3 - r]}
end: step == 2
claims:
  worth: {odds: escaped, player: Ann}
"""


def test_a_tree_without_end_is_cut_short_for_bounds():
    assert worth(ENDLESS, Tuning(before_bounds=0, question_turn=20_000)).value == Fraction(1, 2)


def test_a_game_that_is_too_large_gets_sound_bounds_and_no_value():
    rulebook, budget = (
        ruleproof.load(GAMES / "liars-dice.yaml"),
        Budget(memory="20MB", tuning=Tuning(question_turn=20_000)),
    )
    found = answer_all([(rulebook, rulebook.claims["first-player"])], Session(), budget)["first-player"]
    assert found.verdict == "unknown" and "memory" in found.note.lower()
    assert -1 <= found.low <= Fraction(-7, 258) <= found.high <= 1
