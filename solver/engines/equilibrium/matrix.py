"""A game in which each side makes at most one move, solved exactly: by a saddle point, or by the simplex method.

A game of simultaneous rounds has thousands of these, most of them too small to be worth handing to a solver.
"""

from gmpy2 import mpq

from ....model.limits import Budget
from ..stochastic.linear import arithmetic
from .sequence_form import ONE, ZERO, Plan, SequenceForm

Matrix = list[list[mpq]]


def as_matrix(form: SequenceForm) -> Matrix:
    """An entry whose sequence is the empty one counts for every move of that side."""
    height, width = (each.size for each in form.sides)
    cells = [[ZERO] * width for _ in range(height)]
    for row, column, payoff in zip(*form.sequences, form.payoffs, strict=True):
        cells[row][column] += payoff
    if height > 1:
        first, *cells = cells
        if any(first):
            cells = [[a + b for a, b in zip(first, row, strict=True)] for row in cells]
    if width > 1:
        cells = [[row[0] + each for each in row[1:]] if row[0] else row[1:] for row in cells]
    return cells


def _as_plan(chances: list[mpq]) -> Plan:
    return [ONE, *chances] if len(chances) > 1 else [ONE]


def saddle(matrix: Matrix) -> tuple[mpq, Plan, Plan] | None:
    """Where neither side needs to play at random."""
    floors, ceilings = list(map(min, matrix)), list(map(max, zip(*matrix, strict=True)))
    if (value := max(floors)) != min(ceilings):
        return None
    rows, columns = [ZERO] * len(floors), [ZERO] * len(ceilings)
    rows[floors.index(value)] = columns[ceilings.index(value)] = ONE
    return value, _as_plan(rows), _as_plan(columns)


def simplex(matrix: Matrix, budget: Budget) -> tuple[Plan, Plan]:
    """With every payoff made positive, the column side's chances over the value add up to as much as they can."""
    height, width, shift = len(matrix), len(matrix[0]), 1 - min(map(min, matrix))
    table = [[each + shift for each in row] + [ONE] for row in matrix] + [[-ONE] * width + [ZERO]]
    outside, inside, is_stalled = list(range(width)), list(range(width, width + height)), False
    while gaining := [at for at in range(width) if table[-1][at] < 0]:
        budget.spend(5 + height * width * arithmetic(table[-1][-1].denominator) / 2)
        # Bland's rule, after a step that gained nothing, keeps it from going round.
        column = min(gaining, key=outside.__getitem__ if is_stalled else table[-1].__getitem__)
        limits = ((row[-1] / row[column], inside[at], at) for at, row in enumerate(table[:-1]) if row[column] > 0)
        gain, _, at = min(limits)
        pivot, table[at][column], is_stalled = table[at][column], ONE, not gain
        scaled = table[at] = [each / pivot for each in table[at]]
        for other, row in enumerate(table):
            if other != at and (share := row[column]):
                row[column] = ZERO
                table[other] = [a - share * b for a, b in zip(row, scaled, strict=True)]
        outside[column], inside[at] = inside[at], outside[column]
    total = table[-1][-1]
    rows = {name - width: table[-1][at] / total for at, name in enumerate(outside)}
    columns = {name: table[at][-1] / total for at, name in enumerate(inside)}
    return (
        _as_plan([rows.get(at, ZERO) for at in range(height)]),
        _as_plan([columns.get(at, ZERO) for at in range(width)]),
    )
