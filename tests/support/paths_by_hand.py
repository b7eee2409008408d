"""The questions about a path by brute force. `costs` has each border that can be crossed; None is undefined."""

from itertools import product

SPACES = range(1, 7)


def least(costs):
    """Floyd and Warshall's method."""
    table = costs | {(space, space): 0 for space in SPACES}
    for via, a, b in product({space for pair in costs for space in pair}, repeat=3):
        if (a, via) in table and (via, b) in table:
            table[a, b] = min(table[a, via] + table[via, b], table.get((a, b), 10**9))
    return table


def distance(costs, starts, goals):
    table = least(costs)
    return min((table[pair] for pair in product(starts, goals) if pair in table), default=None)


def groups(costs, spaces):
    joined = least({pair: 0 for a, b in costs if a in spaces and b in spaces for pair in ((a, b), (b, a))})
    return sorted({tuple(b for b in SPACES if (a, b) in joined) for a in spaces})


def trail(costs, start):
    rest = {end: {pair: c for pair, c in costs.items() if {*pair} != {start, end}} for a, end in costs if a == start}
    return max((costs[start, end] + trail(left, end) for end, left in rest.items()), default=0)


def within(costs, starts, most):
    return [s for s in SPACES if (cost := distance(costs, starts, [s])) is not None and cost <= most]


HELD = "(s for s in Space if held[s])"
# For each built-in, a number that uses it, and that number from the costs, a space, the held spaces and a limit.
QUESTIONS = {
    "reaches": (
        f"reaches(a, {HELD}, road(a)) + 2 * reaches({HELD}, [2, 6], road(a))",
        lambda costs, a, held, n: (
            (distance(costs, [a], held) is not None) + 2 * (distance(costs, held, [2, 6]) is not None)
        ),
    ),
    "distance": (f"distance(a, {HELD}, road(a))", lambda costs, a, held, n: distance(costs, [a], held)),
    "within": (
        "sum(code[s] for s in within([a, 1], n / 2, road(a)))",
        lambda costs, a, held, n: sum(2**s for s in within(costs, [a, 1], n / 2)),
    ),
    "groups": (
        f"sum(worth(g) * min(g) for g in groups({HELD}, road(a)))",
        lambda costs, a, held, n: sum(len(g) * sum(2**s for s in g) * min(g) for g in groups(costs, held)),
    ),
    "longest_trail": ("longest_trail(road(a))", lambda costs, a, held, n: max(trail(costs, s) for s in SPACES)),
}
