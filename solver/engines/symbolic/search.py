"""Every question over play, put as goals that play does or does not reach."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from ....executor.game import Game, State
from ....model.expressions import AtStart, Cause, Comparison, Ever, Expr
from ....model.limits import Budget, Unfinished
from ....model.monitors import memory_of
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Number, Value, tidy
from ....model.witness import Line
from ...answers import PLAYING, Bounded, Example, Proved, Race, SolverName
from ...backends.z3_incremental import Translation
from ...portfolio import Once, Portfolio, Search
from ...terms.ratios import Ratio
from ...terms.steps import Transition
from ...terms.term import Term
from ..explicit.shrinking import Goal, faulting, is_stuck, meeting, shrunk
from ..explicit.simulator import Visit
from .linear_ranking import LinearRanking
from .nearness import nearest_to
from .parametric import Parametric
from .pdr import Arrival
from .player import Player
from .races import Races
from .ranking import RankingProof, cycling_triggers, stuck_point, trigger_cycle
from .reach import FIRST_MOVES, LIGHTLY, Reach
from .transition_system import TransitionSystem
from .with_bmc import WithBmc

T = TypeVar("T")
INDUCTION = "induction over every line of play"
MOST_VALUES = 3000
MOST_ROWS = 300  # of several values at once


class Symbolic:
    """An `Engine`. With `tidy` off, examples come as they are found."""

    def __init__(self, rulebook: Rulebook, solver: SolverName = "auto", tidy: bool = True) -> None:
        self.rulebook = rulebook
        self.solver = solver
        self.tidy = tidy
        self._reach: Reach | None = None
        self._system = Once(partial(TransitionSystem, rulebook))
        self._combinations: dict[tuple[str, ...], Parametric] = {}
        self._endings: Portfolio[Visit | None] | None = None
        self._faults: dict[Fault, Example] = {}

    def reach(self, budget: Budget) -> Reach:
        if self._reach is None:
            system = self._system.get(budget)
            self._reach = Reach(Player(system), Translation(system.terms))
        self._reach.system.context.budget = budget
        return self._reach

    @cached_property
    def _with_bmc(self) -> WithBmc:
        assert self._reach is not None
        return WithBmc(self._reach, self.solver)

    def _to(self, goal: Term, budget: Budget) -> Arrival | None:
        return self._with_bmc.to(goal, budget)

    def _example(self, line: Line, goal: Goal, term: Term, budget: Budget) -> Example:
        """As short as can be managed. The goal and the term say the same."""
        if line.moves and self.tidy:
            game = self.reach(budget).player.game(line.setup)
            line = shrunk(game, line.moves, goal, budget)
            return self._with_bmc.shortest(line, term, budget)
        return Example(line, shortest=not line.moves)

    def _proved(self, value: T) -> Proved[T]:
        return Proved(value, INDUCTION, ("z3",))

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        goal = self.reach(budget).system.holds(condition)
        if (arrival := self._to(goal, budget)) is None:
            return self._proved(None)
        return Proved(self._example(arrival.visit.line, meeting(condition), goal, budget), PLAYING, ("executor",))

    def reaching(self, condition: Expr, names: Sequence[str], hints: Sequence[Line], budget: Budget) -> int:
        """A bit for each combination of these unkeyed choices, in the order of their domains, under which some
        situation meets the condition. The hints are lines to try first."""
        reach = self.reach(budget)
        if (key := tuple(names)) not in self._combinations:
            self._combinations[key] = Parametric(reach, names, budget)
        return self._combinations[key].reaching(condition, hints, budget)

    def never_moves(self, subject: Expr, sign: int, budget: Budget) -> bool:
        """Whether it is proved that no step moves a whole number up, or with a `sign` of -1 down."""
        reach = self.reach(budget)
        system, terms = reach.system, reach.terms
        if any(isinstance(node, Ever | AtStart) for node in self.rulebook.reach(subject)):
            return False
        number, bottom = system.value(subject)

        def moves(step: Transition) -> Term:
            change = terms.minus(terms.substitute([number], step.effects)[0], number)
            return terms.all((step.enabled, terms.at_least(terms.scaled(change, sign), 1)))

        return bottom.is_const and reach.invariants.exclude(system.when_any(system.steps, moves), budget)

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        reach, sign = self.reach(budget), 1 if highest else -1
        system, terms, ratios = reach.system, reach.terms, reach.system.coding.ratios
        kept, value = system.holds(given), ratios.weighted([sign], [system.value(subject)])
        best: tuple[Number, Visit] | None = None

        def beyond(number: Number, op: Comparison = ">") -> Term:
            return terms.all((kept, ratios.compare(op, value, ratios.const(number))))

        def result(number: Number, visit: Visit, tidy: bool = True) -> tuple[Number, Example]:
            def holds(game: Game, state: State | Fault) -> object:
                if isinstance(state, Fault) or not game.value(given, state):
                    return False
                return game.value(subject, state) == sign * number

            if not tidy:  # it may be outdone in the next turn
                return sign * number, Example(shrunk(visit.game, visit.line.moves, holds, budget, LIGHTLY), False)
            return sign * number, self._example(visit.line, holds, beyond(number, "=="), budget)

        try:
            if self._to(kept, budget) is None:
                return self._proved(None)
            if value.is_whole:
                reach.pursue(terms.all((kept, terms.at_least(value.top, value.top.high))), budget)
            while True:
                rows = _rows(reach, [value], kept)
                (number,) = max(rows)
                climbing, best = best is None or number > best[0], (number, rows[number,])
                if climbing and not reach.invariants.exclude(beyond(number), budget):
                    reach.sampler.roam(FIRST_MOVES // 5, budget, nearest_to(beyond(number), reach.samples)[1])
                elif self._to(beyond(number), budget) is None:
                    return self._proved(result(*best))
        except Unfinished as unfinished:
            bound = sign * tidy(Fraction(value.top.high, value.bottom.low)) if value.bottom.is_const else None
            raise Bounded(
                unfinished.reason, best and result(*best, tidy=False), bound, depth=unfinished.depth
            ) from None

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        system = self.reach(budget).system
        rows = self._distinct([system.value(subject)], system.holds(given), budget)
        return self._proved({system.coding.decoded(number, subject.type.kind) for (number,) in rows})

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        system = self.reach(budget).system
        memory = memory_of(self.rulebook)
        shown = [*system.setup, *(variable for (name, _), variable in system.cells.items() if name not in memory)]
        values = list(map(system.coding.ratios.whole, shown) if over is None else map(system.value, over))
        return self._proved(len(self._distinct(values, system.holds(condition), budget)))

    def _distinct(self, values: Sequence[Ratio], kept: Term, budget: Budget) -> list[tuple[Number, ...]]:
        reach = self.reach(budget)
        terms, ratios = reach.terms, reach.system.coding.ratios
        most = MOST_VALUES if len(values) == 1 else MOST_ROWS
        reach.look_around(budget)
        while len(rows := sorted(_rows(reach, values, kept))) <= most:
            if len(values) == 1 and values[0].is_whole:
                top = values[0].top
                runs = _runs([int(number) for (number,) in rows])
                known = [terms.all((terms.at_least(top, low), terms.at_most(top, high))) for low, high in runs]
            else:
                known = [
                    terms.all(
                        ratios.compare("==", value, ratios.const(n)) for value, n in zip(values, row, strict=True)
                    )
                    for row in rows
                ]
            if (arrival := self._to(terms.all((kept, terms.not_(terms.any(known)))), budget)) is None:
                return rows
            reach.sampler.roam(FIRST_MOVES // 10, budget, [arrival.visit])
        raise Unfinished(f"there are more than the limit of {most:,} values to list")

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        try:
            self._seek_faults(budget)
        except Unfinished:
            yield from list(self._faults.items())
            raise
        yield from list(self._faults.items())

    def _seek_faults(self, budget: Budget) -> None:
        reach = self.reach(budget)
        system, terms = reach.system, reach.terms
        for fault, condition in system.setups.faults.items():
            if fault not in self._faults and (model := reach.invariants.conceivable(condition, budget)):
                setup = system.setups.setup({variable: model[variable] for variable in system.setup})
                self._faults[fault] = Example(Line(setup))
        reach.look_around(budget)
        while True:
            for fault, line in list(reach.sampler.faults.items()):
                self._note(fault, line, budget)
            open = {fault: goal for fault, goal in system.faults.items() if fault not in self._faults}
            goal = next((goal for goal in open.values() if not reach.invariants.exclude(goal, budget)), terms.false)
            if goal is terms.false:
                break
            if (arrival := self._to(goal, budget)) is not None:
                fault = next(fault for fault in open if open[fault] is goal)
                self._note(fault, reach.player.line_into(fault, arrival.visit, arrival.inputs), budget)
        self._seek_circles(reach, budget)

    def _seek_circles(self, reach: Reach, budget: Budget) -> None:
        """One circle of triggers is enough, unless it is accepted and another might not be."""

        def circles() -> list[Fault]:
            return [fault for fault in self._faults if fault.hazard.cause is Cause.LOOP]

        if not circles() and (visit := trigger_cycle(reach, budget)) is not None:
            circle = visit.game.settle(visit.state)
            assert isinstance(circle, Fault)
            self._note(circle, visit.line, budget)
        if circles() and all(fault.hazard.known for fault in circles()):
            ids = {step.entry.id for step in cycling_triggers(reach, budget)}
            if len(ids) > 1 and not any(each.names_every_circle(ids) for each in self.rulebook.known):
                raise Unfinished("other triggers may fire for ever, besides those that are listed as known")

    def _note(self, fault: Fault, line: Line, budget: Budget) -> None:
        if fault not in self._faults and not line.moves:
            self._faults[fault] = Example(line)
        elif fault not in self._faults:
            if self.tidy:
                game = self.reach(budget).player.game(line.setup)
                line = shrunk(game, line.moves, faulting(fault), budget)
            self._faults[fault] = self._with_bmc.shortest_fault(line, fault, budget)

    def stuck(self, budget: Budget) -> Example | None:
        reach = self.reach(budget)
        system, terms = reach.system, reach.terms
        if (visit := stuck_point(reach, budget)) is None:
            return None

        if any(step.picks for step in system.actions):
            return Example(shrunk(visit.game, visit.line.moves, is_stuck, budget), False)
        goal = terms.all((system.playing, terms.not_(terms.any(step.offered for step in system.actions))))
        return self._example(visit.line, is_stuck, goal, budget)

    @cached_property
    def _ranking(self) -> RankingProof:
        assert self._reach is not None
        return RankingProof(self._reach)

    def endless(self, budget: Budget) -> Example | None:
        reach, tuning = self.reach(budget), budget.tuning
        self._endings = self._endings or Portfolio(
            (
                Search("lexicographic", self._ranking.trap, tuning.induction_turn, 1, tuning.before_linear_ranking),
                Search[Visit | None]("linear", LinearRanking(reach).prove, tuning.induction_turn),
            )
        )
        visit, self._endings = self._endings.first(budget), None
        return None if visit is None else Example(visit.line, shortest=not visit.moves)

    def is_trap(self, line: Line, budget: Budget) -> bool:
        visit = self.reach(budget).sampler.follow(line, budget)
        return visit is not None and self._ranking.is_trap(visit, budget)

    @cached_property
    def _races(self) -> Races:
        assert self._reach is not None
        return Races(self._reach)

    def races(self, budget: Budget) -> Iterator[Race]:
        self.reach(budget)
        try:
            self._races.search(budget)
        except Unfinished:
            yield from list(self._races.found.values())
            raise
        yield from list(self._races.found.values())

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        reach = self.reach(budget)
        system, sampler = reach.system, reach.sampler
        reach.look_around(budget)

        def unused(ids: Collection[str], steps: Sequence[Transition], used: set[str]) -> list[str]:
            for id in (id for id in ids if id not in used):
                if self._to(system.when_any([s for s in steps if s.entry.id == id], lambda s: s.legal), budget):
                    used.add(id)
            return [id for id in ids if id not in used]

        never_legal = unused(actions, system.actions, sampler.used_actions)
        return never_legal, unused(triggers, system.triggers, sampler.used_triggers)


def _rows(reach: Reach, values: Sequence[Ratio], kept: Term) -> dict[tuple[Number, ...], Visit]:
    """The values at the visited points that are kept, each with the point of fewest moves that shows them."""
    samples = reach.samples
    places = np.flatnonzero(samples.mask([kept]))
    columns = [column[places].tolist() for column in samples.values([term for value in values for term in value])]
    rows: dict[tuple[int, ...], Visit] = {}
    for at, *row in zip(places.tolist(), *columns, strict=True):
        if rows.setdefault(tuple(row), samples.visits[at]).moves > samples.visits[at].moves:
            rows[tuple(row)] = samples.visits[at]
    return {
        tuple(tidy(Fraction(top, bottom)) for top, bottom in zip(row[::2], row[1::2], strict=True)): visit
        for row, visit in rows.items()
    }


def _runs(numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    members = set(numbers)
    return zip((n for n in numbers if n - 1 not in members), (n for n in numbers if n + 1 not in members), strict=True)
