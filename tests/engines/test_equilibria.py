"""The value of generated games with secrets, against brute force over pure strategies."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from equilibrium_helpers import SIDES, PlainTree, table_game
from expression_generator import seeds
from secret_generator import secret_game

from ruleproof import best, load_text
from ruleproof.model.limits import Budget
from ruleproof.model.tuning import Tuning
from ruleproof.queries.claims.answer import answer_all
from ruleproof.queries.claims.session import Session

PLAIN = Tuning(cuts_subgames=False, small_matrix=0)
MOST_PAIRS = 100_000  # of pure strategies


def answer(rulebook, claim, tuning=None):
    return answer_all([(rulebook, claim)], Session(), Budget(tuning=tuning))[claim.id]


@cache
def generated(seed):
    rulebook = load_text(table_game(seed) if seed % 2 else secret_game(seed, moves=2 + (seed % 12 == 10)))
    return rulebook, rulebook.claims["wins" if seed % 6 == 4 else "worth"], PlainTree(rulebook)


def test_the_value_and_the_certain_score_are_those_that_pure_strategies_give():
    compared = 0
    for seed in (tried := seeds(8)):
        rulebook = load_text(table_game(seed))
        claim, tree = rulebook.claims["worth"], PlainTree(rulebook)
        if tree.count("Ann") * tree.count("Bob") <= MOST_PAIRS:
            compared += 1
            found = best(rulebook, score=claim.subject.place.quote, player="Ann")
            assert found.mean.value == pytest.approx(tree.value(claim.subject), abs=1e-7), seed
            assert found.certain.value == tree.certain(claim.subject), seed
            assert found.highest.value == max(tree.payoffs(claim.subject)), seed
    assert compared > len(tried) / 2


@pytest.mark.parametrize("seed", seeds(10))
def test_the_advice_secures_the_value_for_both_sides_with_subgames_or_without(seed):
    rulebook, claim, tree = generated(seed)
    plain = answer(rulebook, claim, PLAIN)
    assert [tree.secured(side, plain.policy, claim.subject) for side in SIDES] == [plain.value] * 2
    assert answer(rulebook, claim).value == plain.value


@pytest.mark.parametrize("seed", seeds(10)[::5])
def test_native_listing_gives_the_same_value_and_advice_that_secures_it(seed):
    rulebook, claim, tree = generated(seed)
    native = answer(rulebook, claim, replace(PLAIN, native_after=0))
    assert [tree.secured(side, native.policy, claim.subject) for side in SIDES] == [native.value] * 2
    assert answer(rulebook, claim, Tuning(native_after=0)).value == native.value


@pytest.mark.parametrize("seed", seeds(10)[::3])
def test_regret_alone_proves_bounds_around_the_value(seed):
    rulebook, claim, _ = generated(seed)
    tolerance = Fraction(1, 10_000)
    close = answer(rulebook, replace(claim, tolerance=tolerance), replace(PLAIN, small_program=0))
    assert close.low <= answer(rulebook, claim).value <= close.high <= close.low + tolerance
    assert "glop" not in close.engines
