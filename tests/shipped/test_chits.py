"""The pre-war chits: every claim against brute force, the faults of the text, and the procedure as play."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import chits_by_hand as by_hand
import pytest
from variant_helpers import answers

from ruleproof.executor.game import Game
from ruleproof.formats.load import load
from ruleproof.model.limits import Budget
from ruleproof.model.witness import Move
from ruleproof.queries.check.run import check
from ruleproof.solver.engines.explicit.search import Explicit


@pytest.fixture(scope="module")
def result():
    return check(load("chits"), timeout=600)


@pytest.fixture(scope="module")
def claims(result):
    return {claim.id: claim for claim in result.claims}


def under_each_reading(claim):
    return [claim.value, *(other.value for other in claim.other_readings)]


def mean(numbers):
    numbers = list(numbers)
    return Fraction(sum(numbers), len(numbers))


def test_the_check_passes_and_leaves_nothing_open(result):
    assert result.status() == 0
    assert not result.unchecked
    assert all(claim.verdict == "holds" and claim.readings_finished for claim in result.claims)
    assert all(finding.known for finding in result.findings)


def test_every_count(claims):
    wanted = by_hand.counts()
    assert {id: claims[id].value for id in wanted} == wanted


def test_cancelling(claims):
    every = by_hand.setups()
    in_any_order = all(by_hand.endings(played) == {by_hand.in_effect(played)} for played in every)
    assert claims["cancel-order-never-matters"].value == in_any_order
    left = list(map(by_hand.in_effect, every))
    assert claims["bef-arrival-never-conflicts"].value == all(len(by_hand.bef_arrivals(kept)) < 2 for kept in left)
    assert claims["a-side-can-be-left-with-nothing"].value == any(len({c[0] for c in kept}) < 2 for kept in left)


def test_the_hands(claims):
    assert by_hand.hands_with_no_pair(by_hand.ALLIED) == [("A5", "A6", "A7")]
    assert by_hand.hands_with_no_pair(by_hand.CENTRAL) == [("C2", "C3", "C4")]
    assert claims["the-allied-hand-with-no-pair"].value is claims["the-central-hand-with-no-pair"].value is True
    naval = mean(bool(by_hand.NAVAL.intersection(hand)) for hand in combinations(by_hand.CENTRAL, 3))
    assert claims["naval-chit-in-hand"].value == naval


def test_the_dice_under_each_reading(claims):
    small_navy = {1: 1, 2: 1, 3: 2, 4: 2, 5: 3, 6: 3}
    floored = [3, 3, 3, 4, 5, 6]
    assert under_each_reading(claims["fisher-mean"]) == [mean(floored)]
    assert under_each_reading(claims["fisher-mean-with-a-small-navy"]) == [
        mean(small_navy.values()),
        mean(small_navy[roll] for roll in floored),
        mean(max(points, 3) for points in small_navy.values()),
    ]
    pairs = list(product(range(1, 7), repeat=2))
    assert claims["roosevelt-odds"].value == mean(first >= 4 for first, _ in pairs)
    assert under_each_reading(claims["roosevelt-odds-with-more-uboats"]) == [
        mean(sum(pair) >= 4 for pair in pairs),
        mean(max(pair) >= 4 for pair in pairs),
    ]


def test_the_findings_are_the_faults_of_the_text(result):
    one_way = {frozenset(each.subjects[1:]) for each in result.findings if each.code == "one-way"}
    assert one_way == {ban for ban in by_hand.BANS if not ban <= by_hand.NAVAL}
    clashes = {
        (each.code, each.subjects[0]): {
            key for (name, key), on in each.witness.line.setup.items() if on is True and key
        }
        for each in result.findings
        if each.code != "one-way"
    }
    assert clashes == {
        ("conflict", "jutland"): {("A7",), ("C2",)},
        ("gap", "fisher_points_paid"): {("A7",), ("C10",)},
        ("conflict", "us_entry"): {("A10",), ("C6",)},
        ("conflict", "turn_a_units"): clashes["conflict", "turn_a_units"] | {("C2",), ("C5",)},
    }


def test_the_errata_leave_no_finding():
    errata = load("chits/errata")
    result = check(replace(errata, claims={}), timeout=600)
    assert not (errata.known or result.findings or result.unchecked)
    assert {each.verdict for each in answers(errata, errata.claims).values()} == {"holds"}


def test_the_procedure_ends_in_every_setup_with_the_right_chits_standing():
    book, budget = load("chits/procedure"), Budget.after(600)
    play = Explicit(book)
    assert not (list(play.faults(budget)) or play.stuck(budget) or play.endless(budget))
    chits = by_hand.ALLIED + by_hand.CENTRAL
    bits = " + ".join(f"{3**at} * (played[{chit}] + standing({chit}))" for at, chit in enumerate(chits))
    assert play.values(book.source.expression(bits, "test"), book.ended, budget).value == {
        sum(3 ** chits.index(chit) for chit in (*played, *by_hand.in_effect(played))) for played in by_hand.setups()
    }


def test_a_game_of_the_procedure():
    book = load("chits/procedure")
    game = Game(book, {("full_campaign", ()): True, ("all_agree", ()): True})

    def offered(state):
        return {frozenset(option.pick) for option in game.legal_actions(state)}

    def value(text):
        return game.value(book.source.expression(text, "test"), state)

    state = game.apply(game.start, Move("draw", {}, {"drawn": (2, 7, 10)}))
    assert offered(state) == set(by_hand.plays(["C2", "C7", "C10"]))
    state = game.apply(state, Move("commit", {"first": "C2", "second": "C10"}, {}))
    assert value("announced")
    state = game.apply(state, Move("draw", {}, {"drawn": (1, 5, 7)}))
    assert offered(state) == set(by_hand.plays(["A1", "A5", "A7"]))
    state = game.apply(state, Move("commit", {"first": "A1", "second": "A7"}, {}))
    state = game.apply(state, Move("cancel", {"chit": "C10", "other": "A7"}, {}))
    state = game.apply(state, Move("roll", {}, {"die": 5}))
    assert game.ended(state)
    assert [value(text) for text in ("standing(A1)", "standing(A7)", "fisher_losses")] == [True, False, 3]
