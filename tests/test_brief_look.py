"""With no time limit given, a vast game gets a brief search for findings, and says so."""

from dataclasses import replace

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.queries.check.run import check
from ruleproof.queries.common.results import Unchecked
from ruleproof.queries.common.schedule import Allowance
from ruleproof.queries.findings import play as play_findings, survey
from ruleproof.report.check import check_lines

GAME = """
format: 1
sets: {{Lamp: 1..{lamps}}}
state:
  lit[Lamp]: bool = false
actions:
  light: {{when: "not lit[1]", do: "lit[1] = true"}}
end: lit[1]
claims:
  lights: {{possible: "lit[1]"}}
"""


def searched(monkeypatch, lamps, **limit):
    """The result, and the seconds given at each try to a search that never finishes."""
    turns = []

    def hopeless(rulebook, play, budget):
        turns.append(budget.left)
        raise Unfinished("time ran out")

    monkeypatch.setattr(play_findings, "endless", hopeless)
    result = check(load_text(GAME.format(lamps=lamps)), **limit)
    assert result.claims[0].verdict == "holds"
    return next(each for each in result.unchecked if each.codes == ("endless",)), turns


def test_a_vast_game_gets_one_brief_look(monkeypatch):
    unchecked, turns = searched(monkeypatch, survey.VAST + 1)
    assert len(turns) == 1
    assert turns[0] <= survey.BRIEF_LOOK
    assert "--timeout" in unchecked.reason


def test_a_smaller_game_or_a_given_limit_keeps_the_full_time(monkeypatch):
    for unchecked, turns in (searched(monkeypatch, survey.VAST), searched(monkeypatch, survey.VAST + 1, timeout=600)):
        assert len(turns) == 2
        assert unchecked.reason == "time ran out"


def test_searches_that_stopped_for_one_reason_are_told_together():
    stopped = [Unchecked(what=what, codes=(), reason="time ran out") for what in ("lock-ups", "loops")]
    stopped.append(Unchecked(what="gaps", codes=(), reason="time ran out", scene="final"))
    game = load_text(GAME.format(lamps=1))
    lines = check_lines(
        replace(check(game), unchecked=tuple(stopped)), game, surveyed=True, in_full=False, strict=False
    )
    told = [line for line in lines if "time ran out" in line]
    assert told == ["  lock-ups; loops: time ran out", "  gaps in final: time ran out"]


def test_rules_that_contradict_are_found_in_a_vast_game():
    rules = "choices: {n: 1..2}\nrules: {high: {require: n > 1}, low: {require: n < 2}}"
    findings = check(load_text(GAME.format(lamps=survey.VAST + 1) + rules)).findings
    assert [(each.code, each.rules) for each in findings] == [("contradiction", ("high", "low"))]


def test_a_quick_search_leaves_its_share_to_the_rest():
    allowance = Allowance(1000)
    allowance.admit()
    allowance.admit()
    with allowance.turn(Budget.after(5000)) as first:
        assert 400 < first.left <= 500
    with allowance.turn(Budget.after(5000)) as second:
        assert 900 < second.left <= 1000
