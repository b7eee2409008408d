"""Symbolic execution with state merging: what a `do` leaves behind, as terms over what was there before."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import assert_never

from ...model import expressions as e, statements as s
from ...model.values import Cell, Key, all_keys
from .built_ins import Hand
from .lowering import Lowering
from .ratios import Ratio
from .term import Term

Names = dict[str, Ratio | Hand]


class Effects:
    """Runs statements on a lowering's cells, in place. A value may leave its domain: the caller checks that."""

    def __init__(self, lowering: Lowering) -> None:
        self.lowering = lowering
        self.terms = lowering.terms
        self.gains: dict[Cell, Term] = {}  # the cards that each unordered pile has gained, if nothing was undefined
        self._guards: list[Term] = []

    def run(self, block: s.Block, names: Names) -> None:
        lowering = self.lowering
        for statement in block:
            lowering.context.budget.spend()
            match statement:
                case s.Assign():
                    self._assign(statement, names)
                case s.Let():
                    names[statement.name] = lowering.value(statement.value, names)
                case s.If():
                    then, otherwise = (partial(self.run, part, names) for part in (statement.then, statement.otherwise))
                    self._either(lowering.truth(statement.test, names), then, otherwise, names)
                case s.For():
                    lowering.each(statement.collection, names, partial(self._iteration, statement, names))
                case s.Perform():
                    arguments = [lowering.in_full(argument, names) for argument in statement.arguments]
                    procedure = statement.procedure
                    self.run(procedure.body, dict(zip(procedure.parameters, arguments, strict=True)))
                case _:
                    assert_never(statement)

    def _assign(self, statement: s.Assign, names: Names) -> None:
        lowering, terms, variable = self.lowering, self.terms, statement.target.variable
        value = lowering.value(statement.value, names)
        keys: list[tuple[Key, Term]] = [((), terms.true)]
        index = lowering.key(statement.target, variable.name, variable.keys, names)
        for part, domain in zip(index, variable.keys, strict=True):
            keys = [
                ((*key, lowering.coding.held(number, domain)), terms.all((meant, terms.equals(part, number))))
                for key, meant in keys
                for number in range(part.low, part.high + 1)
            ]
        gain = self._count(statement, names, index) if variable.pile and not variable.pile.ordered else None
        for key, meant in keys:
            cell = variable.name, key
            if gain and gain.is_const and len(keys) > 1:  # or each card's count would seem to depend on every other's
                count = terms.clamped(terms.sum((lowering.cells[cell].top, gain)), 0, variable.domain.size - 1)
                value = lowering.ratios.whole(count)
            lowering.cells[cell] = self._merged(meant, value, lowering.cells[cell])
        lowering.forget()

    def _count(self, statement: s.Assign, names: Names, index: Sequence[Term]) -> Term:
        """What an assignment adds to a pile. As `PileWords` says, a card that is taken is there, and there is room."""
        lowering, terms, variable = self.lowering, self.terms, statement.target.variable
        match statement.value:
            case e.Add(parts=(e.Fit(), e.Const(value=1)), signs=(1, -1)):
                gain = terms.const(-1)
            case e.Fold(op="min", collection=e.Listed(items=(_, e.Add(parts=(_, copies), signs=(1, 1))))):
                gain = lowering.lower(copies, names)[0].top
            case _:
                gain = terms.minus(
                    *(lowering.lower(each, names)[0].top for each in (statement.value, statement.target))
                )
        some = terms.truth(gain if gain.low >= 0 else terms.scaled(gain, -1))
        guards = [each for each in self._guards if each is not some]
        for key in all_keys(variable.keys[:-1]):
            numbers = map(lowering.coding.number, key, variable.keys)
            meant = terms.all((*guards, *map(terms.equals, index, numbers)))
            pile = variable.name, key
            self.gains[pile] = terms.sum((self.gains.get(pile, terms.false), terms.times(meant, gain)))
        return gain

    def _iteration(self, loop: s.For, names: Names, present: Term, item: Ratio | Hand) -> None:
        def body() -> None:
            names[loop.name] = item
            self.run(loop.body, names)

        self._either(present, body, lambda: None, names)

    def _either(self, test: Term, then: Callable[[], None], otherwise: Callable[[], None], names: Names) -> None:
        if test.is_const:
            (then if test.low else otherwise)()
            return
        cells, named = self._trying(test, then, names)
        other_cells, other_named = self._trying(self.terms.not_(test), otherwise, names)
        for cell, value in cells.items():
            self.lowering.cells[cell] = self._merged(test, value, other_cells[cell])
        # A local that only one branch sets is never read after the other: the loader sees to that.
        for name, local in {**other_named, **named}.items():
            other = other_named.get(name, local)
            both = isinstance(local, Ratio) and isinstance(other, Ratio)
            names[name] = self._merged(test, local, other) if both else local  # type: ignore[arg-type]

    def _trying(self, guard: Term, work: Callable[[], None], names: Names) -> tuple[dict[Cell, Ratio], Names]:
        """The cells and locals after some work, which is then undone."""
        cells = self.lowering.cells
        self.lowering.context.budget.spend(len(cells) / 10)
        cells_before, names_before = dict(cells), dict(names)
        self._guards.append(guard)
        with self.lowering.definedness.under(guard):
            work()
        self._guards.pop()
        after = dict(cells), dict(names)
        cells.update(cells_before)
        names.clear()
        names.update(names_before)
        self.lowering.forget()
        return after

    def _merged(self, test: Term, then: Ratio, otherwise: Ratio) -> Ratio:
        return then if then is otherwise or test is self.terms.true else self.lowering.ratios.if_(test, then, otherwise)
