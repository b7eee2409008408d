"""Local search and branch and cut, against trying every set-up with the referee."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from expression_generator import seeds
from network_generator import legal_setups, network_scene, scored
from test_enumeration import drawn_terms
from text_helpers import book, expression, soon

import ruleproof
from ruleproof.model.expressions import TRUE
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.tuning import Tuning
from ruleproof.solver.answers import Bounded
from ruleproof.solver.backends.choice import backend
from ruleproof.solver.engines.local.annealer import Annealer
from ruleproof.solver.engines.relaxed.branching import BranchAndCut
from ruleproof.solver.engines.relaxed.cuts import broken
from ruleproof.solver.engines.relaxed.program import LinearProgram
from ruleproof.solver.engines.static.rivals import Whole
from ruleproof.solver.engines.static.search import Static
from ruleproof.solver.engines.static.solvers import Solvers
from ruleproof.solver.terms.factory import Terms
from ruleproof.solver.terms.global_terms import spelt_out
from ruleproof.solver.terms.labels import Label
from ruleproof.solver.terms.problem import Problem
from ruleproof.solver.terms.ratios import Ratio
from ruleproof.solver.terms.term import below, conjuncts, evaluate, evaluate_all, variables_of


def assert_annealed(problem, highest):
    problem, budget = replace(problem), soon()
    if variables_of(*problem.value, *problem.rules):
        annealer = Annealer(problem, budget)
        for _ in range(3 if highest is None else 30):
            annealer.advance(budget)
            if highest is not None and problem.floor == highest:
                break
        assert problem.floor == highest


def assert_bounded(problem, highest, points):
    """No row cuts off any of the points, and no bound lies below the highest. Gives whether the search ended."""
    problem, budget = replace(problem), soon()
    search = BranchAndCut(problem, budget)
    relaxed = search.relaxation
    for point in points:
        box = {relaxed.program.named(column): (point[term],) * 2 for term, column in relaxed.variables.items()}
        while (solution := relaxed.program.highest(relaxed.objective, box, budget)) and (
            cuts := broken(relaxed.demands, solution.point, budget)
        ):
            relaxed.program.cut(cuts)
        assert solution.bound >= evaluate(problem.value.top, point)
    with suppress(Unfinished):
        while (bound := search.advance(budget)) is not None:
            assert highest is None or bound >= highest
        assert problem.floor == highest
        return True
    return False


@pytest.mark.parametrize("seed", seeds(10))
def test_optima_and_bounds_over_networks(seed):
    rulebook = network_scene(seed)
    legal, whole = legal_setups(rulebook), Whole(rulebook)
    points = [whole.setups(soon()).assignment(setup) for setup, _ in legal]
    for sign in (1, -1):
        problem = whole.problem(expression(rulebook, "score"), sign, TRUE, soon())
        sample = Random(seed).sample(range(len(legal)), min(8, len(legal)))
        assert [problem.value.at(points[at]) for at in sample] == [sign * legal[at][1] for at in sample]
        highest = max((sign * score for _, score in legal), default=None)
        assert_annealed(problem, highest)
        assert_bounded(problem, highest, [points[at] for at in sample])


@pytest.mark.parametrize("seed", seeds(10))
def test_optima_and_bounds_of_any_terms(seed):
    random, terms = Random(seed), Terms()
    variables = [
        terms.variable(name, low, high) for name, low, high in zip("wxyz", (-3, 0, 1, 0), (2, 4, 3, 1), strict=True)
    ]
    objective, conditions = drawn_terms(random, terms, variables)
    cells = {(str(each), (seed % 2 * at,)): each for at, each in enumerate(variables)}  # all of one space, or of four
    problem = Problem(terms, Ratio(objective, terms.true), conjuncts(terms.all(conditions)), cells)
    cases = (
        dict(zip(variables, each, strict=True)) for each in product(*(range(v.low, v.high + 1) for v in variables))
    )
    legal = [case for case in cases if all(evaluate_all(conditions, case))]
    highest = max((evaluate(objective, case) for case in legal), default=None)
    assert_annealed(problem, highest)
    assert_bounded(problem, highest, random.sample(legal, min(8, len(legal))))
    if legal:
        start = random.choice(legal)
        for name in ("z3", "cpsat"):
            assert backend(name, terms).maximise(objective, conditions, soon(), start).bound == highest


@pytest.fixture
def no_solvers(monkeypatch):
    def gives_up(*arguments):
        raise Unfinished("the solvers gave up")

    for name in ("solve", "maximise"):
        monkeypatch.setattr(Solvers, name, gives_up)


@pytest.mark.parametrize("seed", seeds(4))
def test_what_is_known_is_true_wherever_a_turn_ends(seed, no_solvers):
    rulebook = network_scene(seed, 4)
    scores, is_highest = [score for _, score in legal_setups(rulebook)], seed % 4 < 2
    sign, budget = 1 if is_highest else -1, Budget.after(600, Tuning(solver_turn=2000, annealing_patience=100))
    static, score, best = Static(rulebook, "auto", budget), expression(rulebook, "score"), None
    while best is None:
        with budget.turn(2000):
            try:
                best = static.optimum(score, TRUE, is_highest, budget).value or ()
            except Unfinished as stop:
                if isinstance(stop, Bounded) and stop.best:
                    assert scored(rulebook, stop.best[1].line.setup) == stop.best[0]
                if isinstance(stop, Bounded) and stop.bound is not None:
                    assert all(sign * each <= sign * stop.bound for each in scores)
                if budget.left:
                    return
    assert best[:1] == ((sign * max(sign * each for each in scores),) if scores else ())
    for wanted in {best[0], best[0] + sign} if scores else ():
        found = static.find(expression(rulebook, f"score {'>=' if is_highest else '<='} {wanted}"), budget).value
        assert (found and scored(rulebook, found.line.setup)) == (wanted if wanted == best[0] else None)


KINGDOM = """
board: {spaces: Square, grid: square, columns: 4, rows: 4}
sets: {Land: [Wheat, Lake, Mine]}
tables:
  stock[Land, 0..2]: {default: 0, rows: {Wheat: {0: 12, 1: 3}, Lake: {0: 7, 1: 2, 2: 1}, Mine: {0: 1, 2: 3}}}
choices: {castle: Square, "land[Square]": Land, "crowns[Square]": 0..2}
define:
  holds(s, kind): s != castle and land[s] == kind
  score: >
    sum(len(g) * sum(crowns[s] for s in g) for kind in Land for g in groups(s for s in Square if holds(s, kind)))
rules:
  box:
    for: {kind: Land, n: 0..2}
    require: sum(holds(s, kind) and crowns[s] == n for s in Square) <= stock[kind, n]
"""


def test_a_kingdom_is_proved_by_check_and_by_best(no_solvers):
    """Each land is best in one piece with its most crowns, so only the numbers of squares are left to try."""
    crowns = [1] * 3 + [0] * 12, [2, 1, 1] + [0] * 7, [2] * 3 + [0]
    splits = (each for each in product(*(range(len(tiles) + 1) for tiles in crowns)) if sum(each) == 15)
    highest = max(sum(n * sum(tiles[:n]) for n, tiles in zip(each, crowns, strict=True)) for each in splits)
    result = ruleproof.ask(book(KINGDOM), {"max": "score"}, timeout=600)
    assert (result.verdict, result.value, result.engines[0]) == ("answered", highest, "branch-and-cut")
    answer = ruleproof.best(book(KINGDOM), timeout=600).highest
    assert (answer.verdict, answer.value, answer.lines[0].score) == ("proved", highest, highest)


def test_an_optimum_that_is_not_proved_has_an_example_and_a_bound(no_solvers):
    """Two groups of three need a gap between them, which the relaxation does not see."""
    rulebook = book("""
board: {spaces: Square, grid: square, columns: 6, rows: 1}
choices: {"own[Square]": bool}
""")
    result = ruleproof.ask(rulebook, {"max": "sum(len(g) >= 3 for g in groups(s for s in Square if own[s]))"})
    assert (result.verdict, result.low, result.high) == ("unknown", 1, 2)
    assert "111" in "".join(str(int(each)) for each in result.witness.line.setup.values())


def test_a_trail_that_the_solvers_cannot_write_out():
    """Four squares have four borders among them at most, which make a ring."""
    rulebook = book("""
board: {spaces: Square, grid: square, columns: 4, rows: 4}
choices: {"own[Square]": bool}
paths: {road: {when: "own[origin] and own[target]"}}
rules: {few: {require: "sum(own[s] for s in Square) <= 4"}}
""")
    result = ruleproof.ask(rulebook, {"max": "longest_trail(road)"}, timeout=600)
    assert (result.verdict, result.value) == ("answered", 4)


def test_a_label_is_spelt_out_as_what_it_means():
    rulebook = book(KINGDOM)
    problem, random = Whole(rulebook).problem(expression(rulebook, "score"), 1, TRUE, soon()), Random(0)
    labels = [each for each in below(problem.value) if isinstance(each.data, Label)]
    for _ in range(5):
        point = {each: random.randint(each.low, each.high) for each in problem.cells.values()}
        plain = [spelt_out(problem.terms, each)[0] for each in labels]
        assert evaluate_all(plain, point) == evaluate_all(labels, point)


def test_a_bound_holds_whatever_the_dual_values_are():
    random, program = Random(0), LinearProgram()
    x, y = program.column(-3, 4), program.column(0, 5)
    program.at_most(x * 2 + y * 3, 7)
    program.at_most(y - x, 4)
    program.equate(x + y - program.column(0, 2), 0)
    highest = max(
        a + 2 * b for a in range(-3, 5) for b in range(6) if 2 * a + 3 * b <= 7 and b - a <= 4 and 0 <= a + b <= 2
    )
    assert program.highest(x + y * 2, {}, soon()).bound == highest
    assert all(program._bound(x + y * 2, {}, [random.uniform(-2, 2) for _ in range(3)]) >= highest for _ in range(300))
