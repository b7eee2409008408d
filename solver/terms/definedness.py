"""Well-definedness conditions: when a lowered expression is undefined, and at which hazard first."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from ...model.expressions import Hazard
from .factory import Terms
from .term import Term

T = TypeVar("T")


class Undefinedness(NamedTuple):
    """`first` has the condition under which each hazard is the first one met. They exclude one another."""

    happens: Term
    first: dict[Hazard, Term]


class Definedness:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.none = Undefinedness(terms.false, {})
        self._guards: list[list[Term]] = []
        self._met: list[Undefinedness] = []

    @property
    def guard(self) -> Term:
        """The condition under which what is now being lowered is worked out at all."""
        return self.terms.all(term for guard in self._guards for term in guard)

    @contextmanager
    def under(self, *conditions: Term) -> Iterator[list[Term]]:
        """Adds to the guard for a while. More conditions can be appended to the list that this gives."""
        self._guards.append(list(conditions))
        try:
            yield self._guards[-1]
        finally:
            self._guards.pop()

    def note(self, hazard: Hazard, condition: Term) -> None:
        if condition.high:
            self.repeat(Undefinedness(condition, {hazard: condition}))

    def repeat(self, undefinedness: Undefinedness) -> None:
        if undefinedness.happens.high:
            self._met.append(self._only_if(self.guard, undefinedness))

    def apart(self, work: Callable[[], T]) -> tuple[T, Undefinedness]:
        """Does some lowering with no guard, and gives its undefinedness instead of noting it."""
        outer = self._guards, self._met
        self._guards, self._met = [], []
        try:
            return work(), self.in_turn(self._met)
        finally:
            self._guards, self._met = outer

    def in_turn(self, definedness: Sequence[Undefinedness]) -> Undefinedness:
        if len(definedness) <= 1:
            return definedness[0] if definedness else self.none
        terms = self.terms  # halving keeps the terms small when there are many
        early, late = (
            self.in_turn(definedness[: len(definedness) // 2]),
            self.in_turn(definedness[len(definedness) // 2 :]),
        )
        happens = terms.any((early.happens, late.happens))
        if len(early.first.keys() | late.first.keys()) == 1:
            return Undefinedness(happens, dict.fromkeys({**early.first, **late.first}, happens))
        first = dict(early.first)
        for hazard, condition in self._only_if(terms.not_(early.happens), late).first.items():
            first[hazard] = terms.any((first.get(hazard, terms.false), condition))
        return Undefinedness(happens, first)

    def _only_if(self, condition: Term, undefinedness: Undefinedness) -> Undefinedness:
        both = {hazard: self.terms.all((condition, term)) for hazard, term in undefinedness.first.items()}
        return Undefinedness(
            self.terms.all((condition, undefinedness.happens)), {h: term for h, term in both.items() if term.high}
        )

    def at_any(self, undefinedness: Undefinedness, wanted: Callable[[Hazard], bool]) -> Term:
        if all(map(wanted, undefinedness.first)):
            return undefinedness.happens
        return self.terms.any(term for hazard, term in undefinedness.first.items() if wanted(hazard))
