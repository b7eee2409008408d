"""An expansion seen as a set, against the same expansion played step by step."""

import os
from collections import Counter

import pytest
from expansion_helpers import (
    Steps,
    as_if_large,
    assert_views_agree,
    at_worst,
    on_average,
    plan_at_once,
    small_game,
)

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.position import Position
from ruleproof.model.source import RulebookError
from ruleproof.model.tuning import Tuning
from ruleproof.queries.best import run as best_query
from ruleproof.queries.check.run import ask, check
from ruleproof.solver.engines.expansion.and_or import Aim, AndOrSearch
from ruleproof.solver.engines.expansion.bounds import lagrangian
from ruleproof.solver.engines.expansion.bounds.tally_bound import TallyBound
from ruleproof.solver.engines.expansion.planner import Planner

SEEDS = int(os.environ.get("RULEPROOF_SEEDS", 14))
ROAD = """
format: 1
title: A road
sets: {Space: [A, B, C, D]}
tables:
  worth[Space]: {rows: {A: 0, B: 1, C: 2, D: 6}}
board: {spaces: Space, borders: [[A, B], [A, C], [B, D]]}
state:
  held[s in Space]: bool = s == A
  left: 0..3 = 3
  done: bool = false
  alarm: bool = false
define:
  score: sum(worth[s] for s in Space if held[s])
expansions:
  march:
    taken: held
    pieces: left
    stop: done
    roll: {die: d2}
    do: |
      held[target] = die == 2
      left -= die == 1
end: done
"""


def road(old="", new=""):
    assert old in ROAD
    return load_text(ROAD.replace(old, new) if old else ROAD)


def engine_for(rulebook):
    return Planner(rulebook, {}, rulebook.source.expression("score", ""), Budget.after(600))


def test_small_expansions_are_solved_exactly():
    for seed in range(SEEDS):
        proved = assert_views_agree(small_game(seed), {}, "held")
        assert all(is_proved for answer, is_proved in proved.items() if answer != "highest"), seed


def test_a_score_may_ask_whether_spaces_are_connected():
    rulebook = road("if held[s])", "if held[s]) + 7 * connected(s for s in Space if held[s] and s != A)")
    assert all(assert_views_agree(rulebook, {}, "held").values())


def test_no_bound_is_on_the_wrong_side_where_the_turn_counts_as_large(monkeypatch):
    as_if_large(monkeypatch)
    proved = Counter()
    for seed in range(100, 100 + SEEDS):
        proved.update(assert_views_agree(small_game(seed), {}, "held"))
    assert proved["highest"] >= SEEDS / 2 and proved["certain"] >= SEEDS / 2


def aims(steps):
    """Each with the true worth of any situation."""
    highest = steps.highest_scores("held")[0]
    yield Aim(), steps.worths()
    yield Aim(is_worst=True), steps.worths(int, at_worst)
    for target in (highest, highest - 2, highest - 5):
        yield Aim(target), steps.worths(lambda score, target=target: score >= target, on_average)


def test_what_is_left_to_gain_bounds_every_situation_and_a_search_from_any_is_exact(monkeypatch):
    for seed in range(200, 200 + SEEDS * 2 // 3):
        monkeypatch.setattr(lagrangian, "_MOST_ROWS", (4, 70_000)[seed % 2])
        monkeypatch.setattr(lagrangian, "_MOST_LEVELS", (16, 2048, 2048)[seed % 3])
        rulebook, budget = small_game(seed), Budget()
        steps, view = Steps(rulebook, {}, rulebook.source.expression("score", "")), engine_for(rulebook).view
        states = [state for state in steps.situations() if not steps.game.ended(state)][:150]
        for aim, worth in aims(steps):
            search = AndOrSearch(view.mdp, aim, budget)
            truths = [(search.situation(*view.standing(steps.values(state))), worth(state)) for state in states]
            for situation, truth in truths:
                assert search.known(situation).low <= truth <= search.known(situation).high, (seed, aim)
            for situation, truth in truths[::15]:
                search.solve(situation, budget)
                assert search.policy(situation, budget, is_solved=True).worth == truth, (seed, aim)


def test_the_easier_game_bounds_the_whole_turn_after_every_sweep(monkeypatch):
    as_if_large(monkeypatch)
    exact = 0
    for seed in range(300, 300 + SEEDS):
        rulebook, budget = small_game(seed, spaces=7), Budget()
        steps, mdp = (
            Steps(rulebook, {}, rulebook.source.expression("score", "")),
            engine_for(rulebook).view.mdp,
        )
        for aim, worth in aims(steps):
            if not aim.is_worst and (aim.target is None or aim.target > mdp.score(mdp.start)):
                search, ceilings = AndOrSearch(mdp, aim, budget), TallyBound(mdp, aim.target, 99, budget)
                bounds = [search.number(bound) for bound, _ in ceilings.bounds(search.payoffs, budget)]
                assert bounds == sorted(bounds, reverse=True) and bounds[-1] >= worth(steps.game.start), (seed, aim)
                exact += bounds[-1] < worth(steps.game.start) + 1e-6
    assert exact >= SEEDS


def test_with_hardly_any_work_there_is_still_a_line_a_policy_and_a_bound():
    for seed in range(6):
        rulebook = small_game(seed)
        steps, engine = Steps(rulebook, {}, rulebook.source.expression("score", "")), engine_for(rulebook)
        scant, highest = Budget(tuning=Tuning(quick_planning=1, planning=1)), steps.highest_scores("held")[0]
        lines, certain, mean = map(next, (engine.lines(1, scant), engine.certain(scant), engine.mean(scant)))
        reach = next(engine.reach(highest, scant))
        assert not lines.proved and steps.played(lines.lines[0]) <= highest <= lines.bound
        assert certain.value <= steps.certain() <= certain.bound
        assert mean.value <= steps.mean() <= mean.bound
        assert reach.value <= steps.mean(lambda score, highest=highest: score >= highest) <= reach.bound


def test_best_gives_the_same_answers_by_either_view(monkeypatch):
    def answers():
        found = best_query.best(Position(road()), target="7", timeout=600)
        return found.highest.method, [(each.verdict, each.value) for each in found.answers.values()]

    listing, listed = answers()
    plan_at_once(monkeypatch)
    planning, planned = answers()
    assert listing != planning and listed == planned
    assert [value for _, value in planned] == [9, 0, 17 / 4, 1 / 2]


@pytest.mark.parametrize(
    ("more", "score", "verdict"),
    [
        ("actions: {wait: {do: alarm = not alarm}}", "score - 5", "undefined"),
        ("actions: {wait: {do: alarm = not alarm}}", "score", "proved"),
        ("actions: {wait: {when: left > 0, do: left -= 1}}", "score - 5", "proved"),
    ],
)
def test_no_mean_is_proved_where_stalling_would_pay(more, score, verdict, monkeypatch):
    rulebook = load_text(ROAD + more)
    listed = best_query.best(Position(rulebook), score=score, timeout=600).mean
    plan_at_once(monkeypatch)
    planned = best_query.best(Position(rulebook), score=score, timeout=600).mean
    assert listed.verdict == verdict
    assert (planned.verdict, planned.value) in ((verdict, listed.value), ("unknown", None) * (verdict != "proved"))


PLAIN = """
format: 1
title: A conquest
sets: {Land: [A, B, C, D, E], Side: [Nobody, Red, Blue]}
tables:
  worth[Land]: {rows: {A: 0, B: 1, C: 2, D: 6, E: 3}}
board: {spaces: Land, borders: [[A, B], [A, C], [B, D], [C, E], [D, E]]}
state:
  owner[s in Land]: Side = Red if s == A else Blue if worth[s] > 1 else Nobody
  troops: 0..4 = 4
  over: bool = false
define:
  score: sum(worth[s] for s in Land if owner[s] == Red)
actions:
  invade:
    pick: {into: Land, base: Land}
    when: owner[base] == Red and adjacent(base, into) and owner[into] != Red and troops > 0
    roll: {die: d6}
    do: |
      troops -= 1
      if owner[into] == Nobody or die > 2 + worth[into] // 3:
          owner[into] = Red
  rest: {do: over = true}
end: over or troops == 0
"""
ONE_PICK = [
    (", base: Land", ""),
    ("owner[base] == Red and adjacent(base, into)", "any(owner[n] == Red for n in neighbours(into))"),
]


def plain(*changes):
    text = PLAIN
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return load_text(text)


@pytest.mark.parametrize(
    "changes",
    [
        [],
        ONE_PICK,
        [(" and troops > 0", "")],
        [("adjacent(base, into)", "adjacent(into, base)")],
        [(" and adjacent(base, into)", ""), ("troops > 0", "1 <= troops and worth[into] <= worth[base] + 3")],
        [("owner[into] = Red", "owner[into] = Red\n      elif die == 2:\n          owner[into] = Nobody")],
    ],
)
def test_plain_actions_that_spread_over_a_board_are_recognised(changes):
    proved = assert_views_agree(plain(*changes), {}, "owner")
    assert all(is_proved for answer, is_proved in proved.items() if answer != "highest")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([("{do: over = true}", "{when: troops < 3, do: over = true}")], "0 actions spread"),
        ([("owner[base] == Red", "owner[base] == Blue")], "0 actions spread"),
        ([("owner[base] == Red", "worth[into] < 6 and owner[base] == Red")], "0 actions spread"),
        ([("troops > 0", "troops > 0 and troops != 2")], "reads troops"),
        ([("troops > 0", "troops > 0 and 6 // (worth[into] - 6) < 9")], "can be a fault"),
        (
            [
                ("troops > 0", "troops > 0 and owner[E] == Blue"),
                ("owner[into] = Red", "owner[into] = Red if die > 4 else Nobody"),
            ],
            "can change hands",
        ),
    ],
)
def test_plain_actions_that_only_look_like_that_are_refused(changes, reason):
    with pytest.raises(Unfinished, match=reason):
        engine_for(plain(*changes))


def test_best_plans_for_plain_actions(monkeypatch):
    listed = best_query.best(Position(plain(*ONE_PICK)), target="9", timeout=600)
    plan_at_once(monkeypatch)
    planned = best_query.best(Position(plain(*ONE_PICK)), target="9", timeout=600)
    assert listed.target.method != planned.target.method
    assert [each.value for each in listed.answers.values()] == [each.value for each in planned.answers.values()]


def test_a_step_needs_a_border_a_taken_origin_and_its_cost():
    rulebook = road(ROAD[ROAD.index("    roll:") : ROAD.index("end:")], "    cost: 1 + (target == D)\n")
    assert ask(rulebook, {"values": "score"}).value == (0, 1, 2, 3, 7)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("left -= die == 1", "left -= die == 1\n      alarm = true", "assigns alarm"),
        ("left -= die == 1", "held[origin] = die == 2", r"assigns held\[origin\]"),
        ("left -= die == 1", "left -= 2 * (die == 1)", "lose more than it costs"),
        ("die == 2", "die >= left", "reads left"),
        ("if held[s])", "if held[s]) + left", "the score reads left"),
        ("end: done", "end: done or held[D]", "`end` reads held"),
        ("end: done", "end: done or left == 1", "still pieces to spend"),
        ("end: done", "end: done and left == 0", "does not end when it stops"),
        ("end: done", "end: done\nactions: {muster: {when: left == 0, do: left = 1}}", "the action muster"),
        ("end: done", "end: done\ntriggers: {t: {when: 'held[B] and not alarm', do: alarm = true}}", "the trigger t"),
    ],
)
def test_where_order_matters_the_set_view_is_refused_with_the_reason(old, new, reason):
    with pytest.raises(Unfinished, match=reason):
        engine_for(road(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("taken: held", "taken: hold", "should name state"),
        ("taken: held", "taken: left", "should name state of the form"),
        ("    stop: done\n", "", "stop"),
        ("board: {spaces: Space, borders: [[A, B], [A, C], [B, D]]}\n", "", "needs a `board`"),
        ("end: done", "end: done\nactions: {stop-march: {do: done = true}}", "which an action already has"),
    ],
)
def test_a_slip_in_an_expansion_is_named(old, new, message):
    with pytest.raises(RulebookError, match=message):
        road(old, new)


@pytest.mark.parametrize(
    ("new", "codes"),
    [
        ("end: done", set()),
        ("end: done and left == 0", {"stuck"}),
        ("end: done\ntriggers: {again: {when: done, do: done = false}}", {"endless"}),
    ],
)
def test_stopping_rules_out_lock_ups_only_where_it_ends_play(new, codes):
    result = check(road("end: done", new), timeout=600)
    assert not result.unchecked and {each.code for each in result.findings} & {"stuck", "endless"} == codes
