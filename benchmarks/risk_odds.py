"""The exact odds of a 30-against-30 Risk battle, from the raw dice, by ruleproof, icepool and Storm.

Each is timed in this process, imports apart, from the text or the dice to the fraction. Needs the `bench` extra.
"""

import sys
import tempfile
import time
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import icepool
import stormpy

from ruleproof.formats.load import load
from ruleproof.model.limits import Deadline
from ruleproof.queries.odds import expectation

ARMIES = 30
RULEBOOK = Path(__file__).resolve().parent.parent / "tests" / "games" / "risk.yaml"
REPEATS = 5


def by_ruleproof() -> Fraction:
    rulebook = load(RULEBOOK)
    return expectation(rulebook, rulebook.claims["thirty-on-thirty"], Deadline.after(600)).value


def losses(attack: tuple[int, ...], defence: tuple[int, ...]) -> tuple[int, int]:
    pairs = list(zip(sorted(attack, reverse=True), sorted(defence, reverse=True), strict=False))
    beaten = sum(mine > theirs for mine, theirs in pairs)
    return len(pairs) - beaten, beaten


def by_icepool() -> Fraction:
    """As its manual would have it: a die for one round at each number of dice, and then a map to the fixed point."""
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
    model = stormpy.build_sparse_exact_model(program, properties)
    return Fraction(str(stormpy.model_checking(model, properties[0]).at(model.initial_states[0])))


def main() -> int:
    answers = set()
    for name, solve in (("ruleproof", by_ruleproof), ("icepool", by_icepool), ("stormpy", by_storm)):
        times = []
        for _ in range(REPEATS):
            start = time.process_time()
            answer = solve()
            times.append(time.process_time() - start)
            answers.add(answer)
        print(f"{name:<10} {1000 * sorted(times)[REPEATS // 2]:8.1f} ms CPU (median of {REPEATS})  {float(answer):.12f}")
    print("All the fractions are equal." if len(answers) == 1 else "THE ANSWERS DIFFER.")
    return len(answers) != 1


if __name__ == "__main__":
    sys.exit(main())
