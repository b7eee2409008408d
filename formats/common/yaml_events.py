"""The events of PyYAML's parser, composed into nodes. Its own loader guesses types, drops keys and has no limits."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import yaml

from ...model.source import Place, mistake

T = TypeVar("T")
MOST_NESTING = 50
FASTEST_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
TOO_DEEP = f"The YAML is nested deeper than the limit of {MOST_NESTING}."
CHECK_LAYOUT = "Check the indentation, and that every bracket and quote is closed."


class Composer(ABC, Generic[T]):
    """An alias shares the node of its anchor, and counts against the limits as if it were written out."""

    def __init__(self, text: str, loader: Any, most_items: int) -> None:
        self._events = yaml.parse(text, Loader=loader)
        self._most_items = most_items
        self._anchors: dict[str, tuple[T, int, int]] = {}  # with its size and its height
        self._size = self._deepest = 0

    @abstractmethod
    def place(self, event: Any) -> Place: ...

    @abstractmethod
    def weight(self, value: str) -> int:
        """How many items a scalar counts for."""

    @abstractmethod
    def scalar(self, event: Any) -> T: ...

    @abstractmethod
    def collection(self, start: Any, inner: list[T]) -> T:
        """In a mapping, keys and values take turns."""

    def alias(self, event: Any, anchored: T) -> T:
        return anchored

    def documents(self) -> list[T]:
        return [self._node(event, 1) for event in self._events if isinstance(event, yaml.NodeEvent)]

    def _node(self, event: Any, depth: int) -> T:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise mistake(f"*{event.anchor} refers to no earlier &{event.anchor}.", self.place(event))
            node, size, height = self._anchors[str(event.anchor)]
            self._grow(size, depth + height, event)
            return self.alias(event, node)
        size_before, deepest_before, self._deepest = self._size, self._deepest, 0
        if isinstance(event, yaml.ScalarEvent):
            self._grow(self.weight(event.value), depth, event)
            node = self.scalar(event)
        else:
            self._grow(1, depth, event)
            inner = []
            while not isinstance(each := next(self._events), yaml.CollectionEndEvent):
                inner.append(self._node(each, depth + 1))
            node = self.collection(event, inner)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _grow(self, size: int, depth: int, event: Any) -> None:
        self._size += size
        if depth > self._deepest:
            self._deepest = depth
        if depth > MOST_NESTING:
            raise mistake(TOO_DEEP, self.place(event))
        if self._size > self._most_items:
            message = f"With its aliases written out, the file passes the limit of {self._most_items:,} items."
            raise mistake(message, self.place(event))
