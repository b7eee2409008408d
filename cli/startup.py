"""A quicker start for a process that is ruleproof's own: its dataclasses get their methods when they are first used.

Writing those methods takes about as long as all the rest of an import, and a run needs few of the classes.
A program that imports ruleproof gets them at once, as usual, since its threads might meet a class half made.
"""

import dataclasses
from functools import partial
from typing import Any

_at_once = dataclasses.dataclass
_MADE = ("__init__", "__repr__", "__match_args__", "__dataclass_fields__", "__dataclass_params__")
_COMPARING = ("__eq__", "__hash__")


class _StandIn:
    """For one attribute of a class, until any of them is asked for."""

    def __init__(self, cls: type, name: str, options: dict[str, Any]) -> None:
        self.cls, self.name, self.options = cls, name, options
        self.written = vars(cls).get(name)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        for name, each in list(vars(self.cls).items()):
            if isinstance(each, _StandIn):
                delattr(self.cls, name) if each.written is None else setattr(self.cls, name, each.written)
        _at_once(self.cls, **self.options)
        if self.name not in vars(self.cls):
            raise AttributeError(self.name)
        found = vars(self.cls)[self.name]
        return found.__get__(instance, owner) if hasattr(found, "__get__") else found


def _deferred(cls: type | None = None, /, **options: Any) -> Any:
    if cls is None:
        return partial(_deferred, **options)
    names = [*_MADE, *_COMPARING * options.get("eq", True)]
    is_usual = options.keys() <= {"frozen", "eq", "kw_only"} and vars(cls).keys().isdisjoint(names)
    if not (is_usual and cls.__module__.startswith("ruleproof.")):
        return _at_once(cls, **options)
    for name in (*names, *(name for name, each in vars(cls).items() if isinstance(each, dataclasses.Field))):
        setattr(cls, name, _StandIn(cls, name, options))
    return cls


def defer_dataclasses() -> None:
    """To be called before the package's other modules are imported."""
    dataclasses.dataclass = _deferred
