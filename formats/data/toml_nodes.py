"""TOML as nodes. The standard parser keeps no positions, so it also reads a twin in which each value is its offset."""

import re
import tomllib
from typing import Any

from ...model.source import mistake
from .nodes import MOST_NESTING, MOST_NODES, Entry, Node, Source

_TOKEN = re.compile(
    r"""\#.*|"{3}(?:[^\\]|\\.|\\\n)*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|[][{}=,]"""
    r"""|\d{4}-\d\d-\d\d\ \d[^][{}=,\s\#]*|[^][{}=,\s\#"']+"""
)


def toml_documents(source: Source) -> list[Node]:
    if sum(map(source.text.count, "=,")) * 2 > MOST_NODES:
        raise source.too_large()
    try:
        values = tomllib.loads(source.text, parse_float=lambda written: written.replace("_", ""))
        return [_node(values, tomllib.loads(_twin(source.text)), source, 1)]
    except RecursionError:
        raise source.too_deep() from None
    except ValueError as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error), re.DOTALL)
        place = source.place(int(found[2]), int(found[3])) if found else source.place(len(source.lines), 1)
        raise mistake(f"This is not valid TOML: {found[1] if found else error}.", place) from None


def _twin(text: str) -> str:
    within: list[str] = []  # the brackets of the lists and inline tables that are open
    is_value = False

    def replaced(found: re.Match[str]) -> str:
        nonlocal is_value
        token = found[0]
        if token[0] == "#":
            return ""
        if token == "=":
            is_value = True
        elif token in ("[", "{") and is_value:
            within.append(token)
            is_value = token == "["
        elif token in ("]", "}", ",") and within:
            if token != ",":
                within.pop()
            is_value = within[-1:] == ["["]
        elif is_value:
            is_value = within[-1:] == ["["]
            return str(found.start() + (token[0] in "\"'"))
        return token

    return _TOKEN.sub(replaced, text)


def _node(value: Any, twin: Any, source: Source, depth: int) -> Node:
    """A list or a table stands where its first value does."""
    if depth > MOST_NESTING:
        raise source.too_deep()
    if not isinstance(value, dict | list):
        return Node(str(value).lower() if isinstance(value, bool) else str(value), *source.at(twin))
    names = value if isinstance(value, dict) else range(len(value))
    inner = [_node(value[name], twin[name], source, depth + 1) for name in names]
    line, column = next(((each.line, each.column) for each in inner if each.line), (0, 0))
    if isinstance(value, list):
        return Node(inner, line, column)
    pairs = zip(value, inner, strict=True)
    return Node({name: Entry(Node(name, each.line, 1), each) for name, each in pairs}, line, column)
