"""Walks and rewrites of any tree of nodes: expressions, statements and the entries that hold them."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from typing import Any, TypeVar

from .expressions import FALSE, TRUE, Definition, Expr, Generator, Hazard, Local, Lookup, Node, Read, Settled, Typed
from .statements import Procedure

T = TypeVar("T")


def parts_of(node: Node) -> list[Node]:
    """The nodes directly below one, in written order."""
    parts = []
    for name in _field_names(type(node)):
        value = getattr(node, name)
        if isinstance(value, Node):
            parts.append(value)
        elif isinstance(value, tuple):
            parts += [item for item in value if isinstance(item, Node)]
    return parts


_FIELD_NAMES: dict[type[Node], tuple[str, ...]] = {}


def _field_names(kind: type[Node]) -> tuple[str, ...]:
    if kind not in _FIELD_NAMES:
        _FIELD_NAMES[kind] = tuple(each.name for each in fields(kind) if not each.kw_only)
    return _FIELD_NAMES[kind]


def walk(*roots: Node | None) -> Iterator[Node]:
    """Every node below the roots once, through defines and procedures but not through outcomes."""
    stack = [root for root in reversed(roots) if root is not None]
    seen: set[Node] = set()
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack += reversed(parts_of(node))


def locals_read(*nodes: Node) -> dict[str, Local]:
    """The locals that some nodes read from around them, in written order."""
    found: dict[str, Local] = {}
    for node in nodes:
        _gather(node, (), found)
    return found


def _gather(node: Node, bound: tuple[str, ...], found: dict[str, Local]) -> None:
    if isinstance(node, Local):
        if node.name not in bound:
            found[node.name] = node
    elif isinstance(node, Generator):
        for clause in node.clauses:
            _gather(clause.collection, bound, found)
            bound += (clause.name,)
            for test in clause.tests:
                _gather(test, bound, found)
        _gather(node.element, bound, found)
    elif not isinstance(node, (Definition, Procedure)):
        for part in parts_of(node):
            _gather(part, bound, found)


def free_locals(node: Node) -> set[str]:
    return set(locals_read(node))


class Shapes:
    """Hash-consing: of expressions that are built alike, at the same places, it gives the first that it met."""

    def __init__(self) -> None:
        self._first: dict[object, Any] = {TRUE: TRUE, FALSE: FALSE}

    def __call__(self, part: T) -> T:
        if isinstance(part, tuple):
            return tuple(map(self, part))  # type: ignore[return-value]
        if not isinstance(part, Node):
            return part
        if part not in self._first:
            below = [getattr(part, name) for name in _field_names(type(part))]
            kind = isinstance(part, Expr) and (part.type.kind, part.type.many)  # or true would pass for 1
            self._first[part] = self._first.setdefault((type(part), kind, part.place, *map(self, below)), part)
        first: T = self._first[part]
        return first


def hazards(*roots: Node | None) -> frozenset[Hazard]:
    """Every hazard that is written in the roots or their defines, whether or not it can be met."""
    return frozenset(node.hazard for node in walk(*roots) if isinstance(node, Typed) and node.cause is not None)


def names_in(root: Node) -> tuple[str, ...]:
    """The declared names that are written in an expression itself."""
    match root:
        case Read():
            own = [root.variable.name]
        case Lookup():
            own = [root.table.name]
        case Settled():
            own = [root.outcome]
        case Definition():
            if root.name:  # or else it is the loader's own
                return (root.name,)
            own = []
        case _:
            own = []
    return tuple(dict.fromkeys((*filter(None, own), *(name for part in parts_of(root) for name in names_in(part)))))


def rewritten(root: T, change: Callable[[Node], Node], spared: tuple[type[Node], ...] = ()) -> T:
    """Bottom-up, keeping what is shared shared. `change` gets each node but those of the `spared` kinds."""
    done: dict[Node, Node] = {}

    def visit(part: Any) -> Any:
        if isinstance(part, tuple):
            parts = tuple(map(visit, part))
            return part if all(a is b for a, b in zip(parts, part, strict=True)) else parts
        if not isinstance(part, Node) or isinstance(part, spared):
            return part
        if part not in done:
            below = {name: visit(getattr(part, name)) for name in _field_names(type(part))}
            changed = {name: value for name, value in below.items() if value is not getattr(part, name)}
            done[part] = change(replace(part, **changed) if changed else part)
        return done[part]

    result: T = visit(root)
    return result
