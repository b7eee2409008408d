"""The bots: simulations a second beside OpenSpiel's C++ tree search, and the time for 1,000 games of cards.

Both searches make 1,000 simulations for each move of 20 games of Connect Four, seven by six, with one playout each.
The time is the processor's, without compiling, and the median of three turns counts.
"""

import time
from pathlib import Path
from statistics import median

from measuring import RULEPROOF, measure, print_heading, print_row

import ruleproof
from ruleproof.model.limits import Budget
from ruleproof.queries.balance.stakes import aims_of, stakes_of
from ruleproof.solver.engines.bots.tournament import Lineup, Tournament
from ruleproof.solver.engines.bots.training import Trainer

FOLDER = Path(__file__).with_name("games")
GAMES, SIMULATIONS = 20, 1000


def by_ruleproof():
    rulebook, budget = ruleproof.load(FOLDER / "connect.yaml", parameters={"width": 7, "height": 6}), Budget()
    tournament = Tournament(stakes_of(ruleproof.Position.of(rulebook), aims_of(rulebook), 42, 0, budget)[0], budget)
    training = Trainer(tournament, 0).train(1_000_000, budget)
    started = time.process_time()
    played = tournament.play(training, Lineup((SIMULATIONS,) * 2), 0, range(GAMES), budget)
    return played.decisions * SIMULATIONS / (time.process_time() - started)


def by_open_spiel():
    import pyspiel

    game, simulations = pyspiel.load_game("connect_four"), 0
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, SIMULATIONS, 1000, False, 0, False)
    started = time.process_time()
    for _ in range(GAMES):
        state = game.new_initial_state()
        while not state.is_terminal():
            root = bot.mcts_search(state)
            simulations += root.explore_count
            state.apply_action(root.best_child().action)
    return simulations / (time.process_time() - started)


def main():
    print_heading("Tree search on Connect Four", "ruleproof, a second", "OpenSpiel, a second", "Ratio")
    ours, theirs = map(median, zip(*((by_ruleproof(), by_open_spiel()) for _ in range(3)), strict=True))
    print_row(f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}")
    print_heading("balance --games 1000, with skill and worth", "Game", "Simulations a move", "Seconds", "MB")
    result, seconds, megabytes = measure(RULEPROOF, "balance", FOLDER / "letter.yaml", "--games", 1000, "--json")
    assert result["games"] == 1000 and not result["stop"]
    print_row("letter.yaml", result["bots"]["strength"], f"{seconds:.1f}", megabytes)


if __name__ == "__main__":
    main()
