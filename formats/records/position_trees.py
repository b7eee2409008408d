"""A position in YAML, JSON or TOML: each name with its value, nested under its keys."""

from collections.abc import Iterator
from pathlib import Path

from ..common.encodings import decode
from ..common.fields import Mistakes, pairs, text
from ..common.files import YAML_SUFFIXES, label, read_bytes
from ..common.tree import Document, Items, Pairs, Text, Tree
from ..common.yaml_reader import read_yaml
from ..data.nodes import Node
from ..data.read import read_nodes
from .position_words import Statement, Vocabulary, Word


def read_tree(path: Path, mistakes: Mistakes) -> Tree:
    if path.suffix.lower() in YAML_SUFFIXES:
        return read_yaml(path, mistakes)
    root, source = read_nodes(decode(read_bytes(path), label(path)), label(path))
    for slip in source.slips:
        mistakes.add(slip.message, slip.place, "Take one out.")
    return _as_tree(root, Document(source.file, source.lines, path.parent))


def _as_tree(node: Node, document: Document) -> Tree:
    def as_text(node: Node) -> Text:
        return Text(str(node.value), document.place(node.line, node.column, str(node.value)), document)

    place = document.place(node.line, node.column)
    if isinstance(node.value, dict):
        return Pairs(tuple((as_text(key), _as_tree(inner, document)) for key, inner in node.value.values()), place)
    if isinstance(node.value, list):
        return Items(tuple(_as_tree(item, document) for item in node.value), place)
    return as_text(node)


def tree_statements(top: Pairs, names: Vocabulary, mistakes: Mistakes) -> Iterator[Statement]:
    for key, tree in top:
        with mistakes.noted():
            yield from _entry(Word.of(key), tree, names)


def _entry(name: Word, tree: Tree, names: Vocabulary) -> Iterator[Statement]:
    variable = names.variable(name)
    if isinstance(tree, Pairs) and not variable and names.find(name) == "readings":
        yield from (each for key, option in tree for each in _nested(Word.of(key), (), option, names))
    elif isinstance(tree, Pairs) and names.is_set(name) and not (variable and variable.keys):
        for key, row in tree:
            for column, value in pairs(row, f"The entry for {key.value}"):
                yield from _nested(Word.of(column), (Word.of(key),), value, names)
    else:
        yield from _nested(name, (), tree, names)


def _nested(name: Word, keys: tuple[Word, ...], tree: Tree, names: Vocabulary) -> Iterator[Statement]:
    if isinstance(tree, Text):
        yield Statement.of(name, keys, [Word.of(tree)])
    elif isinstance(tree, Items):
        yield Statement.of(name, keys, [Word.of(text(item, "Each item here")) for item in tree.items], listed=True)
    elif not tree.pairs and (variable := names.variable(name.split()[0])) and variable.pile:
        yield Statement.of(name, keys, (), listed=True)  # it counts no copies of any card
    else:
        yield Statement.of(name, (), ())
        for key, inner in tree:
            yield from _nested(name, (*keys, Word.of(key)), inner, names)
