"""A board from a TripleA game file, with its territories' attributes and the names that it uses."""

from collections.abc import Iterator, Mapping

from ....model.findings import Finding, cite
from ....model.values import BOOL, Value
from ...sheets.cells import clean
from ...sheets.names import Spellings
from ..draft import NOBODY, MapDraft
from .checks import canal_findings, income_findings, option_findings, victory_findings, walled_off
from .conditions import condition_findings
from .game import Attachment, Element, GameFile
from .refusals import Loader
from .validation import validation_findings

_CHECKS = ("what the game refuses", "canals", "conditions that cannot hold", "victories", "starting money")


def read_triplea(text: str, draft: MapDraft) -> None:
    game = GameFile(text, draft.file)
    draft.define([territory.named("name") for territory in game.all("territory")], once_each=False)
    Loader(game).load()
    for connection in game.all("connection"):
        ends = [draft.find(clean(connection[end])) for end in ("t1", "t2")]
        if ends[0] is not None and ends[1] is not None and ends[0] != ends[1]:
            draft.border(ends[0], ends[1], connection.place)
    owners = _owners(game, draft)
    # The game reads only the one of this name.
    lands = sorted(game.of_kind("territory"), key=lambda each: each.name == "territoryAttachment")
    facts = {space: each for each in lands if (space := draft.find(clean(each.holder))) is not None}
    _add_tables(game, facts, owners, draft)
    draft.apart.update(_apart(game, facts, draft))
    board = draft.board()
    for finding in (*option_findings(game), *validation_findings(game), *condition_findings(game)):
        game.report(finding)
    draft.remark(
        *game.findings(),
        *canal_findings(game, board, draft.find),
        *victory_findings(game, facts),
        *walled_off(game, board, facts),
        *income_findings(game, facts, owners),
    )
    draft.says("It is a TripleA game.", checks=_CHECKS)


def _owners(game: GameFile, draft: MapDraft) -> dict[Value, str]:
    entries: dict[Value, Element] = {}
    for entry in game.all("territoryowner"):
        if (space := draft.find(clean(entry["territory"]))) is not None:
            if (first := entries.get(space)) and first["owner"] != entry["owner"]:
                message = f"{space} is given to {first['owner']} at {cite(first.place, entry.place)}, "
                message += f"and then to {entry['owner']}."
                advice = "Only the last one counts. Remove the other."
                draft.remark(Finding("duplicate", message, entry.place, subjects=(str(space),), advice=advice))
            entries[space] = entry
    return {space: clean(entry["owner"]) for space, entry in entries.items()}


def _add_tables(
    game: GameFile, facts: Mapping[Value, Attachment], owners: Mapping[Value, str], draft: MapDraft
) -> None:
    spaces = (draft.spaces,)
    waters = {draft.find(clean(each["name"])) for each in game.all("territory") if each["water"].lower() == "true"}
    players = draft.add_set("Player", [*(clean(player["name"]) for player in game.all("player")), NOBODY])
    names = Spellings(map(str, players), "a player")
    held = {space: names.find(owners.get(space, NOBODY)) for space in draft.spaces}
    held |= {space: NOBODY for space, owner in owners.items() if held[space] is None and owner in ("", "Neutral")}
    draft.add_table("owner", spaces, (((space,), owner) for space, owner in held.items() if owner), players)
    draft.add_table("water", spaces, (((space,), space in waters) for space in draft.spaces), BOOL)
    yields = (((space,), facts[space].production if space in facts else 0) for space in draft.spaces)
    draft.add_table("production", spaces, yields)
    cities = (((space,), facts[space].number("victorycity") if space in facts else 0) for space in draft.spaces)
    draft.add_table("victory_city", spaces, cities)
    closed = (((space,), space in facts and facts[space].is_on("isimpassable")) for space in draft.spaces)
    draft.add_table("impassable", spaces, closed, BOOL)


def _apart(game: GameFile, facts: Mapping[Value, Attachment], draft: MapDraft) -> Iterator[Value]:
    """Impassable territories, and bookkeeping boxes: those that yield nothing, and that triggers put units in."""
    options = (each for trigger in game.of_kind("trigger") for named in trigger.options.values() for each in named)
    worked = {item for option in options for item in option.items}
    for space in draft.spaces:
        fact = facts.get(space)
        barren = fact is None or not (fact.production or fact.number("victorycity"))
        boxed = str(space) in worked or any(word in str(space).lower() for word in ("box", "chart", "track"))
        if (fact and fact.is_on("isimpassable")) or (barren and boxed):
            yield space
