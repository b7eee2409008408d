"""`diff` against a plain walk through both versions, and on the cases that a designer meets."""

import json
import random
import re
from contextlib import suppress
from itertools import product

import pytest
from game_generator import GameWriter

from ruleproof.executor.game import Game
from ruleproof.formats.load import load, load_text
from ruleproof.model import limits
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.referee import Illegal, Referee
from ruleproof.model.rules import each_binding
from ruleproof.model.source import InternalError, RulebookError
from ruleproof.model.tuning import Tuning
from ruleproof.model.undefined import Halted, Undefined
from ruleproof.model.values import all_keys
from ruleproof.model.witness import Move
from ruleproof.queries.diff.play import SceneDiff
from ruleproof.queries.diff.run import diff
from ruleproof.report.diff import diff_lines
from ruleproof.solver.engines.product.pair import Pair
from ruleproof.solver.engines.product.search import Equivalence
from ruleproof.solver.portfolio import Portfolio

SLIPS = [(" < ", " <= "), (" > ", " >= "), (" and ", " or "), ("North", "East"), (" 1", " 2"), (" + ", " - ")]


def with_a_slip(text, rng):
    """Changes one word of the rules, the actions or the triggers."""
    while True:
        old, new = rng.choice(SLIPS)
        places = [
            found.start() for found in re.finditer(re.escape(old), text) if found.start() > text.index("\nrules:")
        ]
        with suppress(RulebookError, IndexError):
            at = rng.choice(places)
            return load_text(text[:at] + new + text[at + len(old) :])


def whole_game(book, most):
    """Every situation, with all that can be seen and done in it; None if there are more moves than `most`."""
    referee, cells, situations = Referee(book), dict(book.setup_cells()), []
    for values in product(*(variable.domain for variable in cells.values())):
        with suppress(Illegal, Halted):
            situations.append(referee.start(dict(zip(cells, values, strict=True))))
    game = {"starts": [frozenset(each.items()) for each in situations]}
    for situation in situations:
        if (key := frozenset(situation.items())) in game:
            continue
        if len(situations) > most:
            return None
        game[key] = seen = {"ended": referee.ended(situation)}
        interpreter = Interpreter(book, situation)
        for outcome in book.outcomes.values():
            for cell in all_keys(outcome.keys):
                with suppress(Undefined):
                    seen[outcome.name, cell] = interpreter.settle(outcome, cell)
        for action in () if seen["ended"] else book.actions.values():
            for pick in each_binding(action.pick):
                with suppress(Halted):
                    if referee.allows(situation, action, pick):
                        seen[action.id, repr(pick)] = action.by and interpreter.value(action.by, pick)
                        for roll, chance in rolls(referee, situation, action, pick, {}, 1):
                            with suppress(Halted):
                                situations.append(referee.play(situation, Move(action.id, pick, roll))[0])
                                seen[action.id, repr(pick), repr(roll)] = chance, situations[-1]
    return game


def rolls(referee, situation, action, pick, rolled, chance):
    if len(rolled) == len(action.rolls):
        yield rolled, chance
        return
    roll = action.rolls[len(rolled)]
    with suppress(Halted):
        for face, part in referee.faces(situation, action, roll, pick | rolled).items():
            yield from rolls(referee, situation, action, pick, rolled | {roll.name: face}, chance * part)


def compared(first, second):
    scene, budget = SceneDiff(Pair(first, second), (first, second), "auto", ()), Budget.after(600)
    Portfolio([scene.search(budget)]).finish(budget)
    return scene.result


def use_only(name, monkeypatch):
    every = Equivalence.searches
    monkeypatch.setattr(Equivalence, "searches", lambda *both: [each for each in every(*both) if each.name == name])


@pytest.fixture
def by_induction(monkeypatch):
    use_only("induction", monkeypatch)


def versions(seed, most=150):
    while True:
        text = GameWriter(seed, sparse=seed % 2 == 0).rulebook()
        if game := whole_game(first := load_text(text), most):
            second = with_a_slip(text, random.Random(seed))
            return first, second, "same" if game == whole_game(second, most) else "different"
        seed += 1000


@pytest.mark.parametrize("seed", range(12))
def test_listing_agrees_with_a_plain_walk(seed):
    first, second, verdict = versions(seed)
    assert compared(first, second).verdict == verdict


def test_induction_agrees_with_a_plain_walk(by_induction):
    """It has to leave open a pair whose steps differ and still come to the same, which is rare."""
    settled = []
    for first, second, verdict in map(versions, range(12, 18)):
        with suppress(limits.Unfinished):
            assert compared(first, second).verdict == verdict
            settled.append(verdict)
    assert len(settled) >= 5 and {*settled} == {"same", "different"}


@pytest.mark.parametrize("seed", range(18, 26))
def test_seeded_play_finds_what_a_plain_walk_does(seed, monkeypatch):
    while (found := versions(seed))[2] == "same":
        seed += 100
    use_only("simulation", monkeypatch)
    monkeypatch.setattr(limits, "Tuning", lambda: Tuning(tidying=0))  # or listing would have the last word
    assert compared(*found[:2]).verdict == "different"


CARDS = """
sets: {Card: [Spy, Fleet, Levy]}
tables: {"cost[Card]": {rows: {Spy: 1, Fleet: 3, Levy: 4}}}
choices: {"played[Card]": bool}
define: {spent: "sum(cost[c] for c in Card if played[c])", fame(c): "cost[c] * 2"}
outcomes: {tax: {type: 0..9, default: 0}}
rules:
  budget: {require: spent <= 5}
  levy: {when: "played[Levy]", set: {tax: 1}}
claims: {dearest: {max: spent}}
"""


def changing(text, *replacements):
    new = text
    for old, instead in replacements:
        assert old in new
        new = new.replace(old, instead)
    return diff(load_text(text), load_text(new), timeout=600)


def only(result):
    (comparison,) = result.comparisons
    (difference,) = comparison.differences
    return difference


def true_cells(side):
    return {cell[1][0] for cell, value in side.witness.line.setup.items() if value is True}


def test_a_tighter_rule_gives_the_set_up_that_it_forbids():
    result = changing(CARDS, ("<= 5", "< 5"))
    difference = only(result)
    assert (difference.kind, difference.before.legal, difference.after.rules) == ("setup", True, ("budget",))
    assert true_cells(difference.before) == {"Spy", "Levy"}
    assert [(each.section, each.name) for each in result.changes.entries] == [("rules", "budget")]
    assert [(each.before.value, each.after.value) for each in result.moved] == [(5, 4)]
    assert result.status() == 1


@pytest.mark.parametrize("instead", ["spent < 6", "spent <= 6", "not (played[Fleet] and played[Levy])"])
def test_a_rule_in_other_words_is_proved_the_same(instead):
    result = changing(CARDS, ("spent <= 5", f'"{instead}"'))
    assert (result.verdict, result.status(), len(result.changes.entries)) == ("same", 0, 1)


def test_spacing_is_no_change():
    assert not changing(CARDS, ("spent <= 5", "spent   <=  5"), ("Spy: 1, Fleet: 3", "Fleet: 3, Spy: 1")).changes


def test_an_outcome_that_differs_is_replayed_in_both():
    difference = only(changing(CARDS, ("tax: 1", "tax: 2")))
    assert (difference.subject, difference.before.value, difference.after.value) == ("tax", 1, 2)
    assert true_cells(difference.before) == true_cells(difference.after) == {"Levy"}


def test_a_score_that_no_rule_uses_is_compared():
    difference = only(changing(CARDS, ("cost[c] * 2", "cost[c] * 2 + (c == Levy)")))
    assert (difference.subject, difference.before.value, difference.after.value) == ("fame(Levy)", 8, 9)


def test_a_question_is_not_compared_where_only_one_version_keeps_the_situation():
    text = CARDS.replace("{max: spent}", "{max: spent + 1, given: tax == 1}")
    (comparison,) = changing(text, ("tax: 1", "tax: 2")).comparisons
    assert [each.subject for each in comparison.differences] == ["tax", "tax == 1"]


def test_a_new_member_is_a_new_set_up():
    result = changing(CARDS, ("Fleet, Levy]", "Fleet, Levy, Truce]"), ("Levy: 4", "Levy: 4, Truce: 2"))
    assert result.changes.sets[0].added == ("Truce",)
    assert (only(result).before.legal, true_cells(only(result).after)) == (False, {"Truce"})


def test_a_member_is_not_taken_for_its_code():
    text = "sets: {Side: [Red, Blue]}\nchoices: {pick: Side}"
    assert changing(text, ("pick: Side", "pick: 0..1")).verdict == "different"
    assert changing(text, ("[Red, Blue]", "[Blue, Red]")).verdict == "same"
    assert changing(text, ("choices", "dice")).verdict == "different"


def test_findings_come_and_go_but_not_by_moving_down_the_file():
    clashing = CARDS.replace("claims:", '  spy: {when: "played[Spy]", set: {tax: 2}}\nclaims:')
    moved = changing(clashing, ("sets:", "\n\n\nsets:"))
    assert (moved.came, moved.went) == ((), ())
    mended = changing(clashing, ("set: {tax: 2}", "set: {tax: 2}, overrides: [levy]"))
    assert ([each.code for each in mended.went], mended.came) == (["conflict"], ())
    assert (only(mended).before.value, only(mended).after.value) == (None, 2)


RACE = """
state: {at: 0..20 = 0, mover: "[Red, Blue] = Red"}
actions:
  run: {by: mover, pick: {n: 1..2}, when: at < 12, roll: {d: d3}, do: at += n + d}
end: at >= 12
""".replace('"[Red, Blue] = Red"', "{type: [Red, Blue], start: Red}")


@pytest.mark.parametrize(
    ("old", "new", "kind", "moves"),
    [
        ("when: at < 12", "when: at < 12 and at + n != 9", "move", 3),
        ("at += n + d", "at += n + d + (at == 11)", "state", 4),
        ("at += n + d", "at += n + 4 - d", "state", 1),
        ("d: d3", 'd: {from: d3, weight: "1 + (at == 5 and d == 1)"}', "chance", 2),
        ("by: mover", "by: Blue if at == 2 else mover", "player", 2),
        ("end: at >= 12", "end: at >= 13", "end", 3),
        ("0..20", "0..15", "move", 4),
    ],
)
def test_the_shortest_line_to_a_move_that_differs(old, new, kind, moves):
    difference = only(changing(RACE, (old, new)))
    assert difference.kind == kind
    assert max(len(side.witness.steps) for side in (difference.before, difference.after)) == moves


def test_a_change_that_play_never_meets_and_a_new_counter_make_no_difference():
    assert changing(RACE, ("at += n + d", "at += n + d + (at == 1)")).verdict == "same"
    counting = [("state: {", "state: {ran: bool = false, "), ("do: at += n + d", 'do: "at += n + d\\nran = true"')]
    assert changing(RACE, *counting).verdict == "same"


def test_a_listed_same_is_replayed_by_the_referee_in_both_versions(monkeypatch):
    result = changing(RACE, ("at += n + d", "at += n + d + (at == 1)"))
    assert result.comparisons[0].audited == 16  # at is 0, or 2 to 16
    assert "The referee replayed 16 situations" in " ".join(" ".join(map(str, diff_lines(result))).split())
    first, second = load_text(RACE), load_text(RACE.replace("at += n + d", "at += n + d + (at == 5)"))
    plain = Game.__init__
    monkeypatch.setattr(Game, "__init__", lambda game, _, *rest: plain(game, first, *rest))  # misses the edit
    use_only("listing", monkeypatch)
    with pytest.raises(InternalError, match="The referee and the executor disagree on run"):
        compared(first, second)


def test_a_move_or_a_roll_that_only_the_second_has_is_spelt_out():
    move = only(
        changing(RACE, ("end:", "  leap: {pick: {far: bool}, when: at == 2, roll: {e: d2}, do: at += e}\nend:"))
    ).move
    assert (move.action, set(move.pick), set(move.roll)) == ("leap", {"far"}, {"e"})
    assert only(changing(RACE, ("d: d3", 'd: {from: d4, weight: "d < 4 or at == 3"}'))).after.witness.steps[1:]


def test_a_set_up_that_only_the_second_allows_is_found_without_a_solver(monkeypatch):
    def gives_up(*_):
        raise Unfinished("the solvers gave up")

    monkeypatch.setattr("ruleproof.queries.diff.play.Static", gives_up)
    text = RACE + "choices: {lead: 0..3}\nrules: {few: {require: lead < 2}}"
    (difference,) = compared(load_text(text), load_text(text.replace("< 2", "< 3"))).differences
    assert (difference.kind, difference.after.witness.line.setup) == ("setup", {("lead", ()): 2})
    assert compared(load_text(text), load_text(text.replace("< 2", "<= 1"))).verdict == "same"


def test_a_deep_difference_in_a_vast_game_is_found_by_play_and_shrunk(monkeypatch):
    use_only("simulation", monkeypatch)
    (difference,) = compared(load_text(VAST), load_text(VAST.replace("< 900", "< 30"))).differences
    assert (len(difference.after.witness.steps), difference.after.witness.shortest) == (15, False)


VAST = """
state: {"pile[1..12]": 0..1000 = 0}
actions:
  add: {pick: {p: 1..12}, when: "pile[p] < 900", do: "pile[p] += 2"}
"""


def test_a_game_too_large_to_list_is_compared_by_induction(by_induction):
    assert compared(load_text(VAST), load_text(VAST.replace("< 900", "<= 899"))).verdict == "same"
    assert compared(load_text(VAST), load_text(VAST.replace("< 900", "< 900 or pile[p] > 950"))).verdict == "same"
    (difference,) = compared(load_text(VAST), load_text(VAST.replace("< 900", "< 6"))).differences
    assert (difference.kind, len(difference.after.witness.steps)) == ("move", 3)


def test_out_of_time_is_unknown():
    result = diff(load_text(CARDS), load_text(CARDS.replace("<= 5", "<= 6")), timeout=1e-9)
    assert (result.verdict, result.moved, result.unsettled_claims, result.status()) == ("unknown", (), ("dearest",), 3)


def test_what_looks_back_is_not_called_the_same():
    text = RACE + "define: {mark: 5}\nclaims: {lucky: {possible: ever(at == mark)}}"
    assert changing(text, ("mark: 5", "mark: 6")).verdict != "same"


def files(tmp_path, first, second, **options):
    for name, text in (("old.csv", first), ("new.csv", second)):
        (tmp_path / name).write_text(text)
    return diff(load(tmp_path / "old.csv", **options), load(tmp_path / "new.csv", **options))


def test_bare_boards(tmp_path):
    roads = "From,To\nHarbour,Mill\nMill,Ford\nFord,Keep\n"
    result = files(tmp_path, roads + "Keep,Ruin\n", roads + "Ruin,Harbour\n")
    assert [(each.spaces, each.before, each.after) for each in result.changes.borders] == [
        (("Harbour", "Ruin"), None, "both ways"),
        (("Keep", "Ruin"), "both ways", None),
    ]
    assert (only(result).subject, only(result).after.legal) == ("from Harbour to Ruin", True)
    shuffled = files(tmp_path, roads, "From,To\nKeep,Ford\nHarbour,Mill\nFord,Mill\n")
    assert (shuffled.verdict, bool(shuffled.changes)) == ("same", False)


def test_bare_tables(tmp_path):
    result = files(tmp_path, "d6,Event\n1-2,Rain\n4-6,Sun\n", "d6,Event\n1-3,Rain\n4-5,Sun\n6,Hail\n")
    assert [(each.key, each.before, each.after) for each in result.changes.cells] == [
        ((3,), None, "Rain"),
        ((6,), "Sun", "Hail"),
    ]
    assert ([each.code for each in result.went], result.came) == (["gap"], ())
    regrouped = files(tmp_path, "d6,Event\n1-2,Rain\n4-6,Sun\n", "d6,Event\n1,Rain\n2,Rain\n4-6,Sun\n")
    assert (regrouped.verdict, regrouped.status()) == ("same", 0)


def test_a_changed_indent_shows_even_at_the_end_of_a_long_do():
    def version(indent):
        do = "n = 0\n" * 80 + f"if n > 0:\n  n = 1\n{indent}n = 2\n"
        return load_text(f"format: 1\nstate: {{n: 0..2 = 0}}\nactions: {{a: {{do: {json.dumps(do)}}}}}\nend: n == 2")

    text = " ".join(" ".join(map(str, diff_lines(diff(version(""), version("  "))))).split())
    assert "if n > 0: {n = 1}; n = 2" in text and "if n > 0: {n = 1; n = 2}" in text
