"""Rows that no roll can reach, as in a table of 17 rows that is rolled with a d10."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ...model import expressions as e
from ...model.findings import Finding
from ...model.rulebook import Rulebook
from ...model.rules import Action, Outcome, Roll, Rule, State, Trigger
from ...model.statements import For, Let, Perform
from ...model.tables import Table, show_span, within
from ...model.traversal import walk
from ...model.values import Domain, Kind, listing, plural
from ...model.variables import Role


@dataclass(frozen=True)
class _Reach:
    """Bounds that surely hold a whole number. Where none are known, None stands in their place."""

    least: int
    most: int
    rolled: bool = False


def rows_beyond_the_dice(rulebook: Rulebook) -> Iterator[Finding]:
    """A scene alone cannot tell, since another may look the row up; an expansion looks tables up in its own way."""
    books = rulebook.with_scenes
    if rulebook.scene is not None or any(book.expansions for book in books):
        return
    if not any(key.kind is Kind.NUMBER for book in books for table in book.tables.values() for key in table.keys):
        return
    reaches: dict[tuple[str, int], list[_Reach | None]] = {}
    for book in books:
        bounds = _Bounds(book)
        for lookup in (node for node in bounds.nodes if isinstance(node, e.Lookup)):
            for axis, index in enumerate(lookup.index):
                reaches.setdefault((lookup.table.name, axis), []).append(bounds.of(index))
    tables = {name: table for book in reversed(books) for name, table in book.tables.items()}
    for name, table in tables.items():
        for axis, key in enumerate(table.keys):
            reach = _either(reaches.get((name, axis), ()))
            if key.kind is Kind.NUMBER and reach and reach.rolled:
                yield from _beyond(table, axis, reach)


def _beyond(table: Table, axis: int, reach: _Reach) -> Iterator[Finding]:
    rolls = Domain(range(reach.least, reach.most + 1))
    dead = [row for row in table.rows if within(row.key[axis], table.keys[axis]) and not within(row.key[axis], rolls)]
    if dead:
        spans = tuple(dict.fromkeys(show_span(row.key[axis]) for row in dead))
        message = (
            f"The {plural('row', len(spans))} {listing(spans)} of the table {table.name} can never be looked up: "
            f"every roll on it lies in {rolls}."
        )
        advice = "Check the die, and any modifier that should be added to it."
        yield Finding("dead-row", message, dead[0].place, (), (table.name, *spans), advice, keys=((spans,),))


class _Bounds:
    """A local is taken to be anything that a local of its name is anywhere, which is crude but never wrong."""

    def __init__(self, book: Rulebook) -> None:
        entries = (*book.rules.values(), *book.outcomes.values(), *book.machinery, *book.hidden.values())
        claims = (claim for claim in book.claims.values() if claim.scene == book.scene)
        self.nodes = list(walk(*entries, *claims))
        self._sources: dict[str, list[e.Expr | _Reach | None]] = {}
        self._known: dict[e.Expr | str, _Reach | None] = {}
        for node in self.nodes:
            for name, source in _bindings(node):
                self._sources.setdefault(name, []).append(source)

    def of(self, expr: e.Expr) -> _Reach | None:
        if expr not in self._known:
            self._known[expr] = self._work_out(expr)
        return self._known[expr]

    def _local(self, name: str) -> _Reach | None:
        if name not in self._known:
            self._known[name] = None  # which stands if the local is worked out from itself
            sources = self._sources.get(name, ())
            self._known[name] = _either(self.of(each) if isinstance(each, e.Expr) else each for each in sources)
        return self._known[name]

    def _work_out(self, expr: e.Expr) -> _Reach | None:
        """For a collection, the bounds of its items."""
        match expr:
            case e.Const(value=int(value)):
                return _Reach(value, value)
            case e.Local():
                return self._local(expr.name)
            case e.Read() if expr.variable.role is not Role.STATE:  # state can leave its domain within a `do`
                return _of_domain(expr.variable.domain, rolled=expr.variable.role is Role.DICE)
            case e.Lookup() if expr.table.rows and expr.table.kind is not Kind.MEMBER:
                values = {*expr.table.cells.values(), expr.table.default} - {None}
                return _either(_Reach(each, each) if isinstance(each, int) else None for each in values)
            case e.Members():
                return _of_domain(expr.domain)
            case e.Call():
                return self.of(expr.definition.body)
            case e.Fit():
                return self.of(expr.operand)
            case e.Conditional():
                return _either([self.of(expr.then), self.of(expr.otherwise)])
            case e.Listed():
                return _either(map(self.of, expr.items))
            case e.Fold(op="min" | "max", default=None):
                return self.of(expr.collection)
            case e.Add():
                return _sum([self.of(part) for part in expr.parts], expr.signs)
            case e.Arithmetic(op="*"):
                return _product(self.of(expr.left), self.of(expr.right))
            case e.Compare() | e.Not() | e.Within():
                return _Reach(0, 1)
        return None


def _bindings(node: e.Node) -> Iterator[tuple[str, e.Expr | _Reach | None]]:
    match node:
        case Roll():
            yield node.name, _of_domain(node.domain, rolled=True)
        case Action():
            yield from ((name, _of_domain(domain)) for name, domain in node.pick.items())
        case Rule() | Trigger():
            yield from ((name, _of_domain(domain)) for name, domain in node.bindings.items())
        case Outcome():
            yield from zip(node.key_names, map(_of_domain, node.keys), strict=True)
        case State():
            yield from zip(node.key_names, map(_of_domain, node.variable.keys), strict=True)
        case e.Clause() | For():
            yield node.name, node.collection
        case Let():
            yield node.name, node.value
        case e.Call():
            yield from zip(node.definition.parameters, node.arguments, strict=True)
        case Perform():
            yield from zip(node.procedure.parameters, node.arguments, strict=True)


def _of_domain(domain: Domain, rolled: bool = False) -> _Reach | None:
    values = (domain.values[0], domain.values[-1]) if isinstance(domain.values, range) else domain.values
    return _either(_Reach(each, each, rolled) if isinstance(each, int) else None for each in values)


def _either(reaches: Iterable[_Reach | None]) -> _Reach | None:
    listed = list(reaches)
    known = list(filter(None, listed))
    if not known or len(known) < len(listed):
        return None
    return _Reach(min(each.least for each in known), max(each.most for each in known), any(r.rolled for r in known))


def _sum(parts: Sequence[_Reach | None], signs: Sequence[int]) -> _Reach | None:
    signed = [_product(part, _Reach(sign, sign)) for part, sign in zip(parts, signs, strict=True)]
    known = list(filter(None, signed))
    if len(known) < len(signed):
        return None
    return _Reach(sum(each.least for each in known), sum(each.most for each in known), any(r.rolled for r in known))


def _product(left: _Reach | None, right: _Reach | None) -> _Reach | None:
    if left is None or right is None:
        return None
    corners = [a * b for a, b in product((left.least, left.most), (right.least, right.most))]
    return _Reach(min(corners), max(corners), left.rolled or right.rolled)
