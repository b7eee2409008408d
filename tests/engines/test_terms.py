"""The evaluators of terms, against one another and against Python's own operators."""

import random
from itertools import product

import numpy as np
import pytest
from game_generator import seeds
from test_frontier_dp import random_terms

from ruleproof.solver.terms.columns import columns
from ruleproof.solver.terms.factory import Terms
from ruleproof.solver.terms.ratios import Ratios
from ruleproof.solver.terms.term import Op, below, bits, evaluate, evaluate_all, variables_of
from ruleproof.solver.terms.valuation import Valuation


def cases_of(variables):
    return [dict(zip(variables, case, strict=True)) for case in product(*(range(v.low, v.high + 1) for v in variables))]


@pytest.mark.parametrize("kind", [np.int64, object])
def test_columns_and_lazy_valuation_agree_with_the_scalar_meaning_on_every_operator(kind):
    used = set()
    for seed in seeds(100):
        constraint, shown = random_terms(random.Random(seed))
        every, variables = below([constraint, *shown]), variables_of(constraint, *shown)
        shape = [each.high - each.low + 1 for each in variables]
        axes = {each: axis + each.low for each, axis in zip(variables, np.indices(shape, sparse=True), strict=True)}
        made = columns(every, {each: axis.astype(bool if each.is_truth else kind) for each, axis in axes.items()}, kind)
        rows = zip(*(np.broadcast_to(made[term], shape).ravel().tolist() for term in every), strict=True)
        for case, row in zip(cases_of(variables), rows, strict=True):
            assert list(row) == evaluate_all(every, case) == list(map(Valuation.of(case).__getitem__, every)), seed
        used |= {term.op for term in every}
    assert used == set(Op)


def test_both_forms_give_pythons_own_arithmetic_beyond_64_bits():
    terms, big = Terms(), 3**50
    a, b = terms.variable("a", -3, 3), terms.variable("b", 1, 4)
    wide = terms.scaled(a, big, 1)
    meant = {
        terms.times(wide, b): lambda a, b: (a * big + 1) * b,
        terms.quotient(wide, b): lambda a, b: (a * big + 1) // b,
        terms.remainder(wide, b): lambda a, b: (a * big + 1) % b,
        terms.max((wide, b, terms.const(big))): lambda a, b: max(a * big + 1, b, big),
        terms.if_(terms.at_most(b, 2), wide, terms.const(-big)): lambda a, b: a * big + 1 if b <= 2 else -big,
        terms.case(b, [terms.const(big), a, wide, terms.true]): lambda a, b: [big, a, a * big + 1, 1][b - 1],
    }
    cases = cases_of([a, b])
    made = columns(meant, {each: np.array([case[each] for case in cases]) for each in (a, b)}, object)
    for term, python in meant.items():
        assert made[term].tolist() == [evaluate(term, case) for case in cases] == [python(*c.values()) for c in cases]


def test_the_support_of_a_deep_term_over_late_variables():
    terms = Terms()
    variables = [terms.variable("x", 0, 2) for _ in range(5000)]
    term = variables[-1]
    for each in variables[2000::3]:
        term = terms.if_(terms.equals(each, 1), term, each)
    assert list(map(terms.variable_of, bits(term.support))) == variables_of(term)


def test_many_guarded_values_agree_or_differ_as_a_set_of_them_says():
    terms = Terms()
    ratios, free = Ratios(terms), terms.variable("free", 2, 4)
    guards = [terms.variable("guard") for _ in range(10)]
    values = [free, *map(terms.const, (7, 3, 9, 0, 4, 8, 1, 5, 2))]
    result, differing = ratios.agreed([*zip(guards, map(ratios.whole, values), strict=True)])
    for *held, number in product(*[(0, 1)] * 10, (2, 4)):
        point = {**dict(zip(guards, held, strict=True)), free: number}
        given = {evaluate(value, point) for value, is_held in zip(values, held, strict=True) if is_held}
        assert evaluate(differing, point) == (len(given) > 1)
        assert not given or result.at(point) in given


@pytest.mark.parametrize("last", ["its own", "shared", "of another number"])
def test_values_guarded_by_cases_of_one_number_differ_only_where_a_case_is_shared(last):
    terms = Terms()
    ratios, x, y = Ratios(terms), terms.variable("x", 0, 11), terms.variable("y", 0, 11)
    extra = terms.equals(y if last == "of another number" else x, 3 if last == "shared" else 11)
    guards = [*(terms.equals(x, n) for n in range(10)), terms.any((terms.equals(x, 10), extra))]
    _, differing = ratios.agreed([(guard, ratios.const(n)) for n, guard in enumerate(guards)])
    assert differing.is_const == (last == "its own")
    for case in cases_of([x, y]):
        assert evaluate(differing, case) == (sum(evaluate_all(guards, case)) > 1)
