"""What generated code calls while it runs."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ...model.limits import Budget
from ...model.values import Key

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
