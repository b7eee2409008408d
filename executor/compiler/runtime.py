"""What generated code calls while it runs."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, islice, product
from typing import Any, NoReturn

from ...model.expressions import Hazard
from ...model.limits import Budget
from ...model.undefined import Undefined
from ...model.values import Key, Number, Value

MOST_REMEMBERED = 100_000
_STRETCH = 200  # work between two looks at the budget


class Lazy(dict[Any, Any]):
    """A function of one key, called at the price of a look-up. Only keys that have a value are ever stored."""

    def __init__(self, work_out: Callable[[Any], Any]) -> None:
        self._work_out = work_out

    def __missing__(self, key: Any) -> Any:
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        self[key] = value = self._work_out(key)
        return value


def nested(depth: int, work_out: Callable[[Key], Any], key: Key = ()) -> Any:
    """`nested(2, f)[a][b]` is `f((a, b))`, and quicker than one look-up by a tuple."""
    return Lazy(lambda part: nested(depth - 1, work_out, (*key, part))) if depth else work_out(key)


def fail(hazard: Hazard) -> NoReturn:
    # The plain interpreter finds the words, if a designer is ever to read them.
    raise Undefined(hazard, "is undefined")


def some(value: Any, hazard: Hazard) -> Any:
    return fail(hazard) if value is None else value


def otherwise(value: Value | None, default: Callable[[], Value]) -> Value:
    return default() if value is None else value


def only(items: Iterable[Value], hazard: Hazard) -> Value | None:
    distinct = set(items)
    return fail(hazard) if len(distinct) > 1 else next(iter(distinct), None)


def attempt(work_out: Callable[[], Value]) -> Value | Hazard:
    try:
        return work_out()
    except Undefined as undefined:
        return undefined.hazard


def counting(start: Number, stop: Number, hazard: Hazard) -> range:
    return range(int(start), int(stop)) if start.denominator == stop.denominator == 1 else fail(hazard)


def inside(item: Value, numbers: range) -> bool:
    """Python's own `in` would search the whole range for anything but an int."""
    return not isinstance(item, str) and item.denominator == 1 and int(item) in numbers


def lazily(*parts: Callable[[], Iterable[Value]]) -> Iterator[Value]:
    for part in parts:
        yield from part()


def polled(budget: Budget, items: Iterable[Any], work: float) -> Iterable[Any]:
    """The items, with so much work counted for each."""
    if isinstance(items, tuple | range) and not items[int(_STRETCH / work) :]:
        budget.spend(len(items) * work)
        return items
    return chain.from_iterable(_stretches(budget, iter(items), work))


def _stretches(budget: Budget, items: Iterator[Any], work: float) -> Iterator[Iterable[Any]]:
    """They start short, since most loops are."""
    stride = 1
    for first in items:
        budget.spend(stride * work)
        yield (first,)
        yield islice(items, stride - 1)
        stride = min(4 * stride, 1 + int(_STRETCH / work))


def tidied(value: Value) -> Value:
    return int(value) if isinstance(value, Fraction) and value.denominator == 1 else value


NAMES: dict[str, object] = {
    each.__name__: each
    for each in (
        *(fail, some, otherwise, only, attempt, counting, inside, lazily, polled, tidied),
        *(Fraction, Hazard, Undefined, product),
    )
}
