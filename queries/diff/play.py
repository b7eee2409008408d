"""One scene in two versions: a set-up, a move or a value that tells them apart, or a proof that none does."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.values import listing
from ...solver.answers import SolverName
from ...solver.engines.product.lockstep import Lead, Lockstep
from ...solver.engines.product.pair import Measure, Pair
from ...solver.engines.product.terms import Guest
from ...solver.engines.product.turns import first_parting
from ...solver.engines.static.search import Static, has_play
from ...solver.engines.static.solvers import Solvers
from ...solver.terms.lowering import Lowering
from ...solver.terms.term import Term
from . import measures as diff_measures
from .replay import replayed
from .results import Comparison, Difference, Side

MOST_VALUES = 3  # differing values that are shown for one scene
CONFIRMING = 1.0  # seconds for a second opinion
ALIKE = "finding the same rules, word for word and cell for cell"


def compare(pair: Pair, wholes: tuple[Rulebook, Rulebook], solver: SolverName, budget: Budget) -> Comparison:
    """A define that differs is shown only if nothing that it feeds does."""
    scene = pair.books[0].scene
    found: list[Difference] = list(_roles(pair))
    method, hidden, search = ALIKE, [], _Search(pair, solver, found)
    try:
        scores = chain(diff_measures.outcomes(pair), diff_measures.questions(pair, wholes))
        for first, every in ((True, scores), (False, diff_measures.defines(pair))):
            measures = [] if found else list(_unlike(pair, every, budget))
            hidden += [each.name for each in measures if diff_measures.looks_back(pair, each)]
            measures = [each for each in measures if each.name not in hidden]
            if not found and (measures or (first and not pair.play_alike)):
                method = search.run(measures, budget)
    except (Unfinished, RecursionError) as stop:
        if not found:
            reason = stop.reason if isinstance(stop, Unfinished) else "the rules are nested too deeply"
            return Comparison(scene=scene, verdict="unknown", note=reason)
    if found:
        return Comparison(scene=scene, verdict="different", differences=tuple(found))
    if hidden:
        note = f"play is the same, but {listing(hidden)} may differ, and what looks back is not compared"
        return Comparison(scene=scene, verdict="unknown", note=note)
    search.confirm(budget)
    return Comparison(scene=scene, verdict="same", method=method)


def _unlike(pair: Pair, measures: Iterable[Measure], budget: Budget) -> Iterator[Measure]:
    for measure in measures:
        budget.spend()
        if not pair.alike(*measure.exprs):
            yield measure


def _roles(pair: Pair) -> Iterator[Difference]:
    """What is chosen in one version and rolled in the other."""
    first, second = pair.books
    for name in (*(n for n in first.choices if n in second.dice), *(n for n in first.dice if n in second.choices)):
        before, after = (Side(value="a choice" if name in book.choices else "dice") for book in pair.books)
        yield Difference(kind="value", subject=name, before=before, after=after)


class _Search:
    """Adds what it finds to `found` as it goes, so that running out of time loses nothing."""

    def __init__(self, pair: Pair, solver: SolverName, found: list[Difference]) -> None:
        self.pair = pair
        self.solver = solver
        self.found = found
        self._sides: dict[int, tuple[Static, Guest]] = {}
        self._setups_agree = pair.setups_alike
        self._noes: list[tuple[Static, str, list[Term]]] = []

    def run(self, measures: Sequence[Measure], budget: Budget) -> str:
        """How it is proved that nothing differs, if nothing is found."""
        if any(map(has_play, self.pair.books)):
            with suppress(Unfinished):
                self._compare_setups(budget.share(0.3))
            return "" if self.found else self._in_play(measures, budget)
        self._compare_setups(budget)
        static, guest = self._side(0, budget)
        guests = Lowering(guest.context, guest.cells)
        if self._seek(0, [guest.started, guest.starts_otherwise()], (), budget):
            return ""
        differing = {each: guest.measures_otherwise(each, static.setups.lowering, guests) for each in measures}
        for _ in range(MOST_VALUES):
            if not self._seek(0, [guest.started, static.terms.any(differing.values())], list(differing), budget):
                break
            shown = self.found[-1].subject
            differing = {each: term for each, term in differing.items() if shown not in (each.name, each.given)}
        return "solving both versions at once"

    def _side(self, side: int, budget: Budget) -> tuple[Static, Guest]:
        if side not in self._sides:
            static = Static(self.pair.books[side], self.solver, budget)
            self._sides[side] = static, Guest(self.pair, side, static.setups)
        static, guest = self._sides[side]
        static.context.budget = guest.context.budget = budget
        return static, guest

    def _compare_setups(self, budget: Budget) -> None:
        if self._setups_agree:
            return
        agree = True
        for side in (0, 1):
            static, guest = self._side(side, budget)
            refused = static.terms.not_(guest.started)
            # A set-up that both can speak of says more than one with a member that is new.
            agree &= not (
                self._seek(side, [guest.fits, refused], (), budget)
                or self._seek(side, [static.terms.not_(guest.fits)], (), budget)
            )
        self._setups_agree = agree

    def _seek(self, side: int, conditions: list[Term], measures: Sequence[Measure], budget: Budget) -> bool:
        """Whether some set-up of one side meets the conditions."""
        static, _ = self._side(side, budget)
        if not static.terms.all((static.setups.started, *conditions)).high:
            return False
        assignment = static.solvers.solve(conditions, budget)
        if assignment is None:
            self._noes.append((static, static.solvers.name, conditions))
            return False
        lead = Lead(static.example(static.solvers, conditions, assignment, budget).line, side)
        difference = replayed(self.pair, measures, lead)
        if difference is None and not any(map(has_play, self.pair.books)):  # with play, a trigger can undo it
            raise InternalError("On replay, the two versions do not differ where the solver says that they do.")
        if difference is not None:
            self.found.append(difference)
        return True

    def confirm(self, budget: Budget) -> None:
        """Asks a second solver about each "no" that a proof rests on, as far as there is time."""
        for static, first, conditions in self._noes:
            other = Solvers(static.terms, "cpsat" if first == "z3" else "z3", static.setups.started)
            with suppress(Unfinished):
                if other.solve(conditions, budget.share(0.2, at_most=CONFIRMING)) is not None:
                    raise InternalError(f"{first} and {other.name} disagree on whether two versions differ.")

    def _in_play(self, measures: Sequence[Measure], budget: Budget) -> str:
        lockstep = Lockstep(self.pair, measures, budget)
        lead, method = first_parting(lockstep, self._setups_agree, self.solver, budget)
        if lead is not None:
            if (difference := replayed(self.pair, measures, lead)) is None:
                raise InternalError("On replay, the two versions do not differ where the executor says that they do.")
            self.found.append(difference)
        return method
