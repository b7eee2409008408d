"""Two ways to prove that nothing beats the best value so far, which the search that found it might never show."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..model.expressions import Compare, Defined, Expr, all_of, any_of, const
from ..model.limits import OUT_OF_TIME, Budget, Unfinished
from ..model.rulebook import Rulebook
from ..model.values import Number
from .answers import Bounded, Example, Proved
from .engines.explicit.lines import worth_after
from .portfolio import Portfolio

if TYPE_CHECKING:
    from .engines.symbolic.search import Symbolic

Unbeaten = Proved[tuple[Number, Example] | None]
Finder = Callable[[Expr, Budget], Proved[Example | None]]


class Beating:
    """`portfolio` holds the searches for the optimum. A method that finds a better value raises Bounded."""

    def __init__(
        self, rulebook: Rulebook, portfolio: Portfolio[Any], subject: Expr, given: Expr, highest: bool
    ) -> None:
        self._rulebook, self._portfolio = rulebook, portfolio
        self._subject, self._given, self._highest = subject, given, highest
        self._beyond: dict[Number, Expr] = {}
        self._only_worsens: bool | None = None
        self._cut: tuple[Number, Finder] | None = None

    def by_induction(self, symbolic: "Symbolic", budget: Budget) -> Unbeaten:
        return self._beaten(self._best(budget), symbolic.find, budget)

    def by_cutting_off(self, symbolic: "Symbolic", finder: Callable[[Rulebook], Finder], budget: Budget) -> Unbeaten:
        """Branch and bound. Where no step makes the subject better, play can end as soon as it is no better."""
        best, subject = self._best(budget), self._subject
        if self._only_worsens is None:
            self._only_worsens = symbolic.never_moves(subject, 1 if self._highest else -1, budget)
        if not self._only_worsens:
            raise Unfinished(OUT_OF_TIME)
        if self._cut is None or self._cut[0] != best[0]:
            beaten = all_of(Defined(subject), Compare("<=" if self._highest else ">=", subject, const(best[0])))
            self._cut = best[0], finder(replace(self._rulebook, end=any_of(self._rulebook.ended, beaten)))
        proof = self._beaten(best, self._cut[1], budget)
        return replace(proof, method=f"{proof.method}, with play cut off once it can do no better")

    def _best(self, budget: Budget) -> tuple[Number, Example]:
        known = self._portfolio.known()
        if not isinstance(known, Bounded) or known.best is None:
            budget.pause()
        return known.best

    def _beaten(self, best: tuple[Number, Example], find: Finder, budget: Budget) -> Unbeaten:
        better = Compare(">" if self._highest else "<", self._subject, const(best[0]))
        try:
            found = find(self._beyond.setdefault(best[0], all_of(self._given, better)), budget)
        except Unfinished as stop:  # its depth is not that of the whole game
            raise Bounded(stop.reason, best, None) from None
        if found.value is None:
            return Proved(best, found.method, found.engines, found.audited)
        value = worth_after(self._rulebook, found.value.line, self._subject)
        with suppress(Unfinished):
            budget.pause()
        raise Bounded(OUT_OF_TIME, (value, found.value), None)
