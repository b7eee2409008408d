"""Lists of cards and counters with no rulebook: what they are taken for, and what is found in them."""

import random
from fractions import Fraction

import pytest
from file_helpers import bare, findings, found, refusal, write, xlsx

from ruleproof import check, load
from ruleproof.formats.lists import dominance

NAMES = "Archer Baker Cooper Dyer Farrier Glover Hatter Joiner Mason Potter Reeve Smith Tanner Weaver Yeoman Zealot"
KINDS = ("Craftsman", "Soldier", "Merchant", "Soldier")
ROWS = [
    [
        f"C{n:02}",
        name,
        KINDS[n % 4],
        str(n % 5),
        "x" * (n % 3 == 0),
        f"Draw {n} cards, then discard one." * (n % 2),
        str(n % 3 + 1),
    ]
    for n, name in enumerate(NAMES.split(), 1)
]
HEADER = ["Id", "Name", "Type", "Cost", "Unique", "Text", "Qty"]


def csv(rows):
    return "".join(",".join(f'"{cell}"' if "," in cell else cell for cell in row) + "\n" for row in rows)


def deck(row=None, column=None, text=None):
    rows = [list(each) for each in ROWS]
    if row is not None:
        rows[row][HEADER.index(column)] = text
    return csv([HEADER, *rows])


def test_a_deck_has_its_size_by_kind(tmp_path):
    rulebook = bare(tmp_path, "t.csv", deck())
    [read] = rulebook.read
    sizes = {kind: sum(int(row[6]) for row in ROWS if row[2] == kind) for kind in KINDS}
    assert (read.kind, read.rows, read.key, read.copies) == ("list", 16, ("Id",), sum(sizes.values()))
    assert (read.kind_column, read.kinds, found(rulebook)) == ("Type", sizes, [])


@pytest.mark.parametrize(
    ("contents", "rows", "copies"),
    [
        ("Card,Type,Copies\nFlood,peril,2\nFog,peril,4\nRats,foe,3\n", 3, 9),
        ("Count,Title,Faction\n,Archer,crown\n3,Baker,crown\n2,Dyer,guild\n", 3, 6),
        ("Duplication,Title,Image\n10,Archer,a.png\n,Baker,b.png\n", 2, 11),
        ("title,qty,power\nSpear,4,2\nCannon,0,d6+2\nWine,2,0\n", 3, 6),
        ("Name;Anzahl;Kosten\nHolz;3x;1\nStein;x2;2\n", 2, 5),
        ("Name,Number,Cost\nSpy,2,1\nLevy,2,3\nFleet,1,3\nRaid,2,1\n", 4, 7),
        ("Name,# of cards\nSpy,2\nLevy,5\nTotal,7\n", 2, 7),
        ("Name,Qty,Cost\nSpy,2,1\nLevy,,3\nTotal,3,5\n", 2, 3),
        ("Name,Qty,Cost\nSpy,2,1\nLevy,1,3\nName,Qty,Cost\nRaid,4,1\n", 3, 7),
        ("Name,Qty,Cost\nAttacks,,\nSpy,2,1\nLevy,1,3\nRaid,1,1\nDefences,,\nWall,4,1\nMoat,1,2\n", 5, 9),
        ("Name,Qty,Cost\nSpy,2,1\n== Promos ==,,\nWall,4,1\n", 2, 6),
        ("Side,Name,Qty\nRed,Spy,2\n,Levy,1\n,Raid,1\nBlue,Spy,3\n,Wall,1\n", 5, 8),
        ("Name,Qty,Ability\nSpy,2,Look\n,,Steal\nLevy,1,Draw\n,,Pay\n,,Rest\n", 2, 3),
        ("Events (7 cards)\n\nName,Qty\nSpy,2\nLevy,5\n", 2, 7),
        ("Number,Name,Cost\n1,Spy,2\n2,Levy,2\n3,Raid,1\n", 3, None),
        ("Name,Amount\nFine,50\nPrize,200\nTax,50\n", 3, None),
        ("Name,Player count\nDuel,2\nBrawl,4\n", 2, None),
        ("move,1,490\nmove,1,500\nturn,-1,70\n", 3, None),
        ("Spy,1\nLevy,2\nRaid,2\n", 3, None),
        ("Name,Heals,\nDagger,0,\nShiv,0,\nAxe,0,\nApple,2,0\nMango,0,1\nPear,2,1\n", 6, None),
        ("card_id,required_building\nyard,hall\nscout,yard\ngate,shrine\nmonk,gate\n", 4, None),
        ("Fool\nMagician\nEmpress\nTower\nThe Star\n", 5, None),
        ("Oslo,Norway,1,700000,900000000000\nRome,Italy,2,2800000,160000000000\n", 2, None),
        ("art,bonus\n_king.svg,\n" + "_guard.svg,\n" * 4 + "_sword.svg,4+\n_shield.svg,4+\n_axe.svg,3+\n", 8, None),
        (
            "".join(f"{suit},{rank},2\n" for suit in ("RED", "BLUE", "PINK") for rank in ("ONE", "SIX", "WILD"))
            + "WILD,TWO,9\n",
            10,
            None,
        ),
        (
            "Type,ID,Copies\nFoot,3/17,1\nFoot,5,1\nFoot,6R,1\nGun,1/1,1\nStaff,1/1,1\nGun,2-6c,1\n",
            6,
            6,
        ),
        ("name,starting_quantity,max_copies\nImp,5,9\nOgre,2,9\n", 2, 7),
        ("Name\nSpy\nLevy\nRaid\n", 3, None),
        ("Name,Source,Target,Cost\nZap,Core,Enemy,1\nHeal,Core,Ally,2\nHex,Promo,Enemy,1\n", 3, None),
        ("Card,Upgrades to,Cost\nPage,Squire,1\nSquire,Knight,2\nKnight,Lord,3\nLord,-,4\n", 4, None),
        ("Id,Name\n1-01,Spy\n1-02,Levy\n1-03,Raid\n2-01,Wall\n", 4, None),
        (
            'Turn,Side,Units,Entry\n2,Red,Militia,1308\n3,Red,"Militia, 19A",0909\n'
            "3,Grey,7Inf,0101-0105\n5,Red,1Shk,East edge\n",
            4,
            None,
        ),
    ],
)
def test_a_sound_list_as_its_maker_keeps_it(tmp_path, contents, rows, copies):
    rulebook = bare(tmp_path, "t.csv", contents)
    assert ([(each.kind, each.rows, each.copies) for each in rulebook.read], found(rulebook)) == (
        [("list", rows, copies)],
        [],
    )


def sides(ids, heading="Side"):
    names = iter(NAMES.split())
    return f"No,{heading},Name\n" + "".join(f"{n},{side},{next(names)}\n" for side, own in ids.items() for n in own)


@pytest.mark.parametrize(
    "contents",
    [
        sides({"Red": range(1, 6), "Blue": range(1, 5)}),
        sides({"Red": range(1, 6), "Blue": range(1, 5)}, "Belongs to"),
        sides({"Red": range(101, 106), "Blue": range(201, 205)}),
        sides({"Red": range(10, 90, 10)}),
        sides({"Red": (3, 17, 18, 40, 92), "Blue": (17, 55, 61)}, "Set"),
        sides({"Red": ("A1", "B2", "A3", "B4", "A5", "A6")}),
        sides({"Red": ("A1", "A2", "A3", "B1", "B2", "B3a", "B3b", "B4")}),
        "No,Name\n1,Spy\n2,Levy\n3,Raid\n1,Wall\n2,Moat\n3,Keep\n",
        "Side,Name,Counter\n" + "".join(f"red,Corps {n},corps_{'be' if n == 6 else 'ge'}\n" for n in range(1, 7)),
        "Name,Cost\n"
        + "".join(
            f"{name},{cost}\n"
            for name, cost in zip(NAMES.split(), ["RRGG", "RRGG", "RRGG", "RRGB", "RGBB", "RGBB"], strict=False)
        ),
        "Side,Name,Steps\n" + "Red,Corps,2\n" * 5 + "Blue,Corps,2\n" * 3 + "Red,1 Army,4\nBlue,1 Army,3\n",
        "Level,Gem,Points,Red,Blue\n1,black,,1,\n1,black,,,2\n1,white,1,4,\n2,black,2,1,1\n2,white,2,,5\n",
        "Colour,Number\n" + "".join(f"{colour},{n}\n" * 2 for colour in ("Red", "Blue") for n in range(1, 5)),
        "Name,Kind,Output\n"
        + "".join(f"{name},Mine,1{'*' if n < 2 else 'G'}\n" for n, name in enumerate(NAMES.split())),
        "Name,Made\n" + "".join(f"{name},2024-03-{n + 10}\n" for n, name in enumerate(NAMES.split())),
        "Pilot,Plane\n" + "".join(f"{name},Scout\n" for name in (*NAMES.split(), "Brick", "Brick", "Brick", "Buick")),
        *(
            deck(4, "Cost", text)
            for text in ("X", "*", "-", "1+", "d6+2", "½", "1/2", "2*", "free", "(3)", "1L", "n/a")
        ),
        deck(0, "Text", ""),
        deck(3, "Qty", ""),
        deck(3, "Type", "Monk"),
    ],
)
def test_what_is_meant_is_no_finding(tmp_path, contents):
    assert found(bare(tmp_path, "t.csv", contents)) == []


@pytest.mark.parametrize(
    ("contents", "code", "cell", "words"),
    [
        (deck(3, "Id", "C03"), "overlap", "A5", ("C03", "Cooper", "Dyer", "No row has C04")),
        (deck(3, "Id", "C12"), "overlap", "A13", ("C12", "No row has C04")),
        (csv([HEADER, *ROWS[:5], *ROWS[6:]]), "skipped", "A7", ("C06",)),
        (csv([HEADER, *ROWS[:5], *ROWS[7:]]), "skipped", "A7", ("C06 and C07",)),
        (csv([HEADER, *ROWS, ROWS[2]]), "duplicate", "A18", ("Cooper", "cell A4")),
        (deck(3, "Id", "C03").replace("Id", "Kennung"), "overlap", "A5", ("Kennung C03",)),
        (deck(7, "Name", "Baker"), "duplicate", "B9", ("Baker", "C02 and C08")),
        (deck(0, "Type", "Solider"), "near-miss", "C2", ("Solider", "Soldier")),
        (deck(0, "Type", "soldier"), "name-mismatch", "C2", ("soldier", "Soldier")),
        (deck(0, "Type", "3"), "wrong-type", "C2", ("Archer", "words")),
        *(
            (deck(4, "Cost", text), "wrong-type", "D6", (text, "Farrier"))
            for text in ("two", "1O", "l", "Soldier", "3`")
        ),
        *((deck(4, "Qty", text), "wrong-type", "G6", (text, "not counted")) for text in ("-1", "2.5", "some")),
        *((deck(4, "Cost", text), "bad-cell", "D6", (text,)) for text in ("#REF!", "3-May")),
        (deck(3, "Cost", ""), "blank", "D5", ("Cost", "Dyer")),
        (deck(3, "Id", ""), "blank", "A5", ("Id", "Dyer")),
        (deck(3, "Name", ""), "blank", "B5", ("Name", "C04")),
        (deck() + "Total,,,,,,30\n", "total", "G18", ("32", "30")),
        ("Deck (30 cards)\n\n" + deck(), "total", "A1", ("30", "32")),
        (
            "Name,Qty,Cost\nAttacks (3),,\nSpy,2,1\nLevy,1,3\nDefences (4),,\nWall,4,1\nMoat,1,2\n",
            "total",
            "A5",
            ("4", "5"),
        ),
        (
            sides({"Red": (1, 2, 3, 4, 5), "Blue": (1, 2, 2, 4)}),
            "overlap",
            "A9",
            ("2 is used twice for Blue", "No row has 3"),
        ),
        (sides({"Red": (1, 2, 3, 4, 5), "Blue": (1, 2, 4, 5)}), "skipped", "A9", ("3 for Blue",)),
        (sides({"Red": (1, 2, 3, 4, 5), "Blue": (5, 6, 7, 8)}), "overlap", "A7", ("5 is used twice",)),
        ("Id,Name,Cost\n1,Archer,2\n1,Baker,1\n", "overlap", "A3", ("Archer", "Baker")),
        (
            "Terrain,Foot,Shift\nClear,1,0\nForest,2,1L\nSwamp,P,1L\nRoad,½,-\nForest,3,1L\n",
            "overlap",
            "A6",
            ("Forest", "Foot"),
        ),
        (
            'Name,Tags\nSpy,"Stealth, Human"\nLevy,Human\nRaid,"Human, Stealth"\nImp,"Demon, Stelth"\n',
            "near-miss",
            "B5",
            ("Stelth",),
        ),
        (
            "Unit,Hex\n1 Tank,0101\n2 Tank,0102\nMilitia,0103\nMilitia,0104\n"
            + "".join(f"{n} Foot,020{n}\n" for n in range(1, 5))
            + "1 Tank,0105\n",
            "duplicate",
            "A10",
            ("1 Tank",),
        ),
    ],
)
def test_one_slip_is_one_finding_at_its_cell(tmp_path, contents, code, cell, words):
    [finding] = findings(bare(tmp_path, "t.csv", contents))
    assert (finding.code, finding.place.cell) == (code, cell)
    assert [word for word in words if word not in finding.message] == []


def test_no_slip_hides_another(tmp_path):
    rows = [list(each) for each in ROWS]
    rows[1][0], rows[2][2], rows[5][3], rows[8][3] = "C01", "Solider", "#DIV/0!", "four"
    rulebook = bare(tmp_path, "t.csv", csv([HEADER, *rows[:11], *rows[12:], rows[14]]))
    assert sorted(each.code for each in findings(rulebook)) == sorted(
        ["overlap", "near-miss", "bad-cell", "wrong-type", "skipped", "duplicate"]
    )


def test_a_grid_of_terrain_is_no_board(tmp_path):
    cells = "Clear,Forest,Clear\n{}Clear,Forset,Forest\n{}Forest,Clear,Forest\n{}Forest,Clear,Forest\n"
    labelled = ",01,02,03\n01," + cells.format("02,", "03,", "04,")
    for contents in (labelled, labelled.replace("03\n", "03,Notes\n"), cells.format("", "", "")):
        rulebook = bare(tmp_path, "t.csv", contents)
        assert [(each.kind, each.rows) for each in rulebook.read] == [("grid", 4)]
        assert (rulebook.board, found(rulebook)) == (None, [("near-miss", "Forset", "Forest")])
    twice = bare(
        tmp_path, "t.csv", ",A,B,C\n1,Sea,Sea,Hill\n2,Sea,Hill,Hill\n2,Sea,Sea,Sea\n4,Sea,Sea,Sea\n5,Sea,Sea,Sea\n"
    )
    assert found(twice) == [("overlap", "2")]


TICKETS = "City A,City B,Points\nAlder,Birch,21\nCedar,Dale,8\nAlder,Elm,11\nBirch,Elm,9\n"


def test_the_guess_is_told_and_can_be_overruled(cli, tmp_path):
    write(tmp_path, "t.csv", TICKETS)
    assert (
        "as a board of 4 rows, joining City A and City B" in (out := cli("check", "t.csv").out) and "--as list" in out
    )
    for kind in ("list", "t=list", "t.csv=list"):
        ran = cli("check", "t.csv", "--as", kind, "--json").json
        assert (ran["read"][0]["kind"], ran["findings"], "board" in ran) == ("list", [], False)
    write(tmp_path, "t.csv", "Score,Event\n1,Calm\n2,Fog\n4,Gale\n")
    assert [cli("check", "t.csv", *flags).status for flags in ([], ["--as", "roll-table"])] == [0, 1]


def test_the_key_and_the_copies_can_be_named(tmp_path):
    path = write(tmp_path, "t.csv", "Name,Stock,Count\nSpy,2,7\nSpy,3,8\nSpy,1,9\nLevy,4,9\n")
    assert (load(path).read[0].copies, found(load(path))) == (33, [])
    assert [load(path, copies=each).read[0].copies for each in ("stock", "none")] == [10, None]
    assert found(load(path, key=["Name"])) == [("overlap", "t", "Spy")]


@pytest.mark.parametrize(
    ("wishes", "cause"),
    [
        ({"kinds": ["lst"]}, "Did you mean list?"),
        ({"kinds": ["u=list"]}, "No file or sheet is called u"),
        ({"key": ["Nmae"]}, "Did you mean Name?"),
        ({"copies": "Stock"}, "No list has a column Stock"),
        ({"costs": ["Cost"], "gains": ["Power"]}, "No list has a column Power"),
        ({"within": ["Type"]}, "--cost or --gain"),
        ({"die": "six"}, "not a die"),
    ],
)
def test_a_wish_that_fits_nothing_is_refused(tmp_path, wishes, cause):
    assert cause in str(refusal(load, write(tmp_path, "t.csv", deck()), **wishes))


def test_cards_that_another_beats(cli, tmp_path):
    rows = "Spy,Agent,1,2,1\nThug,Agent,2,2,1\nTwin,Agent,1,2,1\nGiant,Beast,5,6,\nRat,Beast,1,1,\nMimic,Beast,X,0,0\n"
    write(tmp_path, "t.csv", "Name,Type,Cost,Attack,Health\n" + rows)
    ran = cli("check", "t.csv", "--cost", "Cost", "--gain", "Attack,Health", "--json").json
    assert [(each["code"], *each["subjects"]) for each in ran["findings"]] == [
        ("dominated", "Thug", "Spy"),
        ("dominated", "Rat", "Spy"),
    ]
    assert "Mimic" in ran["read"][0]["notes"][0]
    within = check(load("t.csv", costs=["Cost"], gains=["Attack", "Health"], within=["Type"]))
    assert [each.subjects for each in within.findings] == [("Thug", "Spy")]


@pytest.mark.parametrize("seed", range(20))
def test_the_beaten_are_those_of_brute_force(seed, monkeypatch):
    monkeypatch.setattr(dominance, "_BLOCK", 7)
    chance = random.Random(seed)
    vectors = list({tuple(Fraction(chance.randint(-6, 6), 2) for _ in range(seed % 4 + 1)) for _ in range(50)})

    def beats(one, other):
        return one != other and all(a >= b for a, b in zip(one, other, strict=True))

    winners = dict(dominance.beaten(vectors))
    assert winners.keys() == {each for each in vectors if any(beats(other, each) for other in vectors)}
    assert all(beats(winner, loser) and winner not in winners for loser, winner in winners.items())


@pytest.mark.parametrize(
    ("name", "contents", "kind"),
    [
        ("other.xml", '<Map turn="EW">\n\t<Hex name="A1" tile="0"/>\n\t<Hex name="A3" tile="1"/>\n</Map>\n', "XML"),
        ("other.xml", '<?xml version="1.0"?>\n<deck>\n<card name="Spy"/>\n</deck>\n', "XML"),
        ("page.txt", "<html>\n<p>One, two</p>\n<p>Three, four</p>\n</html>\n", "web page"),
        ("deck.rb", "require 'squib'\ntext str: a, layout: b\ntext str: c, layout: d\n", "program"),
        ("deck.txt", 'LINK=cards.csv\nFONT=Arial,12,,#000000\nTEXT="1-9",[name],0,0,6,2\n', "script"),
        ("rules.csv", b"%PDF-1.7\n1,2\n3,4\n", "PDF"),
        (
            "rules.txt",
            "Each turn, draw a card.\nThen play, pass, or rest, as you like.\n"
            "Discard, if over seven, down to seven.\nThe end.\n",
            "not in columns",
        ),
    ],
)
def test_a_file_of_another_kind_is_refused_by_name(cli, tmp_path, name, contents, kind):
    write(tmp_path, name, contents)
    ran = cli("check", name)
    assert ran.status == 2 and name in ran.err and kind in ran.err


def test_a_bad_cell_or_table_hides_no_other_sheet(cli, tmp_path):
    weather, stats = (
        [["d6", "Weather"], ["1-2", "Clear"], ["4-6", "Rain"]],
        [["Measure", "Value"], ["Cards", 7], ["Sum so far", "#REF!"]],
    )
    write(
        tmp_path,
        "t.xlsx",
        xlsx(
            Vast=[["Roll", "Event"], ["1-999999", "a"], ["1-999999", "b"]],
            Weather=weather,
            Stats=stats,
            Help=[["Read me"]],
        ),
    )
    ran = cli("check", "t.xlsx", "--json")
    assert sorted((each["code"], each["cell"]) for each in ran.json["findings"]) == [
        ("bad-cell", "Stats!B3"),
        ("gap", "Weather!A1"),
        ("unreadable", "Vast!A1"),
    ]
    assert [(each["sheet"], each["kind"], each["die"]) for each in ran.json["read"]] == [
        ("Weather", "roll-table", "d6"),
        ("Stats", "list", None),
    ]
    assert ran.status == 1 and "Help" in ran.json["read"][-1]["notes"][-1]


def test_a_rulebook_says_what_it_read_of_each_sheet_once(cli, tmp_path):
    write(tmp_path, "cards.csv", deck())
    write(tmp_path, "wind.csv", "Roll,Force\n1-6,2\n")
    tables = "{'cost[Card]': {file: cards.csv}, 'force[d6]': {file: wind.csv}}"
    write(tmp_path, "rulebook.yaml", f"format: 1\nsets: {{Card: {{file: cards.csv}}}}\ntables: {tables}\n")
    assert [
        (each["file"], each["kind"], each["rows"], each["names"]) for each in cli("check", ".", "--json").json["read"]
    ] == [
        ("cards.csv", "list", 16, ["Card", "cost"]),
        ("wind.csv", "roll-table", 1, ["force"]),
    ]
    assert cli("check", ".", "--as", "list").status == 2
