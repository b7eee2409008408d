"""The files that a Tiled map is made of: its own, its tilesets, and the templates of its objects."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ....model.source import Passage, RulebookError
from ....model.values import listing
from ...common.encodings import decode
from ...data.nodes import Node, Source, fields, get, items, words
from ...data.passages import data_passages
from ..draft import MapDraft
from .nodes import tiled_nodes

_LOSSES = {"source": "Its tiles go by their numbers", "template": "Its objects lack what their templates give"}


class Parts:
    """A file that is missing counts as an empty one, and `notes` says so."""

    def __init__(self, source: Source, draft: MapDraft) -> None:
        self.source, self._draft = source, draft
        self._read: dict[str, tuple[Node, Source]] = {}
        self._unread: dict[str, list[str]] = {}  # by the key that names them

    def tileset(self, named: Node) -> tuple[Node, Source]:
        return self._beside(named, "source") if words(named, "source") else (named, self.source)

    def object(self, own: Node) -> Node:
        """With what it takes from its template."""
        if not words(own, "template"):
            return own
        template, _ = self._beside(own, "template")
        base = get(template, "object") or next(iter(items(get(template, "objects"))), None)
        return own._replace(value=fields(base) | fields(own))

    def _beside(self, node: Node, key: str) -> tuple[Node, Source]:
        if (name := words(node, key)) not in self._read:
            try:
                data, file = self._draft.beside(name, self.source.place(node.line, node.column))
            except RulebookError:
                self._unread.setdefault(key, []).append(name)
                self._read[name] = Node({}, 0, 0), self.source
            else:
                self._read[name] = tiled_nodes(decode(data, file), file)
                self._draft.passages.append(partial(passages, *self._read[name]))
        return self._read[name]

    def notes(self) -> Iterator[str]:
        for key, names in self._unread.items():
            yield f"{_LOSSES[key]}, since {listing(names)} is missing or lies outside the folder."


def passages(root: Node, source: Source) -> Iterator[Passage]:
    """All of it, since the tables know nothing of flips, pictures and the like. Tiles are told by a checksum."""
    for passage in data_passages(root, source, lambda _: False):
        tiles = "".join(passage.fields.get("data", "").split())
        if passage.name.endswith(".data"):
            yield replace(passage, fields={"tiles": _checksum(",".join(passage.fields.values()))})
        else:
            yield replace(passage, fields={**passage.fields, "data": _checksum(tiles)}) if tiles else passage


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
