"""Last moves written as rulebooks, through the optimiser, against the same scoring written out in Python."""

import itertools
from fractions import Fraction

import networkx as nx
import pytest

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Deadline
from ruleproof.solver.region import search
from ruleproof.solver.static import Static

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
    claim, deadline = rulebook.claims["best"], Deadline.after(600)
    return Static(rulebook, "auto", deadline).optimum(claim.subject, claim.given, kind == "max", deadline)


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
    monkeypatch.setattr(search, "_widths", lambda _: widths)
    answer = optimum("max", "score", "armies <= 5")
    assert answer.value[0] == max(score(region) for region in REGIONS if len(region) <= 5)
    assert answer.engines != ("region",)
