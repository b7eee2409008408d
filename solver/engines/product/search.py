"""Equivalence checking: simulation, listing and induction look for the point at which a product game parts."""

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING

from ....model.expressions import Defined
from ....model.limits import Budget, Unfinished
from ....model.source import InternalError
from ....model.witness import Line
from ...answers import PLAYING, Proved, SolverName
from ...portfolio import Search
from ...terms.term import Term
from ..explicit.audit import Audit
from ..explicit.listing import Listing
from ..explicit.shrinking import faulting, shrunk
from ..explicit.simulator import Simulator
from .game import PARTED, Product, ProductGame
from .pair import Lead, Measure, Pair
from .terms import Guest, Partings, host_for_play

if TYPE_CHECKING:
    from ..symbolic.search import Symbolic

Answer = Proved[Lead | None]
FEW_MEASURES = 8  # that the referee works out again


class Equivalence:
    """Each search gives a line that tells the versions apart, or proves that none does."""

    def __init__(self, pair: Pair, measures: Sequence[Measure], solver: SolverName) -> None:
        self.pair, self.measures, self.solver = pair, measures, solver
        self.setups_agree = pair.setups_alike  # or a solver has since proved it
        self._product = product = Product(pair, measures)
        self._graph = Listing(pair.books[0], games=product, extra=300 + 8 * product.widths[1])
        self._other_starts = Listing(pair.books[1], games=Product(Pair(*reversed(pair.books)), ()))
        self._simulator = Simulator(pair.books[0], product)
        self._symbolic: Symbolic | None = None
        self._goals: list[Term] | None = None
        self._doubtful = False

    def searches(self, budget: Budget) -> list[Search[Answer]]:
        tuning = budget.tuning
        return [
            Search("simulation", self._simulated, tuning.engine_turn, head_start=1),
            Search("listing", self._listed, tuning.engine_turn, head_start=tuning.question_turn),
            Search("induction", self._by_induction, tuning.induction_turn),
        ]

    def _lead(self, line: Line, budget: Budget, *, shortest: bool = False) -> Answer:
        """The versions part with the line's last move, or at its start if it has none."""
        game = ProductGame(self._product, line.setup, budget)
        with budget.turn(inf):
            moves = game.parting(line.moves[:-1])
            if moves and not shortest:
                moves = game.parting(shrunk(game, moves, faulting(PARTED), budget).moves[:-1])
        if moves is None:
            raise InternalError("Played again, the two versions do not part where they did.")
        return Proved(Lead(Line(line.setup, tuple(moves)), 0, shortest or not moves), PLAYING, ("executor",))

    def _simulated(self, budget: Budget) -> Answer:
        while PARTED not in self._simulator.faults:
            self._simulator.play(budget)
        found = self._lead(self._simulator.faults[PARTED], budget)
        with budget.allowance(budget.tuning.tidying):  # listing gives the shortest line, if it soon can
            found = self._listed(budget)
            if found.value is None:
                raise InternalError("Listing rules out a difference that the executor has reached.")
        return found

    def _listed(self, budget: Budget) -> Answer:
        graph, others = self._graph, self._other_starts
        while not (self.setups_agree or others.has_starts or PARTED in others.faults):
            others.grow(budget)
        if PARTED in others.faults:
            return Proved(Lead(others.faults[PARTED], 1), PLAYING, ("executor",))
        while not (graph.complete or PARTED in graph.faults):
            graph.grow(budget)
        if PARTED in graph.faults:
            return self._lead(graph.faults[PARTED], budget, shortest=True)
        method = f"playing both versions in step through all {len(graph.states):,} situations"
        return Proved(None, method, ("executor",), min(self._audited(side, budget) for side in (0, 1)))

    def _audited(self, side: int, budget: Budget) -> int:
        audit = Audit(self._graph, self.pair.books[side], lambda game, state: game.side(side, state))
        audit.run(budget)
        for expr in (each.exprs[side] for each in self.measures[:FEW_MEASURES]):
            audit.confirm(Defined(expr), [expr], budget)
        return len(audit.sample)

    def _by_induction(self, budget: Budget) -> Answer:
        from ..symbolic.search import INDUCTION, Symbolic  # it imports Z3 and NumPy

        if not self.setups_agree:
            budget.pause()
        pair, host = self.pair, host_for_play(self.pair)
        self._symbolic = self._symbolic or Symbolic(pair.books[host], self.solver)
        reach = self._symbolic.reach(budget)
        if self._goals is None:
            guest = Guest(pair, host, reach.system.setups)
            self._goals = [guest.starts_otherwise(), *Partings(guest, reach.system).each(self.measures)]
        while self._goals:
            if (arrival := reach.to(self._goals[0], budget)) is not None:
                line = arrival.visit.line
                setup = pair.carried(line.setup, 0)
                if (moves := ProductGame(self._product, setup, budget).parting(line.moves)) is not None:
                    return self._lead(Line(setup, tuple(moves)), budget, shortest=not line.moves)
                self._doubtful = True
            del self._goals[0]
        if self._doubtful:
            raise Unfinished("the versions take different steps, and it is not proved that these come to the same")
        return Proved(None, INDUCTION, ("z3",))
