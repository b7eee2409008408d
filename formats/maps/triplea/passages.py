"""Every element of a TripleA game file as it is written, whatever its tag, for `diff` to compare."""

from collections.abc import Iterator

from ....model.source import Passage
from .game import Element, parse

# The attributes that say which element is meant. They only pair the elements of two versions for showing.
_NAMING = ("name", "attachto", "unittype", "territory", "owner", "player", "player1", "player2", "resource")
_ON_THE_BOARD = {"territory": {"name", "water"}, "connection": {"t1", "t2"}}


def element_passages(text: str, file: str) -> Iterator[Passage]:
    return _passages("game", parse(text, file)["game"][0], "<game>", ())


def _passages(tag: str, element: Element, section: str, outer: tuple[str, ...]) -> Iterator[Passage]:
    """An element is named after those that it lies in. One that only wraps others, as a list does, is their section."""
    fields = {name: value for name, value in element.attributes.items() if name not in _NAMING}
    fields |= {"(text)": element.text} if element.text else {}
    path = (*outer, " ".join([tag, *filter(None, map(element.__getitem__, _NAMING))]))
    if element.children and not (element.attributes or element.text or outer):
        section, path = f"<{tag}>", ()
    elif element.text or not (element.attributes and element.attributes.keys() <= _ON_THE_BOARD.get(tag, set())):
        yield Passage(section, ", ".join(path), fields, element.place, ordered=True)
    for inner, child in element.children:
        yield from _passages(inner, child, section, path if tag != "game" else ())
