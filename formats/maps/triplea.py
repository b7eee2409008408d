"""A board from a TripleA game file, with its territories' attributes and the names that it uses."""

from collections.abc import Iterator, Mapping

from ...model.findings import Finding, cite
from ...model.values import BOOL, Value
from ..sheets.names import Spellings
from .draft import MapDraft
from .triplea_checks import canal_findings, income_findings, option_findings, victory_findings, walled_off
from .triplea_conditions import condition_findings, listed_territories
from .triplea_game import Attachment, Element, GameFile, respelt

NOBODY = "Nobody"
# For each kind of name: the elements that define it, and the attributes that use it.
_USES = {
    "player": (
        ("player",),
        "alliance.player playerproduction.player playerrepair.player step.player territoryowner.owner "
        "unitplacement.owner heldunits.player resourcegiven.player relationship.player1 relationship.player2",
    ),
    "unit": (("unit",), "unitplacement.unittype heldunits.unittype"),
    "resource": (("resource",), "resourcegiven.resource cost.resource"),
    "resource or unit": (("resource", "unit"), "result.resourceorunit"),
    "production rule": (("productionrule",), "frontierrules.name"),
    "production frontier": (("productionfrontier",), "playerproduction.frontier"),
}


def read_triplea(text: str, draft: MapDraft) -> None:
    game = GameFile(text, draft.file, draft.remarks)
    draft.define([territory.named("name") for territory in game.all("territory")])
    for connection in game.all("connection"):
        draft.join(connection.named("t1"), connection.named("t2"), both_ways=True)
    _check_names(game, draft)
    owners = _owners(game, draft)
    facts = {space: each for each in game.of_kind("territory") if (space := draft.find(each.holder)) is not None}
    _add_tables(game, facts, owners, draft)
    draft.apart.update(_apart(game, facts, draft))
    board = draft.board()
    draft.remark(
        *option_findings(game),
        *canal_findings(game, board, draft.find),
        *condition_findings(game),
        *victory_findings(game),
        *walled_off(game, board, facts),
        *income_findings(game, facts, owners),
    )


def _check_names(game: GameFile, draft: MapDraft) -> None:
    known = {}
    for what, (tags, uses) in _USES.items():
        defined = [element["name"] for tag in tags for element in game.all(tag)]
        known[what] = Spellings([*defined, "Neutral"] if what == "player" else defined, f"a {what} of this game")
        for tag, attribute in (use.split(".") for use in uses.split()):
            for element in game.all(tag):
                if element[attribute] and "@" not in element[attribute]:  # steps can be templates too
                    known[what].read(*element.named(attribute), draft.remarks)
    for element in game.all("unitplacement"):
        draft.space(*element.named("territory"))
    conditions = Spellings((each.name for each in game.attachments), "a condition of this game")
    for attachment in game.attachments:
        if attachment.holder_type == "territory":
            draft.space(attachment.holder, attachment.place)
        elif names := known.get({"unittype": "unit"}.get(attachment.holder_type, attachment.holder_type)):
            names.read(attachment.holder, attachment.place, draft.remarks)
        _check_options(attachment, known["player"], conditions, draft)


def _check_options(attachment: Attachment, players: Spellings, conditions: Spellings, draft: MapDraft) -> None:
    for name, options in attachment.options.items():
        for option in options:
            for territory in listed_territories(name, option):
                draft.space(territory, option.place)
            if name == "conditions":
                for condition in option.items:
                    conditions.read(respelt(condition), option.place, draft.remarks)
            elif name in ("capital", "originalowner", "players") and attachment.kind in (
                "territory",
                "rules",
                "trigger",
            ):
                for player in option.items:
                    players.read(player, option.place, draft.remarks)


def _owners(game: GameFile, draft: MapDraft) -> dict[Value, str]:
    entries: dict[Value, Element] = {}
    for entry in game.all("territoryowner"):
        if (space := draft.space(*entry.named("territory"))) is not None:
            if (first := entries.get(space)) and first["owner"] != entry["owner"]:
                message = f"{space} is given to {first['owner']} at {cite(first.place, entry.place)}, "
                message += f"and then to {entry['owner']}."
                advice = "Only the last one counts. Remove the other."
                draft.remark(Finding("duplicate", message, entry.place, subjects=(str(space),), advice=advice))
            entries[space] = entry
    return {space: entry["owner"] for space, entry in entries.items()}


def _add_tables(
    game: GameFile, facts: Mapping[Value, Attachment], owners: Mapping[Value, str], draft: MapDraft
) -> None:
    spaces = (draft.spaces,)
    waters = {draft.find(each["name"]) for each in game.all("territory") if each["water"].lower() == "true"}
    players = draft.add_set("Player", [*(player["name"] for player in game.all("player")), NOBODY])
    names = Spellings(map(str, players), "a player")
    held = {space: names.find(owners.get(space, NOBODY)) for space in draft.spaces}
    held |= {space: NOBODY for space, owner in owners.items() if held[space] is None and owner in ("", "Neutral")}
    draft.add_table("owner", spaces, (((space,), owner) for space, owner in held.items() if owner), players)
    draft.add_table("water", spaces, (((space,), space in waters) for space in draft.spaces), BOOL)
    for table, option in (("production", "production"), ("victory_city", "victorycity")):
        numbers = (((space,), facts[space].number(option) if space in facts else 0) for space in draft.spaces)
        draft.add_table(table, spaces, numbers)
    closed = (((space,), space in facts and facts[space].is_on("isimpassable")) for space in draft.spaces)
    draft.add_table("impassable", spaces, closed, BOOL)


def _apart(game: GameFile, facts: Mapping[Value, Attachment], draft: MapDraft) -> Iterator[Value]:
    """Impassable territories, and bookkeeping boxes: those that yield nothing, and that triggers put units in."""
    options = (each for trigger in game.of_kind("trigger") for named in trigger.options.values() for each in named)
    worked = {item for option in options for item in option.items}
    for space in draft.spaces:
        fact = facts.get(space)
        barren = fact is None or not (fact.number("production") or fact.number("victorycity"))
        boxed = str(space) in worked or any(word in str(space).lower() for word in ("box", "chart", "track"))
        if (fact and fact.is_on("isimpassable")) or (barren and boxed):
            yield space
