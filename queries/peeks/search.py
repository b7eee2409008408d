"""The search for the finding `peek`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

from ...model import expressions as e
from ...model.findings import Finding
from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.secrets import Seat
from ...model.undefined import Halted
from ...model.witness import Line
from ...solver.engines.peeks.self_composition import TwoStates, may_peek
from ...solver.engines.peeks.subsets import clash
from ...solver.engines.peeks.twins import Twins
from ...solver.engines.secrets.listing import SecretListing
from ...solver.engines.stochastic.openings import openings
from ...solver.engines.stochastic.unfolding import NoValue
from ...solver.portfolio import Portfolio, Search
from .finding import peek_finding

_RETRIES = 100  # games, in search of shorter lines
_UNDEFINED = "it can be undefined who sees what"


def seats_of(rulebook: Rulebook) -> list[Seat]:
    """A move with no `by` is the lone player's; or, beside others, that of the player whom a claim names."""
    movers = [action.by for action in rulebook.actions.values()]
    claims = (each for each in rulebook.claims.values() if each.scene == rulebook.scene)
    players = [each.player for each in claims if each.kind in ("odds", "mean") and None in movers]
    seats = [Seat(side) for side in rulebook.sides] if any(movers) else []
    players += [] if any(movers) or len(rulebook.sides) > 1 else rulebook.sides or [None]
    return list(dict.fromkeys([*seats, *(Seat(each, each) for each in players)]))


class Peeks:
    """One for each action. A proof clears an action, play convicts it, and in a small game a listing does either."""

    def __init__(self, rulebook: Rulebook, seats: Sequence[Seat] = ()) -> None:
        self.rulebook, self._seats = rulebook, seats or seats_of(rulebook)
        self._found: dict[str, Finding] = {}
        self._twins = Twins(rulebook)
        self._listing = SecretListing(rulebook, partial(openings, rulebook, e.TRUE))
        self._proofs: dict[Seat, TwoStates] = {}
        self._tried: set[tuple[Seat, str]] = set()
        self._portfolio: Portfolio[None] | None = None

    @cached_property
    def _suspects(self) -> dict[Seat, list[str]]:
        actions = self.rulebook.actions.values()
        return {seat: [each.id for each in actions if may_peek(self.rulebook, each, seat)] for seat in self._seats}

    def _open(self, seat: Seat) -> list[str]:
        return [id for id in self._suspects[seat] if id not in self._found]

    @property
    def _is_settled(self) -> bool:
        return not any(map(self._open, self._suspects))

    def find(self, budget: Budget) -> Iterator[Finding]:
        tuning = budget.tuning
        self._portfolio = self._portfolio or Portfolio(
            [
                Search("play", self._play, tuning.engine_turn, tuning.play_weight),
                Search("proof", self._prove, tuning.solver_turn, head_start=tuning.z3_head_start),
                Search("listing", self._list, tuning.engine_turn, head_start=tuning.before_twins),
            ]
        )
        try:
            if not self._is_settled:
                self._portfolio.first(budget)
        except Unfinished as stop:
            stop.games = self._twins.games or None
            yield from self._found.values()
            raise
        yield from self._found.values()

    def glance(self, budget: Budget, work: float) -> Finding | None:
        """Any that so much more play finds."""
        with budget.allowance(work):
            self._play(budget)
        return next(iter(self._found.values()), None)

    def _note(self, seat: Seat, lines: tuple[Line, Line], shortest: bool) -> None:
        finding = peek_finding(self.rulebook, seat, lines, self._open(seat), shortest)
        self._found[finding.rules[0]] = finding

    def _prove(self, budget: Budget) -> None:
        for seat, suspects in self._suspects.items():
            for id in (id for id in self._open(seat) if (seat, id) not in self._tried):
                with budget.up_to_its_limits():
                    self._proofs[seat] = self._proofs.get(seat) or TwoStates(self.rulebook, seat, budget)
                    if not self._proofs[seat].may_differ(self.rulebook.actions[id], budget):
                        suspects.remove(id)
                self._tried.add((seat, id))
        if not self._is_settled:
            raise Unfinished("a rule may lean on what a side remembers")

    def _play(self, budget: Budget) -> None:
        seats = list(self._suspects)
        try:
            while not self._is_settled:
                seats = [each for each in seats if self._open(each)]
                seat = seats[self._twins.games % len(seats)]
                if lines := self._twins.play(seat, self._open(seat), budget):
                    self._note(seat, lines := self._shortened(seat, lines, budget), len(lines[0].moves) == 0)
        except Halted:
            raise Unfinished(_UNDEFINED) from None

    def _shortened(self, seat: Seat, lines: tuple[Line, Line], budget: Budget) -> tuple[Line, Line]:
        with budget.allowance(budget.tuning.shrinking), suppress(Halted):
            for _ in range(_RETRIES):
                if length := len(lines[0].moves):
                    lines = self._twins.play(seat, self._open(seat), budget, length - 1) or lines
        return lines

    def _list(self, budget: Budget) -> None:
        try:
            self._listing.explore(budget)
            for seat in self._suspects:
                while (among := self._open(seat)) and (found := clash(self._listing, *seat, budget, among)):
                    self._note(seat, found.lines, True)
                self._suspects[seat] = []
        except NoValue:
            raise Unfinished(_UNDEFINED) from None
