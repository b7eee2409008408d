"""Ground terms: whole-number expressions over variables, with no solver in them. A truth is a term within 0..1.

Every term has a value for every assignment. Whether a rulebook's expression is defined is a separate term.
"""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from operator import mul
from typing import Any, assert_never

Assignment = Mapping["Term", int]  # a variable that is left out has its `plain` value
_SHORT = 1 << 1024


class Op(Enum):
    CONST = auto()  # low
    VAR = auto()  # data is its name
    SUM = auto()  # data is (a weight for each part, a constant)
    TIMES = auto()
    QUOTIENT = auto()  # rounded down; the divisor is at least 1
    REMAINDER = auto()  # likewise
    MAX = auto()
    IF = auto()  # test, then, otherwise
    CASE = auto()  # the first part is an index, and the others are the values for its low..high
    AT_MOST = auto()  # part <= data
    EQUALS = auto()  # part == data
    NOT = auto()
    AND = auto()
    OR = auto()
    GLOBAL = auto()  # data is a Global


class Global(ABC):
    """A function of many parts, which holds all that an engine needs to know of it. `terms` is a `Terms`."""

    @abstractmethod
    def value(self, parts: Sequence[int]) -> int: ...

    @abstractmethod
    def of(self, terms: Any, parts: Sequence["Term"]) -> "Term":
        """The term for it on these parts, folded as far as it can be."""

    @abstractmethod
    def spelt_out(self, terms: Any, term: "Term") -> tuple["Term", "Term"]:
        """See `global_terms.spelt_out`."""

    def column(self, parts: Sequence[Any], kind: Any) -> Any:
        """`value`, on NumPy arrays."""
        import numpy as np

        cases = np.stack(np.broadcast_arrays(*(np.asarray(part, kind) for part in parts)), axis=-1)
        values = [self.value(case) for case in cases.reshape(-1, len(parts)).tolist()]
        return np.array(values, kind).reshape(cases.shape[:-1])


class Term:
    """Made only by `Terms`, which makes equal terms the same object. `low` and `high` bound its value."""

    __slots__ = ("_mask", "_shift", "data", "high", "low", "number", "op", "parts")

    def __init__(
        self, op: Op, parts: tuple["Term", ...], data: Any, low: int, high: int, number: int, index: int | None
    ) -> None:
        self.op = op
        self.parts = parts
        self.data = data
        self.low = low
        self.high = high
        self.number = number  # greater than those of its parts
        self._mask, self._shift = (-1 if parts else 0, 0) if index is None else (1, index)

    @property
    def support(self) -> int:
        """One bit for each variable below it.

        It is worked out when it is first asked for and kept without its low zeros, or n variables would take n² bits.
        """
        waiting = [self] if self._mask < 0 else None
        while waiting:
            term, mask = waiting[-1], 0
            for part in term.parts:
                if part._mask < 0:
                    waiting.append(part)
                mask |= part._mask << part._shift
            if mask >= 0:
                term._shift = (mask & -mask).bit_length() - 1 if mask > _SHORT else 0
                term._mask = mask >> term._shift
                while waiting and waiting[-1]._mask >= 0:
                    waiting.pop()
        return self._mask << self._shift if self._shift else self._mask

    @property
    def is_const(self) -> bool:
        return self.low == self.high

    @property
    def is_truth(self) -> bool:
        return self.low >= 0 and self.high <= 1

    @property
    def plain(self) -> int:
        """The value nearest to 0, which an example need not mention."""
        return min(max(0, self.low), self.high)

    def __repr__(self) -> str:
        if self.op in (Op.CONST, Op.VAR):
            return str(self.low if self.op is Op.CONST else self.data)
        return f"{self.op.name}#{self.number}"


def below(roots: Iterable[Term], done: Container[Term] = (), touching: int = -1) -> list[Term]:
    """The terms under the roots, parts first. With `touching`, only those over one of these variables' bits."""
    found: set[Term] = set()
    stack = list(roots)
    while stack:
        term = stack.pop()
        if term not in found and term not in done and (touching < 0 or term.support & touching):
            found.add(term)
            stack.extend(term.parts)
    return sorted(found, key=lambda term: term.number)


def is_table(term: Term) -> bool:
    """Whether it only looks its first part up among constants."""
    return term.op is Op.CASE and all(part.low == part.high for part in term.parts[1:])


def variables_of(*roots: Term) -> list[Term]:
    return [term for term in below(roots) if term.op is Op.VAR]


def bits(mask: int) -> Iterator[int]:
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit


def atom_of(literal: Term) -> Term:
    """A truth without its `not`."""
    return literal.parts[0] if literal.op is Op.NOT else literal


def conjuncts(term: Term) -> tuple[Term, ...]:
    return term.parts if term.op is Op.AND else () if term.low == 1 else (term,)


def meaning(term: Term, parts: Sequence[int]) -> int:
    """One operation, on the values of its parts. `columns.py` has the same for many cases at once."""
    match op := term.op:
        case Op.NOT:
            return 1 - parts[0]
        case Op.AT_MOST:
            return int(parts[0] <= term.data)
        case Op.EQUALS:
            return int(parts[0] == term.data)
        case Op.SUM:
            return int(sum(map(mul, term.data[0], parts), term.data[1]))
        case Op.CONST | Op.VAR:
            return term.plain
        case Op.AND:
            return min(parts)
        case Op.OR | Op.MAX:
            return max(parts)
        case Op.IF | Op.CASE:
            return parts[branch(term, parts[0])]
        case Op.TIMES:
            return parts[0] * parts[1]
        case Op.QUOTIENT:
            return parts[0] // parts[1]
        case Op.REMAINDER:
            return parts[0] % parts[1]
        case Op.GLOBAL:
            return int(term.data.value(parts))
    assert_never(op)


def branch(term: Term, first: int) -> int:
    """Which part an IF or a CASE stands for, when its first part has this value."""
    return 2 - first if term.op is Op.IF else 1 + first - term.parts[0].low


def evaluate_all(roots: Sequence[Term], assignment: Assignment) -> list[int]:
    values: dict[Term, int] = {}
    for term in below(roots):
        if term.op is Op.VAR:
            values[term] = assignment.get(term, term.plain)
        else:
            values[term] = meaning(term, [values[part] for part in term.parts])
    return [values[root] for root in roots]


def evaluate(root: Term, assignment: Assignment) -> int:
    return evaluate_all([root], assignment)[0]
