"""YAML as a tree of text with source positions. Nothing has a type until its place gives it one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ...model.source import Place
from ...model.values import on_one_line, show


@dataclass(frozen=True, eq=False)
class Document:
    """One file's text. Paths in it are relative to `folder`."""

    name: str
    lines: Sequence[str]
    folder: Path

    def place(self, line: int, column: int, quote: str = "") -> Place:
        source = self.lines[line - 1] if 0 < line <= len(self.lines) else ""
        return Place(self.name, line, column, quote, source=source)


@dataclass(frozen=True, eq=False)
class Text:
    value: str
    place: Place
    document: Document
    style: str = ""  # YAML's own mark: a quote, "|" or ">"; empty if plain

    def place_of(self, start: int, end: int) -> Place:
        """Where a stretch of the value stands in the file, whatever folding and quoting came between."""
        quote = on_one_line(self.value[start:end])
        if self.place.cell or not self.place.line or not self.value:
            return replace(self.place, quote=quote)
        if not self.style and self.place.source.startswith(self.value, self.place.column - 1):
            return Place(self.place.file, self.place.line, self.place.column + start, quote, "", self.place.source)
        return self.document.place(*self._positions[min(start, len(self.value) - 1)], quote)

    def part(self, start: int, end: int) -> "Text":
        """A stretch of the value, without the spaces around it."""
        stretch = self.value[start:end]
        start += len(stretch) - len(stretch.lstrip())
        return Text(stretch.strip(), self.place_of(start, end), self.document)

    @cached_property
    def _positions(self) -> list[tuple[int, int]]:
        lines = self.document.lines
        line, column = (
            (self.place.line, 0) if self.style in ("|", ">") else (self.place.line - 1, self.place.column - 1)
        )
        column += self.style in ("'", '"')
        positions = []
        for character in self.value:
            if not character.isspace():
                while line < len(lines) and not lines[line][column:].strip():
                    line, column = line + 1, 0
                found = lines[line].find(character, column) if line < len(lines) else -1
                column = found + 1 if found >= 0 else column  # an escape in quotes has no twin in the file
            positions.append((line + 1, column + character.isspace()))
        return positions


@dataclass(frozen=True, eq=False)
class Items:
    items: tuple["Tree", ...]
    place: Place


@dataclass(frozen=True, eq=False)
class Pairs:
    pairs: tuple[tuple[Text, "Tree"], ...]
    place: Place
    flow: bool = field(default=False)  # written inside {}

    def __iter__(self) -> Iterator[tuple[Text, "Tree"]]:
        return iter(self.pairs)

    def get(self, key: str) -> "Tree | None":
        return next((value for name, value in self.pairs if name.value == key), None)


Tree = Text | Items | Pairs


def is_blank(tree: Tree) -> bool:
    return isinstance(tree, Text) and not tree.value and not tree.style


def weight(value: str) -> int:
    """How many items a text counts for, against the limits on size."""
    return 1 + len(value) // 16


def size(tree: Tree) -> int:
    if isinstance(tree, Text):
        return weight(tree.value)
    return 1 + sum(map(size, tree.items if isinstance(tree, Items) else (each for pair in tree for each in pair)))


def to_plain(tree: Tree) -> object:
    if isinstance(tree, Pairs):
        return {key.value: to_plain(value) for key, value in tree}
    return [to_plain(item) for item in tree.items] if isinstance(tree, Items) else tree.value


def from_plain(data: object, label: str, folder: Path) -> Tree:
    """A tree for text that is in no file, such as a flag's value. `label` stands for the file."""
    if isinstance(data, Mapping):
        pairs = tuple((loose_text(str(key), label, folder), from_plain(v, label, folder)) for key, v in data.items())
        return Pairs(pairs, Place(label))
    if isinstance(data, list | tuple):
        return Items(tuple(from_plain(item, label, folder) for item in data), Place(label))
    return loose_text(show(data) if isinstance(data, bool) else "" if data is None else str(data), label, folder)


def loose_text(value: str, label: str, folder: Path) -> Text:
    document = Document(label, value.split("\n"), folder)
    return Text(value, document.place(1, 1, value), document)
