"""Listing and random walks, against brute force by the plain referee."""

import random
from collections import Counter
from contextlib import suppress
from itertools import count, islice
from math import comb

import pytest
from game_generator import GameWriter
from play_helpers import frozen, or_fault, plain_graph, plain_setups
from text_helpers import book, soon

from ruleproof.formats.load import load_text
from ruleproof.model.expressions import FALSE, TRUE
from ruleproof.model.interpreter import Interpreter
from ruleproof.model.limits import Budget, Unfinished
from ruleproof.model.monitors import with_monitors
from ruleproof.model.referee import Referee
from ruleproof.model.undefined import Fault
from ruleproof.solver.answers import Bounded
from ruleproof.solver.engines.explicit.random_setups import RandomSetups
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.explicit.setups import dice_count, dice_rolls, legal_choices
from ruleproof.solver.engines.explicit.simulation import Simulation


def ask(rulebook, text):
    return rulebook.source.expression(text, "claim")


def end_of(rulebook, example):
    played = or_fault(Referee(rulebook).replay, example.line)
    return played if isinstance(played, Fault) else played[0][-1]


def small_games(wanted):
    """Seeds of generated games that are worth listing, and that brute force can manage."""
    for seed in count():
        listed = Explicit(load_text(GameWriter(seed).rulebook()), most_situations=25)
        try:
            if listed.explore(soon()) >= 5:
                yield seed
                if not (wanted := wanted - 1):
                    return
        except Unfinished:
            continue


def assert_same_answers(seed):
    writer = GameWriter(seed)
    rulebook = load_text(writer.rulebook())
    graph, faults = plain_graph(rulebook)
    listed, writer.risk = Explicit(rulebook), 0
    subject, given = ask(rulebook, "gold - mood / 2"), ask(rulebook, "held[North] or gold != stake")
    values = {
        key: Interpreter(rulebook, dict(key)).value(subject, {})
        for key in graph
        if Interpreter(rulebook, dict(key)).value(given, {})
    }

    def assert_nearest(example, among):
        assert (example is None) == (not among)
        if among:
            assert frozen(end_of(rulebook, example)) in among
            assert len(example.line.moves) == min(graph[key][0] for key in among)

    assert_nearest(listed.find(given, soon()).value, values)
    assert listed.count(TRUE, None, soon()).value == len(graph)
    assert listed.count(given, [subject], soon()).value == len(set(values.values()))
    assert listed.values(subject, given, soon()).value == set(values.values())
    for highest, best in ((True, max), (False, min)) if values else ():
        value, example = listed.optimum(subject, given, highest, soon()).value
        assert value == best(values.values())
        assert_nearest(example, [key for key in values if values[key] == value])
    found = dict(listed.faults(soon()))
    assert {fault: len(example.line.moves) for fault, example in found.items()} == faults
    assert all(end_of(rulebook, example) == fault for fault, example in found.items() if fault.section != "rules")

    still = [key for key, (_, after, halts) in graph.items() if not after and not halts]
    assert_nearest(listed.stuck(soon()), [key for key in still if not Referee(rulebook).ended(dict(key))])
    leaving = {key for key, (_, after, halts) in graph.items() if halts or not after}
    while more := {key for key, (_, after, _) in graph.items() if after & leaving} - leaving:
        leaving |= more
    assert_nearest(listed.endless(soon()), graph.keys() - leaving)

    simulation, budget = Simulation(rulebook), soon()
    for _ in range(3):
        with budget.allowance(3000):
            for fault, example in simulation.faults(budget):
                assert fault in faults
                assert fault.section == "rules" or end_of(rulebook, example) == fault
    actions, triggers = listed.unused(rulebook.actions, rulebook.triggers, soon())
    assert simulation.simulator.used_actions.isdisjoint(actions)
    assert simulation.simulator.used_triggers.isdisjoint(triggers)


def test_generated_games_are_answered_as_brute_force_answers_them():
    for seed in small_games(5):
        assert_same_answers(seed)


COUNTER = """
state: {n: 0..1000000 = 0, lucky: bool = false}
actions:
  step: {when: n < 1000000, do: n += 1}
  pray: {when: n == 2, roll: {die: d2}, do: lucky = 1 // (die - 1)}
"""


def test_a_graph_that_is_cut_short_gives_what_it_has_and_never_a_no():
    rulebook = book(COUNTER)
    listed = Explicit(rulebook, most_situations=20)
    assert len(listed.find(ask(rulebook, "lucky and n == 4"), soon()).value.line.moves) == 5
    assert listed.unused(rulebook.actions, (), soon()) == ([], [])
    faults = listed.faults(soon())
    assert next(faults)[0].id == "pray"
    n = ask(rulebook, "n")
    for question in (
        lambda: next(faults),
        lambda: listed.find(FALSE, soon()),
        lambda: listed.values(n, TRUE, soon()),
        lambda: listed.count(TRUE, None, soon()),
        lambda: listed.stuck(soon()),
        lambda: listed.endless(soon()),
    ):
        with pytest.raises(Unfinished, match="more than 20 situations") as caught:
            question()
        assert 2 * caught.value.depth - 1 <= len(listed.graph.states)  # so many moves reach that many situations
        assert caught.value.depth >= 9
    with pytest.raises(Bounded) as caught:
        listed.optimum(n, TRUE, True, soon())
    value, example = caught.value.best
    assert end_of(rulebook, example)["n", ()] == value >= 10


def test_work_that_was_cut_short_is_taken_up_again():
    rulebook = book("""
choices: {"card[1..6]": bool}
rules: {few: {require: "sum(card[c] * i for c in d6 for i in range(card[1] + 1)) <= 2"}}
state: {n: 0..6 = 0}
actions: {go: {roll: {a: d6, b: d6}, do: "n = min(6, n + (a > b) + card[a])"}}
triggers: {back: {when: n == 5, do: n = 0}}
end: n == 6
""")
    listed, looks = Explicit(rulebook), random.Random(0)
    stops, budget = 0, soon()
    while not listed.graph.complete:
        with suppress(Unfinished), budget.turn(looks.randrange(200)):
            listed.explore(budget)
        stops += 1
    whole = Explicit(rulebook)
    whole.explore(soon())
    assert stops > 2
    assert (listed.graph.states, listed.graph.dead_ends) == (whole.graph.states, whole.graph.dead_ends)


def test_ever_does_not_multiply_situations():
    plain = book("state: {n: 0..2 = 0}\nactions: {go: {pick: {to: 0..2}, do: n = to}}")
    been = ask(plain, "ever(n == 2)")
    listed = Explicit(with_monitors(plain, been))
    assert listed.explore(soon()) == 5
    assert (listed.count(TRUE, None, soon()).value, listed.count(been, None, soon()).value) == (3, 3)


RACES = """
state: {n: 0..9 = 0, doubled: bool = false, added: bool = false, "seen[1..2]": bool = false, last: 0..2 = 0}
actions: {go: {when: n < 2, do: n += 1}, never: {when: n == 7, do: n = 0}}
triggers:
  double: {when: n >= 2 and not doubled, do: [n = n * 2, doubled = true]}
  add: {when: n >= 2 and not added, do: [n += 1, added = true]}
  look: {for: {i: 1..2}, when: "not seen[i]", do: ["seen[i] = true", last = i]}
  idle: {when: n == 8, do: n = 0}
"""


def test_races_and_what_is_never_used():
    rulebook = book(RACES)
    simulation = Simulation(rulebook)
    with suppress(Unfinished):  # it ends its turn as soon as it has one to tell
        list(simulation.races(soon()))
    for search in (Explicit(rulebook), simulation):
        races = [(race.first, race.second, len(race.example.line.moves)) for race in islice(search.races(soon()), 2)]
        assert races == [("look", "look", 0), ("double", "add", 2)]
        assert len(search.stuck(soon()).line.moves) == 2
    assert len(list(Explicit(rulebook).races(soon()))) == 2
    assert Explicit(rulebook).unused(rulebook.actions, rulebook.triggers, soon()) == (["never"], ["idle"])
    assert (simulation.simulator.used_actions, simulation.simulator.used_triggers) == (
        {"go"},
        {"double", "add", "look"},
    )


def test_triggers_that_commute_do_not_race():
    assert not list(Explicit(book(RACES.replace("n * 2", "n + 2").replace("last = i", "last = 1"))).races(soon()))


def test_walks_reach_deep_situations_and_shorten_the_way():
    flags = "".join(f"\n  flip{n}: {{do: 'flag[{n}] = not flag[{n}]'}}" for n in range(1, 31))
    rulebook = book(f"""
state: {{month: 0..60 = 0, "flag[1..30]": bool = false}}
actions:
  wait: {{do: month += 1}}{flags}
end: month == 60
""")
    walks = Simulation(rulebook)
    example = walks.find(ask(rulebook, "month == 50 and flag[7]"), soon()).value
    assert Counter(move.action for move in example.line.moves) == {"wait": 50, "flip7": 1}
    assert not example.shortest
    with pytest.raises(Bounded) as caught, (budget := soon()).turn(200_000):
        walks.optimum(ask(rulebook, "month"), TRUE, True, budget)
    value, example = caught.value.best
    assert value == len(example.line.moves) == 60
    with pytest.raises(Unfinished):
        walks.find(FALSE, Budget.after(0))


@pytest.mark.parametrize(
    "rules",
    [
        ["sum(x[i] for i in d3) == y + 1", "x[3] != x[1]"],
        ["2 * x[1] - sum(x[i] * j for i in d3 for j in d2 if i != j) > y"],
        ["all(x[i] <= x[i + 1] for i in d2) and y < 0"],
        ["1 // x[3] >= 0 and x[1] == 0", "y != 0 or x[3] != 0", "1 // y < 2"],
        ["false"],
    ],
)
def test_set_ups_are_those_that_brute_force_allows(rules):
    rulebook = book("choices: {'x[1..3]': 0..2, y: -1..1}\ndice: {coin: bool, hand: {draw: 2, from: d3}}")
    rulebook = rulebook.source.amended({"rules": {f"r{n}": {"require": rule} for n, rule in enumerate(rules)}})
    found = [
        (frozen(choices | dice), frozenset(faults))
        for choices, faults in legal_choices(rulebook, soon())
        for dice in dice_rolls(rulebook)
    ]
    assert Counter(found) == Counter((frozen(setup), frozenset(faults)) for setup, faults in plain_setups(rulebook))
    assert dice_count(rulebook) == 6


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("all(x[61 - i] == (i == 3) for i in d60)", 1),
        ("sum(x[i] for i in d60) <= 1", 61),
        ("sum(x[i] for i in d60) >= 59", 61),
        ("sum(1 for i in d60 if x[i]) == 2", comb(60, 2)),
    ],
)
def test_many_choices_that_rules_pin_down_are_cheap(rule, expected):
    rulebook = book(f"choices: {{'x[1..60]': bool}}\nrules: {{r: {{require: '{rule}'}}}}")
    assert Explicit(rulebook).count(TRUE, None, soon()).value == expected


def test_too_many_set_ups_still_give_the_plainest_example():
    rulebook = book("choices: {'x[1..60]': bool, y: -5..5}")
    listed = Explicit(rulebook)
    setup = listed.find(ask(rulebook, "y != 0"), soon()).value.line.setup
    assert {cell: value for cell, value in setup.items() if value} == {("y", ()): 1}
    with pytest.raises(Unfinished, match="more than 100,000 set-ups"):
        listed.find(ask(rulebook, "x[1]"), soon())
    assert len(listed.graph.states) < 1000


def test_random_set_ups_are_legal_and_keep_what_is_fixed():
    rulebook = book("""
choices: {"x[1..30]": bool}
dice: {hand: {draw: 2, from: d4}}
rules: {r: {for: {i: d29}, require: "not (x[i] and x[i + 1])"}}
""")
    fixed = {("x", (2,)): True, ("hand", (1,)): True, ("hand", (2,)): False}
    setups, dice = RandomSetups(rulebook, soon(), fixed), random.Random(0)
    drawn = [Referee(rulebook).start(setups.draw(dice, soon())[0]) for _ in range(20)]
    assert all(fixed.items() <= setup.items() for setup in drawn)
    assert len(set(map(frozen, drawn))) == 20
