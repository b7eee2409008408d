"""Listing, random play and induction take turns on two versions of a game, each turn twice as long as the last."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ....model.limits import Budget, Unfinished
from ...answers import SolverName
from ...terms.term import Term
from .lockstep import Lead, Lockstep
from .terms import Guest, Partings, host_for_play

if TYPE_CHECKING:
    from ..symbolic.reach import Reach

FIRST_TURN = 1.0  # seconds


class _Stepping:
    def __init__(self, search: Iterator[Lead | None]) -> None:
        self._search = search

    def run(self, turn: Budget) -> Lead | bool:
        """A lead, or whether the search has come to its end. Raises Unfinished if it cannot go on."""
        for lead in self._search:
            if lead is not None or not turn.left:
                return lead or False
        return True


class _Induction:
    """Shows that play never reaches a point at which the versions part."""

    def __init__(self, lockstep: Lockstep, solver: SolverName) -> None:
        self._lockstep = lockstep
        self._solver = solver
        self._work: tuple[Reach, list[Term]] | None = None
        self._doubtful = False

    def run(self, turn: Budget) -> Lead | bool:
        lockstep, host = self._lockstep, host_for_play(self._lockstep.pair)
        try:
            reach, goals = self._work = self._work or self._written_out(host, turn)
            reach.system.context.budget = turn
            while goals:
                if (arrival := reach.to(goals[0], turn)) is not None:
                    if lead := lockstep.near(arrival.visit.line, host):
                        return lockstep.shortened(lead)
                    self._doubtful = True
                del goals[0]
        except Unfinished:
            if turn.seconds_left > 0.1:
                raise
            return False
        if self._doubtful:
            raise Unfinished("the versions take different steps, and it is not proved that these come to the same")
        return True

    def _written_out(self, host: int, turn: Budget) -> tuple["Reach", list[Term]]:
        from ..symbolic.search import Symbolic

        pair = self._lockstep.pair
        reach = Symbolic(pair.books[host], self._solver).reach(turn)
        guest = Guest(pair, host, reach.system.setups)
        return reach, [guest.starts_otherwise(), *Partings(guest, reach.system).each(self._lockstep.measures)]


def first_parting(
    lockstep: Lockstep, setups_agree: bool, solver: SolverName, budget: Budget
) -> tuple[Lead | None, str]:
    """A line that tells the versions apart, or else how it is proved that none does. Raises Unfinished."""
    listing, walking = _Stepping(lockstep.listing(setups_agree)), _Stepping(lockstep.walking())
    methods: list[_Stepping | _Induction] = [listing, walking, *[_Induction(lockstep, solver)] * setups_agree]
    seconds, reason = FIRST_TURN, ""
    while methods:
        for method in list(methods):
            try:
                result = method.run(budget.share(0.5, at_most=seconds) if budget.seconds_left > 1 else budget)
            except Unfinished as unfinished:
                reason, result = unfinished.reason, False
                methods.remove(method)
            if isinstance(result, Lead):
                return result, ""
            if result and method is listing:
                return None, f"playing both versions in step through all {lockstep.listed:,} situations"
            if result and method is not walking:
                return None, "induction over every line of play"
            if result:
                methods.remove(method)
            budget.spend()
        seconds *= 2
    raise Unfinished(reason)
