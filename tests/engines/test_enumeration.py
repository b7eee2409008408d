"""Trying every set-up as native code agrees with trying them one by one in Python."""

from itertools import product
from random import Random

import pytest
from expression_generator import seeds
from text_helpers import answers, soon

from ruleproof.formats.load import load_text
from ruleproof.solver.engines.native import runtime
from ruleproof.solver.engines.native.enumeration import Enumerator
from ruleproof.solver.terms.factory import Terms
from ruleproof.solver.terms.term import evaluate, evaluate_all


def drawn_terms(random, terms, variables):
    """Numbers and truths, each over some of those before it."""
    numbers = [*variables, *(terms.remainder(each, terms.const(3)) for each in variables)]
    truths = [terms.at_most(each, 1) for each in variables]
    for _ in range(14):
        a, b, c = random.choices(numbers, k=3)
        p, q = random.choices(truths, k=2)
        divisor, index = terms.clamped(b, 1, 4), terms.sum([p, q, truths[0]])
        made = [
            terms.weighted([(random.randint(-3, 3), each) for each in (a, b, c, p)], random.randint(-2, 2)),
            terms.times(terms.clamped(a, -5, 5), terms.clamped(b, -5, 5)),
            terms.quotient(a, divisor),
            terms.remainder(a, divisor),
            terms.max([a, b, c]),
            terms.if_(p, a, b),
            terms.case(index, [a, terms.const(-7), b, c][: index.high - index.low + 1]),
        ]
        numbers.append(random.choice(made))
        tests = [terms.at_most(numbers[-1], 2), terms.at_least(a, 0), terms.not_(terms.same(a, b)), terms.any([p, q])]
        truths.append(random.choice([*tests, terms.all([p, terms.not_(q)]), terms.equals(terms.sum([a, b, p]), 3)]))
    return terms.sum(numbers[-3:]), random.sample(truths[len(variables) :], 2)


@pytest.mark.parametrize("seed", seeds(25))
def test_the_highest_value_is_that_of_brute_force_wherever_the_loops_are_stopped(seed, monkeypatch):
    random, terms = Random(seed), Terms()
    monkeypatch.setattr(runtime, "_SLICE", 1)
    variables = [
        terms.variable(name, low, low + size) for name, low, size in zip("xyz", (-3, 0, 1), (7, 8, 3), strict=True)
    ]
    objective, conditions = drawn_terms(random, terms, variables)
    conditions.append(terms.at_least(terms.sum(variables), -1))  # which only the lowest of all three fails
    if terms.all(conditions).is_const:
        conditions = conditions[-1:]
    values = [
        evaluate(objective, case)
        for each in product(*(range(v.low, v.high + 1) for v in variables))
        if all(evaluate_all(conditions, case := dict(zip(variables, each, strict=True))))
    ]
    found, some = Enumerator(terms).maximise(objective, conditions, soon()), Enumerator(terms).solve(conditions, soon())
    assert found.proved
    assert (found.best is None) == (some is None) == (not values)
    if values:
        assert found.bound == evaluate(objective, found.best) == max(values)
        assert all(evaluate_all(conditions, found.best)) and all(evaluate_all(conditions, some))


def test_the_best_hand_at_cribbage_is_29():
    """The published highest score of four cards and a starter."""
    rulebook = load_text("""
format: 1
sets: {Slot: 1..5}
tables: {"bit[Slot]": {rows: {1: 1, 2: 2, 3: 4, 4: 8, 5: 16}}}
choices: {"card[Slot]": 0..51}
rules:
  distinct: {for: {i: Slot, j: Slot}, when: i < j, require: "card[i] != card[j]"}
define:
  rank(i): card[i] % 13 + 1
  suit(i): card[i] // 13
  fifteens: 2 * sum(sum(min(rank(i), 10) * (m // bit[i] % 2) for i in Slot) == 15 for m in range(1, 32))
  pairs: 2 * sum(rank(i) == rank(j) for i in Slot for j in Slot if i < j)
  held(k): sum(rank(i) == k for i in Slot)
  run(k, n): >
    0 if held(k - 1) > 0 or held(k + n) > 0
    else n * held(k) * held(k + 1) * held(k + 2) * (held(k + 3) if n > 3 else 1) * (held(k + 4) if n > 4 else 1)
  flush: (5 if suit(5) == suit(1) else 4) if all(suit(i) == suit(1) for i in Slot if i < 5) else 0
  nobs: any(rank(i) == 11 and suit(i) == suit(5) for i in Slot if i < 5)
claims:
  best: {max: "fifteens + pairs + sum(run(k, n) for k in range(1, 12) for n in range(3, 6)) + flush + nobs"}
""")
    assert answers(rulebook) == {"best": 29}
