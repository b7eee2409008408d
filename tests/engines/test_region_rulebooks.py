"""Last moves written as rulebooks, through the optimiser, against the same scoring written out in Python."""

import itertools
from fractions import Fraction

import networkx as nx
import pytest

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget
from ruleproof.queries.check.run import ask
from ruleproof.solver.engines.region import search, switches
from ruleproof.solver.engines.static import over_regions
from ruleproof.solver.engines.static.search import Static

BOARD = nx.relabel_nodes(nx.grid_2d_graph(3, 4), lambda cell: f"{'abc'[cell[0]]}{cell[1]}")
VALUE = dict(zip(BOARD, [0, 3, 0, 5, 1, 0, -2, 0, 4, 0, 0, 6], strict=True))
ROWS = [{space for space in BOARD if space[0] == row} for row in "abc"]
REGIONS = [
    set(region)
    for size in range(1, len(BOARD) + 1)
    for region in itertools.combinations(BOARD, size)
    if "b1" in region and nx.is_connected(BOARD.subgraph(region))
]
RULEBOOK = f"""
format: 1
title: A small last move
sets:
  Space: [{", ".join(BOARD)}]
  Row: [a, b, c]
tables:
  value[Space]: {{rows: {VALUE}}}
  row[Space]: {{rows: { {space: space[0] for space in BOARD} }}}
board: {{spaces: Space, borders: {[list(border) for border in BOARD.edges]}}}
choices:
  take[Space]: bool
define:
  armies: sum(take[s] for s in Space)
  held(r): sum(take[s] for s in Space if row[s] == r)
  score: sum(value[s] for s in Space if take[s]) + sum(7 if held(r) == 4 else min(held(r), 2) for r in Row)
rules:
  spread:
    require: take[b1] and connected(s for s in Space if take[s])
claims:
"""


def score(region):
    rows = (7 if row <= region else min(len(row & region), 2) for row in ROWS)
    return sum(VALUE[space] for space in region) + sum(rows)


def optimum(kind, subject, given):
    rulebook = load_text(f"{RULEBOOK}  best:\n    {kind}: {subject}\n    given: {given}\n")
    claim, budget = rulebook.claims["best"], Budget.after(600)
    return Static(rulebook, "auto", budget).optimum(claim.subject, claim.given, kind == "max", budget)


@pytest.mark.parametrize(
    ("kind", "subject", "given", "expected"),
    [
        ("max", "score", "armies <= 6", max(score(r) for r in REGIONS if len(r) <= 6)),
        ("max", "score", "armies < 4", max(score(r) for r in REGIONS if len(r) < 4)),
        ("min", "score", "armies == 7", min(score(r) for r in REGIONS if len(r) == 7)),
        ("min", "armies", "score >= 22", min(len(r) for r in REGIONS if score(r) >= 22)),
        ("max", "score - 2 * armies", "true", max(score(r) - 2 * len(r) for r in REGIONS)),
        ("max", "score / armies", "armies >= 2", max(Fraction(score(r), len(r)) for r in REGIONS if len(r) >= 2)),
        (
            "max",
            "score + armies // 2",
            "armies + 2 * held(c) <= 8 and held(a) <= 1",
            max(
                score(r) + len(r) // 2 for r in REGIONS if len(r) + 2 * len(r & ROWS[2]) <= 8 and len(r & ROWS[0]) <= 1
            ),
        ),
    ],
)
def test_the_region_search_answers_a_general_claim(kind, subject, given, expected):
    answer = optimum(kind, subject, given)
    assert (answer.value[0], answer.engines) == (expected, ("region",))


def test_a_claim_that_no_region_meets_has_no_value():
    answer = optimum("max", "score", "armies <= 3 and take[c3]")
    assert (answer.value, answer.engines) == (None, ("region",))


@pytest.mark.parametrize("widths", [[0], [0, 4]], ids=["only a bound", "a narrow sweep too"])
def test_a_general_engine_finishes_what_the_search_leaves_open(widths, monkeypatch):
    monkeypatch.setattr(search, "_widths", lambda *_: widths)
    answer = optimum("max", "score", "armies <= 5")
    assert answer.value[0] == max(score(region) for region in REGIONS if len(region) <= 5)
    assert answer.engines != ("region",)


SPREAD = "take[b1] and connected(s for s in Space if take[s])"
UNRULED = RULEBOOK.replace(SPREAD, "true").removesuffix("claims:\n")
SMALL = [region for region in REGIONS if len(region) <= 6]
ANYWHERE = [set(region) for size in range(4) for region in itertools.combinations(BOARD, size)]


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(switches, "FEW_SPACES", 3)
    monkeypatch.setattr(over_regions, "FEW_SPACES", 3)


def held(region):
    return [len(region & row) for row in ROWS]


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ({"max": f"score if {SPREAD} and armies <= 6 else 0"}, max(map(score, SMALL))),
        (
            {"max": "score + 4 * connected(s for s in Space if take[s])", "given": "armies <= 3"},
            max(score(r) + 4 * (not r or nx.is_connected(BOARD.subgraph(r))) for r in ANYWHERE),
        ),
        (
            {"max": "score + 3 * max(held(r) for r in Row)", "given": f"{SPREAD} and armies <= 6"},
            max(score(r) + 3 * max(held(r)) for r in SMALL),
        ),
        (
            {"max": "score - 4 * max(held(r) for r in Row)", "given": f"{SPREAD} and armies <= 6"},
            max(score(r) - 4 * max(held(r)) for r in SMALL),
        ),
        (
            {"max": "score", "given": f"{SPREAD} and armies <= 6 and connected(s for s in Space if not take[s])"},
            max(score(r) for r in SMALL if nx.is_connected(BOARD.subgraph(set(BOARD) - r))),
        ),
        (
            {
                "max": "score + sum(take[s] and take[t] for s in Space for t in neighbours(s)) // 2",
                "given": f"{SPREAD} and armies <= 6",
            },
            max(score(r) + len(BOARD.subgraph(r).edges) for r in SMALL),
        ),
    ],
)
def test_other_ways_to_ask_have_the_value_of_trying_every_region(claim, expected):
    assert ask(load_text(UNRULED), claim, timeout=600).value == expected


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("more", [0, 1])
@pytest.mark.parametrize("form", ["score >= {}", "{} - 1 < score", "-2 * score <= -2 * {}"])
def test_a_score_is_possible_up_to_the_best_and_no_further(form, more):
    goal = form.format(max(map(score, SMALL)) + more)
    result = ask(load_text(UNRULED), {"possible": goal, "given": f"{SPREAD} and armies <= 6"}, timeout=600)
    assert (result.value, result.engines[0]) == (not more, "region")


def test_a_choice_of_how_many_armies_go_in_each_space():
    text = UNRULED.replace("take[Space]: bool", "put[Space]: 0..2").replace("take[s]", "(put[s] > 0)")
    claim = {
        "max": "score + sum(value[s] for s in Space if put[s] == 2)",
        "given": "put[b1] >= 1 and connected(s for s in Space if put[s]) and sum(put[s] for s in Space) <= 6",
    }
    doubled = ((r, sorted((max(0, VALUE[space]) for space in r), reverse=True)[: 6 - len(r)]) for r in SMALL)
    result = ask(load_text(text), claim, timeout=600)
    assert (result.value, result.engines[0]) == (max(score(r) + sum(twice) for r, twice in doubled), "region")


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize(
    ("subject", "given", "expected"),
    [
        ("score", "at[1] == b1", max(score(r) for r in REGIONS if len(r) <= 4)),
        ("-score", "at[1] == b1", max(-score(r) for r in REGIONS if len(r) <= 4)),
        ("-armies", "true", -1),
        (
            "score + 9 * all(any(at[n] == s for n in Army) for s in [a0, b0])"
            " - 5 * any(at[n] in [a1, c0] for n in Army)",
            "at[1] == b1",
            max(score(r) + 9 * (r >= {"a0", "b0"}) - 5 * bool(r & {"a1", "c0"}) for r in REGIONS if len(r) <= 4),
        ),
    ],
)
def test_a_choice_of_a_space_for_each_army(subject, given, expected):
    text = UNRULED.replace("take[Space]: bool", "at[Army]: Space").replace("take[s]", "any(at[n] == s for n in Army)")
    text = text.replace("sets:", "sets:\n  Army: 1..4")
    result = ask(load_text(text), {"max": subject, "given": f"{given} and connected(at[n] for n in Army)"}, timeout=600)
    assert (result.value, result.engines[0]) == (expected, "region")
