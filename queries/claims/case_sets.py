"""The cases of a claim with `for`: listing them, and asking about many in one expression."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import Any

from ...executor.game import Game, State
from ...model import expressions as e
from ...model.claims import Cases
from ...model.expressions import NUMBER, Expr
from ...model.interpreter import Interpreter, Locals
from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.tables import Table
from ...model.undefined import Undefined
from ...model.values import Domain, Key, Kind, Value
from .joins import with_joins

MOST_CASES = 1_000_000
_BATCH = 500  # cases that one compiled function answers, as the bits of a number
_NUMBER = e.Local("case number", type=NUMBER)
_PLACE = e.Local("place among the cases", type=NUMBER)


class CaseSet:
    """Cases are known by their place in `bindings`. Those in `broken` could not even be listed in full."""

    def __init__(self, rulebook: Rulebook, cases: Cases, budget: Budget) -> None:
        self.cases = cases
        self.bindings: list[Mapping[str, Value]] = []
        self.broken: dict[int, Undefined] = {}
        self._interpreter = Interpreter(rulebook, rulebook.reading_values)
        self._budget = budget
        self._list(cases.clauses, {})

    def _list(self, clauses: Sequence[e.Clause], names: Mapping[str, Value], cause: Undefined | None = None) -> None:
        self._budget.spend(3)
        if clauses and not cause:
            try:
                for item, failure in dict(self._items(clauses[0].collection, names)).items():
                    self._list(clauses[1:], {**names, clauses[0].name: item}, failure)
                return
            except Undefined as undefined:
                cause = undefined
        if len(self.bindings) == MOST_CASES:
            raise Unfinished(f"there are more than the limit of {MOST_CASES:,} cases")
        if cause:
            self.broken[len(self.bindings)] = cause
        self.bindings.append(names)

    def _items(self, collection: Expr, names: Locals) -> Iterator[tuple[Any, Undefined | None]]:
        """A filter that is undefined for one item spoils that item alone."""
        interpreter = self._interpreter
        if isinstance(collection, e.Call):
            yield from self._items(collection.definition.body, interpreter.arguments(collection, names))
        elif isinstance(collection, e.Generator) and not collection.type.nested:
            *outer, last = collection.clauses
            test = e.all_of(*last.tests)
            for inner in interpreter.rounds((*outer, replace(last, tests=())), names):
                self._budget.spend()
                if (failure := interpreter.failure(test, inner)) or interpreter.value(test, inner):
                    yield interpreter.value(collection.element, inner), failure
        else:
            yield from ((item, None) for item in interpreter.items(collection, names))

    def any(self, numbers: Sequence[int], condition: Expr) -> Expr:
        """That the condition, which must be defined throughout, holds for one of these cases."""
        return e.Fold("any", self._each(numbers, (), e.Not(e.Not(condition))))

    def mask(self, numbers: Sequence[int], condition: Expr) -> Expr:
        """A number with a bit for each of these cases, which is set if the condition holds for it."""
        return e.Fold(
            "sum", self._each(numbers, (condition,), _column([1 << n for n in range(len(numbers))])), type=NUMBER
        )

    def _each(self, numbers: Sequence[int], tests: tuple[Expr, ...], element: Expr) -> Expr:
        clauses = [e.Clause(_NUMBER.name, e.members(Domain(range(len(numbers)))))]
        for clause in self.cases.clauses:
            value = _column([self.bindings[n][clause.name] for n in numbers], clause.collection.type.item)
            clauses.append(e.Clause(clause.name, e.Listed((value,), type=clause.collection.type)))
        clauses[-1] = replace(clauses[-1], tests=tests)
        return e.Generator(tuple(clauses), element, type=replace(element.type, many=True))


def _column(values: Sequence[Any], type: e.Type = NUMBER, at: Expr = _NUMBER) -> Expr:
    """The value that stands at the case's number."""
    if type.many:
        ends = list(accumulate(map(len, values), initial=0))
        places = e.Counting(_column(ends[:-1]), _column(ends[1:]), type=NUMBER.collected)
        item = _column([item for each in values for item in each] or [next(iter(type.among or [0]))], type.item, _PLACE)
        return e.Generator((e.Clause(_PLACE.name, places),), item, type=type)
    if any(isinstance(value, Fraction) for value in values):
        top, bottom = (
            _column([getattr(value, part) for value in values], at=at) for part in ("numerator", "denominator")
        )
        return e.Arithmetic("/", top, bottom, type=NUMBER)
    cells: dict[Key, Value] = {(n,): int(v) if type.kind is Kind.NUMBER else v for n, v in enumerate(values)}
    return e.Lookup((at,), Table("cases", (Domain(range(len(values))),), type.kind, cells), type=type)


class Sieve:
    """The cases for which a condition has not yet been seen to hold, and compiled code to test them all at once."""

    def __init__(self, cases: CaseSet, condition: Expr) -> None:
        self.open = dict.fromkeys(n for n in range(len(cases.bindings)) if n not in cases.broken)
        self._cases, self._condition = cases, with_joins(condition)
        self._batches: list[tuple[list[int], Expr]] = []
        self._batched = 0

    def holding(self, game: Game, state: State) -> list[int]:
        """The open cases for which it holds in one situation."""
        if not 0 < self._batched < 2 * len(self.open):
            numbers = list(self.open)
            parts = (numbers[at : at + _BATCH] for at in range(0, len(numbers), _BATCH))
            self._batches = [(part, self._cases.mask(part, self._condition)) for part in parts]
            self._batched = len(numbers)
        found = []
        for numbers, mask in self._batches:
            game.budget.spend(2 + len(numbers) / 4)
            bits = int(game.value(mask, state))
            while bits:
                found.append(numbers[(bits & -bits).bit_length() - 1])
                bits &= bits - 1
        return [number for number in found if number in self.open]
