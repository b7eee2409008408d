"""Whether a YAML file is data, or a rulebook, perhaps one with mistakes in it."""

from pathlib import Path

from ..model.source import RulebookError
from .common.encodings import decode
from .common.files import label
from .common.spelling import slips_between
from .data.nodes import Node, fields, items
from .data.read import read_nodes
from .data.tables import tables_in
from .rulebook.schema import SECTION_NAMES

# Sections that data has no use for, and keys that only the entries of a rulebook have.
_OWN = ("claims", "choices", "define", "scenes", "readings", "procedures", "known")
_ENTRY_KEYS = ("do", "require", "always", "never", "possible", "expect", "overrides", "when")


def is_data(data: bytes, path: Path) -> bool:
    """In doubt it is a rulebook, whose errors say what one should hold."""
    try:
        root, _ = read_nodes(decode(data, label(path)), label(path))
    except RulebookError:
        return False
    sections = {name: section for name in fields(root) if (section := _section(name))}
    for name, section in sections.items():
        node = fields(root)[name].node
        versioned = section == "format" and isinstance(node.value, str) and not node.value.isalpha()
        if versioned or section == "extends" or (section in _OWN and fields(node)) or _has_entries(node):
            return False
    if any("format" in fields(each) and len(fields(each)) < 3 for each in items(root)[:1]):
        return False  # a stray `---`, or dashes before its sections
    # A rulebook's sections are objects too, and a mistyped one is no reason to take the rest for data.
    return any(
        not (table.plain and (sections or len(table.rows[0]) < 2))
        and not (table.keyed and (table.path[0] in sections if table.path else sections))
        for table in tables_in(root)
    )


def _section(name: str) -> str | None:
    near = (each for each in SECTION_NAMES if len(each) > 4 and slips_between(name.lower(), each) <= 1)
    return name.lower() if name.lower() in SECTION_NAMES else next(near, None)


def _has_entries(node: Node) -> bool:
    entries = [*items(node), *(entry.node for entry in fields(node).values())]
    return any(key in fields(entry) for entry in entries for key in _ENTRY_KEYS)
