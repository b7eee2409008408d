"""The highest value of a whole number or a fraction, and the plainest assignment that meets some conditions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..model.limits import Deadline, Unfinished
from ..model.values import Number, tidy
from .engines import Summit
from .ratios import Ratio
from .solvers import Solvers
from .term import Assignment, Op, Term, conjuncts, evaluate, variables_of

MOST_TIDYING = 1.0  # seconds
REGION_SHARE = 0.85  # of the time; where that search fits, the general engines seldom do better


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
    early = _over_regions(solvers, objective, conditions, deadline.share(REGION_SHARE))
    if early is None:
        enough = solvers.terms.at_least(objective, least)
        return solvers.maximise(objective, [*conditions, enough], deadline), solvers.name
    reached = least - 1 if early.best is None else evaluate(objective, early.best)
    best = early.best if reached >= least else None
    if early.proved or early.bound < least:
        return Summit(best, early.bound, True), "region"
    better = solvers.terms.at_least(objective, max(least, reached + 1))
    late = solvers.maximise(objective, [*conditions, better], deadline)
    if late.best is not None:
        return Summit(late.best, min(early.bound, late.bound), late.proved), solvers.name
    return Summit(best, max(reached, min(early.bound, late.bound)), late.proved), solvers.name


def _over_regions(solvers: Solvers, objective: Term, conditions: Sequence[Term], deadline: Deadline) -> Summit | None:
    constraints = [*solvers.constraints, *conditions]
    if solvers.choice != "auto" or all(part.op is not Op.CONNECTED for each in constraints for part in conjuncts(each)):
        return None
    from .region.recognise import maximise_over_regions  # it imports numpy

    return maximise_over_regions(solvers.terms, objective, constraints, deadline)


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
