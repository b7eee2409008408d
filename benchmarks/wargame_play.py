"""Random games of the hex wargame that `init` starts from, against the release, which is taken from this repository.

The release has no grids, so it gets the same game with every hex and hexside written out. Reading is not timed.
"""

import json
import sys
import tempfile
from itertools import product
from pathlib import Path

import yaml
from measuring import as_released, measure, print_heading, print_row

from ruleproof import load
from ruleproof.formats.starting import STARTERS

GAME = STARTERS / "hex-wargame"
AIM = 100
GAMES = 20_000
PLAYER = """
import json, sys, time
import ruleproof
rulebook, play = ruleproof.load(sys.argv[1]), ruleproof.random_games
started = time.process_time()
result = play(rulebook, int(sys.argv[2]), tally=["turn"], timeout=600)
seconds = time.process_time() - started
print(json.dumps({"seconds": seconds, "games": result.played, "moves": float(result.moves.value)}))
"""


def written_out(folder):
    rulebook, book = load(GAME), yaml.load((GAME / "rulebook.yaml").read_text(), yaml.BaseLoader)
    board, tables, defines, actions = rulebook.board, book["tables"], book["define"], book["actions"]
    for section in ("parameters", "paths", "scenes", "claims", "known"):
        del book[section]
    book["sets"]["Hex"] = list(map(int, board.spaces))
    book["board"] = {"spaces": "Hex", "borders": [[int(each.start), int(each.end)] for each in board.borders]}
    terrain, river = rulebook.tables["terrain"], rulebook.tables["river"]
    tables["terrain[Hex]"] = {"rows": {int(h): terrain.get((h,)) for h in board.spaces}}
    banks = {int(a): {int(b): True for b in board.neighbours[a] if river.get((a, b))} for a in board.spaces}
    tables["river[Hex, Hex]"] = {"default": False, "rows": {a: row for a, row in banks.items() if row}}
    book["state"]["turn"] = f"1..{rulebook.state['turn'].variable.domain.size} = 1"
    del defines["home_edge(s)"], defines["supplied(u)"]
    defines |= {"isolated(u)": "false", "last_turn": rulebook.state["turn"].variable.domain.size - 1}
    for name, more in (("move", "adjacent(at[u], h)"), ("retreat", "h in retreats(u)")):
        first, rest = actions[name]["when"].split(" and ", 1)
        actions[name] |= {"pick": {"u": "Unit", "h": "Hex"}, "when": f"{first} and {more} and {rest}"}
    for action, key in product(actions.values(), ("told", "results")):
        action.pop(key, None)
    for sheet in GAME.glob("*.csv"):
        (folder / sheet.name).write_bytes(sheet.read_bytes())
    (folder / "rulebook.yaml").write_text(yaml.safe_dump(json.loads(json.dumps(book)), sort_keys=False))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        (old := Path(scratch, "game")).mkdir()
        written_out(old)
        print_heading("Random games of the hex wargame", "who", "games", "moves in each", "games a second", "times")
        rates = []
        for who, prologue, *arguments in (
            ("The release", as_released(Path(scratch, "release")), old, 100),
            ("Now, written out", "", old, GAMES),
            ("Now, on a grid", "", GAME, GAMES),
        ):
            result = measure(sys.executable, "-c", prologue + PLAYER, *arguments)[0]
            rates.append(result["games"] / result["seconds"])
            times = rates[-1] / rates[0]
            verdict = f"{times:,.0f}" + (f", below the aim of {AIM}" if rates[1:] and times < AIM else "")
            print_row(who, f"{result['games']:,}", f"{result['moves']:.0f}", f"{rates[-1]:,.0f}", verdict)


if __name__ == "__main__":
    main()
