"""Paths and groups: every engine against brute force, and what is said of mistakes and of undefined questions."""

import random
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from expression_generator import seeds
from paths_by_hand import HELD, QUESTIONS, SPACES
from text_helpers import answers, book, expression, refusal, soon, under_caret

from ruleproof import check, diff
from ruleproof.executor.game import Game
from ruleproof.model.expressions import Defined
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.undefined import Undefined
from ruleproof.solver.analysis.intervals import can_be_undefined, limits_of
from ruleproof.solver.backends.choice import backend
from ruleproof.solver.engines.explicit.listing import Listing
from ruleproof.solver.engines.native.search import Native
from ruleproof.solver.terms import ways
from ruleproof.solver.terms.columns import columns
from ruleproof.solver.terms.context import Context
from ruleproof.solver.terms.setups import Setups
from ruleproof.solver.terms.term import evaluate

# Each `when` and `cost`, beside the same in Python, of a border's ends, the path's argument and the set-up.
WHENS = {
    "true": lambda o, t, p, held, n: True,
    "not held[target] or target % 2": lambda o, t, p, held, n: t not in held or t % 2,
    "(origin == p or not held[origin]) and target != n and origin + target != 7": lambda o, t, p, held, n: (
        (o == p or o not in held) and t != n and o + t != 7
    ),
    "6 // (n + target - 1) > 0": lambda o, t, p, held, n: 6 // (n + t - 1) > 0,
}
COSTS = {
    "1": lambda o, t, p, held, n: 1,
    "(origin + target) % 3": lambda o, t, p, held, n: (o + t) % 3,
    "1/2 if held[origin] else 0 if target == p else 2": lambda o, t, p, held, n: (
        Fraction(1, 2) if o in held else 0 if t == p else 2
    ),
    "target / (n + 15)": lambda o, t, p, held, n: Fraction(t, n + 15),
    "n + target - 3": lambda o, t, p, held, n: n + t - 3,
}


class Case:
    """A seeded board with one-way borders, a path on it, and some set-ups with the right answer in each."""

    def __init__(self, name, seed):
        r, (text, by_hand) = random.Random(f"{name} {seed}"), QUESTIONS[name]
        when, cost = list(WHENS)[seed % len(WHENS)], list(COSTS)[seed % len(COSTS)]
        borders = r.sample(list(permutations(SPACES, 2)), 11)
        exits = {space: [b for a, b in borders if a == space] for space in SPACES}
        self.text = (
            f"sets: {{Space: 1..6}}\nboard: {{spaces: Space, neighbours: {exits}}}\n"
            f"tables:\n  code[Space]: {{rows: { ({s: 2**s for s in SPACES}) }}}\n"
            "define:\n  worth(g): len(g) * sum(code[s] for s in g)\n"
            f"paths:\n  road(p):\n    when: {when}\n    cost: {cost}\n"
            "choices:\n  a: Space\n  n: 0..5\n  held[Space]: bool\n"
        )
        self.question, self.wanted = text, []
        for _ in range(12):
            a, n, held = r.choice(SPACES), r.randint(0, 5), sorted(r.sample(SPACES, r.randint(0, 5)))
            setup = {("a", ()): a, ("n", ()): n} | {("held", (space,)): space in held for space in SPACES}
            try:
                costs = {b: COSTS[cost](*b, a, held, n) for b in borders if WHENS[when](*b, a, held, n)}
                value = by_hand(costs, a, held, n) if min(costs.values(), default=0) >= 0 else None
            except ZeroDivisionError:
                value = None
            self.wanted.append((setup, value))


def outcome(work, *arguments):
    try:
        return work(*arguments), None
    except Undefined as undefined:
        return None, undefined.hazard


@pytest.mark.parametrize(("name", "seed"), list(product(QUESTIONS, seeds(10))))
def test_the_three_accounts_agree_with_brute_force(name, seed):
    case = Case(name, seed)
    rulebook = book(case.text)
    node, setups = expression(rulebook, case.question), Setups(Context(rulebook, soon()))
    lowered, trouble = setups.lowering.lower(node, {})
    limits = limits_of(rulebook, node) or (0, 10**9)
    for setup, wanted in case.wanted:
        value, hazard = outcome(Interpreter(rulebook, setup).value, node, {})
        assert value == wanted
        game, point = Game(rulebook, setup), {term: int(setup[cell]) for cell, (term, _) in setups.variables.items()}
        assert outcome(game.value, node, game.start) == (wanted, hazard)
        assert [each for each, term in trouble.first.items() if evaluate(term, point)] == [hazard] * (wanted is None)
        assert can_be_undefined(rulebook, node) if wanted is None else limits[0] <= wanted <= limits[1]
        assert wanted is None or lowered.at(point) == wanted


@pytest.mark.parametrize(("name", "seed"), list(product(QUESTIONS, seeds(5))))
def test_native_code_agrees_with_brute_force(name, seed):
    case, budget = Case(name, seed), soon()
    cases = [
        " and ".join(f"{name}{list(key) or ''} == {value}" for (name, key), value in setup.items())
        for setup, _ in case.wanted
    ]
    rulebook = book(f"{case.text}rules:\n  some:\n    require: {' or '.join(cases)}\n")
    node = expression(rulebook, f"({case.question}) * 232560 // 1")  # which clears every denominator
    found = Native(Listing(rulebook)).values(node, Defined(node), budget).value
    assert found == {wanted * 232560 for _, wanted in case.wanted if wanted is not None}


@pytest.mark.parametrize("solver", ["z3", "cpsat"])
@pytest.mark.parametrize(("name", "seed"), list(product(["reaches", "distance", "within", "longest_trail"], seeds(3))))
def test_a_decomposition_allows_the_right_value_and_no_other(name, seed, solver, monkeypatch):
    monkeypatch.setattr(ways, "MOST_LAYERED", 0)
    monkeypatch.setattr(ways, "MOST_ELIMINATED", -1)
    case, budget = Case(name, seed), soon()
    rulebook = book(case.text)
    setups = Setups(Context(rulebook, budget))
    lowered, terms = setups.lowering.lower(expression(rulebook, case.question), {})[0], setups.context.terms
    ratios, engine = setups.context.coding.ratios, backend(solver, terms)
    for setup, wanted in [each for each in case.wanted if each[1] is not None][:4]:
        there = terms.all(terms.equals(term, int(setup[cell])) for cell, (term, _) in setups.variables.items())
        is_right = ratios.compare("==", lowered, ratios.const(wanted))
        assert engine.solve([there, is_right], budget) is not None
        assert engine.solve([there, terms.not_(is_right)], budget) is None


@pytest.mark.parametrize("seed", seeds(5))
def test_a_cut_is_found_just_where_there_is_no_way(seed, monkeypatch):
    monkeypatch.setattr(ways, "MOST_ELIMINATED", -1)
    case, budget = Case("reaches", seed), soon()
    rulebook = book(case.text)
    setups = Setups(Context(rulebook, budget))
    terms, reaches = (
        setups.context.terms,
        setups.lowering.truth(expression(rulebook, f"reaches(a, {HELD}, road(a))"), {}),
    )
    engine, wanted = backend("z3", terms), [each for each in case.wanted if each[1] is not None]
    for setup, value in wanted:
        there = terms.all(terms.equals(term, int(setup[cell])) for cell, (term, _) in setups.variables.items())
        assert (engine.solve([there, terms.not_(reaches)], budget) is None) == value % 2
    given = {term: np.array([int(s[cell]) for s, _ in wanted], int) for cell, (term, _) in setups.variables.items()}
    assert (columns([reaches], given, int)[reaches] == [value % 2 for _, value in wanted]).all()


LINE = """
sets: {Town: [Port, Mill, Ford, Keep]}
board: {spaces: Town, borders: [[Port, Mill], [Mill, Ford], [Ford, Keep]]}
tables:
  toll[Town]: {rows: {Port: 0, Mill: 1, Ford: -1}}
choices:
  held[Town]: bool
paths:
  safe: {when: "not held[target]"}
  paid: {cost: "toll[target]", when: "target != Keep"}
  onward(t): {when: "target != t", cost: "abs(toll[target])"}
"""


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("distance(Port, Keep, safe)", "asks for the distance from Port to Keep, and the path safe has no such way"),
        ("reaches(Port, Port, paid)", "meets a cost of -1, which is below 0, on the path paid from Mill to Ford"),
        (
            "len(within(Port, 0, onward(Mill)))",
            "looks up toll[Keep], where there is no value, on the path onward(Mill) from Ford to Keep",
        ),
    ],
)
def test_an_undefined_question_says_why(question, reason):
    (claim,) = check(book(f"{LINE}claims:\n  c:\n    max: {question}\n"), claims=["c"]).claims
    assert claim.verdict == "undefined"
    assert reason in repr(claim)


@pytest.mark.parametrize(
    ("given", "told"),
    [("held[Ford] and not held[Mill]", "[Port and Mill]"), ("not any(held[t] for t in Town)", "Port - Mill - Ford")],
)
def test_an_example_shows_the_way_or_how_far_it_gets(given, told):
    claim = f"possible: reaches(Port, Ford, safe) != held[Ford]\n    given: {given}"
    (result,) = check(book(f"{LINE}claims:\n  c:\n    {claim}\n"), claims=["c"]).claims
    assert told in [value for each in result.witness.culprits for value in each.values.values()]


def test_what_is_no_space_is_undefined_and_not_far_away():
    text = "sets: {S: 1..3}\nboard: {spaces: S, borders: [[1, 2]]}\nchoices: {n: 1..4}\n"
    claims = "claims:\n  a:\n    count: defined(reaches(1, [n]))\n  b:\n    count: defined(groups([n, 1]))\n"
    assert answers(book(text + claims)) == {"a": 3, "b": 3}


@pytest.mark.parametrize(
    ("line", "message", "caret"),
    [
        ("reaches(Port, Keep, saef)", "saef is not a path.", "saef"),
        ("reaches(Port, Keep, held)", "held is a choice, not a path.", "held"),
        ("reaches(Port, Keep, onward)", "onward takes 1 argument, not 0.", "onward"),
        ("safe", "safe is a path, so it has no value of its own.", "safe"),
        ("onward(Mill)", "onward is a path, so it has no value of its own.", "onward"),
        ("reaches(Port)", "reaches cannot take these arguments.", "reaches"),
        ("reaches(Port, [1, 2])", "reaches takes spaces of the board.", "[1, 2]"),
        ("Mill in within(Port, Keep)", "`Keep` is a member of a set, where a number is needed.", "Keep"),
        ("Mill in groups(Town)", "`groups(Town)` is a collection of collections, where one of", "groups"),
        ("len(groups(Port))", "`Port` is one value, where a collection is needed.", "Port"),
        ("len(groups(Town) for t in Town)", "`groups(Town)` is a collection of collections already", "groups"),
    ],
)
def test_a_mistake_in_a_question_has_its_place_and_a_mend(line, message, caret):
    mistake = refusal(f"{LINE}claims:\n  c:\n    possible: {line}\n")
    assert mistake.message.startswith(message)
    assert under_caret(mistake).startswith(caret)
    assert mistake.mend


@pytest.mark.parametrize(
    ("more", "message", "caret"),
    [
        ("  unused(t): {wen: true}", "The path unused has an unknown key, `wen`.", "wen"),
        ("  unused(t): {when: origen == t}", "The name origen is not defined anywhere.", "origen"),
        ("  unused: {cost: -1}", "The path unused has a cost below 0.", "-1"),
        ("  unused: {cost: origin}", "`origin` is a member of a set, where a number is needed.", "origin"),
        ("  loop:\n    when: reaches(origin, Port, loop)", "loop refers to itself: loop -> loop.", "loop"),
    ],
)
def test_a_mistake_in_a_path_is_found_though_nothing_uses_it(more, message, caret):
    mistake = refusal(f"{LINE}{more}\n")
    assert (mistake.message, under_caret(mistake)[: len(caret)]) == (message, caret)


def test_a_declared_target_is_never_taken_for_the_end_of_a_border():
    board = "sets: {S: 1..2}\nboard: {spaces: S, borders: [[1, 2]]}\nchoices: {target: S}\n"
    assert "it is also a choice" in refusal(f"{board}paths: {{p: {{when: target == 2}}}}").message
    claim = "claims:\n  c:\n    count: reaches(2, target, p)\n"
    assert answers(book(f"{board}paths: {{p: {{when: origin == 1}}}}\n{claim}")) == {"c": 1}


def test_the_new_built_ins_give_way_to_declared_names():
    text = "define:\n  within(a, b): a - b\n  groups: 4\n"
    text += "claims:\n  c:\n    max: sum(within(groups, reaches) for reaches in [1, 2])"
    assert answers(book(text)) == {"c": 5}


CLEARING = """
board: {spaces: Square, grid: square, columns: 3, rows: 2}
sets: {Colour: [Gone, Red, Blue]}
tables:
  first[Square]: {rows: {A1: Red, A2: Red, B1: Blue, B2: Red, C1: Blue, C2: Blue}}
state:
  colour[Square]: {type: Colour, start: first}
  points: 0..99 = 0
paths:
  alike:
    when: colour[origin] == colour[target]
actions:
  clear:
    pick: {g: "groups((s for s in Square if colour[s] != Gone), alike)", kept: g}
    when: len(g) > 1 and kept != A1
    roll: {bonus: {from: 0..1, weight: len(g) + bonus}}
    do: |
      lost = (s for s in g if s != kept)
      for s in lost:
          colour[s] = Gone
      points += len(g) * len(lost) + bonus
end: points > 10
claims:
  points: {values: points}
  average: {mean: points}
"""


def test_a_group_can_be_picked_and_is_known_by_its_first_space():
    rulebook = book(CLEARING)
    game = Game(rulebook, {})
    picks = [option.pick for option in game.legal_actions(game.start)]
    assert picks == [("A1", "A2"), ("A1", "B2"), ("B1", "B1"), ("B1", "C1"), ("B1", "C2")]
    assert answers(rulebook) == {"points": (0, 6, 7, 12, 13, 14), "average": 2 * (6 + Fraction(4, 7))}


def test_collections_that_may_overlap_cannot_be_picked():
    text = CLEARING.replace("groups((s for s in Square if colour[s] != Gone), alike)", "(within(s, 1) for s in Square)")
    assert "may overlap" in refusal(text).message


@pytest.mark.parametrize(("when", "dead"), [("held[target] and not held[t]", []), ("origin == target", ["lane"])])
def test_a_path_that_allows_no_border_is_a_dead_rule(when, dead):
    text = f"{LINE}  lane(t):\n    when: {when}\nclaims:\n  c:\n    count: any(reaches(t, Keep, lane(t)) for t in Town)"
    assert [id for each in check(book(text)).findings if each.code == "dead-rule" for id in each.rules] == dead


def test_diff_sees_a_change_that_lies_in_a_path_alone():
    text = f"{LINE}outcomes:\n  fed:\n    type: bool\n    default: reaches(Port, Keep, safe)\n"
    result = diff(book(text), book(text.replace("not held[target]", "not held[origin]")))
    assert [(each.section, each.name) for each in result.changes.entries] == [("paths", "safe")]
    assert result.verdict == "different"


def test_a_group_stays_whole_while_a_procedure_takes_it_off_the_board():
    text = """
sets: {Point: 1..5}
board: {spaces: Point, borders: [[1, 2], [2, 3], [3, 4], [4, 5]]}
state:
  stone[Point]: bool = false
  taken: 0..5 = 0
procedures:
  capture(group): |
    for p in group:
        stone[p] = false
        taken += 1
actions:
  place:
    pick: {at: Point}
    when: not stone[at]
    do: |
      stone[at] = true
      for g in groups(p for p in Point if stone[p]):
          if len(g) >= 3:
              capture(g)
end: taken > 0
claims:
  taken: {values: taken}
"""
    rulebook = book(text)
    assert answers(rulebook) == {"taken": (0, 3, 4, 5)}
    taken = expression(rulebook, "taken")
    assert Native(Listing(rulebook)).values(taken, Defined(taken), soon()).value == {0, 3, 4, 5}
