"""Induction and unrolling against listing and the plain referee, on generated games.

Set RULEPROOF_SEEDS to a range such as 100:2000 for a longer run.
"""

from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from game_generator import seeds
from play_helpers import or_fault, plain_graph
from text_helpers import soon
from words_generator import varied_writer

from ruleproof.formats.load import load, load_text
from ruleproof.model.expressions import TRUE, Defined, all_of
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Unfinished
from ruleproof.model.monitors import with_monitors
from ruleproof.model.referee import Referee
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.symbolic import reach
from ruleproof.solver.engines.symbolic.bmc import Bmc
from ruleproof.solver.engines.symbolic.search import Symbolic
from ruleproof.solver.terms.term import evaluate_all

SEEDS = seeds(12)


def value_at_end(rulebook, line, expression):
    situations, _ = Referee(rulebook).replay(line)
    return Interpreter(rulebook, situations[-1], situations[:-1]).value(expression, {})


def assert_as_short(example, shortest):
    assert len(example.line.moves) >= len(shortest.line.moves)
    assert not example.shortest or len(example.line.moves) == len(shortest.line.moves)


@pytest.fixture
def game(seed, monkeypatch):
    # Random play would find everything in so small a game, and leave the solvers only the proofs.
    monkeypatch.setattr(reach, "FIRST_MOVES", (0, 3, 100)[seed % 3])
    writer = varied_writer(seed)
    return writer, load_text(writer.rulebook())


@pytest.mark.parametrize("seed", SEEDS)
def test_findings_agree(game):
    _, rulebook = game
    listed, symbolic = Explicit(rulebook), Symbolic(rulebook)
    expected, faults = dict(listed.faults(soon())), dict(symbolic.faults(soon()))
    assert faults.keys() == expected.keys()
    if listed.explore(soon()) < 12:
        graph, plain_faults = plain_graph(rulebook)
        assert (len(graph), plain_faults.keys()) == (symbolic.count(TRUE, None, soon()).value, faults.keys())
    for fault, example in faults.items():
        assert fault.section == "rules" or or_fault(Referee(rulebook).replay, example.line) == fault
        assert_as_short(example, expected[fault])
    stuck = symbolic.stuck(soon())
    assert (stuck is None) == (listed.stuck(soon()) is None)
    if stuck:
        assert_as_short(stuck, listed.stuck(soon()))
    assert symbolic.unused(rulebook.actions, rulebook.triggers, soon()) == listed.unused(
        rulebook.actions, rulebook.triggers, soon()
    )
    pairs = [{frozenset((race.first, race.second)) for race in each.races(soon())} for each in (symbolic, listed)]
    assert pairs[0] == pairs[1]
    trapped = listed.endless(soon()) is not None
    with suppress(Unfinished):  # there need not be a simple measure of progress
        assert (symbolic.endless(soon()) is not None) == trapped


@pytest.mark.parametrize("seed", SEEDS)
def test_claims_agree(game, seed):
    writer, rulebook = game
    texts = [writer.claim_condition(), writer.claim_condition(), writer.number(2)]
    *conditions, number = (rulebook.source.expression(text, "claim") for text in texts)
    conditions = [all_of(Defined(each), each) for each in conditions]
    watched = with_monitors(rulebook, *conditions)
    listed, symbolic = Explicit(watched), Symbolic(watched)
    system = symbolic.reach(soon()).system
    bmc = Bmc(system, "z3" if seed % 4 else "cpsat")
    for condition in conditions:
        expected, found = listed.find(condition, soon()).value, symbolic.find(condition, soon()).value
        assert (found is None) == (expected is None)
        fewest = len(expected.line.moves) if expected else None
        if found:
            assert value_at_end(rulebook, found.line, condition)
            assert_as_short(found, expected)
        for moves in range(min(2, fewest if expected else 1) + 1):
            line = bmc.line_to(system.holds(condition), moves, soon())
            assert (line is not None) == (moves == fewest)
            assert line is None or value_at_end(rulebook, line[0], condition)
    given = all_of(conditions[0] if seed % 2 else TRUE, Defined(number))
    values = listed.values(number, given, soon()).value
    assert symbolic.values(number, given, soon()).value == values
    for highest, extreme in ((True, max), (False, min)):
        best = symbolic.optimum(number, given, highest, soon()).value
        assert (best and best[0]) == extreme(values, default=None)
        assert best is None or value_at_end(rulebook, best[1].line, number) == best[0]


@pytest.mark.parametrize("target", ["world-at-war", Path(__file__).parents[1] / "games" / "forty-flags.yaml"])
def test_the_rewritten_forms_mean_the_same(target):
    """Calendars and long sums, which generated games lack, are rewritten before Z3 sees them."""
    rulebook, random = load(target), Random(0)
    reached = Symbolic(rulebook).reach(soon())
    system, stepping, flat = reached.system, reached.invariants.stepping, reached.invariants.translation.flat
    claims = [claim for claim in rulebook.claims.values() if claim.kind in ("always", "never") and not claim.scene]
    truths = [step.enabled for step in system.steps] + [system.ended]
    truths += [system.holds(claim.subject) for claim in claims if with_monitors(rulebook, claim.subject) is rulebook]
    truths = [truth for truth in truths if system.is_of_point(truth)]
    rewritten = [flat(stepping.after(truth)) for truth in truths]
    for step in system.steps:
        point = {each: random.randint(each.low, each.high) for each in (*system.state, *step.inputs)}
        after = point | dict(zip(step.effects, evaluate_all(list(step.effects.values()), point), strict=True))
        assert evaluate_all(rewritten, point | {stepping.taken[step]: 1}) == evaluate_all(truths, after)


def test_a_faulting_roll_is_not_tied_to_the_roll_before_it():
    do = "total = 9 if total == 1 and die == 2 else die"
    rulebook = load_text(
        f"format: 1\ntitle: T\nstate: {{total: 0..2 = 0}}\nactions: {{a: {{roll: {{die: d2}}, do: {do}}}}}"
    )
    system = Symbolic(rulebook).reach(soon()).system
    (goal,) = system.faults.values()
    line, _ = Bmc(system, "z3").line_to(goal, 1, soon())
    assert [move.roll for move in line.moves] == [{"die": 1}]
