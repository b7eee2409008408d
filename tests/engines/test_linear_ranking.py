"""Where a weighted sum is proved to fall with every move, the listing has no circle."""

import networkx
import pytest
from game_generator import seeds
from text_helpers import book, soon
from words_generator import varied_writer

from ruleproof.formats.load import load_text
from ruleproof.model.limits import Unfinished
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.symbolic import reach
from ruleproof.solver.engines.symbolic.linear_ranking import LinearRanking
from ruleproof.solver.engines.symbolic.search import Symbolic


def is_ranked(rulebook):
    try:
        LinearRanking(Symbolic(rulebook).reach(budget := soon())).prove(budget)
    except Unfinished:
        return False
    return True


def has_circle(rulebook):
    (listed := Explicit(rulebook)).explore(soon())
    edges = ((node, after) for node in listed.graph.nodes for after in listed.graph.successors(node))
    return not networkx.is_directed_acyclic_graph(networkx.DiGraph(edges))


PAWNS = """
board: {spaces: Sq, grid: square, columns: 2, rows: 3, diagonals: true}
sets: {Piece: [Empty, White, Black]}
state:
  on[s in Sq]: {type: Piece, start: "Black if row(s) == 1 else White if row(s) == 3 else Empty"}
  mover: Piece = White
define:
  other: Black if mover == White else White
  may(p, s, t): on[s] == p and on[t] != p and row(t) == row(s) + (-1 if p == White else 1)
  can(p): any(may(p, s, t) for s in Sq for t in neighbours(s))
end: not can(White) and not can(Black)
actions:
  move:
    pick: {s: Sq, t: neighbours(s)}
    when: may(mover, s, t)
    do: ["on[t] = mover", "on[s] = Empty", mover = other]
"""
BACK = "{when: 'on[A2] == White and on[A3] == Empty', do: ['on[A2] = Empty', 'on[A3] = White', mover = White]}"


@pytest.mark.parametrize("first_moves", [0, 300])  # without samples, the solver has to find every kind of step
@pytest.mark.parametrize(
    ("more", "ends"),
    [
        ("", True),
        ("  pass: {when: not can(mover), do: mover = other}", True),
        ("  pass: {do: mover = other}", False),
        (f"  back: {BACK}", False),
        (f"triggers: {{back: {BACK}}}", False),
    ],
)
def test_pawns_that_only_advance_come_to_an_end(more, ends, first_moves, monkeypatch):
    monkeypatch.setattr(reach, "FIRST_MOVES", first_moves)
    rulebook = book(PAWNS + more)
    assert (is_ranked(rulebook), has_circle(rulebook)) == (ends, not ends)


@pytest.mark.parametrize("seed", seeds(2))
def test_no_generated_game_with_a_circle_is_ranked(seed, monkeypatch):
    monkeypatch.setattr(reach, "FIRST_MOVES", (0, 3, 100)[seed % 3])
    rulebook = load_text(varied_writer(seed).rulebook())
    assert not (is_ranked(rulebook) and has_circle(rulebook))
