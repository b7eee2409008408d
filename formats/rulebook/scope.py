"""What an expression can see while it is checked, and the rules by which types combine."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...model.expressions import Const, Expr, Listed, Type, type_of
from ...model.source import Place, did_you_mean, mistake
from ...model.values import Domain, Kind, Rows, show
from .syntax import Parsed

MOST_DEPTH = 200


@dataclass(frozen=True)
class TypeScope:
    parsed: Parsed
    locals: Mapping[str, Type]
    depth: int = 0
    unset: frozenset[str] = frozenset()  # locals of this `do` that may have no value yet
    used: set[str] = field(default_factory=set)
    own: frozenset[str] = frozenset()  # the locals that this text has named, and that are thus no roll or parameter

    def place(self, node: ast.expr | ast.stmt) -> Place:
        return self.parsed.place(node)

    def with_local(self, name: str, type: Type) -> "TypeScope":
        return replace(self, locals={**self.locals, name: type}, own=self.own | {name})

    def deeper(self, node: ast.expr | ast.stmt) -> "TypeScope":
        if self.depth >= MOST_DEPTH:
            raise mistake(f"This is nested deeper than the limit of {MOST_DEPTH}.", self.place(node), "Use a table.")
        return TypeScope(self.parsed, self.locals, self.depth + 1, self.unset, self.used, self.own)


def types_of(bindings: Mapping[str, Domain]) -> dict[str, Type]:
    return {name: type_of(domain) for name, domain in bindings.items()}


def is_member(expr: Expr) -> bool:
    return expr.type.kind is Kind.MEMBER


def is_empty(expr: Expr) -> bool:
    """`[]`, which goes with any kind of item."""
    return isinstance(expr, Listed) and not expr.items


def single(expr: Expr) -> Expr:
    if expr.type.many:
        mend = "Use it after `in`, or inside sum, any, all, min or max."
        raise mistake(f"`{expr.place.quote}` is a collection, where one value is needed.", expr.place, mend)
    return expr


def many(expr: Expr) -> Expr:
    """A collection of values."""
    if collection(expr).type.nested:
        message = f"`{expr.place.quote}` is a collection of collections, where one of single values is needed."
        raise mistake(message, expr.place, "Go through it with `for`, as in max(len(g) for g in ...).")
    return expr


def item(expr: Expr) -> Expr:
    """What a collection can hold: a value, or a collection of values."""
    if expr.type.nested:
        message = f"`{expr.place.quote}` is a collection of collections already, which is as deep as they go."
        raise mistake(message, expr.place, "Join them with a second `for`, as in (g for x in ... for g in ...).")
    return expr


def collection(expr: Expr) -> Expr:
    if not expr.type.many:
        mend = "Give a set, a list such as [A, B], or a generator such as (x for x in Set)."
        raise mistake(f"`{expr.place.quote}` is one value, where a collection is needed.", expr.place, mend)
    return expr


def _if_worked_out(expr: Expr) -> str:
    """A list such as `[at - 1, at + 1]` declares members that are called so."""
    members = [each for each in expr.type.among or () if isinstance(each, str)] if is_member(expr) else []
    if len(members) > 8 or not any(
        re.search(r"^-[a-z]|^[a-z_]+ *[-+*/%]+ *\d|\w [-+*/%]+ \w", each) for each in members
    ):
        return ""
    return f'For a pick or a roll to work such a list out, write it in round brackets: "({", ".join(members)})".'


def number(expr: Expr) -> Expr:
    if is_member(single(expr)):
        mend = _if_worked_out(expr) or "Look its number up in a table."
        raise mistake(f"`{expr.place.quote}` is a member of a set, where a number is needed.", expr.place, mend)
    return expr


def condition(expr: Expr) -> Expr:
    if expr.type.many:
        mend = f"For whether it holds anything, write len({expr.place.quote}) > 0. Or put it inside any or all."
        raise mistake(f"`{expr.place.quote}` is a collection, where one value is needed.", expr.place, mend)
    if is_member(single(expr)):
        mend = "Compare it with something. For one of several, write `x in [A, B]`."
        raise mistake(f"`{expr.place.quote}` is a member of a set, which is neither true nor false.", expr.place, mend)
    return expr


def fitting(expr: Expr, domain: Domain, what: str) -> Expr:
    """An expression that can be a value of the domain. Whether it always is, only a search can tell."""
    if is_member(single(expr)) != (domain.kind is Kind.MEMBER):
        message = f"{what} is in {domain}, but `{expr.place.quote}` is {expr.type.kind.value}."
        raise mistake(message, expr.place, _if_worked_out(expr))
    if isinstance(expr, Const) and isinstance(expr.value, str) and expr.value not in domain:
        mend = did_you_mean(expr.value, map(show, domain))
        raise mistake(f"{what} is in {domain}, and {expr.value} is not.", expr.place, mend)
    return of_one_list(expr, domain)


def of_one_list(expr: Expr, domain: Domain | None) -> Expr:
    """Rows are numbers, but those of two lists have nothing to do with each other."""
    if isinstance(own := expr.type.among, Rows) and isinstance(domain, Rows) and own != domain:
        mend = "Match the rows of two lists by a column that they share."
        raise mistake(f"`{expr.place.quote}` is a row of {own}, where one of {domain} is needed.", expr.place, mend)
    return expr


def alike(exprs: Sequence[Expr], place: Place) -> None:
    odd = next((each for each in exprs if is_member(each) != is_member(exprs[0])), None)
    if odd is not None:
        member, other = (odd, exprs[0]) if is_member(odd) else (exprs[0], odd)
        spelt = member.type.among is not None and other.place.quote in member.type.among
        message = f"`{member.place.quote}` is a member of a set, but `{other.place.quote}` is {other.type.kind.value}."
        mend = f'For the member, write "{other.place.quote}".' if spelt else "A member goes only with other members."
        raise mistake(message, place, mend if spelt else _if_worked_out(member) or mend)


def joined(types: Sequence[Type]) -> Type:
    """The type of something that may be any of these, which are all members or all not."""
    kinds = {each.kind for each in types}
    kind = kinds.pop() if len(kinds) == 1 else Kind.NUMBER
    domains = list(dict.fromkeys(each.among for each in types))
    if len(domains) == 1:
        return Type(kind, domains[0])
    if not domains or any(each is None or isinstance(each.values, range) for each in domains):
        return Type(kind)
    values = tuple(dict.fromkeys(value for each in domains if each for value in each))
    return Type(kind, next((each for each in domains if each and each.size == len(values)), Domain(values)))
