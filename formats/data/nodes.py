"""What JSON, YAML and TOML have in common: text, lists and objects, each of which knows where it stands."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from ...model.findings import Finding
from ...model.source import Place, RulebookError, mistake

MOST_NODES = 4_000_000  # keys too, and with every alias written out
MOST_NESTING = 50


class Node(NamedTuple):
    """A scalar is text, as it is written; `null` is empty."""

    value: "str | list[Node] | dict[str, Entry]"
    line: int
    column: int


class Entry(NamedTuple):
    key: Node
    node: Node


@dataclass
class Source:
    """A file's text, and the slips that were met in reading it."""

    file: str
    text: str
    slips: list[Finding] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.lines = self.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def at(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def place(self, line: int, column: int, quote: str = "") -> Place:
        source = self.lines[line - 1] if 0 < line <= len(self.lines) else ""
        return Place(self.file, line, column, quote, source=source)

    def put(self, entries: dict[str, Entry], key: Node, node: Node) -> None:
        """Of two entries with one key the last counts, as it does for the programs that read such files."""
        name = str(key.value)
        if first := entries.get(name):
            same = isinstance(node.value, str) and node.value == first.node.value
            message = f"The key {name} is given twice in one object, first at line {first.key.line}."
            advice = "Only the last one counts. Rename or remove one."
            place = self.place(key.line, key.column, name)
            self.slips.append(Finding("duplicate" if same else "overlap", message, place, (), (name,), advice))
        entries[name] = Entry(key, node)

    def too_deep(self, line: int = 0, column: int = 0) -> RulebookError:
        return mistake(f"This is nested deeper than the limit of {MOST_NESTING}.", self.place(line, column))

    def too_large(self) -> RulebookError:
        return mistake(f"This file holds more than the limit of {MOST_NODES:,} items.", Place(self.file))


def fields(node: Node | None) -> dict[str, Entry]:
    return node.value if node and isinstance(node.value, dict) else {}


def items(node: Node | None) -> list[Node]:
    return node.value if node and isinstance(node.value, list) else []


def get(node: Node | None, *names: str) -> Node | None:
    """The first of these fields that an object has, perhaps with a capital."""
    entries = fields(node)
    return next((entry.node for name in names if (entry := entries.get(name) or entries.get(name.title()))), None)


def words(node: Node | None, *names: str) -> str:
    """The first of these fields that is text and is not empty."""
    found = (get(node, name) for name in names)
    return next((each.value for each in found if each and isinstance(each.value, str) and each.value.strip()), "")


def scalars(node: Node, path: str = "") -> Iterator[tuple[str, Node]]:
    """Every scalar with its path, in order."""
    if isinstance(node.value, str):
        yield path, node
    for number, item in enumerate(items(node)):
        yield from scalars(item, f"{path}[{number}]")
    for name, entry in fields(node).items():
        yield from scalars(entry.node, f"{path}.{name}" if path else name)
