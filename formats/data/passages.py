"""What a data file holds beyond the cells that its tables took, for `diff` to compare."""

from collections.abc import Callable, Iterator

from ...model.source import Passage
from .nodes import Node, Source, fields, items
from .objects import name_of


def data_passages(root: Node, source: Source, is_taken: Callable[[Node], bool]) -> Iterator[Passage]:
    def passages(node: Node, path: str) -> Iterator[Passage]:
        """An object in a list goes by its name, so that a new one does not make all below it differ."""
        inner = [(name, entry.node) for name, entry in fields(node).items()]
        inner += [(name_of(item) or f"#{number}", item) for number, item in enumerate(items(node), 1)]
        left = {name: each.value for name, each in inner if isinstance(each.value, str) and not is_taken(each)}
        if left:
            yield Passage("entry", path or "(top)", left, source.place(node.line, node.column))
        for name, each in inner:
            yield from passages(each, f"{path}.{name}" if path else name) if not isinstance(each.value, str) else ()

    return passages(root, "")
