"""Parameter lifting: a scene in which some table cells are choices, so that one search covers all their values."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, TypeVar

from ....model import expressions as e
from ....model.limits import Budget, Unfinished
from ....model.rulebook import Rulebook
from ....model.tables import Table
from ....model.values import Domain, Key, Kind, Value
from ....model.variables import Role, Variable
from ...terms.term import Op, Term, below
from ..symbolic.bmc import Bmc
from ..symbolic.transition_system import TransitionSystem
from .unknowns import Cost, Edits, OpenCell, Unknowns

T = TypeVar("T")
MOST_MOVES = 32
MOST_TERMS = 50_000


class Opened:
    def __init__(self, scene: Rulebook, cells: Sequence[OpenCell]) -> None:
        self._choices = {cell: Variable(f"cell {at}", Role.CHOICE, (), cell.domain) for at, cell in enumerate(cells)}
        self._tables = {scene.tables[cell.table] for cell in cells}
        self._done: dict[e.Node, e.Node] = {}
        self._heavy = 1 + sum(max(map(cell.distance, _ends(cell.domain))) for cell in cells)  # beats any size
        sections = ("state", "outcomes", "rules", "actions", "triggers", "expansions", "end", "afterwards")
        self.rulebook = replace(
            scene,
            choices={**{each.name: each for each in self._choices.values()}, **scene.choices},
            **{section: self.of(getattr(scene, section)) for section in sections},
        )

    def of(self, part: T) -> T:
        """A part of the scene, or a question on it, that reads the choices in place of the cells."""
        new: Any = part
        if isinstance(part, e.Node):
            if part not in self._done:
                below = {each.name: self.of(getattr(part, each.name)) for each in fields(part) if not each.kw_only}
                node = part if all(getattr(part, k) == v for k, v in below.items()) else replace(part, **below)
                is_open = isinstance(node, e.Lookup) and node.table in self._tables
                self._done[part] = self._lookup(node) if is_open and isinstance(node, e.Lookup) else node
            new = self._done[part]
        elif isinstance(part, tuple):
            new = tuple(map(self.of, part))
        elif isinstance(part, Mapping):
            new = {name: self.of(each) for name, each in part.items()}
        return new  # type: ignore[no-any-return]

    def _lookup(self, node: e.Lookup) -> e.Expr:
        table, cells = node.table, [cell for cell in self._choices if cell.table == node.table.name]
        key = tuple(e.Local(f"key {at}", type=part.type) for at, part in enumerate(node.index))
        numbers: dict[Key, Value] = {each: at for at, cell in enumerate(cells) for each in cell.keys}
        number = e.Lookup(key, Table(table.name, table.keys, Kind.NUMBER, numbers, default=-1), type=e.NUMBER)

        def between(low: int, high: int) -> e.Expr:
            if low == high:
                return replace(node, index=key) if low < 0 else e.read(self._choices[cells[low]])
            middle = (low + high) // 2
            test = e.Compare("<=", replace(number, place=node.place), e.const(middle))
            return e.Conditional(test, between(low, middle), between(middle + 1, high), type=node.type)

        definition = e.Definition("", tuple(each.name for each in key), between(-1, len(cells) - 1))
        return e.Call(definition, node.index, type=node.type, place=node.place)

    def in_short_play(self, condition: e.Expr, unknowns: Unknowns, budget: Budget) -> Term:
        """That some line meets the condition, as a term over the unknowns. Raises Unfinished if play can be long."""
        system = TransitionSystem(self.rulebook, budget)
        root, terms = _AllLines(system, "z3").meeting(system.holds(condition), budget), unknowns.terms
        copies = {system.setups.variables[v.name, ()][0]: unknowns.variables[c] for c, v in self._choices.items()}
        for term in below([root], copies):
            if term.op in (Op.VAR, Op.CONST):
                copies[term] = (
                    terms.const(term.low) if term.is_const else terms.variable(term.data, term.low, term.high)
                )
            else:
                copies[term] = terms.rebuilt(term, [copies[part] for part in term.parts])
        return copies[root]

    @property
    def price(self) -> e.Expr:
        """A number that orders the choices as their Cost does."""
        parts: list[e.Expr] = []
        for cell, choice in self._choices.items():
            prices: dict[Key, Value] = {(new,): self._heavy + cell.distance(new) for new in cell.domain}
            table = Table("price", (cell.domain,), Kind.NUMBER, prices | {(cell.old,): 0})
            parts.append(e.Lookup((e.read(choice),), table, type=e.NUMBER))
        return e.Add(tuple(parts), (1,) * len(parts), type=e.NUMBER)

    def cost(self, price: int) -> Cost:
        return Cost(*divmod(price, self._heavy))

    @property
    def code(self) -> e.Expr:
        """A number that tells all the choices apart."""
        parts: list[e.Expr] = []
        weight = 1
        for cell, choice in self._choices.items():
            parts.append(e.Arithmetic("*", e.const(weight), e.rank(e.read(choice), cell.domain), type=e.NUMBER))
            weight *= cell.domain.size
        return e.Add(tuple(parts), (1,) * len(parts), type=e.NUMBER)

    def edits(self, code: int) -> Edits:
        values = {}
        for cell in self._choices:
            code, position = divmod(code, cell.domain.size)
            values[cell] = cell.domain.values[position]
        return values


class _AllLines(Bmc):
    def meeting(self, goal: Term, budget: Budget) -> Term:
        terms = self.terms
        ways: list[Term] = []
        for moves in range(min(MOST_MOVES, MOST_TERMS // max(1, self.size))):
            if not self.reaches(moves, budget):
                return terms.any(ways)
            reached, frame = self._level(moves, budget).passages[-1]
            ways.append(terms.all((reached, *terms.substitute([goal], frame))))
        raise Unfinished("play is too long to write out")


def _ends(domain: Domain) -> Sequence[Value]:
    return (domain.values[0], domain.values[-1]) if isinstance(domain.values, range) else domain.values
