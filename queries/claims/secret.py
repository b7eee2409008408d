"""`odds` and `mean` in a game with secrets, where a side acts only on what it knows, and may act at random."""

from collections.abc import Callable
from functools import cached_property, partial

from ...model.claims import Claim
from ...model.limits import Budget, Unfinished
from ...model.monitors import with_monitors
from ...model.rulebook import Rulebook
from ...model.secrets import Seat
from ...model.values import counted, listing, show
from ...model.witness import Line
from ...solver.answers import Example
from ...solver.engines.equilibrium.audit import SecretAudit
from ...solver.engines.equilibrium.search import EquilibriumSearch, Seating
from ...solver.engines.equilibrium.seats import ManySides, Peeking
from ...solver.engines.secrets.lister import UndefinedView
from ...solver.engines.stochastic.bounds import Between
from ...solver.engines.stochastic.openings import openings
from ...solver.engines.stochastic.unfolding import NoValue
from ..peeks.finding import peek_finding
from ..peeks.search import Peeks
from .conditions import as_number
from .odds import Expectation, Objection, objection
from .strategies import chosen, mixed_policy


def of_claim(rulebook: Rulebook, claim: Claim, shared: dict[object, Seating], budget: Budget) -> "SecretSolving":
    """Nothing is sliced away: a cell that no rule reads may still show a side something."""
    subject = as_number(claim)
    book = with_monitors(rulebook, subject)
    if (key := (book, claim.given, claim.player)) not in shared:
        shared.clear()
        shared[key] = Seating(book, claim.player, partial(openings, book, claim.given))
    return SecretSolving(rulebook, EquilibriumSearch(shared[key], subject, claim.tolerance, budget))


class SecretSolving:
    """One subject's value, which goes on where it was stopped. `whole` makes a line one of the `rulebook`."""

    def __init__(
        self, rulebook: Rulebook, solver: EquilibriumSearch, whole: Callable[[Line], Line] = lambda line: line
    ) -> None:
        self.solver, self._rulebook, self._subject, self._whole = solver, rulebook, solver.subject, whole

    def advance(self, budget: Budget, *, careful: bool = True) -> Expectation:
        """Raises Unfinished, which is a Between where bounds are proved."""
        try:
            found = self.solver.advance(budget)
        except NoValue as cause:
            return Expectation(None, "an example", ("executor",), self.objection(cause))
        if found is None:
            return Expectation(None, "listing the set-ups", ("executor",))
        subgames, is_exact = found.subgames, found.low == found.high
        audited = SecretAudit(subgames.arena, budget).replayed(budget, thorough=careful)
        read = {each.name for each in self._rulebook.variables_in(self._subject, *self._rulebook.machinery)}
        decisions = counted(subgames.infosets, "decision")
        return Expectation(
            found.low,
            f"working out the best reply to each side's strategy, over {decisions}"
            if len(subgames.arena.sides) > 1
            else f"solving {decisions} in exact fractions",
            ("executor", *found.methods, *["referee"] * bool(audited)),
            choices={cell: value for cell, value in chosen(subgames, found.plan).items() if cell[0] in read},
            unended=found.unended,
            policy=mixed_policy(subgames, found.plan, budget, is_exact=is_exact),
            audited=audited,
            high=None if is_exact else found.high,
        )

    def or_a_peek(self, budget: Budget, *, careful: bool = True) -> Expectation:
        """As `advance`. In a game that is too large to list, play may still show that there is no value."""
        began = budget.spent
        try:
            return self.advance(budget, careful=careful)
        except Unfinished as stop:
            work = max(budget.spent - began, budget.left) * budget.tuning.peeking
            if isinstance(stop, Between) or not (found := self._peeks.glance(budget, work)):
                raise
        assert found.witness is not None
        return Expectation(
            None, "an example", ("executor",), Objection(found.message, Example(found.witness.line), found.witness)
        )

    @cached_property
    def _peeks(self) -> Peeks:
        player = self.solver.seating.player
        return Peeks(self._rulebook, [Seat(side, player) for side in dict.fromkeys((player, *self._rulebook.sides))])

    def objection(self, cause: NoValue) -> Objection:
        line = self._whole(cause.line)
        if isinstance(cause, Peeking):
            first, second = map(self._whole, cause.clash.lines)
            finding = peek_finding(self._rulebook, Seat(cause.clash.side, self.solver.seating.player), (first, second))
            return Objection(finding.message, Example(line), finding.witness)
        if isinstance(cause, ManySides):
            sides = listing(show(each) for each in cause.sides if each is not None)
            reason = f"With secrets, best play has a value only for one or two sides, and {sides} all decide here."
            reason += " `ruleproof balance` estimates how each fares when all play for themselves."
        elif isinstance(cause, UndefinedView):
            reason = f"It is undefined here who sees {cause.name}."
        else:
            return objection(self._rulebook, cause, line)
        return Objection(reason, Example(line))
