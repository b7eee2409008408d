"""The native searches that do not list everything, and the shortcuts of the listing, each against a plain twin."""

import ast
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from native_helpers import edges
from text_helpers import soon

import ruleproof
from ruleproof.executor.compiler.values import Unsupported
from ruleproof.executor.native.wasm import parsed
from ruleproof.formats.load import load_text
from ruleproof.model.expressions import TRUE
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.referee import Referee
from ruleproof.solver.answers import Bounded
from ruleproof.solver.beating import Beating
from ruleproof.solver.engines.explicit.listing import Listing
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.native import linking, runtime
from ruleproof.solver.engines.native.engines import Engines
from ruleproof.solver.engines.symbolic.search import Symbolic
from ruleproof.solver.portfolio import Portfolio, Search

THROWS = """
format: 1
state: {a: 1..4 = 1, b: 1..4 = 1, c: 1..3 = 1, held: bool = false, left: 0..2 = 2}
actions:
  hold: {when: not held, do: held = true}
  throw:
    pick: {keep: bool}
    roll: {x: d4, y: d4, z: {from: d3, weight: WEIGHT}}
    do: |
      DO
      c = z
      left -= 1
end: left == 0
"""


@pytest.mark.parametrize("weight", ["z", "z + x", "z + a"])
@pytest.mark.parametrize(
    "do",
    [
        "a = a if keep else x\n      b = b if held else y",
        "a = x\n      if x > 2:\n        b = y",  # the first roll overwrites less than a later one
        "a = x\n      if x < 2:\n        b = y",  # and more
        "b = y if x < 4 else a\n      a = x",  # only the last roll reads it
        "a = x\n      b = 4 // (y - c)",
    ],
)
def test_dice_thrown_only_when_read_and_outcomes_that_are_shared_change_no_chance(do, weight):
    rulebook = load_text(THROWS.replace("DO", do).replace("WEIGHT", weight))
    plain = Explicit(rulebook)
    plain.explore(soon())
    graph = Engines(Listing(rulebook), True).listing.explored(soon(), edges=True)
    assert edges(graph) == edges(plain.graph)
    assert bool(graph.program["shared"]) == (weight != "z + a" and "x <" not in do)


TRIANGLE = """
format: 1
title: Peg solitaire on a triangle of fifteen holes
sets: {Line: 0..4, Way: 0..5}
tables:
  down[Way]: {rows: {0: 0, 1: 0, 2: 1, 3: -1, 4: 1, 5: -1}}
  along[Way]: {rows: {0: 1, 1: -1, 2: 0, 3: 0, 4: 1, 5: -1}}
state:
  peg[r in Line, c in Line]: {type: bool, start: 0 < r and c <= r}
define:
  pegs: sum(peg[r, c] for r in Line for c in Line)
actions:
  jump:
    pick: {r: Line, c: Line, w: Way}
    when: >
      peg[r, c] and 0 <= c + 2 * along[w] <= r + 2 * down[w] <= 4
      and peg[r + down[w], c + along[w]] and not peg[r + 2 * down[w], c + 2 * along[w]]
    do: |
      peg[r, c] = false
      peg[r + down[w], c + along[w]] = false
      peg[r + 2 * down[w], c + 2 * along[w]] = true
"""


@pytest.mark.parametrize("name", ["guided", "playing"])
def test_a_search_for_an_example_solves_the_triangle_and_finds_its_fewest_pegs(name):
    rulebook, budget = load_text(TRIANGLE), soon()
    engine = getattr(Engines(Listing(rulebook), True), name)
    pegs, solved = (rulebook.source.expression(text, "") for text in ("pegs", "pegs == 1 and peg[0, 0]"))
    last = Referee(rulebook).replay(engine.find(solved, budget).value.line)[0][-1]
    assert [cell for cell, value in last.items() if value] == [("peg", (0, 0))]
    with budget.turn(600_000), pytest.raises(Bounded) as stopped:
        engine.optimum(pegs, TRUE, False, budget)
    assert (stopped.value.best[0], len(stopped.value.best[1].line.moves)) == (1, 13)
    with budget.turn(300_000), pytest.raises(Unfinished):  # which is never taken for a proof
        engine.find(rulebook.source.expression("pegs == 0", ""), budget)


LOCK = """
format: 1
choices: {key: 0..3}
state: {dial: 0..400 = 0, jam: 0..1 = 0}
actions:
  turn: {pick: {by: 1..3}, when: dial + by < 300 + key and jam == 0, roll: {slip: d2}, do: dial += by - slip + 1}
  back: {when: 0 < dial < 290, do: dial = 0}
  force: {when: dial == 250 or dial == 260 and 1 / (dial - 260) > 0, do: jam += 2}
  never: {when: dial > 350, do: dial = 0}
"""


def test_native_play_comes_upon_a_lock_up_and_both_faults_far_into_a_game():
    rulebook, budget, found = load_text(LOCK), soon(), {}
    playing, plain = Engines(Listing(rulebook), True).playing, Explicit(rulebook)
    last = Referee(rulebook).replay(playing.stuck(budget).line)[0][-1]
    assert last["dial", ()] == 299 + last["key", ()]
    while len(found) < 2:
        with budget.turn(1e9), pytest.raises(Unfinished):
            for fault, example in playing.faults(budget):
                found[fault] = example
    assert found.keys() == dict(plain.faults(budget)).keys()
    assert playing.unused(["turn", "back", "force"], [], budget) == ([], [])
    with budget.turn(200_000), pytest.raises(Unfinished):
        playing.unused(["never"], [], budget)


@pytest.mark.parametrize("dice", ["", "dice: {spare: d2}"])
def test_many_random_games_are_played_natively_and_come_near_the_exact_chances(dice):
    """A third of the games lock up, a sixth of the rest halt, and the others end with a face of a die."""
    rulebook = load_text(f"""
format: 1
{dice}
state: {{way: 0..3 = 0, face: 0..5 = 0}}
actions:
  set-out: {{pick: {{to: 1..3}}, when: way == 0, do: way = to}}
  throw: {{when: way > 1, roll: {{die: d6}}, do: face = die}}
end: face > 0
""")
    played = ruleproof.random_games(rulebook, 12_000, tally=["face / 2", "6 // (face - 1)"])
    assert played == ruleproof.random_games(rulebook, 12_000, tally=["face / 2", "6 // (face - 1)"])
    assert played.played == sum(rate.count for rate in played.endings.values()) == 12_000
    shares = [*(played.endings[each].share for each in ("stuck", "halted")), played.tallies[1].undefined.share]
    assert shares == pytest.approx([1 / 3, 1 / 9, 1 / 9], abs=0.015)
    assert played.tallies[0].rates[Fraction(5, 2)].share == pytest.approx(1 / 9, abs=0.015)
    assert played.faults[0][1] == played.endings["halted"].count
    assert played.moves.value == 2


TOLLS = """
format: 1
state: {at: 0..6 = 0, paid: 0..30 = 0}
actions:
  walk: {when: paid < 25, do: [at += 1, paid += 4]}
  ride: {when: at < 4 and paid < 25, do: [at += 3, paid += 5]}
triggers: {refund: {when: REFUND, do: [paid -= 9, at += 1]}}
end: at == 6 or paid >= 25
"""


@pytest.mark.parametrize(("refund", "least"), [("false", 10), ("at == 5 and paid == 13", 4)])
@pytest.mark.parametrize("sign", [1, -1])
def test_play_is_cut_off_at_the_best_so_far_only_if_nothing_can_win_it_back(refund, least, sign):
    rulebook, budget = load_text(TOLLS.replace("REFUND", refund)), soon()
    subject, given = (rulebook.source.expression(text, "") for text in (f"{-sign} * paid", "at == 6"))
    plain, symbolic, search = Explicit(rulebook), Symbolic(rulebook, "auto"), Search("", None, 1)
    assert plain.optimum(subject, given, sign > 0, budget).value[0] == -sign * least
    search.stop = Bounded("", plain.optimum(subject, given, sign < 0, budget).value, None)
    beating = Beating(rulebook, Portfolio([search], highest=sign > 0), subject, given, sign > 0)
    for _ in range(10):
        try:
            with budget.turn(10**7):
                found = beating.by_cutting_off(symbolic, lambda cut: Explicit(cut).find, budget)
            break
        except Unfinished as stop:
            found, search.stop = None, stop if isinstance(stop, Bounded) else search.stop
    assert (found and found.value[0]) == (-sign * least if refund == "false" else None)


def test_routines_that_are_linked_together_define_no_name_twice():
    engines = Path(linking.__file__).parents[1]
    for file in sorted(engines.glob("*/routines/[a-z]*.py")):
        nodes = [node for each in linking.routines(f"{file.parts[-3]}/{file.stem}") for node in parsed(each).body]
        names = Counter(node.name for node in nodes if isinstance(node, ast.FunctionDef))
        names.update(node.targets[0].id for node in nodes if isinstance(node, ast.Assign))
        assert [name for name, count in names.items() if count > 1] == [], file


def test_a_routine_that_runs_out_of_stack_gives_up():
    module = runtime.module_of([], ["def deep(n):\n return n and deep(n - 1) + 1"], {}, ["deep"], Budget())
    with pytest.raises(Unsupported):
        runtime.Memory(0, {}, {}).instance(module).call("deep", 10**6)
