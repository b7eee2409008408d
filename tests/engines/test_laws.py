"""Sums that are kept, and the range of a score at each time, against listing and the executor."""

import pytest
from game_generator import GameWriter, seeds
from text_helpers import book, expression, soon

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.symbolic.laws import Laws
from ruleproof.solver.engines.symbolic.search import Symbolic

PEGS = """
board: {{spaces: Hole, grid: square, columns: 5, rows: 3}}
state: {{'peg[h in Hole]': {{type: bool, start: h != A1}}, jumps: 0..20 = 0}}
define:
  can(h, d): peg[h] and defined(step(step(h, d), d)) and peg[step(h, d)] and not peg[step(step(h, d), d)]
actions:
  jump:
    pick: {{h: Hole, d: Direction}}
    when: can(h, d)
    do: peg[h] = false; peg[step(h, d)] = {left}; peg[step(step(h, d), d)] = true; jumps += 1
end: not any(can(h, d) for h in Hole for d in Direction)
"""
ROUNDS = """
state: {round: 1..10 = 1, late: bool = false, score: -40..200 = 0}
actions:
  rest: {when: not late, do: late = true}
  tally: {when: late, pick: {n: -2..9}, do: "score += n * (round % 3 == 0); round += 1; late = false"}
end: round == 10
"""


def settles(rulebook, condition):
    budget = Budget()
    reach = Symbolic(rulebook).reach(budget)
    reach.sampler.roam(200, budget)
    goal = reach.system.holds(expression(rulebook, condition))
    Laws(reach.templates).admit_for(goal, budget)
    return reach.invariants.exclude(goal, budget)


def test_a_kept_sum_is_proved():
    assert settles(book(PEGS.format(left="false")), "jumps + sum(peg[h] for h in Hole) != 14")


def test_a_sum_that_only_a_rare_move_raises_is_not():
    rulebook, condition = book(PEGS.format(left="jumps == 9 and h == C1")), "jumps + sum(peg[h] for h in Hole) > 14"
    assert Explicit(rulebook).find(expression(rulebook, condition), soon()).value and not settles(rulebook, condition)


@pytest.mark.parametrize(
    "condition", ["score > 27", "score > 26", "score < -6", "score < -5", "round < 7 and score > 9"]
)
def test_a_score_is_bounded_by_the_rounds_that_count(condition):
    rulebook = book(ROUNDS)
    listed = Explicit(rulebook).find(expression(rulebook, condition), soon()).value
    assert settles(rulebook, condition) == (listed is None)


@pytest.mark.parametrize("seed", seeds(6))
def test_ranges_hold_wherever_the_executor_goes(seed):
    reach = Symbolic(load_text(GameWriter(seed).rulebook())).reach(budget := Budget())
    reach.sampler.roam(150, budget)
    laws = Laws(reach.templates)
    facts = [fact for cell in reach.system.state if reach.samples.visits for fact in laws.in_time(cell)]
    assert reach.samples.meeting(facts) == reach.samples.meeting(())
