"""The two unrelated formats that are both called `.map`: Domination's and Conquest's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...model.findings import Finding, cite
from ...model.source import Passage, Place, did_you_mean, mistake
from ...model.values import Key, Value
from ..sheets.cells import check_cell_count, clean
from ..sheets.names import Spellings
from .draft import MapDraft, Named

_SECTION = re.compile(r"\[ ?([a-z]+) ?\]", re.IGNORECASE)
_HEADS = "[]"  # stands for a section that holds the lines that open the others
_WHOLE = r"[+-]?\d{1,9}"


@dataclass(frozen=True)
class _Line:
    text: str
    place: Place

    @cached_property
    def _columns(self) -> dict[str, int]:
        """Where each field last starts, so that a name is not found inside a longer one."""
        field = r"[^,\s][^,]*" if "," in self.text else r"\S+"
        return {found[0].rstrip(): found.start() + 1 for found in re.finditer(field, self.place.source)}

    def named(self, name: str) -> Named:
        column = self._columns.get(name) or self.place.source.find(name) + 1
        return name, Place(self.place.file, self.place.line, column, name, source=self.place.source)

    def parts(self, form: str, wanted: str) -> tuple[str, ...]:
        found = re.fullmatch(form, self.text) if len(self.text) < 2000 else None
        if found is None:
            raise mistake(f"This line should hold {wanted}.", self.place)
        return found.groups("")


@dataclass(frozen=True)
class _Country:
    name: Named
    continent: str | None
    position: Sequence[str]  # x and y, where the file gives them


def is_continent_map(text: str) -> bool:
    return bool(re.search(r"^[^\S\n]*\[ ?(countries|territories|continents) ?\][^\S\n]*$", text, re.I | re.M))


def read_continent_map(text: str, draft: MapDraft) -> None:
    sections = _sections(text, draft.file)
    if "territories" in sections:
        _read_conquest(sections, draft)
        draft.says("It is a Conquest map.", checks=("continents",))
    elif "countries" in sections:
        _read_domination(sections, draft)
        draft.says("It is a Domination map.", checks=("continents", "what the game refuses"))
    else:
        raise mistake("This map has neither [countries] nor [Territories].", Place(draft.file))


def line_passages(text: str, file: str, positions: Mapping[Value, tuple[int, int]]) -> Iterator[Passage]:
    """All but the spaces, the borders and the bonuses."""
    for section, lines in _sections(text, file).items():
        for line in lines:
            if section == "continents":
                if found := re.fullmatch(rf"(.+?) {_WHOLE} ([^=]*)", line.text):
                    yield Passage("continent", found[1], {"after its bonus": found[2]}, line.place)
            elif section not in ("countries", "territories", "borders", _HEADS):
                yield Passage(f"[{section}]" if section else "text", line.text, {}, line.place)
    for space, (x, y) in positions.items():
        yield Passage("position of", str(space), {"x": str(x), "y": str(y)}, Place(file))


def _sections(text: str, file: str) -> dict[str, list[_Line]]:
    check_cell_count(sum(map(text.count, "\n, ")), file)
    sections: dict[str, list[_Line]] = {"continents": [], "borders": [], _HEADS: []}
    lines = sections[""] = []
    for number, source in enumerate(text.split("\n"), 1):
        line = clean(source)
        if found := _SECTION.fullmatch(line):
            lines = sections.setdefault(found[1].lower(), [])
            sections[_HEADS].append(_Line(line, Place(file, number, 1, line, source=source)))
        elif line and not line.startswith(";"):
            lines.append(_Line(line, Place(file, number, 1, line, source=source)))
    return sections


def _bonuses(lines: Sequence[_Line], form: str, example: str) -> list[tuple[Named, int]]:
    parts = [line.parts(form, f"a continent and its bonus, as in {example}") for line in lines]
    return [(line.named(name), int(bonus)) for line, (name, bonus) in zip(lines, parts, strict=True)]


def _read_conquest(sections: dict[str, list[_Line]], draft: MapDraft) -> None:
    bonuses = _bonuses(sections["continents"], rf"(.*\S) ?= ?({_WHOLE})", "Asia=7")
    continents = Spellings((name for (name, _), _ in bonuses), "a continent of this map")
    countries, neighbours = [], []
    for line in sections["territories"]:
        name, *rest = (field.strip() for field in line.text.split(","))
        placed = all(re.fullmatch(rf"{_WHOLE}(\.\d*)?", field) for field in rest[:2])
        position = [field.partition(".")[0] for field in rest[:2]] if placed else []
        if not name or not any(rest[len(position) : len(position) + 1]):
            raise mistake("This line should hold a name, x, y, a continent and the neighbours.", line.place)
        continent, *others = rest[len(position) :]
        countries.append(_Country(line.named(name), continents.read(*line.named(continent), draft.remarks), position))
        neighbours += [(countries[-1].name, line.named(other)) for other in others if other]
    _describe(countries, bonuses, draft)
    for start, end in neighbours:
        draft.join(start, end, both_ways=False)


def _read_domination(sections: dict[str, list[_Line]], draft: MapDraft) -> None:
    bonuses = _bonuses(sections["continents"], rf"(.+?) ({_WHOLE})(?: .*)?", "Asia 7")
    continents = {str(number): name for number, ((name, _), _) in enumerate(bonuses, 1)}
    countries, names = [], dict[str, Named]()
    for line in sections["countries"]:
        form = rf"0*(\d+) (.+?) 0*(\d+)(?: ({_WHOLE}) ({_WHOLE}))?"
        id, name, continent, *position = line.parts(form, "a number, a name, a continent's number, x and y")
        if continent not in continents:
            draft.remark(_unknown_number("continent", line.named(continent)))
        countries.append(_Country(line.named(name), continents.get(continent), list(filter(None, position))))
        if (first := names.setdefault(id, countries[-1].name))[0] != name:
            message = f"The number {id} is given to both {first[0]} and {name}."
            draft.remark(Finding("conflict", message, line.place, subjects=(first[0], name), advice="Renumber one."))
    draft.remark(*_domination_refusals(sections))
    _describe(countries, bonuses, draft)
    for line in sections["borders"]:
        if not re.fullmatch(r"[\d ]+", line.text):
            raise mistake("This line should hold a country's number, and then its neighbours' numbers.", line.place)
        ids = [line.named(id) for id in line.text.split()]
        draft.remark(*(_unknown_number("country", each) for each in ids if each[0].lstrip("0") not in names))
        start, *ends = ((names[id.lstrip("0")][0], place) if id.lstrip("0") in names else None for id, place in ids)
        for end in ends:
            if start and end:
                draft.join(start, end, both_ways=False)


def _domination_refusals(sections: dict[str, list[_Line]]) -> Iterator[Finding]:
    """What can be read, though the game's own `loadMap` will not have it. Lines with one slip are one finding."""
    fields = {
        "continents": (3, "a name, a bonus and a colour"),
        "countries": (5, "a number, a name, a continent, x and y"),
    }
    for section, (count, wanted) in fields.items():
        if odd := [line for line in sections[section] if len(line.text.split()) != count]:
            advice = "Write _ for a space in a name." if len(odd[0].text.split()) > count else ""
            yield _refused(f"A line under [{section}] should hold just {wanted}.", odd, advice)
    files = sections.get("files", ())
    if odd := [line for line in files if not line.text.startswith(("pic ", "map ", "crd ", "prv "))]:
        yield _refused("A line under [files] should begin with pic, map, crd or prv.", odd)
    known = ("files", "continents", "countries", "borders")
    if odd := [line for line in sections[_HEADS] if line.text[1:-1] not in known]:
        yield _refused(f"{odd[0].text} is not a section.", odd, did_you_mean(odd[0].text[1:-1], known))
    for above, below in (("continents", "countries"), ("countries", "borders")):
        if sections[above] and sections[below] and sections[below][0].place.line < sections[above][0].place.line:
            yield _refused(f"[{below}] comes before [{above}].", sections[below][:1], "Swap them.")
    seen, last = set[str](), "0"
    for position, line in enumerate(sections["countries"], 1):
        number = line.text.split()[0].lstrip("0") or "0"
        if number not in (str(position), str(int(last[:18]) + 1)) and number not in seen:  # a repeat is a `conflict`
            message = f"The countries are not numbered in order: {number} stands where {position} should."
            yield _refused(message, [line], "Number them 1, 2, 3 and so on, and the borders to match.")
        seen.add(last := number)


def _refused(message: str, lines: Sequence[_Line], advice: str = "") -> Finding:
    more = f" It is the same on {len(lines) - 1} more." if len(lines) > 1 else ""
    message = f"{message}{more} Domination will not load this map."
    return Finding("refused", message, lines[0].place, subjects=(lines[0].text.split()[0],), advice=advice)


def _unknown_number(what: str, number: Named) -> Finding:
    return Finding("unknown-name", f"No {what} has the number {number[0]}.", number[1], subjects=(number[0],))


def _describe(countries: Sequence[_Country], bonuses: Sequence[tuple[Named, int]], draft: MapDraft) -> None:
    draft.define([country.name for country in countries])
    homes: list[tuple[Key, Value]] = []
    for country in countries:
        if (space := draft.find(country.name[0])) is not None:
            if len(country.position) == 2:
                draft.positions[space] = (int(country.position[0]), int(country.position[1]))
            if country.continent:
                homes.append(((space,), country.continent))
    if bonuses:
        continents = draft.add_set("Continent", (name for (name, _), _ in bonuses))
        draft.add_table("continent", (draft.spaces,), homes, continents)
        draft.add_table("bonus", (continents,), (((name,), bonus) for (name, _), bonus in bonuses))
    peopled = {country.continent for country in countries}
    places: dict[str, Place] = {}
    for (name, place), _ in bonuses:
        if places.setdefault(name, place) is not place:
            message = f"The continent {name} is defined twice, first at {cite(places[name], place)}."
            draft.remark(Finding("duplicate", message, place, subjects=(name,), advice="Rename or remove one."))
        elif name not in peopled:
            message = f"The continent {name} has no spaces."
            draft.remark(Finding("isolated", message, place, subjects=(name,), advice="Give it some, or remove it."))
