"""Expressions as Python source, with constants folded and short loops unrolled.

Whole fractions are left as they are, since Python treats them as the numbers that they equal.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal, assert_never

from ...model import expressions as e
from ...model.expressions import Expr
from ...model.monitors import flag
from ...model.values import BOOL, Domain, Kind
from . import cells as cells, ranges as ranges
from .defines import Defines
from .runtime import tidied
from .unit import START, Code, Scope, Unit, built, joined, looped

_LONGEST_CHAIN = 12  # `a + b + ...` nests as deeply as it is long
_NEUTRAL = {"sum": e.const(0), "any": e.FALSE, "all": e.TRUE}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Expressions:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit

    def code(self, node: Expr, scope: Scope) -> Code:
        code = self._collection(node, scope) if node.type.many else self._value(node, scope)
        if not self.unit.shortcuts.fold_constants:
            code = replace(code, known=None)
        if not self.unit.shortcuts.trust_ranges:
            code = replace(code, among=None, safe=False)
        return self.unit.shallow(code, scope)

    def codes(self, nodes: Sequence[Expr], scope: Scope) -> list[Code]:
        return [self.code(node, scope) for node in nodes]

    def in_full(self, node: Expr, scope: Scope) -> Code:
        code = self.code(node, scope)
        if not node.type.many:
            return code
        source, cost = looped(code, 0)
        return built(f"tuple({source})", [code], code.among, cost=cost + 1)

    def _value(self, node: Expr, scope: Scope) -> Code:
        match node:
            case e.Const():
                return self.unit.literal(node.value)
            case e.Local():
                return scope.names[node.name]
            case e.Read():
                return cells.read(self.unit, node, self.codes(node.index, scope), scope)
            case e.Lookup():
                return cells.look_up(self.unit, node, self.codes(node.index, scope))
            case e.Settled():
                return Defines(self.unit, self.code).settled(node, scope)
            case e.Call():
                return Defines(self.unit, self.code).call(node, [self.in_full(a, scope) for a in node.arguments], scope)
            case e.Add():
                return self._add(self.codes(node.parts, scope), node.signs)
            case e.Arithmetic() | e.Compare():
                return self._binary(node, self.code(node.left, scope), self.code(node.right, scope))
            case e.Not():
                return self._not(self.code(node.operand, scope))
            case e.Logic():
                return self._logic(node.op, self.codes(node.parts, scope))
            case e.Conditional():
                return self._conditional(node, scope)
            case e.Within():
                return self._within(node, scope)
            case e.Fold():
                return self._fold(node, scope)
            case e.Fit():
                return self._fit(node, self.code(node.operand, scope), scope)
            case e.Defined() | e.UndefinedAt():
                return self._guarded(node, self.code(node.operand, scope))
            case e.AtStart():
                # While the start itself is being worked out, it is the present.
                return self.code(node.operand, replace(scope, state=f"(c[{START}] or s)"))
            case e.Ever():
                return self.code(flag(node), scope)
            case e.Apply():
                return self._apply(node, self.codes(node.arguments, scope))
        assert not isinstance(node, e.Many)
        assert_never(node)

    def _collection(self, node: Expr, scope: Scope) -> Code:
        match node:
            case e.Local():
                return scope.names[node.name]
            case e.Members():
                return self.members(node.domain)
            case e.Listed():
                return _listed([self.in_full(item, scope) for item in node.items])
            case e.Apply():
                return self._apply(node, self.codes(node.arguments, scope))
            case e.Counting():
                return self._counting(node, self.code(node.start, scope), self.code(node.stop, scope))
            case e.Generator():
                return self._generator(node, scope)
            case e.Chain():
                parts = self.codes(node.parts, scope)
                text = f"lazily({''.join(f'lambda: {part.text}, ' for part in parts)})"
                return _one_of(text, parts)
            case e.Conditional():
                return self._conditional(node, scope)
            case e.Call():
                return Defines(self.unit, self.code).call(node, [self.in_full(a, scope) for a in node.arguments], scope)
        assert not isinstance(node, e.Single)
        assert_never(node)

    def members(self, domain: Domain) -> Code:
        def make() -> Code:
            items = tuple(map(self.unit.literal, domain)) if domain.size <= self.unit.shortcuts.most_unrolled else None
            return Code(self.unit.constant(domain.values), domain, most=domain.size, items=items)

        return self.unit.once(("members", domain, domain.kind), make)

    def _apply(self, node: e.Apply, arguments: Sequence[Code]) -> Code:
        function, board = node.function, self.unit.rulebook.board
        assert board is not None
        single = [at for at, sort in enumerate(function.takes) if sort == "space"]

        def find(key: Sequence[Any]) -> Any:
            spelt: list[Any] = [board.spaces.spelling(part) if at in single else part for at, part in enumerate(key)]
            for at in (at for at, sort in enumerate(function.takes) if sort in ("spaces", "ends")):
                spelt[at] = None if None in (spaces := [*map(board.spaces.spelling, key[at])]) else spaces
            return None if None in spelt else function.plain(board, *spelt)

        if single and function.many and (key := cells.known_key(arguments)) is not None and (items := find(key)):
            return self.members(Domain(items))
        if len(single) == len(arguments):
            text, cost = cells.checked(self.unit, find, arguments, lambda _: node.hazard), 1
        else:
            loops = {at: looped(each, 0) for at, each in enumerate(arguments) if node.arguments[at].type.many}
            given = ", ".join(f"[*{loops[at][0]}]" if at in loops else each.text for at, each in enumerate(arguments))
            text = f"some({self.unit.constant(find)}([{given}]), {self.unit.constant(node.cause and node.hazard)})"
            cost = 1 + sum(cost for _, cost in loops.values()) + 400 * board.spaces.size * ("path" in function.takes)
        safe = node.cause is not e.Cause.WAY and all(ranges.fits(arguments[at].among, board.spaces) for at in single)
        code = built(text, arguments, function.among(board), safe=safe, cost=cost)
        return replace(code, most=function.most(board)) if function.many else code

    def _counting(self, node: e.Counting, start: Code, stop: Code) -> Code:
        first, last = ranges.bounds(start.among), ranges.bounds(stop.among)
        if first is None or last is None:
            text = f"counting({start.text}, {stop.text}, {self.unit.constant(node.hazard)})"
            return built(text, [start, stop], safe=False)
        among = ranges.between(first[0], max(first[0], last[1] - 1))
        return replace(built(f"range({start.text}, {stop.text})", [start, stop], among), most=among.size)

    def _generator(self, node: e.Generator, scope: Scope) -> Code:
        clauses = []
        for clause in node.clauses:
            collection = self.code(clause.collection, scope)
            item = self.unit.local(collection.among)
            scope = scope.binding(clause.name, item)
            clauses.append((item, collection, self.codes(clause.tests, scope)))
        element = self.in_full(node.element, scope)
        if isinstance(node, e.Crossings):
            checked = f"(lambda cost: fail({self.unit.constant(node.cause and node.hazard)}) if cost < 0 else cost)"
            element = built(
                f"({joined([each[0] for each in clauses])}{checked}({element.text}))", [element], safe=False
            )
        text, cost, parts = "", element.cost, [element]
        most: int | None = 1
        for item, collection, tests in reversed(clauses):
            source, cost = looped(collection, cost + sum(test.cost for test in tests))
            text = f" for {item.text} in {source}{''.join(f' if {test.text}' for test in tests)}{text}"
            most = None if most is None or collection.most is None else most * collection.most
            parts += [collection, *tests]
        return replace(built(f"({element.text}{text})", parts, element.among), cost=cost + 1, most=most)

    def _add(self, parts: Sequence[Code], signs: Sequence[int]) -> Code:
        signed = list(zip(signs, parts, strict=True))
        fixed = sum(sign * part.known for sign, part in signed if isinstance(part.known, int))
        terms = [f"{'+' if sign > 0 else '-'} {part.text}" for sign, part in signed if not isinstance(part.known, int)]
        if not terms:
            return self.unit.literal(fixed)
        if fixed:
            terms.append(f"+ {self.unit.literal(fixed).text}")
        if len(terms) > _LONGEST_CHAIN:
            text = f"sum(({', '.join(terms)}))"
        else:
            text = f"({' '.join(terms).removeprefix('+') if len(terms) > 1 else terms[0]})"
        return built(text, parts, ranges.of_sum([part.among for part in parts], signs), cost=len(terms))

    def _binary(self, node: e.Arithmetic | e.Compare, left: Code, right: Code) -> Code:
        risky = node.cause is not None and ranges.may_be_zero(right.among)
        if left.known is not None and right.known is not None and not risky:
            return self.unit.literal(tidied(_OPERATORS[node.op](left.known, right.known)))
        second = f"({right.text} or fail({self.unit.constant(node.hazard)}))" if risky else right.text
        text = f"Fraction({left.text}, {second})" if node.op == "/" else f"({left.text} {node.op} {second})"
        among = BOOL if isinstance(node, e.Compare) else ranges.of_arithmetic(node.op, left.among, right.among)
        return built(text, [left, right], among, safe=not risky)

    def _not(self, operand: Code) -> Code:
        if operand.known is not None:
            return self.unit.literal(not operand.known)
        return built(f"(not {operand.text})", [operand], BOOL)

    def _logic(self, op: Literal["and", "or"], parts: Sequence[Code]) -> Code:
        kept = []
        for last in parts:
            if last.known is None:
                kept.append(last)
            elif bool(last.known) == (op == "or"):
                break
        if last.known is not None:
            kept.append(last)
        if len(kept) == 1:
            return kept[0]
        text = f" {op} ".join(part.text for part in kept)
        return built(f"({text})", kept, ranges.either([part.among for part in kept]))

    def _conditional(self, node: e.Conditional, scope: Scope) -> Code:
        test = self.code(node.test, scope)
        if test.known is not None:
            return self.code(node.then if test.known else node.otherwise, scope)
        then, otherwise = self.code(node.then, scope), self.code(node.otherwise, scope)
        return _one_of(f"({then.text} if {test.text} else {otherwise.text})", [then, otherwise], test)

    def _within(self, node: e.Within, scope: Scope) -> Code:
        item, collection = self.code(node.item, scope), self.code(node.collection, scope)
        if collection.items is not None and (values := cells.known_key(collection.items)) is not None:
            if item.known is not None:
                return self.unit.literal(item.known in values)
            return built(f"({item.text} in {self.unit.constant(frozenset(values))})", [item], BOOL)
        if isinstance(node.collection, e.Members):
            return built(f"({item.text} in {self.unit.constant(node.collection.domain)})", [item], BOOL)
        if isinstance(node.collection, e.Counting):
            return built(f"inside({item.text}, {collection.text})", [item, collection], BOOL)
        source, cost = looped(collection, 0)
        return built(f"({item.text} in {source})", [item, collection], BOOL, cost=cost - collection.cost + 1)

    def _fold(self, node: e.Fold, scope: Scope) -> Code:
        if (symbolic := self._unrolled(node, scope)) is not None:
            return symbolic
        if node.op in ("min", "max") and isinstance(node.collection, e.Listed) and len(node.collection.items) > 1:
            return self._extreme(node.op, self.codes(node.collection.items, scope))
        collection = self.code(node.collection, scope)
        if not isinstance(node.collection, e.Generator):
            source, cost = looped(collection, 0)
            collection = replace(collection, text=source, cost=cost)
        match node.op:
            case "sum":
                count = None if collection.most is None else ranges.between(0, collection.most)
                return built(
                    f"sum({collection.text})", [collection], ranges.of_arithmetic("*", collection.among, count)
                )
            case "any" | "all":
                return built(f"{node.op}({collection.text})", [collection], BOOL)
            case "min" | "max" | "only":
                return self._choice(node, collection, scope)
        assert_never(node.op)

    def _choice(self, node: e.Fold, collection: Code, scope: Scope) -> Code:
        """`min`, `max` or `only`, of a collection that may be empty."""
        hazard = self.unit.constant(node.cause and node.hazard)
        found = f"{node.op}({collection.text}, {hazard if node.op == 'only' else 'default=None'})"
        if node.default is None:
            return built(f"some({found}, {hazard})", [collection], collection.among, safe=False)
        default = self.code(node.default, scope)
        among = ranges.either([collection.among, default.among])
        text = f"otherwise({found}, lambda: {default.text})"
        return built(text, [collection, default], among, safe=node.op != "only")

    def _extreme(self, op: Literal["min", "max"], parts: Sequence[Code]) -> Code:
        text = f"{op}({joined(parts)})"
        if len(parts) <= 3 and all(part.cost <= 3 - len(parts) for part in parts):  # quicker than the call
            text = _winner("<=" if op == "min" else ">=", [part.text for part in parts])
        return built(text, parts, ranges.of_extreme(op, [part.among for part in parts]))

    def _unrolled(self, node: e.Fold, scope: Scope) -> Code | None:
        generator = node.collection
        if node.op not in _NEUTRAL or not isinstance(generator, e.Generator):
            return None
        clause, *inner = generator.clauses
        if not isinstance(clause.collection, e.Members | e.Listed | e.Apply):
            return None
        items = self.code(clause.collection, scope).items
        if not items or scope.copies * len(items) * self.unit.size(generator) > self.unit.shortcuts.most_unrolled:
            return None
        term = replace(node, collection=replace(generator, clauses=tuple(inner))) if inner else generator.element
        term = e.Conditional(e.all_of(*clause.tests), term, _NEUTRAL[node.op])
        scope = replace(scope, copies=scope.copies * len(items))
        terms = [self.code(term, scope.binding(clause.name, item)) for item in items]
        if node.op == "sum":
            return self._add(terms, [1] * len(terms))
        result = self._logic("or" if node.op == "any" else "and", terms)
        return result if result.among and result.among.kind is Kind.TRUTH else self._not(self._not(result))

    def _fit(self, node: e.Fit, operand: Code, scope: Scope) -> Code:
        if ranges.fits(operand.among, node.domain):
            return operand
        index = [operand, *self.codes(node.key if self.unit.rulebook.known else (), scope)]
        hazard, cell = self.unit.hazard(node.hazard, node.name), slice(node.misfit is e.Cause.RANGE, None)
        text = cells.checked(self.unit, lambda key: node.domain.spelling(key[0]), index, lambda key: hazard(key[cell]))
        return built(text, [operand], node.domain, safe=False)

    def _guarded(self, node: e.Defined | e.UndefinedAt, operand: Code) -> Code:
        if operand.safe:
            return self.unit.literal(isinstance(node, e.Defined))
        found = f"attempt(lambda: {operand.text})"
        text = (
            f"({found}.__class__ is not Hazard)"
            if isinstance(node, e.Defined)
            else f"{self.unit.constant(node.covers)}({found})"
        )
        return replace(built(text, [operand], BOOL), safe=True)


def _listed(items: Sequence[Code]) -> Code:
    code = built(f"({joined(items)})", items, ranges.either([item.among for item in items]))
    return replace(code, most=len(items), items=None if any(item.cost for item in items) else tuple(items))


def _one_of(text: str, parts: Sequence[Code], *others: Code) -> Code:
    """Code whose value, or whose items, come from the parts."""
    counts = [part.most for part in parts if part.most is not None]
    code = built(text, [*parts, *others], ranges.either([part.among for part in parts]))
    return replace(code, most=sum(counts) if len(counts) == len(parts) else None)


def _winner(beats: str, texts: Sequence[str]) -> str:
    if len(texts) == 1:
        return texts[0]
    first, second, *rest = texts
    return f"({_winner(beats, [first, *rest])} if {first} {beats} {second} else {_winner(beats, [second, *rest])})"
