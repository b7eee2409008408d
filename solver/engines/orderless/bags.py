"""What the questions on one rulebook share, and what no bag of its moves can reach."""

from functools import partial
from typing import TYPE_CHECKING

from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ...answers import TOO_MANY, Example, Proved
from ...backends.backend import Backend
from ...backends.choice import backend
from ...portfolio import Once
from ...terms.context import Context
from ...terms.factory import Terms
from ...terms.problem import Problem
from ...terms.ratios import Ratio
from ...terms.term import Term, conjuncts
from ..static.rivals import CUTTING
from ..symbolic.transition_system import TransitionSystem
from .counting import Counts
from .grounding import Grounding

if TYPE_CHECKING:
    from ..relaxed.branching import BranchAndCut

COUNTING = "counting the moves that can be made, in whatever order"


def _grounded(rulebook: Rulebook, budget: Budget) -> Grounding:
    context = Context(rulebook, budget, Terms(keeps_networks=True))
    return Grounding(TransitionSystem(rulebook, budget, context, lazy=True), budget)


class Bags:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.counts: Counts | None = None  # once they have suited some question
        self._grounding = Once(partial(_grounded, rulebook))
        self._logic: Backend | None = None
        self._excluded: set[Term] = set()
        self._open: dict[Term, BranchAndCut] = {}

    def grounding(self, budget: Budget) -> Grounding:
        grounding = self._grounding.get(budget)
        grounding.system.context.budget = grounding.terms.budget = budget
        return grounding

    def rule_out(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        wanted = self.grounding(budget).system.holds(condition)
        return Proved(None, COUNTING, (self._exclude(wanted, wanted, budget),))

    def rule_out_faults(self, budget: Budget) -> None:
        """Triggers that are counted cannot fire for ever."""
        grounding = self.grounding(budget)
        is_counted = self.counts and {*grounding.firings} <= self.counts.times.keys()
        if not is_counted or any(each.high for each in grounding.system.setups.faults.values()):
            raise Unfinished(TOO_MANY)
        for fault, wider in grounding.faults.items():
            self._exclude(fault, wider, budget)

    def _exclude(self, condition: Term, wider: Term, budget: Budget) -> str:
        """By logic alone, or else by counting, on a wider condition that many may share. Gives the engine."""
        from ..relaxed.branching import BranchAndCut  # it imports NumPy and OR-Tools

        system, counts = self.grounding(budget).system, self.counts
        terms = system.terms
        assert counts is not None
        self._logic = self._logic or backend("z3", terms)
        is_known = not condition.high or not self._excluded.isdisjoint((condition, wider))
        if not is_known and (wider in self._open or self._logic.solve([condition], budget) is not None):
            if wider not in self._open:
                holds = Ratio(terms.truth(*terms.substitute([wider], counts.state)), terms.true)
                rules = conjuncts(terms.all((system.setups.started, *counts.rules)))
                self._open[wider] = BranchAndCut(Problem(terms, holds, rules, counts.choices, floor=0), budget)
            search = self._open[wider]
            with budget.up_to_its_limits():
                while search.problem.best is None:
                    if search.advance(budget) is None and search.problem.best is None:
                        self._excluded.add(wider)
                        return CUTTING
            raise Unfinished(TOO_MANY)
        self._excluded.add(condition)
        return "z3"
