"""Symbolic execution with state merging: what a `do` leaves behind, as terms over what was there before."""

from collections.abc import Callable
from functools import partial
from typing import assert_never

from ...model import statements as s
from ...model.values import Cell, Key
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
        for key, meant in keys:
            cell = variable.name, key
            lowering.cells[cell] = self._merged(meant, value, lowering.cells[cell])
        lowering.forget()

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
        with self.lowering.definedness.under(guard):
            work()
        after = dict(cells), dict(names)
        cells.update(cells_before)
        names.clear()
        names.update(names_before)
        self.lowering.forget()
        return after

    def _merged(self, test: Term, then: Ratio, otherwise: Ratio) -> Ratio:
        return then if then is otherwise or test is self.terms.true else self.lowering.ratios.if_(test, then, otherwise)
