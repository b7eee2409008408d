"""The highest value of a whole number or a fraction, and the plainest assignment that meets some conditions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ....model.limits import Budget
from ....model.values import Number, tidy
from ...backends.backend import Optimum
from ...terms.ratios import Ratio
from ...terms.term import Assignment, Term, evaluate, variables_of
from .over_regions import highest_over_regions
from .solvers import Solvers


@dataclass(frozen=True)
class RationalOptimum:
    """`best` is None and `proved` is true where the conditions cannot hold."""

    best: Assignment | None
    bound: Number
    proved: bool
    engine: str


def highest(
    solvers: Solvers, objective: Ratio, conditions: Sequence[Term], budget: Budget, start: Assignment | None = None
) -> RationalOptimum:
    top, bottom = objective
    optimum, engine = _highest_whole(solvers, top, conditions, budget, start)
    bound = tidy(Fraction(optimum.bound, bottom.low if optimum.bound >= 0 else bottom.high))
    best, proved = optimum.best, optimum.proved
    # A fraction beats p/q just where q * top - p * bottom is above 0, and that is a whole number (Dinkelbach).
    while best is not None and not bottom.is_const:
        value = objective.at(best)
        margin = solvers.terms.weighted(((value.denominator, top), (-value.numerator, bottom)))
        optimum, engine = _highest_whole(solvers, margin, conditions, budget, start, least=1)
        if optimum.best is None:
            return RationalOptimum(best, value if optimum.proved else bound, optimum.proved, engine)
        best = optimum.best
    return RationalOptimum(best, bound, proved, engine)


def _highest_whole(
    solvers: Solvers,
    objective: Term,
    conditions: Sequence[Term],
    budget: Budget,
    start: Assignment | None,
    least: int | None = None,
) -> tuple[Optimum, str]:
    """An assignment whose value is below `least` counts as none."""
    least = objective.low if least is None else least
    if over_regions := highest_over_regions(solvers, objective, conditions, least, budget):
        return over_regions
    enough = solvers.terms.at_least(objective, least)
    return solvers.maximise(objective, [*conditions, enough], budget, start), solvers.name


def plainest(solvers: Solvers, conditions: Sequence[Term], found: Assignment, budget: Budget) -> Assignment:
    """As few variables away from their plain value as can be, and those as little. It only ever improves `found`."""
    terms, variables = solvers.terms, variables_of(*solvers.constraints, *conditions)
    unusual = terms.sum(terms.not_(terms.equals(each, each.plain)) for each in variables)
    distances = (terms.max((terms.scaled(v, 1, -v.plain), terms.scaled(v, -1, v.plain))) for v in variables)
    limits = list(conditions)
    solver = solvers.last_used()
    with budget.allowance(budget.tuning.tidying):
        for size in (unusual, terms.sum(distances)):
            least, most = 0, evaluate(size, found)
            while least < most:
                wanted = (least + most) // 2
                better = solver.solve([*limits, terms.at_most(size, wanted)], budget)
                if better is None:
                    least = wanted + 1
                else:
                    found, most = better, evaluate(size, better)
            limits.append(terms.at_most(size, most))
    return {each: found[each] for each in variables if each in found}
