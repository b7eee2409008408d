"""The exact odds of a 30-against-30 Risk battle, from the raw dice, by ruleproof, icepool and Storm.

Each is timed in a process of its own, imports apart, from the text or the dice to the fraction. The referee's
replay of a sample, which `ruleproof check` adds afterwards and the others have nothing like, is left out.
"""

import sys
import tempfile
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

from measuring import print_heading, print_row, serve, timed

ARMIES = 30
RULEBOOK = Path(__file__).resolve().parent.parent / "tests" / "games" / "risk.yaml"


def by_ruleproof() -> Fraction:
    from ruleproof.formats.load import load
    from ruleproof.model.limits import Budget
    from ruleproof.queries.claims.odds import Solving

    rulebook, budget = load(RULEBOOK), Budget.after(600)
    return Solving(rulebook, rulebook.claims["thirty-on-thirty"], budget, None).advance(budget).value


def losses(attack: tuple[int, ...], defence: tuple[int, ...]) -> tuple[int, int]:
    pairs = list(zip(sorted(attack, reverse=True), sorted(defence, reverse=True), strict=False))
    beaten = sum(mine > theirs for mine, theirs in pairs)
    return len(pairs) - beaten, beaten


def by_icepool() -> Fraction:
    """As its manual would have it: a die for one round at each number of dice, and then a map to the fixed point."""
    import icepool

    rounds = {
        (a, d): icepool.map(losses, icepool.d6.pool(a).expand(), icepool.d6.pool(d).expand())
        for a, d in product((1, 2, 3), (1, 2))
    }

    def fight(attacking: int, defending: int):
        if not attacking or not defending:
            return attacking, defending
        return rounds[min(attacking, 3), min(defending, 2)].map(lambda a, d: (attacking - a, defending - d))

    ends = icepool.Die([(ARMIES, ARMIES)]).map(fight, repeat="inf")
    return ends.marginals[1].probability(0)


def by_storm() -> Fraction:
    """Storm has no dice, so the chances of one round are counted here and written into its model."""
    import stormpy

    commands = []
    for a, d in product((1, 2, 3), (1, 2)):
        counts = Counter(losses(roll[:a], roll[a:]) for roll in product(range(1, 7), repeat=a + d))
        updates = (f"{n}/{6 ** (a + d)}:(a'=a-{mine})&(d'=d-{theirs})" for (mine, theirs), n in counts.items())
        commands.append(f"[] min(a,3)={a} & min(d,2)={d} -> {' + '.join(updates)};")
    armies = f"a:[0..{ARMIES}] init {ARMIES}; d:[0..{ARMIES}] init {ARMIES};"
    text = "\n".join(["dtmc", "module battle", armies, *commands, "[] a=0 | d=0 -> true;", "endmodule"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "risk.prism")
        path.write_text(text)
        program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties("P=? [F d=0]", program)
    model = stormpy.build_model[stormpy.Rational](program, properties)
    return Fraction(str(stormpy.model_checking(model, properties[0]).get_value(model.initial_states[0])))


def contestant(solve):
    """Its first run loads its libraries, and the median leaves that one out."""
    return lambda: lambda: str(solve())


def main() -> int:
    solvers = {"ruleproof": by_ruleproof, "icepool": by_icepool, "stormpy": by_storm}
    serve({name: contestant(solve) for name, solve in solvers.items()})
    print_heading("Exact odds of a 30-against-30 Risk battle", "by", "time and peak memory", "the attacker wins")
    results = {name: timed(name) for name in solvers}
    for name, result in results.items():
        same = result.answer == results["ruleproof"].answer
        print_row(name, result, f"{float(Fraction(result.answer)):.12f}" if same else "THE ANSWERS DIFFER")
    return len({result.answer for result in results.values()}) != 1


if __name__ == "__main__":
    sys.exit(main())
