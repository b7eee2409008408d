"""The legal plays of many chits, with half as many bans and any number played, from the text to the count.

clingo counts by listing, and is given a minute. Every count is compared with a product over the bans' components.
"""

import random
import sys
from itertools import combinations

from measuring import print_heading, print_row, serve, timed

PEER_LIMIT = 60


def bans(chits: int) -> list[tuple[int, int]]:
    return random.Random(chits).sample(list(combinations(range(chits), 2)), chits // 2)


def by_ruleproof(chits: int):
    import ruleproof

    text = f"format: 1\nchoices:\n  played[0..{chits - 1}]: bool\nrules:\n"
    text += "".join(f"  {a}-{b}:\n    require: not (played[{a}] and played[{b}])\n" for a, b in bans(chits))
    load, ask = ruleproof.load_text, ruleproof.ask
    return lambda: ask(load(text), {"count": "true"}).value


def by_clingo(chits: int):
    import clingo

    text = f"{{played(0..{chits - 1})}}." + "".join(f":- played({a}), played({b})." for a, b in bans(chits))

    def count():
        control = clingo.Control(["0"])
        control.add("base", [], text)
        control.ground([("base", [])])
        with control.solve(async_=True) as solving:
            if not solving.wait(PEER_LIMIT):
                return None
        return int(control.statistics["summary"]["models"]["enumerated"])

    return count


def by_hand(chits: int) -> int:
    import networkx as nx

    def plays(graph) -> int:
        total = 1
        for part in (graph.subgraph(each) for each in nx.connected_components(graph)):
            chit = max(part, key=part.degree)
            rest = set(part) - {chit}
            total *= plays(graph.subgraph(rest).copy()) + plays(graph.subgraph(rest - set(part[chit])).copy())
        return total

    graph = nx.empty_graph(chits)
    graph.add_edges_from(bans(chits))
    return plays(graph)


def main() -> int:
    serve({"ruleproof": by_ruleproof, "clingo": by_clingo})
    print_heading("Counting legal plays", "chits", "ruleproof", "clingo", "times faster", "plays")
    agreed = True
    for chits in (20, 30, 200):
        ours, theirs = timed("ruleproof", chits), timed("clingo", chits)
        agreed &= (same := ours.answer == by_hand(chits) and theirs.answer in (None, ours.answer))
        ratio = f"{'over ' * (theirs.answer is None)}{theirs.seconds / ours.seconds:,.0f}"
        peer = theirs if theirs.answer else f"no answer in {PEER_LIMIT} s"
        print_row(chits, ours, peer, ratio, f"{ours.answer:.6g}" if same else "THE ANSWERS DIFFER")
    return not agreed


if __name__ == "__main__":
    sys.exit(main())
