"""Searches for findings that would not end without a short cut."""

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget
from ruleproof.queries.check.run import check
from ruleproof.solver.engines.static.search import Static


def test_two_long_scores_cannot_both_lead():
    points = ", ".join(f"{town}: {town * town % 89 + 3}" for town in range(1, 61))
    book = load_text(f"""
format: 1
title: Towns
sets: {{Town: 1..60}}
tables:
  worth[Town]: {{rows: {{{points}}}}}
choices:
  red[Town]: bool
  blue[Town]: bool
define:
  lead: sum(worth[t] * red[t] - worth[t] * blue[t] for t in Town)
""")
    budget = Budget.after(600)
    both = book.source.expression("lead > 0 and -lead > 0", "test")
    assert Static(book, "z3", budget).find(both, budget).value is None


def test_a_gap_that_a_scene_shows_is_not_sought_at_the_end_of_a_long_game():
    book = load_text("""
format: 1
title: A long count
state: {total: 0..40 = 0}
actions:
  add: {do: total += 1}
end: total == 40
outcomes:
  parity: {type: bool, when: total == 40}
scenes:
  any-total:
    remove: [actions, end]
    choices: {total: 0..40}
""")
    result = check(book, timeout=600)
    assert [(each.code, each.scene) for each in result.findings] == [("gap", "any-total")]
    assert not result.unchecked
