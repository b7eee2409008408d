"""The portfolio: the one scheduler. It deals out counted work to searches that can be stopped and taken up again.

A search may hold a portfolio of its own. An inner turn runs to its end even if the outer one is over, and the outer
search is charged for it, so nesting cuts no turn short.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Generic, TypeVar

from ..model.limits import OUT_OF_TIME, Budget, Unfinished, with_memory_named
from .answers import Bounded

T = TypeVar("T")
Progress = Callable[[str], None]
Steps = Generator[Any, None, T]  # work that yields wherever it can be left and taken up again
GROWTH_AFTER_LOSS = 3
ALONE = 8
TOO_DEEP = "the rules are nested too deeply"


@dataclass(eq=False)
class Search(Generic[T]):
    """`advance` gives the answer, or raises Unfinished with what is known. If its turn had work left then, it has met
    a limit and gets no other. It should keep what it has done; if it cannot, the doubling of its turns bounds the loss.
    """

    name: str
    advance: Callable[[Budget], T]
    first_turn: float
    weight: float = 1
    head_start: float = 0
    dealt: float = field(default=0, init=False)
    stop: Unfinished | None = field(default=None, init=False)


class Portfolio(Generic[T]):
    """A turn goes to the first search with some head start left, or else to the one with least for its weight."""

    def __init__(self, searches: Iterable[Search[T]], *, highest: bool = True, progress: Progress | None = None):
        """`highest` says which way the bounds of an optimum tighten."""
        self.open = list(searches)
        self.winner = ""  # the name of the search that gave the last answer
        self._given_up: list[Search[T]] = []
        self._highest = highest
        self._progress = progress

    def first(self, budget: Budget) -> T:
        """The first answer that any search gives."""
        return next(answer for answers in self.turns(budget) for answer in answers)

    def finish(self, budget: Budget) -> None:
        """Runs every search to its end."""
        for _ in self.turns(budget):
            pass

    def turns(self, budget: Budget) -> Generator[list[T], None, None]:
        """After each turn, the answer that it gave, if any. Raises what is known if a search is left without one."""
        while self.open:
            search = min(self.open, key=lambda each: -1 if each.dealt < each.head_start else each.dealt / each.weight)
            work = max(search.first_turn, search.dealt)
            if search.dealt < search.head_start:
                work = max(search.first_turn, min(work, search.head_start - search.dealt))
            if len(self.open) == 1:  # with no rival, it need not be stopped as often
                work = max(work, min(budget.left, ALONE * work))
            # Every search gets its first turn, so a portfolio that is made afresh each time starves none.
            if search.dealt and not budget.left:
                raise self.known()
            with budget.turn(work):
                if not budget.left:
                    raise self.known()
                answers = self._advance(search, budget)
            yield answers
        if self._given_up:
            raise self.known(None)

    def _advance(self, search: Search[T], budget: Budget) -> list[T]:
        before, work = budget.spent, budget.left
        if self._progress:
            self._progress(search.name)
        try:
            answer = search.advance(budget)
        except (Unfinished, RecursionError) as stop:
            earlier, search.stop = search.stop, stop if isinstance(stop, Unfinished) else Unfinished(TOO_DEEP)
            if earlier and search.stop.games is None:  # a turn can end where they are not being counted
                search.stop.games = earlier.games
            search.stop.__traceback__ = search.stop.__context__ = None  # or all that it held would stay alive
            search.dealt += max(budget.spent - before, work)
            if budget.left:
                self.open.remove(search)
                self._given_up.append(search)
            return []
        self.open.remove(search)
        self.winner, search.stop = search.name, None
        return [answer]

    def known(self, reason: str | None = OUT_OF_TIME) -> Unfinished:
        stops = [each.stop for each in (*self._given_up, *self.open) if each.stop]
        return _together(with_memory_named(reason or stops[-1].reason, stops), stops, self._highest)


def _together(reason: str, stops: Sequence[Unfinished], highest: bool) -> Unfinished:
    """Every best value is reached and every bound is proved, so the two that lie closest together are kept."""
    depth = max((each.depth for each in stops if each.depth is not None), default=None)
    games = max((each.games for each in stops if each.games is not None), default=None)
    if bounded := [each for each in stops if isinstance(each, Bounded)]:
        best = (max if highest else min)((each.best for each in bounded if each.best), key=itemgetter(0), default=None)
        bound = (min if highest else max)((each.bound for each in bounded if each.bound is not None), default=None)
        known: Unfinished = Bounded(reason, best, bound)
    else:  # a kind of its own holds more than a reason
        known = next((each for each in stops if type(each) is not Unfinished), Unfinished(reason))
    known.reason, known.depth, known.games = reason, depth, games
    return known


def resumable(steps: Steps[T]) -> Callable[[Budget], T]:
    """The `advance` of a search that is written as steps. An Unfinished that gets out of them is final."""
    stops: list[Exception] = []

    def advance(budget: Budget) -> T:
        while not stops:
            budget.spend(0)
            try:
                next(steps)
            except StopIteration as done:
                answer: T = done.value
                return answer
            except (Unfinished, RecursionError) as stop:
                stops.append(stop)
        raise stops[0]

    return advance


def patiently(step: Callable[[Budget], T], budget: Budget) -> Steps[T]:
    """One step, tried again in each turn until it gives its answer or meets a limit."""
    while True:
        if not budget.left:
            yield
        try:
            return step(budget)
        except Unfinished:
            if budget.left:
                raise


class Once(Generic[T]):
    """Work that many searches wait for, and that starts afresh if it is stopped. Their turns are saved up for it."""

    def __init__(self, make: Callable[[Budget], T]) -> None:
        self._make = make
        self._made: list[T] = []
        self._limit: Unfinished | None = None
        self._saved = self._too_little = 0.0

    @property
    def has_failed(self) -> bool:
        return self._limit is not None

    def get(self, budget: Budget) -> T:
        if not self._made and self._limit is None:
            self._saved += budget.left
            if self._saved < GROWTH_AFTER_LOSS * self._too_little:
                budget.pause()
            work, self._saved = max(self._saved, budget.tuning.solver_turn), 0
            with budget.turn(work):
                try:
                    self._made.append(self._make(budget))
                except Unfinished as stop:
                    self._limit, self._too_little = stop if budget.left else None, work
        if self._limit is not None:
            raise type(self._limit)(self._limit.reason)
        if not self._made:
            budget.pause()
        return self._made[0]
