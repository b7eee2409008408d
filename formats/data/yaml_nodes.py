"""YAML data as nodes. Unlike a rulebook it may have tags, several documents, and any name for an anchor."""

from collections.abc import Iterator
from typing import Any

import yaml

from ...model.source import Place, mistake
from .nodes import MOST_NESTING, MOST_NODES, Entry, Node, Source, fields, items

_NULLS = ("~", "null", "Null", "NULL")


class _AnyAnchor(yaml.SafeLoader):
    """YAML allows almost anything in an anchor's name, and PyYAML only letters, digits and dashes."""

    def scan_anchor(self, token: Any) -> Any:
        start = self.get_mark()
        self.forward()
        length = 0
        while self.peek(length) not in "\0 \t\r\n\x85\u2028\u2029,[]{}":
            length += 1
        name = self.prefix(length)
        self.forward(length)
        return token(name, start, self.get_mark())


def yaml_documents(source: Source) -> list[Node]:
    try:
        try:
            return _Builder(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader)).documents()
        except yaml.scanner.ScannerError as error:
            if not any(word in str(error.context) for word in ("anchor", "alias")):
                raise
            source.slips.clear()
            return _Builder(source, _AnyAnchor).documents()  # which is much slower
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = source.place(mark.line + 1, mark.column + 1) if mark else Place(source.file)
        mend = "Check the indentation, and that every bracket and quote is closed."
        raise mistake(f"This is not valid YAML: {error.problem}.", place, mend) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise mistake("The file holds a character that is not text.", Place(source.file)) from None


class _Builder:
    def __init__(self, source: Source, loader: Any) -> None:
        self._source = source
        self._events: Iterator[Any] = yaml.parse(source.text, Loader=loader)
        self._anchors: dict[str, tuple[Node, int, int]] = {}  # with its size and its height
        self._size = self._deepest = 0

    def documents(self) -> list[Node]:
        nodes = [self._node(event, 1) for event in self._events if isinstance(event, yaml.NodeEvent)]
        return [node for node in nodes if node.value]

    def _node(self, event: Any, depth: int) -> Node:
        line, column = event.start_mark.line + 1, event.start_mark.column + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                place = self._source.place(line, column)
                raise mistake(f"*{event.anchor} refers to no earlier &{event.anchor}.", place)
            node, size, height = self._anchors[str(event.anchor)]
            self._grow(size, depth + height, line, column)
            return Node(node.value, line, column)
        before, deepest, self._deepest = self._size, self._deepest, 0
        if isinstance(event, yaml.ScalarEvent):
            self._grow(1 + len(event.value) // 64, depth, line, column)
            quoted = event.style in ("'", '"') and not event.anchor
            text = "" if not event.style and event.value in _NULLS else event.value
            node = Node(text if text.isascii() else text.encode(errors="replace").decode(), line, column + quoted)
        else:
            self._grow(1, depth, line, column)
            inner = []
            while not isinstance(each := next(self._events), yaml.CollectionEndEvent):
                inner.append(self._node(each, depth + 1))
            node = Node(inner if isinstance(event, yaml.SequenceStartEvent) else self._entries(inner), line, column)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._size - before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest)
        return node

    def _grow(self, size: int, depth: int, line: int, column: int) -> None:
        self._size += size
        if depth > self._deepest:
            self._deepest = depth
        if depth > MOST_NESTING:
            raise self._source.too_deep(line, column)
        if self._size > MOST_NODES:
            raise self._source.too_large()

    def _entries(self, inner: list[Node]) -> dict[str, Entry]:
        """With `<<`, an object's own keys win, and then those of the first anchor."""
        own: dict[str, Entry] = {}
        inherited: dict[str, Entry] = {}
        for key, value in zip(inner[::2], inner[1::2], strict=True):
            if not isinstance(key.value, str):
                place = self._source.place(key.line, key.column)
                raise mistake("A key should be plain text.", place, "Put quotes around it.")
            if key.value != "<<":
                self._source.put(own, key, value)
            for base in (items(value) or [value]) if key.value == "<<" else ():
                inherited = fields(base) | inherited
        return own | {name: entry for name, entry in inherited.items() if name not in own}
