"""A TripleA game file as elements and attachments, with its variables and `foreach` written out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from math import prod

from ....model.findings import Finding, cite
from ....model.source import Place, mistake
from ....model.values import listing
from ...common.xml import scan
from ...sheets.cells import clean
from ..draft import Named
from .options import current_name

MOST_ELEMENTS = 1_000_000
MOST_TEXT = 50_000_000
_VARIABLE = re.compile(r"\$([^$:]+)\$")


@dataclass(slots=True)
class Element:
    """Tags and attribute names are in lower case, since the game reads them in any. Values are as written."""

    attributes: dict[str, str]
    place: Place
    children: list[tuple[str, "Element"]] = field(default_factory=list)
    text: str = ""

    def __getitem__(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def named(self, attribute: str) -> Named:
        return clean(self[attribute]), self.place

    def inner(self, tag: str) -> list["Element"]:
        return [child for each, child in self.children if each == tag]


@dataclass(frozen=True, slots=True)
class OptionTag:
    name: str  # as written
    value: str
    count: str
    place: Place

    @property
    def key(self) -> str:
        return option_key(self.name)

    @property
    def parts(self) -> list[str]:
        """The game reads the count as the first item of the value's list."""
        return (f"{self.count}:{self.value}" if self.count else self.value).split(":")

    @property
    def items(self) -> list[str]:
        return [item.strip() for item in self.parts if item.strip()]


@dataclass(frozen=True, eq=False)
class Attachment:
    name: str
    java_class: str  # without its package
    kind: str  # its class in lower case, without "attachment": "territory", "rules", "trigger" and so on
    holder: str
    holder_type: str
    written: Sequence[OptionTag]
    options: Mapping[str, Sequence[OptionTag]]  # by their keys
    place: Place

    def last(self, name: str) -> OptionTag | None:
        return self.options[name][-1] if name in self.options else None

    def value(self, name: str) -> str:
        return self.options[name][-1].value if name in self.options else ""

    def is_on(self, name: str) -> bool:
        return self.value(name).strip().lower() == "true"

    def number(self, name: str) -> int:
        return 1 if self.is_on(name) else whole(self.value(name).strip()) or 0

    @property
    def production(self) -> int:
        values = [option.value for option in self.written if option.key in ("production", "productiononly")]
        return whole(values[-1].strip()) or 0 if values else 0


def whole(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[+-]?\d{1,18}", text) else None


def respelt(name: str) -> str:
    return name.replace("ttatch", "ttach")


def refused(message: str, place: Place, *subjects: str, advice: str = "") -> Finding:
    return Finding("refused", f"{message} The game will not load this file.", place, subjects=subjects, advice=advice)


class GameFile:
    def __init__(self, text: str, file: str) -> None:
        self._elements = parse(text, file)
        self._options = self._characters = 0
        self._slips: dict[object, list[Finding]] = {}
        loops = (each for each in self.all("attachment") if each["foreach"])
        self._repeated = {id(each.place) for loop in loops for each in (loop, *loop.inner("option"))}
        self._variables: dict[str, list[str]] = {}
        for variable in self.all("variable"):
            self._variables[variable["name"]] = [
                item for each in variable.inner("element") for item in self._items(each)
            ]
        elements = self.all("attachment")
        self.written = [self._attachment(element, items) for element in elements for items in self._rounds(element)]
        self.attachments = self._in_force()
        self.properties = {each["name"]: each for each in self.all("property")}

    def all(self, tag: str) -> Sequence[Element]:
        return self._elements.get(tag, ())

    def of_kind(self, *kinds: str) -> list[Attachment]:
        return [attachment for attachment in self.attachments if attachment.kind in kinds]

    def setting(self, name: str) -> str:
        """A game property's value in lower case; empty if it has none."""
        return self.value_of(self.properties[name]) if name in self.properties else ""

    def value_of(self, setting: Element) -> str:
        return ("".join(each.text for each in setting.inner("value")) or setting["value"]).strip().lower()

    def triggers_change(self, *options: str) -> bool:
        """Whether play can change one of these options of some territory."""
        changes = (each for trigger in self.of_kind("trigger") for each in trigger.options.get("territoryproperty", ()))
        return any(option_key(change.parts[-1]) in options for change in changes)

    def report(self, finding: Finding, part: object = "") -> None:
        """`part` tells apart the slips of one element. In a `foreach`, those that share it are told as one."""
        spot = (finding.code, id(finding.place), part) if id(finding.place) in self._repeated else finding
        self._slips.setdefault(spot, []).append(finding)

    def findings(self) -> Iterator[Finding]:
        for first, *others in self._slips.values():
            if others and id(first.place) in self._repeated:
                rounds = f"{len(others)} more rounds" if len(others) > 1 else "one more round"
                subjects = tuple(dict.fromkeys(name for each in (first, *others) for name in each.subjects))
                rules = tuple(dict.fromkeys(name for each in (first, *others) for name in each.rules))
                message = f"{first.message} It is the same in {rounds} of this `foreach`."
                first = replace(first, message=message, subjects=subjects, rules=rules)
            yield first

    def _items(self, element: Element) -> list[str]:
        """An element stays whole, colons and all, unless it is nothing but another variable."""
        text = self._filled(element["name"], {}, element.place)
        nested = _VARIABLE.fullmatch(element["name"])
        return self._variables.get(nested[1], [text]) if nested else [text]

    def _in_force(self) -> list[Attachment]:
        """An attachment takes the place of an earlier one with its name and holder."""
        found: dict[tuple[str, str, str], Attachment] = {}
        for new in self.written:
            if old := found.pop((new.name, new.holder, new.holder_type), None):
                message = f"{new.holder} is given {new.name} twice, first at {cite(old.place, new.place)}."
                advice = "Only the last one counts. Merge them, or rename one."
                if old.place is new.place:
                    message = f"Several rounds of a `foreach` give {new.holder} {new.name}."
                    advice = "Only the last one counts. Put each variable of the `foreach` into the name."
                self.report(Finding("duplicate", message, new.place, subjects=(new.holder, new.name), advice=advice))
            found[new.name, new.holder, new.holder_type] = new
        return list(found.values())

    def _rounds(self, element: Element) -> Iterator[dict[str, str]]:
        """In `foreach`, variables joined by a colon move in step, and those joined by ^ are nested."""
        loops = []
        written = element["foreach"].split("^") if element["foreach"].strip() else []
        for loop in written:
            names = [name.strip("$ ") for name in loop.split(":")]
            if unknown := [name for name in names if name not in self._variables]:
                message = f"{unknown[0] or 'An empty name'} is not a variable of this game."
                self.report(Finding("unknown-name", message, element.place, subjects=(unknown[0],)))
                return
            if len({len(self._variables[name]) for name in names}) > 1:
                message = f"The variables {listing(names)} move in step, but differ in length."
                self.report(refused(message, element.place, *names), loop)
            elif loop != ":".join(f"${name}$" for name in names):
                self.report(
                    refused("A `foreach` takes each variable between dollar signs, and no spaces.", element.place), loop
                )
            columns = zip(*(self._variables[name] for name in names), strict=False)
            loops.append([dict(zip(names, items, strict=True)) for items in columns])
        if len(loops) > 2:
            self.report(refused("A `foreach` can have one ^ at most.", element.place), "^")
        self._options += prod(map(len, loops)) * max(1, len(element.children))
        if self._options > MOST_ELEMENTS:
            raise mistake(f"This makes more than {MOST_ELEMENTS:,} options, which is the limit.", element.place)
        for chosen in product(*loops):
            yield {name: item for items in reversed(chosen) for name, item in items.items()}

    def _attachment(self, element: Element, items: Mapping[str, str]) -> Attachment:
        written: list[OptionTag] = []
        options: dict[str, list[OptionTag]] = {}
        empty = [f"@{name}@" for name, item in items.items() if not item]
        for each in element.inner("option"):
            skipped = any(name in each["value"] or name in each["count"] for name in empty)
            if not skipped and {"name", "value"} <= each.attributes.keys():
                value, count = (self._filled(each[part], items, each.place) for part in ("value", "count"))
                written.append(option := OptionTag(each["name"], value, count, each.place))
                options.setdefault(option.key, []).append(option)
        name, holder = (self._filled(element[part], items, element.place) for part in ("name", "attachto"))
        java_class = respelt(element["javaclass"]).rpartition(".")[2]
        kind, holder_type = java_class.lower().removesuffix("attachment"), element["type"] or "unitType"
        return Attachment(respelt(name), java_class, kind, holder, holder_type, written, options, element.place)

    def _filled(self, text: str, items: Mapping[str, str], place: Place) -> str:
        def counted(words: str, times: int = 1) -> str:
            self._characters += (len(words) + 1) * times
            if self._characters > MOST_TEXT:
                raise mistake(f"Variables make more than {MOST_TEXT:,} characters of text, which is the limit.", place)
            return words

        def listed(found: re.Match[str]) -> str:
            return counted(":".join(self._variables[found[1]])) if found[1] in self._variables else found[0]

        for name, item in items.items():
            if times := text.count(f"@{name}@"):
                counted(item, times)
                text = counted(text).replace(f"@{name}@", item)
        return _VARIABLE.sub(listed, text) if "$" in text else text


@lru_cache(maxsize=1024)
def option_key(written: str) -> str:
    """One spelling, in lower case, for all the names that an option has had."""
    name = current_name(respelt(written)).lower()
    return "conditions" if name == "trigger" else name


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
        element = Element({respelt(name).lower(): value for name, value in attributes.items()}, place)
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
