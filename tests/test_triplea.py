"""TripleA game files: one small sound game, and each kind of fault put into it."""

import pytest
from file_helpers import bare, findings, found, refusal


def attachment(kind, name, holder, *options, more=""):
    holder_type = {"Territory": "territory", "Canal": "territory", "Unit": "unitType"}.get(kind, "player")
    parts = (dict(zip(("name", "value", "count"), option, strict=False)) for option in options)
    inner = "".join("<option " + " ".join(f'{key}="{value}"' for key, value in part.items()) + "/>\n" for part in parts)
    head = f'name="{name}" attachTo="{holder}" javaClass="games.{kind}Attachment" type="{holder_type}" {more}'
    return f"<attachment {head}>\n{inner}</attachment>\n"


def land(name, *options):
    return attachment("Territory", "territoryAttachment", name, *options)


def canal(sea):
    return attachment("Canal", "canalAttachment", sea, ("canalName", "Cut"), ("landTerritories", "Mill"))


def rule(name, *options, more=""):
    return attachment("Rules", name, "Red", *options, more=more)


def trigger(name, *options):
    return attachment("Trigger", name, "Red", *options)


def game(*attachments, territories="", money=5, cities=2, on="true"):
    return f"""<?xml version="1.0"?>
<!DOCTYPE game SYSTEM "game.dtd">
<game>
<variableList>
<variable name="Towns"><element name="Mill"/><element name="Ford"/></variable>
<variable name="Lands"><element name="$Towns$"/><element name="Keep"/></variable>
<variable name="Counts"><element name="2"/><element name=""/></variable>
</variableList>
<map>
<territory name="Mill"/><territory name="Ford"/><territory name="Keep"/>{territories}
<territory name="East Sea" water="true"/><territory name="West Sea" water="true"/>
<connection t1="Mill" t2="Ford"/><connection t1="Ford" t2="Keep"/>
<connection t1="Mill" t2="East Sea"/><connection t1="East Sea" t2="West Sea"/>
</map>
<resourceList><resource name="PUs"/></resourceList>
<playerList><player name="Red"/><alliance player="Red" alliance="Reds"/></playerList>
<unitList><unit name="foot"/></unitList>
<attachmentList>
{land("Mill", ("production", 5), ("victoryCity", "true"))}{land("Keep", ("victoryCity", 1))}{"".join(attachments)}
</attachmentList>
<initialize><territoryOwner territory="Mill" owner="Red"/>
<resourceGiven player="Red" resource="PUs" quantity="{money}"/></initialize>
<propertyList><property name="Total Victory" value="{on}"/>
<property name="Reds Total Victory VCs"><value>{cities}</value></property></propertyList>
</game>"""


TWO_OF_ONE = ("directOwnershipTerritories", "Mill", 2)
CHANGE = trigger("t", ("playerAttachmentName", "RulesAttachment", "c"), ("playerProperty", TWO_OF_ONE[0], "1:Mill"))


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
        game(attachment("Unit", "unitAttachment", "foot", ("requiresUnits", "a"), ("requiresUnits", "b"))),
        game(rule("c", ("directOwnershipTerritories", "$Lands$", 3))),
        game(rule("c", ("directOwnershipTerritories", "controlled", 9), ("directPresenceTerritories", "Mill", "each"))),
        game(rule("c", TWO_OF_ONE), CHANGE),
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
