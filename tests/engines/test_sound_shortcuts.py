"""Rulebooks that break what some shortcut takes for granted. Each expected value is worked out by hand."""

import pytest
from expansion_helpers import plan_at_once

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.position import Position
from ruleproof.queries.best.run import best
from ruleproof.solver.auto import Auto
from ruleproof.solver.in_play import InPlay

PATIENCE = 600
UNDEFINED_RULE = "choices: {x: 0..3}\nrules: {r: {require: 6 // (3 - x) > 0}}\n"
FAULTY_SETUPS = [  # x = 3 is a fault, and 2 is the best of the rest
    UNDEFINED_RULE + "define: {score: x}",
    UNDEFINED_RULE
    + "state: {score: 0..3 = 0, over: bool = false}\nactions: {go: {do: [score = x, over = true]}}\nend: over",
    "choices: {x: 0..3}\nstate: {score: 0..2 = x}",
    "choices: {x: 0..3}\nstate: {score: 0..2 = 0}\ntriggers: {pay: {when: score != x, do: score = x}}",
]
MARCH = """
sets: {Space: [a, b, c], Side: [Red, Blue]}
board: {spaces: Space, borders: [[a, b], [b, c]]}
state: {"held[s in Space]": bool = s == a, left: 0..2 = 2, done: bool = false, forts: 0..1 = 0}
define: {score: "sum(held[s] for s in Space)"}
expansions: {march: {taken: held, pieces: left, stop: done, by: Red}}
end: done
"""


def book(text):
    return load_text(f"format: 1\ntitle: Test\n{text}")


def answers(start, **question):
    return [(each.verdict, each.value) for each in best(start, timeout=PATIENCE, **question).answers.values()]


@pytest.mark.parametrize("text", FAULTY_SETUPS)
def test_best_does_not_drop_choices_that_are_a_fault(text):
    assert answers(book(text)) == [("undefined", None)] * 3
    assert answers(book(text), given="x < 3") == [("proved", 2)] * 3
    known = "\nknown: {u: {code: undefined, reason: Meant}, o: {code: out-of-range, reason: Meant}}"
    found = best(book(text + known), timeout=PATIENCE)
    assert (found.highest.verdict, found.highest.value) == ("proved", 2)
    assert "despite" in found.notes[0]


def test_best_minds_only_the_faults_of_its_own_position():
    rulebook = book("choices: {x: 0..1}\ndice: {die: d3}\nstate: {score: 0..3 = x + die}")
    assert answers(Position(rulebook, {("die", ()): 2})) == [("proved", 3)] * 3
    assert answers(Position(rulebook, {("die", ()): 3})) == [("undefined", None)] * 3


def test_best_proves_nothing_while_its_search_for_faults_is_unfinished(monkeypatch):
    def give_up(*_):
        raise Unfinished("time ran out")

    monkeypatch.setattr(Auto, "faults", give_up)
    assert answers(book(FAULTY_SETUPS[0])) == [("unknown", 2)] * 3


@pytest.mark.parametrize("hidden", ["", "hidden: {die: {seen_by: []}}"])
def test_a_score_that_is_undefined_leaves_no_target_either(hidden):
    rulebook = book(
        "sets: {Side: [Red]}\ndice: {die: d2}\nstate: {over: bool = false}\ndefine: {score: 2 // (die - 1)}\n"
        "actions: {go: {by: Red, do: over = true}}\nend: over\n" + hidden
    )
    assert answers(rulebook, player="Red", target="die == 2") == [("undefined", None)] * 4


def test_best_refuses_a_given_that_is_undefined():
    found = answers(book("choices: {x: 0..3}\ndefine: {score: x}"), given="6 // x > 2", target="1")
    assert found == [("undefined", None)] * 4


@pytest.mark.parametrize(("most", "highest"), [(2, ("undefined", None)), (3, ("proved", 3))])
def test_best_looks_for_faults_beyond_where_both_sides_can_move(most, highest):
    rulebook = book(
        f"sets: {{Side: [Red, Blue]}}\nstate: {{score: 0..{most} = 0}}\nend: score >= 2\n"
        "actions: {walk: {by: Red, do: score += 1}, run: {by: Blue, do: score += 2}}"
    )
    assert answers(rulebook, player="Red") == [highest, ("undefined", None), ("undefined", None)]


@pytest.fixture
def as_if_large(monkeypatch):
    plan_at_once(monkeypatch)


@pytest.mark.parametrize(("player", "certain"), [("Red", 3), ("Blue", 1)])
def test_an_opponents_expansion_is_not_planned_for_the_player(as_if_large, player, certain):
    assert answers(book(MARCH), player=player) == [("proved", 3), ("proved", certain), ("proved", certain)]


def test_a_fault_that_was_met_before_the_planner_took_over_still_counts(as_if_large):
    rulebook = book(MARCH + "actions: {build: {by: Red, do: forts += 1}}")
    assert answers(rulebook, player="Red") == [("undefined", None)] * 3


@pytest.mark.parametrize(
    "build",
    [
        "{when: 'held[c]', do: forts += 2",
        "{when: 'held[c]', do: left -= 1",
        "{when: 'held[c] and 1 // forts > 0', do: forts = 0",
    ],
)
def test_a_fault_of_an_action_that_the_planner_never_plays_counts(as_if_large, build):
    rulebook = book(MARCH + f"actions: {{build: {build}, by: Red}}}}")
    assert answers(rulebook, player="Red") == [("undefined", None)] * 3


def test_the_planner_answers_where_such_a_fault_cannot_be_reached(as_if_large):
    rulebook = book(MARCH + "actions: {build: {by: Red, when: left == 2, do: [forts += 1, left -= 1]}}")
    assert answers(rulebook, player="Red") == [("proved", 3)] * 3


@pytest.mark.parametrize(("do", "is_said"), [("forts += 1", True), ("forts = 1", False)])
def test_best_says_so_where_a_fault_may_lie_beyond_its_search(as_if_large, do, is_said, monkeypatch):
    def out_of_work(*_):
        raise Unfinished("time ran out")

    monkeypatch.setattr(Auto, "faults", out_of_work)
    rulebook = book(MARCH + f"actions: {{build: {{by: Red, when: 'held[c]', do: {do}}}}}")
    assumed = best(rulebook, player="Red", timeout=PATIENCE).assumptions
    assert any("no fault lies" in each for each in assumed) == is_said


def test_the_planner_leaves_a_game_whose_end_a_debt_prevents(as_if_large):
    text = MARCH.replace("left: 0..2", "left: -1..2").replace("end: done", "end: done and left >= 0")
    rulebook = book(text + "actions: {borrow: {by: Red, when: left == 0 and not done, do: left -= 1}}")
    found = best(rulebook, player="Red", score="score - 9", timeout=PATIENCE)
    assert (found.highest.value, found.mean.value) == (-6, 0)  # play that is stuck counts 0


def test_slices_that_keep_other_outcomes_are_kept_apart():
    rulebook = book(
        "state: {gold: 0..1 = 0, spare: bool = false}\noutcomes: {winner: {type: 0..1, default: gold}}\n"
        "actions: {earn: {do: gold = 1}}"
    )
    play = InPlay(rulebook, "auto")
    for text in ("gold == 1", "winner == 1"):
        condition = rulebook.source.expression(text, "claim")
        assert play.sliced.find(condition, Budget.after(PATIENCE)).value is not None
