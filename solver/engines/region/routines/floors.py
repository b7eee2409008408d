"""The floors of `pareto_dp.py`: what a partial region may have lost, given the least that the rest will lose."""

from .....executor.compiler.language import i32, set32

FLOOR: int  # by node, size and risk
GOALS: int  # each a size, a risk and a loss, the greatest size first
CELLS: int  # each a cell of the floor, which is replaced by what is allowed there


def accumulate(cells: int, sizes: int, risks: int) -> None:
    """Lowers each cell of the floor to the least of its node with no greater a size and no greater a risk."""
    for row in range(cells // risks):
        cell = FLOOR + 4 * risks * row
        end = cell + 4 * risks
        back = 4 * risks * (row % sizes != 0)
        least = i32(cell)
        while cell < end:
            here = i32(cell)
            smaller = i32(cell - back)
            here = smaller if smaller < here else here
            least = here if here < least else least
            set32(cell, least)
            cell += 4


def allow(cells: int, goals: int, sizes: int, risks: int) -> None:
    for number in range(cells):
        cell = i32(CELLS + 4 * number)
        risk = cell % risks
        size = cell // risks % sizes
        floor = FLOOR + 4 * (cell - risk - 2 * size * risks)
        most = -1
        goal = GOALS
        while goal < GOALS + 12 * goals and i32(goal) >= size:
            left = i32(goal + 4) - risk * (i32(goal + 4) < risks - 1)
            if left >= 0:
                allowed = i32(goal + 8) - i32(floor + 4 * (i32(goal) * risks + left))
                most = allowed if allowed > most else most
            goal += 12
        set32(CELLS + 4 * number, most)
