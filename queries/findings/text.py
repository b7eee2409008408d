"""Findings that need no search: values that the text leaves out, and things that it says twice."""

from collections.abc import Iterator, Mapping
from dataclasses import fields

from ...model import expressions as e
from ...model.findings import Finding
from ...model.rulebook import Rulebook
from ...model.rules import Entry
from ...model.statements import Procedure
from ...model.traversal import names_in
from ...model.values import show


def missing(rulebook: Rulebook) -> Iterator[Finding]:
    for name, reading in rulebook.readings.items():
        if reading.missing:
            message = f"The rules give no value for {name}; {show(reading.chosen)} stands in. {reading.text}".rstrip()
            advice = "Decide on the value, and write it into the rules."
            yield Finding("missing", message, reading.variable.place, (), (name,), advice)


def duplicates(rulebook: Rulebook) -> Iterator[Finding]:
    shapes = _Shapes()
    sections: Mapping[str, Mapping[str, Entry]] = {
        "Rule": rulebook.rules,
        "The action": rulebook.actions,
        "The trigger": rulebook.triggers,
    }
    for kind, entries in sections.items():
        first: dict[object, Entry] = {}
        for entry in entries.values():
            twin = first.setdefault(shapes.of(entry), entry)
            if twin is not entry:
                subjects = names_in(entry) + tuple(each.outcome for each in getattr(entry, "settings", ()))
                message = f"{kind} {entry.id} says just what {twin.id} says."
                advice = "Take one out, unless one was meant to cover another case."
                yield Finding(
                    "duplicate", message, entry.place, (twin.id, entry.id), tuple(dict.fromkeys(subjects)), advice
                )


class _Shapes:
    """Numbers nodes so that two which differ only in their place, wording or the order of `and` get the same."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}

    def of(self, item: object) -> object:
        match item:
            case e.Definition() | Procedure() if item.name:
                return item.name
            case e.Logic():
                shape: object = (item.op, frozenset(map(self.of, item.parts)))
            case e.Compare(op="==" | "!="):
                shape = (item.op, frozenset((self.of(item.left), self.of(item.right))))
            case e.Node():
                shape = (type(item), *(self.of(getattr(item, each.name)) for each in fields(item) if not each.kw_only))
            case tuple():
                return tuple(map(self.of, item))
            case dict():
                return tuple(item.items())
            case _:
                return type(item), item
        return self._numbers.setdefault(shape, len(self._numbers))
