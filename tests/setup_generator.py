"""Small random rulebooks without play, each with a twin that Python itself works out."""

import ast
import itertools
import random
from fractions import Fraction

import yaml

CARDS = ["Ace", "Bell", "Crown"]
HUGE = [2**31, 2**32 + 1, -(2**63), 2**64, 10**30]


class NoValue(Exception):
    pass


UNDEFINED = (ZeroDivisionError, KeyError, ValueError, NoValue)


class _Exact(ast.NodeTransformer):
    """`/` gives a fraction, `implies` stops early, and an outcome is worked out when it is read."""

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.left = ast.Call(ast.Name("Fraction", ast.Load()), [node.left], [])
        return node

    def visit_Call(self, node):
        self.generic_visit(node)
        if getattr(node.func, "id", "") == "implies":
            truth = ast.Call(ast.Name("bool", ast.Load()), [node.args[1]], [])
            return ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), node.args[0]), truth])
        return node

    def visit_Name(self, node):
        return ast.Call(node, [], []) if node.id == "prize" else node


class Twin:
    def __init__(self, seed):
        self.random = r = random.Random(seed)
        self._code = {}
        low = r.randint(-4, 1)
        self.ranges = {"x": range(low, low + r.randint(2, 5)), "y": range(r.randint(-2, 0), 2)}
        self.cost = {card: r.randint(-3, 5) for card in CARDS if r.random() < 0.95} or {"Ace": 1}
        self.step = {key: r.randint(-2, 4) for key in range(3)}
        self.names = ["x", "y"]
        self.requires = {f"r{n}": (self.when(), self.truth(2)) for n in range(r.randint(0, 3))}
        self.names.append("die")
        self.setters = {f"s{n}": (self.truth(1), self.number(1)) for n in range(r.randint(1, 3))}
        self.overrides = {"s1": ["s0"]} if "s1" in self.setters and r.random() < 0.5 else {}
        self.default = r.choice([None, "0", "die"])
        self.names.append("prize")

    def when(self):
        return self.truth(1) if self.random.random() < 0.4 else "True"

    def card(self):
        return self.random.choice([*CARDS, "trump", "trump"])

    def number(self, depth):
        r = self.random
        if depth == 0:
            constant = r.choice(HUGE) if r.random() < 0.15 else r.randint(-3, 4)
            return r.choice([*self.names, *self.names, f"({constant})", f"cost[{self.card()}]"])
        a, b, test = self.number(depth - 1), self.number(r.randrange(depth)), self.truth(depth - 1)
        divisor, card = r.choice([b, "(-2)", "3", f"(2 * {b} + 1)"]), f"c{depth}"
        return r.choice(
            [
                *(f"({a} {op} {b})" for op in "+-*"),
                *(f"({a} {op} {divisor})" for op in ("//", "%", "/")),
                f"(-{a})",
                f"abs({a})",
                f"{r.choice(['min', 'max'])}({a}, {b})",
                f"({a} if {test} else {b})",
                f"({test} + {a})",
                f"step[{r.choice([a, f'{a} % 3'])}]",
                f"{r.choice(['sum', 'sum', 'min', 'max'])}(cost[{card}] * {b} for {card} in Card if held[{card}])",
            ]
        )

    def truth(self, depth):
        r = self.random
        if depth == 0:
            return r.choice([f"held[{self.card()}]", f"(trump {r.choice(['==', '!='])} {r.choice(CARDS)})", "(x < y)"])
        a, b = self.number(depth - 1), self.number(r.randrange(depth))
        p, q = self.truth(depth - 1), self.truth(r.randrange(depth))
        return r.choice(
            [
                *(f"({a} {op} {b})" for op in ("<", "<=", "==", "!=", ">=")),
                f"(-2 <= {a} < {b})",
                f"({a} in [0, 1, {b}])",
                f"({p} and {q})",
                f"({p} or {q})",
                f"(not {p})",
                f"implies({p}, {q})",
                f"{r.choice(['any', 'all'])}(held[c{depth}] or cost[c{depth}] > {a} for c{depth} in Card)",
            ]
        )

    def text(self, claims=None):
        rules = {id: {"when": when, "require": need} for id, (when, need) in self.requires.items()}
        for id, (when, value) in self.setters.items():
            rules[id] = {"when": when, "set": {"prize": value}}
            rules[id] |= {"overrides": self.overrides[id]} if id in self.overrides else {}
        choices = {name: f"{values[0]}..{values[-1]}" for name, values in self.ranges.items()}
        book = {
            "format": 1,
            "sets": {"Card": CARDS},
            "tables": {"cost[Card]": {"rows": self.cost}, "step[0..2]": {"rows": self.step}},
            "choices": {**choices, "trump": "Card", "held[Card]": "bool"},
            "dice": {"die": "d2"},
            "outcomes": {"prize": {"type": "-9..9", **({"default": self.default} if self.default else {})}},
            "rules": rules,
            **({"claims": claims} if claims else {}),
        }
        return yaml.safe_dump(book, sort_keys=False, width=10**6)

    def value(self, text, names):
        if text not in self._code:
            tree = ast.fix_missing_locations(_Exact().visit(ast.parse(text, mode="eval")))
            self._code[text] = compile(tree, "twin", "eval")
        return eval(self._code[text], names)

    def attempt(self, text, names):
        """None where it is undefined."""
        try:
            return self.value(text, names)
        except UNDEFINED:
            return None

    def proposals(self, names):
        found = {}
        for id, (when, value) in self.setters.items():
            betters = [self.setters[other][0] for other, beaten in self.overrides.items() if id in beaten]
            if self.value(when, names) and not any(self.value(each, names) for each in betters):
                found[id] = self.value(value, names)
                if found[id] not in range(-9, 10):
                    raise NoValue
        return found

    def _prize(self, names):
        values = set(self.proposals(names).values())
        if len(values) > 1 or not (values or self.default):
            raise NoValue
        return values.pop() if values else self.value(self.default, names)

    def choices(self):
        fixed = {"Card": CARDS, "cost": self.cost, "step": self.step, "Fraction": Fraction} | {c: c for c in CARDS}
        hands = [dict(zip(CARDS, each, strict=True)) for each in itertools.product([False, True], repeat=3)]
        for x, y, trump, held in itertools.product(*self.ranges.values(), CARDS, hands):
            yield {**fixed, "x": x, "y": y, "trump": trump, "held": held}

    def verdicts(self, names):
        """For each `require` rule: true, false, or None if it is undefined."""
        return {id: self.attempt(f"implies({w}, {r})", names) for id, (w, r) in self.requires.items()}

    def legal(self):
        return [names for names in self.choices() if all(self.verdicts(names).values())]

    def faulty(self):
        return any(None in (seen := self.verdicts(names).values()) and False not in seen for names in self.choices())

    def rolled(self, choices):
        for die in (1, 2):
            names = {**choices, "die": die}
            names["prize"] = lambda names=names: self._prize(names)
            yield names

    def situations(self):
        return [names for choices in self.legal() for names in self.rolled(choices)]
