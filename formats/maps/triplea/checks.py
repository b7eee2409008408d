"""Slips in a TripleA game's options, canals, victories and starting money."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from ....model.board import Board
from ....model.findings import Finding, cite
from ....model.values import Value, listing, show
from .game import Attachment, GameFile, OptionTag, whole
from .options import CLASSES, current_name

# Many options add to a list each time. These hold one value, as do flags and plain numbers.
_SINGLE = ("capital", "originalowner", "canalname", "conditiontype", "frontier", "gameproperty")
# A victory's switch, the name of each alliance's threshold, and what that is if the file does not say.
_VICTORIES = (
    ("Total Victory", "Total Victory VCs", 18),
    ("Honorable Surrender", "Honorable Victory VCs", 15),
    ("Projection of Power", "Projection of Power VCs", 13),
    ("Economic Victory", "Economic Victory", 200),
)


def option_findings(game: GameFile) -> Iterator[Finding]:
    for attachment in game.attachments:
        for first, *later in attachment.options.values():
            alike = (each for each in later if each.name.lower() == first.name.lower())  # old names share new ones
            other = next((each for each in alike if _setting(each) != _setting(first)), None)
            if other and _is_single(attachment, first):
                message = (
                    f"{attachment.name} of {attachment.holder} sets {first.name} to {first.value} "
                    f"at {cite(first.place, other.place)}, and then to {other.value}."
                )
                advice = "Only the last one counts. Remove the one that is not meant."
                yield Finding("conflict", message, other.place, subjects=(attachment.holder, first.name), advice=advice)


def _setting(option: OptionTag) -> str:
    return {"true": "1", "false": "0"}.get(option.value.strip().lower(), option.value.strip())


def _is_single(attachment: Attachment, option: OptionTag) -> bool:
    form = CLASSES.get(attachment.java_class, {}).get(current_name(option.name))
    return option.key in _SINGLE or form in ("bool", "int", "count", "some", "limit", "int|bool")


def canal_findings(game: GameFile, board: Board, find: Callable[[str], Value | None]) -> Iterator[Finding]:
    canals: dict[str, dict[str, Attachment]] = {}
    for end in game.of_kind("canal"):
        canals.setdefault(end.value("canalname") or end.name, {})[end.holder] = end
    for name, ends in canals.items():
        first, *others = ends.values()
        subjects = (name, *ends)
        if len(ends) != 2:
            count = f"{len(ends)} ends" if others else "one end only"
            message = f"The canal {name} has {count}, at {listing(ends)}."
            advice = "Attach it, under the same canalName, to exactly two territories that touch."
            yield Finding("canal", message, first.place, subjects=subjects, advice=advice)
            continue
        start, stop = map(find, ends)
        if start is not None and stop is not None and stop not in board.touching[start]:
            message = f"The canal {name} never applies, because {listing(ends)} do not touch."
            yield Finding("dead-rule", message, first.place, subjects=subjects, advice="Connect them, or move an end.")
        lands = [{land.strip() for land in end.value("landterritories").split(":")} for end in ends.values()]
        if lands[0] != lands[1]:
            message = f"The two ends of the canal {name} differ on {listing(sorted(lands[0] ^ lands[1]))}."
            advice = "Give both the same landTerritories."
            yield Finding("one-way", message, others[0].place, subjects=subjects, advice=advice)


def victory_findings(game: GameFile, facts: Mapping[Value, Attachment]) -> Iterator[Finding]:
    """An economic victory counts production as it is printed, whatever `Multiply PUs` says."""
    optional = {each["name"] for each in game.all("player") if each["optional"].lower() == "true"}
    playing = {each["alliance"] for each in game.all("alliance") if each["player"] not in optional}
    for switch, threshold, usual in _VICTORIES:
        economic = switch == "Economic Victory"
        options = ("production", "productiononly") if economic else ("victorycity",)
        if game.setting(switch) != "true" or game.triggers_change(*options):
            continue
        there = sum(max(0, each.production if economic else each.number("victorycity")) for each in facts.values())
        what = "production" if economic else "victory cities"
        unset = []
        for alliance in dict.fromkeys(each["alliance"] for each in game.all("alliance")):
            name = f"{alliance} {threshold}"
            if (needed := whole(game.setting(name))) is None:
                unset += [name] if alliance in playing else []
            elif needed > there:
                message = f"{name} can never be reached: it needs {needed} {what}, and the map has {there}."
                advice = f"Lower it, or switch {switch} off."
                yield Finding("dead-rule", message, game.properties[name].place, subjects=(name,), advice=advice)
        if unset and usual > there:
            message = f"{switch} is on, with no {listing(unset, 'or')}. "
            message += f"The game then asks for {usual} {what}, and the map has {there}."
            advice = f"Add the property, or switch {switch} off."
            yield Finding("dead-rule", message, game.properties[switch].place, subjects=tuple(unset), advice=advice)


def _money_factor(game: GameFile) -> int:
    return whole(game.setting("Multiply PUs")) or 1


def walled_off(game: GameFile, board: Board, facts: Mapping[Value, Attachment]) -> Iterator[Finding]:
    if game.triggers_change("isimpassable"):
        return
    parts = board.parts(space for space in board.spaces if not (space in facts and facts[space].is_on("isimpassable")))
    reached = set(parts[0] if parts else ())
    mainland = set(board.parts(board.spaces)[0])  # what lies outside it is reported as cut off
    for space in (space for part in parts for space in part if space in mainland and space not in reached):
        if space in facts and (facts[space].number("victorycity") or facts[space].value("capital")):
            what = "victory city" if facts[space].number("victorycity") else "capital"
            message = f"The {what} {show(space)} can be reached only through impassable territories."
            advice = "Open a way to it, or list this as known."
            yield Finding("isolated", message, facts[space].place, subjects=(show(space),), advice=advice)


def income_findings(
    game: GameFile, facts: Mapping[Value, Attachment], owners: Mapping[Value, str]
) -> Iterator[Finding]:
    production: Counter[str] = Counter()
    for space, owner in owners.items():
        production[owner] += facts[space].production if space in facts else 0
    for given in game.all("resourcegiven"):
        player, money = given["player"], whole(given["quantity"])
        income = production[player] * _money_factor(game)
        if given["resource"] == "PUs" and money and money != income:
            message = f"The starting money of {player} is {money}, but their territories produce {income}."
            advice = "Correct the money, an owner or a production, or list this as known."
            yield Finding("income", message, given.place, subjects=(player,), advice=advice)
