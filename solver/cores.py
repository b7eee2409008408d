"""Minimal sets of rules that clash, and smallest sets of rules whose removal ends the clash."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from ..model.limits import Deadline, Unfinished
from .engines import Engine
from .term import Assignment, Term, evaluate_all
from .terms import Terms

K = TypeVar("K")


def minimal_clash(
    solver: Engine, rules: Mapping[K, Term], deadline: Deadline, given: Sequence[Term] = ()
) -> list[K] | None:
    """Rules that cannot all hold, though they can without any one of them. None if all the rules can hold."""
    by_term: dict[Term, K] = {}
    for id, term in rules.items():
        by_term.setdefault(term, id)
    core = solver.clash([*given, *by_term], deadline)
    if core is None:
        return None
    needed = dict.fromkeys(given)  # no solver's core is minimal, so each rule is tried without
    while core := [term for term in core if term not in needed]:
        doubtful = core.pop()
        smaller = solver.clash([*needed, *core], deadline)
        if smaller is None:
            needed[doubtful] = None
        else:
            core = smaller
    return [id for term, id in by_term.items() if term in needed and term not in given]


def smallest_drops(
    terms: Terms, solver: Engine, rules: Mapping[K, Term], deadline: Deadline
) -> Iterator[tuple[list[K], Assignment]]:
    """Every set of the fewest rules without which the others can hold, each with a way in which they do."""
    dropped = terms.sum(terms.not_(term) for term in rules.values())
    summit = solver.maximise(terms.scaled(dropped, -1), [], deadline)
    if not summit.proved:
        raise Unfinished("time ran out")
    limits = [terms.at_most(dropped, -summit.bound)]
    found = summit.best
    while found is not None:
        held = evaluate_all(list(rules.values()), found)
        broken = [id for id, holds in zip(rules, held, strict=True) if not holds]
        yield broken, found
        limits.append(terms.any(rules[id] for id in broken))
        found = solver.solve(limits, deadline)
