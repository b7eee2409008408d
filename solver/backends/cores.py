"""Minimal sets of rules that clash, and smallest sets of rules whose removal ends the clash."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ..terms.factory import Terms
from ..terms.term import Assignment, Term, evaluate_all
from .backend import Backend

K = TypeVar("K")


def minimal_clash(
    solver: Backend, rules: Mapping[K, Term], budget: Budget, given: Sequence[Term] = ()
) -> list[K] | None:
    """Rules that cannot all hold, though they can without any one of them. None if all the rules can hold."""
    by_term: dict[Term, K] = {}
    for id, term in rules.items():
        by_term.setdefault(term, id)
    core = solver.clash([*given, *by_term], budget)
    if core is None:
        return None
    needed = dict.fromkeys(given)  # no solver's core is minimal, so each rule is tried without
    while core := [term for term in core if term not in needed]:
        doubtful = core.pop()
        smaller = solver.clash([*needed, *core], budget)
        if smaller is None:
            needed[doubtful] = None
        else:
            core = smaller
    return [id for term, id in by_term.items() if term in needed and term not in given]


def smallest_drops(
    terms: Terms, solver: Backend, rules: Mapping[K, Term], budget: Budget
) -> Iterator[tuple[list[K], Assignment]]:
    """Every set of the fewest rules without which the others can hold, each with a way in which they do."""
    dropped = terms.sum(terms.not_(term) for term in rules.values())
    optimum = solver.maximise(terms.scaled(dropped, -1), [], budget)
    if not optimum.proved:
        raise Unfinished(OUT_OF_TIME)
    limits = [terms.at_most(dropped, -optimum.bound)]
    found = optimum.best
    while found is not None:
        held = evaluate_all(list(rules.values()), found)
        broken = [id for id, holds in zip(rules, held, strict=True) if not holds]
        yield broken, found
        limits.append(terms.any(rules[id] for id in broken))
        found = solver.solve(limits, budget)
