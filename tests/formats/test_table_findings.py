"""The faults of a table, in a rulebook and in a bare file."""

from itertools import product

import pytest
from file_helpers import bare, book, findings, found, refusal, xlsx
from hypothesis import given, settings, strategies as st

from ruleproof.formats.load import load_text


def table(heading, keys):
    return load_text(f"format: 1\nsets: {{S: [A, B, C]}}\ntables:\n  {heading}: {{{keys}}}\n")


def test_a_range_typed_35_26_for_25_26(tmp_path):
    rulebook = bare(tmp_path, "t.csv", "d100,Event\n01-24,Calm\n35-26,Storm\n27-00,Fog\n")
    assert found(rulebook) == [("dead-row", "t", "35..26"), ("gap", "t", "25..26")]
    assert [(each.place.line, each.advice) for each in findings(rulebook)][1] == (3, "Did you mean 25..26?")


SEVENTEEN = "".join(f"{roll},Event {roll}\n" for roll in range(1, 18))


def test_a_17_row_table_rolled_with_a_d10(tmp_path):
    [finding] = findings(bare(tmp_path, "t.csv", "Roll,Event\n" + SEVENTEEN, die="d10"))
    assert (finding.code, finding.subjects[1:]) == ("dead-row", tuple(map(str, range(11, 18))))


@pytest.mark.parametrize(
    ("more", "first_dead"),
    [
        ("claims: {c: {max: 't[die]'}}", 11),
        ("claims: {c: {max: 't[die + bonus]'}}", 14),
        ("define: {f(m): 't[m]'}\nclaims: {c: {max: f(die)}}", 11),
        ("actions: {a: {roll: {r: d6}, do: 'n = t[2 * r - 1]'}}", 12),
        ("actions: {a: {roll: {r: d6}, do: 'n = t[r + n]'}}", None),
        ("actions: {a: {roll: {r: d6}, do: 'k = r; k += 11; n = t[k]'}}", None),
        ("claims: {c: {max: 't[die]'}, d: {max: 'sum(t[i] for i in range(1, 18))'}}", None),
        ("claims: {c: {max: 't[die]'}}\nscenes: {s: {dice: {die: d17}, claims: {d: {max: 't[die]'}}}}", None),
        ("claims: {c: {max: 't[3]'}}", None),
    ],
)
def test_rows_beyond_every_lookup(more, first_dead):
    rows = ", ".join(f"{roll}: 1" for roll in range(1, 18))
    head = "format: 1\nchoices: {bonus: 0..3}\ndice: {die: d10}\nstate: {n: 0..11 = 0}\n"
    rulebook = load_text(f"{head}tables:\n  t[1..17]: {{rows: {{{rows}}}}}\n{more}")
    assert found(rulebook) == ([("dead-row", "t", *map(str, range(first_dead, 18)))] if first_dead else [])


@settings(max_examples=60, deadline=None, database=None, derandomize=True)
@given(st.dictionaries(st.tuples(st.integers(0, 9), st.integers(0, 9)), st.integers(0, 1), min_size=1, max_size=5))
def test_gaps_and_overlaps_are_those_of_brute_force(rows):
    rulebook = table("t[d8]", "rows: {" + ", ".join(f"{low}..{high}: {n}" for (low, high), n in rows.items()) + "}")
    values = {roll: {n for (low, high), n in rows.items() if low <= roll <= high} for roll in range(1, 9)}
    for code, count in (("gap", 0), ("overlap", 2)):
        runs = [span.split("..") for each in found(rulebook) if each[0] == code for span in each[2:]]
        rolls = {roll for run in runs for roll in range(int(run[0]), int(run[-1]) + 1)}
        assert rolls == {roll for roll, given in values.items() if len(given) == count}


def test_one_hole_in_two_keys_is_one_gap():
    [finding] = findings(table("t[d6, S]", "rows: {1..4: {A: 1, B: 1, C: 1}, 5..6: {A: 1}}"))
    assert finding.message == "The table t has no value for 5..6 with B or C."


def test_a_symmetric_table_owes_each_pair_once_and_no_diagonal():
    assert found(table("t[S, S]", "symmetric: true, rows: {A: {B: 1, C: 2}, B: {A: 3}}")) == [
        ("gap", "t", "B", "C"),
        ("one-way", "t", "A", "C"),
        ("overlap", "t", "B", "A"),
    ]


def test_rows_that_agree_are_a_duplicate():
    assert found(table("t[d6]", "rows: {1..4: 0, 3..6: 0}")) == [("duplicate", "t", "3..4")]


def test_declared_sums_and_trends():
    rows = "rows: {1: {A: 1, B: 2, C: 3}, 2: {A: 2, B: 1, C: 4}}"
    assert found(table("t[d2, S]", f"{rows}, row_sum: 6, column_sum: 3, never_falls: true")) == [
        ("total", "t", "2"),
        ("total", "t", "C"),
        ("trend", "t", "B", "2"),
    ]
    assert "numbers" in refusal(table, "t[d2]", "rows: {1..2: A}, column_sum: 1").message


def test_a_file_row_from_another_set_is_dead(tmp_path):
    yaml = "sets: {Land: [A], Sea: [B]}\ntables: {'t[Land]': {file: t.csv}}"
    assert found(book(tmp_path, yaml, t_csv="Land,N\nA,1\nB,2\n")) == [("dead-row", "t", "B")]


D66 = "".join(f"{tens}{ones},Room {tens}{ones}\n" for tens, ones in product("123456", repeat=2))


@pytest.mark.parametrize(
    "contents",
    [
        "2d6,Result\n2,Rout\n3-6,Retreat\n7-11,Hold\n12,Rally\n",
        "Encounters (roll 1d6)\nRoll,Result\n1-3,None\n4+,Wolves\n",
        "d10,Result\n1-8,Miss\n9-0,Hit\n",
        "d10,Result\n0-4,Miss\n5-9,Hit\n",
        "d100,Result\n00-49,Miss\n50-99,Hit\n",
        "d66,Result\n" + D66,
        "d100,Result,d100,Result\n01-20,a,51-70,c\n21-50,b,71-00,d\n",
        "d100,Result,,d100,Result\n01-20,a,,51-70,c\n21-50,b,,71-00,d\n",
        "d6,Result,Size\n5-6,a,1\n3-4,b,1\n1-2,c,2\n",
        "Modified d6,Result\n≤0,a\n1-6,b\n7+,c\n",
        "Fire (d6)\nStrength,1-2,3-4,5-6\n2,a,a,b\n4,a,b,b\n8,b,b,b\n",
        "Unit,D2,D3\nFoot,2,1\nHorse,2,5\nGun,7,1\n",
        "d66,Result\n11-36,Miss\n41-66,Hit\n",
        "Roll,Result\n11-16,Miss\n21-36,Graze\n41-66,Hit\n",
        "Roll,Result\n2 or less,Miss\n3-5,Graze\n6+,Hit\n",
        "Die,1:2,1:1,2:1\n1,AE,AE,EX\n2,AE,EX,DE\n3,EX,DE,DE\n",
        "Odds,1,2,3\n1-2,A,A,X\n1-1,A,X,D\n2-1,X,D,D\n3-1,D,D,D\n",
        "Roll,Ground,Result\n1-3,Open,Miss\n4-6,Open,Hit\n1-5,Wood,Miss\n6,Wood,Hit\n",
        "From,To,Result\n1,3,Miss\n4,5,Graze\n6,6,Hit\n",
        "Year,Income\n1914,3\n1916,5\n1920,9\n",
        "Unit,Dice,Cost,Notes\nFoot,1,3,\nHorse,3,5,fast\nGun,3,8,\n",
        "Unit,To hit (d6),Range\nFoot,5+,1-2\nHorse,4+,1\nGun,4+,2-4\n",
        "Deck,Card,Cost\nRed,Spy,1\nRed,Levy,2\nBlue,Fleet,3\nGreen,Storm,1\nGrey,Truce,1\n",
        "Item,Count,Price,Total\nDice,5,2,10\nCards,3,4,12\nMap,1,9,9\n",
        "Card,Side\nSpy,Zambia\nLevy,Zambia\nFleet,Gambia\nStorm,Zone 11\nTruce,Zone 11\nRaid,Zone 12\n",
        "Die,1-1,2-1\n1-3,AE,EX\n4-6,EX,DE\n\nAE = attacker lost, DE = defender lost\n",
        "d6,Result\n1-3,Miss\n4-6,Hit\n\nRoll once a turn, after moving, if you can\n",
        "d6,d6,Result\n1-3,1-2,a\n1-3,3-6,b\n4-6,1-5,c\n4-6,6,d\n",
        "d6,Result\n1,Flood\n2,Fire\nOtherwise,Calm\n",
        "Result,Roll (d6)\nMiss,1-4\nRout,-\nHit,5-6\n",
        "Players,Game\n2-4,a\n1-5,b\n3-4,c\n2,d\n2-5,e\n",
        "Card,Suit,Rank\nSpy,Red,1\nSpy,Red,1\nSpy,Blue,1\n" + "".join(f"Card {n},Red,{n}\n" for n in range(7)),
        "Name,Kind,Price\nStart,Start,0\nMill Lane,Street,60\nLuck,Luck,0\nJail,Jail,0\nBay Road,Street,80\n",
        "Attack,Defence,Loss\n" + "".join(f"{a},{d},{a - d}\n" for a in range(1, 22) for d in range(1, 22)),
        "Players,Minutes,Mode\n1-2,10-20,Short\n3-4,21-40,Usual\n5-6,50-60,Long\n",
        ",Foot,Horse,Gun\nFoot,,x,\nHorse,x,,x\nGun,x,x,\n",
        ",Foot,Horse,Gun\nFoot,,1,2\nHorse,3,,1\nGun,1,2,\n",
    ],
)
def test_a_sound_bare_table_has_no_findings(tmp_path, contents):
    rulebook = bare(tmp_path, "t.csv", contents)
    assert (rulebook.board, list(rulebook.tables), found(rulebook)) == (None, ["t"], [])


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ("2d6,Result\n3-6,Retreat\n7-12,Hold\n", ("gap", "t", "2")),
        ("d6,Result\n1 & 2,Miss\n4 and 5,Graze\n6,Hit\n", ("gap", "t", "3")),
        ('d6,Result\n\'1-2,Miss\n="4-6",Hit\n', ("gap", "t", "3")),
        ("W6;Ergebnis\n1-2;Regen\n3-5;Sonne\n", ("gap", "t", "6")),
        ("d6,Result\n1-3,Miss\n4-8,Hit\n", ("dead-row", "t", "4..8")),
        ("d6,d6,Result\n1-3,1-2,a\n,3-6,b\n4-6,1-4,c\n,6,d\n", ("gap", "t", "4..6", "5")),
        ("Foe,Wood,Moor\nWolf,1-8,-\nThief,10-15,1-10\nTroll,16-20,11-20\n", ("gap", "t, Wood", "9")),
        ("d6,1-2,4-6\nResult,Miss,Hit\n", ("gap", "t", "3")),
        ("Result,Roll\nMiss,1-2\nHit,4-6\n", ("gap", "t", "3")),
        ("d6,Result\n1-2,Miss\n3,\n4-6,Hit\n", ("gap", "t", "3")),
        ("d6,Result\n1-2,Miss\n3,Graze\n3,Hit\n4-6,Hit\n", ("overlap", "t", "3")),
        ("d6,Open,Wood\n1-3,A,B\n3-6,C,D\n", ("overlap", "t", "3", "Open", "Wood")),
        ("d6,Open,Wood\n1-2,A,B\n3,A,\n4-6,C,D\n", ("blank", "Wood", "3")),
        ("d6,Open,Wood\n1-2,A,B\n3,,A,B\n4-6,C,D\n", ("shifted", "3")),
        ("Card,Cost,Side\nSpy,1,Red\n,Levy,2\nFleet,3,Blue\n", ("shifted", "Levy")),
        ("Card,Cost,Side,Size\nSpy,1,Red,2\nLevy,Blue,4,\nFleet,3,Blue,1\nRaid,3,Red,1\n", ("shifted", "Levy")),
        ("Card,Cost\nSpy,1\nLevy,2\nFleet,3\nSpy,4\n", ("overlap", "t", "Spy")),
        ("Card,Cost\nSpy,1\nLevy,2\nTotal,4\n", ("total", "Cost")),
        ("Card,Side\nSpy,Romania\nLevy,Romania\nFleet,Rumania\n", ("near-miss", "Rumania", "Romania")),
        ("Card,Side\nSpy,Poland\nLevy,Poland\nFleet,poland\n", ("name-mismatch", "poland", "Poland")),
    ],
)
def test_one_fault_of_a_bare_table_is_one_finding(tmp_path, contents, expected):
    assert found(bare(tmp_path, "t.csv", contents)) == [expected]


def test_every_table_of_a_page_or_workbook_is_checked(tmp_path):
    page = "## Rain\n\n|d4|R|\n|-|-|\n|1-3|a|\n\nText.\n\n## Wind\nRoll it.\n\n|d4|W|\n|-|-|\n|2-4|b|\n"
    workbook = xlsx(Rain=[["d4", "R"], ["1-3", "a"]], Notes=[["Text."]], Wind=[["d4", "W"], ["2-4", "b"]])
    sheet = "Rain,\nd4,R\n1-3,a\n,\nWind,\nd4,W\n2-4,b\n"
    beside = "Rain,,,Wind,\nd4,R,,d4,W\n1,a,,1,\n2-3,a,,2-4,b\n"
    for name, contents in (("t.md", page), ("t.xlsx", workbook), ("t.csv", sheet), ("t.csv", beside)):
        assert found(bare(tmp_path, name, contents)) == [("gap", "Rain", "4"), ("gap", "Wind", "1")]


def test_a_bare_range_that_became_a_date_is_a_finding_at_its_cell(tmp_path):
    rulebook = bare(tmp_path, "t.csv", "d6,Result\n2-Jan,Miss\n6-Mar,Hit\n")
    assert [(each.code, each.place.cell) for each in findings(rulebook)] == [("bad-cell", "A2"), ("bad-cell", "A3")]


@pytest.mark.parametrize(("roll", "cause"), [("45721", "number of a date"), ("3/5", "a range such as")])
def test_a_roll_that_is_not_understood_hides_no_other_fault(tmp_path, roll, cause):
    bad, gap = findings(bare(tmp_path, "t.csv", f"d10,Result\n1-2,Miss\n{roll},Graze\n6,Hit\n8-10,Kill\n"))
    assert (bad.code, bad.place.cell, cause in bad.message) == ("bad-cell", "A3", True)
    assert (gap.code, gap.subjects) == ("gap", ("t", "7"))


def test_a_die_has_to_be_one(tmp_path):
    assert "not a die" in refusal(bare, tmp_path, "t.csv", "Roll,R\n1,a\n", die="six").message
