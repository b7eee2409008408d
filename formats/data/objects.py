"""Objects as rows: a column for each key."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...model.findings import Finding
from .nodes import Node, Source, fields, items, scalars, words

Row = dict[str, Node]  # every node is text


def flattened(node: Node, prefix: str = "") -> Row:
    """An inner object gives columns such as `cost.gold`, and a list is one cell with commas."""
    row: Row = {}
    for name, (_, inner) in fields(node).items():
        if isinstance(inner.value, str):
            row[prefix + name] = inner
        elif isinstance(inner.value, dict):
            row |= flattened(inner, f"{prefix}{name}.")
        else:
            said = (" ".join(str(each.value) for _, each in scalars(item)) for item in inner.value)
            row[prefix + name] = (inner.value or [inner])[0]._replace(value=", ".join(filter(None, said)))
    return row


def are_objects(nodes: Sequence[Node]) -> bool:
    return sum(isinstance(node.value, dict) for node in nodes) * 2 > len(nodes)


def is_flat(node: Node) -> bool:
    """Whether it is text, or holds nothing but text."""
    return all(isinstance(each.value, str) for each in (*items(node), *(entry.node for entry in fields(node).values())))


def are_alike(nodes: Sequence[Node]) -> bool:
    """Whether the values of an object are the rows of one list, each under its name, rather than its parts."""
    if len(nodes) < 2 or not all(isinstance(node.value, dict) for node in nodes):
        return False
    plain = Counter(name for node in nodes for name, entry in fields(node).items() if is_flat(entry.node))
    return any(count > 1 and count * 3 >= len(nodes) * 2 for count in plain.values())


def inner_lists(nodes: Sequence[Node]) -> list[str]:
    """The keys under which these objects group lists of their own, as sets group their cards."""
    lengths: dict[str, list[int]] = {}
    for node in nodes:
        for name, (_, inner) in fields(node).items():
            if items(inner) and are_objects(items(inner)) and not name.startswith("_"):
                lengths.setdefault(name, []).append(len(items(inner)))
    return [name for name, sizes in lengths.items() if sum(sizes) >= len(sizes) * (2 if _are_labels(nodes) else 5)]


def _are_labels(nodes: Sequence[Node]) -> bool:
    return all(len(fields(node)) <= 3 for node in nodes)


def name_of(node: Node) -> str:
    return words(node, "name", "title", "id")


def stray_keys(rows: Sequence[Row], source: Source) -> Iterator[Finding]:
    """A key that one object has in place of a key that most others have, and that is a slip of the finger from it."""
    counts = Counter(name for row in rows for name in row)
    usual = [name for name, count in counts.items() if count > 1 and count * 2 >= len(rows)]
    for row in rows:
        for name in (name for name in row if counts[name] == 1 and len(name) > 3):
            from rapidfuzz.distance import OSA

            lacked = (each for each in usual if each not in row and each[-1].isalpha() and name[-1].isalpha())
            if meant := next((each for each in lacked if OSA.distance(each.lower(), name.lower()) <= 1), None):
                message = f"The key {name} is written once, and {meant} {counts[meant]} times."
                place = source.place(row[name].line, row[name].column)
                yield Finding("near-miss", message, place, subjects=(name, meant), advice=f"Did you mean {meant}?")
