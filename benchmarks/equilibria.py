"""Leduc poker to an exploitability of 0.001, by ruleproof and by OpenSpiel's C++ CFR+; and other games with secrets.

Imports are not timed. ruleproof's time runs from the YAML to the answer, with its proof, audit and advice. OpenSpiel's
is for building its solver and for just the rounds that it needs, which are counted beforehand.
"""

import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from measuring import RULEPROOF, measure, print_heading, print_row, serve, timed

GAMES = Path(__file__).resolve().parent / "games"
EXPLOITABILITY = Fraction(1, 1000)  # half of the distance between what the two strategies are sure of


def by_ruleproof(is_exact: int):
    import ruleproof.queries.claims.secret
    import ruleproof.solver.engines.equilibrium.linear_program
    import ruleproof.solver.engines.equilibrium.regret
    from ruleproof.model.limits import Budget
    from ruleproof.model.tuning import Tuning
    from ruleproof.queries.claims.answer import answer_all
    from ruleproof.queries.claims.session import Session

    def work():
        rulebook = ruleproof.load(GAMES / "leduc.yaml")
        claim = replace(rulebook.claims["first-player"], tolerance=2 * EXPLOITABILITY)
        budget = Budget.after(600, Tuning() if is_exact else Tuning(small_program=0))
        result = answer_all([(rulebook, claim)], Session(), budget)[claim.id]
        return float(result.low), float(result.high)

    return work


def by_open_spiel():
    import pyspiel

    game, rounds = pyspiel.load_game("leduc_poker"), 0
    solver = pyspiel.CFRPlusSolver(game)
    while rounds % 10 or not rounds or pyspiel.exploitability(game, solver.average_policy()) > EXPLOITABILITY:
        solver.evaluate_and_update_policy()
        rounds += 1
    value = pyspiel.expected_returns(game.new_initial_state(), solver.average_policy(), -1, True)[0]

    def work():
        again = pyspiel.CFRPlusSolver(game)
        for _ in range(rounds):
            again.evaluate_and_update_policy()
        return value, rounds

    return work


def main() -> int:
    serve({"ruleproof": by_ruleproof, "open_spiel": by_open_spiel}, repeats=1)
    exact, close, peer = timed("ruleproof", 1), timed("ruleproof", 0), timed("open_spiel")
    (value, other), (low, high), (theirs, rounds) = exact.answer, close.answer, peer.answer
    print_heading("Leduc poker", "Method", "Time", "Value")
    print_row("ruleproof, as it comes", exact, f"{value:.9f}, exactly")
    print_row("ruleproof, by CFR alone", close, f"{low:.5f} to {high:.5f}, proved")
    print_row(f"OpenSpiel's CFR+, {rounds} rounds", peer, f"about {theirs:.5f}")
    agrees = low <= value == other <= high <= low + 2 * EXPLOITABILITY and abs(theirs - value) <= 2 * EXPLOITABILITY
    print_heading("A whole check", "Game", "Time", "Value")
    for name in ("liars-dice", "goofspiel", "oshi-zumo"):
        output, seconds, megabytes = measure(RULEPROOF, "check", GAMES / f"{name}.yaml", "--json")
        (claim,) = output["claims"]
        found = Fraction(claim["low"] if claim["value"] is None else claim["value"])
        print_row(name, f"{seconds:.1f} s, {megabytes} MB", f"{float(found):.9f}, {claim['verdict']}")
        agrees &= claim["verdict"] != "unknown" and (name != "liars-dice" or found == Fraction(-7, 258))
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
