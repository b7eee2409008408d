"""Boards from GraphViz, Diplomacy and Tiled files."""

import base64
import gzip
import itertools
import json
import math
import struct
import zlib

import pytest
from file_helpers import bare, book, findings, found, refusal, write

import ruleproof

DOT = """
    // The realm
    graph Realm {
      rankdir = LR; node [terrain=field]
      subgraph cluster_north { Mill [label=<<b>The</b> mill>]; Ford [terrain="river"] }
      Mill -- Ford -- "Old" + " Keep" [toll=2]
      "Old Keep":n -- { Mill Bay } [toll=5];
      /* Bay -- Mill */ Bay -- Ford [style=invis]
    }
"""
DIPLOMACY = """
    # A small sea
    REDLAND (RED) ALD
    A ALD
    F CAP/NC
    UNOWNED CAP
    Alder Wood = ald alder
    LAND   ALD     ABUTS  BIR CAP ICE
    COAST  BIR     ABUTS  ALD CAP/NC NOR
    COAST  CAP/NC  ABUTS  BIR NOR
    COAST  CAP/SC  ABUTS  SOU
    COAST  cap     ABUTS  ALD BIR NOR SOU
    WATER  NOR     ABUTS  BIR CAP/NC SOU
    WATER  SOU     ABUTS  CAP/SC NOR
    SHUT   ICE     ABUTS  ALD
"""
ROWS = [[1, 1, 2], [0, 2 | 0x80000000, 1]]  # one tile is flipped
TILESET = """<tileset name="t" tilecount="2">
    <tile id="0" class="Field"><properties><property name="cost" type="int" value="1"/></properties></tile>
    <tile id="1" type="Wood"><properties><property name="cost" type="int" value="3"/></properties></tile>
</tileset>"""


def tmx(rows=ROWS, data=None, shape='orientation="orthogonal"', tileset=None, more=""):
    data = data or '<data encoding="csv">\n' + ",\n".join(",".join(map(str, row)) for row in rows) + "\n</data>"
    tileset = tileset or TILESET.replace("<tileset", '<tileset firstgid="1"')
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    layer = f'<group name="g"><layer name="Ground" {size}>{data}</layer></group>'
    return f'<?xml version="1.0"?>\n<map {shape} {size} tilewidth="10" tileheight="10">{tileset}{layer}{more}</map>'


def packed(compression, pack):
    raw = b"".join(struct.pack("<I", tile) for row in ROWS for tile in row)
    return f'<data encoding="base64" compression="{compression}">{base64.b64encode(pack(raw)).decode()}</data>'


def tmj():
    tiles = [
        {"id": n, "type": name, "properties": [{"name": "cost", "type": "int", "value": cost}]}
        for n, (name, cost) in enumerate([("Field", 1), ("Wood", 3)])
    ]
    layer = {"name": "Ground", "width": 3, "height": 2, "data": ROWS[0] + ROWS[1], "type": "tilelayer"}
    tilesets = [{"firstgid": 1, "tilecount": 2, "tiles": tiles}]
    return json.dumps({"orientation": "orthogonal", "tilewidth": 10, "layers": [layer], "tilesets": tilesets})


def borders(board):
    return {"-".join(sorted(map(str, (start, end)))) for start, ends in board.neighbours.items() for end in ends}


def column(rulebook, name):
    return [rulebook.tables[name].cells.get((space,)) for space in rulebook.board.spaces]


def test_a_graph(tmp_path):
    rulebook = bare(tmp_path, "a.txt", DOT)
    assert (borders(rulebook.board), found(rulebook)) == (
        {"Ford-Mill", "Ford-Old Keep", "Mill-Old Keep", "Bay-Old Keep"},
        [],
    )
    assert column(rulebook, "terrain") == ["field", "river", "field", "field"]
    assert column(rulebook, "cluster") == ["north", "north", None, None]
    assert [rulebook.tables["border_toll"].get(("Old Keep", end)) for end in ("Ford", "Bay")] == [2, 5]


def test_an_arrow_leads_one_way_and_is_no_slip(tmp_path):
    rulebook = bare(tmp_path, "a.dot", "digraph { a -> b; c -> b [dir=back]; c -> d [dir=both] }")
    assert (dict(rulebook.board.neighbours), found(rulebook)) == (
        {"a": ("b",), "b": ("c",), "c": ("d",), "d": ("c",)},
        [],
    )


def test_a_diplomacy_map(tmp_path):
    rulebook = bare(tmp_path, "a.map", DIPLOMACY)
    assert list(rulebook.board.spaces) == ["ALD", "BIR", "CAP", "NOR", "SOU", "ICE"]
    assert (rulebook.board.border_count, found(rulebook)) == (7, [])
    assert column(rulebook, "centre") == [True, False, True, False, False, False]
    assert column(rulebook, "home")[:3] == ["REDLAND", "Nobody", "Nobody"]
    ways = [
        [rulebook.tables[name].get(("CAP", end)) for end in ("ALD", "BIR", "SOU")] for name in ("by_army", "by_fleet")
    ]
    assert ways == [[True, True, False], [False, True, True]]


def test_a_diplomacy_map_that_amends_another(tmp_path):
    write(tmp_path, "base.map", DIPLOMACY)
    rulebook = bare(tmp_path, "a.map", "MAP base\nDROP SOU CAP/SC\nAMEND ALD ABUTS -BIR\nAMEND BIR ABUTS -ALD\n")
    assert (borders(rulebook.board), found(rulebook)) == ({"ALD-CAP", "BIR-CAP", "BIR-NOR", "CAP-NOR"}, [])


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.tmx", tmx()),
        ("a.xml", tmx(data=packed("", bytes))),
        ("a.tmx", tmx(data=packed("zlib", zlib.compress))),
        ("a.tmx", tmx(data=packed("gzip", gzip.compress))),
        ("a.tmx", tmx(data="<data>" + "".join(f'<tile gid="{tile}"/>' for row in ROWS for tile in row) + "</data>")),
        ("a.tmx", tmx(data='<data encoding="csv"><chunk x="-3" y="0" width="3" height="2">1,1,2,0,2,1</chunk></data>')),
        ("a.tmx", tmx(tileset='<tileset firstgid="1" source="t.tsx"/>')),
        ("a.tmj", tmj()),
        ("a.json", tmj()),
    ],
    ids=range(9),
)
def test_a_tiled_map_is_the_same_however_it_is_saved(tmp_path, name, contents):
    write(tmp_path, "t.tsx", TILESET)
    rulebook = bare(tmp_path, name, contents)
    assert (borders(rulebook.board), found(rulebook)) == ({"A1-B1", "B1-B2", "B1-C1", "B2-C2", "C1-C2"}, [])
    assert column(rulebook, "ground") == ["Field", "Field", "Wood", "Wood", "Field"]
    assert column(rulebook, "cost") == [1, 1, 3, 3, 1]


@pytest.mark.parametrize(
    ("orientation", "axis", "index"), list(itertools.product(["hexagonal", "staggered"], "xy", ["odd", "even"]))
)
def test_shifted_tiles_border_where_they_touch(tmp_path, orientation, axis, index):
    board = bare(
        tmp_path,
        "a.tmx",
        tmx([[1] * 4] * 5, shape=f'orientation="{orientation}" staggeraxis="{axis}" staggerindex="{index}"'),
    ).board
    pitch, apart = (math.sqrt(3) / 2, 1) if orientation == "hexagonal" else (1 / 2, math.sqrt(1 / 2))

    def centre(x, y):
        line, along = (x, y) if axis == "x" else (y, x)
        return line * pitch, along + (line % 2 == (index == "odd")) / 2

    centres = dict(zip(board.spaces, (centre(x, y) for x in range(4) for y in range(5)), strict=True))
    for space, at in centres.items():
        assert set(board.neighbours[space]) == {
            s for s, other in centres.items() if math.isclose(math.dist(at, other), apart)
        }
        if board.tiling:
            assert {board.tiling.step(space, each) for each in board.tiling.directions} - {None} == set(
                board.neighbours[space]
            )


def test_claims_about_a_tiled_map(tmp_path):
    start = '<objectgroup name="Start"><object id="1" name="Red" x="21" y="12" width="4" height="4"/></objectgroup>'
    claims = """
        board: {file: a.tmx}
        claims:
          cost: {max: "sum(cost[s] for s in ray(A1, East))"}
          far: {max: "distance(A1, C2)"}
          red: {always: "start[C2] == Red and ground[step(C2, North)] == Wood"}
    """
    assert [each.value for each in ruleproof.check(book(tmp_path, claims, a_tmx=tmx(more=start))).claims] == [
        4,
        3,
        True,
    ]


@pytest.mark.parametrize(
    "template",
    [
        '<template><object name="Red" width="8" height="8"/></template>',
        '{"type": "template", "object": {"name": "Red", "width": 8, "height": 8}}',
    ],
)
def test_an_object_takes_from_its_template_what_it_does_not_say(tmp_path, template):
    objects = '<object id="1" template="o.tx" x="18" y="8"/><object id="2" template="o.tx" name="Blue" x="0" y="0"/>'
    contents = tmx(more=f'<objectgroup name="Start">{objects}</objectgroup>')
    assert "o.tx is missing" in " ".join(bare(tmp_path, "a.tmx", contents).read[0].notes)
    write(tmp_path, "o.tx", template)
    assert bare(tmp_path, "a.tmx", contents).tables["start"].cells == {("C2",): "Red", ("A1",): "Blue"}


def test_a_tileset_outside_the_folder_is_not_read(tmp_path):
    write(tmp_path, "t.tsx", TILESET)
    (tmp_path / "maps").mkdir()
    rulebook = bare(tmp_path / "maps", "a.tmx", tmx(tileset='<tileset firstgid="1" source="../t.tsx"/>'))
    assert column(rulebook, "ground") == [1, 1, 2, 2, 1]
    assert "../t.tsx is missing or lies outside" in " ".join(rulebook.read[0].notes)


def linked(*targets):
    link = '<properties><property name="to" type="object" value="{}"/></properties>'
    objects = "".join(f'<object id="{n}" name="Area{n}">{link.format(to)}</object>' for n, to in enumerate(targets, 1))
    return tmx([[0]], more=f'<objectgroup name="Areas">{objects}</objectgroup>')


def test_a_tiled_map_of_areas(tmp_path):
    rulebook = bare(tmp_path, "a.tmx", linked(2, 1, 2))
    assert (borders(rulebook.board), found(rulebook)) == ({"Area1-Area2", "Area2-Area3"}, [])


BOTH_SIDES = "digraph {\na -> {b c}\nb -> {a c}\nc -> {a b}\nc -> d\n}"


@pytest.mark.parametrize(
    ("name", "contents", "expected", "line"),
    [
        ("a.dot", DOT.replace("Ford --", "Frod -- Ford --"), ("near-miss", "Frod", "Ford"), 5),
        ("a.dot", DOT.replace("{ Mill Bay", "{ mill Bay"), ("near-miss", "mill", "Mill"), 6),
        ("a.dot", DOT.replace("/*", "Ford -- Mill [toll=2] /*"), ("duplicate", "Mill", "Ford"), 7),
        ("a.dot", DOT.replace("/*", "Rock /*"), ("isolated", "Rock"), 7),
        ("a.dot", BOTH_SIDES, ("one-way", "c", "d"), 5),
        ("a.map", DIPLOMACY.replace("BIR CAP ICE", "BIR CAP XYZ"), ("unknown-name", "XYZ"), 7),
        ("a.map", DIPLOMACY.replace("BIR CAP ICE", "CAP"), ("one-way", "BIR", "ALD"), 8),
        ("a.map", DIPLOMACY.replace("BIR CAP ICE", "BIR CAP BIR"), ("duplicate", "ALD", "BIR"), 7),
        ("a.map", DIPLOMACY.replace("CAP/SC NOR", "CAP/SC CAP/NC NOR"), ("one-way", "SOU", "CAP/NC"), 13),
        ("a.map", DIPLOMACY.replace("A ALD", "F ALD"), ("refused", "ALD"), 3),
        ("a.map", DIPLOMACY.replace("F CAP/NC", "F CAP"), ("refused", "CAP"), 4),
        ("a.map", DIPLOMACY.replace("UNOWNED CAP", "UNOWNED CUP"), ("unknown-name", "CUP"), 5),
        ("a.map", DIPLOMACY + "    LAND ALD ABUTS BIR CAP\n", ("duplicate", "ALD"), 15),
        ("a.tmx", tmx([[1, 1], [1, 7]]), ("unknown-name", "B2", "7"), 7),
        ("a.tmx", tmx([[1, 1], [0, 0], [0, 1]]), ("isolated", "B3"), 8),
        ("a.tmx", linked(2, 9), ("unknown-name", "9"), 7),
    ],
    ids=range(16),
)
def test_one_fault_is_one_finding_at_its_line(tmp_path, name, contents, expected, line):
    [finding] = findings(bare(tmp_path, name, contents))
    assert ((finding.code, *finding.subjects), finding.place.line) == (expected, line)


@pytest.mark.parametrize(
    ("name", "contents", "words"),
    [
        ("a.dot", "graph {\n a -- b [\n}", "not valid GraphViz"),
        ("a.dot", "graph { a -> b }", "has no ->"),
        ("a.dot", "graph { a } graph { b }", "several graphs"),
        ("a.dot", "graph { }", "no spaces"),
        ("a.dot", "graph " + "{" * 3000 + "}" * 3000, "nested"),
        ("a.dot", "graph { " + " -- ".join(["{" + " ".join(f"n{n}" for n in range(500)) + "}"] * 2) + "}", "limit"),
        ("a.map", "LAND ALD ABUTS BIR\nLAND BIR ALD\n", "ABUTS should stand here"),
        ("a.map", "MAP a.map\n", "only once"),
        ("a.map", "MAP ../base.map\n", "outside"),
        ("a.tmx", tmx(data='<data encoding="csv">1,2</data>'), "does not hold 6 tiles"),
        ("a.tmx", tmx(data=packed("zstd", bytes)), "zstd"),
        ("a.tmx", tmx(data=packed("zlib", bytes)), "damaged"),
        ("a.tmx", tmx(data=packed("zlib", lambda _: zlib.compress(bytes(10**7)))), "does not hold 6 tiles"),
        ("a.tmx", tmx().replace('"Ground" width="3"', '"Ground" width="3000000"'), "limit"),
        ("a.tmx", tmx([[0]]), "no tiles"),
        ("a.tmj", '{"layers": [}', "not valid JSON"),
        ("a.dot", "\n", "empty"),
    ],
    ids=range(17),
)
def test_an_unusable_map_is_refused(tmp_path, name, contents, words):
    refused = refusal(bare, tmp_path, name, contents)
    assert words in refused.message
    assert refused.place.file.endswith(name)


@pytest.mark.parametrize(
    ("name", "contents", "old", "new"),
    [
        ("a.dot", DOT, "rankdir = LR", "rankdir = TB"),
        ("a.dot", DOT, "toll=5", "toll=6"),
        ("a.map", DIPLOMACY, "A ALD", "A BIR"),
        ("a.tmx", tmx(), str(ROWS[1][1]), "2"),
        ("a.tmj", tmj(), str(ROWS[1][1]), "2"),
        ("a.tmx", tmx(), 'tilewidth="10"', 'tilewidth="12"'),
    ],
    ids=range(6),
)
def test_diff_leaves_out_nothing(tmp_path, name, contents, old, new):
    before = bare(tmp_path, name, contents)
    (tmp_path / "b").mkdir()
    for after, same in ((contents + "\n", True), (contents.replace(old, new), False)):
        assert (ruleproof.diff(before, bare(tmp_path / "b", name, after)).verdict == "same") == same
