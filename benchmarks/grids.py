"""Connect Four written with a grid, against the same game written with bare indices. Both list every position."""

import sys
from functools import partial

from measuring import print_heading, print_row, serve, timed

import ruleproof

SHARED = """
parameters: {width: 4, height: 4}
sets: {Disc: [Empty, Red, Yellow]}
"""
GRID = """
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
INDICES = """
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
POSITIONS = {(4, 4): 161_029, (5, 4): 3_945_711}  # as John Tromp counted them


def listing(text, width, height):
    rulebook = ruleproof.load_text(SHARED + text, parameters={"width": width, "height": height})
    return lambda: ruleproof.ask(rulebook, {"count": "true"}, timeout=600).value


if __name__ == "__main__":
    serve({"grid": partial(listing, GRID), "indices": partial(listing, INDICES)}, repeats=1)
    print_heading("Grids", "Connect Four", "With a grid", "With indices", "Speed")
    for size, positions in POSITIONS.items():
        grid, indices = timed("grid", *size), timed("indices", *size)
        print_row("{} by {}".format(*size), grid, indices, f"{indices.seconds / grid.seconds:.2f}")
        if not grid.answer == indices.answer == positions:
            sys.exit(f"The counts differ: {grid.answer}, {indices.answer} and {positions}.")
