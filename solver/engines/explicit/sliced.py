"""Cone-of-influence reduction: listing only the state that a question can depend on."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from ....model.expressions import Expr
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.undefined import Fault
from ....model.values import Number, Value
from ...analysis.restore import restored
from ...analysis.slicing import named_slice
from ...answers import TOO_MANY, Bounded, Example, Proved, Race
from .search import Explicit

T = TypeVar("T")


class Sliced:
    """An `Engine`. A slice keeps no account of how many situations there are, nor of which triggers fire."""

    def __init__(self, rulebook: Rulebook, *, careful: bool) -> None:
        self.rulebook = rulebook
        self._careful = careful
        self._cuts: dict[tuple[Expr, ...], tuple[Hashable, Rulebook]] = {}
        self._slices: dict[Hashable, Explicit] = {}

    def _slice(self, budget: Budget, *exprs: Expr) -> Explicit:
        if exprs not in self._cuts:
            self._cuts[exprs] = named_slice(self.rulebook, *exprs)
        (name, cut), whole = self._cuts[exprs], self.rulebook
        if len({*cut.state, *cut.choices, *cut.dice}) == len({*whole.state, *whole.choices, *whole.dice}):
            raise Unfinished(TOO_MANY)
        wanted = self._slices.pop(name, None) or Explicit(cut, careful=self._careful)
        while sum(each.graph.bytes for each in self._slices.values()) > budget.memory / 8:
            del self._slices[next(iter(self._slices))]
        self._slices[name] = wanted
        return wanted

    def _whole(self, example: Example) -> Example:
        return replace(example, line=restored(self.rulebook, example.line))

    def find(self, condition: Expr, budget: Budget) -> Proved[Example | None]:
        found = _on_slice(self._slice(budget, condition).find(condition, budget))
        return replace(found, value=found.value and self._whole(found.value))

    def optimum(
        self, subject: Expr, given: Expr, highest: bool, budget: Budget
    ) -> Proved[tuple[Number, Example] | None]:
        try:
            found = _on_slice(self._slice(budget, subject, given).optimum(subject, given, highest, budget))
        except Bounded as partly:
            partly.best = partly.best and (partly.best[0], self._whole(partly.best[1]))
            raise
        return replace(found, value=found.value and (found.value[0], self._whole(found.value[1])))

    def values(self, subject: Expr, given: Expr, budget: Budget) -> Proved[set[Value]]:
        return _on_slice(self._slice(budget, subject, given).values(subject, given, budget))

    def count(self, condition: Expr, over: Sequence[Expr] | None, budget: Budget) -> Proved[int]:
        if over is None:
            raise Unfinished(TOO_MANY)
        return _on_slice(self._slice(budget, condition, *over).count(condition, over, budget))

    def faults(self, budget: Budget) -> Iterator[tuple[Fault, Example]]:
        raise Unfinished(TOO_MANY)

    def races(self, budget: Budget) -> Iterator[Race]:
        raise Unfinished(TOO_MANY)

    def stuck(self, budget: Budget) -> Example | None:
        example = self._slice(budget).stuck(budget)
        return example and self._whole(example)

    def endless(self, budget: Budget) -> Example | None:
        example = self._slice(budget).endless(budget)
        return example and self._whole(example)

    def unused(
        self, actions: Collection[str], triggers: Collection[str], budget: Budget
    ) -> tuple[list[str], list[str]]:
        raise Unfinished(TOO_MANY)


def _on_slice(proved: Proved[T]) -> Proved[T]:
    return replace(proved, method=f"{proved.method}, of the state that bears on it")
