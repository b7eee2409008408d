"""The highest value of a whole number or a fraction, and the plainest assignment that meets some conditions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..model.limits import Deadline, Unfinished
from ..model.values import Number, tidy
from .engines import Summit
from .over_regions import highest_over_regions
from .ratios import Ratio
from .solvers import Solvers
from .term import Assignment, Term, evaluate, variables_of

MOST_TIDYING = 1.0  # seconds


@dataclass(frozen=True)
class Peak:
    """`best` is None and `proved` is true where the conditions cannot hold."""

    best: Assignment | None
    bound: Number
    proved: bool
    engine: str


def highest(solvers: Solvers, objective: Ratio, conditions: Sequence[Term], deadline: Deadline) -> Peak:
    top, bottom = objective
    summit, engine = _highest_whole(solvers, top, conditions, deadline)
    bound = tidy(Fraction(summit.bound, bottom.low if summit.bound >= 0 else bottom.high))
    best, proved = summit.best, summit.proved
    # A fraction beats p/q just where q * top - p * bottom is above 0, and that is a whole number (Dinkelbach).
    while best is not None and not bottom.is_const:
        value = objective.at(best)
        margin = solvers.terms.weighted(((value.denominator, top), (-value.numerator, bottom)))
        summit, engine = _highest_whole(solvers, margin, conditions, deadline, least=1)
        if summit.best is None:
            return Peak(best, value if summit.proved else bound, summit.proved, engine)
        best = summit.best
    return Peak(best, bound, proved, engine)


def _highest_whole(
    solvers: Solvers, objective: Term, conditions: Sequence[Term], deadline: Deadline, least: int | None = None
) -> tuple[Summit, str]:
    """An assignment whose value is below `least` counts as none."""
    least = objective.low if least is None else least
    if over_regions := highest_over_regions(solvers, objective, conditions, least, deadline):
        return over_regions
    enough = solvers.terms.at_least(objective, least)
    return solvers.maximise(objective, [*conditions, enough], deadline), solvers.name


def plainest(solvers: Solvers, conditions: Sequence[Term], found: Assignment, deadline: Deadline) -> Assignment:
    """As few variables away from their plain value as can be, and those as little. It only ever improves `found`."""
    terms, variables = solvers.terms, variables_of(*solvers.constraints, *conditions)
    unusual = terms.sum(terms.not_(terms.equals(each, each.plain)) for each in variables)
    distances = (terms.max((terms.scaled(v, 1, -v.plain), terms.scaled(v, -1, v.plain))) for v in variables)
    limits = list(conditions)
    deadline = deadline.share(0.2, at_most=MOST_TIDYING)
    solver = solvers.last_used()
    with suppress(Unfinished):
        for size in (unusual, terms.sum(distances)):
            least, most = 0, evaluate(size, found)
            while least < most:
                wanted = (least + most) // 2
                better = solver.solve([*limits, terms.at_most(size, wanted)], deadline)
                if better is None:
                    least = wanted + 1
                else:
                    found, most = better, evaluate(size, better)
            limits.append(terms.at_most(size, most))
    return {each: found[each] for each in variables if each in found}
