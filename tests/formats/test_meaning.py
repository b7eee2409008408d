"""The format's meaning, sentence by sentence, on rulebooks small enough to work out by hand."""

from fractions import Fraction
from math import comb
from textwrap import dedent

import pytest
from meaning_helpers import AMPLE, answers, check

import ruleproof


def codes(result):
    return [(each.code, *each.rules) for each in result.findings]


def test_all_six_verdicts_and_their_exit_status():
    result = check("""
        choices: {n: 0..3}
        claims:
          holds: {always: n < 4}
          fails: {max: n, expect: 2}
          answered: {min: n}
          vacuous: {never: n == 1, given: n > 3}
          undefined: {max: 6 // n}
          nothing-possible: {possible: true, given: n > 3, expect: false}
          nothing-counted: {count: true, given: n > 3}
        """)
    assert [each.verdict for each in result.claims[:5]] == [each.id for each in result.claims[:5]]
    assert [each.status() for each in result.claims[:5]] == [0, 1, 0, 1, 1]
    assert [each.value for each in result.claims[5:]] == [False, 0]
    assert result.status() == 1


def test_members_follow_their_sets_order_and_truths_count():
    result = check("""
        sets: {Rank: [Page, Knight, "Grand Duke"], Mounted: [Knight, "Grand Duke"]}
        choices: {rank: Rank, loyal: bool}
        define:
          abs: 7
        claims:
          top: {max: rank}
          above: {values: rank, given: rank > Page}
          mounted: {count: rank in Mounted and rank != "Grand Duke"}
          sum: {max: loyal + True + true}
          shadowed: {values: abs}
        """)
    wanted = {"top": "Grand Duke", "above": ("Knight", "Grand Duke"), "mounted": 2, "sum": 3, "shadowed": (7,)}
    assert answers(result) == wanted


def test_a_draw_is_without_replacement_and_choices_come_before_dice():
    result = check("""
        sets: {Card: 1..9}
        choices: {call: Card}
        dice: {hand: {draw: 3, from: Card}, die: d4}
        claims:
          hands: {count: true, over: [hand]}
          both: {odds: "hand[1] and hand[2]"}
          guessed: {odds: call == die}
          lucky: {max: call == die}
          knowing: {odds: "hand[2]", given: "hand[1] and call == 5"}
        """)
    both = Fraction(7, comb(9, 3))
    assert answers(result) == {"hands": comb(9, 3), "both": both, "guessed": 0.25, "lucky": True, "knowing": 0.25}
    assert result.claims[2].choices["call", ()] in (1, 2, 3, 4)


OUTCOME = """
    choices: {a: bool, b: bool, c: bool}
    outcomes: {o: {type: 0..3, default: 0}}
    rules:
      A: {when: a, set: {o: 1}}
      B: {when: b, set: {o: 2}, overrides: [A]}
      C: {when: c, set: {o: 3}, overrides: [B]}
    claims:
      all-three: {values: o, given: a and b and c}
      skipping: {values: o, given: a and c and not b}
      guarded: {count: defined(o) and o == 3}
    """


def test_overriding_is_not_transitive_and_a_beaten_rule_still_beats():
    result = check(OUTCOME)
    assert answers(result) == {"all-three": (3,), "skipping": "undefined", "guarded": 3}
    assert codes(result) == [("conflict", "A", "C")]
    assert result.findings[0].witness.line.setup == {("a", ()): True, ("b", ()): False, ("c", ()): True}


def test_one_fault_is_one_finding_with_the_smallest_situation():
    result = check("""
        sets: {Side: [North, South, East]}
        choices:
          troops[Side]: 0..50
          fog: bool
        outcomes:
          supply[Side]: {type: bool}
          loot: {type: 0..9, when: fog}
        rules:
          1: {for: {s: Side}, when: "troops[s] < 7", set: {"supply[s]": true}}
          2: {when: fog, set: {loot: 1}}
        """)
    (gap,) = result.findings
    assert (gap.code, gap.subjects[0], sorted(gap.witness.line.setup.values())) == ("gap", "supply", [0, 0, False, 7])


def test_a_dead_rule_has_to_be_dead_in_every_scene_and_reading():
    result = check("""
        readings: {limit: {options: [3, 5]}}
        choices: {n: 0..9}
        outcomes: {o: {type: bool, default: false}}
        rules:
          cap: {require: n <= limit}
          by-reading: {when: n == 5, set: {o: true}}
          by-scene: {when: n == 7, set: {o: true}}
          dead: {when: n == 9, set: {o: true}}
        scenes:
          wide: {rules: {cap: {require: n <= 8}}}
        claims: {top: {max: n, in: wide}}
        """)
    assert (codes(result), answers(result), result.status(), result.status(strict=True)) == (
        [("dead-rule", "dead")],
        {"top": 8},
        0,
        1,
    )


@pytest.mark.parametrize(
    "play",
    [
        "actions: {add: {do: total += 2}}\ntriggers: {bust: {when: busted, do: total = 0}}",
        "actions: {add: {do: [total += 2, 'if busted: total = 0']}}",
        "actions: {add: {do: add()}}\nprocedures: {add(): [total += 2, total = total * (not busted)]}",
    ],
)
def test_a_rule_that_applies_only_in_the_middle_of_a_step_is_not_dead(play):
    rules = """
        state: {total: 0..9 = 0}
        outcomes: {busted: {type: bool, default: false}}
        rules: {over: {when: total > 5, set: {busted: true}}, odd: {when: total == 3, set: {busted: true}}}
        """
    assert [each for each in codes(check(dedent(rules) + play)) if each[0] == "dead-rule"] == [("dead-rule", "odd")]


FAULTY = """
    choices: {men: 0..4}
    rules: {share: {require: 12 // men > 2}}
    claims:
      fewest: {min: men}
      example: {possible: men == 2}
    """


def test_a_fault_leaves_only_claims_settled_by_an_example():
    assert answers(check(FAULTY)) == {"fewest": "undefined", "example": True}
    assert answers(check(FAULTY, claims=["fewest"])) == {"fewest": "undefined"}
    assert check(FAULTY, claims=["fewest"]).findings == ()


def test_a_known_fault_is_shown_and_claims_are_answered_despite_it():
    result = check(FAULTY + "known: {no-men: {code: undefined, rules: [share], reason: It never comes up.}}")
    assert (answers(result)["fewest"], result.claims[0].despite, result.status()) == (1, ("no-men",), 0)
    assert [(each.known, each.witness.line.setup) for each in result.findings] == [(True, {("men", ()): 0})]


def test_a_known_entry_that_matches_nothing_is_a_finding():
    result = check(OUTCOME + "known: {other: {code: conflict, rules: [A, B], reason: none}}")
    assert {(each.code, each.known) for each in result.findings} == {("conflict", False), ("stale-known", False)}


def test_another_rule_can_forbid_what_would_be_a_fault():
    result = check("""
        choices: {men: 0..4}
        rules: {share: {require: 12 // men > 3}, some: {require: men > 0}}
        claims: {most: {max: men}}
        """)
    assert (codes(result), answers(result)) == ([], {"most": 3})


READINGS = """
    readings:
      cap: {options: [low, high]}
      bonus: {options: [0, 2], missing: true}
      colour: {options: [red, blue]}
    choices: {n: 0..9}
    rules: {r: {require: n <= (3 if cap == low else 6)}}
    claims:
      top: {max: n, expect: 3}
      jointly: {never: n + bonus > 7}
    """


def test_claims_say_which_readings_they_depend_on():
    result = check(READINGS)
    top, jointly = result.claims
    assert (top.depends_on, [(dict(o.readings), o.value) for o in top.other_readings]) == (
        ("cap",),
        [({"cap": "high"}, 6)],
    )
    assert (jointly.verdict, jointly.depends_on) == ("holds", ("cap", "bonus"))
    assert codes(result) == [("missing",)]


def test_expect_speaks_of_the_default_readings():
    top = check(READINGS, readings={"cap": "high"}).claims[0]
    assert (top.verdict, top.value) == ("answered", 6)
    assert check(READINGS, readings={"colour": "blue"}).claims[0].verdict == "holds"
    with pytest.raises(ruleproof.RulebookError, match="Did you mean high"):
        check(READINGS, readings={"cap": "hihg"})


def test_an_overlay_replaces_in_place_appends_removes_and_drops_known(tmp_path):
    (tmp_path / "base.yaml").write_text(
        dedent("""
        format: 1
        sets: {Town: [Ash, Bay]}
        tables:
          tax[Town]: {rows: {Ash: 1, Bay: 2}}
        board: {spaces: Town, borders: [[Ash, Bay]]}
        choices: {home: Town, n: 0..9}
        outcomes: {unset: {type: bool}}
        rules:
          3.1: {require: n < 2}
          3.2: {require: n < 5}
          3.3: {require: n < 8}
        claims:
          top: {max: "n + tax[home]"}
          ends: {count: "adjacent(home, Bay)", over: [home]}
        known: {k: {code: gap, reason: later}}
        """)
    )
    (tmp_path / "rulebook.yaml").write_text(
        dedent("""
        format: 1
        extends: base.yaml
        remove: [rules.3.1]
        add:
          sets: {Town: [Cove]}
          tables: {tax: {Cove: 5}}
          borders: [[Bay, Cove]]
        rules:
          1: {require: n >= 0}
          3.2: {require: n < 7}
        """)
    )
    rulebook = ruleproof.load(tmp_path)
    result = ruleproof.check(rulebook, timeout=AMPLE)
    assert list(rulebook.rules) == ["3.2", "3.3", "1"]
    assert (answers(result), result.board) == ({"top": 6 + 5, "ends": 2}, (3, 2))
    assert [(each.code, each.known) for each in result.findings] == [("gap", False)]


def test_why_names_what_stands_in_the_way_in_play():
    rulebook = ruleproof.load_text(
        dedent("""
        format: 1
        state: {gold: 0..9 = 0, taxed: bool = false}
        actions:
          earn: {when: gold < 4, do: gold += 1}
        triggers:
          tax: {when: gold == 3, do: gold = 0}
          note: {when: gold == 2 and not taxed, do: taxed = true}
        """)
    )
    assert len(ruleproof.why(rulebook, "gold == 2", timeout=AMPLE).claim.witness.steps) == 2
    one, both = (ruleproof.why(rulebook, f"gold == {n}", timeout=AMPLE) for n in (4, 5))
    assert ([each.id for each in one.rules], one.minimal) == (["tax"], True)
    assert [[each.id for each in drop.rules] for drop in one.drops] == [["tax"]]
    assert [[each.id for each in drop.rules] for drop in both.drops] == [["tax", "earn"]]
    assert len(both.drops[0].witness.steps) == 5


def test_a_default_outside_its_domain_names_the_outcome_once():
    text = "format: 1\nchoices: {n: 0..2}\noutcomes: {v: {type: 0..1, default: n}}"
    (finding,) = ruleproof.check(ruleproof.load_text(text), timeout=600).findings
    assert finding.message == "The outcome v can come to 2, which is outside 0..1."
