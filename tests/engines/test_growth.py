"""Work grows in proportion to the rulebook. It is counted in calls and bytes, never timed."""

import cProfile
import pstats
import tracemalloc

import pytest
from text_helpers import book, expression, soon

import ruleproof
from ruleproof.solver.analysis.slicing import sliced
from ruleproof.solver.engines.explicit.setups import ChoiceSearch
from ruleproof.solver.terms.factory import Terms


def calls(work, *arguments):
    profile = cProfile.Profile()
    result = profile.runcall(work, *arguments)
    return pstats.Stats(profile).total_calls, result


RULES = {
    "apart": lambda n, last: f"when: x == {n}",
    "overriding": lambda n, last: f"when: {n} <= x <= {n + 1}" + f", overrides: [r{n - 1}]" * (n > 0),
    "one conflict": lambda n, last: f"when: x == {min(n, last - 1)}",
}


@pytest.mark.parametrize("kind", RULES)
def test_many_rules_that_set_one_outcome(kind):
    def checked(size):
        rules = "".join(f"  r{n}: {{{RULES[kind](n, size - 1)}, set: {{o: {n}}}}}\n" for n in range(size))
        text = f"choices: {{x: 0..{size - 1}}}\noutcomes: {{o: {{type: 0..999, default: 0}}}}\nrules:\n{rules}"
        result = ruleproof.check(book(text), timeout=600, solver="z3")
        assert not result.unchecked
        assert [each.rules for each in result.findings] == [(f"r{size - 2}", f"r{size - 1}")] * (kind == "one conflict")

    checked(3)  # for the imports
    assert calls(checked, 120)[0] < 10 * calls(checked, 15)[0]


def test_slicing_a_chain_and_slicing_it_again():
    def slicing(size):
        state = "".join(f"  v{n}: 0..1 = 0\n" for n in range(size + 1))
        actions = "".join(f"  a{n}: {{do: v{n + 1} = v{n}}}\n" for n in [*range(0, size, 2), *range(1, size, 2)])
        rulebook = book(f"state:\n{state}actions:\n{actions}")
        first, cut = calls(sliced, rulebook, expression(rulebook, f"v{size - 1}"))
        assert list(cut.state) == [f"v{n}" for n in range(size)]
        assert calls(sliced, rulebook, expression(rulebook, f"v{size - 1}"))[0] < first
        return first

    assert slicing(200) < 11 * slicing(20)


def test_the_search_for_set_ups_pauses_before_it_has_been_through_the_cells():
    def first_pause(rows):
        rulebook = book(f"choices:\n  x[1..{rows}, 1..100]: bool")
        return calls(lambda: next(ChoiceSearch(rulebook).run(soon())))[0]

    assert first_pause(1000) < 2 * first_pause(2)


def test_a_variable_takes_the_same_room_however_many_there_are():
    def room(count):
        tracemalloc.start()
        terms = Terms()
        for _ in range(count):
            variable = terms.variable("x")
            assert terms.variable_of(terms.not_(variable).support) is variable
        used = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return used

    assert room(16_000) < 14 * room(2000)  # tables double as they fill, so it is not quite 8
