"""An engine that is stopped anywhere, again and again, comes to the answers of one that never was."""

from random import Random

import pytest
from expression_generator import seeds
from setup_generator import Twin
from text_helpers import soon
from words_generator import varied_writer

from ruleproof.formats.load import load_text
from ruleproof.model.expressions import TRUE, Defined, all_of
from ruleproof.model.monitors import with_monitors
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.static.search import Static
from ruleproof.solver.engines.symbolic import reach
from ruleproof.solver.engines.symbolic.search import Symbolic
from ruleproof.solver.in_play import InPlay


def by_fits_and_starts(question, engine, budget, random):
    work = 50
    while work < 3e7:
        with budget.allowance(work := work * 1.3 + random.randrange(100)):
            return question(engine, budget)
    return "no answer"


def questions(condition, number):
    return [
        lambda engine, budget: engine.find(condition, budget).value is None,
        lambda engine, budget: (engine.optimum(number, Defined(number), True, budget).value or [None])[0],
        lambda engine, budget: engine.values(condition, TRUE, budget).value,
        lambda engine, budget: {fault for fault, _ in engine.faults(budget)},
    ]


@pytest.mark.parametrize("seed", seeds(6))
def test_engines_for_play(seed, monkeypatch):
    monkeypatch.setattr(reach, "FIRST_MOVES", (0, 30)[seed % 2])  # or play would leave the solver only the proofs
    writer = varied_writer(seed, sparse=True)
    rulebook = load_text(writer.rulebook())
    condition, number = (rulebook.source.expression(text, "") for text in (writer.claim_condition(), writer.number(2)))
    rulebook, random = with_monitors(rulebook, condition), Random(seed)
    asked = [
        *questions(all_of(Defined(condition), condition), number),
        lambda engine, budget: engine.stuck(budget) is None,
        lambda engine, budget: engine.unused(rulebook.actions, rulebook.triggers, budget),
        lambda engine, budget: {frozenset((race.first, race.second)) for race in engine.races(budget)},
    ]
    plain = Explicit(rulebook)
    expected = [question(plain, soon()) for question in asked]
    for engine in (Explicit(rulebook), Symbolic(rulebook), InPlay(rulebook, "auto")):
        budget = soon()
        assert [by_fits_and_starts(question, engine, budget, random) for question in asked] == expected, engine


@pytest.mark.parametrize("seed", seeds(6))
def test_the_solvers(seed):
    twin = Twin(seed)
    rulebook = load_text(twin.text())
    condition, number = (rulebook.source.expression(text, "") for text in (twin.condition(2), twin.number(2)))
    asked, plain, budget = questions(all_of(Defined(condition), condition), number), Explicit(rulebook), soon()
    engine, random = Static(rulebook, "auto", budget), Random(seed)
    assert [by_fits_and_starts(each, engine, budget, random) for each in asked] == [
        each(plain, soon()) for each in asked
    ]
