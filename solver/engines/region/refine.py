"""Relaxation and refinement: brings a question within reach of the region search, by cases and by lazy constraints.

Each easier question allows all that the real one does, and scores it no lower. So its best value is a bound, and is
the real best as soon as the real question agrees about that one assignment.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from ....model.limits import Budget, Unfinished
from ...backends.backend import Optimum
from ...terms.factory import Terms
from ...terms.global_terms import is_connection
from ...terms.term import Assignment, Op, Term, conjuncts, evaluate, evaluate_all
from .problem import TooLarge
from .recognise import best_assignment
from .switches import is_wide, summands

_MOST_CASES = 40
_PATIENCE = 3  # rounds of taking in only the broken rules, before all of them are tried


def maximise_over_regions(
    terms: Terms, objective: Term, constraints: Sequence[Term], budget: Budget, least: int | None = None
) -> Optimum | None:
    """`None` if no `connected` is demanded, or the rest does not suit. A value below `least` counts as none."""
    rules = conjuncts(terms.all(constraints))
    if all(not is_connection(rule) for rule in rules):
        return None
    climb = _Refinement(terms, objective, rules, objective.low if least is None else max(least, objective.low))
    bounds = [climb.bound_of(case, budget) for case in _cases(terms, objective)]
    if not climb.searches:
        return None
    bound = max(climb.reached, *bounds)
    return Optimum(climb.best, bound, bound == climb.reached)


class _Case(NamedTuple):
    objective: Term
    condition: Term


def _cases(terms: Terms, objective: Term) -> Iterator[_Case]:
    """No case scores more than the objective does where its condition holds, and one of them scores as much."""
    parts, constant = summands(objective)
    options = [_options(terms, weight, part) for weight, part in parts]
    if prod(map(len, options)) > _MOST_CASES:
        options = [[_Case(terms.scaled(part, weight), terms.true)] for weight, part in parts]
    for case in product(*options):
        total = terms.weighted(((1, each.objective) for each in case), constant)
        yield _Case(total, terms.all(each.condition for each in case))


def _options(terms: Terms, weight: int, part: Term) -> list[_Case]:
    options = [(part, terms.true)]
    if weight > 0 and _is_wide_max(part):
        options = [(each, terms.true) for each in part.parts]
    elif part.op is Op.IF and is_wide(test := part.parts[0]):
        options = [(part.parts[1], test), (part.parts[2], terms.not_(test))]
    cases = [_Case(terms.scaled(each, weight), condition) for each, condition in options]
    return sorted(cases, key=lambda case: -case.objective.high)


def _is_wide_max(term: Term) -> bool:
    return term.op is Op.MAX and is_wide(term)


class _Refinement:
    """The best assignment over all cases so far, and the rules that have been seen to matter."""

    def __init__(self, terms: Terms, objective: Term, rules: Sequence[Term], least: int) -> None:
        self._terms = terms
        self._objective = objective
        self._rules = rules
        connections = [rule for rule in rules if is_connection(rule)]
        self._kept = [max(connections, key=lambda rule: len(rule.parts))]
        # Local rules, such as one for each space and its neighbours, are costly to carry and often hold anyway.
        self._usable = [rule for rule in rules if not is_connection(rule)]
        self._kept += [rule for rule in self._usable if is_wide(rule) or rule.support.bit_count() <= 1]
        self.best: Assignment | None = None
        self.reached = least - 1
        self.searches = 0

    def bound_of(self, case: _Case, budget: Budget) -> int:
        """Of a `max` that counts against the score, such as the best rival's, only the parts that matter are kept."""
        terms, bound = self._terms, case.objective.high
        parts, constant = summands(case.objective)
        rivals = {part: [_largest(part, {})] for weight, part in parts if weight < 0 and _is_wide_max(part)}
        rounds = 0
        while bound > self.reached:
            eased = terms.weighted(((w, terms.max(rivals[p]) if p in rivals else p) for w, p in parts), constant)
            optimum = self._search(_Case(eased, case.condition), self._usable if rounds == _PATIENCE else (), budget)
            if optimum is None:
                break
            bound, rounds = min(bound, optimum.bound), rounds + 1
            if optimum.best is None:
                break
            broken = self._judge(optimum.best)
            missed = [
                (kept, each) for part, kept in rivals.items() if (each := _largest(part, optimum.best)) not in kept
            ]
            if not (broken or missed):
                break
            self._kept += broken
            for kept, each in missed:
                kept.append(each)
        return bound

    def _search(self, case: _Case, more: Sequence[Term], budget: Budget) -> Optimum | None:
        try:
            budget.spend()
            rules = [*self._kept, *more, case.condition]
            optimum = best_assignment(self._terms, case.objective, rules, self.reached + 1, budget)
        except TooLarge:
            return self._search(case, (), budget) if more else None
        except Unfinished:
            return None
        self._kept += more
        self.searches += 1
        return optimum

    def _judge(self, found: Assignment) -> list[Term]:
        """Keeps a better answer to the real question. Gives the broken rules that can be added."""
        holds = dict(zip(self._rules, evaluate_all(self._rules, found), strict=True))
        if all(holds.values()) and (value := evaluate(self._objective, found)) > self.reached:
            self.best, self.reached = found, value
        return [rule for rule in self._usable if not holds[rule]]


def _largest(maximum: Term, assignment: Assignment) -> Term:
    values = evaluate_all(maximum.parts, assignment)
    return maximum.parts[values.index(max(values))]
