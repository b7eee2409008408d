"""Induction with BMC, which adds that an example is the shortest, and how deep an unfinished search came."""

from functools import cached_property, partial

from ....model.expressions import Cause
from ....model.limits import Budget, Unfinished
from ....model.undefined import Fault
from ....model.witness import Line
from ...answers import Example, SolverName
from ...portfolio import Portfolio, Search
from ...terms.term import Assignment, Term
from ...terms.valuation import Valuation
from .bmc import Bmc
from .pdr import Arrival
from .reach import Reach

TIDYING_TERMS = 5_000  # how much is written out only to make an example shorter


class WithBmc:
    def __init__(self, reach: Reach, solver: SolverName) -> None:
        self.reach = reach
        self.solver = solver
        self._cleared: dict[Term, int] = {}  # no line of fewer moves than this reaches the goal
        self._open: dict[Term, Portfolio[Arrival | None]] = {}
        self._tidied = 0.0  # work, for all examples together

    @cached_property
    def bmc(self) -> Bmc:
        return Bmc(self.reach.system, "cpsat" if self.solver == "cpsat" else "z3")

    def to(self, goal: Term, budget: Budget) -> Arrival | None:
        if goal not in self._open:
            turn, ahead = budget.tuning.induction_turn, budget.tuning.induction_head_start
            induction = Search("induction", partial(self.reach.to, goal), turn, 4, ahead)
            bmc = Search[Arrival | None]("bmc", partial(self._deepened, goal), turn)
            self._open[goal] = Portfolio([induction, bmc])
        try:
            arrival = self._open[goal].first(budget)
        except Unfinished as stop:
            raise Unfinished(stop.reason, depth=self._cleared[goal] - 1 if goal in self._cleared else None) from None
        del self._open[goal]
        return arrival

    def _deepened(self, goal: Term, budget: Budget) -> Arrival:
        while (found := self._next(goal, budget)) is None:
            pass
        arrival = self._arrival(goal, *found)
        self.reach.sampler.keep(arrival.visit)
        return arrival

    def _next(self, goal: Term, budget: Budget) -> tuple[Line, Assignment] | None:
        budget.spend()
        moves = self._cleared.get(goal, 0)
        found = self.bmc.line_to(goal, moves, budget)
        if found is None:
            self._cleared[goal] = moves + 1
        return found

    def _arrival(self, goal: Term, line: Line, inputs: Assignment) -> Arrival:
        player = self.reach.player
        passed = player.settling(player.replayed(line))
        return Arrival(next(at for at in passed if Valuation.of({**inputs, **player.numbers(at)})[goal]), inputs)

    def _shorter(self, goal: Term, moves: int, budget: Budget) -> tuple[Arrival | None, bool]:
        """The shortest way to the goal if it takes fewer moves, and whether that much is known."""
        before, tidying = budget.spent, budget.tuning.tidying
        result: tuple[Arrival | None, bool] = None, False
        with budget.allowance(min(2 * tidying, 3 * tidying - self._tidied)):
            is_cheap = self.solver != "auto" or self.bmc.size * (moves - 1) <= TIDYING_TERMS
            found = None
            while is_cheap and found is None and self._cleared.get(goal, 0) < moves:
                found = self._next(goal, budget)
            result = found and self._arrival(goal, *found), bool(found) or self._cleared.get(goal, 0) >= moves
        self._tidied += budget.spent - before
        return result

    def shortest(self, line: Line, goal: Term, budget: Budget) -> Example:
        arrival, sure = self._shorter(goal, len(line.moves), budget)
        return Example(arrival.visit.line if arrival else line, sure)

    def shortest_fault(self, line: Line, fault: Fault, budget: Budget) -> Example:
        if fault.hazard.cause is Cause.LOOP:
            return Example(line, not line.moves)
        goal = self.reach.system.faults[fault]
        arrival, sure = self._shorter(goal, len(line.moves) - (fault.section == "actions"), budget)
        return Example(self.reach.player.line_into(fault, arrival.visit, arrival.inputs) if arrival else line, sure)
