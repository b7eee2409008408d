"""What all the situations of one rulebook share while they are lowered."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from ...model import expressions as e
from ...model.limits import Budget
from ...model.outcomes import Formulas
from ...model.rulebook import Rulebook
from ...model.values import Cell
from .coding import Coding
from .definedness import Definedness, Undefinedness
from .factory import Terms
from .ratios import Ratio
from .selections import Selection
from .term import Term


class Row(NamedTuple):
    """The cells that differ in one part of their key."""

    tops: list[Term]
    bottoms: list[Term]
    undefined: list[tuple[int, Undefinedness]]
    same: Ratio | None  # the value of all, if they have one

    @classmethod
    def of(cls, cells: Sequence[tuple[Ratio, Undefinedness]]) -> "Row":
        values = [value for value, _ in cells]
        undefined = [(at, each) for at, (_, each) in enumerate(cells) if each.happens.high]
        same = values[0] if values.count(values[0]) == len(values) else None
        return cls([each.top for each in values], [each.bottom for each in values], undefined, same)


class Context:
    """`open_cells` are the table cells that are unknowns, for `mend`."""

    def __init__(
        self,
        rulebook: Rulebook,
        budget: Budget,
        terms: Terms | None = None,
        open_cells: Mapping[Cell, Ratio] | None = None,
    ) -> None:
        self.rulebook = rulebook
        self.terms = terms or Terms()
        self.budget = budget
        self.open_cells = {} if open_cells is None else open_cells
        self.coding = Coding(self.rulebook, self.terms)
        self.definedness = Definedness(self.terms)
        self.formulas: dict[str, Formulas] = {}
        self.selections: dict[e.Clause, Selection | None] = {}
        self.rows: dict[Hashable, Row] = {}  # of tables, since one of hexsides is looked up for every two units

    @property
    def budget(self) -> Budget:
        return self.terms.budget

    @budget.setter
    def budget(self, budget: Budget) -> None:
        self.terms.budget = budget
