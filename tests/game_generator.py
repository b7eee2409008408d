"""Seeded random games, small enough to list, that between them use every kind of expression and statement.

`GameWriter(seed).rulebook()` gives YAML. `writer.claim_condition()` and `writer.number()` give expressions for it.
`risk` is how often something is written that may be a fault: 0 gives games in which play is never halted by an
undefined step or by state out of range (triggers may still fail to settle).
"""

import os
import random
from contextlib import contextmanager

import yaml

SPACES = ["North", "East", "South"]


def seeds(usual):
    """The first few, unless RULEPROOF_SEEDS names a range such as 100:2000."""
    return range(*map(int, os.environ.get("RULEPROOF_SEEDS", f"0:{usual}").split(":")))


class GameWriter:
    def __init__(self, seed, risk=None, dice=("d2", "d3", "0..1")):
        self.random = random.Random(seed)
        self.risk = self.random.choice([0, 0.05, 0.2]) if risk is None else risk
        self.dice = dice
        self.names = {"number": [], "space": [], "hand": []}  # the locals in scope
        self.known = set()  # the parts of the rulebook that are written so far, and may be used
        self.count = 0

    def rulebook(self):
        book = {
            "format": 1,
            "title": "A generated game",
            "sets": {"Space": SPACES},
            "tables": {
                "worth[Space]": {"rows": {space: self.random.randint(-1, 3) for space in SPACES}},
                "patchy[0..3]": {"rows": {0: 2, "2..3": 1}},
                "beyond[Space]": {"rows": {"North": "East"}, "default": "South", "type": "Space"},
                "toll[Space, bool]": {"rows": {"East": {"true": 2}}, "default": 1},
            },
            "board": {"spaces": "Space", "borders": [["North", "East"], ["East", "South"]]},
            "readings": {"bonus": {"options": self.random.sample([0, 1, 2], 2)}},
            "choices": {"stake": "0..1"},
            "dice": self.pick({"luck": "d2"}, {"luck": "1..1"}, {"luck": "1..1"}),
        }
        if self.chance(0.2):
            book["dice"]["dealt"] = {"draw": 2, "from": "Space"}
            self.known.add("dealt")
        self.known.add("choices only")
        rules = {"r": {"require": f"stake == 0 or {self.condition(1)}"}}
        self.known.remove("choices only")
        book["state"] = self.state()
        book["define"] = self.defines()
        book["outcomes"], book["rules"] = self.outcomes(rules)
        with self.local("number") as amount, self.local("space") as space:
            book["procedures"] = {f"shift({amount}, {space})": self.block(1)}
        self.known.add("procedure")
        players = self.chance(0.3)
        book["actions"] = {f"a{number}": self.action(players) for number in range(self.random.randint(1, 3))}
        if self.chance(0.5):  # without something sure to get play going, most games would have only a few situations
            do = "at = to\nheld[to] = coin == 1" + self.pick("", "\ngold = (gold + coin) % 4")
            book["actions"]["wander"] = {"pick": {"to": "Space"}, "when": "adjacent(at, to)", "roll": {"coin": "0..1"}}
            book["actions"]["wander"] |= {"do": do} | ({"by": "at"} if players else {})
        book["triggers"] = {f"t{number}": self.trigger() for number in range(self.random.randint(0, 3))}
        book["end"] = self.pick("gold == 3", f"gold == 3 and {self.condition(1)}", "all(held[s] for s in Space)")
        return yaml.safe_dump(book, sort_keys=False, width=10**6)

    def state(self):
        state = {
            "gold": {"type": "0..3", "start": self.stored("gold", 1) if self.chance(0.3) else "0"},
            "mood": {"type": "-1..1", "start": self.pick("0", "stake", "luck - 2")},
            "at": {"type": "Space", "start": self.pick(*SPACES)},
            "held[Space]": "bool = false",
        }
        self.known.add("state")
        return state

    def defines(self):
        with self.local("number") as number, self.local("space") as space:
            defines = {f"rated({number}, {space})": self.number(2)}
        defines["ready"] = self.condition(2)
        with self.local("space") as space:
            defines[f"around({space})"] = f"(z for z in Space if z != {space} or {self.condition(1)})"
        self.known.add("defines")
        return defines

    def outcomes(self, rules):
        outcome = {"type": "0..2"} | ({} if self.risky() else {"default": "0"})
        for number in range(2):
            with self.local("space") as space:
                value = self.number(1) if self.risky() else f"({self.whole(1)}) % 3"
                key = space if number == 0 else self.pick(space, "East")
                rule = {"for": {space: "Space"}, "when": self.condition(1), "set": {f"rank[{key}]": value}}
                if key != space and not self.risky():
                    rule["set"] = {"rank[East]": "1"}
                rules[f"o{number}"] = rule
        if not self.risky():
            rules["o1"]["overrides"] = ["o0"]
        self.known.add("outcome")
        return {"rank[Space]": outcome}, rules

    def action(self, players):
        before = {kind: list(names) for kind, names in self.names.items()}
        action = {"pick": {}, "roll": {}}
        for _ in range(self.pick(0, 1, 1, 2)):
            kind = self.pick("number", "space")
            action["pick"][self.declare(kind)] = "0..1" if kind == "number" else "Space"
        action["when"] = " and ".join(
            self.pick("true", f"({self.condition(1)} or {self.condition(1)})", self.condition(1))
            for _ in range(self.random.randint(1, 2))
        )
        if players:
            action["by"] = self.space(1)
        for _ in range(self.pick(0, 1, 1, 2, 3)):
            kind = self.pick("number", "number", "number", "space", "hand")
            name = self.declare(kind)
            domain = self.pick(*self.dice) if kind == "number" else "Space"
            if kind == "hand":
                domain = {"draw": 2, "from": "Space"}
            elif self.chance(0.25):
                weight = self.number(1) if self.risky() else f"1 + abs({self.number(1)})"
                domain = {"from": domain, "weight": weight}
            action["roll"][name] = domain
        action["do"] = self.block(2)
        self.names = before
        return {key: value for key, value in action.items() if value}

    def trigger(self):
        if self.chance(0.3):
            with self.local("space") as space:
                when = f"not held[{space}] and {self.condition(1)}"
                return {"for": {space: "Space"}, "when": when, "do": f"held[{space}] = true\n{self.statement(0)}"}
        value = self.pick(-1, 1)
        do = self.block(1) + (f"\nmood = {self.pick(0, 0, -value)}" if self.chance(0.9) else "")
        return {"when": f"mood == {value} and {self.condition(1)}", "do": do}

    # Statements.

    def block(self, depth):
        return "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 3)))

    def statement(self, depth):
        forms = ["gold", "mood", "at", "held", "step", "detour"]
        forms += ["if", "if", "for", "let", "tally"] * (depth > 0) + ["perform"] * ("procedure" in self.known)
        match self.pick(*forms):
            case ("gold" | "mood") as name:
                return f"{name} = {self.stored(name, 2)}"
            case "at":
                return f"at = {self.space(1)}"
            case "held":
                return f"held[{self.space(1)}] = {self.pick('true', self.condition(1), f'{self.whole(1)} % 2')}"
            case "step":
                return f"gold {self.pick('+=', '-=')} {self.whole(0)}" if self.risky() else "gold = min(3, gold + 1)"
            case "detour":  # out of range and back within one `do`
                return f"gold += {self.whole(1)}\nmood = {self.stored('mood', 1)}\ngold = gold % 4"
            case "if":
                text = f"if {self.condition(2)}:\n{indent(self.block(depth - 1))}"
                if self.chance(0.3):
                    text += f"\nelif {self.condition(1)}:\n{indent(self.statement(0))}"
                return text + (f"\nelse:\n{indent(self.statement(depth - 1))}" if self.chance(0.5) else "")
            case "for":
                kind = self.pick("number", "space")
                collection = self.collection(kind, 1)
                with self.local(kind) as name:
                    return f"for {name} in {collection}:\n{indent(self.block(depth - 1))}"
            case "let":
                value = self.whole(2)
                with self.local("number") as name:
                    return f"{name} = {value}\n{self.statement(depth - 1)}\nmood = {name} % 3 - 1"
            case "tally":
                collection = self.collection("number", 1)
                with self.local("number") as total, self.local("number") as item:
                    test = self.condition(1)
                    loop = f"for {item} in {collection}:\n    if {test}:\n        {total} += {self.whole(0)}"
                return f"{total} = 0\n{loop}\ngold = max(0, min(3, gold + {total}))"
        return f"shift({self.whole(1)}, {self.space(1)})"

    def stored(self, name, depth):
        if self.risky():
            return self.number(depth)
        return f"({self.whole(depth)}) % 4" if name == "gold" else f"max(-1, min(1, {self.whole(depth)}))"

    # Expressions.

    def number(self, depth):
        """Now and then a fraction."""
        if depth and self.chance(0.15):
            return f"({self.whole(depth - 1)} / {self.divisor(depth - 1)})"
        return self.whole(depth)

    def divisor(self, depth):
        return self.whole(depth) if self.risky() else self.pick("2", "-2", "3", f"(1 + abs({self.whole(0)}))")

    def whole(self, depth):
        if depth <= 0:
            return self.pick(
                *(str(self.random.randint(-1, 3)), "stake", "bonus"),
                *self.names["number"] * 3,
                *["luck"] * ("choices only" not in self.known),
                *["gold", "gold", "mood"] * ("state" in self.known),
            )

        def part():
            return self.whole(self.random.randint(0, depth - 1))

        below = depth - 1
        forms = [
            lambda: f"({part()} {self.pick('+', '-')} {part()} + {part()})",
            lambda: f"({part()} * {part()})",
            lambda: f"({self.number(below)} // {self.divisor(below)})",
            lambda: f"({part()} % {self.divisor(below)})",
            lambda: f"(-{part()})",
            lambda: f"({part()} if {self.condition(below)} else {part()})",
            lambda: f"({part()} {self.pick('and', 'or')} {part()})",
            lambda: f"({self.condition(below)} + {part()})",
            lambda: f"{self.pick('min', 'max')}({part()}, {part()})",
            lambda: f"worth[{self.space(below)}]",
            lambda: f"toll[{self.space(below)}, {self.condition(below)}]",
            lambda: f"patchy[{part() if self.risky() else self.pick(0, 2)}]",
            lambda: f"distance({self.space(below)}, {self.space(below)})",
            lambda: f"len({self.collection('space', below)})",
            lambda: f"sum{self.generator(self.whole, below)}",
            lambda: f"max({self.generator(self.whole, below)}{'' if self.risky() else ', default=' + part()})",
        ]
        if "defines" in self.known:
            forms.append(lambda: f"(rated({part()}, {self.space(below)}) // 1)")
        if "outcome" in self.known:
            forms.append(lambda: f"rank[{self.space(below)}]")
        return self.pick(*forms)()

    def condition(self, depth):
        below = max(0, depth - 1)
        forms = [
            lambda: f"({self.number(below)} {self.pick('<', '<=', '==', '!=', '>', '>=')} {self.number(below)})",
            lambda: f"({self.space(below)} {self.pick('==', '!=', '!=', '<')} {self.space(below)})",
        ]
        if "state" in self.known:
            forms.append(lambda: f"({self.pick('', 'not ')}held[{self.space(below)}])")
        if "dealt" in self.known and "choices only" not in self.known:
            forms.append(lambda: f"dealt[{self.space(below)}]")
        forms += [lambda hand=hand: f"{hand}[{self.space(below)}]" for hand in self.names["hand"]]
        if depth > 0:
            forms += [
                lambda: f"({self.condition(below)} {self.pick('and', 'or')} {self.condition(below)})",
                lambda: f"implies({self.condition(below)}, {self.condition(below)})",
                lambda: f"({self.whole(0)} <= {self.whole(below)} < {self.whole(0)})",
                lambda: f"({self.number(below)} {self.pick('in', 'not in')} {self.collection('number', below)})",
                lambda: f"({self.space(below)} in {self.collection('space', below)})",
                lambda: f"{self.pick('any', 'all')}{self.generator(self.condition, below)}",
                lambda: f"adjacent({self.space(below)}, {self.space(below)})",
                lambda: f"connected({self.collection('space', 1)})",
            ]
            if "defines" in self.known:
                forms.append(lambda: "ready")
            if "outcome" in self.known:
                forms.append(lambda: f"defined(rank[{self.space(below)}])")
        return self.pick(*forms)()

    def claim_condition(self):
        """A condition that may look back along the line of play."""
        return self.pick(
            lambda: self.condition(2),
            lambda: f"(at_start({self.whole(1)}) < {self.whole(1)})",
            lambda: f"(ever({self.condition(1)}) and {self.condition(1)})",
            lambda: "any(ever(at == y and gold > at_start(gold)) and not held[y] for y in Space)",
        )()

    def space(self, depth):
        if depth > 0 and self.chance(0.4):
            return self.pick(
                lambda: f"beyond[{self.space(depth - 1)}]",
                lambda: f"({self.space(0)} if {self.condition(depth - 1)} else {self.space(0)})",
                lambda: f"max({self.space(0)}, {self.space(0)})",
            )()
        return self.pick(self.pick(*SPACES), *self.names["space"] * 3, *["at"] * ("state" in self.known))

    def collection(self, kind, depth):
        if kind == "number":
            forms = [
                lambda: "range(2)",
                lambda: f"[{self.whole(depth)}, {self.whole(0)}]",
                lambda: f"range({self.whole(0)}, {self.number(1) if self.risky() else f'{self.whole(0)} % 4'})",
            ]
        else:
            forms = [lambda: "Space", lambda: f"neighbours({self.space(0)})", lambda: f"[{self.space(0)}, South]"]
            forms += [lambda hand=hand: hand for hand in self.names["hand"]]
            if "defines" in self.known:
                forms.append(lambda: f"around({self.space(0)})")
        if depth > 0:
            forms += [
                lambda: self.generator(self.whole if kind == "number" else self.space, depth - 1),
                lambda: f"({self.collection(kind, 0)} if {self.condition(0)} else {self.collection(kind, 0)})",
            ]
        return self.pick(*forms)()

    def generator(self, element, depth):
        clauses, kinds = "", [self.pick("number", "space") for _ in range(self.pick(1, 1, 1, 2))]
        for kind in kinds:
            collection = self.collection(kind, 0)
            clauses += f" for {self.declare(kind)} in {collection}"
            clauses += f" if {self.condition(depth)}" if self.chance(0.5) else ""
        text = f"({element(depth)}{clauses})"
        for kind in kinds:
            self.names[kind].pop()
        return text

    # Chance and names.

    def pick(self, *options):
        return self.random.choice(options)

    def chance(self, probability):
        return self.random.random() < probability

    def risky(self):
        return self.chance(self.risk)

    def declare(self, kind):
        self.count += 1
        self.names[kind].append(f"{kind[0]}{self.count}")
        return self.names[kind][-1]

    @contextmanager
    def local(self, kind):
        yield self.declare(kind)
        self.names[kind].pop()


def indent(text):
    return "\n".join(f"    {line}" for line in text.split("\n"))
