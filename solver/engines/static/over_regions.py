"""Sends questions that have a `connected` in them to the region search, and what that leaves open to the solvers."""

from collections.abc import Sequence

from ....model.limits import Budget
from ...backends.backend import Optimum
from ...terms.factory import Terms
from ...terms.global_terms import is_connection
from ...terms.problem import goal_among
from ...terms.term import Term, below, conjuncts, evaluate
from .solvers import Solvers

FEW_SPACES = 40  # up to which the solvers are quick too


def highest_over_regions(
    solvers: Solvers, objective: Term, conditions: Sequence[Term], least: int, budget: Budget
) -> tuple[Optimum, str] | None:
    """The optimum and the engine that finished it, or None if that does not suit. Below `least` counts as none."""
    terms = solvers.terms
    demand = terms.all([*solvers.constraints, *conditions])
    connected = _connection(objective, demand) if solvers.choice == "auto" else None
    if connected is None:
        return None
    if_joined, rules = terms.substitute([objective, demand], {connected: terms.true})
    early = _search(terms, if_joined, [rules, connected], least, budget)
    if early is None:
        return None
    reached = least - 1 if early.best is None else evaluate(objective, early.best)
    is_demanded = connected in conjuncts(demand)
    if early.proved:  # which leaves only the choices that are not connected
        objective, rules = terms.substitute([objective, demand], {connected: terms.false})
        conditions = [*conditions, rules, terms.not_(connected)]
    better = terms.at_least(objective, reached + 1)
    if not terms.all([*conditions, better]).high:
        return Optimum(early.best, reached, True), "region"
    late = Optimum(None, objective.high, False)
    if early.proved or budget.left:
        late = solvers.maximise(objective, [*conditions, better], budget)
    bound = min(early.bound, late.bound) if is_demanded else late.bound
    return Optimum(early.best if late.best is None else late.best, max(reached, bound), late.proved), solvers.name


def found_over_regions(solvers: Solvers, condition: Term, budget: Budget) -> Optimum | None:
    """Whether the condition can hold, if the search can tell: `best` is an example, or None where there is none."""
    terms = solvers.terms
    rules = conjuncts(terms.all([*solvers.constraints, condition]))
    is_large = any(is_connection(rule) and len(rule.parts) > FEW_SPACES for rule in rules)
    if solvers.choice != "auto" or not is_large or condition.is_const:
        return None
    objective, least, others = goal_among(terms, rules)
    optimum = _search(terms, objective, others, least, budget)
    return optimum if optimum and (optimum.proved or optimum.best is not None) else None


def _search(terms: Terms, objective: Term, rules: Sequence[Term], least: int, budget: Budget) -> Optimum | None:
    """Where this search fits, the general solvers seldom do better, so they get only what is beyond its limits."""
    from ..region.refine import maximise_over_regions  # it imports NumPy

    with budget.turn(max(budget.left, budget.tuning.region_turn)):
        return maximise_over_regions(terms, objective, rules, budget, least)


def _connection(objective: Term, demand: Term) -> Term | None:
    """The largest `connected`, and one that is demanded before any other."""
    found = [term for term in below([objective, demand]) if is_connection(term)]
    demanded = set(conjuncts(demand))
    return max(found, key=lambda term: (term in demanded, len(term.parts)), default=None)
