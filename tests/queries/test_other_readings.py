"""The short cuts by which a claim is answered under every combination of readings, against brute force."""

from itertools import product

import pytest

from ruleproof import combos, why
from ruleproof.formats.load import load_text
from ruleproof.queries.check.run import check

READINGS = {"cap": [4, 5, 2], "bonus": [0, 3], "toll": [1, 2], "idle": [0, 1]}
# The spare flags make the set-ups too many to list, so that the solvers and the counter answer.
BOOK = f"""
format: 1
title: Readings
sets: {{Spare: 1..12}}
readings: {{{", ".join(f"{name}: {{options: {options}}}" for name, options in READINGS.items())}}}
choices:
  x: 0..4
  y: 0..4
  spare[Spare]: bool
define:
  switched_on: false
  gain: 2 * x + (bonus if y > 2 else 0) - toll * y + (idle if switched_on else 0)
rules:
  capped: {{require: x + y <= cap}}
claims:
  most: {{max: gain}}
  least: {{min: gain}}
  most-with-y: {{max: gain, given: y >= 3}}
  most-y: {{max: y + 0 * gain}}
  share: {{max: gain / (y + 1)}}
  level: {{possible: gain == 2 and y == 3}}
  solvent: {{always: gain > -4}}
  totals: {{values: gain, given: x == 0}}
  even: {{count: gain % 2 == 0, over: [x, y]}}
"""


def brute_force(cap, bonus, toll, idle):
    gains = {(x, y): 2 * x + bonus * (y > 2) - toll * y for x, y in product(range(5), repeat=2) if x + y <= cap}
    return {
        "most": max(gains.values()),
        "least": min(gains.values()),
        "most-with-y": max((gain for (_, y), gain in gains.items() if y >= 3), default=None),
        "most-y": max(y for _, y in gains),
        "share": max(gain / (y + 1) for (_, y), gain in gains.items()),
        "level": any(gain == 2 and y == 3 for (_, y), gain in gains.items()),
        "solvent": min(gains.values()) > -4,
        "totals": tuple(sorted({gain for (x, _), gain in gains.items() if x == 0})),
        "even": sum(gain % 2 == 0 for gain in gains.values()),
    }


@pytest.fixture(scope="module")
def claims():
    return check(load_text(BOOK), timeout=600).claims


def test_each_combination_has_the_value_that_brute_force_gives(claims):
    for claim in claims:
        assert claim.readings_finished
        assert "idle" not in claim.depends_on
        others = {frozenset(other.readings.items()): other.value for other in claim.other_readings}
        for options in product(*READINGS.values()):
            chosen = dict(zip(READINGS, options, strict=True))
            change = frozenset((name, chosen[name]) for name in claim.depends_on if chosen[name] != READINGS[name][0])
            assert others.get(change, claim.value) == brute_force(**chosen)[claim.id], (claim.id, chosen)


def test_the_counter_confirms_what_z3_rules_out(claims):
    for claim in claims:
        if claim.id in ("most", "least", "totals"):
            assert claim.engines[0] == "z3"
            assert "counter" in claim.engines


def test_a_reading_that_only_makes_the_question_undefined_still_matters():
    book = load_text(
        "format: 1\ntitle: T\nreadings: {a: {options: [1, 0]}, b: {options: [1, 2]}}\nchoices: {x: 0..3}\n"
        "claims: {top: {max: x + 0 * (b // a)}}"
    )
    [claim] = check(book, claims=["top"], timeout=600).claims
    assert (claim.value, claim.depends_on) == (3, ("a",))
    assert [other.verdict for other in claim.other_readings] == ["undefined"]


def test_why_and_combos_take_readings():
    rulebook = load_text(
        "format: 1\nreadings: {most: {options: [1, 2]}}\nchoices: {n: 0..2}\nrules: {cap: {require: n <= most}}"
    )
    for most, possible in ((1, False), (2, True)):
        asked = why(rulebook, "n == 2", readings={"most": most}, timeout=600)
        listed = combos(rulebook, "n", readings={"most": most}, timeout=600)
        assert (asked.claim.value, listed.count, asked.status(), listed.status()) == (possible, most + 1, 0, 0)
