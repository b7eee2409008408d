"""Every shortcut that skips work, against the plain way.

The executor's are the fields of `Shortcuts`, and are compared here. `ELSEWHERE` lists the solvers'.
"""

import random
import re
from contextlib import suppress
from dataclasses import fields, replace
from fractions import Fraction
from itertools import cycle, product
from pathlib import Path

import pytest
import yaml
from expression_generator import EVERY_FORM, ExpressionWriter, seeds
from game_generator import GameWriter
from native_helpers import EAGER, PLAIN, SWITCHES
from play_helpers import assert_same_random_play, assert_same_step, frozen, plain_graph, plain_setups, spelt
from text_helpers import soon
from words_generator import WordsWriter

from ruleproof.executor import shortcuts
from ruleproof.executor.game import Game
from ruleproof.executor.shortcuts import Shortcuts
from ruleproof.formats.load import load_text
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Unfinished
from ruleproof.model.undefined import Fault
from ruleproof.queries.check.run import check
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.explicit.setups import dice_rolls, legal_choices

ELSEWHERE = {  # each with the test that holds it against brute force, or against the engine that it stands in for
    "slicing, and bounds on values": "test_slicing.test_slices_of_generated_games_play_alike",
    "shared successors": "test_overwrites.test_moves_with_one_gist_have_the_same_outcomes",
    "bounds on the sums in a `require`": "test_listed.test_set_ups_are_those_that_brute_force_allows",
    "the state graph": "test_listed.test_generated_games_are_answered_as_brute_force_answers_them",
    "induction and unrolling": "test_symbolic.test_claims_agree",
    "terms rewritten for Z3": "test_symbolic.test_the_rewritten_forms_mean_the_same",
    "terms simplified, and counting by components": "test_setups_property.test_every_kind_of_claim",
    "counting over a frontier": "test_frontier_dp.test_random_terms_spread_as_listing_finds",
    "local search, and branch and cut": "test_networks.test_optima_and_bounds_over_networks",
    "a counter without its cap": "test_uncapped.test_a_counter_that_goes_back_or_bears_on_play_stays_in",
    "linear ranking": "test_linear_ranking.test_no_generated_game_with_a_circle_is_ranked",
    "play as a bag of moves": "test_orderless.test_bags_bound_a_laying_game",
    "the region search": "test_region.test_the_best_few_regions_are_those_of_brute_force",
    "recognising a region": "test_region_recognise.test_the_best_value_is_that_of_trying_every_assignment",
    "an expansion as a set of spaces": "test_expansions.test_best_gives_the_same_answers_by_either_view",
    "an expansion's bounds": "test_expansions.test_no_bound_is_on_the_wrong_side_where_the_turn_counts_as_large",
    "loops solved by lifting": "test_chance_graphs.test_a_tangled_loop_agrees_with_plain_elimination",
    "bounds on unexplored play": "test_chance_graphs.test_bounds_hold_the_worth_whatever_is_left_unexplored",
    "all readings at once": "test_large_games.test_all_readings_at_once_agree_with_one_at_a_time",
    "readings that are skipped": "test_other_readings.test_each_combination_has_the_value_that_brute_force_gives",
    "one fault for many cells": "test_known.test_claims_stand_only_if_every_case_of_every_fault_is_accepted",
}


def test_every_shortcut_has_a_switch_or_a_test_of_its_own():
    assert {each.name for each in fields(Shortcuts)} == SWITCHES.keys()
    tests = (name.split(".") for name in ELSEWHERE.values())
    files = {path.stem: path for path in Path(__file__).parents[1].glob("*/test_*.py")}
    assert [test for module, test in tests if f"def {test}(" not in files[module].read_text(encoding="utf-8")] == []


@pytest.fixture
def take(monkeypatch):
    return lambda chosen: monkeypatch.setattr(shortcuts, "in_use", chosen)


def some_situations(rulebook, setups, dice, count):
    """Reachable or not, and in no order, so that what one leaves in a table is met by another."""
    cells = [each.variable.domain.values for each in rulebook.state.values() for _ in each.variable.cells()]
    return [(dice.choice(setups), tuple(map(dice.choice, cells))) for _ in range(count)]


def steps(rulebook, situations):
    """Every option with its outcomes. Those that share a key are worked out once, as a search would do."""
    shared, found = {}, []
    for setup, state in situations:
        game = Game(rulebook, setup)
        for option in game.legal_actions(state) if not isinstance(game.settle(state), Fault) else ():
            key = frozen(setup), game.successor_key(state, option) or object()
            outcomes = shared.get(key) or shared.setdefault(key, game.chance_outcomes(state, option))
            total = sum(weight for _, weight, _ in outcomes)
            found.append((state, option, [(spelt(to), Fraction(weight, total), roll) for to, weight, roll in outcomes]))
    return found


@pytest.mark.parametrize(
    ("writer", "seed"), [*product([GameWriter], seeds(len(EVERY_FORM))), *product([WordsWriter], seeds(8))]
)
def test_generated_games_play_alike_with_all_shortcuts_with_none_and_with_all_but_one(writer, seed, take):
    rulebook, dice = load_text(writer(seed).rulebook()), random.Random(seed)
    every = list(plain_setups(rulebook))
    setups = [setup for setup, faults in every if not faults]
    situations = some_situations(rulebook, setups, dice, 12 * bool(setups))
    left_out, found = list(SWITCHES)[seed % len(SWITCHES)], []
    for chosen in (PLAIN, replace(EAGER, **{left_out: SWITCHES[left_out][0]}), EAGER):
        take(chosen)
        legal = legal_choices(rulebook, soon())
        listed = {
            (frozen(choices | roll), frozenset(faults)) for choices, faults in legal for roll in dice_rolls(rulebook)
        }
        assert listed == {(frozen(setup), frozenset(faults)) for setup, faults in every}
        found.append(steps(rulebook, situations))
    assert found[0] == found[1] == found[2]
    for setup in setups[-1:]:
        assert_same_random_play(rulebook, setup, dice, 3)


OPERANDS = {
    "rolls": {"whole": ["a", "b", "c"], "space": ["s", "t"]},
    "picks": {"whole": ["p", "q"], "space": ["r"]},
    "locals": {"whole": ["k", "m"], "space": ["n"]},
    "state": {"whole": ["gold", "mood"], "space": ["at"]},
    "constants": {"whole": ["0", "1", "2", "true"], "space": ["East", "South"]},
}
OPERANDS["all"] = {kind: [name for each in OPERANDS.values() for name in each[kind]] for kind in ("whole", "space")}
DOMAINS = {"a": "0..2", "b": "d2", "c": "d2", "s": "Space", "t": "Space", "p": "0..1", "q": "bool", "r": "Space"}
LOCALS = {"k": "a if mood else gold", "m": "b + q", "n": "s if mood else at"}


GATES = ["gold = (aim and {}) % 4", "gold = {} % 4 if aim or mood > 0 else gold"]


def action_for(value, gate):
    """The first roll does not reach the value, so the dice that it needs seem idle. One die is never read."""
    lines = [gate.format(value)]
    lines[:0] = [f"{name} = {text}" for name, text in LOCALS.items() if re.search(rf"\b{name}\b", value)]
    used = {name: DOMAINS[name] for name in sorted(DOMAINS.keys() & re.findall(r"\w+", " ".join(lines)))}
    picks = {name: used.pop(name) for name in "pqr" if name in used}
    return {"pick": picks, "roll": {"aim": "bool", **used, "unread": "d2"}, "do": lines}


@pytest.mark.parametrize("seed", seeds(1))
@pytest.mark.parametrize("operands", OPERANDS)
def test_every_form_on_every_kind_of_operand(operands, seed, take):
    writer = ExpressionWriter(seed, risk=0.2)
    in_turn = {kind: cycle(names) for kind, names in OPERANDS[operands].items()}  # `a in [a, a]` would show nothing
    writer.atom, writer.known = lambda kind: writer.pick(next(in_turn[kind]), *writer.names[kind][-1:]), {"held"}
    values = [writer.converted(writer.filled(f, 0), kind, "whole") for kind, f in EVERY_FORM if writer.can_write(f)]
    state = {"gold": "0..3 = 2", "mood": "-1..1 = 0", "at": "Space = North", "held[z in Space]": "bool = z == East"}
    actions = {f"a{number}": action_for(*pair) for number, pair in enumerate(product(values, GATES))}
    rulebook = load_text(yaml.safe_dump({**writer.materials(), "state": state, "actions": actions}, sort_keys=False))
    situations = some_situations(rulebook, [{}], writer.random, 6)
    take(PLAIN)
    expected = steps(rulebook, situations)
    take(EAGER)
    assert steps(rulebook, situations) == expected
    game = Game(rulebook, {})
    for state, option, outcomes in writer.random.sample(expected, 200):
        assert_same_step(rulebook, game, state, game.cells(state), game.move(option, writer.pick(*outcomes)[2]))


@pytest.mark.parametrize("seed", seeds(2))
def test_a_long_game_is_answered_as_brute_force_answers_it(seed):
    """Beyond twelve moves, no second engine confirms what the first has found."""
    while True:
        rulebook = load_text(GameWriter(seed, risk=0, moves=14).rulebook())
        with suppress(Unfinished):
            listed = Explicit(rulebook, most_situations=70)
            if listed.explore(soon()) > 30 and not list(listed.faults(soon())):
                break
        seed += 1009
    subject = "100 * turn + 10 * gold + mood + 1000 * (at == East) + 2000 * held[North]"
    rulebook = rulebook.source.amended({"claims": {"all": {"count": "true"}, "seen": {"values": subject}}})
    graph, _ = plain_graph(rulebook)
    values = {Interpreter(rulebook, dict(each)).value(rulebook.claims["seen"].subject, {}) for each in graph}
    answers = check(rulebook, claims=["all", "seen"], timeout=600).claims
    assert [each.value for each in answers] == [len(graph), tuple(sorted(values))]
