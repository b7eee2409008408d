"""The sequence-form linear program. GLOP finds a basis in floats, and that basis is solved again in fractions."""

from collections.abc import Collection, Iterable
from heapq import heapify, heappop, heappush

from gmpy2 import mpq
from ortools.linear_solver import linear_solver_pb2, pywraplp

from ....model.limits import Budget
from ...backends.backend import stoppable
from ..stochastic.linear import arithmetic
from .sequence_form import ONE, ZERO, Plan, SequenceForm

Row = dict[int, mpq]
_QUICK = 5_000  # coefficients; fewer are not worth a thread
_PIVOT = 1 / 400  # the work of one step, for each coefficient


class LinearProgram:
    """What one side can be sure of with just the `kept` sequences, which hold the parent of each.

    The columns are those sequences, and, below 0, the worth of each of the other side's information sets that they let
    play reach; -1 is the worth of the game. A row says that a move of the other side gets it no more than that, under
    the number of its sequence; or, below 0, that the moves of one information set are as likely as its parent.
    """

    def __init__(self, form: SequenceForm, side: int, kept: Collection[int], budget: Budget) -> None:
        self._own, self._other = own, other = form.sides[side], form.sides[1 - side]
        budget.spend(len(form.payoffs) / 3 + own.size + other.size)
        rows: dict[int, Row] = {0: {-1: ONE}, -1: {0: ONE}}
        # GLOP's tolerances are absolute.
        scale = (1 if side else -1) / (max(map(abs, form.payoffs), default=ONE) or ONE)
        for mine, theirs, payoff in form.entries(side, budget):
            if payoff and mine in kept:
                row = rows.setdefault(theirs, {})
                row[mine] = row.get(mine, ZERO) + payoff * scale
        for infoset in reversed(range(len(other.parents))):
            if any(move in rows for move in other.moves(infoset)):
                rows.setdefault(other.parents[infoset], {})[-2 - infoset] = -ONE
                for move in other.moves(infoset):
                    rows.setdefault(move, {})[-2 - infoset] = ONE
        for infoset, parent in enumerate(own.parents):
            if parent in kept:
                rows[-2 - infoset] = {move: ONE for move in own.moves(infoset) if move in kept} | {parent: -ONE}
        self._rows = rows
        self.size = sum(map(len, rows.values()))
        self._floats: dict[int, float] = {}
        self._duals: dict[int, float] = {}
        self._basic: set[int] = set()
        self._tight: list[int] = []

    def solve(self, work: float, budget: Budget) -> bool:
        """Whether a best basis was found within so much work."""
        budget.spend(900 + 3 * self.size)
        columns = {name: at for at, name in enumerate({name: 0 for row in self._rows.values() for name in row})}
        model = linear_solver_pb2.MPModelProto(maximize=True)
        for name in columns:
            model.variable.add(lower_bound=0 if name >= 0 else float("-inf"), objective_coefficient=name == -1)
        for name, row in self._rows.items():
            model.constraint.add(
                lower_bound=float("-inf") if name >= 0 else name == -1,
                upper_bound=name == -1,
                var_index=map(columns.__getitem__, row),
                coefficient=map(float, row.values()),
            )
        solver = pywraplp.Solver("equilibrium", pywraplp.Solver.GLOP_LINEAR_PROGRAMMING)
        solver.LoadModelFromProto(model)
        steps = int(min(work / (1 + _PIVOT * self.size), 1e9))
        solver.SetSolverSpecificParametersAsString(
            f"max_number_of_iterations: {steps} primal_feasibility_tolerance: 1e-10 dual_feasibility_tolerance: 1e-10"
            " change_status_to_imprecise: false"
        )
        status = solver.Solve() if self.size < _QUICK else stoppable(solver.Solve, solver.InterruptSolve, budget)
        is_solved = bool(status == solver.OPTIMAL)
        budget.spend((solver.iterations() if is_solved else min(steps, 10 * len(columns))) * (1 + _PIVOT * self.size))
        if is_solved:
            solver.FillSolutionResponseProto(response := linear_solver_pb2.MPSolutionResponse())
            self._floats = dict(zip(columns, response.variable_value, strict=True))
            self._duals = dict(zip(self._rows, response.dual_value, strict=True))
            variables, limits = (
                zip(columns, solver.variables(), strict=True),
                zip(self._rows, solver.constraints(), strict=True),
            )
            self._basic = {name for name, each in variables if each.basis_status() == solver.BASIC}
            self._tight = [name for name, each in limits if each.basis_status() != solver.BASIC]
        return is_solved

    def _in_basis(self, name: int) -> Row:
        return {column: each for column, each in self._rows[name].items() if each and column in self._basic}

    def plan(self, budget: Budget) -> Plan:
        values = solved(((self._in_basis(name), mpq(name == -1)) for name in self._tight), budget)
        return self._own.plan([values.get(each, ZERO) for each in range(self._own.size)])

    def rounded_plans(self, budget: Budget) -> list[Plan]:
        """For both sides. The other's is the dual, and a best one if no sequence was left out."""
        budget.spend(self._own.size + self._other.size)
        sides = (self._own, self._floats), (self._other, self._duals)
        return [side.rounded_plan([found.get(each, 0) for each in range(side.size)]) for side, found in sides]

    def exact_plans(self, budget: Budget) -> list[Plan]:
        columns: dict[int, Row] = {name: {} for name in self._basic}
        for name in self._tight:
            for column, each in self._in_basis(name).items():
                columns[column][name] = each
        values = solved(((row, mpq(name == -1)) for name, row in columns.items()), budget)
        return [self.plan(budget), self._other.plan([values.get(each, ZERO) for each in range(self._other.size)])]


def solved(equations: Iterable[tuple[Row, mpq]], budget: Budget) -> Row:
    """Gaussian elimination, the shortest row first. It uses up the rows. What they leave open is left out."""
    rows, totals, users = list[Row](), list[mpq](), dict[int, set[int]]()
    for at, (row, total) in enumerate(equations):
        rows.append(row)
        totals.append(total)
        for unknown in row:
            users.setdefault(unknown, set()).add(at)
    pivots: dict[int, int] = {}
    # What only one row holds can wait until the end, and spoils no other.
    lone = [unknown for unknown, each in users.items() if len(each) == 1]
    queue = [(len(row), at) for at, row in enumerate(rows)]
    heapify(queue)
    while lone or queue:
        if lone:
            if len(users[unknown := lone.pop()]) != 1:
                continue
            (at,) = users[unknown]
        else:
            length, at = heappop(queue)
            if at in pivots or not length or length != len(rows[at]):
                continue
            unknown = min(rows[at], key=lambda each: len(users[each]))
        row, pivots[at] = rows[at], unknown
        for each in row:
            users[each].discard(at)
        budget.spend(
            5 + len(row) * (1 + len(users[unknown])) * arithmetic(totals[at].denominator * row[unknown].denominator)
        )
        for user in list(users[unknown]):
            other = rows[user]
            share = other[unknown] / row[unknown]
            totals[user] -= share * totals[at]
            for each, weight in row.items():
                if left := other.get(each, ZERO) - share * weight:
                    other[each] = left
                    users[each].add(user)
                else:
                    del other[each]
                    users[each].discard(user)
            heappush(queue, (len(other), user))
        lone += [each for each in row if len(users[each]) == 1]
    values: Row = {}
    for at, unknown in reversed(pivots.items()):
        rest = sum([weight * values[each] for each, weight in rows[at].items() if each in values], ZERO)
        values[unknown] = (totals[at] - rest) / rows[at][unknown]
    return values
