"""Answers for a rulebook with no play, where each set-up is one situation, by solving rather than listing."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from ....model.expressions import Expr
from ....model.limits import OUT_OF_TIME, Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Number, Value, tidy
from ....model.witness import Line
from ...answers import Bounded, Example, Proved, SolverName
from ...portfolio import Portfolio, Search
from ...terms.context import Context
from ...terms.ratios import Ratio
from ...terms.setups import Setups
from ...terms.term import Assignment, Term, evaluate, evaluate_all
from ...terms.valuation import probes
from ..counting.components import ComponentCounter, by_cases_or_frontier, size, tells_its_variable
from .optimum import highest, plainest
from .over_regions import found_over_regions
from .rivals import SOLVING, Best, Rivals, Solve, Whole
from .solvers import GAVE_UP, Solvers, cases

T = TypeVar("T")
COUNTING = "counting"
MOST_VALUES = 100_000
TOO_MANY_VALUES = f"there are more than the limit of {MOST_VALUES:,} values to list"
SOME_VALUES, SOME_CASES = 8, 5000  # with more of both, the frontier is tried, which finds all values at once
LITTLE_WORK = 30_000  # for all the second opinions on one rulebook: far less than importing CP-SAT


def has_play(rulebook: Rulebook) -> bool:
    return bool(rulebook.actions or rulebook.triggers or rulebook.afterwards)


class Static:
    """A `Situations`. With `tidy` off, examples come as the solver finds them, which is quicker."""

    def __init__(self, rulebook: Rulebook, solver: SolverName, budget: Budget, tidy: bool = True) -> None:
        self.context = Context(rulebook, budget)
        self.terms = self.context.terms
        self.setups = Setups(self.context)
        self.solver = solver
        self.tidy = tidy
        self.solvers = Solvers(self.terms, solver, self.setups.started)
        self._open: dict[Hashable, Portfolio[Any]] = {}
        self._whole = Whole(rulebook)
        self._rivals: dict[Hashable, Rivals] = {}
        self._trials: ComponentCounter | None = None

    def reread(self, rulebook: Rulebook) -> "Static":
        """For the same rulebook under other readings that leave its set-ups as they are. The two share their work."""
        twin = copy(self)
        twin.setups = self.setups.reread(rulebook.reading_values)
        twin._whole, twin._rivals = Whole(rulebook), {}
        return twin

    def value(self, expr: Expr, budget: Budget) -> Ratio:
        self.context.budget = budget
        return self.setups.lowering.lower(expr, {})[0]

    def truth(self, expr: Expr, budget: Budget) -> Term:
        return self.terms.truth(self.value(expr, budget).top)

    def read_by(self, exprs: Sequence[Expr], budget: Budget) -> set[str]:
        """The choices and dice that the expressions or the rules still read, once all that is fixed is worked out."""
        self.context.budget = budget
        if any(fault.high for fault in self.setups.faults.values()):
            return {name for name, _ in self.setups.variables}
        mask = self.setups.started.support
        for expr in exprs:
            value, trouble = self.setups.lowering.lower(expr, {})
            mask |= value.top.support | value.bottom.support | trouble.happens.support
        return {name for (name, _), (variable, _) in self.setups.variables.items() if variable.support & mask}

    def example(self, solvers: Solvers, conditions: Sequence[Term], found: Assignment, budget: Budget) -> Example:
        return Example(Line(self.setups.setup(plainest(solvers, conditions, found, budget) if self.tidy else found)))

    def _with_rivals(
        self, subject: Expr | None, given: Expr, highest: bool, solve: Solve, budget: Budget
    ) -> Proved[Best]:
        if self.solver != "auto":
            return solve(None, budget)
        key = subject, given, highest
        answer = self._rivals.setdefault(key, Rivals(self._whole, subject, given, highest, solve)).run(budget)
        del self._rivals[key]
        return answer

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        found = self._with_rivals(None, condition, True, lambda _, until: self._solved(condition, until), budget)
        return Proved(found.value[1] if found.value else None, found.method, found.engines)

    def _solved(self, condition: Expr, budget: Budget) -> Proved[Best]:
        wanted = [self.truth(condition, budget)]
        if self.solver == "auto" and wanted[0] is self.terms.false:  # which spares loading a solver
            return Proved(None, SOLVING, ("simplifier",))
        optimum = found_over_regions(self.solvers, wanted[0], budget)
        found = optimum.best if optimum else self.solvers.solve(wanted, budget)
        engines = ("region" if optimum else self.solvers.name,)
        return Proved(
            None if found is None else (0, self.example(self.solvers, wanted, found, budget)), SOLVING, engines
        )

    def can_hold(self, condition: Expr, budget: Budget) -> bool:
        """By trying values, with no solver. It soon gives up, so it is for second opinions."""
        constraint = self.terms.all((self.setups.started, self.truth(condition, budget)))
        self._trials = self._trials or ComponentCounter(self.terms, 0, budget, most_work=LITTLE_WORK)
        self._trials.budget = budget
        try:
            return bool(self._trials.count(constraint, 0))
        except RecursionError:
            raise Unfinished("too many choices depend on one another") from None

    def impossible(self, conditions: Sequence[Expr], budget: Budget) -> list[Expr]:
        """Those of many conditions that hold in no situation."""
        pending = {condition: self.truth(condition, budget) for condition in conditions}
        settled = len(pending)
        found: Assignment | None = {}
        while pending and settled > 2:  # one assignment often meets many of them
            found = self.solvers.solve([self.terms.any(pending.values())], budget)
            if found is None:
                return list(pending)
            held = evaluate_all(list(pending.values()), found)
            pending = {key: term for (key, term), holds in zip(pending.items(), held, strict=True) if not holds}
            settled = sum(held)

        def is_possible(term: Term) -> bool:
            budget.spend()
            near = (evaluate(self.setups.started, {**(found or {}), **case}) for case in islice(probes(term), 1))
            return any(near) or self.solvers.clash([term], budget) is None

        return [key for key, term in pending.items() if not is_possible(term)]

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        def solve(hint: Example | None, budget: Budget) -> Proved[Best]:
            start = self.setups.assignment(hint.line.setup) if hint else None
            return self.optimum_of(self.value(subject, budget), self.truth(given, budget), highest, budget, start)

        return self._with_rivals(subject, given, highest, solve, budget)

    def optimum_of(
        self, value: Ratio, given: Term, upward: bool, budget: Budget, start: Assignment | None = None
    ) -> Proved[tuple[Number, Example] | None]:
        sign, ratios = 1 if upward else -1, self.context.coding.ratios
        optimum = highest(self.solvers, ratios.weighted([sign], [value]), [given], budget, start)
        best = None
        if optimum.best is not None:
            number = value.at(optimum.best)
            best = number, Example(Line(self.setups.setup(optimum.best)))
            if optimum.proved and optimum.engine == "z3":  # a hard optimum is not worth finding twice
                level = [given, ratios.compare("==", value, ratios.const(number))]
                best = number, self.example(self.solvers, level, optimum.best, budget)
        if not optimum.proved:
            raise Bounded(GAVE_UP if budget.left else OUT_OF_TIME, best, sign * optimum.bound)
        return Proved(best, SOLVING, (optimum.engine,))

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        value, kept = self.value(subject, budget), self.truth(given, budget)
        decoded = partial(self.context.coding.decoded, kind=subject.type.kind)

        def counted(budget: Budget) -> Proved[set[Value]]:
            return Proved(set(map(decoded, self._all_values(value, kept, budget))), COUNTING, ("counter",))

        def solved(budget: Budget) -> Proved[set[Value]]:
            found = {decoded(row[0]) for row in self.distinct([value], kept, budget)}
            return Proved(found, SOLVING, (self.solvers.name,))

        is_wide = self.solver == "auto" and size(value.top) > SOME_VALUES and cases(value.top, kept) > SOME_CASES
        return self._either(("values", value, kept), counted if is_wide else None, solved, budget)

    def _either(
        self, key: Hashable, counted: Callable[[Budget], T] | None, solved: Callable[[Budget], T], budget: Budget
    ) -> T:
        """The counter finds all values at once, where a solver finds one at a time."""
        if counted is None:
            return solved(budget)
        turn = budget.tuning.solver_turn
        searches = Search("counter", counted, turn, 3, budget.tuning.counter_head_start), Search("solver", solved, turn)
        portfolio: Portfolio[T] = self._open.setdefault(key, Portfolio(searches))
        answer = portfolio.first(budget)
        del self._open[key]
        return answer

    def _all_values(self, value: Ratio, kept: Term, budget: Budget) -> set[Number]:
        from ..counting.frontier_dp import MOST_PORTIONS, spread

        constraint = self.terms.all((self.setups.started, kept))
        rows = spread(constraint, value, budget, MOST_PORTIONS if cases(constraint, *value) < 2**32 else 1)
        if len(rows) > MOST_VALUES:
            raise Unfinished(TOO_MANY_VALUES)
        return {tidy(Fraction(top, bottom)) for top, bottom in rows}

    def distinct(self, values: Sequence[Ratio], given: Term, budget: Budget) -> Iterator[tuple[Number, ...]]:
        """Each combination of values once. Only the designer's own values are blocked, never a helper variable."""
        terms, ratios = self.terms, self.context.coding.ratios
        solvers = Solvers(terms, self.solver, self.setups.started, given)
        for _ in range(MOST_VALUES):
            found = solvers.solve([], budget)
            self.solvers.name = solvers.name
            if found is None:
                return
            row = tuple(value.at(found) for value in values)
            yield row
            differing = (ratios.compare("!=", value, ratios.const(n)) for value, n in zip(values, row, strict=True))
            solvers.require(terms.any(differing))
        raise Unfinished(TOO_MANY_VALUES)

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        holds = self.truth(condition, budget)
        values = None if over is None else [self.value(each, budget) for each in over]
        if values is None:
            return self._tally(holds, [variable for variable, _ in self.setups.variables.values()], budget)

        def solved(budget: Budget) -> Proved[int]:
            return Proved(sum(1 for _ in self.distinct(values, holds, budget)), SOLVING, (self.solvers.name,))

        counted = partial(self._tally, holds, [value.top for value in values])
        is_whole = all(value.bottom.is_const for value in values)
        return self._either(("count", holds, *values), counted if is_whole else None, solved, budget)

    def _tally(self, holds: Term, counted: Sequence[Term], budget: Budget) -> Proved[int]:
        terms, mask, constraints = self.terms, 0, [self.setups.started, holds]
        for term in dict.fromkeys(counted):
            if not (term.is_const or tells_its_variable(term)):
                name = terms.variable("counted", term.low, term.high)
                constraints.append(terms.same(name, term))
                term = name
            mask |= term.support

        def by_frontier(until: Budget) -> int:
            from ..counting.frontier_dp import count_distinct

            return count_distinct(terms, terms.all((self.setups.started, holds)), counted, until)

        tally = ComponentCounter(terms, mask, budget)
        try:
            count = by_cases_or_frontier(tally, lambda: tally.count(terms.all(constraints), mask), by_frontier)
            return Proved(count, COUNTING, ("counter",))
        except RecursionError:
            raise Unfinished("too many choices depend on one another to count") from None

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        solvers = Solvers(self.terms, self.solver)
        for fault, condition in self.setups.faults.items():
            if condition.high and (found := solvers.solve([condition], budget)) is not None:
                yield fault, self.example(solvers, [condition], found, budget)
