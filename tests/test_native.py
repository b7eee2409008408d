"""The native executor and its searches agree with those in Python, situation by situation."""

from fractions import Fraction

import pytest
from expression_generator import seeds
from text_helpers import soon
from words_generator import varied_writer

from ruleproof.formats.load import load_text
from ruleproof.model.expressions import Defined, all_of
from ruleproof.model.monitors import with_monitors
from ruleproof.solver.engines.explicit.listing import Listing
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.explicit.state_graph import FAULT
from ruleproof.solver.engines.native.search import Native


def edges(graph):
    """Each situation, with the chances of each of its moves."""

    def named(node):
        return None if node == FAULT else (*graph.games[node].setup.values(), *graph.states[node])

    def chances(node):
        results, weights = graph.distribution(node)
        merged = {}
        for result, weight in zip(results, weights, strict=True):
            merged[named(result)] = merged.get(named(result), 0) + Fraction(weight, sum(weights))
        return merged

    return {named(at): list(map(chances, graph.successors(at))) for at in range(len(graph.states))}


@pytest.mark.parametrize("seed", seeds(40))
def test_generated_games_have_the_same_graph_and_the_same_answers(seed):
    writer = varied_writer(seed, sparse=seed % 2)
    rulebook = load_text(writer.rulebook())
    condition, number = (rulebook.source.expression(text, "") for text in (writer.condition(2), writer.number(2)))
    condition, budget = all_of(Defined(condition), condition), soon()
    plain, native = Explicit(rulebook := with_monitors(rulebook, condition)), Native(Listing(rulebook))
    plain.explore(budget)
    assert edges(native.explored(budget, edges=seed % 3 == 0)) == edges(plain.graph)

    def moves(example):
        return example and len(example.line.moves)

    for question in (
        lambda engine: {fault: moves(example) for fault, example in reversed(list(engine.faults(budget)))},
        lambda engine: moves(engine.stuck(budget)),
        lambda engine: moves(engine.endless(budget)),
        lambda engine: engine.unused(rulebook.actions, rulebook.triggers, budget),
        lambda engine: moves(engine.find(condition, budget).value),
        lambda engine: engine.count(condition, None, budget).value,
        lambda engine: engine.count(Defined(number), [number, condition], budget).value,
        lambda engine: engine.values(number, Defined(number), budget).value,
        lambda engine: (engine.optimum(number, Defined(number), False, budget).value or [None])[0],
    ):
        assert question(native) == question(plain)
