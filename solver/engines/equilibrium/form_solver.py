"""Bounds on the value of one sequence form, each with a plan that is sure of it. More work brings them together."""

from math import inf

from gmpy2 import mpq

from ....executor.compiler.values import Unsupported
from ....model.limits import Budget
from .matrix import as_matrix, saddle, simplex
from .sequence_form import ONE, ZERO, Plan, SequenceForm

_FIRST_ROUNDS = 128
_NOISE, _DUST = 2e-3, 1e-9  # of the heaviest move's weight: what CFR is likely to drop, and what it as good as has
_WORK_OF_A_SEQUENCE = 100  # in a linear program


class FormSolver:
    """`ends[0]` is what `plans[0]` is sure of, and `ends[1]` is the most that `plans[1]` gives away.

    No payoff, before chance is counted in, is further from 0 than `most`. Bounds `near` each other are enough.
    If the payoffs are rough themselves, no exact plans are sought.
    """

    def __init__(self, form: SequenceForm, most: mpq, near: mpq, *, is_rough: bool = False) -> None:
        self._is_rough = is_rough
        self.form, self._most, self._near = form, most, near
        self.ends = [-most - 1, most + 1]
        self.plans: list[Plan] = [[ONE], [ONE]]
        self.is_done = False
        self.methods: set[str] = set()
        self._rounds = 0
        self._worked = 0.0

    def advance(self, budget: Budget) -> None:
        """One step, which takes about as long as all the earlier ones."""
        form, tuning, before = self.form, budget.tuning, budget.spent
        sizes = [len(each.parents) for each in form.sides]
        if max(sizes) <= 1 and tuning.small_matrix:
            self._as_matrix(budget)
        elif not min(sizes):
            self._as_one_sided(sizes.index(0), budget)
        elif (
            self._rounds
            or form.sides[0].size + form.sides[1].size > tuning.small_program
            or not self._whole(tuning.longest_program, budget)
        ):
            self._by_regret(budget)
        self._worked += budget.spent - before
        self.is_done |= self._is_near

    @property
    def _is_near(self) -> bool:
        return bool(self.ends[1] - self.ends[0] <= self._near)

    def _offer(self, side: int, plan: Plan, budget: Budget) -> list[int]:
        sure, replies = self.form.best_response(side, plan, budget)
        if sure < self.ends[1] if side else sure > self.ends[0]:
            self.ends[side], self.plans[side] = sure, plan
        return replies

    def _as_matrix(self, budget: Budget) -> None:
        budget.spend(15 + len(self.form.payoffs) * self.form.arithmetic / 2)
        matrix = as_matrix(self.form)
        if found := saddle(matrix):
            self.ends, self.plans = [found[0]] * 2, list(found[1:])
            return
        size, tuning = len(matrix) * len(matrix[0]), budget.tuning
        if size > tuning.small_matrix:
            self._whole(inf, budget)
        if not self._is_near:  # floats can miss the best basis by a hair
            for side, plan in enumerate(simplex(matrix, budget)):
                self._offer(side, plan, budget)

    def _as_one_sided(self, idle: int, budget: Budget) -> None:
        other = self.form.sides[1 - idle]
        made = set(self._offer(idle, [ONE], budget))
        self._offer(1 - idle, other.plan([ONE if move in made else ZERO for move in range(other.size)]), budget)

    def _whole(self, work: float, budget: Budget) -> bool:
        from .linear_program import LinearProgram  # it imports OR-Tools

        program = LinearProgram(self.form, 0, range(self.form.sides[0].size), budget)
        if program.solve(work, budget):
            self.methods.add("glop")
            for plans in (program.rounded_plans,) * self._is_rough + (program.exact_plans,):
                if not self._is_near:
                    for side, plan in enumerate(plans(budget)):
                        self._offer(side, plan, budget)
        return self._is_near

    def _by_regret(self, budget: Budget) -> None:
        """CFR finds the moves that are worth making, and a program with only those finds their exact chances."""
        from .regret import Regrets  # it imports wasmtime

        try:
            if not self._rounds:
                self._regrets = Regrets(self.form, self._most, budget)
            weights = self._regrets.averages(rounds := 2 * self._rounds or _FIRST_ROUNDS, budget)
        except Unsupported:
            self._whole(inf, budget)
            self.is_done = True
            return
        self.methods.add("cfr")
        for side, own in enumerate(self.form.sides):
            budget.spend(2 * own.size)
            self._offer(side, own.rounded_plan(weights[side], _DUST), budget)
        self._rounds = rounds
        for side in (0, 1):
            if not self._is_near and budget.tuning.small_program:
                self._narrowed(side, weights[side], budget)

    def _narrowed(self, side: int, weights: list[int], budget: Budget) -> None:
        """Only once that costs no more than CFR has; and far less, where bounds will do."""
        from .linear_program import LinearProgram

        budget.spend(2 * len(weights))
        kept = {at for at, chance in enumerate(self.form.sides[side].rounded_plan(weights, _NOISE)) if chance}
        if _WORK_OF_A_SEQUENCE * (10 if self._near else 1) * len(kept) < self._worked:
            program = LinearProgram(self.form, side, kept, budget)
            with budget.allowance(2 * self._worked):
                if program.solve(self._worked, budget):
                    self._offer(side, program.plan(budget), budget)
                    self.methods.add("glop")
