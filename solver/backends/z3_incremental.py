"""Z3, set up for the thousands of very small questions that a proof by induction asks."""

from collections.abc import Callable, Sequence
from typing import Any

import z3

from ...model.limits import Budget
from ..terms.factory import Terms
from ..terms.flattening import Flattening
from ..terms.term import Term
from ..terms.valuation import Valuation
from .z3_backend import Meter, gave_up
from .z3_terms import Ast, Z3Terms

_QUICK_WORK = 300_000  # in Z3's own units; a question that needs more goes to a thread, where it can be stopped
_MOST_SWITCHES = 4000


class TooHard(Exception):
    pass


class Translation:
    """Terms as Z3 has them, shared by all the provers of one transition system."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.flat = Flattening(terms)
        self.renew()

    def renew(self) -> None:
        self.z3 = Z3Terms(self.terms, z3.Context(), native_counts=False)
        self.meter = Meter()


class IncrementalZ3:
    """After `allows`, either `model` or `core` can be asked for."""

    def __init__(self, translation: Translation, *constraints: Term) -> None:
        self.translation = translation
        self._constraints = list(constraints)
        self._begin()

    def _begin(self) -> None:
        self._z3 = self.translation.z3
        self._ref = self._z3.context.ref()
        self._solver = z3.SimpleSolver(ctx=self._z3.context)
        self._solver.set(ctrl_c=False, rlimit=_QUICK_WORK)
        self._solver.set("arith.solver", 2, "relevancy", 0)  # measured to be the quickest on small questions
        self._asserted = self._facts = 0
        self._switches: dict[Term, Ast] = {}

    def require(self, *constraints: Term) -> None:
        self._constraints += constraints

    def allows(self, conditions: Sequence[Term], budget: Budget, patient: bool = True) -> bool:
        """If not `patient`, raises TooHard unless the answer comes quickly."""
        budget.spend()
        if self._z3 is not self.translation.z3 or len(self._switches) > _MOST_SWITCHES + 2 * len(conditions):
            self._begin()
        for constraint in self._constraints[self._asserted :]:
            self._assert(self._z3.asserted(self.translation.flat(constraint), budget))
            self._asserted += 1
        self._conditions = conditions
        switches = (z3.Ast * len(conditions))(*(self._switch(condition, budget) for condition in conditions))
        for fact in self._z3.facts[self._facts :]:
            self._assert(fact)
            self._facts += 1
        ref, solver = self._ref, self._solver

        def check() -> Any:
            return z3.Z3_solver_check_assumptions(ref, solver.solver, len(switches), switches)

        try:
            result = check()
            for _ in range(0 if patient else 2):
                result = result or check()
            self.translation.meter.charge(solver, budget)
            if patient and not result:
                result = self._patiently(check, budget)
        except z3.Z3Exception as error:
            self.translation.renew()
            raise gave_up(error, budget) from None
        if not result:
            raise TooHard
        return bool(result == z3.Z3_L_TRUE)

    def _patiently(self, check: Callable[[], Any], budget: Budget) -> Any:
        context = self._z3.context

        def give_up() -> None:
            context.interrupt()
            self.translation.renew()  # the old context may still be busy

        solver = self._solver
        try:
            return self.translation.meter.within_turn(solver, check, give_up, budget)
        finally:
            if self._z3 is self.translation.z3:
                solver.set(rlimit=_QUICK_WORK, timeout=2**32 - 1)

    def _assert(self, fact: Ast) -> None:
        z3.Z3_solver_assert(self._ref, self._solver.solver, fact)

    def _switch(self, condition: Term, budget: Budget) -> Ast:
        if condition not in self._switches:
            self._switches[condition], fact = self._z3.switched(self.translation.flat(condition), budget)
            self._assert(fact)
        return self._switches[condition]

    def model(self) -> Valuation:
        """Values are fetched as they are needed, and stay good after later questions."""
        value_in, model = self._z3.value_in, self._solver.model()
        return Valuation(lambda variable: variable.plain if (value := value_in(model, variable)) is None else value)

    def core(self) -> set[Term]:
        """Some of the last conditions that cannot hold together."""
        return set(self._z3.blamed(self._solver, self._conditions, self._switches))
