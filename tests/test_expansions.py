"""An expansion seen as a set, against the same expansion played step by step."""

from collections import Counter

import pytest
from expansion_helpers import Steps, assert_views_agree, last, plan_at_once, small_game

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.position import Position
from ruleproof.model.source import RulebookError
from ruleproof.queries.best import run as best_query
from ruleproof.queries.check.run import ask, check
from ruleproof.solver.engines.expansion import exact
from ruleproof.solver.engines.expansion.planner import Planner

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


def test_small_campaigns_are_solved_exactly():
    for seed in range(14):
        proved = assert_views_agree(small_game(seed), {}, "held")
        assert all(is_proved for answer, is_proved in proved.items() if answer != "highest"), seed


def test_a_score_may_ask_whether_spaces_are_connected():
    rulebook = road("if held[s])", "if held[s]) + 7 * connected(s for s in Space if held[s] and s != A)")
    assert all(assert_views_agree(rulebook, {}, "held").values())


def test_no_bound_is_on_the_wrong_side_where_the_campaign_counts_as_large(monkeypatch):
    monkeypatch.setattr(exact, "MOST_SETS", 0)
    proved = Counter()
    for seed in range(100, 130):
        proved.update(assert_views_agree(small_game(seed), {}, "held"))
    assert proved["highest"] >= 15 and proved["certain"] >= 15


def test_with_no_time_at_all_there_is_still_a_line_a_policy_and_a_bound():
    for seed in range(6):
        rulebook = small_game(seed)
        steps, engine = Steps(rulebook, {}, rulebook.source.expression("score", "")), engine_for(rulebook)
        never, highest = Budget.after(0), steps.highest_scores("held")[0]
        lines, certain, mean = map(last, (engine.lines(1, never), engine.certain(never), engine.mean(never)))
        reach = last(engine.reach(highest, never))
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
