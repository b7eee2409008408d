"""Minimal sets of rules that clash, and smallest sets of rules whose removal ends the clash."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from ..model.limits import Deadline, Unfinished
from .engines import Engine
from .term import Term, evaluate_all
from .terms import Terms

K = TypeVar("K")


def minimal_clash(solver: Engine, rules: Mapping[K, Term], deadline: Deadline) -> list[K] | None:
    """Rules that cannot all hold, though they can without any one of them. None if all the rules can hold."""
    by_term: dict[Term, K] = {}
    for id, term in rules.items():
        by_term.setdefault(term, id)
    core = solver.clash(list(by_term), deadline)
    if core is None:
        return None
    needed: list[Term] = []  # no solver's core is minimal, so each rule is tried without
    while core:
        doubtful = core.pop()
        smaller = solver.clash([*needed, *core], deadline)
        if smaller is None:
            needed.append(doubtful)
        else:
            core = [term for term in smaller if term not in needed]
    return [id for term, id in by_term.items() if term in needed]


def smallest_drops(terms: Terms, solver: Engine, rules: Mapping[K, Term], deadline: Deadline) -> Iterator[list[K]]:
    """Every set of the fewest rules without which the others can hold."""
    dropped = terms.sum(terms.not_(term) for term in rules.values())
    summit = solver.maximise(terms.scaled(dropped, -1), [], deadline)
    if not summit.proved:
        raise Unfinished("time ran out")
    limits = [terms.at_most(dropped, -summit.bound)]
    found = summit.best
    while found is not None:
        held = evaluate_all(list(rules.values()), found)
        broken = [id for id, holds in zip(rules, held, strict=True) if not holds]
        yield broken
        limits.append(terms.any(rules[id] for id in broken))
        found = solver.solve(limits, deadline)
