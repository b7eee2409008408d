"""Rough bounds on numbers and on the sizes of collections, for giving a domain to what is declared without one.

They hold outside a `do`, where everything lies in its domain.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from ...model import expressions as e
from ...model.board import Board
from ...model.expressions import Expr
from ...model.traversal import parts_of
from ...model.values import Kind, Value

_MOST_VISITS = 100_000  # calls within calls are followed no further


class Unbounded(Exception):
    """It may be a fraction, or nothing is known of its size."""


class Ends(NamedTuple):
    low: int
    high: int


LocalEnds = Mapping[str, Ends | None]  # of the locals that have no domain


class Bounds:
    def __init__(self, board: Board | None) -> None:
        self._board = board
        self._visits = 0

    def ends(self, expr: Expr, names: LocalEnds) -> Ends:
        """Of a whole number, or of the items of a collection of them."""
        self._visits += 1
        if self._visits > _MOST_VISITS:
            raise Unbounded
        if expr.type.kind is not Kind.NUMBER:
            return Ends(0, 1)
        if among := expr.type.among:
            return _holding((among.values[0], among.values[-1]) if isinstance(among.values, range) else among)
        match expr:
            case e.Local() if isinstance(known := names.get(expr.name), Ends):
                return known
            case e.Lookup():
                return _holding(each for each in (*expr.table.cells.values(), expr.table.default) if each is not None)
            case e.Add():
                signed = [(sign, self.ends(part, names)) for sign, part in zip(expr.signs, expr.parts, strict=True)]
                return Ends(*(sum(pick(sign * n for n in ends) for sign, ends in signed) for pick in (min, max)))
            case e.Arithmetic():
                return _arithmetic(expr.op, self.ends(expr.left, names), self.ends(expr.right, names))
            case e.Counting():
                low = self.ends(expr.start, names).low
                return Ends(low, max(low, self.ends(expr.stop, names).high - 1))
            case e.Fold(op="sum"):
                return _arithmetic("*", self.ends(expr.collection, names), Ends(0, self.most(expr.collection, names)))
            case e.Fold(op="min" | "max", collection=e.Listed(items=[_, *_] as items)):
                each, pick = [self.ends(item, names) for item in items], min if expr.op == "min" else max
                return Ends(pick(low for low, _ in each), pick(high for _, high in each))
            case e.Fold() | e.Listed() | e.Logic():
                return self._either((part for part in parts_of(expr) if isinstance(part, Expr)), names)
            case e.Conditional():
                return self._either((expr.then, expr.otherwise), names)
            case e.Call():
                return self.ends(expr.definition.body, self._given(expr, names))
            case e.Generator():
                return self.ends(expr.element, self._rounds(expr, names)[0])
        raise Unbounded

    def most(self, collection: Expr, names: LocalEnds) -> int:
        """How many items it can have."""
        match collection:
            case e.Members():
                return collection.domain.size
            case e.Listed():
                return len(collection.items)
            case e.Counting():
                return max(0, self.ends(collection.stop, names).high - self.ends(collection.start, names).low)
            case e.Conditional():
                return max(self.most(collection.then, names), self.most(collection.otherwise, names))
            case e.Call():
                return self.most(collection.definition.body, self._given(collection, names))
            case e.Generator():
                return self._rounds(collection, names)[1]
            case e.Apply() if self._board:
                return collection.function.most(self._board)
        raise Unbounded

    def _either(self, parts: Iterable[Expr], names: LocalEnds) -> Ends:
        full = (part for part in parts if not (isinstance(part, e.Listed) and not part.items))
        return _holding(end for part in full for end in self.ends(part, names))

    def _if_known(self, expr: Expr, names: LocalEnds) -> Ends | None:
        try:
            return self.ends(expr, names)
        except Unbounded:
            return None

    def _given(self, call: e.Call, names: LocalEnds) -> LocalEnds:
        return dict(zip(call.definition.parameters, (self._if_known(a, names) for a in call.arguments), strict=True))

    def _rounds(self, node: e.Generator, names: LocalEnds) -> tuple[LocalEnds, int]:
        sizes = []
        for clause in node.clauses:
            sizes.append(self.most(clause.collection, names))
            names = {**names, clause.name: self._if_known(clause.collection, names)}
        return names, prod(sizes)


def _holding(values: Iterable[Value]) -> Ends:
    listed = list(values)
    whole = [int(each) for each in listed if not isinstance(each, str | Fraction)]
    if len(whole) < len(listed):
        raise Unbounded
    return Ends(min(whole, default=0), max(whole, default=0))


def _arithmetic(op: e.ArithmeticOp, left: Ends, right: Ends) -> Ends:
    if op == "*":
        return _holding(a * b for a, b in product(left, right))
    if op == "%":
        return Ends(min(0, right.low + 1), max(0, right.high - 1))
    if op == "/":
        raise Unbounded
    divisors = [each for each in (*right, -1, 1) if each and right.low <= each <= right.high]
    return _holding(a // b for a, b in product(left, divisors))
