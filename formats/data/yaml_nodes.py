"""YAML data as nodes. Unlike a rulebook it may have tags, several documents, and any name for an anchor."""

from typing import Any

import yaml

from ...model.source import Place, mistake
from ..common.yaml_events import CHECK_LAYOUT, FASTEST_LOADER, Composer
from .nodes import MOST_NODES, Entry, Node, Source, fields, items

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
            return _Nodes(source, FASTEST_LOADER).documents()
        except yaml.scanner.ScannerError as error:
            if not any(word in str(error.context) for word in ("anchor", "alias")):
                raise
            source.slips.clear()
            return _Nodes(source, _AnyAnchor).documents()  # which is much slower
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = source.place(mark.line + 1, mark.column + 1) if mark else Place(source.file)
        raise mistake(f"This is not valid YAML: {error.problem}.", place, CHECK_LAYOUT) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise mistake("The file holds a character that is not text.", Place(source.file)) from None


class _Nodes(Composer[Node]):
    def __init__(self, source: Source, loader: Any) -> None:
        super().__init__(source.text, loader, MOST_NODES)
        self._source = source

    def documents(self) -> list[Node]:
        return [node for node in super().documents() if node.value]

    def place(self, event: Any) -> Place:
        return self._source.place(event.start_mark.line + 1, event.start_mark.column + 1)

    def weight(self, value: str) -> int:
        return 1 + len(value) // 64

    def scalar(self, event: Any) -> Node:
        quoted = event.style in ("'", '"') and not event.anchor
        text = "" if not event.style and event.value in _NULLS else event.value
        text = text if text.isascii() else text.encode(errors="replace").decode()
        return Node(text, event.start_mark.line + 1, event.start_mark.column + 1 + quoted)

    def alias(self, event: Any, anchored: Node) -> Node:
        return Node(anchored.value, event.start_mark.line + 1, event.start_mark.column + 1)

    def collection(self, start: Any, inner: list[Node]) -> Node:
        value = inner if isinstance(start, yaml.SequenceStartEvent) else self._entries(inner)
        return Node(value, start.start_mark.line + 1, start.start_mark.column + 1)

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
