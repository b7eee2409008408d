"""The solver for game graphs, against trying every pair of strategies."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
from gmpy2 import mpq, mpz

from ruleproof.model.limits import Budget
from ruleproof.solver.engines.stochastic import linear, strategy
from ruleproof.solver.engines.stochastic.bounds import IntervalIteration
from ruleproof.solver.engines.stochastic.lifting import lifted
from ruleproof.solver.engines.stochastic.mdp import OPPONENT, PLAYER, ROOT, Distribution, Mdp
from ruleproof.solver.engines.stochastic.stalling import followed, paying_stall, prefer_ending
from ruleproof.solver.engines.stochastic.strategy import solve

LATER = Budget.after(3600)


def random_game(seed):
    random = Random(seed)
    inner, leaves = random.randint(1, 5), random.randint(1, 3)

    def option():
        targets = random.sample(range(inner + leaves), random.choice([1, 1, 2]))
        return Distribution(targets, [random.randint(1, 3) for _ in targets])

    options = [[option() for _ in range(random.randint(1, 3))] for _ in range(inner)] + [[]] * leaves
    sides = [random.choice([PLAYER, OPPONENT]) for _ in options]
    return Mdp(options, sides, LATER), {inner + leaf: mpq(random.randint(-3, 3)) for leaf in range(leaves)}


def played_out(graph, payoffs, choice):
    """The root's worth under fixed moves, by removing one node after another from the chain."""
    rows = {}
    for node, options in enumerate(graph.options):
        if options:
            targets, weights = options[choice[node]]
            rows[node] = {t: Fraction(w, sum(weights)) for t, w in zip(targets, weights, strict=True)}
    rows["start"] = {ROOT: Fraction(1)}
    for node in list(rows)[:-1]:
        row = rows.pop(node)
        leaving = 1 - row.pop(node, 0)
        for other in rows.values():
            share = other.pop(node, 0)
            for target, chance in row.items() if share and leaving else ():
                other[target] = other.get(target, 0) + share * chance / leaving
    return sum(chance * int(payoffs.get(leaf, 0)) for leaf, chance in rows["start"].items())


def strategies(graph, side):
    nodes = [node for node, options in enumerate(graph.options) if options and graph.sides[node] == side]
    return [dict(zip(nodes, picks, strict=True)) for picks in product(*(range(len(graph.options[n])) for n in nodes))]


def guaranteed(graph, payoffs, side, choice):
    own = {node: choice[node] for node in strategies(graph, side)[0]}
    return side * min(side * played_out(graph, payoffs, own | reply) for reply in strategies(graph, -side))


@pytest.mark.parametrize("as_if_large", [True, False])
def test_worth_and_both_strategies_are_the_best(as_if_large, monkeypatch):
    if as_if_large:
        monkeypatch.setattr(strategy, "WORTH_GUESSING", 0)
        monkeypatch.setattr(linear, "_CHEAP_FILL", 0)
        monkeypatch.setattr(linear, "_SMALL_CORE", 0)
    for seed in range(600):
        graph, payoffs = random_game(seed)
        best = max(guaranteed(graph, payoffs, PLAYER, each) for each in strategies(graph, PLAYER))
        solution = solve(graph, payoffs)
        assert solution.worth[ROOT] == best, seed
        prefer_ending(solution, payoffs)
        assert guaranteed(graph, payoffs, PLAYER, solution.choice) == best, seed
        assert guaranteed(graph, payoffs, OPPONENT, solution.choice) == best, seed


def test_a_lone_player_stalls_exactly_where_no_policy_that_ends_is_as_good():
    stalled = 0
    for seed in range(700):
        graph, payoffs = random_game(seed)
        graph = Mdp(graph.options, [PLAYER] * len(graph.options), LATER)
        if graph.traps:
            continue
        ends = dict.fromkeys(payoffs, 1)
        ending = [each for each in strategies(graph, PLAYER) if played_out(graph, ends, each) == 1]
        solution = solve(graph, payoffs)
        if solution.worth[ROOT] > max(played_out(graph, payoffs, each) for each in ending):
            assert paying_stall(solution, payoffs), seed
            stalled += 1
        elif not paying_stall(solution, payoffs):
            assert prefer_ending(solution, payoffs), seed
            assert not followed(solution).traps
        else:
            assert min(payoffs.values()) < 0, seed
    assert stalled > 15


def test_bounds_hold_the_worth_whatever_is_left_unexplored():
    for seed in range(200):
        graph, payoffs = random_game(seed)
        worth = solve(graph, payoffs).worth[ROOT]
        last = len(graph.options) - 1
        for unknown in ([], [last]):
            (bounds := IntervalIteration()).tighten(graph, payoffs, unknown, (mpq(-3), mpq(3)))
            low, high = bounds.stopped("").low, bounds.stopped("").high
            assert low <= worth <= high, seed


def test_a_tangled_loop_agrees_with_plain_elimination():
    random = Random(1)
    options = [[Distribution(random.sample(range(72), 7), [random.randint(1, 9) for _ in range(7)])] for _ in range(70)]
    graph = Mdp([*options, [], []], [PLAYER] * 72, LATER)
    payoffs = {70: mpq(3), 71: mpq(-(10**90))}
    assert solve(graph, payoffs).worth[ROOT] == played_out(graph, payoffs, [0] * 70)


def test_a_weight_that_the_first_prime_divides():
    prime = 2**255 - 19
    rows = {0: {1: mpz(1)}, 1: {0: mpz(1)}}
    worths = lifted(rows, {0: mpz(prime), 1: mpz(prime)}, {0: mpq(1), 1: mpq(0)}, LATER)
    assert worths == {0: mpq(prime, prime**2 - 1), 1: mpq(1, prime**2 - 1)}
