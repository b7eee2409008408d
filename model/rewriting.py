"""A bottom-up rewrite of an expression, which keeps what is shared shared."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, TypeVar

from .expressions import Node

T = TypeVar("T")


def rewritten(root: T, change: Callable[[Node], Node], spared: tuple[type[Node], ...] = ()) -> T:
    """`change` gets each node once those below it are done. Nodes of the `spared` kinds stay as they are."""
    done: dict[Node, Node] = {}

    def visit(part: Any) -> Any:
        if isinstance(part, tuple):
            parts = tuple(map(visit, part))
            return part if all(a is b for a, b in zip(parts, part, strict=True)) else parts
        if not isinstance(part, Node) or isinstance(part, spared):
            return part
        if part not in done:
            below = {each.name: visit(getattr(part, each.name)) for each in fields(part) if not each.kw_only}
            changed = {name: value for name, value in below.items() if value is not getattr(part, name)}
            done[part] = change(replace(part, **changed) if changed else part)
        return done[part]

    result: T = visit(root)
    return result
