"""The adapter for Z3. It is incremental, so many small questions on the same rules are cheap."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import z3

from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ..terms.factory import Terms
from ..terms.term import Assignment, Term, evaluate
from .backend import Optimum, solver_megabytes, stoppable
from .z3_terms import Ast, Z3Terms

STEP = 0.35  # the work in one step of Z3's resource count
_CALL = 150  # the work of any call


def gave_up(cause: object, budget: Budget) -> Unfinished:
    return Unfinished(budget.out_of_memory if "mem" in str(cause) else f"Z3 gave up ({cause})")


class Meter:
    """Z3's resource count for one context, as work."""

    def __init__(self) -> None:
        self._counted = 0
        self._at = 0  # where the count stood among the statistics last time

    def charge(self, solver: Any, budget: Budget) -> None:
        ref, statistics = solver.ctx.ref(), solver.statistics()
        size = z3.Z3_stats_size(ref, statistics.stats)
        for at in sorted(range(size), key=lambda at: abs(size - self._at - at)):
            if z3.Z3_stats_get_key(ref, statistics.stats, at) == "rlimit count":
                self._at, count = size - at, int(statistics[at][1])
                budget.spent += _CALL + (count - self._counted) * STEP
                self._counted = count
                return

    def within_turn(self, solver: Any, check: Callable[[], Any], give_up: Callable[[], None], budget: Budget) -> Any:
        """The answer of a check that may take what is left of the turn. `give_up` leaves a busy context behind."""
        budget.spend()
        steps, abandoned = int(min(budget.left / STEP, 2**32)) + 1, list[bool]()
        solver.set(rlimit=steps if steps < 2**32 else 0, timeout=int(min(budget.seconds_left, 1e6) * 1000) + 1)
        solver.set(max_memory=solver_megabytes(budget))

        def stop() -> None:
            abandoned.append(True)
            give_up()

        result = stoppable(check, stop, budget)
        if abandoned:
            raise Unfinished(OUT_OF_TIME)
        self.charge(solver, budget)
        if result == z3.Z3_L_UNDEF:
            reason = solver.reason_unknown()
            if reason in ("timeout", "canceled", "max. resource limit exceeded") or not budget.left:
                budget.pause()
            raise gave_up(reason, budget)
        return result


class Z3:
    name = "z3"

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._constraints: list[Term] = []
        sys.set_int_max_str_digits(0)  # numbers go in and out as text
        self._begin()

    def _begin(self) -> None:
        self._context = z3.Context()
        self._z3 = Z3Terms(self.terms, self._context)
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._solver.set(ctrl_c=False)
        self._meter = Meter()
        self._asserted = 0
        self._switches: dict[Term, Ast] = {}

    def require(self, constraint: Term) -> None:
        self._constraints.append(constraint)

    def _switch(self, condition: Term, budget: Budget) -> Ast:
        if condition not in self._switches:
            self._switches[condition], fact = self._z3.switched(condition, budget)
            self._z3.facts.append(fact)
        return self._switches[condition]

    def _check(self, conditions: Sequence[Term], budget: Budget) -> bool:
        budget.spend()
        context, solver = self._context, self._solver
        for constraint in self._constraints[self._asserted :]:
            self._z3.facts.append(self._z3.asserted(constraint, budget))
            self._asserted += 1
        switches = (z3.Ast * len(conditions))(*(self._switch(condition, budget) for condition in conditions))
        facts = self._z3.facts

        def check() -> Any:
            for fact in facts:
                z3.Z3_solver_assert(context.ref(), solver.solver, fact)
            facts.clear()  # only now, since the turn may end before this is called
            return z3.Z3_solver_check_assumptions(context.ref(), solver.solver, len(conditions), switches)

        def give_up() -> None:
            context.interrupt()
            self._begin()  # the old context may still be busy

        try:
            result = self._meter.within_turn(solver, check, give_up, budget)
        except z3.Z3Exception as error:
            self._begin()
            raise gave_up(error, budget) from None
        return bool(result == z3.Z3_L_TRUE)

    def solve(self, conditions: Sequence[Term], budget: Budget) -> Assignment | None:
        if not self._check(conditions, budget):
            return None
        model = self._solver.model()
        return {each: value for each in self._z3.variables if (value := self._z3.value_in(model, each)) is not None}

    def clash(self, conditions: Sequence[Term], budget: Budget) -> list[Term] | None:
        return None if self._check(conditions, budget) else self._z3.blamed(self._solver, conditions, self._switches)

    def maximise(
        self, objective: Term, conditions: Sequence[Term], budget: Budget, start: Assignment | None = None
    ) -> Optimum:
        """A plain solver with bounds, since Z3's own optimiser has given wrong optima."""
        best, bound, step = start, objective.high, 1
        value = objective.low - 1 if start is None else evaluate(objective, start)
        try:
            while value < bound:
                wanted = min(value + step, (value + bound + 1) // 2)
                better = self.solve([*conditions, self.terms.at_least(objective, wanted)], budget)
                if better is None:
                    bound = wanted - 1
                else:
                    best, value, step = better, evaluate(objective, better), step * 2
        except Unfinished:
            return Optimum(best, bound, False)
        return Optimum(best, bound, True)
