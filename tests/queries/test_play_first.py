"""Faults that seeded play runs into are found where no proof can finish, and every listing gets a second look."""

from dataclasses import replace

import pytest
from text_helpers import book

from ruleproof.executor.game import Game
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.source import InternalError
from ruleproof.model.tuning import Tuning
from ruleproof.queries.check.run import ask, check, check_by
from ruleproof.queries.common.results import Unchecked
from ruleproof.report.check.summary import check_json, check_lines
from ruleproof.solver.engines.explicit.simulation import Simulation
from ruleproof.solver.in_play import InPlay

# A scramble that neither listing nor induction can follow.
SCRAMBLE = """
sets: {{Lamp: 1..{lamps}}}
state: {{t: 0..30 = 0, mix: 0..999982 = 1, "lit[Lamp]": bool = false, gold: 0..200 = 0}}
actions:
  play:
    pick: {{n: 1..6}}
    when: {when}
    roll: {{d: d6}}
    do: |
      mix = (mix * mix + 31 * n + d) % 999983
      lit[mix % {lamps} + 1] = true
      t += 1
      {do}
end: t == 30
{more}
"""


def scramble(when="true", do="gold = 0", more="", lamps=40):
    return book(SCRAMBLE.format(lamps=lamps, when=when, do=do, more=more))


def searched(rulebook, work=1_500_000, brief=False, **tuning):
    """As much of a check as so much work gives, on any machine."""
    budget = Budget(tuning=Tuning(alone=float("inf"), first_look=50_000, question_turn=50_000, **tuning))
    with budget.allowance(work):
        return check_by(budget, rulebook, None, "auto", None, brief=brief)


def test_faults_of_every_kind_are_found_side_by_side():
    outcomes = """
outcomes: {winner: {type: 1..3, when: t == 30}, bonus: {type: 0..9, default: 0}}
rules:
  a: {when: t == 30 and mix % 20 > 1, set: {winner: 1}}
  b: {when: t == 30 and mix % 20 == 2, set: {winner: 2}}
  c: {when: mix == 77 and t == 29, set: {winner: 3}}
  safe: {when: t == 25 and mix == 5, set: {bonus: "1 // (mix - 6 + lit[1] - lit[1])  + 1"}}
  unsafe: {when: t == 28, set: {bonus: 1 // (mix % 15)}}
"""
    rulebook = scramble("t < 20 or mix % 50", "gold = 300 * (t == 25 and mix % 60 == 1)", outcomes)
    found = {(each.code, *each.rules[:2]) for each in searched(rulebook, 4_000_000).findings}
    assert found == {
        ("stuck", "play"),
        ("out-of-range", "play"),
        ("gap", "a", "b"),
        ("conflict", "a", "b"),
        ("undefined", "unsafe"),
    }


def test_steering_reaches_what_even_odds_never_would():
    """It takes 30 moves in which pick and die add up to 11 or more, which even odds give once in 12**30."""
    rulebook = scramble(do="gold += max(0, n + d - 10) > 0", more="claims: {rich: {possible: gold >= 27 and mix > 5}}")
    (claim,) = searched(rulebook).claims
    assert claim.verdict == "holds" and 27 <= len(claim.witness.line.moves) <= 30


def test_a_lock_up_thousands_of_moves_deep_is_found_in_a_brief_look():
    rulebook = book("""
state: {"held[1..201]": bool = false, t: 0..3000 = 0}
actions: {go: {pick: {n: 1..201}, when: t < 3000 and n > 190, do: "t += 1\\nheld[(t * n) % 201 + 1] = true"}}
end: t > 3000
scenes: {short: {end: t == 1}}
""")
    (finding,) = searched(rulebook, 10**9, brief=True).findings
    assert (finding.code, len(finding.witness.line.moves)) == ("stuck", 3000)


def test_an_unfinished_search_says_how_many_games_it_survived():
    result = searched(rulebook := scramble("t < 20 or mix != 123456"), 600_000)
    stuck = next(each for each in result.unchecked if each.codes == ("stuck",))
    assert stuck.games > 0 and not result.findings
    assert f"survived {stuck.games:,} game" in " ".join(
        each for each in check_lines(result, rulebook) if isinstance(each, str)
    )
    assert stuck.games in [each["games"] for each in check_json(result)["unchecked"]]


def test_play_goes_on_while_induction_has_a_head_start():
    """One game in about 300 locks up, and induction's head start would take all the work that there is."""
    result = searched(scramble("t != 29 or mix % 300 != 7"), 3_000_000, winner_head_start=1e9, before_more_play=50_000)
    assert [each.code for each in result.findings] == ["stuck"]


def test_the_search_for_a_second_lock_up_goes_on_in_the_same_games():
    rest = "  rest: {when: t == 3, do: t = 31}\nend: t == 30"
    text = SCRAMBLE.format(lamps=40, when="t < 20 or t < 31 and mix != 123456", do="gold = 0", more="")
    result = searched(book(text.replace("end: t == 30", rest).replace("0..30", "0..31")))
    assert [(each.rules, len(each.witness.line.moves)) for each in result.findings] == [(("rest",), 4)]
    assert next(each for each in result.unchecked if each.codes == ("stuck",)).games > 20


@pytest.mark.parametrize("do", ["gold = 1 + gold % 3", "mix = (mix + n) % 999983"], ids=["few states", "a million"])
def test_play_finds_a_trap_and_shrinks_the_way_into_it(do):
    spin = f"  spin: {{pick: {{n: 1..2}}, when: gold > 0, do: {do}}}\nend: t == 30"
    text = SCRAMBLE.format(lamps=4, when="gold == 0", do="gold = t == 25 and mix % 20 == 1", more="")
    rulebook, budget = book(text.replace("end: t == 30", spin)), Budget()
    with budget.turn(5_000_000):
        moves = InPlay(rulebook, "auto").simulation.endless(budget).line.moves
    mix = 1
    for move in moves:
        mix = (mix * mix + 31 * move.pick["n"] + move.roll["d"]) % 999983
    assert (len(moves), mix % 20) == (25, 1)


def test_a_way_out_that_random_play_never_takes_makes_no_trap():
    rulebook = book("""
state: {n: 0..40 = 0}
actions: {up: {do: n += 1}, back: {pick: {way: 1..3}, do: n = 0}}
end: n == 40
""")
    with pytest.raises(Unfinished), (budget := Budget()).turn(300_000):
        InPlay(rulebook, "auto").simulation.endless(budget)


def test_seeded_set_ups_reach_the_last_choices_under_a_limit():
    rulebook = book("""
sets: {Card: 1..40}
choices: {"banned[Card]": bool}
rules: {few: {require: "sum(banned[n] for n in Card) <= 3"}}
state: {t: 0..1 = 0}
actions: {go: {when: "not banned[38]", do: t = 1}}
end: t == 1
""")
    with (budget := Budget()).turn(500_000):
        setup = Simulation(rulebook).stuck(budget).line.setup
    assert setup["banned", (38,)]


def test_only_a_vast_game_with_scenes_is_looked_at_briefly():
    def reasons(lamps, more, brief=True):
        result = searched(
            scramble("t < 20 or mix != 123456", more=more, lamps=lamps), 300_000, brief, brief_look=50_000
        )
        return {"--timeout" in each.reason for each in result.unchecked if each.scene is None and "stuck" in each.codes}

    scenes = "scenes: {short: {end: t == 1}}"
    assert reasons(200, scenes) == {True}
    assert reasons(200, "") == reasons(190, scenes) == reasons(200, scenes, brief=False) == {False}


def test_rules_that_contradict_are_found_in_a_vast_game():
    rules = "choices: {k: 1..2}\nrules: {high: {require: k > 1}, low: {require: k < 2}}\nscenes: {short: {end: t == 1}}"
    findings = check(scramble(more=rules, lamps=300)).findings
    assert [(each.code, each.rules) for each in findings] == [("contradiction", ("high", "low"))]


def test_searches_that_stopped_for_one_reason_are_told_together():
    stopped = [Unchecked(what=what, codes=(), reason="time ran out") for what in ("lock-ups", "loops")]
    stopped.append(Unchecked(what="gaps", codes=(), reason="time ran out", scene="final"))
    lines = check_lines(replace(check(game := book("")), unchecked=tuple(stopped)), game)
    told = [line for line in lines if "time ran out" in line]
    assert told == ["  lock-ups; loops: time ran out", "  gaps in final: time ran out"]


DEAD_ENDS = """
state: {{at: 0..4 = 0, spin: bool = false}}
actions:
  left: {{when: at == 0, do: at = 1}}
  right: {{when: at == 0, do: at = 2}}
  home: {{when: at == 0, do: at = 4}}
  {more}
end: at == 4
known: {{k: {{code: {code}, rules: [{rule}], reason: meant}}}}
"""


def test_an_accepted_lock_up_hides_no_other():
    result = check(book(DEAD_ENDS.format(more="", code="stuck", rule="left")))
    assert [(each.code, each.rules, each.known) for each in result.findings] == [
        ("stuck", ("right",), False),
        ("stuck", ("left",), True),
    ]


def test_an_accepted_trap_hides_no_other():
    more = "whirl: {when: at == 1, do: spin = not spin}\n  twirl: {when: at == 2, do: spin = not spin}"
    result = check(book(DEAD_ENDS.format(more=more, code="endless", rule="whirl")))
    assert [(each.code, each.rules, each.known) for each in result.findings] == [
        ("endless", ("twirl",), False),
        ("endless", ("whirl",), True),
    ]


LONG = """
state: {hit: bool = false, round: 0..15 = 0}
actions: {shoot: {pick: {aim: 1..2}, roll: {a: d6, b: d4}, do: "hit = a == b + aim + 5\\nround += 1"}}
end: round == 15
"""


def test_an_answer_from_the_executor_alone_says_how_much_the_referee_replayed():
    claim = ask(book(LONG), {"never": "hit"})
    assert (claim.value, claim.engines) == (True, ("executor",)) and 8 <= claim.audited <= 16


@pytest.mark.parametrize(
    ("method", "spoil"),
    [
        ("legal_actions", lambda options: options[:1]),
        ("unsettled_outcomes", lambda outcomes: [((True, state[1]), *rest) for state, *rest in outcomes]),
        ("value", lambda value: False),
    ],
)
def test_the_referee_catches_an_executor_that_is_wrong(method, spoil, monkeypatch):
    right = getattr(Game, method)
    monkeypatch.setattr(Game, method, lambda *arguments: spoil(right(*arguments)))
    with pytest.raises(InternalError, match="referee and the executor disagree"):
        ask(book(LONG), {"max": "round"})
