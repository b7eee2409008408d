"""The backstop on memory ends a run as its deadline does. Only the reason that the results give differs."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from ...model.limits import OUT_OF_TIME, Budget

T = TypeVar("T")


def explained(result: T, budget: Budget) -> T:
    """Searches that were waiting for a turn have not heard why it never came."""

    def reworded(part: Any, name: str = "") -> Any:
        if isinstance(part, str) and name in ("note", "reason"):
            why = budget.out_of_memory
            return (
                part.replace(f", after {why}", "")
                .replace(OUT_OF_TIME, why)
                .replace(OUT_OF_TIME.capitalize(), why[0].upper() + why[1:])
            )
        if type(part) in (tuple, list):
            return type(part)(map(reworded, part))
        if isinstance(part, Mapping):
            return {key: reworded(each) for key, each in part.items()}
        if is_dataclass(part) and not isinstance(part, type) and ".queries." in type(part).__module__:
            return replace(part, **{each.name: reworded(getattr(part, each.name), each.name) for each in fields(part)})
        return part

    return reworded(result) if budget.backstop and budget.backstop.is_hit else result
