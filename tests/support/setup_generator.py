"""Small random rulebooks without play, each with a twin that Python itself works out."""

import ast
import itertools
from contextlib import suppress
from fractions import Fraction

import networkx as nx
import paths_by_hand as by_hand
import yaml
from expression_generator import BORDERS, SPACES, ExpressionWriter

HUGE = [2**31, 2**32 + 1, -(2**63), 2**64, 10**30]


class NoValue(Exception):
    pass


UNDEFINED = (ZeroDivisionError, KeyError, ValueError, NoValue)


def _later(node):
    return ast.Lambda(ast.arguments([], [], None, [], [], None, []), node)


class _Exact(ast.NodeTransformer):
    """Where a rulebook differs from Python: numbers are exact, and some things are worked out only when needed."""

    def visit_Constant(self, node):
        return ast.parse(f"Fraction('{node.value}')", mode="eval").body if type(node.value) is float else node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.left = ast.Call(ast.Name("Fraction", ast.Load()), [node.left], [])
        return node

    def visit_ListComp(self, node):
        return self.generic_visit(ast.GeneratorExp(node.elt, node.generators))

    def visit_Call(self, node):
        self.generic_visit(node)
        if node.func.id == "implies":
            truth = ast.Call(ast.Name("bool", ast.Load()), [node.args[1]], [])
            return ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), node.args[0]), truth])
        if node.func.id == "defined":
            node.args = [_later(node.args[0])]
        if node.keywords:
            return ast.Call(
                ast.Name("extreme", ast.Load()), [node.func, *node.args, _later(node.keywords[0].value)], []
            )
        return node

    def visit_Name(self, node):
        return ast.Call(node, [], []) if node.id == "prize" else node


def _defined(work_out):
    with suppress(*UNDEFINED):
        return work_out() is not None
    return False


def _range(*ends):
    if any(end.denominator != 1 for end in ends):
        raise NoValue
    return range(*map(int, ends))


def _numbers(spaces):
    return [1 + SPACES.index(each) for each in ([spaces] if isinstance(spaces, str) else spaces)]


def _named(numbers):
    return [SPACES[number - 1] for number in numbers]


BOARD = nx.Graph(BORDERS)
EVERY_BORDER = {tuple(_numbers(border)): 1 for border in BOARD.to_directed().edges}


def _distance(starts, goals, path=EVERY_BORDER):
    if (cost := by_hand.distance(path, _numbers(starts), _numbers(goals))) is None:
        raise NoValue
    return cost


WORDS = {
    **{space: space for space in SPACES},  # whose order is that of the alphabet
    "Space": SPACES,
    "patchy": {0: 2, 2: 1, 3: 1},
    "beyond": {"East": "South", "North": "East", "South": "South"},
    "toll": dict.fromkeys(itertools.product(SPACES, (False, True)), 1) | {("East", True): 2},
    "Fraction": Fraction,
    "range": _range,
    "defined": _defined,
    "len": lambda items: len(list(items)),
    "extreme": lambda choose, items, default: choose(list(items) or [default()]),
    "neighbours": lambda space: sorted(BOARD[space]),
    "adjacent": BOARD.has_edge,
    "distance": _distance,
    "reaches": lambda starts, goals, path: by_hand.distance(path, _numbers(starts), _numbers(goals)) is not None,
    "within": lambda start, most, path: _named(by_hand.within(path, _numbers(start), most)),
    "groups": lambda spaces, path=EVERY_BORDER: list(map(_named, by_hand.groups(path, _numbers(spaces)))),
    "longest_trail": lambda path: max(by_hand.trail(path, start) for start in by_hand.SPACES),
    "connected": lambda spaces: nx.number_connected_components(BOARD.subgraph(list(spaces))) <= 1,
}


class Twin(ExpressionWriter):
    def __init__(self, seed):
        super().__init__(seed)
        r, self._code = self.random, {}
        low = r.randint(-4, 1)
        self.ranges = {"x": range(low, low + r.randint(2, 5)), "y": range(r.randint(-2, 0), 2)}
        self.known.add("held")
        self.atoms["space"] += ["trump", "trump"]
        self.atoms["whole"] += ["x", "y"] * 2 + ["worth[trump]"]
        self.atoms["whole"] += [f"({r.choice(HUGE)})"] * self.chance(0.5)
        self.requires = {f"r{n}": (self.when(), self.condition(2)) for n in range(r.randint(0, 3))}
        self.on_choices = list(self.atoms["whole"])
        self.atoms["whole"] += ["die"] * 2
        self.setters = {f"s{n}": (self.condition(1), self.number(1)) for n in range(r.randint(1, 3))}
        self.overrides = {"s1": ["s0"]} if "s1" in self.setters and r.random() < 0.5 else {}
        self.fallback = r.choice([None, "0", "die"])
        self.atoms["whole"] += ["prize"] * 2

    def when(self):
        return self.condition(1) if self.chance(0.4) else "True"

    def text(self, claims=None):
        rules = {id: {"when": when, "require": need} for id, (when, need) in self.requires.items()}
        for id, (when, value) in self.setters.items():
            rules[id] = {"when": when, "set": {"prize": value}}
            rules[id] |= {"overrides": self.overrides[id]} if id in self.overrides else {}
        choices = {name: f"{values[0]}..{values[-1]}" for name, values in self.ranges.items()}
        book = {
            **self.materials(),
            "choices": {**choices, "trump": "Space", "held[Space]": "bool"},
            "dice": {"die": "d2"},
            "outcomes": {"prize": {"type": "-9..9", **({"default": self.fallback} if self.fallback else {})}},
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
        if len(values) > 1 or not (values or self.fallback):
            raise NoValue
        return values.pop() if values else self.value(self.fallback, names)

    def slope(self, rise):
        worth = [None, *(self.worth[space] for space in SPACES)]
        return {(a, b): Fraction(abs(worth[b]), 2) for a, b in EVERY_BORDER if worth[b] + rise > worth[a]}

    def choices(self):
        hands = [dict(zip(SPACES, each, strict=True)) for each in itertools.product([False, True], repeat=3)]
        for x, y, trump, held in itertools.product(*self.ranges.values(), SPACES, hands):
            yield {**WORDS, "worth": self.worth, "slope": self.slope, "x": x, "y": y, "trump": trump, "held": held}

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
