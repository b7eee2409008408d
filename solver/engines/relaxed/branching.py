"""Branch and cut: best bound first, with dives, and pseudo-costs that start from strong branching."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from math import floor, inf

from ....model.limits import Budget, Unfinished
from ....model.values import Number, tidy
from ...terms.problem import Problem
from .cuts import broken
from .program import Box, Linear, Solution
from .relaxation import Relaxation

Limit = tuple[int, int, int]  # a column, a sign, and the least that their product may be
_WHOLE = 1e-5
_TRIED = 6  # columns with no history, at one node
_STALLED = 0.02  # of the way down to the floor: a round of cuts that gains less is a node's last
_DIVE = 0.5  # of the way down from the highest bound to the floor


@dataclass
class _Node:
    limits: tuple[Limit, ...]
    bound: int
    value: float
    step: float = 0  # by which the last limit moved its column, until the loss from that has been learnt
    rounds: int = 0
    before: float = 0


class BranchAndCut:
    """Every set-up that is of interest lies in an open node."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        if not problem.value.bottom.is_const:
            raise Unfinished("the score is a fraction")
        self.problem = problem
        self.relaxation = Relaxation(problem, budget)
        self.nodes = 0
        self.idle, self.busy = 0.0, budget.tuning.solver_turn  # its work since the bound last fell, and before
        self._program, self._scale = self.relaxation.program, problem.value.bottom.low
        self._node: _Node | None = _Node((), problem.value.top.high, inf)
        self._open: list[tuple[float, int, _Node]] = []
        self._order = count()
        self._losses = defaultdict[tuple[int, int], list[float]](lambda: [0, 0])  # for each unit: their sum and number
        self._stuck = -inf  # the highest bound of a node that can be split no further

    @property
    def _floor(self) -> int:
        known = self.problem.floor
        return self.problem.value.top.low - 1 if known is None else floor(known * self._scale)

    def advance(self, budget: Budget) -> Number | None:
        """One round at one node. Gives a bound, or None once nothing of interest is left."""
        if self._node is None and self._open:
            self._node = heappop(self._open)[2]
        if self._node is None or (self._stuck > self._floor and self._stuck >= self._highest()):
            raise Unfinished("the linear program cannot tell the set-ups apart")
        before, was = budget.spent, max(self._highest(), self._stuck)
        try:
            self._work(self._node, budget)
        finally:
            self.idle += budget.spent - before
        if (bound := max(self._highest(), self._stuck)) < was:
            self.busy, self.idle = self.busy + self.idle, 0
        return None if bound <= self._floor else tidy(Fraction(int(bound), self._scale))

    def _highest(self) -> float:
        return max(self._node.bound if self._node else -inf, self._open[0][2].bound if self._open else -inf)

    def _box(self, limits: tuple[Limit, ...]) -> Box:
        box: dict[int, tuple[int, int]] = {}
        for column, sign, least in limits:
            low, high = box.get(column, self._program.ranges[column])
            box[column] = (least, high) if sign > 0 else (low, -least)
        return box

    def _solved(self, limits: tuple[Limit, ...], budget: Budget) -> Solution | None:
        return self._program.highest(self.relaxation.objective, self._box(limits), budget)

    def _is_empty(self, limits: tuple[Limit, ...], budget: Budget) -> bool:
        """Whether it can be proved that some limit is out of reach under those before it."""
        for at, (column, sign, least) in reversed(list(enumerate(limits))):
            if solution := self._program.highest(Linear({column: sign}), self._box(limits[:at]), budget):
                return solution.bound < least
        return False

    def _work(self, node: _Node, budget: Budget) -> None:
        solution = self._solved(node.limits, budget) if node.bound > self._floor else None
        if solution is None:
            if node.bound > self._floor and not self._is_empty(node.limits, budget):
                budget.spend(0)
                self._stuck = max(self._stuck, node.bound)
            self._node = None
            return
        gain, node.value, node.bound = node.value - solution.value, solution.value, min(node.bound, solution.bound)
        node.rounds += 1
        if node.bound <= self._floor:
            self._learn(node)
            self._node = None
            return
        split = [
            at for at, value in enumerate(solution.point) if _WHOLE < value % 1 < 1 - _WHOLE and self._program.ranks[at]
        ]
        is_gaining = gain > _STALLED * (node.value - self._floor) or node.rounds < (2 if node.limits else 60)
        if (is_gaining or not split) and (cuts := broken(self.relaxation.demands, solution.point, budget)):
            self._program.cut(cuts)
            return
        self._learn(node)
        if split:
            self._branch(node, solution, split, budget)
            return
        self.problem.offer(
            {
                term: min(max(round(column.at(solution.point)), term.low), term.high)
                for term, column in self.relaxation.variables.items()
            }
        )
        self._stuck, self._node = max(self._stuck, node.bound), None

    def _learn(self, node: _Node) -> None:
        if node.step:
            self._note(*node.limits[-1][:2], (node.before - max(node.value, self._floor)) / node.step)
            node.step = 0

    def _note(self, column: int, sign: int, loss: float) -> None:
        self._losses[column, sign][0] += max(loss, 0)
        self._losses[column, sign][1] += 1

    def _branch(self, node: _Node, solution: Solution, split: list[int], budget: Budget) -> None:
        point, ranks = solution.point, self._program.ranks
        top = max(ranks[at] for at in split)
        split = sorted((at for at in split if ranks[at] == top), key=lambda at: abs(point[at] % 1 - 0.5))

        def sides(at: int) -> list[tuple[Limit, float]]:
            return [((at, -1, -floor(point[at])), point[at] % 1), ((at, 1, floor(point[at]) + 1), 1 - point[at] % 1)]

        for at in [at for at in split if not self._losses[at, 1][1]][:_TRIED]:
            for limit, step in sides(at):
                tried = self._solved((*node.limits, limit), budget)
                self._note(at, limit[1], (node.value - max(tried.value if tried else -inf, self._floor)) / step)

        def promise(at: int) -> float:
            down, up = (self._losses[at, limit[1]] + [step] for limit, step in sides(at))
            return max(down[0] / max(down[1], 1) * down[2], 1e-3) * max(up[0] / max(up[1], 1) * up[2], 1e-3)

        children = [
            _Node((*node.limits, limit), node.bound, node.value, step, 0, node.value)
            for limit, step in sorted(sides(max(split, key=promise)), key=lambda side: side[1])
        ]
        self.nodes += 1
        highest = self._highest()
        self._node = children.pop(0) if highest - node.bound <= _DIVE * (highest - self._floor) else None
        for child in children:
            heappush(self._open, (-child.bound, -next(self._order), child))
