"""Checked expressions. `interpreter.py` says what each of them means.

`Expr` is a closed union, so the type checker names every engine that does not handle a new form.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, Literal, NamedTuple, SupportsIndex, dataclass_transform

from .built_ins import Applied
from .source import NOWHERE, Place
from .tables import Complaint, Table
from .values import Domain, Kind, Value, kind_of
from .variables import Variable


@dataclass(frozen=True)
class Type:
    """What the loader knows of a value. Engines may rely on `many` and on whether `kind` is MEMBER, and no more:
    inside a `do`, state can leave its domain for a while."""

    kind: Kind
    among: Domain | None = None
    many: bool = False  # a collection of such values
    nested: bool = False  # a collection of such collections

    @property
    def item(self) -> Type:
        return replace(self, many=self.nested, nested=False)

    @property
    def collected(self) -> Type:
        return replace(self, many=True, nested=self.many)


def type_of(domain: Domain) -> Type:
    return Type(domain.kind, domain)


TRUTH = Type(Kind.TRUTH)
NUMBER = Type(Kind.NUMBER)


class Cause(Enum):
    DIVISION = "division"  # by zero
    CELL = "cell"  # a key outside its domain, or a missing or contested cell
    EMPTY = "empty"  # min or max of nothing
    OUTCOME = "outcome"  # an outcome in conflict or with no value
    RANGE = "range"  # a value outside its domain
    WEIGHTS = "weights"  # a negative weight, or none above zero
    WAY = "way"  # a question about a path is put of what is no space, or asks for the cost of a way that is not there
    COST = "cost"  # a path's cost is negative
    LOOP = "loop"  # triggers that never settle


class Hazard(NamedTuple):
    """One way in which one written expression can be undefined. Every engine reports the first that it meets."""

    cause: Cause
    place: Place
    known: tuple[str, ...] = ()  # sets apart the cases that may be accepted: see `known.told_apart`

    @property
    def code(self) -> str:
        """That of its finding."""
        return {Cause.RANGE: "out-of-range", Cause.LOOP: "endless"}.get(self.cause, "undefined")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
class _Record:
    """Each subclass is a dataclass that is equal only to itself.

    It is the type checker that holds it frozen. To do so at run time as well would double the time of the imports here.
    """

    def __init_subclass__(cls, *, kw_only: bool = False) -> None:
        dataclass(cls, eq=False, repr=False, kw_only=kw_only)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


class Node(_Record):
    place: Place = field(default=NOWHERE, kw_only=True)


class Typed(Node):
    type: Type = field(default=TRUTH, kw_only=True)

    @property
    def cause(self) -> Cause | None:
        """How this node itself can be undefined, once its parts have values."""
        return None

    @cached_property
    def hazard(self) -> Hazard:
        assert self.cause is not None
        return Hazard(self.cause, self.place)


class Single(Typed):
    """A form that is never a collection."""


class Many(Typed):
    """A form that is always a collection."""


class Const(Single):
    value: Value

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """The engines know TRUE and FALSE by identity, so those are pickled by name."""
        return "TRUE" if self is TRUE else "FALSE" if self is FALSE else super().__reduce_ex__(protocol)


class Local(Typed):
    """A loop variable, parameter, pick, roll or local. A collection in one has been worked out in full."""

    name: str


class Indexed(Single):
    index: tuple[Expr, ...]

    @property
    def cause(self) -> Cause | None:
        return Cause.CELL if self.index else None


class Read(Indexed):
    variable: Variable


class Lookup(Indexed):
    table: Table


class Settled(Indexed):
    """The value of an outcome. `outcomes.formula` gives it in terms of the other nodes."""

    outcome: str


class Definition(Node):
    """A `define`, checked for one combination of argument types. Its body sees no locals but its parameters."""

    name: str
    parameters: tuple[str, ...]
    body: Expr


class Call(Typed):
    """Arguments are worked out first, left to right, and a collection in full."""

    definition: Definition
    arguments: tuple[Expr, ...]


class Add(Single):
    parts: tuple[Expr, ...]
    signs: tuple[int, ...]  # 1 or -1 for each part


ArithmeticOp = Literal["*", "/", "//", "%"]


class Arithmetic(Single):
    op: ArithmeticOp
    left: Expr
    right: Expr

    @property
    def cause(self) -> Cause | None:
        return None if self.op == "*" else Cause.DIVISION


Comparison = Literal["==", "!=", "<", "<=", ">", ">="]


class Compare(Single):
    """Members are only ever tested for equality: the loader turns their order into a lookup of their rank."""

    op: Comparison
    left: Expr
    right: Expr


class Not(Single):
    operand: Expr


class Logic(Single):
    """As in Python, this stops early and gives the last part that it looked at, which may be a number."""

    op: Literal["and", "or"]
    parts: tuple[Expr, ...]


class Conditional(Typed):
    test: Expr
    then: Expr
    otherwise: Expr


class Within(Single):
    """`item in collection`, which stops at the first match."""

    item: Expr
    collection: Expr


FoldOp = Literal["sum", "any", "all", "min", "max", "only"]


class Fold(Single):
    """`only` is the one value that all items share. `default` is worked out only when there are no items."""

    op: FoldOp
    collection: Expr
    default: Expr | None = None

    @property
    def cause(self) -> Cause | None:
        if self.op == "only":
            return Cause.OUTCOME
        return Cause.EMPTY if self.op in ("min", "max") and self.default is None else None


class Fit(Single):
    """The operand, which has to lie in a domain: the key (CELL) or the value (RANGE) of the thing called `name`."""

    operand: Expr
    domain: Domain
    name: str
    misfit: Cause = Cause.RANGE
    key: tuple[Local, ...] = ()  # of the cell whose value it is, or for the complaint
    complaint: Complaint | None = None

    @property
    def cause(self) -> Cause | None:
        return self.misfit


class Defined(Single):
    operand: Expr


class UndefinedAt(Single):
    """Whether the operand is undefined, with one of these as the first hazard met. Findings are sought with it."""

    operand: Expr
    hazards: frozenset[Hazard]  # each with all the cases that `known` tells apart
    besides: frozenset[Hazard] = frozenset()

    def covers(self, hazard: object) -> bool:
        return isinstance(hazard, Hazard) and hazard._replace(known=()) in self.hazards and hazard not in self.besides


class AtStart(Single):
    """The operand in the first situation of this line of play, with the locals as they are now."""

    operand: Expr


class Ever(Single):
    """Whether the condition was true at some point so far. It reads no locals but those of `over`.

    Engines never meet this node's condition: they read `flag(ever)` in a rulebook from `with_monitors`.
    """

    condition: Expr
    over: tuple[Local, ...]
    memory: Variable


class Listed(Many):
    """All items are worked out before the first is used."""

    items: tuple[Expr, ...]


class Members(Many):
    domain: Domain


class Apply(Typed):
    """A built-in on the board. All arguments are worked out in full, left to right, before any is checked."""

    function: Applied
    arguments: tuple[Expr, ...]

    @property
    def cause(self) -> Cause | None:
        takes = self.function.takes
        return Cause.CELL if "space" in takes else Cause.WAY if "spaces" in takes or "ends" in takes else None


class Counting(Many):
    """`range(start, stop)`, whose ends must be whole numbers."""

    start: Expr
    stop: Expr

    @property
    def cause(self) -> Cause | None:
        return Cause.RANGE


class Clause(Node):
    """`for name in collection if tests`."""

    name: str
    collection: Expr
    tests: tuple[Expr, ...] = ()


class Generator(Many):
    """Lazy, as in Python: an item is worked out when it is asked for. One that is a collection is then whole."""

    clauses: tuple[Clause, ...]
    element: Expr


ORIGIN, TARGET = "origin", "target"


class Crossings(Generator):
    """The body of a path: `cost for origin in Space for target in neighbours(origin) if when`, with no cost negative.

    An analysis can take it for that generator. A call of it stands only as the last argument of an `Apply`.
    """

    @property
    def when(self) -> Expr:
        return all_of(*self.clauses[1].tests)

    @property
    def cause(self) -> Cause | None:
        return None if isinstance(self.element, Const) and self.element.value == 1 else Cause.COST


def crossings_of(path: Expr) -> tuple[Call, Crossings]:
    assert isinstance(path, Call) and isinstance(path.definition.body, Crossings)
    return path, path.definition.body


class Chain(Many):
    """One collection after another, lazily."""

    parts: tuple[Expr, ...]


_Operation = Add | Arithmetic | Compare | Not | Logic | Within | Fold | Fit | Defined | UndefinedAt | AtStart | Ever
_Collection = Listed | Members | Counting | Generator | Chain
Expr = Const | Read | Lookup | Settled | _Operation | _Collection | Local | Call | Conditional | Apply


def const(value: Value, place: Place = NOWHERE) -> Const:
    return Const(value, type=Type(kind_of(value), Domain((value,))), place=place)


TRUE = const(True)
FALSE = const(False)


def all_of(*parts: Expr) -> Expr:
    kept = tuple(part for part in parts if part is not TRUE)
    return Logic("and", kept) if len(kept) > 1 else kept[0] if kept else TRUE


def any_of(*parts: Expr) -> Expr:
    kept = tuple(part for part in parts if part is not FALSE)
    return Logic("or", kept) if len(kept) > 1 else kept[0] if kept else FALSE


def conjuncts(condition: Expr) -> list[Expr]:
    """The parts that `and` joins, also inside a define without parameters."""
    if isinstance(condition, Logic) and condition.op == "and":
        return [each for part in condition.parts for each in conjuncts(part)]
    if isinstance(condition, Call) and not condition.arguments:
        parts = conjuncts(condition.definition.body)
        return parts if len(parts) > 1 else [condition]
    return [condition]


def read(variable: Variable, *index: Expr, place: Place = NOWHERE) -> Read:
    return Read(index, variable, type=type_of(variable.domain), place=place)


def locals_of(names: Iterable[str], domains: Iterable[Domain]) -> tuple[Local, ...]:
    return tuple(Local(name, type=type_of(domain)) for name, domain in zip(names, domains, strict=True))


def members(domain: Domain, place: Place = NOWHERE) -> Members:
    return Members(domain, type=Type(domain.kind, domain, many=True), place=place)


def rank(member: Expr, order: Domain) -> Lookup:
    """A member's position in its set."""
    table = Table(str(order), (order,), Kind.NUMBER, {(each,): position for position, each in enumerate(order)})
    return Lookup((member,), table, type=NUMBER, place=member.place)
