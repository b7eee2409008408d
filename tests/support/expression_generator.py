"""Seeded random expressions, as text, from one table of forms. `test_generators.py` sees to it that none is missing.

A form has holes, such as <whole>, each of which the method of that name fills. `risk` is how often something is
written that may be undefined.
"""

import os
import random
import re
from contextlib import contextmanager

SPACES = ["East", "North", "South"]
BORDERS = [["North", "East"], ["East", "South"]]
COMPARISONS = ["<", "<=", "==", "!=", ">", ">="]
FORMS = {
    "whole": [
        *("(<whole> + <whole> - <whole>)", "(<whole> * <whole>)", "(-<whole>)", "(+<whole>)", "(<whole> ** 2)"),
        *("(<number> // <divisor>)", "(<whole> % <divisor>)", "(<condition> + <whole>)", "abs(<whole>)"),
        *("(<whole> if <condition> else <whole>)", "(<whole> and <whole>)", "(<whole> or <whole>)"),
        *("min(<whole>, <whole>)", "max(<whole>, <whole>, <whole>)", "min(<wholes>, default=<whole>)"),
        *("max(<wholes>, default=<whole>)", "max(<wholes><default>)", "sum(<each_whole>)", "sum(<wholes>)"),
        *("worth[<space>]", "toll[<space>, <condition>]", "patchy[<patch>]", "distance(<space>, <space>)"),
        *("len(<spaces>)", "base(<whole>)", "(rated(<whole>, <space>) // 1)", "grade", "rank[<space>]"),
        *("at_start(<whole>)", "(<way> * 2 // 1)", "(longest_trail(<path>) * 2 // 1)", "sum(<each_group>)"),
        "weight_of(<spaces>)",
    ],
    "number": ["(<whole> / <divisor>)", "(<whole> * 0.5)"],
    "condition": [
        *(f"(<number> {op} <number>)" for op in COMPARISONS),
        *(f"(<space> {op} <space>)" for op in ("==", "!=", "<")),
        *("(<condition> and <condition>)", "(<condition> or <condition>)", "(not <condition>)"),
        *("implies(<condition>, <condition>)", "(<whole> <= <whole> < <whole>)", "(<number> in <wholes>)"),
        *("(<whole> in [<whole>, <whole>])", "(<whole> not in {<whole>, 2})", "(<space> in <spaces>)"),
        *("((<whole>, <space>) > (<whole>, <space>))", "((<whole>, <whole>) in [(1, 1), (<whole>, 2)])"),
        *("any(<each_condition>)", "all(<each_condition>)", "adjacent(<space>, <space>)", "connected(<spaces>)"),
        *("defined(<whole>)", "defined(rank[<space>])", "held[<space>]", "dealt[<space>]", "HAND[<space>]", "ready"),
        *("ever(<past>)", "reaches(<space>, <spaces>, <path>)"),
    ],
    "space": ["beyond[<space>]", "(<space> if <condition> else <space>)", "max(<space>, <space>)"],
    "wholes": [
        *("range(2)", "range(<whole> % 3 - 1, <stop>)", "[<whole>, <whole>]", "(<each_whole>)", "[<each_whole>]"),
        "(<wholes> if <condition> else <wholes>)",
    ],
    "spaces": [
        *("Space", "neighbours(<space>)", "[<space>, South]", "(<each_space>)", "far(<space>)", "around(<space>)"),
        *("HAND", "dealt", "(<spaces> if <condition> else [])", "within(<space>, <number>, <path>)"),
    ],
}
EVERY_FORM = [(kind, form) for kind, forms in FORMS.items() for form in forms]
# These can be used only once they are in `known`.
OPTIONAL = re.compile(r"\b(base|rated|grade|rank|at_start|ever|held|dealt|HAND|ready|far|around|weight_of)\b")
AS_WHOLE = {
    "whole": "{}",
    "number": "({} * 2 // 1)",
    "condition": "(0 + {})",
    "space": "distance({}, North)",
    "wholes": "sum({})",
    "spaces": "len({})",
}
FROM_WHOLE = {"whole": "{}", "condition": "({} % 2 == 0)", "space": "(East if {} % 2 else North)"}


def seeds(usual):
    """The first few, unless RULEPROOF_SEEDS names a range such as 100:2000."""
    return range(*map(int, os.environ.get("RULEPROOF_SEEDS", f"0:{usual}").split(":")))


class ExpressionWriter:
    def __init__(self, seed, risk=None):
        self.seed = seed
        self.random = random.Random(seed)
        self.risk = self.random.choice([0, 0.05, 0.2]) if risk is None else risk
        self.atoms = {"whole": [f"({self.random.randint(-1, 3)})" for _ in range(2)], "space": [self.pick(*SPACES)]}
        self.names = {"whole": [], "space": [], "hand": []}  # the locals in scope
        self.known = set()
        self.count = 0
        self.worth = {space: self.random.randint(-1, 3) for space in SPACES}

    def materials(self):
        """The part of a rulebook that the forms take for granted."""
        tables = {
            "worth[Space]": {"rows": self.worth},
            "patchy[0..3]": {"rows": {0: 2, "2..3": 1}},
            "beyond[Space]": {"rows": {"North": "East"}, "default": "South", "type": "Space"},
            "toll[Space, bool]": {"rows": {"East": {"true": 2}}, "default": 1},
        }
        board = {"spaces": "Space", "borders": BORDERS}
        return {
            "format": 1,
            "title": "A generated game",
            "sets": {"Space": SPACES},
            "tables": tables,
            "board": board,
        } | {"paths": {"slope(w)": {"when": "worth[target] + w > worth[origin]", "cost": "abs(worth[target]) / 2"}}}

    def can_write(self, form):
        return all(self.names["hand"] if word == "HAND" else word in self.known for word in OPTIONAL.findall(form))

    def filled(self, form, depth):
        form = form.replace("HAND", self.pick(*self.names["hand"] or [""]))
        return re.sub(r"<(\w+)>", lambda hole: getattr(self, hole[1])(self.random.randint(0, depth)), form)

    def any_of(self, forms, depth):
        return self.filled(self.pick(*filter(self.can_write, forms)), max(0, depth - 1))

    def featured(self, wanted, turn=0):
        """The form whose turn it is, so that a run of seeds as long as the table gives every place every form."""
        kind, form = EVERY_FORM[(self.seed + 7 * turn) % len(EVERY_FORM)]
        return self.converted(self.filled(form, 0), kind, wanted) if self.can_write(form) else getattr(self, wanted)(1)

    def converted(self, text, kind, wanted):
        return text if kind == wanted else FROM_WHOLE[wanted].format(AS_WHOLE[kind].format(text))

    # The holes.

    def atom(self, kind):
        return self.pick(*self.atoms[kind], *self.names[kind] * 3)

    def whole(self, depth):
        return self.any_of(FORMS["whole"], depth) if depth else self.atom("whole")

    def number(self, depth):
        """Now and then a fraction."""
        return self.any_of(FORMS["number"], depth) if depth and self.chance(0.15) else self.whole(depth)

    def space(self, depth):
        return self.any_of(FORMS["space"], depth) if depth and self.chance(0.4) else self.atom("space")

    def condition(self, depth):
        plain = [f"(<whole> {self.pick(*COMPARISONS)} <whole>)", f"(<space> {self.pick('==', '!=')} <space>)"]
        return self.any_of(FORMS["condition"] if depth else [*plain, "held[<space>]", "HAND[<space>]"], depth)

    def wholes(self, depth):
        return self.any_of(FORMS["wholes"][: None if depth else 3], depth)

    def spaces(self, depth):
        return self.any_of(FORMS["spaces"] if depth else [*FORMS["spaces"][:3], "HAND"], depth)

    def divisor(self, depth):
        return self.whole(depth) if self.risky() else self.pick("2", "(-2)", "3", f"(1 + abs({self.whole(0)}))")

    def patch(self, depth):
        return self.whole(depth) if self.risky() else f"2 + {self.whole(depth)} % 2"

    def stop(self, depth):
        return f"{self.whole(depth)} % 4" + (" / 2" if self.risky() else "")

    def default(self, depth):
        return "" if self.risky() else f", default={self.whole(depth)}"

    def path(self, depth):
        """`lane` reads the state, and is written with the defines."""
        return self.pick(f"slope({self.whole(depth)})", *[f"lane({self.space(depth)})"] * 2 * ("lane" in self.known))

    def way(self, depth):
        ends = f"{self.spaces(depth)}, {self.space(depth)}, {self.path(depth)}"
        return f"distance({ends})" if self.risky() else f"(distance({ends}) if reaches({ends}) else 9)"

    def each_group(self, depth):
        path, spaces = self.pick("", f", {self.path(depth)}"), self.spaces(depth)
        self.count += 1
        group = f"g{self.count}"
        with self.local("space") as space:
            return (
                f"len({group}) * sum({self.whole(depth)} for {space} in {group}) for {group} in groups({spaces}{path})"
            )

    def past(self, depth):
        """`ever` can remember only for locals whose values are known before play."""
        names, self.names = self.names, {**self.names, "whole": []}
        text, self.names = self.condition(depth), names
        return text

    def each_whole(self, depth):
        return self.generator(self.whole, depth)

    def each_condition(self, depth):
        return self.generator(self.condition, depth)

    def each_space(self, depth):
        return self.generator(self.space, depth)

    def generator(self, element, depth):
        clauses, kinds = "", [self.pick("whole", "space") for _ in range(self.pick(1, 1, 1, 2))]
        for kind in kinds:
            collection = getattr(self, f"{kind}s")(0)
            clauses += f" for {self.declare(kind)} in {collection}"
            clauses += f" if {self.condition(depth)}" if self.chance(0.5) else ""
        text = f"{element(depth)}{clauses}"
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
