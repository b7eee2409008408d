"""The native executor and its searches agree with those in Python, situation by situation."""

import random

import pytest
from expression_generator import seeds
from native_helpers import EAGER, PLAIN, assert_listed_alike, edges
from play_helpers import plain_graph
from text_helpers import book, soon
from words_generator import varied_writer

from ruleproof.executor import shortcuts
from ruleproof.executor.compiler.values import Unsupported
from ruleproof.executor.game import Game
from ruleproof.formats.common.files import VARIANTS
from ruleproof.formats.load import load, load_text
from ruleproof.model.expressions import Defined, all_of
from ruleproof.model.monitors import with_monitors
from ruleproof.model.undefined import Fault
from ruleproof.solver.engines.explicit.listing import Listing
from ruleproof.solver.engines.explicit.random_setups import RandomSetups
from ruleproof.solver.engines.explicit.search import Explicit
from ruleproof.solver.engines.native.machine import MOVES, OUTCOMES, Executable, Machine
from ruleproof.solver.engines.native.search import Native


@pytest.mark.parametrize("seed", seeds(20))
def test_generated_games_have_the_same_graph_and_the_same_answers(seed, monkeypatch):
    """No game is left to Python: that would raise Unsupported."""
    writer = varied_writer(seed, sparse=seed % 2)
    rulebook = load_text(writer.rulebook())
    condition, number = (rulebook.source.expression(text, "") for text in (writer.claim_condition(), writer.number(2)))
    condition, budget = all_of(Defined(condition), condition), soon()
    plain, native = Explicit(rulebook := with_monitors(rulebook, condition)), Native(Listing(rulebook))
    plain.explore(budget)
    monkeypatch.setattr(shortcuts, "in_use", (shortcuts.in_use, EAGER, EAGER, PLAIN)[seed // 2 % 4])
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


@pytest.mark.parametrize(
    ("roll", "do"),
    [
        ('{a: {from: d3, weight: "1 / (a + x)"}, b: {from: d3, weight: "(b + a) / (a + x - 2)"}}', "x = (a + b) % 5"),
        ("{hand: {draw: 2, from: d70}}", "x = (x + sum(hand)) % 2"),
        ("{a: d2, hand: {draw: 68, from: d69}, b: d2}", "x = (a * b + max(hand) - min(hand)) % 2"),
        ("{a: d4}", "x = x + a / 2"),
        ("{a: d4}", "k = 0\n      for i in range(a + x):\n        k += 1 / (i + 1)\n      x = 3 * k // 1 % 5"),
        ("{a: d4}", "x = min(i / (a + x) for i in d3 if i != a) * max(2, a / 3) * 10 // 1 % 5"),
        ("{a: d4}", "k = 1\n      for i in range(a):\n        k *= 10**4 + x\n      x = k % 7 % 5"),
        ("{a: d6, b: d6}", "x = connected(s for s in [a, b / 2, x])"),
    ],
)
def test_fractions_draws_and_strays(roll, do):
    board = "sets: {Space: 1..4}\nboard: {spaces: Space, borders: [[1, 2], [2, 3]]}"
    action = f"  go:\n    roll: {roll}\n    do: |\n      {do}"
    assert_listed_alike(book(f"{board}\nstate: {{x: 0..4 = 1}}\nactions:\n{action}\n"))


def test_cases_that_known_tells_apart_are_faults_of_their_own():
    rulebook = book("""
sets: {Town: [Ur, Kish, Mari]}
tables: {"toll[Town, 0..2]": {rows: {Ur: {0: 1, 1: 2}, Kish: {1: 1}}}}
state: {"gold[Town]": 0..2 = 0}
actions:
  tax: {pick: {t: Town, n: 0..3}, do: "gold[t] += toll[t, n]"}
known:
  a: {code: undefined, subjects: [toll, Mari], reason: r}
  b: {code: undefined, subjects: [toll, 2..3], reason: r}
  c: {code: out-of-range, subjects: [gold, Kish], reason: r}
""")
    assert len(plain_graph(rulebook)[1]) > 4
    assert_listed_alike(rulebook)


def test_a_number_beyond_a_word_is_left_to_python():
    rulebook = book('state: {x: 0..6 = 2}\nactions: {go: {do: "x = (x * 10**9) ** 3 % 7"}}')
    with pytest.raises(Unsupported):
        Native(Listing(rulebook)).explored(soon())
    assert Explicit(rulebook).explore(soon()) == len(plain_graph(rulebook)[0])


@pytest.mark.parametrize("path", sorted(VARIANTS.glob("*/rulebook.yaml")), ids=lambda path: path.parent.name)
def test_every_shipped_game_plays_natively_as_it_does_in_python(path):
    for rulebook in (each for each in load(path).with_scenes if each.actions):
        executable, budget = Executable(rulebook, soon()), soon()
        machine, size = Machine(executable, {}, {}), executable.constants["MOVE"] // 4
        game = Game(
            rulebook, RandomSetups(rulebook, budget, {}, most_listed=0).draw(dice := random.Random(0), budget)[0]
        )
        state = game.start
        for _ in range(60):
            if isinstance(state, Fault) or not (options := game.legal_actions(state)):
                break
            machine.game.call("load", machine.packed(game, state), 1)
            words = machine.read("MOVES", 0, (machine.game.call("list_moves", MOVES) - MOVES) // 4, "i")
            records = [words[at : at + size] for at in range(0, len(words), size)]
            assert [*map(executable.move, records)] == [game.move(option, ()) for option in options]
            is_sound = machine.game.call("sample", MOVES + 4 * size * (chosen := dice.randrange(len(records))))
            faces = machine.read("FACES", 0, machine.game["rolled"], "q")
            state = game.apply(state, executable.move(records[chosen], faces))
            machine.game.call("pack", OUTCOMES)
            assert machine.situation("OUTCOMES", 0)[1] == state if is_sound else isinstance(state, Fault)
