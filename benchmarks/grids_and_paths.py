"""What the words for grids and paths cost: each game is listed natively as written with them, and with bare indices.

Both ways of writing it have to have the same number of situations. Compiling is timed, and reading is not.
"""

import sys

from measuring import print_heading, print_row, serve, timed

AIM = 0.5

FOUR_ON_A_GRID = """
format: 1
parameters: {width: 5, height: 4}
sets: {Disc: [Empty, Red, Yellow]}
board: {spaces: Slot, grid: square, columns: width, rows: height}
state: {"disc[Slot]": Disc = Empty, mover: Disc = Red}
define:
  won(d): any(all(disc[s] == d for s in run) for run in lines(4))
actions:
  drop:
    pick: {s: Slot}
    when: disc[s] == Empty and all(disc[below] != Empty for below in ray(s, South))
    do: |
      disc[s] = mover
      mover = Yellow if mover == Red else Red
end: won(Red) or won(Yellow) or all(disc[s] != Empty for s in Slot)
"""
FOUR_BY_INDICES = """
format: 1
parameters: {width: 5, height: 4}
sets: {Disc: [Empty, Red, Yellow]}
state: {"disc[0..width - 1, 0..height - 1]": Disc = Empty, mover: Disc = Red}
define:
  four(d, c, r, across, up): all(disc[c + i * across, r + i * up] == d for i in range(4))
  won(d): >
    any(four(d, c, r, 1, 0) for c in range(width - 3) for r in range(height))
    or any(four(d, c, r, 0, 1) for c in range(width) for r in range(height - 3))
    or any(four(d, c, r, 1, 1) or four(d, c, r + 3, 1, -1) for c in range(width - 3) for r in range(height - 3))
actions:
  drop:
    pick: {c: 0..width - 1}
    when: disc[c, height - 1] == Empty
    do: |
      disc[c, sum(disc[c, r] != Empty for r in range(height))] = mover
      mover = Yellow if mover == Red else Red
end: won(Red) or won(Yellow) or all(disc[c, height - 1] != Empty for c in range(width))
"""
FOUR_POSITIONS = 3_945_711  # as John Tromp counted them

# Four pieces each move one or two squares, and never through another.
CHASE_ON_A_PATH = """
format: 1
board: {spaces: Square, grid: square, columns: 6, rows: 5}
sets: {Piece: 1..4}
state:
  at[p in Piece]: {type: Square, start: "space(p, 1)"}
paths:
  walk:
    when: not any(at[p] == target for p in Piece)
actions:
  go:
    pick: {p: Piece, to: "within(at[p], 2, walk)"}
    when: to != at[p]
    do: at[p] = to
"""
CHASE_BY_INDICES = """
format: 1
sets: {Piece: 1..4}
state:
  x[p in Piece]: {type: 1..6, start: p}
  y[Piece]: 1..5 = 1
define:
  free(c, r): 1 <= c <= 6 and 1 <= r <= 5 and not any(x[p] == c and y[p] == r for p in Piece)
  is_open(p, dc, dr): >
    abs(dc) + abs(dr) == 1 or (free(x[p] + dc, y[p]) or free(x[p], y[p] + dr) if dc and dr
    else free(x[p] + dc // 2, y[p] + dr // 2))
actions:
  go:
    pick: {p: Piece, dc: -2..2, dr: -2..2}
    when: 1 <= abs(dc) + abs(dr) <= 2 and free(x[p] + dc, y[p] + dr) and is_open(p, dc, dr)
    do: |
      x[p] += dc
      y[p] += dr
"""

# Two players fill a board in turn, until the first has joined its left edge to its right.
BRIDGE_ON_A_PATH = """
format: 1
board: {spaces: Square, grid: square, columns: 4, rows: 3}
state:
  stone[Square]: 0..2 = 0
  mover: 1..2 = 1
define:
  edge(c): (s for s in Square if column(s) == c and stone[s] == 1)
paths:
  mine:
    when: stone[target] == 1
actions:
  put:
    pick: {s: Square}
    when: stone[s] == 0
    do: |
      stone[s] = mover
      mover = 3 - mover
end: reaches(edge(1), edge(4), mine) or all(stone[s] != 0 for s in Square)
"""
BRIDGE_BY_INDICES = """
format: 1
state:
  stone[0..3, 0..2]: 0..2 = 0
  mover: 1..2 = 1
define:
  # With three rows, no way has to turn back.
  stack(c, a, b): all(stone[c, r] == 1 for r in range(min(a, b), max(a, b) + 1))
  second(r): any(stone[0, a] == 1 and stack(1, a, r) for a in range(3))
  third(r): any(stack(2, a, r) and second(a) for a in range(3))
actions:
  put:
    pick: {c: 0..3, r: 0..2}
    when: stone[c, r] == 0
    do: |
      stone[c, r] = mover
      mover = 3 - mover
end: any(stone[3, r] == 1 and third(r) for r in range(3)) or all(stone[c, r] != 0 for c in range(4) for r in range(3))
"""

CASES = [
    ("Connect Four, 5 by 4: `ray` and `lines`", FOUR_ON_A_GRID, FOUR_BY_INDICES),
    ("A chase, 6 by 5: `within`", CHASE_ON_A_PATH, CHASE_BY_INDICES),
    ("A bridge, 4 by 3: `reaches`", BRIDGE_ON_A_PATH, BRIDGE_BY_INDICES),
]


def listing(case, way):
    from ruleproof.formats.load import load_text
    from ruleproof.model.limits import Budget
    from ruleproof.solver.engines.explicit.listing import Listing
    from ruleproof.solver.engines.native.search import Native

    rulebook = load_text(CASES[case][1 + way])

    def work():
        budget = Budget.after(600)
        graph = Native(Listing(rulebook)).graph(budget)
        while not graph.complete:
            graph.grow(budget)
        return len(graph.states)

    return work


def main():
    serve({"listing": listing}, repeats=3)
    print_heading(
        "Grids and paths against bare indices", "game", "situations", "with them", "indices", "share of speed"
    )
    agreed = True
    for case, (name, *_) in enumerate(CASES):
        words, bare = (timed("listing", case, way) for way in range(2))
        agreed &= (same := words.answer == bare.answer and (case > 0 or bare.answer == FOUR_POSITIONS))
        share = bare.seconds / words.seconds
        verdict = f"{share:.2f}" + (f", below the aim of {AIM}" if share < AIM else "")
        print_row(name, f"{words.answer:,}", words, bare, verdict if same else "THE ANSWERS DIFFER")
    return not agreed


if __name__ == "__main__":
    sys.exit(main())
