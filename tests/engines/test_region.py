"""The region search against brute force, on small seeded boards."""

import itertools
import random
from dataclasses import replace

import networkx as nx
import pytest

from ruleproof.model.limits import Budget
from ruleproof.solver.engines.region import search
from ruleproof.solver.engines.region.problem import CountFactor, RegionProblem, TableFactor, TooLarge
from ruleproof.solver.engines.region.search import RegionSearch


def random_problem(seed):
    rng = random.Random(seed)
    size = rng.randint(1, 9)
    spaces = range(size)
    rootless = rng.random() < 0.25
    one_way = 0 if rootless else rng.choice([0, 0.4, 1])
    density = rng.choice([0.25, 0.4, 0.7])
    arcs = [set() for _ in spaces]
    off_board = frozenset(rng.choices(spaces, k=rng.choice([0, 0, 2])))
    for pair in itertools.combinations_with_replacement(sorted(set(spaces) - off_board), 2):
        if rng.random() < density:
            start, end = rng.sample(pair, 2)
            arcs[start].add(end)
            if rng.random() >= one_way:
                arcs[end].add(start)
    costs = [rng.choice(rng.choice([[1], [0, 1, 2, 3]])) for _ in spaces]
    if rng.random() < 0.3:
        costs = [cost * 1000 + rng.randrange(300) for cost in costs]
    return RegionProblem(
        arcs,
        costs,
        budget=rng.randint(sum(costs) // 3, sum(costs) + 1),
        scoring=[random_scoring(rng, spaces) for _ in range(rng.randint(0, 6))],
        roots=None if rootless else frozenset(rng.choices(spaces, k=rng.choice([1, 1, 2, 3]))),
        required=frozenset(rng.choices(spaces, k=rng.choice([0, 0, 1, 2]))),
        excluded=frozenset(rng.choices(spaces, k=rng.choice([0, 0, 0, 1]))),
        off_board=off_board,
    )


def random_scoring(rng, spaces):
    forbidding = rng.choice([0, 0, 0.2])

    def points(_):
        return None if rng.random() < forbidding else rng.randint(-5, 9)

    if rng.random() < 0.25:
        by_total = {total: points(total) for total in range(-20, 30)}
        return CountFactor({space: rng.randint(-2, 3) for space in spaces if rng.random() < 0.7}, by_total.get)
    group, subsets = rng.sample(spaces, rng.randint(0, min(5, len(spaces)))), [frozenset()]
    for space in group:
        subsets += [subset | {space} for subset in subsets]
    return TableFactor(group, list(map(points, subsets)))


def is_connected(problem, region):
    board = nx.DiGraph((start, end) for start in region for end in problem.arcs[start] if end in region)
    board.add_nodes_from(region)
    if problem.roots is None:
        return not region or nx.is_weakly_connected(board)
    return region == set().union(*(nx.descendants(board, root) | {root} for root in problem.roots & region))


def every_region(problem):
    """Each allowed region with its score."""
    free = set(range(len(problem.arcs))) - problem.excluded
    scores = {}
    for size in range(len(free) + 1):
        for region in map(frozenset, itertools.combinations(free, size)):
            if problem.required <= region and sum(problem.costs[space] for space in region) <= problem.budget:
                parts = [part.score(region) for part in problem.scoring]
                if None not in parts and is_connected(problem, region - problem.off_board):
                    scores[region] = sum(parts)
    return scores


def best_regions(problem, count=1, budget=None, at_least=None):
    return RegionSearch(problem, count, at_least).run(budget or Budget())


def after_work(work):
    budget = Budget()
    budget._until = work
    return budget


@pytest.fixture
def narrow_sweeps(monkeypatch):
    """Small boards would fit the first sweep whole, and leave the bounds untested."""
    monkeypatch.setattr(search, "_FIRST_WIDTH", 1)


@pytest.mark.usefixtures("narrow_sweeps")
@pytest.mark.parametrize("seeds", [range(start, start + 60) for start in range(0, 300, 60)], ids=str)
def test_the_best_few_regions_are_those_of_brute_force(seeds):
    for seed in seeds:
        problem = random_problem(seed)
        scores = every_region(problem)
        count = [1, 1, 3, 1000][seed % 4]
        answer = best_regions(problem, count)
        assert answer.proved, seed
        assert answer.bound == max(scores.values(), default=None), seed
        assert [region.score for region in answer.regions] == sorted(scores.values(), reverse=True)[:count], seed
        assert all(scores[region.spaces] == region.score for region in answer.regions), seed
        assert len(set(answer.regions)) == len(answer.regions), seed


@pytest.mark.usefixtures("narrow_sweeps")
def test_an_answer_cut_short_brackets_the_best_score():
    unproved = 0
    for seed in range(300, 400):
        problem = random_problem(seed)
        scores = every_region(problem)
        answer = best_regions(problem, budget=after_work(seed % 6 * 170 * len(problem.arcs)))
        assert all(scores[region.spaces] == region.score for region in answer.regions), seed
        if scores:
            assert answer.bound >= max(scores.values()), seed
            assert not answer.proved or answer.regions[0].score == max(scores.values()), seed
        unproved += not answer.proved
    assert unproved


@pytest.mark.usefixtures("narrow_sweeps")
def test_regions_below_a_wanted_score_are_left_out():
    for seed in range(400, 460):
        problem = random_problem(seed)
        scores = sorted(every_region(problem).values(), reverse=True)
        wanted = max(scores, default=0) + 1 - seed % 4
        answer = best_regions(problem, 3, at_least=wanted)
        assert answer.proved, seed
        assert [region.score for region in answer.regions] == [score for score in scores[:3] if score >= wanted], seed


def path(length, **changes):
    arcs = [{other for other in (space - 1, space + 1) if 0 <= other < length} for space in range(length)]
    return replace(RegionProblem(arcs, [1] * length, length, []), **changes)


def test_a_board_with_no_spaces_has_the_empty_region():
    answer = best_regions(path(0, scoring=[TableFactor([], [7])]))
    assert [(region.spaces, region.score) for region in answer.regions] == [(frozenset(), 7)]


def test_a_negative_budget_allows_nothing():
    answer = best_regions(path(3, budget=-1))
    assert (answer.regions, answer.bound, answer.proved) == ((), None, True)


def test_scores_beyond_64_bits_are_exact():
    answer = best_regions(path(3, scoring=[TableFactor([2], [10**30, 10**30 + 1])]))
    assert answer.bound == 10**30 + 1


def test_differences_that_could_overflow_are_declined():
    with pytest.raises(TooLarge):
        best_regions(path(3, scoring=[TableFactor([2], [0, 2**63])]))


def test_a_cost_beyond_64_bits_is_merely_too_dear():
    answer = best_regions(path(3, costs=[1, 10**30, 1], scoring=[CountFactor({0: 1, 1: 5, 2: 2}, lambda total: total)]))
    assert answer.bound == 2


@pytest.mark.parametrize(
    ("changes", "complaint"), [({"costs": [1, -1]}, "negative"), ({"arcs": [{1}, set()]}, "both ways")]
)
def test_a_problem_that_breaks_the_terms_is_refused(changes, complaint):
    with pytest.raises(ValueError, match=complaint):
        best_regions(path(2, **changes))


@pytest.mark.usefixtures("narrow_sweeps")
def test_a_search_that_is_stopped_again_and_again_ends_as_one_that_is_not():
    for seed in range(30):
        problem = random_problem(seed)
        stopped = RegionSearch(problem, 2)
        for work in range(0, 6000, 1000):
            stopped.run(after_work(work))
        assert stopped.run(Budget()) == best_regions(problem, 2), seed
