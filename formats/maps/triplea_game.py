"""A TripleA game file as elements and attachments, with its variables and `foreach` written out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from ...model.findings import Finding, cite
from ...model.source import Place, mistake
from ..common.xml import scan
from ..sheets.cells import clean
from ..sheets.names import Remarks
from .draft import Named

MOST_ELEMENTS = 1_000_000
MOST_TEXT = 50_000_000
_VARIABLE = re.compile(r"\$([^$:]+)\$")
_ITEM = re.compile(r"@([^@:]+)@")
_OLD_NAMES = {"isimpassible": "isimpassable", "trigger": "conditions", "turns": "rounds"}


@dataclass(slots=True)
class Element:
    """Tags and attribute names are in lower case, since the game reads them in any."""

    attributes: dict[str, str]
    place: Place
    children: list[tuple[str, "Element"]] = field(default_factory=list)
    text: str = ""

    def __getitem__(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def named(self, attribute: str) -> Named:
        return self[attribute], self.place

    def inner(self, tag: str) -> list["Element"]:
        return [child for each, child in self.children if each == tag]


@dataclass(frozen=True, slots=True)
class OptionTag:
    name: str  # as written
    value: str
    count: str
    place: Place

    @property
    def items(self) -> list[str]:
        """The game reads the count as the first item of the value's list."""
        return [item.strip() for item in f"{self.count}:{self.value}".split(":") if item.strip()]


@dataclass(frozen=True, eq=False)
class Attachment:
    name: str
    kind: str  # its class in lower case, without "attachment": "territory", "rules", "trigger" and so on
    holder: str
    holder_type: str
    options: Mapping[str, Sequence[OptionTag]]  # by name in lower case
    place: Place

    def last(self, name: str) -> OptionTag | None:
        return self.options[name][-1] if name in self.options else None

    def value(self, name: str) -> str:
        return self.options[name][-1].value if name in self.options else ""

    def is_on(self, name: str) -> bool:
        return self.value(name).lower() == "true"

    def number(self, name: str) -> int:
        return 1 if self.is_on(name) else whole(self.value(name)) or 0


def whole(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[+-]?\d{1,18}", text) else None


def respelt(name: str) -> str:
    return name.replace("ttatch", "ttach")


class GameFile:
    def __init__(self, text: str, file: str, remarks: Remarks) -> None:
        self._file, self._remarks = file, remarks
        self._elements = parse(text, file)
        self._options = self._characters = 0
        self._variables: dict[str, list[str]] = {}
        for variable in self.all("variable"):
            items = (self._filled(each["name"], {}, each.place) for each in variable.inner("element"))
            self._variables[variable["name"]] = [part for item in items for part in item.split(":")]
        self.attachments = self._in_force()
        self.properties = {each["name"]: each for each in self.all("property")}

    def all(self, tag: str) -> Sequence[Element]:
        return self._elements.get(tag, ())

    def of_kind(self, *kinds: str) -> list[Attachment]:
        return [attachment for attachment in self.attachments if attachment.kind in kinds]

    def setting(self, name: str) -> str:
        """A game property's value in lower case; empty if it has none."""
        if (found := self.properties.get(name)) is None:
            return ""
        return (found["value"] or "".join(each.text for each in found.inner("value"))).strip().lower()

    def triggers_change(self, option: str) -> bool:
        """Whether play can change this option of some territory."""
        changes = (each for trigger in self.of_kind("trigger") for each in trigger.options.get("territoryproperty", ()))
        return any(option_name(change.value.rpartition(":")[2]) == option for change in changes)

    def _in_force(self) -> list[Attachment]:
        """An attachment takes the place of an earlier one with its name and holder."""
        found: dict[tuple[str, str, str], Attachment] = {}
        for element in self.all("attachment"):
            for items in self._rounds(element):
                new = self._attachment(element, items)
                if old := found.pop((new.name, new.holder, new.holder_type), None):
                    message = f"{new.holder} is given {new.name} twice, first at {cite(old.place, new.place)}."
                    advice = "Only the last one counts. Merge them, or rename one."
                    finding = Finding("duplicate", message, new.place, subjects=(new.holder, new.name), advice=advice)
                    self._remarks[finding] = None
                found[new.name, new.holder, new.holder_type] = new
        return list(found.values())

    def _rounds(self, element: Element) -> Iterator[dict[str, str]]:
        """In `foreach`, variables joined by a colon move in step, and those joined by ^ are nested."""
        loops = []
        for loop in filter(None, element["foreach"].split("^")):
            names = [name.strip("$ ") for name in loop.split(":")]
            if unknown := [name for name in names if name not in self._variables]:
                message = f"{unknown[0]} is not a variable of this game."
                self._remarks[Finding("unknown-name", message, element.place, subjects=(unknown[0],))] = None
                return
            if len({len(self._variables[name]) for name in names}) > 1:
                raise mistake("The variables of this `foreach` differ in length.", element.place)
            columns = zip(*(self._variables[name] for name in names), strict=True)
            loops.append([dict(zip(names, items, strict=True)) for items in columns])
        self._options += prod(map(len, loops)) * max(1, len(element.children))
        if self._options > MOST_ELEMENTS:
            raise mistake(f"This makes more than {MOST_ELEMENTS:,} options, which is the limit.", element.place)
        for chosen in product(*loops):
            yield {name: item for items in chosen for name, item in items.items()}

    def _attachment(self, element: Element, items: Mapping[str, str]) -> Attachment:
        options: dict[str, list[OptionTag]] = {}
        for each in element.inner("option"):
            if all(items.get(name) != "" for name in _ITEM.findall(f"{each['value']}:{each['count']}")):
                value, count = (self._filled(each[part], items, each.place) for part in ("value", "count"))
                options.setdefault(option_name(each["name"]), []).append(
                    OptionTag(each["name"], value, count, each.place)
                )
        name, holder = (self._filled(element[part], items, element.place) for part in ("name", "attachto"))
        kind = respelt(element["javaclass"]).rpartition(".")[2].lower().removesuffix("attachment")
        return Attachment(respelt(name), kind, holder, element["type"].lower() or "unittype", options, element.place)

    def _filled(self, text: str, items: Mapping[str, str], place: Place) -> str:
        def counted(words: str) -> str:
            self._characters += len(words)
            if self._characters > MOST_TEXT:
                raise mistake(f"Variables make more than {MOST_TEXT:,} characters of text, which is the limit.", place)
            return words

        def listed(found: re.Match[str]) -> str:
            return counted(":".join(self._variables[found[1]])) if found[1] in self._variables else found[0]

        text = _ITEM.sub(lambda found: counted(items.get(found[1], found[0])), counted(text)) if items else text
        return _VARIABLE.sub(listed, text)


def option_name(written: str) -> str:
    return _OLD_NAMES.get(name := respelt(written).lower(), name)


def parse(text: str, file: str) -> dict[str, list[Element]]:
    """Every element, by tag."""
    lines = text.split("\n")
    if text.count("<") - text.count("</") > MOST_ELEMENTS:
        raise mistake(f"This file has more than {MOST_ELEMENTS:,} elements, which is the limit.", Place(file))
    elements: dict[str, list[Element]] = {}
    stack: list[tuple[str, Element]] = []
    texts: list[list[str]] = []

    def opened(written: str, attributes: dict[str, str], line: int) -> None:
        tag = respelt(written).lower()
        if not stack and tag != "game":
            raise mistake(f"This XML is not a TripleA game: it starts with <{written}>, not <game>.", Place(file, line))
        source = lines[line - 1] if line <= len(lines) and len(lines[line - 1]) < 10_000 else ""
        place = Place(file, line, source.find(f"<{written}") + 1, source=source)
        element = Element({respelt(name).lower(): clean(value) for name, value in attributes.items()}, place)
        elements.setdefault(tag, []).append(element)
        if stack:
            stack[-1][1].children.append((tag, element))
        stack.append((tag, element))
        texts.append([])

    def closed(_: str) -> None:
        stack.pop()[1].text = clean("".join(texts.pop()))

    def collect(words: str) -> None:
        texts[-1].append(words)

    # Empty lines above the declaration are moved below it, where XML allows them.
    scan(re.sub(r"\A(\s+)(<\?xml[^>]*>)", r"\2\1", text), file, opened, closed, collect)
    return elements
