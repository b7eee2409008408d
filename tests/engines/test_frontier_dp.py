"""Counting by running totals, against listing and against published figures."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb

import pytest
from game_generator import seeds
from meaning_helpers import AMPLE, answers, check
from test_setups_property import test_every_kind_of_claim as every_kind_of_claim

from ruleproof.model.limits import Budget, Unfinished
from ruleproof.solver.engines.counting import components as counting, frontier_dp
from ruleproof.solver.engines.static import search as static, solvers
from ruleproof.solver.terms.factory import Terms
from ruleproof.solver.terms.global_terms import OneGroup
from ruleproof.solver.terms.term import evaluate_all, variables_of

SEEDS = seeds(100)


def random_terms(r):
    terms = Terms()
    truths = [terms.variable(f"b{n}") for n in range(r.randint(2, 5))]
    numbers = [terms.variable(f"n{n}", low, low + r.randint(1, 3)) for n, low in enumerate(r.sample(range(-3, 3), 2))]

    def some(pool):
        return [r.choice(pool) for _ in range(r.randint(1, 5))]

    for _ in range(r.randint(3, 12)):
        a, b, test = r.choice(numbers), r.choice(numbers + truths), r.choice(truths)
        scale = r.choice([1, 1, 1, 9, 2**20])
        total = terms.weighted(((scale * r.randint(-3, 4), each) for each in some(numbers + truths)), r.randint(-2, 2))
        made = [total, terms.max(some(numbers)), terms.if_(test, a, b), terms.quotient(a, b), terms.remainder(a, b)]
        if a.high - a.low < 9:
            options = [terms.const(r.randint(-2, 5)) for _ in range(5)] + r.choice([[], numbers])
            made += [terms.times(a, b), terms.case(a, [r.choice(options) for _ in range(a.low, a.high + 1)])]
        numbers.append(r.choice([each for each in made if max(-each.low, each.high) < 2**32] or [a]))
        spaces = [*some([*truths, terms.true]), *truths[:5]]
        borders = {(i, j) for i in range(len(spaces)) for j in range(i) if r.random() < 0.35}
        links = [[j for j in range(len(spaces)) if {(i, j), (j, i)} & borders] for i in range(len(spaces))]
        compared = r.choice([total, total, a])
        limit = r.randint(compared.low, compared.high)
        made = [compare(compared, limit) for compare in (terms.at_most, terms.at_least, terms.equals)]
        made += [terms.not_(test), terms.all(some(truths)), terms.any(some(truths)), OneGroup(links).of(terms, spaces)]
        truths += r.sample(made, 2)
    return terms.all(r.sample(truths[-6:], r.randint(0, 2))), r.sample(numbers + truths[-6:], r.randint(0, 3))


@pytest.mark.parametrize("most_rows", [8, 10_000])
def test_random_terms_spread_as_listing_finds(most_rows, monkeypatch):
    monkeypatch.setattr(frontier_dp, "MOST_ROWS", most_rows)
    for seed in SEEDS:
        constraint, shown = random_terms(random.Random(seed))
        variables = variables_of(constraint, *shown)
        cases = product(*(range(each.low, each.high + 1) for each in variables))
        rows = (evaluate_all([constraint, *shown], dict(zip(variables, case, strict=True))) for case in cases)
        listed = Counter(tuple(row[1:]) for row in rows if row[0])
        assert frontier_dp.spread(constraint, shown, Budget.after(AMPLE), 10**9) == listed, seed
        if shown and most_rows > 8:
            best = frontier_dp.best_case(constraint, shown[0], Budget.after(AMPLE))
            reached = None if best is None else evaluate_all([constraint, shown[0]], best)
            assert reached == ([1, max(listed)[0]] if listed else None), seed


@pytest.mark.parametrize("seed", SEEDS[::10])
def test_random_rulebooks_with_running_totals_first(seed, monkeypatch):
    monkeypatch.setattr(counting, "FEW_CASES", 0)
    monkeypatch.setattr(solvers.Solvers, "_winner", "counter")
    monkeypatch.setattr(solvers, "FEW_ASSIGNMENTS", 0)
    monkeypatch.setattr(static, "SOME_VALUES", 0)
    monkeypatch.setattr(static, "SOME_CASES", 0)
    monkeypatch.setattr("test_setups_property.SOLVERS", ["auto"])
    every_kind_of_claim(seed)


def test_poker_hands():
    result = check("""
        sets: {Card: 0..51, Rank: 0..12}
        dice: {hand: {draw: 5, from: Card}}
        define:
          held(r): sum(hand[c] for c in Card if c % 13 == r)
          flush: any(sum(hand[c] for c in Card if c // 13 == s) == 5 for s in range(4))
          straight: any(all(held((low + k + 12) % 13) == 1 for k in range(5)) for low in range(10))
        claims:
          two-pair: {odds: sum(held(r) == 2 for r in Rank) == 2}
          flush: {count: flush and not straight}
          straight: {count: straight and not flush}
    """)
    assert answers(result) == {"two-pair": Fraction(123_552, comb(52, 5)), "flush": 5108, "straight": 10_200}


def test_counts_beyond_64_bits_and_choices_before_a_draw():
    result = check("""
        sets: {Die: 1..30, Card: 1..60}
        choices: {lands: 15..30}
        dice:
          roll[Die]: d6
          hand: {draw: 7, from: Card}
        claims:
          every-face: {odds: "all(any(roll[d] == face for d in Die) for face in d6)"}
          keep: {odds: "2 <= sum(hand[c] for c in Card if c <= lands) <= 4"}
    """)
    onto = sum((-1) ** k * comb(6, k) * (6 - k) ** 30 for k in range(7))
    keep = max(sum(comb(lands, k) * comb(60 - lands, 7 - k) for k in (2, 3, 4)) for lands in range(15, 31))
    assert answers(result) == {"every-face": Fraction(onto, 6**30), "keep": Fraction(keep, comb(60, 7))}


def test_connected_regions_of_a_grid():
    borders = [[n, n + step] for n in range(25) for step in (1, 5) if n + step < 25 and (step == 5 or n % 5 < 4)]
    result = check(f"""
        sets: {{Cell: 0..24}}
        board: {{spaces: Cell, borders: {borders}}}
        choices:
          held[Cell]: bool
        claims:
          regions: {{count: "connected(c for c in Cell if held[c])"}}
    """)
    assert answers(result) == {"regions": 2_301_877 + 1}  # OEIS A059525, and the empty region


def test_the_counter_rules_out_what_z3_is_slow_to(monkeypatch):
    monkeypatch.setattr(solvers.Solvers, "_winner", "counter")
    result = check("""
        sets: {Card: 0..51, Rank: 0..12}
        dice: {hand: {draw: 7, from: Card}}
        define:
          flush: any(sum(hand[c] for c in Card if c % 4 == s) >= 5 for s in range(4))
          ranks: sum(any(hand[4 * r + s] for s in range(4)) for r in Rank)
        claims:
          four: {possible: flush and ranks == 4, expect: false}
          five: {possible: flush and ranks == 5}
    """)
    assert answers(result) == {"four": False, "five": True}
    assert "counter" in result.claims[0].engines


@pytest.mark.parametrize("seed", SEEDS[::12])
def test_draws_dice_and_choices_together(seed, monkeypatch):
    monkeypatch.setattr(counting, "FEW_CASES", 0)
    r = random.Random(seed)
    dice = ["a", "b", "a * b", "max(a, b)", "hand[1]", "sum(c for c in range(5) if hand[c])", "hand[a]", "(a - b) % 3"]
    parts = [*dice, "n", "bold", "n * a", "bold * b", "sum(hand[c] for c in range(5) if c <= n)", "2"]

    def number(among):
        return " + ".join(f"{r.randint(-2, 3)} * ({r.choice(among)})" for _ in range(r.randint(1, 3)))

    total, test, given = number(parts), f"{number(parts)} <= {r.choice(parts)}", f"{number(dice)} != 2 or a == b"
    over = r.sample([*parts, "a", "b", "n", "bold"], 3)
    result = check(f"""
        choices: {{n: 0..2, bold: bool}}
        dice: {{a: d3, b: d2, hand: {{draw: 2, from: 0..4}}}}
        claims:
          mean: {{mean: "{total}", given: "{given}"}}
          odds: {{odds: "{test}", given: "{given}"}}
          count: {{count: "{test}", over: {over}}}
    """)
    hands = [[card in pair for card in range(5)] for pair in combinations(range(5), 2)]
    rolls = [{"a": a, "b": b, "hand": hand} for a in (1, 2, 3) for b in (1, 2) for hand in hands]
    plans = [[roll | {"n": n, "bold": bold} for roll in rolls] for n in range(3) for bold in (False, True)]
    kept = [[case for case in plan if eval(given, case)] for plan in plans]

    def best(text):
        return max(Fraction(sum(eval(text, case) for case in plan), len(plan)) for plan in kept)

    rows = {tuple(eval(each, case) for each in over) for plan in plans for case in plan if eval(test, case)}
    assert answers(result) == {"mean": best(total), "odds": best(test), "count": len(rows)}


def test_a_fixed_divisor_may_be_larger_than_all_that_is_counted():
    result = check("dice:\n  roll[1..5]: d6\nclaims:\n  c:\n    values: sum(roll[d] for d in range(1, 6)) / 1000")
    assert answers(result) == {"c": tuple(Fraction(total, 1000) for total in range(5, 31))}


def test_work_beyond_the_limit_is_unfinished():
    terms = Terms()
    dice = [terms.variable(f"die {n}", 1, 6) for n in range(6)]
    spread_out = terms.all(terms.not_(terms.same(a, b)) for a, b in combinations(dice, 2))
    assert len(frontier_dp.best_case(spread_out, dice[0], Budget.after(AMPLE))) == 6
    with pytest.raises(Unfinished):
        frontier_dp.best_case(spread_out, dice[0], Budget.after(AMPLE), most_work=1000)
