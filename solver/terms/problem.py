"""A number to make as high as the rules let it be, over the set-ups, with its networks kept whole."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...model.board import Board
from ...model.values import Cell, Number, Value
from .factory import Terms
from .ratios import Ratio
from .term import Assignment, Op, Term, atom_of, below, conjuncts, evaluate, variables_of

_FEW_VALUES = 500  # of a variable, which are all tried on the rules that read nothing else


@dataclass
class Problem:
    """`best` is the best assignment so far, and nothing at or below `floor` is of interest."""

    terms: Terms
    value: Ratio
    rules: Sequence[Term]
    cells: Mapping[Cell, Term] = field(default_factory=dict)
    neighbours: Mapping[Value, Sequence[Value]] = field(default_factory=dict)
    floor: Number | None = None
    best: Assignment | None = None
    fixed: dict[Term, int] = field(default_factory=dict)

    def offer(self, assignment: Assignment) -> bool:
        """Keeps it if it meets the rules and is of interest."""
        demand = self.terms.all(self.rules)
        self.terms.budget.spent += 3 * self.terms.once(("size", demand, self.value), self._size)
        value = self.value.at(assignment)
        if is_better := (self.floor is None or value > self.floor) and bool(evaluate(demand, assignment)):
            self.best, self.floor = {**assignment, **self.fixed}, value
        return is_better

    def _size(self) -> int:
        return sum(1 + len(term.parts) // 8 for term in below([*self.value, *self.rules]))

    def settle(self) -> None:
        """Puts in the value of each variable that has only one, as most have in a position."""
        terms = self.terms
        while forced := _forced(self.rules):
            terms.budget.spend()
            values = {variable: terms.const(value) for variable, value in forced.items()}
            top, bottom, demand = terms.substitute([*self.value, terms.all(self.rules)], values)
            self.value, self.rules, self.fixed = Ratio(top, bottom), conjuncts(demand), self.fixed | forced


def posed(
    terms: Terms,
    value: Ratio | None,
    sign: int,
    given: Term,
    rules: Term,
    cells: Mapping[Cell, Term],
    board: Board | None,
) -> Problem:
    """Without a value, any score that `given` asks for takes its place, and the floor lies just below that."""
    floor = None
    if value is None:
        score, least, others = goal_among(terms, conjuncts(given))
        value, floor, given = Ratio(score, terms.true), least - 1, terms.all(others)
    value = Ratio(terms.scaled(value.top, sign), value.bottom)
    problem = Problem(
        terms, value, conjuncts(terms.all((rules, given))), cells, board.neighbours if board else {}, floor
    )
    problem.settle()
    return problem


def _forced(rules: Iterable[Term]) -> dict[Term, int]:
    left: dict[Term, list[int]] = {}
    for rule in (each for each in rules if each.support.bit_count() == 1):
        (variable,) = variables_of(rule)
        if rule.op is Op.EQUALS and rule.parts[0] is variable:
            left[variable] = [rule.data]
        elif variable.high - variable.low < _FEW_VALUES:
            values = left.get(variable, range(variable.low, variable.high + 1))
            left[variable] = [value for value in values if evaluate(rule, {variable: value})]
    return {variable: values[0] for variable, values in left.items() if len(values) == 1}


def goal_among(terms: Terms, rules: Sequence[Term]) -> tuple[Term, int, list[Term]]:
    """The largest rule that asks for a score: that score, the least that will do, and the other rules.

    A score to reach is far cheaper to maximise than to carry along as a rule.
    """
    goal = max(filter(_is_a_goal, rules), key=lambda rule: len(below([rule])), default=None)
    if goal is None:
        return terms.false, 0, list(rules)
    sign, limit = (1, goal.parts[0]) if goal.op is Op.NOT else (-1, goal)
    return terms.scaled(limit.parts[0], sign), sign * limit.data + (sign > 0), [r for r in rules if r is not goal]


def _is_a_goal(rule: Term) -> bool:
    limit = atom_of(rule)
    return limit.op is Op.AT_MOST and any(part.support.bit_count() > 1 for part in limit.parts[0].parts)
