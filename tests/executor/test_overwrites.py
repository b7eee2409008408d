"""Moves that overwrite what they do not look at share their results, and rolls that are alike are played as one."""

import random
from fractions import Fraction
from itertools import product

import pytest
from play_helpers import assert_same_chances, assert_same_random_play

from ruleproof.executor import shortcuts
from ruleproof.executor.game import Game
from ruleproof.formats.load import load_text
from ruleproof.model.limits import Budget
from ruleproof.queries.check.run import check
from ruleproof.solver.engines.explicit.search import Explicit

CELLS = ["x", "y", "t[0]", "t[1]", "t[p]", "t[1 - p]", "t[x % 2]", "t[d % 2]"]


def statements(dice, depth, names):
    def value():
        words = [*names, "0", "1", "2"] * 3 + [*CELLS, "total", "twice(p)"]
        a, b = dice.choice(words), dice.choice(words)
        return dice.choice([a, a, f"({a} + {b}) % 3", f"({a} if p else {b})", f"({a} or {b})", f"2 // {a}"])

    def inner(*more):
        return ["    " + line for line in statements(dice, depth - 1, [*names, *more])]

    for _ in range(dice.randint(1, 3)):
        kind = dice.choice(["set"] * 4 + ["local", "call"] + ["if", "for"] * 2 * bool(depth))
        if kind == "set":
            yield f"{dice.choice(CELLS)} = {value()}"
        elif kind == "local":
            yield from (f"k = {value()}", f"t[k % 2] = {value()}")
        elif kind == "call":
            yield f"put({value()}, {value()})"
        elif kind == "if":
            yield from (f"if {value()}:", *inner(), *dice.choice([[], ["else:", *inner()]]))
        else:
            yield from (f"for i{depth} in Bit:", f"    t[i{depth}] = {value()}", *inner(f"i{depth}"))


def overwriting(roll, do):
    return load_text(f"""
format: 1
sets: {{Bit: 0..1}}
state: {{x: 0..2 = 0, y: 0..2 = 0, "t[Bit]": 0..2 = 0}}
define: {{total: "sum(t[b] for b in Bit) % 3", twice(n): "(n + t[n]) % 3"}}
procedures: {{"put(a, b)": "t[a % 2] = b"}}
actions:
  go:
    pick: {{p: Bit}}
    roll: {roll}
    do: |
      {do}
      if k > 2:
          x = 0
""")


@pytest.mark.parametrize("seeds", [range(40), range(40, 80)])
def test_moves_with_one_gist_have_the_same_outcomes(seeds, monkeypatch):
    monkeypatch.setattr(shortcuts, "in_use", shortcuts.Shortcuts(share_from=0))
    shared = 0
    for seed in seeds:
        dice = random.Random(seed)
        do = "\n      ".join(["k = 0", *statements(dice, 2, ["p", "d", "k"])])
        weight = dice.choice(["1", "1", "1 + d * x"])
        rulebook = overwriting(f"{{d: {{from: 0..2, weight: {weight}}}}}", do)
        game, seen = Game(rulebook, {}), {}
        for state in product(range(3), repeat=4):
            for option in game.legal_actions(state):
                if successor_key := game.successor_key(state, option):
                    outcomes = game.chance_outcomes(state, option)
                    shared += successor_key in seen
                    assert seen.setdefault(successor_key, outcomes) == outcomes, seed
    assert shared > 1000


RETHROW = """
format: 1
sets: {Die: 1..3}
state: {"die[Die]": 1..6 = 1, throws: 0..3 = 0}
actions:
  throw:
    pick: {k1: bool, k2: bool, k3: bool}
    when: throws > 0 or not (k1 or k2 or k3)
    roll: {a: d6, b: d6, c: d6}
    do: |
      die[1] = die[1] if k1 else a
      die[2] = die[2] if k2 else b
      if not k3:
          die[3] = c
      throws += 1
end: throws == 3
claims:
  pips: {mean: "sum(die[d] for d in Die)"}
  sixes: {odds: "all(die[d] == 6 for d in Die)"}
  situations: {count: true}
"""


def test_dice_that_may_be_thrown_again():
    result = check(load_text(RETHROW), timeout=600)
    # Each die is played by itself: kept at 5 or more and then at 4 or more, or until it shows a 6.
    assert [claim.value for claim in result.claims] == [14, (1 - Fraction(5, 6) ** 3) ** 3, 1 + 3 * 6**3]
    assert not result.findings


def test_endless_play_is_found_beyond_a_shared_move():
    text = RETHROW.replace("throws += 1", "throws = 2 if throws == 2 else 2 if a + b + c == 18 else 1")
    text = text.replace("throws == 3", "throws == 1 and die[1] == 2").partition("claims:")[0]
    example = Explicit(load_text(text)).endless(Budget.after(600))
    assert [move.roll for move in example.line.moves] == [{"a": 6, "b": 6, "c": 6}]


def test_a_test_that_is_tried_early_keeps_its_guard():
    rulebook = load_text("""
format: 1
sets: {Tile: 1..4}
state: {"up[Tile]": bool = true}
actions:
  guarded: {pick: {a: Tile, b: Tile}, when: "a < b and up[a + 1]", do: "up[a + 1] = false"}
  unguarded: {pick: {a: Tile, b: Tile}, when: "a <= b and up[a + 1]", do: "up[a] = not up[a]"}
""")
    assert sum(assert_same_random_play(rulebook, {}, random.Random(seed), 6) for seed in range(5)) > 10


@pytest.mark.parametrize("seed", range(12))
def test_dice_that_are_only_sometimes_read(seed, monkeypatch):
    monkeypatch.setattr(shortcuts, "in_use", shortcuts.Shortcuts(merge_from=2))
    dice = random.Random(seed)
    do = "\n      ".join(["k = e if x else 0", *statements(dice, 2, ["p", "d", "k", "(f if y else e)", "(d and f)"])])
    rulebook = overwriting("{d: 0..2, e: 0..2, f: 1..2}", do)
    game = Game(rulebook, {})
    for state in dice.sample(list(product(range(3), repeat=4)), 10):
        assert_same_chances(rulebook, game, state, game.cells(state), dice.choice(game.legal_actions(state)))


@pytest.mark.parametrize("test", ["a in [b, c]", "a not in [b, 6]", "(a, b) == (b, c)", "a in (x for x in [b, c])"])
def test_dice_that_the_first_roll_does_not_read_are_still_told_apart(test):
    rulebook = load_text(f"""
format: 1
state: {{hit: bool = false, done: bool = false}}
actions:
  shoot:
    roll: {{aim: d6, a: d6, b: d6, c: d6}}
    do: ["hit = aim >= 4 and {test}", done = true]
end: done
claims: {{hits: {{odds: hit}}}}
""")
    hits = sum(eval(test, dict(zip("abc", faces, strict=True))) for faces in product(range(1, 7), repeat=3))
    assert check(rulebook, timeout=600).claims[0].value == Fraction(hits, 2 * 6**3)
