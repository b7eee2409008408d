"""Sheets against each other with no rulebook, and the rulebook that `init` writes from them."""

import pytest
from file_helpers import findings, refusal, write, xlsx

from ruleproof import check, init, load

MANIFEST = """\
Counter,Side,Strength,Reduced,Copies
1 Horse,Blue,9,4,1
2 Horse,Blue,8,4,1
3 Foot,Blue,5,2,1
Old Guard,Green,7,3,1
40 Foot,Green,4,2,1
Levy,Green,2,1,3
"""
SETUP = """\
Unit,Side,Hex,Turn
1 Horse,Blue,0102,1
2 Horse,Blue,0102,1
3 Foot,Blue,0203,1
40 Foot,Green,0504,1
Levy,Green,0505,1
Levy,Green,0505,1
"""
SCHEDULE = "Turn,Units,Entry\n2,Old Guard,0601-0603\n3,Levy,East edge\n"
COMBAT = """\
d6,1:2,1:1,2:1
1,Lose,Lose,Hold
2,Lose,Hold,Hold
3,Lose,Hold,Push
4,Hold,Push,Push
5,Hold,Push,Rout
6,Push,Rout,Rout
"""
CARDS = (
    "Id,Name,Type,Cost,Qty\n1,Spy,Agent,1,3\n2,Levy,Troop,2,4\n3,Fleet,Troop,3,2\n4,Bribe,Trick,1,2\n5,Raid,Trick,2,3\n"
)
TERRAIN = "Terrain,Foot,Horse\nClear,1,1\nForest,2,3\nSwamp,3,P\n"
GRID = ",01,02,03\n01,Clear,Forest,Clear\n02,Swamp,Clear,Forest\n03,Forest,Clear,Clear\n"
ROADS = "From,To\nAlder,Birch\nBirch,Cedar\nCedar,Dale\nDale,Elm\nElm,Fir\nBirch,Dale\n"


def saved(folder, files):
    return [write(folder, f"{name}.csv", contents) for name, contents in files.items()]


def told(rulebook):
    return sorted((each.code, each.place.file.rpartition("/")[2], each.place.cell) for each in findings(rulebook))


@pytest.mark.parametrize(
    "files",
    [
        {"setup": SETUP, "manifest": MANIFEST, "schedule": SCHEDULE, "combat": COMBAT},
        {"a": SETUP, "b": MANIFEST},
        {"scenario 1": SETUP, "scenario 2": SETUP.replace("0203", "0204"), "manifest": MANIFEST},
        {
            "setup": "Scenario,Unit,Hex\nDawn,1 Horse,0101\nDawn,Levy,0102\nDusk,1 Horse,0303\nDusk,Levy,0304\n",
            "manifest": MANIFEST,
        },
        {
            "setup": "Unit,Strength,Hex\n1 Horse,9,0101\n2 Horse,4,0102\n3 Foot,5,0103\nLevy,2,0104\n",
            "manifest": MANIFEST,
        },
        {
            "setup": "Unit,Space\nFoot,Alder\nFoot,Birch\nFoot,Elm\nGun,Reserve\nGun,Elm\n",
            "types": "Unit,Cost,Attack,Move\nFoot,3,1,1\nGun,5,3,1\nShip,8,2,2\n",
            "roads": ROADS,
        },
        {"setup": SETUP, "manifest": MANIFEST, "schedule": "Turn,Unit,Action\n2,Old Guard,Enter\n4,1 Horse,Withdraw\n"},
        {
            "setup": "Side,Unit,Hex\nRed,1 Army,0101\nBlue,1 Army,0202\n",
            "manifest": "Side,Unit,Steps\nRed,1 Army,2\nRed,2 Army,2\nBlue,1 Army,3\n",
        },
        {"cards": CARDS, "starter": "Card,Qty\nSpy,3\nLevy,1\nRaid,2\n", "raiders": "Card,Qty\nSpy,2\nRaid,3\n"},
        {
            "cards": CARDS,
            "events": "Id,Name,Effect\n1,Flood,Lose a turn\n2,Fog,Draw\n3,Raid,Pay\n7,Feast,Gain\n9,Calm,Rest\n",
        },
        {"red": CARDS, "blue": "Id,Name,Type,Cost,Qty\n1,Wall,Trick,1,1\n2,Moat,Trick,2,1\n3,Keep,Troop,2,2\n"},
        {
            "red": CARDS.replace("3,Fleet", "6,Fleet"),
            "blue": "Id,Name,Type,Cost,Qty\n3,Wall,Trick,1,1\n7,Moat,Trick,2,1\n",
        },
        {
            "cards": CARDS,
            "relics": "Name,Power\nOrb,3\nRod,2\n",
            "deck list": "Card,Qty\nSpy,2\nOrb,1\nLevy,1\nRod,1\n",
        },
        {"cards": CARDS, "finds": "d6,Find\n1,Nothing\n2,Spy\n3,Levy\n4,Fleet\n5,Bribe\n6,Raid\n"},
        {"old": CARDS, "new": CARDS.replace("Agent,1", "Agent,2").replace("Troop,3", "Troop,4")},
        {"map": GRID, "terrain": TERRAIN, "setup": "Unit,Hex\nFoot,0101\nGun,0303\n"},
        {"roads": ROADS, "tickets": "City A,City B,Points\nAlder,Elm,9\nBirch,Fir,7\nCedar,Fir,5\n"},
    ],
)
def test_sound_sheets_have_no_findings_and_their_rulebook_passes(tmp_path, files):
    paths = saved(tmp_path, files)
    assert told(load(paths)) == told(load(paths[::-1])) == []
    init(tmp_path, sheets=paths)
    result = check(load(tmp_path))
    assert (result.findings, {claim.verdict for claim in result.claims} - {"holds"}) == ((), set())
    assert "cannot be read" not in (tmp_path / "rulebook.yaml").read_text()


@pytest.mark.parametrize(
    ("files", "expected", "words"),
    [
        ({"setup": SETUP.replace("40 Foot", "4O Foot")}, ("unknown-name", "setup.csv", "A5"), "Did you mean 40 Foot?"),
        ({"setup": SETUP.replace("3 Foot", "9 Guns")}, ("unknown-name", "setup.csv", "A4"), "9 Guns is not in"),
        ({"setup": SETUP.replace("3 Foot", "3 foot")}, ("name-mismatch", "setup.csv", "A4"), "3 Foot"),
        ({"setup": SETUP.replace("2 Horse", "1 Horse")}, ("overused", "setup.csv", "A3"), "1 Horse is used twice"),
        ({"setup": SETUP.replace("3 Foot,Blue", "3 Foot,Green")}, ("disagreement", "setup.csv", "B4"), "but Blue at"),
        ({"setup": SETUP.replace("3 Foot,Blue", "3 Foot,Bleu")}, ("disagreement", "setup.csv", "B4"), "Bleu"),
        (
            {"setup": SETUP.replace("Side", "Army").replace("3 Foot,Blue", "3 Foot,Green")},
            ("disagreement", "setup.csv", "B4"),
            "Army is Green",
        ),
        (
            {"setup": SETUP, "schedule": SCHEDULE + "4,Levy,0601\n"},
            ("overused", "schedule.csv", "B4"),
            "Levy is used 4 times",
        ),
        (
            {"setup": SETUP, "schedule": 'Turn,Units\n2,"Old Guard, 2x Levy"\n'},
            ("overused", "schedule.csv", "B2"),
            "has 3",
        ),
        (
            {"setup": SETUP, "schedule": 'Turn,Units\n2,"Levy, Old Gaurd"\n'},
            ("unknown-name", "schedule.csv", "B2"),
            "Old Guard?",
        ),
        (
            {
                "setup": SETUP.replace("2 Horse", "1 Horse"),
                "manifest": "".join(
                    line.rpartition(",")[0] + "\n" for line in (MANIFEST + "Levy,Green,2,1,1\n" * 2).splitlines()
                ),
            },
            ("overused", "setup.csv", "A3"),
            "has 1",
        ),
        (
            {"cards": CARDS, "starter": "Card,Qty\nSpy,3\nFleet,3\n"},
            ("overused", "starter.csv", "A3"),
            "Fleet is used 3 times",
        ),
        (
            {"cards": CARDS, "starter": "Card id,Qty\n1,3\n2,1\n8,1\n"},
            ("unknown-name", "starter.csv", "A4"),
            "8 is not in",
        ),
        (
            {"cards": CARDS, "art": "Name,Cost,File\nSpy,1,a.png\nLevy,2,b.png\nFleet,4,c.png\nRaid,2,d.png\n"},
            ("disagreement", "art.csv", "B4"),
            "Cost is 4 for Fleet",
        ),
        (
            {
                "red": CARDS,
                "blue": "Id,Name,Type,Cost,Qty\n" + "".join(f"{n},Wall {n},Trick,1,1\n" for n in range(5, 11)),
            },
            ("overlap", "blue.csv", "A2"),
            "for Raid at",
        ),
        (
            {"cards": CARDS, "finds": "d6,Find\n1-2,Spy\n3,Levy\n4,Fleet\n5,Bribbe\n6,Raid\n"},
            ("unknown-name", "finds.csv", "B5"),
            "Bribe?",
        ),
        ({"map": GRID.replace("Swamp", "Marsh"), "terrain": TERRAIN}, ("unknown-name", "map.csv", "B3"), "Marsh"),
        (
            {"map": GRID, "start": "Unit,Hex\nFoot,0101\nGun,0304\nShip,0202\n"},
            ("unknown-name", "start.csv", "B3"),
            "0304",
        ),
        (
            {"roads": ROADS, "tickets": "City A,City B,Points\nAlder,Elm,9\nBirch,Fir,7\nCeder,Fir,5\nDale,Fir,2\n"},
            ("unknown-name", "tickets.csv", "A4"),
            "Cedar?",
        ),
        (
            {"roads": ROADS, "rails": "From,To\nPort,Quay\nQuay,Yard\nYard,Yard\n"},
            ("self-border", "rails.csv", "B4"),
            "Yard",
        ),
        (
            {"ranks": "Name,Cost,Upgrades to\nPage,1,Squire\nSquire,2,Knigt\nKnight,3,Lord\nLord,4,\n"},
            ("unknown-name", "ranks.csv", "C3"),
            "Knight?",
        ),
        (
            {"setup": "Hex,Unit 1,Unit 2\n0101,1 Horse,Levy\n0102,3 Foot,1 Horse\n0103,Levy,\n"},
            ("overused", "setup.csv", "C3"),
            "1 Horse is used twice",
        ),
        ({"combat": COMBAT.replace("4,Hold,Push", "4,Hold,Puhs")}, ("near-miss", "combat.csv", "C5"), "Push?"),
    ],
)
def test_one_fault_between_sheets_is_one_finding(tmp_path, files, expected, words):
    rulebook = load(saved(tmp_path, ({"manifest": MANIFEST} if "setup" in files else {}) | files))
    assert told(rulebook) == [expected]
    assert words in " ".join(f"{each.message} {each.advice}" for each in findings(rulebook))


FAULTY = {
    "setup": SETUP.replace("40 Foot", "4O Foot").replace("2 Horse", "1 Horse").replace("3 Foot,Blue", "3 Foot,Green"),
    "manifest": MANIFEST.replace("7,3", "3,7"),
    "combat": COMBAT.replace("5,Hold,Push", "5,Hold,Lose"),
}


def test_files_a_folder_and_a_workbook_give_the_same(cli, tmp_path):
    (tmp_path / "game").mkdir()
    paths = saved(tmp_path / "game", FAULTY)
    write(tmp_path / "game", "notes.md", "# Notes\n\nNo table here.\n")
    write(tmp_path / "game", "deck.rb", "puts 1, 2\n")
    write(
        tmp_path,
        "all.xlsx",
        xlsx(**{name: [line.split(",") for line in text.splitlines()] for name, text in FAULTY.items()}),
    )
    results = [cli("check", *targets, "--json").json for targets in (paths, ["game"], ["all.xlsx"])]
    for result in results:
        assert [(each["code"], each["line"]) for each in result["findings"]] == [
            ("overused", 3),
            ("disagreement", 4),
            ("unknown-name", 5),
        ]
        assert sorted(each["kind"] for each in result["read"]) == ["chart", "list", "list"]
    assert "deck.rb and notes.md" in results[1]["read"][-1]["notes"][-1]


def test_a_broken_file_is_refused_if_it_is_named_and_a_finding_in_a_folder(tmp_path):
    paths = saved(tmp_path, {"cards": CARDS, "open": 'Name,Text\nSpy,"Look\n'})
    assert "never closed" in refusal(load, paths).message
    assert told(load(tmp_path)) == [("unreadable", "open.csv", "")]
    assert "rulebook" in refusal(load, [paths[0], write(tmp_path, "game.yaml", "format: 1\n")]).message


def test_the_rulebook_from_sheets_finds_what_they_hid(cli, tmp_path):
    saved(tmp_path, FAULTY)
    assert cli("init", "--from-sheets", "setup.csv", "manifest.csv", "combat.csv", "--json").json == {
        "files": ["rulebook.yaml"]
    }
    result = cli("check", ".", "--json").json
    assert {(each["code"], each["file"], each["cell"]) for each in result["findings"]} == {
        ("trend", "combat.csv", "C6"),
        ("unknown-name", "setup.csv", "A5"),
    }
    assert {each["id"]: each["offenders"] for each in result["claims"] if each["verdict"] != "holds"} == {
        "reduced-is-no-stronger": [{"c": "Old Guard"}],
        "setup-side-agrees": [{"r": 4}],
        "enough-for-setup": [{"c": "1 Horse"}],
    }
    before = (tmp_path / "rulebook.yaml").read_text()
    assert cli("init", "--from-sheets", "setup.csv").status == 2 and (tmp_path / "rulebook.yaml").read_text() == before


def test_the_rulebook_counts_a_set_up_and_its_schedule_together(tmp_path):
    schedule = 'Turn,Units\n2,"Old Guard, 2x Levy"\n'
    init(tmp_path, sheets=saved(tmp_path, {"setup": SETUP, "schedule": schedule, "manifest": MANIFEST}))
    assert {each.id: each.offenders for each in check(load(tmp_path)).claims if each.verdict != "holds"}.keys() == {
        "enough-for-setup"
    }


def test_sheets_from_elsewhere_are_copied(cli, tmp_path):
    saved(tmp_path, {"cards": CARDS, "combat": COMBAT})
    ran = cli("init", "draft", "--from-sheets", "cards.csv", "combat.csv", "--json")
    assert ran.json["files"] == ["draft/rulebook.yaml", "draft/cards.csv", "draft/combat.csv"]
    assert {each.id: each.value for each in check(load("draft")).claims}["cards-size"] == 14


@pytest.mark.parametrize(
    ("contents", "size"),
    [
        ("Name,Qty,Class\nAttacks,,\nSpy,2,r\nLevy,1,c\nRaid,,r\nDefences,,\nWall,4,m\nMoat,1,c\n", 9),
        ("Side,No,Name,Qty,Rare\nRed,1,Spy,2,x\n,2,Levy,1,\n,3,Raid,1,\nBlue,1,Spy,3x,\n,2,Wall,1,x\n", 8),
        ("Name,Type,Count,d6,From\nName,Type,2,1,a: b\ncount,Type,3,2,a: b\nany,#1,1,2,'c'\nType,#1,1,2,'c'\n", 7),
    ],
)
def test_the_rulebook_reads_a_list_as_the_bare_check_does(tmp_path, contents, size):
    init(tmp_path, sheets=saved(tmp_path, {"cards": contents}))
    result = check(load(tmp_path))
    assert (result.findings, [(each.verdict, each.value) for each in result.claims]) == ((), [("holds", size)])


def test_no_default_hides_an_empty_cell(tmp_path):
    rows = "".join(f"Card {n},{n % 3 if n != 4 else ''},{'' if n % 2 else 1}\n" for n in range(12))
    init(tmp_path, sheets=saved(tmp_path, {"cards": "Name,Cost,Bonus\n" + rows}))
    assert [(each.code, each.place.cell) for each in check(load(tmp_path)).findings] == [("gap", "B6")]


def test_what_would_not_load_is_a_comment_with_the_reason(tmp_path):
    init(tmp_path, sheets=saved(tmp_path, {"cards": CARDS, "wind": "d6,Force\n1-2,1\n3-May,2\n6,3\n"}))
    assert "3-May is a date" in (tmp_path / "rulebook.yaml").read_text()
    assert list(load(tmp_path).claims) == ["cards-size"]


def test_like_findings_are_told_together_and_hide_no_other(cli, tmp_path):
    ring = [f"Town {n},Town {(n + 1) % 40}\n" for n in range(40)]
    write(tmp_path, "roads.csv", "From,To,Toll\n" + "".join(ring * 2) + "Town 3,Town 3\nTown 4,Town 9,1,2\n")
    short, full = (cli("check", "roads.csv", *flags).out for flags in ([], ["--full"]))
    assert short.index("error: shifted") < short.index("warning: self-border") < short.index("warning: duplicate")
    assert "39 more like it, 40 in all" in short and "1 error, 41 warnings" in short and len(short.splitlines()) < 35
    assert (short.count("warning: duplicate"), full.count("warning: duplicate")) == (1, 40)
    assert len(cli("check", "roads.csv", "--json").json["findings"]) == 42
