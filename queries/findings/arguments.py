"""Abstraction with refinement, for an outcome whose arguments have too many cases to go through in every situation."""

from dataclasses import replace

from ...model import expressions as e
from ...model.expressions import Expr
from ...model.limits import Budget
from ...model.rules import Outcome
from ...model.values import Value
from ...model.variables import Role, Variable
from ...solver.answers import Example
from ...solver.auto import Auto

MOST_FALSE_LEADS = 6


class OpenArguments:
    """A solver picks the arguments and any state at all. Play is then searched for those arguments alone."""

    def __init__(self, outcome: Outcome, situations: Auto) -> None:
        book, self._outcome, self._situations = situations.rulebook, outcome, situations
        self._arguments = [Variable(f"argument {at}", Role.CHOICE, (), each) for at, each in enumerate(outcome.keys)]
        choices = {**book.choices, **book.state_variables, **{each.name: each for each in self._arguments}}
        loose = replace(
            book, choices=choices, state={}, actions={}, triggers={}, expansions={}, end=None, afterwards=()
        )
        self._anywhere = Auto(loose, situations.solver)

    def example(self, condition: Expr, budget: Budget) -> tuple[Example, dict[str, Value]] | tuple[()] | None:
        """A situation and arguments for which the condition holds; () if there are none; None if this cannot tell."""
        holds, reads = e.Definition("", self._outcome.key_names, condition), tuple(map(e.read, self._arguments))
        sought: Expr = e.Call(holds, reads)
        for _ in range(MOST_FALSE_LEADS):
            if (lead := self._anywhere.search(sought, budget).value) is None:
                return ()
            key = [lead.line.setup[each.name, ()] for each in self._arguments]
            if found := self._situations.search(e.Call(holds, tuple(map(e.const, key))), budget).value:
                return found, dict(zip(self._outcome.key_names, key, strict=True))
            others = (e.Compare("!=", read, e.const(value)) for read, value in zip(reads, key, strict=True))
            sought = e.all_of(e.any_of(*others), sought)
        return None
