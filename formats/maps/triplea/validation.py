"""What the game refuses once it has read a whole attachment, and what stops it as play begins."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ....model.findings import Finding
from ....model.values import listing
from .game import Attachment, Element, GameFile, refused, whole

_NUMBERS = {"transportcost": -1, "transportcapacity": -1, "carriercost": -1, "carriercapacity": -1, "bombard": -1}
_NUMBERS |= {"hitpoints": 1, "maxdamage": 2, "constructionsperterrpertypeperturn": -1}
_NUMBERS |= {"maxconstructionspertypeperterr": -1}
_BUILDING = ("constructiontype", "constructionsperterrpertypeperturn", "maxconstructionspertypeperterr")
# What a unit of each kind may not have.
_BARRED = {
    "An air": "isSea transportCost carrierCapacity canBlitz canBombard isMarine isLandTransportable isLandTransport "
    "isAirTransportable isCombatTransport",
    "A sea": "canBlitz isStrategicBomber carrierCost transportCost isMarine isLandTransportable isLandTransport "
    "isAirTransportable isAirTransport isKamikaze",
    "A land": "canBombard carrierCapacity bombard isAirTransport isCombatTransport isKamikaze",
}


class _Unit:
    """A unit's options as numbers. `isFactory` and `isTwoHit` set others, so their order counts."""

    def __init__(self, attachment: Attachment) -> None:
        self._values = dict(_NUMBERS)
        for option in attachment.written:
            name, text = option.key, option.value.strip().lower()
            value = int(text not in ("", "none")) if name == "constructiontype" else whole(text) or int(text == "true")
            self._values[name] = value
            if name == "isfactory":
                self._values |= dict.fromkeys(("canbedamaged", "isconstruction", "constructiontype"), value)
                self._values |= dict.fromkeys(_BUILDING[1:], value or -1)
            elif name == "istwohit":
                self._values["hitpoints"] = 1 + value

    def __getitem__(self, name: str) -> int:
        return self._values.get(name.lower(), 0)

    def has(self, name: str) -> bool:
        return self[name] != _NUMBERS.get(name.lower(), 0)

    @property
    def kind(self) -> str:
        return "An air" if self["isAir"] else "A sea" if self["isSea"] else "A land"


def validation_findings(game: GameFile) -> Iterator[Finding]:
    units = {}
    for each in game.of_kind("unit"):
        units[each.holder] = unit = _Unit(each)
        if reason := _unit_slip(unit, game):
            yield refused(f"The unit {each.holder} {reason}.", each.place, each.holder)
    for each in game.attachments:
        if lacking := [name for name in _needed(each) if not each.value(name.lower()).strip()]:
            yield refused(f"{each.name} has no {listing(lacking, 'or')}.", each.place, each.name)
        elif each.kind == "canal" and not each.name.startswith("canalAttachment"):
            yield refused(f"The name {each.name} should begin with canalAttachment.", each.place, each.name)
    for placed in game.all("unitplacement"):
        name, where, hits = placed["unittype"], placed["territory"], whole(placed["hitstaken"]) or 0
        if name in units and not 0 <= hits <= (most := max(0, units[name]["hitPoints"] - 1)):
            yield refused(f"The {name} in {where} has {hits} hits, and can bear {most}.", placed.place, where, name)
    yield from _overloaded(game, units)
    if game.all("step"):  # or it is only a part of a game
        yield from _unattached(game)


def _needed(attachment: Attachment) -> tuple[str, ...]:
    needs = {"canal": ("canalName", "landTerritories"), "useraction": ("text",)}
    return (needs | {"politicalaction": ("text", "relationshipChange")}).get(attachment.kind, ())


def _unit_slip(unit: _Unit, game: GameFile) -> str:
    if barred := [name for name in _BARRED[unit.kind].split() if unit.has(name)]:
        return f"is {unit.kind.lower()} unit, and so cannot have {listing(barred, 'or')}"
    if unit["isCombatTransport"] and unit["transportCapacity"] < 1:
        return "is a combat transport with no transportCapacity"
    fights = (unit["attack"] > 0 or unit["defense"] > 0) and not unit["isCombatTransport"]
    if fights and _carries(unit) and game.setting("Transport Casualties Restricted") == "true":
        return "is a transport that fights, which Transport Casualties Restricted allows only with isCombatTransport"
    named, each_turn, in_all = (unit[name] for name in _BUILDING)
    if unit["isConstruction"] and not (named and each_turn >= 0 and in_all >= 0):
        return "is a construction, and needs a constructionType and both of its limits"
    if not unit["isConstruction"] and (named or each_turn >= 0 or in_all >= 0):
        return "has options of a construction, without isConstruction"
    if each_turn > in_all:
        return "may be built more often in a turn than in all"
    if unit["canDieFromReachingMaxDamage"] and not unit["canBeDamaged"]:
        return "can die of damage, without canBeDamaged"
    if unit["canBeDamaged"] and unit["maxDamage"] < 1:
        return "can be damaged, and needs a maxDamage of 1 or more"
    return ""


def _carries(unit: _Unit) -> bool:
    return bool(unit["isSea"]) and unit["transportCapacity"] >= 0


def _stopped(message: str, element: Element, *subjects: str, advice: str) -> Finding:
    return Finding(
        "refused", f"{message} The game stops as it starts.", element.place, subjects=subjects, advice=advice
    )


def _unattached(game: GameFile) -> Iterator[Finding]:
    have = {(each.name, each.holder) for each in game.attachments}
    owned = {each["territory"] for each in game.all("territoryowner") if each["owner"] != "Neutral"}
    lands = [each for each in game.all("territory") if each["water"].lower() != "true" or each["name"] in owned]
    for name, elements in (("unitAttachment", game.all("unit")), ("territoryAttachment", lands)):
        if bare := [each for each in elements if (name, each["name"]) not in have]:
            names = [each["name"] for each in bare]
            message = f"There is no {name} for {listing(names, 'or', most=10)}."
            finding = _stopped(message, bare[0], advice="Attach one under that very name, even if it is empty.")
            yield replace(finding, subjects=tuple(names))


def _overloaded(game: GameFile, units: Mapping[str, _Unit]) -> Iterator[Finding]:
    """First fit, in the order of the file, as the game loads its transports."""
    seas: dict[str, list[tuple[Element, _Unit, int]]] = {
        each["name"]: [] for each in game.all("territory") if each["water"].lower() == "true"
    }
    for each in game.all("unitplacement"):
        if each["territory"] in seas and each["unittype"] in units and (many := whole(each["quantity"]) or 0) > 0:
            seas[each["territory"]].append((each, units[each["unittype"]], many))
    for sea, placed in seas.items():
        holds = [(unit["transportCapacity"], many) for _, unit, many in placed if _carries(unit)]
        room = sum(capacity * many for capacity, many in holds)
        cargo = [entry for entry in placed if entry[1].kind == "A land"]
        for element, unit, many in cargo:
            name, cost = element["unittype"], unit["transportCost"]
            if cost < 0:
                message = f"{name} starts at sea in {sea}, and has no transportCost."
                yield _stopped(message, element, sea, name, advice="Put it on land, or give it one.")
                break
            holds, left = _loaded(holds, cost, many)
            if left:
                load = sum(max(0, unit["transportCost"]) * many for _, unit, many in cargo)
                message = f"{sea} starts with {left} {name} that no transport there has room for: "
                message += f"its land units take {load}, and its transports hold {room}."
                advice = "Add a transport, or move units ashore." if load > room else "List the largest units first."
                yield _stopped(message, element, sea, name, advice=advice)
                break


def _loaded(holds: list[tuple[int, int]], cost: int, many: int) -> tuple[list[tuple[int, int]], int]:
    """`holds` has runs of transports, each as its room and its length. Gives them loaded, and the units left over."""
    if not cost:
        return holds, 0 if holds else many
    after = []
    for room, ships in holds:
        each = room // cost
        full = min(ships, many // each) if each else 0
        many -= full * each
        part = int(each > 0 and many > 0 and full < ships)
        after += [(room - each * cost, full), (room - many * cost, part), (room, ships - full - part)]
        many = 0 if part else many
    return [run for run in after if run[1]], many
