"""TripleA game files: one small sound game, and each kind of fault put into it."""

import itertools
import random

import pytest
from file_helpers import bare, findings, found, refusal
from triplea_helpers import TWO_OF_ONE, attachment, canal, game, land, rule, trigger

TARGET = ("playerAttachmentName", "RulesAttachment", "conditionAttachment")
CHANGE = trigger("t", TARGET, ("playerProperty", TWO_OF_ONE[0], "1:Mill"))
FORCE = trigger("forcing", ("activateTrigger", "t:1:false:false:false:false"))


def unit(name, *options):
    return attachment("Unit", "unitAttachment", name, *options)


def afloat(*placed, capacity=5):
    ships = unit("boat", ("isSea", "true"), ("transportCapacity", capacity))
    contents = game(unit("foot", ("transportCost", 2)), unit("horse", ("transportCost", 3)), ships)
    units = "".join(
        f'<unitPlacement unitType="{name}" territory="East Sea" quantity="{many}"/>' for name, many in placed
    )
    return contents.replace("</initialize>", f"{units}</initialize>")


def with_settings(contents, **settings):
    added = "".join(f'<property name="{name.replace("_", " ")}" value="{value}"/>' for name, value in settings.items())
    return contents.replace("</propertyList>", f"{added}</propertyList>")


def test_attributes_are_tables(tmp_path):
    rulebook = bare(tmp_path, "a.xml", game())
    row = {name: [table.get((space,)) for space in ("Mill", "East Sea")] for name, table in rulebook.tables.items()}
    assert row == {
        "owner": ["Red", "Nobody"],
        "water": [False, True],
        "production": [5, 0],
        "victory_city": [1, 0],
        "impassable": [False, False],
    }
    assert (rulebook.board.spaces.size, rulebook.board.border_count) == (5, 4)


@pytest.mark.parametrize(
    "contents",
    [
        game(canal("East Sea"), canal("West Sea")),
        "\n" + game(canal("East Sea"), canal("West Sea")).replace("ttach", "ttatch"),
        game(land("Alps", ("isImpassible", "true")), territories='<territory name="Alps"/>'),
        game(trigger("t", ("placement", "Debt:foot")), territories='<territory name="Debt"/>'),
        game(attachment("Unit", "unitAttachment", "foot", ("requiresUnits", "foot"), ("requiresUnits", "boat"))),
        game(rule("c", ("directOwnershipTerritories", "$Lands$", 3))),
        game(rule("c", ("directOwnershipTerritories", "controlled", 9), ("directPresenceTerritories", "Mill", "each"))),
        game(rule("conditionAttachment", TWO_OF_ONE), CHANGE),
        game(rule("never", TWO_OF_ONE), trigger("t", ("conditions", "never")), FORCE),
        game(land("Ford", ("Production", 0), ("occupiedTerrOf", "Red"), ("changeUnitOwners", "true"))),
        game(
            unit("foot", ("isInfantry", "true"), ("isMechanized", "false"), ("isMarine", "true"), ("isFactory", "true"))
        ),
        game(trigger("t", ("removeUnits", "all:all", 9), ("tech", "jetPower:War Bonds"), ("players", "Neutral"))),
        game(rule("c", ("relationship", "Red:Neutral:anyWar"), ("unitPresence", "any", 1), ("turns", "1:3-+"))),
        game().replace('"production" value="5"', '"productionOnly" value="5"'),
        with_settings(game(money=15), Multiply_PUs=3, Economic_Victory="true", Reds_Economic_Victory=5),
        afloat(("boat", 2), ("horse", 2), ("foot", 2)),
        game(rule("c", TWO_OF_ONE, ("switch", "false"))),
        game(cities=99, on="false"),
        game(money=0),
    ],
)
def test_a_sound_game_has_no_findings(tmp_path, contents):
    assert found(bare(tmp_path, "a.xml", contents)) == []


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        (game(canal("East Sea")), ("canal", "Cut", "East Sea")),
        (game(canal("Keep"), canal("West Sea")), ("dead-rule", "Cut", "Keep", "West Sea")),
        (game(territories='<connection t1="mill" t2="Keep"/>'), ("unknown-name", "mill")),
        (game(territories='<connection t1="Mill " t2="Keep"/>'), ("unknown-name", "Mill ")),
        (game(territories='<connection t1="Mill" t2="Mill"/>'), ("refused", "Mill")),
        (game(territories='<territory name="Mill"/>'), ("refused", "Mill")),
        (game(land("Ford", ("victoryCty", 1))), ("refused", "victoryCty")),
        (game(land("Ford", ("victorycity", 0))), ("refused", "victorycity")),
        (game(land("Ford", ("production", "2.5"))), ("refused", "production")),
        (game(land("Ford", ("navalBase", "yes"))), ("refused", "navalBase")),
        (game(land("Ford", ("resources", "PUs", 2))), ("refused", "resources")),
        (game(land("Ford", ("territoryEffect", "Bog"))), ("unknown-name", "Bog")),
        (game(attachment("Rule", "c", "Red")), ("refused", "RuleAttachment")),
        (game(rule("c", ("chance", "1:6"))), ("refused", "chance")),
        (game(rule("c", ("directOwnershipTerritories", "Mill: Ford"))), ("unknown-name", " Ford")),
        (game(trigger("t", ("conditions", "c")), rule("c")), ("refused", "c")),
        (game(trigger("t"), trigger("u", ("conditions", "t"))), ("unknown-name", "t")),
        (game(trigger("t", ("chance", "7:6"))), ("refused", "chance")),
        (game(trigger("t", ("conditionType", "3-2"))), ("refused", "conditionType")),
        (game(trigger("t", ("when", "during:move"))), ("refused", "when")),
        (game(trigger("t", ("placement", "Mill:fot", 2))), ("unknown-name", "fot")),
        (game(trigger("t"), trigger("u", ("activateTrigger", "t:1:false"))), ("refused", "activateTrigger")),
        (game(trigger("t", ("playerAttachmentName", "RulesAttachment", "c"))), ("refused", "playerAttachmentName")),
        (game(attachment("UserAction", "u", "Red")), ("refused", "u")),
        (game(unit("boat", ("isSea", "true"), ("canBlitz", "true"))), ("refused", "boat")),
        (game(unit("foot", ("isFactory", "true"), ("isConstruction", "false"))), ("refused", "foot")),
        (game(rule("c@Towns@", more='foreach="$Towns$:$Lands$"')), ("refused", "Towns", "Lands")),
        (game(rule("c", more='foreach="$Lands$"')), ("duplicate", "Red", "c")),
        (game(rule("c@Towns@", ("players", "@Towns@s"), more='foreach="$Towns$"')), ("unknown-name", "Mills", "Fords")),
        (game(rule("c@Lands@", TWO_OF_ONE, more='foreach="$Lands$"')), ("dead-rule", "Red")),
        (game().replace("<map>", '<step name="s"/><map>').replace("<unit ", "<u "), ("refused", "Ford")),
        (game().replace("Reds Total", "Blues Total"), ("dead-rule", "Reds Total Victory VCs")),
        (
            with_settings(game(money=15), Multiply_PUs=3, Economic_Victory="true", Reds_Economic_Victory=6),
            ("dead-rule", "Reds Economic Victory"),
        ),
        (afloat(("boat", 2), ("foot", 2), ("horse", 2)), ("refused", "East Sea", "horse")),
        (game(money=6), ("income", "Red")),
        (game(attachment("Unit", "u", "foot", ("isAir", "true"), ("isAir", "false"))), ("conflict", "foot", "isAir")),
        (game(cities=3), ("dead-rule", "Reds Total Victory VCs")),
        (game(land("Ford", ("isImpassable", "true"))), ("isolated", "Keep")),
        (game(territories='<territory name="Lost Sea" water="true"/>'), ("isolated", "Lost Sea")),
        (game(territories='<connection t1="Mill" t2="Frod"/>'), ("unknown-name", "Frod")),
        (game(rule("c", ("alliedOwnershipTerritories", "Mill:Moon", 1))), ("unknown-name", "Moon")),
        (game(trigger("t", ("conditions", "lost"))), ("unknown-name", "lost")),
        (game().replace('owner="Red"', 'owner="Blue"').replace('quantity="5"', ""), ("unknown-name", "Blue")),
    ],
)
def test_one_fault_is_one_finding(tmp_path, contents, expected):
    assert found(bare(tmp_path, "a.xml", contents)) == [expected]


def test_a_condition_that_needs_2_of_1_stops_just_the_triggers_that_wait_for_it(tmp_path):
    contents = game(
        rule("c", TWO_OF_ONE),
        rule("fine", ("rounds", "2-+")),
        rule("both", ("conditions", "c:fine")),
        trigger("direct", ("trigger", "c")),
        trigger("indirect", ("conditions", "both")),
        trigger("counted", ("conditions", "c:fine"), ("conditionType", "2-3")),
        trigger("either", ("conditions", "c:fine"), ("conditionType", "OR")),
        trigger("unless", ("conditions", "c"), ("invert", "true")),
        trigger("forced", ("conditions", "c")),
        trigger("forcing", ("activateTrigger", "forced:1:false:false:false:false")),
    )
    [finding] = findings(bare(tmp_path, "a.xml", contents))
    assert (finding.code, finding.rules) == ("dead-rule", ("c", "direct", "indirect", "counted"))


def test_a_step_that_forbids_what_its_prerequisite_needs(tmp_path):
    contents = game(
        rule("held", ("directOwnershipTerritories", "Mill")),
        rule("lost", ("conditions", "held"), ("invert", "true")),
        rule("first", ("conditions", "held")),
        trigger("second", ("conditions", "first:lost")),
    )
    assert [each.rules for each in findings(bare(tmp_path, "a.xml", contents))] == [("second",)]


def test_foreach_fills_in_each_item_and_skips_an_empty_one(tmp_path):
    template = rule("c@Towns@", (TWO_OF_ONE[0], "@Towns@", "@Counts@"), more='foreach="$Towns$:$Counts$"')
    assert [each.rules for each in findings(bare(tmp_path, "a.xml", game(template)))] == [("cMill",)]


def test_an_element_of_a_variable_stays_whole(tmp_path):
    pairs = '<variable name="Pairs"><element name="Mill:Ford"/><element name="Keep"/></variable></variableList>'
    template = rule("c@Towns@", (TWO_OF_ONE[0], "@Pairs@", 2), more='foreach="$Towns$:$Pairs$"')
    rulebook = bare(tmp_path, "a.xml", game(template).replace("</variableList>", pairs))
    assert [each.rules for each in findings(rulebook)] == [("cFord",)]


@pytest.mark.parametrize("seed", range(40))
def test_transports_are_loaded_as_one_unit_at_a_time_would_load_them(tmp_path, seed):
    dice = random.Random(seed)
    capacity, boats = dice.randint(2, 7), dice.randint(0, 4)
    placed = [(dice.choice(["foot", "horse"]), dice.randint(1, 3)) for _ in range(dice.randint(1, 3))]
    holds, fits = [capacity] * boats, True
    for cost in ({"foot": 2, "horse": 3}[name] for name, many in placed for _ in range(many)):
        ship = next((n for n, room in enumerate(holds) if room >= cost), None)
        if ship is None:
            fits = False
            break
        holds[ship] -= cost
    assert (found(bare(tmp_path, "a.xml", afloat(*placed, ("boat", boats), capacity=capacity))) == []) == fits


def holds(kind, values):
    low, high = {"AND": (len(values),) * 2, "OR": (1, 9), "1": (1, 1), "2-3": (2, 3)}[kind]
    return low <= sum(values) <= high


def test_what_is_called_dead_is_dead_by_brute_force(tmp_path):
    """The twin follows the game: a condition's list, then its switch, and last its inversion."""
    accused = 0
    for seed in range(150):
        dice = random.Random(seed)
        names, made = ["a", "b", "never"], {}
        parts = [rule("a", ("rounds", "2")), rule("b", (TWO_OF_ONE[0], "Mill")), rule("never", TWO_OF_ONE)]
        for number in range(8):
            name = f"conditionAttachment{number}" if number < 5 else f"t{number}"
            listed, kind = dice.sample(names, dice.choice([1, 1, 2, 3])), dice.choice(["AND"] * 4 + ["OR", "1", "2-3"])
            made[name] = listed, kind, dice.random() < 0.4
            options = ("conditions", ":".join(listed)), ("conditionType", kind), ("invert", made[name][2])
            parts.append((rule if number < 5 else trigger)(name, *options))
            names += [name] * (number < 5)
        switched = dice.choice(names[3:])
        parts.append(trigger("s", (*TARGET[:2], switched), ("playerProperty", "switch", "false")))
        seen = {name: set() for name in made} | {"never": {False}}
        for a, b, switch in itertools.product([False, True], repeat=3):
            value = {"a": a, "b": b, "never": False}
            for name, (listed, kind, invert) in made.items():
                value[name] = (holds(kind, [value[each] for each in listed]) and (switch or name != switched)) != invert
                seen[name].add(value[name])
        for finding in findings(bare(tmp_path, "a.xml", game(*parts))):
            first, *stopped = finding.rules
            assert seen[first] == {"always holds" in finding.message}, (seed, finding.message)
            assert all(seen[name] == {False} for name in stopped), (seed, finding.message)
            accused += len(finding.rules) - (first == "never")
    assert accused > 100


def doubling(times):
    element = '<element name="$v{0}$"/>'
    lists = "".join(f'<variable name="v{n + 1}">{element.format(n) * 2}</variable>' for n in range(times))
    return f'<game><variable name="v0"><element name="{"x" * 500}"/></variable>{lists}</game>'


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (game().replace('"game.dtd"', '"game.dtd" [<!ENTITY a "aaaa">]'), "entity"),
        (game().replace("</map>", ""), "broken"),
        ("<?xml version='1.0'?><svg/>", "not a TripleA game"),
        ("<game/>", "no spaces"),
        ("<game>" * 300, "nested"),
        (doubling(40), "limit"),
        (game(rule("c", more=f'foreach="{"^".join(["$Lands$"] * 20)}"')), "limit"),
    ],
    ids=range(7),
)
def test_an_unusable_file_is_refused(tmp_path, contents, cause):
    assert cause in refusal(bare, tmp_path, "a.xml", contents).message


def test_the_dtd_is_never_loaded(tmp_path):
    (tmp_path / "game.dtd").write_text('<!ATTLIST territory water CDATA "true">')
    assert bare(tmp_path, "a.xml", game()).tables["water"].get(("Mill",)) is False
