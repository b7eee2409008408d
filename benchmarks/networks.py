"""The highest score over groups and networks, as a whole `ruleproof check` with no flags."""

import sys
import tempfile
from itertools import combinations, product
from math import dist
from pathlib import Path
from random import Random

import networkx
from measuring import RULEPROOF, measure, print_heading, print_row

GAMES = Path(__file__).with_name("games")
ROUTES = """
format: 1
board: {spaces: City, file: routes.csv}
lists:
  routes: {file: routes.csv, columns: {start: City, finish: City, length: 1..6}}
  tickets: {file: tickets.csv, columns: {start: City, finish: City, points: 1..40}}
tables:
  reward[1..6]: {rows: {1: 1, 2: 2, 3: 4, 4: 7, 5: 10, 6: 15}}
choices:
  own[routes]: bool
paths:
  track:
    when: any(own[r] for r in routes if (r.start, r.finish) in [(origin, target), (target, origin)])
    cost: max(r.length for r in routes if (r.start, r.finish) in [(origin, target), (target, origin)])
rules:
  trains: {require: "sum(r.length for r in routes if own[r]) <= 45"}
define:
  score: >
    sum(reward[r.length] for r in routes if own[r])
    + sum(t.points for t in tickets if reaches(t.start, t.finish, track))
claims:
  tickets: {max: score}
  longest: {max: score + longest_trail(track)}
"""


def write_routes(folder: Path, seed: int) -> Path:
    """Thirty-six cities on a shaken grid, 78 short routes that join them all, and 30 tickets worth their distance."""
    random = Random(seed)
    at = {f"C{x}{y}": (x + 0.8 * random.random(), y + 0.8 * random.random()) for x, y in product(range(6), repeat=2)}
    every = networkx.Graph((a, b, {"weight": dist(at[a], at[b])}) for a, b in combinations(at, 2))
    routes = networkx.minimum_spanning_tree(every)
    for a, b in sorted(every.edges, key=lambda pair: every.edges[pair]["weight"]):
        if len(routes.edges) < 78:
            routes.add_edge(a, b)
    for a, b, route in routes.edges(data=True):
        route["weight"] = min(6, max(1, round(3.3 * dist(at[a], at[b]) - 0.5)))
    pairs = random.sample(list(every.edges), 30)
    sheets = {
        "routes": ("length", routes.edges(data="weight")),
        "tickets": ("points", [(a, b, networkx.dijkstra_path_length(routes, a, b)) for a, b in pairs]),
    }
    for name, (column, rows) in sheets.items():
        (folder / f"{name}.csv").write_text(f"start,finish,{column}\n" + "".join(f"{a},{b},{n}\n" for a, b, n in rows))
    (folder / "rulebook.yaml").write_text(ROUTES)
    return folder


def run(name: str, target: Path, claim: str) -> object:
    output, seconds, megabytes = measure(RULEPROOF, "check", target, "--claim", claim, "--json")
    (result,) = output["claims"]
    known = f"{result['low']} to {result['high']}" if result["value"] is None else f"{result['value']}, proved"
    print_row(name, known, f"{seconds:.1f} s", f"{megabytes} MB")
    return result["value"]


def main() -> int:
    print_heading("Scores over groups and networks", "game", "highest score", "time", "peak memory")
    # Six mines with ten crowns, and eighteen squares with six: no other land has more.
    kingdoms = {run(f"A kingdom, {each}", GAMES / "kingdom.yaml", each) for each in ("finished", "played")}
    passed = kingdoms == {6 * 10 + 18 * 6}
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(3):
            passed &= run(f"Routes and tickets, map {seed}", write_routes(Path(folder), seed), "tickets") is not None
        run("The last, with its longest trail", Path(folder), "longest")
    run("Habitats and wildlife", GAMES / "habitats.yaml", "habitats")
    return not passed


if __name__ == "__main__":
    sys.exit(main())
