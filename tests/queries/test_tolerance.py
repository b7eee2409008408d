"""Proved bounds as an answer, and all that has to cope with an answer that has no value."""

import json
from fractions import Fraction
from random import Random

import pytest

import ruleproof
from ruleproof.cli.main import run
from ruleproof.queries.claims import chances
from ruleproof.queries.common.results import middle
from ruleproof.queries.sweep.grid import SweepGrid
from ruleproof.queries.sweep.run import SweepRow
from ruleproof.queries.sweep.work import answer_parcel, packed
from ruleproof.report.check.claims import caveats, claim_json, headline, moved_words
from ruleproof.report.sweep import sweep_cells
from ruleproof.report.text.words import between
from ruleproof.solver.answers import Proved

GAME = """
format: 1
readings: {ties: {options: [miss, hit]}, idle: {options: [low, high]}}
tables: {"need[0..1]": {rows: {0: 4, 1: 3}}}
dice: {die: d6}
claims:
  hits:
    odds: (die > need[0] or (ties == hit and die == need[0])) and (idle == low or die > 1)
    tolerance: 0.001
    expect: 0.333
  needed: {max: "need[0]"}
"""
THIRD = Fraction(1, 3)


@pytest.fixture
def blurred(monkeypatch):
    """Every chance comes as bounds up to 0.001 apart, which are never the same twice."""
    exactly, random = chances.chances, Random(0)

    def within(inquiry):
        value, (below, above) = exactly(inquiry).value, (Fraction(random.randint(1, 500), 10**6) for _ in range(2))
        return inquiry.within(value - below, value + above, Proved(None, "bounding", ("executor",)))

    monkeypatch.setattr(chances, "chances", within)


def ask(**claim):
    return ruleproof.ask(ruleproof.load_text(GAME), {"odds": "die > 4", **claim})


@pytest.mark.parametrize("written", ["0.000001", "1e-6", "1/1000000", 1e-6, "1.0E-06"])
def test_an_exact_answer_has_bounds_too(written):
    said = claim_json(ask(tolerance=written))
    assert [said[key] for key in ("value", "low", "high", "tolerance")] == ["1/3", "1/3", "1/3", "1/1000000"]


@pytest.mark.parametrize("written", ["0", "-0.1", "tight", "1%", "1e99999", [1]])
def test_what_is_no_tolerance_is_refused(written):
    with pytest.raises(ruleproof.RulebookError, match="`tolerance` should be"):
        ask(tolerance=written)


def test_it_goes_only_with_chances():
    with pytest.raises(ruleproof.RulebookError, match="`tolerance` goes only with odds and mean"):
        ruleproof.ask(ruleproof.load_text(GAME), {"max": "die", "tolerance": 1})


@pytest.mark.parametrize(("expect", "status"), [("7/30", 0), ("13/30", 0), ("0.2333", 1), ("0.4334", 1)])
def test_expect_holds_up_to_the_tolerance_from_either_end(tmp_path, capsys, expect, status):
    (file := tmp_path / "game.yaml").write_text(GAME)
    assert run(["ask", str(file), "--odds", "die > 4", "--tolerance", "0.1", "--expect", expect, "--json"]) == status
    assert json.loads(capsys.readouterr().out)["value"] == "1/3"


def test_close_bounds_are_an_answer(blurred):
    result = ask(tolerance="0.001", expect="0.34")
    assert (result.verdict, result.value) == ("fails", None) and result.low < THIRD < result.high
    assert headline(result).startswith("between 33.") and headline(result).endswith(", but 0.34 (34.0%) was expected")
    assert not list(caveats(result))


@pytest.mark.parametrize(("claim", "advice"), [({}, "With `tolerance: 0.001`"), ({"tolerance": 1e-9}, "further apart")])
def test_others_are_unknown_and_tell_of_the_key(blurred, claim, advice):
    result = ask(**claim)
    assert result.verdict == "unknown" and result.low < THIRD < result.high and advice in result.note


def test_only_a_reading_that_moves_it_beyond_its_bounds_is_named(blurred):
    result = ruleproof.check(ruleproof.load_text(GAME)).claims[0]
    assert (result.verdict, result.depends_on, result.readings_finished) == ("holds", ("ties",), True)
    (other,) = result.other_readings
    assert other.low < Fraction(1, 2) < other.high and "with ties = hit, between 49.9" in " ".join(caveats(result))
    assert '"figure">between 49.9' in ruleproof.html_report(ruleproof.load_text(GAME))


def test_diff_tells_only_a_true_move(blurred):
    before, idle, other = (
        ruleproof.load_text(GAME.replace(*each)) for each in [("", ""), ("1: 3", "1: 2"), ("0: 4", "0: 3")]
    )
    assert not ruleproof.diff(before, idle).moved
    moved = ruleproof.diff(before, other).moved[0]
    assert moved_words(moved.before, moved.after).count("between") == 2


def test_mend_expects_the_new_value_only_if_it_moved(blurred):
    rulebook = ruleproof.load_text(GAME)
    mended = ruleproof.mend(rulebook, vary="need", until="needed <= 3")
    assert mended.overlay["claims"]["hits"]["expect"] == "1/2"
    mended = ruleproof.mend(rulebook, vary="need", until="need[1] == 4")
    assert "hits" not in [each.before.id for each in mended.claims]


def test_a_sweep_has_the_bounds_and_a_decimal(blurred):
    grid = SweepGrid(ruleproof.load_text(GAME), ["ties"], {}, ["hits"])
    answers = answer_parcel(packed(grid.questions(("hit",)), "auto", 600))
    _, bounds, decimal, verdict, _ = sweep_cells(grid, SweepRow(point=("hit",), answers=answers))
    assert bounds.startswith("between 0.499") and (decimal, verdict) == ("0.5", "answered")


def test_what_is_shown_of_bounds_is_true():
    random = Random(0)
    for _ in range(200):
        low = Fraction(random.randint(-(10**9), 10**9), 7**9)
        high = low + Fraction(1, random.randint(1, 10 ** random.randint(0, 12)))
        least, most = map(Fraction, between(low, high).split()[1::2])
        assert least <= low <= middle(low, high) <= high <= most and most - least <= (high - low) * Fraction(6, 5)
