"""Seeded random games, small enough to list, with every form of expression and statement in every place.

`GameWriter(seed).rulebook()` gives YAML. `writer.claim_condition()` and `writer.number(2)` give expressions for it.
With `risk` 0, play is never halted by an undefined step or by state out of range, though triggers may fail to settle.
With `moves`, play ends after exactly so many. A `sparse` game fills fewer places, so that some state goes unread.
"""

from contextlib import contextmanager

import yaml
from expression_generator import ExpressionWriter, seeds as seeds

SIMPLE = [
    *("gold = <gold>", "mood = <mood>", "at = <space>", "held[<space>] = <condition>", "held[<space>] = true"),
    *("held[<space>] = <whole> % 2", "<step>", "shift(<whole>, <space>)", "pass"),
    "gold += <whole>\nmood = <mood>\ngold %= 4",  # out of range and back within one `do`
    "gold -= <whole>\ngold *= 3\ngold /= 2\ngold **= 2\ngold //= 1\ngold %= 4",
]
COMPOUND = [
    *("if <condition>:<body>", "if <condition>:<body>\nelse:<body>", "if <condition>:<body>\nelif <condition>:<body>"),
    *("<loop>", "<let>", "<tally>"),
]


class GameWriter(ExpressionWriter):
    def __init__(self, seed, risk=None, moves=None, sparse=False):
        super().__init__(seed, risk)
        self.moves, self.sparse = moves, sparse

    def rulebook(self):
        book = self.materials() | {
            "readings": {"bonus": {"options": self.random.sample([0, 1, 2], 2)}},
            "choices": {"stake": "0..1"},
            "dice": {
                "luck": self.pick("d2", "1..1", "1..1"),
                "dealt": {"draw": self.pick(2, 3, 3, 3), "from": "Space"},
            },
        }
        self.atoms["whole"] += ["stake", "bonus"]
        self.before_the_dice(book)
        self.learn("dealt", whole=["luck"])
        book["state"] = self.state()
        self.defines(book["define"])
        with self.local("space") as space, self.ends():
            cost = self.number(1) if self.risky() else f"abs({self.whole(1)})"
            book["paths"][f"lane({space})"] = {"when": f"held[target] or {self.condition(1)}", "cost": cost}
        self.learn("lane")
        self.outcomes(book["outcomes"], book["rules"])
        with self.local("whole") as amount, self.local("space") as space:
            book["procedures"] = {"lapse": "mood = 0", f"shift({amount}, {space})": "lapse\n" + self.featured_do(9)}
        self.learn("shift")
        book["actions"] = {"probe": self.probe()} | {f"a{n}": self.action() for n in range(self.random.randint(0, 2))}
        if self.chance(0.5):  # without something sure to get play going, most games would have only a few situations
            do = "at = to\nheld[to] = coin == 1" + self.pick("", "\ngold = (gold + coin) % 4")
            book["actions"]["wander"] = {"pick": {"to": "Space"}, "when": "adjacent(at, to)", "roll": {"coin": "0..1"}}
            book["actions"]["wander"] |= {"do": do}
        first = {"when": f"mood == 1 and {self.featured('condition', 10)}", "do": self.featured_do(11) + "\nmood = 0"}
        book["triggers"] = {"t": first} | {f"t{number}": self.trigger() for number in range(self.random.randint(0, 2))}
        book["end"] = f"{self.pick('gold == 3', 'all(held[s] for s in Space)')} and {self.featured('condition', 12)}"
        if self.sparse:
            book["actions"]["probe"], book["end"] = self.action(), "gold == 3"
            del book["triggers"]["t"]
        if self.moves:
            book["state"]["turn"], book["end"] = f"0..{self.moves} = 0", f"turn == {self.moves}"
            book["actions"]["wait"] = {"do": "pass"}
            for action in book["actions"].values():
                action["do"] += "\nturn += 1"
        return yaml.safe_dump(book, sort_keys=False, width=10**6)

    @contextmanager
    def ends(self):
        self.names["space"] += ["origin", "target"]
        yield
        del self.names["space"][-2:]

    def learn(self, *words, **atoms):
        self.known.update(words)
        for kind, more in atoms.items():
            self.atoms[kind] += more

    def can_write(self, form):
        return super().can_write(form) and ("shift" in self.known or "shift" not in form)

    def before_the_dice(self, book):
        """A define, a collection and an outcome that read only choices, and so can stand anywhere."""
        with self.local("whole") as number, self.local("space") as space:
            book["define"] = {
                f"base({number})": f"stake - {number}",
                "weight_of(some)": "sum(worth[z] for z in some) + len(some)",
                f"far({space})": f"(z for z in Space if z != {space})",
            }
        book["outcomes"] = {"grade": {"type": "0..2"} | ({} if self.risky() else {"default": "0"})}
        book["rules"] = {"g": {"when": self.condition(0), "set": {"grade": f"{self.whole(1)} % 3"}}}
        self.learn("base", "far", "grade", "weight_of")
        book["rules"]["r"] = {"require": f"stake == 0 or {self.featured('condition')}"}

    def state(self):
        state = {"gold": {"type": "0..3", "start": self.pick("0", "0", "stake", "luck")}, "held[Space]": "bool = false"}
        self.learn("held", whole=["gold", "gold"])
        state["at"] = {"type": "Space", "start": self.featured("space", 1)}
        state["mood"] = {"type": "-1..1", "start": self.mood(1) if self.chance(0.3) else "0"}
        self.learn(whole=["mood"], space=["at"])
        return state

    def defines(self, defines):
        with self.local("whole") as number, self.local("space") as space:
            defines[f"rated({number}, {space})"] = f"{self.featured('whole', 2)} + {self.number(1)}"
        defines["ready"] = self.condition(2)
        with self.local("space") as space:
            defines[f"around({space})"] = f"(z for z in Space if z != {space} or {self.condition(1)})"
        self.learn("rated", "ready", "around")

    def outcomes(self, outcomes, rules):
        with self.local("space") as space:
            outcome = {"type": "0..2", "when": self.featured("condition", 3)}
            outcome["default"] = f"{self.featured('whole', 4)} % 3"
            outcomes[f"rank[{space} in Space]"] = outcome
        with self.local("space") as space:
            value = self.featured("whole", 5) + ("" if self.risky() else " % 3")
            rules["o0"] = {
                "for": {space: "Space"},
                "when": self.featured("condition", 6),
                "set": {f"rank[{space}]": value},
            }
        with self.local("space") as space:
            key, value = (self.space(1), self.number(1)) if self.risky() else (self.pick(space, "East"), "1")
            rules["o1"] = {"for": {space: "Space"}, "when": self.condition(1), "set": {f"rank[{key}]": value}}
        rules["o1"] |= {} if self.risky() else {"overrides": ["o0"]}
        self.learn("rank")

    def probe(self):
        """An action with all its parts, which also uses the defines, the procedure and the outcome."""
        with self.local("space") as space:
            action = {"pick": {space: "Space"}, "when": f"{self.featured('condition', 7)} or {space} == East"}
            action["by"] = self.featured("space", 8)
            with self.local("hand") as hand, self.local("whole") as die:
                weight = self.featured("whole", 13) if self.risky() else f"1 + abs({self.featured('whole', 13)})"
                action["roll"] = {
                    hand: {"draw": self.pick(2, 3), "from": "Space"},
                    die: {"from": "d2", "weight": weight},
                }
                uses = f"if {die} == 2:\n    shift(rated(rank[{space}], at) // 1, {space})\n"
                return action | {"do": uses + self.featured_do(14)}

    def action(self):
        before = {kind: list(names) for kind, names in self.names.items()}
        action = {"pick": {}, "roll": {}}
        for _ in range(self.pick(0, 1, 1, 2)):
            kind = self.pick("whole", "space")
            action["pick"][self.declare(kind)] = "0..1" if kind == "whole" else "Space"
        action["when"] = " and ".join(
            self.pick("true", f"({self.condition(1)} or {self.condition(1)})", self.condition(1))
            for _ in range(self.random.randint(1, 2))
        )
        for _ in range(self.pick(0, 1, 1, 2, 3)):
            kind = self.pick("whole", "whole", "whole", "space", "hand")
            name = self.declare(kind)
            domain = self.pick("d2", "d3", "0..1") if kind == "whole" else "Space"
            if kind == "hand":
                domain = {"draw": 2, "from": "Space"}
            elif self.chance(0.25):
                domain = {"from": domain, "weight": self.number(1) if self.risky() else f"1 + abs({self.number(1)})"}
            action["roll"][name] = domain
        action["do"] = self.block(2)
        if self.seed % 3 == 0:
            action["told"] = " ".join(("spend {gold}", *(f"{{{name}}}" for name in action["pick"])))
            action["results"] = {"gains {gold - before(gold)}": "gold > before(gold)", "no gain": "otherwise"}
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

    def claim_condition(self):
        """A condition that may look back along the line of play."""
        first = "ever" not in self.known
        self.learn("ever", "at_start")
        if first:
            return self.featured("condition", 15)
        forms = ["<condition>", "(at_start(<whole>) < <whole>)", "(ever(<past>) and <condition>)"]
        return self.any_of([*forms, "any(ever(at == y and gold > at_start(gold)) and not held[y] for y in Space)"], 3)

    # Statements, and the holes that only they have.

    def featured_do(self, turn):
        forms = SIMPLE + COMPOUND
        form = forms[(self.seed + turn) % len(forms)]
        return f"gold = {self.featured('whole', turn)} % 4\n" + (
            self.filled(form, 1) if self.can_write(form) else "pass"
        )

    def block(self, depth):
        return "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 3)))

    def statement(self, depth):
        return self.any_of(SIMPLE + COMPOUND * 2 * bool(depth), depth + 1 if depth < 2 else depth)

    def body(self, depth):
        return "".join(f"\n    {line}" for line in self.statement(depth).split("\n"))

    def gold(self, depth):
        return self.number(depth) if self.risky() else f"{self.whole(depth)} % 4"

    def mood(self, depth):
        return self.number(depth) if self.risky() else f"max(-1, min(1, {self.whole(depth)}))"

    def step(self, _):
        return f"gold {self.pick('+=', '-=')} {self.whole(0)}" if self.risky() else "gold = min(3, gold + 1)"

    def loop(self, depth):
        kind = self.pick("whole", "space")
        collection = getattr(self, f"{kind}s")(1)
        with self.local(kind) as name:
            return f"for {name} in {collection}:{self.body(depth)}"

    def let(self, depth):
        kind = self.pick("whole", "whole", "space")
        value = getattr(self, kind)(depth + 1)
        with self.local(kind) as name:
            return f"{name} = {value}\n{self.statement(0)}\nmood = {self.converted(name, kind, 'whole')} % 3 - 1"

    def tally(self, _):
        collection = self.wholes(1)
        with self.local("whole") as total, self.local("whole") as item:
            loop = f"for {item} in {collection}:\n    if {self.condition(1)}:\n        {total} += {self.whole(0)}"
        return f"{total} = 0\n{loop}\ngold = max(0, min(3, gold + {total}))"
