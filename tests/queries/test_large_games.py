"""Games that are far too large to list. Each expected value is worked out by hand in its comment or its claim."""

from pathlib import Path

import pytest
from game_generator import GameWriter, seeds

from ruleproof.formats.load import load, load_text
from ruleproof.model.expressions import Defined, all_of
from ruleproof.model.limits import Budget
from ruleproof.queries.check.run import check
from ruleproof.queries.claims.readings import with_open_readings
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.symbolic.search import Symbolic
from ruleproof.solver.in_play import InPlay

PATIENCE = 600
FLAGS = """
format: 1
title: Flags
sets: {Flag: 1..40}
state:
  month: 1..76 = 1
  flag[Flag]: bool = false
  mood: 0..2 = 0
actions:
  raise: {pick: {f: Flag}, when: "not flag[f]", do: "flag[f] = true"}
  wait: {when: "%s", do: "%s"}
end: month == 76
"""


def flags(when="true", do="month += 1", more=""):
    return load_text(FLAGS % (when, do) + more)


def test_forty_flags_are_proved_for_all_time():
    result = check(load(Path(__file__).parents[1] / "games" / "forty-flags.yaml"), timeout=PATIENCE)
    assert {claim.verdict for claim in result.claims} == {"holds"}
    assert not result.findings and not result.unchecked


@pytest.mark.parametrize(
    ("rulebook", "code"),
    [
        (flags(when="month < 70 or not flag[3]"), "stuck"),
        (flags(do="month += 1 + (month == 75 and flag[7] and not flag[8])"), "out-of-range"),
        (flags(do="month += 1 - (month == 75 and flag[7])"), "endless"),
        (flags(more="triggers: {spin: {when: 'month == 50 and flag[9]', do: mood = (mood + 1) % 3}}"), "endless"),
        (flags(more="triggers: {late: {when: 'month > 76 - mood', do: mood = 0}}"), "dead-rule"),
        (
            flags(
                more="triggers: {a: {when: 'month == 70 and flag[1] and not mood', do: mood = 1},"
                " b: {when: 'month > 69 and flag[2] and not mood', do: mood = 2}}"
            ),
            "order",
        ),
    ],
)
def test_a_fault_late_in_the_game_is_the_only_finding(rulebook, code):
    result = check(rulebook, timeout=PATIENCE)
    assert [finding.code for finding in result.findings] == [code]
    assert not result.unchecked


@pytest.mark.parametrize("solver", ["z3", "cpsat"])
def test_either_solver_finds_the_shortest_line(solver):
    rulebook = flags(more="claims: {c: {possible: 'flag[3] and flag[30] and month == 3'}}")
    (claim,) = check(rulebook, claims=["c"], solver=solver, timeout=PATIENCE).claims
    assert len(claim.witness.line.moves) == 4


def test_a_claim_depends_on_just_the_readings_that_matter():
    readings = "readings: {last: {options: [60, 75]}, idle: {options: [1, 2, 3]}}\n"
    claims = "claims: {c: {never: mood == 1 and month > 70}}"
    rulebook = flags(do="mood = (month <= last) * (idle > 0)\\nmonth += 1", more=readings + claims)
    (claim,) = check(rulebook, claims=["c"], timeout=PATIENCE).claims
    assert (claim.verdict, claim.depends_on, claim.readings_finished) == ("holds", ("last",), True)


@pytest.mark.parametrize("seed", seeds(6))
def test_all_readings_at_once_agree_with_one_at_a_time(seed):
    writer = GameWriter(seed, risk=0)
    rulebook = load_text(writer.rulebook())
    condition = rulebook.source.expression(f"gold > bonus and {writer.condition(1)}", "claim")
    condition, budget = all_of(Defined(condition), condition), Budget.after(PATIENCE)
    mask = Symbolic(with_open_readings(rulebook, ["bonus"])).reaching(condition, ["bonus"], [], budget)
    for at, option in enumerate(rulebook.readings["bonus"].variable.domain):
        assert mask >> at & 1 == (Explicit(rulebook.under({"bonus": option})).find(condition, budget).value is not None)


def test_slices_that_keep_other_cells_of_one_name_are_kept_apart():
    text = "format: 1\ntitle: T\nstate: {'lit[1..2]': bool = false, spare: bool = false}\n"
    rulebook = load_text(text + 'actions: {light: {do: "lit[1] = true\\nlit[2] = true"}}')
    play = InPlay(rulebook, "auto")
    for text in ("lit[1]", "lit[2]"):
        condition = rulebook.source.expression(text, "claim")
        assert play.sliced.find(condition, Budget.after(PATIENCE)).value is not None
