"""Boards in rulebooks, in lists and in `.map` files, and their faults."""

import pytest
from file_helpers import bare, book, findings, found, refusal, xlsx

from ruleproof.formats.load import load_text

SQUARE = {"Mill": ("Ford", "Old Keep"), "Ford": ("Mill", "Old Keep"), "Old Keep": ("Mill", "Ford", "Bay")}
SQUARE["Bay"] = ("Old Keep",)
EDGES = "Mill,Ford\nFord,Old Keep\nOld Keep,Mill\nOld Keep,Bay\n"
CONQUEST = """
    [Map]
    author=Nobody
    [Continents]
    North=5
    Deep South=2
    [Territories]
    Mill,1,2,North,Ford,Old Keep
    Ford,3,4,North,Mill,Old Keep

    Old Keep,5,6,Deep South,Mill,Ford,Bay
    Bay,7,8,Deep South,Old Keep
"""
DOMINATION = """
    ; a comment
    [continents]
    North 5 yellow
    South 2 #00ff00
    [countries]
    1 Mill 1 1 2
    2 Ford 1 3 4
    3 Old_Keep 2 5 6
    4 Bay 2 7 8
    [borders]
    1 2 3
    2 1 3
    3 1 2 4
    4 3
"""


def exits(board):
    return {space: set(others) for space, others in board.neighbours.items()}


@pytest.mark.parametrize(
    "contents",
    [
        EDGES,
        "here,there\n" + EDGES,
        "Ends,,Facts\nFrom,To,Toll\n" + EDGES.replace("\n", ",1\n"),
        "\ufeffMy map\n\nTown A;Town B\n" + EDGES.replace(",", ";"),
        "id,toll,to,from\n1,5,Mill,Ford\n2,5,Ford,Old Keep\n3,5,Old Keep,Mill\n4,5,Old Keep,Bay\n",
        "from,to\n" + "".join(f"{space},{other}\n" for space, others in SQUARE.items() for other in others),
        "space,neighbour\n" + "".join(f"{space},{other}\n" for space, others in SQUARE.items() for other in others),
        "".join(f"{space},{','.join(others)}\n" for space, others in SQUARE.items()),
        "Town,Next to\n" + "".join(f"{space},{','.join(others)}\n" for space, others in SQUARE.items()),
        "Size,Name,Adjacent\n" + "".join(f'1,{space},"{", ".join(others)}"\n' for space, others in SQUARE.items()),
        "Town,Borders,Size\n" + "".join(f"{space},{'|'.join(others)},1\n" for space, others in SQUARE.items()),
        "# drawn in May, by hand\n# second draft, untested\nfrom,to\n" + EDGES,
        "toll,colour,here,there\n" + "".join(f"1,red,{line}\n" for line in EDGES.splitlines()),
        EDGES.replace(",", "   "),
        "".join(f"{space}: {', '.join(others)}\n" for space, others in SQUARE.items()),
        "Town,Borders\nMill,Ford and Old Keep\nFord,Mill & Old Keep\nOld Keep,Mill; Ford and Bay\nBay,Old Keep\n",
        "Name,Key,Adjacent\n" + "".join(f"The {space},{space},{';'.join(to)}\n" for space, to in SQUARE.items()),
        lambda: xlsx(Notes=[["By", "Ann"], ["On", "Monday"]], Map=[line.split(",") for line in EDGES.splitlines()]),
        CONQUEST,
        DOMINATION,
    ],
)
def test_a_board_is_the_same_in_every_format(tmp_path, contents):
    contents = contents() if callable(contents) else contents
    for rulebook in (bare(tmp_path, "a.map", contents), book(tmp_path, "board: {file: a.map}")):
        spelt = {
            space.replace("_", " "): {each.replace("_", " ") for each in to}
            for space, to in exits(rulebook.board).items()
        }
        assert spelt == {space: set(others) for space, others in SQUARE.items()}
        assert found(rulebook) == []


def test_numbered_spaces(tmp_path):
    for contents in (
        "from,to\n1,2\n2,3\n1,3\n3,4\n",
        "u,v\n1,2\n2,3\n1,3\n3,4\n",
        "1 2 taxi\n2 3 bus\n1 3 taxi\n3 4 taxi\n",
        "space,neighbours\n1,2 3\n2,1 3\n3,1 2 4\n4,3\n",
        "id,name,neighbours\n1,Mill,2 3\n2,Ford,1 3\n3,Keep,1 2 4\n4,Bay,3\n",
    ):
        assert exits(bare(tmp_path, "a.txt", contents).board) == {1: {2, 3}, 2: {1, 3}, 3: {1, 2, 4}, 4: {3}}


@pytest.mark.parametrize("rows", ["A,0,1,0\nB,1,0,1\nC,0,1,0\n", "A,-,x,\nB,,-,x\nC,,,-\n"])
def test_a_chart_of_which_spaces_touch(tmp_path, rows):
    rulebook = book(tmp_path, "board: {file: a.csv}", a_csv=",A,B,C\n" + rows)
    assert (exits(rulebook.board), found(rulebook)) == ({"A": {"B"}, "B": {"A", "C"}, "C": {"B"}}, [])


def test_names_with_spaces_are_not_split_into_columns(tmp_path):
    rulebook = book(tmp_path, "sets: {Town: {file: a.txt}}", a_txt="Town name\nOld Mill\nRed Keep\nNew Bay\n")
    assert list(rulebook.sets["Town"]) == ["Old Mill", "Red Keep", "New Bay"]


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        (CONQUEST.replace("North,Ford,Old", "North,Old"), [("one-way", "Ford", "Mill")]),
        (DOMINATION.replace("1 2 3\n", "1 3\n"), [("one-way", "Ford", "Mill")]),
        ("from,to\nA,B\nB,A\nB,C\nC,B\nC,A\n", [("one-way", "C", "A")]),
        (CONQUEST.replace("North,Ford,Old", "North,Ford,Ford,Old"), [("duplicate", "Mill", "Ford")]),
        (CONQUEST.replace("North,Ford,Old", "North,Mill,Ford,Old"), [("self-border", "Mill")]),
        (CONQUEST.replace("North,Ford,Old", "North,ford,Old"), [("name-mismatch", "ford", "Ford")]),
        (CONQUEST.replace("North,Ford,Old", "North,Ford,Moon,Old"), [("unknown-name", "Moon")]),
        (CONQUEST.replace("2,North", "2,Nort"), [("unknown-name", "Nort")]),
        (CONQUEST.replace("North=5", "North=5\n    East=1"), [("isolated", "East")]),
        (CONQUEST + "    Rock,0,0,North\n", [("isolated", "Rock")]),
        (DOMINATION.replace("4 3\n", "4 3 9\n"), [("unknown-name", "9")]),
        (DOMINATION.replace("4 Bay", "7 Bay").replace("2 4\n", "2 7\n").replace("4 3\n", "7 3\n"), [("refused", "7")]),
        (DOMINATION.replace("Old_Keep", "Old Keep"), [("refused", "3")]),
        (DOMINATION.replace(" yellow", "").replace(" #00ff00", ""), [("refused", "North")]),
        (DOMINATION.replace("[borders]", "[Borders]"), [("refused", "[Borders]")]),
        (DOMINATION + "    [files]\n    pic a.png\n    image a.gif\n", [("refused", "image")]),
        (EDGES + "Ford,Mill\n", [("duplicate", "Mill", "Ford")]),
        (EDGES + "Isle,Rock\n", [("isolated", "Isle", "Rock")]),
        (EDGES + "Old Kepe,Ford\n", [("near-miss", "Old Kepe", "Old Keep")]),
        ("from,to,toll\nA,B,1\nB,C,2\nC,D,#REF!\nD,A,1\n", [("blank", "border_toll")]),
        (EDGES + "Ford,\n", [("blank", "Ford")]),
        ("from,to,colour\nA,B,red\nB,A,blue\nB,C,red\nB,C,red\n", [("duplicate", "B", "C")]),
    ],
)
def test_one_fault_of_a_board_is_one_finding(tmp_path, contents, expected):
    assert found(bare(tmp_path, "a.map", contents)) == expected


def test_faults_of_a_board_in_a_rulebook():
    yaml = "format: 1\nsets: {S: [A, B, C, D]}\nboard: {spaces: S, neighbours: {A: [B], B: [A], C: [B]}}"
    one_way, isolated = findings(load_text(yaml))
    assert (one_way.subjects, "never be entered" in one_way.message) == (("C", "B"), True)
    assert (isolated.code, isolated.subjects) == ("isolated", ("D",))


def test_a_missing_border_shows_in_the_distances(tmp_path):
    whole, cut = (bare(tmp_path, "a.csv", each).board for each in (EDGES, EDGES.replace("Old Keep,Mill\n", "")))
    assert [board.distances_from("Mill")["Bay"] for board in (whole, cut)] == [2, 3]


def test_a_map_brings_its_continents_unless_the_rulebook_has_the_name(tmp_path):
    rulebook = book(tmp_path, "board: {spaces: Town, file: a.map}\nchoices: {bonus: d6}", a_map=CONQUEST)
    assert rulebook.sets["Continent"].values == ("North", "Deep South")
    assert (list(rulebook.tables), rulebook.tables["continent"].get(("Bay",))) == (["continent"], "Deep South")
    assert (rulebook.sets["Town"].size, rulebook.board.positions["Bay"]) == (4, (7, 8))


def test_other_columns_are_tables_that_run_both_ways(tmp_path):
    rulebook = book(tmp_path, "board: {file: a.csv}", a_csv="from,to,Toll Paid\nA,B,1\nB,C,2\nB,C,3\nC,D,\n")
    tolls = [rulebook.tables["border_toll_paid"].get(tuple(pair)) for pair in ("AB", "BA", "BC", "CD", "AD")]
    assert tolls == [1, 1, None, None, None]


def test_a_file_is_checked_against_declared_spaces_and_can_be_added_to(tmp_path):
    yaml = """
        sets: {Town: [Mill, Ford, Keep, Rock]}
        board: {spaces: Town, file: a.csv, aliases: {Old Keep: Keep}}
        scenes: {bridged: {add: {board: [[Rock, Mill]]}}}
    """
    rulebook = book(tmp_path, yaml, a_csv=EDGES)
    assert found(rulebook) == [("isolated", "Rock"), ("name-mismatch", "Old Keep", "Keep"), ("unknown-name", "Bay")]
    assert (rulebook.board.border_count, rulebook.scenes["bridged"].board.border_count) == (3, 4)


def test_a_broken_line_of_a_map_is_named(tmp_path):
    assert refusal(bare, tmp_path, "a.map", DOMINATION.replace("2 Ford 1 3 4", "Ford")).place.line == 7
