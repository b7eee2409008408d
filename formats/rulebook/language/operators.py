"""The types of the operators, given their checked operands."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from ....model import expressions as e
from ....model.expressions import NUMBER, Expr
from ....model.findings import Finding
from ....model.source import Place, mistake
from ....model.values import tidy
from .. import scope as t
from ..constants import folded
from ..names import Names
from ..sugar.collections import holds

MOST_BITS = 100_000
_COMPARISONS: dict[type, e.Comparison] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_INSTEAD = {
    ast.BitAnd: "Write `and`.",
    ast.BitOr: "Write `or`.",
    ast.BitXor: "Write `!=` for either-or, or `**` for a power.",
    ast.Invert: "Write `not`.",
    ast.Attribute: "Write `name[key]`, and quotes around a member with a dot in it.",
    ast.Slice: "Put quotes around a member with a colon in it.",
}


def compare(names: Names, op: ast.cmpop, left: Expr, right: Expr, place: Place) -> Expr:
    if isinstance(op, ast.In | ast.NotIn):
        t.alike([t.single(left)] if t.is_empty(right) else [t.single(left), t.many(right)], place)
        within = replace(holds(right, left, names), place=place)
        return within if isinstance(op, ast.In) else e.Not(within, place=place)
    if type(op) not in _COMPARISONS:
        raise not_allowed(op, place)
    t.alike([t.single(left), t.single(right)], place)
    t.of_one_list(left, right.type.among)
    if t.is_member(left) and isinstance(op, ast.Eq | ast.NotEq):
        _note_if_never_equal(names, left, right, place)
        _note_if_never_equal(names, right, left, place)
    elif t.is_member(left):
        assert left.type.among and right.type.among
        order = names.order(left.type.among, right.type.among, place)
        left, right = e.rank(left, order), e.rank(right, order)
    return e.Compare(_COMPARISONS[type(op)], left, right, place=place)


def _note_if_never_equal(names: Names, named: Expr, member: Expr, place: Place) -> None:
    domain = named.type.among
    declared = isinstance(named, e.Read | e.Settled)
    if declared and domain and isinstance(member, e.Const) and member.value not in domain:
        message = f"{named.place.quote} can never be {member.value}, which is not in {domain}."
        subjects = (named.place.quote.partition("[")[0], str(member.value))
        names.remarks.append(Finding("never-equal", message, place, (), subjects, "Check the member's name."))


def conditional(test: Expr, then: Expr, otherwise: Expr, place: Place) -> Expr:
    full = [each for each in (then, otherwise) if not t.is_empty(each)] or [then]
    t.alike(full, place)
    if len({each.type.nested for each in full}) > 1:
        full = [t.many(each) for each in full]
    result = replace(t.joined([each.type for each in full]), many=then.type.many, nested=full[0].type.nested)
    return e.Conditional(test, then, otherwise, type=result, place=place)


def listed(items: Sequence[Expr], place: Place) -> Expr:
    nested = bool(items) and items[0].type.many
    checked = [t.many(item) if nested else t.single(item) for item in items]
    full = [each for each in checked if not t.is_empty(each)]
    t.alike(full, place)
    kind = replace(t.joined([item.type for item in full]), many=True, nested=nested)
    return e.Listed(tuple(items), type=kind, place=place)


def arithmetic(op: ast.operator, left: Expr, right: Expr, place: Place) -> Expr:
    operands = (t.number(left), t.number(right))
    match op:
        case ast.Add() | ast.Sub():
            return e.Add(operands, (1, 1 if isinstance(op, ast.Add) else -1), type=NUMBER, place=place)
        case ast.Mult() | ast.Div():
            return e.Arithmetic("*" if isinstance(op, ast.Mult) else "/", *operands, type=NUMBER, place=place)
        case ast.FloorDiv() | ast.Mod():
            return e.Arithmetic("%" if isinstance(op, ast.Mod) else "//", *operands, type=NUMBER, place=place)
        case ast.Pow():
            return _power(folded(left), folded(right), place)
    raise not_allowed(op, place)


def _power(base: Expr, exponent: Expr, place: Place) -> Expr:
    times = exponent.value if isinstance(exponent, e.Const) else None
    if not isinstance(times, int) or times < 0:
        raise mistake("An exponent has to be written as a whole number, 0 or more.", exponent.place, "Use a table.")
    if isinstance(base, e.Const) and not isinstance(base.value, str):
        if times * max(base.value.numerator.bit_length(), base.value.denominator.bit_length()) <= MOST_BITS:
            return e.const(tidy(base.value**times), place)
    elif 1 <= times <= 8:
        result = base
        for _ in range(times - 1):
            result = e.Arithmetic("*", result, base, type=NUMBER, place=place)
        return result
    raise mistake("This power is beyond the limit: 100,000 bits for a number, and 1 to 8 for anything else.", place)


def not_allowed(node: ast.AST, place: Place) -> Exception:
    return mistake(f"A rulebook cannot say `{place.quote}`.", place, _INSTEAD.get(type(node), ""))
