"""Source in the small language as it is written, with proved bounds on every number, and the memory that it reads.

The situation lies unpacked at CELLS, four bytes to a cell, with the set-up first. A member is a number, its code.
A function that meets a hazard sets the global `hazard` to the number of that site, and returns at once.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple, TypeVar

from ...model.expressions import Hazard
from ...model.limits import Budget, Unfinished
from ...model.rulebook import Rulebook
from ...model.values import Domain, Kind, Value, key_count
from ...model.variables import Variable

T = TypeVar("T")
CELLS = 64
NARROW = 2**31 - 1  # no cell, and no local that is assigned again, goes beyond this
WIDE = 2**62
MISSING = -(2**31)
MOST_STATIC = 32 * 2**20  # bytes
_MOST_SOURCE = 1_000_000  # characters
_MOST_SPAN = 1_000_000


class Unsupported(Unfinished):
    """The native executor cannot do this, so the one in Python has to."""


class Val(NamedTuple):
    """Source with no effect and no hazard, that can stand as an operand. With a `bottom`, at least 1, a fraction."""

    text: str
    low: int
    high: int
    among: Domain | None = None  # it is surely one of these
    bottom: "Val | None" = None

    @property
    def known(self) -> int | None:
        return self.low if self.low == self.high and not self.bottom else None


def const(number: int) -> Val:
    if abs(number) >= WIDE:
        raise Unsupported("a number is too large")
    return Val(f"({int(number)})" if number < 0 else str(int(number)), int(number), int(number))


def bounded(text: str, low: int, high: int) -> Val:
    return const(low) if low == high else Val(text, low, high)


NO, YES = const(0), const(1)


class Layout:
    """Where the cells and the tables lie. All the programs for one rulebook share it."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.members: list[str] = []
        self._codes: dict[str, int] = {}
        self._made: dict[Hashable, Any] = {}
        for domain in (each for each in rulebook.sets.values() if each.kind is Kind.MEMBER):
            self.codes(domain)  # most sets then get a run of codes
        self.variables = [*rulebook.choices.values(), *rulebook.dice.values()]
        self.variables += [each.variable for each in rulebook.state.values()]
        self.addresses: dict[Variable, int] = {}
        self.top = CELLS
        for variable in self.variables:
            self.addresses[variable] = self.top
            self.top += 4 * key_count(variable.keys)
        self.top += self.top % 8
        self.size = self.top - CELLS
        self.tables: list[tuple[int, bytes]] = []

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def code(self, value: Value) -> int:
        if isinstance(value, str):
            if value not in self._codes:
                self._codes[value] = len(self.members)
                self.members.append(value)
            return self._codes[value]
        if value.denominator != 1:
            raise Unsupported("a fraction is kept")
        return int(value)

    def codes(self, domain: Domain) -> Sequence[int]:
        """A range wherever they run on."""

        def listed() -> Sequence[int]:
            codes = list(map(self.code, domain))
            return run if codes == list(run := range(codes[0], codes[0] + len(codes))) else codes

        return domain.values if isinstance(domain.values, range) else self.once(("codes", domain), listed)

    def ends(self, domain: Domain) -> tuple[int, int]:
        codes = self.codes(domain)
        low, high = (codes[0], codes[-1]) if isinstance(codes, range) else (min(codes), max(codes))
        if max(-low, high) > NARROW:
            raise Unsupported("a domain is too wide")
        return low, high

    def any_of(self, text: str, domain: Domain) -> Val:
        low, high = self.ends(domain)
        return bounded(text, low, high)._replace(among=domain)

    def reserve(self, size: int) -> int:
        address, self.top = self.top, self.top + size + -size % 8
        if self.top > MOST_STATIC:
            raise Unsupported("the tables are too large")
        return address

    def table(self, key: Hashable, numbers: Callable[[], Iterable[int]]) -> int:
        """The address of some four-byte numbers."""

        def placed() -> int:
            try:
                data = array("i", numbers()).tobytes()
            except OverflowError:
                raise Unsupported("a table's number is too large") from None
            self.tables.append((self.reserve(len(data)), data))
            return self.tables[-1][0]

        return self.once(("table", key), placed)

    def positions(self, domain: Domain) -> int:
        """A table over all codes between the domain's ends: each one's position in it, or -1."""
        low, high = self.ends(domain)
        if high - low > _MOST_SPAN:
            raise Unsupported("a set of numbers is too sparse")
        places = {code: at for at, code in enumerate(self.codes(domain))}
        return self.table(("positions", domain), lambda: (places.get(code, -1) for code in range(low, high + 1)))


class Writer:
    """One program. `sites` holds the hazard of each site, from 1."""

    def __init__(self, layout: Layout, budget: Budget) -> None:
        self.layout = layout
        self.budget = budget
        self.sites: list[Hazard] = []
        self.functions: list[str] = []
        self.size = 0
        self.can_fail = False  # of the function being written
        self._lines: list[str] = []
        self._numbers = count()

    def name(self, prefix: str = "t") -> str:
        """Only a name in `t` keeps its value once that has been used."""
        return f"{prefix}{next(self._numbers)}"

    def line(self, *lines: str) -> None:
        self._lines += lines

    def capture(self, work: Callable[[], T]) -> tuple[list[str], T]:
        outer, self._lines = self._lines, []
        try:
            return self._lines, work()
        finally:
            self._lines = outer

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        outer, self._lines = self._lines, []
        try:
            yield
        finally:
            inner, self._lines = self._lines, outer
        self.line(f"{head}:", *(f" {line}" for line in inner or ["pass"]))

    def function(self, name: str, parameters: Iterable[str], body: Callable[[], T]) -> tuple[T, bool]:
        """What `body` gives, and whether the function can meet a hazard."""
        outer, self.can_fail = self.can_fail, False

        def whole() -> T:
            with self.block(f"def {name}({', '.join(parameters)})"):
                return body()

        lines, result = self.capture(whole)
        self.functions.append("\n".join(lines))
        self.size += len(self.functions[-1])
        if self.size > _MOST_SOURCE:
            raise Unsupported("the rules are too long")
        can_fail, self.can_fail = self.can_fail, outer
        return result, can_fail

    def call(self, text: str, can_fail: bool) -> str:
        """The call itself where that is safe, and else a name for its result."""
        if not can_fail:
            return text
        self.can_fail, result = True, self.name()
        self.line(f"{result} = {text}", "if hazard: return 0")
        return result

    def fail_unless(self, test: Val, hazard: Hazard) -> None:
        if test.known != 1:
            self.sites.append(hazard)
            self.can_fail = True
            self.line(f"if not {test.text}:", f" hazard = {len(self.sites)}", " return 0")

    def hold(self, value: Val) -> Val:
        """The same value, safe from later assignments and cheap to use twice."""
        bottom = value.bottom and self.hold(value.bottom)
        if value.low == value.high or (value.text[0] == "t" and value.text.isalnum()):
            return value._replace(bottom=bottom)
        self.line(f"{(name := self.name())} = {value.text}")
        return value._replace(text=name, bottom=bottom)

    def narrow(self, value: Val) -> Val:
        if max(-value.low, value.high) <= NARROW:
            return value
        value = self.hold(value)
        self.line(f"if {value.text} > {NARROW} or {value.text} < {-NARROW}: give_up()")
        return Val(value.text, max(-NARROW, min(value.low, NARROW - 1)), min(NARROW, max(value.high, 1 - NARROW)))
