"""Structure detection: turns a question in terms into a region problem, and the best region back into an assignment."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ....model.limits import Budget
from ...backends.backend import Optimum
from ...terms.factory import Terms
from ...terms.term import Op, Term, conjuncts, evaluate_all, variables_of
from .problem import CountFactor, RegionProblem, TableFactor
from .search import RegionSearch
from .switches import Switched, summands
from .tabulate import tabulate


def best_assignment(terms: Terms, objective: Term, rules: Sequence[Term], least: int, budget: Budget) -> Optimum:
    """One of the rules is a `connected`. A value below `least` counts as none. Raises TooLarge if it does not suit."""
    question = Switched(terms, objective, rules)
    question.settle_fixed_variables(budget)
    question.pool_like_pieces()
    question.restate_few_values(budget)
    problem, switches = _as_problem(question, budget)
    answer = RegionSearch(problem, at_least=least).run(budget)
    bound = least - 1 if answer.bound is None else max(least - 1, min(answer.bound, objective.high))
    if not answer.regions:
        return Optimum(None, bound, answer.proved)
    [region] = answer.regions
    best = question.assignment({switches[space]: 1 for space in region.spaces})
    if evaluate_all([objective, terms.all(rules)], best) != [region.score, 1]:
        raise AssertionError("the best region does not answer the question that it was derived from")
    return Optimum(best, bound, answer.proved)


def _as_problem(question: Switched, budget: Budget) -> tuple[RegionProblem, list[Term]]:
    """The problem, and the switch for each of its spaces."""
    question.give_spaces_switches()
    question.multiply_out_objective()
    question.split_wide_cases()
    question.name_parts_of_wide_terms()
    question.spell_numbers_in_binary()
    switches = list(dict.fromkeys([*question.spaces, *variables_of(question.objective, question.demand)]))
    space_of = {switch: space for space, switch in enumerate(switches)}
    off_board = range(len(question.spaces), len(switches))
    rules = conjuncts(question.demand)
    spending = max(
        filter(None, map(_as_spending, rules)), key=lambda each: len(each.costs), default=_Spending({}, 0, None)
    )
    rules = tuple(rule for rule in rules if rule is not spending.replaces)
    problem = RegionProblem(
        arcs=[*question.links, *(() for _ in off_board)],
        costs=[spending.costs.get(switch, 0) for switch in switches],
        budget=spending.most,
        scoring=list(_scoring(question.objective, rules, space_of, budget)),
        required=frozenset(space_of[rule] for rule in rules if rule.op is Op.VAR),
        off_board=frozenset(off_board),
    )
    return problem, switches


class _Spending(NamedTuple):
    costs: Mapping[Term, int]
    most: int
    replaces: Term | None  # the rule that says no more than the budget does


def _as_spending(rule: Term) -> _Spending | None:
    """Comparisons are kept with a positive first weight, so an upper limit on costs always has this one form."""
    if rule.op not in (Op.AT_MOST, Op.EQUALS):
        return None
    parts, constant = summands(rule.parts[0])
    if any(weight < 0 or part.op is not Op.VAR for weight, part in parts):
        return None
    costs = {part: weight for weight, part in parts}
    return _Spending(costs, rule.data - constant, rule if rule.op is Op.AT_MOST else None)


def _scoring(
    objective: Term, rules: Sequence[Term], space_of: Mapping[Term, int], budget: Budget
) -> Iterator[TableFactor | CountFactor]:
    parts, constant = summands(objective)
    yield TableFactor([], [constant])
    for factor, part in parts:
        weights, values = tabulate(part)
        budget.spend(200 + 3 * len(values))
        points = {total: factor * value for total, value in values.items()}
        yield CountFactor({space_of[switch]: weight for switch, weight in weights.items()}, points.__getitem__)
    for rule in rules:
        weights, values = tabulate(rule)
        budget.spend(200 + 3 * len(values))
        allowed = {total: 0 for total, holds in values.items() if holds}
        yield CountFactor({space_of[switch]: weight for switch, weight in weights.items()}, allowed.get)
