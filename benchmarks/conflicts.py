"""A minimal conflict among 1,000 rules, after loading, beside CPMpy's `mus`. Both answers are checked."""

import random
import sys
from itertools import pairwise

from measuring import print_heading, print_row, serve, timed

RULES, CARDS, TRACKS, CHAIN = 1000, 400, 100, 12


def rules(seed: int) -> list[tuple]:
    """Bans, needs and limits that one secret set-up meets, shuffled with a chain of rules that none can."""
    draw = random.Random(seed)
    held, level = [draw.random() < 0.5 for _ in range(CARDS)], [draw.randint(0, 10) for _ in range(TRACKS)]
    chain = draw.sample(range(CARDS), CHAIN - 1)
    found = [("has", chain[0]), *(("needs", a, b) for a, b in pairwise(chain)), ("bans", chain[0], chain[-1])]
    while len(found) < RULES:
        (a, b), (s, t) = draw.sample(range(CARDS), 2), draw.sample(range(TRACKS), 2)
        limit = ("limit", a, s, t, level[s] + level[t] + draw.randint(0, 4))
        found += [draw.choice([limit, ("bans", a, b) if not (held[a] and held[b]) else ("needs", a, b)])]
    draw.shuffle(found)
    return found


def by_ruleproof(seed: int):
    import ruleproof
    from ruleproof.model.limits import Budget
    from ruleproof.queries.findings.setups import contradiction
    from ruleproof.solver.auto import Auto

    forms = {
        "has": "held[{}]",
        "needs": "implies(held[{}], held[{}])",
        "bans": "not (held[{}] and held[{}])",
        "limit": "implies(held[{}], level[{}] + level[{}] <= {})",
    }
    text = f"format: 1\nchoices:\n  held[0..{CARDS - 1}]: bool\n  level[0..{TRACKS - 1}]: 0..10\nrules:\n"
    text += "".join(f"  {n}:\n    require: {forms[kind].format(*of)}\n" for n, (kind, *of) in enumerate(rules(seed)))
    rulebook = ruleproof.load_text(text)
    return lambda: [int(id) for id in next(contradiction(Auto(rulebook), Budget.after(600))).rules]


def constraints(seed: int) -> list:
    import cpmpy

    held, level = cpmpy.boolvar(shape=CARDS), cpmpy.intvar(0, 10, shape=TRACKS)
    forms = {
        "has": lambda a: held[a],
        "needs": lambda a, b: held[a].implies(held[b]),
        "bans": lambda a, b: ~(held[a] & held[b]),
        "limit": lambda a, s, t, most: held[a].implies(level[s] + level[t] <= most),
    }
    return [forms[kind](*of) for kind, *of in rules(seed)]


def by_cpmpy(seed: int):
    from cpmpy.tools.explain import mus

    soft = constraints(seed)
    numbers = {id(each): number for number, each in enumerate(soft)}
    return lambda: [numbers[id(each)] for each in mus(soft)]


def is_minimal(seed: int, numbers: list[int]) -> bool:
    from cpmpy import Model

    soft = constraints(seed)
    holds = [Model([soft[n] for n in numbers if n != left_out]).solve() for left_out in (None, *numbers)]
    return holds == [False] + [True] * len(numbers)


def main() -> int:
    serve({"ruleproof": by_ruleproof, "cpmpy": by_cpmpy})
    runs = {seed: [timed(name, seed) for name in ("ruleproof", "cpmpy")] for seed in range(5)}
    print_heading("A minimal conflict among 1,000 rules", "seed", "ruleproof", "CPMpy", "times faster", "rules")
    sound = True
    for seed, (ours, theirs) in runs.items():
        sound &= (minimal := is_minimal(seed, ours.answer) and is_minimal(seed, theirs.answer))
        sizes = f"{len(ours.answer)} and {len(theirs.answer)}, both minimal" if minimal else "NOT MINIMAL"
        print_row(seed, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}", sizes)
    return not sound


if __name__ == "__main__":
    sys.exit(main())
