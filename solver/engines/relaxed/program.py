"""A linear program with whole coefficients. GLOP solves it in floating point, and is trusted with nothing.

Its dual values only suggest how to add up the rows. Any sum of rows gives a bound, which is worked out in integers.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ortools.linear_solver import linear_solver_pb2, pywraplp

from ....model.limits import Budget, Unfinished
from ...backends.backend import stoppable

Box = Mapping[int, tuple[int, int]]  # narrower bounds for some columns
_SCALE = 2**40
_MOST_ENTRIES = 250_000
_QUICK = 5000  # entries, below which a solution need not be watched
_IDLE = 12  # solutions in a row that a cut has no part in, after which another may take its place
_SETTINGS = "use_preprocessing: false use_dual_simplex: true use_scaling: false allow_simplex_algorithm_change: true"


class Linear:
    """A weighted sum of columns, and a constant."""

    __slots__ = ("constant", "weights")

    def __init__(self, weights: Mapping[int, int] | None = None, constant: int = 0) -> None:
        self.weights = weights or {}
        self.constant = constant

    def __add__(self, other: "Linear | int") -> "Linear":
        return total((self, other))

    def __sub__(self, other: "Linear | int") -> "Linear":
        return total((self, other * -1))

    def __rsub__(self, other: int) -> "Linear":
        return self * -1 + other

    def __mul__(self, factor: int) -> "Linear":
        return Linear({at: weight * factor for at, weight in self.weights.items() if factor}, self.constant * factor)

    def at(self, point: list[float]) -> float:
        return self.constant + sum(weight * point[at] for at, weight in self.weights.items())


def total(items: Iterable[Linear | int]) -> Linear:
    weights, constant = dict[int, int](), 0
    for item in items:
        constant += item if isinstance(item, int) else item.constant
        for at, weight in () if isinstance(item, int) else item.weights.items():
            weights[at] = weights.get(at, 0) + weight
    return Linear({at: weight for at, weight in weights.items() if weight}, constant)


@dataclass(frozen=True)
class Solution:
    bound: int  # proved
    value: float
    point: list[float]


class LinearProgram:
    """Every set-up gives each column a whole value that meets all the rows, which say that a sum is 0, or at most 0."""

    def __init__(self) -> None:
        self.ranges: list[tuple[int, int]] = []
        self.ranks: list[int] = []  # columns of a higher one are branched on first, and those of 0 never
        self.entries = 0
        self._rows: list[tuple[Linear, bool]] = []
        self._cuts: dict[int, int] = {}  # the last solution that the row had a part in
        self._solved = 0
        self._solver: Any = pywraplp.Solver.CreateSolver("GLOP")
        self._solver.SetSolverSpecificParametersAsString(_SETTINGS)
        self._columns: list[Any] = []
        self._constraints: list[Any] = []
        self._objective: Linear | None = None
        self._box: Box = {}

    def column(self, low: int = 0, high: int = 1, rank: int = 1) -> Linear:
        self.ranges.append((low, high))
        self.ranks.append(rank)
        self._columns.append(self._solver.NumVar(low, high, ""))
        return Linear({len(self.ranges) - 1: 1})

    def named(self, value: Linear, rank: int = 0) -> int:
        """A column that equals it."""
        if value.constant or [*value.weights.values()] != [1]:
            self.equate(value, value := self.column(*self.extent(value), rank))
        (at,) = value.weights
        self.ranks[at] = max(self.ranks[at], rank)
        return at

    def extent(self, value: Linear) -> tuple[int, int]:
        ends = [sorted(weight * end for end in self.ranges[at]) for at, weight in value.weights.items()]
        return value.constant + sum(low for low, _ in ends), value.constant + sum(high for _, high in ends)

    def at_most(self, less: Linear, more: Linear | int) -> None:
        self._add(less - more, False)

    def equate(self, one: Linear, other: Linear | int) -> None:
        self._add(one - other, True)

    def _add(self, row: Linear, is_equation: bool) -> None:
        if self.entries > _MOST_ENTRIES:
            raise Unfinished("the linear program is too large")
        self._rows.append((Linear(), False))
        self._constraints.append(self._solver.Constraint())
        self._write(len(self._rows) - 1, row, is_equation)

    def _write(self, at: int, row: Linear, is_equation: bool) -> None:
        self.entries += len(row.weights) - len(self._rows[at][0].weights)
        self._rows[at], constraint = (row, is_equation), self._constraints[at]
        constraint.SetBounds(-row.constant if is_equation else -self._solver.infinity(), -row.constant)
        for column, weight in row.weights.items():
            constraint.SetCoefficient(self._columns[column], weight)

    def cut(self, rows: Iterable[Linear]) -> None:
        """Rows that are at most 0, and that may be dropped again."""
        idle = [at for at, used in self._cuts.items() if used < self._solved - _IDLE]
        for row in rows:
            if idle:
                self._constraints[at := idle.pop()].Clear()
                self._write(at, row, False)
            else:
                at = len(self._rows)
                self._add(row, False)
            self._cuts[at] = self._solved

    def highest(self, objective: Linear, box: Box, budget: Budget) -> Solution | None:
        """None if GLOP finds no solution, which proves nothing."""
        solver = self._solver
        if objective is not self._objective:
            self._objective, goal = objective, solver.Objective()
            goal.Clear()
            goal.SetMaximization()
            for at, weight in objective.weights.items():
                goal.SetCoefficient(self._columns[at], weight)
        for at in {*self._box, *box}:
            self._columns[at].SetBounds(*box.get(at, self.ranges[at]))
        self._box = box
        budget.spend()
        status = solver.Solve() if self.entries < _QUICK else stoppable(solver.Solve, solver.InterruptSolve, budget)
        size = len(self._rows) + len(self.ranges)
        budget.spent += (
            200 + size + self.entries / 5 + max(0, solver.iterations()) * (10 + size / 50 + self.entries / 400)
        )
        if status != solver.OPTIMAL:
            return None
        solver.FillSolutionResponseProto(response := linear_solver_pb2.MPSolutionResponse())
        bound = self._bound(objective, box, response.dual_value)
        return Solution(bound, response.objective_value + objective.constant, list(response.variable_value))

    def _bound(self, objective: Linear, box: Box, duals: Iterable[float]) -> int:
        self._solved += 1
        left = {at: weight * _SCALE for at, weight in objective.weights.items()}
        bound = objective.constant * _SCALE
        for at, dual in enumerate(duals):
            if dual and ((times := round(dual * _SCALE)) > 0 or self._rows[at][1]):
                row = self._rows[at][0]
                bound -= times * row.constant
                for column, weight in row.weights.items():
                    left[column] = left.get(column, 0) - times * weight
                if at in self._cuts:
                    self._cuts[at] = self._solved
        return (bound + sum(w * box.get(at, self.ranges[at])[w > 0] for at, w in left.items())) // _SCALE
