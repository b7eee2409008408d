"""The lists and roll tables in a tree of nodes, wherever they lie."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .nodes import Node, fields, get, items, words
from .objects import Row, are_alike, are_objects, flattened, inner_lists, name_of, named_items, open_ended
from .roll_tables import roll_rows

Path = tuple[str, ...]
_WRAPPERS = ("contents", "collections", "rows", "results", "table", "entries")  # keys that name nothing
_NUMBER = re.compile(r"[+-]?[\d./]+")
_ROLLS = re.compile(r"\d+( ?(-|–|\.\.) ?\d+|\+)?")


class Found(NamedTuple):
    path: Path
    rows: Sequence[Row]
    title: str = ""
    keyed: bool = False  # made of an object's entries, not of a list
    plain: bool = False  # made of lists or lone values, not of objects
    headed: bool = True  # false if its rows are lists, of which the first may be a header


def tables_in(root: Node) -> list[Found]:
    rolled: dict[int, bool] = {}
    found = [*_roll_tables(root, (), None, "", _has_oracles(root), rolled), *_lists(root, (), rolled)]
    return sorted(found, key=lambda each: next((node[1:] for row in each.rows for node in row.values()), (0, 0)))


def _has_oracles(node: Node) -> bool:
    return not fields(node).keys().isdisjoint(("oracles", "oracle_type", "datasworn_version"))


def _roll_tables(
    node: Node, path: Path, owner: Node | None, key: str, oracles: bool, rolled: dict[int, bool]
) -> list[Found]:
    """Adds to `rolled` each roll table as true, and each list or object that holds one as false."""
    found = []
    if are_objects(items(node)) and (rows := roll_rows(items(node), owner, key, oracles)):
        found.append(Found(path or (name_of(owner),) if owner else path, rows, words(owner, "name", "title")))
        rolled[id(node.value)] = True
    for number, item in enumerate(items(node), 1):
        if not isinstance(item.value, str):
            found += _roll_tables(item, (*path, name_of(item) or str(number)), None, "", oracles, rolled)
    for name, (_, inner) in fields(node).items():
        if not isinstance(inner.value, str):
            within = path if name.lower() in _WRAPPERS else (*path, name)
            found += _roll_tables(inner, within, node, name, oracles or _has_oracles(node), rolled)
    if found:
        rolled.setdefault(id(node.value), False)
    return found


def _lists(node: Node, path: Path, rolled: dict[int, bool]) -> Iterator[Found]:
    entries, listed = fields(node), items(node)
    values = listed or [entry.node for entry in entries.values()]
    if id(node.value) in rolled and (rolled[id(node.value)] or "datasworn_version" in entries):
        return  # the rest of a file of oracles is rules text
    if sum(id(each.value) in rolled for each in values) * 2 > len(values) and (listed or are_alike(values)):
        return  # a mere index of roll tables
    named = named_items(listed) or list(entries.values())
    values = [entry.node for entry in named]
    if are_objects(listed) and not named:
        if len(listed) > 1 or len(path) < 2:
            yield from _objects(listed, [{} for _ in listed], path, rolled)
    elif are_alike(values):
        free = (name for name in ("name", "id", "key", "(key)") if not any(name in fields(each) for each in values))
        heading = next(free, "")
        first, *inner = _objects(values, [{heading: entry.key} for entry in named], path, rolled)
        yield from (first._replace(keyed=True), *inner)
    elif listed and named:
        if all(map(_is_number, values)):
            yield Found(path, [{"name": key, path[-1] if path else "value": value} for key, value in named], plain=True)
    elif len(path) < 2 and (plain := _plain(node, path)):
        yield plain._replace(keyed=not listed, plain=True)
    else:
        for name, (_, inner_node) in entries.items():
            if not isinstance(inner_node.value, str) and not name.startswith("_"):
                yield from _lists(inner_node, (*path, name), rolled)


def _objects(nodes: Sequence[Node], leads: Sequence[Row], path: Path, rolled: dict[int, bool]) -> Iterator[Found]:
    """`leads` holds the cells that come before each object's own. What is no object stands for a bare name."""
    groups = inner_lists(nodes)
    owns = (
        [node._replace(value={n: e for n, e in fields(node).items() if n not in groups}) for node in nodes]
        if groups
        else nodes
    )
    whole = open_ended(owns)
    rows = [lead | flattened(own, whole=whole) for lead, own in zip(leads, owns, strict=True)]
    first = next((name for own in owns for name in flattened(own, whole=whole)), "name")
    for row, node in zip(rows, nodes, strict=True):
        if isinstance(node.value, str) and node.value:
            row[first] = node
    yield Found(path, rows)
    for group in groups:
        if any(rolled.get(id(each.value)) for node in nodes if (each := get(node, group))):
            continue
        members, labels = list[Node](), list[Row]()
        for number, (node, lead) in enumerate(zip(nodes, leads, strict=True), 1):
            label = name_of(node) or next((each.value for each in lead.values()), str(number))
            for member in items(get(node, group)):
                members.append(member)
                labels.append({f"in {path[-1]}" if path else "group": member._replace(value=label)})
        yield from _objects(members, labels, (*path, group), rolled)


def _is_number(node: Node) -> bool:
    return isinstance(node.value, str) and bool(_NUMBER.fullmatch(node.value))


def _plain(node: Node, path: Path) -> Found | None:
    """A list of names or of rows; or an object of numbers by name, neighbours by space, or results by roll."""
    name, listed, entries = path[-1] if path else "value", items(node), fields(node)
    if len(listed) > 1 and all(isinstance(each.value, str) for each in listed):
        return Found(path, [{name: each} for each in listed])
    if len(listed) > 1 and all(items(row) and all(isinstance(c.value, str) for c in items(row)) for row in listed):
        return Found(path, [{str(n): cell for n, cell in enumerate(items(row))} for row in listed], headed=False)
    values = [entry.node for entry in entries.values()]
    if len(values) < 2 or any(
        fields(each) or any(not isinstance(n.value, str) for n in items(each)) for each in values
    ):
        return None
    ends = [end.value for each in values for end in items(each)]
    loops = sum(any(end.value == key for end in items(entry.node)) for key, entry in entries.items())
    if all(_ROLLS.fullmatch(key) for key in entries) and not ends:
        headings = ("Roll" if any(not key.isdecimal() for key in entries) else "key", name)
    elif ends and sum(end in entries for end in ends) * 2 > len(ends) and loops * 2 <= len(entries):
        headings = ("space", "neighbours")
    elif all(map(_is_number, values)):
        headings = ("name", name)
    else:
        return None
    cells = flattened(node)
    return Found(path, [{headings[0]: entry.key, headings[1]: cells[key]} for key, entry in entries.items()])
