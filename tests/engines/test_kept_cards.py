"""What the provers take from `move` with no proof, against play; and claims on decks that are too large to list."""

import pytest
from expression_generator import seeds
from piles_by_hand import CardGame
from text_helpers import book, expression

from ruleproof import Fault
from ruleproof.model.expressions import TRUE, Not
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.queries.check.lanes import Job, Lane
from ruleproof.queries.claims.inquiry import Inquiry
from ruleproof.solver.analysis.slicing import sliced
from ruleproof.solver.engines.symbolic.search import Symbolic
from ruleproof.solver.terms.term import evaluate, evaluate_all

ASKED = [
    "len(deck) + len(table) + len(hand[1]) + len(hand[2])",
    "2 * len(deck) + 2 * len(hand[1]) + len(hand[2]) + 2 * len(table)",
    "sum(c == FIRST for c in deck) + sum(c == FIRST for p in [1, 2] for c in hand[p]) + sum(3 for c in table)",
]


@pytest.mark.parametrize("seed", seeds(8))
def test_generated_games_keep_their_cards_and_gain_what_is_said(seed):
    twin = CardGame(seed)
    asked = [each.replace("FIRST", repr(twin.cards[0]).replace("'", "")) for each in ASKED]
    rulebook = book(twin.text + "\nclaims:\n" + "\n".join(f"  c{n}: {{max: '{each}'}}" for n, each in enumerate(asked)))
    reach = Symbolic(rulebook).reach(Budget())
    system, game = reach.system, reach.player.game({})
    sizes, values = system.cards.sizes, [system.value(claim.subject).top for claim in rulebook.claims.values()]
    assert values[0].is_const

    def point(state):
        cells = zip(system.cells.items(), state, strict=True)
        return {term: system.coding.number(value, system.domains[cell]) for (cell, term), value in cells}

    layer = [game.start]
    for _ in range(2):
        reached = []
        for state in layer[:4]:
            before = point(state)
            assert all(evaluate_all(system.cards.facts, before))
            assert evaluate_all(values, before) == [game.value(c.subject, state) for c in rulebook.claims.values()]
            for option in game.legal_actions(state):
                for result, _, faces in list(game.chance_outcomes(state, option))[:3]:
                    if isinstance(result, Fault):
                        continue
                    step, after = system.step_of(move := game.move(option, faces)), point(result)
                    given = before | system.writer.inputs(step, move)
                    assert evaluate_all([step.effects.get(each, each) for each in after], given) == [*after.values()]
                    for pile, gain in step.gains.items():
                        assert evaluate(gain, given) == evaluate(sizes[pile], after) - evaluate(sizes[pile], before)
                    reached.append(result)
        layer = reached


PATIENCE = """
sets: {Rank: 1..13}
tables: {'copies[Rank]': {rows: {1..13: 4}}}
state:
  down: {pile: Rank, start: copies}
  up: {pile: Rank}
  left[Rank]: 0..4 = 4
  at: Rank = 13
actions:
  turn: {roll: {c: {from: down}}, do: "move(c, down, up)\\nleft[at] -= 1\\nat = c"}
end: left[at] == 0
claims:
  kept: {always: len(down) + len(up) == 52}
"""


def test_a_full_deck_is_proved_to_lose_no_card_and_never_to_run_out():
    rulebook, budget = book(PATIENCE), Budget.after(60)
    symbolic = Symbolic(rulebook)
    assert symbolic.find(Not(rulebook.claims["kept"].subject), budget).value is None
    assert not list(symbolic.faults(budget))


def test_a_deck_that_is_a_card_short_is_found_to_run_out():
    rulebook = book(PATIENCE.replace("{1..13: 4}", "{1..12: 4, 13: 3}"))
    ((fault, example),) = Symbolic(rulebook, tidy=False).faults(Budget.after(60))
    assert fault.id == "turn" and len(example.line.moves) == 52


@pytest.mark.parametrize("subject", ["52 - len(down)", "4 - sum(c == 13 for c in down)", "len(up)"])
def test_a_slice_without_the_pile_that_cards_go_to_may_lose_them(subject):
    rulebook = book(PATIENCE.replace("end: left[at] == 0", "end: left[13] < 4"))
    number = expression(rulebook, subject)
    assert Symbolic(sliced(rulebook, number)).optimum(number, TRUE, True, Budget.after(60)).value[0] == 1


@pytest.mark.parametrize(("kings", "verdict"), [(4, "holds"), (3, "unknown")])
def test_a_claim_takes_from_the_other_lane_that_play_has_no_fault(kings, verdict, monkeypatch):
    text = PATIENCE.replace("1..13: 4", f"1..12: 4, 13: {kings}").replace("== 52", f"== {48 + kings}")
    job = Job(book(text), ["kept"], "auto", surveying=False, brief=False, other_readings=False)
    first, second = Lane(job, Budget.after(60)), Lane(job, Budget.after(60))
    first.finish()

    def out_of_time(_):
        raise Unfinished("time ran out")

    monkeypatch.setattr(Inquiry, "objection", out_of_time)
    second.finish()
    assert second.results()[0].verdict == "unknown"
    first.take(second.harvest())
    assert first.results()[0].verdict == verdict
