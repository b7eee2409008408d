"""Objects as rows: a column for each key."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from ...model.findings import Finding
from ..common.spelling import near_miss, slips_between
from .nodes import Entry, Node, Source, fields, items, scalars, words

Row = dict[str, Node]  # every node is text
_MOST_SPARSE_COLUMNS = 50


def flattened(node: Node, prefix: str = "", whole: Container[str] = ()) -> Row:
    """An inner object gives columns such as `cost.gold`. A list, or an object in `whole`, is one cell with commas."""
    row: Row = {}
    for name, (_, inner) in fields(node).items():
        if isinstance(inner.value, str):
            row[prefix + name] = inner
        elif isinstance(inner.value, dict) and prefix + name in whole:
            said = (f"{key}: {each.value}" for key, each in flattened(inner).items())
            row[prefix + name] = inner._replace(value=", ".join(said))
        elif isinstance(inner.value, dict):
            row |= flattened(inner, f"{prefix}{name}.", whole)
        else:
            said = (" ".join(str(each.value) for _, each in scalars(item)) for item in inner.value)
            row[prefix + name] = (inner.value or [inner])[0]._replace(value=", ".join(filter(None, said)))
    return row


def open_ended(nodes: Sequence[Node], prefix: str = "") -> set[str]:
    """The inner objects whose keys are data, such as the cards in a pack: there are many, and each has few of them."""
    inners: dict[str, list[Node]] = {}
    for node in nodes:
        for name, (_, inner) in fields(node).items():
            if isinstance(inner.value, dict):
                inners.setdefault(prefix + name, []).append(inner)
    found = set()
    for name, objects in inners.items():
        keys = Counter(key for each in objects for key in fields(each))
        sparse = len(keys) > _MOST_SPARSE_COLUMNS and keys.total() * 4 < len(keys) * len(objects)
        found |= {name} if sparse else open_ended(objects, f"{name}.")
    return found


def named_items(nodes: Sequence[Node]) -> list[Entry]:
    """The entries of a list in which each item is written under its own name, as in `- Archer: {cost: 2}`."""
    if len(nodes) < 2 or any(len(fields(node)) != 1 for node in nodes):
        return []
    names = {name for node in nodes for name in fields(node)}
    return [entry for node in nodes for entry in fields(node).values()] if len(names) * 2 > len(nodes) else []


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
            lacked = (each for each in usual if each not in row and each[-1].isalpha() and name[-1].isalpha())
            if meant := next((each for each in lacked if slips_between(each.lower(), name.lower()) <= 1), None):
                message = f"The key {name} is written once, and {meant} {counts[meant]} times."
                yield near_miss(message, source.place(row[name].line, row[name].column), name, meant)
