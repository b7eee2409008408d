"""A board from a Diplomacy `.map` file, as DPjudge keeps them. A province with several coasts is one space."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from ...model.findings import Finding, cite
from ...model.source import Passage, Place, mistake
from ...model.values import BOOL, Key, Value
from ..common.encodings import decode
from ..sheets.cells import check_cell_count
from ..sheets.names import Spellings
from .draft import NOBODY, MapDraft, Named

MOST_FILES = 20
_TERRAINS = ("LAND", "COAST", "WATER", "PORT", "SHUT")
_OF_NO_PLACE = ("VICTORY", "BEGIN", "RULE", "RULES", "DUMMY", "DUMMIES", "FLOW", "TEXTONLY")


@dataclass
class _Location:
    """A province, or one coast of it. The case of a neighbour's name says who may cross to it."""

    name: Named
    terrain: str
    abuts: list[Named] = field(default_factory=list)


class _Map:
    def __init__(self, draft: MapDraft) -> None:
        self.locations: dict[str, _Location] = {}  # by name in capitals
        self.homes: dict[str, dict[str, Place]] = {}  # by power
        self.centres: dict[str, Place] = {}
        self.units: dict[str, tuple[str, str, Named]] = {}  # by province: the power, A or F, and where it stands
        self.described: dict[str, Place] = {}  # the abbreviations that are given full names
        self.passages: list[Passage] = []
        self._draft, self._files = draft, [draft.file]

    def read(self, text: str, file: str) -> None:
        check_cell_count(text.count("\n") + text.count(" "), file)
        power = NOBODY
        for number, line in enumerate(text.split("\n"), 1):
            found = re.finditer(r"\S+", line)
            words = [(each[0], Place(file, number, each.start() + 1, each[0], source=line)) for each in found]
            if not words or words[0][0].startswith("#"):
                continue
            first = words[0][0].upper()
            if first in (*_TERRAINS, "AMEND") and len(words) > 1 and "=" not in line:
                self._locate(first, words[1], words[2:])
            else:
                power = self._declare(first, words, power)
            said = " ".join(word for word, _ in words)
            self.passages.append(Passage("line", said, {}, words[0][1], ordered=first not in _TERRAINS))

    def _locate(self, terrain: str, name: Named, rest: Sequence[Named]) -> None:
        if rest and rest[0][0].upper() != "ABUTS":
            raise mistake("The word ABUTS should stand here, before the neighbours.", rest[0][1])
        key = name[0].upper()
        old = self.locations.get(key)
        if terrain == "AMEND" and old is None:
            self._draft.remark(Finding("unknown-name", f"There is no {key} to amend.", name[1], subjects=(key,)))
            return
        if old and terrain != "AMEND" and rest and old.name[1].file == name[1].file:
            message = f"{key} is defined twice, first at {cite(old.name[1], name[1])}."
            advice = "Only the last one counts. Remove one, or add to the first with AMEND."
            self._draft.remark(Finding("duplicate", message, name[1], subjects=(key,), advice=advice))
        if old and old.name[0].islower() and name[0].isupper():  # it no longer has coasts of its own
            self._drop([each for each in self.locations if each.startswith(f"{key}/")])
        abuts = old.abuts if old and (terrain == "AMEND" or not rest) else []
        for each in rest[1:]:
            dropped = each[0][1:].upper() if each[0].startswith("-") else None
            abuts = [n for n in abuts if not n[0].upper().startswith(dropped)] if dropped else [*abuts, each]
        self.locations[key] = _Location(name, old.terrain if old and terrain == "AMEND" else terrain, abuts)

    def _drop(self, names: Sequence[str]) -> None:
        def gone(name: str) -> bool:
            return name.upper() in names or _province(name) in names

        self.locations = {name: each for name, each in self.locations.items() if not gone(name)}
        for location in self.locations.values():
            location.abuts = [each for each in location.abuts if not gone(each[0])]
        self.units = {name: unit for name, unit in self.units.items() if not gone(name)}
        for places in (self.centres, self.described, *self.homes.values()):
            for name in list(filter(gone, places)):
                del places[name]

    def _declare(self, first: str, words: Sequence[Named], power: str) -> str:
        """Gives the power that the next lines are about."""
        names = [(word.upper().strip(","), place) for word, place in words[1:]]
        if first in ("MAP", "USE", "USES"):
            for word, place in words[1:]:
                self._include(word if "." in word else f"{word}.map", place)
        elif "=" in words[0][1].source:
            after = words[0][1].source.partition("=")[2].split()
            self.described |= {short.upper(): words[0][1] for short in after[:1]}
        elif first == "DROP":
            self._drop([name for name, _ in names])
        elif first in ("A", "F") and len(names) == 1:
            self.units[_province(names[0][0])] = (power, first, names[0])
        elif first == "UNITS":
            self.units = {name: unit for name, unit in self.units.items() if unit[0] != power}
        elif first == "UNPLAYED":
            listed = [name for name, _ in names] or [power]
            self._unplay([each for each in self.homes if each not in listed] if listed[0] == "ALL" else listed)
        elif first in ("OWNS", "CENTERS"):
            self.centres |= dict(names)
        elif first in ("HOME", "HOMES", "INHABITS"):
            self.homes[power] = {}
            self._house(power, names)
        elif first not in _OF_NO_PLACE:
            power = NOBODY if first in ("UNOWNED", "NEUTRAL") else first
            self._house(power, [each for each in names if not each[0].startswith("(")])
        return power

    def _house(self, power: str, centres: Sequence[Named]) -> None:
        homes = self.homes.setdefault(power, {})
        for word, place in centres:
            name = word.lstrip("-+*&@")
            if not word.startswith("-"):
                homes[name] = place
            elif homes.pop(name, None) and power != NOBODY:
                self.homes.setdefault(NOBODY, {})[name] = place

    def _unplay(self, powers: Sequence[str]) -> None:
        self.homes = {power: homes for power, homes in self.homes.items() if power not in powers or power == NOBODY}
        self.units = {name: unit for name, unit in self.units.items() if unit[0] not in powers}

    def _include(self, name: str, place: Place) -> None:
        data, file = self._draft.beside(name, place)
        if file in self._files or len(self._files) >= MOST_FILES:
            raise mistake(f"A map can use another only once, and at most {MOST_FILES} in all.", place)
        self._files.append(file)
        self.read(decode(data, file), file)


def _province(name: str) -> str:
    return name.partition("/")[0].upper()


def read_diplomacy(text: str, draft: MapDraft) -> None:
    chart = _Map(draft)
    chart.read(text, draft.file)
    # A province's own line says more of it than a coast's.
    provinces = {_province(key): each for key, each in sorted(chart.locations.items(), key=lambda at: "/" not in at[0])}
    order = dict.fromkeys(map(_province, chart.locations))
    draft.define([(name, provinces[name].name[1]) for name in order])
    known = Spellings([*chart.locations, *order], "a place on this map")
    centres = {name: place for homes in (*chart.homes.values(), chart.centres) for name, place in homes.items()}
    mentioned = (*centres.items(), *chart.described.items(), *(unit for _, _, unit in chart.units.values()))
    for name, place in (*(each for at in chart.locations.values() for each in at.abuts), *mentioned):
        if name.upper() not in chart.homes:
            known.read(name.upper(), place, draft.remarks)
    _join(chart, provinces, draft)
    draft.remark(*_lone_coasts(chart), *_stranded(chart))
    spaces = {name: space for name in order if (space := draft.find(name)) is not None}
    draft.apart.update(space for name, space in spaces.items() if provinces[name].terrain == "SHUT")
    powers = draft.add_set("Power", [*(power for power in chart.homes if power != NOBODY), NOBODY])
    homes = {name: power for power in reversed(powers.values) for name in chart.homes.get(str(power), ())}
    keys = (draft.spaces,)
    draft.add_table("terrain", keys, (((space,), provinces[name].terrain) for name, space in spaces.items()))
    draft.add_table("centre", keys, (((space,), name in centres) for name, space in spaces.items()), BOOL)
    draft.add_table("home", keys, (((space,), homes.get(name, NOBODY)) for name, space in spaces.items()), powers)
    draft.says("It is a Diplomacy map, in which a province's coasts count as the province.", checks=("coasts", "units"))
    draft.passages.append(partial(iter, chart.passages))


def _join(chart: _Map, provinces: dict[str, _Location], draft: MapDraft) -> None:
    """Impassable provinces get no borders, so that no way leads through them."""
    armies: dict[Key, Value] = {}
    fleets: dict[Key, Value] = {}
    for key, location in chart.locations.items():
        listed = set()
        for name, place in location.abuts:
            start, end = _province(key), _province(name)
            if end not in provinces or "SHUT" in (terrains := (location.terrain, provinces[end].terrain)):
                continue
            ends = (draft.find(start), draft.find(end))
            if ends[0] is not None and ends[1] is not None:
                border = (ends[0], ends[1])
                if border not in armies or name.upper() in listed:  # and a repeat, so that it is found
                    draft.join((start, location.name[1]), (end, place), both_ways=False)
                listed.add(name.upper())
                marches = "WATER" not in terrains and "/" not in key and not name.istitle()
                sails = "LAND" not in terrains and not (name.islower() or location.name[0].islower())
                armies[border], fleets[border] = armies.get(border) or marches, fleets.get(border) or sails
    draft.add_table("by_army", (draft.spaces, draft.spaces), armies.items(), BOOL)
    draft.add_table("by_fleet", (draft.spaces, draft.spaces), fleets.items(), BOOL)


def _lone_coasts(chart: _Map) -> Iterator[Finding]:
    """Borders of a single coast that are listed from one side, although the two provinces list each other."""
    lists = {key: {name.upper() for name, _ in each.abuts} for key, each in chart.locations.items()}
    touches: dict[str, set[str]] = {}
    for key, names in lists.items():
        touches.setdefault(_province(key), set()).update(map(_province, names))
    for key, location in chart.locations.items():
        for end, place in ((name.upper(), place) for name, place in location.abuts):
            answered = key in lists.get(end, (key,)) or any(_province(each) == key for each in lists[end])
            if not answered and "/" in key + end and _province(key) in touches[_province(end)]:
                message = f"{key} lists {end} as a neighbour, but {end} does not list {key}."
                advice = "Name the same coast from both sides."
                yield Finding("one-way", message, place, subjects=(key, end), advice=advice)


def _stranded(chart: _Map) -> Iterator[Finding]:
    for _, kind, (name, place) in chart.units.values():
        if location := chart.locations.get(name):
            barred = ("WATER", "SHUT") if kind == "A" else ("LAND", "SHUT")
            coastless = "/" in name if kind == "A" else location.name[0].islower()
            if location.terrain in barred or coastless:
                why = (
                    f"it is {location.terrain}"
                    if location.terrain in barred
                    else "fleets name a coast, and armies none"
                )
                message = f"{'An army' if kind == 'A' else 'A fleet'} cannot start in {name}: {why}."
                yield Finding("refused", message, place, subjects=(name,), advice="Change the unit, or its place.")
