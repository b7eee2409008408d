"""`best`, `odds` and `mean` on counted work: turns and the clock change no answer, and the referee checks a sample."""

import time
from fractions import Fraction
from itertools import pairwise
from types import SimpleNamespace

import pytest
from expansion_helpers import as_if_large, plan_at_once, small_game
from gmpy2 import mpq
from text_helpers import book

import ruleproof
from ruleproof.executor.game import Game
from ruleproof.model import limits
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.position import Position
from ruleproof.model.source import InternalError
from ruleproof.model.tuning import Tuning
from ruleproof.queries.best.run import best_by
from ruleproof.queries.claims.odds import expectation
from ruleproof.report.best import best_json, best_lines
from ruleproof.solver.engines.stochastic import strategy
from ruleproof.solver.engines.stochastic.bounds import Between

SHORT_TURNS = Tuning(question_turn=200, engine_turn=100, quick_planning=300, planning=1500, before_planning=0)
# Each of 60 tosses of a coin wins a point, or is given up for a sure third of one.
TOSSES = book("""
state: {left: 0..60 = 60, score: 0..180 = 0}
actions:
  toss: {roll: {coin: 0..1}, do: [score += 3 * coin, left -= 1]}
  pass: {do: [score += 1, left -= 1]}
end: left == 0
claims: {mean: {mean: score}}
""")
RUIN = book("""
state: {purse: 0..40 = 10}
actions: {bet: {roll: {coin: 0..1}, do: purse += 2 * coin - 1}}
end: purse == 0 or purse == 40
claims: {rich: {odds: purse == 40}}
""")


def in_turns(rulebook, claim, work):
    """The bounds after each turn, and the answer."""
    budget, kept, bounds = Budget(tuning=SHORT_TURNS), {}, []
    while True:
        try:
            with budget.turn(work):
                return bounds, expectation(rulebook, rulebook.claims[claim], budget, kept), budget.spent
        except Between as between:
            bounds.append((between.low, between.high))
        except Unfinished:
            assert not bounds


@pytest.mark.parametrize(("rulebook", "claim", "value"), [(TOSSES, "mean", 90), (RUIN, "rich", Fraction(1, 4))])
def test_short_turns_lose_little_work_and_their_bounds_only_tighten(rulebook, claim, value):
    bounds, found, spent = in_turns(rulebook, claim, 100)
    assert found.value == value and found.audited
    assert bounds and all(low <= value <= high for low, high in bounds)
    assert all(a[0] <= b[0] and b[1] <= a[1] for a, b in pairwise(bounds))
    expectation(rulebook, rulebook.claims[claim], at_once := Budget())
    assert spent < 1.5 * at_once.spent


def test_a_run_that_the_clock_stops_has_bounds_from_before(monkeypatch):
    rulebook = book("""
state: {n: 0..1000000 = 0, won: bool = false}
actions: {go: {roll: {coin: 0..1}, do: [n += 1, won = coin == 1]}}
end: won or n == 1000000
claims: {wins: {odds: won}}
""")
    budget = Budget(300_000)
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: budget.spent))
    with pytest.raises(Between) as raised:
        expectation(rulebook, rulebook.claims["wins"], budget)
    assert Fraction(999, 1000) < raised.value.low < raised.value.high == 1


@pytest.mark.parametrize("large_expansion", [False, True])
def test_a_clock_three_times_slower_gives_the_very_same(large_expansion, monkeypatch):
    plan_at_once(monkeypatch)
    as_if_large(monkeypatch)
    position = Position(small_game(101) if large_expansion else TOSSES)

    def run(seconds):
        budget = Budget.after(seconds, SHORT_TURNS)
        return best_json(best_by(budget, position, 2, target="4")), budget.spent

    usual = run(600)
    assert "unknown" not in {usual[0][name]["verdict"] for name in ("certain", "mean", "target")}
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: 3 * time.monotonic()))
    assert run(1800) == usual


def test_short_turns_give_the_planner_the_same_answers(monkeypatch):
    plan_at_once(monkeypatch)
    as_if_large(monkeypatch)
    for seed in range(100, 104):
        short, long = (best_by(Budget(tuning=each), Position(small_game(seed))) for each in (SHORT_TURNS, Tuning()))
        assert [each.value for each in short.answers.values()] == [each.value for each in long.answers.values()]


def test_seeded_play_gives_a_line_from_the_position_in_a_game_that_cannot_be_listed(monkeypatch):
    rulebook = book("""
choices: {bonus: 0..999}
state: {left: 0..60 = 60, score: 0..1179 = bonus}
actions: {toss: {roll: {coin: 0..1}, do: [score += 3 * coin, left -= 1]}}
end: left == 0
""")
    budget = Budget(100_000, Tuning(engine_turn=50_000), 24_000)
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: budget.spent))
    highest = best_by(budget, Position(rulebook, {("bonus", ()): 7})).highest
    assert 7 + 90 < highest.lines[0].score == highest.value <= 7 + 180 <= highest.bound


def test_best_says_what_the_referee_replayed():
    found = ruleproof.best(RUIN, score="purse", timeout=600)
    assert best_json(found)["mean"]["audited"] == 41
    assert "The referee replayed 41 situations, with every move and every roll." in best_lines(found)


@pytest.mark.parametrize("planned", [False, True])
def test_the_referee_sees_an_executor_that_weighs_rolls_wrongly(planned, monkeypatch):
    def loaded(self, state, option):
        (result, weight, faces), *others = outcomes(self, state, option)
        return [(result, weight + 1, faces), *others]

    outcomes = Game.unsettled_outcomes
    monkeypatch.setattr(Game, "unsettled_outcomes", loaded)
    plan_at_once(monkeypatch)
    with pytest.raises(InternalError, match="referee and the executor disagree"):
        ruleproof.best(small_game(101) if planned else TOSSES, timeout=600)


def test_a_wrong_worth_does_not_meet_the_bellman_equation(monkeypatch):
    mean = strategy.Solution.mean
    monkeypatch.setattr(strategy.Solution, "mean", lambda *arguments: mean(*arguments) + mpq(1, 10**30))
    with pytest.raises(InternalError, match="best move"):
        expectation(TOSSES, TOSSES.claims["mean"], Budget())


def test_the_solvers_keep_to_the_choices_and_the_fallen_dice_of_the_position():
    rulebook = book("""
choices: {bonus: 0..9, stride: 1..3}
dice: {wind: d6, tide: d4}
state: {left: 0..2 = 2, score: 0..99 = bonus + wind + tide}
actions: {go: {do: [score += stride, left -= 1]}}
end: left == 0
""")
    highest = ruleproof.best(Position(rulebook, {("bonus", ()): 7, ("wind", ()): 2}), timeout=600, memory=1).highest
    assert (highest.verdict, highest.value, highest.lines[0].chance) == ("proved", 7 + 2 + 4 + 2 * 3, Fraction(1, 4))


def test_what_the_planner_cannot_answer_is_left_to_listing(monkeypatch):
    rulebook, target = small_game(101), "score > 3 and score < 9"
    listed = ruleproof.best(rulebook, target=target, timeout=600).target
    plan_at_once(monkeypatch)
    assert listed.verdict == "proved" and ruleproof.best(rulebook, target=target, timeout=600).target == listed
