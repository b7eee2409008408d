"""What the generated games seldom have, on the engines for large games. Each value can be worked out by hand."""

from contextlib import suppress
from fractions import Fraction

import pytest
from text_helpers import answers, book, expression, soon

from ruleproof.model.claims import Claim
from ruleproof.model.limits import Unfinished
from ruleproof.model.tuning import Tuning
from ruleproof.queries.claims.odds import solved_natively
from ruleproof.solver.analysis.running_totals import running_totals
from ruleproof.solver.engines.explicit.listing import Listing
from ruleproof.solver.engines.native.engines import Engines
from ruleproof.solver.engines.stochastic.unfolding import StallingPays


def test_the_native_listing_looks_back_to_the_start():
    rulebook = book("""
dice: {first: d2}
state: {gold: 0..9 = first, turn: 0..2 = 0}
actions: {dig: {roll: {found: d2}, do: ["gold = max(gold, 2 * found)", turn += 1]}}
end: turn == 2
""")
    gained, engines = expression(rulebook, "gold - at_start(gold)"), Engines(Listing(rulebook), True)
    assert engines.listing.values(gained, rulebook.ended, soon()).value == {0, 1, 2, 3}
    (search,) = engines.valuations(rulebook, gained, Claim("mean", gained, id="gain"), None, solved_natively, Tuning())
    assert search.advance(soon()).value == Fraction(2 + 3 * 4, 4) - Fraction(3, 2)


@pytest.mark.parametrize("past", ["ever(last == 3)", "last - at_start(last) == 3"])
def test_the_audit_weighs_each_draw_of_a_line_afresh(past):
    rulebook = book(f"""
sets: {{Card: 1..3}}
state: {{deck: {{pile: Card, start: Card}}, hand: {{pile: Card}}, last: 0..3 = 0}}
actions: {{draw: {{roll: {{card: {{from: deck}}}}, do: ["move(card, deck, hand)", last = card]}}}}
end: len(deck) == 0
claims: {{chance: {{odds: {past}}}, seen: {{values: {past}}}}}
""")
    assert answers(rulebook) == {"chance": 1 if "ever" in past else Fraction(1, 3), "seen": (False, True)}


def test_a_total_may_have_more_values_than_a_machine_word():
    assert running_totals(book(f"state: {{grains: 0..{2**64} = 0}}\nactions: {{sow: {{do: grains += 1}}}}"))


def test_a_stall_that_pays_for_one_question_is_not_told_to_another_that_waits_for_it():
    rulebook = book("""
state: {at: 0..1 = 0}
actions: {wait: {do: at = 0}, go: {do: at = 1}}
end: at == 1
claims: {loss: {mean: -at}, gain: {mean: at}}
""")
    engines, budget = Engines(Listing(rulebook), True), soon()
    loss, gain = (
        next(engines.valuations(rulebook, each.subject, each, None, solved_natively, Tuning()))
        for each in rulebook.claims.values()
    )
    graph = engines.listing.explored(budget, edges=True)
    while not graph.solving:
        with suppress(Unfinished), budget.turn(1000):
            loss.advance(budget)
    assert gain.advance(budget).value == 1
    with pytest.raises(StallingPays):
        loss.advance(budget)
