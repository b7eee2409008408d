"""Questions with their lookups left open, against the whole questions."""

import pytest
from text_helpers import book, expression

from ruleproof.model.limits import Budget
from ruleproof.solver.engines.symbolic import outlines
from ruleproof.solver.engines.symbolic.search import Symbolic

FRONT = """
board: {spaces: Hex, grid: hex, columns: 8, rows: 6}
sets: {Unit: [A, B, C]}
state: {'at[Unit]': Hex = 0101, 'steps[Unit]': 0..2 = 2}
define: {force: 'sum(steps[u] for u in [B, C] if adjacent(at[u], at[A]))'}
actions: {march: {pick: {u: Unit, h: Hex}, do: 'at[u] = h'}}
"""


@pytest.mark.parametrize(
    ("condition", "in_outline", "in_full"),
    [
        ("force > 2 and steps[B] == 0", True, True),
        ("force > 2 and steps[B] == 1", False, False),
        ("force > 2 and at[B] == at[A]", False, True),  # only the map says that no hex is next to itself
    ],
)
def test_an_outline_rules_out_only_what_is_impossible(condition, in_outline, in_full, monkeypatch):
    monkeypatch.setattr(outlines, "_LARGE", 10)
    rulebook, budget = book(FRONT), Budget()
    reach = Symbolic(rulebook).reach(budget)
    goal = reach.system.holds(expression(rulebook, condition))
    assert outlines.Outlines(reach.invariants.translation).rule_out([goal], budget) == in_outline
    assert (reach.invariants.conceivable(goal, budget) is None) == in_full
