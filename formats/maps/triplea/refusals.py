"""What makes the game refuse a file as it loads it: names that are not defined, and values of the wrong form."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ....model.findings import Finding, cite
from ....model.source import Place, did_you_mean
from ....model.values import listing
from ...sheets.names import MOST_SUGGESTIONS, fold
from .game import Attachment, Element, GameFile, OptionTag, refused, respelt, whole
from .options import CLASSES, DELEGATES, GROUPS, PREFIXES, TECHNOLOGIES, TERRITORY_LIST, WORDS, current_name

# For each kind of name: what messages call it, the element that defines it, and the attributes that use it.
_KINDS = {
    "territory": (
        "territory",
        "territory",
        "connection.t1 connection.t2 territoryowner.territory unitplacement.territory",
    ),
    "player": (
        "player",
        "player",
        "alliance.player playerproduction.player playerrepair.player step.player territoryowner.owner "
        "playertech.player unitplacement.owner heldunits.player resourcegiven.player "
        "relationship.player1 relationship.player2",
    ),
    "unit": ("unit", "unit", "unitplacement.unittype heldunits.unittype"),
    "resource": ("resource", "resource", "resourcegiven.resource cost.resource"),
    "result": ("resource or unit", "resource unit", "result.resourceorunit"),
    "rule": ("production rule", "productionrule", "frontierrules.name"),
    "frontier": ("production frontier", "productionfrontier", "playerproduction.frontier"),
    "repair": ("repair rule", "repairrule", "repairrules.name"),
    "repairs": ("repair frontier", "repairfrontier", "playerrepair.frontier"),
    "delegate": ("delegate", "delegate", "step.delegate"),
    "relationship": ("relationship type", "relationshiptype", "relationship.type"),
    "effect": ("territory effect", "territoryeffect", ""),
    "technology": ("technology", "techname", "tech.name"),
    "condition": ("condition", "", ""),
    "trigger": ("trigger", "", ""),
    "support": ("support attachment", "", ""),
}
_ATTACHED = {"rules": "condition", "trigger": "trigger", "unitsupport": "support"}
_HOLDERS = {"unitType": "unit", "territoryEffect": "effect"} | {
    kind: kind for kind in ("territory", "resource", "player", "relationship", "technology")
}
_NUMBERS = (
    "cost.quantity result.quantity unitplacement.quantity unitplacement.hitstaken unitplacement.unitdamage "
    "heldunits.quantity resourcegiven.quantity relationship.roundvalue step.maxruncount dicesides.value"
)


class _Part(NamedTuple):
    choices: tuple[str, ...]
    optional: bool
    repeats: bool


@lru_cache(maxsize=256)
def _parts(form: str) -> tuple[_Part, ...]:
    return tuple(
        _Part(tuple(part.rstrip("?+*").split("|")), part[-1] in "?*", part[-1] in "+*") for part in form.split()
    )


class Loader:
    """Goes through a file in the game's order, and reports all that would stop the game."""

    def __init__(self, game: GameFile) -> None:
        self._game = game
        self._names = {
            kind: {each["name"] for tag in tags.split() for each in game.all(tag)}
            for kind, (_, tags, _) in _KINDS.items()
        }
        self._names["player"].add("Neutral")
        self._names["relationship"] |= {
            f"{each}_relation" for each in ("self", "null", "default_allied", "default_war")
        }
        built_in = [name for name in TECHNOLOGIES if name in self._names["technology"] or not game.all("technology")]
        self._names["technology"] |= {*built_in, *map(TECHNOLOGIES.__getitem__, built_in)}
        self._later = {(_ATTACHED.get(each.kind), each.name): each for each in reversed(game.written)}
        self._reported: set[tuple[str, str]] = set()
        self._sound: set[tuple[str, str, str, str]] = set()  # a `foreach` says the same many times

    def load(self) -> None:
        for kind, (_, _, uses) in _KINDS.items():
            for element, attribute in self._attributes(uses):
                if "@" not in element[attribute]:  # steps can be templates too
                    self._name((kind,), element[attribute], element.place, attribute)
        for finding in self._element_slips():
            self._game.report(finding, finding.message)
        for attachment in self._game.written:
            self._attachment(attachment)

    def _attributes(self, uses: str) -> Iterator[tuple[Element, str]]:
        for tag, attribute in (use.split(".") for use in uses.split()):
            yield from ((element, attribute) for element in self._game.all(tag) if element[attribute].strip())

    def _element_slips(self) -> Iterator[Finding]:
        game = self._game
        firsts: dict[str, Element] = {}
        for each in game.all("territory"):
            if (first := firsts.setdefault(each["name"], each)) is not each:
                message = f"The territory {each['name']} is defined twice, first at {cite(first.place, each.place)}."
                yield refused(message, each.place, each["name"], advice="Rename or remove one.")
        for each in game.all("connection"):
            if each["t1"] == each["t2"]:
                yield refused(f"{each['t1']} is connected to itself.", each.place, each["t1"])
        for each, attribute in self._attributes(_NUMBERS):
            if whole(each[attribute]) is None and "@" not in each[attribute]:
                yield refused(f"{each[attribute]} is not a whole number.", each.place, each[attribute])
        for each in (*game.all("productionrule"), *game.all("repairrule")):
            if lacking := [tag for tag in ("cost", "result") if not each.inner(tag)]:
                yield refused(f"The rule {each['name']} has no {listing(lacking, 'or')}.", each.place, each["name"])
        classes = [f"{name}Delegate" for name in DELEGATES]
        for each in game.all("delegate"):
            if (name := each["javaclass"].rpartition(".")[2]) not in classes:
                yield refused(f"The game has no delegate {name}.", each.place, name, advice=did_you_mean(name, classes))
        for each, _ in self._attributes("techname.tech"):
            if each["tech"] not in TECHNOLOGIES:
                message = f"{each['tech']} is not one of the game's own technologies."
                yield refused(message, each.place, each["tech"], advice=did_you_mean(each["tech"], TECHNOLOGIES))
        for each in game.all("property"):
            yield from self._unsettable(each)

    def _unsettable(self, setting: Element) -> Iterator[Finding]:
        value = whole(self._game.value_of(setting))
        for bounds in (setting, *setting.inner("number")) if setting["editable"].lower() == "true" else ():
            low, high = whole(bounds["min"]), whole(bounds["max"])
            if value is not None and ((low is not None and value < low) or (high is not None and value > high)):
                message = f"{setting['name']} is {value}, which is outside its own `min` and `max`."
                yield refused(message, setting.place, setting["name"])
                return

    def _attachment(self, attachment: Attachment) -> None:
        report, place = self._game.report, attachment.place
        if (holders := _HOLDERS.get(attachment.holder_type)) is None:
            advice = did_you_mean(attachment.holder_type, _HOLDERS)
            message = f"Nothing can be attached to the type {attachment.holder_type}."
            report(refused(message, place, attachment.holder_type, advice=advice), "type")
        else:
            self._name((holders,), attachment.holder, place, "holder")
        if attachment.kind in _ATTACHED:
            self._names[_ATTACHED[attachment.kind]].add(attachment.name)
        if attachment.kind == "unit" and attachment.is_on("artillery"):  # which makes a support attachment of its own
            self._names["support"].add(f"supportAttachmentArtyOld{attachment.holder}")
        if (forms := CLASSES.get(attachment.java_class)) is None:
            message = f"The game has no class of attachment {attachment.java_class}."
            advice = did_you_mean(attachment.java_class, CLASSES)
            report(refused(message, place, attachment.java_class, advice=advice), "class")
            return
        for option in attachment.written:
            said = (attachment.java_class, option.name, option.count, option.value)
            if said in self._sound or option.name.lower() == "takeunitcontrol":
                continue
            name = current_name(respelt(option.name))
            if name not in forms:
                message = f"{option.name} is not an option of a {attachment.java_class}."
                report(refused(message, option.place, option.name, advice=did_you_mean(name, forms)), "name")
            elif self._value(option, forms[name]):
                if reason := _further(attachment, name, option.parts):
                    report(refused(f"The {option.name} of {attachment.name} {reason}.", option.place, option.name))
                elif name != "activateTrigger":
                    self._sound.add(said)

    def _value(self, option: OptionTag, form: str) -> bool:
        items, parts = option.parts, _parts(form)
        if option.name.endswith("Name"):
            items = list(map(respelt, items))
        if form == TERRITORY_LIST:  # what follows a group is not looked at
            items = items[: next((n + 1 for n, item in enumerate(items) if item in GROUPS), None)]
        position, sound = 0, True
        for number, part in enumerate(parts):
            if position == len(items) and not part.optional:
                return self._misshapen(option, f"lacks {_called(part.choices)}")
            # An optional first part is told from the next by its form.
            lone = position + 1 == len(items) and number + 1 < len(parts) and not parts[number + 1].optional
            if part.optional and number == 0 and (lone or not self._fits(part.choices, items[0])):
                continue
            for item in items[position : None if part.repeats else position + 1]:
                position += 1
                if not self._fits(part.choices, item):
                    sound = False
                    if kinds := tuple(kind for each in part.choices if (kind := each.lstrip("-")) in _KINDS):
                        signed = part.choices[0].startswith("-")
                        self._name(kinds, item.removeprefix("-") if signed else item, option.place, position)
                    else:
                        return self._misshapen(option, f"has {item or 'nothing'} where {_called(part.choices)} belongs")
        if position < len(items) and sound:
            return self._misshapen(option, f"has {len(items)} parts, and takes {position}")
        return sound

    def _fits(self, choices: Sequence[str], item: str) -> bool:
        for choice in choices:
            if choice in self._names:
                fits = item in self._names[choice] or (
                    choice in _ATTACHED.values() and respelt(item) in self._names[choice]
                )
            elif choice in WORDS:
                fits = bool(re.fullmatch(WORDS[choice][0], item))
            elif choice[0] == "-":
                fits = self._fits((choice[1:],), item.removeprefix("-"))
            else:
                fits = item == choice[1:] or (choice[0] == "~" and item.lower() == choice[1:].lower())
            if fits:
                return True
        return False

    def _misshapen(self, option: OptionTag, how: str) -> bool:
        message = f"The option {option.name}, `{':'.join(option.parts)[:200]}`, {how}."
        self._game.report(refused(message, option.place, option.name), "form")
        return False

    def _name(self, kinds: Sequence[str], name: str, place: Place, part: object) -> None:
        """The game tells letter case apart, and trims no spaces."""
        if self._fits(kinds, name) or (kinds[0], name) in self._reported:
            return
        self._reported.add((kinds[0], name))
        what = _KINDS[kinds[0]][0]
        if later := self._later.get((kinds[0], respelt(name))):
            message = f"The {what} {name} is used before it is defined, at {cite(later.place, place)}."
            self._game.report(refused(message, place, name, advice="Move its attachment above this one."), part)
            return
        advice = ""
        if len(self._reported) <= MOST_SUGGESTIONS:
            known = sorted(each for kind in kinds for each in self._names[kind])
            alike = next((each for each in known if fold(each) == fold(name)), None)
            exact = f"The game takes only the very spelling `{alike}`."
            advice = exact if alike else did_you_mean(name, known) if name else "Remove the stray colon, or the option."
        shown = name if name and name == name.strip() else f"`{name}`" if name else "An empty name"
        message = f"{shown} is not a {what} of this game."
        self._game.report(Finding("unknown-name", message, place, subjects=(name,), advice=advice), part)


def _called(choices: Sequence[str]) -> str:
    names = (each.lstrip("-") for each in choices if each != "blank")
    words = (
        f"a {_KINDS[each][0]}" if each in _KINDS else WORDS[each][1] if each in WORDS else each[1:] for each in names
    )
    return listing(words, "or")


def _further(attachment: Attachment, name: str, items: Sequence[str]) -> str:
    """What is wrong with a value whose parts are each in order."""
    if name == "chance" and not int(items[0]) <= int(items[1]) <= 120:
        return "should be x:y, with x at most y, and y at most 120"
    if name == "conditionType" and "-" in items[0]:
        low, high = map(int, items[0].split("-"))
        return "" if low < high else "should run from a lower number to a higher one"
    if name == "activateTrigger" and respelt(items[0]) == attachment.name:
        return "names the trigger itself"
    if name == "resources" and items[1] == "PUs":
        return "gives PUs, which only `production` may"
    if name == "whenCapturedChangesInto" and len(items) % 2 == 0:
        return "lacks the number of its last unit"
    if name == "whenCombatDamaged" and int(items[0]) > int(items[1]):
        return "runs backwards"
    if name.endswith("AttachmentName") and not respelt(items[0]).startswith(starts := PREFIXES[respelt(items[1])]):
        return f"names {items[0]}, which should begin with {listing(starts, 'or')}"
    return ""
