"""Linear ranking functions, learnt from counterexamples: a weighted sum that every move lowers, and no trigger raises.

It shows that play ends where no one cell does, as when pieces only advance. GLOP only suggests the weights.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

import numpy as np

from ....model.limits import Budget, Unfinished
from ....model.values import Kind, key_count
from ...backends.backend import stoppable
from ...terms.steps import Transition
from ...terms.term import Term
from .ranking import MOST_SAMPLES, NO_MEASURE
from .reach import Reach

Row = tuple[frozenset[tuple[int, int]], bool]  # how a step changes the features, and whether it is a move
MOST_FEATURES = 2000
MOST_PICKS = 20_000
MOST_ROUNDS = 30
_DENOMINATOR = 60


class LinearRanking:
    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.system = system = reach.system
        self.terms = terms = reach.terms
        self._features: list[Term] = []
        for variable in system.state:
            is_member = system.slots[variable][1].kind is Kind.MEMBER
            self._features += [terms.equals(variable, n + 1) for n in range(variable.high)] if is_member else [variable]
        # A pass may change nothing but that the next move cannot be another. These are dear, so they join late,
        # and a move with a pick is simply taken to raise them all.
        self._plain = len(self._features)
        self._spare = [step.legal for step in system.actions if not step.bound and not step.picks]
        self._unwritten = list(system.rulebook.actions.values())
        self._steps = list(system.triggers)
        picks = sum(key_count(action.pick.values()) for action in self._unwritten)
        self._rounds = MOST_ROUNDS if len(self._features) <= MOST_FEATURES and picks <= MOST_PICKS else 0
        self._rows: dict[Row, None] = {}
        self._weights: list[int] | None = None
        self._unchecked: list[Transition] = []
        self._failures: list[Row] = []

    def prove(self, budget: Budget) -> None:
        """To return is to prove that play cannot go on for ever."""
        self.reach.look_around(budget)
        self.reach.templates.admit_ranges(budget)
        while self._rounds:
            if self._weights is None:
                self._rows = self._rows or dict.fromkeys(self._sampled())
                if (weights := _fitted(self._rows, len(self._features), budget)) is None:
                    if not self._spare:
                        break
                    self._features, self._spare, self._rows = [*self._features, *self._spare], [], {}
                    continue
                self._write_moves()
                self._weights, self._unchecked, self._failures = weights, list(self._steps), []
            while self._unchecked:
                self._failures += self._failure(self._unchecked[-1], self._weights, budget)
                self._unchecked.pop()
            if not self._failures:
                return
            if all(row in self._rows for row in self._failures):  # the weights were rounded too far
                break
            self._rows.update(dict.fromkeys(self._failures))
            self._weights, self._rounds = None, self._rounds - 1
        raise Unfinished(NO_MEASURE)

    def _write_moves(self) -> None:
        """With its pick filled in, a move changes only a few features."""
        while self._unwritten:
            with self.system.context.budget.turn(float("inf")):
                self._steps += list(self.system.writer.actions(self._unwritten[-1], MOST_PICKS))
            self._unwritten.pop()

    def _sampled(self) -> Iterable[Row]:
        samples = self.reach.samples
        if not (self._features and samples.visits):
            return
        before, after = (each[-MOST_SAMPLES:] for each in samples.steps())
        table = np.array(samples.values(self._features), object).reshape(-1, len(samples.visits)).T
        for start, end in zip(before.tolist(), after.tolist(), strict=True):
            self.system.context.budget.spent += 5 + len(self._features) / 10
            visit, change = samples.visits[end], table[end] - table[start]
            if not visit.fired and visit.trail and visit.trail.option.pick:
                change[self._plain :] = 1
            yield frozenset((at, int(change[at])) for at in np.flatnonzero(change).tolist()), not visit.fired

    def _failure(self, step: Transition, weights: list[int], budget: Budget) -> list[Row]:
        """The step from some point that the invariants allow, if the sum does not fall there as it should."""
        terms, is_move = self.terms, step not in self.system.triggers
        budget.spend(50 + len(self._features) / 4)
        exact = self._plain if is_move and step.bound else len(self._features)
        changed = {at: feature for at, feature in enumerate(self._features[:exact]) if feature.support & step.written}
        after = terms.substitute(list(changed.values()), step.effects)
        changes = {at: terms.minus(new, old) for (at, old), new in zip(changed.items(), after, strict=True)}
        changes |= {at: terms.const(1 if weights[at] >= 0 else -1) for at in range(exact, len(self._features))}
        rise = terms.weighted((weights[at], change) for at, change in changes.items())
        wrong = terms.all((step.enabled, terms.at_least(rise, 0 if is_move else 1)))
        turn, invariants = self.system.playing if is_move else self.system.turn[step], self.reach.invariants
        # Whose turn it is seldom matters, and takes in all of `end`.
        if invariants.is_inconceivable(wrong, budget) or (point := invariants.point([wrong, turn], budget)) is None:
            return []
        return [(frozenset((at, by) for at, change in changes.items() if (by := point[change])), is_move)]


def _fitted(rows: Iterable[Row], count: int, budget: Budget) -> list[int] | None:
    """The least weights that suit the rows, as whole numbers."""
    from ortools.linear_solver import pywraplp

    solver = pywraplp.Solver.CreateSolver("GLOP")
    halves = [[solver.NumVar(0, solver.infinity(), "") for _ in range(count)] for _ in range(2)]
    for column in (*halves[0], *halves[1]):
        solver.Objective().SetCoefficient(column, 1)
    with budget.turn(float("inf")):
        for changes, is_move in rows:
            budget.spend(20 + 10 * len(changes))
            constraint = solver.Constraint(-solver.infinity(), -int(is_move))
            for at, by in sorted(changes):
                if abs(by) > 2**40:
                    return None
                constraint.SetCoefficient(halves[0][at], by)
                constraint.SetCoefficient(halves[1][at], -by)
    status = stoppable(solver.Solve, solver.InterruptSolve, budget)
    budget.spent += 1000 + 100 * solver.iterations()
    if status != pywraplp.Solver.OPTIMAL:
        return None
    weights = [
        Fraction(up.solution_value() - down.solution_value()).limit_denominator(_DENOMINATOR)
        for up, down in zip(*halves, strict=True)
    ]
    scale = lcm(*(each.denominator for each in weights))
    return [int(each * scale) for each in weights]
