"""Whole games at native speed, against SPIN, C, Storm and OpenSpiel. A peer that is not installed is left out."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from measuring import RULEPROOF, measure, print_heading, print_row, serve, timed

GAMES = Path(__file__).with_name("games")
LISTED = {"Connect Four, 5 by 4": "connect", "Pig to 100": "pig", "The 8-puzzle": "puzzle"}
PLAYED = [  # with OpenSpiel's name, the games to play, and a result to compare
    ("Connect Four, 7 by 6", "connect", {"width": 7, "height": 6}, "connect_four", 300_000, "four(Red) - four(Yellow)"),
    ("Pig to 100", "pig", {"least_banked": 0}, "pig(winscore=100)", 300_000, "1 - 2 * seat"),
]


def promela(game):
    """One process, each move one indivisible step, and cells no wider than they need be."""
    if game == "pig":
        cells, ended = "byte score[2], pot; bit seat", "score[seat] + pot >= 100"
        moves = [("true", f"pot = pot + {face}") for face in range(2, 7)] + [("true", "pot = 0; seat = 1 - seat")]
        moves.append(("pot > 0", "score[seat] = score[seat] + pot; pot = 0; seat = 1 - seat"))
    elif game == "puzzle":
        cells, ended = "byte tile[9] = {1, 2, 3, 4, 5, 6, 7, 8, 0}; byte hole = 8", "false"
        ways = {-3: "hole > 2", 3: "hole < 6", -1: "hole % 3 > 0", 1: "hole % 3 < 2"}
        moves = [(w, f"tile[hole] = tile[hole + ({d})]; hole = hole + ({d}); tile[hole] = 0") for d, w in ways.items()]
    else:
        cells, ended = "byte disc[20], height[5]; bit mover, won", "won"
        starts = [(f, r, a, u) for f in range(5) for r in range(4) for a, u in ((1, 0), (0, 1), (1, 1), (1, -1))]
        lines = [
            [4 * (f + i * a) + r + i * u for i in range(4)]
            for f, r, a, u in starts
            if f + 3 * a < 5 and 0 <= r + 3 * u < 4
        ]
        four = " || ".join(f"({' && '.join(f'disc[{hole}] == mover + 1' for hole in line)})" for line in lines)
        drop = "disc[{0} * 4 + height[{0}]] = mover + 1; height[{0}]++; won = ({1}); mover = 1 - mover"
        moves = [(f"height[{file}] < 4", drop.format(file, four)) for file in range(5)]
    steps = "\n".join(f":: d_step {{ !({ended}) && {when} -> {do} }}" for when, do in moves)
    return f"{cells};\nactive proctype play() {{ end: do\n{steps}\nod }}\n"


def by_spin(game, folder):
    """Its count, seconds and megabytes, without its compiling."""
    (folder / "game.pml").write_text(promela(game))
    subprocess.run(["spin", "-a", "game.pml"], cwd=folder, check=True, capture_output=True)
    flags = ["-O2", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-DNOBOUNDCHECK"]
    subprocess.run(["cc", *flags, "-o", "pan", "pan.c"], cwd=folder, check=True, capture_output=True)
    started = time.perf_counter()
    depth = "-m200000" if game == "puzzle" else "-m10000"
    said = subprocess.run(["./pan", depth, "-w22"], cwd=folder, check=True, capture_output=True, text=True).stdout
    seconds = time.perf_counter() - started
    return (
        int(re.search(r"(\d+) states, stored", said)[1]),
        seconds,
        float(re.search(r"([\d.]+)\s+total actual", said)[1]),
    )


def listing(number):
    import ruleproof
    from ruleproof.model.limits import Budget
    from ruleproof.solver.engines.explicit.listing import Listing
    from ruleproof.solver.engines.native.search import Native

    budget = Budget()
    graph = Native(Listing(ruleproof.load(GAMES / f"{[*LISTED.values()][number]}.yaml"))).graph(budget)

    def work():
        while not graph.complete:
            graph.grow(budget)
        return graph.count, graph.bytes

    return work


def our_odds():
    import ruleproof
    import ruleproof.solver.engines.native.engines

    def work():
        claim = ruleproof.check(ruleproof.load(GAMES / "climb.yaml"), claims=["value"]).claims[0]
        return float(claim.low + claim.high) / 2

    return work


def storms_odds():
    import stormpy

    def work():
        program = stormpy.parse_prism_program(str(GAMES / "climb.prism"))
        asked = stormpy.parse_properties('Pmax=? [F "top"]', program)
        model, settings = stormpy.build_model(program, asked), stormpy.Environment()
        settings.solver().force_soundness = True  # to a millionth
        found = stormpy.model_checking(model, asked[0], only_initial_states=True, environment=settings)
        return found.get_value(model.initial_states[0])

    return work


def our_games(number):
    import ruleproof
    import ruleproof.solver.engines.native.tallying

    _, game, parameters, _, games, result = PLAYED[number]
    rulebook = ruleproof.load(GAMES / f"{game}.yaml", parameters=parameters)
    return lambda: float(ruleproof.random_games(rulebook, games, tally=[result]).tallies[0].mean.value)


def open_spiels_games(number):
    """One step of its tree search, in which the evaluator plays all the games in C++."""
    import pyspiel

    *_, name, games, _ = PLAYED[number]
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 0), 1.0, 1, 100, False, 0, False)
    return lambda: bot.mcts_search(game.new_initial_state()).total_reward


def against_spin(folder):
    print_heading("Listing", "game", "situations", "ruleproof", "bytes each", "SPIN", "bytes each", "times faster")
    for number, (name, game) in enumerate(LISTED.items()):
        ours = timed("listing", number)
        count, size = ours.answer
        theirs, seconds, megabytes = by_spin(game, folder)
        ratio = f"{seconds / ours.seconds:.1f}" if count == theirs else "THE ANSWERS DIFFER"
        print_row(name, f"{count:,}", ours, size // count, f"{seconds:.2f} s", int(megabytes * 2**20 / count), ratio)
        yield count == theirs


def against_c(folder):
    print_heading("Count and value of Connect Four, 5 by 4: the whole process", "ruleproof", "C", "times slower")
    subprocess.run(["cc", "-O2", "-o", folder / "connect", GAMES / "connect.c"], check=True)
    asked = (RULEPROOF, "check", GAMES / "connect.yaml", "--json", "--claim", "count", "--claim", "value")
    ours, theirs = (
        min((measure(*each) for _ in range(3)), key=lambda run: run[1]) for each in (asked, [folder / "connect"])
    )
    print_row(*(f"{seconds:.2f} s, {size} MB" for _, seconds, size in (ours, theirs)), f"{ours[1] / theirs[1]:.1f}")
    yield {claim["id"]: claim["value"] for claim in ours[0]["claims"]} == theirs[0]


def against_storm(_):
    print_heading("Best odds of a solitaire dice game with loops", "ruleproof", "Storm, sound", "times faster")
    ours, theirs = timed("our odds"), timed("Storm's odds")
    print_row(ours, theirs, f"{theirs.seconds / ours.seconds:.1f}")
    yield abs(ours.answer - theirs.answer) < 2e-6


def against_open_spiel(_):
    """OpenSpiel's Pig also lets a player bank nothing, so ours does too here."""
    print_heading("Random games a second", "game", "ruleproof", "OpenSpiel", "times as many")
    for number, (name, *_, games, _) in enumerate(PLAYED):
        ours, theirs = timed("our games", number), timed("OpenSpiel's games", number)
        print_row(
            name, *(f"{games / each.seconds:,.0f}" for each in (ours, theirs)), f"{theirs.seconds / ours.seconds:.1f}"
        )
        yield abs(ours.answer - theirs.answer) < 0.01


def main():
    ours = {"listing": listing, "our odds": our_odds, "our games": our_games}
    serve(ours | {"Storm's odds": storms_odds, "OpenSpiel's games": open_spiels_games}, repeats=3)
    peers = {
        against_spin: shutil.which("spin") and shutil.which("cc"),
        against_c: shutil.which("cc"),
        against_storm: find_spec("stormpy"),
        against_open_spiel: find_spec("pyspiel"),
    }
    with tempfile.TemporaryDirectory() as folder:
        agreed = [each for compare, is_there in peers.items() if is_there for each in compare(Path(folder))]
    print(
        f"\nLeft out for lack of a peer: {sum(not each for each in peers.values())}. The answers agree: {all(agreed)}."
    )
    return not all(agreed)


if __name__ == "__main__":
    sys.exit(main())
