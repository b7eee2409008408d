"""Frontier dynamic programming: take the variables one at a time, and keep a row for each way that things can stand.

Rows that agree on all that still matters are merged, so five cards from 52 need a few hundred. Where nothing merges,
this is plain listing, but of whole columns at once.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from math import inf
from operator import or_

import numpy as np

from ....model.limits import Budget, Unfinished
from ...terms.columns import Column, column as operation
from ...terms.factory import Terms
from ...terms.global_terms import is_connection
from ...terms.term import Assignment, Op, Term, bits, conjuncts
from .components import assignments, independent_groups, size, tells_its_variable
from .frontier_plan import FrontierPlan, Stage, gathers

MOST_ROWS = 500_000  # at once; more are taken in portions
MOST_CELLS = 40_000_000
MOST_PORTIONS = 1000
MOST_ANSWERS = 1_000_000
HOPELESS = 2.0**64  # rows, by a guess that knows nothing of what the constraint rules out
MOST_CHOICES = 2000  # each combination becomes a term
TOO_MANY = "there are too many cases to count"


@dataclass
class Rows:
    columns: dict[Hashable, Column]
    ways: Column  # how many assignments each row stands for
    example: dict[Term, Column] = field(default_factory=dict)  # one of them, where that is asked for

    def taken(self, which: Column) -> "Rows":
        return self.changed(lambda column: column[which])

    def changed(self, change: Callable[[Column], Column]) -> "Rows":
        columns = {name: change(column) for name, column in self.columns.items()}
        return Rows(columns, change(self.ways), {name: change(column) for name, column in self.example.items()})

    def merged(self) -> "Rows":
        key, span = np.zeros(len(self.ways), np.int64), 1
        for column in self.columns.values():
            low = int(column.min())
            width = int(column.max()) - low + 1
            if width > 2**31:
                column, low, width = np.unique(column, return_inverse=True)[1], 0, len(column)
            if span * width > 2**62:
                key, span = np.unique(key, return_inverse=True)[1], len(key)
            if width > 1:
                key *= width
                key += column
                key -= low
                span *= width
        order = np.argsort(key)
        starts = np.flatnonzero(np.diff(key[order], prepend=-1))
        return replace(self.taken(order[starts]), ways=np.add.reduceat(self.ways[order], starts))


def spread(
    constraint: Term, shown: Sequence[Term], budget: Budget, most_portions: int = MOST_PORTIONS
) -> Counter[tuple[int, ...]]:
    """For each combination of the shown terms' values, how many assignments to the variables in sight give it."""
    if any(not part.high for part in conjuncts(constraint)):
        return Counter()
    return _Run(FrontierPlan(constraint, shown, budget), budget).whole(most_portions)


def best_case(constraint: Term, objective: Term, budget: Budget, most_work: float = inf) -> Assignment | None:
    """An assignment with the highest value, or None if there is none. `most_work` is in cells of the table."""
    if not constraint.high:
        return None
    plan = FrontierPlan(constraint, [objective], budget)
    if plan.cost > min(HOPELESS, most_work / 16):
        raise Unfinished(TOO_MANY)
    best, highest = None, objective.low - 1
    for rows in _Run(plan, budget, examples=True).portions(MOST_PORTIONS, most_work):
        values = rows.columns.get(objective, np.array([0]))
        at = int(values.argmax())
        if (value := objective.low if objective.is_const else int(values[at])) > highest:
            best, highest = {variable: int(column[at]) for variable, column in rows.example.items()}, value
        if highest == objective.high:
            break
    return best


def count_distinct(terms: Terms, constraint: Term, shown: Sequence[Term], budget: Budget) -> int:
    """How many combinations of values the shown terms can take between them."""
    demands, wanted, total = set(conjuncts(constraint)), set(shown), 1
    for group in independent_groups(dict.fromkeys((*conjuncts(constraint), *shown))):
        own = terms.all(each for each in group if each in demands)
        listed = [each for each in group if each in wanted]
        told = reduce(or_, (each.support for each in listed if tells_its_variable(each)), 0)
        if any(each.support & ~told for each in group):
            total *= len(spread(own, listed, budget))
        else:
            total *= spread(own, (), budget).total() * assignments(terms, told & ~own.support)
    return total


def sum_over(terms: Terms, term: Term, kept: Term, dice: int, budget: Budget) -> Term:
    """The sum of a term over the rolls that meet `kept`, as a term over the other variables."""
    if term.op is Op.SUM and (kept is terms.true or term.support & ~dice):
        weighted = [*zip(term.data[0], term.parts, strict=True), (term.data[1], terms.true)]
        return terms.weighted((w, sum_over(terms, part, kept, dice, budget)) for w, part in weighted if w)
    unread = assignments(terms, dice & ~term.support & ~kept.support)
    if not term.support & dice:
        return terms.scaled(term, unread * spread(kept, (), budget).total())
    if assignments(terms, term.support & ~dice) > MOST_CHOICES:
        raise Unfinished(TOO_MANY)
    choices = [terms.variable_of(bit) for bit in bits(term.support & ~dice)]
    totals: dict[tuple[int, ...], int] = defaultdict(int)
    both = terms.all((kept, term)) if term.is_truth else kept  # which rules out rows sooner
    shown = [terms.true if term.is_truth else term, *choices]
    unread *= assignments(terms, dice & (term.support | kept.support) & ~both.support & ~shown[0].support)
    for row, ways in sorted(spread(both, shown, budget).items()):
        totals[row[1:]] += row[0] * ways * unread
    return terms.weighted((total, terms.all(map(terms.equals, choices, row))) for row, total in totals.items())


class _Run:
    def __init__(self, plan: FrontierPlan, budget: Budget, examples: bool = False) -> None:
        """With `examples`, the ways are not to be relied on."""
        self.examples = examples
        self.plan = plan
        self.steps = plan.steps()
        self.budget = budget
        largest = 4 * max(map(_largest, (*plan.terms, *plan.shown)), default=1) + 4
        if largest >= 2**63:
            raise Unfinished("the numbers are too large to count with")
        self.type = np.min_scalar_type(-largest).type

    def whole(self, most_portions: int) -> Counter[tuple[int, ...]]:
        found: Counter[tuple[int, ...]] = Counter()
        for rows in self.portions(most_portions):
            shown = [np.broadcast_to(self._value(rows, term), len(rows.ways)).tolist() for term in self.plan.shown]
            for *values, ways in zip(*shown, rows.ways.tolist(), strict=True):
                found[tuple(values)] += ways
            if len(found) > MOST_ANSWERS:
                raise Unfinished(TOO_MANY)
        return found

    def portions(self, most_portions: int, most_work: float = inf) -> Iterator[Rows]:
        """The rows that are left after the last step."""
        waiting = [(Rows({}, np.ones(1, np.int64)), 0, 1)]
        while waiting:
            rows, at, portions = waiting.pop()
            length = len(rows.ways)
            if not length:
                continue
            if at == len(self.steps):
                yield rows
                continue
            step = self.steps[at]
            width = len(rows.columns) + len(rows.example) + len(step.work)
            room = min(MOST_ROWS, MOST_CELLS // width)
            room = room // size(step.variable) or int(size(step.variable) * (4 + len(step.work)) <= MOST_CELLS / 4)
            if length <= room:
                most_work -= length * size(step.variable) * width
                if most_work < 0:
                    raise Unfinished(TOO_MANY)
                waiting.append((self._after(rows, step, at), at + 1, portions))
            elif not room or portions >= most_portions:
                raise Unfinished(TOO_MANY)
            else:
                halves = (slice(length // 2), slice(length // 2, None))
                waiting += [(rows.taken(half), at, 2 * portions) for half in halves]

    def _value(self, rows: Rows, term: Term) -> Column:
        return self.type(term.low) if term.is_const else rows.columns[term]

    def _after(self, before: Rows, step: Stage, at: int) -> Rows:
        faces = np.arange(step.variable.low, step.variable.high + 1, dtype=self.type)
        if before.ways.dtype != object and int(before.ways.max()) * len(before.ways) * len(faces) >= 2**63:
            before.ways = np.ones_like(before.ways) if self.examples else before.ways.astype(object)
        rows = before.changed(lambda column: column.repeat(len(faces)))
        rows.columns[step.variable] = np.tile(faces, len(before.ways))
        if self.examples:
            narrow = np.min_scalar_type(-1 - _largest(step.variable))
            rows.example[step.variable] = rows.columns[step.variable].astype(narrow)
        kept = np.ones(len(rows.ways), bool)
        for term, positions in step.work:
            self.budget.spend(20 + len(kept) / 100)
            if is_connection(term):
                self._connect(rows, term, positions, at)
            elif gathers(term):
                self._gather(rows, term, positions, at, kept)
            elif term.parts:
                rows.columns[term] = self._worked_out(term, [self._value(rows, part) for part in term.parts])
            if term in self.plan.demands and self.plan.known_at[term] == at:
                kept &= rows.columns[term] != 0
                if (left := np.count_nonzero(kept)) < len(kept) / 2 and term is not step.work[-1][0]:
                    rows, kept = rows.taken(np.flatnonzero(kept)), np.ones(left, bool)
        for term in step.forget:
            del rows.columns[term]
        rows = rows if kept.all() else rows.taken(np.flatnonzero(kept))
        lost = step.forget and not rows.columns.keys() >= {*before.columns, step.variable}
        return rows.merged() if lost and len(rows.ways) else rows

    def _gather(self, rows: Rows, term: Term, positions: list[int], at: int, kept: Column) -> None:
        """Until all of its parts are known, a term's column holds what those so far come to."""
        parts = [self._value(rows, term.parts[position]) for position in positions]
        if term.op is not Op.SUM:
            rows.columns[term] = self._worked_out(term, [*parts, rows.columns.get(term, parts[0])])
            return
        weights, constant = term.data
        total = rows.columns.get(term, self.type(constant))
        for position, part in zip(positions, parts, strict=True):
            total = total + (part if weights[position] == 1 else self.type(weights[position]) * part)
        to_come = [
            sorted((weight * part.low, weight * part.high))
            for weight, part in zip(weights, term.parts, strict=True)
            if self.plan.known_at[part] > at
        ]
        least, most = sum(low for low, _ in to_come), sum(high for _, high in to_come)
        low, high = self.plan.allowed(term)
        if low > term.low:
            kept &= total >= low - most
        if high < term.high:
            kept &= total <= high - least
        if to_come and (limits := self.plan.told_apart(term)):
            total = np.clip(total, self.type(limits[0] - most), self.type(limits[1] - least))
        rows.columns[term] = total

    def _connect(self, rows: Rows, term: Term, positions: list[int], at: int) -> None:
        """Each part with a neighbour still to come has a column that names its group, or holds 0.

        Until the end, the term's own column counts the groups that can grow no further, up to two.
        """
        open_ = [name[1] for name in rows.columns if isinstance(name, tuple) and name[0] is term]
        groups = {position: rows.columns.pop((term, position)) for position in open_}
        closed = rows.columns.get(term, np.zeros(len(rows.ways), self.type))
        for position in positions:
            chosen = np.broadcast_to(self._value(rows, term.parts[position]) != 0, len(closed))
            name = self.type(len(groups) + 1)
            for joined in [groups[other] * chosen for other in term.data.links[position] if other in groups]:
                groups = {n: np.where((each == joined) & (joined != 0), name, each) for n, each in groups.items()}
            groups[position] = chosen * name
        for position in list(groups):
            if all(self.plan.known_at.get(term.parts[other], 0) <= at for other in term.data.links[position]):
                leaving = groups.pop(position)
                closed = closed + reduce(np.logical_and, (each != leaving for each in groups.values()), leaving != 0)
        closed = np.minimum(closed + (closed > 0) * reduce(np.logical_or, groups.values(), np.False_), 2)
        for position, group in groups.items():  # named for its first part, so that like rows merge
            first = np.zeros(len(closed), self.type)
            for name, other in reversed(list(enumerate(groups.values(), 1))):
                first[other == group] = name
            rows.columns[term, position] = first * ((group != 0) & (closed < 2))
        rows.columns[term] = (closed < 2 if self.plan.known_at[term] == at else closed).astype(self.type)

    def _worked_out(self, term: Term, parts: list[Column]) -> Column:
        return np.asarray(operation(term, parts, self.type), self.type)


def _largest(term: Term) -> int:
    """A bound on every number that is met while the term is worked out."""
    sizes = [max(-each.low, each.high) for each in (term, *term.parts)]
    if term.op is Op.SUM:
        weights, constant = term.data
        return int(abs(constant) + sum(abs(weight) * size for weight, size in zip(weights, sizes[1:], strict=True)))
    return max(len(term.parts), *sizes)
