"""Where the cells, the tables and the scratch space of a rulebook's programs lie in memory.

The situation lies unpacked at CELLS, with the set-up first, four bytes to a cell.
A member is a number, its code.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from ...model.rulebook import Rulebook
from ...model.values import Domain, Kind, Value, key_count
from ...model.variables import Variable
from .values import ENDLESS, NARROW, ROOMY, Unsupported, Val, bounded

T = TypeVar("T")
Item = Callable[[int], int | None]
Every = Callable[[], Iterable[int | None]] | None
BELOW, STRAYED, BACK, IS_STARTING = range(8, 40, 8)  # the addresses of single numbers
CELLS = 64
MOST_STATIC = 32 * 2**20  # bytes


class Layout:
    """All the programs for one rulebook share it."""

    has_words = True  # numbers have 64 bits
    most_listed = MOST_STATIC // 16  # entries of a table that is worked out in advance
    eagerness = 20  # how much more is unrolled than `Shortcuts` says

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.members: list[str] = []
        self.member_codes: dict[str, int] = {}
        self.tables: list[tuple[int, bytes]] = []
        self._domains: dict[int, tuple[Sequence[int], tuple[int, int], Domain]] = {}
        self._made: dict[Hashable, Any] = {}
        for domain in (each for each in rulebook.sets.values() if each.kind is Kind.MEMBER):
            self.codes(domain)  # most sets then get a run of codes
        self.variables = [*rulebook.choices.values(), *rulebook.dice.values()]
        self.variables += [each.variable for each in rulebook.state.values()]
        self.addresses: dict[Variable, int] = {}
        self.top = CELLS
        self.place_cells()
        self.size = self.top - CELLS

    def place_cells(self) -> None:
        for variable in self.variables:
            if max(map(abs, self.ends(variable.domain))) > NARROW:
                raise Unsupported("a domain is too wide")
            self.addresses[variable] = self.top
            self.top += 4 * key_count(variable.keys)
        self.top += self.top % 8

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def code(self, value: Value) -> int:
        if isinstance(value, str):
            if value not in self.member_codes:
                self.member_codes[value] = len(self.members)
                self.members.append(value)
            return self.member_codes[value]
        if value.denominator != 1:
            raise Unsupported("a set holds a fraction")
        return int(value)

    def codes(self, domain: Domain) -> Sequence[int]:
        """A range wherever they run on."""
        return self._coded(domain)[0]

    def ends(self, domain: Domain) -> tuple[int, int]:
        return self._coded(domain)[1]

    def _coded(self, domain: Domain) -> tuple[Sequence[int], tuple[int, int], Domain]:
        if isinstance(domain.values, range):
            return domain.values, (domain.values.start, domain.values.stop - 1), domain
        if id(domain) not in self._domains:  # it is slow to hash. Keeping it keeps its id its own.
            codes = list(map(self.code, domain))
            run = range(codes[0], codes[0] + len(codes))
            self._domains[id(domain)] = run if codes == list(run) else codes, (min(codes), max(codes)), domain
        return self._domains[id(domain)]

    def any_of(self, text: str, domain: Domain) -> Val:
        return Val(*bounded(text, *self.ends(domain))[:3], domain)

    def any_number(self, text: str, most: int = ROOMY) -> Val:
        """One that has been through `narrow`."""
        most = most if self.has_words else ENDLESS
        return Val(text, -most, most)

    def reserve(self, size: int) -> int:
        address, self.top = self.top, self.top + size + -size % 8
        if self.top > MOST_STATIC:
            raise Unsupported("the tables are too large")
        return address

    @property
    def room(self) -> int:
        """The bytes that can be spared for a table that only saves time."""
        return (MOST_STATIC - self.top) // 4

    def table(self, key: Hashable, numbers: Callable[[], Iterable[int]]) -> int:
        """The address of some four-byte numbers."""
        return self.once(("table", key), lambda: self.placed("i", numbers()))

    def placed(self, letter: str, numbers: Iterable[int]) -> int:
        try:
            data = array(letter, numbers).tobytes()
        except OverflowError:
            raise Unsupported("a table's number is too large") from None
        self.tables.append((self.reserve(len(data)), data))
        return self.tables[-1][0]

    def entry(self, key: Hashable, indices: range, item: Item, at: Val, every: Every = None) -> tuple[str, str]:
        """Source for `item(at)`, read from a table; and for what stands there in place of None.

        `every` is a quicker way to all the items.
        """

        def listed() -> tuple[str, int, int, int]:
            if indices.stop - indices.start > self.most_listed:
                raise Unsupported("a table is too large")
            items = list(every() if every else map(item, indices))
            held = {each for each in items if each is not None} or {0}
            if max(-min(held), max(held)) > ROOMY:
                raise Unsupported("a table's number is too large")
            missing = max(held) + 1
            load, letter, width = ("i32", "i", 4) if max(-min(held), missing) <= NARROW else ("i64", "q", 8)
            load, letter, width = ("u8", "B", 1) if min(held) >= 0 and missing < 256 else (load, letter, width)
            address = self.placed(letter, (missing if each is None else each for each in items))
            return load, address - width * indices.start, width, missing

        load, base, width, missing = self.once(("entries", key), listed)
        return f"{load}({base} + {at.text}{f' * {width}' * (width > 1)})", f"({missing})"
