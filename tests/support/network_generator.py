"""Small scenes with no play, whose scores and rules are over groups, ways and trails."""

from itertools import combinations, pairwise, product
from random import Random

from text_helpers import book, expression

from ruleproof.model.interpreter import Interpreter

OVER_GROUPS = (
    "sum(len(g) * sum(crown(s) for s in g) for g in {groups})",
    "sum(len(g) * len(g) for g in {groups})",
    "sum(worth[len(g)] for g in {groups})",
    "sum(worth[len(g)] for g in {groups} if len(g) > 1)",
    "sum(len(g) >= 2 for g in {groups})",
    "sum(len(g) <= 2 for g in {groups})",
    "sum(min(3, sum(toll[s] for s in g)) for g in {groups})",
    "sum(sum(toll[s] - 1 for s in g) * len(g) for g in {groups})",
    "sum(2 * len(g) * sum(2 * toll[s] for s in g) for g in {groups})",
    "sum(len(g) for g in {groups} if {a} in g)",
    "sum(max(toll[s] for s in g) for g in {groups})",
    "max((len(g) for g in {groups}), default=0)",
    "min((len(g) for g in {groups}), default=0)",
    "len({groups})",
    "len({groups})",
)
OVER_WAYS = (
    "reaches({a}, {b}, {path})",
    "reaches({a}, {b}, {path}) + 2 * reaches({b}, {c}, {path}) + reaches({c}, {a}, {path})",
    "reaches({a}, [{b}, {c}], {path})",
    "reaches((s for s in Space if crown(s)), {b}, {path})",
    "(distance({a}, {b}, {path}) if reaches({a}, {b}, {path}) else 5)",
    "(distance([{a}, {c}], {b}, {path}) if reaches([{a}, {c}], {b}, {path}) else 0)",
    "len(within({a}, 2, {path}))",
    "longest_trail({path})",
    "connected(s for s in Space if mine(s))",
    "sum(toll[s] for s in Space if mine(s))",
)


def network_scene(seed, size=5):
    """A rulebook with a `score`. Its choices are either a land for each space or an owner for each border."""
    random, spaces = Random(seed), [f"S{n}" for n in range(size)]
    ring = list(pairwise(spaces))
    borders = ring + random.sample([pair for pair in combinations(spaces, 2) if pair not in ring], size // 2 + 1)
    paths = {
        "into": "{when: mine(target), cost: 'toll[target]'}",
        "among": "{when: mine(origin) and mine(target)}",
        "slow": "{cost: '1/2 if mine(target) else 1 + toll[origin]'}",
    }
    if seed % 2:
        choices = "'land[Space]': 0..2"
        defines = {"mine(s)": "land[s] > 0", "crown(s)": "land[s] // 2", "spent": "sum(land[s] for s in Space)"}
    else:
        choices = f"'own[0..{len(borders) - 1}]': bool"
        owned = (f"(own[{n}] and (a, b) in [({a}, {b}), ({b}, {a})])" for n, (a, b) in enumerate(borders))
        defines = {"road(a, b)": " or ".join(owned), "mine(s)": "any(road(s, t) for t in neighbours(s))"}
        defines |= {"crown(s)": "s in [S0, S2]", "spent": f"sum(own[n] * (1 + n % 2) for n in range({len(borders)}))"}
        paths |= dict.fromkeys(
            ("track", "rail", "line"), "{when: 'road(origin, target)', cost: 'toll[origin] + toll[target]'}"
        )

    def part():
        a, b, c = random.sample(spaces, 3)
        path, among = random.choice([*paths]), random.choice(["mine(s)", "mine(s)", "not mine(s)", "crown(s)", "true"])
        groups = f"groups((s for s in Space if {among}){random.choice(['', f', {path}'])})"
        return random.choice(random.choice((OVER_GROUPS, OVER_WAYS))).format(a=a, b=b, c=c, path=path, groups=groups)

    defines["score"] = " + ".join(
        f"{random.choice((1, 1, 2, 3, -1, -2))} * {part()}" for _ in range(random.randint(1, 3))
    )
    rules = [f"spent {random.choice(('<=', '<=', '>=', '=='))} {random.randint(3, size + 1)}"]
    rules += random.sample(
        [f"{part()} {random.choice(('>= 1', '<= 1', '<= 3', '== 2'))}", "mine(S1)", "true", "true"], 2
    )
    return book(
        f"""
sets: {{Space: [{", ".join(spaces)}]}}
board: {{spaces: Space, borders: [{", ".join(f"[{a}, {b}]" for a, b in borders)}]}}
tables:
  toll[Space]: {{rows: { ({s: random.randint(0, 3) for s in spaces}) }}}
  worth[1..{size}]: {{rows: { ({n: random.randint(-2, 3 * n) for n in range(1, size + 1)}) }}}
choices: {{{choices}}}
define: {defines}
paths: {{{", ".join(f"{name}: {path}" for name, path in paths.items())}}}
rules: { ({f"r{n}": {"require": rule} for n, rule in enumerate(rules)}) }
"""
    )


def scored(rulebook, setup):
    """By the referee. None if the rules forbid the set-up."""
    interpreter = Interpreter(rulebook, setup)
    if all(interpreter.value(rule.require, {}) for rule in rulebook.requirements):
        return interpreter.value(expression(rulebook, "score"), {})
    return None


def legal_setups(rulebook):
    cells = dict(rulebook.setup_cells())
    setups = (dict(zip(cells, each, strict=True)) for each in product(*(v.domain for v in cells.values())))
    return [(setup, score) for setup in setups if (score := scored(rulebook, setup)) is not None]
