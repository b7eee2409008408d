"""In `diff`, `mend`, `why`, `combos` and `report`, no part starves another, and the clock only stops the work."""

import time
from dataclasses import fields
from itertools import count
from types import SimpleNamespace

import pytest
from text_helpers import book

import ruleproof
from ruleproof.model import limits
from ruleproof.model.tuning import Tuning
from ruleproof.queries.check.overview import overview
from ruleproof.queries.claims.answer import ClaimSearch
from ruleproof.queries.mend import run as mending
from ruleproof.report.check.combos import combos_json
from ruleproof.report.check.summary import check_json
from ruleproof.report.check.why import why_json
from ruleproof.report.diff import diff_json
from ruleproof.report.mend import mend_json, mend_lines
from ruleproof.solver.engines.static.search import Static

PACK = """
sets: {Item: [Axe, Rope, Tent, Lamp]}
tables: {"weight[Item]": {rows: {Axe: 3, Rope: 2, Tent: 4, Lamp: 2}}}
choices: {"packed[Item]": bool}
define: {load: "sum(weight[i] for i in Item if packed[i])"}
rules: {carry: {require: load <= 6}, dark: {when: "packed[Tent]", require: "not packed[Rope]"}}
claims: {top: {max: load, expect: 6}, both: {possible: "packed[Axe] and packed[Tent]"}}
"""
WALK = """
tables: {"stride[1..3]": {rows: {1: 2, 2: 2, 3: 2}}}
state: {at: 0..40 = 0, turn: 1..4 = 1, rested: bool = false}
actions:
  step: {when: turn < 4, roll: {d: d2}, do: "at += stride[turn] * d\\nturn += 1"}
  rest: {when: at == 1, do: rested = true}
end: turn == 4
claims: {far: {max: at}, least: {min: at, at: end, expect: 6}}
"""


def diffed(text, old, new):
    return lambda timeout: diff_json(ruleproof.diff(book(text), book(text.replace(old, new)), timeout=timeout))


def mended(text, vary, until):
    return lambda timeout: mend_json(ruleproof.mend(book(text), vary=vary, until=until, timeout=timeout))


def reported(timeout):
    found = overview(book(PACK), timeout=timeout)
    return {**check_json(found.result), **combos_json(*found.combos)}


def drops(result):
    return result["rules"], result["minimal"], [each["rules"] for each in result["drops"]], result["all_drops"]


def edits(result):
    return result["verdict"], len(result["edits"]), result["size"], result["unsettled_claims"]


def verdicts(result):
    return [(each["verdict"], [one["kind"] for one in each["differences"]]) for each in result["comparisons"]]


def listed(result):
    return result["count"], len(result["impossible"]), result["unfinished"]


# Each command, the gist of its result, and what that is by hand.
COMMANDS = {
    "diff": (diffed(PACK, "<= 6", "<= 7"), verdicts, [("different", ["setup"])]),
    "diff, in play": (diffed(WALK, "* d", "* d + (at == 8)"), verdicts, [("different", ["state"])]),
    "diff, the same": (diffed(WALK, "* d", "* d + (at == 7)"), verdicts, [("same", [])]),
    "mend": (mended(PACK, "weight", "both"), edits, ("minimal", 1, 1, [])),
    "mend, in play": (mended(WALK, "stride=1..3", "possible: rested"), edits, ("minimal", 2, 2, [])),
    "why": (
        lambda timeout: why_json(ruleproof.why(book(PACK), "load == 7", timeout=timeout)),
        drops,
        (["carry"], True, [["carry"]], True),
    ),
    "why, in play": (
        lambda timeout: why_json(ruleproof.why(book(WALK), "rested", timeout=timeout)),
        drops,
        (["rest"], True, [["rest"]], True),
    ),
    "combos": (
        lambda timeout: combos_json(ruleproof.combos(book(PACK), "packed", timeout=timeout)),
        listed,
        (9, 3, []),
    ),
    "report": (reported, listed, (9, 2, ["legal", "impossible"])),
}


def set_clock(monkeypatch, clock):
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=clock))


def shorten_turns(monkeypatch):
    short = {each.name: 300 for each in fields(Tuning) if each.name.endswith(("_turn", "head_start", "lesson", "look"))}
    monkeypatch.setattr(limits, "Tuning", lambda: Tuning(**short))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_slower_clock_changes_nothing_and_shorter_turns_no_answer(name, monkeypatch):
    command, gist, expected = COMMANDS[name]
    usual = command(3000)
    assert gist(usual) == expected
    set_clock(monkeypatch, lambda: 3 * time.monotonic())
    assert command(9000) == usual
    shorten_turns(monkeypatch)
    assert gist(command(9000)) == expected


@pytest.fixture
def ticks(monkeypatch):
    """A second passes with each look at the clock."""
    looks = count()
    set_clock(monkeypatch, looks.__next__)
    shorten_turns(monkeypatch)
    return looks


def endless(budget):
    while True:
        budget.spend(100)


def make_hard(monkeypatch, is_hard):
    """Some claims can never be answered."""
    plain = ClaimSearch.advance
    monkeypatch.setattr(ClaimSearch, "advance", lambda s, b: endless(b) if is_hard(s.inquiry) else plain(s, b))


def test_why_uses_its_time_and_a_hard_set_of_rules_starves_no_other(ticks):
    # Squaring never gives 5 modulo this prime, which no engine can see.
    text = """
    state: {x: 0..1000000006 = 2, open: bool = false}
    actions:
      square: {when: open, do: x = x * x % 1000000007}
      jump: {when: open, do: x = 5}
    """.replace("\n    ", "\n")
    result = ruleproof.why(book(text), "x == 5", timeout=15_000)
    assert next(ticks) >= 15_000
    assert [[each.id for each in drop.rules] for drop in result.drops] == [["jump"]]
    assert (result.all_drops, result.status()) == (False, 3) and "time ran out" in result.note


def test_a_hard_count_starves_neither_the_lists_nor_the_check(ticks, monkeypatch):
    monkeypatch.setattr(Static, "count", lambda *arguments: endless(arguments[-1]))
    found = overview(book(PACK), timeout=50_000)
    assert next(ticks) >= 50_000
    assert (found.combos[0].count, len(found.combos[0].impossible)) == (None, 2)
    assert [each.value for each in found.result.claims] == [6, False]


def test_a_hard_check_starves_neither_the_other_nor_the_comparison(ticks, monkeypatch):
    make_hard(monkeypatch, lambda inquiry: "carry" in inquiry.rulebook.rules)
    result = ruleproof.diff(book(PACK), book(PACK.replace("carry: {require: load <= 6}, ", "")), timeout=50_000)
    assert (result.verdict, result.after.claims[0].value, result.unsettled_claims) == ("different", 9, ("top", "both"))


def test_a_change_that_cannot_be_judged_starves_no_other(ticks, monkeypatch):
    make_hard(monkeypatch, lambda inquiry: inquiry.rulebook.tables["weight"].get(("Axe",)) == 2)
    result = ruleproof.mend(book(PACK), vary="weight[Axe]", until="both", release="top", timeout=50_000)
    assert (result.verdict, [each.after for each in result.edits], result.status()) == ("found", [1], 3)
    assert next(ticks) >= 50_000


def test_a_claim_that_is_slow_to_answer_is_still_kept(ticks, monkeypatch):
    plain, found, sequel = ClaimSearch.advance, [], mending._Sequel
    monkeypatch.setattr(mending, "_Sequel", lambda *arguments: found.append(arguments[1]) or sequel(*arguments))
    is_early = lambda search: search.inquiry.claim.id == "least" and not found  # noqa: E731
    monkeypatch.setattr(ClaimSearch, "advance", lambda s, b: endless(b) if is_early(s) else plain(s, b))
    result = ruleproof.mend(book(WALK), vary="stride=0..5", until="possible: at == 7", timeout=10**9)
    assert (len(found[0].edits), len(result.edits), result.verdict, result.unsettled_claims) == (1, 2, "minimal", ())


def test_a_mend_is_not_lost_when_time_runs_out_for_confirming_it(monkeypatch):
    now, sequel = [0], mending._Sequel
    set_clock(monkeypatch, lambda: now[-1])
    monkeypatch.setattr(mending, "_Sequel", lambda *arguments: now.append(10**6) or sequel(*arguments))
    result = ruleproof.mend(book(PACK), vary="weight[Axe]", until="both", release="top", timeout=600)
    assert (result.verdict, [each.after for each in result.edits], result.engines) == ("minimal", [2], ("z3",))
    said = " ".join(" ".join(map(str, mend_lines(result))).split())
    assert "time ran out for a second opinion" in said and "top: it is not known whether it moved" in said
