"""The module that is generated for one rulebook, and the pieces of source that go into it.

No text of a designer's ever reaches the source: names are numbered, and all values but small numbers are constants.
In generated code `s` holds the cells of the state, and `c` the context: the budget, the start and the set-up.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import Any, TypeVar

from ...model.expressions import Hazard, Node, parts_of
from ...model.known import told_apart
from ...model.limits import Budget
from ...model.rulebook import Rulebook
from ...model.values import Domain, Key, Value, key_count
from ...model.variables import Role, Variable
from ..shortcuts import Shortcuts
from . import ranges as ranges
from .runtime import NAMES

BUDGET, START, FIRST_SETUP_SLOT = range(3)
UNLIMITED = Budget()
POLL_EVERY = 25_000  # operations between looks at the budget
OPERATION = 0.025  # in units of work
_WORTH_COUNTING = 300  # operations in one loop
_SELDOM_ALL = 16  # operations in one pass: a test mostly stops early, and long inner loops count themselves
_CHARACTER = 0.002  # the work that one character of source stands for
_DEEPEST = 24  # Python's parser and compiler both give up on deep nesting
T = TypeVar("T")
Loose = frozenset[Variable]  # state that a `do` may have taken outside its domain


@dataclass(frozen=True, slots=True)
class Code:
    """Source that can stand as an operand anywhere. For a collection, `among` speaks of its items."""

    text: str
    among: Domain | None = None
    known: Value | None = None  # the value, if it is a constant
    safe: bool = True  # never undefined
    cost: int = 0  # roughly the most operations between two looks at the budget; 0 for a name or a constant
    depth: int = 0
    most: int | None = None  # how many items a collection can have
    items: tuple["Code", ...] | None = None  # a collection's items, if each is a name or a constant


def built(text: str, parts: Sequence[Code], among: Domain | None = None, *, safe: bool = True, cost: int = 1) -> Code:
    safe = safe and all(part.safe for part in parts)
    depth = 1 + max((part.depth for part in parts), default=0)
    return Code(text, among, None, safe, cost + sum(part.cost for part in parts), depth)


def joined(parts: Iterable[Code]) -> str:
    """With a comma after each, so that it serves for a tuple as well as for arguments."""
    return "".join(f"{part.text}, " for part in parts)


def indented(lines: Iterable[str]) -> list[str]:
    return [f" {line}" for line in lines] or [" pass"]


@dataclass(frozen=True, slots=True)
class Scope:
    names: Mapping[str, Code] = field(default_factory=dict)
    loose: Loose = frozenset()
    state: str = "s"
    copies: int = 1  # how many times over unrolling writes this code

    def binding(self, name: str, code: Code) -> "Scope":
        return Scope({**self.names, name: code}, self.loose, self.state, self.copies)


class Unit:
    def __init__(self, rulebook: Rulebook, shortcuts: Shortcuts) -> None:
        self.shortcuts = shortcuts
        self.rulebook = rulebook
        self.namespace: dict[str, Any] = dict(NAMES)
        self._numbers = count()
        self._made: dict[Hashable, Any] = {}
        self._sizes: dict[Node, int] = {}
        self._first_slot: dict[str, int] = {}
        self._lay_out((state.variable for state in rulebook.state.values()), 0)
        self._lay_out((*rulebook.choices.values(), *rulebook.dice.values()), FIRST_SETUP_SLOT)

    def _lay_out(self, variables: Iterable[Variable], slot: int) -> None:
        for variable in variables:
            self._first_slot[variable.name] = slot
            slot += key_count(variable.keys)

    def slots(self, variable: Variable) -> range:
        first = self._first_slot[variable.name]
        return range(first, first + key_count(variable.keys))

    def slot(self, variable: Variable, key: Key) -> int | None:
        offset = 0
        for part, domain in zip(key, variable.keys, strict=True):
            position = domain.position(part)
            if position is None:
                return None
            offset = offset * domain.size + position
        return self._first_slot[variable.name] + offset

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def size(self, node: Node) -> int:
        """How many nodes there would be if every define below were written out."""
        if node not in self._sizes:
            self._sizes[node] = 1 + sum([self.size(part) for part in parts_of(node)])
        return self._sizes[node]

    def variables(self, node: Node) -> frozenset[Variable]:
        """The choices, dice and state that a node reads or assigns."""
        return self.once(
            ("variables", node),
            lambda: frozenset(
                each for each in self.rulebook.variables_in(node) if each.name not in self.rulebook.readings
            ),
        )

    def hazard(self, site: Hazard, name: str) -> Callable[[Key], Hazard]:
        """The hazard for a key of the name."""
        return partial(told_apart, self.rulebook.known, site, name)

    def number(self) -> int:
        return next(self._numbers)

    def local(self, among: Domain | None = None) -> Code:
        return Code(f"v{self.number()}", among)

    def constant(self, value: object) -> str:
        name = f"k{self.number()}"
        self.namespace[name] = value
        return name

    def literal(self, value: Value) -> Code:
        if isinstance(value, int) and abs(value) < 2**63:
            return Code(f"({value})", ranges.holding([value]), value)
        return self.once(("literal", value), lambda: Code(self.constant(value), ranges.holding([value]), value))

    def define(self, parameters: str, body: Iterable[str]) -> str:
        """Adds a function to the module, and gives its name."""
        name = f"f{self.number()}"
        lines = list(body)
        if "c" in parameters.split(", ") and (work := sum(map(len, lines)) * _CHARACTER) > 2:
            lines.insert(0, f"c[{BUDGET}].spend({work:.1f})")
        source = "\n".join([f"def {name}({parameters}):", *indented(lines)])
        exec(compile(source, "<compiled rulebook>", "exec"), self.namespace)
        return name

    def function(self, parameters: str, body: Iterable[str]) -> Callable[..., Any]:
        function: Callable[..., Any] = self.namespace[self.define(parameters, body)]
        return function

    def shallow(self, code: Code, scope: Scope) -> Code:
        """The same code, moved into a function of its own if it is nested too deeply."""
        if code.depth < _DEEPEST:
            return code
        used = set(re.findall(r"\bv\d+\b", code.text)) & {each.text for each in scope.names.values()}
        arguments = ", ".join(["s", "c", *sorted(used)])
        return replace(code, text=f"{self.define(arguments, [f'return {code.text}'])}({arguments})", depth=1)


def holder(variable: Variable, scope: Scope) -> str:
    return scope.state if variable.role is Role.STATE else "c"


def looped(collection: Code, each: int) -> tuple[str, int]:
    """What to loop over, when each pass has the given cost, and the cost of the whole loop."""
    whole = POLL_EVERY if collection.most is None else min(POLL_EVERY, collection.most * (each + 1))
    if whole < _WORTH_COUNTING:
        return collection.text, collection.cost + whole
    work = min(each + 1, _SELDOM_ALL) * OPERATION
    return f"polled(c[{BUDGET}], {collection.text}, {work:.3f})", collection.cost + whole
