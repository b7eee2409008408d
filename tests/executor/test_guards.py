"""Checks that are left out, and work that is moved out of loops, against the referee: rulebooks made of guards."""

import random

import pytest
import yaml
from expression_generator import seeds
from native_helpers import EAGER
from play_helpers import plain_moves, plain_options, plain_result, spelt, state_of

from ruleproof.executor import shortcuts
from ruleproof.executor.game import Game
from ruleproof.formats.load import load_text
from ruleproof.model.undefined import Fault


class Guards:
    """It has few operands, so that the same one is often tested, then changed, then relied on."""

    def __init__(self, seed):
        self.pick = lambda *options: self.random.choice(options)
        self.random, self.count = random.Random(seed), 0

    def operand(self, names):
        a, b = (self.pick("x", "y", *names) for _ in range(2))
        return self.pick(a, a, a, a, f"{a} + {b}", f"{a} - 1", f"t[{a}]", f"6 // {a}", f"load({a})", "heap")

    def test(self, names, depth=1):
        if depth and self.random.random() < 0.5:
            first, second = (self.test(names, depth - 1) for _ in range(2))
            self.count += 1
            inner = f"v{self.count}"
            near = f"adjacent({self.operand(names)}, {inner})"
            return self.pick(
                *(f"({first} and {second})", f"({first} or {second})", f"not ({first} and {second})"),
                f"any({self.test([*names, inner], 0)} for {inner} in Space if {self.pick(near, first)})",
            )
        a, b = self.operand(names), self.pick("0", "1", "2", "3", self.operand(names))
        return self.pick(
            *(f"{a} {op} {b}" for op in ("<", "<=", "==", "!=", ">", ">=")),
            *(f"({a})", f"adjacent({a}, {b})", f"fits({self.pick('x', *names)}, {self.pick('1', *names)})"),
            *(f"{a} in (t[z] + {b} for z in Space)", f"{a} in within({b}, 1)"),
        )

    def block(self, names, depth):
        for _ in range(self.random.randint(1, 2)):
            kind = self.pick("set", "set", *["if", "if", "for", "local"] * bool(depth))
            self.count += 1
            new = f"v{self.count}"
            if kind == "set":
                target = self.pick("x", "y", f"t[{self.operand(names)}]")
                yield " ".join((target, self.pick("=", "-=", "+="), self.pick("1", self.operand(names))))
            elif kind == "local":
                yield from (f"{new} = {self.test(names)}", *self.block(names, 0), f"if {new}:", *self.inner(names, 1))
            elif kind == "if":
                yield from (f"if {self.test(names)}:", *self.inner(names, depth), "else:", *self.inner(names, 1))
            else:
                yield f"for {new} in (w for w in Space if {self.test([*names, 'w'])} for u{new} in d2):"
                yield from self.inner([*names, new], depth)

    def inner(self, names, depth):
        return [f"    {line}" for line in self.block(names, depth - 1)]

    def rulebook(self):
        actions = {
            f"a{number}": {
                "pick": {"p": "Space", "q": "Space"},
                "when": " and ".join(self.test(self.pick([], ["p"], ["q"], ["p", "q"])) for _ in range(number % 4 + 1)),
                "do": "\n".join(self.block(["p", "q"], 2)),
            }
            for number in range(12)
        }
        defines = {"load(n)": "sum(t[z] * n for z in Space if z > n)", "heap": "max(t[z] for z in Space) - x"}
        book = {
            "format": 1,
            "sets": {"Space": "0..2"},
            "board": {"spaces": "Space", "borders": [[0, 1], [1, 2]]},
            "state": {"x": "0..3 = 0", "y": "-1..2 = 0", "t[Space]": "0..2 = 0"},
            "define": defines | {"fits(a, b)": "a > 0 and t[a - 1] < b and a + b <= 2 and t[a + b]"},
        }
        return load_text(yaml.safe_dump(book | {"actions": actions}, sort_keys=False))


@pytest.mark.parametrize("seed", seeds(8))
def test_guarded_rules_play_as_the_referee_plays_them(seed, monkeypatch):
    monkeypatch.setattr(shortcuts, "in_use", EAGER if seed % 4 else shortcuts.in_use)
    writer = Guards(seed)
    game = Game(rulebook := writer.rulebook(), {})
    for _ in range(6):
        state = tuple(
            writer.pick(*each.variable.domain) for each in rulebook.state.values() for _ in each.variable.cells()
        )
        situation, options = game.cells(state), game.legal_actions(state)
        assert options == list(plain_options(rulebook, situation))
        for move, _ in (each for option in options for each in plain_moves(rulebook, situation, option)):
            result = plain_result(rulebook, situation, move)
            assert spelt(game.apply(state, move)) == spelt(
                result if isinstance(result, Fault) else state_of(rulebook, result)
            )
