"""The native ways to the value of a game agree with the exact solver in Python, on games drawn as tables."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from expression_generator import seeds
from text_helpers import soon

import ruleproof
from ruleproof.executor.compiler.values import Unsupported
from ruleproof.formats.load import load_text
from ruleproof.model.expressions import TRUE
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.tuning import Tuning
from ruleproof.queries.claims.odds import expectation, solved_natively
from ruleproof.solver.engines.explicit.listing import Listing
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.native.engines import Engines
from ruleproof.solver.engines.native.search import Native
from ruleproof.solver.engines.native.values import NativeValuation
from ruleproof.solver.engines.stochastic.bounds import Between
from ruleproof.solver.engines.stochastic.unfolding import StallingPays

SIZE = 14


def drawn_game(random, *, loops, dice, mishaps=False, total=False, tolerance="", more=""):
    """Each place has two moves, with up to three results. The last three places end play."""

    def target(place):
        if loops and random.random() < 0.3:
            return random.randrange(SIZE)
        return (
            place if dice and not total and random.random() < 0.05 else random.randrange(min(place + 1, SIZE - 1), SIZE)
        )

    def table(cell):
        return {place: {move: {face: cell(place) for face in (1, 2, 3)} for move in (0, 1)} for place in range(SIZE)}

    def column(*values):
        return {place: random.choice(values) for place in range(SIZE)}

    after = table(target)
    gains = table(lambda _: random.randint(-1, 2))
    prize = random.choice(["prize[at]", "prize[at] / 2", "abs(prize[at]) + 1", "prize[at] > 0"])
    return load_text(f"""
format: 1
sets: {{Place: 0..{SIZE - 1}, Move: 0..1, Face: 1..3, Side: [Red, Blue]}}
tables:
  after[Place, Move, Face]: {{rows: {after}}}
  gain[Place, Move, Face]: {{rows: {gains}}}
  prize[Place]: {{rows: {column(-3, -1, 0, 1, 2, 2)}}}
  mover[Place]: {{rows: {column("Red", "Blue")}}}
  mishap[Place]: {{rows: {column(*[0] * 8, *[1, 2, 3] * mishaps)}}}
choices: {{first: 0..1}}
dice: {{shift: 0..{random.randrange(2)}}}
state:
  at: Place = first + shift
  total[Side]: -{random.choice([2, 15, 15])}..{random.choice([6, 30, 30])} = 0
actions:
  go:
    by: mover[at]
    pick: {{move: Move}}
    when: mishap[at] != 1 and (mishap[at] != 2 or 1 / move)
    {"roll: {face: {from: Face, weight: face + at % 3}}" if dice else ""}
    do: |
      {"" if dice else "face = 1"}
      {"total[mover[at]] += gain[at, move, face]" if total else ""}
      at = after[at, move, face] + {SIZE} * (mishap[at] == 3 and face == 2)
end: at >= {SIZE - 3}
claims:
  value:
    mean: ({prize}) {"+ 2 * total[Red] - sum(total[s] for s in Side) / 3" if total else ""}
    player: Red
    {tolerance and f"tolerance: {tolerance}"}
{more}""")


def each_way(rulebook):
    """What the exact solver finds, and the answer or the stop of each native search."""
    claim, budget, found = rulebook.claims["value"], soon(), {}
    plain, engines = Explicit(rulebook), Engines(Listing(rulebook), True)

    def reaches(condition, budget):
        return plain.find(condition, budget).value is not None

    for search in engines.valuations(rulebook, claim.subject, claim, reaches, solved_natively, budget.tuning):
        try:
            found[search.name] = search.advance(budget)
        except (Unfinished, StallingPays) as stop:
            found[search.name] = stop
    return expectation(rulebook, claim, budget), found


KINDS = {
    "exact": {"loops": False, "dice": True},
    "exact with mishaps": {"loops": False, "dice": True, "mishaps": True},
    "no dice": {"loops": False, "dice": False},
    "no dice with mishaps": {"loops": False, "dice": False, "mishaps": True},
    "no dice with loops": {"loops": True, "dice": False, "mishaps": True},
    "loops": {"loops": True, "dice": True},
    "loops with mishaps": {"loops": True, "dice": True, "mishaps": True},
    "tolerance": {"loops": True, "dice": True, "tolerance": "0.00001"},
    "totals": {"loops": False, "dice": True, "total": True},
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_native_answer_and_bound_is_that_of_the_exact_solver(kind):
    answered, tried = Counter(), list(seeds(4))
    for seed in tried:
        exact, found = each_way(drawn_game(Random(seed), **KINDS[kind]))
        for name, each in found.items():
            if isinstance(each, Between) and exact.value is not None:
                assert each.low <= exact.value <= each.high, seed
            assert not isinstance(each, StallingPays) or exact.objection, seed
            if isinstance(each, Exception):
                continue
            answered[name] += 1
            answered["without totals"] += "totals" in each.method
            assert exact.objection is None, seed
            assert each.value <= exact.value <= each.high <= each.value + Fraction(kind == "tolerance", 10**5), seed
            assert sum(each.unended.values()) == sum(exact.unended.values()), seed
            if each.choices == exact.choices and each.policy.first_moves:
                assert each.policy.first_moves == exact.policy.first_moves, seed
            if each.policy.decisions and len({d.worth for d in each.policy.decisions}) == 1 and kind != "tolerance":
                assert each.policy.decisions[0].worth is not None, seed
    assert answered["native solving"] >= len(tried) * 0.4
    assert kind != "no dice" or answered["alpha-beta"] == len(tried)
    assert kind != "totals" or answered["without totals"]


def circling_game(random):
    """No dice, one start, and few ways out. Most of those are bad for whoever takes them."""
    movers = random.choices(("Red", "Blue"), k=SIZE)

    def target(place, move):
        if move and random.random() < 0.3:
            return SIZE - 1 - (movers[place] == "Red") if random.random() < 0.6 else random.randrange(SIZE - 4, SIZE)
        return random.randrange(SIZE - 4)

    after = {place: {move: target(place, move) for move in range(3)} for place in range(SIZE)}
    prizes = [0] * (SIZE - 4) + [*random.choices((-1, 0, 1), k=2), -2, 2]
    columns = {"prize": prizes, "mover": movers, "moves": random.choices((*[2, 3] * 6, 1, 0, 4), k=SIZE)}
    tables = {f"{name}[Place]": {"rows": dict(enumerate(each))} for name, each in columns.items()}
    return load_text(f"""
format: 1
sets: {{Place: 0..{SIZE - 1}, Move: 0..2, Side: [Red, Blue]}}
tables: {tables | {"after[Place, Move]": {"rows": after}}}
state: {{at: Place = 0}}
actions:
  go:
    by: mover[at]
    pick: {{move: Move}}
    when: move < moves[at]
    do: at = after[at, move] + 99 * (moves[at] + move == 6)
end: at >= {SIZE - 4}
claims: {{value: {{mean: "{random.choice(["prize[at]", "prize[at] > 0"])}", player: Red}}}}
""")


def test_stalls_are_judged_natively_as_the_exact_solver_judges_them():
    kinds = Counter()
    for seed in seeds(12):
        rulebook, budget = circling_game(Random(seed)), soon()
        claim = rulebook.claims["value"]
        exact = expectation(rulebook, claim, budget)
        try:
            found = NativeValuation(Native(Listing(rulebook)), claim.subject, claim, solved_natively).advance(budget)
        except StallingPays:
            assert "Stalling would pay" in exact.objection.reason, seed
            kinds["stall"] += 1
            continue
        assert (found.value, bool(found.unended)) == (exact.value, bool(exact.unended)), seed
        kinds[bool(found.unended)] += 1
    assert len(kinds) == 3


@pytest.mark.parametrize("seed", seeds(6))
def test_without_its_totals_a_game_has_the_same_highest_sum_or_is_refused(seed):
    rulebook, budget = drawn_game(Random(seed), loops=False, dice=False, total=True), soon()
    plain, short = Explicit(rulebook), Engines(Listing(rulebook), True).totals
    subject = rulebook.source.expression("total[Red] - 2 * total[Blue]", "")
    if list(plain.faults(budget)):
        with pytest.raises(Unsupported):
            short.checked(budget)
        return
    assert not list(short.faults(budget))
    for highest in (True, False):
        found = (engine.optimum(subject, TRUE, highest, budget).value[0] for engine in (plain, short))
        assert next(found) == next(found)


def test_a_sum_of_totals_with_steps_too_large_for_the_longest_path_is_left_to_the_whole_listing():
    rulebook = load_text("""
format: 1
state: {at: 0..3 = 0, gold: 0..20 = 0, wood: 0..20 = 0}
actions:
  mine: {when: at < 3, do: [gold += 3, at += 1]}
  chop: {when: at < 3, do: [wood += 1, at += 1]}
end: at == 3
""")
    short = Engines(Listing(rulebook), True).totals
    fitting, too_large = (rulebook.source.expression(f"{10**n} * gold + wood", "") for n in (8, 9))
    assert short.optimum(fitting, TRUE, True, soon()).value[0] == 9 * 10**8
    with pytest.raises(Unsupported):
        short.optimum(too_large, TRUE, True, soon())


def test_alpha_beta_does_not_take_the_least_score_for_granted_where_play_can_lock_up():
    rulebook = load_text("""
format: 1
state: {at: 0..2 = 0}
actions: {go: {when: at == 0, do: at = 1}}
end: at == 2
claims: {value: {mean: 5}}
""")
    exact, found = each_way(rulebook)
    assert exact.value == found["native solving"].value == 0
    assert isinstance(found["alpha-beta"], Unsupported)


PIG = """
format: 1
sets: {Side: [First, Second]}
state:
  banked[Side]: 0..9 = 0
  turn: 0..15 = 0
  mover: Side = First
define: {other: Second if mover == First else First}
actions:
  roll:
    by: mover
    roll: {die: d6}
    do: |
      turn = 0 if die == 1 else turn + die
      mover = other if die == 1 else mover
  hold: {by: mover, do: ["banked[mover] += turn", turn = 0, mover = other]}
end: banked[mover] + turn >= 10
claims:
  value: {odds: mover == First, player: First, tolerance: 0.000001}
"""


def test_a_pass_that_both_sides_could_repeat_for_ever_does_not_keep_the_upper_bound_up():
    """0.70942432 is in Neller and Presser's table for Pig to 10."""
    found = each_way(load_text(PIG))[1]["native solving"]
    assert found.high - found.value <= Fraction(1, 10**6)
    assert float(found.value) - 1e-8 <= 0.70942432 <= float(found.high) + 1e-8


def test_a_listing_that_fills_its_memory_still_gives_bounds():
    rulebook = load_text(PIG.replace("0..9", "0..59").replace("0..15", "0..65").replace(">= 10", ">= 60"))
    claim, budget = rulebook.claims["value"], Budget(memory="24M")
    engines = Engines(Listing(rulebook), True)
    (search,) = engines.valuations(rulebook, claim.subject, claim, None, solved_natively, Tuning())
    with pytest.raises(Between) as stopped:
        search.advance(budget)
    assert "--memory" in stopped.value.reason
    assert 0 <= stopped.value.low < 0.54 < stopped.value.high <= 1
    assert stopped.value.depth > 5


def test_a_check_goes_native_by_itself():
    """Tic-tac-toe has 5,478 positions, and is a draw whatever the first move."""
    rulebook = load_text("""
format: 1
sets: {Mark: [Blank, Cross, Nought]}
board: {spaces: Square, grid: square, columns: 3, rows: 3}
state:
  mark[Square]: Mark = Blank
  mover: Mark = Cross
define:
  won(m): any(all(mark[s] == m for s in line) for line in lines(3))
actions:
  put:
    by: mover
    pick: {s: Square}
    when: mark[s] == Blank
    do: ["mark[s] = mover", mover = Nought if mover == Cross else Cross]
end: won(Cross) or won(Nought) or all(mark[s] != Blank for s in Square)
claims:
  positions: {count: true, expect: 5478}
  value: {mean: won(Cross) - won(Nought), player: Cross, expect: 0}
""")
    exact, found = each_way(rulebook)
    assert [move.worth for move in found["alpha-beta"].policy.first_moves] == [0] * 9
    assert exact.value == found["alpha-beta"].value == found["native solving"].value == 0
    result = ruleproof.check(rulebook)
    assert [claim.verdict for claim in result.claims] == ["holds", "holds"]
