"""Values, the domains that they come from, and how both are written for a designer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod

from .shortening import at_most, shortened

Number = int | Fraction
Value = bool | int | Fraction | str  # a member is its name
Key = tuple[Value, ...]
Cell = tuple[str, Key]  # `played[Spy]` is ("played", ("Spy",)), and `wind` is ("wind", ())


class HexNumber(int):
    """A space of a hex grid. It is that whole number in every way, except that `show` gives it four digits."""

    __slots__ = ()


class Bundle(str):
    """A short collection as one member, which is named as the list is written. Its items are from the domain `of`."""

    HANDLE = "the bundle"  # the parameter of the loader's define that gives its items
    items: Key
    of: "Domain"

    def __new__(cls, items: Key, of: "Domain") -> "Bundle":
        bundle = super().__new__(cls, f"[{cls.written(items)}]")
        bundle.items, bundle.of = items, of
        return bundle

    @staticmethod
    def written(items: Key) -> str:
        return ", ".join(map(show, items))

    def __reduce__(self) -> tuple[type["Bundle"], tuple[Key, "Domain"]]:
        return type(self), (self.items, self.of)


class Kind(Enum):
    TRUTH = "true or false"
    NUMBER = "a number"
    MEMBER = "a member of a set"


def kind_of(value: Value) -> Kind:
    return Kind.TRUTH if isinstance(value, bool) else Kind.MEMBER if isinstance(value, str) else Kind.NUMBER


@dataclass(frozen=True)
class Domain:
    """The values that something can take, in their declared order. Never empty, and all of one kind."""

    values: range | tuple[Value, ...]
    name: str = field(default="", compare=False)

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.values[0])

    @property
    def size(self) -> int:
        # len() refuses a range beyond the machine's word.
        return self.values.stop - self.values.start if isinstance(self.values, range) else len(self.values)

    @cached_property
    def _positions(self) -> dict[Value, int]:
        return {value: position for position, value in enumerate(self.values)}

    def position(self, value: Value) -> int | None:
        if not isinstance(self.values, range):
            return self._positions.get(value)
        if isinstance(value, str) or value.denominator != 1 or int(value) not in self.values:
            return None
        return int(value) - self.values.start

    def spelling(self, value: Value) -> Value | None:
        """The domain's own form of a value (1 for true in a range, true for 1 in `bool`), or None if outside."""
        position = self.position(value)
        return None if position is None else self.values[position]

    @property
    def plainest(self) -> Value:
        """What an example need not mention: false, the first member, or the number nearest to 0."""
        values = self.values
        return min(max(0, values.start), values.stop - 1) if isinstance(values, range) else values[0]

    def alike(self, value: Value) -> Value:
        """A value as it is shown beside this domain's, whether or not it is one of them."""
        return HexNumber(value) if isinstance(self.values[0], HexNumber) and type(value) is int and value > 0 else value

    def __contains__(self, value: Value) -> bool:
        return self.position(value) is not None

    def __iter__(self) -> Iterator[Value]:
        return iter(self.values)

    def __str__(self) -> str:
        if self.name:
            return self.name
        if isinstance(self.values, range):
            return f"{self.values.start}..{self.values.stop - 1}"
        return f"[{', '.join(map(show, self.values))}]"


@dataclass(frozen=True)
class Rows(Domain):
    """The rows of a list, by their numbers in the sheet. Those of two lists are never the same domain."""

    list_name: str = ""


BOOL = Domain((False, True), "bool")


def all_keys(domains: Sequence[Domain]) -> Iterator[Key]:
    return product(*(domain.values for domain in domains))


def key_count(domains: Iterable[Domain]) -> int:
    return prod(domain.size for domain in domains)


def tidy(number: Number) -> Number:
    """A whole fraction as a whole number, and true or false as 1 or 0."""
    return int(number) if number.denominator == 1 else number


def show(value: Value | Key) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, HexNumber):
        return f"{value:04}"
    return ("true" if value else "false") if isinstance(value, bool) else str(value)


def show_cell(cell: Cell) -> str:
    name, key = cell
    return f"{name}[{', '.join(map(show, key))}]" if key else name


def squeezed(cell: str) -> str:
    """A cell's name without the spaces after its commas or the leading zeros of its keys."""
    return re.sub(r"(?<=[\[,])0+(?=[0-9]+[],])", "", ",".join(part.strip() for part in cell.split(",")))


def show_heading(name: str, keys: Sequence[Domain]) -> str:
    """A name as it is declared: `cost[Card]`."""
    return show_cell((name, tuple(map(str, keys))))


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str, several: str = "") -> str:
    return f"{count:,} {several if several and count != 1 else plural(noun, count)}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the names in it alone."""
    return text[:1].upper() + text[1:]


def show_side(side: Value) -> str:
    """A bare number would not read as somebody."""
    return side if isinstance(side, str) else f"side {show(side)}"


def as_texts(texts: Iterable[str]) -> list[str]:
    """For an argument of the Python interface, where one text must not be taken for its letters."""
    return [texts] if isinstance(texts, str) else list(texts)


def listing(words: Iterable[object], last: str = "and", most: int = 12) -> str:
    """Words as a sentence lists them: "a, b and c"."""
    texts = [str(word) for word in words]
    if len(texts) > at_most(most):
        return shortened(f"{', '.join(texts[:most])} {last} {len(texts) - most} more", listing(texts, last, len(texts)))
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts)
