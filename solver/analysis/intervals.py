"""Interval analysis: over-approximates the values that an expression can take, and whether it can be undefined."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, assert_never

from ...model import expressions as e
from ...model.built_ins import LeastCost
from ...model.rulebook import Rulebook
from ...model.values import BOOL, Domain, all_keys, key_count
from . import ranges
from .knowledge import Knowledge, location_of, within

_MOST_CELLS = 5000  # of a table, looked through for one lookup
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRROR = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class ItemBounds(NamedTuple):
    among: Domain | None
    most: int | None
    some: bool  # there is surely at least one
    inner: int | None = None  # the most items of each item, if those are collections

    def named(self, name: str) -> dict[str, Domain | None]:
        """What is known of a local that holds one of the items."""
        return {name: self.among, _length(name): None if self.inner is None else ranges.between(0, self.inner)}


def _length(name: str) -> str:
    return f"length of {name}"


class Estimator:
    """Sets `risky` whenever it meets something that might be undefined."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.risky = False
        self._calls: dict[Hashable, tuple[Domain | None, bool]] = {}

    def need(self, safe: bool) -> None:
        self.risky = self.risky or not safe

    def value(self, node: e.Expr, known: Knowledge) -> Domain | None:
        match node:
            case e.Const():
                return ranges.holding([node.value])
            case e.Local():
                return known.locals.get(node.name)
            case e.Read():
                self._key(node, node.variable.keys, known)
                location = location_of(node)
                return known.of(location) if location else known.any_cell(node.variable)
            case e.Lookup():
                return self._look_up(node, known)
            case e.Call():
                return self._call(node, known)
            case e.Add():
                return ranges.of_sum([self.value(part, known) for part in node.parts], node.signs)
            case e.Arithmetic():
                left, right = self.value(node.left, known), self.value(node.right, known)
                self.need(node.op == "*" or not ranges.may_be_zero(right))
                return ranges.of_arithmetic(node.op, left, right)
            case e.Logic():
                amongs = []
                for part in node.parts:
                    amongs.append(self.value(part, known))
                    known = self.assuming(part, node.op == "and", known)
                return ranges.either(amongs)
            case e.Conditional():
                self.value(node.test, known)
                then = self.value(node.then, self.assuming(node.test, True, known))
                return ranges.either([then, self.value(node.otherwise, self.assuming(node.test, False, known))])
            case e.Fold():
                return self._fold(node, known)
            case e.Fit():
                self.need(within(self.value(node.operand, known), node.domain))
                return node.domain
            case e.AtStart():
                return self.value(node.operand, Knowledge().binding(known.locals))
            case e.Settled():
                self.risky = True
                return self.rulebook.outcomes[node.outcome].domain
            case e.Apply():
                return self._apply(node, known).among
            case e.Compare():
                self.value(node.left, known)
                self.value(node.right, known)
            case e.Not():
                self.value(node.operand, known)
            case e.Within():
                self.value(node.item, known)
                self.items(node.collection, known)
            case e.Ever():
                self.value(node.condition, Knowledge().binding(known.locals))
            case e.Defined() | e.UndefinedAt():
                pass
            case _:
                assert not isinstance(node, e.Many)
                assert_never(node)
        return BOOL

    def _apply(self, node: e.Apply, known: Knowledge) -> ItemBounds:
        board = self.rulebook.board
        assert board is not None
        function, costs = node.function, None
        for sort, argument in zip(function.takes, node.arguments, strict=True):
            bounds = self._as_item(argument, known)
            self.need(sort not in ("space", "spaces", "ends") or within(bounds.among, board.spaces))
            costs = ranges.bounds(bounds.among)  # a path comes last
        self.need(not isinstance(function, LeastCost))
        among = function.among(board)
        if among is None and costs:
            borders = board.spaces.size - 1 if isinstance(function, LeastCost) else board.border_count
            among = ranges.between(0, max(0, costs[1]) * borders)
        return ItemBounds(among, function.most(board), False, function.most(board))

    def _key(self, node: e.Indexed, domains: Sequence[Domain], known: Knowledge) -> list[Domain]:
        """The keys that can be looked up without a fault."""
        keys = []
        for part, domain in zip(node.index, domains, strict=True):
            among = self.value(part, known)
            self.need(within(among, domain))
            keys.append(among if among and ranges.fits(among, domain) else domain)
        return keys

    def _look_up(self, node: e.Lookup, known: Knowledge) -> Domain | None:
        keys = self._key(node, node.table.keys, known)
        if key_count(keys) > _MOST_CELLS:
            self.risky = True
            return None
        cells = [node.table.get(key) for key in all_keys(keys)]
        self.need(None not in cells)
        return ranges.holding(cell for cell in cells if cell is not None)

    def _entering(self, node: e.Call, known: Knowledge) -> Knowledge:
        return known.without_locals().binding(self.passed(node.definition.parameters, node.arguments, known))

    def _call(self, node: e.Call, known: Knowledge) -> Domain | None:
        inside = self._entering(node, known)
        if node.arguments:
            # Forgetting what narrows the cells lets calls share one estimate, however deeply defines nest.
            inside = Knowledge(spilled=inside.astray).binding(inside.locals)
        call = (node.definition, frozenset(inside.locations.items()), inside.spilled)
        if call not in self._calls:
            before, self.risky = self.risky, False
            self._calls[call] = (self.value(node.definition.body, inside), self.risky)
            self.risky = before
        among, risky = self._calls[call]
        self.need(not risky)
        return among

    def _fold(self, node: e.Fold, known: Knowledge) -> Domain | None:
        if node.op in ("min", "max") and isinstance(node.collection, e.Listed) and node.collection.items:
            return ranges.of_extreme(node.op, [self.value(item, known) for item in node.collection.items])
        among, most, some, _ = self.items(node.collection, known)
        match node.op:
            case "sum":
                return None if most is None else ranges.of_arithmetic("*", among, ranges.between(0, most))
            case "any" | "all":
                return BOOL
            case "min" | "max" | "only":
                self.need(node.op != "only" and (some or node.default is not None))
                return ranges.either([among, self.value(node.default, known)]) if node.default else among
        assert_never(node.op)

    def items(self, node: e.Expr, known: Knowledge) -> ItemBounds:
        match node:
            case e.Local():
                among = known.locals.get(node.name)  # a drawn hand has no length noted, and no card twice
                length = known.locals.get(_length(node.name), among and ranges.between(0, among.size))
                return ItemBounds(among, length.size - 1 if length else None, False)
            case e.Members():
                return ItemBounds(node.domain, node.domain.size, True)
            case e.Listed():
                each = [self._as_item(item, known) for item in node.items]
                return _together(each)._replace(some=bool(node.items))
            case e.Apply():
                return self._apply(node, known)
            case e.Counting():
                start, stop = (ranges.bounds(self.value(end, known)) for end in (node.start, node.stop))
                self.need(bool(start and stop))
                among = ranges.between(start[0], max(start[0], stop[1] - 1)) if start and stop else None
                return ItemBounds(among, among.size if among else None, False)
            case e.Generator():
                return self._generate(node, known)
            case e.Call():
                return self.items(node.definition.body, self._entering(node, known))
            case e.Conditional():
                self.value(node.test, known)
                return self._chain((node.then, node.otherwise), known)
            case e.Chain():
                return self._chain(node.parts, known)
        assert not isinstance(node, e.Single)
        assert_never(node)

    def _chain(self, parts: Sequence[e.Expr], known: Knowledge) -> ItemBounds:
        return _together([self.items(part, known) for part in parts])

    def _as_item(self, node: e.Expr, known: Knowledge) -> ItemBounds:
        """The collection that holds just this."""
        if not node.type.many:
            return ItemBounds(self.value(node, known), 1, True)
        items = self.items(node, known)
        return ItemBounds(items.among, 1, True, items.most)

    def passed(self, names: Sequence[str], arguments: Sequence[e.Expr], known: Knowledge) -> dict[str, Domain | None]:
        """What is known of the parameters of a call."""
        each = (self._as_item(argument, known).named(name) for name, argument in zip(names, arguments, strict=True))
        return {name: among for part in each for name, among in part.items()}

    def _generate(self, node: e.Generator, known: Knowledge) -> ItemBounds:
        most: int | None = 1
        some = True
        for clause in node.clauses:
            items = self.items(clause.collection, known)
            most = None if most is None or items.most is None else most * items.most
            some = some and items.some and not clause.tests
            known = known.binding(items.named(clause.name))
            for test in clause.tests:
                self.value(test, known)
                known = self.assuming(test, True, known)
        if isinstance(node, e.Crossings):
            self.need(self._is_never_negative(node.element, known))
        return self._as_item(node.element, known)._replace(most=most, some=some)

    def _is_never_negative(self, node: e.Expr, known: Knowledge) -> bool:
        """Also of a fraction, which has no bounds."""
        if span := ranges.bounds(self.value(node, known)):
            return span[0] >= 0
        match node:
            case e.Const(value=Fraction() as value):
                return value >= 0
            case e.Lookup(table=table) if table.plain is None:
                return all(
                    isinstance(v, int | Fraction) and v >= 0 for v in (*table.cells.values(), table.default or 0)
                )
            case e.Call():
                return self._is_never_negative(node.definition.body, self._entering(node, known))
            case e.Conditional():
                branches = ((node.then, True), (node.otherwise, False))
                return all(self._is_never_negative(n, self.assuming(node.test, holds, known)) for n, holds in branches)
            case e.Arithmetic():
                return self._is_never_negative(node.left, known) and self._is_never_negative(node.right, known)
            case e.Add():
                return -1 not in node.signs and all(self._is_never_negative(part, known) for part in node.parts)
        return False

    def assuming(self, test: e.Expr, holds: bool, known: Knowledge) -> Knowledge:
        """What is known once a test has come out one way."""
        match test:
            case e.Not():
                return self.assuming(test.operand, not holds, known)
            case e.Logic() if holds == (test.op == "and"):
                for part in test.parts:
                    known = self.assuming(part, holds, known)
            case e.Call() if not test.arguments:
                inside = self.assuming(test.definition.body, holds, known.without_locals())
                return replace(known, locations={**known.locations, **inside.locations})
            case e.Compare():
                op = test.op if holds else _OPPOSITE[test.op]
                known = self._narrow(test.left, op, test.right, known)
                return self._narrow(test.right, _MIRROR[op], test.left, known)
        return known

    def _narrow(self, node: e.Expr, op: str, other: e.Expr, known: Knowledge) -> Knowledge:
        location = location_of(node)
        among = known.of(location) if location else None
        if location is None or among is None or not isinstance(among.values, range):
            return known
        risky = self.risky
        limit = ranges.bounds(self.value(other, known))
        self.risky = risky
        if limit is None:
            return known
        low, high = _narrowed(among.values.start, among.values.stop - 1, op, *limit)
        return known.having(location, ranges.between(low, high)) if low <= high else known


def _together(parts: Sequence[ItemBounds]) -> ItemBounds:
    counts = [part.most for part in parts if part.most is not None]
    inner = [part.inner for part in parts if part.inner is not None]
    return ItemBounds(
        parts[0].among if len(parts) == 1 else ranges.either([part.among for part in parts]),
        sum(counts) if len(counts) == len(parts) else None,
        False,
        max(inner, default=0) if len(inner) == len(parts) else None,
    )


def _narrowed(low: int, high: int, op: str, least: int, most: int) -> tuple[int, int]:
    """The range low..high, given that it compares by `op` with something in least..most."""
    if op == "!=":
        return (low + (low == least), high - (high == least)) if least == most else (low, high)
    if op in ("<", "<=", "=="):
        high = min(high, most - (op == "<"))
    if op in (">", ">=", "=="):
        low = max(low, least + (op == ">"))
    return low, high


def can_be_undefined(rulebook: Rulebook, expression: e.Expr) -> bool:
    estimator = Estimator(rulebook)
    estimator.value(expression, Knowledge())
    return estimator.risky


def limits_of(rulebook: Rulebook, expression: e.Expr) -> tuple[int, int] | None:
    """Whole numbers that the expression is never below and never above."""
    return ranges.bounds(Estimator(rulebook).value(expression, Knowledge()))
