"""What unrolling adds to induction: that an example is the shortest, and how deep a search came that did not finish."""

from functools import cached_property

from ....model.expressions import Cause
from ....model.limits import Budget, Unfinished
from ....model.undefined import Fault
from ....model.witness import Line
from ...answers import Example, SolverName
from ...terms.term import Assignment, Term
from ...terms.valuation import Valuation
from .bmc import Bmc
from .pdr import Arrival
from .reach import Reach

TIDYING_TERMS = 5_000  # how much is written out only to make an example shorter
TIDYING = 2.0  # seconds for one example
TIDYING_IN_ALL = 3.0
INDUCTION_FIRST = 0.8  # of the time


class Shallow:
    def __init__(self, reach: Reach, solver: SolverName) -> None:
        self.reach = reach
        self.solver = solver
        self._cleared: dict[Term, int] = {}  # no line of fewer moves than this reaches the goal
        self._spare = TIDYING_IN_ALL

    @cached_property
    def bmc(self) -> Bmc:
        return Bmc(self.reach.system, "cpsat" if self.solver == "cpsat" else "z3")

    def to(self, goal: Term, budget: Budget) -> Arrival | None:
        """`Reach.to`, with the last of the time spent on unrolling."""
        context = self.reach.system.context
        try:
            context.budget = budget.share(INDUCTION_FIRST)
            return self.reach.to(goal, context.budget)
        except Unfinished as unfinished:
            reason = unfinished.reason
        finally:
            context.budget = budget
        try:
            while (found := self._next(goal, budget)) is None:
                pass
        except Unfinished:
            raise Unfinished(reason, depth=self._cleared[goal] - 1 if goal in self._cleared else None) from None
        arrival = self._arrival(goal, *found)
        self.reach.roaming.keep(arrival.visit)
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
        context, turn = self.reach.system.context, budget.share(0.5, at_most=min(TIDYING, self._spare))
        seconds = turn.left
        try:
            context.budget = turn
            while self._cleared.get(goal, 0) < moves:
                if self.solver == "auto" and self.bmc.size * (moves - 1) > TIDYING_TERMS:
                    return None, False
                if (found := self._next(goal, turn)) is not None:
                    return self._arrival(goal, *found), True
            return None, True
        except Unfinished:
            return None, False
        finally:
            context.budget = budget
            self._spare -= seconds - turn.left

    def shortest(self, line: Line, goal: Term, budget: Budget) -> Example:
        arrival, sure = self._shorter(goal, len(line.moves), budget)
        return Example(arrival.visit.line if arrival else line, sure)

    def shortest_fault(self, line: Line, fault: Fault, budget: Budget) -> Example:
        if fault.hazard.cause is Cause.LOOP:
            return Example(line, not line.moves)
        goal = self.reach.system.faults[fault]
        arrival, sure = self._shorter(goal, len(line.moves) - (fault.section == "actions"), budget)
        return Example(self.reach.player.line_into(fault, arrival.visit, arrival.inputs) if arrival else line, sure)
