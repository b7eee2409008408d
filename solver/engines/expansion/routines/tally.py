"""Backward induction in the game of `bounds/tally.py`, rounded up. It has a grid of tallies for each number of pieces.

A kind of step is its cost and its length, and then for each result its two weights, the pieces spent, and the address
of a table of the tally that each leads to.
"""

from .....executor.compiler.language import i32, set32, u32

KINDS: int

RESULT = 16


def solve(kinds_end: int, size: int, payoffs: int, grid: int, pieces: int, is_worst: int) -> None:
    """The grids for fewer pieces lie just before this one."""
    for back in range(size):
        here = size - 1 - back
        best = u32(payoffs + 4 * here)
        kind = KINDS
        while kind < kinds_end:
            total = 0
            weight = 0
            least = 1 << 32
            most = 0
            result = kind + 8
            while i32(kind) <= pieces and result < kind + i32(kind + 4):
                there = i32(i32(result + 12) + 4 * here) - size * i32(result + 8)
                if there != here:  # what changes nothing is as good as tried again
                    worth = u32(grid + 4 * there)
                    weight += i32(result)
                    total += i32(result + 4) * worth
                    least = worth if worth < least else least
                    most = worth if worth > most else most
                result += RESULT
            if most > best:
                worth = least if is_worst else (total + weight - 1) // weight if weight else most
                worth = worth if worth < most else most
                best = worth if worth > best else best
            kind += i32(kind + 4)
        set32(grid + 4 * here, best)
