"""The first layer of the lowering: keys, and the cells of the state and of tables that they pick out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ...model import expressions as e
from ...model.expressions import Expr, Hazard
from ...model.known import hole_told_apart, told_apart
from ...model.values import Cell, Domain, Key
from ...model.variables import Variable
from .built_ins import Hand
from .cases import Parts, cases
from .context import Context, Row
from .definedness import Undefinedness
from .ratios import Ratio
from .term import Term

Locals = Mapping[str, Ratio | Hand]


class CellLowering(ABC):
    """`cells` has the readings, choices, dice and state."""

    def __init__(self, context: Context, cells: dict[Cell, Ratio]) -> None:
        self.context = context
        self.cells = cells
        self.terms = context.terms
        self.coding = context.coding
        self.ratios = context.coding.ratios
        self.definedness = context.definedness

    @abstractmethod
    def value(self, node: Expr, names: Locals) -> Ratio: ...

    def lower(self, node: Expr, names: Locals) -> tuple[Ratio, Undefinedness]:
        return self.definedness.apart(lambda: self.value(node, names))

    def truth(self, node: Expr, names: Locals) -> Term:
        return self.terms.truth(self.value(node, names).top)

    def fitted(self, value: Ratio, domain: Domain, site: Hazard, name: str = "", key: Parts | None = None) -> Term:
        """The value as a variable of the domain would hold it. The name and key say which cell is at stake."""
        stored, inside = self.coding.stored(value, domain)
        if inside is not self.terms.true:
            met = (
                {site: self.terms.true}
                if key is None
                else cases(self.coding, self.context.rulebook.known, site, name, key)
            )
            for hazard, here in met.items():
                self.definedness.note(hazard, self.terms.all((here, self.terms.not_(inside))))
        return stored

    def kept(self, value: Ratio, variable: Variable, key: Key) -> Term:
        """What a cell of the state holds, once it is given the value."""
        hazard = told_apart(self.context.rulebook.known, Hazard(e.Cause.RANGE, variable.place), variable.name, key)
        return self.fitted(value, variable.domain, hazard)

    def key(self, node: e.Indexed, name: str, domains: Sequence[Domain], names: Locals) -> list[Term]:
        key = [(self.value(part, names), domain.kind) for part, domain in zip(node.index, domains, strict=True)]
        return [
            self.fitted(value, domain, node.hazard, name, key) for (value, _), domain in zip(key, domains, strict=True)
        ]

    def _at(
        self,
        node: e.Indexed,
        name: str,
        domains: Sequence[Domain],
        names: Locals,
        cell: Callable[[Key], tuple[Ratio, Undefinedness]],
    ) -> Ratio:
        index, terms = self.key(node, name, domains, names), self.terms
        rows = self.context.rows if isinstance(node, e.Lookup) else {}

        def choose(key: Key) -> tuple[Ratio, Undefinedness]:
            if len(key) == len(index):
                return cell(key)
            (part, *later), domain = index[len(key) :], domains[len(key)]
            if part.is_const:
                return choose((*key, self.coding.held(part.low, domain)))
            if (row := (node, key, part.low, part.high, *later)) not in rows:
                self.context.budget.spend(10 * (part.high - part.low + 1))
                numbers = range(part.low, part.high + 1)
                rows[row] = Row.of([choose((*key, self.coding.held(number, domain))) for number in numbers])
            return self.definedness.apart(partial(selected, part, rows[row]))

        def selected(part: Term, row: Row) -> Ratio:
            for at, undefinedness in row.undefined:
                with self.definedness.under(terms.equals(part, part.low + at)):
                    self.definedness.repeat(undefinedness)
            self.context.budget.spend(len(row.tops) / 20)
            return row.same or Ratio(terms.case(part, row.tops), terms.case(part, row.bottoms))

        value, undefinedness = choose(())
        self.definedness.repeat(undefinedness)
        return value

    def _table_cell(self, node: e.Lookup, key: Key) -> tuple[Ratio, Undefinedness]:
        if (unknown := self.context.open_cells.get((node.table.name, key))) is not None:
            return unknown, self.definedness.none
        value = node.table.get(key)
        if value is None:
            hazard = hole_told_apart(self.context.rulebook.known, node.hazard, node.table, key)
            return self.ratios.const(0), Undefinedness(self.terms.true, {hazard: self.terms.true})
        return self.coding.const(value), self.definedness.none
