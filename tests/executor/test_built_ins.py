"""Each built-in on the board against networkx, and what every engine does with an operator that it does not know."""

import random
from dataclasses import replace
from itertools import product
from typing import get_args

import networkx as nx
import pytest
from paths_by_hand import QUESTIONS
from text_helpers import book, expression, soon

from ruleproof.executor.game import Game
from ruleproof.model import expressions as e
from ruleproof.model.built_ins import ON_BOARD, Applied, Global, Tabular
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.undefined import Undefined
from ruleproof.solver.analysis.intervals import can_be_undefined, limits_of
from ruleproof.solver.terms.context import Context
from ruleproof.solver.terms.setups import Setups
from ruleproof.solver.terms.term import evaluate

SPACES = range(1, 6)
# For each built-in, a number that uses it, and that number from networkx. None is undefined.
SAMPLES = {
    "neighbours": (
        "sum(s * s for s in neighbours(a))",
        lambda graph, a, b, held: sum(s * s for s in graph.successors(a)) if a in graph else None,
    ),
    "within": (
        "sum(s * s for s in within(a, 2)) + 100 * min(within(b, 1)) + 1000 * len(within(3, 0))",
        lambda graph, a, b, held: (
            sum(s * s for s in nx.ego_graph(graph, a, 2)) + 100 * min(nx.ego_graph(graph, b)) + 1000
            if a in graph
            else None
        ),
    ),
    "distance": (
        "distance(a, b)",
        lambda graph, a, b, held: dict(nx.shortest_path_length(graph)).get(a, {}).get(b),
    ),
    "connected": (
        "connected(s for s in Space if held[s])",
        lambda graph, a, b, held: nx.number_weakly_connected_components(graph.subgraph(held)) <= 1,
    ),
}


def on_board(graph):
    exits = {space: list(graph.successors(space)) for space in graph}
    choices = "choices:\n  a: 0..5\n  b: Space\n  held[Space]: bool\n"
    return book(f"sets: {{Space: 1..5}}\nboard: {{spaces: Space, neighbours: {exits}}}\n{choices}")


def or_none(work, *arguments):
    try:
        return work(*arguments)
    except Undefined:
        return None


def test_every_built_in_is_registered_decomposed_and_sampled():
    assert set(Global.__subclasses__()) == set(get_args(Applied))
    assert set(map(type, ON_BOARD)) == {*Global.__subclasses__(), *Tabular.__subclasses__()}
    assert SAMPLES.keys() | QUESTIONS.keys() >= {each.name for each in ON_BOARD}


@pytest.mark.parametrize(("name", "seed"), list(product(SAMPLES, range(6))))
def test_every_engine_agrees_with_networkx(name, seed):
    r, (text, expected) = random.Random(seed), SAMPLES[name]
    graph = nx.relabel_nodes(nx.gnp_random_graph(5, 0.25, seed, directed=True), lambda node: node + 1)
    rulebook = on_board(graph)
    node, setups = expression(rulebook, text), Setups(Context(rulebook, soon()))
    lowered, trouble = setups.lowering.lower(node, {})
    limits = limits_of(rulebook, node)
    for a, b in product(range(6), SPACES):
        held = r.sample(SPACES, r.randint(0, 5))
        setup = {("a", ()): a, ("b", ()): b} | {("held", (space,)): space in held for space in SPACES}
        wanted, game = expected(graph, a, b, held), Game(rulebook, setup)
        point = {term: int(setup[cell]) for cell, (term, _) in setups.variables.items()}
        assert or_none(Interpreter(rulebook, setup).value, node, {}) == wanted
        assert or_none(game.value, node, game.start) == wanted
        assert (None if evaluate(trouble.happens, point) else lowered.at(point)) == wanted
        assert can_be_undefined(rulebook, node) if wanted is None else limits[0] <= wanted <= limits[1]


def test_the_referee_runs_none_of_the_engines_graph_code(monkeypatch):
    rulebook = on_board(nx.path_graph(SPACES, nx.DiGraph))
    node = expression(rulebook, "distance(1, 4) + connected([2, 3]) + connected([1, 3])")
    for name in ("parts", "touching", "distances_from"):
        monkeypatch.setattr(type(rulebook.board), name, None)
    assert Interpreter(rulebook, {}).value(node, {}) == 4


ENGINES = {
    "referee": lambda rulebook, node: Interpreter(rulebook, {("x", ()): 1}).value(node, {}),
    "executor": lambda rulebook, node: Game(rulebook, {("x", ()): 1}).value(node, ()),
    "lowering": lambda rulebook, node: Setups(Context(rulebook, soon())).lowering.value(node, {}),
    "intervals": limits_of,
}


@pytest.mark.parametrize("engine", ENGINES)
def test_no_engine_takes_a_new_fold_or_form_for_an_old_one(engine):
    class Median(e.Single):
        pass

    rulebook = book("choices: {x: 1..3}")
    lowest = expression(rulebook, "min(x + n for n in range(3))")
    ENGINES[engine](rulebook, lowest)
    for node in (replace(lowest, op="median"), Median()):
        with pytest.raises(AssertionError, match="unreachable"):
            ENGINES[engine](rulebook, node)
