"""One scene in two versions: a set-up, a move or a value that tells them apart, or a proof that none does."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from math import inf
from typing import Any

from ...executor.python.runtime import polled
from ...model.limits import OUT_OF_TIME, Budget
from ...model.rulebook import Rulebook
from ...model.source import InternalError
from ...model.values import Value, listing, show
from ...solver.answers import SolverName
from ...solver.engines.product.pair import Lead, Measure, Pair
from ...solver.engines.product.search import Equivalence
from ...solver.engines.product.terms import Guest
from ...solver.engines.static.search import Static, has_play
from ...solver.engines.static.solvers import Solvers
from ...solver.portfolio import Portfolio, Search, Steps, patiently, resumable
from ...solver.terms.lowering import Lowering
from ...solver.terms.term import Term
from ..claims.readings import other_combinations
from .measures import defines, looks_back, outcomes, questions
from .replay import replayed
from .results import Comparison, Difference, Side
from .secrets import may_tell_more, secret_moves, sights

MOST_VALUES = 3  # differing values that are shown for one scene
ALIKE = "finding the same rules, word for word and cell for cell"


class SceneDiff:
    """Under the chosen readings, and then under the others, since an edit may count only there."""

    def __init__(self, pair: Pair, wholes: tuple[Rulebook, Rulebook], solver: SolverName, kept: Container[str]) -> None:
        """`wholes` are the rulebooks that hold the scenes. The readings in `kept` stay as they are chosen."""
        self.pair = pair
        self._comparer = partial(_Comparer, wholes=wholes, solver=solver)
        self._kept = kept
        self._latest = self._comparer(pair)
        self._under = ""
        self._search: Search[None] | None = None

    def search(self, budget: Budget) -> Search[None]:
        name = f"comparing {self.pair.books[0].scene or 'play'}"
        self._search = Search(name, resumable(self._steps(budget)), budget.tuning.question_turn)
        return self._search

    def _steps(self, budget: Budget) -> Steps[None]:
        yield from self._latest.steps(budget)
        chosen = self._latest
        if chosen.result.verdict == "same" and chosen.result.method != ALIKE:
            for readings in _other_readings(self.pair, self._kept):
                self._under = "with " + listing(f"{name} = {show(option)}" for name, option in readings.items())
                self._latest = self._comparer(Pair(*(book.under(readings) for book in self.pair.books)))
                yield
                yield from self._latest.steps(budget)
                if self._latest.result.verdict != "same":
                    return
            self._latest, self._under = chosen, ""

    @property
    def result(self) -> Comparison:
        found, stop = self._latest.result, self._search and self._search.stop
        note = found.note or (stop.reason if stop else OUT_OF_TIME) * (found.verdict == "unknown")
        if self._under:
            note = f"{note}, {self._under}" if note else f"They are the same as read, and differ {self._under}."
        return replace(found, note=note)


def _other_readings(pair: Pair, kept: Container[str]) -> Iterator[dict[str, Value]]:
    """The other combinations of the options that both have, those nearest to the chosen one first."""
    first, second = (book.readings for book in pair.books)
    options = {
        name: [o for o in each.variable.domain if o != each.chosen and o in second[name].variable.domain]
        for name, each in first.items()
        if name in second and name not in kept
    }
    return other_combinations(options)


class _Comparer:
    """Under one set of readings. `result` is what is known so far, so running out of time loses nothing."""

    def __init__(self, pair: Pair, wholes: tuple[Rulebook, Rulebook], solver: SolverName) -> None:
        self.pair, self.wholes, self.solver = pair, wholes, solver
        self.result = Comparison(scene=pair.books[0].scene, verdict="unknown")
        self._has_play = any(map(has_play, pair.books))
        self._sides: dict[int, tuple[Static, Guest]] = {}
        self._setups_agree = pair.setups_alike
        self._noes: list[tuple[Static, str, list[Term]]] = []

    def _note(self, difference: Difference) -> None:
        self.result = replace(self.result, verdict="different", differences=(*self.result.differences, difference))

    def steps(self, budget: Budget) -> Steps[None]:
        """A define that differs is shown only if nothing that it feeds does."""
        pair, (first, second) = self.pair, self.pair.books
        same, hidden = replace(self.result, verdict="same", method=ALIKE), list[str]()
        for name in (*(n for n in first.choices if n in second.dice), *(n for n in first.dice if n in second.choices)):
            before, after = (Side(value="a choice" if name in book.choices else "dice") for book in pair.books)
            self._note(Difference(kind="value", subject=name, before=before, after=after))
        for difference in secret_moves(pair):
            self._note(difference)
        scores = chain(sights(pair), outcomes(pair), questions(pair, self.wholes))
        for must_play, every in ((not pair.play_alike, scores), (False, defines(pair))):
            measures = [] if self.result.differences else self._unlike(every, budget)
            hidden += [each.name for each in measures if looks_back(pair, each)]
            measures = [each for each in measures if each.name not in hidden]
            if not self.result.differences and (measures or must_play):
                method, audited = yield from (self._in_play if self._has_play else self._solved)(measures, budget)
                same = replace(same, method=method, audited=audited)
        if hidden and not self.result.differences:
            note = f"play is the same, but {listing(hidden)} may differ, and what looks back is not compared"
            self.result = replace(self.result, note=note)
        elif not self.result.differences and (telling := may_tell_more(pair)):
            note = f"play is the same, but it is not compared what a side can learn from {telling}"
            self.result = replace(self.result, note=note)
        elif not self.result.differences:
            self._confirm(budget)
            self.result = same

    def _unlike(self, measures: Iterable[Measure], budget: Budget) -> list[Measure]:
        with budget.turn(inf):  # they cannot be read a second time
            return [each for each in polled(budget, measures, 100) if not self.pair.alike(*each.exprs)]

    def _solved(self, measures: Sequence[Measure], budget: Budget) -> Steps[tuple[str, int]]:
        yield from self._compare_setups(budget)
        static, guest = yield from patiently(partial(self._side, 0), budget)
        if (yield from self._seek(0, [guest.started, guest.starts_otherwise()], (), budget)):
            return "", 0
        lowerings, differing = (static.setups.lowering, Lowering(guest.context, guest.cells)), dict[Measure, Term]()
        for each in measures:
            differing[each] = yield from patiently(lambda _: guest.measures_otherwise(each, *lowerings), budget)  # noqa: B023
        for _ in range(MOST_VALUES):
            wanted = [guest.started, static.terms.any(differing.values())]
            if not (yield from self._seek(0, wanted, list(differing), budget)):
                break
            shown = self.result.differences[-1].subject
            differing = {each: term for each, term in differing.items() if shown not in (each.name, each.given)}
        return "solving both versions at once", 0

    def _side(self, side: int, budget: Budget) -> tuple[Static, Guest]:
        if side not in self._sides:
            static = Static(self.pair.books[side], self.solver, budget)
            self._sides[side] = static, Guest(self.pair, side, static.setups)
        return self._sides[side]

    def _compare_setups(self, budget: Budget) -> Steps[None]:
        agree = True
        for side in () if self._setups_agree else (0, 1):
            static, guest = yield from patiently(partial(self._side, side), budget)
            # A set-up that both can speak of says more than one with a member that is new.
            agree &= not (
                (yield from self._seek(side, [guest.fits, static.terms.not_(guest.started)], (), budget))
                or (yield from self._seek(side, [static.terms.not_(guest.fits)], (), budget))
            )
        self._setups_agree = agree

    def _seek(self, side: int, conditions: list[Term], measures: Sequence[Measure], budget: Budget) -> Steps[bool]:
        """Whether some set-up of one side meets the conditions."""
        static, _ = self._sides[side]
        if not static.terms.all((static.setups.started, *conditions)).high:
            return False
        assignment = yield from patiently(partial(static.solvers.solve, conditions), budget)
        if assignment is None:
            self._noes.append((static, static.solvers.name, conditions))
            return False
        example = yield from patiently(partial(static.example, static.solvers, conditions, assignment), budget)
        if difference := replayed(self.pair, measures, Lead(example.line, side)):
            self._note(difference)
        elif not self._has_play:  # with play, a trigger can undo it
            raise InternalError("On replay, the two versions do not differ where the solver says that they do.")
        return True

    def _confirm(self, budget: Budget) -> None:
        """Asks a second solver about each "no" that a proof rests on."""
        for static, first, conditions in self._noes:
            other = Solvers(static.terms, "cpsat" if first == "z3" else "z3", static.setups.started)
            with budget.allowance(budget.tuning.second_opinion):
                if other.solve(conditions, budget) is not None:
                    raise InternalError(f"{first} and {other.name} disagree on whether two versions differ.")

    def _in_play(self, measures: Sequence[Measure], budget: Budget) -> Steps[tuple[str, int]]:
        """A solver compares the set-ups ahead of play, since it finds the plainest that differs."""
        tuning, play = budget.tuning, Equivalence(self.pair, measures, self.solver)
        setups = Search("set-ups", resumable(self._compare_setups(budget)), tuning.solver_turn, 1, tuning.z3_head_start)
        portfolio = Portfolio[Any]([setups, *play.searches(budget)])
        for answers in portfolio.turns(budget):
            play.setups_agree = self._setups_agree
            if self.result.differences and (answers or setups not in portfolio.open):
                break
            for answer in filter(None, answers):
                if answer.value is None:
                    return answer.method, answer.audited
                if (difference := replayed(self.pair, measures, answer.value)) is None:
                    raise InternalError("On replay, the two versions do not differ where the executor says they do.")
                self._note(difference)
                return "", 0
            yield
        return "", 0
