"""Backward induction in an easier game with no board, rounded up. Its situations are a grid for each number of pieces.

A kind of step is its cost and its length, and then for each result its weights, the pieces spent and a move on the grid.
"""

from .....executor.compiler.language import i32, set32, u32

KINDS: int
GRIDS: int  # the payoffs come first


def solve(pieces: int, rows: int, columns: int, kinds_end: int, is_worst: int) -> None:
    size = rows * columns
    for back in range(size):
        here = size - 1 - back
        best = u32(GRIDS + 4 * here)
        kind = KINDS
        while kind < kinds_end:
            result = kind + 8
            is_paid = i32(kind) <= pieces
            kind += i32(kind + 4)
            total = 0
            weight = 0
            least = 1 << 32
            most = 0
            while is_paid and result < kind:
                row = here // columns + i32(result + 12)
                column = here % columns + i32(result + 16)
                there = (row if row < rows else rows - 1) * columns + (column if column < columns else columns - 1)
                if there != here or i32(result + 8):  # what changes nothing is as good as tried again
                    worth = u32(GRIDS + 4 * (size * (pieces + 1 - i32(result + 8)) + there))
                    weight += i32(result)
                    total += i32(result + 4) * worth
                    least = worth if worth < least else least
                    most = worth if worth > most else most
                result += 20
            if most > best:
                worth = least if is_worst else (total + weight - 1) // weight if weight else most
                worth = worth if worth < most else most
                best = worth if worth > best else best
        set32(GRIDS + 4 * (size * (pieces + 1) + here), best)
