"""What is told of a search that was stopped."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from ...model.limits import OUT_OF_TIME, Budget, Unfinished
from ...model.values import capitalised

T = TypeVar("T")


def finds_of(search: Callable[[], object], found: Callable[[], Iterable[T]]) -> Iterator[T]:
    """What is found by the time that the search ends or is stopped. Its Unfinished comes only after those."""
    try:
        search()
    except Unfinished:
        yield from found()
        raise
    yield from found()


def explained(result: T, budget: Budget) -> T:
    """The backstop on memory ends a run as its deadline does, and searches that were waiting have not heard why."""

    def reworded(part: Any, name: str = "") -> Any:
        if isinstance(part, str) and name in ("note", "reason"):
            why = budget.out_of_memory
            return (
                part.replace(f", after {why}", "")
                .replace(OUT_OF_TIME, why)
                .replace(OUT_OF_TIME.capitalize(), capitalised(why))
            )
        if type(part) in (tuple, list):
            return type(part)(map(reworded, part))
        if isinstance(part, Mapping):
            return {key: reworded(each) for key, each in part.items()}
        if is_dataclass(part) and not isinstance(part, type) and ".queries." in type(part).__module__:
            return replace(part, **{each.name: reworded(getattr(part, each.name), each.name) for each in fields(part)})
        return part

    return reworded(result) if budget.backstop and budget.backstop.is_hit else result
