"""Questions in general terms, answered by the region search, against trying every assignment."""

import itertools
import random

import pytest

from ruleproof.model.limits import Budget
from ruleproof.solver.engines.region import switches
from ruleproof.solver.engines.region.refine import maximise_over_regions
from ruleproof.solver.engines.region.tabulate import tabulate
from ruleproof.solver.terms.factory import Terms
from ruleproof.solver.terms.global_terms import OneGroup
from ruleproof.solver.terms.term import evaluate, evaluate_all

SEEDS = 60


def random_number(rng, terms, leaves, depth):
    if not depth:
        return rng.choice(leaves)

    def number():
        return random_number(rng, terms, leaves, rng.randrange(depth))

    def truth():
        return random_truth(rng, terms, leaves, depth - 1)

    def case():
        index = terms.clamped(number(), -1, 1)
        return terms.case(index, [number() for _ in range(index.low, index.high + 1)])

    return rng.choice(
        [
            lambda: terms.weighted([(rng.randint(-3, 4), number()) for _ in range(4)], rng.randint(-2, 2)),
            lambda: terms.sum(rng.sample(leaves, 3)),
            lambda: terms.times(number(), number()),
            lambda: terms.quotient(number(), rng.choice([terms.const(2), number()])),
            lambda: terms.remainder(number(), terms.const(3)),
            lambda: terms.max([number(), number()]),
            lambda: terms.if_(truth(), number(), number()),
            case,
            truth,
        ]
    )()


def random_truth(rng, terms, leaves, depth):
    number = random_number(rng, terms, leaves, depth)
    literals = [rng.choice([terms.truth(leaf), terms.equals(leaf, 0)]) for leaf in rng.sample(leaves, 2)]
    limit = rng.randint(number.low, number.high)
    comparison = rng.choice([terms.at_most, terms.at_least, terms.equals])(number, limit)
    return rng.choice([comparison, terms.any([comparison, *literals]), terms.all([comparison, *literals])])


def random_question(seed):
    rng, terms = random.Random(seed), Terms()
    variables = [
        terms.variable(f"x{n}", *rng.choice([(0, 1)] * 10 + [(0, 2), (-1, 1), (2, 3), (0, 3)])) for n in range(7)
    ]
    chosen = [
        rng.choice(
            [terms.at_least(each, each.high)] * 6
            + [terms.equals(each, each.low), terms.at_least(each, each.low + 1), terms.true, terms.truth(variables[0])]
            + [random_truth(rng, terms, variables, 1)]
        )
        for each in variables[:6]
    ]
    borders = [pair for pair in itertools.combinations(range(6), 2) if rng.random() < 0.4]
    links = tuple(tuple(a + b - space for a, b in borders if space in (a, b)) for space in range(6))
    costs = terms.weighted((rng.randint(0, 3), each) for each in rng.choice([chosen, variables]))
    budget = rng.choice([terms.at_most, terms.at_most, terms.equals])(costs, rng.randint(costs.low, costs.high))
    index = variables[6]
    home = terms.case(index, rng.sample(chosen, index.high - index.low + 1))
    optional = [budget, rng.choice([chosen[0], home]), random_truth(rng, terms, variables, 2)]
    optional += [terms.not_(terms.equals(rng.choice(variables), 1)), random_truth(rng, terms, variables, 1)]
    constraints = [OneGroup(links).of(terms, chosen), *(rule for rule in optional if rng.random() < 0.5)]
    objective = terms.sum(random_number(rng, terms, variables + chosen, 2) for _ in range(rng.randint(1, 4)))
    return terms, variables, objective, constraints


def assignments(variables):
    for values in itertools.product(*(range(each.low, each.high + 1) for each in variables)):
        yield dict(zip(variables, values, strict=True))


@pytest.mark.parametrize("few", [2, 24], ids=["wide terms", "narrow terms"])
def test_the_best_value_is_that_of_trying_every_assignment(few, monkeypatch):
    monkeypatch.setattr(switches, "FEW_SPACES", few)
    proved = 0
    for seed in range(few * 100, few * 100 + SEEDS):
        terms, variables, objective, constraints = random_question(seed)
        optimum = maximise_over_regions(terms, objective, constraints, Budget.after(600))
        if optimum is None:
            continue
        proved += optimum.proved
        rows = (evaluate_all([objective, *constraints], each) for each in assignments(variables))
        best = max((value for value, *holds in rows if all(holds)), default=None)
        assert best is None or optimum.bound >= best, seed
        if optimum.best is None:
            assert best is None or not optimum.proved, seed
        else:
            value, holds = evaluate_all([objective, terms.all(constraints)], optimum.best)
            assert holds and (value == best == optimum.bound or not optimum.proved), seed
            assert all(each.low <= value <= each.high for each, value in optimum.best.items()), seed
    assert proved > SEEDS * 2 // 3


def test_a_tabulated_term_has_its_value_in_every_case():
    for seed in range(150):
        rng, terms = random.Random(seed), Terms()
        variables = [terms.variable(f"x{n}") for n in range(5)]
        term = terms.scaled(random_number(rng, terms, variables, 3), rng.choice([1, 10**30]))
        weights, values = tabulate(term)
        for each in assignments(variables):
            assert values[sum(weight * each[switch] for switch, weight in weights.items())] == evaluate(term, each), (
                seed
            )


def test_a_count_of_many_switches_needs_only_a_case_for_each_total():
    terms = Terms()
    pairs = terms.quotient(terms.sum(terms.variable(f"x{n}") for n in range(100)), terms.const(2))
    assert sorted(tabulate(pairs)[1].values()) == [total // 2 for total in range(101)]


@pytest.mark.parametrize("shape", ["none", "negated", "scored"])
def test_other_uses_of_connected_are_left_to_the_general_engines(shape):
    terms = Terms()
    mine, theirs = ([terms.variable(f"{side}{n}") for n in range(20)] for side in "ab")  # too many to tabulate
    road = tuple(tuple(other for other in (n - 1, n + 1) if 0 <= other < 20) for n in range(20))
    first, second = (OneGroup(road).of(terms, side) for side in (mine, theirs))
    constraints = {"none": [], "negated": [terms.not_(first)], "scored": [first]}[shape]
    objective = second if shape == "scored" else terms.sum(mine)
    assert maximise_over_regions(terms, objective, constraints, Budget.after(600)) is None


def test_a_small_second_connected_is_tabulated():
    terms = Terms()
    a, b, c = held = [terms.variable(name) for name in "abc"]
    first, second = (OneGroup(links).of(terms, held) for links in (((1, 2), (0, 2), (0, 1)), ((1,), (0, 2), (1,))))
    objective = terms.weighted([(2, a), (3, b), (2, c), (-9, second)])
    found = maximise_over_regions(terms, objective, [first], Budget.after(600))
    assert (found.bound, found.proved, found.best) == (4, True, {a: 1, b: 0, c: 1})  # only the two ends are apart
