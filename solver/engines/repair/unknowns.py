"""The synthesiser of a counterexample-guided loop: the cheapest change of cells that no lesson so far rules out."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.source import InternalError
from ....model.values import Cell, Domain, Key, Kind, Value
from ...answers import SolverName
from ...backends.cores import minimal_clash
from ...terms.coding import Coding
from ...terms.factory import Terms
from ...terms.term import Assignment, Term, evaluate
from ..static.solvers import Solvers


@dataclass(frozen=True, eq=False)
class OpenCell:
    table: str
    keys: tuple[Key, ...]  # two where the table is symmetric
    old: Value
    domain: Domain  # holds `old`

    @property
    def cell(self) -> Cell:
        return self.table, self.keys[0]

    def distance(self, new: Value) -> int:
        if isinstance(new, bool | str) or isinstance(self.old, str):
            return int(new != self.old)
        return abs(int(new) - int(self.old))


Edits = Mapping[OpenCell, Value]  # only the cells that change


class Cost(NamedTuple):
    """Fewer cells always beat a smaller sum of changes."""

    cells: int
    size: int


def cost_of(edits: Edits) -> Cost:
    return Cost(len(edits), sum(cell.distance(new) for cell, new in edits.items()))


class Unknowns:
    """Whatever is learnt has to hold of every mend. Then nothing costs less than `floor`."""

    def __init__(self, rulebook: Rulebook, cells: Iterable[OpenCell], solver: SolverName) -> None:
        self.terms = terms = Terms()
        self.coding = coding = Coding(rulebook, terms)
        self.variables = {cell: coding.variable(str(cell.cell), cell.domain) for cell in cells}
        self.values = {cell: coding.value_of(term, cell.domain) for cell, term in self.variables.items()}
        self.floor = Cost(0, 0)
        self._solvers = Solvers(terms, solver)
        self._lessons: dict[str, list[Term]] = {}

    @property
    def engine(self) -> str:
        return self._solvers.name

    def at(self, edits: Edits) -> Assignment:
        number = self.coding.number
        return {term: number(edits.get(cell, cell.old), cell.domain) for cell, term in self.variables.items()}

    def has(self, cell: OpenCell, value: Value) -> Term:
        return self.terms.equals(self.variables[cell], self.coding.number(value, cell.domain))

    def agree(self, cells: Iterable[OpenCell], edits: Edits) -> Term:
        """That these cells are as the edits leave them."""
        return self.terms.all(self.has(cell, edits.get(cell, cell.old)) for cell in cells)

    def _count(self, cells: Iterable[OpenCell]) -> Term:
        return self.terms.sum(self.terms.not_(self.has(cell, cell.old)) for cell in cells)

    def _size(self, cells: Iterable[OpenCell]) -> Term:
        terms = self.terms

        def distance(cell: OpenCell) -> Term:
            if cell.domain.kind is not Kind.NUMBER:
                return self._count([cell])
            shift = terms.scaled(self.values[cell].top, 1, -int(cell.old))
            return terms.max((shift, terms.scaled(shift, -1), terms.false))

        return terms.sum(map(distance, cells))

    def cheaper(self, cells: Iterable[OpenCell], cost: Cost) -> Term:
        terms, cells = self.terms, list(cells)
        count = self._count(cells)
        smaller = terms.all((terms.at_most(count, cost.cells), terms.at_most(self._size(cells), cost.size - 1)))
        return terms.any((terms.at_most(count, cost.cells - 1), smaller))

    def learn(self, reason: str, lesson: Term) -> None:
        self._lessons.setdefault(reason, []).append(lesson)
        self._solvers.require(lesson)

    def rule_out(self, reason: str, cells: Iterable[OpenCell], edits: Edits) -> None:
        self.learn(reason, self.terms.not_(self.agree(cells, edits)))

    def set_aside(self, cells: Iterable[OpenCell], edits: Edits) -> None:
        """Like `rule_out`, but with no proof, so the caller has to keep the doubt."""
        self._solvers.require(self.terms.not_(self.agree(cells, edits)))

    def cheapest(self, budget: Budget) -> Edits | None:
        """None if all is ruled out. Lessons only add up, so each search starts from the last one's floor."""
        terms, solvers = self.terms, self._solvers
        count, size = self._count(self.variables), self._size(self.variables)
        while (found := solvers.solve([few := terms.at_most(count, self.floor.cells)], budget)) is None:
            if solvers.solve([], budget) is None:
                return None
            self.floor = Cost(self.floor.cells + 1, self.floor.cells + 1)
        step = 0
        while self.floor.size < (most := evaluate(size, found)):
            wanted = min(self.floor.size + step, (self.floor.size + most) // 2)
            better = solvers.solve([few, terms.at_most(size, wanted)], budget)
            if better is None:
                self.floor, step = self.floor._replace(size=wanted + 1), 2 * step + 1
            else:
                found = better
        held = self.coding.held
        new = {cell: held(found.get(term, term.plain), cell.domain) for cell, term in self.variables.items()}
        return {cell: value for cell, value in new.items() if value != cell.old}

    def second_opinion(self, cost: Cost | None, budget: Budget) -> tuple[str, ...]:
        """The engines that agree that nothing is cheaper, or with no cost that there is nothing."""
        first = self.engine
        other = Solvers(self.terms, "cpsat" if first == "z3" else "z3", *self._solvers.constraints)
        with budget.allowance(2 * budget.tuning.second_opinion):
            if other.solve([] if cost is None else [self.cheaper(self.variables, cost)], budget) is not None:
                raise InternalError(f"{first} and {other.name} disagree on the least change.")
            return tuple(dict.fromkeys((first, other.name)))
        return (first,)

    def clash(self, budget: Budget) -> list[str]:
        """Once all is ruled out: some of the reasons that do so between them."""
        lessons = {reason: self.terms.all(each) for reason, each in self._lessons.items()}
        with suppress(Unfinished):
            return minimal_clash(Solvers(self.terms, self._solvers.choice), lessons, budget) or list(lessons)
        return list(lessons)
